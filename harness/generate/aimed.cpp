#include "harness/generate/aimed.h"

#include <algorithm>
#include <array>
#include <bit>

#include "harness/generate/speller.h"
#include "harness/generate/translate.h"
#include "harness/model/sparse.h"

namespace slicecheck {
namespace {

constexpr int kAimedAttempts = 24, kMostDoublings = 13;
constexpr int64_t kLeastAimedBytes = 12 << 10, kBlockBytes = 32;
// One aimed case in so many is huge.
constexpr uint64_t kHugeTurns = 9;

// Hidden and feed-forward widths, vocabularies, lengths, and the sides of images and feature maps.
constexpr auto kModelSizes = std::to_array<int64_t>(
    {49,    56,    77,    80,    96,    112,   196,   197,   224,   299,   384,    448,    576,   640,   768,
     1000,  1080,  1280,  1500,  1536,  1920,  2304,  2560,  3000,  3072,  3584,   5120,   7168,  11008, 12288,
     13824, 14336, 16000, 18944, 28672, 30522, 32000, 49408, 50257, 51865, 128256, 151936, 256000});

uint64_t aimed_period(const Generator& generator) { return generator.has_slow_calls() ? 32 : 128; }

// Each doubling is half as frequent. Those that outgrow the caches need fresh pages too, and come a quarter as often
// again.
int doublings_at(uint64_t turn) {
  constexpr int kMostInCache = 7;
  const int doublings = std::countr_zero(turn | 2U << kMostDoublings) % (kMostDoublings + 1);
  return doublings <= kMostInCache || (turn >> (doublings + 1)) % 4 == 0 ? doublings : doublings - kMostInCache;
}

// From half of `most` up to it: an odd number of few digits times a power of two, as buffers and tiles are.
int64_t draw_round(Rng& rng, int64_t most) {
  if (most < 4) return std::max<int64_t>(most, 1);
  const int64_t odd = rng.percent(30)   ? 1
                      : rng.percent(60) ? rng.one_of({3, 3, 3, 5, 5, 9, 15})
                                        : 2 * rng.between(1, rng.percent(70) ? 31 : 127) + 1;
  return odd * static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::max<int64_t>(most / odd, 1))));
}

int64_t draw_beside(Rng& rng, int64_t round, int64_t width) {
  const int64_t block = kBlockBytes / width;
  const int64_t off = rng.percent(50)   ? 0
                      : rng.percent(60) ? rng.one_of({1, 1, -1})
                      : rng.percent(50) ? rng.one_of({block, -block})
                                        : rng.between(-block, block);
  return std::max<int64_t>(round + off, 1);
}

int64_t draw_size(Rng& rng, int64_t most, int64_t width) {
  const auto fitting = std::ranges::upper_bound(kModelSizes, most) - kModelSizes.begin();
  if (fitting > 0 && most < 2 * kModelSizes.back() && rng.percent(12))
    return kModelSizes[rng.between(std::max<int64_t>(fitting - 5, 0), fitting - 1)];
  return draw_beside(rng, draw_round(rng, most), width);
}

// An outline is spelled plainly, and its view runs forwards.
Call varied(Rng& rng, Call call) {
  if (call.view && rng.percent(12)) {
    const size_t axis = rng.below(call.shape.size());
    call.view->offset += (call.shape[axis] - 1) * call.view->strides[axis];
    call.view->strides[axis] *= -1;
  }
  edit_leading(call, [&](Call& leading) {
    if (has_slice(leading.op)) respell(reference::resolve(leading).selection, leading.dialect, &rng, leading);
  });
  return call;
}

}  // namespace

