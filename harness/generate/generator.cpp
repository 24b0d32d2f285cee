#include "harness/generate/generator.h"

#include <algorithm>
#include <ranges>
#include <span>
#include <stdexcept>

#include "harness/generate/admit.h"
#include "harness/generate/geometry.h"
#include "harness/generate/idioms.h"
#include "harness/generate/variation.h"

namespace slicecheck {
namespace {

// Limits are met by drawing again. Some leave no case of a style, or none at all, so the attempts are bounded.
constexpr int kAttemptsInTurn = 8, kAttemptsInLimits = 300, kAttemptsAtRule = 4000;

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
  if (slow_calls_) list_rules();
}

std::span<const Generator::Kind> Generator::own_kinds() const {
  return std::span(kinds_).first(native_kinds_ > 0 ? native_kinds_ : kinds_.size());
}

void Generator::list_rules() {
  if (std::ranges::none_of(backends_, [](const Capabilities& backend) { return backend.limits.invalid; })) return;
  for (size_t i = 0; i < native_kinds_; ++i) {
    if (native_to_any(backends_, kinds_[i].op).none()) continue;
    for (const std::string_view label : row_of(kinds_[i].op).semantics(kinds_[i].dialect)->labels) {
      if (label != kUndrawnRule && std::ranges::count(rules_ | std::views::values, label) == 0)
        rules_.emplace_back(i, label);
    }
  }
}

std::optional<Case> Generator::draw_idiom_case(Rng& rng) const {
  using enum Dtype;
  for (int attempt = 0; attempt < kAttemptsInLimits; ++attempt) {
    const Kind& kind = draw_kind(rng, own_kinds());
    Dtype dtype = rng.one_of<Dtype>({kFloat32, kFloat32, kFloat32, kFloat32, kFloat32, kFloat16, kInt64, kInt32});
    if (attempt >= kAttemptsInTurn && std::ranges::count(kind.dtypes, dtype) == 0) dtype = rng.from(kind.dtypes);
    if (std::ranges::count(kind.dtypes, dtype) == 0) continue;
    std::optional<Call> call = draw_idiom(rng, kind.op, kind.dialect, dtype);
    if (call && reference::resolve(*call).valid() && is_wanted(*call)) return Case{*std::move(call)};
  }
  return std::nullopt;
}

std::optional<Case> Generator::draw_under_rule(Rng& rng, const Kind& kind, std::string_view label) const {
  const auto comes_under = [&](const Call& call) {
    const Ruling ruling = reference::resolve(call);
    return (ruling.rule.label == label || ruling.is_under_dispute(label)) && is_wanted(call);
  };
  DrawShares shares = operation_of(kind.op).shares(kind.dialect, {});
  shares.broken = 50;
  for (int attempt = 0; attempt < kAttemptsAtRule; ++attempt) {
    Call call = draw_of_kind(rng, kind, {.turn = 0}, shares).call;
    if (!comes_under(call)) continue;
    // Whatever else is unusual about it might make it unsupported.
    const auto try_without = [&](auto change) {
      Call plainer = call;
      change(plainer);
      if (comes_under(plainer)) call = std::move(plainer);
    };
    try_without([](Call& other) { other = without_views(other); });
    try_without([](Call& other) { other.slice.int32_indices = false; });
    if (std::ranges::count(kind.dtypes, Dtype::kFloat32) > 0)
      try_without([](Call& other) { other.dtype = Dtype::kFloat32; });
    return Case{std::move(call)};
  }
  return std::nullopt;
}

// Beside ops that have dialects of their own, one that only takes translations would get a few cases in a hundred. So
// the dialects that it is translated into count as its own.
void Generator::add_kinds(const Scope& scope) {
  const bool has_own = std::ranges::any_of(all_ops(), [&](Op op) { return native_to_any(backends_, op).any(); });
  for (const Op op : all_ops()) {
    DtypeSet taken = backends_.empty() ? ~DtypeSet() : DtypeSet();
    for (const Capabilities& backend : backends_) taken |= backend.targets(op).any() ? backend.dtypes : DtypeSet();
    DialectSet own = native_to_any(backends_, op);
    if (has_own && own.none()) {
      for (const Capabilities& backend : backends_) own |= backend.targets(op);
    }
    for (const Dialect dialect : dialects_in(scope.holds(op) ? scope.dialects & dialects_with(op) : DialectSet())) {
      Kind kind{op, dialect, backends_.empty() || own[ordinal(dialect)]};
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
  const uint64_t first_in_turn = slow_calls_ ? kIdiomCases + rules_.size() : 0;
  if (index < first_in_turn) {
    const auto* rule = index < kIdiomCases ? nullptr : &rules_[index - kIdiomCases];
    std::optional<Case> c =
        rule == nullptr ? draw_idiom_case(rng) : draw_under_rule(rng, kinds_[rule->first], rule->second);
    if (c) return *std::move(c);
  }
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
  return draw_wanted(
      rng, {slow_calls_, index - first_in_turn < kOpeningCases ? std::optional(index - first_in_turn) : std::nullopt});
}

Case Generator::draw_wanted(Rng& rng, Sizing sizing) const {
  Case c = draw_any(rng, sizing);
  for (int attempt = 1;
       buffer_bytes(c.call) > kMaxGeneratedBytes || (attempt <= kAttemptsInLimits && !is_wanted(c.call)); ++attempt) {
    if (attempt == kAttemptsInTurn) sizing.turn.reset();
    c = draw_any(rng, sizing);
  }
  return c;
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
  Case c = draw_of_kind(rng, kind, sizing, operation_of(kind.op).shares(kind.dialect, sizing));
  // To draw again would leave such backends few fills.
  const auto converts = [](const Capabilities& backend) { return backend.limits.conversions; };
  if (has_scalar(kind.op) && !backends_.empty() && std::ranges::none_of(backends_, converts)) {
    if (const Ruling ruling = reference::resolve(c.call); ruling.valid())
      c.call.fill = {c.call.dtype, ruling.element, c.call.fill.value_shape};
  }
  return c;
}

Case Generator::draw_of_kind(Rng& rng, const Kind& kind, const Sizing& sizing, const DrawShares& shares) {
  Case c;
  Call& call = c.call;
  call.op = kind.op;
  call.dialect = kind.dialect;
  const bool foreign = !kind.foreign_dtypes.empty() && rng.percent(1);
  call.dtype = rng.from(foreign ? kind.foreign_dtypes : kind.dtypes);

  const Operation& operation = operation_of(call.op);
  operation.draw(rng, call, sizing);
  // A broken call does nothing with its elements, so a large one would be wasted.
  if (!foreign && element_count(call.shape) < 4096 && rng.percent(shares.broken)) operation.mutate(rng, call);
  if (has_input(call.op) && rng.percent(shares.views))
    call.view = draw_view(rng, call.shape, {rng.percent(shares.backward_views), rng.percent(shares.overlapping_views)});
  if (rng.percent(50)) c.data.seed = rng.below(256);
  if (shares.plain_data > 0 && rng.percent(shares.plain_data))
    c.data = rng.percent(55) && element_count(call.shape) <= 16384
                 ? Data{rng.below(1U << 16), {}, Values::kRuns}
                 : Data{c.data.seed, {}, rng.percent(85) ? Values::kPlain : Values::kZeros};
  return c;
}

}  // namespace slicecheck
