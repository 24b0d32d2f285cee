// Elements as exact numbers, and back.
#pragma once

#include <limits>
#include <optional>

#include "reference/dtype.h"

namespace slicecheck::reference {

using Real = long double;
static_assert(std::numeric_limits<Real>::digits >= 64, "Real must hold every int64, uint64 and float64 exactly");

struct Number {
  Real re = 0, im = 0;
};

// The least and greatest finite values of a real type.
Real lowest(Dtype dtype);
Real greatest(Dtype dtype);

Number decode(Dtype dtype, const Element& element);

// Converts with one rounding. A bool is whether the number is not zero. An integer is truncated, then wraps; the number
// must be finite. A float is the nearest one, with ties as that type has them; overflow gives infinity, or NaN in a
// type that has none; float8_e8m0 drops the sign. Other real types drop the imaginary part.
Element encode(Dtype dtype, Number number);

// The number as `dtype` holds it.
inline Number rounded(Dtype dtype, Number number) { return decode(dtype, encode(dtype, number)); }
// Rounds each part to float32.
inline Number through_float32(Number number) { return rounded(Dtype::kComplex64, number); }

// Whether an integer type holds the number after truncation.
bool truncates_into(Dtype dtype, Real value);

// A fill's value as `dtype` holds it: rounded or truncated. None if it is out of an integer type's range, or if a real
// type would lose an imaginary part.
std::optional<Element> hold(Dtype dtype, Number value);

// Equal bits, except that any NaN matches any other, part by part.
bool same_element(Dtype dtype, const Element& a, const Element& b);

}  // namespace slicecheck::reference
