#include "harness/report/finding_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "harness/cases/index_text.h"
#include "harness/cases/json.h"
#include "harness/generate/translate.h"
#include "reference/layout.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

std::string shell_word(std::string_view text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-./:+").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, plain)) return std::string(text);
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

std::string replay_command(const BackendResults& backend, const Finding& finding) {
  const std::string option = "--backend " + shell_word(backend.name);
  if (!finding.saved_as.empty()) return fmt::format("slicecheck replay {} {}", shell_word(finding.saved_as), option);
  if (finding.witness.earlier.size() > 8) return "its earlier calls are too many to show; --corpus saves them";
  Case bare = finding.witness;
  bare.labels.reset();
  if (!finding.against_reference) bare.expect.reset();
  return fmt::format("echo {} | slicecheck replay - {}", shell_word(case_text(bare)), option);
}

}  // namespace

std::string grouped(uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string cases_text(uint64_t number) { return grouped(number) + (number == 1 ? " case" : " cases"); }

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  return text;
}

std::string captioned(std::string_view caption, std::string text) {
  return fmt::format("  {:<9} {}\n", caption, printable(std::move(text)));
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

std::string condition_text(const std::vector<std::string>& condition) {
  return condition.empty() ? "its cases have nothing in common that slicecheck can name"
                           : fmt::to_string(fmt::join(condition, ", and "));
}

std::string waiver_lines(const Waiver& waiver) {
  return captioned("waiver", fmt::format("{}: {}", waiver.id, waiver.text)) +
         (waiver.link.empty() ? "" : captioned("link", waiver.link));
}

std::string finding_text(const BackendResults& backend, const Finding& finding) {
  const Case& c = finding.witness;
  const std::string version = backend.info.version.empty() ? "" : " (" + backend.info.version + ")";
  std::string text = fmt::format("{}{}: {}{}, {}, first after {}\n", finding.waiver != nullptr ? "known " : "",
                                 name(finding.outcome.verdict), backend.name, version, cases_text(finding.count),
                                 grouped(finding.first_at));
  if (finding.waiver != nullptr) text += waiver_lines(*finding.waiver);
  constexpr size_t kMostShown = 4;
  for (size_t i = 0; i < std::min(c.earlier.size(), kMostShown); ++i)
    text += captioned("after", describe(c.earlier[i]));
  if (c.earlier.size() > kMostShown)
    text += captioned("after", fmt::format("{} more calls", c.earlier.size() - kMostShown));
  text += captioned("case", describe(c) + (finding.outcome.translated ? " (it got a translation)" : ""));
  if (finding.waiver != nullptr) return text;

  if (!finding.origins.empty()) {
    const std::string id = c.labels && !c.labels->id.empty() ? " (" + c.labels->id + ")" : "";
    text += captioned("from", finding.origins.front() + id + (finding.count > 1 ? " and others" : ""));
  }
  const Ruling ruling = reference::resolve(c.call);
  if (c.call.op == Op::kSlice && ruling.valid() && !finding.against_reference) {
    if (const std::optional<Call> numpy = translate(c.call, ruling, Dialect::kNumpy)) {
      text += captioned("in NumPy",
                        fmt::format("x[{}], shape {}", index_text(numpy->slice.index), output_shape(ruling.selection)));
    }
  }
  if (finding.condition) text += captioned("when", condition_text(*finding.condition));
  if (const Ruling bearing = bearing_rule(finding); !bearing.rule.label.empty()) {
    const char* caption = bearing.disputed                         ? "disputed"
                          : bearing.validity == Validity::kInvalid ? "invalid"
                                                                   : "left open";
    text += captioned(caption, fmt::format("{}: {}", bearing.rule.label, bearing.rule.text));
  }
  if (const auto modes = failed_modes(backend, finding); !modes.empty())
    text += captioned("modes", fmt::to_string(fmt::join(modes, ", ")));
  for (const auto& [caption, line] : finding.outcome.evidence) text += captioned(caption, line);
  if (finding.against_reference)
    text += captioned("note", "the case's \"expect\" is not the reference's answer, so the case is not shrunk");
  if (!finding.files.empty()) return text + captioned("files", finding.files);
  if (!finding.confirmed)
    text += captioned("note", "it has not failed again in a fresh worker, alone or after the cases before it");
  if (!finding.reproducer_saved_as.empty()) text += captioned("script", finding.reproducer_saved_as);
  return text + captioned("replay", replay_command(backend, finding));
}

}  // namespace slicecheck
