// What the interfaces share: checks of their tensors, errors in their two forms, and the copy.
#pragma once

#include <slicecheck/kernels.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "impl/api/arguments.h"
#include "impl/api/dtype.h"
#include "impl/region.h"

namespace slicecheck::systems {

using Operand = impl::api::CheckedTensor<impl::kMaxRank>;

inline constexpr kernels::Status kDone{impl::api::kDone};
inline kernels::Status failure(sck_code code, const char* why) { return {{code, why}}; }
// Puts a failure down to one argument.
inline kernels::Status blame(sck_code code, impl::Status status) {
  return status.ok() ? kDone : failure(code, status.error);
}

[[noreturn]] inline void reject(const std::string& why) { throw std::invalid_argument(why); }
inline void require(impl::Status status) {
  if (!status.ok()) reject(status.error);
}

template <class Integer>
std::vector<int64_t> widen(const std::vector<Integer>& list) {
  return {list.begin(), list.end()};
}

inline bool same_dtype(DLDataType a, DLDataType b) {
  return a.code == b.code && a.bits == b.bits && a.lanes == b.lanes;
}

using impl::api::type_of;

// Checks the dtype, rank and size of a tensor that has no memory yet.
impl::Status check_description(DLDataType dtype, impl::Ints shape);

// Checks a tensor, and that it is as it was described before it had memory.
template <class Shape>
impl::Status read_as(const kernels::ConstTensor& tensor, DLDataType dtype, const Shape& shape, Operand& operand) {
  if (const impl::Status status = operand.read(&tensor.dlpack()); !status.ok()) return status;
  if (!same_dtype(tensor.dlpack().dtype, dtype)) return {"the tensor's dtype is not the one described"};
  return {std::ranges::equal(operand.shape, shape) ? nullptr : "the tensor's shape is not the one described"};
}

// What a region selects from a tensor, as a tensor in the same memory. The region's output rank is at most kMaxRank.
class Selection {
 public:
  Selection(const Operand& tensor, DLDataType dtype, const impl::Region& region);
  kernels::Tensor tensor() const { return {first_, dtype_, {shape_.data(), rank_}, {strides_elements_.data(), rank_}}; }

 private:
  std::byte* first_ = nullptr;
  DLDataType dtype_;
  size_t rank_;
  std::array<int64_t, impl::kMaxRank> shape_{}, strides_elements_{};
};

// The general interface checks the output, the pool and overlap, so they mean the same here as there.
inline kernels::Status copy(const Selection& from, const kernels::Tensor& to, const kernels::Pool* pool) {
  return kernels::slice(from.tensor(), kernels::NumpyIndex{}, to, pool);
}

}  // namespace slicecheck::systems
