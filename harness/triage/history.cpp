#include "harness/triage/history.h"

#include <algorithm>

#include "harness/generate/shrink.h"

namespace slicecheck {
namespace {

// A cache may hold a plan for long. From so far back, only the calls that it could mistake for this one are tried.
constexpr size_t kFarBack = 50'000;

bool fails(Prober& prober, const Case& c, const Failure& failure) {
  return signature_of(c, prober.probe(c, options_of(failure))) == failure.signature;
}

bool same_arguments(const Call& a, const Call& b) {
  return a.slice == b.slice && a.fill == b.fill && a.steps == b.steps;
}

// In how many of the things that a cache might key on two calls agree, as a set.
unsigned likeness(const Call& a, const Call& b) {
  const auto output_of = [](const Call& call) { return output_shape(reference::resolve(call).selection); };
  return unsigned{a.shape == b.shape} | unsigned{same_arguments(a, b)} << 1U |
         unsigned{output_of(a) == output_of(b)} << 2U | unsigned{a.view == b.view} << 3U;
}

Case drop_calls(Prober& prober, Case c, const Failure& failure) {
  for (size_t run = (c.earlier.size() + 1) / 2; run > 0 && !prober.is_exhausted(); run = run == 1 ? 0 : (run + 1) / 2) {
    const size_t before = c.earlier.size();
    for (size_t at = 0; at < c.earlier.size();) {
      Case fewer = c;
      const auto first = fewer.earlier.begin() + static_cast<ptrdiff_t>(at);
      fewer.earlier.erase(first, first + static_cast<ptrdiff_t>(std::min(run, c.earlier.size() - at)));
      if (!fewer.earlier.empty() && fails(prober, fewer, failure)) {
        c = std::move(fewer);
      } else {
        at += run;
      }
    }
    if (c.earlier.size() == before && before / run >= 16) break;  // it counts calls, and needs them all
  }
  return c;
}

// The sequences in which the last call is a step simpler, and the earlier ones stay as like it as they were; then those
// in which one call alone is simpler.
std::vector<Case> smaller_sequences(const Case& c) {
  constexpr size_t kMostPartners = 3, kMostCalls = 4;
  const bool few = c.earlier.size() <= kMostCalls;
  std::vector<std::vector<Case>> options;
  for (size_t i = 0; few && i < c.earlier.size(); ++i) options.push_back(smaller(c.earlier[i]));

  std::vector<Case> together, alone;
  for (Case& last : smaller(c)) {
    last.earlier = c.earlier;
    alone.push_back(last);
    for (size_t partner = 0; few && partner < kMostPartners; ++partner) {
      Case next = last;
      for (size_t i = 0; i < options.size(); ++i) {
        const unsigned wanted = likeness(c.earlier[i].call, c.call);
        size_t skipped = 0;
        const auto match = std::ranges::find_if(options[i], [&](const Case& option) {
          return (likeness(option.call, last.call) & wanted) == wanted && option.call != last.call &&
                 skipped++ == partner;
        });
        if (match != options[i].end()) next.earlier[i] = *match;
      }
      if (next != last) together.push_back(std::move(next));
    }
  }
  for (size_t i = 0; i < options.size(); ++i) {
    for (Case& option : options[i]) alone.emplace_back(c).earlier[i] = std::move(option);
  }
  std::ranges::move(alone, std::back_inserter(together));
  return together;
}

}  // namespace

std::optional<Case> find_history(Prober& prober, const Case& c, const Failure& failure,
                                 const Predecessors& predecessors) {
  for (const size_t count : {size_t{1}, size_t{2}, size_t{32}, kFarBack, kMaxEarlierCalls}) {
    if (prober.info().compiles && count > 2) break;
    Case sequence = c;
    sequence.earlier = predecessors(count);
    if (count == kFarBack) {
      std::erase_if(sequence.earlier, [&](const Case& other) {
        return other.call.shape != c.call.shape && !same_arguments(other.call, c.call);
      });
      sequence.earlier.resize(std::min(sequence.earlier.size(), kMaxEarlierCalls));
    }
    if (sequence.earlier.empty()) continue;
    const Outcome outcome = prober.probe(sequence, options_of(failure));
    if (signature_of(sequence, outcome) == failure.signature) return sequence;
    if (outcome.earlier_failure <= 0) continue;
    Case other = sequence.earlier[outcome.earlier_failure];
    if (is_finding(prober.run_alone(other, options_of(failure)).verdict)) continue;
    other.earlier.assign(sequence.earlier.begin(), sequence.earlier.begin() + outcome.earlier_failure);
    if (fails(prober, other, failure)) return other;
  }
  return std::nullopt;
}

Case shrink_history(Prober& prober, Case c, const Failure& failure) {
  c.expect.reset();
  c = drop_calls(prober, std::move(c), failure);
  for (bool moved = true; moved;) {
    std::vector<Case> candidates = smaller_sequences(c);
    const auto next =
        std::ranges::find_if(candidates, [&](const Case& other) { return fails(prober, other, failure); });
    moved = next != candidates.end();
    if (moved) c = std::move(*next);
  }
  return c;
}

}  // namespace slicecheck
