#include "harness/worker/runtimes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "harness/base/input_error.h"
#include "harness/generate/rng.h"
#include "harness/worker/library.h"

namespace slicecheck {

namespace fs = std::filesystem;

namespace {

fs::path requirements_folder() { return own_file("python/runtimes/requirements"); }

std::string without_version(const std::string& name) { return name.substr(0, name.find('@')); }

Runtime runtime_named(const std::string& name) {
  std::string file = without_version(name) + "_backend.py";
  std::ranges::replace(file, '-', '_');
  return {name, own_file("python/runtimes") / file, requirements_folder() / (name + ".txt")};
}

std::vector<std::string> pins_in(const fs::path& requirements) {
  std::vector<std::string> pins;
  std::ifstream file(requirements);
  for (std::string line; std::getline(file, line);) {
    if (!line.empty() && line.front() != '#') pins.push_back(line.substr(0, line.find(' ')));
  }
  return pins;
}

}  // namespace

fs::path cache_folder() {
  const char *cache = std::getenv("XDG_CACHE_HOME"), *home = std::getenv("HOME");
  return (cache != nullptr && *cache != '\0' ? fs::path(cache) : fs::path(home != nullptr ? home : "") / ".cache") /
         "slicecheck";
}

// Runtimes with the same pins share one.
fs::path Runtime::environment() const {
  std::vector<std::string> pins = pins_in(requirements);
  std::ranges::sort(pins);
  uint64_t hash = 0;
  for (const char letter : fmt::to_string(fmt::join(pins, " "))) hash = mix(hash + static_cast<unsigned char>(letter));
  return cache_folder() / fmt::format("runtime-{:08x}", hash >> 32U);
}

bool Runtime::is_installed() const { return fs::exists(environment() / ".complete") && fs::exists(python()); }

std::string Runtime::version() const {
  const std::vector<std::string> pins = pins_in(requirements);
  return pins.empty() ? "" : pins.front().substr(pins.front().rfind('=') + 1);
}

std::vector<Runtime> pinned_runtimes() {
  std::vector<std::string> names;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(requirements_folder(), no_folder))
    names.push_back(entry.path().stem());
  std::ranges::sort(names);
  std::vector<Runtime> runtimes;
  for (const std::string_view known : kRuntimes) {
    for (const std::string& name : names) {
      if (without_version(name) == known) runtimes.push_back(runtime_named(name));
    }
  }
  return runtimes;
}

std::optional<Runtime> find_runtime(const std::string& name) {
  if (std::ranges::count(kRuntimes, without_version(name)) == 0) return std::nullopt;
  std::vector<std::string> pinned;
  for (const Runtime& runtime : pinned_runtimes()) {
    if (runtime.name == name) return runtime;
    if (without_version(runtime.name) == without_version(name)) pinned.push_back(runtime.name);
  }
  throw InputError(fmt::format("{} is not pinned, unlike {}; --python names an environment with any other version",
                               name, fmt::join(pinned, " and ")));
}

}  // namespace slicecheck
