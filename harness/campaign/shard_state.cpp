#include "harness/campaign/shard_state.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <fmt/ranges.h>
#include <algorithm>
#include "harness/base/input_error.h"
#include "harness/base/json_field.h"
#include "harness/base/json_file.h"
#include "harness/casefile/case_json.h"
#include "harness/casefile/fingerprint.h"
#include "harness/worker/protocol.h"
#include "reference/reference.h"

namespace slicecheck {

static void to_json(Json& json, const Case& c) { json = case_to_json(c); }
static void from_json(const Json& json, Case& c) { c = case_from_json(json); }
static void to_json(Json& json, const Outcome& outcome) { json = outcome_json(outcome); }
static void from_json(const Json& json, Outcome& outcome) { outcome = outcome_from(json); }
static void to_json(Json& json, const Capabilities& capabilities) { json = capabilities_json(capabilities); }
static void from_json(const Json& json, Capabilities& capabilities) { capabilities = capabilities_from(json); }

// As a list, since there are hundreds.
static void to_json(Json& json, const Counts& c) {
  json = {c.valid, c.pass, c.unsupported, c.unspecified, c.findings, c.known, c.native, c.translated, c.not_judged};
}
static void from_json(const Json& json, Counts& c) {
  c = {json.at(0), json.at(1), json.at(2), json.at(3), json.at(4), json.at(5), json.at(6), json.at(7)};
  if (json.size() > 8) c.not_judged = json[8];
}

static void to_json(Json& json, const Reach& r) { json = {r.judged, r.passed, r.passed_with_elements}; }
static void from_json(const Json& json, Reach& r) { r = {json.at(0), json.at(1), json.at(2)}; }

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpReach, with_elements, in_any_mode, by_mode)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Tally, all, by_op, by_dialect, by_dtype, by_dialect_and_dtype,
                                                unsupported_by_reason, not_judged_by_reason, reach, by_path, by_rule,
                                                by_mask, by_size, by_trait)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BackendInfo, version, modes, paths, capabilities)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Invocation, python, modes, timeout_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WaiverLabel, id, text, link)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fixed, waiver, witness)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Finding, witness, outcome, recurrence, against_reference, pinned, count,
                                                first_at, origins, waited_seconds, reproducer, saved_as,
                                                reproducer_saved_as)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Disagreement, count, simplest, answers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Results::Slices, valid, non_empty)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Results::Set, description, size)

