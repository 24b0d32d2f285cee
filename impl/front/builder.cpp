#include "impl/front/builder.h"

namespace slicecheck::impl {

Status check_limits(Ints shape, const Lists& lists, bool int32) {
  if (shape.size() > kMaxRank) return {"the rank is above 16"};
  for (const Ints list : {lists.begin, lists.end, lists.steps.value_or(Ints{}), lists.axes.value_or(Ints{})}) {
    if (list.size() > kMaxEntries) return {"a list has more than 64 entries"};
    if (int32 && !std::ranges::all_of(list, is_int32)) return {"common.int32: an index needs more than 32 bits"};
  }
  return {};
}

Status check_parallel(Ints shape, const Lists& lists, bool int32) {
  if (lists.end.size() != lists.begin.size() || lists.steps.value_or(lists.end).size() != lists.begin.size()) {
    return {"the lists differ in length"};
  }
  return check_limits(shape, lists, int32);
}

}  // namespace slicecheck::impl
