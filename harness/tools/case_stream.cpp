#include "harness/tools/case_stream.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "harness/base/files.h"
#include "harness/base/input_error.h"
#include "harness/campaign/case_selection.h"
#include "harness/casefile/case_json.h"
#include "harness/report/finding_text.h"

namespace slicecheck {

namespace fs = std::filesystem;

void check_case_output(const Options& options, const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) {
    if (std::error_code absent; fs::equivalent(input == "-" ? "/dev/stdin" : input, options.out, absent))
      throw InputError(fmt::format("--out: {} is also an input; name another file", options.out));
  }
  if (fs::path(options.out).extension() != ".jsonl")
    throw InputError(
        fmt::format("--out: {}: cases are written as JSON Lines, so the name must end in .jsonl", options.out));
  require_writable(options.out, "--out");
}

CaseStream::CaseStream(const Options& options, std::vector<Capabilities> backends, DialectSet dialects)
    : reader_(options.paths),
      scope_(options.scope),
      seed_(options.seed ? *options.seed : std::random_device()()),
      limit_(options.cases.value_or(options.paths.empty() ? kOpeningCases : UINT64_MAX)) {
  if (!options.paths.empty()) return;
  if (options.near.empty() && (scope_.dialects & dialects).any()) scope_.dialects &= dialects;
  sequence_.emplace(
      SequenceSpec{.scope = scope_, .backends = std::move(backends), .seed = seed_, .centres = read_centres(options)});
}

std::optional<FiledCase> CaseStream::next() {
  if (issued_ == limit_) return std::nullopt;
  if (sequence_) {
    Case c = sequence_->at(issued_++);
    return FiledCase{std::move(c), fmt::format("case {}", issued_)};
  }
  std::optional<FiledCase> filed = reader_.next();
  while (filed && !scope_.holds(filed->c.call)) filed = reader_.next();
  ++issued_;
  return filed;
}

size_t Remarks::count() const {
  size_t count = 0;
  for (const auto& [remark, origins] : origins_) count += origins.size();
  return count;
}

std::string Remarks::text(const std::string& heading, size_t most) const {
  std::string text;
  for (const auto& [remark, origins] : origins_) {
    text += fmt::format("{}: {}\n", heading, printable(remark));
    for (size_t i = 0; i < std::min(origins.size(), most); ++i) text += "  " + printable(origins[i]) + "\n";
    if (origins.size() > most) text += fmt::format("  and {} more\n", grouped(origins.size() - most));
  }
  return text;
}

}  // namespace slicecheck
