#include "harness/worker/recorder.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "harness/execute/trial.h"
#include "harness/worker/protocol.h"

namespace slicecheck {
namespace {

Outcome no_answer(Verdict verdict, std::string why) { return {.verdict = verdict, .evidence = {{"", std::move(why)}}}; }

class Recorder {
 public:
  Recorder(Trial& trial, int mode) : trial_(trial), mode_(mode) {}

  // Gives the case its `expect`, if the outcome is a pass.
  Outcome record(Case& c) {
    c.expect.reset();
    if (is_huge(c.call)) return no_answer(Verdict::kUnsupported, "the limit on a recorded case's buffer is 2 GiB");
    if (Outcome first = run(c, 0); first.verdict != Verdict::kUnspecified || first.digest == 0) {
      if (first.reason == kShapeOnlyReason) return no_answer(Verdict::kUnsupported, "the mode gives only a shape");
      c.expect = Expect{.error = true};
      return first.verdict == Verdict::kUnspecified ? Outcome{} : first;
    }
    if (Outcome read = has_scalar(c.call.op) ? read_fill(c) : read_slice(c); read.verdict != Verdict::kPass)
      return read;
    // The answer must hold for the case's own data and for its complement, or it is no copy and no fill.
    for (int data_pattern = 0; data_pattern < (c.data.is_given() ? 1 : 2); ++data_pattern) {
      Outcome outcome = run(c, data_pattern);
      if (outcome.verdict == Verdict::kMismatch && outcome.evidence.empty())
        return has_scalar(c.call.op) ? no_answer(Verdict::kMismatch, "it does not write one value to every element")
                                     : not_a_copy();
      if (outcome.verdict != Verdict::kPass) return outcome;
    }
    return {};
  }

 private:
  static Outcome not_a_copy() { return no_answer(Verdict::kMismatch, "its output is not a copy of input elements"); }

  // With the ruling left open, a call is held to the case's `expect` alone.
  Outcome run(const Case& c, int data_pattern) {
    Answer answer(c, reference::unspecified({}, {}), false);
    if (c.expect && !padding_.lower.empty()) {
      answer.padding = padding_;
      answer.padded_shape = padded_shape(answer.shape, padding_);
    }
    return trial_.run(c, c.call, answer, {GuardSide::kBack, data_pattern, mode_});
  }

  Outcome read_fill(Case& c) {
    if (element_count(c.call.shape) == 0) return no_answer(Verdict::kUnsupported, "an empty target shows no value");
    c.expect = Expect{.element = trial_.filled()};
    return {};
  }

  Outcome read_slice(Case& c) {
    Ints& shape = c.expect.emplace(Expect{.shape = trial_.output_shape()}).shape;
    if (const auto& given = c.call.slice.padding) {
      if (given->lower.size() != shape.size() || given->upper.size() != shape.size())
        return no_answer(Verdict::kUnsupported, "the padding has another rank than its output");
      padding_ = *given;
      for (size_t axis = 0; axis < shape.size(); ++axis) {
        for (int64_t* border : {&padding_.lower[axis], &padding_.upper[axis]}) {
          *border = std::abs(*border);
          shape[axis] -= *border;
        }
      }
    }
    double elements = 1;
    for (const int64_t dim : shape) elements *= static_cast<double>(dim);
    if (std::ranges::any_of(shape, [](int64_t dim) { return dim < 0; }) || elements > kMaxTensorBytes)
      return no_answer(Verdict::kMismatch, "no tensor has the shape that it gives");
    return elements > kLongestRecordedTake ? Outcome{} : read_take(c);
  }

  // The later data patterns spell each element's position, a digit each. Where a view overlaps itself a position has
  // several elements, so those digits are read off a dense input. A target keeps its view, which decides its result.
  Outcome read_take(Case& c) {
    Case probe{.call = c.call, .expect = c.expect};
    if (!is_in_place(c.call.op) && probe.call.view && overlaps(input_layout(probe.call))) probe.call.view.reset();
    if (reference::ValueTensor& value = probe.call.value; value.view && overlaps(layout_of(value.shape, value.view)))
      value.view.reset();
    const Inputs inputs = inputs_of(probe.call);
    const int64_t width = width_bytes(c.call.dtype), digit_bytes = std::min<int64_t>(width, 4);
    const int64_t digit_bits = c.call.dtype == Dtype::kBool ? 1 : 8 * digit_bytes;
    Ints take(element_count(c.expect->shape));
    std::vector<bool> is_zero(take.size(), true);  // a copy is not, under both the data and its complement
    for (int data_pattern = 0; data_pattern < InputData::data_pattern_count(probe, inputs.elements) && !take.empty();
         ++data_pattern) {
      if (Outcome outcome = run(probe, data_pattern); outcome.verdict != Verdict::kPass) return outcome;
      for (int64_t i = 0; i < std::ssize(take); ++i) {
        const uint8_t* element = trial_.output_element(i);
        is_zero[i] = is_zero[i] && std::count(element, element + width, 0) == width;
        int64_t digit = 0;
        std::memcpy(&digit, element, digit_bytes);
        if (data_pattern >= 2) take[i] |= digit << (digit_bits * (data_pattern - 2));
      }
    }
    const bool has_views = probe.call.view || probe.call.value.view;
    std::vector<int32_t> numbers(has_views ? inputs.elements : 0, -1);
    int32_t next = 0;
    const auto count = [&](int64_t position) { numbers[position] = next++; };
    if (has_views && has_input(c.call.op)) for_each_position(inputs.tensor, count);
    if (has_views && inputs.value && !c.call.value.index) for_each_position(*inputs.value, count);
    for (size_t i = 0; i < take.size(); ++i) {
      const int64_t position = take[i];
      if (is_zero[i] && c.call.op != Op::kSlice) {
        take[i] = reference::kZero;
      } else if (position >= inputs.elements || (has_views && numbers[position] < 0)) {
        return not_a_copy();
      } else if (has_views) {
        take[i] = numbers[position];
      }
    }
    c.expect->take = std::move(take);
    return {};
  }

  Trial& trial_;
  int mode_;
  reference::Padding padding_;
};

}  // namespace

Json answer_for_record(Case c, int mode, const slicecheck_backend& backend, Heartbeat& heartbeat) {
  static Trial trial(backend, heartbeat);
  Outcome outcome = Recorder(trial, mode).record(c);
  if (!outcome.reason.empty()) outcome.evidence = {{"", std::string(outcome.reason)}};
  Json reply = outcome;
  if (outcome.verdict == Verdict::kPass) reply["answered"] = case_to_json({.call = c.call, .expect = c.expect});
  return reply;
}

}  // namespace slicecheck
