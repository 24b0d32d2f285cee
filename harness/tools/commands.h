// The commands, and what they are asked to do.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "harness/base/input_error.h"
#include "harness/campaign/run_options.h"
#include "harness/gate/assessment.h"
#include "harness/worker/library.h"

namespace slicecheck {

struct Options;
using Command = int(const Options& options);  // it returns the exit status

struct Options : RunOptions {
  Command* command = nullptr;
  std::vector<std::string> reports;
  std::vector<std::string> sizes;  // for a model's symbolic dimensions, each NAME=N or N
  std::string out, outputs;        // where a command writes, and where `judge` reads
  bool in_process = false;
  int threads = 1;
  int64_t growth = 0;
};

// The first is fuzz, compare, exhaust and sweep.
Command run_campaign, replay_cases, merge_reports, judge_device, diff_reports, model_costs, run_benchmark,
    list_backends, install_runtimes, explain_cases, import_cases, record_answers, export_cases;

// Throws InputError unless each --report has one of the endings, can be written, and is none of the `inputs`.
void check_report_paths(const Options& options, const std::vector<std::string>& inputs,
                        const std::vector<std::string>& endings);

// One worker a backend, for the commands that ask about one case at a time. Throws LoadError if a backend does not
// load, and InputError for a mode that none has.
std::deque<StartedWorker> start_workers(const Options& options, const std::vector<std::string>& default_backends,
                                        Purpose purpose = Purpose::kChecking);

Results judge_outputs(const Options& options);

}  // namespace slicecheck
