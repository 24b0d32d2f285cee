#include "harness/results/finding.h"

#include <algorithm>
#include <tuple>

#include "harness/generate/shrink.h"

namespace slicecheck {
namespace {

constexpr size_t kMostOrigins = 20;

}  // namespace

void Finding::count_in(const Case& c, const std::string& origin, uint64_t ran_before) {
  first_at = count++ == 0 ? ran_before : std::min(first_at, ran_before);
  if (origin.empty() || origins.size() >= kMostOrigins) return;
  if (origins.empty()) given = c;
  origins.push_back(origin);
}

void Finding::take_in(Finding other) {
  const uint32_t failed_modes = outcome.failed_modes | other.outcome.failed_modes;
  if (other.count > 0) first_at = count > 0 ? std::min(first_at, other.first_at) : other.first_at;
  count += other.count;
  if (origins.empty()) given = other.given;
  origins.insert(origins.end(), other.origins.begin(), other.origins.end());
  origins.resize(std::min(origins.size(), kMostOrigins));
  if (witness.call == other.witness.call) outcome.failed_modes = failed_modes;
  if (confirmed() != other.confirmed() ? confirmed() : !is_better_witness(other.witness, witness)) return;
  other.count = count;
  other.first_at = first_at;
  other.origins = std::move(origins);
  other.given = std::move(given);
  *this = std::move(other);
}

bool is_better_witness(const Case& one, const Case& other) {
  const auto rank = [](const Case& c) {
    const Ruling ruling = reference::resolve(c.call);
    return std::tuple(ruling.validity, ruling.disputed, c.earlier.size(), complexity(c, ruling));
  };
  return rank(one) < rank(other);
}

bool same_fault(const Finding& one, const Finding& other) {
  const auto fails_alone = [](const Finding& finding) {
    return finding.confirmed() && finding.witness.earlier.empty();
  };
  if (one.signature != other.signature) return false;
  if (one.waiver && other.waiver && one.waiver->id == other.waiver->id) return true;
  if (!one.pinned.empty() || !other.pinned.empty()) return one.pinned == other.pinned;
  if ((fails_alone(one) && !other.witness.earlier.empty()) || (fails_alone(other) && !one.witness.earlier.empty()))
    return false;
  if (one.against_reference || other.against_reference)
    return one.witness.call == other.witness.call && one.witness.expect == other.witness.expect;
  if (one.witness.call == other.witness.call) return true;
  return one.condition && other.condition && meets(one.phrases, *other.condition) &&
         meets(other.phrases, *one.condition);
}

}  // namespace slicecheck
