#include "harness/execute/sparse_check.h"

#include <algorithm>
#include <cmath>
#include <ctime>

#include "harness/generate/admit.h"
#include "harness/generate/outline.h"

namespace slicecheck {
namespace {

constexpr int64_t kFirstBytes = 1 << 20, kGrowth = 32;
constexpr double kSlowestSeconds = 0.05, kNoiseSeconds = 0.0005;

// Load on the machine hardly moves this clock.
double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

}  // namespace

bool takes_sparse_inputs(Trial& trial, const Capabilities& backend, const Call& like, int mode) {
  bool copies = false;
  // The least of a few tries, which end once one is `enough`. Nothing if the backend does not take the call.
  const auto seconds_for = [&](int64_t Outline::Axis::* apart, int64_t bytes, double enough) -> std::optional<double> {
    Outline outline = outline_like({like}, std::max<int64_t>(backend.limits.min_rank, 1));
    outline.axes.back().count = 2;
    outline.axes.back().*apart = bytes / width_bytes(like.dtype);
    const std::optional<Case> c = outline.build();
    if (!c) return std::nullopt;
    const Ruling ruling = reference::resolve(c->call);
    if (!broken_limit(backend.limits, c->call, ruling).empty() ||
        (!backend.mode_limits.empty() && !broken_limit(backend.mode_limits[mode], c->call, ruling).empty()))
      return std::nullopt;
    const reference::Layout all = input_layout(c->call);
    const Answer answer(*c, ruling, false,
                        SparsePart{has_slice(like.op) ? sliced_layout(all, ruling.selection) : all,
                                   has_slice(like.op) && is_in_place(like.op)});
    double least = INFINITY;
    for (int tries = 0; tries < 3 && least > enough && !copies; ++tries) {
      const double began = thread_seconds();
      const Outcome outcome = trial.run(*c, c->call, answer, {.mode = mode});
      least = std::min(least, thread_seconds() - began);
      copies = outcome.verdict == Verdict::kRejectedValid || outcome.verdict == Verdict::kNotJudged ||
               outcome.reason == kCopiesInputReason || std::cmp_greater(trial.stray_bytes(), kFirstBytes / 2);
    }
    return least;
  };
  const auto is_quick = [&](int64_t Outline::Axis::* apart) {
    const std::optional<double> first = seconds_for(apart, kFirstBytes, kNoiseSeconds);
    if (!first || copies || *first > kSlowestSeconds) return !first;
    const double allowed = 4 * *first + kNoiseSeconds;
    return seconds_for(apart, kGrowth * kFirstBytes, allowed).value_or(0) <= allowed && !copies;
  };
  if (!has_slice(like.op)) return is_quick(&Outline::Axis::gap);
  return is_quick(&Outline::Axis::before) && is_quick(&Outline::Axis::step);
}

}  // namespace slicecheck
