#include "harness/report/text_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "harness/casefile/case_json.h"
#include "harness/report/coverage.h"
#include "harness/report/finding_text.h"
#include "harness/report/overview.h"

namespace slicecheck {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string cell_text(const Counts& counts) {
  if (counts.ran() == 0) return "-";
  std::string text = fmt::format("{}/{}", counts.native + counts.translated, counts.valid);
  if (counts.native == 0 && counts.translated > 0) text += " translated";
  if (counts.known > 0) text += fmt::format(", {} known", counts.known);
  if (counts.findings > 0) text += fmt::format(", {} FAIL", counts.findings);
  return text;
}

template <size_t kSize>
std::string matrix_text(const Results& results, const std::string& heading,
                        const std::array<std::string_view, kSize>& names,
                        std::array<Counts, kSize> Tally::* breakdown) {
  Rows rows{{heading}};
  for (const BackendResults& backend : results.backends) rows[0].push_back(backend.name);
  for (size_t i = 0; i < kSize; ++i) {
    if ((results.backends.front().tally.*breakdown)[i].cases() == 0) continue;
    rows.push_back({std::string(names[i])});
    for (const BackendResults& backend : results.backends)
      rows.back().push_back(cell_text((backend.tally.*breakdown)[i]));
  }
  return table_text(rows, rows[0].size()) + "\n";
}

// A run of random cases on the default backends is a first look at slicecheck, and not at a user's kernel.
bool is_brief(const Results& results) { return !results.named && results.seed; }

std::string findings_text(const std::vector<Overview::Entry>& entries, bool brief) {
  std::string text;
  for (const auto& [backend, finding] : entries) {
    text += finding.waiver && brief ? printable(fmt::format("known: {}, {}, {}", finding.waiver->id,
                                                            name(finding.outcome.verdict), cases_text(finding.count)))
                                    : finding_text(backend, finding);
    text += '\n';
  }
  return text;
}

std::string fixed_text(const Results& results) {
  std::string text;
  for (const BackendResults& backend : results.backends) {
    for (const auto& [waiver, witness] : backend.fixed) {
      text += fmt::format("fixed: {} no longer has this waiver's fault; --update-baseline removes the waiver\n{}{}\n",
                          printable(backend.name), waiver_lines(waiver), captioned("case", describe(witness)));
    }
  }
  return text;
}

// The entries in lines of a terminal's width.
std::string wrapped(std::string_view caption, const std::vector<std::string>& entries, std::string_view gap = "   ") {
  constexpr size_t kLineLength = 100;
  std::vector<std::string> lines;
  for (const std::string& entry : entries) {
    if (lines.empty() || lines.back().size() + entry.size() > kLineLength) {
      lines.push_back(entry);
    } else {
      lines.back().append(gap).append(entry);
    }
  }
  std::string text;
  for (size_t i = 0; i < lines.size(); ++i) text += captioned(i == 0 ? caption : "", lines[i]);
  return text;
}

std::string paths_text(const BackendResults& backend) {
  if (backend.info.paths.empty()) return "";
  const CoverageGroup paths = paths_of(backend);
  std::vector<std::string> reached;
  for (const auto& [path, count] : paths.counts) {
    if (count > 0) reached.push_back(fmt::format("{} {}", path, grouped(count)));
  }
  return fmt::format("{} reached {} of its {} paths\n{}{}\n", printable(backend.name), reached.size(),
                     backend.info.paths.size(), wrapped("cases", reached), wrapped("missed", paths.missed()));
}

std::string search_text(const BackendResults& backend) {
  constexpr size_t kMostPlaces = 30;
  const SearchSummary& search = backend.search;
  if (search.blocks == 0) return "";
  const std::string effort = fmt::format("{} calls, of which it kept {}", grouped(search.calls), grouped(search.kept));
  return fmt::format("{} reached {} of its {} blocks\n{}{}\n", printable(backend.name), grouped(search.reached_blocks),
                     grouped(search.blocks), search.calls > 0 ? captioned("search", effort) : "",
                     wrapped("missed", missed_code(backend, kMostPlaces)));
}

std::string gaps_text(const BackendResults& backend, const Scope& scope) {
  std::string text;
  for (const CoverageGroup& group : coverage_of(backend, scope)) text += wrapped(group.name, group.missed());
  return text.empty() ? "" : fmt::format("{} never reached\n{}\n", printable(backend.name), text);
}

// Files, their neighbours and sets hold what they hold, so only free random cases are held to reach everything.
std::string reach_text(const Results& results) {
  if (is_brief(results))
    return "With --backend NAME or --report FILE.html, a run also shows what it reached and what was unsupported.\n\n";
  std::string text;
  for (const BackendResults& backend : results.backends)
    text += paths_text(backend) + search_text(backend) +
            (results.seed && results.sequence.centres.calls.empty() ? gaps_text(backend, results.scope) : "");
  return text;
}

std::string proof_text(const Results& results) {
  if (!results.set) return "";
  std::string text = fmt::format("\nThe set has {}:\n", cases_text(results.set->size));
  for (const std::string& line : results.set->description) {
    std::vector<std::string> words;
    for (const auto word : std::views::split(line, ' ')) words.emplace_back(word.begin(), word.end());
    text += wrapped("-", words, " ");
  }
  if (results.shard && !results.covers_set()) return text + "This is one shard of it; `merge` says what is proved.\n";
  if (!results.covers_set()) return text + "Nothing is proved: the run ended before the set did.\n";
  for (const BackendResults& backend : results.backends) {
    const Counts& all = backend.tally.all;
    if (all.not_judged > 0 && all.findings + all.known == 0) {
      text += fmt::format("Not proved for {}: {} could not be judged.\n", printable(backend.name),
                          cases_text(all.not_judged));
      continue;
    }
    if (all.findings + all.known > 0 || all.native + all.translated == 0) {
      text += fmt::format("Not proved for {}: {}.\n", printable(backend.name),
                          all.findings + all.known == 0 ? "it passed no valid case"
                                                        : "it fails " + cases_text(all.findings + all.known));
      continue;
    }
    text += fmt::format("Proved for {}: it is right on {} of the set, each tried against both guards",
                        printable(backend.name), all.pass == all.cases() ? "every case" : cases_text(all.pass));
    if (all.unspecified > 0)
      text += fmt::format("; it survives the {} that the dialect leaves open", grouped(all.unspecified));
    if (all.unsupported > 0) text += fmt::format("; it did not run the other {}", grouped(all.unsupported));
    text += ".\n";
  }
  return text + "That holds for the seeded data and for this order of calls, and says nothing of any larger case.\n";
}

std::string counts_text(const Results& results) {
  Rows rows{{"backend", "version"}};
  for (const auto& [caption, count] : kCountColumns) rows[0].emplace_back(caption);
  std::string reasons;
  for (const BackendResults& backend : results.backends) {
    rows.push_back({backend.name, backend.info.version});
    for (const auto& [caption, count] : kCountColumns) rows.back().push_back(grouped(backend.tally.all.*count));
    for (const auto& [reason, count] : backend.tally.unsupported_by_reason) {
      reasons += captioned(backend.name, fmt::format("{:>9}  {}", grouped(count), reason));
    }
  }
  std::string text = reasons.empty() || is_brief(results) ? "" : "unsupported:\n" + reasons + "\n";
  for (const BackendResults& backend : results.backends) {
    if (const std::string idle = idle_modes_text(backend); !idle.empty()) text += printable(idle) + "\n\n";
  }
  return results.backends.empty() ? text : text + table_text(rows, 2);
}

}  // namespace

