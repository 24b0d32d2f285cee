#include <algorithm>
#include <string>

#include "harness/generate/edit.h"
#include "harness/generate/enumeration.h"
#include "harness/generate/geometry.h"
#include "harness/model/dialects.h"

namespace slicecheck {
namespace {

using enum reference::Mask;
using Kind = Item::Kind;
using Kinds = std::vector<Kind>;

// What stands where a mask makes a number unread.
constexpr int64_t kIgnored = 1;

// All lists of up to `longest` of the choices, shortest first.
template <class T>
std::vector<std::vector<T>> lists_of(const std::vector<T>& choices, int64_t longest) {
  std::vector<std::vector<T>> lists{{}};
  for (size_t i = 0; std::ssize(lists[i]) < longest && !choices.empty(); ++i) {
    for (const T& choice : choices) {
      lists.push_back(lists[i]);
      lists.back().push_back(choice);
    }
  }
  return lists;
}

Ints numbers_below(int64_t count) {
  Ints numbers(count);
  for (int64_t i = 0; i < count; ++i) numbers[i] = i;
  return numbers;
}

// Everything about a call but its numbers.
struct Form {
  Call call;
  Kinds kinds;
  Ints sides;  // of the axis that each entry lands on
  bool open_bounds = false, steps = true, every_mask = false;
};

Ints landing_sides(const Call& call, const Kinds& kinds) {
  const int64_t rank = std::ssize(call.shape);
  int64_t axis = 0, left = std::ranges::count_if(kinds, [](Kind kind) { return kind <= Kind::kPick; });
  Ints sides;
  for (const Kind kind : kinds) {
    if (kind == Kind::kEllipsis) axis = std::max(axis, rank - left);
    sides.push_back(axis < rank ? call.shape[call.dialect == Dialect::kAcl ? rank - 1 - axis : axis] : 0);
    if (kind > Kind::kPick) continue;
    ++axis;
    --left;
  }
  return sides;
}

Item draw_item(Digits& digits, const Form& form, size_t entry) {
  const int64_t reach = form.sides[entry] + 1;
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

void append_entry(Call& call, const Item& item) {
  SliceArgs& args = call.slice;
  const size_t position = args.begin.size();
  args.begin.push_back(item.begin.value_or(kIgnored));
  args.end.push_back(item.kind == Kind::kPick ? *item.begin + 1 : item.end.value_or(kIgnored));
  if (args.strides) args.strides->push_back(item.step.value_or(1));
  if (item.kind == Kind::kRange && !item.begin) flip_mask(call, kBeginMask, position);
  if (item.kind == Kind::kRange && !item.end) flip_mask(call, kEndMask, position);
  if (item.kind == Kind::kPick) flip_mask(call, kShrinkMask, position);
  if (item.kind == Kind::kNewAxis) flip_mask(call, kNewAxisMask, position);
  if (item.kind == Kind::kEllipsis) flip_mask(call, kEllipsisMask, position);
}

Call fill_in(const Form& form, Digits& digits) {
  Call call = form.call;
  const Syntax& syntax = syntax_of(call.dialect);
  if (!syntax.takes_index() && form.steps) call.slice.strides.emplace();
  while (call.dialect == Dialect::kCldnn && call.shape.size() < 4) {
    call.shape.insert(call.shape.begin(), 1);
    append_entry(call, {.begin = 0, .end = 1});
  }
  for (size_t entry = 0; entry < form.kinds.size(); ++entry) {
    const Item item = draw_item(digits, form, entry);
    if (syntax.takes_index()) {
      call.slice.index.push_back(item);
    } else {
      append_entry(call, item);
    }
  }
  for (size_t mask = 0; form.every_mask && mask < reference::kMaskCount; ++mask) {
    if (syntax.has_mask[mask] && digits.between(0, 1) == 1)
      flip_mask(call, static_cast<reference::Mask>(mask), call.slice.begin.size() - 1);
  }
  return call;
}

void add_slices(Enumeration& all, const Call& call, int64_t max_entries) {
  const Syntax& syntax = syntax_of(call.dialect);
  const bool index = syntax.takes_index(), masks = syntax.masks != Syntax::Masks::kNone;
  const bool cldnn = call.dialect == Dialect::kCldnn;
  const auto add = [&](Form form) {
    if (cldnn && form.kinds.size() != call.shape.size()) return;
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
    add({.call = call, .kinds = kinds, .sides = landing_sides(call, kinds), .open_bounds = index || masks});
  const Kinds one{Kind::kRange};
  if (masks) add({.call = call, .kinds = one, .sides = landing_sides(call, one), .every_mask = true});
  if (!syntax.axes) return;

  const int64_t rank = std::ssize(call.shape);
  for (const Ints& axes : lists_of(numbers_below(rank), rank)) {
    if (axes.empty() || std::ranges::any_of(axes, [&](int64_t axis) { return std::ranges::count(axes, axis) > 1; }))
      continue;
    for (const int64_t shift : {int64_t{0}, rank}) {
      Form form{.call = call, .kinds = Kinds(axes.size(), Kind::kRange)};
      Ints& written = form.call.slice.axes.emplace();
      for (const int64_t axis : axes) {
        form.sides.push_back(call.shape[axis]);
        written.push_back(axis - shift);
      }
      add(std::move(form));
    }
  }
}

void add_fills(Enumeration& all, const Call& call, int64_t reach) {
  all.add([call](Digits& /*digits*/) { return call; });
  all.add([call, reach](Digits& digits) {
    Call viewed = call;
    Ints strides;
    for (size_t axis = 0; axis < call.shape.size(); ++axis) strides.push_back(digits.between(-reach, reach));
    viewed.view = {least_offset(call.shape, strides) + digits.between(0, 1), strides};
    return viewed;
  });
}

}  // namespace

Enumeration small_scope(const Scope& scope, const std::vector<Capabilities>& backends, int64_t max_rank,
                        int64_t max_side) {
  using std::to_string;
  Enumeration all;
  const int64_t max_entries = std::max<int64_t>(max_rank, 1), stride_reach = 2 * max_side + 1;
  const std::vector<Ints> shapes = lists_of(numbers_below(max_side + 1), max_rank);
  all.description.push_back("every shape of rank 0 to " + to_string(max_rank) + " with sides 0 to " +
                            to_string(max_side));
  for (const Op op : {Op::kSlice, Op::kFill}) {
    const std::vector<Dialect> dialects = dialects_to_enumerate(op, scope, backends);
    if (dialects.empty()) continue;
    std::string which;
    for (const Dialect dialect : dialects) {
      std::vector<Dtype> dtypes = dtypes_to_enumerate(dialect, scope, backends);
      if (scope.dtypes.all()) dtypes.resize(1);
      which.append(which.empty() ? "" : "; ").append(name(dialect)).append(" (" + names_text(dtypes) + ")");
      for (const Dtype dtype : dtypes) {
        for (const Ints& shape : shapes) {
          if (op == Op::kSlice) add_slices(all, {.dialect = dialect, .dtype = dtype, .shape = shape}, max_entries);
          if (op == Op::kFill) add_fills(all, plain_fill(dialect, dtype, shape), stride_reach);
        }
      }
    }
    if (op == Op::kFill) {
      all.description.push_back("fills of the scalar 4 in " + which + ": dense, and every view with strides from -" +
                                to_string(stride_reach) + " to " + to_string(stride_reach) +
                                ", 0 or 1 element into its buffer");
      continue;
    }
    const auto any = [&](auto test) { return std::ranges::any_of(dialects, test); };
    all.description.push_back("slices of a dense input in " + which + ": every list of up to " +
                              to_string(max_entries) +
                              " entries, each of any kind that the dialect has (range, pick, new axis, ellipsis)");
    all.description.emplace_back(
        "on an axis of size d, every begin, end, step and pick from -d-1 to d+1; each bound also open and the steps "
        "also left out, where the dialect allows it");
    if (any([](Dialect dialect) { return syntax_of(dialect).masks != Syntax::Masks::kNone; }))
      all.description.emplace_back(
          "a masked number is 1, except that a list of one entry has all its numbers under every combination of masks");
    if (any([](Dialect dialect) { return syntax_of(dialect).axes; }))
      all.description.emplace_back(
          "ranges without masks also under every list of distinct axes, counted all from the front or all from the "
          "back");
    if (any([](Dialect dialect) { return !syntax_of(dialect).sizes.empty(); }))
      all.description.emplace_back("where the dialect has sizes, also those in place of the ends");
    if (any([](Dialect dialect) { return dialect == Dialect::kCldnn; }))
      all.description.emplace_back(
          "cldnn has an entry for each axis, no new axis in a longer list, and leading axes of size 1 up to rank 4");
  }
  return all;
}

}  // namespace slicecheck
