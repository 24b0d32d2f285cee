// Checks of a caller's tensors and pool. They are inline because a tiny call is little more than its checks.
#pragma once

#include <slicecheck/kernels_c.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "impl/cpu/pool.h"
#include "impl/types.h"

namespace slicecheck::impl::api {

static_assert(SCK_MAX_RANK == kMaxRank && SCK_MAX_OUTPUT_RANK == kMaxOutputRank);

inline constexpr sck_status kDone{SCK_OK, ""};

// Far above any memory, and low enough that planning can step past an axis's end without overflow.
inline constexpr int64_t kMaxBytes = int64_t{1} << 60;

inline Status check_shape(sck_ints shape, size_t max_rank) {
  if (shape.size > max_rank) return {max_rank == kMaxRank ? "the rank is above 16" : "the rank is above 80"};
  if (shape.size > 0 && shape.data == nullptr) return {"the shape is null"};
  int64_t signs = 0;
  for (const int64_t side : Ints(shape.data, shape.size)) signs |= side;
  return {signs < 0 ? "a side is negative" : nullptr};
}

// The addresses [begin, end).
struct Hull {
  uintptr_t begin, end;
  bool meets(const Hull& other) const { return begin < other.end && other.begin < end; }
};

// A call that is prepared gets its addresses only when it runs.
enum class Data : uint8_t { kGiven, kLater };

// A tensor on which no arithmetic of the planner overflows. If it is empty, only its shape and width are set.
template <int kRankLimit>
class CheckedTensor {
 public:
  [[gnu::always_inline]] Status read(const DLTensor* tensor, Data data = Data::kGiven) {
    if (tensor == nullptr) return {"the tensor is null"};
    const DLDeviceType device = tensor->device.device_type;
    if (device != kDLCPU && device != kDLCUDAHost && device != kDLROCMHost) return {"the tensor is not in host memory"};
    if (tensor->dtype.lanes != 1) return {"the dtype must have one lane"};
    if (tensor->dtype.bits < 8 || (tensor->dtype.bits & (tensor->dtype.bits - 1)) != 0)
      return {"the dtype must have 8, 16, 32, 64 or 128 bits"};
    if (tensor->ndim < 0) return {"the rank is negative, or the strides are not one for each side"};
    const sck_ints sides{tensor->shape, static_cast<size_t>(tensor->ndim)};
    if (const Status status = check_shape(sides, kRankLimit); !status.ok()) return status;
    width_bytes = tensor->dtype.bits / 8;
    shape = {sides.data, sides.size};
    strides_elements = {tensor->strides != nullptr ? tensor->strides : dense_strides_.data(), sides.size};
    const Status status = measure(*tensor, sides, data);
    // A side of 0 excuses whatever the others come to. Looking for one only now keeps that off the common path.
    empty = !status.ok() && std::ranges::find(shape, 0) != shape.end();
    return empty ? Status{} : status;
  }

  int width_bytes;
  Ints shape, strides_elements;
  bool empty, dense;
  std::byte* first;  // element (0, 0, ...); this and the hull are set only if the data is given
  Hull hull;

 private:
  // It fails for an empty tensor too.
  [[gnu::always_inline]] Status measure(const DLTensor& tensor, sck_ints sides, Data data) {
    constexpr Status kOverflow{"the tensor's size or strides overflow"};
    const int64_t* strides = tensor.strides;
    int64_t elements = 1;
    bool row_major = true;
    for (size_t axis = sides.size; axis-- > 0;) {
      dense_strides_[axis] = elements;
      if (strides != nullptr) row_major &= strides[axis] == elements;
      if (__builtin_mul_overflow(elements, sides.data[axis], &elements)) return kOverflow;
    }
    const int64_t max_elements = kMaxBytes >> std::countr_zero<unsigned>(width_bytes);
    if (elements == 0 || elements > max_elements) return kOverflow;

    dense = row_major;
    int64_t below = 0, above = row_major ? elements - 1 : 0;  // elements on each side of the first
    for (size_t axis = 0; !row_major && axis < sides.size; ++axis) {
      int64_t reach = 0;
      if (__builtin_mul_overflow(sides.data[axis] - 1, strides[axis], &reach) || reach < below - max_elements ||
          reach > max_elements - above) {
        return kOverflow;
      }
      below -= std::min<int64_t>(reach, 0);
      above += std::max<int64_t>(reach, 0);
    }
    if (data == Data::kLater) return {};
    if (tensor.data == nullptr) return {"the data is null"};

    uintptr_t address = 0;
    if (__builtin_add_overflow(reinterpret_cast<uintptr_t>(tensor.data), tensor.byte_offset, &address) ||
        __builtin_sub_overflow(address, below * width_bytes, &hull.begin) ||
        __builtin_add_overflow(address, (above + 1) * width_bytes, &hull.end)) {
      return {"the byte offset or the strides lead out of the address space"};
    }
    first = static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
    return {};
  }

  std::array<int64_t, kRankLimit> dense_strides_;
};

class CheckedPool {
 public:
  Status read(const sck_pool* pool) {
    if (pool == nullptr) return {};
    if (pool->workers < 1) return {"the pool has no worker"};
    if (pool->run == nullptr) return {"the pool's `run` is null"};
    if (pool->grain_bytes < 0) return {"the pool's grain is negative"};
    pool_ = {pool->workers, pool->context, pool->run,
             pool->grain_bytes > 0 ? pool->grain_bytes : cpu::kSleepingGrainBytes};
    return {};
  }

  const cpu::Pool* get() const { return pool_.workers > 1 ? &pool_ : nullptr; }

 private:
  cpu::Pool pool_{};
};

}  // namespace slicecheck::impl::api
