// Fill.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "harness/generate/dims.h"
#include "harness/generate/edit.h"
#include "harness/generate/enumeration.h"
#include "harness/generate/shrink.h"
#include "harness/model/operations.h"
#include "reference/fill/number.h"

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
  if (kind < 12) {  // where a narrower integer, or an instruction's immediate, ends
    const Real edge = rng.one_of<Real>({0x1p7L, 0x1p8L, 0x1p15L, 0x1p16L, 0x1p31L, 0x1p31L, 0x1p32L});
    const auto beside = static_cast<Real>(rng.between(-1, 1));
    return (rng.percent(30) ? -edge : edge) + beside;
  }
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

// A scalar or tensor value aimed at the target's limits, ties and special values.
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

void draw_fill(Rng& rng, Call& call, const Sizing& sizing) {
  call.shape = draw_dims(rng, Grammar{}, width_bytes(call.dtype), sizing).sizes;
  if (!call.shape.empty() && rng.percent(6)) call.shape[rng.below(call.shape.size())] = 0;
  call.fill = draw_fill_args(rng, call.dialect, call.dtype);
}

// Views that the dialect leaves unspecified are drawn seldom.
DrawShares fill_shares(Dialect dialect, const Sizing& /*sizing*/) {
  return {4, 45, 4, dialect == Dialect::kCann ? 4U : 20U, 0};
}

void mutate_fill(Rng& rng, Call& call) {
  if (call.dialect == Dialect::kCann && rng.percent(25)) return call.shape.resize(9, 1);
  call.fill.value_shape = rng.one_of<Ints>({{0}, {1}, {2}, {1, 1}, {2, 3}});
}

// Another value; or one that compares or converts alike; or the same bits in another type.
void change_value(Rng& rng, Call& call) {
  reference::FillArgs& args = call.fill;
  const reference::Number value = decode(args.value_dtype, args.value);
  const auto other = rng.one_of<reference::Number>({{-value.re, value.im},
                                                    {value.re, -value.im},
                                                    {value.re + 0.5L, value.im},
                                                    {value.re * (1 + 0x1p-40L), value.im}});
  const std::optional<Element> held = hold(args.value_dtype, other);
  if (held && *held != args.value && rng.percent(50)) {
    args.value = *held;
  } else if (width_bytes(args.value_dtype) == 8 && !is_complex(args.value_dtype) && rng.percent(20)) {
    args.value_dtype = is_integer(args.value_dtype) ? Dtype::kFloat64 : Dtype::kInt64;
    args.value = *hold(args.value_dtype, decode(args.value_dtype, args.value));
  } else {
    args = draw_fill_args(rng, call.dialect, call.dtype);
  }
}

void shrink_value(Shrinker& shrinker) {
  const reference::FillArgs& args = shrinker.call().fill;
  const Number value = decode(args.value_dtype, args.value);
  std::vector<Number> values{{1},
                             {2},
                             {-1},
                             {0},
                             {0.5},
                             {value.re},
                             {1, value.im},
                             {std::fabs(value.re), value.im},
                             {value.re / 2, value.im},
                             {std::trunc(value.re), value.im}};
  if (std::isfinite(value.re) && value.re != 0) {
    const int exponent = std::ilogb(value.re);
    values.push_back({std::scalbn(value.re, -exponent), value.im});
    for (int digits = 0; digits < 53; digits += 1 + digits / 4) {
      values.push_back(
          {std::scalbn(std::trunc(std::scalbn(value.re, digits - exponent)), exponent - digits), value.im});
    }
  }
  const auto replace = [&](Dtype dtype, Number other) {
    if (const std::optional<Element> held = hold(dtype, other))
      shrinker.edit([&](Call& call) { call.fill = {dtype, *held, args.value_shape}; });
  };
  for (const Number other : values) replace(args.value_dtype, other);
  for (const Dtype dtype : {Dtype::kInt64, Dtype::kFloat64, Dtype::kComplex128}) replace(dtype, value);
  shrinker.edit([](Call& call) { call.fill.value_shape.reset(); });
}

void shrink_fill(Shrinker& shrinker) {
  shrinker.shrink_shape(70);
  for (size_t axis = 1; axis < shrinker.call().shape.size(); ++axis) {
    shrinker.edit([&](Call& call) {
      call.shape[axis] *= call.shape[axis - 1];
      erase_axis(call, axis - 1);
    });
  }
  shrinker.shrink_view();
  shrink_value(shrinker);
}

// It keeps its unconverted value.
bool translate_fill(const Call& from, const Ruling& /*ruling*/, Call& to) {
  to.fill = from.fill;
  if (to.fill.value_shape) to.fill.value_shape->clear();
  return true;
}

// Every dtype holds a 4.
Call with_plain_value(Call call) {
  const Dtype held = is_integer(call.dtype) && call.dialect == Dialect::kCann ? call.dtype : Dtype::kInt64;
  call.fill = {held, encode(held, {4})};
  return call;
}

void enumerate_fills(const SmallScope& scope, Enumeration& all) {
  const int64_t reach = 2 * scope.max_side + 1;
  for (const Call& bare : scope.calls) {
    all.add([bare](Digits& /*digits*/) { return with_plain_value(bare); });
    all.add([bare, reach](Digits& digits) {
      Call call = with_plain_value(bare);
      Ints strides(call.shape.size());
      for (int64_t& stride : strides) stride = digits.between(-reach, reach);
      call.view = {least_offset(call.shape, strides) + digits.between(0, 1), strides};
      return call;
    });
  }
  all.description.push_back("fills of the scalar 4 in " + scope.names + ": dense, and every view with strides from -" +
                            std::to_string(reach) + " to " + std::to_string(reach) +
                            ", 0 or 1 element into its buffer");
}

Call fill_along_row(Dialect dialect, Dtype dtype, const Row& row) {
  Call call = with_plain_value({Op::kFill, dialect, dtype, {row.length}});
  if (row.lead > 0 || row.step != 1) call.view = {row.lead, {row.step}};
  return call;
}

}  // namespace

const Operation kFillOperation{draw_fill,       fill_shares,    mutate_fill, change_value, shrink_fill, translate_fill,
                               enumerate_fills, fill_along_row, itself,      replace_call, 100};

}  // namespace slicecheck
