// An operator in the layout of msOpGen, with a name that slicecheck does not know. It is wrong on purpose.
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace ops {
namespace {

BEGIN_TILING_DATA_DEF(SplatTiling)
TILING_DATA_FIELD_DEF(uint16_t, share);
TILING_DATA_FIELD_DEF(int64_t, elements);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(Splat, SplatTiling)

constexpr uint16_t kShare = 256;

ge::graphStatus infer_shape(gert::InferShapeContext* context) {
  const gert::Tensor* sides = context->GetInputTensor(0);
  for (int64_t axis = 0; axis < sides->GetShapeSize(); ++axis)
    context->GetOutputShape(0)->AppendDim(sides->GetData<int64_t>()[axis]);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus tile(gert::TilingContext* context) {
  SplatTiling tiling;
  tiling.set_share(kShare);
  tiling.set_elements(context->GetOutputShape(0)->GetStorageShape().GetShapeSize());
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetBlockDim(2);
  return context->SetTilingKey(tiling.get_elements() > kShare ? 2 : 1);
}

struct Splat : OpDef {
  explicit Splat(const char* name) : OpDef(name) {
    Input("sides").ParamType(REQUIRED).ValueDepend(REQUIRED).DataType({ge::DT_INT64, ge::DT_INT64});
    Input("number").ParamType(REQUIRED).DataType({ge::DT_INT16, ge::DT_FLOAT});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_INT16, ge::DT_FLOAT});
    SetInferShape(infer_shape);
    AICore().SetTiling(tile).AddConfig("ascend910b");
  }
};

OP_ADD(Splat);

}  // namespace
}  // namespace ops
