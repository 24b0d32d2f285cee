#include <algorithm>

#include "harness/results/feature_list.h"

namespace slicecheck {
namespace {

void add_broadcast(FeatureList& list, bool valid, const Ints& value, const Ints& slice) {
  const auto repeats = [&](size_t back) {
    return valid && back <= slice.size() && slice[slice.size() - back] > 1 &&
           (back > value.size() || value[value.size() - back] == 1);
  };
  bool outer = false;
  for (size_t back = 2; back <= slice.size(); ++back) outer |= repeats(back);
  list.add(outer || repeats(1), "the value is broadcast");
  list.add(repeats(1), "the value is broadcast along the last axis");
  list.add(outer, "the value is broadcast along an outer axis");
  list.add(valid && value != slice, "the value's shape is not the slice's");
  list.add(valid && value.size() < slice.size(), "the value has fewer axes than the slice");
  list.add(valid && value.size() > slice.size(), "the value has more axes than the slice");
}

void add_value_layout(FeatureList& list, const Call& call, const reference::Layout& value) {
  const reference::Layout dense = reference::dense_layout(shape_of(value));
  bool strided = false, backward = false, repeated = false, permuted = false;
  int64_t inner = 0, last_stride = 1;
  for (size_t axis = value.axes.size(); axis-- > 0;) {
    const auto [size, stride] = value.axes[axis];
    if (size < 2) continue;
    if (dense.axes[axis].stride == 1) last_stride = stride;
    strided |= stride != dense.axes[axis].stride;
    backward |= stride < 0;
    repeated |= stride == 0;
    permuted |= stride != 0 && std::abs(stride) < inner;
    inner = std::max(inner, std::abs(stride));
  }
  list.add(call.value.view.has_value(), "the value is a view");
  list.add(call.value.view && call.value.view->offset > 0, "the value's view has an offset");
  list.add(strided, "the value is not dense");
  list.add(last_stride != 1, "the value's last stride is not 1");
  list.add(backward, "the value has a negative stride");
  list.add(repeated, "the value has a stride of 0");
  list.add(permuted, "the value's axes are permuted");
}

// What goes wrong if the elements are copied one by one, in either order.
void add_overlap(FeatureList& list, const Call& call, const Ruling& ruling) {
  bool overlaps = false, forwards = false, backwards = false;
  if (call.value.index && ruling.valid()) {
    const Inputs inputs = inputs_of(without_views(call));  // a view's buffer may be far larger
    const Ints read = positions_of(broadcast_layout(inputs.value.value(), output_shape(ruling.selection)));
    Ints written_at(inputs.tensor_elements, -1);
    for_each_position(selected_layout(inputs.tensor, ruling.selection),
                      [&, turn = 0](int64_t at) mutable { written_at[at] = turn++; });
    for (int64_t turn = 0; turn < std::ssize(read); ++turn) {
      const int64_t written = written_at[read[turn]];
      overlaps |= written >= 0;
      forwards |= written >= 0 && written < turn;
      backwards |= written > turn;
    }
  }
  list.add(call.value.index.has_value(), "the value is a part of the target");
  list.add(overlaps, "the value overlaps the slice");
  list.add(forwards, "a copy in order would overwrite the value before reading it");
  list.add(backwards, "a copy in reverse order would overwrite the value before reading it");
}

}  // namespace

void add_value_tensor(FeatureList& list, const Call& call, const Ruling& ruling) {
  const Inputs inputs = has_value(call.op) ? inputs_of(call) : Inputs{};
  const reference::Layout value = inputs.value.value_or(reference::Layout{});
  const Ints shape = shape_of(value);
  add_broadcast(list, inputs.value && ruling.valid(), shape, inputs.value ? output_shape(ruling.selection) : Ints());
  list.add(inputs.value && element_count(shape) == 1, "the value has one element");
  list.add(inputs.value && shape.empty(), "the value's rank is 0");
  list.add(element_count(shape) == 0, "the value is empty");
  add_value_layout(list, call, value);
  add_overlap(list, call, ruling);
}

}  // namespace slicecheck
