// Varies one size of a case, and finds the values at which the backend's way changes.
//
// A ladder of sizes comes first. Wherever two neighbours differ in a signal, the values between them are bisected, until
// both sides of the change have been run. A comparison whose operands draw nearer says where they would meet. Last come
// multiples of the thresholds, where a tile or a share comes out even again.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "harness/generate/rng.h"
#include "harness/search/footprint.h"

namespace slicecheck {

// No call of a search is expected to cost more.
inline constexpr int64_t kMostCost = int64_t{200} << 20;

// What all lines of a search have learnt.
struct Knowledge {
  struct Change {
    int64_t value, bytes, output_bytes;  // of the first case past it; the second is the value in the elements' bytes
  };

  std::unordered_set<Signal> seen, seen_by_kind;  // the second has each signal plus the kind of its case
  std::unordered_map<Signal, Change> changes;         // the latest of each signal
  std::unordered_map<uint64_t, uint32_t> bisections;  // by signal and kind of line
  std::unordered_map<uint64_t, uint32_t> chases;  // by comparison and kind of line
  std::vector<int64_t> small_thresholds;              // such as a count of cores, or a ring's length
};

class Line {
 public:
  struct Subject {
    // Nothing if there is no such case, or the backend does not take it.
    std::function<std::optional<Footprint>(int64_t value)> run;
    // About what that would cost, where nothing is instrumented; 0 if there is no such case.
    std::function<int64_t(int64_t value)> cost;
    // For a comparison whose operands would meet at a value that is too dear for this line.
    std::function<void(Signal site, int64_t value, int64_t cost)> defer;
    int64_t least, start;
    int64_t width, unit_bytes;  // of an element, and of the output for each 1 of a count; the latter is otherwise 0
    uint64_t kind;              // lines of one op and width are of a kind
  };

  // No rung of the ladder costs more than `most_cost`, and no other call more than three times that.
  Line(Subject subject, Knowledge& knowledge, Rng& rng, int64_t most_cost)
      : subject_(std::move(subject)), knowledge_(knowledge), rng_(rng), most_cost_(most_cost), reach_(std::min(3 * most_cost, kMostCost)), salt_(rng.bits()) {}

  // Each returns the first value past each change that it found.
  std::vector<int64_t> scan();
  // With no ladder: only from the start, towards what comparisons have not shown yet.
  std::vector<int64_t> steer();

 private:
  using Points = std::map<int64_t, Footprint>;

  int64_t expected_cost(int64_t value) const;
  bool visit(int64_t value, int64_t most_cost);
  void climb();
  void chase(Signal site, int64_t from, int64_t to);
  void chase_all(int64_t from, int64_t to);
  bool is_wanted(Signal signal, int64_t cost) const;
  int64_t next_between(const Points::value_type& low, const Points::value_type& high, Signal signal, bool may_guess) const;
  void note_change(int64_t value, const std::vector<Signal>& signals);
  void bisect();
  void try_multiples();

  Subject subject_;
  Knowledge& knowledge_;
  Rng& rng_;
  int64_t most_cost_, reach_, spent_ = 0;
  uint64_t salt_;
  Points points_;
  std::unordered_set<int64_t> tried_;
  std::unordered_set<Signal> explained_;
  std::vector<int64_t> thresholds_;
  int failures_ = 0;
};

}  // namespace slicecheck
