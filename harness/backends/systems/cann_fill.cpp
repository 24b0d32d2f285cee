#include <slicecheck/systems/cann_fill.h>

#include "harness/backends/systems/adapters.h"

namespace slicecheck::backends::systems {
namespace {

namespace cann = slicecheck::systems::cann;

// By slicecheck_dtype. A call has its target's dtype in DLPack's form, but not its value's.
constexpr auto kDlpackTypes = std::to_array<DLDataType>(
    {{kDLBool, 8, 1},          {kDLInt, 8, 1},         {kDLInt, 16, 1},           {kDLInt, 32, 1},
     {kDLInt, 64, 1},          {kDLUInt, 8, 1},        {kDLUInt, 16, 1},          {kDLUInt, 32, 1},
     {kDLUInt, 64, 1},         {kDLFloat, 16, 1},      {kDLBfloat, 16, 1},        {kDLFloat, 32, 1},
     {kDLFloat, 64, 1},        {kDLComplex, 32, 1},    {kDLComplex, 64, 1},       {kDLComplex, 128, 1},
     {kDLFloat8_e4m3fn, 8, 1}, {kDLFloat8_e5m2, 8, 1}, {kDLFloat8_e8m0fnu, 8, 1}, {kDLOpaqueHandle, 8, 1}});
static_assert(kDlpackTypes.size() == SLICECHECK_HIFLOAT8 + 1);

cann::FillStatus prepare(const slicecheck_call& call, cann::Chip chip, uint64_t& workspace_bytes,
                         cann::Executor& executor) {
  const slicecheck_fill_args& args = *call.fill;
  const kernels::Tensor self = call.tensor;
  const DLDataType value_dtype = kDlpackTypes[args.value_dtype];
  if (args.value_shape.given == 0) {
    const cann::Scalar value{args.value, value_dtype};
    return cann::inplace_fill_scalar_get_workspace_size(chip, &self, &value, &workspace_bytes, &executor);
  }
  const std::vector<int64_t> broadcast(args.value_shape.size, 0);  // the call has one element, whatever the shape
  const kernels::ConstTensor value{args.value, value_dtype, span_of(args.value_shape), broadcast};
  return cann::inplace_fill_tensor_get_workspace_size(chip, &self, &value, &workspace_bytes, &executor);
}

}  // namespace

slicecheck_result fill_cann(const slicecheck_call& call) {
  const cann::Chip chip = is_full(call) ? cann::Chip::kAscend950 : cann::Chip::kAtlasA2;
  uint64_t workspace_bytes = 0;
  cann::Executor executor;
  const cann::FillStatus status = prepare(call, chip, workspace_bytes, executor);
  // The dialect is the 950's, and one status stands for an invalid call and for a chip's limit.
  if (!cann::chip_fills(chip, call.tensor.dtype) && cann::chip_fills(cann::Chip::kAscend950, call.tensor.dtype)) {
    return status == cann::FillStatus::kParamInvalid ? unsupported("the chip lacks the dtype")
                                                     : inconsistent("the first phase took a dtype that the chip lacks");
  }
  if (status == cann::FillStatus::kParamInvalid) return rejected(cann::recent_error_message());
  if (status != cann::FillStatus::kSuccess) return inconsistent(cann::recent_error_message());

  const bool tensor = call.fill->value_shape.given != 0;
  took(call, tensor ? Path::kFillTensor : Path::kFillScalar);
  took(call, is_full(call) ? Path::kFill950 : Path::kFillA2);
  std::vector<std::byte> workspace(workspace_bytes);
  const auto execute = tensor ? cann::inplace_fill_tensor : cann::inplace_fill_scalar;
  return execute(workspace.data(), workspace_bytes, &executor, pool_for(call)) == cann::FillStatus::kSuccess
             ? kDone
             : inconsistent(cann::recent_error_message());
}

}  // namespace slicecheck::backends::systems
