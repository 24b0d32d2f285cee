#include "harness/judge/judge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <ranges>
#include <span>

#include "harness/generate/translate.h"
#include "reference/fill/number.h"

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
  const reference::Number value = decode(dtype, element);
  const auto re = static_cast<double>(value.re), im = static_cast<double>(value.im);
  const std::string number = is_complex(dtype)   ? fmt::format("{}{:+}i", re, im)
                             : is_integer(dtype) ? fmt::format("{:.0f}", value.re)
                                                 : fmt::to_string(re);
  return fmt::format("{}, which is {}", bits_text(dtype, element), number);
}

std::string subscript(const Ints& shape, int64_t number) {
  Ints index(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; number /= shape[axis]) index[axis] = number % shape[axis];
  return shape.empty() ? "[()]" : fmt::to_string(index);
}

std::string place_text(const Call& call, const reference::Layout& input, int64_t position) {
  int64_t number = 0, found = -1;
  for_each_position(input, [&](int64_t at) {
    if (at == position && found < 0) found = number;
    ++number;
  });
  return found < 0 ? fmt::format("element {} of the buffer, outside the view", position)
                   : "input" + subscript(call.shape, found);
}

}  // namespace

std::vector<std::string> names_in(const char* const* list) {
  std::vector<std::string> names;
  for (; list != nullptr && *list != nullptr; ++list) names.emplace_back(*list);
  return names;
}

Judge::Judge(const slicecheck_backend& backend, Pulse& pulse, const std::vector<std::string>& modes)
    : backend_(backend), pulse_(pulse), trial_(backend, pulse) {
  const std::vector<std::string> own = names_in(backend.modes);
  const bool all = std::ranges::find_first_of(own, modes) == own.end();
  for (size_t mode = 0; mode < std::max<size_t>(own.size(), 1); ++mode) {
    if (all || std::ranges::count(modes, own[mode]) > 0) modes_.push_back(static_cast<int>(mode));
  }
}

template <class RunMode>
Outcome Judge::in_each_mode(const Case& c, const Ruling& ruling, RunMode run) {
  const bool slice = c.call.op == Op::kSlice;
  const DialectSet native = slice ? backend_.slice_dialects : backend_.fill_dialects;
  DialectSet targets = slice ? backend_.translated_slice_dialects : backend_.translated_fill_dialects;
  if (targets.none()) targets = native;
  if (targets.none()) return unsupported(slice ? "it has no slice" : "it has no fill");
  if (backend_.dtypes != 0 && !DtypeSet(backend_.dtypes)[ordinal(c.call.dtype)])
    return unsupported("it lacks the dtype");

  const bool translated = !native[ordinal(c.call.dialect)];
  if (translated) {
    translation_.reset();
    if (!ruling.valid() || validity_of(c, ruling) != Validity::kValid)
      return unsupported("only a valid case can be translated");
    for (size_t dialect = 0; dialect < kDialectCount && !translation_; ++dialect) {
      if (targets[dialect]) translation_ = translate(c.call, ruling, static_cast<Dialect>(dialect));
    }
    if (!translation_) return unsupported("there is no exact translation");
  }

  pulse_.translated = translated;
  const Answer answer(c, ruling, translated);
  // A case passes if some mode ran it and none failed. The first mode to fail speaks for it.
  Outcome outcome = unsupported({});
  uint32_t failed_modes = 0;
  uint64_t paths = 0;
  for (const int mode : modes_) {
    Outcome next = run(translated ? *translation_ : c.call, answer, mode);
    if (is_finding(next.verdict)) failed_modes |= 1U << mode;
    paths |= trial_.paths();
    if (outcome.verdict == Verdict::kUnsupported || (is_finding(next.verdict) && !is_finding(outcome.verdict)))
      outcome = std::move(next);
  }
  outcome.translated = translated;
  outcome.failed_modes = failed_modes;
  outcome.paths = paths;
  return outcome;
}

Outcome Judge::check(const Case& c, const Ruling& ruling, Side side) {
  return in_each_mode(c, ruling, [&](const Call& call, const Answer& answer, int mode) {
    return trial_.run(c, call, answer, {side, 0, mode});
  });
}

