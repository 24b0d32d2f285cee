// Chain.
#include "harness/generate/edit.h"
#include "harness/generate/enumeration.h"
#include "harness/generate/speller.h"
#include "harness/generate/variation.h"
#include "harness/ops/chain/steps.h"

namespace slicecheck {
namespace {

DrawShares chain_shares(Dialect dialect, const Sizing& /*sizing*/) {
  return {dialect == Dialect::kNumpy ? 14U : 8U, 8, dialect == Dialect::kTorch ? 4U : 35U, 20, 5};
}

bool starts_with_slice(const Call& call) { return !call.steps.empty() && call.steps[0].kind == Step::Kind::kSlice; }

// With no first slice it takes all of the input, and its arguments do not come back.
Call chain_leading(const Call& call) {
  if (!starts_with_slice(call)) return {.dtype = call.dtype, .shape = call.shape, .view = call.view};
  return {Op::kSlice, call.dialect, call.dtype, call.shape, call.view, call.steps[0].slices[0]};
}

void refit_chain(Call& call, const Call& leading) {
  Call other{Op::kChain, call.dialect, call.dtype, leading.shape, leading.view};
  if (starts_with_slice(call)) other.steps = {{Step::Kind::kSlice, {leading.slice}}};
  append_refitted(other, call, other.steps.size());
  if (!other.steps.empty() || call.steps.empty()) call = std::move(other);
}

// Of one of the slices that are steps of their own.
void edit_some_slice(Rng& rng, Call& call, void (&change)(Rng&, Call&)) {
  const Ruling ruling = reference::resolve(call);
  std::vector<size_t> slices;
  for (size_t i = 0; i < ruling.steps.size(); ++i) {
    if (call.steps[i].kind == Step::Kind::kSlice) slices.push_back(i);
  }
  if (slices.empty()) return;
  const size_t at = rng.from(slices);
  Call slice = slice_in_chain(call, shape_before(call, ruling, at), call.steps[at].slices[0]), other = call;
  change(rng, slice);
  other.steps.resize(at + 1);
  other.steps[at].slices = {slice.slice};
  append_refitted(other, call, at + 1);
  if (has_parts_in_limits(other)) call = std::move(other);
}

// Steps other than slices are broken only in NumPy's own dialect.
void mutate_chain(Rng& rng, Call& call) {
  if (call.dialect != Dialect::kNumpy || call.steps.empty() || rng.percent(50))
    return edit_some_slice(rng, call, mutate_slice);
  Step& step = call.steps[rng.below(call.steps.size())];
  if (step.kind == Step::Kind::kConcat) step.axis += 1;
  if (step.lower.size() > 1 && step.lower.size() < kMaxRank) {
    step.lower.push_back(1);
    step.upper.push_back(0);
  }
  if (!step.numbers.empty()) step.numbers[rng.below(step.numbers.size())] += 1;
  if (step.kind == Step::Kind::kSlice) {
    using enum Step::Kind;
    step = {.kind = rng.one_of<Step::Kind>({kTranspose, kFlip, kReshape, kExpand}), .numbers = {rng.between(2, 9)}};
  }
}

void change_chain(Rng& rng, Call& call) {
  const size_t how = rng.below(10);
  if (how < 5) return edit_some_slice(rng, call, change_slice);
  // A step gives way to another, or gets one before it.
  const size_t at = rng.below(call.steps.size() + 1);
  Call other = call;
  other.steps.resize(at);
  if (!reference::resolve(other).valid()) return;
  draw_further_step(rng, other);
  append_refitted(other, call, how < 8 ? at + 1 : at);
  if (!other.steps.empty()) call = std::move(other);
}

bool translate_chain(const Call& from, const Ruling& ruling, Call& to) {
  to.steps = from.steps;
  for (size_t i = 0; i < to.steps.size(); ++i) {
    for (size_t part = 0; part < to.steps[i].slices.size(); ++part) {
      Call slice = slice_in_chain(to, shape_before(from, ruling, i));
      if (!spell(with_plain_steps(ruling.steps[i].selections[part]), slice)) return false;
      to.steps[i].slices[part] = std::move(slice.slice);
    }
  }
  return true;
}

void append_slice(Call& call, const Ints& shape, const Selection& selection) {
  Call slice = slice_in_chain(call, shape);
  if (spell(selection, slice)) call.steps.push_back({Step::Kind::kSlice, {slice.slice}});
}

void enumerate_chains(const SmallScope& scope, Enumeration& all) {
  for (const Call& bare : scope.calls) {
    const Grammar& grammar = grammar_of(bare.dialect);
    if (std::ssize(bare.shape) < grammar.min_rank) continue;
    all.add([bare, backward = grammar.backward](Digits& digits) {
      Call call = bare;
      const Selection first = choose_ranges(digits, bare.shape, backward);
      const Ints between = output_shape(first);
      Selection second = choose_ranges(digits, bare.shape, backward);
      for (size_t axis = 0; axis < second.size(); ++axis)
        second[axis] = placed(second[axis], second[axis].count, lowest_of(second[axis]), between[axis]);
      append_slice(call, bare.shape, first);
      if (!call.steps.empty()) append_slice(call, between, second);
      return call;
    });
  }
  all.description.push_back("chains in " + scope.names + ": every slice of every slice, as plainly spelled ranges");
}

Call chain_along_row(Dialect dialect, Dtype dtype, const Row& row) {
  const Call slice = kSliceOperation.along_row(dialect, dtype, row);
  Call call{Op::kChain, dialect, dtype, slice.shape};
  call.steps = {{Step::Kind::kSlice, {slice.slice}}};
  return call;
}

}  // namespace

const Operation kChainOperation{draw_chain,
                                chain_shares,
                                mutate_chain,
                                change_chain,
                                shrink_chain,
                                translate_chain,
                                enumerate_chains,
                                chain_along_row,
                                chain_leading,
                                refit_chain,
                                35};

}  // namespace slicecheck
