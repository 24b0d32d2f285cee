#include "harness/generate/generator.h"

#include <algorithm>
#include <stdexcept>

#include "harness/cases/syntax.h"
#include "harness/generate/fill_value.h"
#include "harness/generate/geometry.h"
#include "harness/generate/mutate.h"
#include "harness/generate/speller.h"
#include "reference/layout.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

reference::Padding draw_padding(Rng& rng) {
  reference::Padding padding{Ints(4), Ints(4), rng.percent(10) ? 1.0 : 0.0};
  for (int sides = 0; sides < 3; ++sides) {
    const int64_t size = rng.one_of({1, 1, 2, -1});
    Ints& list = rng.percent(50) ? padding.lower : padding.upper;
    list[rng.below(4)] = size;
  }
  return padding;
}

void draw_slice(Rng& rng, Call& call) {
  const Syntax& syntax = syntax_of(call.dialect);
  call.slice.int32_indices = syntax.index_dtype && rng.percent(35);
  Selection selection = draw_selection(rng, call);
  while (!spell(selection, call, &rng)) {  // cann has room for a new axis only beside whole ones
    selection.erase(std::ranges::find(selection, Cut::Kind::kNewAxis, &Cut::kind));
  }
  const bool small = reference::element_count(call.shape) < 4096;  // a border on each side multiplies the buffer
  if (syntax.padding && small && rng.percent(25)) call.slice.padding = draw_padding(rng);
}

int64_t buffer_bytes(const Call& call) {
  return width_bytes(call.dtype) *
         (call.view ? buffer_elements(input_layout(call)) : reference::element_count(call.shape));
}

// Views that the dialect leaves unspecified are drawn too, but seldom.
ViewKinds draw_view_kinds(Rng& rng, const Call& call) {
  const bool cann_fill = call.op == Op::kFill && call.dialect == Dialect::kCann;
  return {.backward = rng.percent(cann_fill || call.dialect == Dialect::kTorch ? 4 : 35),
          .overlapping = rng.percent(cann_fill ? 4 : 20)};
}

}  // namespace

Generator::Generator(const Scope& scope) {
  for (const Op op : {Op::kSlice, Op::kFill}) {
    for (size_t d = 0; d < kDialectCount; ++d) {
      Kind kind{op, static_cast<Dialect>(d)};
      for (size_t t = 0; t < kDtypeCount; ++t) {
        const auto dtype = static_cast<Dtype>(t);
        if (!has_op(kind.dialect, op) || !scope.holds({.op = op, .dialect = kind.dialect, .dtype = dtype})) continue;
        (has_dtype(kind.dialect, dtype) ? kind.dtypes : kind.foreign_dtypes).push_back(dtype);
      }
      if (!kind.dtypes.empty()) kinds_.push_back(std::move(kind));
    }
  }
  if (kinds_.empty()) throw std::invalid_argument("no chosen dialect has the chosen op and one of the chosen dtypes");
}

Case Generator::draw(uint64_t seed, uint64_t index) const {
  Rng rng(seed, index);
  Case c = draw_any(rng);
  while (buffer_bytes(c.call) > kMaxGeneratedBytes) c = draw_any(rng);
  return c;
}

Case Generator::draw_any(Rng& rng) const {
  const Kind& kind = rng.from(kinds_);
  Case c;
  Call& call = c.call;
  call.op = kind.op;
  call.dialect = kind.dialect;
  const bool foreign = !kind.foreign_dtypes.empty() && rng.percent(1);
  call.dtype = rng.from(foreign ? kind.foreign_dtypes : kind.dtypes);

  if (call.op == Op::kSlice) {
    draw_slice(rng, call);
  } else {
    call.shape = draw_fill_shape(rng, call.dtype);
    call.fill = draw_fill_args(rng, call.dialect, call.dtype);
  }
  if (!foreign && rng.percent(call.op == Op::kSlice ? 18 : 4)) mutate(rng, call);
  if (rng.percent(call.op == Op::kSlice ? 12 : 40)) call.view = draw_view(rng, call.shape, draw_view_kinds(rng, call));
  if (rng.percent(50)) c.data.seed = rng.below(256);
  return c;
}

}  // namespace slicecheck