std::optional<Case> draw_pattern(Rng& rng, const Generator& generator) {
  for (int attempt = 0; attempt < kAimedAttempts; ++attempt) {
    Case c = generator.draw_any(rng, {.turn = 0});
    const Ruling ruling = reference::resolve(c.call);
    // Telling bools apart takes a call for each bit of a position.
    const bool is_dear = c.call.dtype == Dtype::kBool && attempt < kAimedAttempts / 2 && rng.percent(90);
    if (ruling.valid() && !ruling.disputed && !has_steps(c.call.op) && !is_dear) return c;
  }
  return std::nullopt;
}

Outline draw_round_outline(Rng& rng, const Case& pattern, int64_t bytes) {
  const int64_t width = width_bytes(pattern.call.dtype), elements = std::max<int64_t>(bytes / width, 1);
  Outline outline = outline_like(pattern, rng.one_of({1, 2, 2, 2, 2, 3}));
  const int64_t rank = std::ssize(outline.axes);
  Outline::Axis& row = outline.axes.back();
  const int64_t doublings = std::bit_width(static_cast<uint64_t>(elements)) - 1;
  // Short rows and steps cost far more for their bytes.
  const bool is_large = bytes > 1 << 20 && rng.percent(85);
  const int64_t rows_power = rank == 1         ? 0
                             : rng.percent(30) ? rng.between(0, 2)
                                               : rng.between(0, std::max<int64_t>(doublings - (is_large ? 7 : 0), 0));
  const int64_t rows =
      rows_power < 3 ? rng.between(1, int64_t{1} << rows_power) : draw_size(rng, int64_t{1} << rows_power, kBlockBytes);
  row.count = draw_size(rng, elements / rows, width);
  if (!is_large && rng.percent(25)) (has_scalar(outline.op) ? row.gap : row.step) += rng.one_of({1, 1, 2, 3});
  row.is_backward = !is_large && rng.percent(15);
  if (rank == 1) {
    if (rng.percent(25)) (has_scalar(outline.op) ? outline.margin : row.before) = rng.between(1, 17);
    return outline;
  }
  Outline::Axis& outer = outline.axes[rank - 2];
  outer.count = rows;
  outer.is_backward = rng.percent(10);
  if (rank > 2 && rows > 8 && rng.percent(70)) {
    outline.axes[rank - 3].count = rng.one_of({2, 2, 3, 4});
    outer.count = draw_size(rng, rows / outline.axes[rank - 3].count, kBlockBytes);
    outer.after = rng.between(0, 1);
  }
  if (rng.percent(15)) return outline;
  const int64_t span = (row.count - 1) * (row.step + row.gap) + 1;
  const int64_t spare =
      std::max<int64_t>(rng.percent(60) ? rng.between(1, 17) : draw_size(rng, span + span / 2 + 8, width) - span, 1);
  if (has_scalar(outline.op)) {
    outer.gap = spare;
  } else {
    row.before = rng.percent(50) ? 0 : rng.between(0, spare);
    row.after = spare - row.before;
  }
  return outline;
}

