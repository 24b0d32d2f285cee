#include "harness/search/search.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "harness/execute/input_data.h"
#include "harness/model/dialects.h"

namespace slicecheck {
namespace {

// The dearest rung of each class of lines. The classes get equal shares of the search, and random cases half as much.
constexpr std::array<int64_t, 4> kClassCosts{0, 4 * kCallCost, int64_t{8} << 20, kMostCost};
constexpr size_t kMostBases = 20'000;

uint64_t kind_of(const Call& call) { return mix(ordinal(call.op) * 32 + width_bytes(call.dtype)); }

// Rows keep their bytes.
void change_dtype(Outline& outline, const Case& pattern) {
  const int64_t from = width_bytes(outline.dtype), to = width_bytes(pattern.call.dtype);
  Outline other = outline_like(pattern, std::ssize(outline.axes));
  std::ranges::copy_backward(outline.axes, other.axes.end());
  other.margin = outline.margin;
  for (int64_t* size : {&other.axes.back().count, &other.axes.back().after}) *size = (*size * from + to - 1) / to;
  outline = std::move(other);
}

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
  uint64_t all = 0;
  for (const Signal signal : footprint->signals) {
    all += mix(signal);
    if (!seen_by_kind_.insert(signal + kind_of(c.call)).second) continue;
    is_new_to_kind = true;
    is_new |= knowledge_.seen.insert(signal).second;
  }
  // Paths are few, so a new mix of them counts too.
  if (footprint->comparisons.empty() && footprint->signals.size() <= 64) is_new |= seen_by_kind_.insert(all).second;
  if (is_new) backend_.keep(c);
  std::optional<Outline> outline = is_new || is_new_to_kind ? outline_of(c) : std::nullopt;
  if (outline && bases_.size() < kMostBases) bases_.push_back({*std::move(outline), footprint->cost, is_new ? 0U : 2U});
  if (is_new_to_kind) try_constants(c, *footprint);
  return footprint;
}

// A constant that a comparison has never equalled may be one that the kernel looks for in its data.
void Search::try_constants(const Case& c, const Footprint& footprint) {
  constexpr int64_t kMostBytes = 1024;
  const int64_t width = width_bytes(c.call.dtype);
  const Inputs inputs = inputs_of(c.call);
  if (c.data.is_given() || c.call.view || c.call.value.view || inputs.elements * width > kMostBytes) return;
  InputData data;
  const std::span own = has_scalar(c.call.op) ? std::span(c.call.fill.value).first(width_bytes(c.call.fill.value_dtype))
                                              : std::span(data.buffer(c, inputs, 0), inputs.elements * width);
  for (const auto& [site, left, right, bytes] : footprint.comparisons) {
    if (bytes < 2 || c.call.dtype == Dtype::kBool || c.call.fill.value_dtype == Dtype::kBool ||
        knowledge_.seen.contains(site | TraceEntry::kEqual) || (right > -256 && right < 256))
      continue;
    Bytes changed(own.begin(), own.end());
    const bool is_any = left == INT64_MIN || left == INT64_MAX;  // the trace has no such number exactly
    for (size_t at = 0; at + bytes <= own.size(); at += bytes) {
      if (is_any || std::memcmp(&own[at], &left, bytes) == 0) std::memcpy(&changed[at], &right, bytes);
    }
    if (std::ranges::equal(changed, own) || !constants_tried_.insert(site + kind_of(c.call)).second) continue;
    Case other = c;
    const auto value = changed.begin() + (has_scalar(c.call.op) ? 0 : inputs.tensor_elements * width);
    if (has_scalar(c.call.op)) {
      std::ranges::copy(changed, other.call.fill.value.begin());
    } else {
      other.data = {};
      if (has_input(c.call.op)) other.data.bytes.emplace(changed.begin(), value);
      if (has_value(c.call.op) && !c.call.value.index) other.data.value_bytes.emplace(value, changed.end());
    }
    observe(other);
  }
}

// The best of a few: one that is cheap, and has been used little.
std::optional<Outline> Search::draw_base(int64_t most_cost) {
  const std::optional<Case> pattern = draw_pattern(rng_, generator_);
  Base* best = nullptr;
  for (int tries = 0; tries < 6 && !bases_.empty(); ++tries) {
    Base& base = bases_[rng_.percent(50) ? rng_.below(bases_.size()) : bases_.size() - 1 - rng_.below((bases_.size() + 7) / 8)];
    const bool suits = base.cost <= most_cost / 2 && (tries > 3 || base.cost > most_cost / 256);
    if (suits && (best == nullptr || base.uses < best->uses)) best = &base;
  }
  if (best == nullptr || rng_.percent(25)) {
    if (!pattern) return std::nullopt;
    return draw_round_outline(rng_, *pattern, int64_t{16} << rng_.between(0, most_cost > kClassCosts[1] ? 12 : 8));
  }
  ++best->uses;
  Outline outline = best->outline;
  if (pattern && pattern->call.op == outline.op && rng_.percent(40)) change_dtype(outline, *pattern);
  // Small axes only blur the sizes that a kernel compares.
  if (rng_.percent(50)) {
    const auto rank = std::max<size_t>(has_slice(outline.op) ? grammar_of(outline.dialect).min_rank : 1, 2);
    while (outline.axes.size() > rank) outline.axes.erase(std::ranges::min_element(outline.axes.begin(), outline.axes.end() - 1, {}, &Outline::Axis::count));
  }
  if (most_cost > kClassCosts[1]) outline.data = {outline.data.seed};
  return outline;
}

// A buffer between the dense sizes and the huge ones would be dense for a backend that copies its input.
std::optional<Case> Search::affordable(const Outline& outline) const {
  std::optional<Case> c = outline.build();
  return c && is_affordable(generator_, c->call) ? c : std::nullopt;
}

void Search::scan(Outline outline, int64_t most_cost) {
  using Axis = Outline::Axis;
  const size_t rank = outline.axes.size();
  Axis& axis = outline.axes[rank - 1 - (rng_.percent(80) ? rng_.below(std::min<size_t>(rank, 2)) : rng_.below(rank))];
  // Other sizes than counts are cheap at any value, so the dear classes leave them alone.
  const size_t how = most_cost > kClassCosts[1] ? 0 : rng_.below(10);
  const bool is_count = how < 5;
  int64_t& size = is_count                                 ? axis.count
                  : how == 5                               ? (has_scalar(outline.op) ? outline.margin : axis.before)
                  : how == 6 || has_scalar(outline.op)     ? axis.gap
                  : how == 7                               ? axis.step
                                                           : outline.axes.back().after;
  if (!is_count) axis.count = std::max<int64_t>(axis.count, 2);
  const int64_t width = width_bytes(outline.dtype), start = size;
  int64_t unit_bytes = is_count ? width : 0;
  for (const Axis& other : outline.axes) unit_bytes *= &other == &axis ? 1 : other.count;
  const auto at = [&](int64_t value) {
    size = value;
    return affordable(outline);
  };
  Line line({.run = [&](int64_t value) { return observe(at(value).value()); },
             .cost =
                 [&](int64_t value) {
                   const std::optional<Case> c = at(value);
                   return c ? plain_cost(c->call) : 0;
                 },
             .least = is_count || &size == &axis.step ? 1 : 0,
             .start = start,
             .width = width,
             .unit_bytes = unit_bytes,
             .kind = kind_of({.op = outline.op, .dtype = outline.dtype})},
            knowledge_, rng_, is_count ? most_cost : 4 * most_cost);
  // Another line may then vary another size, while this one stays at its threshold.
  for (const int64_t threshold : line.scan()) {
    const std::optional<Case> c = threshold > 4 ? at(threshold - rng_.between(0, 1)) : std::nullopt;
    if (c && bases_.size() < kMostBases) bases_.push_back({outline, plain_cost(c->call), 1});
  }
}

void Search::step() {
  const int64_t before = spent_;
  const size_t least_served = std::ranges::min_element(spent_by_class_) - spent_by_class_.begin();
  if (least_served == 0) {
    for (int i = 0; i < 256; ++i) observe(generator_.draw(~seed_, drawn_++));
  } else if (std::optional<Outline> base = draw_base(kClassCosts[least_served])) {
    scan(*std::move(base), kClassCosts[least_served]);
  }
  spent_by_class_[least_served] += (spent_ - before) * (least_served == 0 ? 2 : 1) + kCallCost;
}

}  // namespace slicecheck