std::string table_text(const Rows& rows, size_t text_columns) {
  std::vector<size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]);
      text += i < text_columns ? fmt::format("{:<{}}  ", cell, widths[i]) : fmt::format("{:>{}}  ", cell, widths[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string comparison_text(const Results& results) {
  std::string text = "Each cell: valid cases passed / valid cases, then cases that went wrong; - if none ran.\n\n";
  text += matrix_text(results, "dialect", reference::kDialectNames, &Tally::by_dialect);
  text += matrix_text(results, "dtype", reference::kDtypeNames, &Tally::by_dtype);
  for (const auto& [label, disagreement] : results.disagreements) {
    text += fmt::format("backends differ on {} that {} leaves open\n", cases_text(disagreement.count), label);
    text += captioned("rule", std::string(reference::resolve(disagreement.simplest.call).rule.text));
    text += captioned("case", describe(disagreement.simplest));
    for (const auto& [backend, answer] : disagreement.answers) text += captioned(backend, answer);
    text += '\n';
  }
  return text;
}

std::string summary_text(const Results& results) {
  const Overview overview(results);
  const size_t findings = overview.findings.size(), known = overview.known.size(), fixed = overview.fixed;
  std::string text = findings_text(overview.known, is_brief(results)) + fixed_text(results) +
                     findings_text(overview.findings, false) + reach_text(results) + counts_text(results) +
                     proof_text(results) + "\n";
  for (const Gap& gap : overview.gaps) text += "incomplete: " + printable(gap.text) + "\n";
  if (results.shard) text += fmt::format("shard {}/{}: ", results.shard->number, results.shard->count);
  if (results.interrupted) text += "interrupted after ";
  text += fmt::format("{} ({} valid) in {:.1f} s", cases_text(results.counts().cases()),
                      grouped(results.counts().valid), results.seconds);
  if (results.seed) text += fmt::format(", seed {}", *results.seed);
  text += ": " + counted(findings, "finding");
  if (known > 0) text += fmt::format(", {} known", known);
  if (fixed > 0) text += fmt::format(", {} fixed", fixed);
  return text + (overview.gaps.empty() ? "\n" : "; the run is incomplete\n");
}

}  // namespace slicecheck
