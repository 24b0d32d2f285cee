#include "harness/campaign/kept_cases.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "harness/base/files.h"
#include "harness/base/input_error.h"
#include "harness/casefile/case_json.h"
#include "harness/casefile/reader.h"

namespace slicecheck {

std::vector<Case> read_kept(const std::string& path) {
  if (std::filesystem::path(path).extension() != ".jsonl")
    throw InputError(fmt::format("--keep: {}: cases are written as JSON Lines, so the name must end in .jsonl", path));
  require_writable(path, "--keep");
  std::vector<Case> cases;
  if (!std::filesystem::exists(path)) return cases;
  CaseReader reader({path});
  while (std::optional<FiledCase> filed = reader.next()) cases.push_back(std::move(filed->c));
  return cases;
}

void add_kept(const std::string& path, const std::vector<Case>& cases) {
  std::set<std::string> lines;
  std::string text;
  const auto add = [&](const Case& c) {
    if (const auto [line, is_new] = lines.insert(case_text(c)); is_new) text += *line + "\n";
  };
  for (const Case& c : read_kept(path)) add(c);
  const size_t had = lines.size();
  for (const Case& c : cases) add(c);
  if (lines.size() > had) write_whole(path, text);
}

}  // namespace slicecheck
