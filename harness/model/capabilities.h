// What a backend says that it can take.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "harness/model/case.h"

namespace slicecheck {

// A case outside these is unsupported, and never reaches the backend.
struct Limits {
  int64_t min_rank = 0, max_rank = kMaxRank;
  int64_t max_elements = INT64_MAX;  // of the input
  int64_t max_step = INT64_MAX;      // of either sign
  bool negative_steps = true, views = true, negative_strides = true;
  bool empty = true;          // inputs and outputs with no element
  bool invalid = true;        // calls that are not valid
  bool int64_indices = true;  // numbers that int32 cannot hold
  bool disputed = true;       // calls under a disputed rule
  bool nan_payloads = true;   // without them no case is kept out, and any NaN matches any other
  bool conversions = true;    // fills whose value has another dtype than the target
  bool broadcasts = true;     // valid assignments whose value has another shape than the slice
  bool aliases = true;        // assignments whose value is a part of the target
  bool huge = true;           // buffers above 2 GiB. Without them, no buffer is sparse
  bool operator==(const Limits&) const = default;
};

struct Capabilities {
  std::array<DialectSet, kOpCount> native_by_op, translated_by_op;
  DtypeSet dtypes = DtypeSet().set();
  Limits limits;
  bool slow_calls = false;  // a call costs tens of microseconds whatever its size

  std::vector<Limits> mode_limits;  // by mode, and on top of `limits`; or none

  const DialectSet& native(Op op) const { return native_by_op[ordinal(op)]; }
  // The dialects into which valid cases of the others are translated.
  const DialectSet& targets(Op op) const {
    return translated_by_op[ordinal(op)].any() ? translated_by_op[ordinal(op)] : native(op);
  }
};

inline DialectSet native_to_any(const std::vector<Capabilities>& backends, Op op) {
  DialectSet dialects;
  for (const Capabilities& backend : backends) dialects |= backend.native(op);
  return dialects;
}

}  // namespace slicecheck