Outcome Judge::model(const Case& c, const Ruling& ruling, std::vector<ModelledCall>& calls) {
  return in_each_mode(c, ruling, [&](const Call& call, const Answer& answer, int mode) {
    Outcome outcome = trial_.run(c, call, answer, {Side::kFront, 0, mode});
    if (outcome.verdict == Verdict::kPass && trial_.model().cores > 0)
      calls.push_back({mode, trial_.paths(), trial_.model()});
    return outcome;
  });
}

Outcome Judge::examine(const Case& c, const Ruling& ruling) {
  return in_each_mode(c, ruling, [&](const Call& call, const Answer& answer, int mode) {
    // Both guards come first: a stray read is a wrong element beside one of them and a fault beside the other.
    Outcome front = trial_.run(c, call, answer, {Side::kFront, 0, mode});
    Setting setting{Side::kBack, 0, mode};
    Outcome outcome = trial_.run(c, call, answer, setting);
    if (front.verdict > outcome.verdict && is_finding(front.verdict)) {
      setting.side = Side::kFront;
      outcome = trial_.run(c, call, answer, setting);
      if (!is_finding(outcome.verdict)) return front;
    }
    const int coats = InputData::coat_count(c, reference::buffer_elements(answer.input));
    while (outcome.verdict == Verdict::kPass && answer.validity == Validity::kValid && setting.coat + 1 < coats) {
      ++setting.coat;
      outcome = trial_.run(c, call, answer, setting);
    }
    if (outcome.verdict == Verdict::kMismatch && outcome.evidence.empty())
      outcome.evidence = explain_wrong_element(c, call, answer, setting);
    if (outcome.verdict == Verdict::kUnspecified) {
      const std::string gives = call.op == Op::kFill ? "fills with " + value_text(call.dtype, trial_.filled())
                                                     : fmt::format("gives shape {}", trial_.output_shape());
      outcome.evidence = {{"answer", outcome.digest == 0 ? "rejects it" : gives}};
    }
    return outcome;
  });
}

Evidence Judge::explain_wrong_element(const Case& c, const Call& call, const Answer& answer, Setting setting) {
  const Difference difference = trial_.difference();
  const bool fill = call.op == Op::kFill;
  const std::string wrong = fmt::format("{} of {} elements, first at {}{}", difference.wrong, difference.total,
                                        fill ? "target" : "output", subscript(answer.shape, difference.first));
  if (fill) {
    const int64_t width = width_bytes(call.dtype);
    const bool unchanged = std::memcmp(difference.got.data(), trial_.input() + difference.position * width, width) == 0;
    return {{"wrong", wrong},
            {"expected", value_text(call.dtype, difference.expected)},
            {"got", unchanged ? bits_text(call.dtype, difference.got) + ", never written"
                              : value_text(call.dtype, difference.got)}};
  }
  return {{"wrong", wrong},
          {"expected", fmt::format("{}, {}", bits_text(call.dtype, difference.expected),
                                   place_text(call, answer.input, difference.position))},
          {"got", fmt::format("{}, {}", bits_text(call.dtype, difference.got),
                              trace(c, call, answer, setting, difference.first))}};
}

// Finds the input element that matches this output element under every coat.
std::string Judge::trace(const Case& c, const Call& call, const Answer& answer, Setting setting, int64_t number) {
  const int64_t width = width_bytes(call.dtype), elements = reference::buffer_elements(answer.input);
  std::vector<bool> matches(elements, true);
  bool written = false;
  for (setting.coat = 0; setting.coat < InputData::coat_count(c, elements); ++setting.coat) {
    trial_.run(c, call, answer, setting);
    const uint8_t* got = trial_.output_element(number);
    if (got == nullptr) return "and the call does not repeat";
    written = written || std::count(got, got + width, kCanary) < width;
    for (int64_t at = 0; at < elements; ++at)
      matches[at] = matches[at] && std::memcmp(trial_.input() + at * width, got, width) == 0;
  }
  const auto source = std::find(matches.begin(), matches.end(), true);
  if (source != matches.end()) return place_text(call, answer.input, source - matches.begin());
  return written ? "not a copy of any input element" : "never written";
}

}  // namespace slicecheck
