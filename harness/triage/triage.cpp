#include "harness/triage/triage.h"

#include "harness/judge/answer.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

// Past this, a case that fits no condition joins the first finding of its kind, so a hopeless backend cannot stall a
// run.
constexpr size_t kMostInvestigations = 200;
constexpr size_t kMostOrigins = 20;

}  // namespace

bool Triage::Condition::holds_for(const Profile& profile) const {
  if (witness.waiver != nullptr || profile.waiver != nullptr) return witness.waiver == profile.waiver;
  return verdicts[ordinal(profile.verdict)] && profile.op == witness.op && dialects[ordinal(profile.dialect)] &&
         dtypes[ordinal(profile.dtype)] &&
         (witness.broken_rule.empty() || witness.broken_rule == profile.broken_rule) &&
         (witness.features & ~profile.features) == 0;
}

Triage::Profile Triage::profile_of(const Call& call, Verdict verdict) const {
  const Ruling ruling = reference::resolve(call);
  return {verdict,
          call.op,
          call.dialect,
          call.dtype,
          ruling.valid() ? "" : ruling.rule.label,
          features_of(call, ruling),
          investigator_.waiver_of(call, ruling, verdict)};
}

// A finding that was not shrunk has no condition to speak of, unless from a waiver, so it takes in no other case.
std::optional<size_t> Triage::match(const Profile& profile) const {
  for (size_t i = 0; i < findings_.size(); ++i) {
    const Finding& finding = findings_[i];
    const bool has_condition = finding.waiver != nullptr || (finding.confirmed && !finding.against_reference);
    if (has_condition && conditions_[i].holds_for(profile)) return i;
  }
  return std::nullopt;
}

size_t Triage::investigate(const FiledCase& hit, const Profile& profile) {
  const auto first_of_its_kind = [&](bool unconfirmed_only) -> std::optional<size_t> {
    for (size_t i = 0; i < findings_.size(); ++i) {
      const bool same_kind = conditions_[i].verdicts[ordinal(profile.verdict)] && findings_[i].waiver == profile.waiver;
      if (same_kind && !(unconfirmed_only && findings_[i].confirmed)) return i;
    }
    return std::nullopt;
  };
  if (const auto same = investigations_++ >= kMostInvestigations ? first_of_its_kind(false) : std::nullopt)
    return *same;

  Investigation result = investigator_.investigate(hit, profile.verdict);
  const Finding& finding = result.finding;
  Profile shrunk = profile_of(finding.witness.call, finding.outcome.verdict);
  std::optional<size_t> index = !finding.confirmed          ? first_of_its_kind(true)
                                : finding.against_reference ? std::nullopt
                                                            : match(shrunk);
  if (!finding.against_reference) investigated_[profile] = index.value_or(findings_.size());
  if (!index) {
    index = findings_.size();
    conditions_.push_back({{}, shrunk, result.dialects, result.dtypes});
    findings_.push_back(std::move(result.finding));
  }
  Condition& condition = conditions_[*index];
  condition.verdicts.set(ordinal(profile.verdict)).set(ordinal(shrunk.verdict));
  // Only a valid call has a selection, so the features of one that shrank into validity say nothing.
  if (profile.broken_rule == shrunk.broken_rule) condition.witness.features &= profile.features;
  condition.dialects.set(ordinal(profile.dialect));
  condition.dtypes.set(ordinal(profile.dtype));
  return *index;
}

Finding& Triage::add(const FiledCase& hit, Verdict verdict, uint64_t ran_before) {
  Profile profile = profile_of(hit.c.call, verdict);
  // A case that disputes the reference is a matter of its own, however much it looks like another.
  std::optional<size_t> index;
  if (agrees_with_reference(hit.c)) {
    const auto seen = investigated_.find(profile);
    index = seen != investigated_.end() ? seen->second : match(profile);
  } else {
    profile.waiver = nullptr;
  }
  Finding& finding = findings_[index ? *index : investigate(hit, profile)];
  if (finding.count++ == 0) finding.first_at = ran_before;
  if (!hit.origin.empty() && finding.origins.size() < kMostOrigins) finding.origins.push_back(hit.origin);
  return finding;
}

}  // namespace slicecheck
