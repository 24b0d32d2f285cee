// Where the elements of a tensor, or of a slice of it, lie in its buffer.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reference/call.h"
#include "reference/ruling.h"

namespace slicecheck::reference {

struct Layout {
  struct Axis {
    int64_t size, stride;
    bool operator==(const Axis&) const = default;
  };
  int64_t offset = 0;
  List<Axis> axes;
  bool operator==(const Layout&) const = default;
};

inline int64_t element_count(std::span<const int64_t> shape) {
  int64_t count = 1;
  for (const int64_t size : shape) count *= size;
  return count;
}

Ints output_shape(const Selection& selection);

Layout dense_layout(const Ints& shape);
Layout layout_of(const Ints& shape, const std::optional<View>& view);
Ints shape_of(const Layout& layout);
// The call's view, or the dense layout if it has none.
inline Layout input_layout(const Call& call) { return layout_of(call.shape, call.view); }
// The selected elements, in the output's order.
Layout selected_layout(const Layout& input, const Selection& selection);
// The same, with an axis for each of the output's.
Layout sliced_layout(const Layout& input, const Selection& selection);
// Whether a tensor of shape `from` can be broadcast to `to`, and its layout then.
bool broadcasts(std::span<const int64_t> from, const Ints& to);
Layout broadcast_layout(const Layout& layout, const Ints& shape);
// The buffer of a padded output, and the output's place in it.
Ints padded_shape(const Ints& shape, const Padding& padding);
Layout interior_layout(const Ints& shape, const Padding& padding);

// The size of the smallest buffer that holds the layout.
int64_t buffer_elements(const Layout& layout);
// The least offset at which a view stays inside its buffer.
int64_t least_offset(const Ints& shape, const Ints& strides);
// Whether two elements share a position.
bool overlaps(const Layout& layout);
// Whether some position is in both.
bool meet(const Layout& one, const Layout& other);
// In the call's view, or in its value's.
bool has_negative_stride(const Call& call);

template <class Visit>
void for_each_position(std::span<const Layout::Axis> axes, int64_t offset, Visit& visit) {
  if (axes.empty()) return visit(offset);
  const auto [size, stride] = axes.front();
  if (axes.size() == 1) {
    for (int64_t i = 0; i < size; ++i) visit(offset + i * stride);
  } else {
    for (int64_t i = 0; i < size; ++i) for_each_position(axes.subspan(1), offset + i * stride, visit);
  }
}

// Calls visit(position) for each element, row-major. Output element i of a slice is the input's element at the i-th
// position of its selected layout; a fill writes its element at each position of its input layout.
template <class Visit>
void for_each_position(const Layout& layout, Visit visit) {
  for (const Layout::Axis& axis : layout.axes) {
    if (axis.size == 0) return;
  }
  for_each_position(layout.axes, layout.offset, visit);
}

Ints positions_of(const Layout& layout);

// For each output element, the row-major number of the input element that it copies.
Ints take(const Ints& shape, const Selection& selection);

}  // namespace slicecheck::reference
