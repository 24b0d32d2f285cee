// Tests that read the kernels' source, so that a line added there is covered without a change here.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "impl/ascend/tests/plans.h"

namespace slicecheck::impl::ascend {
namespace {

namespace fs = std::filesystem;

struct Line {
  std::string file;
  uint32_t number;
  std::string text;
};

std::vector<Line> lines_with(std::initializer_list<const char*> words) {
  std::vector<Line> lines;
  for (const fs::path& file : fs::directory_iterator(KERNELS_DIR)) {
    std::ifstream stream(file);
    std::string text;
    for (uint32_t number = 1; std::getline(stream, text); ++number) {
      if (std::ranges::any_of(words, [&](const char* word) { return text.find(word) != std::string::npos; }))
        lines.push_back({file.filename(), number, text});
    }
  }
  return lines;
}

// What the simulator first reports with these lines out of force, or nothing.
std::string fault_without(std::span<const Line> lines) {
  std::array devices{ascend_sim::Device(shrunk(ascend_sim::strict(ascend_sim::kAtlasA2))),
                     ascend_sim::Device(shrunk(ascend_sim::strict(ascend_sim::kAscend950)))};
  for (ascend_sim::Device& device : devices) {
    device.omit_sync([&](const std::source_location& site) {
      return std::ranges::any_of(lines, [&](const Line& line) {
        return site.line() == line.number && std::string_view(site.file_name()).ends_with("/" + line.file);
      });
    });
  }
  try {
    for (uint64_t seed = 0; seed < 500; ++seed) {
      for (ascend_sim::Device& device : devices) run_job(device, draw_job(seed));
    }
  } catch (const ascend_sim::Fault& fault) {
    return fault.what();
  }
  return "";
}

TEST_CASE("without any one flag or barrier, the kernels break a rule") {
  CHECK(fault_without({}).empty());
  const std::vector<Line> lines = lines_with({"SetFlag<", "WaitFlag<", "PipeBarrier<", "AllocTensor<", "EnQue(",
                                              "DeQue<", "FreeTensor(", "NdDmaDci(", "ResetLoopModePara("});
  CHECK(lines.size() >= 20);
  for (size_t i = 0; i < lines.size(); ++i) {
    INFO(lines[i].file << ":" << lines[i].number << lines[i].text);
    CHECK_FALSE(fault_without(std::span(lines).subspan(i, 1)).empty());
    // Half of a flag is easy to catch. Both halves must be missed too.
    if (lines[i].text.find("SetFlag<") != std::string::npos)
      CHECK(fault_without(std::span(lines).subspan(i, 2)).starts_with("race"));
  }
}

TEST_CASE("the kernels include only kernel_operator.h and each other") {
  const std::vector<Line> lines = lines_with({"#include"});
  CHECK_FALSE(lines.empty());
  for (const Line& line : lines) {
    const std::string name = line.text.substr(10, line.text.size() - 11);
    INFO(line.file << ": " << line.text);
    CHECK((name == "kernel_operator.h" ||
           (name.find('/') == std::string::npos && fs::exists(fs::path(KERNELS_DIR) / name))));
  }
}

}  // namespace
}  // namespace slicecheck::impl::ascend
