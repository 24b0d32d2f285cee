#include "reference/reference.h"

#include <algorithm>
#include <array>

#include "reference/fill/dialects.h"
#include "reference/slice/common.h"
#include "reference/slice/dialects.h"

namespace slicecheck::reference {
namespace {

bool indices_fit_int32(const SliceArgs& args) {
  const auto fit = [](const Ints& list) { return std::ranges::all_of(list, fits_int32); };
  return fit(args.begin) && fit(args.end) && (!args.strides || fit(*args.strides)) && (!args.axes || fit(*args.axes));
}

Ruling resolve_slice(const Call& call) {
  constexpr std::array<Ruling (*)(const Call&), kDialectCount> kDialects{
      slice_numpy,        slice_torch,    slice_tf,    slice_cann, slice_onnx,
      slice_infinitensor, slice_openvino, slice_cldnn, slice_acl};
  const bool int32 = call.slice.int32_indices || call.dialect == Dialect::kAcl ||
                     call.dialect == Dialect::kInfinitensor || call.dialect == Dialect::kCldnn;
  if (int32 && !indices_fit_int32(call.slice)) return invalid("common.int32", "an index does not fit int32");
  return kDialects[static_cast<size_t>(call.dialect)](call);
}

}  // namespace

bool has_dtype(Dialect dialect, Dtype dtype) {
  switch (dialect) {
    case Dialect::kNumpy:
    case Dialect::kCann:
      return true;
    case Dialect::kTorch:
      return dtype != Dtype::kHifloat8;
    case Dialect::kTf:
      return dtype != Dtype::kComplex32 && dtype != Dtype::kFloat8E8m0 && dtype != Dtype::kHifloat8;
    case Dialect::kOnnx:
      return dtype != Dtype::kComplex32 && !is_float8(dtype);
    case Dialect::kInfinitensor:
      return dtype <= Dtype::kFloat64;
    case Dialect::kOpenvino:
      return !is_complex(dtype) && dtype != Dtype::kHifloat8;
    case Dialect::kCldnn:
      return dtype == Dtype::kFloat16 || dtype == Dtype::kFloat32;
    case Dialect::kAcl:
      return dtype >= Dtype::kInt8 && dtype <= Dtype::kFloat64 && dtype != Dtype::kBfloat16;
  }
  return false;
}

Ruling resolve(const Call& call) {
  if (!has_dtype(call.dialect, call.dtype)) {
    if (call.dialect == Dialect::kOnnx) return invalid("onnx.dtype", "Slice-13 does not take this dtype");
    return unspecified("common.dtype", "the system has no such dtype");
  }
  if (call.op == Op::kSlice) return resolve_slice(call);
  return call.dialect == Dialect::kCann ? fill_cann(call) : fill_torch(call);
}

}  // namespace slicecheck::reference
