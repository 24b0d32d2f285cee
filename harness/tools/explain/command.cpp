#include "harness/tools/explain/explain.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "harness/base/input_error.h"
#include "harness/casefile/case_json.h"
#include "harness/casefile/index_text.h"
#include "harness/tools/commands.h"

namespace slicecheck {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kUsage = "explain takes case files, or a shape and an index, such as: explain 4x6 '1:, ::-2'";

// A first word that looks like a shape is one, unless every word names a file or a folder.
bool starts_with_shape(const Words& words) {
  const auto is_path = [](const std::string& word) {
    std::error_code too_long;
    return word == "-" || std::filesystem::exists(word, too_long);
  };
  const std::string& first = words.front();
  if (std::ranges::all_of(words, is_path) || first.find(".json") != std::string::npos) return false;
  const bool before_index = words.size() > 1 && !is_path(first) && words[1].find(':') != std::string::npos;
  return before_index || first.find_first_of("([,") != std::string::npos ||
         first.find_first_not_of("0123456789xX×* ") == std::string::npos;
}

// The shell splits what is not quoted, so the shape runs on while a bracket is open, and the index is all the rest.
Case typed_case(const Words& words, const DtypeSet& dtypes) {
  auto word = words.begin();
  std::string shape = *word++;
  const auto is_open = [&] {
    if (shape.find_first_of("([") != std::string::npos) return shape.find_first_of(")]") == std::string::npos;
    return words.end() - word > 1 && (shape.ends_with(',') || shape.ends_with('x') || *word == "x");
  };
  while (word != words.end() && is_open()) shape += " " + *word++;
  if (word == words.end()) throw InputError(fmt::format("the shape {} has no index after it; {}", shape, kUsage));
  if (!dtypes.all() && dtypes.count() > 1) throw InputError("--dtype: a shape has one dtype");
  Call call{.dtype = dtypes.all() ? Dtype::kFloat32 : static_cast<Dtype>(std::countr_zero(dtypes.to_ulong()))};
  const char* part = "shape";
  try {
    call.shape = parse_typed_shape(shape);
    case_from_json(case_to_json({call}));  // for the limits on a shape
    part = "index";
    call.slice.index = parse_typed_index(fmt::to_string(fmt::join(word, words.end(), " ")));
  } catch (const KeyError& error) {
    throw InputError(fmt::format("the {}: {}", part, error.problem()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("the {}: {}", part, error.what()));
  }
  return {call};
}

}  // namespace

int explain_cases(const Options& options) {
  Words words = options.paths;
  std::erase(words, "--");
  for (const std::string& word : words) {
    if (word.starts_with("--")) throw InputError(fmt::format("unknown option {}; {}", word, kUsage));
  }
  if (words.empty() && isatty(STDIN_FILENO) != 0) throw InputError(kUsage);
  if (words.empty()) words = {"-"};
  if (starts_with_shape(words)) {
    fmt::print("{}", explanation({typed_case(words, options.scope.dtypes)}));
    return kExitConform;
  }
  CaseReader reader(words);
  bool any_case = false;
  while (const std::optional<FiledCase> filed = reader.next()) {
    if (options.scope.holds(filed->c.call))
      fmt::print("{}{}", std::exchange(any_case, true) ? "\n" : "", explanation(*filed));
  }
  if (!any_case) throw InputError(fmt::format("no case to explain in {}", fmt::join(words, ", ")));
  return kExitConform;
}

}  // namespace slicecheck
