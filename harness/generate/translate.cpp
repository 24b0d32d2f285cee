#include "harness/generate/translate.h"

#include <algorithm>
#include <ranges>

#include "harness/generate/speller.h"
#include "reference/layout.h"
#include "reference/reference.h"

namespace slicecheck {

bool same_output(const Selection& a, const Selection& b) {
  const Ints shape = reference::output_shape(a);
  if (shape != reference::output_shape(b)) return false;
  if (reference::element_count(shape) == 0) return true;
  const auto input_axes = std::views::filter([](const Cut& cut) { return cut.kind != Cut::Kind::kNewAxis; });
  return std::ranges::equal(a | input_axes, b | input_axes, [](const Cut& x, const Cut& y) {
    return x.start == y.start && x.count == y.count && (x.count == 1 || x.step == y.step);
  });
}

std::optional<Call> translate(const Call& call, const Ruling& ruling, Dialect dialect) {
  if (!has_op(dialect, call.op)) return std::nullopt;
  Call other{.op = call.op,
             .dialect = dialect,
             .dtype = call.dtype,
             .shape = call.shape,
             .view = call.view,
             .fill = call.fill};
  if (call.op == Op::kFill) {
    if (other.fill.value_shape) other.fill.value_shape->clear();
  } else {
    Selection selection = ruling.selection;
    for (Cut& cut : selection) {
      if (cut.count <= 1) cut.step = 1;
    }
    if (!spell(selection, other)) return std::nullopt;
  }
  const Ruling result = reference::resolve(other);
  if (!result.valid() || result.element != ruling.element || !same_output(result.selection, ruling.selection))
    return std::nullopt;
  return other;
}

}  // namespace slicecheck
