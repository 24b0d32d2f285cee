// When two conditions are one cause.
#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/triage/triage.h"

namespace slicecheck {
namespace {

bool is_reported(const Failure& failure) { return failure.symptom >= kFirstReportedSymptom; }

Features named(std::string_view text) {
  return Features().set(std::ranges::find(feature_texts(), text) - feature_texts().begin());
}

}  // namespace

// The part of all cases that meet the condition and fail, other than through a third cause.
double Triage::rate_of(const Features& condition, const Cause* one, const Cause* other) const {
  const auto counts = [&](const auto& hit) {
    return (hit.cause == nullptr || hit.cause == one || hit.cause == other) && includes(hit.features, condition);
  };
  const auto earlier = static_cast<double>(std::ranges::count_if(counted_, counts));
  if (!counting_) return earlier / static_cast<double>(counted_cases_);
  return (earlier + static_cast<double>(std::ranges::count_if(waiting_, counts))) / static_cast<double>(cases_);
}

// What a condition says is measured in bits: a condition that one case in 8 meets says 3. It cannot say more of a fault
// than the fault's own rarity does, and what it has beyond that is an accident of its first few cases. Joining two
// conditions may lose a little; or up to half, if the cases that it newly takes in fail about as often as the old ones.
bool Triage::is_one_cause(const Cause& cause, const Features& other_condition, const Cause* other, bool shrunk) {
  const Features joint = cause.condition & other_condition;
  const double own_share = population_.share(cause.op, cause.condition),
               joint_share = population_.share(cause.op, joint);
  double own_bits = -std::log2(own_share);
  // Each needs something that the other does without. They are one only if most of what lies between them fails too.
  // A kernel may go wrong before it checks its arguments, so validity alone does not part two that fail in one way.
  Features needed = cause.condition & ~joint & oddities();
  if (other != nullptr && std::ranges::count(cause.failures, other->failures.front()) > 0) {
    static const Features kValid = named("the call is valid"),
                          kShifted = named("a range follows an ellipsis or a new axis"),
                          kShifters = named("there is an ellipsis") | named("a new axis is asked for");
    needed &= ~kValid;
    // Either puts an entry out of line with its axis. Two that need only that, and share more besides, are alike.
    if (includes(joint, kShifted) && joint_share < 0.7 * population_.share(cause.op, kShifted) &&
        (((cause.condition | other_condition) & ~joint & oddities()) & ~kShifters).none())
      needed &= ~kShifters;
  }
  const bool unlike = needed.any() && (!shrunk || (other_condition & ~joint & oddities()).any());
  if (unlike && (cases_ == 0 || !shrunk)) return false;
  bool as_dense = true;
  if (cases_ > 0) {
    const double own_rate = rate_of(cause.condition, &cause, other), joint_rate = rate_of(joint, &cause, other);
    if (unlike && joint_rate < 0.6 * joint_share * population_.share(cause.op)) return false;
    own_bits = std::min(own_bits, -std::log2(joint_rate / population_.share(cause.op)));
    // A condition whose cases nearly all fail is a whole explanation already, and is slower to widen.
    const bool whole =
        own_rate * static_cast<double>(cases_) > 2.5 && own_rate > 0.6 * own_share * population_.share(cause.op);
    as_dense =
        (joint_rate - own_rate) * own_share >= (shrunk && !whole ? 0.05 : 0.3) * own_rate * (joint_share - own_share);
  }
  const double kept = as_dense ? (shrunk ? 0.45 : 0.7) : (shrunk ? 0.8 : 0.95);
  return -std::log2(joint_share) >= kept * own_bits - 0.15;
}

// Widens a condition to take the hit in, if it is so near that shrinking it would be a waste.
Triage::Cause* Triage::absorb(const Waiting& waiting) {
  if (waiting.disputed || waiting.failure.waiver != nullptr || !waiting.hit.filed.c.earlier.empty()) return nullptr;
  for (Cause& cause : causes_) {
    if (cause.op != waiting.hit.record.op || !cause.fails_like(waiting.failure, waiting.hit.record.mode) ||
        !is_one_cause(cause, waiting.features, nullptr, false)) {
      continue;
    }
    cause.condition &= waiting.features;
    return &cause;
  }
  return nullptr;
}

// A fault that damages memory shows in later calls, and one that reads stray memory only now and then. So a failure
// that does not come back alone is put down to a cause that one of its calls meets; or, if it is a crash that does not
// come back at all, to one that strays.
const Triage::Cause* Triage::cause_behind(const Case& sequence, bool lone_crash) const {
  std::vector<Features> calls{features_of(prober_.info().capabilities, sequence)};
  for (const Case& earlier : sequence.earlier) calls.push_back(features_of(prober_.info().capabilities, earlier));
  const Cause* straying = nullptr;
  for (const Cause& cause : causes_) {
    if (cause.kind != Cause::Kind::kByCondition || cause.op != sequence.call.op || !cause.strays) continue;
    if (std::ranges::any_of(calls, [&](const Features& call) { return includes(call, cause.condition); }))
      return &cause;
    if (straying == nullptr && lone_crash) straying = &cause;
  }
  return straying;
}

// Returns the cause that `followed` is, or has become part of.
Triage::Cause* Triage::merge_causes(Cause* followed) {
  for (auto wide = causes_.begin(); wide != causes_.end(); ++wide) {
    for (auto other = causes_.begin(); other != causes_.end(); ++other) {
      if (other == wide || wide->kind != Cause::Kind::kByCondition || other->kind != wide->kind ||
          other->op != wide->op || (wide->modes & other->modes) == 0)
        continue;
      const Failure &first = wide->failures.front(), &second = other->failures.front();
      if ((is_reported(first) || is_reported(second)) && first != second) continue;
      // A cause seen only in unspecified calls has too little known of it to take in another.
      const auto vague = [](const Cause& cause) { return known_part(cause.condition) != cause.condition; };
      const bool wider = vague(*wide) != vague(*other) ? vague(*other)
                                                       : population_.share(wide->op, wide->condition) >=
                                                             population_.share(wide->op, other->condition);
      if (!wider || !is_one_cause(*wide, other->condition, &*other, true)) continue;
      // One that fails mostly in modes of its own is not explained by a mode that it happens to share.
      if (std::popcount(other->modes & ~wide->modes) > std::popcount(other->modes & wide->modes)) continue;
      // A condition that says next to nothing would take in any other, so a rare one with a verdict of its own stays
      // out.
      const bool rare =
          cases_ > 0 && rate_of(other->condition, &*other, &*other) < 0.01 * rate_of(wide->condition, &*wide, &*wide);
      if (rare && population_.share(wide->op, wide->condition) > 0.5 &&
          std::ranges::count(wide->failures, second.verdict, &Failure::verdict) == 0)
        continue;

      wide->condition &= other->condition;
      wide->modes |= other->modes;
      wide->strays |= other->strays;
      for (const Failure& failure : other->failures) {
        if (std::ranges::count(wide->failures, failure) == 0) wide->failures.push_back(failure);
      }
      wide->side_doors.insert(wide->side_doors.end(), other->side_doors.begin(), other->side_doors.end());
      wide->finding.take_in(std::move(other->finding));
      for (Waiting& waiting : waiting_) waiting.cause = waiting.cause == &*other ? &*wide : waiting.cause;
      for (Counted& counted : counted_) counted.cause = counted.cause == &*other ? &*wide : counted.cause;
      if (followed == &*other) followed = &*wide;
      causes_.erase(other);
      return merge_causes(followed);
    }
  }
  return followed;
}

}  // namespace slicecheck
