// Random cases. A case is a pure function of scope, backends, seed and index, so any number of jobs see the same ones.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harness/generate/dims.h"
#include "harness/generate/rng.h"
#include "harness/model/capabilities.h"

namespace slicecheck {

// No generated buffer is larger, which bounds the memory of a run of any length.
inline constexpr int64_t kMaxGeneratedBytes = int64_t{8} << 20;

// The cases before this index take the sizes in turn. From it on, all are drawn alike.
inline constexpr uint64_t kOpeningCases = 256;

// Such a call has no value to give a backend, so only a file brings one.
inline constexpr std::string_view kUndrawnRule = "assign.value-index";

class Generator {
 public:
  // It keeps to what at least one of the backends takes, if the scope has any such case, and three cases in four are
  // in their own dialects. Throws std::invalid_argument if no dialect in the scope has its op and one of its dtypes.
  explicit Generator(const Scope& scope = {}, std::vector<Capabilities> backends = {});

  Case draw(uint64_t seed, uint64_t index) const;

 private:
  struct Kind {
    Op op;
    Dialect dialect;
    bool native;                                // to some backend
    std::vector<Dtype> dtypes, foreign_dtypes;  // those to draw that the dialect has, and lacks
  };

  void add_kinds(const Scope& scope);
  static const Kind& draw_kind(Rng& rng, std::span<const Kind> kinds);
  Case draw_any(Rng& rng, const Sizing& sizing) const;
  bool is_wanted(const Call& call) const;

  std::vector<Capabilities> backends_;
  std::vector<Kind> kinds_;  // the native ones first
  size_t native_kinds_ = 0;
  bool slow_calls_ = false;
};

}  // namespace slicecheck
