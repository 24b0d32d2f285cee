#include "harness/tests/program.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <iterator>

namespace slicecheck {

namespace fs = std::filesystem;

std::string read_file(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "slicecheck-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a scratch folder");
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& text) const {
  std::ofstream(folder_ / name, std::ios::binary) << text;
  return folder_ / name;
}

Ran Scratch::shell(const std::string& command) const {
  const std::string script =
      fmt::format("cd '{}' && export PATH='{}/bin':\"$PATH\" PLANTED='{}' && {{ {}\n}} >.out 2>.err </dev/null",
                  folder_.string(), BUILD_DIR, kPlanted, command);
  const int status = std::system(script.c_str());  // NOLINT(bugprone-command-processor): the shell is the point
  return {WEXITSTATUS(status), read_file(folder_ / ".out"), read_file(folder_ / ".err")};
}

}  // namespace slicecheck
