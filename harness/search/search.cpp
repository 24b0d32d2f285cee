#include "harness/search/search.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "harness/generate/edit.h"
#include "harness/model/dialects.h"

namespace slicecheck {
namespace {

enum Class : uint8_t { kRandomCases, kCheapLines, kMiddleLines, kDearLines, kCheapGoals, kDearGoals, kOtherWidths };
constexpr std::array<int64_t, 7> kClassShares{1, 3, 4, 5, 3, 5, 2};
// The dearest rung of the first classes of lines.
constexpr std::array<int64_t, 3> kClassCosts{0, 4 * kCallCost, int64_t{3} << 20};
constexpr size_t kMostBases = 20'000;
constexpr int64_t kMostRandomBytes = 16 << 10;

uint64_t kind_of(const Call& call) { return mix(ordinal(call.op) * 32 + width_bytes(call.dtype)); }

}  // namespace

int64_t plain_cost(const Call& call) {
  constexpr int64_t kRowCost = 64, kElementCost = 8, kPageFaultsCost = 4;
  const Ruling ruling = reference::resolve(call);
  const reference::Layout all = input_layout(call);
  const reference::Layout walk = ruling.valid() && has_slice(call.op) ? selected_layout(all, ruling.selection) : all;
  const int64_t elements = ruling.valid() ? element_count(shape_of(walk)) : 0;
  const bool has_rows = elements > 0 && !walk.axes.empty() && walk.axes.back().stride == 1;
  const bool is_sparse = sparse_part(call, ruling).has_value();
  return kCallCost * (is_sparse ? 2 : 1) + work_bytes(call) * (is_sparse ? kPageFaultsCost : 1) +
         (has_rows ? elements / walk.axes.back().size * kRowCost : elements * kElementCost) +
         (has_value(call.op) && !is_sparse ? 2 * element_count(call.shape) * kElementCost : 0);
}

std::optional<Footprint> Search::observe(const Case& c) {
  std::optional<Footprint> footprint = backend_.run(c);
  spent_ += footprint ? footprint->cost : kCallCost;
  if (!footprint || footprint->failed) return footprint;
  bool is_new = false, is_new_to_kind = false;
  const uint64_t kind = kind_of(c.call);
  uint64_t all = 0;
  for (const Signal signal : footprint->signals) {
    all += mix(signal);
    if (!knowledge_.seen_by_kind.insert(signal + kind).second) continue;
    is_new_to_kind = true;
    is_new |= knowledge_.seen.insert(signal).second;
  }
  // Paths are few, so a new mix of them counts too.
  if (footprint->comparisons.empty() && footprint->signals.size() <= 64) is_new |= mixes_of_paths_.insert(all).second;
  if (is_new) backend_.keep(c);
  std::optional<Outline> outline = is_new || is_new_to_kind ? outline_of(c) : std::nullopt;
  if (outline && is_new) novel_.push_back({*outline, footprint->cost});
  if (outline && bases_.size() < kMostBases) bases_.push_back({*std::move(outline), footprint->cost, is_new ? 0U : 2U});
  note_goals(c, *footprint);
  try_constants(c, *footprint);
  return footprint;
}

void Search::note_goals(const Case& c, const Footprint& footprint) {
  const uint64_t kind = kind_of(c.call);
  std::optional<Outline> outline;
  for (const Footprint::Comparison& comparison : footprint.comparisons) {
    const double distance = std::fabs(comparison.difference());
    const auto position = goal_positions_.find(comparison.site + kind);
    Goal* goal = position == goal_positions_.end() ? nullptr : &goals_[position->second];
    const bool is_better = goal == nullptr || (distance < goal->distance && footprint.cost < 16 * goal->cost) ||
                           (distance <= 2 * goal->distance && footprint.cost < goal->cost / 2);
    if (!is_better) continue;
    if (!outline) outline = outline_of(c);
    if (!outline) return;
    if (goal == nullptr) goal_positions_[comparison.site + kind] = goals_.size();
    const uint32_t tries = goal == nullptr ? 0 : goal->tries;
    (goal == nullptr ? goals_.emplace_back() : *goal) =
        Goal{comparison.site, kind, *outline, distance, footprint.cost, tries};
  }
}

// A constant that an element was compared with may be one that the kernel treats apart.
void Search::try_constants(const Case& c, const Footprint& footprint) {
  constexpr int64_t kMostBytes = 1024;
  constexpr uint32_t kMostTries = 6;
  const Call& call = c.call;
  const int64_t width = width_bytes(call.dtype);
  if (c.data.is_given() || call.view || call.value.view || largest_elements(call) * width > kMostBytes || width == 1 ||
      call.fill.value_dtype == Dtype::kBool)
    return;
  const Inputs inputs = inputs_of(call);
  const uint8_t* first = has_scalar(call.op) ? call.fill.value.data() : data_.buffer(c, inputs, 0);
  const Bytes own(first, first + (has_scalar(call.op) ? width_bytes(call.fill.value_dtype) : inputs.elements * width));
  for (const auto& [site, left, right, bytes] : footprint.comparisons) {
    if (bytes < 2 || magnitude(right) < 256 || magnitude(left) < 256) continue;
    const bool is_cut_off = left == INT64_MIN || left == INT64_MAX;  // the trace does not have so large a number
    if (!is_cut_off && memmem(own.data(), own.size(), &left, bytes) == nullptr) continue;
    if (constants_tried_[site + kind_of(call)]++ >= kMostTries) continue;
    Bytes changed = own;
    for (size_t at = 0; at + bytes <= own.size(); at += bytes) {
      if (std::memcmp(&own[at], &left, bytes) == 0 || rng_.percent(40)) std::memcpy(&changed[at], &right, bytes);
    }
    Case other{call};
    if (has_scalar(call.op)) {
      std::ranges::copy(changed, other.call.fill.value.begin());
    } else {
      const auto value = changed.begin() + inputs.tensor_elements * width;
      if (has_input(call.op)) other.data.bytes.emplace(changed.begin(), value);
      if (has_value(call.op) && !call.value.index) other.data.value_bytes.emplace(value, changed.end());
    }
    observe(other);
  }
}

// Kernels have code for each width, and most thresholds are in bytes.
void Search::try_other_widths(const Outline& outline) {
  std::bitset<17> tried;
  tried.set(width_bytes(outline.dtype));
  for (int tries = 0; tries < 24; ++tries) {
    const std::optional<Case> pattern = draw_pattern(rng_, generator_);
    if (!pattern || tried[width_bytes(pattern->call.dtype)]) continue;
    const std::optional<Case> c = affordable(with_dtype(outline, pattern->call.dtype));
    if (!c) continue;
    tried.set(width_bytes(c->call.dtype));
    observe(*c);
  }
}

// The best of a few: one that is cheap, and has been used little.
std::optional<Outline> Search::draw_base(int64_t most_cost) {
  const std::optional<Case> pattern = draw_pattern(rng_, generator_);
  Base* best = nullptr;
  for (int tries = 0; tries < 6 && !bases_.empty(); ++tries) {
    Base& base =
        bases_[rng_.percent(50) ? rng_.below(bases_.size()) : bases_.size() - 1 - rng_.below((bases_.size() + 7) / 8)];
    const bool suits = base.cost <= most_cost / 2 && (tries > 3 || base.cost > most_cost / 256);
    if (suits && (best == nullptr || base.uses < best->uses)) best = &base;
  }
  if (best == nullptr || rng_.percent(25)) {
    if (!pattern) return std::nullopt;
    return draw_round_outline(rng_, *pattern,
                              int64_t{16} << rng_.between(0, most_cost > kClassCosts[kCheapLines] ? 12 : 8));
  }
  ++best->uses;
  Outline outline = best->outline;
  if (pattern && (rng_.percent(40) || outline.dtype == Dtype::kBool))
    outline = with_dtype(outline, pattern->call.dtype);
  // Small axes only blur the sizes that a kernel compares.
  if (rng_.percent(50)) {
    const auto rank = std::max<size_t>(has_slice(outline.op) ? grammar_of(outline.dialect).min_rank : 1, 2);
    while (outline.axes.size() > rank)
      outline.axes.erase(
          std::ranges::min_element(outline.axes.begin(), outline.axes.end() - 1, {}, &Outline::Axis::count));
  }
  if (most_cost > kClassCosts[kCheapLines]) outline.data = {outline.data.seed};
  return outline;
}

// A buffer between the dense sizes and the huge ones would be dense for a backend that copies its input.
std::optional<Case> Search::affordable(const Outline& outline) const {
  std::optional<Case> c = outline.build();
  return c && is_affordable(generator_, c->call) ? c : std::nullopt;
}

void Search::follow(Outline& outline, int64_t& size, int64_t most_cost, std::vector<int64_t> (Line::*how)()) {
  const int64_t width = width_bytes(outline.dtype), start = size;
  int64_t others = 1;
  bool is_count = false, is_step = false;
  for (const Outline::Axis& axis : outline.axes) {
    is_count |= &axis.count == &size;
    is_step |= &axis.step == &size;
    others *= &axis.count == &size ? 1 : axis.count;
  }
  const auto at = [&](int64_t value) {
    size = value;
    return affordable(outline);
  };
  const auto cost = [&](int64_t value) {
    const std::optional<Case> c = at(value);
    return c ? plain_cost(c->call) : 0;
  };
  const uint64_t kind = kind_of({.op = outline.op, .dtype = outline.dtype});
  const auto run = [&](int64_t value) {
    Case c = at(value).value();
    if (value != start) return observe(c);
    if (c != start_.first) start_ = {c, observe(c)};
    return start_.second;
  };
  const auto defer = [&](Signal site, int64_t value, int64_t its_cost) {
    const auto position = goal_positions_.find(site + kind);
    if (position == goal_positions_.end()) return;
    size = value;
    Goal& goal = goals_[position->second];
    if (goal.distance > 0 || its_cost < goal.cost) goal = {site, kind, outline, 0, its_cost, goal.tries};
  };
  Line line({.run = run,
             .cost = cost,
             .defer = defer,
             .least = is_count || is_step ? 1 : 0,
             .start = start,
             .width = width,
             .unit_bytes = is_count ? others * width : 0,
             .kind = kind},
            knowledge_, rng_, is_count ? most_cost : 2 * most_cost);
  // Another line may then vary another size, while this one stays at its threshold.
  for (const int64_t threshold : (line.*how)()) {
    const int64_t own = threshold > 4 ? cost(threshold - rng_.between(0, 1)) : 0;
    if (own > 0 && bases_.size() < kMostBases) bases_.push_back({outline, own, 1});
  }
  size = start;
}

void Search::scan(Outline outline, int64_t most_cost) {
  const size_t rank = outline.axes.size();
  Outline::Axis& axis =
      outline.axes[rank - 1 - (rng_.percent(80) ? rng_.below(std::min<size_t>(rank, 2)) : rng_.below(rank))];
  // Other sizes than counts are cheap at any value, so the dear classes leave them alone.
  if (most_cost > kClassCosts[kCheapLines] || rng_.percent(50))
    return follow(outline, axis.count, most_cost, &Line::scan);
  axis.count = std::max<int64_t>(axis.count, 2);
  int64_t* size = has_scalar(outline.op)
                      ? rng_.one_of<int64_t*>({&outline.margin, &axis.gap, &axis.gap})
                      : rng_.one_of<int64_t*>({&axis.before, &axis.gap, &axis.step, &outline.axes.back().after});
  follow(outline, *size, most_cost, &Line::scan);
}

// Only long contiguous rows are cheap enough at tens of MiB. Each op takes its turn with one such row, many, and a few.
void Search::scan_large() {
  const uint64_t turn = large_lines_++, form = turn / kOpCount % 3, round = turn / kOpCount / 3;
  std::optional<Case> pattern;
  for (int tries = 0; tries < 32 && !(pattern && width_bytes(pattern->call.dtype) > 1); ++tries) {
    std::optional<Case> other = draw_pattern(rng_, generator_);
    if (other && ordinal(other->call.op) == turn % kOpCount) pattern = std::move(other);
  }
  if (!pattern) return;
  Outline outline = outline_like({pattern->call}, form == 0 ? 1 : 2);
  Outline::Axis& row = outline.axes.back();
  Outline::Axis& rows = outline.axes[outline.axes.size() - (form == 0 ? 1 : 2)];
  if (form > 0) {
    row.count = rng_.between(4096, 12288) / width_bytes(outline.dtype);
    rows.count = rng_.between(2, 5);
    (has_scalar(outline.op) ? rows.gap : row.after) = rng_.between(1, 9);
  }
  const bool goes_far = form == 0 ? round % 2 == 0 : round % 4 == 1;
  follow(outline, form == 1 ? rows.count : row.count, goes_far ? kMostCost / 3 : kMostCost / 6, &Line::scan);
}

// Of a few goals, one that no case of any kind has met is best, and then one that has cost little so far.
void Search::steer(bool dear) {
  Goal* best = nullptr;
  double least = INFINITY;
  for (int tries = 0; tries < (dear ? 2000 : 200) && !goals_.empty(); ++tries) {
    Goal& goal = goals_[rng_.below(goals_.size())];
    if ((goal.cost > kClassCosts[kMiddleLines]) != dear) continue;
    const auto lacks = [&](uint8_t outcome) { return !knowledge_.seen.contains(goal.site | outcome); };
    const auto kind_lacks = [&](uint8_t outcome) {
      return !knowledge_.seen_by_kind.contains((goal.site | outcome) + goal.kind);
    };
    const double odds = lacks(TraceEntry::kEqual)                                ? 1
                        : kind_lacks(TraceEntry::kEqual)                         ? 8
                        : lacks(TraceEntry::kAbove) || lacks(TraceEntry::kBelow) ? 30
                                                                                 : INFINITY;
    const double price = odds * std::sqrt(goal.cost) * std::pow(4, goal.tries);
    if (price < least) std::tie(least, best) = std::pair(price, &goal);
  }
  if (best == nullptr) return;
  ++best->tries;
  Outline outline = best->outline;
  const int64_t most_cost = std::max(best->cost + best->cost / 2, kClassCosts[kCheapLines]);
  const size_t rank = outline.axes.size();
  for (size_t back = 1; back <= std::min<size_t>(rank, 3); ++back) {
    Outline::Axis& axis = outline.axes[rank - back];
    follow(outline, axis.count, most_cost, &Line::steer);
    if (dear || back > 2) continue;
    for (int64_t* size :
         has_scalar(outline.op) ? std::vector{&axis.gap} : std::vector{&axis.step, &axis.before, &axis.after})
      follow(outline, *size, most_cost, &Line::steer);
  }
}

void Search::step() {
  const int64_t before = spent_;
  const size_t turn = std::ranges::min_element(spent_by_class_) - spent_by_class_.begin();
  if (turn == kRandomCases) {
    for (int i = 0; i < 256; ++i) {
      const Case c = generator_.draw(~seed_, drawn_++);
      if (work_bytes(c.call) <= kMostRandomBytes) observe(c);
    }
  } else if (turn == kDearLines) {
    scan_large();
  } else if (turn == kCheapGoals || turn == kDearGoals) {
    steer(turn == kDearGoals);
  } else if (turn == kOtherWidths) {
    if (!novel_.empty()) {
      const auto cheapest = std::ranges::min_element(novel_, {}, &Base::cost);
      const Outline outline = std::move(cheapest->outline);
      novel_.erase(cheapest);
      try_other_widths(outline);
    }
  } else if (std::optional<Outline> base = draw_base(kClassCosts[turn])) {
    scan(*std::move(base), kClassCosts[turn]);
  }
  spent_by_class_[turn] += (spent_ - before + 8 * kCallCost) / kClassShares[turn];
}

}  // namespace slicecheck
