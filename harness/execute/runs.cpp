#include "harness/execute/runs.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "harness/execute/elements.h"
#include "harness/generate/rng.h"
#include "reference/fill/number.h"

namespace slicecheck {
namespace {

const std::vector<Element>& constants_of(Dtype dtype) {
  static std::array<std::vector<Element>, kDtypeCount> all;
  std::vector<Element>& constants = all[ordinal(dtype)];
  if (!constants.empty()) return constants;
  using Limits = std::numeric_limits<reference::Real>;
  const Dtype part = part_of(dtype);
  const auto add = [&](reference::Real value) { constants.push_back(encode(dtype, {value})); };
  for (const reference::Real value : {1.0L, -1.0L, lowest(part), greatest(part)}) add(value);
  if (is_real_float(part)) {
    for (const reference::Real value : {Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(), -0.0L})
      add(value);
  }
  if (dtype != Dtype::kBool) constants.emplace_back().fill(0xff);
  return constants;
}

}  // namespace

Runs::Runs(const Call& call, uint64_t seed)
    : dtype_(call.dtype), constants_(constants_of(dtype_)), key_(mix(seed + 1)) {
  for (size_t axis = call.shape.size(), seen = 0; axis-- > 0 && seen < 2;) {
    if (call.shape[axis] < 2) continue;
    if (call.view && seen == 1) row_ = std::max<int64_t>(std::abs(call.view->strides[axis]), 1);
    if (seen++ == 0) row_ = call.shape[axis];
  }
  Rng rng(seed, 0);
  stretch_ = row_ * rng.one_of({1, 2, 4, 16, 1024});
  spacing_ = std::max<int64_t>(row_ * rng.one_of({1, 4, 8, 8, 8, 12, 16, 32}) / 8, 2);
  if (rng.percent(25)) spacing_ = int64_t{4} << rng.below(10);
}

template <class Width>
void Runs::put_random(Width width, uint64_t key, uint8_t* to) const {
  const uint64_t low = mix(key_ + key * kGoldenGamma) & (dtype_ == Dtype::kBool ? 1 : UINT64_MAX);
  std::memcpy(to, &low, std::min<size_t>(width, sizeof low));
  if constexpr (width > sizeof low) {
    const uint64_t high = mix(key_ - key * kGoldenGamma);
    std::memcpy(to + sizeof low, &high, sizeof high);
  }
}

template <class Width>
void Runs::write_stretch(Width width, int64_t stretch, int64_t first, int64_t count, uint8_t* to) const {
  const uint64_t key = mix(key_ + stretch), style = key % 8;
  if (style < 5) {
    Element element = style == 3 ? constant(key >> 8U) : Element{};
    if (style == 4) put_random(width, key, element.data());
    for (int64_t at = 0; at < count; ++at) std::memcpy(to + at * width, element.data(), width);
    return;
  }
  const uint64_t equal_bits = style == 5 ? 1 + (key >> 8U) % 3 : 0;
  const int64_t period = std::min(count, row_);
  for (int64_t at = 0, column = first % row_; at < period; ++at, column = column + 1 == row_ ? 0 : column + 1)
    put_random(width, key + (static_cast<uint64_t>(column) >> equal_bits), to + at * width);
  repeat(to, period * width, count * width);
}

void Runs::write(int64_t first, int64_t count, uint8_t* to) const {
  const int64_t end = first + count;
  with_width(dtype_, [&](auto width) {
    for (int64_t at = first, stretch = first / stretch_; at < end; ++stretch) {
      const int64_t next = std::min((stretch + 1) * stretch_, end);
      write_stretch(width, stretch, at, next - at, to + (at - first) * width);
      at = next;
    }
    for (int64_t block = first / spacing_; block * spacing_ < end; ++block) {
      const uint64_t key = mix(~key_ + block), place = key % 8, other = key >> 8U;
      // A test of a whole row most often misses its last element.
      const int64_t at = block * spacing_ + (place < 2    ? spacing_ - 1
                                             : place == 2 ? 0
                                                          : static_cast<int64_t>(other % spacing_));
      if (at < first || at >= end) continue;
      if ((key >> 3U) % 4 == 0) {
        std::memcpy(to + (at - first) * width, constant(other >> 32U).data(), width);
      } else {
        put_random(width, key, to + (at - first) * width);
      }
    }
  });
}

}  // namespace slicecheck
