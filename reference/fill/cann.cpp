// CANN's aclnnInplaceFillScalar and aclnnInplaceFillTensor, on Ascend 950.
#include <cmath>

#include "reference/dialects.h"
#include "reference/fill/number.h"
#include "reference/layout.h"

namespace slicecheck::reference {
namespace {

bool is_wide_unsigned(Dtype dtype) { return is_unsigned(dtype) && dtype != Dtype::kUint8; }
bool same_value(Real a, Real b) { return a == b || (std::isnan(a) && std::isnan(b)); }

// Whether the libraries that have this 8-bit float disagree on the value.
bool beyond_common_rules(Dtype target, Real value) {
  if (target == Dtype::kFloat8E4m3fn) return std::fabs(value) > 464;
  return target == Dtype::kFloat8E8m0 && (value < 0x1p-126L || value >= 0x1.8p127L);
}

Ruling fill_scalar(Dtype target, Dtype source, Number value) {
  if (is_wide_unsigned(target) && is_real_float(source)) {
    return invalid("cann-fill.float-into-unsigned", "a float scalar fills uint16, uint32 or uint64");
  }
  if (is_wide_unsigned(source) && target == Dtype::kBool) {
    return invalid("cann-fill.unsigned-into-bool", "a uint16, uint32 or uint64 scalar fills bool");
  }
  if ((is_wide_unsigned(target) || is_wide_unsigned(source)) && target != source) {
    return unspecified("cann-fill.promotion", "uint16, uint32 or uint64 meets another dtype");
  }
  if (is_complex(source) && !is_complex(target))
    return unspecified("cann-fill.complex", "a complex scalar fills a real type");
  if (is_integer(target) && !truncates_into(target, value.re)) {
    return unspecified("cann-fill.integer-range", "the integer type cannot hold the value");
  }
  if (target == Dtype::kBool && value.re != 0 && !(std::fabs(value.re) >= 0x1p-23L)) {
    return unspecified("cann-fill.tiny-bool", "NaN or a value below 2^-23 fills bool");
  }
  const Element element = encode(target, value);
  if (is_real_float(target) && width_bytes(target) <= 2 && encode(target, through_float32(value)) != element) {
    return unspecified("cann-fill.two-roundings", "the result changes if the value passes through float32");
  }
  return {.element = element};
}

Ruling fill_tensor(Dtype target, Number value) {
  if (is_wide_unsigned(target)) {
    Ruling ruling = invalid("cann-fill.tensor-into-unsigned", "a tensor value fills uint16, uint32 or uint64");
    ruling.disputed = true;  // the API page lists these types
    return ruling;
  }
  if (!is_integer(target) || truncates_into(target, value.re)) {
    const Number held = rounded(target, value);
    if (same_value(held.re, value.re) && same_value(held.im, value.im)) return {.element = encode(target, value)};
  }
  return unspecified("cann-fill.inexact-cast", "the target does not hold the tensor's value exactly");
}

Ruling resolve_cann(const Call& call, Trace trace) {
  const FillArgs& args = call.fill;
  if (call.shape.size() > 8) return invalid("cann-fill.rank", "the rank is above 8");
  if (call.dtype == Dtype::kComplex32) return invalid("cann-fill.dtype", "the target is complex32");
  if (args.value_shape && !args.value_shape->empty() && *args.value_shape != Ints{1}) {
    return invalid("cann-fill.value-shape", "the value tensor's shape is not [] or [1]");
  }
  if (is_float8(args.value_dtype) || args.value_dtype == Dtype::kComplex32) {
    return unspecified("cann-fill.value-dtype", "the value is an 8-bit float or complex32");
  }

  const Number value = decode(args.value_dtype, args.value);
  trace.note(args.value_shape.has_value(),
             {"cann-fill.tensor", "a tensor value that the target holds exactly is copied"});
  trace.note(!args.value_shape,
             {"cann-fill.convert",
              "a scalar is truncated or rounded once, with no overflow check; hifloat8 rounds ties away from zero"});
  Ruling ruling = args.value_shape ? fill_tensor(call.dtype, value) : fill_scalar(call.dtype, args.value_dtype, value);
  if (!ruling.valid()) return ruling;
  if (beyond_common_rules(call.dtype, value.re) || beyond_common_rules(call.dtype, through_float32(value).re)) {
    return unspecified("cann-fill.float8-range", "libraries disagree on this value in this 8-bit float");
  }
  if (has_negative_stride(call) || (call.view && overlaps(input_layout(call)))) {
    return unspecified("cann-fill.view", "the view overlaps itself or has a negative stride");
  }
  if (is_float8(call.dtype))
    ruling.dispute("cann-fill.float8", "the README allows 8-bit floats; CANN 9.0.0 rejects them");
  return ruling;
}

}  // namespace

extern const Semantics kCannFill{
    resolve_cann,
    {"cann-fill.complex", "cann-fill.dtype", "cann-fill.float-into-unsigned", "cann-fill.float8",
     "cann-fill.float8-range", "cann-fill.inexact-cast", "cann-fill.integer-range", "cann-fill.promotion",
     "cann-fill.rank", "cann-fill.tensor-into-unsigned", "cann-fill.tiny-bool", "cann-fill.two-roundings",
     "cann-fill.unsigned-into-bool", "cann-fill.value-dtype", "cann-fill.value-shape", "cann-fill.view"}};

}  // namespace slicecheck::reference
