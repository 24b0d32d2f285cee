#include "harness/search/line.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace slicecheck {
namespace {

constexpr int64_t kFarthest = int64_t{3} << 31, kCheapCost = 4 * kCallCost;
constexpr int kMostFailures = 3;  // the run's triage does the rest
constexpr size_t kMostPoints = 400;
constexpr int64_t kCallsOfLine = 80, kMostCostOfLine = 3 * kMostCost;

// Of the numbers from `low` to `high`, the one with the most factors of 2.
int64_t roundest(int64_t low, int64_t high) {
  return low >= high ? low : high & -static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>((low - 1) ^ high)));
}

int zeros_of(int64_t value) { return std::countr_zero(static_cast<uint64_t>(value)); }

}  // namespace

// Instrumentation makes a call dearer than its bytes say, by as much as it did at the nearest point below.
int64_t Line::expected_cost(int64_t value) const {
  const int64_t plain = subject_.cost(value);
  auto below = points_.upper_bound(value);
  if (plain == 0 || below == points_.begin()) return plain;
  --below;
  const auto own = static_cast<double>(subject_.cost(below->first));
  return static_cast<int64_t>(
      std::min(0x1p60, static_cast<double>(plain) * static_cast<double>(below->second.cost) / own));
}

bool Line::visit(int64_t value, int64_t most_cost) {
  if (value < subject_.least || value > kFarthest || failures_ >= kMostFailures || points_.size() >= kMostPoints ||
      spent_ > std::min(kCallsOfLine * most_cost_, kMostCostOfLine) || tried_.contains(value))
    return false;
  if (const int64_t cost = expected_cost(value); cost == 0 || cost > most_cost) return false;
  tried_.insert(value);
  std::optional<Footprint> footprint = subject_.run(value);
  if (!footprint) return false;
  spent_ += footprint->cost;
  if (footprint->failed) return ++failures_, false;
  points_.emplace(value, *std::move(footprint));
  return true;
}

void Line::climb() {
  visit(subject_.start, kMostCost);
  visit(subject_.least, most_cost_);
  for (int64_t rung = rng_.between(2, 7); rung <= kFarthest; rung *= 4) visit(rung, most_cost_);
  // The last rung is as high as may be.
  if (points_.empty()) return;
  const int64_t top = points_.rbegin()->first, room = most_cost_ / points_.rbegin()->second.cost;
  if (room > 1 && room < 4) visit(top * room, most_cost_);
}

// The secant method, on the difference of one comparison's operands.
void Line::chase(Signal site, int64_t from, int64_t to) {
  for (int steps = 0; steps < 5; ++steps) {
    const Footprint::Comparison *before = points_.at(from).comparison(site), *now = points_.at(to).comparison(site);
    if (before == nullptr || now == nullptr || before->difference() == now->difference()) return;
    const double slope = (now->difference() - before->difference()) / static_cast<double>(to - from);
    const double root = static_cast<double>(to) - now->difference() / slope;
    if (root < 0 || root > kFarthest) return;
    const int64_t value = std::llround(root), unit = std::max<int64_t>(std::llround(1 / std::fabs(slope)), 1);
    if (std::abs(value - to) <= unit) {  // it is there, and now for both sides
      for (const int64_t beside : {value, value + unit, value - unit}) visit(beside, reach_);
      return;
    }
    if (!visit(value, reach_)) return;
    from = std::exchange(to, value);
  }
}

// Those comparisons that have yet to be below, equal or above. One that has often been chased in vain seldom is again.
void Line::chase_all(int64_t from, int64_t to) {
  if (!points_.contains(from) || !points_.contains(to)) return;
  std::vector<std::pair<double, Signal>> sites;
  for (const Footprint::Comparison& now : points_.at(to).comparisons) {
    const Footprint::Comparison* before = points_.at(from).comparison(now.site);
    if (before == nullptr || before->difference() == now.difference()) continue;
    const double root = static_cast<double>(to) -
                        now.difference() * static_cast<double>(to - from) / (now.difference() - before->difference());
    if (root >= static_cast<double>(subject_.least) && root <= kFarthest) sites.emplace_back(root, now.site);
  }
  std::ranges::sort(sites);
  for (const auto& [root, site] : sites) {
    const auto is_seen = [&](uint8_t outcome) {
      return knowledge_.seen_by_kind.contains((site | outcome) + subject_.kind);
    };
    if (std::ranges::all_of(std::array{TraceEntry::kBelow, TraceEntry::kEqual, TraceEntry::kAbove}, is_seen)) continue;
    const int64_t cost = expected_cost(std::llround(root));
    if (cost > reach_ && cost <= kMostCost) subject_.defer(site, std::llround(root), cost);
    uint32_t& times = knowledge_.chases[site + subject_.kind];
    if (cost == 0 || cost > reach_ || rng_.below(1 + times * times * (cost > kCheapCost ? 2 : 1) / 2) > 0) continue;
    ++times;
    chase(site, from, to);
  }
}

// A change that lines of this kind have often found is seldom sought again, and the dearer the less.
bool Line::is_wanted(Signal signal, int64_t cost) const {
  if (explained_.contains(signal)) return false;
  const auto found = knowledge_.bisections.find(signal + subject_.kind);
  const uint64_t times = found == knowledge_.bisections.end() ? 0 : found->second;
  const uint64_t weight = 2 + cost / kCheapCost,
                 known = knowledge_.changes.contains(signal) ? cost / (16 * kCheapCost) : 0;
  return mix(signal + salt_) % (1 + known + times * times * weight) == 0;
}

