// A place to try small kernels on the simulator, for the chip that the test is compiled for.
#pragma once

#include <functional>
#include <numeric>
#include <vector>

#include "ascend_sim/device.h"
#include "kernel_operator.h"

#if __NPU_ARCH__ == 3510
#define ON_CHIP " on the 950"
#else
#define ON_CHIP " on A2"
#endif

namespace slicecheck::ascend_sim {

inline constexpr Chip kChip = __NPU_ARCH__ == 3510 ? strict(kAscend950) : strict(kAtlasA2);
inline constexpr uint32_t kGlobalBytes = 1U << 17U;

template <AscendC::HardEvent kEvent>
void sync() {
  AscendC::SetFlag<kEvent>(7);
  AscendC::WaitFlag<kEvent>(7);
}

// What each test kernel starts with.
struct Core {
  template <class T = uint8_t>
  AscendC::LocalTensor<T> buffer(uint32_t bytes) {
    AscendC::TBuf<AscendC::TPosition::VECCALC> scratch;
    pipe.InitBuffer(scratch, bytes);
    return scratch.Get<T>();
  }

  // A buffer whose 32-bit words all hold `word`, and which no pipe is still using.
  template <class T = uint8_t>
  AscendC::LocalTensor<T> filled(uint32_t bytes, uint32_t word = 0) {
    const AscendC::LocalTensor<uint32_t> words = buffer<uint32_t>(bytes);
    AscendC::Duplicate(words, word, static_cast<int32_t>(bytes / 4));
    AscendC::PipeBarrier<PIPE_ALL>();
    return words.ReinterpretCast<T>();
  }

  template <class T>
  AscendC::GlobalTensor<T> input() const {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<T*>(x_address));
    return tensor;
  }

  // Stores the first bytes of a buffer, once all pipes are idle.
  template <class T>
  void show(const AscendC::LocalTensor<T>& local, uint32_t bytes) const {
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopyPad(y, local.template ReinterpretCast<uint8_t>(), {1, bytes, 0, 0, 0});
  }

  uint8_t* x_address;
  AscendC::GlobalTensor<uint8_t> x, y;
  AscendC::TPipe pipe{};
};

struct Bench {
  explicit Bench(const Chip& chip = kChip) : device(chip) { std::iota(x.begin(), x.end(), uint8_t{0}); }

  void run(int cores, const std::function<void(Core&)>& kernel) {
    device.reset();
    uint8_t *from = device.input(x.data(), x.size()), *to = device.output(y.data(), y.size());
    device.launch(cores, [&] {
      Core core{from};
      core.x.SetGlobalBuffer(from);
      core.y.SetGlobalBuffer(to);
      kernel(core);
    });
  }

  std::vector<uint8_t> first_bytes(int count) const { return {y.begin(), y.begin() + count}; }

  Device device;
  std::vector<uint8_t> x = std::vector<uint8_t>(kGlobalBytes), y = std::vector<uint8_t>(kGlobalBytes, 0xee);
};

}  // namespace slicecheck::ascend_sim
