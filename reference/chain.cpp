// Chain: slices by the dialect's rules, and between them NumPy's steps that only move elements.
#include <algorithm>
#include <set>

#include "reference/reference.h"

namespace slicecheck::reference {
namespace {

using enum Step::Kind;

bool are_distinct_axes(const Ints& axes, int64_t rank) {
  return std::set(axes.begin(), axes.end()).size() == axes.size() &&
         std::ranges::all_of(axes, [&](int64_t axis) { return axis < rank; });
}

// An empty dimension counts as 1, since the others are still walked.
bool is_too_large(const Ints& shape) {
  double extent = 1;
  for (const int64_t size : shape) extent *= static_cast<double>(std::max<int64_t>(size, 1));
  return shape.size() > kMaxStepRank || extent > kMaxListedElements;
}

Ruling join(const Step& step, StepAnswer& answer) {
  Ruling misfit = invalid("chain.concat", "the slices lack the axis, or differ in another");
  if (answer.selections.empty() || step.axis >= std::ssize(answer.shape)) return misfit;
  answer.shape[step.axis] = 0;
  for (const Selection& selection : answer.selections) {
    Ints part = output_shape(selection);
    if (part.size() != answer.shape.size()) return misfit;
    part[step.axis] = answer.shape[step.axis] += part[step.axis];
    if (part != answer.shape) return misfit;
  }
  return {};
}

// Changes `answer.shape` from the shape before the step, or from that of its last slice.
Ruling move_elements(const Step& step, StepAnswer& answer) {
  Ints& shape = answer.shape;
  const Ints before = shape;
  switch (step.kind) {
    case kSlice:
      return {};
    case kConcat:
      return join(step, answer);
    case kPad:
      if (step.lower.size() != shape.size() || step.upper.size() != shape.size())
        return invalid("chain.pad", "lower or upper is not as long as the rank");
      shape = padded_shape(before, {step.lower, step.upper});
      return {};
    case kTranspose:
      if (step.numbers.size() != shape.size() || !are_distinct_axes(step.numbers, std::ssize(shape)))
        return invalid("chain.transpose", "the order does not name each axis once");
      std::ranges::transform(step.numbers, shape.begin(), [&](int64_t axis) { return before[axis]; });
      return {};
    case kFlip:
      if (!are_distinct_axes(step.numbers, std::ssize(shape)))
        return invalid("chain.flip", "an axis is past the rank, or named twice");
      return {};
    case kReshape:
      shape = step.numbers;
      if (!is_too_large(shape) && element_count(shape) != element_count(before))
        return invalid("chain.reshape", "the new shape has another number of elements");
      return {};
    case kExpand:
      shape = step.numbers;
      if (!broadcasts(before, shape)) return invalid("chain.expand", "the tensor cannot be broadcast to the new shape");
  }
  return {};
}

Ruling resolve_chain(const Call& call, Trace trace) {
  Ruling ruling;
  const auto ended_by = [&](Ruling end) {
    end.steps = std::move(ruling.steps);
    return end;
  };
  if (call.dialect == Dialect::kTorch && has_negative_stride(call))
    return unspecified("torch.negative-view", "no tensor has a negative stride");
  Call slice{.dialect = call.dialect, .dtype = call.dtype, .shape = call.shape};
  ruling.steps.reserve(call.steps.size());
  for (const Step& step : call.steps) {
    StepAnswer answer;
    for (const SliceArgs& args : step.slices) {
      slice.slice = args;
      Ruling part = resolve(slice, trace);
      if (!part.valid()) return ended_by(std::move(part));
      for (const Rule& rule : part.also_disputed) ruling.dispute(rule.label, rule.text);
      if (part.disputed) ruling.dispute(part.rule.label, part.rule.text);
      answer.selections.push_back(std::move(part.selection));
    }
    answer.shape = step.slices.empty() ? slice.shape : output_shape(answer.selections.back());
    if (Ruling moved = move_elements(step, answer); !moved.valid()) return ended_by(std::move(moved));
    if (is_too_large(answer.shape)) return ended_by(unspecified(kTooLarge.label, kTooLarge.text));
    slice.shape = answer.shape;
    ruling.steps.push_back(std::move(answer));
  }
  return ruling;
}

// Cases break the other steps only in NumPy's own dialect, and none is too large.
const Semantics kNumpyChain{
    resolve_chain, {"chain.concat", "chain.expand", "chain.flip", "chain.pad", "chain.reshape", "chain.transpose"}};
const Semantics kChain{resolve_chain, {}};

// The elements of `from` at one layout's positions go to those of another in `to`.
void move_sources(const Ints& from, const Layout& read, Ints& to, const Layout& written) {
  const Ints places = positions_of(read);
  for_each_position(written, [&, next = places.begin()](int64_t at) mutable { to[at] = from[*next++]; });
}

// Row-major, before and after the step.
Ints sources_after(const Ints& sources, const Ints& shape, const Step& step, const StepAnswer& answer) {
  const Layout dense = dense_layout(shape);
  Layout read = dense, written = dense_layout(answer.shape);
  Ints result(element_count(answer.shape), kZero);
  if (step.kind == kConcat) {
    for (const Selection& selection : answer.selections) {
      Layout::Axis& joined = written.axes[step.axis];
      joined.size = output_shape(selection)[step.axis];
      move_sources(sources, selected_layout(dense, selection), result, written);
      written.offset += joined.size * joined.stride;
    }
    return result;
  }
  if (step.kind == kSlice) read = selected_layout(dense, answer.selections.front());
  if (step.kind == kPad) written = interior_layout(shape, {step.lower, step.upper});
  if (step.kind == kExpand) read = broadcast_layout(dense, answer.shape);
  for (size_t i = 0; i < step.numbers.size(); ++i) {
    if (step.kind == kTranspose) read.axes[i] = dense.axes[step.numbers[i]];
    if (step.kind != kFlip) continue;
    Layout::Axis& flipped = read.axes[step.numbers[i]];
    read.offset += (flipped.size - 1) * flipped.stride;
    flipped.stride = -flipped.stride;
  }
  move_sources(sources, read, result, written);
  return result;
}

}  // namespace

const Semantics* chain_semantics(Dialect dialect) { return dialect == Dialect::kNumpy ? &kNumpyChain : &kChain; }

ElementMap chain_map(const Call& call, const Inputs& inputs, const Ruling& ruling) {
  Ints shape = call.shape, sources = positions_of(inputs.tensor);
  for (size_t i = 0; i < call.steps.size(); ++i) {
    sources = sources_after(sources, shape, call.steps[i], ruling.steps[i]);
    shape = ruling.steps[i].shape;
  }
  return {.shape = std::move(shape), .listed_sources = std::move(sources)};
}

}  // namespace slicecheck::reference
