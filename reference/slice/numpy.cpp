// NumPy's basic indexing. Other dialects reuse these rules, and with them their labels.
#include <algorithm>

#include "reference/dialects.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {

// It counts by walking instead of dividing, so it shares no length formula with a kernel.
Cut walk(Wide start, Wide stop, int64_t step) {
  int64_t count = 0;
  for (Wide at = start; step > 0 ? at < stop : at > stop; at += step) ++count;
  return Cut::range(count == 0 ? 0 : static_cast<int64_t>(start), step, count);
}

Cut cut_range(int64_t size, const Item& range, EarlyBegin early) {
  const int64_t step = range.step.value_or(1);
  const bool forward = step > 0;
  const Wide low = forward ? 0 : -1, high = forward ? size : size - 1;
  const auto resolve = [&](std::optional<int64_t> bound, Wide open) {
    if (!bound) return open;                           // numpy.open-bound
    return std::clamp(wrap(*bound, size), low, high);  // numpy.negative-bound, numpy.clamp
  };
  Wide start = resolve(range.begin, forward ? low : high);
  if (early == EarlyBegin::kClampsToFirst && start < 0 && size > 0) start = 0;
  return walk(start, resolve(range.end, forward ? high : low), step);
}

Ruling apply_index(const Ints& shape, std::span<const Item> index, EarlyBegin early) {
  const auto count = [&](Item::Kind kind) { return static_cast<size_t>(std::ranges::count(index, kind, &Item::kind)); };
  const size_t used = count(Item::Kind::kRange) + count(Item::Kind::kPick);
  if (count(Item::Kind::kEllipsis) > 1) return invalid("numpy.two-ellipses", "there is more than one ellipsis");
  if (used > shape.size()) return invalid("numpy.too-many", "there are more ranges and picks than axes");

  Ruling ruling;
  Selection& cuts = ruling.selection;
  cuts.reserve(shape.size() + index.size());
  auto size = shape.begin();
  for (const Item& item : index) {
    if (item.kind == Item::Kind::kEllipsis) {  // numpy.ellipsis
      for (size_t i = used; i < shape.size(); ++i) cuts.push_back(Cut::whole(*size++));
    } else if (item.kind == Item::Kind::kNewAxis) {  // numpy.new-axis
      cuts.push_back(Cut::new_axis());
    } else if (item.kind == Item::Kind::kPick) {  // numpy.pick
      const Wide position = wrap(item.begin.value_or(0), *size);
      if (position < 0 || position >= *size++) return invalid("numpy.pick-range", "a picked index is outside its axis");
      cuts.push_back(Cut::pick(static_cast<int64_t>(position)));
    } else {
      if (item.step == 0) return invalid("numpy.zero-step", "a step is 0");
      cuts.push_back(cut_range(*size++, item, early));
    }
  }
  while (size != shape.end()) cuts.push_back(Cut::whole(*size++));  // numpy.implied-ellipsis
  return ruling;
}

Ruling slice_numpy(const Call& call) { return apply_index(call.shape, call.slice.index); }

}  // namespace slicecheck::reference
