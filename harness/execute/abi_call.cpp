#include "harness/execute/abi_call.h"

#include <algorithm>

namespace slicecheck {
namespace {

static_assert(kDialectCount == SLICECHECK_DIALECT_COUNT && ordinal(Dtype::kHifloat8) == SLICECHECK_HIFLOAT8 &&
                  ordinal(Item::Kind::kEllipsis) == SLICECHECK_ELLIPSIS &&
                  ordinal(reference::kShrinkMask) == SLICECHECK_SHRINK_AXIS_MASK,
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

slicecheck_list AbiCall::copy(const Ints& list) {
  int64_t* first = numbers_.data() + numbers_used_;
  std::ranges::copy(list, first);
  numbers_used_ += list.size();
  return {first, static_cast<int32_t>(list.size()), 1};
}

void AbiCall::prepare_slice(const SliceArgs& args) {
  std::ranges::transform(args.index, index_.begin(), [](const Item& item) {
    return slicecheck_item{
        static_cast<int32_t>(item.kind), item.begin ? 1 : 0,   item.end ? 1 : 0,     item.step ? 1 : 0,
        item.begin.value_or(0),          item.end.value_or(0), item.step.value_or(1)};
  });
  slice_ = {.index = index_.data(),
            .index_size = static_cast<int32_t>(args.index.size()),
            .index_bits = args.int32_indices ? 32 : 64,
            .begin = copy(args.begin),
            .end = copy(args.end),
            .strides = copy(args.strides),
            .axes = copy(args.axes),
            .end_is_size = args.end_is_size ? 1 : 0};
  for (size_t mask = 0; mask < reference::kMaskCount; ++mask) {
    slice_.mask_bits[mask] = args.mask_bits[mask];
    if (!args.mask_lists[mask].empty()) slice_.mask_lists[mask] = copy(args.mask_lists[mask]);
  }
  if (args.padding) {
    slice_.padding_lower = copy(args.padding->lower);
    slice_.padding_upper = copy(args.padding->upper);
    slice_.padding_fill = args.padding->fill;
  }
}

slicecheck_call& AbiCall::prepare(const Call& call, const reference::Layout& layout, uint8_t* buffer) {
  numbers_used_ = 0;
  for (size_t axis = 0; axis < layout.axes.size(); ++axis) {
    shape_[axis] = layout.axes[axis].size;
    strides_[axis] = layout.axes[axis].stride;
  }
  const bool empty = element_count(call.shape) == 0;
  call_ = {.struct_size = sizeof(slicecheck_call),
           .dialect = static_cast<int32_t>(call.dialect),
           .dtype = static_cast<int32_t>(call.dtype),
           .tensor = {.data = empty ? buffer : buffer + layout.offset * width_bytes(call.dtype),
                      .device = {kDLCPU, 0},
                      .ndim = static_cast<int32_t>(call.shape.size()),
                      .dtype = dlpack_type(call.dtype),
                      .shape = shape_.data(),
                      .strides = strides_.data()},
           .offset_elements = empty ? 0 : layout.offset};
  if (has_slice(call.op)) {
    prepare_slice(call.slice);
    call_.slice = &slice_;
  }
  if (has_scalar(call.op)) {
    value_ = call.fill.value;
    fill_ = {static_cast<int32_t>(call.fill.value_dtype), value_.data(), copy(call.fill.value_shape)};
    call_.fill = &fill_;
  }
  call_.paths = &paths_;
  return call_;
}

}  // namespace slicecheck
