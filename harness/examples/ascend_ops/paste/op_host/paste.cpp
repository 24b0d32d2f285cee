// An assignment in place, with the operands of StridedSliceAssignV2. Its kernel is wrong on purpose.
#include "../op_kernel/paste_tiling.h"
#include "register/op_def_registry.h"

namespace ops {
namespace {

std::vector<int64_t> list_of(const gert::Tensor* list) {
  if (list == nullptr) return {};
  return {list->GetData<int64_t>(), list->GetData<int64_t>() + list->GetShapeSize()};
}

ge::graphStatus tile(gert::TilingContext* context) {
  const gert::Shape& target = context->GetInputShape(0)->GetStorageShape();
  const auto rank = static_cast<int64_t>(target.GetDimNum());
  const std::vector begin = list_of(context->GetInputTensor(2)), end = list_of(context->GetInputTensor(3)),
                    strides = list_of(context->GetInputTensor(4));
  std::vector axes = list_of(context->GetOptionalInputTensor(5));
  if (axes.empty()) {
    axes.resize(rank);
    std::iota(axes.begin(), axes.end(), 0);
  }
  if (begin.size() != axes.size() || end.size() != axes.size() || strides.size() != axes.size())
    return ge::GRAPH_FAILED;

  auto* tiling = context->GetTilingData<PasteTiling>();
  *tiling = {.rank = rank, .target_elements = target.GetShapeSize()};
  for (int64_t axis = rank - 1, pitch = 1; axis >= 0; pitch *= target[axis--]) tiling->pitches[axis] = pitch;
  gert::Shape slice = target;
  std::set<int64_t> named;
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t axis = axes[i] < 0 ? axes[i] + rank : axes[i], step = strides[i];
    if (axis < 0 || axis >= rank || !named.insert(axis).second || step <= 0 || (axis == rank - 1 && step != 1))
      return ge::GRAPH_FAILED;
    const auto inside = [size = target[axis]](int64_t at) {
      return std::clamp<int64_t>(at < 0 ? at + size : at, 0, size);
    };
    const int64_t first = inside(begin[i]), span = inside(end[i]) - first;
    slice[axis] = span > 0 ? (span - 1) / step + 1 : 0;
    tiling->first += first * tiling->pitches[axis];
    tiling->pitches[axis] *= std::min(step, target[axis]);
  }
  if (context->GetInputShape(1)->GetStorageShape() != slice) return ge::GRAPH_FAILED;
  std::copy_n(&slice[0], rank, tiling->counts);
  tiling->elements = slice.GetShapeSize();
  return context->SetBlockDim(1);
}

struct Paste : OpDef {
  explicit Paste(const char* name) : OpDef(name) {
    for (const char* data : {"var", "update"}) Input(data).ParamType(REQUIRED).DataType({ge::DT_INT16});
    for (const char* list : {"begin", "end", "strides"}) Input(list).ParamType(REQUIRED).DataType({ge::DT_INT64});
    Input("axes").ParamType(OPTIONAL).DataType({ge::DT_INT64});
    Output("var").ParamType(REQUIRED).DataType({ge::DT_INT16});
    AICore().SetTiling(tile).AddConfig("ascend910b");
  }
};

OP_ADD(Paste);

}  // namespace
}  // namespace ops
