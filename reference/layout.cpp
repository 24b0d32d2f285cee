#include "reference/layout.h"

#include <algorithm>
#include <cstdlib>

namespace slicecheck::reference {

Ints output_shape(const Selection& selection) {
  Ints shape;
  shape.reserve(selection.size());
  for (const Cut& cut : selection) {
    if (cut.kind != Cut::Kind::kPick) shape.push_back(cut.count);
  }
  return shape;
}

Layout dense_layout(const Ints& shape) {
  Layout layout{.axes = std::vector<Layout::Axis>(shape.size())};
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    layout.axes[axis] = {shape[axis], stride};
    stride *= std::max<int64_t>(shape[axis], 1);
  }
  return layout;
}

Layout input_layout(const Call& call) {
  Layout layout = dense_layout(call.shape);
  if (!call.view) return layout;
  layout.offset = call.view->offset;
  for (size_t axis = 0; axis < call.shape.size(); ++axis) layout.axes[axis].stride = call.view->strides[axis];
  return layout;
}

Layout selected_layout(const Layout& input, const Selection& selection) {
  Layout layout{.offset = input.offset};
  layout.axes.reserve(selection.size());
  auto axis = input.axes.begin();
  for (const Cut& cut : selection) {
    if (cut.kind == Cut::Kind::kNewAxis) continue;
    const int64_t stride = (axis++)->stride;
    layout.offset += cut.start * stride;
    // A step that is never taken may be too large to multiply.
    if (cut.count != 1) layout.axes.push_back({cut.count, cut.count == 0 ? 0 : cut.step * stride});
  }
  return layout;
}

Ints padded_shape(const Ints& shape, const Padding& padding) {
  Ints padded = shape;
  for (size_t axis = 0; axis < padding.lower.size(); ++axis) padded[axis] += padding.lower[axis] + padding.upper[axis];
  return padded;
}

Layout interior_layout(const Ints& shape, const Padding& padding) {
  Layout layout = dense_layout(padded_shape(shape, padding));
  for (size_t axis = 0; axis < padding.lower.size(); ++axis) {
    layout.axes[axis].size = shape[axis];
    layout.offset += padding.lower[axis] * layout.axes[axis].stride;
  }
  return layout;
}

int64_t buffer_elements(const Layout& layout) {
  int64_t last = layout.offset;
  for (const auto [size, stride] : layout.axes) {
    if (size == 0) return 0;
    last += (size - 1) * std::max<int64_t>(stride, 0);
  }
  return last + 1;
}

int64_t least_offset(const Ints& shape, const Ints& strides) {
  int64_t offset = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    offset += std::max<int64_t>(shape[axis] - 1, 0) * std::max<int64_t>(-strides[axis], 0);
  }
  return offset;
}

bool overlaps(const Layout& layout) {
  std::vector<bool> seen(buffer_elements(layout));
  bool twice = false;
  for_each_position(layout, [&](int64_t position) {
    twice = twice || seen[position];
    seen[position] = true;
  });
  return twice;
}

bool has_negative_stride(const Call& call) {
  return call.view && std::ranges::any_of(call.view->strides, [](int64_t stride) { return stride < 0; });
}

Ints take(const Ints& shape, const Selection& selection) {
  Ints numbers;
  for_each_position(selected_layout(dense_layout(shape), selection), [&](int64_t at) { numbers.push_back(at); });
  return numbers;
}

}  // namespace slicecheck::reference
