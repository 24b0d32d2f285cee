// onnx and infinitensor: a range for each named axis. Wherever InfiniTensor is specified, it equals ONNX.
#include "impl/front/builder.h"

namespace slicecheck::impl {
namespace {

Status resolve_axes(Ints shape, const Lists& lists, bool int32, Region& region) {
  if (const Status status = check_parallel(shape, lists, int32); !status.ok()) return status;
  if (lists.axes && lists.axes->size() != lists.begin.size()) return {"the lists differ in length"};

  std::array<int, kMaxRank> entry_of_axis{};
  entry_of_axis.fill(-1);
  for (size_t i = 0; i < lists.begin.size(); ++i) {
    const size_t axis = lists.axes ? static_cast<size_t>(from_back((*lists.axes)[i], std::ssize(shape))) : i;
    if (axis >= shape.size()) return {"an axis is out of bounds"};
    if (entry_of_axis[axis] >= 0) return {"an axis is repeated"};
    if (step_of(lists, i) == 0) return {"a step cannot be 0"};
    entry_of_axis[axis] = static_cast<int>(i);
  }

  RegionBuilder builder(region);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const int i = entry_of_axis[axis];
    if (i < 0) {
      builder.keep_whole(shape[axis]);
    } else {
      const Subscript slice{Subscript::Kind::kSlice, true, true, lists.begin[i], lists.end[i], step_of(lists, i)};
      builder.keep(Run::clamped(shape[axis], slice, 0));
    }
  }
  return {};
}

}  // namespace

Status resolve_onnx(Type type, Ints shape, const Lists& lists, Region& region) {
  if (type == Type::kC32 || type >= Type::kE4m3) return {"onnx.dtype: Slice-13 has no such type"};
  return resolve_axes(shape, lists, lists.int32, region);
}

Status resolve_infinitensor(Ints shape, const Lists& lists, Region& region) {
  return resolve_axes(shape, lists, true, region);
}

}  // namespace slicecheck::impl
