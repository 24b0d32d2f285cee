#include "harness/shards/shard_state.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/cases/fingerprint.h"
#include "harness/cases/input_error.h"
#include "harness/cases/json_field.h"
#include "harness/cases/json_file.h"
#include "harness/run/protocol.h"
#include "reference/reference.h"

template <>
struct nlohmann::adl_serializer<slicecheck::Features> {
  static void to_json(slicecheck::Json& json, const slicecheck::Features& set) { json = set.to_string(); }
  static void from_json(const slicecheck::Json& json, slicecheck::Features& set) {
    set = slicecheck::Features(json.get<std::string>());
  }
};

namespace slicecheck {

static void to_json(Json& json, const Case& c) { json = case_to_json(c); }
static void from_json(const Json& json, Case& c) { c = case_from_json(json); }
static void to_json(Json& json, const Outcome& outcome) { json = outcome_json(outcome); }
static void from_json(const Json& json, Outcome& outcome) { outcome = outcome_from(json); }
static void to_json(Json& json, const Capabilities& capabilities) { json = capabilities_json(capabilities); }
static void from_json(const Json& json, Capabilities& capabilities) { capabilities = capabilities_from(json); }

// As a list, since there are hundreds.
static void to_json(Json& json, const Counts& c) {
  json = {c.valid, c.pass, c.unsupported, c.unspecified, c.findings, c.known, c.native, c.translated};
}
static void from_json(const Json& json, Counts& c) {
  c = {json.at(0), json.at(1), json.at(2), json.at(3), json.at(4), json.at(5), json.at(6), json.at(7)};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tally, all, by_op, by_dialect, by_dtype, by_dialect_and_dtype, unsupported_by_reason,
                                   by_path, by_rule, by_mask, by_size, by_trait)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BackendInfo, version, modes, paths, capabilities)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Waiver, id, text, link)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fixed, waiver, witness)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UnstatedLimit, needed, taken)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Extent, in_all, in_any, verdicts, modes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, witness, outcome, confirmed, against_reference, count, first_at, origins,
                                   features, extent, stateful, reproducer, saved_as, reproducer_saved_as)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Disagreement, count, simplest, answers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Results::Slices, valid, non_empty)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Results::Set, description, size)

namespace {

Json backend_state(const BackendResults& backend) {
  Json findings = Json::array();
  for (const Finding& finding : backend.findings) {
    Json& json = findings.emplace_back(finding);
    if (finding.condition) json["condition"] = *finding.condition;
    if (finding.waiver != nullptr) json["waiver"] = *finding.waiver;
  }
  return {{"name", backend.name},   {"info", backend.info},
          {"tally", backend.tally}, {"findings", std::move(findings)},
          {"fixed", backend.fixed}, {"limits", backend.limits}};
}

void add_backend(const Json& state, Results& results) {
  BackendResults& backend = results.backends.emplace_back();
  backend = {.name = state.at("name"),
             .info = state.at("info"),
             .tally = state.at("tally"),
             .fixed = state.at("fixed"),
             .limits = state.at("limits")};
  for (const Json& json : state.at("findings")) {
    Finding& finding = backend.findings.emplace_back(json.get<Finding>());
    if (json.contains("condition")) finding.condition = json["condition"].get<std::vector<std::string>>();
    if (json.contains("waiver"))
      finding.waiver = results.waivers.emplace_back(std::make_shared<Waiver>(json["waiver"].get<Waiver>())).get();
  }
}

Json state_json(const Results& results) {
  Json state{{"number", results.shard->number},
             {"count", results.shard->count},
             {"run", results.shard->run},
             {"deck", deck_json(results.deck)},
             {"named", results.named},
             {"seconds", results.seconds},
             {"interrupted", results.interrupted},
             {"slices_by_rank", results.slices_by_rank},
             {"disagreements", Json::array()}};
  if (results.seed) state["seed"] = *results.seed;
  if (results.set) state["set"] = *results.set;
  for (const BackendResults& backend : results.backends) state["backends"].push_back(backend_state(backend));
  for (const auto& [label, disagreement] : results.disagreements) state["disagreements"].push_back(disagreement);
  return state;
}

Results results_from(const Json& state) {
  Results results{.deck = deck_from(state.at("deck")),
                  .shard = Results::Shard{state.at("number"), state.at("count"), state.at("run")},
                  .named = state.at("named"),
                  .seconds = state.at("seconds"),
                  .interrupted = state.at("interrupted"),
                  .slices_by_rank = state.at("slices_by_rank")};
  results.scope = results.deck.scope;
  if (state.contains("seed")) results.seed = state["seed"].get<uint64_t>();
  if (state.contains("set")) results.set = state["set"].get<Results::Set>();
  for (const Json& backend : state.at("backends")) add_backend(backend, results);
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
  return {{"number", results.shard->number},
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
    if (const std::string version = shard.at("version").text(); version != SLICECHECK_VERSION)
      throw InputError(fmt::format("slicecheck {} wrote this shard, and this is {}", version, SLICECHECK_VERSION));
    const std::string state = shard.at("state").text();
    if (shard.at("checksum").text() != checksum_of(state))
      throw InputError("this shard has been changed since it was written");
    results = results_from(Json::parse(state));
  });
  return results;
}

}  // namespace slicecheck
