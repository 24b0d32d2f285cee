// Random cases. A case is a pure function of scope, backends, seed and index, so any number of jobs see the same ones.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harness/generate/dims.h"
#include "harness/generate/rng.h"
#include "harness/model/capabilities.h"
#include "harness/model/operations.h"
#include "harness/model/sparse.h"

namespace slicecheck {

// No buffer of a random case is larger.
inline constexpr int64_t kMaxGeneratedBytes = kMaxSmallBytes;

// The cases before this index take the sizes in turn. From it on, all are drawn alike.
inline constexpr uint64_t kOpeningCases = 256;

// Where calls are slow a run may have few, so before those come this many of what exporters emit, and then a case for
// each rule of the backends' dialects.
inline constexpr uint64_t kIdiomCases = 100;

// Such a call has no value to give a backend, so only a file brings one.
inline constexpr std::string_view kUndrawnRule = "assign.value-index";

class Generator {
 public:
  // It keeps to what at least one of the backends takes, if the scope has any such case, and three cases in four are
  // in their own dialects. Throws std::invalid_argument if no dialect in the scope has its op and one of its dtypes.
  explicit Generator(const Scope& scope = {}, std::vector<Capabilities> backends = {});

  Case draw(uint64_t seed, uint64_t index) const;

  // Of the scope, but perhaps outside every backend's limits.
  Case draw_any(Rng& rng, const Sizing& sizing) const;
  bool is_wanted(const Call& call) const;
  bool has_slow_calls() const { return slow_calls_; }

 private:
  struct Kind {
    Op op;
    Dialect dialect;
    bool native;                                // to some backend
    std::vector<Dtype> dtypes, foreign_dtypes;  // those to draw that the dialect has, and lacks
  };

  void add_kinds(const Scope& scope);
  static const Kind& draw_kind(Rng& rng, std::span<const Kind> kinds);
  std::span<const Kind> own_kinds() const;
  void list_rules();
  std::optional<Case> draw_idiom_case(Rng& rng) const;
  std::optional<Case> draw_under_rule(Rng& rng, const Kind& kind, std::string_view label) const;
  Case draw_wanted(Rng& rng, Sizing sizing) const;
  static Case draw_of_kind(Rng& rng, const Kind& kind, const Sizing& sizing, const DrawShares& shares);

  std::vector<Capabilities> backends_;
  std::vector<Kind> kinds_;  // the native ones first
  size_t native_kinds_ = 0;
  std::vector<std::pair<size_t, std::string_view>> rules_;  // each with a kind that has it
  bool slow_calls_ = false;
};

}  // namespace slicecheck
