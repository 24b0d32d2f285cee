#include "reference/reference.h"

#include <algorithm>

#include "reference/slice/common.h"

namespace slicecheck::reference {
namespace {

bool indices_fit_int32(const SliceArgs& args) {
  const auto fit = [](const Ints& list) { return std::ranges::all_of(list, fits_int32); };
  return fit(args.begin) && fit(args.end) && (!args.strides || fit(*args.strides)) && (!args.axes || fit(*args.axes));
}

}  // namespace

Ruling resolve(const Call& call) {
  if (!has_dtype(call.dialect, call.dtype)) {
    if (call.dialect == Dialect::kOnnx) return invalid("onnx.dtype", "Slice-13 does not take this dtype");
    return unspecified("common.dtype", "the system has no such dtype");
  }
  const DialectRow& dialect = row_of(call.dialect);
  if (call.op == Op::kFill) return dialect.fill(call);
  if ((call.slice.int32_indices || dialect.index_bits == 32) && !indices_fit_int32(call.slice))
    return invalid("common.int32", "an index does not fit int32");
  return dialect.slice(call);
}

}  // namespace slicecheck::reference
