// What build.py tells the driver about an operator: where each operand comes from, and its compiled kernels.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

namespace slicecheck::ascend_op {

enum class Op : uint8_t { kSlice, kFill, kAssign, kGradient };

// A plain slice is a valid one, with a start inside each axis and positive steps.
enum class Dialect : uint8_t { kPlain, kTf, kCann, kOnnx, kFill };

enum class Role : uint8_t {
  kBeginMask,  // as slicecheck_mask
  kEndMask,
  kEllipsisMask,
  kNewAxisMask,
  kShrinkAxisMask,
  kTensor,
  kBegin,
  kEnd,
  kStrides,
  kAxes,
  kSize,
  kShape,
  kValue,  // a fill's one element, or the tensor that an assignment or a gradient writes
  kConstant,
  kDefault
};

struct Source {
  Role role;
  std::optional<int64_t> number;  // a constant, or which entry of a list; a negative one counts from the end
};

struct Kernel {
  // False if none is compiled for the key.
  bool (*launch)(uint64_t key, uint8_t* const* arguments);
  const std::set<uint64_t>& (*keys)();
};

struct Mapping {
  const char* name;
  int arch;
  Op op;
  Dialect dialect;
  std::vector<Source> inputs, attributes;
  int32_t min_rank, max_rank;
  int64_t max_elements;
  std::vector<const Kernel*> kernels;  // for each combination of types in the definition; null if cases lack a type
};

const Mapping& mapping();

}  // namespace slicecheck::ascend_op
