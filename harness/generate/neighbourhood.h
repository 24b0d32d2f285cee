// Random cases near given ones. As in Generator, a case is a pure function of the arguments, the seed and its index.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/generate/rng.h"
#include "harness/model/capabilities.h"

namespace slicecheck {

class Neighbourhood {
 public:
  // There is at least one centre, and the scope holds them all.
  Neighbourhood(const std::vector<Call>& centres, const Scope& scope, std::vector<Capabilities> backends);

  // The first cases are the centres themselves, cut down if they are above kMaxGeneratedBytes.
  Case draw(uint64_t seed, uint64_t index) const;

 private:
  void vary(Rng& rng, Case& c) const;
  bool is_wanted(const Case& c) const;

  std::vector<Call> centres_;
  std::vector<Capabilities> backends_;
  std::vector<Dtype> dtypes_;
  std::array<std::vector<Dialect>, kOpCount> native_dialects_;  // to some backend
};

}  // namespace slicecheck
