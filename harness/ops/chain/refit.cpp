// Makes the later steps of a chain fit a change before them.
#include <algorithm>

#include "harness/generate/enumeration.h"
#include "harness/generate/speller.h"
#include "harness/ops/chain/steps.h"

namespace slicecheck {
namespace {

// Where each of these axes has gone. One that is no more is left out.
Ints moved_axes(const Ints& axes, const Origins& origins) {
  Ints moved;
  for (const int64_t axis : axes) {
    if (const auto at = std::ranges::find(origins, axis); at != origins.end()) moved.push_back(at - origins.begin());
  }
  return moved;
}

// One axis takes up the change where it can.
Ints with_element_count(Ints shape, int64_t count) {
  for (size_t from = 0; from < shape.size(); ++from) {
    for (size_t axis = from; axis < shape.size(); ++axis) {
      const int64_t size = std::exchange(shape[axis], 1), others = element_count(shape);
      const bool fits = others > 0 && count % others == 0;
      shape[axis] = fits ? count / others : size;
      if (fits) return shape;
    }
    shape[from] = 1;
  }
  return count == 1 ? shape : Ints{count};
}

// The step as it was on a tensor of shape `before`, for one of shape `after`.
struct StepRefitter {
  const Call& chain;
  const Ints &before, &after;
  const reference::StepAnswer& answer;
  Origins& origins;

  // Its words are kept if they still work, since the fault may lie in them.
  void refit_slices(Step& step) const {
    const bool same_axes = origins == numbers_below(std::ssize(before));
    Call alone{Op::kChain, chain.dialect, chain.dtype, after};
    alone.steps = {step};
    const Ruling ruling = reference::resolve(alone);
    if (same_axes && ruling.valid() && (element_count(ruling.steps[0].shape) > 0 || element_count(answer.shape) == 0)) {
      origins = guess_origins(answer.shape, ruling.steps[0].shape);
      return;
    }
    const Origins of_input = origins;
    for (size_t i = 0; i < step.slices.size(); ++i) {
      Call part = slice_in_chain(chain, after, step.slices[i]);
      origins = of_input;
      respell(refitted(answer.selections[i], before, after, origins), chain.dialect, nullptr, part);
      step.slices[i] = part.slice;
    }
    const Ints joined = moved_axes({step.axis}, origins);
    if (step.kind == Step::Kind::kConcat) step.axis = joined.empty() ? 0 : joined.front();
  }

  void refit_transpose(Ints& order) const {
    const Ints was = order;
    order = moved_axes(was, origins);
    for (int64_t axis = 0; axis < std::ssize(origins); ++axis) {
      if (origins[axis] == kAddedAxis) order.insert(order.begin() + std::min(axis, std::ssize(order)), axis);
    }
    Origins of_output;
    for (const int64_t axis : order) {
      const auto at = std::ranges::find(was, origins[axis]);
      of_output.push_back(at == was.end() ? kAddedAxis : at - was.begin());
    }
    origins = std::move(of_output);
  }

  void refit_expand(Ints& shape) const {
    const int64_t lead = std::ssize(shape) - std::ssize(before);
    Ints result(shape.begin(), shape.begin() + lead);
    Origins of_output = numbers_below(lead);
    for (size_t axis = 0; axis < after.size(); ++axis) {
      const int64_t origin = origins[axis];
      const bool repeats = origin != kAddedAxis && before[origin] == 1 && after[axis] == 1;
      result.push_back(repeats ? shape[lead + origin] : after[axis]);
      of_output.push_back(origin == kAddedAxis ? origin : lead + origin);
    }
    shape = std::move(result);
    origins = std::move(of_output);
  }

  Step refit(Step step) const {
    using enum Step::Kind;
    if (step.kind == kSlice || step.kind == kConcat) refit_slices(step);
    if (step.kind == kTranspose) refit_transpose(step.numbers);
    if (step.kind == kExpand) refit_expand(step.numbers);
    if (step.kind == kFlip) step.numbers = moved_axes(step.numbers, origins);
    if (step.kind == kPad)
      step = {.kind = kPad, .lower = carried(step.lower, origins, 0), .upper = carried(step.upper, origins, 0)};
    if (step.kind == kReshape) {
      step.numbers = with_element_count(step.numbers, element_count(after));
      origins = guess_origins(answer.shape, step.numbers);
    }
    return step;
  }
};

}  // namespace

void append_refitted(Call& call, const Call& model, size_t first, std::optional<Origins> origins) {
  const Ruling was = reference::resolve(model);
  for (size_t i = first; i < model.steps.size() && call.steps.size() < kMaxSteps; ++i) {
    const Ruling so_far = reference::resolve(call);
    if (!so_far.valid()) {
      // Only slices are broken on purpose: a system need not reject what NumPy's other steps do.
      if (i > first && so_far.rule.label.starts_with("chain.")) call.steps.pop_back();
      return;
    }
    if (i >= was.steps.size()) return call.steps.push_back(model.steps[i]);
    const Ints &before = shape_before(model, was, i), &after = shape_before(call, so_far);
    if (!origins || origins->size() != after.size()) origins = guess_origins(before, after);
    call.steps.push_back(StepRefitter{call, before, after, was.steps[i], *origins}.refit(model.steps[i]));
  }
  if (first < model.steps.size() && reference::resolve(call).rule.label.starts_with("chain.")) call.steps.pop_back();
}

}  // namespace slicecheck
