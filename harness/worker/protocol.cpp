#include "harness/worker/protocol.h"

#include <nlohmann/json.hpp>

template <size_t kSize>
struct nlohmann::adl_serializer<std::bitset<kSize>> {
  static void to_json(slicecheck::Json& json, const std::bitset<kSize>& set) { json = set.to_ullong(); }
  static void from_json(const slicecheck::Json& json, std::bitset<kSize>& set) { set = json.get<uint64_t>(); }
};

namespace slicecheck {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Limits, min_rank, max_rank, max_elements, max_step, negative_steps,
                                                views, negative_strides, empty, invalid, int64_indices, disputed,
                                                nan_payloads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Capabilities, native_by_op, translated_by_op, dtypes, limits,
                                                slow_calls, mode_limits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WrongElements, count, runs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Outcome, verdict, passed_calls, side, translated, mode, data_pattern,
                                                failed_modes, digest, earlier_failure, evidence)

Json capabilities_json(const Capabilities& capabilities) { return capabilities; }
Capabilities capabilities_from(const Json& json) { return json; }

Json sequence_json(const SequenceSpec& spec) {
  const Scope& scope = spec.scope;
  return {{"kind", spec.kind},          {"op", scope.op ? Json(*scope.op) : Json()},
          {"dialects", scope.dialects}, {"dtypes", scope.dtypes},
          {"backends", spec.backends},  {"seed", spec.seed},
          {"bounds", spec.bounds},      {"centres", spec.centres.text}};
}

SequenceSpec sequence_from(const Json& json) {
  const std::optional<Op> op = json["op"].is_null() ? std::nullopt : std::optional(json["op"].get<Op>());
  Centres centres{.text = json["centres"]};
  for (const Json& centre : centres.text.empty() ? Json::array() : Json::parse(centres.text))
    centres.calls.push_back(case_from_json(centre).call);
  return {json["kind"],     {op, json["dialects"].get<DialectSet>(), json["dtypes"].get<DtypeSet>()},
          json["backends"], json["seed"],
          json["bounds"],   std::move(centres)};
}

Json outcome_json(const Outcome& outcome) {
  Json json = outcome;
  if (outcome.wrong.count > 0) json["wrong"] = outcome.wrong;
  if (outcome.wrong_shape) json["wrong_shape"] = *outcome.wrong_shape;
  return json;
}

Outcome outcome_from(const Json& json) {
  Outcome outcome = json;
  if (json.contains("wrong")) outcome.wrong = json["wrong"];
  if (json.contains("wrong_shape")) outcome.wrong_shape = json["wrong_shape"].get<Ints>();
  return outcome;
}

}  // namespace slicecheck
