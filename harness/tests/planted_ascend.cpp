// A user's Ascend C kernel for contiguous slices of rank 1, with the fault that $FAULT names.
#include <slicecheck/ascend.h>

#include <cstdlib>
#include <string_view>

#include "kernel_operator.h"

namespace {

using namespace AscendC;
namespace ascend_sim = slicecheck::ascend_sim;

constexpr int64_t kShareBytes = 64;

bool planted(std::string_view fault) {
  const char* chosen = std::getenv("FAULT");
  return chosen != nullptr && fault == chosen;
}

__global__ __vector__ void copy(GM_ADDR x, GM_ADDR y, int64_t bytes) {
  GlobalTensor<uint8_t> input, output;
  input.SetGlobalBuffer(x);
  output.SetGlobalBuffer(y);
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 2 * kShareBytes);
  const int64_t first = GetBlockIdx() * kShareBytes;
  const auto length = static_cast<uint32_t>(std::min(kShareBytes + (planted("shared-byte") ? 1 : 0), bytes - first));
  const uint32_t read_length = planted("whole-blocks") ? (length + 31) / 32 * 32 : length;
  DataCopyPad(buffer.Get<uint8_t>(), input[first], {1, read_length, 0, 0, 0}, {});
  if (!planted("race")) {
    if (!planted("lost-flag") || GetBlockIdx() == 0) SetFlag<HardEvent::MTE2_MTE3>(0);
    WaitFlag<HardEvent::MTE2_MTE3>(0);
  }
  DataCopyPad(output[first], buffer.Get<uint8_t>(), {1, length, 0, 0, 0});
}

slicecheck_result launch(const ascend_sim::Slice& slice) {
  if (slice.axes.size() != 1 || slice.axes[0].step != 1) return {SLICECHECK_UNSUPPORTED, "not one contiguous row"};
  const int64_t bytes = slice.axes[0].count * slice.width_bytes;
  const auto cores = static_cast<int>(std::min<int64_t>((bytes + kShareBytes - 1) / kShareBytes, 1000));
  if (cores > 0) slice.device.launch(cores, copy, slice.x + slice.axes[0].first * slice.width_bytes, slice.y, bytes);
  return {SLICECHECK_DONE, nullptr};
}

}  // namespace

const slicecheck_backend* slicecheck_get_backend() {
  return ascend_sim::slice_backend<launch>(ascend_sim::strict(ascend_sim::kAtlasA2));
}
