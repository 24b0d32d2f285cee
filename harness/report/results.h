// All that a run has learnt. Every form of report is made from this.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/report/tally.h"
#include "harness/run/worker.h"
#include "harness/triage/finding.h"
#include "harness/triage/unstated_limits.h"

namespace slicecheck {

// A waiver of the baseline whose witness no longer fails.
struct Fixed {
  Waiver waiver;
  Case witness;
};

struct BackendResults {
  std::string name;
  BackendInfo info;
  Tally tally;
  std::vector<Finding> findings;  // known ones too
  std::vector<Fixed> fixed;
  UnstatedLimits limits;  // worked out only if it has findings
};

// The unspecified cases of one rule on which backends gave different answers.
struct Disagreement {
  uint64_t count = 0;
  Case simplest;
  Evidence answers;  // to that case, by backend
};

struct Results {
  struct Slices {
    uint64_t valid = 0, non_empty = 0;
  };

  // The set that `exhaust` or `sweep` goes through.
  struct Set {
    std::vector<std::string> description;
    uint64_t size = 0;
  };

  struct Shard {
    uint64_t number = 1, count = 1;
    std::vector<std::pair<std::string, std::string>> run;  // what all shards of a run have in common, by name
  };

  Scope scope;
  DeckSpec deck;  // with files, a random one of the same scope
  std::optional<Shard> shard;
  bool named = false;            // whether the user chose the backends
  std::optional<uint64_t> seed;  // of random cases
  std::optional<Set> set;
  double seconds = 0;
  bool interrupted = false;
  bool corpus_failed = false;  // whether a finding could not be saved
  std::array<Slices, kMaxRank + 1> slices_by_rank;
  std::vector<BackendResults> backends;                    // at least one; all have seen the same cases
  std::map<std::string_view, Disagreement> disagreements;  // by the rule's label; only `compare` looks for them
  std::vector<std::shared_ptr<const Waiver>> waivers;      // those that were read back from shards

  const Counts& counts() const { return backends.front().tally.all; }
  bool covers_set() const { return set && counts().cases() == set->size; }
};

}  // namespace slicecheck
