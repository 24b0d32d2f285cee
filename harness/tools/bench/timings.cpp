#include "harness/tools/bench/timings.h"

#include <algorithm>

namespace slicecheck {

std::optional<double> WorkloadTimings::ratio(size_t backend) const {
  if (backend >= backends.size() || backends[backend].verdict != Verdict::kPass) return std::nullopt;
  return backends[backend].seconds / yardstick_seconds;
}

std::optional<double> WorkloadTimings::lead() const {
  const std::optional<double> own = ratio(0);
  std::optional<double> best;
  for (size_t backend = 1; backend < backends.size(); ++backend) {
    if (const std::optional<double> other = ratio(backend)) best = std::min(*other, best.value_or(*other));
  }
  return own && best ? std::optional(*best / *own) : std::nullopt;
}

std::optional<double> WorkloadTimings::over_slice(size_t backend) const {
  if (!ratio(backend) || backend >= slices.size() || slices[backend].verdict != Verdict::kPass) return std::nullopt;
  return backends[backend].seconds / slices[backend].seconds;
}

std::optional<double> Timings::excess_growth(size_t workload, size_t backend) const {
  const std::optional<double> before = workloads[workload].ratio(backend), after = grown[workload].ratio(backend);
  return before && after ? std::optional(*after / *before) : std::nullopt;
}

}  // namespace slicecheck
