#include "harness/generate/neighbourhood.h"

#include <algorithm>

#include "harness/generate/admit.h"
#include "harness/generate/edit.h"
#include "harness/generate/generator.h"
#include "harness/generate/speller.h"
#include "harness/generate/translate.h"
#include "harness/generate/variation.h"

namespace slicecheck {
namespace {

// Most neighbours of a large case are cut down to this, so that a run gets through many.
constexpr int64_t kUsualBytes = 64 << 10;
// Halving a dimension keeps its remainder by this, and with that a row's alignment and its vector tail.
constexpr int64_t kAlignment = 32;
constexpr int kAttempts = 50;

// An empty dimension counts as 1, since the reference still walks the others. A padded output counts if it is the
// larger.
double bytes_of(const Call& call) {
  auto elements = static_cast<double>(largest_elements(call));
  double padded = 1;
  for (size_t axis = 0; axis < call.shape.size(); ++axis) {
    const auto border = [&](const Ints& sizes) { return axis < sizes.size() ? magnitude(sizes[axis]) : 0; };
    const auto& padding = call.slice.padding;
    padded *= static_cast<double>(std::max<int64_t>(call.shape[axis], 1) +
                                  (padding ? border(padding->lower) + border(padding->upper) : 0));
  }
  return std::max(elements, padded) * static_cast<double>(width_bytes(call.dtype));
}

// The same part of a shorter axis, with the same step.
Cut scaled(Cut cut, int64_t from, int64_t to) {
  if (cut.count == 0) return cut;
  const int64_t last = (cut.start + (cut.count - 1) * cut.step) * (to - 1) / (from - 1);
  cut.start = cut.start * (to - 1) / (from - 1);
  cut.count = (last - cut.start) / cut.step + 1;
  return cut;
}

// Halves the longest dimension until the call fits. Its arguments stay as they are if they still select the same part.
void halve_until_it_fits(Call& call, int64_t most_bytes) {
  const auto fits = [&] { return bytes_of(call) <= static_cast<double>(most_bytes); };
  if (fits()) return;
  Selection selection = reference::resolve(call).selection;
  call.view.reset();
  call.slice.padding.reset();
  while (!fits()) {
    const auto dim = std::ranges::max_element(call.shape);
    const int64_t half = (*dim + 1) / 2, size = half + (half < 2 * kAlignment ? 0 : (*dim - half) % kAlignment);
    auto before = dim - call.shape.begin();
    for (Cut& cut : selection) {
      if (cut.kind != Cut::Kind::kNewAxis && before-- == 0) cut = scaled(cut, *dim, size);
    }
    *dim = size;
  }
  if (!selection.empty() && !same_output(reference::resolve(call).selection, selection))
    respell(selection, call.dialect, nullptr, call);
}

Call cut_down(Call call, int64_t most_bytes) {
  if (bytes_of(call) > static_cast<double>(most_bytes))
    edit_leading(call, [&](Call& leading) { halve_until_it_fits(leading, most_bytes); });
  return call;
}

// As when a model runs with another batch or length: the arguments stay.
void resize_axis(Rng& rng, Call& call) {
  if (call.shape.empty()) return;
  int64_t& dim = call.shape[rng.below(call.shape.size())];
  dim = rng.percent(50) ? rng.between(0, 2 * dim + 2) : rng.one_of({0, 1, 1, 2, 3, 7, 8, 17, 33});
  call.view.reset();
}

}  // namespace

Neighbourhood::Neighbourhood(const std::vector<Call>& centres, const Scope& scope, std::vector<Capabilities> backends)
    : backends_(std::move(backends)), dtypes_(dtypes_in(scope.dtypes)) {
  for (const Call& centre : centres) centres_.push_back(cut_down(centre, kMaxGeneratedBytes));
  for (const Op op : all_ops())
    native_dialects_[ordinal(op)] = dialects_in(scope.dialects & native_to_any(backends_, op));
}

void Neighbourhood::vary(Rng& rng, Case& c) const {
  Call& call = c.call;
  const size_t how = rng.below(100);
  if (how < 20) return edit_leading(call, [&](Call& leading) { resize_axis(rng, leading); });
  if (how < 28 && !call.view) return operation_of(call.op).mutate(rng, call);
  if (how >= 50 || call.op != Op::kSlice) {
    c = draw_sibling(rng, std::move(c), dtypes_);
  } else if (const Ruling ruling = reference::resolve(call); ruling.valid()) {
    // A backend that would get a plain translation gets its own dialect's many spellings instead.
    const std::vector<Dialect>& native = native_dialects_[ordinal(call.op)];
    const bool stays = native.empty() || std::ranges::count(native, call.dialect) > 0;
    respell(ruling.selection, stays ? call.dialect : rng.from(native), &rng, call);
  }
}

bool Neighbourhood::is_wanted(const Case& c) const {
  if (bytes_of(c.call) > kMaxGeneratedBytes || !has_dtype(c.call.dialect, c.call.dtype) || !has_parts_in_limits(c.call))
    return false;
  const Ruling ruling = reference::resolve(c.call);
  const auto takes = [&](const Capabilities& backend) { return admit(backend, c, ruling).refusal.empty(); };
  return backends_.empty() || std::ranges::any_of(backends_, takes);
}

Case Neighbourhood::draw(uint64_t seed, uint64_t index) const {
  if (index < centres_.size()) return {centres_[index]};
  Rng rng(seed, index);
  const Call& chosen = rng.from(centres_);
  const Call centre = cut_down(chosen, rng.percent(2) ? kMaxGeneratedBytes : kUsualBytes);
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    Case c{centre};
    for (int64_t edits = rng.between(1, 3); edits > 0 && has_room(c.call, kMaxEntries - kMaxRank); --edits)
      vary(rng, c);
    if (is_wanted(c)) return c;
  }
  return {centre, {.seed = rng.below(256)}};
}

}  // namespace slicecheck
