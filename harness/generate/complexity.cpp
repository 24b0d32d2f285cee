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

}  // namespace

Complexity complexity(const Case& c, const Ruling& ruling) {
  const Call& call = c.call;
  const SliceArgs& args = call.slice;
  uint64_t elements = 1, words = entry_count(args), numbers = 0;
  for (const int64_t size : call.shape) elements *= std::max<int64_t>(size, 1);
  const uint64_t empties = std::ranges::count(call.shape, 0) + std::ranges::count(ruling.selection, 0, &Cut::count);

  uint64_t view = 0;
  if (call.view) {  // a stride of 0 is stranger than one of 1, and an overlap than a gap
    const reference::Layout layout = reference::input_layout(call);
    view =
        1 + call.view->offset +
        (elements <= 4096 && reference::buffer_elements(layout) <= 65536 && overlaps(layout) ? uint64_t{1} << 40 : 0);
    for (const int64_t stride : call.view->strides) view += stride == 0 ? 8 : weight(stride);
  }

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
  return {elements, call.shape.size(), call.view ? 1U : 0U, empties, view, words, numbers, data};
}

}  // namespace slicecheck
