#include "harness/baseline/survey.h"

#include <algorithm>
#include <unordered_set>

#include "harness/cases/json.h"
#include "harness/generate/admit.h"
#include "harness/generate/shrink.h"
#include "harness/generate/sibling.h"
#include "reference/layout.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

// The pool lies far along the deck, where no run gets.
constexpr uint64_t kPoolStart = uint64_t{1} << 62, kPoolDraws = 100'000;
constexpr size_t kMostPhrases = 7;
// Every phrase is a chance of a false alarm, so one that rules out a smaller part than this is not worth having.
// A negation holds for most small cases, and so is more often an accident.
constexpr double kLeastGain = 0.2, kLeastGainOfNegation = 0.45;
// A phrase stays if so many failing cases would have missed it, were it an accident.
constexpr double kLeastSupport = 6;
constexpr int kMostRounds = 16, kQuietRounds = 3;

// Which phrase a case misses: kInside for none, kFar for several.
constexpr int kInside = -1, kFar = -2;
int place_of(const Phrases& phrases, const Condition& condition) {
  int place = kInside;
  for (int i = 0; i < std::ssize(condition); ++i) {
    if (phrases[condition[i]]) continue;
    if (place != kInside) return kFar;
    place = i;
  }
  return place;
}

Condition without(Condition condition, int place) {
  condition.erase(condition.begin() + place);
  return condition;
}

class Survey {
 public:
  Survey(Prober& prober, const Pool& pool, const Finding& finding, std::function<bool(const Phrases&)> is_anothers)
      : prober_(prober),
        pool_(pool),
        finding_(finding),
        is_anothers_(std::move(is_anothers)),
        shared_(shared_phrases(finding, prober.info().capabilities)),
        result_{pool.narrowest(shared_), finding.extent.verdicts | 1U << ordinal(finding.outcome.verdict),
                finding.extent.modes | finding.outcome.failed_modes},
        taken_(pool.size()) {
    const Case witness{finding.witness.call, {finding.witness.data.seed}};
    failing_.push_back({witness, phrases_of(features_of(prober.info().capabilities, witness))});
  }

  Surveyed run() {
    prober_.begin(finding_.outcome.side, false, kAllModes);
    const bool hangs = finding_.outcome.verdict == Verdict::kTimeout;
    for (int round = 0, quiet = 0; round < kMostRounds && quiet < kQuietRounds && !hangs; ++round) {
      const size_t each = prober_.info().compiles ? 4 : 40U << quiet;
      try_walk(round, each);
      try_pool(2 * each);
      const Condition before = result_.condition;
      take_in_failures();
      quiet = std::ranges::is_permutation(before, result_.condition) ? quiet + 1 : 0;
    }
    drop_accidents();
    for (Tried& stray : outside_) {
      if (!meets(stray.phrases, result_.condition)) result_.strays.push_back(std::move(stray.c));
    }
    return std::move(result_);
  }

 private:
  struct Tried {
    Case c;
    Phrases phrases;
  };

  // How many cases to run for each phrase, and inside the condition. Those show the fault's rarer verdicts.
  class Quota {
   public:
    Quota(const Condition& condition, size_t each, size_t inside)
        : condition_(condition), left_(condition.size() + 1, each) {
      left_.front() = inside;
    }
    bool take(const Phrases& phrases) {
      const int place = place_of(phrases, condition_);
      if (place == kFar || left_[place + 1] == 0) return false;
      --left_[place + 1];
      return true;
    }

   private:
    const Condition& condition_;
    std::vector<size_t> left_;
  };

