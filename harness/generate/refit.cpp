#include "harness/generate/refit.h"

#include <algorithm>

#include "harness/generate/edit.h"

namespace slicecheck {

Origins guess_origins(const Ints& before, const Ints& after) {
  const int64_t at = std::ranges::mismatch(before, after).in1 - before.begin();
  const int64_t added = std::ssize(after) - std::ssize(before);
  Origins origins(after.size());
  for (int64_t axis = 0; axis < std::ssize(after); ++axis)
    origins[axis] = axis < at ? axis : axis < at + added ? kAddedAxis : axis - added;
  return origins;
}

Ints carried(const Ints& list, const Origins& origins, int64_t added) {
  Ints result(origins.size());
  std::ranges::transform(origins, result.begin(),
                         [&](int64_t axis) { return axis == kAddedAxis ? added : list[axis]; });
  return result;
}

Selection input_cuts(Selection selection) {
  std::erase_if(selection, [](const Cut& cut) { return cut.kind == Cut::Kind::kNewAxis; });
  return selection;
}

Cut placed(Cut cut, int64_t count, int64_t lowest, int64_t size) {
  cut.count = std::min(count, size);
  if (cut.count == 0) return Cut::range(0, cut.step, 0);
  if (cut.count > 1 && magnitude(cut.step) > static_cast<uint64_t>((size - 1) / (cut.count - 1)))
    cut.step = (size - 1) / (cut.count - 1) * (cut.step < 0 ? -1 : 1);
  const int64_t span = cut.count > 1 ? (cut.count - 1) * std::abs(cut.step) : 0;
  cut.start = std::clamp<int64_t>(lowest, 0, size - 1 - span) + (cut.step < 0 ? span : 0);
  return cut;
}

Cut refitted(const Cut& cut, int64_t size_before, int64_t size) {
  if (size_before == 0) return Cut::whole(size);
  const int64_t lowest = std::min(lowest_of(cut), std::max<int64_t>(size - 1, 0));
  if (cut.count == 0 || cut.kind == Cut::Kind::kPick) return placed(cut, cut.count, lowest, size);
  const auto room = [&](int64_t from, int64_t end) {
    return 1 + static_cast<int64_t>(static_cast<uint64_t>(std::max<int64_t>(end - 1 - from, 0)) / magnitude(cut.step));
  };
  const bool reached_end = cut.count == room(lowest_of(cut), size_before);
  return placed(cut, reached_end ? room(lowest, size) : std::min(cut.count, room(lowest, size)), lowest, size);
}

Selection refitted(const Selection& selection, const Ints& before, const Ints& after, Origins& origins) {
  Selection result;
  Origins of_output;
  const auto add = [&](const Cut& cut, int64_t output_axis) {
    result.push_back(cut);
    if (cut.kind != Cut::Kind::kPick) of_output.push_back(output_axis);
  };
  size_t next = 0;
  const auto keep_added_axes = [&] {
    for (; next < after.size() && origins[next] == kAddedAxis; ++next) add(Cut::whole(after[next]), kAddedAxis);
  };
  for (int64_t axis = 0, output_axis = 0; const Cut& cut : selection) {
    keep_added_axes();
    const int64_t gave = cut.kind == Cut::Kind::kPick ? kAddedAxis : output_axis++;
    if (cut.kind == Cut::Kind::kNewAxis) {
      add(cut, gave);
    } else if (const int64_t own = axis++; next < after.size() && origins[next] == own) {
      add(refitted(cut, before[own], after[next++]), gave);
    }
  }
  for (; next < after.size(); ++next) add(Cut::whole(after[next]), kAddedAxis);
  origins = std::move(of_output);
  return result;
}

}  // namespace slicecheck
