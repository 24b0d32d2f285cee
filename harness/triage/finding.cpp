#include "harness/triage/finding.h"

#include <algorithm>

#include "harness/generate/complexity.h"

namespace slicecheck {
namespace {

constexpr size_t kMostOrigins = 20;

}  // namespace

void Finding::count_in(const std::string& origin, uint64_t ran_before) {
  first_at = count++ == 0 ? ran_before : std::min(first_at, ran_before);
  if (!origin.empty() && origins.size() < kMostOrigins) origins.push_back(origin);
}

void Finding::count_in(const Finding& other) {
  if (other.count > 0) first_at = count > 0 ? std::min(first_at, other.first_at) : other.first_at;
  count += other.count;
  origins.insert(origins.end(), other.origins.begin(), other.origins.end());
  origins.resize(std::min(origins.size(), kMostOrigins));
  extent.add(other.extent);
}

void Finding::take_in(Finding other) {
  count_in(other);
  if (complexity(other.witness) >= complexity(witness)) return;
  witness = std::move(other.witness);
  outcome = std::move(other.outcome);
}

}  // namespace slicecheck
