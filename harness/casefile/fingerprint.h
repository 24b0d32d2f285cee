// A hash of text that is the same on every machine and in every version.
#pragma once

#include <cstdint>
#include <string_view>

#include "harness/generate/rng.h"

namespace slicecheck {

// `before` is the fingerprint of the texts before this one.
constexpr uint64_t fingerprint(std::string_view text, uint64_t before = 0) {
  for (const char letter : text) before = mix(before + kGoldenGamma + static_cast<uint8_t>(letter));
  return before;
}

}  // namespace slicecheck
