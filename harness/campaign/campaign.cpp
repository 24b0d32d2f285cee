#include "harness/campaign/campaign.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>

#include <algorithm>
#include <filesystem>

#include "harness/base/input_error.h"
#include "harness/base/text.h"
#include "harness/campaign/kept_cases.h"
#include "harness/campaign/support.h"
#include "harness/gate/baseline.h"
#include "harness/worker/interrupt.h"
#include "harness/worker/library.h"

namespace slicecheck {
namespace {

// Each job holds a copy of every backend, and libtorch's is large, so the default stops at 4.
size_t default_jobs() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::clamp(CPU_COUNT(&cores), 1, 4) : 1;
}

Baseline baseline_of(const RunOptions& options) {
  if (!options.baseline) return {};
  if (std::filesystem::exists(*options.baseline)) return read_baseline(*options.baseline);
  if (options.update_baseline) return {};
  throw InputError(fmt::format("--baseline: there is no file {}; --update-baseline writes one", *options.baseline));
}

}  // namespace

void check_modes(const RunOptions& options, const std::vector<std::string>& known) {
  for (const std::string& mode : options.modes) {
    if (std::ranges::count(known, mode) == 0)
      throw InputError(fmt::format("--mode: no chosen backend has the mode {:?}; theirs are {}", mode, known));
  }
}

Campaign::Campaign(const RunOptions& options)
    : options_(options), baseline_(baseline_of(options)), case_selection_(options) {
  for (const Case& c : options.keep ? read_kept(*options.keep) : std::vector<Case>()) {
    if (options.scope.holds(c.call)) saved_.push_back({c.call, c.data});
  }
}

// Starts each backend in the first job. One that does not load costs only itself.
std::vector<Job> Campaign::start_jobs() {
  std::vector<std::string> names = options_.backends, modes;
  if (names.empty()) names = without_missing_peers({kDefaultBackends.begin(), kDefaultBackends.end()});
  std::vector<Job> jobs(options_.jobs.value_or(default_jobs()));
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (std::find(names.begin(), name, *name) != name) continue;
    try {
      const WorkerSpec spec{*name,
                            worker_command(*name, options_.python),
                            options_.modes,
                            options_.timeout_seconds,
                            options_.verbose,
                            options_.memory_gib};
      // A timed run cannot wait for one import after another.
      std::vector<std::unique_ptr<Worker>> workers(jobs.size());
      for (std::unique_ptr<Worker>& worker : workers) worker = std::make_unique<Worker>(spec);
      for (size_t i = 1; i < jobs.size() && options_.time_limit(); ++i) workers[i]->start_early();
      GatedBackend& subject = subjects_.emplace_back(spec, workers.front()->start());
      if (options_.time_limit()) subject.prober.start_early_if_slow();
      const bool is_unique = std::ranges::all_of(names, [&](const std::string& other) {
        return other == *name || portable_name(other) != portable_name(*name);
      });
      subject.baseline_name = is_unique ? portable_name(*name) : *name;
      modes.insert(modes.end(), subject.info.modes.begin(), subject.info.modes.end());
      const auto waives_hang = [&subject](const Case& c, int mode) { return subject.waives_hang(c, mode); };
      for (size_t i = 0; i < jobs.size(); ++i)
        jobs[i].emplace_back(spec, subject.info, waives_hang, std::move(workers[i]));
    } catch (const LoadError& error) {
      not_loaded_.emplace_back(*name, error.what());
      warn(fmt::format("the backend {} did not load: {}", *name, error.what()));
    }
  }
  if (not_loaded_.empty()) check_modes(options_, modes);
  const auto is_of_run = [&](const Waiver& waiver) {
    return std::ranges::any_of(subjects_,
                               [&](const GatedBackend& subject) { return subject.answers_to(waiver.backend); });
  };
  if (!baseline_.waivers.empty() && !subjects_.empty() && std::ranges::none_of(baseline_.waivers, is_of_run))
    warn(fmt::format("no waiver in {} is for a backend of this run; its first is for {}", *options_.baseline,
                     baseline_.waivers.front().backend));
  return jobs;
}

