#include "harness/report/forms.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include <fmt/format.h>
#include <array>
#include "harness/campaign/shards.h"
#include "harness/casefile/case_json.h"
#include "harness/gate/assessment.h"
#include "harness/report/coverage.h"
#include "harness/report/finding_text.h"

namespace slicecheck {
namespace {

Json counts_json(const Counts& counts) {
  return {{"pass", counts.pass},
          {"native", counts.native},
          {"translated", counts.translated},
          {"unsupported", counts.unsupported},
          {"unspecified", counts.unspecified},
          {"findings", counts.findings},
          {"known", counts.known},
          {"not_judged", counts.not_judged},
          {"valid", counts.valid}};
}

Json breakdown_json(std::span<const Counts> counts, std::span<const std::string_view> names) {
  Json json = Json::object();
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i].cases() > 0) json[names[i]] = counts_json(counts[i]);
  }
  return json;
}

Json backend_json(const BackendResults& backend, const Scope& scope) {
  const Tally& tally = backend.tally;
  Json json{{"version", backend.info.version}};
  json.update(counts_json(tally.all));
  json["unsupported_reasons"] = tally.unsupported_by_reason;
  json["ops"] = breakdown_json(tally.by_op, reference::kOpNames);
  json["dialects"] = breakdown_json(tally.by_dialect, reference::kDialectNames);
  json["dtypes"] = breakdown_json(tally.by_dtype, reference::kDtypeNames);
  for (size_t mode = 0; mode < backend.info.modes.size(); ++mode) {
    const Reach reach = tally.reach_of(mode);
    json["modes"][backend.info.modes[mode]] = {{"judged", reach.judged}, {"pass", reach.passed}};
  }
  for (const CoverageGroup paths = paths_of(backend); const auto& [path, count] : paths.counts)
    json["paths"][path] = count;
  for (const CoverageGroup& group : coverage_of(backend, scope)) {
    Json& reached = json["coverage"][group.name] = Json::object();
    for (const auto& [what, count] : group.counts) {
      if (count > 0) reached[what] = count;
    }
    json["never_reached"][group.name] = group.missed();
  }
  const SearchSummary& search = backend.search;
  if (search.calls > 0) json["search"] = {{"calls", search.calls}, {"kept", search.kept}, {"thresholds", search.thresholds}};
  if (search.blocks > 0) {
    json["blocks"] = {{"all", search.blocks}, {"reached", search.reached_blocks}};
    json["never_reached"]["code"] = search.never_reached;
  }
  return json;
}

Json evidence_json(const Evidence& evidence) {
  Json json = Json::object();
  for (const auto& [caption, text] : evidence) json[caption] = text;
  return json;
}

Json finding_json(const BackendResults& backend, const Finding& finding) {
  Json json{{"backend", backend.name},
            {"kind", name(finding.outcome.verdict)},
            {"symptom", finding.signature.symptom},
            {"count", finding.count},
            {"first_at", finding.first_at},
            {"case", case_to_json(finding.witness)},
            {"evidence", evidence_json(finding.outcome.evidence)},
            {"translated", finding.outcome.translated},
            {"confirmed", finding.confirmed()}};
  if (finding.recurrence == Recurrence::kSometimes || finding.recurrence == Recurrence::kNever) json["flaky"] = true;
  if (finding.outcome.passed_calls > 0) json["passed_calls"] = finding.outcome.passed_calls;
  if (!finding.pinned.empty()) json["pinned"] = finding.pinned;
  if (finding.given) json["given"] = case_to_json(*finding.given);
  if (const Ruling bearing = bearing_rule(finding); !bearing.rule.label.empty()) {
    json["rule"] = bearing.rule.label;
    json["disputed"] = bearing.disputed;
  }
  if (finding.condition) json["condition"] = when_text(finding);
  if (!backend.info.modes.empty()) json["modes"] = failed_modes(backend, finding);
  if (!finding.reproducer.empty()) json["reproducer"] = finding.reproducer;
  if (!finding.origins.empty()) json["origins"] = finding.origins;
  if (finding.waiver) json["waiver"] = finding.waiver->id;
  if (finding.waiver && !finding.waiver->link.empty()) json["link"] = finding.waiver->link;
  return json;
}

}  // namespace

std::string json_report(const Results& results) {
  const Assessment assessment = assess(results);
  Json json{{"format", 1},
            {"result", assessment.name()},
            {"incomplete", Json::array()},
            {"seed", results.seed ? Json(*results.seed) : Json()},
            {"cases", results.counts().cases()},
            {"valid", results.counts().valid},
            {"seconds", std::round(results.seconds * 1000) / 1000},
            {"timed", results.timed},
            {"interrupted", results.interrupted},
            {"backends", Json::object()},
            {"findings", Json::array()},
            {"known", Json::array()},
            {"fixed", Json::array()},
            {"slices_by_rank", Json::object()}};
  if (results.cases_id != 0) json["cases_id"] = fmt::format("{:016x}", results.cases_id);
  for (const Gap& gap : assessment.gaps)
    json["incomplete"].push_back({{"backend", gap.backend.empty() ? Json() : Json(gap.backend)}, {"text", gap.text}});
  for (const BackendResults& backend : results.backends) {
    json["backends"][backend.name] = backend_json(backend, results.scope);
    for (const Finding& finding : backend.findings)
      json[finding.waiver ? "known" : "findings"].push_back(finding_json(backend, finding));
    for (const auto& [waiver, witness] : backend.fixed) {
      json["fixed"].push_back({{"backend", backend.name},
                               {"waiver", waiver.id},
                               {"condition", waiver.text},
                               {"case", case_to_json(witness)}});
      if (!waiver.link.empty()) json["fixed"].back()["link"] = waiver.link;
    }
  }
  for (size_t rank = 0; rank < results.slices_by_rank.size(); ++rank) {
    const auto [valid, non_empty] = results.slices_by_rank[rank];
    if (valid > 0) json["slices_by_rank"][std::to_string(rank)] = {{"valid", valid}, {"non_empty", non_empty}};
  }
  if (results.set)
    json["set"] = {
        {"description", results.set->description}, {"cases", results.set->size}, {"complete", results.covers_set()}};
  for (const auto& [rule, disagreement] : results.disagreements) {
    json["disagreements"].push_back({{"rule", rule},
                                     {"count", disagreement.count},
                                     {"case", case_to_json(disagreement.simplest)},
                                     {"answers", evidence_json(disagreement.answers)}});
  }
  if (results.shard) json["shard"] = shard_json(results);
  return json_text(json, 1) + "\n";
}

}  // namespace slicecheck
