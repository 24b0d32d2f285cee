#include "harness/report/forms.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "harness/casefile/case_json.h"
#include "harness/report/coverage.h"
#include "harness/report/finding_text.h"
#include "harness/report/markup.h"
#include "harness/report/overview.h"

namespace slicecheck {
namespace {

// GitHub drops a step's whole summary if it is above 1 MiB.
constexpr size_t kMostBytes = 900'000;

void add_section(std::string& page, std::string_view heading, const std::vector<std::string>& entries) {
  if (entries.empty()) return;
  page += fmt::format("\n### {}\n", heading);
  size_t left_out = 0;
  for (const std::string& entry : entries) {
    if (page.size() + entry.size() < kMostBytes) {
      page += "\n" + entry;
    } else {
      ++left_out;
    }
  }
  if (left_out > 0) page += fmt::format("\nLeft out for want of room: {}. The other forms have all.\n", left_out);
}

std::string markdown_counts(const Results& results, const Overview& overview) {
  std::string table = "| backend | version | result |", rule = "|---|---|---|";
  for (const auto& [caption, count] : kCountColumns) {
    table += fmt::format(" {} |", caption);
    rule += "--:|";
  }
  table += "\n" + rule + "\n";
  for (const BackendResults& backend : results.backends) {
    const bool at_fault = has_failed(backend) || ran_nothing(backend) || !overview.gaps_of(backend.name).empty();
    table += fmt::format("| {0} | {1} | {2}{3}{2} |", code_cell(backend.name), code_cell(backend.info.version),
                         at_fault ? "**" : "", standing_text(backend, overview));
    for (const auto& [caption, count] : kCountColumns) table += fmt::format(" {} |", grouped(backend.tally.all.*count));
    table += "\n";
  }
  return fmt::format("{}\n{}\n", table, kCountsKey);
}

std::string waiver_line(const BackendResults& backend, const WaiverLabel& waiver) {
  std::string line = fmt::format("Waiver {} of {}", code_span(waiver.id), code_span(backend.name));
  if (!waiver.text.empty()) line += ": " + code_span(waiver.text);
  if (const std::optional<std::string> link = web_link(waiver.link)) {
    line += fmt::format(" ([link]({}))", *link);
  } else if (!waiver.link.empty()) {
    line += fmt::format(" ({})", code_span(waiver.link));
  }
  return line + "\n\n";
}

std::string folded(std::string_view summary, std::string_view body) {
  return fmt::format("<details><summary>{}</summary>\n\n{}\n</details>\n", summary, body);
}

// Empty if it reached everything.
std::string gaps_markdown(const BackendResults& backend, const Scope& scope) {
  std::string list;
  std::vector<std::string> totals;
  for (const CoverageGroup& group : coverage_of(backend, scope)) {
    std::vector<std::string> missed = group.missed();
    for (std::string& what : missed) what = code_span(what);
    if (missed.empty()) continue;
    list += fmt::format("- {}: {}\n", group.name, fmt::join(missed, ", "));
    totals.push_back(fmt::format("{} of {} {}", missed.size(), group.counts.size(), group.name));
  }
  if (std::vector<std::string> places = missed_code(backend, 100); !places.empty()) {
    for (std::string& place : places) place = code_span(place);
    list += fmt::format("- code: {}\n", fmt::join(places, ", "));
    totals.push_back(fmt::format("{} of {} blocks", backend.search.blocks - backend.search.reached_blocks, backend.search.blocks));
  }
  if (list.empty()) return "";
  return fmt::format("By {}:\n\n{}", code_span(backend.name), folded(fmt::to_string(fmt::join(totals, ", ")), list));
}

}  // namespace

std::string markdown_report(const Results& results) {
  const Overview overview(results);
  constexpr std::array kSigns{"✅", "❌", "⚠️"};
  std::string page = fmt::format("## {} slicecheck · {}\n\n{}.\n\n", kSigns.at(ordinal(overview.state)),
                                 overview.headline, overview.extent);
  if (!overview.gaps.empty()) page += "**The run is incomplete:**\n\n";
  for (const Gap& gap : overview.gaps)
    page += fmt::format("- {}\n{}", code_span(gap.text), &gap == &overview.gaps.back() ? "\n" : "");
  page += markdown_counts(results, overview);

  std::vector<std::string> findings, fixed, known, gaps;
  findings.reserve(overview.findings.size());
  for (const auto& [backend, finding] : overview.findings)
    findings.push_back(code_block(finding_text(backend, finding)));
  for (const Overview::Entry& entry : overview.known) {
    const Finding& finding = entry.finding;
    known.push_back(waiver_line(entry.backend, *finding.waiver) +
                    folded(fmt::format("{}, {}", name(finding.outcome.verdict), cases_text(finding.count)),
                           code_block(unwaived_text(entry))));
  }
  for (const BackendResults& backend : results.backends) {
    for (const auto& [waiver, witness] : backend.fixed)
      fixed.push_back(waiver_line(backend, waiver) + code_block("no longer fails: " + describe(witness)));
    if (const std::string idle = idle_modes_text(backend); !idle.empty()) gaps.push_back(code_span(idle) + "\n");
    // Files and sets hold what they hold, so only random cases are held to reach everything.
    if (std::string text = results.seed ? gaps_markdown(backend, results.scope) : ""; !text.empty())
      gaps.push_back(std::move(text));
  }
  add_section(page, "Findings", findings);
  add_section(page, "Fixed", fixed);
  add_section(page, "Known", known);
  add_section(page, "Never reached", gaps);
  return page;
}

}  // namespace slicecheck
