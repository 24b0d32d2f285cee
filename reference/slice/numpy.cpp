// NumPy's basic indexing. Other dialects reuse these rules, and with them their labels.
#include <algorithm>

#include "reference/dialects.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {

// It counts by walking instead of dividing, so it shares no length formula with a kernel. Its leaps double, since an
// axis may have 2^40 positions.
Cut walk(Wide start, Wide stop, int64_t step) {
  const auto is_short = [&](Wide at) { return step > 0 ? at < stop : at > stop; };
  int64_t count = 0;
  for (int64_t leap = 1; is_short(start + Wide{count} * step); count += leap)
    leap = is_short(start + Wide{count + 2 * leap - 1} * step) ? 2 * leap : 1;
  return Cut::range(count == 0 ? 0 : static_cast<int64_t>(start), step, count);
}

Cut cut_range(const Ints& shape, size_t axis, const Item& range, Trace trace, const Rule* early) {
  constexpr Rule kOpen{
      "numpy.open-bound",
      "an omitted begin is the first position in the step's direction; an omitted end is past the last"};
  constexpr Rule kWrap{"numpy.negative-bound", "a negative begin or end has the axis's size added once"};
  constexpr Rule kClamp{"numpy.clamp", "a bound is clamped to [0, size], or with a negative step to [-1, size - 1]"};
  const int64_t size = shape[axis], step = range.step.value_or(1);
  const bool forward = step > 0;
  const int64_t low = forward ? 0 : -1, high = forward ? size : size - 1;
  const auto resolve = [&](const char* what, std::optional<int64_t> bound, int64_t open, const Rule* to_first) {
    trace.note(!bound, kOpen);
    if (!bound) return open;
    const auto wrapped = static_cast<int64_t>(wrap(*bound, size));
    trace.note(*bound < 0, kWrap, "axis ", axis, what, *bound, " becomes ", wrapped);
    const bool is_early = to_first != nullptr && !forward && wrapped < 0 && size > 0;
    const int64_t clamped = is_early ? 0 : std::clamp(wrapped, low, high);
    trace.note(clamped != wrapped, is_early ? *to_first : kClamp, "axis ", axis, what, wrapped, " becomes ", clamped);
    return clamped;
  };
  const int64_t start = resolve(": begin ", range.begin, forward ? low : high, early);
  return walk(start, resolve(": end ", range.end, forward ? high : low, nullptr), step);
}

Ruling apply_index(const Ints& shape, std::span<const Item> index, Trace trace, const Rule* early) {
  const auto count = [&](Item::Kind kind) { return static_cast<size_t>(std::ranges::count(index, kind, &Item::kind)); };
  const size_t used = count(Item::Kind::kRange) + count(Item::Kind::kPick);
  if (count(Item::Kind::kEllipsis) > 1) return invalid("numpy.two-ellipses", "there is more than one ellipsis");
  if (used > shape.size()) return invalid("numpy.too-many", "there are more ranges and picks than axes");

  Ruling ruling;
  Selection& cuts = ruling.selection;
  cuts.reserve(shape.size() + index.size());
  size_t axis = 0;
  for (const Item& item : index) {
    if (item.kind == Item::Kind::kEllipsis) {
      trace.note(true, {"numpy.ellipsis", "an ellipsis keeps whole the axes that the other items leave"},
                 "it stands for ", shape.size() - used, " of the axes");
      for (size_t i = used; i < shape.size(); ++i) cuts.push_back(Cut::whole(shape[axis++]));
    } else if (item.kind == Item::Kind::kNewAxis) {
      trace.note(true, {"numpy.new-axis", "None, or a new-axis bit, adds an axis of size 1"});
      cuts.push_back(Cut::new_axis());
    } else if (item.kind == Item::Kind::kPick) {
      trace.note(true,
                 {"numpy.pick", "an integer keeps one element and drops the axis; a negative one counts from the back"},
                 "axis ", axis, " is dropped");
      const Wide position = wrap(item.begin.value_or(0), shape[axis]);
      if (position < 0 || position >= shape[axis++])
        return invalid("numpy.pick-range", "a picked index is outside its axis");
      cuts.push_back(Cut::pick(static_cast<int64_t>(position)));
    } else {
      if (item.step == 0) return invalid("numpy.zero-step", "a step is 0");
      cuts.push_back(cut_range(shape, axis++, item, trace, early));
    }
  }
  trace.note(axis < shape.size(), {"numpy.implied-ellipsis", "the last axes, which no item names, stay whole"});
  while (axis < shape.size()) cuts.push_back(Cut::whole(shape[axis++]));
  return ruling;
}

namespace {

Ruling resolve_numpy(const Call& call, Trace trace) { return apply_index(call.shape, call.slice.index, trace); }

}  // namespace

const Semantics kNumpySlice{resolve_numpy,
                            {"numpy.pick-range", "numpy.too-many", "numpy.two-ellipses", "numpy.zero-step"}};

}  // namespace slicecheck::reference
