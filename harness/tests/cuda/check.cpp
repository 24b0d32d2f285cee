// Runs cases on the backend that it is linked with, and stops at the first that disagrees with the reference.
//   cuda-check generated COUNT
//   cuda-check packed FILE
//   cuda-check square SIDE       slices and fills of a little over SIDE * SIDE bytes
// The exit status is 1 for a fault, 2 for a usage or input error, and 3 if there is no device.
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "harness/generate/generator.h"
#include "harness/tests/cuda/checker.h"
#include "harness/tests/cuda/packed.h"

namespace slicecheck {
namespace {

constexpr uint64_t kSeed = 1;

// The backend ends the process at a device's fault, so the case in hand is kept where a handler finds it.
const Case* g_case = nullptr;

void print_case() { std::cout << "For pack.sh --unpack:\n" << packed::line_of(*g_case) << '\n' << std::flush; }

struct Run {
  const slicecheck_backend& backend;
  Checker checker{backend};
  std::array<uint64_t, 3> by_validity{};

  // The harness aligns a buffer to its elements. Every fourth case here is not even that.
  bool agrees(const Case& c, std::initializer_list<int> modes) {
    const Answer answer(c, reference::resolve(c.call), false);
    const uint64_t number = count() + 1, hash = mix(number), unit = number % 4 == 0 ? 1 : width_bytes(c.call.dtype);
    ++by_validity.at(ordinal(answer.validity));
    g_case = &c;
    for (const int mode : modes) {
      const std::string fault = checker.check(c, answer, mode, hash % 16 * unit, hash / 16 % 16 * unit);
      if (fault.empty()) continue;
      std::cout << "case " << number << ", mode " << backend.modes[mode] << ": " << fault << '\n';
      print_case();
      return false;
    }
    return true;
  }

  uint64_t count() const { return by_validity[0] + by_validity[1] + by_validity[2]; }

  bool generated(uint64_t cases) {
    const Generator generator;
    for (uint64_t index = 0; index < cases; ++index) {
      if (!agrees(generator.draw(kSeed, index), {0, 1 + static_cast<int>(index % 2)})) return false;
    }
    for (size_t path = 0; backend.paths[path] != nullptr; ++path) {
      if ((checker.paths() >> path & 1) == 0) std::cout << "never reached: " << backend.paths[path] << '\n';
    }
    return true;
  }

  bool packed(const std::string& path) {
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot read " + path);
    for (std::string line; std::getline(file >> std::ws, line);) {
      if (!agrees(packed::case_of(line), {0, 1, 2})) return false;
    }
    return true;
  }

  // From a side of 65536 these take the 64-bit rows and units, and tiles whose corners need 64 bits.
  bool square(int64_t side) {
    const Ints shape{side + 1, side + 5};
    const auto slice = [&](Item rows, Item columns) {
      return agrees({{.dtype = Dtype::kUint8, .shape = shape, .slice = {.index = {rows, columns}}}}, {0});
    };
    const auto fill = [&](int64_t step) {
      return agrees({{.op = Op::kFill,
                      .dialect = Dialect::kTorch,
                      .dtype = Dtype::kUint8,
                      .shape = {shape[0] * shape[1] / step},
                      .view = {{0, {step}}},
                      .fill = {.value = {7}}}},
                    {0});
    };
    return slice({.step = -1}, {.begin = 1}) && slice({}, {.step = -1}) && slice({}, {.step = 97}) && fill(1) &&
           fill(2);
  }
};

int run(const std::string& set, const std::string& argument) {
  if (set != "generated" && set != "packed" && set != "square") throw std::runtime_error("no such set: " + set);
  Run run{*slicecheck_get_backend()};
  if (run.backend.load_error != nullptr) {
    std::cerr << "cuda-check: " << run.backend.load_error << '\n';
    return 3;
  }
  std::at_quick_exit(print_case);
  const bool agreed = set == "generated" ? run.generated(std::stoull(argument))
                      : set == "packed"  ? run.packed(argument)
                                         : run.square(std::stoll(argument));
  if (!agreed) return 1;
  if (run.count() == 0) throw std::runtime_error("there is no case to run");
  std::cout << run.backend.version << ", " << set << ' ' << argument << ": " << run.by_validity[0]
            << " valid cases agree, " << run.by_validity[1] << " invalid ones are rejected, " << run.by_validity[2]
            << " are unspecified\n";
  return 0;
}

}  // namespace
}  // namespace slicecheck

int main(int count, char** arguments) try {
  if (count != 3) throw std::runtime_error("give generated COUNT, packed FILE or square SIDE");
  return slicecheck::run(arguments[1], arguments[2]);
} catch (const std::exception& error) {
  std::cerr << "cuda-check: " << error.what() << '\n';
  return 2;
}
