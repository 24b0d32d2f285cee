// What a case exercises, for the report's coverage. This runs for every case, so it is cheap.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "harness/model/case.h"

namespace slicecheck {

// By the input's bytes: up to 256, up to 4 KiB, below 1 MiB, and from there.
inline constexpr std::array<std::string_view, 4> kSizeTiers{"tiny", "vector", "tile", "huge"};

enum Trait : uint8_t {
  kBackwardStep,
  kLongStep,
  kNegativeIndex,
  kHugeNumber,
  kEmpty,
  kDeepRank,
  kView,
  kBackwardView,
  kTensorValue,
  kDense64Mib,
  kPast32Bits
};
inline constexpr std::array<std::string_view, 11> kTraitNames{
    "backward-step", "step-above-1", "negative-index",  "number-from-2^31-1", "empty",
    "rank-above-5",  "view",         "negative-stride", "tensor-value", "dense-from-64-MiB", "element-past-2^32"};

struct Traits {
  static constexpr uint8_t kNoRule = UINT8_MAX;

  uint8_t rule = kNoRule;  // a position in rule_labels()
  uint8_t size_tier = 0;
  uint8_t masks = 0;    // a bit for each reference::Mask. In an index: an open bound, `...`, None, an integer
  uint16_t others = 0;  // a bit for each Trait
};

// Of a translated case, only what survives translation counts: not its rule, masks or spelling.
Traits traits_of(const Call& call, const Ruling& ruling, bool translated);

}  // namespace slicecheck
