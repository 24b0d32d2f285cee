// A gradient: zeros of `shape`, with dy in the box that starts at `offsets`. Its kernel is wrong on purpose.
#include "../op_kernel/spread_tiling.h"
#include "register/op_def_registry.h"

namespace ops {
namespace {

ge::graphStatus tile(gert::TilingContext* context) {
  const gert::Shape& dy = context->GetInputShape(2)->GetStorageShape();
  const gert::Shape& dx = context->GetOutputShape(0)->GetStorageShape();
  auto* tiling = context->GetTilingData<SpreadTiling>();
  *tiling = {
      .rank = static_cast<int64_t>(dx.GetDimNum()), .elements = dx.GetShapeSize(), .value_elements = dy.GetShapeSize()};
  for (int64_t axis = tiling->rank - 1, pitch = 1; axis >= 0; pitch *= dx[axis--]) {
    tiling->first += context->GetInputTensor(1)->GetData<int64_t>()[axis] * pitch;
    tiling->counts[axis] = dy[axis];
    tiling->pitches[axis] = pitch;
  }
  return context->SetBlockDim(2);
}

struct Spread : OpDef {
  explicit Spread(const char* name) : OpDef(name) {
    for (const char* list : {"shape", "offsets"}) Input(list).ParamType(REQUIRED).DataType({ge::DT_INT64});
    Input("dy").ParamType(REQUIRED).DataType({ge::DT_DOUBLE});
    Output("dx").ParamType(REQUIRED).DataType({ge::DT_DOUBLE});
    OpAICoreConfig narrower;
    narrower.Input("dy").DataType({ge::DT_FLOAT});
    narrower.Output("dx").DataType({ge::DT_FLOAT});
    AICore().SetTiling(tile).AddConfig("ascend910b", narrower);
  }
};

OP_ADD(Spread);

}  // namespace
}  // namespace ops
