#include "harness/execute/answer.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <type_traits>

#include "harness/execute/arena.h"
#include "harness/generate/rng.h"
#include "reference/fill/number.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

// With the width as a constant, comparing an element is one instruction.
template <class Body>
void with_width(Dtype dtype, Body body) {
  switch (width_bytes(dtype)) {
    case 1:
      return body(std::integral_constant<int64_t, 1>());
    case 2:
      return body(std::integral_constant<int64_t, 2>());
    case 4:
      return body(std::integral_constant<int64_t, 4>());
    case 8:
      return body(std::integral_constant<int64_t, 8>());
    default:
      return body(std::integral_constant<int64_t, 16>());
  }
}

using Axis = reference::Layout::Axis;

// Up to this length, a loop over a row is quicker than a call of memcmp or memcpy.
constexpr int64_t kShortRow = 8;

// Calls visit(position of the row's first element, the row's axis) for each innermost row.
template <class Visit>
void for_each_row(const reference::Layout& layout, Visit visit) {
  if (std::ranges::count(layout.axes, 0, &Axis::size) > 0) return;
  if (layout.axes.empty()) return visit(layout.offset, Axis{1, 0});
  const auto visit_row = [&visit, row = layout.axes.back()](int64_t first) { visit(first, row); };
  reference::for_each_position(std::span(layout.axes).first(layout.axes.size() - 1), layout.offset, visit_row);
}

// Nearly every row is right, so this has no branch for each element. Strides are in elements.
template <class Width>
bool rows_equal(Width width, const uint8_t* a, int64_t a_stride, const uint8_t* b, int64_t b_stride, int64_t size) {
  bool equal = true;
#pragma GCC unroll 4
  for (int64_t i = 0; i < size; ++i)
    equal &= std::memcmp(a + i * a_stride * width, b + i * b_stride * width, width) == 0;
  return equal;
}

[[gnu::cold]] void note_wrong(Difference& difference, int64_t number, int64_t position, const uint8_t* expected,
                              const uint8_t* got, int64_t width) {
  difference.elements.add(number);
  std::array<uint64_t, 2> words{};
  std::memcpy(words.data(), got, width);
  difference.digest = mix(mix(mix(difference.digest + number + 1) + words[0]) + words[1]);
  if (difference.wrong++ > 0) return;
  difference.first = number;
  difference.position = position;
  std::memcpy(difference.expected.data(), expected, width);
  std::memcpy(difference.got.data(), got, width);
}

[[gnu::cold]] bool differ_in_nan_only(Dtype dtype, const uint8_t* a, const uint8_t* b) {
  Element one{}, other{};
  std::memcpy(one.data(), a, width_bytes(dtype));
  std::memcpy(other.data(), b, width_bytes(dtype));
  return same_element(dtype, one, other);
}

}  // namespace

int64_t position_of(const reference::Layout& layout, int64_t number) {
  int64_t position = layout.offset;
  for (size_t axis = layout.axes.size(); axis-- > 0; number /= layout.axes[axis].size) {
    position += number % layout.axes[axis].size * layout.axes[axis].stride;
  }
  return position;
}

Answer::Answer(const Case& c, const Ruling& ruling, bool translated)
    : validity(validity_of(c, ruling)),
      dtype(c.call.dtype),
      input(reference::input_layout(c.call)),
      element(c.expect ? c.expect->element : ruling.element) {
  if (c.call.op == Op::kFill) shape = c.call.shape;
  if (validity != Validity::kValid || c.call.op == Op::kFill) return;
  shape = reference::output_shape(ruling.selection);
  const bool ruled = ruling.valid() && (!c.expect || c.expect->shape == shape);
  if (c.expect) shape = c.expect->shape;
  if (ruled && !translated && !ruling.padding.lower.empty()) {
    padding = ruling.padding;
    padded_shape = reference::padded_shape(shape, padding);
  }
  if (c.expect && c.expect->take) {
    listed_sources = c.expect->take;
    for (int64_t& source : *listed_sources) source = position_of(input, source);
  } else if (ruled) {
    sources = selected_layout(input, ruling.selection);
  }
}

