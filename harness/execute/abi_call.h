// A call in the form of the backend interface.
#pragma once

#include <slicecheck/backend.h>

#include <array>
#include <vector>

#include "harness/execute/guarded_lists.h"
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
    {&slicecheck_backend::assign_dialects, &slicecheck_backend::translated_assign_dialects,
     &slicecheck_backend::assign},
    {&slicecheck_backend::gradient_dialects, &slicecheck_backend::translated_gradient_dialects,
     &slicecheck_backend::gradient},
    {&slicecheck_backend::chain_dialects, &slicecheck_backend::translated_chain_dialects, &slicecheck_backend::chain},
});

// It has every op and dialect, through one function.
slicecheck_backend backend_of_all(slicecheck_result (*function)(const slicecheck_call*), slicecheck_limits limits = {});

// It holds copies of the arguments, so a backend that writes to them spoils only its own call.
class AbiCall {
 public:
  // The result lasts until the next use. The first lists go into `guarded`, if there is one.
  slicecheck_call& prepare(const Call& call, const Inputs& inputs, uint8_t* tensor_buffer, uint8_t* value_buffer,
                           GuardedLists* guarded = nullptr);

 private:
  template <class T>
  T* room_for(size_t count);
  slicecheck_list copy(const Ints& list);
  slicecheck_list copy(const std::optional<Ints>& list) { return list ? copy(*list) : slicecheck_list{}; }
  const slicecheck_slice_args* copy(const SliceArgs& args);
  DLTensor tensor_of(Dtype dtype, const reference::Layout& layout, uint8_t* first);
  void make_room(const Call& call);

  slicecheck_call call_{.tensor = {.device = {kDLCPU, 0}}};
  uint64_t paths_ = 0;  // for a caller that does not ask for them
  slicecheck_fill_args fill_{};
  DLTensor value_{.device = {kDLCPU, 0}};
  GuardedLists* guarded_ = nullptr;
  // The call points into these, so they get their room before they are filled.
  std::vector<std::max_align_t> lists_;
  size_t used_ = 0;  // of those
  std::vector<slicecheck_slice_args> slices_;
  std::vector<slicecheck_step> steps_;
};

}  // namespace slicecheck
