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

#include "harness/results/finding.h"
#include "harness/results/tally.h"
#include "harness/worker/worker.h"

namespace slicecheck {

// A waiver of the baseline whose witness no longer fails.
struct Fixed {
  WaiverLabel waiver;
  Case witness;
};

// What it takes to run a case as the run did.
struct Invocation {
  std::string program = "slicecheck", python;
  std::vector<std::string> modes;  // those that were named
  double timeout_seconds = kDefaultTimeoutSeconds;
};

// What the search of one backend did. Its calls are not among the run's cases, but for those that it keeps or that fail.
struct SearchSummary {
  uint64_t calls = 0, kept = 0;
  uint64_t thresholds = 0;                 // the places where it saw a path or a comparison change
  uint64_t blocks = 0, reached_blocks = 0;  // of instrumented code, by all of the run's calls
  std::vector<std::string> never_reached;  // lines of source, or without those, functions

  // Shards that run for a count repeat the search of those before them.
  void take_in(const SearchSummary& other) {
    std::erase_if(never_reached, [&](const std::string& line) { return std::ranges::count(other.never_reached, line) == 0; });
    for (const auto count : {&SearchSummary::calls, &SearchSummary::kept, &SearchSummary::thresholds, &SearchSummary::reached_blocks})
      this->*count = std::max(this->*count, other.*count);
  }
};

struct BackendResults {
  std::string name;
  BackendInfo info;
  Invocation invocation;
  Tally tally;
  std::vector<Finding> findings;  // known ones too
  std::vector<Fixed> fixed;
  uint64_t changed_pins = 0;            // pinned cases that now fail, or fail in another way
  std::string lost;                     // why it could not be started again, if so
  std::vector<std::string> shortfalls;  // sentences on where it falls short of what its baseline records
  SearchSummary search;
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
  SequenceSpec sequence;  // with files, a random one of the same scope
  uint64_t cases_id = 0;  // the same for two runs of the same cases, where that is known
  std::optional<Shard> shard;
  bool named = false;            // whether the user chose the backends
  std::optional<uint64_t> seed;  // of random cases
  std::optional<Set> set;
  double seconds = 0;
  bool timed = false;  // whether the clock was to end it
  bool interrupted = false;
  std::string stopped;         // why else the run did not get to its end
  bool corpus_failed = false;  // whether a finding could not be saved
  std::array<Slices, kMaxRank + 1> slices_by_rank;
  std::vector<BackendResults> backends;                         // all have seen the same cases
  std::vector<std::pair<std::string, std::string>> not_loaded;  // the other backends' names, and why
  std::map<std::string, Disagreement> disagreements;            // by the rule's label; only `compare` looks for them

  Counts counts() const { return backends.empty() ? Counts() : backends.front().tally.all; }
  bool from_files() const { return !seed && !set; }
  void count_slice(const Record& record) {
    if (record.validity != Validity::kValid || record.op != Op::kSlice) return;
    Slices& slices = slices_by_rank.at(record.rank);
    ++slices.valid;
    slices.non_empty += record.selects_nothing ? 0 : 1;
  }
  bool covers_set() const { return set && counts().cases() == set->size; }
};

}  // namespace slicecheck
