// PyTorch's Tensor.fill_, as 2.14 behaves.
#include <cmath>

#include "reference/dialects.h"
#include "reference/fill/number.h"
#include "reference/layout.h"

namespace slicecheck::reference {
namespace {

bool float_fits(Dtype target, Real value) {
  if (std::isnan(value)) return !is_integer(target);
  if (std::isinf(value)) return !is_integer(target) && target != Dtype::kFloat8E4m3fn && target != Dtype::kFloat8E8m0;
  return value >= lowest(target) && value <= greatest(target);
}

bool scalar_fits(Dtype target, Dtype source, Number value) {
  if (target == Dtype::kBool || source == Dtype::kBool) return true;
  if (is_complex(target)) {
    const Dtype part = target == Dtype::kComplex128 ? Dtype::kFloat64 : Dtype::kFloat32;
    return float_fits(part, value.re) && float_fits(part, value.im);
  }
  if (is_complex(source)) return target != Dtype::kFloat8E8m0 && value.im == 0 && float_fits(target, value.re);
  if (is_integer(source) && target == Dtype::kFloat8E8m0) return true;
  if (is_integer(source) && is_unsigned(target)) return std::fabs(value.re) <= greatest(target);
  return float_fits(target, value.re);
}

bool is_narrow_float(Dtype dtype) { return is_real_float(part_of(dtype)) && width_bytes(part_of(dtype)) <= 2; }

bool saturates(Dtype target, Number value) {
  return target == Dtype::kFloat8E4m3fn && std::fabs(through_float32(value).re) > 464;
}

Element convert(Dtype target, Number value) {
  if (saturates(target, value)) value.re = std::copysign(greatest(target), value.re);  // torch-fill.e4m3-overflow
  return encode(target, is_narrow_float(target) ? through_float32(value) : value);
}

// A scalar into one element of a narrow float takes another path, which checks less and goes through float64.
bool one_element_differs(Dtype target, bool fits, Number value) {
  const bool fits_there = target == Dtype::kComplex32
                              ? float_fits(Dtype::kFloat16, value.re) && float_fits(Dtype::kFloat16, value.im)
                              : value.im == 0;
  return fits != fits_there || (fits && convert(target, rounded(Dtype::kComplex128, value)) != convert(target, value));
}

Ruling fill_scalar(const Call& call, Number value) {
  const Dtype target = call.dtype, source = call.fill.value_dtype;
  const bool fits = scalar_fits(target, source, value);
  if (is_narrow_float(target) && element_count(call.shape) == 1 && one_element_differs(target, fits, value)) {
    return unspecified("torch-fill.one-element", "one element of a narrow float is filled by other rules than several");
  }
  if (fits) return {.element = convert(target, value)};

  if (is_integer(target) && !is_integer(source) && value.im == 0 && value.re > 0) {
    if (width_bytes(target) == 8 && value.re == greatest(target) + 1) {
      return unspecified("torch-fill.power-of-two", "2^63 or 2^64 as a float passes the check and then overflows");
    }
    if (truncates_into(target, value.re)) {
      Ruling ruling{.element = convert(target, value)};
      ruling.dispute("torch-fill.fraction-past-max", "a float just past the greatest integer fits; 2.10 rejects it");
      return ruling;
    }
  }
  return invalid("torch-fill.fit", "the scalar does not fit the target's dtype");
}

Ruling fill_tensor(const Call& call, Number value) {
  const Dtype target = call.dtype;
  if (call.view && element_count(call.shape) > 0) {
    for (const auto [size, stride] : input_layout(call).axes) {
      if (size > 1 && stride == 0) return invalid("torch-fill.broadcast", "a tensor value fills a broadcast target");
    }
  }
  if (is_integer(target) && !is_integer(call.fill.value_dtype) && !truncates_into(target, value.re)) {
    return unspecified("torch-fill.cast-range", "the integer type cannot hold the float tensor's value");
  }
  Ruling ruling{.element = convert(target, value)};
  if (saturates(target, value))
    ruling.dispute("torch-fill.e4m3-overflow", "overflow into float8_e4m3fn saturates; 2.10 gives NaN");
  return ruling;
}

Ruling resolve_torch(const Call& call, Trace trace) {
  const FillArgs& args = call.fill;
  if (!has_dtype(Dialect::kTorch, args.value_dtype)) return unspecified("common.dtype", "the system has no such dtype");
  if (has_negative_stride(call)) return unspecified("torch.negative-view", "no tensor has a negative stride");
  const Number value = decode(args.value_dtype, args.value);
  trace.note(true, {"torch-fill.convert",
                    "bool is \"not zero\"; integers truncate; floats round to nearest, ties to even; a real type takes "
                    "the real part"});
  trace.note(is_narrow_float(call.dtype),
             {"torch-fill.two-roundings", "floats narrower than float32 are rounded to float32 first"});
  trace.note(
      !args.value_shape && is_unsigned(call.dtype) && value.re < 0,
      {"torch-fill.wrap", "an unsigned type takes integer scalars down to minus its greatest value, and wraps them"});
  trace.note(args.value_shape.has_value(), {"torch-fill.tensor", "a tensor value need not fit the target's dtype"});
  if (!args.value_shape) return fill_scalar(call, value);
  if (!args.value_shape->empty()) return invalid("torch-fill.value-shape", "the value tensor's rank is not 0");
  return fill_tensor(call, value);
}

}  // namespace

extern const Semantics kTorchFill{
    resolve_torch,
    {"torch-fill.broadcast", "torch-fill.cast-range", "torch-fill.e4m3-overflow", "torch-fill.fit",
     "torch-fill.fraction-past-max", "torch-fill.one-element", "torch-fill.power-of-two", "torch-fill.value-shape"}};

}  // namespace slicecheck::reference
