#include "harness/report/version.h"

#include <fmt/format.h>
#include <slicecheck/backend.h>

#include "built_in.h"

namespace slicecheck {

// DLPack's version is its header's, which its CMake package does not follow. RapidCheck states none.
std::string version_text() {
  return fmt::format(
      "slicecheck {}\nplug-in ABI {}\nbuilt with\n  {}\n  {}\n  DLPack {}.{}\n  RapidCheck (unversioned)",
      SLICECHECK_VERSION, SLICECHECK_ABI_VERSION, kCompiler, kLibraries, DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION);
}

}  // namespace slicecheck
