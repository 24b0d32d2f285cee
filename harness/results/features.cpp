#include "harness/results/features.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "harness/execute/traits.h"
#include "harness/generate/admit.h"
#include "harness/generate/edit.h"
#include "harness/generate/translate.h"
#include "harness/model/dialects.h"
#include "harness/results/feature_list.h"
#include "reference/fill/number.h"

namespace slicecheck {
namespace {

constexpr std::string_view kIsValid = "the call is valid";

struct Axis {
  int64_t size;
  Cut cut;

  bool moves() const { return cut.count > 1; }
  int64_t last() const { return cut.start + (moves() ? (cut.count - 1) * cut.step : 0); }
  bool is_whole() const { return cut.count == size && (cut.step == 1 || !moves()); }
};

// A fill takes all of each axis. A slice that is not valid takes nothing.
std::vector<Axis> axes_of(const Call& call, const Ruling& ruling) {
  std::vector<Axis> axes;
  for (size_t axis = 0; has_scalar(call.op) && axis < call.shape.size(); ++axis)
    axes.push_back({call.shape[axis], Cut::whole(call.shape[axis])});
  for (const Cut& cut : ruling.selection) {
    if (cut.kind != Cut::Kind::kNewAxis && axes.size() < call.shape.size())
      axes.push_back({call.shape[axes.size()], cut});
  }
  return axes;
}

void add_kind(FeatureList& list, const Call& call, const Ruling& ruling) {
  const Dtype dtype = call.dtype;
  const int64_t width = width_bytes(dtype);
  for (const std::string_view label : reference::rule_labels())
    list.add(ruling.rule.label == label || ruling.is_under_dispute(label), "it comes under the rule {}", label);
  for (size_t i = 0; i < kDialectCount; ++i)
    list.add(ordinal(call.dialect) == i, "the dialect is {}", reference::kDialectNames[i]);
  for (size_t i = 0; i < kDtypeCount; ++i) list.add(ordinal(dtype) == i, "the dtype is {}", reference::kDtypeNames[i]);
  for (const int64_t bytes : {1, 2, 4, 8, 16})
    list.add(width == bytes, "an element has {} byte{}", bytes, bytes > 1 ? "s" : "");
  for (const int64_t bytes : {2, 4, 8}) list.add(width >= bytes, "an element has at least {} bytes", bytes);
  for (const int64_t bytes : {2, 4, 8}) list.add(width <= bytes, "an element has at most {} bytes", bytes);
  list.add(is_complex(dtype), "the dtype is complex");
  list.add(is_integer(dtype), "the dtype is an integer");
  list.add(is_unsigned(dtype), "the dtype is unsigned");
  list.add(is_real_float(dtype), "the dtype is a real float");
  list.add(is_real_float(dtype) || is_complex(dtype), "the dtype is floating");
}

// A kernel that may take elements in any order sorts the axes by stride. This gives the length of the contiguous runs
// that it then sees, and whether some axis steps less far than those inside it reach.
std::pair<int64_t, bool> in_memory_order(const Call& call) {
  auto axes = input_layout(call).axes;
  std::ranges::sort(axes, {}, [](const auto& axis) { return std::abs(axis.stride); });
  int64_t run = 1, reach = 1;
  bool overlaps = false;
  for (const auto [size, stride] : axes) {
    if (size < 2) continue;
    overlaps |= std::abs(stride) < reach;
    if (std::abs(stride) == run) run *= size;
    reach += (size - 1) * std::abs(stride);
  }
  return {run, overlaps};
}

void add_view(FeatureList& list, const Call& call) {
  const Ints none;
  const Ints& strides = call.view ? call.view->strides : none;
  bool dense = true, permuted = false, broadcast = false;
  int64_t pitch = 1, backward = 0, inner = 0, last_stride = 1;
  for (size_t axis = strides.size(); axis-- > 0; pitch *= std::max<int64_t>(call.shape[axis], 1)) {
    if (call.shape[axis] < 2) continue;
    if (pitch == 1) last_stride = strides[axis];
    dense &= strides[axis] == pitch;
    permuted |= strides[axis] != 0 && std::abs(strides[axis]) < inner;
    backward += strides[axis] < 0 ? 1 : 0;
    broadcast |= strides[axis] == 0;
    inner = std::max(inner, std::abs(strides[axis]));
  }
  list.add(call.view.has_value(), "the tensor is a view");
  list.add(call.view && call.view->offset > 0, "the view has an offset");
  list.add(!dense, "the view is not dense");
  list.add(last_stride != 1, "the view's last stride is not 1");
  list.add(permuted, "the view's axes are permuted");
  list.add(backward > 0, "the view has a negative stride");
  list.add(broadcast, "the view has a stride of 0");
  list.add(backward > 1, "at least 2 of the view's strides are negative");
  const auto [run, overlaps] = in_memory_order(call);
  list.add(overlaps, "the view's axes interleave or overlap");
  list.add(call.view && !dense &&
               buffer_elements(input_layout(call)) - call.view->offset == element_count(call.shape) && overlaps,
           "the view spans as many elements as it has, with gaps");
  const int64_t bytes = run * width_bytes(call.dtype);
  for (const int64_t count : {2, 4, 8, 16})
    list.add(run % count != 0, "the input's contiguous runs are no multiple of {} elements", count);
  for (const int64_t least : {256, 128, 64, 32, 16})
    list.add(bytes >= least, "the input has contiguous runs of {} bytes", least);
}

void add_cuts(FeatureList& list, const std::vector<Axis>& axes) {
  const auto add = [&](std::string_view words, auto test) {
    const auto count = std::ranges::count_if(axes, test);
    const bool last = !axes.empty() && test(axes.back());
    list.add(count > 0, "an axis {}", words);
    list.add(last, "the last axis {}", words);
    list.add(count > (last ? 1 : 0), "an outer axis {}", words);
    list.add(!axes.empty() && test(axes.front()), "the first axis {}", words);
  };
  add("has a negative step", [](const Axis& axis) { return axis.cut.step < 0; });
  add("runs backwards over several elements", [](const Axis& axis) { return axis.cut.step < 0 && axis.moves(); });
  add("is reversed whole",
      [](const Axis& axis) { return axis.cut.step < 0 && axis.moves() && axis.cut.count == axis.size; });
  add("has a step other than 1", [](const Axis& axis) { return axis.cut.step != 1; });
  add("has a step above 1 in size", [](const Axis& axis) { return magnitude(axis.cut.step) > 1; });
  add("skips elements between those it takes",
      [](const Axis& axis) { return magnitude(axis.cut.step) > 1 && axis.moves(); });
  add("skips elements forwards", [](const Axis& axis) { return axis.cut.step > 1 && axis.moves(); });
  add("has a step below -1", [](const Axis& axis) { return axis.cut.step < -1; });
  add("has a step longer than itself",
      [](const Axis& axis) { return magnitude(axis.cut.step) > magnitude(axis.size); });
  add("starts past element 0", [](const Axis& axis) { return axis.cut.count > 0 && axis.cut.start > 0; });
  add("is taken to its last element",
      [](const Axis& axis) { return axis.cut.count > 0 && std::max(axis.cut.start, axis.last()) == axis.size - 1; });
  add("runs backwards to element 0",
      [](const Axis& axis) { return axis.cut.count > 0 && axis.cut.step < 0 && axis.last() == 0; });
  add("is not taken whole", [](const Axis& axis) { return !axis.is_whole(); });
  add("gives no element", [](const Axis& axis) { return axis.cut.count == 0; });
  add("is dropped", [](const Axis& axis) { return axis.cut.kind == Cut::Kind::kPick; });
  for (const int64_t least : {8, 7, 6, 5, 4, 3, 2}) {
    list.add(std::ranges::count_if(axes, &Axis::moves) >= least, "at least {} axes give several elements", least);
    list.add(std::ssize(axes) - std::ranges::count_if(axes, &Axis::is_whole) >= least,
             "at least {} axes are not taken whole", least);
  }
}

void add_row(FeatureList& list, const std::vector<Axis>& axes, int64_t width) {
  const Cut row = axes.empty() ? Cut::range(0, 0, 0) : axes.back().cut;
  for (const int64_t step : {1, -1, 2, -2, 3, -3, 4, -4}) list.add(row.step == step, "the last step is {}", step);
  for (const uint64_t step : {2, 3, 4}) list.add(magnitude(row.step) == step, "the last step is {} in size", step);
  for (const uint64_t step : {17, 16, 8, 5, 4, 3})
    list.add(magnitude(row.step) >= step && row.count > 1, "the last step is at least {} in size", step);
  list.add_ladder(row.count, "a row has", " elements", 1, 20);
  list.add_ladder(row.count * width, "a row has", " bytes", 4, 22);
  for (int64_t count = 1; count <= 8; ++count) list.add(row.count == count, "a row's length is {}", count);
  list.add(row.count >= 3, "a row has at least 3 elements");
  for (const int64_t count : {2, 4, 8, 16})
    list.add(row.count % count != 0, "a row's length is no multiple of {}", count);
  for (const int64_t bytes : {16, 32, 64})
    list.add(row.count * width % bytes != 0, "a row's bytes are no multiple of {}", bytes);
  for (const int64_t bytes : {16, 32})
    list.add(row.count > 0 && row.count * width % bytes == 0, "a row's bytes are a multiple of {}", bytes);
  for (const int64_t bytes : {4, 16, 32})
    list.add(row.count > 0 && row.start * width % bytes != 0, "a row starts off a multiple of {} bytes", bytes);
}

// The way through memory, which is what a kernel sees: steps and view strides multiplied, and axes merged where they
// can be.
void add_walk(FeatureList& list, const Call& call, const std::vector<Axis>& axes) {
  const reference::Layout input = input_layout(call);
  const int64_t width = width_bytes(call.dtype);
  std::vector<reference::Layout::Axis> loops;
  int64_t first = 0, longest_stride = 0;
  for (size_t i = 0; i < axes.size(); ++i) {
    const Cut& cut = axes[i].cut;
    if (cut.count > 0) first += cut.start * input.axes[i].stride;
    if (!axes[i].moves()) continue;
    const int64_t stride = cut.step * input.axes[i].stride;
    longest_stride = std::max(longest_stride, std::abs(stride));
    if (!loops.empty() && loops.back().stride == cut.count * stride) {
      loops.back() = {loops.back().size * cut.count, stride};
    } else {
      loops.push_back({cut.count, stride});
    }
  }
  const auto [run, stride] = loops.empty() ? reference::Layout::Axis{0, 0} : loops.back();
  list.add(std::ranges::any_of(loops, [](const auto& loop) { return loop.stride < 0; }), "memory is walked backwards");
  list.add(stride < 0, "the innermost loop walks memory backwards");
  list.add(std::abs(stride) > 1, "the innermost loop skips memory");
  list.add(stride > 1, "the innermost loop skips memory forwards");
  list.add(run > 0 && stride != 1, "the innermost loop is not contiguous");
  for (const int64_t step : {1, -1, 2, -2, 3, 4})
    list.add(stride == step, "the innermost loop steps by {} in memory", step);
  for (const size_t least : {8, 7, 6, 5, 4, 3, 2})
    list.add(loops.size() >= least, "at least {} axes do not merge", least);
  list.add_ladder(run, "the innermost loop has", " elements", 2, 18);
  list.add_ladder(run * width, "the innermost loop has", " bytes", 4, 20);
  for (const int64_t count : {2, 4, 8, 16})
    list.add(run % count != 0, "the innermost loop's length is no multiple of {}", count);
  for (const int64_t bytes : {16, 32, 64})
    list.add(run * width % bytes != 0, "the innermost loop's bytes are no multiple of {}", bytes);
  for (const int64_t bytes : {16, 32})
    list.add(run > 0 && run * width % bytes == 0, "the innermost loop's bytes are a multiple of {}", bytes);
  for (const int64_t bytes : {4, 16, 32})
    list.add(first * width % bytes != 0, "the first element is off a multiple of {} bytes", bytes);
  for (const int power : {16, 15, 8, 7}) {
    list.add(std::abs(first) >> power > 0, "the first element is at least 2^{} elements in", power);
    list.add(longest_stride * width >> power > 0, "a loop steps by at least 2^{} bytes", power);
  }
  list.add_ladder(buffer_elements(input) * width, "the buffer has", " bytes", 12, 22);
}

void add_sizes(FeatureList& list, const Call& call, const Ruling& ruling, const std::vector<Axis>& axes) {
  const int64_t width = width_bytes(call.dtype), inputs = element_count(call.shape);
  int64_t outputs = ruling.valid() ? 1 : 0, longest = 0;
  for (const Axis& axis : axes) {
    outputs *= axis.cut.count;
    longest = std::max(longest, axis.cut.count);
  }
  list.add(ruling.valid(), "{}", kIsValid);
  list.add(ruling.valid() && outputs == inputs && inputs > 1 && has_slice(call.op),
           "the output has as many elements as the input");
  list.add(std::ranges::count(ruling.selection, Cut::Kind::kNewAxis, &Cut::kind) > 0, "there is a new axis");
  list.add_ladder(outputs, "the output has", " elements", 1, 22);
  list.add(outputs > 0, "the output is not empty");
  for (const int64_t count : {2, 4, 8})
    list.add(outputs % count != 0, "the output's length is no multiple of {}", count);
  list.add_ladder(outputs * width, "the output has", " bytes", 4, 22);
  list.add_ladder(outputs > 0 && !axes.empty() ? outputs / axes.back().cut.count : 0, "there are", " rows", 1, 18);
  list.add_ladder(longest, "an axis gives", " elements", 2, 18);
}

void add_input(FeatureList& list, const Call& call) {
  const int64_t elements = element_count(call.shape);
  for (const size_t rank : {8, 7, 6, 5, 4, 3, 2, 1})
    list.add(call.shape.size() >= rank, "the rank is at least {}", rank);
  for (size_t rank = 0; rank <= 8; ++rank) {
    list.add(call.shape.size() == rank, "the rank is {}", rank);
  }
  for (int64_t dim = 1; dim <= 8; ++dim)
    list.add(!call.shape.empty() && call.shape.back() == dim, "the last side is {}", dim);
  list.add(!call.shape.empty() && call.shape.back() % 2 == 1, "the last side is odd");
  list.add(elements == 0, "the input is empty");
  list.add(elements > 0, "the input has an element");
  list.add_ladder(elements, "the input has", " elements", 1, 22);
  list.add_ladder(elements * width_bytes(call.dtype), "the input has", " bytes", 8, 22);
}

void add_spelling(FeatureList& list, const Call& call, const Ruling& ruling) {
  const SliceArgs& args = call.slice;
  const uint64_t shortest = call.shape.empty() ? 0 : std::ranges::min(call.shape);
  const auto add_numbers = [&](std::string_view what, auto wanted) {
    int64_t least = 0, most = 0;
    bool minus_one = false;
    for_each_number(args, [&](int64_t number, Role role, size_t /*entry*/) {
      if (!wanted(role)) return;
      least = std::min(least, number);
      most = std::max(most, number);
      minus_one |= number == -1;
    });
    const uint64_t largest = std::max(magnitude(least), magnitude(most));
    list.add(least < 0, "{} is negative", what);
    list.add(minus_one, "{} is -1", what);
    list.add(magnitude(least) > shortest, "{} is below minus the shortest side", what);
    list.add(magnitude(most) >= std::max<uint64_t>(shortest, 1), "{} is at least the shortest side", what);
    list.add(magnitude(least) > shortest || magnitude(most) >= std::max<uint64_t>(shortest, 1),
             "{} is outside the shortest dimension", what);
    for (const int power : {62, 32, 24, 15, 7})
      list.add(largest >= uint64_t{1} << power, "{} is at least 2^{} in size", what, power);
    list.add(largest >= INT32_MAX, "{} is at least 2^31 - 1 in size", what);
  };
  add_numbers("a begin", [](Role role) { return role == Role::kBegin; });
  add_numbers("an end", [](Role role) { return role == Role::kEnd; });
  add_numbers("a written step", [](Role role) { return role == Role::kStep; });
  add_numbers("a bound", [](Role role) { return role <= Role::kEnd; });
  add_numbers("a number", [](Role /*role*/) { return true; });

  constexpr std::array<std::string_view, reference::kMaskCount> kMaskWords{
      "a begin is open or masked", "an end is open or masked", "there is an ellipsis", "a new axis is asked for",
      "an axis is shrunk or picked"};
  const unsigned masks = traits_of(call, ruling, false).masks;
  for (size_t mask = 0; mask < reference::kMaskCount; ++mask) {
    list.add((masks >> mask & 1U) != 0, "{}", kMaskWords[mask]);
    list.add(args.mask_bits[mask] >> 8 != 0, "{} does not fit 8 bits", kMaskKeys[mask]);
  }
  list.add((masks & 3U) != 0, "a bound is open or masked");
  list.add((masks & 12U) != 0, "there is an ellipsis or a new axis");
  const bool slice = has_slice(call.op), lists = slice && !syntax_of(call.dialect).takes_index();
  for (size_t first = 0; first < reference::kMaskCount; ++first) {
    for (size_t second = std::max<size_t>(first + 1, reference::kEllipsisMask); second < reference::kMaskCount;
         ++second) {
      bool both = false;
      for (size_t entry = 0; entry < args.begin.size(); ++entry)
        both |= is_masked(args, first, entry) && is_masked(args, second, entry);
      list.add(both, "one entry is in both {} and {}", kMaskKeys[first], kMaskKeys[second]);
    }
  }
  const Ints axes = args.axes.value_or(Ints{});
  list.add(slice && entry_count(args) < call.shape.size(), "there are fewer entries than axes");
  for (const size_t least : {17, 9, 5, 2}) list.add(entry_count(args) >= least, "there are at least {} entries", least);
  list.add(args.axes.has_value(), "axes are named");
  list.add(lists && !args.axes, "axes are left out");
  list.add(std::ranges::any_of(axes, [](int64_t axis) { return axis < 0; }), "an axis is named from the back");
  list.add(!std::ranges::is_sorted(axes), "the named axes are out of order");
  const auto from_front = [&](int64_t axis) { return axis < 0 ? axis + std::ssize(call.shape) : axis; };
  list.add(!std::ranges::is_sorted(axes, {}, from_front),
           "the named axes are out of order when counted from the front");
  list.add(lists && !args.strides, "the steps are left out");
  list.add(args.padding.has_value(), "the output is padded");
  list.add(args.int32_indices, "the indices are int32");
}

// How the entries stand to each other and to the axes, which decides how a kernel lines the two up.
void add_order(FeatureList& list, const Call& call) {
  const SliceArgs& args = call.slice;
  const size_t entries = has_slice(call.op) ? entry_count(args) : 0;
  using enum Item::Kind;
  std::vector<Item::Kind> kinds(entries);
  for (size_t entry = 0; entry < entries; ++entry) {
    kinds[entry] = entry < args.index.size()                          ? args.index[entry].kind
                   : is_masked(args, reference::kEllipsisMask, entry) ? kEllipsis
                   : is_masked(args, reference::kNewAxisMask, entry)  ? kNewAxis
                   : is_masked(args, reference::kShrinkMask, entry)   ? kPick
                                                                      : kRange;
  }
  const auto taken = static_cast<size_t>(std::ranges::count(kinds, kRange) + std::ranges::count(kinds, kPick));
  const bool ellipsis = std::ranges::count(kinds, kEllipsis) > 0;
  list.add(ellipsis && taken >= call.shape.size(), "an ellipsis spans no axis");
  list.add(ellipsis && taken < call.shape.size(), "an ellipsis spans an axis");
  list.add(!ellipsis && taken < call.shape.size(), "the last axis has no entry");
  constexpr std::array<std::pair<Item::Kind, std::string_view>, 4> kKinds{
      {{kRange, "a range"}, {kPick, "a shrink or pick"}, {kNewAxis, "a new axis"}, {kEllipsis, "an ellipsis"}}};
  for (const auto& [first, first_words] : kKinds) {
    const auto at = std::ranges::find(kinds, first);
    for (const auto& [second, second_words] : kKinds) {
      if (first != second)
        list.add(std::find(at, kinds.end(), second) != kinds.end(), "{} follows {}", second_words, first_words);
    }
  }
  const auto shift = std::ranges::find_if(kinds, [](Item::Kind kind) { return kind == kEllipsis || kind == kNewAxis; });
  list.add(std::find(shift, kinds.end(), kRange) != kinds.end(), "a range follows an ellipsis or a new axis");
  list.add(std::any_of(std::ranges::find(kinds, kEllipsis), kinds.end(), [](Item::Kind kind) { return kind <= kPick; }),
           "a range or a pick follows an ellipsis");
  bool surplus = false;
  for (const Ints& mask : args.mask_lists)
    surplus |= mask.size() > entries && std::count(mask.begin() + static_cast<ptrdiff_t>(entries), mask.end(), 1) > 0;
  for (const int64_t bits : args.mask_bits) surplus |= !args.axes && entries < 32 && bits >> entries != 0;
  list.add(surplus, "a mask is set past the last entry");
}

void add_value(FeatureList& list, const Call& call, const Ruling& ruling) {
  const bool fill = has_scalar(call.op);
  const Dtype held = call.fill.value_dtype;
  const reference::Number value = fill ? decode(held, call.fill.value) : reference::Number{1};
  const bool finite = std::isfinite(value.re);
  list.add(call.fill.value_shape.has_value(), "the value is a tensor");
  list.add(fill && !call.fill.value_shape, "the value is a scalar");
  list.add(fill && is_integer(held), "the value is an integer");
  list.add(is_real_float(held) || is_complex(held), "the value is floating");
  list.add(is_complex(held), "the value is complex");
  list.add(value.im != 0, "the value has an imaginary part");
  list.add(std::signbit(value.re), "the value is negative");
  list.add(std::signbit(value.re) || std::signbit(value.im), "a part of the value is negative");
  list.add(ruling.element[width_bytes(call.dtype) - 1] >> 7U != 0, "the element to write has its top bit set");
  list.add(value.re == 0, "the value's real part is 0");
  list.add(std::isnan(value.re), "the value is NaN");
  list.add(!finite, "the value is not finite");
  list.add(finite && value.re != std::trunc(value.re), "the value has a fraction");
  list.add(fill && finite && reference::through_float32(value).re != value.re, "float32 cannot hold the value");
  list.add(fill && finite && !is_integer(call.dtype) && rounded(call.dtype, value).re != value.re,
           "the value has to be rounded");
  list.add(fill && is_integer(call.dtype) && value.re == lowest(call.dtype), "the value is the least of the dtype");
  list.add(fill && is_integer(call.dtype) && value.re == greatest(call.dtype),
           "the value is the greatest of the dtype");
  for (const int power : {63, 53, 31, 24, 15, 7})
    list.add(std::fabs(value.re) >= std::ldexp(1.0L, power), "the value is at least 2^{} in size", power);
  for (const int power : {-126, -14, 0})
    list.add(value.re != 0 && std::fabs(value.re) < std::ldexp(1.0L, power), "the value is below 2^{} in size", power);
}

void add_further_cuts(FeatureList& list, const std::vector<Axis>& axes) {
  const auto count = [&](auto test) { return std::ranges::count_if(axes, test); };
  for (const int64_t step : {-1, 2, -2, 3, -3}) {
    list.add(count([&](const Axis& axis) { return axis.cut.step == step; }) > 0, "an axis has a step of {}", step);
    list.add(!axes.empty() && axes.front().cut.step == step, "the first step is {}", step);
  }
  list.add(count([](const Axis& axis) { return axis.cut.step < 0; }) > 1, "at least 2 axes have a negative step");
  list.add(count([](const Axis& axis) { return axis.cut.count == 1; }) > 0, "an axis gives one element");
  list.add(!axes.empty() && axes.front().cut.count == 1, "the first axis gives one element");
  list.add(!axes.empty() && axes.front().moves(), "the first axis gives several elements");
  const auto inner = std::ranges::find_if(axes.rbegin(), axes.rend(), &Axis::moves);
  for (const int64_t step : {1, -1, 2, -2, 3})
    list.add(inner != axes.rend() && inner->cut.step == step,
             "the last axis that gives several elements has a step of {}", step);
  const int64_t row = axes.empty() ? 0 : axes.back().cut.count;
  for (const int64_t multiple : {4, 8}) {
    for (int64_t rest = 1; rest < multiple; ++rest)
      list.add(row % multiple == rest, "a row's length is {} more than a multiple of {}", rest, multiple);
  }
}

void add_further_dims(FeatureList& list, const Ints& shape) {
  for (int64_t dim = 1; dim <= 8; ++dim) {
    list.add(std::ranges::count(shape, dim) > 0, "a side is {}", dim);
    list.add(!shape.empty() && shape.front() == dim, "the first side is {}", dim);
    list.add(shape.size() > 1 && shape[shape.size() - 2] == dim, "the next-to-last side is {}", dim);
  }
}

void add_clamping(FeatureList& list, const Call& call, const Ruling& ruling) {
  using enum Item::Kind;
  const Index index = has_slice(call.op) && ruling.valid() ? index_as_written(call) : Index();
  const auto rank = std::ssize(call.shape);
  const auto taken = std::ranges::count(index, kRange, &Item::kind) + std::ranges::count(index, kPick, &Item::kind);
  const auto has_zero = [&](std::optional<int64_t> Item::* bound) {
    return std::ranges::any_of(index, [&](const Item& item) { return item.kind == kRange && item.*bound == 0; });
  };
  for (const auto& [what, bound] : {std::pair("a begin", &Item::begin), {"an end", &Item::end}}) {
    bool past = false, before = false;
    for (int64_t axis = 0; const Item& item : index) {
      if (item.kind == kRange && item.*bound && axis < rank) {
        const int64_t dim = call.shape[axis_at(call, axis)];
        past |= *(item.*bound) > dim;
        before |= *(item.*bound) < -dim;
      }
      axis += item.kind == kEllipsis ? std::max<int64_t>(rank - taken, 0) : item.kind == kNewAxis ? 0 : 1;
    }
    list.add(past, "{} is above its side", what);
    list.add(before, "{} is below minus its side", what);
    list.add(has_zero(bound), "{} is 0", what);
  }
  list.add(has_zero(&Item::begin) || has_zero(&Item::end), "a bound is 0");
}

struct Listing {
  Features present, of_selection, of_slice;  // the last are those of a selection, and of its spelling
};

Features features_of_slices(const Call& call, const Ruling& ruling);

Listing list_features(const Call& call, const Ruling& ruling, Values values = {},
                      std::vector<std::string>* texts = nullptr) {
  FeatureList list(texts);
  add_kind(list, call, ruling);
  add_view(list, call);
  add_value(list, call, ruling);
  add_value_tensor(list, call, ruling);
  add_steps(list, call, ruling);
  const auto added_since = [&](size_t first) { return ~Features() >> (kFeatureCount - list.size() + first) << first; };
  size_t first = list.size();
  const std::vector<Axis> axes = axes_of(call, ruling);
  add_cuts(list, axes);
  add_sizes(list, call, ruling, axes);
  add_row(list, axes, width_bytes(call.dtype));
  add_walk(list, call, axes);
  Features of_selection = added_since(first);
  add_input(list, call);
  first = list.size();
  add_spelling(list, call, ruling);
  add_order(list, call);
  Features of_spelling = added_since(first);
  first = list.size();
  add_further_cuts(list, axes);
  add_large_sizes(list, call, ruling);
  const auto dropped = std::ranges::count(ruling.selection, Cut::Kind::kPick, &Cut::kind);
  for (const int64_t rank : {1, 2, 3, 4, 5, 6, 7, 8, 9})
    list.add(std::ssize(ruling.selection) - dropped >= rank, "the output's rank is at least {}", rank);
  of_selection |= added_since(first);
  add_further_dims(list, call.shape);
  first = list.size();
  add_clamping(list, call, ruling);
  of_spelling |= added_since(first);
  list.add(values == Values::kRuns, "the data has runs of equal values");
  list.add(values != Values::kBits, "the data is plain values or zeros");
  Listing listing{list.bits(), of_selection, of_selection | of_spelling};
  if (has_steps(call.op)) listing.present = (listing.present & ~listing.of_slice) | features_of_slices(call, ruling);
  return listing;
}

// A chain has each feature of a slice that one of its slices has.
Features features_of_slices(const Call& call, const Ruling& ruling) {
  static const size_t kValid = std::ranges::find(feature_texts(), kIsValid) - feature_texts().begin();
  Features features;
  for (size_t i = 0; i < call.steps.size() && i <= ruling.steps.size(); ++i) {
    for (const SliceArgs& args : call.steps[i].slices) {
      const Call slice{Op::kSlice, call.dialect, call.dtype, shape_before(call, ruling, i), {}, args};
      const Listing listing = list_features(slice, reference::resolve(slice));
      features |= listing.present & listing.of_slice;
    }
  }
  return features.set(kValid, ruling.valid());
}

}  // namespace

Features features_of(const Capabilities& backend, const Case& c) {
  const Ruling ruling = reference::resolve(c.call);
  const std::optional<Call> translation = admit(backend, c, ruling).translation;
  if (translation) return list_features(*translation, reference::resolve(*translation), c.data.values).present;
  const Listing listing = list_features(c.call, ruling, c.data.values);
  return ruling.validity == Validity::kUnspecified ? listing.present | listing.of_selection : listing.present;
}

Features known_part(const Features& features) {
  static const Features kOfSelection = list_features({}, {}).of_selection;
  return (features & kOfSelection) == kOfSelection ? features & ~kOfSelection : features;
}

const std::vector<std::string>& feature_texts() {
  static const std::vector<std::string> kTexts = [] {
    std::vector<std::string> texts;
    list_features({}, {}, {}, &texts);
    return texts;
  }();
  return kTexts;
}

}  // namespace slicecheck
