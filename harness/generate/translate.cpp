#include "harness/generate/translate.h"

#include <algorithm>
#include <ranges>

#include "harness/generate/edit.h"
#include "harness/generate/speller.h"
#include "harness/model/operations.h"

namespace slicecheck {

bool same_output(const Selection& a, const Selection& b) {
  const Ints shape = reference::output_shape(a);
  if (shape != reference::output_shape(b)) return false;
  if (element_count(shape) == 0) return true;
  const auto input_axes = std::views::filter([](const Cut& cut) { return cut.kind != Cut::Kind::kNewAxis; });
  return std::ranges::equal(a | input_axes, b | input_axes, [](const Cut& x, const Cut& y) {
    return x.start == y.start && x.count == y.count && (x.count == 1 || x.step == y.step);
  });
}

Index index_as_written(const Call& call) {
  using enum reference::Mask;
  const SliceArgs& args = call.slice;
  Index index = args.index;
  const size_t entries = std::min(args.begin.size(), args.end.size());
  for (size_t entry = 0; entry < entries; ++entry) {
    const int64_t named = args.axes && entry < args.axes->size() ? (*args.axes)[entry] : static_cast<int64_t>(entry);
    const size_t at = std::min<size_t>(named < 0 ? named + std::ssize(call.shape) : named, kMaxEntries - 1);
    index.resize(std::max(index.size(), at + 1));
    Item& item = index[at];
    if (is_masked(args, kEllipsisMask, at) || is_masked(args, kNewAxisMask, at)) {
      item.kind = is_masked(args, kEllipsisMask, at) ? Item::Kind::kEllipsis : Item::Kind::kNewAxis;
    } else if (is_masked(args, kShrinkMask, at)) {
      item = {Item::Kind::kPick, args.begin[entry]};
    } else {
      if (!is_masked(args, kBeginMask, at)) item.begin = args.begin[entry];
      if (!is_masked(args, kEndMask, at)) item.end = args.end[entry];
      if (args.strides && entry < args.strides->size() && (*args.strides)[entry] != 1)
        item.step = (*args.strides)[entry];
    }
  }
  return index;
}

std::optional<Index> numpy_index(const Call& call, const Ruling& ruling) {
  Call written{.dialect = Dialect::kNumpy, .dtype = Dtype::kFloat32, .shape = call.shape}, spelled = written;
  written.slice.index = index_as_written(call);
  const auto is_exact = [&](const Call& other) {
    const Ruling result = reference::resolve(other);
    return result.valid() && same_output(result.selection, ruling.selection);
  };
  if (is_exact(written)) return written.slice.index;
  if (spell(ruling.selection, spelled) && is_exact(spelled)) return spelled.slice.index;
  return std::nullopt;
}

std::optional<Call> translate(const Call& call, const Ruling& ruling, Dialect dialect) {
  if (!has_op(dialect, call.op)) return std::nullopt;
  Call other{.op = call.op, .dialect = dialect, .dtype = call.dtype, .shape = call.shape, .view = call.view};
  if (!operation_of(call.op).translate(call, ruling, other)) return std::nullopt;
  const Ruling result = reference::resolve(other);
  if (!result.valid() || result.element != ruling.element || !same_output(result.selection, ruling.selection))
    return std::nullopt;
  const auto same_step = [](const reference::StepAnswer& a, const reference::StepAnswer& b) {
    return std::ranges::equal(a.selections, b.selections, same_output);
  };
  if (!std::ranges::equal(result.steps, ruling.steps, same_step)) return std::nullopt;
  return other;
}

}  // namespace slicecheck
