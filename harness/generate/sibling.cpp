#include "harness/generate/variation.h"

#include <algorithm>

#include "harness/generate/edit.h"
#include "harness/generate/geometry.h"
#include "harness/generate/speller.h"

namespace slicecheck {
namespace {

void nudge_number(Rng& rng, Call& call) {
  const Role role = rng.one_of<Role>({Role::kBegin, Role::kEnd, Role::kStep});
  int64_t* number = some_number(rng, call.slice, role);
  if (number == nullptr) return;
  const int64_t nudged = magnitude(*number) > 1U << 24 ? (*number < 0 ? -1 : 1) : *number + rng.one_of({-1, 1});
  *number = role == Role::kStep && nudged == 0 ? 2 * *number : nudged;
}

// The same shapes in and out, from other elements: one cut tightens, turns round or moves along its axis.
void move_cut(Rng& rng, Call& call) {
  Selection selection = reference::resolve(call).selection;
  if (selection.empty()) return;
  Cut& cut = selection[rng.below(selection.size())];
  if (cut.count > 1 && magnitude(cut.step) > 1 && rng.percent(50)) {
    cut.step += cut.step > 0 ? -1 : 1;
  } else if (cut.count > 1 && (cut.start == 0 || rng.percent(40))) {
    cut = Cut::range(cut.start + (cut.count - 1) * cut.step, -cut.step, cut.count);
  } else if (cut.count > 0 && std::min(cut.start, cut.start + (cut.count - 1) * cut.step) > 0) {
    --cut.start;
  }
  respell(selection, call.dialect, nullptr, call);
}

void change_dim(Rng& rng, Call& call) {
  if (call.shape.empty()) return;
  int64_t& dim = call.shape[rng.below(call.shape.size())];
  if (rng.percent(25)) {
    std::swap(dim, call.shape[rng.below(call.shape.size())]);
  } else {
    dim += dim > 1 && rng.percent(40) ? -1 : 1;
  }
  call.view.reset();
}

}  // namespace

void change_slice(Rng& rng, Call& call) {
  SliceArgs& args = call.slice;
  const size_t how = rng.below(10);
  if (how < 5) return nudge_number(rng, call);
  if (how < 8) return move_cut(rng, call);
  if (how == 8 && args.axes && args.axes->size() > 1) {
    std::ranges::reverse(*args.axes);
  } else if (how == 8 && args.axes && args.axes->size() == 1) {
    args.axes->front() = rng.between(0, std::max<int64_t>(std::ssize(call.shape) - 1, 0));
  } else if (!args.begin.empty()) {
    const auto mask = rng.one_of<reference::Mask>({reference::kBeginMask, reference::kEndMask, reference::kShrinkMask});
    flip_mask(call, mask, rng.below(args.begin.size()));
  }
}

Case draw_sibling(Rng& rng, Case c, const std::vector<Dtype>& dtypes) {
  Call& call = c.call;
  const size_t how = rng.below(100);
  if (how < 52) {
    operation_of(call.op).change_argument(rng, call);
  } else if (how < 68) {
    edit_leading(call, [&](Call& leading) { change_dim(rng, leading); });
  } else if (how < 80) {
    call.dtype = rng.from(dtypes);
  } else if (how < 92 && has_input(call.op) && element_count(call.shape) <= reference::kMaxListedElements) {
    call.view = call.view && rng.percent(50) ? std::nullopt : std::optional(draw_view(rng, call.shape, {false, false}));
  }
  c.data.seed = (c.data.seed + 1 + rng.below(255)) % 256;
  return c;
}

}  // namespace slicecheck
