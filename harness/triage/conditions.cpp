#include "harness/triage/conditions.h"

#include <algorithm>
#include <cmath>

namespace slicecheck {
namespace {

// No phrase may say where a fault starts, as at 1,000 elements, so one condition in place of two may be a little worse.
constexpr double kLeastFailuresKept = 0.9, kLeastBitsKept = 0.7;

struct Count {
  double all = 0, failed = 0;

  void add(const Sample& sample) { *this = {all + 1, failed + (sample.failed ? 1 : 0)}; }
  Count operator-(Count other) const { return {all - other.all, failed - other.failed}; }

  double bits() const {
    const auto term = [&](double part) { return part > 0 ? part * std::log2(all / part) : 0; };
    return term(failed) + term(all - failed);
  }
};

Count count_where(const Samples& samples, const auto& holds) {
  Count count;
  for (const Sample* sample : samples) {
    if (holds(sample->phrases)) count.add(*sample);
  }
  return count;
}

Count count_inside(const Samples& samples, const Condition& condition) {
  return count_where(samples, [&](const Phrases& phrases) { return meets(phrases, condition); });
}

// A part that fails less often than the whole explains nothing.
double bits_saved(Count inside, Count whole) {
  if (inside.failed * whole.all <= whole.failed * inside.all) return 0;
  return whole.bits() - inside.bits() - (whole - inside).bits();
}

// The phrase that saves the most beside the condition's, with all that they then save. A negation reads worse and holds
// for most small cases by accident, so it has to do better; of equals, the earlier feature wins.
std::pair<Phrase, double> best_addition(const Condition& condition, const std::vector<Phrase>& candidates,
                                        const Samples& samples, Count whole, double least_share,
                                        double negation_weight = 0.9) {
  std::vector<Count> counts(candidates.size());
  Count inside;
  for (const Sample* sample : samples) {
    if (!meets(sample->phrases, condition)) continue;
    inside.add(*sample);
    for (size_t i = 0; i < candidates.size(); ++i) {
      if (!sample->phrases[candidates[i]]) counts[i].add(*sample);
    }
  }
  const double before = bits_saved(inside, whole);
  std::pair<Phrase, double> best{0, 0};
  double best_gain = 0;
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (counts[i].all == 0 || counts[i].all < least_share * inside.all) continue;
    const double saved = bits_saved(inside - counts[i], whole);
    const double gain = (saved - before) * (is_negation(candidates[i]) ? negation_weight : 1);
    if (gain > best_gain + 1e-9) best = {candidates[i], saved};
    best_gain = std::max(best_gain, gain);
  }
  return best;
}

Phrases shared_by_failures(const Samples& samples, const Condition& one, const Condition& other) {
  Phrases shared = ~Phrases();
  for (const Sample* sample : samples) {
    if (sample->failed && (meets(sample->phrases, one) || meets(sample->phrases, other))) shared &= sample->phrases;
  }
  return shared;
}

// Those of a whole row of one or two elements, which is where shrinking ends if a fault needs nothing.
const Phrases& plain_phrases() {
  static const Phrases kPlain = [] {
    Phrases phrases;
    for (const int64_t dim : {1, 2}) {
      const Call call{
          .dialect = Dialect::kOnnx, .dtype = Dtype::kFloat32, .shape = {dim}, .slice = {.begin = {0}, .end = {dim}}};
      phrases |= phrases_of({}, {call});
    }
    return phrases;
  }();
  return kPlain;
}

// The condition with further phrases, if some leave only failing cases: then it held several faults, or a fault's
// cases among others. Failures that come and go have no such phrases.
Condition narrowed(const Condition& wide, Samples samples) {
  for (Condition condition = wide;;) {
    std::erase_if(samples, [&](const Sample* sample) { return !meets(sample->phrases, condition); });
    if (std::ranges::all_of(samples, &Sample::failed)) return condition;
    const Condition more = learn_condition(~Phrases(), samples, 2 * kBitsOfAPhrase);
    if (more.empty()) return wide;
    condition.insert(condition.end(), more.begin(), more.end());
  }
}

// The least size that fails is no exact size. So an amount counts only if a little more was tried, and never failed.
std::vector<Phrase> worth_trying(const Phrases& candidates, const Samples& samples) {
  std::vector<Phrase> phrases = candidates.listed();
  std::erase_if(phrases, [&](Phrase phrase) {
    if (phrase < kFirstExact) return false;
    const int64_t amount = amount_of_exact(phrase);
    const Count more = count_where(samples, [&](const Phrases& other) {
      return other.amounts[kind_of_exact(phrase)] > amount && other.amounts[kind_of_exact(phrase)] < 2 * amount - 1;
    });
    return more.all == 0 || more.failed > 0;
  });
  return phrases;
}

}  // namespace

Samples pointers_to(const std::vector<Sample>& samples, Samples pointers) {
  for (const Sample& sample : samples) pointers.push_back(&sample);
  return pointers;
}

Samples outside(Samples samples, const Condition& condition) {
  std::erase_if(samples, [&](const Sample* sample) { return meets(sample->phrases, condition); });
  return samples;
}

