// A strided part of a tensor, which is the form that a resolved slice takes when it is written to, or sliced again.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "impl/region.h"
#include "impl/types.h"

namespace slicecheck::impl {

struct View {
  int rank = 0;
  int64_t offset_elements = 0;                         // from the tensor's first element
  std::array<int64_t, kMaxOutputRank> sizes, strides;  // only the first `rank` entries are set

  // Copying the unused entries too would be a third of a tiny assignment's time.
  View() = default;
  View(const View& other) { *this = other; }
  View& operator=(const View& other) {  // NOLINT(bugprone-unhandled-self-assignment,cert-oop54-cpp): it is harmless
    rank = other.rank;
    offset_elements = other.offset_elements;
    for (int axis = 0; axis < rank; ++axis) {
      sizes[axis] = other.sizes[axis];
      strides[axis] = other.strides[axis];
    }
    return *this;
  }

  Ints shape() const { return {sizes.data(), static_cast<size_t>(rank)}; }
  Ints strides_elements() const { return {strides.data(), static_cast<size_t>(rank)}; }
  bool empty() const { return std::ranges::count(shape(), 0) > 0; }
};

// All of a tensor. With no strides it is dense.
inline View whole_view(Ints shape, Ints strides_elements = {}) {
  View view;
  view.rank = static_cast<int>(shape.size());
  std::ranges::copy(shape, view.sizes.begin());
  int64_t inner_elements = view.empty() ? 0 : 1;
  for (int axis = view.rank - 1; axis >= 0; inner_elements *= shape[axis--])
    view.strides[axis] = strides_elements.empty() ? inner_elements : strides_elements[axis];
  return view;
}

// What a region selects from a tensor with these strides.
inline View view_of(const Region& region, Ints strides_elements) {
  View view;
  view.rank = region.output_rank;
  std::ranges::copy(region.output_shape(), view.sizes.begin());
  std::fill_n(view.strides.begin(), view.rank, 0);
  if (view.empty()) return view;
  for (int axis = 0; axis < region.rank; ++axis) {
    const Region::Axis& taken = region.axes[axis];
    view.offset_elements += taken.first * strides_elements[axis];
    if (taken.count > 1) view.strides[taken.output_axis] = taken.step * strides_elements[axis];
  }
  return view;
}

}  // namespace slicecheck::impl
