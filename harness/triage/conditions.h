// Learns conditions from cases that failed and cases that passed. Nothing here runs a case.
//
// A condition is worth the bits that it saves in saying which samples fail: their entropy, less that which is left
// inside and outside it. So it need not be exact, and a few failures of another fault do not spoil it.
#pragma once

#include <vector>

#include "harness/execute/signature.h"
#include "harness/model/case.h"
#include "harness/results/phrases.h"

namespace slicecheck {

struct Sample {
  Phrases phrases;
  bool failed = false;
};
using Samples = std::vector<const Sample*>;

Samples pointers_to(const std::vector<Sample>& samples, Samples pointers = {});
Samples outside(Samples samples, const Condition& condition);

// Whether the case could have had the verdict. If not, its passing says nothing.
bool could_show(Verdict verdict, const Phrases& phrases);

// Picking one phrase from some hundreds costs about this many bits, so a phrase that saves fewer may be chance.
inline constexpr double kBitsOfAPhrase = 8;

// The few of the `candidates` that best tell the failed samples from the others. Each saves `least_bits`, and rules out
// `least_share` of the samples that the others leave.
Condition learn_condition(const Phrases& candidates, const Samples& samples, double least_bits = kBitsOfAPhrase,
                          double least_share = 0, size_t most_phrases = 7);

// The same, with a phrase that `excluded` lacks; or nothing, if there is none.
std::optional<Condition> learn_condition_against(const Phrases& candidates, const Phrases& excluded,
                                                 const Samples& samples);

// One condition in place of two, made of the phrases that their witnesses have `shared`; or nothing, if the samples
// show two faults. It has to explain most of what the two do. If the cases that it adds fail less often than the
// others, it may only drop phrases of theirs, and must keep one that a plain case lacks. The run's `passed` cases help
// to tell.
std::optional<Condition> joint_condition(const Condition& one, const Condition& other, const Phrases& shared,
                                         const Samples& samples, const Samples& passed = {});

// For failures of one signature that cannot be tried again: conditions that together cover the failed samples.
std::vector<Condition> cover_failures(const Samples& samples);

}  // namespace slicecheck
