#include "harness/generate/shrink.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "harness/generate/edit.h"
#include "harness/model/operations.h"
#include "harness/model/sparse.h"

namespace slicecheck {
namespace {

// An `entry` past the last removes none.
void erase_axis_and_entry(Call& call, size_t axis, size_t entry) {
  SliceArgs& args = call.slice;
  const int64_t rank = std::ssize(call.shape), gone = static_cast<int64_t>(axis);
  if (args.axes || entry < entry_count(args)) erase_mask_position(args, args.axes ? axis : entry);
  erase_entry(args, entry);
  erase_axis(call, axis);
  for_each_number(args, [&](int64_t& named, Role role, size_t /*entry*/) {
    if (role == Role::kAxis) named += named > gone ? -1 : named < gone - rank ? 1 : 0;
  });
}

}  // namespace

Ints towards(int64_t value, int64_t goal) {
  Ints steps;
  for (__int128 gap = static_cast<__int128>(value) - goal; gap != 0; gap /= 2)
    steps.push_back(static_cast<int64_t>(value - gap));
  if (const uint64_t size = magnitude(value); size > 1U << 16 && value != INT64_MIN && magnitude(goal) <= 1) {
    std::vector sizes{std::bit_floor(size), std::bit_floor(size) + 1};  // a large threshold is often a power of two
    for (uint64_t less = size >> 4U; less > 16; less >>= 4U) sizes.push_back(less);
    for (const uint64_t other : sizes) {
      if (other < size) steps.push_back(static_cast<int64_t>(other) * (value < 0 ? -1 : 1));
    }
  }
  return steps;
}

Shrinker::Shrinker(const Case& c)
    : call_(c.call),
      ruling_(reference::resolve(call_)),
      limit_(complexity(c, ruling_)),
      most_work_bytes_(std::max(2 * work_bytes(call_), kMaxSmallBytes)),
      most_input_bytes_(std::max(2 * input_bytes(call_), kMaxSmallBytes)),
      base_{.call = call_, .data = c.data, .labels = c.labels} {}

void Shrinker::keep(Case c) {
  // A tensor of fewer elements can still lie in a far larger buffer, which takes seconds to fill.
  if (!has_sizes_in_limits(c) || work_bytes(c.call) > most_work_bytes_ || input_bytes(c.call) > most_input_bytes_) return;
  const Ruling ruling = reference::resolve(c.call);
  if (ruling.validity != ruling_.validity || (!ruling.valid() && ruling.rule.label != ruling_.rule.label)) return;
  if (adds_dispute(ruling_, ruling)) return;
  if (const Complexity key = complexity(c, ruling); key < limit_) found_.emplace_back(key, std::move(c));
}

// How far the view lies from its buffer's start.
int64_t Shrinker::view_margin() const {
  return call_.view ? std::max<int64_t>(0, call_.view->offset - least_offset(call_.shape, call_.view->strides)) : 0;
}

void Shrinker::offer(Call call) {
  if (call.view) call.view->offset = 0;
  if (!has_input_in_limits(call)) return;
  if (call.view) call.view->offset = least_offset(call.shape, call.view->strides) + view_margin();
  keep_call(std::move(call));
}

void Shrinker::keep_call(Call call) {
  const bool same_sizes = call.shape == call_.shape && call.value.shape == call_.value.shape &&
                          call.value.index.has_value() == call_.value.index.has_value();
  // Runs follow the shape, so in another shape the seed is as good as any.
  for (uint64_t other = 1; other < 6 && base_.data.values == Values::kRuns && call.shape != call_.shape; ++other)
    keep({.call = call, .data = {(base_.data.seed + other) % 65536, {}, Values::kRuns}, .labels = base_.labels});
  keep({.call = std::move(call), .data = same_sizes ? base_.data : base_.data.seeded(), .labels = base_.labels});
}

void Shrinker::shrink_leading() {
  const Operation& operation = operation_of(call_.op);
  for (const Case& simpler : smaller({operation.leading(call_)})) {
    Call call = call_;
    operation.refit(call, simpler.call);
    keep_call(std::move(call));
  }
}

void Shrinker::shrink_shape(int64_t each_size_below) {
  const size_t entries = entry_count(call_.slice);
  for (size_t axis = 0; axis < call_.shape.size(); ++axis) {
    const int64_t size = call_.shape[axis];
    Ints dims = towards(size, 1);
    if (size > 64) dims.insert(dims.end(), {size / 2, size / 3, size / 5});
    for (int64_t dim = 2; dim < std::min<int64_t>(size, each_size_below); ++dim) dims.push_back(dim);
    for (const int64_t dim : dims) {
      edit([&](Call& call) { call.shape[axis] = dim; });
      edit([&](Call& call) {  // bounds near the far end follow it
        call.shape[axis] = dim;
        for_each_number(call.slice, [&](int64_t& number, Role role, size_t /*entry*/) {
          const bool follows = (role == Role::kBegin || role == Role::kEnd) &&
                               magnitude(number) >= static_cast<uint64_t>(std::max(size - 1, size - dim + 1)) &&
                               magnitude(number) <= static_cast<uint64_t>(size + 2);
          if (follows) number += number > 0 ? dim - size : size - dim;
        });
      });
    }
    for (size_t entry = 0; entry <= entries; ++entry)
      edit([&](Call& call) { erase_axis_and_entry(call, axis, entry); });
  }
}

void Shrinker::shrink_view() {
  if (!call_.view) return;
  const reference::View& view = *call_.view;
  edit([](Call& call) { call.view.reset(); });
  const auto replace = [&](Ints strides, int64_t margin) {
    Case c = base_;
    c.call.view = {least_offset(call_.shape, strides) + margin, std::move(strides)};
    keep(std::move(c));
  };
  const int64_t margin = view_margin();
  for (const int64_t less : towards(margin, 0)) replace(view.strides, less);
  for (size_t axis = 0; axis < view.strides.size(); ++axis) {  // half the elements, twice as far apart
    if (call_.shape[axis] < 3 || std::abs(view.strides[axis]) > kMaxViewStride / 2) continue;
    edit([&](Call& call) {
      call.shape[axis] = call.shape[axis] / 2 + 1;
      call.view->strides[axis] *= 2;
    });
  }
  for (size_t axis = 0; axis < view.strides.size(); ++axis) {
    const int64_t stride = view.strides[axis];
    Ints others = towards(stride, stride < 0 ? -1 : 1);
    others.push_back(std::abs(stride));
    for (const int64_t other : others) {
      Ints strides = view.strides;
      strides[axis] = other;
      replace(std::move(strides), margin);
    }
  }
}

std::vector<Case> Shrinker::run() {
  operation_of(call_.op).shrink(*this);
  for (const Data& data : {Data{}, Data{.values = base_.data.values}, Data{.values = Values::kZeros}}) {
    if (base_.data != Data{}) keep({.call = call_, .data = data, .labels = base_.labels});
  }
  std::ranges::stable_sort(found_, {}, &std::pair<Complexity, Case>::first);
  std::vector<Case> cases;
  for (auto& [key, c] : found_) {
    if (cases.empty() || cases.back() != c) cases.push_back(std::move(c));
  }
  return cases;
}

bool adds_dispute(const Ruling& before, const Ruling& after) {
  const auto is_new = [&](const reference::Rule& rule) { return !before.is_under_dispute(rule.label); };
  return after.disputed && (is_new(after.rule) || std::ranges::any_of(after.also_disputed, is_new));
}

}  // namespace slicecheck
