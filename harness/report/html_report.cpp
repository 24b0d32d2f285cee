#include "harness/report/forms.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "built_in.h"
#include "harness/casefile/case_json.h"
#include "harness/report/coverage.h"
#include "harness/report/finding_text.h"
#include "harness/report/markup.h"
#include "harness/report/overview.h"

namespace slicecheck {
namespace {

// A kind of cell in the matrix. Each has a sign, so that colour is never all that tells them apart.
struct Mark {
  std::string_view style, sign, meaning;
};

constexpr Mark kNative{"native", "✓", "passes"}, kTranslated{"translated", "t", "passes in translation only"},
    kFails{"fails", "×", "has findings"}, kKnown{"waived", "k", "has known faults"},
    kUnproved{"unproved", "?", "ran no valid case"}, kUnsupported{"unsupported", "–", "unsupported"};

const Mark& mark_of(const Counts& counts) {
  if (counts.findings > 0) return kFails;
  if (counts.known > 0) return kKnown;
  if (counts.native > 0) return kNative;
  if (counts.translated > 0) return kTranslated;
  return counts.ran() > 0 ? kUnproved : kUnsupported;
}

std::string section(std::string_view heading, std::string_view body, std::string_view key = "") {
  if (body.empty()) return "";
  return fmt::format("<section><h2>{}</h2>{}\n{}</section>\n", heading,
                     key.empty() ? "" : fmt::format(R"(<p class="key">{}</p>)", key), body);
}

std::string counts_table(const Results& results, const Overview& overview) {
  std::string html = R"(<div class="card wide"><table class="counts"><tr><th>backend</th><th>result</th>)";
  for (const auto& [caption, count] : kCountColumns) html += fmt::format("<th>{}</th>", caption);
  html += "</tr>\n";
  for (const BackendResults& backend : results.backends) {
    const Counts& all = backend.tally.all;
    const bool unfinished = ran_nothing(backend) || !overview.gaps_of(backend.name).empty();
    html += fmt::format(R"(<tr><td><b>{}</b> <small>{}</small></td><td><span class="tag {}">{}</span></td>)",
                        escaped(backend.name), escaped(backend.info.version),
                        has_failed(backend) ? "failed"
                        : unfinished        ? "incomplete"
                                            : "passed",
                        standing_text(backend, overview));
    for (const auto& [caption, count] : kCountColumns)
      html += fmt::format(R"(<td data-of="{}"{}>{}</td>)", caption, all.*count == 0 ? R"( class="zero")" : "",
                          grouped(all.*count));
    html += "</tr>\n";
  }
  return html + fmt::format("</table><small>{}</small></div>\n", kCountsKey);
}

std::string line_html(std::string_view caption, std::string_view text) {
  return fmt::format("<dt>{}</dt><dd>{}</dd>", escaped(caption), escaped(text));
}

// The captioned lines that follow the heading of a finding's text.
std::string lines_html(const std::string& text) {
  const size_t margin = captioned("", "").size() - 1;
  std::istringstream lines(text);
  std::string html;
  for (std::string line; std::getline(lines, line);) {
    if (line.size() < margin || !line.starts_with("  ")) continue;
    html += line_html(line.substr(2, line.find_last_not_of(' ', margin - 1) - 1), line.substr(margin));
  }
  return html;
}

std::string waiver_html(const WaiverLabel& waiver) {
  const std::optional<std::string> link = web_link(waiver.link);
  return fmt::format(R"(<p class="waiver"><code>{}</code> {} {}</p>)", escaped(waiver.id), escaped(waiver.text),
                     link ? fmt::format(R"(<a href="{}" rel="noreferrer">{}</a>)", *link, escaped(waiver.link))
                          : escaped(waiver.link));
}

std::string findings_html(const std::vector<Overview::Entry>& entries) {
  std::string html;
  for (const Overview::Entry& entry : entries) {
    const Finding& finding = entry.finding;
    const bool known = finding.waiver.has_value();
    const std::string heading =
        fmt::format(R"(<h3><span class="tag {}">{}</span> {} <small>{}, first after {}</small></h3>)",
                    known ? "incomplete" : "failed", name(finding.outcome.verdict), escaped(entry.backend.name),
                    cases_text(finding.count), grouped(finding.first_at));
    const std::string body = fmt::format(R"(<div class="finding"><dl>{}</dl><div class="grids">{}</div></div>)",
                                         lines_html(unwaived_text(entry)), html_grid(finding));
    html += fmt::format(
        "<article class=\"card\">{}{}</article>\n", heading,
        known ? waiver_html(*finding.waiver) + "<details><summary>Its case</summary>" + body + "</details>" : body);
  }
  return html;
}

std::string fixed_html(const Results& results) {
  std::string html;
  for (const BackendResults& backend : results.backends) {
    for (const auto& [waiver, witness] : backend.fixed) {
      html += fmt::format(R"(<article class="card"><h3><span class="tag passed">fixed</span> {}</h3>{}<dl>{}</dl>)",
                          escaped(backend.name), waiver_html(waiver), line_html("case", describe(witness))) +
              "</article>\n";
    }
  }
  return html;
}

// Dtypes go down, so that a table fits a phone. All backends have been given the same cases, so the tables line up.
std::string matrix_html(const BackendResults& backend) {
  const Tally& tally = backend.tally;
  std::string html =
      fmt::format(R"(<div class="card"><h3>{}</h3><table class="matrix"><tr><td></td>)", escaped(backend.name));
  std::vector<size_t> dialects;
  for (size_t dialect = 0; dialect < kDialectCount; ++dialect) {
    if (tally.by_dialect[dialect].cases() == 0) continue;
    dialects.push_back(dialect);
    html += fmt::format(R"(<th scope="col"><span>{}</span></th>)", reference::kDialectNames[dialect]);
  }
  html += "</tr>\n";
  for (size_t dtype = 0; dtype < kDtypeCount; ++dtype) {
    if (tally.by_dtype[dtype].cases() == 0) continue;
    html += fmt::format(R"(<tr><th scope="row">{}</th>)", reference::kDtypeNames[dtype]);
    for (const size_t dialect : dialects) {
      const Counts& counts = tally.by_dialect_and_dtype[dialect][dtype];
      const Mark& mark = mark_of(counts);
      html += counts.cases() == 0 ? "<td></td>"
                                  : fmt::format(R"(<td class="{}" title="{} {}: {}">{}</td>)", mark.style,
                                                reference::kDialectNames[dialect], reference::kDtypeNames[dtype],
                                                counts_text(counts), mark.sign);
    }
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

std::string matrices_html(const Results& results) {
  if (results.counts().cases() == 0) return "";
  std::string html, key;
  for (const BackendResults& backend : results.backends) html += matrix_html(backend);
  for (const Mark& mark : {kNative, kTranslated, kFails, kKnown, kUnproved, kUnsupported})
    key += fmt::format(R"(<span><i class="{}">{}</i>{}</span>)", mark.style, mark.sign, mark.meaning);
  return section("Dialects and dtypes", R"(<div class="matrices">)" + html + "</div>",
                 key + "<span>A blank had no case. Point at a cell for its counts.</span>");
}

std::string meter_html(std::string_view name, uint64_t reached, uint64_t all) {
  return fmt::format(R"(<span class="meter{}" style="--part:{}%">{} <small>{} of {}</small></span>)",
                     reached == all ? "" : " short", 100 * reached / all, name, reached, all);
}

std::string coverage_html(const BackendResults& backend, const Scope& scope) {
  std::vector<CoverageGroup> groups = coverage_of(backend, scope);
  groups.push_back(paths_of(backend));
  std::string meters, lists;
  for (const CoverageGroup& group : groups) {
    if (group.counts.empty()) continue;
    std::string missed, reached;
    size_t count_reached = 0;
    for (const auto& [what, count] : group.counts) {
      count_reached += count > 0 ? 1 : 0;
      (count > 0 ? reached : missed) +=
          fmt::format("<span{}>{} <small>{}</small></span> ", count > 0 ? "" : R"( class="missed")", escaped(what),
                      count > 0 ? grouped(count) : "never");
    }
    meters += meter_html(group.name, count_reached, group.counts.size());
    lists += fmt::format(R"(<dt>{}</dt><dd class="chips">{}{}</dd>)", group.name, missed, reached);
  }
  if (const SearchSummary& search = backend.search; search.blocks > 0) {
    meters += meter_html("blocks", search.reached_blocks, search.blocks);
    if (!search.never_reached.empty())
      lists += line_html("code", fmt::format("never {}", fmt::join(missed_code(backend, 1000), ", ")));
  }
  if (const std::string idle = idle_modes_text(backend); !idle.empty()) lists += line_html("modes", idle);
  for (const auto& [reason, count] : backend.tally.unsupported_by_reason)
    lists += line_html("unsupported", fmt::format("{}: {}", cases_text(count), reason));
  return fmt::format("<details class=\"card coverage\"><summary><b>{}</b>{}</summary><dl>{}</dl></details>\n",
                     escaped(backend.name), meters, lists);
}

std::string disagreements_html(const Results& results) {
  std::string html;
  for (const auto& [rule, disagreement] : results.disagreements) {
    html += fmt::format(R"(<article class="card"><h3>{} <small>{}</small></h3><dl>{})", escaped(rule),
                        cases_text(disagreement.count), line_html("case", describe(disagreement.simplest)));
    for (const auto& [backend, answer] : disagreement.answers) html += line_html(backend, answer);
    html += "</dl></article>\n";
  }
  return html;
}

std::string set_html(const Results& results) {
  if (!results.set) return "";
  std::string html = fmt::format(R"(<div class="card">It has {}:<ul>)", cases_text(results.set->size));
  for (const std::string& line : results.set->description) html += "<li>" + escaped(line) + "</li>";
  return html + "</ul></div>\n";
}

constexpr std::string_view kGridKey =
    R"(<span><i class="taken"></i>selected</span><span><i class="right"></i>right</span>)"
    R"(<span><i class="wrong"></i>wrong</span>)"
    "<span>Each cell has the row-major number of the input element that belongs there.</span>";

}  // namespace

std::string html_report(const Results& results) {
  const Overview overview(results);
  std::string coverage, gaps;
  for (const Gap& gap : overview.gaps) gaps += fmt::format("<p><b>Incomplete: {}.</b></p>", escaped(gap.text));
  for (const BackendResults& backend : results.backends) coverage += coverage_html(backend, results.scope);
  const std::string sections =
      section("Findings", findings_html(overview.findings), kGridKey) +
      section("Fixed", fixed_html(results), "These cases no longer fail, so their waivers can go.") +
      section("Known", findings_html(overview.known), "These are waived, and do not fail the run.") +
      matrices_html(results) +
      section("Coverage", coverage, "What ran, of all that the options and the backend's declarations allow.") +
      section("Where backends differ", disagreements_html(results), "The dialects leave these cases open.") +
      section("The set", set_html(results));
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"/>
<title>slicecheck · {0}</title>
<style>
{1}</style>
</head>
<body>
<header class="{2}"><small>slicecheck {3}</small><h1>{0}</h1><p>{4}.</p>{5}</header>
<main>
{6}{7}</main>
</body>
</html>
)",
                     overview.headline, kPageStyle, overview.name(), SLICECHECK_VERSION, overview.extent, gaps,
                     counts_table(results, overview), sections);
}

}  // namespace slicecheck
