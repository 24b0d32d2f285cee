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
  Layout layout{.axes = List<Layout::Axis>(shape.size())};
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    layout.axes[axis] = {shape[axis], stride};
    stride *= std::max<int64_t>(shape[axis], 1);
  }
  return layout;
}

Layout layout_of(const Ints& shape, const std::optional<View>& view) {
  Layout layout = dense_layout(shape);
  if (!view) return layout;
  layout.offset = view->offset;
  for (size_t axis = 0; axis < shape.size(); ++axis) layout.axes[axis].stride = view->strides[axis];
  return layout;
}

Ints shape_of(const Layout& layout) {
  Ints shape(layout.axes.size());
  std::ranges::transform(layout.axes, shape.begin(), &Layout::Axis::size);
  return shape;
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

Layout sliced_layout(const Layout& input, const Selection& selection) {
  Layout layout = selected_layout(input, selection);
  for (auto axis = layout.axes.begin(); const int64_t size : output_shape(selection))
    axis = std::next(size == 1 ? layout.axes.insert(axis, {1, 1}) : axis);
  return layout;
}

bool broadcasts(std::span<const int64_t> from, const Ints& to) {
  return from.size() <= to.size() && std::equal(from.rbegin(), from.rend(), to.rbegin(),
                                                [](int64_t own, int64_t due) { return own == due || own == 1; });
}

Layout broadcast_layout(const Layout& layout, const Ints& shape) {
  Layout wider{layout.offset, List<Layout::Axis>(shape.size())};
  for (size_t back = 1; back <= shape.size(); ++back) {
    const int64_t size = shape[shape.size() - back];
    const bool is_own = back <= layout.axes.size() && layout.axes[layout.axes.size() - back].size == size;
    wider.axes[shape.size() - back] = {size, is_own ? layout.axes[layout.axes.size() - back].stride : 0};
  }
  return wider;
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
  // If each axis steps past all that the shorter strides reach, there is no need to list the positions.
  auto axes = layout.axes;
  std::ranges::sort(axes, {}, [](Layout::Axis axis) { return std::abs(axis.stride); });
  int64_t reach = 0;
  bool is_nested = true;
  for (const auto [size, stride] : axes) {
    if (size == 0) return false;
    is_nested = is_nested && (size == 1 || std::abs(stride) > reach);
    reach += (size - 1) * std::abs(stride);
  }
  if (is_nested) return false;
  if (element_count(shape_of(layout)) > reach + 1) return true;
  Ints positions = positions_of(layout);
  std::ranges::sort(positions);
  return std::ranges::adjacent_find(positions) != positions.end();
}

bool meet(const Layout& one, const Layout& other) {
  Ints positions = positions_of(one);
  std::ranges::sort(positions);
  bool both = false;
  for_each_position(other, [&](int64_t position) { both = both || std::ranges::binary_search(positions, position); });
  return both;
}

bool has_negative_stride(const Call& call) {
  const auto runs_backwards = [](const std::optional<View>& view) {
    return view && std::ranges::any_of(view->strides, [](int64_t stride) { return stride < 0; });
  };
  return runs_backwards(call.view) || runs_backwards(call.value.view);
}

Ints positions_of(const Layout& layout) {
  Ints positions(element_count(shape_of(layout)));
  for_each_position(layout, [next = positions.data()](int64_t at) mutable { *next++ = at; });
  return positions;
}

Ints take(const Ints& shape, const Selection& selection) {
  return positions_of(selected_layout(dense_layout(shape), selection));
}

}  // namespace slicecheck::reference
