#include <unistd.h>

#include <cstdio>
#include <exception>
#include <string_view>

#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/tools/commands.h"
#include "harness/worker/library.h"
#include "harness/worker/serve.h"

int main(int argc, char** argv) {
  using namespace slicecheck;
  if (argc == 3 && std::string_view(argv[1]) == kWorkerFlag) {
    serve(fork, [&](Extras& /*extras*/) { return load_backend(argv[2]); });
  }
  try {
    const std::optional<Options> options = parse_options(argc, argv);
    return options ? options->command(*options) : kExitConform;
  } catch (const UsageError& error) {
    std::fprintf(stderr, "slicecheck: %s\n", error.what());
    return kExitUsage;
  } catch (const std::exception& error) {
    warn(error.what());
    return dynamic_cast<const LoadError*>(&error) != nullptr ? kExitIncomplete : kExitUsage;
  }
}
