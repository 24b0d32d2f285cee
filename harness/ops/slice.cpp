// Slice. What other operations with a slice's arguments can use too is in generate/.
#include <algorithm>

#include "harness/generate/enumeration.h"
#include "harness/generate/geometry.h"
#include "harness/generate/shrink.h"
#include "harness/generate/speller.h"
#include "harness/generate/variation.h"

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

void draw_slice(Rng& rng, Call& call, const Sizing& sizing) {
  const Syntax& syntax = syntax_of(call.dialect);
  call.slice.int32_indices = syntax.index_dtype && rng.percent(35);
  Selection selection = draw_selection(rng, call, sizing);
  while (!spell(selection, call, &rng)) {  // cann has room for a new axis only beside whole ones
    selection.erase(std::ranges::find(selection, Cut::Kind::kNewAxis, &Cut::kind));
  }
  const bool small = element_count(call.shape) < 4096;  // a border on each side multiplies the buffer
  if (syntax.padding && small && rng.percent(25)) call.slice.padding = draw_padding(rng);
}

// No torch tensor has a negative stride, so those views are drawn seldom.
DrawShares slice_shares(Dialect dialect, const Sizing& sizing) {
  return {18, sizing.slow_calls ? 20U : 14U, dialect == Dialect::kTorch ? 4U : 35U, 20, 16};
}

bool translate_slice(const Call& /*from*/, const Ruling& ruling, Call& to) {
  return spell(with_plain_steps(ruling.selection), to);
}

// The row ends where its buffer does.
Call slice_along_row(Dialect dialect, Dtype dtype, const Row& row) {
  Call call{.dialect = dialect, .dtype = dtype, .shape = Ints(std::max<int64_t>(grammar_of(dialect).min_rank, 1), 1)};
  Selection selection(call.shape.size(), Cut::whole(1));
  call.shape.back() = row.lead + (row.length - 1) * std::abs(row.step) + 1;
  selection.back() = Cut::range(row.step > 0 ? row.lead : call.shape.back() - 1, row.step, row.length);
  respell(selection, dialect, nullptr, call);
  return call;
}

}  // namespace

const Operation kSliceOperation{
    draw_slice,       slice_shares,    mutate_slice, change_slice, shrink_slice, translate_slice,
    enumerate_slices, slice_along_row, itself,       replace_call, 100};

}  // namespace slicecheck
