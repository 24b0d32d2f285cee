#include "harness/generate/shrink.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/generate/edit.h"
#include "reference/fill/number.h"

namespace slicecheck {
namespace {

using reference::Number;

uint64_t weight(int64_t number) {
  return (std::min<uint64_t>(magnitude(number), 1U << 24) + std::bit_width(magnitude(number))) * 2 +
         (number < 0 ? 1 : 0);
}

// Whole numbers are lighter than fractions, small ones than large, and 1 than 0, which hides a missed conversion.
uint64_t weight(reference::Real value) {
  if (!std::isfinite(value)) return uint64_t{1} << 30;
  const auto bits = std::bit_cast<uint64_t>(static_cast<double>(value));
  const uint64_t digits = 52 - std::min(std::countr_zero(bits), 52);
  return value == 0 ? 1 + (bits >> 63U) : 4 * (digits + std::abs(std::ilogb(value))) + (value < 0 ? 3 : 0);
}

uint64_t extent_of(const Ints& shape) {
  uint64_t elements = 1;
  for (const int64_t size : shape) elements *= std::max<int64_t>(size, 1);
  return elements;
}

// A stride of 0 is stranger than one of 1, and an overlap than a gap.
uint64_t weight(const Ints& shape, const std::optional<reference::View>& view) {
  if (!view) return 0;
  const reference::Layout layout = layout_of(shape, view);
  const bool is_small = extent_of(shape) <= 4096 && buffer_elements(layout) <= 65536;
  uint64_t sum = 1 + view->offset + (is_small && overlaps(layout) ? uint64_t{1} << 50 : 0);
  for (const int64_t stride : view->strides) sum += stride == 0 ? 8 : weight(stride) + magnitude(stride);
  return sum;
}

}  // namespace

Complexity complexity(const Case& c, const Ruling& ruling) {
  const Call& call = c.call;
  uint64_t steps = 0, elements = extent_of(call.shape), rank = call.shape.size(), words = 0, numbers = 0;
  uint64_t empties = std::ranges::count(call.shape, 0);
  for_each_cut(ruling, [&](const Cut& cut) { empties += cut.count == 0 ? 1 : 0; });
  const uint64_t views = (call.view ? 1 : 0) + (call.value.view ? 1 : 0) + (call.value.index ? 2 : 0);
  const uint64_t view = weight(call.shape, call.view) + weight(call.value.shape, call.value.view);

  const auto add_slice = [&](const SliceArgs& args) {
    words += entry_count(args);
    for_each_number(args, [&](int64_t number, Role role, size_t /*entry*/) {
      ++words;
      numbers += role == Role::kStep && number == 0 ? 8 : weight(number);
    });
    words += std::ranges::count_if(args.index, [](const Item& item) { return item.kind != Item::Kind::kRange; });
    words += (args.int32_indices ? 1 : 0) + (args.strides ? 1 : 0) + (args.axes ? 1 : 0);
    for (const int64_t bits : args.mask_bits) words += std::popcount(static_cast<uint64_t>(bits));
    for (const Ints& list : args.mask_lists) {
      words += list.size() - std::ranges::count(list, 0);
      numbers += list.size();
    }
  };
  for_each_slice(call, add_slice);
  if (call.value.index) add_slice({*call.value.index});
  if (has_value(call.op) && !call.value.index && call.value.shape != output_shape(ruling.selection)) {
    words += 1 + call.value.shape.size();
    numbers += extent_of(call.value.shape);
  }
  for (const Step& step : call.steps) {
    steps += step.kind == Step::Kind::kConcat ? 1 + step.slices.size() : 1;
    words += step.numbers.size();
    for (const Ints* list : {&step.numbers, &step.lower, &step.upper}) {
      for (const int64_t number : *list) numbers += weight(number);
    }
  }
  for (const reference::StepAnswer& step : ruling.steps) {  // a slice that takes less is no simpler for it
    if (!step.selections.empty()) continue;
    rank += step.shape.size();
    words += std::bit_width(extent_of(step.shape));
  }
  if (has_scalar(call.op)) {
    const Dtype held = call.fill.value_dtype;
    words += (call.fill.value_shape ? 4 : 0) + (held == Dtype::kInt64        ? 0
                                                : held == Dtype::kFloat64    ? 1
                                                : held == Dtype::kComplex128 ? 2
                                                                             : 3);
    const Number value = decode(held, call.fill.value);
    numbers += weight(value.re) + (value.im == 0 ? 0 : 1 + weight(value.im));
  }
  const uint64_t data = c.data == Data{} ? 0 : c.data == Data{.values = Values::kZeros} ? 1 : c.data.seed == 0 ? 2 : 3;
  return {steps, elements, rank, views, empties, view, words, numbers, data};
}

}  // namespace slicecheck
