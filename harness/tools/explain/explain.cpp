#include "harness/tools/explain/explain.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "harness/casefile/case_json.h"
#include "harness/casefile/index_text.h"
#include "harness/execute/answer.h"
#include "harness/model/dialects.h"
#include "harness/report/finding_text.h"

namespace slicecheck {
namespace {

using Lines = std::vector<std::string>;

std::string section(std::string_view caption, const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text += captioned(text.empty() ? caption : "", line);
  return text;
}

std::string element_text(Dtype dtype, const Element& element) {
  return fmt::format("{} (bytes {})", number_text(dtype, element), hex(std::span(element).first(width_bytes(dtype))));
}

std::string answer_text(const Call& call, const Expect& answer) {
  if (answer.error) return "a rejection";
  return has_scalar(call.op) ? element_text(call.dtype, answer.element) : fmt::format("shape {}", answer.shape);
}

std::string ruling_text(const Call& call, const Ruling& ruling) {
  if (ruling.validity == Validity::kInvalid) return "invalid: the call must be rejected";
  if (!ruling.valid())
    return "unspecified: any answer or a rejection will do, but no crash, hang or access out of bounds";
  if (has_scalar(call.op)) return "valid: each element becomes " + element_text(call.dtype, ruling.element);
  if (has_steps(call.op)) return fmt::format("valid: the output has shape {}", result_shape(call, ruling));
  const Ints shape = output_shape(ruling.selection);
  if (has_value(call.op)) {
    return fmt::format("valid: the value goes to a slice of shape {}, {} of the {} elements; the others {}", shape,
                       grouped(element_count(shape)), grouped(element_count(call.shape)),
                       has_input(call.op) ? "stay" : "are zeros");
  }
  return fmt::format(
      "valid: the output has shape {}, {} of the {} elements{}", shape, grouped(element_count(shape)),
      grouped(element_count(call.shape)),
      ruling.padding.lower.empty() ? "" : fmt::format(", inside a buffer of {}", padded_shape(shape, ruling.padding)));
}

Lines rule_lines(const Call& call) {
  Lines lines;
  for (const auto& [rule, disputed, instances] : applied_rules(call)) {
    lines.push_back(fmt::format("{}{}: {}", rule.label,
                                disputed ? " (disputed: the system's own sources disagree)" : "", rule.text));
    for (const std::string& instance : instances) lines.push_back("  " + instance);
  }
  if (lines.empty())
    lines.emplace_back(
        "none but the plain one: a range runs from its begin to short of its end, and each lies inside its axis");
  return lines;
}

Lines step_lines(const Call& call, const Ruling& ruling) {
  Lines lines;
  for (size_t i = 0; i < call.steps.size() && i <= ruling.steps.size(); ++i) {
    lines.push_back(fmt::format("{}. {} {}", i + 1, step_text(call, call.steps[i]),
                                i < ruling.steps.size() ? fmt::format("gives {}", ruling.steps[i].shape) : "decides"));
  }
  return lines;
}

std::string arguments_text(Call call) {
  if (call.op == Op::kSlice && syntax_of(call.dialect).takes_index())
    return fmt::format("x[{}]", index_text(call.slice.index));
  call.view.reset();
  const std::string text = describe({std::move(call)});
  return text.substr(text.find("  ") + 2);
}

std::string row(std::string_view dialect, const std::string& text) { return fmt::format("{:<13}{}", dialect, text); }

Lines spelling_lines(const Call& call, const Ruling& ruling) {
  Lines lines;
  for (const Dialect dialect : dialects_in(dialects_with(call.op))) {
    if (dialect == call.dialect) continue;
    const auto [same, why, nearest] = spelling_in(dialect, call, ruling);
    const auto spelled = [](const Call& other) {
      const Ruling result = reference::resolve(other);
      return arguments_text(other) + (result.disputed ? fmt::format("  (disputed: {})", result.rule.label) : "");
    };
    lines.push_back(row(name(dialect), same ? spelled(*same) : "none: " + why));
    if (nearest)
      lines.push_back(
          row("", fmt::format("with a reshape to {} after it: {}", output_shape(ruling.selection), spelled(*nearest))));
  }
  if (!dialects_with(call.op).all()) lines.push_back(fmt::format("The other dialects have no {}.", name(call.op)));
  if (!ruling.padding.lower.empty()) lines.emplace_back("None of these pads its output.");
  return lines;
}

// A call with no answer has no translation, but a dialect with the same arguments may take it as it is.
Lines twin_lines(const Call& call) {
  using enum Dialect;
  Lines lines{"none: the call has no answer to spell"};
  using Twins = std::pair<Dialect, Dialect>;
  for (const auto& [one, other] : {Twins{kTorch, kCann}, {kNumpy, kTorch}, {kTf, kCann}, {kOnnx, kInfinitensor}}) {
    Call twin = call;
    if (has_steps(call.op) && one != kNumpy) continue;
    twin.dialect = call.dialect == one ? other : one;
    const bool spells_alike = !has_slice(call.op) || syntax_of(one).begin == syntax_of(other).begin;
    if ((call.dialect != one && call.dialect != other) || !has_op(twin.dialect, call.op) || !spells_alike ||
        (call.slice.axes && !syntax_of(twin.dialect).axes))
      continue;
    const Ruling ruling = reference::resolve(twin);
    const std::string text = ruling_text(twin, ruling);
    lines.push_back(
        fmt::format("In {} the same arguments are {}", name(twin.dialect),
                    ruling.valid() ? text : fmt::format("{} ({})", text.substr(0, text.find(':')), ruling.rule.label)));
  }
  return lines;
}

}  // namespace

std::string disagreement_text(const Case& c) {
  const Ruling ruling = reference::resolve(c.call);
  const Expect due = expect_of(c.call, ruling, c.expect->take ? std::ssize(*c.expect->take) : -1);
  const std::string given = answer_text(c.call, *c.expect), ours = answer_text(c.call, due);
  std::string text = fmt::format("{}, where the reference has {}", given, ours);
  if (given == ours && c.expect->take) {
    const Ints& take = *due.take;
    const auto [wrong, right] = std::ranges::mismatch(*c.expect->take, take);
    text = fmt::format("output element {} is input element {}, where the reference has {}", right - take.begin(),
                       *wrong, *right);
  }
  return ruling.rule.label.empty()
             ? text
             : fmt::format("{} ({}{})", text, ruling.rule.label, ruling.disputed ? ", disputed" : "");
}

std::string explanation(const FiledCase& filed) {
  const Case& c = filed.c;
  const Call& call = c.call;
  const Ruling ruling = reference::resolve(call);
  std::string text = describe(c) + "\n";
  if (!filed.origin.empty()) text += captioned("from", filed.origin_with_id());
  text += captioned("ruling", ruling_text(call, ruling));
  if (c.expect) {
    text += captioned("expect", ruling.validity == Validity::kUnspecified
                                    ? "the case settles it as " + answer_text(call, *c.expect)
                                : agrees_with_reference(c) ? "the case's own answer is the same"
                                                           : "the case's own answer differs: " + disagreement_text(c));
  }
  text += section("rules", rule_lines(call));
  text += section("steps", step_lines(call, ruling));
  if (!ruling.valid()) return text + section("spelling", twin_lines(call));
  if (has_slice(call.op)) {
    text += section("selects", axis_lines(call.shape, ruling.selection));
    if (!has_value(call.op)) text += section("picture", grid_lines(call.shape, ruling.selection));
  }
  if (has_value(call.op) || has_steps(call.op)) text += section("picture", source_lines(call, ruling));
  if (call.view || is_in_place(call.op)) text += section("buffer", buffer_lines(call, ruling));
  return text + section("spelling", spelling_lines(call, ruling));
}

}  // namespace slicecheck
