// Shrinks a chain: fewer steps, a smaller input, and simpler steps.
#include "harness/generate/edit.h"
#include "harness/generate/enumeration.h"
#include "harness/generate/speller.h"
#include "harness/ops/chain/steps.h"

namespace slicecheck {
namespace {

class ChainShrinker {
 public:
  explicit ChainShrinker(Shrinker& shrinker) : shrinker_(shrinker) {}

  void run() {
    for (size_t i = 0; i < call_.steps.size(); ++i) {
      if (i > 0) shrinker_.edit([&](Call& call) { call.steps.resize(i); });
      if (i > ruling_.steps.size()) continue;
      if (i > 0) start_at(i);
      if (call_.steps.size() > 1) replace(i, {});
      shrink_slices(i);
      shrink_numbers(i);
    }
    shrinker_.shrink_leading();
    for (size_t axis = 0; axis < call_.shape.size(); ++axis) {
      Call call = first_steps(0);
      Origins origins = numbers_below(std::ssize(call.shape));
      erase_axis(call, axis);
      erase_at(origins, axis);
      append_refitted(call, call_, 0, origins);
      shrinker_.offer(std::move(call));
    }
  }

 private:
  Call first_steps(size_t count) const {
    Call call = call_;
    call.steps.resize(count);
    return call;
  }

  // The input is what the earlier steps made.
  void start_at(size_t first) {
    Call call{Op::kChain, call_.dialect, call_.dtype, shape_before(call_, ruling_, first)};
    call.steps.assign(call_.steps.begin() + static_cast<ptrdiff_t>(first), call_.steps.end());
    shrinker_.offer(std::move(call));
  }

  void replace(size_t i, std::optional<Step> step) {
    Call call = first_steps(i);
    if (step) call.steps.push_back(*std::move(step));
    append_refitted(call, call_, i + 1);
    if (!call.steps.empty()) shrinker_.offer(std::move(call));
  }

  void edit_step(size_t i, const auto& change) {
    Step step = call_.steps[i];
    change(step);
    replace(i, std::move(step));
  }

  void shrink_slices(size_t i) {
    const Step& step = call_.steps[i];
    const Ints& shape = shape_before(call_, ruling_, i);
    for (size_t part = 0; part < step.slices.size(); ++part) {
      if (step.kind == Step::Kind::kConcat) replace(i, Step{Step::Kind::kSlice, {step.slices[part]}});
      if (step.slices.size() > 1) edit_step(i, [&](Step& fewer) { erase_at(fewer.slices, part); });
      for (const Case& simpler : smaller({slice_in_chain(call_, shape, step.slices[part])})) {
        if (simpler.call.shape == shape && !simpler.call.view)
          edit_step(i, [&](Step& other) { other.slices[part] = simpler.call.slice; });
      }
    }
    if (step.slices.size() < 2 || i >= ruling_.steps.size()) return;
    for (size_t at = 0; at < shape.size(); ++at) {  // joined slices change together
      edit_step(i, [&](Step& other) {
        for (size_t part = 0; part < step.slices.size(); ++part) {
          Selection selection = input_cuts(ruling_.steps[i].selections[part]);
          selection[at] = Cut::whole(shape[at]);
          Call slice = slice_in_chain(call_, shape, step.slices[part]);
          respell(selection, call_.dialect, nullptr, slice);
          other.slices[part] = slice.slice;
        }
      });
    }
  }

  void shrink_numbers(size_t i) {
    const Step& step = call_.steps[i];
    for (const auto list : {&Step::lower, &Step::upper, &Step::numbers}) {
      for (size_t at = 0; at < (step.*list).size(); ++at) {
        for (const int64_t less : towards((step.*list)[at], 0))
          edit_step(i, [&](Step& other) { (other.*list)[at] = less; });
      }
    }
    for (size_t at = 0; at < step.numbers.size(); ++at) {
      edit_step(i, [&](Step& other) { erase_at(other.numbers, at); });
      if (at == 0 || step.kind != Step::Kind::kReshape) continue;
      edit_step(i, [&](Step& other) {
        other.numbers[at] *= other.numbers[at - 1];
        erase_at(other.numbers, at - 1);
      });
    }
  }

  Shrinker& shrinker_;
  const Call& call_ = shrinker_.call();
  const Ruling& ruling_ = shrinker_.ruling();
};

}  // namespace

void shrink_chain(Shrinker& shrinker) { ChainShrinker(shrinker).run(); }

}  // namespace slicecheck