  void try_case(Case c, const Phrases& phrases) {
    // The modes in which the fault has shown take turns, and so do the guards.
    do mode_ = (mode_ + 1) % 32;
    while (((finding_.extent.modes | 1U << finding_.outcome.mode) >> mode_ & 1U) == 0);
    const std::optional<Outcome> outcome =
        prober_.glance(c, mix(++tries_) % 2 == 0 ? Side::kBack : Side::kFront, mode_);
    if (!outcome || outcome->verdict == Verdict::kTimeout) return;
    if (!is_finding(outcome->verdict)) return passing_.push_back(phrases);
    const uint32_t verdict = 1U << ordinal(outcome->verdict);
    if (meets(phrases, result_.condition)) {
      result_.verdicts |= verdict;
      shared_ &= phrases;
      failing_.push_back({std::move(c), phrases});
    } else if ((result_.verdicts & verdict) != 0) {
      outside_.push_back({std::move(c), phrases});
    }
  }

  void try_pool(size_t each) {
    const bool restarts = result_.verdicts >> ordinal(Verdict::kOutOfBounds) != 0;
    Quota quota(result_.condition, each, restarts || prober_.info().compiles ? std::min<size_t>(each, 16) : 4 * each);
    for (size_t i = 0; i < pool_.size() && !prober_.exhausted(); ++i) {
      const Phrases& phrases = pool_.phrases(i);
      if (taken_[i] || is_anothers_(phrases) || !quota.take(phrases)) continue;
      taken_[i] = true;
      try_case(pool_.at(i), phrases);
    }
  }

  Case step_from(Rng& rng, Case c) const {
    for (size_t steps = 1 + rng.below(3); steps > 0; --steps) {
      std::vector<Case> simpler = rng.percent(15) ? smaller(c) : std::vector<Case>{};
      c = simpler.empty() ? draw_sibling(rng, std::move(c), pool_.dtypes())
                          : std::move(simpler[rng.below(simpler.size())]);
    }
    return c;
  }

  void try_walk(int round, size_t each) {
    Quota quota(result_.condition, each, std::min<size_t>(each, 16));
    Rng rng(0, round);
    for (size_t draw = 0; draw < 12 * each + 200 && !prober_.exhausted(); ++draw) {
      Case c = step_from(rng, rng.from(failing_).c);
      if (buffer_elements(input_layout(c.call)) * width_bytes(c.call.dtype) > kMaxGeneratedBytes) continue;
      const Phrases phrases = phrases_of(features_of(prober_.info().capabilities, c));
      if (is_anothers_(phrases) || !walked_.insert(case_text({c.call})).second || !quota.take(phrases)) continue;
      try_case(std::move(c), phrases);
    }
  }

  double passing_at(int place) const {
    return static_cast<double>(std::ranges::count_if(
        passing_, [&](const Phrases& phrases) { return place_of(phrases, result_.condition) == place; }));
  }

  double rate_inside() const {
    const auto failing = static_cast<double>(failing_.size());
    return failing / (failing + passing_at(kInside));
  }

  // A failing case outside the condition is this fault's if many like it fail, or if taking it in costs little.
  void take_in_failures() {
    const auto place = [&](const Tried& tried) { return place_of(tried.phrases, result_.condition); };
    const auto take_in = [&](const auto& wanted) {
      const auto taken = std::ranges::stable_partition(outside_, std::not_fn(wanted));
      for (Tried& tried : taken) {
        shared_ &= tried.phrases;
        failing_.push_back(std::move(tried));
      }
      outside_.erase(taken.begin(), taken.end());
    };
    std::vector<bool> common(result_.condition.size());
    for (int at = 0; at < std::ssize(common); ++at) {
      const auto failing = static_cast<double>(std::ranges::count(outside_, at, place));
      common[at] = failing >= 0.1 * rate_inside() * (failing + passing_at(at));
    }
    take_in([&](const Tried& tried) { return place(tried) >= 0 && common[place(tried)]; });

    const size_t most = 2 * pool_.count(pool_.narrowest(shared_, passing_)) + 20;
    for (size_t i = 0; i < std::min<size_t>(outside_.size(), 8); ++i) {
      const Phrases wider = shared_ & outside_[outside_.size() - 1 - i].phrases;
      if (pool_.count(pool_.narrowest(wider, passing_)) <= most) shared_ = wider;
    }
    result_.condition = pool_.narrowest(shared_, passing_);
    take_in([&](const Tried& tried) { return place(tried) == kInside; });
    result_.condition = pool_.narrowest(shared_, passing_);
  }

