#include "harness/tools/bench/timings.h"

#include <algorithm>

namespace slicecheck {

std::optional<double> WorkloadTimings::ratio(size_t backend) const {
  if (backend >= backends.size() || backends[backend].verdict != Verdict::kPass) return std::nullopt;
  return backends[backend].seconds / yardstick_seconds;
}

std::optional<double> WorkloadTimings::over_touch(size_t backend) const {
  return ratio(backend) ? std::optional(backends[backend].seconds / touch_seconds) : std::nullopt;
}

std::optional<double> WorkloadTimings::lead(size_t backend) const {
  const std::optional<double> own = ratio(backend);
  if (!own) return std::nullopt;
  std::optional<double> best;
  for (size_t rival = 0; rival < backends.size(); ++rival) {
    if (rival == backend || backends[rival].prepared != backends[backend].prepared) continue;
    if (const std::optional<double> other = ratio(rival)) best = std::min(*other, best.value_or(*other));
  }
  return best ? std::optional(*best / *own) : std::nullopt;
}

std::optional<double> WorkloadTimings::over_slice(size_t backend) const {
  if (!ratio(backend) || backend >= slices.size() || slices[backend].verdict != Verdict::kPass) return std::nullopt;
  return backends[backend].seconds / slices[backend].seconds;
}

std::vector<size_t> Timings::backends_of_kind(bool prepared) const {
  std::vector<size_t> found;
  for (size_t backend = 0; backend < backends.size(); ++backend) {
    const auto is_prepared = [&](const WorkloadTimings& workload) { return workload.backends[backend].prepared; };
    if (std::ranges::any_of(workloads, is_prepared) == prepared) found.push_back(backend);
  }
  return found;
}

std::optional<double> Timings::excess_growth(size_t workload, size_t backend) const {
  const std::optional<double> before = workloads[workload].over_touch(backend),
                              after = grown[workload].over_touch(backend);
  return before && after ? std::optional(*after / *before) : std::nullopt;
}

}  // namespace slicecheck
