// A fill value, read from one type and written as another.
#pragma once

#include <cstdint>

#include "impl/types.h"

namespace slicecheck::impl {

struct Scalar {
  enum class Kind : uint8_t { kBool, kInteger, kReal, kComplex };
  Kind kind = Kind::kReal;
  bool negative = false;  // with `magnitude`, a bool or an integer
  uint64_t magnitude = 0;
  double re = 0, im = 0;  // any kind; an integer is rounded here

  bool integral() const { return kind <= Kind::kInteger; }
};

// Any type but hifloat8, which no dialect takes as a value.
Scalar load_scalar(Type type, const void* bytes);

// Floats narrower than float32 are rounded to float32 first. Integers wrap; a float that no 64-bit integer holds gives
// 0.
Pattern make_pattern(Type type, const Scalar& value);

}  // namespace slicecheck::impl
