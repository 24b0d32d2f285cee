#include "harness/generate/generator.h"

#include <algorithm>
#include <span>
#include <stdexcept>

#include "harness/generate/admit.h"
#include "harness/generate/fill_value.h"
#include "harness/generate/geometry.h"
#include "harness/generate/mutate.h"
#include "harness/generate/sibling.h"
#include "harness/generate/speller.h"
#include "harness/model/dialects.h"
#include "reference/layout.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

// Limits are met by drawing again. Some leave no case of a style, or none at all, so the attempts are bounded.
constexpr int kAttemptsInTurn = 8, kAttemptsInLimits = 300;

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

Generator::Generator(const Scope& scope, std::vector<Capabilities> backends) : backends_(std::move(backends)) {
  slow_calls_ = std::ranges::any_of(backends_, &Capabilities::slow_calls);
  add_kinds(scope);
  if (kinds_.empty()) {
    backends_.clear();
    add_kinds(scope);
  }
  if (kinds_.empty()) throw std::invalid_argument("no chosen dialect has the chosen op and one of the chosen dtypes");
  native_kinds_ = std::ranges::stable_partition(kinds_, &Kind::native).begin() - kinds_.begin();
}

void Generator::add_kinds(const Scope& scope) {
  for (const Op op : {Op::kSlice, Op::kFill}) {
    for (size_t d = 0; d < kDialectCount; ++d) {
      Kind kind{op, static_cast<Dialect>(d), backends_.empty()};
      DtypeSet taken = backends_.empty() ? ~DtypeSet() : DtypeSet();
      for (const Capabilities& backend : backends_) {
        kind.native |= backend.native(op)[d];
        if (backend.targets(op).any()) taken |= backend.dtypes;
      }
      for (size_t t = 0; t < kDtypeCount; ++t) {
        const auto dtype = static_cast<Dtype>(t);
        if (!taken[t] || !has_op(kind.dialect, op) || !scope.holds({.op = op, .dialect = kind.dialect, .dtype = dtype}))
          continue;
        (has_dtype(kind.dialect, dtype) ? kind.dtypes : kind.foreign_dtypes).push_back(dtype);
      }
      if (!kind.dtypes.empty()) kinds_.push_back(std::move(kind));
    }
  }
}

bool Generator::is_wanted(const Call& call) const {
  std::optional<Ruling> ruling;
  return backends_.empty() || std::ranges::any_of(backends_, [&](const Capabilities& backend) {
           if (backend.targets(call.op).none() || !backend.dtypes[ordinal(call.dtype)]) return false;
           const bool native = backend.native(call.op)[ordinal(call.dialect)];
           if (native && backend.limits == Limits{} && backend.mode_limits.empty()) return true;
           if (!ruling) ruling = reference::resolve(call);
           const auto holds = [&](const Limits& limits) { return broken_limit(limits, call, *ruling).empty(); };
           return (native || ruling->valid()) && holds(backend.limits) &&
                  (backend.mode_limits.empty() || std::ranges::any_of(backend.mode_limits, holds));
         });
}

Case Generator::draw(uint64_t seed, uint64_t index) const {
  Rng rng(seed, index);
  // Some cases are siblings of the one before, and a few of the one before that: A, B, nearly A.
  const uint64_t place = index % 32;
  const bool often = slow_calls_ || index < kOpeningCases;
  if (const bool next = often ? place % 8 == 7 : place == 31; next || (place == 20 && (often || index % 128 == 20))) {
    Case elder = draw(seed, index - (next ? 1 : 2));
    const auto kind = std::ranges::find_if(
        kinds_, [&](const Kind& other) { return other.op == elder.call.op && other.dialect == elder.call.dialect; });
    Case c = draw_sibling(rng, std::move(elder), kind->dtypes);
    if (buffer_bytes(c.call) <= kMaxGeneratedBytes && is_wanted(c.call)) return c;
  }
  Sizing sizing{slow_calls_, index < kOpeningCases ? std::optional(index) : std::nullopt};
  for (int attempt = 0;; ++attempt) {
    if (attempt == kAttemptsInTurn) sizing.turn.reset();
    Case c = draw_any(rng, sizing);
    if (buffer_bytes(c.call) <= kMaxGeneratedBytes && (attempt >= kAttemptsInLimits || is_wanted(c.call))) return c;
  }
}

Case Generator::draw_any(Rng& rng, const Sizing& sizing) const {
  std::span kinds(kinds_);
  if (native_kinds_ > 0 && native_kinds_ < kinds.size())
    kinds = rng.percent(75) ? kinds.first(native_kinds_) : kinds.subspan(native_kinds_);
  const Kind& kind = rng.from(kinds);
  Case c;
  Call& call = c.call;
  call.op = kind.op;
  call.dialect = kind.dialect;
  const bool foreign = !kind.foreign_dtypes.empty() && rng.percent(1);
  call.dtype = rng.from(foreign ? kind.foreign_dtypes : kind.dtypes);

  if (call.op == Op::kSlice) {
    draw_slice(rng, call, sizing);
  } else {
    call.shape = draw_fill_shape(rng, call.dtype, sizing);
    call.fill = draw_fill_args(rng, call.dialect, call.dtype);
  }
  // A broken call does nothing with its elements, so a large one would be wasted.
  const bool small = reference::element_count(call.shape) < 4096;
  if (!foreign && small && rng.percent(call.op == Op::kSlice ? 18 : 4)) mutate(rng, call);
  if (rng.percent(call.op == Op::kFill ? 45 : sizing.slow_calls ? 20 : 14))
    call.view = draw_view(rng, call.shape, draw_view_kinds(rng, call));
  if (rng.percent(50)) c.data.seed = rng.below(256);
  if (call.op == Op::kSlice && rng.percent(10)) c.data.values = rng.percent(85) ? Values::kPlain : Values::kZeros;
  return c;
}

}  // namespace slicecheck