  void drop_accidents() {
    Condition& condition = result_.condition;
    for (int at = static_cast<int>(condition.size()); at-- > 0;) {
      const auto inside = static_cast<double>(pool_.count(condition));
      const double beside = static_cast<double>(pool_.count(without(condition, at))) - inside;
      const double by_hits = static_cast<double>(finding_.count) * beside / (inside + beside + 1);
      if (by_hits + passing_at(at) * rate_inside() < kLeastSupport) condition = without(condition, at);
    }
  }

  Prober& prober_;
  const Pool& pool_;
  const Finding& finding_;
  std::function<bool(const Phrases&)> is_anothers_;

  int mode_ = 0;
  uint64_t tries_ = 0;
  Phrases shared_;
  Surveyed result_;
  std::vector<bool> taken_;  // of the pool
  std::unordered_set<std::string> walked_;
  std::vector<Phrases> passing_;
  std::vector<Tried> failing_, outside_;
};

}  // namespace

Pool::Pool(const DeckSpec& spec, const Capabilities& backend, Op op, const UnstatedLimit& limit) : deck_(spec) {
  for (uint64_t index = kPoolStart; index < kPoolStart + kPoolDraws; ++index) {
    const Case c = deck_.at(index);
    if (c.call.op != op || !admit(backend, c, reference::resolve(c.call)).refusal.empty()) continue;
    const Features features = features_of(backend, c);
    if (!includes(features, limit.needed)) continue;
    indices_.push_back(index);
    phrases_.push_back(phrases_of(features));
  }
  for (size_t dtype = 0; dtype < kDtypeCount; ++dtype) {
    if (backend.dtypes[dtype] && spec.scope.dtypes[dtype]) dtypes_.push_back(static_cast<Dtype>(dtype));
  }
}

size_t Pool::count(const Condition& condition) const {
  return std::ranges::count_if(phrases_, [&](const Phrases& phrases) { return meets(phrases, condition); });
}

// Each step takes the phrase that rules out the most cases that are still left, going by a sample of them. A negation
// reads worse, and has to do better.
Condition Pool::narrowest(const Phrases& shared, const std::vector<Phrases>& passing) const {
  constexpr size_t kSample = 1500;
  std::vector<const Phrases*> left;
  for (const auto* cases : {&phrases_, &passing}) {
    for (const Phrases& phrases : *cases) left.push_back(&phrases);
  }
  Condition condition;
  while (condition.size() < kMostPhrases) {
    std::vector<Phrases> sample;
    for (size_t i = 0; i < left.size(); i += left.size() / kSample + 1) sample.push_back(*left[i]);
    std::optional<Phrase> best;
    double best_gain = std::max(2.0, kLeastGain * static_cast<double>(sample.size()));
    for (Phrase phrase = 0; phrase < shared.size(); ++phrase) {
      if (!shared[phrase]) continue;
      const auto out = std::ranges::count_if(sample, [&](const Phrases& phrases) { return !phrases[phrase]; });
      const double gain = static_cast<double>(out) * (phrase < kFeatureCount ? 1 : 0.97);
      if (gain <= best_gain ||
          (phrase >= kFeatureCount && gain < kLeastGainOfNegation * static_cast<double>(sample.size())))
        continue;
      best = phrase;
      best_gain = gain;
    }
    if (!best) break;
    condition.push_back(*best);
    std::erase_if(left, [&](const Phrases* phrases) { return !(*phrases)[*best]; });
  }
  return condition;
}

Phrases shared_phrases(const Finding& finding, const Capabilities& backend) {
  return phrases_of(finding.extent.in_all & finding.features, finding.extent.in_any) &
         phrases_of(features_of(backend, finding.witness));
}

Surveyed survey(Prober& prober, const Pool& pool, const Finding& finding,
                const std::function<bool(const Phrases&)>& is_anothers) {
  return Survey(prober, pool, finding, is_anothers).run();
}

}  // namespace slicecheck
