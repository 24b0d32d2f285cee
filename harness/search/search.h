// Looks for the cases that take a backend somewhere new: by its edges and comparisons if it is instrumented, and by its
// paths. It depends on nothing but its arguments and what its calls show, so it repeats.
#pragma once

#include <functional>
#include <optional>
#include <vector>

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
    // For a case that has passed, and shown something new.
    std::function<void(const Case&)> keep;
  };

  Search(const Generator& generator, uint64_t seed, Backend backend)
      : generator_(generator), backend_(std::move(backend)), seed_(seed), rng_(mix(seed), 1) {}

  // Runs a case to start from.
  void offer(const Case& c) { observe(c); }
  // Runs a few random cases, and scans one line.
  void step();

  size_t threshold_count() const { return knowledge_.changes.size(); }

 private:
  struct Base {
    Outline outline;
    int64_t cost;
    uint32_t uses = 0;
  };

  std::optional<Footprint> observe(const Case& c);
  void try_constants(const Case& c, const Footprint& footprint);
  std::optional<Outline> draw_base(int64_t most_cost);
  std::optional<Case> affordable(const Outline& outline) const;
  void scan(Outline outline, int64_t most_cost);

  const Generator& generator_;
  Backend backend_;
  uint64_t seed_, drawn_ = 0;
  Rng rng_;
  Knowledge knowledge_;
  std::unordered_set<uint64_t> seen_by_kind_, constants_tried_;
  std::vector<Base> bases_;
  int64_t spent_ = 0;
  std::array<int64_t, 4> spent_by_class_{0, 1, 30 << 20, kMostCost / 2};  // on random cases, and on lines of each cost; the dear start late
};

}  // namespace slicecheck
