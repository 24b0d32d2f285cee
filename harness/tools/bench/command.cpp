#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>

#include <algorithm>

#include "harness/base/files.h"
#include "harness/base/json_file.h"
#include "harness/model/sparse.h"
#include "harness/tools/bench/related_cases.h"
#include "harness/tools/bench/time_workload.h"
#include "harness/tools/commands.h"
#include "harness/worker/library.h"

namespace slicecheck {
namespace {

// All are read first, so that a bad line costs no time.
std::vector<FiledCase> read_workloads(const Options& options) {
  const std::vector<std::string> paths =
      options.paths.empty() ? std::vector{own_file("workloads.jsonl").string()} : options.paths;
  std::vector<FiledCase> workloads;
  for (CaseReader reader(paths); std::optional<FiledCase> filed = reader.next();) {
    if (!options.scope.holds(filed->c.call)) continue;
    const Ruling ruling = reference::resolve(filed->c.call);
    if (!ruling.valid() || validity_of(filed->c, ruling) != Validity::kValid) {
      throw InputError(
          fmt::format("{}: only a valid call can be timed, and this one {}", filed->origin,
                      ruling.valid() ? "expects an error" : fmt::format("comes under the rule {}", ruling.rule.label)));
    }
    if (is_huge(filed->c.call))
      throw InputError(fmt::format("{}: the limit on a timed call's buffer is 2 GiB", filed->origin));
    workloads.push_back(*filed);
  }
  if (workloads.empty()) throw InputError(fmt::format("no workload to time in {}", fmt::join(paths, ", ")));
  return workloads;
}

// Cores differ in speed from moment to moment, so all take their turns on one. The workers inherit this.
void stay_on_this_core() {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(sched_getcpu(), &cores);
  sched_setaffinity(0, sizeof cores, &cores);
}

}  // namespace

int run_benchmark(const Options& options) {
  check_report_paths(options, options.paths, {".json", ".svg"});
  const std::vector<FiledCase> workloads = read_workloads(options);
  if (options.threads == 1) stay_on_this_core();
  const std::vector<std::string> names =
      options.backends.empty() ? without_missing_peers({"simd", "libtorch", "eigen", "simd-prepared", "compiled"})
                               : options.backends;
  const auto start = [&] { return start_workers(options, names, Purpose::kTiming); };
  const auto assigns = [](const FiledCase& filed) { return has_matching_slice(filed.c.call.op); };
  BenchWorkers workers{start(), std::ranges::any_of(workloads, assigns) ? start() : std::deque<StartedWorker>()};
  const std::deque<StartedWorker>& backends = workers.own;

  Timings timings{.threads = options.threads, .growth = options.growth};
  for (const StartedWorker& backend : backends) timings.backends.push_back({backend.name, backend.info.version});
  for (const FiledCase& filed : workloads) {
    const std::string id = filed.id_or_origin();
    timings.workloads.push_back(time_workload(id, filed.c, workers, options.threads));
    if (options.growth == 0) continue;
    const std::optional<Case> larger = grow(filed.c, options.growth);
    timings.grown.push_back(larger ? time_workload(id, *larger, workers, options.threads) : WorkloadTimings{id});
  }
  std::fputs(bench_text(timings).c_str(), stdout);
  for (const std::string& report : options.reports)
    write_whole(report, ending_of(report) == ".svg" ? bench_chart(timings) : bench_json(timings));

  for (const auto* list : {&timings.workloads, &timings.grown}) {
    for (const WorkloadTimings& workload : *list) {
      if (std::ranges::any_of(workload.backends, is_finding, &Timing::verdict) ||
          std::ranges::any_of(workload.slices, is_finding, &Timing::verdict))
        return kExitFindings;
    }
  }
  for (size_t backend = 0; backend < backends.size() && !options.backends.empty(); ++backend) {
    if (std::ranges::none_of(timings.workloads,
                             [&](const auto& workload) { return workload.ratio(backend).has_value(); }))
      throw LoadError(fmt::format("the backend {} ran no workload", backends[backend].name));
  }
  return kExitConform;
}

}  // namespace slicecheck
