// What the JUnit, Markdown and HTML reports all say of a run.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/report/results.h"

namespace slicecheck {

// None of its text is a user's.
struct Overview {
  explicit Overview(const Results& results);

  // A run is incomplete if it has no finding, and was cut short or has a backend that ran no case and should have.
  enum class State : uint8_t { kPassed, kFailed, kIncomplete };

  struct Entry {
    const BackendResults& backend;
    const Finding& finding;
  };

  State state = State::kPassed;
  std::vector<Entry> findings, known;
  size_t fixed = 0;
  bool idle_is_error = false;  // whether a backend that ran no case is at fault
  std::string headline;        // "Failed: 2 findings, 1 known"
  std::string extent;          // "5,000 cases (4,310 valid) in 1.9 s, seed 7, shard 2 of 4"
  std::string cut_short;       // a sentence, if it was
};

inline bool ran_nothing(const BackendResults& backend) { return backend.tally.all.ran() == 0; }

// "conforms", "2 findings", "ran no case" and so on.
std::string standing_text(const BackendResults& backend, const Overview& overview);

inline constexpr std::array<std::pair<std::string_view, uint64_t Counts::*>, 7> kCountColumns{
    {{"pass", &Counts::pass},
     {"native", &Counts::native},
     {"translated", &Counts::translated},
     {"unsupported", &Counts::unsupported},
     {"unspecified", &Counts::unspecified},
     {"known", &Counts::known},
     {"findings", &Counts::findings}}};

inline constexpr std::string_view kCountsKey =
    "The columns count cases. Native and translated are the valid ones among the passes.";

// "120 pass, 95 native, 3 findings": those that are not 0.
std::string counts_text(const Counts& counts);

// A known fault's text as if it were not known, so with its evidence, and without its waiver.
std::string unwaived_text(const Overview::Entry& entry);

}  // namespace slicecheck
