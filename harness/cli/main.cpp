#include <unistd.h>

#include <cstdio>
#include <exception>
#include <string_view>

#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/tools/commands.h"
#include "harness/worker/fork_server.h"
#include "harness/worker/library.h"
#include "harness/worker/serve.h"

int main(int argc, char** argv) {
  using namespace slicecheck;
  if (argc == 3 && std::string_view(argv[1]) == kWorkerFlag) {
    become_worker(fork);
    serve([&] { return load_backend(argv[2]); });
  }
  try {
    const std::optional<Options> options = parse_options(argc, argv);
    if (!options) return kExitConform;
    switch (options->command) {
      case Command::kBackends:
        return list_backends();
      case Command::kInstall:
        return install_runtimes(*options);
      case Command::kBench:
        return run_benchmark(*options);
      case Command::kModel:
        return model_costs(*options);
      case Command::kExplain:
        return explain_cases(*options);
      case Command::kImport:
        return import_cases(*options);
      case Command::kRecord:
        return record_answers(*options);
      case Command::kExport:
        return export_cases(*options);
      case Command::kDiff:
        return diff_reports(*options);
      default:
        return check_backends(*options);
    }
  } catch (const UsageError& error) {
    std::fprintf(stderr, "slicecheck: %s\n", error.what());
    return kExitUsage;
  } catch (const std::exception& error) {
    warn(error.what());
    return dynamic_cast<const LoadError*>(&error) != nullptr ? kExitIncomplete : kExitUsage;
  }
}
