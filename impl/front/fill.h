// The fill front ends. Each checks a call by its dialect's rules and converts the value into `pattern`.
#pragma once

#include <optional>

#include "impl/types.h"

namespace slicecheck::impl {

struct FillTarget {
  Type type;
  Ints shape, strides_elements;
};

struct FillValue {
  Type type;
  const void* bytes;
  std::optional<Ints> tensor_shape;  // absent for a scalar
};

Status resolve_torch_fill(const FillTarget& target, const FillValue& value, Pattern& pattern);
Status resolve_cann_fill(const FillTarget& target, const FillValue& value, Pattern& pattern);

}  // namespace slicecheck::impl
