// A chain's steps as Eigen's expressions. Each rank would be compiled apart, so all tensors here have 8 axes.
#pragma once

#include <utility>
#include <vector>

#include "harness/backends/eigen/calls.h"

namespace slicecheck::backends::eigen {

using Shape = std::vector<int64_t>;
using Sizes = Eigen::DSizes<Eigen::Index, kMaxRank>;

inline Sizes with_leading_ones(IntSpan shape) {
  Sizes sizes;
  std::ranges::copy(shape, std::fill_n(sizes.begin(), kMaxRank - shape.size(), 1));
  return sizes;
}

template <class T>
struct Dense {
  Shape shape;
  std::vector<T> elements;

  // Without `data`, zeros.
  explicit Dense(IntSpan sizes, const void* data = nullptr)
      : shape(sizes.begin(), sizes.end()), elements(element_count(sizes)) {
    if (data != nullptr) std::copy_n(static_cast<const T*>(data), elements.size(), elements.begin());
  }
  Map<T, kMaxRank> map() { return {elements.data(), with_leading_ones(shape)}; }
  size_t lead() const { return kMaxRank - shape.size(); }
};

// Eigen divides by the sizes, so it gets no empty tensor.
template <class T, class Expression>
Dense<T> evaluated(const Dense<T>& input, IntSpan shape, const Expression& expression) {
  Dense<T> result(shape);
  if (!input.elements.empty() && !result.elements.empty()) result.map() = expression;
  return result;
}

template <class T>
Dense<T> expanded(Dense<T>& tensor, IntSpan shape) {
  Sizes repeats = with_leading_ones(shape);
  const auto input = tensor.map();
  for (int axis = 0; axis < kMaxRank; ++axis) repeats[axis] = input.dimension(axis) == 1 ? repeats[axis] : 1;
  return evaluated(tensor, shape, input.broadcast(repeats));
}

template <class T>
Dense<T> sliced(Dense<T>& tensor, const slicecheck_slice_args& args) {
  const Slice<T, kMaxRank> cut(tensor.shape, std::span(args.index, args.index_size));
  const Sizes sizes = cut.sizes();
  Dense<T> result(cut.output_shape(sizes));
  const auto input = tensor.map();
  Map<T, kMaxRank>(result.elements.data(), sizes) = input.stridedSlice(cut.start, cut.stop, cut.step);
  return result;
}

template <class T>
Dense<T> joined(Dense<T>& tensor, const slicecheck_step& step) {
  Dense<T> whole = sliced(tensor, *step.slices);
  for (const slicecheck_slice_args& args : std::span(step.slices, step.slice_count).subspan(1)) {
    Dense<T> part = sliced(tensor, args);
    Shape shape = whole.shape;
    shape[step.axis] += part.shape[step.axis];
    if (whole.elements.empty() || part.elements.empty()) {
      whole = Dense<T>(shape, (part.elements.empty() ? whole : part).elements.data());
    } else {
      const auto front = whole.map(), back = part.map();
      whole = evaluated(part, shape, front.concatenate(back, static_cast<int>(part.lead() + step.axis)));
    }
  }
  return whole;
}

// 0 where the step keeps the rank.
inline int64_t rank_after(const slicecheck_step& step) {
  if (step.slice_count == 0) return step.numbers.size;
  return std::ranges::count_if(std::span(step.slices->index, step.slices->index_size),
                               [](const slicecheck_item& item) { return item.kind != SLICECHECK_PICK; });
}

template <class T>
Dense<T> after_step(Dense<T>& tensor, const slicecheck_step& step) {
  const IntSpan numbers = span_of(step.numbers);
  const auto input = tensor.map();
  const size_t lead = tensor.lead();
  Shape shape = tensor.shape;
  switch (step.kind) {
    case SLICECHECK_STEP_SLICE:
      return sliced(tensor, *step.slices);
    case SLICECHECK_STEP_CONCAT:
      return joined(tensor, step);
    case SLICECHECK_STEP_PAD: {
      std::array<std::pair<Eigen::Index, Eigen::Index>, kMaxRank> sides{};
      for (size_t axis = 0; axis < shape.size(); ++axis) {
        sides[lead + axis] = {step.lower.data[axis], step.upper.data[axis]};
        shape[axis] += step.lower.data[axis] + step.upper.data[axis];
      }
      return evaluated(tensor, shape, input.pad(sides));
    }
    case SLICECHECK_STEP_TRANSPOSE: {
      std::array<int, kMaxRank> order{0, 1, 2, 3, 4, 5, 6, 7};
      for (size_t axis = 0; axis < shape.size(); ++axis) {
        order[lead + axis] = static_cast<int>(lead + numbers[axis]);
        shape[axis] = tensor.shape[numbers[axis]];
      }
      return evaluated(tensor, shape, input.shuffle(order));
    }
    case SLICECHECK_STEP_FLIP: {
      std::array<bool, kMaxRank> reversed{};
      for (const int64_t axis : numbers) reversed[lead + axis] = true;
      return evaluated(tensor, shape, input.reverse(reversed));
    }
    case SLICECHECK_STEP_RESHAPE:
      return Dense<T>(numbers, tensor.elements.data());
    default:
      return expanded(tensor, numbers);
  }
}

}  // namespace slicecheck::backends::eigen
