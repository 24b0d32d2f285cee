#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>

#include "harness/cases/input_error.h"
#include "harness/cli/baselining.h"
#include "harness/cli/collector.h"
#include "harness/cli/commands.h"
#include "harness/cli/dealing.h"
#include "harness/report/files.h"
#include "harness/report/finding_text.h"
#include "harness/report/text_report.h"
#include "harness/report/write_report.h"
#include "harness/run/interrupt.h"
#include "harness/run/library.h"
#include "harness/run/runner.h"
#include "harness/shards/merge.h"

namespace slicecheck {
namespace {

namespace fs = std::filesystem;
using Seconds = std::chrono::duration<double>;

constexpr double kDefaultSeconds = 10;

// One line that rewrites itself on a terminal. A log gets nothing.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (shown_seconds_ > 0) std::fputs("\r\033[K", stderr);
  }

  void show(const Collector& collector, double seconds) {
    if (!on_terminal_ || seconds < shown_seconds_ + 0.1) return;
    shown_seconds_ = seconds;
    fmt::print(stderr, "\r\033[K{:.0f} s, {}, findings: {}", seconds, cases_text(collector.case_count()),
               collector.finding_count());
  }

 private:
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  double shown_seconds_ = 0;
};

// Each job holds a copy of every backend, and libtorch's is large, so the default stops at 4.
size_t default_jobs() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::clamp(CPU_COUNT(&cores), 1, 4) : 1;
}

void check_output_paths(const Options& options) {
  check_report_paths(options);
  if (!options.corpus) return;
  std::error_code error;
  fs::create_directories(*options.corpus, error);
  if (error) throw InputError(fmt::format("--corpus: cannot make the folder {}: {}", *options.corpus, error.message()));
  require_writable(fs::path(*options.corpus) / "case.json", "--corpus");
}

// Starts each backend in the first job. A default backend that does not load costs only itself.
std::vector<Job> start_jobs(const Options& options, std::vector<Subject>& subjects) {
  std::vector<std::string> names = options.backends, modes;
  if (names.empty()) names.assign(kDefaultBackends.begin(), kDefaultBackends.end());
  std::vector<Job> jobs(options.jobs.value_or(default_jobs()));
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (std::find(names.begin(), name, *name) != name) continue;
    try {
      const WorkerSpec spec{*name, worker_command(*name, options.python), options.modes, options.timeout_seconds,
                            options.verbose};
      auto first = std::make_unique<Worker>(spec);
      const BackendInfo info = first->start();
      modes.insert(modes.end(), info.modes.begin(), info.modes.end());
      subjects.push_back({spec, info});
      for (Job& job : jobs) job.push_back(first ? std::exchange(first, nullptr) : std::make_unique<Worker>(spec));
    } catch (const LoadError& error) {
      const std::string message = fmt::format("the backend {} did not load: {}", *name, error.what());
      if (!options.backends.empty()) throw LoadError(message);
      fmt::print(stderr, "slicecheck: {}\n", message);
    }
  }
  if (jobs.front().empty()) throw LoadError("no backend loaded");
  check_modes(options, modes);
  return jobs;
}

Results run(const Options& options, Baselining& baselining) {
  Dealing dealing(options);
  std::vector<Subject> subjects;
  std::vector<Job> jobs = start_jobs(options, subjects);
  baselining.apply(subjects, jobs.front());
  std::vector<Capabilities> backends(subjects.size());
  std::ranges::transform(subjects, backends.begin(), [](const Subject& subject) { return subject.info.capabilities; });
  Source& source = dealing.deal(std::move(backends));

  const Clock::time_point began = Clock::now();
  if (options.seconds || (dealing.is_random() && !options.cases))
    set_deadline(began +
                 std::chrono::duration_cast<Clock::duration>(Seconds(options.seconds.value_or(kDefaultSeconds))));
  const auto elapsed = [&] { return Seconds(Clock::now() - began).count(); };
  Collector collector(options, subjects, source, dealing.from_files() ? nullptr : &dealing.deck());
  Progress progress;
  run_jobs(
      jobs, source, [&](const Batch& batch) { collector.add(batch); }, [&] { progress.show(collector, elapsed()); });
  jobs.clear();

  Results results = collector.finish();
  results.named = !options.backends.empty();
  results.seconds = elapsed();
  results.interrupted = interrupt_count() > 0;
  dealing.describe(results, baselining.text());
  if (results.counts().cases() == 0 && !results.interrupted && dealing.from_files() && !results.shard)
    throw InputError(fmt::format("no case to run in {}", fmt::join(options.paths, ", ")));
  return results;
}

int exit_status(const Options& options, const Results& results) {
  // One shard may well have no case for a backend. That is for `merge` to judge.
  const bool whole = !results.interrupted && (!results.shard || results.shard->count == 1);
  bool findings = false, idle = false;
  for (const BackendResults& backend : results.backends) {
    findings |= backend.tally.all.findings > 0;
    if (backend.tally.all.ran() > 0 || !whole) continue;
    fmt::print(stderr, "slicecheck: the backend {} ran no case\n", backend.name);
    idle |= results.named;
  }
  if (options.update_baseline && interrupt_count() > 0) return kExitInterrupted;
  if (findings && !options.update_baseline) return kExitFindings;
  // Fuzzing has no end to fall short of. Any other run that was cut short has not shown that all conform.
  const bool incomplete = results.interrupted && !results.seed;
  return idle ? int{kExitBackend} : incomplete ? kExitInterrupted : int{kExitConform};
}

}  // namespace

int check_backends(const Options& options) {
  check_output_paths(options);
  Baselining baselining(options);
  catch_interrupts();
  const Results results = options.command == Command::kJudge   ? judge_outputs(options)
                          : options.command == Command::kMerge ? merge_shards(options.paths)
                                                               : run(options, baselining);
  // Reports go first: a reader of stdout that has gone away must not cost them.
  const bool side_by_side = options.command == Command::kCompare || !results.disagreements.empty();
  const std::string text = (side_by_side ? comparison_text(results) : "") + summary_text(results);
  bool written = true;
  for (const std::string& report : options.reports) {
    try {
      write_report(report, results);
    } catch (const std::exception& error) {
      fmt::print(stderr, "slicecheck: {}\n", error.what());
      written = false;
    }
  }
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
  if (options.update_baseline) std::fputs(baselining.update(results).c_str(), stdout);
  return written && !results.corpus_failed ? exit_status(options, results) : kExitUsage;
}

}  // namespace slicecheck
