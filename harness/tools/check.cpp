#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/campaign/campaign.h"
#include "harness/campaign/shards.h"
#include "harness/report/forms.h"
#include "harness/report/text_report.h"
#include "harness/tools/commands.h"
#include "harness/worker/interrupt.h"

namespace slicecheck {
namespace {

namespace fs = std::filesystem;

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

void prepare(const Options& options, std::vector<std::string> inputs) {
  inputs.insert(inputs.end(), options.near.begin(), options.near.end());
  if (options.baseline) inputs.push_back(*options.baseline);
  check_report_paths(options, inputs, report_endings());
  catch_interrupts();
  if (options.baseline && options.update_baseline) require_writable(*options.baseline, "--baseline");
  if (!options.corpus) return;
  std::error_code error;
  fs::create_directories(*options.corpus, error);
  if (error) throw InputError(fmt::format("--corpus: cannot make the folder {}: {}", *options.corpus, error.message()));
  require_writable(fs::path(*options.corpus) / "case.json", "--corpus");
}

// Returns whether all was written. Reports go first: a reader of stdout that has gone away must not cost them.
bool publish(const Options& options, const Results& results) {
  const bool side_by_side = !results.backends.empty() && (options.compares || !results.disagreements.empty());
  const std::string text = (side_by_side ? comparison_text(results) : "") + summary_text(results);
  bool written = !results.corpus_failed;
  for (const std::string& report : options.reports) {
    try {
      write_report(report, results);
    } catch (const std::exception& error) {
      warn(error.what());
      written = false;
    }
  }
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
  return written;
}

int exit_status(const Results& results, bool findings_are_waived = false) {
  const Assessment assessment = assess(results);
  if (assessment.state == Assessment::State::kFailed && !findings_are_waived) return kExitFindings;
  if (interrupt_count() > 0) return kExitInterrupted;
  return assessment.gaps.empty() ? kExitConform : kExitIncomplete;
}

int publish_only(const Options& options, Results results) {
  for (BackendResults& backend : results.backends) backend.invocation.program = options.program;
  return publish(options, results) ? exit_status(results) : kExitUsage;
}

}  // namespace

int run_campaign(const Options& options) {
  if (options.shard && options.paths.empty() && options.sequence_kind == SequenceSpec::Kind::kRandom && !options.seed)
    throw InputError("--shard needs --seed, the same one for every shard");
  prepare(options, options.paths);
  // Should this shard not get to its end, `merge` must not find the report of an earlier run.
  for (const std::string& report : options.reports) {
    if (!options.shard || !fs::is_regular_file(report)) continue;
    write_report(report, {.shard = Results::Shard{options.shard->first, options.shard->second},
                          .stopped = "it is still running, or has died"});
  }
  Campaign campaign(options);
  const Results results = [&] {
    Progress progress;
    return campaign.run([&](const Collector& collector, double seconds) { progress.show(collector, seconds); });
  }();
  if (campaign.met_mistake()) {
    if (std::ranges::any_of(results.backends, has_failed)) publish(options, results);
    throw InputError(results.stopped);
  }
  const bool written = publish(options, results);
  if (!options.update_baseline) return written ? exit_status(results) : kExitUsage;
  const BaselineUpdate update = campaign.update(results);
  std::fputs(update.text.c_str(), stdout);
  if (!written) return kExitUsage;
  if (interrupt_count() > 0) return kExitInterrupted;
  const int status = exit_status(results, update.waives_all);
  return status == kExitConform && !update.waives_all ? kExitIncomplete : status;
}

int merge_reports(const Options& options) {
  prepare(options, options.paths);
  return publish_only(options, merge_shards(options.paths));
}

int judge_device(const Options& options) {
  prepare(options, {});  // its folder is no input: a report may go there
  return publish_only(options, judge_outputs(options));
}

}  // namespace slicecheck
