// What all reports say of a run.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/gate/assessment.h"

namespace slicecheck {

// Only its gaps may hold a user's text.
struct Overview : Assessment {
  explicit Overview(const Results& results);

  // Those of the backend, and of the whole run.
  std::vector<Gap> gaps_of(const std::string& backend) const;

  struct Entry {
    const BackendResults& backend;
    const Finding& finding;
  };

  std::vector<Entry> findings, known;
  size_t fixed = 0;
  std::string headline;  // "Failed: 2 findings, 1 known"
  std::string extent;    // "5,000 cases (4,310 valid) in 1.9 s, seed 7, shard 2 of 4"
};

inline bool ran_nothing(const BackendResults& backend) { return backend.tally.all.ran() == 0; }

// What a run says of a backend that has modes which ran no valid case; otherwise nothing.
std::string idle_modes_text(const BackendResults& backend);

// "conforms", "2 findings", "ran no case" and so on.
std::string standing_text(const BackendResults& backend, const Overview& overview);

inline constexpr std::array<std::pair<std::string_view, uint64_t Counts::*>, 7> kCountColumns{
    {{"pass", &Counts::pass},
     {"native", &Counts::native},
     {"translated", &Counts::translated},
     {"unsupported", &Counts::unsupported},
     {"unspecified", &Counts::unspecified},
     {"known", &Counts::known},
     {"failed", &Counts::findings}}};

inline constexpr std::string_view kCountsKey =
    "The columns count cases. Native and translated are the valid ones among the passes.";

// "120 pass, 95 native, 3 failed": those that are not 0.
std::string counts_text(const Counts& counts);

// A known fault's text as if it were not known, so with its evidence, and without its waiver.
std::string unwaived_text(const Overview::Entry& entry);

}  // namespace slicecheck