namespace {

// Format 1 has no such key, and lacks the members that are read with a default.
constexpr int64_t kFormat = 2;

Json backend_state(const BackendResults& backend) {
  Json findings = Json::array();
  for (const Finding& finding : backend.findings) {
    Json& json = findings.emplace_back(finding);
    json["symptom"] = finding.signature.symptom;
    if (finding.condition) json["condition"] = phrase_texts(*finding.condition);
    if (finding.waiver) json["waiver"] = *finding.waiver;
    if (finding.given) json["given"] = *finding.given;
  }
  return {{"name", backend.name},
          {"info", backend.info},
          {"invocation", backend.invocation},
          {"tally", backend.tally},
          {"findings", std::move(findings)},
          {"fixed", backend.fixed},
          {"changed_pins", backend.changed_pins},
          {"lost", backend.lost},
          {"shortfalls", backend.shortfalls}};
}

Finding finding_from(const Json& json, const Capabilities& backend) {
  Finding finding = json;
  finding.signature = signature_of(finding.witness, finding.outcome);
  finding.signature.symptom = json.value("symptom", finding.signature.symptom);
  finding.phrases = phrases_of(backend, finding.witness);
  if (json.value("confirmed", false)) finding.recurrence = Recurrence::kAlways;  // as format 1 has it
  if (json.contains("condition"))
    finding.condition =
        read_condition(fmt::to_string(fmt::join(json["condition"].get<std::vector<std::string>>(), ", and ")));
  if (json.contains("waiver")) finding.waiver = json["waiver"].get<WaiverLabel>();
  if (json.contains("given")) finding.given = json["given"].get<Case>();
  return finding;
}

// An earlier version had fewer dialects.
Tally tally_from(Json json) {
  const Json empty = Tally();
  for (const char* key : {"by_dialect", "by_dialect_and_dtype"}) {
    while (json.at(key).size() < kDialectCount) json[key].push_back(empty[key].front());
  }
  return json;
}

BackendResults backend_from(const Json& state) {
  BackendResults backend{.name = state.at("name"),
                         .info = state.at("info"),
                         .invocation = state.value("invocation", Invocation()),
                         .tally = tally_from(state.at("tally")),
                         .fixed = state.at("fixed"),
                         .changed_pins = state.value("changed_pins", uint64_t{0}),
                         .lost = state.value("lost", ""),
                         .shortfalls = state.value("shortfalls", std::vector<std::string>())};
  for (const Json& json : state.at("findings"))
    backend.findings.push_back(finding_from(json, backend.info.capabilities));
  // Format 1 has only each op's counts.
  for (size_t op = 0; !state["tally"].contains("reach") && op < backend.tally.reach.size(); ++op) {
    const Counts& counts = backend.tally.by_op[op];
    const uint64_t passed = counts.native + counts.translated;
    OpReach& reach = backend.tally.reach[op];
    reach.by_mode.fill(
        reach.in_any_mode = {std::min(counts.valid, passed + counts.findings + counts.known), passed, passed});
  }
  return backend;
}

Json state_json(const Results& results) {
  Json state{{"number", results.shard->number},
             {"count", results.shard->count},
             {"run", results.shard->run},
             {"deck", sequence_json(results.sequence)},
             {"named", results.named},
             {"seconds", results.seconds},
             {"interrupted", results.interrupted},
             {"slices_by_rank", results.slices_by_rank},
             {"cases_id", results.cases_id},
             {"timed", results.timed},
             {"stopped", results.stopped},
             {"not_loaded", results.not_loaded},
             {"backends", Json::array()},
             {"disagreements", Json::array()}};
  if (results.seed) state["seed"] = *results.seed;
  if (results.set) state["set"] = *results.set;
  for (const BackendResults& backend : results.backends) state["backends"].push_back(backend_state(backend));
  for (const auto& [label, disagreement] : results.disagreements) state["disagreements"].push_back(disagreement);
  return state;
}

Results results_from(const Json& state) {
  Results results{.sequence = sequence_from(state.at("deck")),
                  .cases_id = state.value("cases_id", uint64_t{0}),
                  .shard = Results::Shard{state.at("number"), state.at("count"), state.at("run")},
                  .named = state.at("named"),
                  .seconds = state.at("seconds"),
                  .timed = state.value("timed", false),
                  .interrupted = state.at("interrupted"),
                  .stopped = state.value("stopped", ""),
                  .slices_by_rank = state.at("slices_by_rank")};
  results.scope = results.sequence.scope;
  results.not_loaded = state.value("not_loaded", results.not_loaded);
  if (state.contains("seed")) results.seed = state["seed"].get<uint64_t>();
  if (state.contains("set")) results.set = state["set"].get<Results::Set>();
  for (const Json& backend : state.at("backends")) results.backends.push_back(backend_from(backend));
  for (const Json& json : state.at("disagreements")) {
    const Disagreement disagreement = json;
    results.disagreements[reference::resolve(disagreement.simplest.call).rule.label] = disagreement;
  }
  return results;
}

std::string checksum_of(const std::string& state) { return fmt::format("{:016x}", fingerprint(state)); }

}  // namespace

// The state is one string, so that a tool that reorders keys or rounds numbers leaves it whole.
Json shard_json(const Results& results) {
  const std::string state = json_text(state_json(results));
  return {{"format", kFormat},
          {"number", results.shard->number},
          {"count", results.shard->count},
          {"version", SLICECHECK_VERSION},
          {"checksum", checksum_of(state)},
          {"state", state}};
}

Results read_shard(const std::string& path) {
  Results results;
  JsonFile(path).read_whole([&](const Json& json) {
    if (!json.is_object() || !json.contains("shard"))
      throw InputError("this is not a shard: merge takes the .json reports of runs with --shard I/N");
    const Field shard = Field(json, "").at("shard");
    if (const std::optional<Field> format = shard.find("format"); format && format->integer() != kFormat)
      format->fail(fmt::format("slicecheck {} wrote this shard, and this version reads formats 1 and {}",
                               shard.text_at("version"), kFormat));
    const std::string state = shard.at("state").text();
    if (shard.at("checksum").text() != checksum_of(state))
      throw InputError("this shard has been changed since it was written");
    results = results_from(Json::parse(state));
  });
  return results;
}

}  // namespace slicecheck
