// The host's side of the Ascend simulator: chips, global memory, launches, and what a launch broke or would cost.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>

namespace slicecheck::ascend_sim {

enum class Rule : uint8_t {
  kRange,
  kAlignment,
  kOverfull,
  kBounds,
  kUndefined,
  kRace,
  kHang,
  kTwoCores,
  kProtocol,
  kNdDmaCache,
  kLoopAlignment,
  kLastBlock,
  kTwoPipes,
  kNdDmaAlignment,
  kNotSimulated  // the kernel may be right, but the simulator cannot tell
};

constexpr std::string_view name(Rule rule) {
  constexpr std::array<std::string_view, 15> kNames{
      "range",          "alignment",  "overfull",  "bounds",          "undefined",
      "race",           "hang",       "two-cores", "protocol",        "nddma-cache",
      "loop-alignment", "last-block", "two-pipes", "nddma-alignment", "not-simulated"};
  return kNames.at(static_cast<size_t>(rule));
}

constexpr uint32_t bit_of(Rule rule) { return 1U << static_cast<unsigned>(rule); }

struct Chip {
  const char* name;
  int arch;                 // __NPU_ARCH__
  int cores;                // vector cores, up to 126
  uint32_t buffer_bytes;    // of the unified buffer, as much as a kernel gets
  double bytes_per_second;  // of global memory, for all cores together
  bool auto_sync = true;    // as --cce-auto-sync: the compiler adds vector barriers, and flags to and from PIPE_S
  // The vendor's pages ask for these, and its released kernels do without.
  uint32_t rules_off = bit_of(Rule::kNdDmaCache) | bit_of(Rule::kLoopAlignment) | bit_of(Rule::kLastBlock) |
                       bit_of(Rule::kTwoPipes) | bit_of(Rule::kNdDmaAlignment);

  constexpr bool enforces(Rule rule) const { return (rules_off & bit_of(rule)) == 0; }
};

// The bandwidths are the vendor's published times for reading 302 MB.
inline constexpr Chip kAtlasA2{"a2", 2201, 48, 196'352, 302e6 / 202.7e-6};
inline constexpr Chip kAscend950{"950", 3510, 64, 253'952, 302e6 / 185.7e-6};

// With every rule on, no help from the compiler, and without the 8 KiB that A2's library calls may use.
constexpr Chip strict(Chip chip) {
  chip.auto_sync = false;
  chip.rules_off = 0;
  if (chip.arch == kAtlasA2.arch) chip.buffer_bytes = 188'160;
  return chip;
}

// With the switches of SLICECHECK_ASCEND_RULES, such as "last-block,-race,-auto-sync". Throws std::invalid_argument.
Chip with_users_switches(Chip chip);

// Its text reads "rule: Call (file:line) on core N: what went wrong".
class Fault : public std::runtime_error {
 public:
  Fault(Rule rule, const std::string& text) : std::runtime_error(text), rule_(rule) {}
  Rule rule() const { return rule_; }

 private:
  Rule rule_;
};

// The counts are of what the kernel did on the simulator. The time is modelled from them, and was never measured.
struct Cost {
  int busy_cores = 0;  // those that wrote to global memory
  uint64_t calls = 0;
  uint64_t read_bytes = 0, written_bytes = 0;  // of global memory, in whole 32-byte blocks
  double modelled_seconds = 0;
};

struct Machine;

// For one thread at a time.
class Device {
 public:
  explicit Device(const Chip& chip);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  const Chip& chip() const;

  // Each copies host memory into a new buffer of global memory, `skew_bytes` past a multiple of 512, and returns its
  // address. A kernel may not write to an input. An output is copied back after each launch.
  uint8_t* input(const void* host, size_t bytes, size_t skew_bytes = 0);
  uint8_t* output(void* host, size_t bytes, size_t skew_bytes = 0);

  // Until the next reset, a buffer that starts in these bytes of the host is used where it lies, with no canary.
  void share(const void* host, size_t bytes);

  // A buffer for the kernel's own use, which starts as garbage.
  uint8_t* workspace(size_t bytes);

  // Stands for kernel<<<cores, nullptr, stream>>>(arguments...), and waits. Throws the first Fault.
  template <class Kernel, class... Arguments>
  void launch(int cores, Kernel kernel, const Arguments&... arguments) {
    const auto body = [&] { kernel(arguments...); };
    run(cores, std::cref(body));
  }

  // Of the launches since the last reset.
  Cost cost() const;

  // Frees all buffers.
  void reset();

  // To learn whether a flag or barrier is needed: those at a place for which `omitted` is true have no effect.
  void omit_sync(std::function<bool(const std::source_location&)> omitted);

 private:
  void run(int cores, const std::function<void()>& kernel);

  std::unique_ptr<Machine> machine_;
};

}  // namespace slicecheck::ascend_sim