Difference compare_slice(const Answer& answer, const uint8_t* input, const uint8_t* output) {
  Difference difference{.total = reference::element_count(answer.shape)};
  with_width(answer.dtype, [&](auto width) {
    int64_t number = 0;
    const auto compare_row = [&](int64_t first, Axis row) {
      const uint8_t *expected = input + first * width, *got = output + number * width;
      const bool right = row.stride == 1 && row.size > kShortRow
                             ? std::memcmp(expected, got, row.size * width) == 0
                             : rows_equal(width, expected, row.stride, got, 1, row.size);
      for (int64_t i = 0; !right && i < row.size; ++i) {
        const uint8_t *due = expected + i * row.stride * width, *came = got + i * width;
        if (std::memcmp(due, came, width) != 0 && !(answer.any_nan && differ_in_nan_only(answer.dtype, due, came)))
          note_wrong(difference, number + i, first + i * row.stride, due, came, width);
      }
      number += row.size;
    };
    if (answer.sources) for_each_row(*answer.sources, compare_row);
    if (!answer.listed_sources) return;
    for (const int64_t source : *answer.listed_sources) compare_row(source, {1, 0});
  });
  return difference;
}

Difference compare_fill(const Answer& answer, const uint8_t* before, uint8_t* target) {
  Difference difference{.total = reference::element_count(answer.shape)};
  with_width(answer.dtype, [&](auto width) {
    Element accepted = answer.element;  // or the last NaN that matched it, which spares decoding each element
    int64_t number = 0;
    const auto compare_row = [&](int64_t first, Axis row) {
      const bool right = rows_equal(width, accepted.data(), 0, target + first * width, row.stride, row.size);
      for (int64_t i = 0; !right && i < row.size; ++i) {
        const int64_t at = first + i * row.stride;
        Element got{};
        std::memcpy(got.data(), target + at * width, width);
        if (got == accepted || same_element(answer.dtype, got, answer.element)) {
          accepted = got;
        } else {
          note_wrong(difference, number + i, at, answer.element.data(), got.data(), width);
        }
      }
      number += row.size;
    };
    if (answer.validity == Validity::kValid) for_each_row(answer.input, compare_row);
    for_each_row(answer.input, [=](int64_t first, Axis row) {
      const int64_t run = row.stride == 1 && row.size > kShortRow ? row.size : 0;
      if (run > 0) std::memcpy(target + first * width, before + first * width, run * width);
      for (int64_t i = run, at = first * width; i < row.size; ++i, at += row.stride * width)
        std::memcpy(target + at, before + at, width);
    });
  });
  return difference;
}

Bytes take_interior(const Answer& answer, uint8_t* buffer) {
  const int64_t width = width_bytes(answer.dtype);
  Bytes interior(reference::element_count(answer.shape) * width);
  uint8_t* next = interior.data();
  for_each_position(interior_layout(answer.shape, answer.padding), [&](int64_t at) {
    std::memcpy(next, buffer + at * width, width);
    std::memset(buffer + at * width, kCanary, width);
    next += width;
  });
  return interior;
}

bool agrees_with_reference(const Case& c) {
  if (!c.expect) return true;
  const Ruling ruling = reference::resolve(c.call);
  if (ruling.validity != validity_of(c, ruling)) return false;
  if (!ruling.valid()) return true;
  if (c.call.op == Op::kFill) return same_element(c.call.dtype, c.expect->element, ruling.element);
  return c.expect->shape == output_shape(ruling.selection) &&
         (!c.expect->take || c.expect->take == take(c.call.shape, ruling.selection));
}

Case with_expect(Case c) {
  constexpr int64_t kLongestTake = 4096;
  const Ruling ruling = reference::resolve(c.call);
  if (c.expect || ruling.validity == Validity::kUnspecified) return c;
  Expect& expect = c.expect.emplace(
      Expect{.error = !ruling.valid(), .shape = reference::output_shape(ruling.selection), .element = ruling.element});
  if (ruling.valid() && c.call.op == Op::kSlice && reference::element_count(expect.shape) <= kLongestTake) {
    expect.take = reference::take(c.call.shape, ruling.selection);
  }
  return c;
}

}  // namespace slicecheck
