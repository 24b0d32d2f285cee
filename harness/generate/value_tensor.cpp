#include "harness/generate/value_tensor.h"

#include <algorithm>

#include "harness/generate/edit.h"
#include "harness/generate/geometry.h"
#include "harness/generate/refit.h"
#include "harness/model/operations.h"

namespace slicecheck {
namespace {

int64_t margin_of(const reference::ValueTensor& value) {
  return value.view ? std::max<int64_t>(value.view->offset - least_offset(value.shape, value.view->strides), 0) : 0;
}

void reshape_value(reference::ValueTensor& value, Ints shape, const Origins& origins) {
  if (value.view) {
    Ints strides = carried(value.view->strides, origins, 1);
    value.view = {least_offset(shape, strides) + margin_of(value), std::move(strides)};
  }
  value.shape = std::move(shape);
}

// The value's axes stand beside the slice's last ones.
void follow_slice(reference::ValueTensor& value, const Ints& before, const Ints& after) {
  const int64_t extra = std::ssize(value.shape) - std::ssize(before);
  Origins origins;
  Ints shape;
  for (int64_t axis = 0; axis < extra; ++axis) {
    origins.push_back(axis);
    shape.push_back(value.shape[axis]);
  }
  for (size_t axis = 0; const int64_t origin : guess_origins(before, after)) {
    const int64_t size = after[axis++], own = origin + extra;
    if (origin == kAddedAxis ? extra < 0 && shape.empty() : own < 0) continue;
    origins.push_back(origin == kAddedAxis ? kAddedAxis : own);
    shape.push_back(origin == kAddedAxis || value.shape[own] == before[origin] ? size : value.shape[own]);
  }
  if (shape.size() <= kMaxRank) reshape_value(value, std::move(shape), origins);
}

}  // namespace

Call forward_slice(const Call& call, Dialect dialect) {
  const Dtype stand_in = width_bytes(call.dtype) == 1 ? Dtype::kUint8 : Dtype::kUint32;
  return {Op::kSlice, dialect,   has_dtype(dialect, call.dtype) ? call.dtype : stand_in,
          call.shape, call.view, call.slice};
}

void take_forward_slice(Call& call, const Call& forward) {
  const Ruling before = reference::resolve(operation_of(call.op).leading(call)), after = reference::resolve(forward);
  call.shape = forward.shape;
  call.slice = forward.slice;
  if (has_input(call.op)) call.view = forward.view;
  if (call.value.index || !after.valid()) return;
  const Ints shape = output_shape(after.selection);
  follow_slice(call.value, before.valid() ? output_shape(before.selection) : call.value.shape, shape);
}

void draw_value_view(Rng& rng, Call& call) {
  const bool backward = call.dialect != Dialect::kTorch && rng.percent(30);
  call.value.view = draw_view(rng, call.value.shape, {backward, rng.percent(25)});
}

void misshape_value(Rng& rng, Call& call) {
  Ints& shape = call.value.shape;
  const size_t how = shape.empty() ? 0 : rng.below(8), axis = rng.below(std::max<size_t>(shape.size(), 1));
  if (how == 0 && shape.size() < kMaxRank) shape.insert(shape.begin(), rng.one_of({0, 1, 2}));
  if (how == 1 && shape.size() < kMaxRank) shape.push_back(1);
  if (how == 2) erase_at(shape, axis);
  if (how == 3) std::ranges::reverse(shape);
  if (how == 4) shape = {element_count(shape)};
  if (how == 5) shape[axis] += 1;
  if (how == 6) shape[axis] = std::abs(shape[axis] - 1);
  if (how == 7) shape[axis] = rng.one_of({0, 1, 2 * shape[axis], shape[axis] / 2});
  call.value = {shape};
}

void shrink_value_tensor(Shrinker& shrinker) {
  const reference::ValueTensor& value = shrinker.call().value;
  const auto replace = [&](const reference::ValueTensor& other) {
    shrinker.edit([&](Call& call) { call.value = other; });
  };
  const Ruling slice = reference::resolve(operation_of(shrinker.call().op).leading(shrinker.call()));
  replace({output_shape(slice.selection)});
  replace({});
  if (value.index) return;
  replace({value.shape});
  // A slice of all of the value has its shape and view.
  for (const Case& simpler : smaller({{.shape = value.shape, .view = value.view}}))
    replace({simpler.call.shape, simpler.call.view});
}

}  // namespace slicecheck
