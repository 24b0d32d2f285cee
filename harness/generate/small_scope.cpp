#include <algorithm>
#include <string>

#include "harness/generate/edit.h"
#include "harness/generate/enumeration.h"
#include "harness/model/dialects.h"

namespace slicecheck {
namespace {

using enum reference::Mask;
using Kind = Item::Kind;
using Kinds = std::vector<Kind>;

// What stands where a mask makes a number unread.
constexpr int64_t kIgnored = 1;

// Everything about a call but its numbers.
struct Form {
  Call call;
  Kinds kinds;
  Ints dims;  // of the axis that each entry lands on
  bool open_bounds = false, steps = true, every_mask = false;
};

Ints landing_dims(const Call& call, const Kinds& kinds) {
  const int64_t rank = std::ssize(call.shape);
  int64_t axis = 0, left = std::ranges::count_if(kinds, [](Kind kind) { return kind <= Kind::kPick; });
  Ints dims;
  for (const Kind kind : kinds) {
    if (kind == Kind::kEllipsis) axis = std::max(axis, rank - left);
    dims.push_back(axis < rank ? call.shape[axis_at(call, axis)] : 0);
    if (kind > Kind::kPick) continue;
    ++axis;
    --left;
  }
  return dims;
}

Item draw_item(Digits& digits, const Form& form, size_t entry) {
  const int64_t reach = form.dims[entry] + 1;
  const auto bound = [&]() -> std::optional<int64_t> {
    const int64_t number = digits.between(-reach, reach + (form.open_bounds ? 1 : 0));
    return number > reach ? std::nullopt : std::optional(number);
  };
  Item item{form.kinds[entry]};
  if (item.kind == Kind::kPick) item.begin = digits.between(-reach, reach);
  if (item.kind != Kind::kRange) return item;
  item.begin = bound();
  item.end = bound();
  if (form.steps) item.step = digits.between(-reach, reach);
  return item;
}

Call fill_in(const Form& form, Digits& digits) {
  Call call = form.call;
  const Syntax& syntax = syntax_of(call.dialect);
  if (!syntax.takes_index() && form.steps) call.slice.strides.emplace();
  const Grammar& grammar = grammar_of(call.dialect);
  while (grammar.has_fixed_rank() && std::ssize(call.shape) < grammar.min_rank) {
    call.shape.insert(call.shape.begin(), 1);
    append_entry(call, {.begin = 0, .end = 1}, kIgnored);
  }
  for (size_t entry = 0; entry < form.kinds.size(); ++entry)
    append_entry(call, draw_item(digits, form, entry), kIgnored);
  for (size_t mask = 0; form.every_mask && mask < reference::kMaskCount; ++mask) {
    if (syntax.has_mask[mask] && digits.between(0, 1) == 1)
      flip_mask(call, static_cast<reference::Mask>(mask), call.slice.begin.size() - 1);
  }
  return call;
}

void add_slices(Enumeration& all, const Call& call, int64_t max_entries) {
  const Syntax& syntax = syntax_of(call.dialect);
  const bool index = syntax.takes_index(), masks = syntax.masks != Syntax::Masks::kNone;
  const auto add = [&](Form form) {
    if (grammar_of(call.dialect).has_fixed_rank() && form.kinds.size() != call.shape.size()) return;
    for (const bool steps : {true, false}) {
      form.steps = steps;
      const bool differs = std::ranges::count(form.kinds, Kind::kRange) > 0 || !index;
      if (steps || (differs && !syntax.strides_required && !form.every_mask))
        all.add([form](Digits& digits) { return fill_in(form, digits); });
    }
    form.call.slice.end_is_size = true;
    if (!syntax.sizes.empty()) all.add([form](Digits& digits) { return fill_in(form, digits); });
  };

  Kinds choices{Kind::kRange};
  if (index || masks) choices.push_back(Kind::kPick);
  if (index || syntax.has_mask[kEllipsisMask]) choices.insert(choices.end(), {Kind::kNewAxis, Kind::kEllipsis});
  for (const Kinds& kinds : lists_of(choices, max_entries))
    add({.call = call, .kinds = kinds, .dims = landing_dims(call, kinds), .open_bounds = index || masks});
  const Kinds one{Kind::kRange};
  if (masks) add({.call = call, .kinds = one, .dims = landing_dims(call, one), .every_mask = true});
  if (!syntax.axes) return;

  const int64_t rank = std::ssize(call.shape);
  for (const Ints& axes : lists_of(numbers_below(rank), rank)) {
    if (axes.empty() || std::ranges::any_of(axes, [&](int64_t axis) { return std::ranges::count(axes, axis) > 1; }))
      continue;
    for (const int64_t shift : {int64_t{0}, rank}) {
      Form form{.call = call, .kinds = Kinds(axes.size(), Kind::kRange)};
      Ints& written = form.call.slice.axes.emplace();
      for (const int64_t axis : axes) {
        form.dims.push_back(call.shape[axis]);
        written.push_back(axis - shift);
      }
      add(std::move(form));
    }
  }
}

}  // namespace

void enumerate_slices(const SmallScope& scope, Enumeration& all) {
  for (const Call& call : scope.calls) add_slices(all, call, scope.max_entries);
  const auto describe = [&](const char* line, auto holds_for) {
    if (std::ranges::any_of(scope.dialects, holds_for, descriptor_of)) all.description.emplace_back(line);
  };
  all.description.push_back("slices of a dense input in " + scope.names + ": every list of up to " +
                            std::to_string(scope.max_entries) +
                            " entries, each of any kind that the dialect has (range, pick, new axis, ellipsis)");
  all.description.emplace_back(
      "on an axis of size d, every begin, end, step and pick from -d-1 to d+1; each bound also open and the steps "
      "also left out, where the dialect allows it");
  describe("a masked number is 1, except that a list of one entry has all its numbers under every combination of masks",
           [](const auto& dialect) { return dialect.syntax.masks != Syntax::Masks::kNone; });
  describe(
      "ranges without masks also under every list of distinct axes, counted all from the front or all from the back",
      [](const auto& dialect) { return dialect.syntax.axes; });
  describe("where the dialect has sizes, also those in place of the ends",
           [](const auto& dialect) { return !dialect.syntax.sizes.empty(); });
  describe("cldnn has an entry for each axis, no new axis in a longer list, and leading axes of size 1 up to rank 4",
           [](const auto& dialect) { return dialect.grammar.has_fixed_rank(); });
}

}  // namespace slicecheck
