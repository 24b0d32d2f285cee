// Gradient.
#include "harness/generate/enumeration.h"
#include "harness/generate/speller.h"
#include "harness/generate/value_tensor.h"
#include "harness/generate/variation.h"
#include "harness/model/dialects.h"

namespace slicecheck {
namespace {

// StridedSliceGrad has TensorFlow's lists.
Call gradient_leading(const Call& call) {
  return forward_slice(call, call.dialect == Dialect::kCann ? Dialect::kTf : call.dialect);
}

Call gradient_of(Call call, const Call& forward) {
  call.shape = forward.shape;
  call.slice = forward.slice;
  call.value = {output_shape(reference::resolve(forward).selection)};
  return call;
}

void draw_gradient(Rng& rng, Call& call, const Sizing& sizing) {
  Call forward = gradient_leading(call);
  kSliceOperation.draw(rng, forward, sizing);
  call = gradient_of(call, forward);
  if (rng.percent(20)) draw_value_view(rng, call);
}

DrawShares gradient_shares(Dialect /*dialect*/, const Sizing& /*sizing*/) { return {14, 0, 0, 0, 10}; }

void mutate_gradient(Rng& rng, Call& call) {
  if (call.dialect == Dialect::kCann && rng.percent(3)) {
    call.slice.axes = numbers_below(std::ssize(call.slice.begin));
    return;
  }
  if (rng.percent(50)) return misshape_value(rng, call);
  edit_leading(call, [&](Call& leading) { mutate_slice(rng, leading); });
}

void change_gradient(Rng& rng, Call& call) {
  if (rng.percent(20)) return draw_value_view(rng, call);
  edit_leading(call, [&](Call& leading) { change_slice(rng, leading); });
}

void shrink_gradient(Shrinker& shrinker) {
  shrinker.shrink_leading();
  shrink_value_tensor(shrinker);
}

bool translate_gradient(const Call& from, const Ruling& ruling, Call& to) {
  Call forward = gradient_leading(to);
  if (!spell(with_plain_steps(ruling.selection), forward)) return false;
  to.slice = forward.slice;
  to.value = from.value;
  return true;
}

void enumerate_gradients(const SmallScope& scope, Enumeration& all) {
  for (const Call& bare : scope.calls) {
    all.add([bare](Digits& digits) {
      Call forward = gradient_leading(bare);
      respell(choose_ranges(digits, bare.shape, grammar_of(bare.dialect).backward), forward.dialect, nullptr, forward);
      return gradient_of(bare, forward);
    });
  }
  all.description.push_back("gradients in " + scope.names + ": every choice of ranges, plainly spelled");
}

Call gradient_along_row(Dialect dialect, Dtype dtype, const Row& row) {
  const Call call{Op::kGradient, dialect, dtype};
  const Call forward = gradient_leading(call);
  return gradient_of(call, kSliceOperation.along_row(forward.dialect, forward.dtype, row));
}

}  // namespace

const Operation kGradientOperation{draw_gradient,
                                   gradient_shares,
                                   mutate_gradient,
                                   change_gradient,
                                   shrink_gradient,
                                   translate_gradient,
                                   enumerate_gradients,
                                   gradient_along_row,
                                   gradient_leading,
                                   take_forward_slice,
                                   60};

}  // namespace slicecheck
