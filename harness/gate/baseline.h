// What a baseline holds.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/model/case.h"
#include "harness/results/finding.h"

namespace slicecheck {

// A case, with the outcome that it had when the baseline was written.
struct Pin {
  Case c;
  std::string mode;
  Verdict verdict = Verdict::kPass;
  std::string symptom;
  std::string answer;  // a hash of the wrong shape or elements, if those are the same each time
  bool operator==(const Pin&) const = default;
};

struct Waiver {
  std::string id, backend, version, link, note;
  uint32_t verdicts = 0;              // a bit for each
  std::vector<std::string> symptoms;  // with none, any
  std::vector<std::string> modes;     // with none, all
  Condition condition;
  bool after_earlier_calls = false;  // it covers no case that fails alone
  bool flaky = false;                // it also covers a failure that does not repeat
  Case witness;                      // also gives the op
  std::vector<Pin> pins;
  bool (*test)(const Call&, const Ruling&) = nullptr;  // a built-in one's condition, which its note states
  bool operator==(const Waiver&) const = default;

  // There is no waiving a whole op, so with no condition it is about one case.
  bool is_for_witness_only() const { return condition.empty() && !after_earlier_calls && test == nullptr; }
  std::string when_text() const;
  WaiverLabel label() const { return {id, when_text(), link}; }
};

// How much of one op a backend ran.
struct Support {
  std::string backend;
  Op op = Op::kSlice;
  std::string
      drawn;  // a hash of all but the seed that decides how random cases are drawn; counts compare only within it
  uint64_t valid = 0;
  std::map<std::string, uint64_t> judged;  // of those, by mode
  std::vector<Pin> pins;
  bool operator==(const Support&) const = default;
};

struct Baseline {
  std::vector<Waiver> waivers;
  std::vector<Support> support;
  bool operator==(const Baseline&) const = default;
};

// A backend's name without the folders of its file, which differ from one machine to the next.
std::string portable_name(const std::string& backend);

// Of format 1 or 2. Throws InputError, with the file, line and key.
Baseline read_baseline(const std::string& path);

// Format 2, with one line for each key, phrase and pin, so that a change shows in a diff as just that.
std::string baseline_text(const Baseline& baseline);

// Real faults of the pinned libtorch, each under as narrow a condition as is known. Another backend or version has
// none.
std::vector<Waiver> built_in_waivers(std::string_view backend, std::string_view version);

}  // namespace slicecheck
