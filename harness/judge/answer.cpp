#include "harness/judge/answer.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "harness/judge/arena.h"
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

[[gnu::cold]] void note_wrong(Difference& difference, int64_t number, int64_t position, const uint8_t* expected,
                              const uint8_t* got, int64_t width) {
  if (difference.wrong++ > 0) return;
  difference.first = number;
  difference.position = position;
  std::memcpy(difference.expected.data(), expected, width);
  std::memcpy(difference.got.data(), got, width);
}

int64_t position_of(const reference::Layout& layout, int64_t number) {
  int64_t position = layout.offset;
  for (size_t axis = layout.axes.size(); axis-- > 0; number /= layout.axes[axis].size) {
    position += number % layout.axes[axis].size * layout.axes[axis].stride;
  }
  return position;
}

}  // namespace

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
    const auto compare = [input, output, width, &difference, number = int64_t{0}](int64_t source) mutable {
      const uint8_t *expected = input + source * width, *got = output + number * width;
      if (std::memcmp(expected, got, width) != 0) note_wrong(difference, number, source, expected, got, width);
      ++number;
    };
    if (answer.sources) for_each_position(*answer.sources, compare);
    if (answer.listed_sources) std::ranges::for_each(*answer.listed_sources, compare);
  });
  return difference;
}

Difference compare_fill(const Answer& answer, const uint8_t* before, uint8_t* target) {
  Difference difference{.total = reference::element_count(answer.shape)};
  with_width(answer.dtype, [&](auto width) {
    Element accepted = answer.element;  // or the last NaN that matched it, which spares decoding each element
    const auto differs = [&](const uint8_t* bytes) {
      Element got{};
      std::memcpy(got.data(), bytes, width);
      if (!same_element(answer.dtype, got, answer.element)) return true;
      accepted = got;
      return false;
    };
    const auto compare = [&, target, number = int64_t{0}](int64_t at) mutable {
      const uint8_t* got = target + at * width;
      if (std::memcmp(accepted.data(), got, width) != 0 && differs(got)) {
        note_wrong(difference, number, at, answer.element.data(), got, width);
      }
      ++number;
    };
    if (answer.validity == Validity::kValid) for_each_position(answer.input, compare);
    for_each_position(answer.input, [=](int64_t at) { std::memcpy(target + at * width, before + at * width, width); });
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