Outline draw_huge_outline(Rng& rng, const Case& pattern) {
  const int64_t width = width_bytes(pattern.call.dtype);
  Outline outline = outline_like(pattern, rng.one_of({1, 2, 2, 2, 3, 3, 4}));
  for (Outline::Axis& axis : outline.axes) {
    axis = {.count = rng.one_of({1, 2, 2, 3}), .after = rng.between(0, 1), .is_backward = rng.percent(20)};
    if (has_scalar(outline.op) && rng.percent(&axis == &outline.axes.back() ? 25 : 70)) axis.gap = rng.between(1, 3);
  }
  Outline::Axis& row = outline.axes.back();
  if (rng.percent(60)) row.count = rng.percent(70) ? rng.between(2, 288 / width) : draw_size(rng, 16384 / width, width);
  if (rng.percent(20)) row.step = 2;

  int64_t limit = int64_t{1} << rng.one_of({31, 32, 32});
  if (rng.percent(40)) limit /= width;
  const int64_t far = limit + (rng.percent(50) ? rng.between(-2, 40) : rng.between(0, limit / 2));
  const size_t at = rng.below(outline.axes.size());
  Outline::Axis& axis = outline.axes[at];
  int64_t inside = 1;
  for (size_t i = at + 1; i < outline.axes.size(); ++i)
    inside *= (outline.axes[i].count - 1) * outline.axes[i].step + 1 + outline.axes[i].after;
  const size_t how = has_scalar(outline.op) ? rng.below(30) : rng.below(100);
  if (how < 5) {
    outline.margin = far;
  } else if (how < 30 || how >= 70) {  // one long stride, or several that only add up to it
    axis.count = rng.percent(70) ? 2 : rng.between(3, 9);
    const int64_t stride = rng.percent(60) && axis.count < 4 ? far : far / (axis.count - 1) + 1;
    if (how < 30) {
      axis.gap = stride - (rng.percent(50) ? inside : 0);
    } else if (how < 85 || at + 1 == outline.axes.size()) {
      axis.step = stride / inside + 1;
    } else {
      (rng.percent(50) ? row.before : row.after) = stride;
    }
  } else if (how < 50 || at + 1 == outline.axes.size()) {
    axis.before = far / inside + rng.between(0, 1);
  } else {  // no dimension is long, as in a model
    row.after = rng.from(kModelSizes);
    axis.before = far / (row.after + row.count) + 1;
  }
  return outline;
}

bool is_affordable(const Generator& generator, const Call& call) {
  // The reference lists the sources of a value's op, and a slow backend may loop over the elements in Python.
  const int64_t most_elements = int64_t{1} << (has_value(call.op) ? 21 : generator.has_slow_calls() ? 23 : 27);
  const int64_t elements = largest_elements(call);
  const bool fits = is_huge(call) ? work_bytes(call) <= kMaxSmallBytes
                                  : elements <= most_elements && elements * width_bytes(call.dtype) <= kMaxAimedBytes;
  return fits && generator.is_wanted(call);
}

bool is_aimed(const Generator& generator, uint64_t index) {
  return index >= 2 * kOpeningCases && (index & (aimed_period(generator) - 1)) == 5;
}

std::optional<Case> draw_aimed(const Generator& generator, uint64_t seed, uint64_t index) {
  Rng rng(~seed, index);
  const uint64_t turn = (index - 2 * kOpeningCases) / aimed_period(generator);
  const int doublings = doublings_at(turn);
  for (int attempt = 0; attempt < kAimedAttempts; ++attempt) {
    std::optional<Case> pattern = draw_pattern(rng, generator);
    if (!pattern) break;
    const bool huge = turn % kHugeTurns == 0 && doublings < kMostDoublings - 1 && attempt < kAimedAttempts / 2;
    if (huge && !has_input(pattern->call.op)) continue;
    // A narrow dtype takes several calls, a value's op a list of sources, and other data than bits long to make.
    const bool is_dear = width_bytes(pattern->call.dtype) == 1 || has_value(pattern->call.op);
    if (!huge && doublings > 1 && is_dear && attempt < kAimedAttempts / 2 && rng.percent(80)) continue;
    if (doublings > 1) pattern->data.values = Values::kBits;
    const int64_t most = kLeastAimedBytes << (attempt < kAimedAttempts - 4 ? doublings : 0);
    std::optional<Case> c =
        (huge ? draw_huge_outline(rng, *pattern) : draw_round_outline(rng, *pattern, most - rng.between(0, most / 4)))
            .build();
    if (c && rng.percent(60)) {
      Call other = varied(rng, c->call);
      if (const Ruling ruling = reference::resolve(other);
          ruling.valid() && same_output(ruling.selection, reference::resolve(c->call).selection))
        c->call = std::move(other);
    }
    const bool falls_short = c && doublings == kMostDoublings && input_bytes(c->call) < 64 << 20;
    if (c && !(falls_short && attempt < kAimedAttempts - 8) && is_affordable(generator, c->call)) return c;
  }
  return std::nullopt;
}

}  // namespace slicecheck
