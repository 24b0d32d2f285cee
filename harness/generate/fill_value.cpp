#include "harness/generate/fill_value.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace slicecheck {
namespace {

using reference::Number;
using reference::Real;

Real decode_code(Dtype dtype, uint64_t code) {
  Element element{};
  std::memcpy(element.data(), &code, width_bytes(dtype));
  return decode(dtype, element).re;
}

// Halfway between two neighbouring values, or off that by less than float32 resolves.
Real draw_tie(Rng& rng, Dtype dtype) {
  const uint64_t code = rng.bits();
  const Real middle = (decode_code(dtype, code) + decode_code(dtype, code + 1)) / 2;
  return middle * (1 + rng.one_of<Real>({0, 0, 0x1p-22L, -0x1p-22L, 0x1p-40L, -0x1p-40L, 0x1p-60L}));
}

// An integer at a tie, or 1 off it, so large that float32 or even float64 would round it onto the tie.
Real draw_whole_tie(Rng& rng, Dtype dtype) {
  const Real tie = draw_tie(rng, dtype);
  if (!std::isfinite(tie) || tie == 0) return tie;
  const int most = std::min(std::ilogb(greatest(dtype)), 62);
  const auto exponent = static_cast<int>(rng.between(rng.percent(50) ? 2 : std::max(most - 8, 2), most));
  return std::round(std::scalbn(tie, exponent - std::ilogb(tie))) + static_cast<Real>(rng.between(-1, 1));
}

// One byte throughout, or all but one byte: where a kernel may take memset for a fill.
uint64_t draw_even_bytes(Rng& rng, int64_t width) {
  const uint64_t even = (rng.percent(50) ? 0 : rng.percent(30) ? 0xff : rng.below(256)) * 0x0101010101010101;
  if (rng.percent(30)) return even;
  const uint64_t other = 1 + rng.below(255);
  return even ^ other << (8 * rng.below(width));
}

Real draw_real(Rng& rng, Dtype target, Dtype source) {
  constexpr Real kInfinity = std::numeric_limits<Real>::infinity();
  const size_t kind = rng.below(100);
  if (kind < 6) return decode_code(target, draw_even_bytes(rng, width_bytes(target)));
  if (kind < 30) return decode_code(target, rng.bits());
  if (kind < 45) return static_cast<Real>(rng.between(-3, 130));
  if (kind < 55) return static_cast<Real>(rng.between(-1000, 1000)) / 10;
  if (kind < 70)
    return is_integer(source) && is_real_float(target) ? draw_whole_tie(rng, target) : draw_tie(rng, target);
  if (kind < 80) {
    const Real limit = rng.one_of<Real>({greatest(target), greatest(target), lowest(target), -greatest(target)});
    const Real unit = is_integer(target) ? 1 : limit / rng.one_of<Real>({14, 28, 256, 4094, 0x1p30L});
    return limit + unit * rng.one_of<Real>({0, 0, 0.5, 1, -0.5, -1});
  }
  if (kind < 85) {
    const Real tiny = decode_code(target, rng.below(4));
    return tiny * rng.one_of<Real>({1, -1, 0.5, 0.75, 1.5, 1.75});
  }
  if (kind < 93) {
    return rng.one_of<Real>(
        {0, -0.0L, 1, -1, kInfinity, -kInfinity, std::numeric_limits<Real>::quiet_NaN(), 0x1p24L + 1, 0x1p53L + 1});
  }
  return decode_code(source, rng.bits());
}

Dtype draw_source(Rng& rng, Dialect dialect, Dtype target, bool tensor) {
  const bool any_dtype = tensor || dialect == Dialect::kCann;
  const bool only_itself = dialect == Dialect::kCann && is_unsigned(target) && target != Dtype::kUint8;
  if (any_dtype && (dialect != Dialect::kCann || !is_float8(target)) && rng.percent(only_itself ? 80 : 30))
    return target;
  if (any_dtype && rng.percent(40))
    return static_cast<Dtype>(rng.below(dialect == Dialect::kCann ? ordinal(Dtype::kFloat8E5m2) : kDtypeCount));
  if (rng.percent(is_complex(target) ? 50 : 5)) return Dtype::kComplex128;
  if (rng.percent(5)) return Dtype::kBool;
  if (rng.percent(target == Dtype::kUint64 ? 30 : 2)) return Dtype::kUint64;
  return rng.percent(is_integer(target) ? 60 : 30) ? Dtype::kInt64 : Dtype::kFloat64;
}

}  // namespace

std::optional<Element> hold(Dtype dtype, Number value) {
  if (value.im != 0 && !is_complex(dtype)) return std::nullopt;
  if (is_integer(dtype) && !truncates_into(dtype, value.re)) return std::nullopt;
  // The second pass gives a NaN its one spelling, so that a case equals what its file reads back as.
  return encode(dtype, rounded(dtype, value));
}

reference::FillArgs draw_fill_args(Rng& rng, Dialect dialect, Dtype target) {
  reference::FillArgs args;
  if (rng.percent(30)) args.value_shape = dialect == Dialect::kCann && rng.percent(50) ? Ints{1} : Ints{};
  const Dtype source = args.value_dtype = draw_source(rng, dialect, target, args.value_shape.has_value());
  for (;;) {
    Number value{draw_real(rng, part_of(target), part_of(source))};
    if (is_complex(source) && rng.percent(is_complex(target) ? 85 : 30))
      value.im = draw_real(rng, part_of(target), part_of(source));
    if (value.im != 0 && rng.percent(15)) value.re = 0;
    if (const std::optional<Element> held = hold(source, value)) {
      args.value = *held;
      return args;
    }
  }
}

}  // namespace slicecheck
