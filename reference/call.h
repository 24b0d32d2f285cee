// One call of an operation, with its arguments exactly as its dialect spells them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "reference/dtype.h"
#include "reference/list.h"

namespace slicecheck::reference {

using Ints = List<int64_t>;

// Each has a row in operations.h.
enum class Op : uint8_t { kSlice, kFill, kAssign, kGradient, kChain };

// Each has a row in dialects.h.
enum class Dialect : uint8_t { kNumpy, kTorch, kTf, kCann, kOnnx, kInfinitensor, kOpenvino, kCldnn, kAcl, kStablehlo };

// Element (i, j, ...) lies at offset + i * strides[0] + j * strides[1] + ..., counted in elements.
struct View {
  int64_t offset = 0;
  Ints strides;
  bool operator==(const View&) const = default;
};

// One item of a NumPy index. A pick keeps its position in `begin`; an absent part of a range is open.
struct Item {
  enum class Kind : uint8_t { kRange, kPick, kNewAxis, kEllipsis };
  Kind kind = Kind::kRange;
  std::optional<int64_t> begin, end, step;
  bool operator==(const Item&) const = default;
};
using Index = List<Item>;

enum Mask : uint8_t { kBeginMask, kEndMask, kEllipsisMask, kNewAxisMask, kShrinkMask };
inline constexpr size_t kMaskCount = 5;

struct Padding {
  Ints lower, upper;
  double fill = 0;
  bool operator==(const Padding&) const = default;
};

// The union of all dialects' slice arguments. A dialect leaves what it lacks at the default.
struct SliceArgs {
  Index index;                                  // numpy, torch
  Ints begin, end;                              // also called starts and ends
  std::optional<Ints> strides, axes;            // strides are also called steps
  std::array<int64_t, kMaskCount> mask_bits{};  // tf, cann, acl
  std::array<Ints, kMaskCount> mask_lists;      // openvino, cldnn
  std::optional<Padding> padding;               // cldnn
  bool int32_indices = false;
  bool end_is_size = false;  // stablehlo's dynamic_slice
  bool operator==(const SliceArgs&) const = default;
};

struct FillArgs {
  Dtype value_dtype = Dtype::kInt64;
  Element value{};                  // as held in value_dtype
  std::optional<Ints> value_shape;  // present when the value is a tensor
  bool operator==(const FillArgs&) const = default;
};

// The tensor that an assignment or a gradient writes. It has the call's dtype.
struct ValueTensor {
  Ints shape;
  std::optional<View> view;
  std::optional<Index> index;  // in place of both: the value is this slice of the target
  bool operator==(const ValueTensor&) const = default;
};

// One step of a chain. What its kind lacks stays at the default, and only `slices` hold negative numbers.
struct Step {
  enum class Kind : uint8_t { kSlice, kConcat, kPad, kTranspose, kFlip, kReshape, kExpand };
  Kind kind = Kind::kSlice;
  std::vector<SliceArgs> slices;  // a slice's one, or those that a concat joins along `axis`
  int64_t axis = 0;
  Ints numbers;  // a transpose's order, a flip's axes, or the shape after a reshape or an expand
  Ints lower, upper;
  bool operator==(const Step&) const = default;
};
inline constexpr std::array<std::string_view, 7> kStepNames{"slice", "concat",  "pad",   "transpose",
                                                            "flip",  "reshape", "expand"};
constexpr std::string_view name(Step::Kind kind) { return kStepNames[static_cast<size_t>(kind)]; }

struct Call {
  Op op = Op::kSlice;
  Dialect dialect = Dialect::kNumpy;
  Dtype dtype = Dtype::kFloat32;
  Ints shape;  // outermost first
  std::optional<View> view;
  SliceArgs slice;
  FillArgs fill;
  ValueTensor value;
  std::vector<Step> steps;
  bool operator==(const Call&) const = default;
};

}  // namespace slicecheck::reference
