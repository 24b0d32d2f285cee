// Cases at the sizes where kernels change their ways, which random ones hardly meet: round numbers and their neighbours,
// the sizes of real models, large buffers, and offsets past 2^31 and 2^32.
#pragma once

#include <cstdint>
#include <optional>

#include "harness/generate/generator.h"
#include "harness/generate/outline.h"

namespace slicecheck {

// No aimed case that is dense has a larger buffer.
inline constexpr int64_t kMaxAimedBytes = int64_t{104} << 20;

// A random valid case for an outline to be like, or nothing if the generator has none.
std::optional<Case> draw_pattern(Rng& rng, const Generator& generator);

// It selects about so many bytes.
Outline draw_round_outline(Rng& rng, const Case& pattern, int64_t bytes);

// A few elements, of which some lie past 2^31 or 2^32, in bytes or elements.
Outline draw_huge_outline(Rng& rng, const Case& pattern);

// Whether some backend takes it, and it is sparse and small, or within the limits on a dense one.
bool is_affordable(const Generator& generator, const Call& call);

// Whether a run has an aimed case at this index.
bool is_aimed(const Generator& generator, uint64_t index);

// A pure function of the arguments. Each doubling of the size is half as frequent, so all get the same time.
std::optional<Case> draw_aimed(const Generator& generator, uint64_t seed, uint64_t index);

}  // namespace slicecheck
