// Draws the dimensions of a tensor, in one of several styles that each aim at a kind of fault.
#pragma once

#include <cstdint>
#include <optional>

#include "harness/generate/rng.h"
#include "harness/model/dialects.h"

namespace slicecheck {

struct Sizing {
  // Where a call costs tens of microseconds anyway, large cases are cheap beside it, and get a larger share.
  bool slow_calls = false;
  // Set for a run's first cases, which take the styles and sizes in turn, so that a short run has met them all.
  std::optional<uint64_t> turn;
};

struct Dims {
  enum class Use : uint8_t {
    kAny,     // the dimension is the axis's size, and any cut will do
    kTaken,   // the dimension is the number of elements to select
    kRough,   // the same, and the cut must not let the axis merge with its neighbours
    kSparse,  // the dimension is the axis's size, and only a few elements far apart are selected
  };

  Ints sizes;
  std::array<Use, kMaxRank> uses{};

  void set(int64_t axis, Use use, int64_t dim) {
    sizes[axis] = dim;
    uses[axis] = use;
  }
};

Dims draw_dims(Rng& rng, const Grammar& grammar, int64_t width, const Sizing& sizing);

}  // namespace slicecheck
