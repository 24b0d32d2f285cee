#include "harness/report/finding_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>

#include "harness/casefile/case_json.h"
#include "harness/casefile/index_text.h"
#include "harness/generate/translate.h"

namespace slicecheck {
namespace {

std::string shell_word(std::string_view text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-./:+").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, plain)) return std::string(text);
  return "'" + replaced(text, {{"'", "'\\''"}}) + "'";
}

std::string replay_command(const BackendResults& backend, const Finding& finding) {
  const Invocation& run = backend.invocation;
  std::string options = "--backend " + shell_word(backend.name);
  if (!run.python.empty()) options += " --python " + shell_word(run.python);
  for (const std::string& mode : run.modes) {
    if (std::ranges::count(backend.info.modes, mode) > 0) options += " --mode " + shell_word(mode);
  }
  const double seconds = finding.waited_seconds > 0 ? finding.waited_seconds : run.timeout_seconds;
  if (seconds != kDefaultTimeoutSeconds) options += fmt::format(" --timeout {:g}", std::max(seconds, 0.01));
  if (!finding.saved_as.empty())
    return fmt::format("{} replay {} {}", shell_word(run.program), shell_word(finding.saved_as), options);
  if (finding.witness.earlier.size() > 8) return "its earlier calls are too many to show; --corpus saves them";
  Case bare = finding.witness;
  bare.labels.reset();
  if (!finding.against_reference) bare.expect.reset();
  return fmt::format("echo {} | {} replay - {}", shell_word(case_text(bare)), shell_word(run.program), options);
}

// Of a finding whose cases are from files: the first of them, as it stands there.
std::string given_lines(const Finding& finding) {
  if (finding.origins.empty()) return "";
  const Case& given = finding.given ? *finding.given : finding.witness;
  return captioned("from", FiledCase{given, finding.origins.front()}.origin_with_id() +
                               (finding.count > 1 ? " and others" : "")) +
         (given.call == finding.witness.call ? "" : captioned("as given", describe(given)));
}

std::string numpy_text(const Call& call, const Index& index, const Ruling& ruling) {
  std::string text = fmt::format("x[{}]", index_text(index));
  if (has_value(call.op))
    text += call.value.index ? fmt::format(" = x[{}]", index_text(*call.value.index)) : " = value";
  return fmt::format("{}{}, shape {}", has_input(call.op) ? "" : "x = zeros; ", text, output_shape(ruling.selection));
}

std::string note_lines(const Finding& finding) {
  std::string text;
  if (const int passed = finding.outcome.passed_calls; passed > 0) {
    text += captioned(
        "note",
        fmt::format(
            "it failed on call {} of this case, and the first {}passed; those calls differ in their buffers or data",
            passed + 1, passed == 1 ? "" : fmt::format("{} ", passed)));
  }
  if (finding.against_reference)
    text += captioned("note", "the case's \"expect\" is not the reference's answer, so the case is not shrunk");
  if (!finding.files.empty()) return text;
  constexpr auto kNotes = std::to_array<const char*>(
      {"it was not tried again, so it is not shrunk",
       "it has not failed again in a fresh worker, alone or after the cases before it", "it does not fail each time"});
  return finding.recurrence == Recurrence::kAlways ? text
                                                   : text + captioned("note", kNotes.at(ordinal(finding.recurrence)));
}

}  // namespace

std::string captioned(std::string_view caption, std::string text) {
  return fmt::format("  {:<9} {}\n", printable(std::string(caption)), printable(std::move(text)));
}

std::string evidence_lines(const Evidence& evidence) {
  std::string text;
  for (const auto& [caption, said] : evidence) {
    if (caption != kStackCaption && caption != kReportCaption) {
      text += captioned(caption, said);
      continue;
    }
    for (std::string_view head = caption; const auto frame : std::views::split(said, '\n'))
      text += captioned(std::exchange(head, ""), {frame.begin(), frame.end()});
  }
  return text;
}

std::string source_label(const Inputs& inputs, int64_t source) {
  if (source == reference::kZero) return "-";
  return source < inputs.tensor_elements ? std::to_string(source) : fmt::format("v{}", source - inputs.tensor_elements);
}

Ruling bearing_rule(const Finding& finding) {
  return finding.outcome.translated ? Ruling{} : reference::resolve(finding.witness.call);
}

std::vector<std::string> failed_modes(const BackendResults& backend, const Finding& finding) {
  std::vector<std::string> names;
  for (size_t mode = 0; mode < backend.info.modes.size(); ++mode) {
    if ((finding.outcome.failed_modes >> mode & 1U) != 0) names.push_back(backend.info.modes[mode]);
  }
  return names;
}

std::string when_text(const Finding& finding) {
  return finding.condition ? condition_text(*finding.condition, !finding.witness.earlier.empty()) : "";
}

std::string waiver_lines(const WaiverLabel& waiver) {
  return captioned("waiver", fmt::format("{}: {}", waiver.id, waiver.text)) +
         (waiver.link.empty() ? "" : captioned("link", waiver.link));
}

std::string finding_text(const BackendResults& backend, const Finding& finding) {
  const Case& c = finding.witness;
  const std::string version = backend.info.version.empty() ? "" : " (" + backend.info.version + ")";
  std::string text = printable(fmt::format("{}{}: {}{}, {}, first after {}", finding.waiver ? "known " : "",
                                           name(finding.outcome.verdict), backend.name, version,
                                           cases_text(finding.count), grouped(finding.first_at))) +
                     "\n";
  if (finding.waiver) text += waiver_lines(*finding.waiver);
  constexpr size_t kMostShown = 4;
  for (size_t i = 0; i < std::min(c.earlier.size(), kMostShown); ++i)
    text += captioned("after", describe(c.earlier[i]));
  if (c.earlier.size() > kMostShown)
    text += captioned("after", fmt::format("{} more calls", c.earlier.size() - kMostShown));
  text += captioned("case", describe(c) + (finding.outcome.translated ? " (it got a translation)" : ""));
  text += given_lines(finding);
  if (finding.waiver) return text;

  if (!finding.pinned.empty()) text += captioned("pinned", finding.pinned);
  const Ruling ruling = reference::resolve(c.call);
  if (has_slice(c.call.op) && ruling.valid() && !finding.against_reference) {
    if (const auto index = numpy_index(c.call, ruling))
      text += captioned("in NumPy", numpy_text(c.call, *index, ruling));
  }
  if (finding.condition) text += captioned("when", when_text(finding));
  if (const Ruling bearing = bearing_rule(finding); !bearing.rule.label.empty()) {
    const char* caption = bearing.disputed                         ? "disputed"
                          : bearing.validity == Validity::kInvalid ? "invalid"
                                                                   : "left open";
    text += captioned(caption, fmt::format("{}: {}", bearing.rule.label, bearing.rule.text));
  }
  if (const auto modes = failed_modes(backend, finding); !modes.empty())
    text += captioned("modes", fmt::to_string(fmt::join(modes, ", ")));
  text += evidence_lines(finding.outcome.evidence);
  text += note_lines(finding);
  if (!finding.files.empty()) return text + captioned("files", finding.files);
  if (!finding.reproducer_saved_as.empty()) text += captioned("script", finding.reproducer_saved_as);
  return text + captioned("replay", replay_command(backend, finding));
}

}  // namespace slicecheck
