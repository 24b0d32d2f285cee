// Groups one backend's failing cases into findings. It must get them in case order.
#pragma once

#include <bitset>
#include <cstdint>
#include <deque>
#include <map>
#include <string_view>
#include <tuple>

#include "harness/triage/features.h"
#include "harness/triage/investigator.h"

namespace slicecheck {

class Triage {
 public:
  Triage(const WorkerSpec& spec, BackendInfo info, const Scope& scope) : investigator_(spec, std::move(info), scope) {}

  // The finding that the case belongs to, which is new if its count is 1. `ran_before` counts this backend's earlier
  // cases.
  Finding& add(const FiledCase& hit, Verdict verdict, uint64_t ran_before);

  const std::deque<Finding>& findings() const { return findings_; }
  Investigator& investigator() { return investigator_; }

 private:
  struct Profile {
    Verdict verdict;
    Op op;
    Dialect dialect;
    Dtype dtype;
    std::string_view broken_rule;  // empty if the call is valid
    Features features;
    const Waiver* waiver;
    auto operator<=>(const Profile&) const = default;
  };

  // Which later cases are put down to a finding without being shrunk.
  struct Condition {
    std::bitset<kVerdictNames.size()> verdicts;
    Profile witness;  // its `features` are those that every case shrunk to it has had
    DialectSet dialects;
    DtypeSet dtypes;
    bool holds_for(const Profile& profile) const;
  };

  Profile profile_of(const Call& call, Verdict verdict) const;
  std::optional<size_t> match(const Profile& profile) const;
  size_t investigate(const FiledCase& hit, const Profile& profile);

  Investigator investigator_;
  std::deque<Finding> findings_;
  std::deque<Condition> conditions_;  // one for each finding
  std::map<Profile, size_t> investigated_;
  size_t investigations_ = 0;
};

}  // namespace slicecheck