bool could_show(Verdict verdict, const Phrases& phrases) {
  static const Phrase kValid = read_phrase("the call is valid");
  if (verdict == Verdict::kMismatch || verdict == Verdict::kRejectedValid) return phrases[kValid];
  return true;
}

// Adds the best phrase while one is worth its bits. An early choice may be a poor stand-in for later ones, so each is
// then chosen again beside the rest.
Condition learn_condition(const Phrases& candidates, const Samples& samples, double least_bits, double least_share,
                          size_t most_phrases) {
  const std::vector<Phrase> phrases = worth_trying(candidates, samples);
  const Count whole = count_inside(samples, {});
  Condition condition;
  const auto extend = [&] {
    const auto [phrase, saved] = best_addition(condition, phrases, samples, whole, least_share);
    const bool is_worth = saved - bits_saved(count_inside(samples, condition), whole) >= least_bits;
    if (is_worth) condition.push_back(phrase);
    return is_worth;
  };
  while (condition.size() < most_phrases && extend()) {
  }
  for (size_t left = condition.size(); left > 0 && condition.size() > 1; --left) {
    condition.erase(condition.begin());
    extend();
  }
  return condition;
}

std::optional<Condition> learn_condition_against(const Phrases& candidates, const Phrases& excluded,
                                                 const Samples& samples) {
  Condition condition = learn_condition(candidates, samples);
  if (!meets(excluded, condition)) return condition;
  const std::vector<Phrase> telling = worth_trying(candidates & ~excluded, samples);
  if (telling.empty()) return std::nullopt;
  const auto [best, saved] = best_addition({}, telling, samples, count_inside(samples, {}), 0, 0.5);
  const Phrase first = saved > 0 ? best : telling.front();
  Samples inside = samples;
  std::erase_if(inside, [&](const Sample* sample) { return !sample->phrases[first]; });
  condition = learn_condition(candidates, inside);
  condition.insert(condition.begin(), first);
  return condition;
}

std::optional<Condition> joint_condition(const Condition& one, const Condition& other, const Phrases& shared,
                                         const Samples& samples, const Samples& passed) {
  const auto in_either = [&](const Phrases& phrases) { return meets(phrases, one) || meets(phrases, other); };
  const Count whole = count_inside(samples, {}), apart = count_where(samples, in_either);
  Phrases any, own;
  for (const Phrase phrase : shared.listed()) {
    const auto uses = std::ranges::count(one, phrase) + std::ranges::count(other, phrase);
    const Count kept =
        count_where(samples, [&](const Phrases& phrases) { return phrases[phrase] && in_either(phrases); });
    // With new negations, a condition could be drawn round any two faults.
    if ((is_negation(phrase) && uses < 2) || kept.failed < kLeastFailuresKept * apart.failed) continue;
    any.insert(phrase);
    if (uses > 0) own.insert(phrase);
  }
  Condition joint = learn_condition(any, samples);
  const auto adds_passes = [&](const Samples& cases) {
    const auto was_inside = [&](const Phrases& phrases) { return meets(phrases, joint) && in_either(phrases); };
    return bits_saved(count_where(cases, was_inside), count_inside(cases, joint)) >= kBitsOfAPhrase;
  };
  Samples with_passed = samples;
  with_passed.insert(with_passed.end(), passed.begin(), passed.end());
  if (adds_passes(with_passed)) joint = learn_condition(own, samples);
  if (adds_passes(samples) && meets(plain_phrases(), joint)) return std::nullopt;
  const bool explains =
      bits_saved(count_inside(samples, joint), whole) + kBitsOfAPhrase >= kLeastBitsKept * bits_saved(apart, whole);
  return explains ? std::optional(joint) : std::nullopt;
}

std::vector<Condition> cover_failures(const Samples& samples) {
  std::vector<Condition> conditions;
  for (Samples left = samples; std::ranges::any_of(left, &Sample::failed); left = outside(left, conditions.back()))
    conditions.push_back(narrowed(learn_condition(~Phrases(), left, 2 * kBitsOfAPhrase), left));
  for (size_t late = conditions.size(); late-- > 1;) {
    // An empty condition stands for failures that have nothing in common, which leaves them as they are.
    for (size_t early = 0; early < late; ++early) {
      Samples own = samples;
      for (size_t third = 0; third < conditions.size(); ++third) {
        if (third != early && third != late && !conditions[third].empty()) own = outside(own, conditions[third]);
      }
      const Phrases shared = shared_by_failures(own, conditions[early], conditions[late]);
      const std::optional<Condition> joint = conditions[late].empty()
                                                 ? learn_condition(shared, own)
                                                 : joint_condition(conditions[early], conditions[late], shared, own);
      if (!joint) continue;
      conditions[early] = *joint;
      conditions.erase(conditions.begin() + static_cast<ptrdiff_t>(late));
      break;
    }
  }
  if (std::ranges::any_of(samples, [&](const Sample* sample) {
        return sample->failed && std::ranges::none_of(conditions, [&](const Condition& condition) {
                 return meets(sample->phrases, condition);
               });
      }))
    conditions.emplace_back();
  return conditions;
}

}  // namespace slicecheck
