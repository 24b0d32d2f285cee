#include "harness/execute/answer.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <type_traits>

#include "harness/execute/arena.h"
#include "harness/execute/elements.h"
#include "harness/generate/rng.h"
#include "reference/fill/number.h"

namespace slicecheck {
namespace {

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

// Whether `got` has the bits of the elements that two axes reach from `due`, with no branch for each element.
template <class Width>
bool planes_equal(Width width, const uint8_t* due, Axis rows, Axis row, const uint8_t* got) {
  using Word =
      std::conditional_t<width == 1, uint8_t,
                         std::conditional_t<width == 2, uint16_t, std::conditional_t<width == 4, uint32_t, uint64_t>>>;
  const bool is_long_run = row.stride == 1 && row.size > kShortRow;
  Word differing = 0;
  for (int64_t i = 0; i < rows.size; ++i, got += row.size * width) {
    const uint8_t* first = due + i * rows.stride * width;
    if (is_long_run) {
      if (std::memcmp(first, got, row.size * width) != 0) return false;
      continue;
    }
    for (int64_t j = 0; j < row.size; ++j) {
      std::array<Word, width / sizeof(Word)> one, other;
      std::memcpy(one.data(), first + j * row.stride * width, width);
      std::memcpy(other.data(), got + j * width, width);
      for (size_t word = 0; word < one.size(); ++word) differing |= one[word] ^ other[word];
    }
  }
  return differing == 0;
}

// The same for any layout.
bool has_same_bits(Dtype dtype, std::span<const Axis> axes, const uint8_t* due, const uint8_t* got) {
  if (std::ranges::count(axes, 0, &Axis::size) > 0) return true;
  const size_t rank = axes.size();
  const Axis rows = rank > 1 ? axes[rank - 2] : Axis{1, 0}, row = rank > 0 ? axes.back() : Axis{1, 0};
  bool equal = true;
  with_width(dtype, [&](auto width) {
    const auto compare_plane = [&](int64_t first) {
      equal &= planes_equal(width, due + first * width, rows, row, got);
      got += rows.size * row.size * width;
    };
    reference::for_each_position(axes.first(std::max<size_t>(rank, 2) - 2), 0, compare_plane);
  });
  return equal;
}

[[gnu::cold]] void note_wrong(Difference& difference, int64_t number, int64_t position, const uint8_t* expected,
                              const uint8_t* got, int64_t width) {
  difference.wrong.add(number);
  std::array<uint64_t, 2> words{};
  std::memcpy(words.data(), got, width);
  difference.digest = mix(mix(mix(difference.digest + number + 1) + words[0]) + words[1]);
  if (difference.wrong.count > 1) return;
  difference.first = number;
  difference.position = position;
  std::memcpy(difference.expected.data(), expected, width);
  std::memcpy(difference.got.data(), got, width);
}

// What adding the element to zero may make of it.
Element without_negative_zero(Dtype dtype, Element element, const Element& got) {
  const Dtype part = part_of(dtype);
  const int64_t width = width_bytes(part);
  const Element negative_zero = encode(part, {-0.0L}), zero = encode(part, {0});
  for (int64_t at = 0; is_real_float(part) && at < width_bytes(dtype); at += width) {
    if (std::memcmp(&element[at], negative_zero.data(), width) == 0 && std::memcmp(&got[at], zero.data(), width) == 0)
      std::memcpy(&element[at], zero.data(), width);
  }
  return element;
}

// It remembers its last answer, which spares decoding each element of a fill with another NaN.
[[gnu::cold]] bool may_differ(const Answer& answer, const uint8_t* due, const uint8_t* got,
                              std::array<Element, 2>& accepted) {
  std::array<Element, 2> pair{};
  std::memcpy(pair[0].data(), due, width_bytes(answer.dtype));
  std::memcpy(pair[1].data(), got, width_bytes(answer.dtype));
  if (pair == accepted) return true;
  const Element summed = answer.is_sum ? without_negative_zero(answer.dtype, pair[0], pair[1]) : pair[0];
  if (same_element(answer.dtype, summed, pair[1])) accepted = pair;
  return pair == accepted;
}

// Calls visit(place in the buffer, place in row-major order, length) for each contiguous run, all in bytes.
template <class Visit>
void for_each_run(const reference::Layout& layout, Dtype dtype, Visit visit) {
  with_width(dtype, [&](auto width) {
    int64_t done = 0;
    for_each_row(layout, [&](int64_t first, Axis row) {
      const bool is_one_run = row.stride == 1 && row.size > kShortRow;
      if (is_one_run) visit(first * width, done, row.size * width);
      for (int64_t i = 0; !is_one_run && i < row.size; ++i)
        visit((first + i * row.stride) * width, done + i * width, width);
      done += row.size * width;
    });
  });
}

}  // namespace

int64_t position_of(const reference::Layout& layout, int64_t number) {
  int64_t position = layout.offset;
  for (size_t axis = layout.axes.size(); axis-- > 0; number /= layout.axes[axis].size) {
    position += number % layout.axes[axis].size * layout.axes[axis].stride;
  }
  return position;
}

// Each axis tries only the indices from which the inner ones reach the position.
std::optional<int64_t> number_at(const reference::Layout& layout, int64_t position) {
  if (layout.axes.empty()) return position == layout.offset ? std::optional<int64_t>(0) : std::nullopt;
  const auto [size, stride] = layout.axes.front();
  reference::Layout inner{0, {layout.axes.begin() + 1, layout.axes.end()}};
  int64_t least = position - layout.offset, most = least;  // of index * stride
  for (const Axis& axis : inner.axes) (axis.stride < 0 ? most : least) -= (axis.size - 1) * axis.stride;
  const int64_t first = stride == 0 ? 0 : (stride > 0 ? least : most) / stride;
  const int64_t last = stride == 0 ? 0 : (stride > 0 ? most : least) / stride;
  for (int64_t index = std::max<int64_t>(first, 0); index <= std::min(last, size - 1); ++index) {
    inner.offset = layout.offset + index * stride;
    if (const std::optional<int64_t> number = number_at(inner, position))
      return index * element_count(shape_of(inner)) + *number;
  }
  return std::nullopt;
}

Answer::Answer(const Case& c, const Ruling& ruling, bool translated, std::optional<SparsePart> its_sparse_part)
    : validity(validity_of(c, ruling)),
      dtype(c.call.dtype),
      in_place(is_in_place(c.call.op)),
      is_sum(row_of(c.call.op).result == reference::Result::kSum),
      inputs(inputs_of(c.call)),
      sparse(std::move(its_sparse_part)) {
  if (validity != Validity::kValid) return;
  ElementMap& map = *this;
  if (is_of_slice()) {
    shape = output_shape(ruling.selection);
    sources = broadcast_layout(inputs.value.value(), shape);
    return;
  }
  if (ruling.valid()) map = row_of(c.call.op).map(c.call, inputs, ruling);
  const bool is_ruled_shape = ruling.valid() && (!c.expect || c.expect->shape == shape);
  if (is_ruled_shape && !translated && !ruling.padding.lower.empty()) {
    padding = ruling.padding;
    padded_shape = reference::padded_shape(shape, padding);
  }
  if (c.expect && has_scalar(c.call.op)) {
    map = {.shape = c.call.shape, .constant = c.expect->element};
  } else if (c.expect && (c.expect->take || !is_ruled_shape)) {
    map = {.shape = c.expect->shape, .listed_sources = c.expect->take};
    if (!listed_sources) return;
    const int64_t own = has_input(c.call.op) ? element_count(c.call.shape) : 0;
    for (int64_t& source : *listed_sources) {
      if (source == reference::kZero) continue;
      source = source < own ? position_of(inputs.tensor, source) : position_of(inputs.value.value(), source - own);
    }
  }
}

Difference compare(const Answer& answer, const uint8_t* input, const uint8_t* result) {
  Difference difference;
  if (const auto& sources = answer.sources;
      sources &&
      has_same_bits(answer.dtype, sources->axes, input + sources->offset * width_bytes(answer.dtype), result))
    return difference;
  const uint8_t* source = answer.constant ? answer.constant->data() : input;
  const bool any_nan = answer.any_nan || answer.constant || answer.is_sum;
  std::array<Element, 2> accepted{};
  with_width(answer.dtype, [&](auto width) {
    int64_t number = 0;
    const auto compare_row = [&](int64_t first, Axis row) {
      const uint8_t *expected = source + first * width, *got = result + number * width;
      const bool right = planes_equal(width, expected, {1, 0}, row, got);
      for (int64_t i = 0; !right && i < row.size; ++i) {
        const uint8_t *due = expected + i * row.stride * width, *came = got + i * width;
        if (std::memcmp(due, came, width) != 0 && !(any_nan && may_differ(answer, due, came, accepted)))
          note_wrong(difference, number + i, first + i * row.stride, due, came, width);
      }
      number += row.size;
    };
    if (answer.constant) compare_row(0, {element_count(answer.shape), 0});
    if (answer.sources) for_each_row(*answer.sources, compare_row);
    if (!answer.listed_sources) return;
    static constexpr Element kZeroBits{};
    for (const int64_t position : *answer.listed_sources) {
      const uint8_t *due = position == reference::kZero ? kZeroBits.data() : source + position * width,
                    *came = result + number++ * width;
      if (std::memcmp(due, came, width) != 0 && !(any_nan && may_differ(answer, due, came, accepted)))
        note_wrong(difference, number - 1, position, due, came, width);
    }
  });
  return difference;
}

Bytes gather(const reference::Layout& layout, Dtype dtype, const uint8_t* buffer) {
  int64_t bytes = width_bytes(dtype);
  for (const Axis& axis : layout.axes) bytes *= axis.size;
  Bytes dense(bytes);
  for_each_run(layout, dtype, [to = dense.data(), buffer](int64_t at, int64_t place, auto length) {
    std::memcpy(to + place, buffer + at, length);
  });
  return dense;
}

Bytes take_target(const Answer& answer, const uint8_t* before, uint8_t* buffer) {
  Bytes target = gather(answer.target(), answer.dtype, buffer);
  for_each_run(answer.target(), answer.dtype,
               [=](int64_t at, int64_t, auto length) { std::memcpy(buffer + at, before + at, length); });
  return target;
}

Bytes take_interior(const Answer& answer, uint8_t* buffer) {
  const reference::Layout layout = interior_layout(answer.shape, answer.padding);
  Bytes interior = gather(layout, answer.dtype, buffer);
  for_each_run(layout, answer.dtype,
               [=](int64_t at, int64_t, auto length) { std::memset(buffer + at, kCanary, length); });
  return interior;
}

Ints result_shape(const Call& call, const Ruling& ruling) {
  return has_slice(call.op) && !has_value(call.op) ? output_shape(ruling.selection) : shape_before(call, ruling);
}

Expect expect_of(const Call& call, const Ruling& ruling, int64_t longest_take) {
  if (!ruling.valid()) return {.error = true};
  if (has_scalar(call.op)) return {.element = ruling.element};
  Expect expect{.shape = result_shape(call, ruling)};
  if (element_count(expect.shape) > longest_take) return expect;
  const Call dense = without_views(call);
  reference::ElementMap map = row_of(call.op).map(dense, inputs_of(dense), ruling);
  Ints& take = expect.take.emplace(std::move(map.listed_sources).value_or(Ints()));
  if (map.sources) for_each_position(*map.sources, [&](int64_t at) { take.push_back(at); });
  return expect;
}

bool agree(Dtype dtype, const Expect& a, const Expect& b) {
  return a.error == b.error && a.shape == b.shape && (!a.take || !b.take || a.take == b.take) &&
         same_element(dtype, a.element, b.element);
}

bool agrees_with_reference(const Case& c) {
  if (!c.expect) return true;
  const Ruling ruling = reference::resolve(c.call);
  return ruling.validity != Validity::kUnspecified &&
         agree(c.call.dtype, *c.expect, expect_of(c.call, ruling, c.expect->take ? std::ssize(*c.expect->take) : -1));
}

Case with_expect(Case c) {
  constexpr int64_t kLongestTake = 4096;
  const Ruling ruling = reference::resolve(c.call);
  if (!c.expect && ruling.validity != Validity::kUnspecified) c.expect = expect_of(c.call, ruling, kLongestTake);
  return c;
}

}  // namespace slicecheck
