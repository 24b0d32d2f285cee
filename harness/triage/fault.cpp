#include "harness/triage/fault.h"

#include <algorithm>
#include <set>
#include <utility>

namespace slicecheck {
namespace {

// The samples of both that no third fault explains.
Samples unexplained(Samples samples, const Fault& one, const Fault& other, const std::list<Fault>& all) {
  for (const Fault& third : all) {
    if (&third != &one && &third != &other && (third.is_rival_of(one) || third.is_rival_of(other)))
      samples = outside(std::move(samples), *third.finding.condition);
  }
  return samples;
}

}  // namespace

bool Fault::is_rival_of(const Fault& other) const {
  return this != &other && fails_alone && other.fails_alone && finding.condition && other.finding.condition &&
         finding.signature == other.finding.signature && (modes & other.modes) != 0;
}

void Fault::take_in(Fault other) {
  if (is_better_witness(other.finding.witness, finding.witness)) way = other.way;
  finding.take_in(std::move(other.finding));
  modes |= other.modes;
  of_witnesses &= other.of_witnesses;
  of_hits &= other.of_hits;
  all_repeat &= other.all_repeat;
  const auto append = [&](auto... lists) { (std::ranges::move(other.*lists, std::back_inserter(this->*lists)), ...); };
  append(&Fault::witnesses, &Fault::samples, &Fault::first_hits, &Fault::audited, &Fault::shrunk_to_witness);
}

std::vector<Hit> Fault::release() {
  std::set<uint64_t> cases;
  for (const Hit& hit : first_hits) {
    if (hit.is_of_run) cases.insert(hit.index);
    finding.first_at = std::max(finding.first_at, hit.ran_before);
  }
  finding.count -= std::min<uint64_t>(finding.count, cases.size());
  finding.origins.clear();
  of_hits = ~Phrases();
  return std::exchange(first_hits, {});
}

// A condition claims that the fault needs none of its witness's other features. A hit that lacks one bears that out if
// it shrinks to the same witness. Each feature needs two such hits, since shrinking may slip from one fault to another.
const Hit* Fault::next_to_audit(const std::vector<Condition>& others) const {
  Phrases lacked_once, lacked_twice;
  for (const Phrases& phrases : shrunk_to_witness) {
    lacked_twice |= lacked_once & ~phrases;
    lacked_once |= ~phrases;
  }
  const Phrases in_doubt = only_features(of_witnesses) & ~lacked_twice;
  const Hit* best = nullptr;
  std::pair<size_t, int64_t> most{0, 0};
  for (const Hit& hit : first_hits) {
    const std::pair worth((in_doubt & ~hit.phrases).bits.count(), -size_of(hit.filed.c));
    if (worth <= most || std::ranges::count(audited, hit.index) > 0 ||
        size_of(hit.filed.c) > 64 * size_of(finding.witness) + 4096 ||
        std::ranges::any_of(others, [&](const Condition& condition) { return meets(hit.phrases, condition); }))
      continue;
    best = &hit;
    most = worth;
  }
  return best;
}

void keep_apart(Fault& fault, const Fault& other, const std::list<Fault>& all) {
  const Samples samples = unexplained(pointers_to(fault.samples), fault, other, all);
  const bool is_narrow = !meets(fault.finding.phrases, *other.finding.condition);
  if (const std::optional<Condition> condition = learn_condition_against(
          fault.of_witnesses, other.finding.phrases, is_narrow ? outside(samples, *other.finding.condition) : samples))
    fault.finding.condition = condition;
}

std::optional<Condition> joint_condition(const Fault& one, const Fault& other, const std::list<Fault>& all,
                                         const Samples& passed) {
  return joint_condition(*one.finding.condition, *other.finding.condition, one.of_witnesses & other.of_witnesses,
                         unexplained(pointers_to(one.samples, pointers_to(other.samples)), one, other, all), passed);
}

}  // namespace slicecheck
