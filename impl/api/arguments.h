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

// A tensor on which no arithmetic of the planner overflows. If it is empty, only its shape and width are set.
template <int kRankLimit>
class CheckedTensor {
 public:
  Status read(const DLTensor* tensor) {
    if (tensor == nullptr) return {"the tensor is null"};
    const DLDeviceType device = tensor->device.device_type;
    if (device != kDLCPU && device != kDLCUDAHost && device != kDLROCMHost) return {"the tensor is not in host memory"};
    if (tensor->dtype.lanes != 1) return {"the dtype must have one lane"};
    if (tensor->dtype.bits < 8 || (tensor->dtype.bits & (tensor->dtype.bits - 1)) != 0)
      return {"the dtype must have 8, 16, 32, 64 or 128 bits"};
    if (tensor->ndim < 0) return {"the rank is negative, or the strides are not one for each side"};
    const auto rank = static_cast<size_t>(tensor->ndim);
    if (const Status status = check_shape({tensor->shape, rank}, kRankLimit); !status.ok()) return status;
    width_bytes = tensor->dtype.bits / 8;
    shape = {tensor->shape, rank};
    strides_elements = {tensor->strides != nullptr ? tensor->strides : dense_strides_.data(), rank};
    return measure(*tensor);
  }

  int width_bytes;
  Ints shape, strides_elements;
  bool empty, dense;
  std::byte* first;  // element (0, 0, ...)
  Hull hull;

 private:
  Status measure(const DLTensor& tensor) {
    // An overflow only counts once no side has turned out to be 0.
    bool overflow = false;
    int64_t elements = 1, below = 0, above = 0;
    empty = false;
    dense = true;
    for (size_t axis = shape.size(); axis-- > 0;) {
      dense_strides_[axis] = elements;
      const int64_t side = shape[axis], stride = strides_elements[axis];
      empty |= side == 0;
      dense &= stride == elements || side == 1;
      int64_t reach = 0;
      overflow |= __builtin_mul_overflow(elements, side, &elements);
      overflow |= __builtin_mul_overflow(side - 1, stride, &reach);
      overflow |=
          reach < 0 ? __builtin_sub_overflow(below, reach, &below) : __builtin_add_overflow(above, reach, &above);
    }
    if (empty) return {};
    if (overflow || std::max({elements, below, above}) > kMaxBytes >> std::countr_zero<unsigned>(width_bytes))
      return {"the tensor's size or strides overflow"};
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
    pool_ = {pool->workers, pool->context, pool->run};
    return {};
  }

  const cpu::Pool* get() const { return pool_.workers > 1 ? &pool_ : nullptr; }

 private:
  cpu::Pool pool_{};
};

}  // namespace slicecheck::impl::api
