// A finding while triage works on it, and how two of them bear on each other. Nothing here runs a case.
#pragma once

#include <list>
#include <optional>
#include <vector>

#include "harness/results/finding.h"
#include "harness/triage/conditions.h"
#include "harness/triage/hit.h"
#include "harness/triage/prober.h"

namespace slicecheck {

struct Fault {
  Finding finding;
  CallOptions way;
  bool fails_alone = false;
  uint32_t modes = 0;                          // in which its witnesses or hits have failed
  Phrases of_witnesses, of_hits = ~Phrases();  // those that all of them have
  bool all_repeat = true;                      // whether no hit is known not to have failed again at once
  std::vector<Call> witnesses;                 // of all the findings that it has taken in
  std::vector<Sample> samples;                 // around its witnesses
  std::vector<Hit> first_hits;
  std::vector<uint64_t> audited;           // the indices of hits that were shrunk although they met the condition
  std::vector<Phrases> shrunk_to_witness;  // those of them that led to one of its witnesses

  // Whether the two have conditions that could claim the same hit.
  bool is_rival_of(const Fault& other) const;
  void take_in(Fault other);
  // Uncounts the hits that it has kept, for when its condition has narrowed.
  std::vector<Hit> release();
  // The hit that most needs to be shrunk, or null if enough have been.
  const Hit* next_to_audit(const std::vector<Condition>& others) const;
};

// Learns the condition of `fault` anew, so that it leaves out the witness and the failures of `other`.
void keep_apart(Fault& fault, const Fault& other, const std::list<Fault>& all);

// One condition for both, if their samples show one fault.
std::optional<Condition> joint_condition(const Fault& one, const Fault& other, const std::list<Fault>& all,
                                         const Samples& passed);

}  // namespace slicecheck
