#include "harness/campaign/case_selection.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <set>

#include "harness/base/input_error.h"
#include "harness/base/text.h"
#include "harness/casefile/fingerprint.h"
#include "harness/gate/baseline.h"
#include "harness/worker/protocol.h"

namespace slicecheck {
namespace {

// Shards that run for a time start so far apart.
constexpr uint64_t kTimedShardCases = uint64_t{1} << 40;
constexpr size_t kMostCentres = 4096;

std::string hash_text(uint64_t hash) { return hash == 0 ? "none" : fmt::format("contents {:08x}", hash >> 32U); }

}  // namespace

Centres read_centres(const RunOptions& options) {
  if (options.near.empty()) return {};
  Centres centres;
  std::set<std::string> seen;
  CaseReader reader(options.near);
  while (const std::optional<FiledCase> filed = reader.next()) {
    const std::string text = case_text({filed->c.call});
    if (!options.scope.holds(filed->c.call) || !seen.insert(text).second) continue;
    if (seen.size() > kMostCentres)
      throw InputError(fmt::format("--near: there are more than {} distinct calls, the limit", kMostCentres));
    centres.calls.push_back(filed->c.call);
    centres.text += (centres.text.empty() ? "[" : ",") + text;
  }
  if (seen.empty())
    throw InputError(
        fmt::format("--near: no case of the chosen op, dialects and dtypes in {}", fmt::join(options.near, ", ")));
  centres.text += "]";
  return centres;
}

CaseSelection::CaseSelection(const RunOptions& options) : options_(options), sequence_{.scope = options.scope} {
  if (!from_files()) return;
  uint64_t cases = options.cases.value_or(UINT64_MAX);
  if (options.shard) {
    for (const std::string& path : options.paths) {
      if (path == "-" || std::filesystem::is_other(path))
        throw InputError("--shard reads the cases twice, so it needs files and not a pipe");
    }
    if (options.seconds) throw InputError("--shard cannot split files by --time");
    uint64_t count = 0;
    CaseReader reader(options.paths);
    for (std::optional<FiledCase> filed; count < cases && (filed = reader.next());) {
      if (!options.scope.holds(filed->c.call)) continue;
      ++count;
      files_fingerprint_ = fingerprint(case_text(filed->c), files_fingerprint_);
    }
    if (count == 0) throw InputError(fmt::format("no case to run in {}", fmt::join(options.paths, ", ")));
    cases = count;
  }
  file_source_.emplace(options.paths, options.scope, stretch_of(cases));
}

Stretch CaseSelection::stretch_of(uint64_t cases) const {
  if (!options_.shard) return {0, cases};
  const auto [number, count] = *options_.shard;
  if (cases == UINT64_MAX) return {(number - 1) * kTimedShardCases, number * kTimedShardCases};
  const auto start = [&](uint64_t before) { return before * (cases / count) + std::min(before, cases % count); };
  return {start(number - 1), start(number)};
}

Source& CaseSelection::select(std::vector<Capabilities> backends) {
  sequence_.backends = std::move(backends);
  if (file_source_) return *file_source_;
  uint64_t cases = options_.cases.value_or(UINT64_MAX);
  sequence_.kind = options_.sequence_kind;
  if (sequence_.kind != SequenceSpec::Kind::kRandom) {
    const bool sweep = sequence_.kind == SequenceSpec::Kind::kSweep;
    sequence_.bounds = {sweep ? options_.max_length : options_.max_rank, sweep ? options_.max_step : options_.max_side};
    cases = CaseSequence(sequence_).size();
    fmt::print(stderr, "slicecheck: the set has {}\n", cases_text(cases));
  } else {
    sequence_.seed = options_.seed ? *options_.seed : std::random_device()();
    sequence_.centres = read_centres(options_);
    sequence_.aims = sequence_.centres.calls.empty();
  }
  first_ = stretch_of(cases).first;
  return sequence_source_.emplace(sequence_, stretch_of(cases));
}

void CaseSelection::describe(Results& results, const std::string& baseline) const {
  const Scope& scope = results.scope = options_.scope;
  results.sequence = sequence_;
  results.named = !options_.backends.empty();
  results.timed = options_.time_limit().has_value();
  if (sequence_source_) {
    results.cases_id = fingerprint(json_text(sequence_), first_);
    const CaseSequence& sequence = sequence_source_->sequence();
    if (sequence.is_random()) results.seed = sequence_.seed;
    if (!sequence.is_random()) results.set = {sequence.description(), sequence.size()};
  }
  if (!options_.shard) return;

  std::vector<std::string> backends, modes = options_.modes;
  backends.reserve(results.backends.size());
  for (const BackendResults& backend : results.backends)
    backends.push_back(fmt::format("{} {}", portable_name(backend.name), backend.info.version));
  std::ranges::sort(modes);
  const auto number_text = [](const auto& number) { return number ? fmt::to_string(*number) : "none"; };
  results.shard = {options_.shard->first,
                   options_.shard->second,
                   {{"the command", options_.command_name},
                    {"the case files", hash_text(files_fingerprint_)},
                    {"--seed", number_text(results.seed)},
                    {"--cases", number_text(options_.cases)},
                    {"the set's bounds", fmt::to_string(sequence_.bounds)},
                    {"--near", hash_text(fingerprint(sequence_.centres.text))},
                    {"--op", std::string(scope.op ? name(*scope.op) : "both")},
                    {"--dialect", scope.dialects.all() ? "all" : names_text(dialects_in(scope.dialects), ",")},
                    {"--dtype", scope.dtypes.all() ? "all" : names_text(dtypes_in(scope.dtypes), ",")},
                    {"--mode", fmt::to_string(modes)},
                    {"--baseline", hash_text(fingerprint(baseline))},
                    {"the backends", fmt::to_string(backends)},
                    {"--time", number_text(options_.time_limit())},
                    {"--timeout", fmt::to_string(options_.timeout_seconds)}}};
}

}  // namespace slicecheck
