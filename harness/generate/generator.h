// Random cases. A case is a pure function of scope, seed and index, so any number of jobs see the same ones.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/cases/case.h"
#include "harness/generate/rng.h"

namespace slicecheck {

// No generated buffer is larger, which bounds the memory of a run of any length.
inline constexpr int64_t kMaxGeneratedBytes = int64_t{8} << 20;

class Generator {
 public:
  // Throws std::invalid_argument if no dialect in the scope has its op and one of its dtypes.
  explicit Generator(const Scope& scope = {});

  Case draw(uint64_t seed, uint64_t index) const;

 private:
  Case draw_any(Rng& rng) const;

  struct Kind {
    Op op;
    Dialect dialect;
    std::vector<Dtype> dtypes, foreign_dtypes;  // those of the scope that the dialect has, and lacks
  };
  std::vector<Kind> kinds_;
};

}  // namespace slicecheck
