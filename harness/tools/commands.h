// The commands. Each returns the exit status.
#pragma once

#include "harness/tools/options.h"

namespace slicecheck {

struct Results;

// fuzz, replay, compare, exhaust, sweep, judge and merge, which differ in where the verdicts come from and in what is
// printed.
int check_backends(const Options& options);

Results judge_outputs(const Options& options);

int diff_reports(const Options& options);

int model_costs(const Options& options);

int run_benchmark(const Options& options);

int list_backends();

int install_runtimes(const Options& options);

int explain_cases(const Options& options);

int import_cases(const Options& options);

int record_answers(const Options& options);

int export_cases(const Options& options);

}  // namespace slicecheck
