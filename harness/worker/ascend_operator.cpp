#include "harness/worker/ascend_operator.h"

#include <fmt/format.h>

#include <fstream>
#include <string>

#include "harness/base/posix.h"
#include "harness/worker/library.h"
#include "harness/worker/runtimes.h"

namespace slicecheck {

std::filesystem::path build_ascend_operator(const std::filesystem::path& folder) {
  if (!std::filesystem::is_directory(folder)) throw LoadError(fmt::format("there is no folder {}", folder.string()));
  const std::filesystem::path project = std::filesystem::canonical(folder), script = own_file("ascend-op/build.py");
  const std::filesystem::path cache =
      cache_folder() / fmt::format("ascend-op-{:016x}", std::filesystem::hash_value(project / script.relative_path()));
  if (succeeds({find_python(""), "-B", script, project, cache})) return cache / "plugin.so";
  std::string why = "it did not build";
  std::getline(std::ifstream(cache / "error"), why);
  throw LoadError(why);
}

}  // namespace slicecheck