// The best guess is where the signal changed before, and the next where its comparison's operands would meet.
int64_t Line::next_between(const Points::value_type& low, const Points::value_type& high, Signal signal,
                           bool may_guess) const {
  const auto is_new = [&](int64_t value) { return value > low.first && value < high.first && !tried_.contains(value); };
  const int64_t gap = high.first - low.first;
  std::vector<int64_t> guesses;
  if (const auto known = knowledge_.changes.find(signal); known != knowledge_.changes.end()) {
    const auto [value, bytes, output_bytes] = known->second;
    for (const auto& [amount, unit] :
         {std::pair(output_bytes, subject_.unit_bytes), {bytes, subject_.width}, {value, 1}}) {
      if (unit > 0) guesses.insert(guesses.end(), {amount / unit, amount / unit - 1, amount / unit + 1});
    }
  }
  const Footprint::Comparison *from = low.second.comparison(signal), *to = high.second.comparison(signal);
  if (may_guess && from != nullptr && to != nullptr && from->difference() != to->difference() &&
      from->difference() * to->difference() <= 0) {
    const double share = from->difference() / (from->difference() - to->difference());
    guesses.push_back(low.first + std::clamp<int64_t>(std::llround(share * static_cast<double>(gap)), 1, gap - 1));
  }
  // An end that has stayed while the gap has shrunk to a fraction of its roundness is likely the threshold itself.
  if (gap * 16 <= int64_t{1} << std::min(zeros_of(low.first), 40) && low.first > 0) guesses.push_back(low.first + 1);
  if (gap * 16 <= int64_t{1} << std::min(zeros_of(high.first), 40)) guesses.push_back(high.first - 1);
  guesses.push_back(roundest(low.first + (gap + 3) / 4, high.first - (gap + 3) / 4));
  const auto best = std::ranges::find_if(guesses, is_new);
  return best == guesses.end() ? low.first : *best;
}

void Line::note_change(int64_t value, const std::vector<Signal>& signals) {
  bool is_new = false;
  for (const Signal signal : signals) {
    if (!explained_.insert(signal).second) continue;
    is_new |= !knowledge_.changes.contains(signal);
    knowledge_.changes[signal] = {value, value * subject_.width, value * subject_.unit_bytes};
    ++knowledge_.bisections[signal + subject_.kind];
  }
  thresholds_.push_back(value);
  if (is_new && value > 2 && value < 1024 && subject_.unit_bytes > 0) knowledge_.small_thresholds.push_back(value);
}

// From the left, since a signal that comes and goes is cheapest to explain there.
void Line::bisect() {
  bool may_guess = true;
  for (auto low = points_.begin(); low != points_.end() && std::next(low) != points_.end();) {
    const auto high = std::next(low);
    const std::vector<Signal> differing = low->second.differences(high->second);
    const int64_t cost = std::max(low->second.cost, high->second.cost);
    const auto is_comparison = [&](Signal signal) {
      const Footprint::Comparison *from = low->second.comparison(signal), *to = high->second.comparison(signal);
      return from != nullptr && to != nullptr && from->difference() * to->difference() < 0;
    };
    std::vector<Signal> wanted;
    std::ranges::copy_if(differing, std::back_inserter(wanted), [&](Signal signal) { return is_wanted(signal, cost); });
    if (!wanted.empty() && high->first - low->first > 1) {
      const auto crossing = std::ranges::find_if(wanted, is_comparison);
      const int64_t value = next_between(*low, *high, crossing != wanted.end() ? *crossing : wanted.front(), may_guess);
      may_guess = !may_guess || rng_.percent(60);  // interpolation alone can creep
      if (visit(value, 2 * kMostCost)) continue;
    } else if (!wanted.empty()) {
      note_change(high->first, differing);
    }
    ++low;
  }
}

void Line::try_multiples() {
  const int64_t block = std::max<int64_t>(32 / subject_.width, 2);
  for (const int64_t threshold : std::vector(thresholds_)) {
    if (threshold < 8) continue;
    const int64_t period = roundest(threshold - 1, threshold);
    const int tries = expected_cost(period) > kCheapCost ? 4 : 8;
    for (int i = 0; i < tries; ++i) {
      const std::vector<int64_t>& counts = knowledge_.small_thresholds;
      const auto near_a_count = [&] {
        const int64_t count = rng_.from(counts);
        return count - rng_.between(0, 1);
      };
      const int64_t times = i < 2                                ? 2 + i
                            : rng_.percent(50) || counts.empty() ? rng_.one_of({1, 1, 2, 3, 4, 5, 8, 16})
                                                                 : near_a_count();
      const int64_t off = i < 2 || (times > 1 && rng_.percent(40)) ? 0
                          : rng_.percent(50)                       ? rng_.one_of({1, 1, -1})
                                                                   : rng_.between(-block, block + 1);
      visit(period * times + off, reach_);
    }
  }
}

std::vector<int64_t> Line::scan() {
  climb();
  if (points_.size() > 1) chase_all(std::next(points_.rbegin())->first, points_.rbegin()->first);
  bisect();
  try_multiples();
  bisect();
  return thresholds_;
}

// A remainder shows its slope only over a short way, and a count of blocks or tiles only over a long one.
std::vector<int64_t> Line::steer() {
  const int64_t start = subject_.start, block = 32 / subject_.width;
  if (!visit(start, kMostCost)) return {};
  for (const int64_t step : {int64_t{1}, 2 * block, start / 4 + 4 * block}) {
    if (visit(start + step, most_cost_)) chase_all(start + step, start);
  }
  bisect();
  return thresholds_;
}

}  // namespace slicecheck
