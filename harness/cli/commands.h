// The commands. Each returns the exit status.
#pragma once

#include "harness/cli/options.h"

namespace slicecheck {

// fuzz, replay, compare, exhaust and sweep, which differ only in where the cases come from and in what is printed.
int check_backends(const Options& options);

int model_costs(const Options& options);

int run_benchmark(const Options& options);

int list_backends();

int install_runtimes(const Options& options);

}  // namespace slicecheck