Source& Campaign::start_source() {
  std::vector<Capabilities> backends(subjects_.size());
  std::ranges::transform(subjects_, backends.begin(),
                         [](const GatedBackend& subject) { return subject.info.capabilities; });
  Source& source = case_selection_.select(std::move(backends));
  const bool has_search = std::ranges::any_of(subjects_, SearchThread::has_use_for, &GatedBackend::info);
  if (options_.keep && !has_search) warn("--keep: no backend is instrumented or has paths, so there is no search");
  if (case_selection_.searchable() == nullptr || !has_search) return source;
  return searched_.emplace(*case_selection_.searchable(), case_selection_.sequence(), saved_);
}

// All workers have ended, and so have said which blocks they reached.
void Campaign::finish_search(Results& results) {
  for (size_t i = 0; GatedBackend & subject : subjects_) {
    SearchSummary& summary = results.backends[i].search = searched_ ? searched_->summary(i) : SearchSummary();
    ++i;
    if (!subject.info.traces || interrupt_count() > 0) continue;
    const CodeCoverage coverage = subject.prober.code_coverage();
    summary.blocks = coverage.blocks;
    summary.reached_blocks = coverage.reached_blocks;
    summary.never_reached = coverage.never_reached;
  }
  try {
    if (searched_ && options_.keep) add_kept(*options_.keep, searched_->kept());
  } catch (const std::exception& error) {
    warn(error.what());
    results.corpus_failed = true;
  }
}

Results Campaign::run(const std::function<void(const Collector&, double)>& progress) {
  std::vector<Job> jobs = start_jobs();
  Results results;
  if (!subjects_.empty()) {
    Source& source = start_source();
    Collector& collector = collector_.emplace(options_, source);
    for (GatedBackend& subject : subjects_)
      collector.add_backend(subject, try_pins(subject, baseline_, options_.scope));

    const Clock::time_point began = Clock::now();
    const auto elapsed = [&] { return std::chrono::duration<double>(Clock::now() - began).count(); };
    if (const std::optional<double> seconds = options_.time_limit()) set_deadline(after(*seconds));
    for (const GatedBackend& subject : subjects_) {
      if (searched_) searched_->add_backend(subject.spec, subject.info);
    }
    std::string mistake;
    try {
      run_jobs(
          jobs, source, [&](const Batch& batch) { collector.add(batch); }, [&] { progress(collector, elapsed()); });
    } catch (const InputError& error) {
      mistake = error.what();
    }
    if (searched_) searched_->stop();
    if (options_.update_baseline) set_deadline(Clock::time_point::max());
    results = collector.finish();
    results.seconds = elapsed();
    jobs.clear();
    finish_search(results);
    results.stopped = mistake;
    met_mistake_ = !mistake.empty();
  }
  results.not_loaded = not_loaded_;
  results.interrupted = interrupt_count() > 0;
  case_selection_.describe(results, options_.baseline ? baseline_text(baseline_) : "");
  if (!subjects_.empty() && results.counts().cases() == 0 && !results.interrupted && !met_mistake_ &&
      case_selection_.from_files() && !results.shard) {
    results.stopped = fmt::format("no case to run in {}", fmt::join(options_.paths, ", "));
    met_mistake_ = true;
  }
  for (auto backend = results.backends.begin(); const GatedBackend& subject : subjects_) {
    std::ranges::move(support_shortfalls(subject, results, backend->tally, baseline_),
                      std::back_inserter(backend->shortfalls));
    if (options_.update_baseline) backend->shortfalls.clear();  // to update is to accept them
    ++backend;
  }
  return results;
}

BaselineUpdate Campaign::update(const Results& results) {
  if (!collector_) return {.waives_all = true};
  return update_baseline(*options_.baseline, baseline_, collector_->backend_runs(), results);
}

}  // namespace slicecheck
