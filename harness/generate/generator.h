// Random cases. A case is a pure function of scope, seed and index, so any number of jobs see the same ones.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/cases/case.h"

namespace slicecheck {

class Generator {
 public:
  // Throws std::invalid_argument if no dialect in the scope has its op and one of its dtypes.
  explicit Generator(const Scope& scope = {});

  Case draw(uint64_t seed, uint64_t index) const;

 private:
  struct Kind {
    Op op;
    Dialect dialect;
    std::vector<Dtype> dtypes, foreign_dtypes;  // those of the scope that the dialect has, and lacks
  };
  std::vector<Kind> kinds_;
};

}  // namespace slicecheck
