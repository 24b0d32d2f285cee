// What the harness and its workers tell each other, as JSON; serve.h lists the requests. Shards store these forms too,
// so a member that is missing gets its default.
#pragma once

#include <nlohmann/json.hpp>

#include "harness/casefile/case_json.h"
#include "harness/worker/instrumented.h"
#include "harness/worker/worker.h"

template <size_t kSize>
struct nlohmann::adl_serializer<std::bitset<kSize>> {
  static void to_json(slicecheck::Json& json, const std::bitset<kSize>& set) { json = set.to_ullong(); }
  static void from_json(const slicecheck::Json& json, std::bitset<kSize>& set) { set = json.get<uint64_t>(); }
};

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(slicecheck::Json& json, const std::optional<T>& value) {
    json = value ? slicecheck::Json(*value) : nullptr;
  }
  static void from_json(const slicecheck::Json& json, std::optional<T>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.get<T>());
  }
};

#define SLICECHECK_AS_JSON NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

SLICECHECK_AS_JSON(slicecheck_model, cores, busy_cores, calls, read_bytes, written_bytes, seconds)

namespace slicecheck {

inline void to_json(Json& json, const Centres& centres) { json = centres.text; }
inline void from_json(const Json& json, Centres& centres) {
  centres = {.text = json};
  for (const Json& centre : centres.text.empty() ? Json::array() : Json::parse(centres.text))
    centres.calls.push_back(case_from_json(centre).call);
}

SLICECHECK_AS_JSON(Limits, min_rank, max_rank, max_elements, max_step, negative_steps, views, negative_strides, empty,
                   invalid, int64_indices, disputed, nan_payloads, conversions, broadcasts, aliases, huge)
SLICECHECK_AS_JSON(Capabilities, native_by_op, translated_by_op, dtypes, limits, slow_calls, mode_limits)
SLICECHECK_AS_JSON(BackendInfo, version, modes, paths, capabilities, writes_reproducers, compiles, batches, traces)
SLICECHECK_AS_JSON(Scope, op, dialects, dtypes)
SLICECHECK_AS_JSON(SequenceSpec, kind, scope, backends, seed, bounds, centres, aims)
SLICECHECK_AS_JSON(WrongElements, count, runs)
SLICECHECK_AS_JSON(Outcome, verdict, passed_calls, side, translated, mode, data_pattern, failed_modes, digest,
                   earlier_failure, evidence, wrong, wrong_shape)
SLICECHECK_AS_JSON(CodeCoverage, blocks, reached_blocks, never_reached)
SLICECHECK_AS_JSON(ModelledCall, mode, paths, model)

}  // namespace slicecheck
