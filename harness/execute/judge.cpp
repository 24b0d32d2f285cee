#include "harness/execute/judge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <ranges>
#include <span>
#include <utility>

#include "harness/casefile/case_json.h"
#include "harness/execute/sparse_check.h"
#include "harness/generate/admit.h"

namespace slicecheck {
namespace {

Outcome unsupported(std::string_view reason) { return {.verdict = Verdict::kUnsupported, .reason = reason}; }

// The bits as one number, or two for a complex type.
std::string bits_text(Dtype dtype, const Element& element) {
  const size_t width = width_bytes(part_of(dtype));
  const auto part = [&](size_t i) {
    return fmt::format("0x{:02x}", fmt::join(std::span(element).subspan(i * width, width) | std::views::reverse, ""));
  };
  return is_complex(dtype) ? fmt::format("({}, {})", part(0), part(1)) : part(0);
}

std::string value_text(Dtype dtype, const Element& element) {
  return fmt::format("{}, which is {}", bits_text(dtype, element), number_text(dtype, element));
}

std::string place_text(const Call& call, const Inputs& inputs, int64_t position) {
  if (position == reference::kZero) return "a zero";
  const bool is_value = position >= inputs.tensor_elements;
  const reference::Layout& layout = is_value ? inputs.value.value() : inputs.tensor;
  const std::optional<int64_t> found = number_at(layout, position);
  if (!found) {
    return fmt::format("element {} of the {}buffer, outside the view",
                       position - (is_value ? inputs.tensor_elements : 0), is_value ? "value's " : "");
  }
  const std::string at = subscript(shape_of(layout), *found);
  return is_value ? "value" + at : is_in_place(call.op) ? "target" + at + " as it was" : "input" + at;
}

Limits limits_of(const slicecheck_limits& given) {
  const auto or_none = [](int64_t limit, int64_t none) { return limit > 0 ? limit : none; };
  const auto takes = [&](slicecheck_refusal refusal) { return (given.refusals & refusal) == 0; };
  return {.min_rank = given.min_rank,
          .max_rank = or_none(given.max_rank, kMaxRank),
          .max_elements = or_none(given.max_elements, INT64_MAX),
          .max_step = or_none(given.max_step, INT64_MAX),
          .negative_steps = takes(SLICECHECK_NO_NEGATIVE_STEPS),
          .views = takes(SLICECHECK_NO_VIEWS),
          .negative_strides = takes(SLICECHECK_NO_NEGATIVE_STRIDES),
          .empty = takes(SLICECHECK_NO_EMPTY),
          .invalid = takes(SLICECHECK_NO_INVALID),
          .int64_indices = takes(SLICECHECK_NO_INT64_INDICES),
          .disputed = takes(SLICECHECK_NO_DISPUTED),
          .nan_payloads = takes(SLICECHECK_NO_NAN_PAYLOADS),
          .conversions = takes(SLICECHECK_NO_CONVERSIONS),
          .broadcasts = takes(SLICECHECK_NO_BROADCASTS),
          .aliases = takes(SLICECHECK_NO_ALIASES),
          .huge = takes(SLICECHECK_NO_HUGE) && given.slow_calls < 2};
}

}  // namespace

std::vector<std::string> names_in(const char* const* list) {
  std::vector<std::string> names;
  for (; list != nullptr && *list != nullptr; ++list) names.emplace_back(*list);
  return names;
}

Capabilities capabilities_of(const slicecheck_backend& backend) {
  Capabilities capabilities{.dtypes = backend.dtypes != 0 ? DtypeSet(backend.dtypes) : ~DtypeSet(),
                            .limits = limits_of(backend.limits),
                            .slow_calls = backend.limits.slow_calls != 0};
  for (size_t op = 0; op < kOpCount; ++op) {
    capabilities.native_by_op[op] = backend.*kEntryPoints[op].dialects;
    capabilities.translated_by_op[op] = backend.*kEntryPoints[op].translated_dialects;
  }
  for (size_t mode = 0; backend.mode_limits != nullptr && mode < names_in(backend.modes).size(); ++mode)
    capabilities.mode_limits.push_back(limits_of(backend.mode_limits[mode]));
  return capabilities;
}

uint32_t chosen_modes(const std::vector<std::string>& own, const std::vector<std::string>& named) {
  const bool all = std::ranges::find_first_of(own, named) == own.end();
  uint32_t modes = own.empty() ? 1 : 0;
  for (size_t mode = 0; mode < own.size(); ++mode)
    modes |= all || std::ranges::count(named, own[mode]) > 0 ? 1U << mode : 0;
  return modes;
}

Judge::Judge(const slicecheck_backend& backend, Heartbeat& heartbeat, const std::vector<std::string>& modes)
    : capabilities_(capabilities_of(backend)),
      compiles_(backend.limits.slow_calls > 1),
      heartbeat_(heartbeat),
      trial_(backend, heartbeat),
      modes_(members_of(chosen_modes(names_in(backend.modes), modes))) {}

void Judge::report(Outcome& outcome, int mode) {
  outcome.mode = static_cast<uint8_t>(mode);
  outcome.translated = heartbeat_.translated;
  if (observer_) observer_(outcome);
}

bool Judge::takes_sparse(const Call& call, int mode) {
  if (heartbeat_.only_dense || !capabilities_.limits.huge ||
      (!capabilities_.mode_limits.empty() && !capabilities_.mode_limits[mode].huge))
    return false;
  const auto [known, is_new] = takes_sparse_.try_emplace({call.op, mode});
  if (is_new) {
    heartbeat_.wants_dense = true;
    known->second = takes_sparse_inputs(trial_, capabilities_, call, mode);
    heartbeat_.wants_dense = false;
  }
  return known->second;
}

template <class RunMode>
Outcome Judge::in_each_mode(const Case& c, const Ruling& ruling, RunMode run, uint32_t modes) {
  const Admission admission = admit(capabilities_, c, ruling);
  if (!admission.refusal.empty()) return unsupported(admission.refusal);
  const bool translated = heartbeat_.translated = admission.translation.has_value();
  const Call& call = translated ? *admission.translation : c.call;
  const std::optional<SparsePart> part = sparse_part(c, ruling);
  std::optional<Answer> answer;
  Outcome outcome = unsupported({});
  uint32_t failed_modes = 0;
  uint64_t paths = 0;
  for (const int mode : modes_) {
    if ((modes >> mode & 1U) == 0) continue;
    const Limits* own = capabilities_.mode_limits.empty() ? nullptr : &capabilities_.mode_limits[mode];
    std::string_view refusal =
        own == nullptr ? "" : broken_limit(*own, call, translated ? reference::resolve(call) : ruling);
    const bool is_sparse = part && refusal.empty() && takes_sparse(call, mode);
    if (part && refusal.empty() && !is_sparse && is_huge(call)) refusal = kCopiesInputReason;
    const auto run_as = [&](bool sparse) {
      if (!answer || answer->sparse.has_value() != sparse)
        answer.emplace(c, ruling, translated, sparse ? part : std::nullopt);
      answer->any_nan = !capabilities_.limits.nan_payloads || (own != nullptr && !own->nan_payloads);
      heartbeat_.passed_calls = 0;
      return run(call, *answer, mode);
    };
    Outcome next = refusal.empty() ? run_as(is_sparse) : unsupported(refusal);
    if (is_sparse && next.reason == kCopiesInputReason && !is_huge(call)) next = run_as(false);
    if (refusal.empty()) paths |= next.paths = trial_.paths();
    report(next, mode);
    if (is_finding(next.verdict)) failed_modes |= 1U << mode;
    if (outranks(next.verdict, outcome.verdict)) outcome = std::move(next);
  }
  outcome.failed_modes = failed_modes;
  outcome.paths = paths;
  return outcome;
}

Outcome Judge::call_once(const Case& c, const Call& call, const Answer& answer, Setting setting, bool traced) {
  Outcome outcome = trial_.run(c, call, answer, setting);
  outcome.side = setting.side;
  outcome.data_pattern = static_cast<uint8_t>(setting.data_pattern);
  if (traced && outcome.wrong.count > 0)
    outcome.evidence = explain_wrong_element(c, call, answer, setting, Difference(trial_.difference()));
  return outcome;
}

// Two bytes are equal once in 256, and two bools once in 2. All the digits of their positions never are.
Outcome Judge::call_told_apart(const Case& c, const Call& call, const Answer& answer, Setting& setting, bool traced) {
  Outcome outcome = call_once(c, call, answer, setting, traced);
  if (compiles_ || answer.validity != Validity::kValid || has_scalar(call.op) || width_bytes(call.dtype) > 1)
    return outcome;
  const int data_patterns = InputData::data_pattern_count(c, answer.inputs.elements);
  for (int data_pattern = 2; outcome.verdict == Verdict::kPass && data_pattern < data_patterns; ++data_pattern) {
    setting.data_pattern = data_pattern;
    outcome = call_once(c, call, answer, setting, traced);
  }
  return outcome;
}

Outcome Judge::check(const Case& c, const Ruling& ruling, GuardSide side, uint32_t modes, bool traced, bool rare) {
  const auto run = [&](const Call& call, const Answer& answer, int mode) {
    Setting setting{side, 0, mode};
    return rare ? call_told_apart(c, call, answer, setting, traced) : call_once(c, call, answer, setting, traced);
  };
  return in_each_mode(c, ruling, run, modes);
}

// A read out of bounds is a wrong element beside one guard and a fault beside the other. So a wrong element meets both,
// and the verdict does not depend on which came first.
Outcome Judge::retried(const Case& c, const Call& call, const Answer& answer, Setting setting, Outcome first) {
  report(first, setting.mode);
  if (first.wrong.count > 0) {
    Outcome other = call_once(
        c, call, answer,
        {setting.side == GuardSide::kBack ? GuardSide::kFront : GuardSide::kBack, setting.data_pattern, setting.mode});
    if (other.verdict == Verdict::kOutOfBounds) return other;
    if (other.wrong.count > 0) first.repeat = Retry::kFailed;
  }
  if (first.repeat == Retry::kUntried)
    first.repeat = is_finding(call_once(c, call, answer, setting).verdict) ? Retry::kFailed : Retry::kPassed;
  return first;
}

Outcome Judge::screen(const Case& c, const Ruling& ruling, std::optional<GuardSide> side, uint32_t modes, bool rare) {
  const auto run = [&](const Call& call, const Answer& answer, int mode) {
    Setting setting{side.value_or(GuardSide::kBack), 0, mode};
    Outcome outcome = rare ? call_told_apart(c, call, answer, setting) : call_once(c, call, answer, setting);
    if (!side && !is_finding(outcome.verdict) && outcome.verdict != Verdict::kNotJudged) {
      setting = {GuardSide::kFront, 0, mode};
      outcome = call_once(c, call, answer, setting);
    }
    if (is_finding(outcome.verdict) && !compiles_) outcome = retried(c, call, answer, setting, std::move(outcome));
    return outcome;
  };
  return in_each_mode(c, ruling, run, modes);
}

Outcome Judge::run_aligned(const Case& c, const Ruling& ruling, int threads, std::vector<ModelledCall>& calls) {
  return in_each_mode(c, ruling, [&](const Call& call, const Answer& answer, int mode) {
    Outcome outcome = call_once(c, call, answer, {GuardSide::kFront, 0, mode, threads}, true);
    if (outcome.verdict == Verdict::kPass) calls.push_back({mode, trial_.paths(), trial_.model()});
    return outcome;
  });
}

Outcome Judge::run_all_patterns(const Case& c, const Ruling& ruling, uint32_t modes) {
  int64_t earlier_failure = -1;
  Observer observer = std::exchange(observer_, nullptr);  // the earlier calls are not judged
  for (int64_t i = 0; i < std::ssize(c.earlier); ++i) {
    const Case& earlier = c.earlier[i];
    const bool failed = is_finding(check(earlier, reference::resolve(earlier.call), GuardSide::kBack).verdict);
    if (failed && earlier_failure < 0) earlier_failure = i;
  }
  observer_ = std::move(observer);
  Outcome outcome = run_all_patterns_alone(c, ruling, modes);
  outcome.earlier_failure = earlier_failure;
  return outcome;
}

Outcome Judge::run_all_patterns_alone(const Case& c, const Ruling& ruling, uint32_t modes) {
  const auto run = [&](const Call& call, const Answer& answer, int mode) {
    // Both guards come first: a read out of bounds is a wrong element beside one of them and a fault beside the other.
    Setting setting{GuardSide::kBack, 0, mode};
    Outcome outcome = trial_.run(c, call, answer, setting);
    Difference difference = trial_.difference();
    const auto try_also = [&](Setting other) {
      if (is_finding(outcome.verdict)) report(outcome, mode);
      heartbeat_.passed_calls += is_finding(outcome.verdict) ? 0 : 1;
      Outcome next = trial_.run(c, call, answer, other);
      const bool is_out_of_bounds_read = outcome.wrong.count > 0 && next.verdict == Verdict::kOutOfBounds;
      if (!is_out_of_bounds_read && (!outranks(next.verdict, outcome.verdict) || next.verdict == outcome.verdict))
        return;
      outcome = std::move(next);
      outcome.passed_calls = heartbeat_.passed_calls;
      difference = trial_.difference();
      setting = other;
    };
    if (!is_finding(outcome.verdict) || outcome.wrong.count > 0) try_also({GuardSide::kFront, 0, mode});
    const int data_patterns = InputData::data_pattern_count(c, answer.inputs.elements);
    for (int data_pattern = 1;
         outcome.verdict == Verdict::kPass && answer.validity == Validity::kValid && data_pattern < data_patterns;
         ++data_pattern)
      try_also({GuardSide::kBack, data_pattern, mode});
    outcome.side = setting.side;
    outcome.data_pattern = static_cast<uint8_t>(setting.data_pattern);
    if (outcome.wrong.count > 0) {
      report(outcome, mode);
      outcome.evidence = explain_wrong_element(c, call, answer, setting, difference);
    }
    if (outcome.verdict == Verdict::kUnspecified) {
      const std::string gives = has_scalar(call.op) ? "fills with " + value_text(call.dtype, trial_.filled())
                                                    : fmt::format("gives shape {}", trial_.output_shape());
      outcome.evidence = {{"answer", outcome.digest == 0 ? "rejects it" : gives}};
    }
    return outcome;
  };
  return in_each_mode(c, ruling, run, modes);
}

Evidence Judge::explain_wrong_element(const Case& c, const Call& call, const Answer& answer, Setting setting,
                                      const Difference& difference) {
  const std::string first =
      answer.is_of_slice()
          ? subscript(call.shape,
                      number_at(answer.inputs.tensor, position_of(answer.target(), difference.first)).value())
          : subscript(answer.shape, difference.first);
  const std::string wrong = fmt::format("{} of {} elements, first at {}{}", difference.wrong.count,
                                        element_count(answer.shape), answer.in_place ? "target" : "output", first);
  if (answer.constant) {
    const bool unchanged = difference.got == trial_.input_under(c, answer, setting.data_pattern,
                                                                position_of(answer.target(), difference.first));
    return {{"wrong", wrong},
            {"expected", value_text(call.dtype, difference.expected)},
            {"got", unchanged ? bits_text(call.dtype, difference.got) + ", never written"
                              : value_text(call.dtype, difference.got)}};
  }
  return {{"wrong", wrong},
          {"expected", fmt::format("{}, {}", bits_text(call.dtype, difference.expected),
                                   place_text(call, answer.inputs, difference.position))},
          {"got",
           fmt::format("{}, {}", bits_text(call.dtype, difference.got), trace(c, call, answer, setting, difference))}};
}

// Finds the input element that matches this output element under every data pattern.
std::string Judge::trace(const Case& c, const Call& call, const Answer& answer, Setting setting,
                         const Difference& difference) {
  const int failed_data_pattern = setting.data_pattern;
  const int64_t width = width_bytes(call.dtype), elements = answer.inputs.elements;
  std::vector<std::pair<int64_t, std::vector<bool>>> matches;  // by stretch of the buffers, from its first position
  bool written = false, is_zero = true;
  for (setting.data_pattern = 0; setting.data_pattern < InputData::data_pattern_count(c, elements);
       ++setting.data_pattern) {
    trial_.run(c, call, answer, setting);
    const uint8_t* got = trial_.output_element(difference.first);
    if (got == nullptr ||
        (setting.data_pattern == failed_data_pattern && std::memcmp(got, difference.expected.data(), width) == 0))
      return "and the call does not repeat";
    written = written || std::count(got, got + width, kCanary) < width;
    is_zero = is_zero && std::count(got, got + width, 0) == width;
    if (setting.data_pattern == 0) {
      for (const auto& [begin, end] : trial_.input_ranges())
        matches.emplace_back(begin / width, std::vector((end - begin) / width, true));
    }
    for (auto& [first, matching] : matches) {
      for (int64_t at = 0; at < std::ssize(matching); ++at)
        matching[at] = matching[at] && std::memcmp(trial_.input() + (first + at) * width, got, width) == 0;
    }
  }
  for (const auto& [first, matching] : matches) {
    const auto source = std::find(matching.begin(), matching.end(), true);
    if (source != matching.end()) return place_text(call, answer.inputs, first + (source - matching.begin()));
  }
  if (is_zero && answer.listed_sources) return "a zero";
  return written ? "not a copy of any input element" : "never written";
}

}  // namespace slicecheck
