#include "harness/execute/abi_call.h"

#include <algorithm>
#include <cstring>

namespace slicecheck {
namespace {

static_assert(kDialectCount == SLICECHECK_DIALECT_COUNT && ordinal(Dtype::kHifloat8) == SLICECHECK_HIFLOAT8 &&
                  ordinal(Item::Kind::kEllipsis) == SLICECHECK_ELLIPSIS &&
                  ordinal(reference::kShrinkMask) == SLICECHECK_SHRINK_AXIS_MASK &&
                  ordinal(Step::Kind::kExpand) == SLICECHECK_STEP_EXPAND,
              "the interface's enumerations are in the reference's order");

DLDataType dlpack_type(Dtype dtype) {
  constexpr auto kCodes = std::to_array<uint8_t>(
      {kDLBool,           kDLInt,         kDLInt,     kDLInt,     kDLInt,           kDLUInt,
       kDLUInt,           kDLUInt,        kDLUInt,    kDLFloat,   kDLBfloat,        kDLFloat,
       kDLFloat,          kDLComplex,     kDLComplex, kDLComplex, kDLFloat8_e4m3fn, kDLFloat8_e5m2,
       kDLFloat8_e8m0fnu, kDLOpaqueHandle});
  static_assert(kCodes.size() == kDtypeCount);
  return {kCodes[ordinal(dtype)], static_cast<uint8_t>(8 * width_bytes(dtype)), 1};
}

}  // namespace

slicecheck_backend backend_of_all(slicecheck_result (*function)(const slicecheck_call*), slicecheck_limits limits) {
  slicecheck_backend backend{.abi_version = SLICECHECK_ABI_VERSION, .struct_size = sizeof backend, .limits = limits};
  for (const Op op : all_ops()) {
    backend.*kEntryPoints[ordinal(op)].dialects = dialects_with(op).to_ulong();
    backend.*kEntryPoints[ordinal(op)].function = function;
  }
  return backend;
}

void AbiCall::make_room(const Call& call) {
  size_t slices = 2;
  for (const Step& step : call.steps) slices += step.slices.size();
  const auto renew = [](auto& list, size_t room) {
    list.clear();
    list.reserve(room);
  };
  constexpr size_t kListsOfASlice = 11, kOtherNumbers = 4 * kMaxSteps * kMaxRank + 8 * (kMaxRank + kMaxEntries);
  const size_t bytes = slices * kMaxEntries * (kListsOfASlice * sizeof(int64_t) + sizeof(slicecheck_item)) +
                       kOtherNumbers * sizeof(int64_t);
  if (lists_.size() * sizeof lists_.front() < bytes) lists_.resize(bytes / sizeof lists_.front() + 1);
  used_ = 0;
  renew(slices_, slices);
  renew(steps_, kMaxSteps);
}

template <class T>
T* AbiCall::room_for(size_t count) {
  void* room = guarded_ != nullptr ? guarded_->place(count * sizeof(T)) : nullptr;
  if (room == nullptr) {
    room = lists_.data() + used_;
    used_ += (count * sizeof(T) + sizeof lists_.front() - 1) / sizeof lists_.front();
  }
  return static_cast<T*>(room);
}

slicecheck_list AbiCall::copy(const Ints& list) {
  auto* first = room_for<int64_t>(list.size());
  for (size_t i = 0; i < list.size(); ++i) first[i] = list[i];
  return {first, static_cast<int32_t>(list.size()), 1};
}

const slicecheck_slice_args* AbiCall::copy(const SliceArgs& args) {
  auto* items = room_for<slicecheck_item>(args.index.size());
  slicecheck_slice_args& slice =
      slices_.emplace_back(slicecheck_slice_args{.index = items,
                                                 .index_size = static_cast<int32_t>(args.index.size()),
                                                 .index_bits = args.int32_indices ? 32 : 64,
                                                 .begin = copy(args.begin),
                                                 .end = copy(args.end),
                                                 .strides = copy(args.strides),
                                                 .axes = copy(args.axes),
                                                 .end_is_size = args.end_is_size ? 1 : 0});
  for (const Item& item : args.index) {
    *items++ = {static_cast<int32_t>(item.kind), item.begin ? 1 : 0, item.end ? 1 : 0, item.step ? 1 : 0,
                item.begin.value_or(0), item.end.value_or(0), item.step.value_or(1)};
  }
  for (size_t mask = 0; mask < reference::kMaskCount; ++mask) {
    slice.mask_bits[mask] = args.mask_bits[mask];
    if (!args.mask_lists[mask].empty()) slice.mask_lists[mask] = copy(args.mask_lists[mask]);
  }
  if (args.padding) {
    slice.padding_lower = copy(args.padding->lower);
    slice.padding_upper = copy(args.padding->upper);
    slice.padding_fill = args.padding->fill;
  }
  return &slice;
}

DLTensor AbiCall::tensor_of(Dtype dtype, const reference::Layout& layout, uint8_t* first) {
  const size_t rank = layout.axes.size();
  auto *shape = room_for<int64_t>(rank), *strides = room_for<int64_t>(rank);
  for (size_t axis = 0; axis < rank; ++axis) {
    shape[axis] = layout.axes[axis].size;
    strides[axis] = layout.axes[axis].stride;
  }
  return {.data = first,
          .device = {kDLCPU, 0},
          .ndim = static_cast<int32_t>(rank),
          .dtype = dlpack_type(dtype),
          .shape = shape,
          .strides = strides};
}

slicecheck_call& AbiCall::prepare(const Call& call, const Inputs& inputs, uint8_t* tensor_buffer,
                                  uint8_t* value_buffer, GuardedLists* guarded) {
  make_room(call);
  guarded_ = guarded;
  if (guarded != nullptr) guarded->clear();
  const int64_t width = width_bytes(call.dtype), offset = inputs.tensor_elements == 0 ? 0 : inputs.tensor.offset;
  call_ = {
      .struct_size = sizeof(slicecheck_call),
      .dialect = static_cast<int32_t>(call.dialect),
      .dtype = static_cast<int32_t>(call.dtype),
      .tensor = tensor_of(call.dtype, inputs.tensor, has_input(call.op) ? tensor_buffer + offset * width : nullptr),
      .offset_elements = offset,
      .paths = &paths_};
  if (has_slice(call.op)) call_.slice = copy(call.slice);
  if (has_scalar(call.op)) {
    const size_t bytes = width_bytes(call.fill.value_dtype);
    const void* scalar = std::memcpy(room_for<uint8_t>(bytes), call.fill.value.data(), bytes);
    fill_ = {static_cast<int32_t>(call.fill.value_dtype), scalar, copy(call.fill.value_shape)};
    call_.fill = &fill_;
  }
  if (call.value.index) call_.value_index = copy(SliceArgs{*call.value.index});
  if (inputs.value) {
    const bool is_alias = call.value.index.has_value(), empty = buffer_elements(*inputs.value) == 0;
    call_.value_offset_elements = empty ? 0 : inputs.value->offset - (is_alias ? 0 : inputs.tensor_elements);
    value_ = tensor_of(call.dtype, *inputs.value,
                       (is_alias ? tensor_buffer : value_buffer) + call_.value_offset_elements * width);
    call_.value = &value_;
  }
  for (const Step& step : call.steps) {
    steps_.push_back({static_cast<int32_t>(step.kind), static_cast<int32_t>(step.slices.size()),
                      slices_.data() + slices_.size(), step.axis, copy(step.numbers), copy(step.lower),
                      copy(step.upper)});
    for (const SliceArgs& args : step.slices) copy(args);
  }
  call_.steps = steps_.data();
  call_.step_count = static_cast<int32_t>(steps_.size());
  return call_;
}

}  // namespace slicecheck
