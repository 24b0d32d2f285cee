#include "harness/generate/generator.h"

#include <algorithm>
#include <span>
#include <stdexcept>

#include "harness/generate/admit.h"
#include "harness/generate/geometry.h"
#include "harness/generate/variation.h"

namespace slicecheck {
namespace {

// Limits are met by drawing again. Some leave no case of a style, or none at all, so the attempts are bounded.
constexpr int kAttemptsInTurn = 8, kAttemptsInLimits = 300;

int64_t buffer_bytes(const Call& call) { return width_bytes(call.dtype) * largest_elements(call); }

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
  for (const Op op : all_ops()) {
    DtypeSet taken = backends_.empty() ? ~DtypeSet() : DtypeSet();
    for (const Capabilities& backend : backends_) taken |= backend.targets(op).any() ? backend.dtypes : DtypeSet();
    for (const Dialect dialect : dialects_in(scope.holds(op) ? scope.dialects & dialects_with(op) : DialectSet())) {
      Kind kind{op, dialect, backends_.empty() || native_to_any(backends_, op)[ordinal(dialect)]};
      for (const Dtype dtype : dtypes_in(scope.dtypes & taken))
        (has_dtype(dialect, dtype) ? kind.dtypes : kind.foreign_dtypes).push_back(dtype);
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

const Generator::Kind& Generator::draw_kind(Rng& rng, std::span<const Kind> kinds) {
  for (;;) {
    const Kind& kind = rng.from(kinds);
    if (const size_t weight = operation_of(kind.op).weight; weight == 100 || rng.percent(weight)) return kind;
  }
}

Case Generator::draw_any(Rng& rng, const Sizing& sizing) const {
  std::span kinds(kinds_);
  if (native_kinds_ > 0 && native_kinds_ < kinds.size())
    kinds = rng.percent(75) ? kinds.first(native_kinds_) : kinds.subspan(native_kinds_);
  const Kind& kind = draw_kind(rng, kinds);
  Case c;
  Call& call = c.call;
  call.op = kind.op;
  call.dialect = kind.dialect;
  const bool foreign = !kind.foreign_dtypes.empty() && rng.percent(1);
  call.dtype = rng.from(foreign ? kind.foreign_dtypes : kind.dtypes);

  const Operation& operation = operation_of(call.op);
  const DrawShares shares = operation.shares(call.dialect, sizing);
  operation.draw(rng, call, sizing);
  // A broken call does nothing with its elements, so a large one would be wasted.
  if (!foreign && element_count(call.shape) < 4096 && rng.percent(shares.broken)) operation.mutate(rng, call);
  if (has_input(call.op) && rng.percent(shares.views))
    call.view = draw_view(rng, call.shape, {rng.percent(shares.backward_views), rng.percent(shares.overlapping_views)});
  if (rng.percent(50)) c.data.seed = rng.below(256);
  if (shares.plain_data > 0 && rng.percent(shares.plain_data))
    c.data.values = rng.percent(85) ? Values::kPlain : Values::kZeros;
  return c;
}

}  // namespace slicecheck
