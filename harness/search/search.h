// Looks for the cases that take a backend somewhere new: by its edges and comparisons if it is instrumented, and by its
// paths. It depends on nothing but its arguments and what its calls show, so it repeats.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "harness/execute/input_data.h"
#include "harness/generate/aimed.h"
#include "harness/search/line.h"

namespace slicecheck {

// About what a case costs, where nothing is instrumented.
int64_t plain_cost(const Call& call);

class Search {
 public:
  struct Backend {
    // Nothing if the case is not run. It may throw, to end the search.
    std::function<std::optional<Footprint>(const Case&)> run;
    // For a case that has shown something new.
    std::function<void(const Case&)> keep;
  };

  Search(const Generator& generator, uint64_t seed, Backend backend)
      : generator_(generator), backend_(std::move(backend)), seed_(seed), rng_(mix(seed), 1) {}

  // Runs a case to start from.
  void offer(const Case& c) { observe(c); }
  // Runs a few random cases, or follows a few lines: whichever kind of work has had the least.
  void step();

  size_t threshold_count() const { return knowledge_.changes.size(); }

 private:
  struct Base {
    Outline outline;
    int64_t cost;
    uint32_t uses = 0;
  };

  // The case that has come closest in one comparison, for one op and width.
  struct Goal {
    Signal site;
    uint64_t kind;
    Outline outline;
    double distance;
    int64_t cost;
    uint32_t tries = 0;
  };

  std::optional<Footprint> observe(const Case& c);
  void note_goals(const Case& c, const Footprint& footprint);
  void try_constants(const Case& c, const Footprint& footprint);
  void try_other_widths(const Outline& outline);
  std::optional<Outline> draw_base(int64_t most_cost);
  std::optional<Case> affordable(const Outline& outline) const;
  // `size` is one of the outline's.
  void follow(Outline& outline, int64_t& size, int64_t most_cost, std::vector<int64_t> (Line::*how)());
  void scan(Outline outline, int64_t most_cost);
  void scan_large();
  void steer(bool dear);

  const Generator& generator_;
  Backend backend_;
  uint64_t seed_, drawn_ = 0, large_lines_ = 0;
  Rng rng_;
  Knowledge knowledge_;
  std::unordered_set<uint64_t> mixes_of_paths_;
  std::unordered_map<uint64_t, uint32_t> constants_tried_;  // by comparison and kind
  std::unordered_map<uint64_t, size_t> goal_positions_;     // the same
  std::vector<Goal> goals_;
  std::deque<Base> novel_;  // kept, and not yet tried in other widths
  std::pair<Case, std::optional<Footprint>> start_;  // of the last line, which the next may share
  InputData data_;
  std::vector<Base> bases_;
  int64_t spent_ = 0;
  // On random cases, on lines of each cost, on cheap and dear goals, and on other widths. The dear start late.
  std::array<int64_t, 7> spent_by_class_{0, 1, 10 << 20, 20 << 20, 2, 40 << 20, 3};
};

}  // namespace slicecheck
