// A call in the form of the backend interface.
#pragma once

#include <slicecheck/backend.h>

#include <array>

#include "harness/model/case.h"

namespace slicecheck {

// Where a backend has each op, in the order of Op.
struct EntryPoint {
  uint32_t slicecheck_backend::*dialects, slicecheck_backend::*translated_dialects;
  slicecheck_result (*slicecheck_backend::*function)(const slicecheck_call*);
};
inline constexpr std::array<EntryPoint, kOpCount> kEntryPoints = std::to_array<EntryPoint>({
    {&slicecheck_backend::slice_dialects, &slicecheck_backend::translated_slice_dialects, &slicecheck_backend::slice},
    {&slicecheck_backend::fill_dialects, &slicecheck_backend::translated_fill_dialects, &slicecheck_backend::fill},
});

// It has every op and dialect, through one function.
slicecheck_backend backend_of_all(slicecheck_result (*function)(const slicecheck_call*), slicecheck_limits limits = {});

// It holds copies of the arguments, so a backend that writes to them spoils only its own call.
class AbiCall {
 public:
  // The result lasts until the next use. `buffer` is where `layout` counts from.
  slicecheck_call& prepare(const Call& call, const reference::Layout& layout, uint8_t* buffer);

 private:
  slicecheck_list copy(const Ints& list);
  slicecheck_list copy(const std::optional<Ints>& list) { return list ? copy(*list) : slicecheck_list{}; }
  void prepare_slice(const SliceArgs& args);

  slicecheck_call call_{.tensor = {.device = {kDLCPU, 0}}};
  uint64_t paths_ = 0;  // for a caller that does not ask for them
  slicecheck_slice_args slice_{};
  slicecheck_fill_args fill_{};
  alignas(16) Element value_{};
  std::array<int64_t, kMaxRank> shape_{}, strides_{};
  std::array<slicecheck_item, kMaxEntries> index_{};
  std::array<int64_t, 11 * kMaxEntries> numbers_{};  // room for all of a slice's lists
  size_t numbers_used_ = 0;
};

}  // namespace slicecheck
