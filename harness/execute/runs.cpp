#include "harness/execute/runs.h"

#include <algorithm>
#include <cstring>
#include <limits>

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
    for (const reference::Real value : {Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(), -0.0L}) add(value);
  }
  if (dtype != Dtype::kBool) constants.emplace_back().fill(0xff);
  return constants;
}

// Repeats the first `period` bytes.
void repeat(uint8_t* bytes, int64_t period, int64_t size) {
  for (int64_t done = period; done < size; done *= 2) std::memcpy(bytes + done, bytes, std::min(done, size - done));
}

}  // namespace

Runs::Runs(const Call& call, uint64_t seed)
    : dtype_(call.dtype), width_(width_bytes(dtype_)), constants_(constants_of(dtype_)), key_(mix(seed + 1)) {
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

Element Runs::random(uint64_t key) const {
  const std::array<uint64_t, 2> words{mix(key_ + key * kGoldenGamma), mix(key_ - key * kGoldenGamma)};
  auto element = std::bit_cast<Element>(words);
  if (dtype_ == Dtype::kBool) element[0] &= 1U;
  return element;
}

void Runs::write_stretch(int64_t stretch, int64_t first, int64_t count, uint8_t* to) const {
  const uint64_t key = mix(key_ + stretch), style = key % 8;
  const auto put = [&](int64_t at, const Element& element) { std::memcpy(to + at * width_, element.data(), width_); };
  if (style < 5) {
    put(0, style < 3 ? Element{} : style == 3 ? constant(key >> 8U) : random(key));
    return repeat(to, width_, count * width_);
  }
  const uint64_t equal_bits = style == 5 ? 1 + (key >> 8U) % 3 : 0;
  const int64_t period = std::min(count, row_);
  for (int64_t at = 0; at < period; ++at) put(at, random(key + (static_cast<uint64_t>((first + at) % row_) >> equal_bits)));
  repeat(to, period * width_, count * width_);
}

void Runs::write(int64_t first, int64_t count, uint8_t* to) const {
  const int64_t end = first + count;
  for (int64_t at = first; at < end;) {
    const int64_t stretch = at / stretch_, next = std::min((stretch + 1) * stretch_, end);
    write_stretch(stretch, at, next - at, to + (at - first) * width_);
    at = next;
  }
  for (int64_t block = first / spacing_; block * spacing_ < end; ++block) {
    const uint64_t key = mix(~key_ + block), place = key % 8, other = key >> 8U;
    // A test of a whole row most often misses its last element.
    const int64_t at = block * spacing_ + (place < 2 ? spacing_ - 1 : place == 2 ? 0 : static_cast<int64_t>(other % spacing_));
    if (at < first || at >= end) continue;
    const Element element = (key >> 3U) % 4 == 0 ? constant(other >> 32U) : random(key);
    std::memcpy(to + (at - first) * width_, element.data(), width_);
  }
}

}  // namespace slicecheck
