#include <algorithm>

#include "harness/results/feature_list.h"

namespace slicecheck {

void add_steps(FeatureList& list, const Call& call, const Ruling& ruling) {
  using enum Step::Kind;
  constexpr std::array<std::string_view, reference::kStepNames.size()> kWords{
      "a slice", "a concat", "a pad", "a transpose", "a flip", "a reshape", "an expand"};
  const std::vector<Step>& steps = call.steps;
  // Whether the test holds for a valid step of this kind, given the shapes before and after it.
  const auto any = [&](Step::Kind kind, auto test) {
    for (size_t i = 0; i < ruling.steps.size(); ++i) {
      if (steps[i].kind == kind && test(steps[i], shape_before(call, ruling, i), ruling.steps[i].shape)) return true;
    }
    return false;
  };
  for (size_t kind = 0; kind < kWords.size(); ++kind)
    list.add(std::ranges::count(steps, static_cast<Step::Kind>(kind), &Step::kind) > 0, "a step is {}", kWords[kind]);
  for (const size_t least : {2, 3, 4}) list.add(steps.size() >= least, "there are at least {} steps", least);
  for (size_t first = 0; first < kWords.size(); ++first) {
    for (size_t second = 0; second < kWords.size(); ++second) {
      const auto in_turn = [&](const Step& a, const Step& b) {
        return ordinal(a.kind) == first && ordinal(b.kind) == second;
      };
      list.add(std::ranges::adjacent_find(steps, in_turn) != steps.end(), "{} comes right after {}", kWords[second],
               kWords[first]);
    }
  }
  for (const size_t least : {2, 3, 4}) {
    list.add(any(kConcat, [&](const Step& step, const Ints&, const Ints&) { return step.slices.size() >= least; }),
             "a concat joins at least {} slices", least);
  }
  list.add(
      any(kConcat, [](const Step& step, const Ints&, const Ints& after) { return step.axis + 1 == std::ssize(after); }),
      "a concat joins along the last axis");
  const auto keeps_shape = [](const Step&, const Ints& before, const Ints& after) { return before == after; };
  for (const Step::Kind kind : {kSlice, kConcat, kTranspose, kReshape})
    list.add(any(kind, keeps_shape), "{} keeps its input's shape", kWords[ordinal(kind)]);
  for (const auto& [border, words] : {std::pair(&Step::lower, "before"), {&Step::upper, "after"}}) {
    const auto pads = [border](const Step& step, const Ints& before, const Ints&) {
      return std::ranges::count(step.*border, 0) < std::ssize(before);
    };
    list.add(any(kPad, pads), "a pad adds zeros {} an axis", words);
  }
  const auto is_not_a_swap = [](const Step& step, const Ints&, const Ints&) {
    return std::ranges::any_of(step.numbers, [&](int64_t axis) { return step.numbers[step.numbers[axis]] != axis; });
  };
  list.add(any(kTranspose, is_not_a_swap), "a transpose is not its own inverse");
  list.add(ruling.valid() && !steps.empty() && shape_before(call, ruling) == call.shape,
           "the chain's result has its input's shape");
}

}  // namespace slicecheck
