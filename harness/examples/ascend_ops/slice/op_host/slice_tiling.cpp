// The shape inference and the tiling.
#include "../op_kernel/slice_tiling.h"

#include "log/log.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
namespace {

int64_t entry(const gert::Tensor* list, size_t axis) {
  return list->GetDataType() == ge::DT_INT32 ? list->GetData<int32_t>()[axis] : list->GetData<int64_t>()[axis];
}

ge::graphStatus infer_shape(gert::InferShapeContext* context) {
  for (size_t axis = 0; axis < context->GetInputShape(0)->GetDimNum(); ++axis)
    context->GetOutputShape(0)->AppendDim(entry(context->GetInputTensor(2), axis));
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus tile(gert::TilingContext* context) {
  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  const gert::Shape& y = context->GetOutputShape(0)->GetStorageShape();
  OP_CHECK_IF(x.GetDimNum() > kMostAxes, OP_LOGE(context, "the rank is %zu", x.GetDimNum()), return ge::GRAPH_FAILED);
  auto* tiling = context->GetTilingData<SliceTiling>();
  *tiling = {.rank = static_cast<int64_t>(x.GetDimNum())};
  for (int64_t axis = tiling->rank - 1, pitch = 1; axis >= 0; pitch *= x.GetDim(axis--)) {
    tiling->first += entry(context->GetInputTensor(1), axis) * pitch;
    tiling->counts[axis] = y.GetDim(axis);
    tiling->pitches[axis] = pitch;
  }
  tiling->rows = y.GetShapeSize() / y.GetDim(tiling->rank - 1);
  const int64_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
  context->SetBlockDim(std::min(cores, tiling->rows));
  return context->SetTilingKey(GET_TPL_TILING_KEY(tiling->rows == 1));
}

IMPL_OP_INFERSHAPE(Slice).InferShape(infer_shape);
IMPL_OP_OPTILING(Slice).Tiling(tile);

}  // namespace
}  // namespace optiling
