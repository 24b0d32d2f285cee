#include "harness/generate/outline.h"

#include <algorithm>
#include <utility>

#include "harness/generate/refit.h"
#include "harness/model/dialects.h"
#include "harness/model/operations.h"
#include "harness/model/sparse.h"
#include "reference/fill/number.h"

namespace slicecheck {

std::optional<Case> Outline::build() const {
  Case c{{op, dialect, dtype, Ints(axes.size())}, data};
  Call& call = c.call;
  Ruling ruling{.selection = Selection(axes.size())};
  reference::View view{margin, Ints(axes.size())};
  __int128 inside = 1;
  for (size_t i = axes.size(); i-- > 0;) {
    const Axis& axis = axes[i];
    const int64_t step = has_scalar(op) || axis.count == 1 ? 1 : axis.step, before = has_scalar(op) ? 0 : axis.before;
    const __int128 span = static_cast<__int128>(axis.count - 1) * step;
    const __int128 size = before + span + 1 + (has_scalar(op) ? 0 : axis.after), stride = inside + axis.gap;
    if (axis.count < 1 || size > kMaxSparseBytes || size * stride > kMaxSparseBytes) return std::nullopt;
    inside = size * stride;
    call.shape[i] = static_cast<int64_t>(size);
    view.strides[i] = static_cast<int64_t>(stride);
    ruling.selection[i] = axis.is_backward && axis.count > 1
                              ? Cut::range(before + static_cast<int64_t>(span), -step, axis.count)
                              : Cut::range(before, step, axis.count);
  }
  if (has_input(op) && (margin > 0 || std::ranges::any_of(axes, &Axis::gap))) call.view = std::move(view);
  if (!has_input_in_limits(call)) return std::nullopt;

  Call from{.fill = fill};
  if (has_value(op)) from.value.shape = output_shape(ruling.selection);
  if (has_steps(op) || !operation_of(op).translate(from, ruling, call)) return std::nullopt;
  if (has_scalar(op)) call.fill = fill;
  const Ruling own = reference::resolve(call);
  if (!own.valid() || !has_sizes_in_limits(c)) return std::nullopt;
  return c;
}

Outline outline_like(const Case& c, int64_t rank) {
  const Call& call = c.call;
  if (has_slice(call.op)) rank = std::max(rank, grammar_of(call.dialect).min_rank);
  return {call.op, call.dialect, call.dtype, call.fill, c.data.seeded(), std::vector<Outline::Axis>(rank)};
}

Outline with_dtype(Outline outline, Dtype dtype) {
  const int64_t from = width_bytes(std::exchange(outline.dtype, dtype)), to = width_bytes(dtype);
  Outline::Axis& row = outline.axes.back();
  for (int64_t* size : {&row.count, &row.before, &row.after, &outline.margin}) *size = (*size * from + to - 1) / to;
  for (Outline::Axis& axis : outline.axes) axis.gap = &axis == &row ? axis.gap : (axis.gap * from + to - 1) / to;
  if (has_scalar(outline.op)) outline.fill = {dtype, encode(dtype, {1}), outline.fill.value_shape};
  return outline;
}

std::optional<Outline> outline_of(const Case& c) {
  const Call& call = c.call;
  const Ruling ruling = reference::resolve(call);
  if (!ruling.valid() || has_steps(call.op) || call.shape.empty()) return std::nullopt;
  Outline outline = outline_like(c, std::ssize(call.shape));
  const Selection cuts = input_cuts(ruling.selection);
  int64_t inside = 1;
  for (size_t i = call.shape.size(); i-- > 0;) {
    const Cut cut = i < cuts.size() ? cuts[i] : Cut::whole(call.shape[i]);
    if (cut.count == 0) return std::nullopt;
    Outline::Axis& axis = outline.axes[i];
    axis = {cut.count, cut.count > 1 ? std::abs(cut.step) : 1, lowest_of(cut)};
    axis.after = call.shape[i] - 1 - axis.before - (axis.count - 1) * axis.step;
    axis.gap = call.view ? std::max<int64_t>(std::abs(call.view->strides[i]) - inside, 0) : 0;
    axis.is_backward = cut.step < 0;
    inside = std::min((inside + axis.gap) * call.shape[i], kMaxCount);
  }
  if (call.view) outline.margin = call.view->offset - least_offset(call.shape, call.view->strides);
  return outline;
}

}  // namespace slicecheck
