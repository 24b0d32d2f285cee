#include "harness/campaign/shards.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "harness/base/input_error.h"
#include "harness/base/json_field.h"
#include "harness/base/json_file.h"
#include "harness/casefile/fingerprint.h"
#include "harness/worker/protocol.h"

namespace slicecheck {

// As lists, since there are hundreds.
static void to_json(Json& json, const Counts& c) {
  json = {c.valid, c.pass, c.unsupported, c.unspecified, c.findings, c.known, c.native, c.translated, c.not_judged};
}
static void from_json(const Json& json, Counts& c) {
  c = {json.at(0), json.at(1), json.at(2), json.at(3), json.at(4), json.at(5), json.at(6), json.at(7)};
  if (json.size() > 8) c.not_judged = json[8];
}
static void to_json(Json& json, const Reach& r) { json = {r.judged, r.passed, r.passed_with_elements}; }
static void from_json(const Json& json, Reach& r) { r = {json.at(0), json.at(1), json.at(2)}; }

SLICECHECK_AS_JSON(OpReach, with_elements, in_any_mode, by_mode)
SLICECHECK_AS_JSON(Tally, all, by_op, by_dialect, by_dtype, by_dialect_and_dtype, unsupported_by_reason,
                   not_judged_by_reason, reach, by_path, by_mask, by_size, by_trait)
SLICECHECK_AS_JSON(Invocation, python, modes, timeout_seconds)
SLICECHECK_AS_JSON(WaiverLabel, id, text, link)
SLICECHECK_AS_JSON(Fixed, waiver, witness)
SLICECHECK_AS_JSON(Finding, witness, outcome, recurrence, against_reference, waiver, pinned, count, first_at, origins,
                   given, waited_seconds, reproducer, saved_as, reproducer_saved_as)
SLICECHECK_AS_JSON(SearchSummary, calls, kept, thresholds, blocks, reached_blocks, never_reached)
SLICECHECK_AS_JSON(BackendResults, name, info, invocation, tally, findings, fixed, changed_pins, lost, shortfalls,
                   search)
SLICECHECK_AS_JSON(Disagreement, count, simplest, answers)
SLICECHECK_AS_JSON(Results::Slices, valid, non_empty)
SLICECHECK_AS_JSON(Results::Set, description, size)
SLICECHECK_AS_JSON(Results::Shard, number, count, run)
SLICECHECK_AS_JSON(Results, sequence, cases_id, shard, named, seed, set, seconds, timed, interrupted, stopped,
                   slices_by_rank, backends, not_loaded, disagreements)

namespace {

constexpr int64_t kFormat = 2;  // format 1 has no such key

// Rules and phrases go by their text, since their positions change from one version to the next.
Json state_json(const Results& results) {
  Json state = results;
  for (auto json = state["backends"].begin(); const BackendResults& backend : results.backends) {
    for (size_t i = 0; i < reference::rule_labels().size(); ++i)
      (*json)["rules"][reference::rule_labels()[i]] = backend.tally.by_rule.at(i);
    for (auto entry = (*json++)["findings"].begin(); const Finding& finding : backend.findings) {
      if (finding.condition) (*entry)["condition"] = phrase_texts(*finding.condition);
      (*entry++)["symptom"] = finding.signature.symptom;
    }
  }
  return state;
}

Results results_from(Json state) {
  const Json empty = Tally();
  for (Json& backend : state.at("backends")) {  // an earlier version had fewer dialects
    for (const char* key : {"by_dialect", "by_dialect_and_dtype"}) {
      for (Json& list = backend.at("tally").at(key); list.size() < kDialectCount;) list.push_back(empty[key].front());
    }
  }
  const auto widen = [](Json& list, const Json& nothing) {  // and fewer ops
    while (list.size() < kOpCount) list.push_back(nothing);
  };
  const auto widen_capabilities = [&](Json& capabilities) {
    for (const char* key : {"native_by_op", "translated_by_op"}) widen(capabilities[key], 0);
    capabilities["limits"].emplace("huge", false);  // and drew no huge case
  };
  for (Json& capabilities : state.at("sequence").at("backends")) widen_capabilities(capabilities);
  for (Json& backend : state.at("backends")) {
    for (const char* key : {"by_op", "reach"}) widen(backend.at("tally").at(key), empty[key].front());
    for (Json& list = backend.at("tally").at("by_trait"); list.size() < kTraitNames.size();) list.push_back(0);
    widen_capabilities(backend.at("info").at("capabilities"));
  }
  Results results = state;
  results.scope = results.sequence.scope;
  for (auto json = state["backends"].begin(); BackendResults& backend : results.backends) {
    for (size_t i = 0; i < reference::rule_labels().size(); ++i)
      backend.tally.by_rule.at(i) = (*json)["rules"].value(reference::rule_labels()[i], uint64_t{0});
    for (auto entry = (*json++)["findings"].begin(); Finding& finding : backend.findings) {
      if (entry->contains("condition"))
        finding.condition =
            read_condition(fmt::to_string(fmt::join((*entry)["condition"].get<std::vector<std::string>>(), ", and ")));
      finding.signature = signature_of(finding.witness, finding.outcome);
      finding.signature.symptom = (entry++)->value("symptom", finding.signature.symptom);
      finding.phrases = phrases_of(backend.info.capabilities, finding.witness);
    }
  }
  return results;
}

// Format 1 counts rules in this order.
constexpr const char* kRulesOfFormat1 =
    "common.dtype common.int32 numpy.pick-range numpy.too-many numpy.two-ellipses numpy.zero-step tf.shrink-stride "
    "acl.empty-output acl.entries acl.mask-width acl.no-input acl.rank acl.shrink-all acl.stride-after-shrink "
    "acl.zero-stride cann-fill.complex cann-fill.dtype cann-fill.float-into-unsigned cann-fill.float8 "
    "cann-fill.float8-range cann-fill.inexact-cast cann-fill.integer-range cann-fill.promotion cann-fill.rank "
    "cann-fill.tensor-into-unsigned cann-fill.tiny-bool cann-fill.two-roundings cann-fill.unsigned-into-bool "
    "cann-fill.value-dtype cann-fill.value-shape cann-fill.view cann.axis-range cann.axis-twice cann.entries "
    "cann.lengths cann.output-rank cann.rank cann.short-lists cann.two-ellipses cann.unused-stride cldnn.begin-mask "
    "cldnn.mask cldnn.masked-backward cldnn.masked-shrink cldnn.new-axis-drop cldnn.new-axis-order "
    "cldnn.new-axis-shrink cldnn.padding-rank cldnn.range cldnn.rank cldnn.shrink cldnn.zero-stride "
    "infinitensor.axis-alias infinitensor.axis-range infinitensor.axis-twice infinitensor.early-bound "
    "infinitensor.lengths infinitensor.negative-step infinitensor.overflow infinitensor.start-past-end "
    "infinitensor.zero-step onnx.axis-range onnx.axis-twice onnx.dtype onnx.early-start onnx.lengths onnx.max-end "
    "onnx.rank-0 onnx.zero-step openvino.lengths openvino.library openvino.mask-entry openvino.masked-shrink "
    "openvino.shared-ellipsis tf.entries tf.lengths tf.mask-width tf.masked-shrink tf.two-ellipses tf.unused-stride "
    "torch-fill.broadcast torch-fill.cast-range torch-fill.e4m3-overflow torch-fill.fit torch-fill.fraction-past-max "
    "torch-fill.one-element torch-fill.power-of-two torch-fill.value-shape torch.negative-step torch.negative-view "
    "torch.two-ellipses";

Json upgraded_from_format_1(Json state) {
  state["shard"] = {{"number", state.at("number")}, {"count", state.at("count")}, {"run", state.at("run")}};
  (state["sequence"] = state.at("deck"))["scope"] = state["deck"];
  for (const Json& one : std::exchange(state.at("disagreements"), Json::object()))
    state["disagreements"][reference::resolve(case_from_json(one.at("simplest")).call).rule.label] = one;
  for (Json& backend : state.at("backends")) {
    Json& tally = backend.at("tally");
    std::istringstream labels(kRulesOfFormat1);
    for (size_t i = 0; labels; ++i) {
      if (std::string label; labels >> label) backend["rules"][label] = tally.at("by_rule").at(i);
    }
    for (const Counts& counts : tally.at("by_op").get<std::vector<Counts>>()) {  // it does not count by mode
      const uint64_t passed = counts.native + counts.translated;
      OpReach reach{0, {std::min(counts.valid, passed + counts.findings + counts.known), passed, passed}};
      reach.by_mode.fill(reach.in_any_mode);
      tally["reach"].push_back(reach);
    }
    for (Json& finding : backend.at("findings"))
      finding["recurrence"] = finding.value("confirmed", false) ? Recurrence::kAlways : Recurrence::kUntried;
  }
  return state;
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
    results = results_from(shard.find("format") ? Json::parse(state) : upgraded_from_format_1(Json::parse(state)));
  });
  return results;
}

}  // namespace slicecheck
