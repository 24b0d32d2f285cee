#include "harness/execute/input_data.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>
#include <utility>

#include "harness/generate/rng.h"
#include "reference/fill/number.h"

namespace slicecheck {
namespace {

static_assert(std::endian::native == std::endian::little);

// In lanes. It is prime, so no stride or tile size that a kernel might slip by is a multiple of it.
constexpr uint64_t kPeriod = 262139;

// A lane is a real element, or one part of a complex one.
inline uint64_t lane_value(int64_t width, uint64_t position) {
  const uint64_t random = mix((position + 1) * kGoldenGamma);
  if (width == 1 || position % 3 != 0) return random;  // random bytes meet every special value soon enough
  const uint64_t turn = position / 3;
  const int64_t mantissa_bits = width == 8          ? 52
                                : width == 4        ? 23
                                : turn / 8 % 2 == 0 ? 10
                                                    : 7;  // float16 and bfloat16 in turn
  const uint64_t sign = uint64_t{1} << (8 * width - 1), one = uint64_t{1} << mantissa_bits;
  const uint64_t infinity = sign - one, payload = (random & (one / 2 - 1)) | 1U;
  const uint64_t nan_in_both = width == 2 ? 0x7f80 | (payload & 0x3fU) : infinity | payload;
  const std::array<uint64_t, 8> specials{nan_in_both,        sign,     payload,  sign | infinity | one / 2 | payload,
                                         infinity | payload, infinity, sign - 1, sign | payload};
  return specials[turn % 8];
}

template <class Lane>
void write_lanes(std::span<uint8_t> bytes, uint64_t position, uint64_t mask) {
  for (size_t at = 0; at < bytes.size(); at += sizeof(Lane)) {
    const auto lane = static_cast<Lane>(lane_value(sizeof(Lane), position++) & mask);
    std::memcpy(&bytes[at], &lane, sizeof lane);
  }
}

// The values that a kernel may treat apart, of one lane.
std::vector<Element> plain_lanes(Dtype part) {
  using reference::Real;
  const bool is_float = is_real_float(part);
  const Real beyond = std::numeric_limits<Real>::infinity();
  std::vector<Element> lanes(4);  // all bits 0
  for (const Real value : {1.0L, 1.0L, -1.0L, 2.0L, 3.0L, is_float ? 0.5L : 255.0L, is_float ? -beyond : -2.0L,
                           is_float ? std::numeric_limits<Real>::quiet_NaN() : 100.0L})
    lanes.push_back(encode(part, {value}));
  for (const Real value : {lowest(part), greatest(part)}) lanes.push_back(encode(part, {value}));
  return lanes;
}

// Each value stands in a run of one, two or four elements.
Bytes plain_values(Dtype dtype, uint64_t first, int64_t count) {
  const int64_t width = width_bytes(dtype), lane_width = width_bytes(part_of(dtype));
  const std::vector<Element> lanes = plain_lanes(part_of(dtype));
  Bytes bytes(count * width);
  for (int64_t at = 0; at < count; ++at) {
    const uint64_t position = first + at, run = std::max<uint64_t>(mix(position / 4 + 1) % 4, 1) - 1;
    uint64_t random = mix(((position >> run << run) + 1) * kGoldenGamma);
    for (int64_t byte = 0; byte < width; byte += lane_width, random = random % 2 == 0 ? random : mix(random))
      std::memcpy(&bytes[at * width + byte], lanes[(random >> 1U) % lanes.size()].data(), lane_width);
  }
  return bytes;
}

int digit_bits(Dtype dtype) {
  return dtype == Dtype::kBool ? 1 : static_cast<int>(std::min<int64_t>(8 * width_bytes(dtype), 32));
}

}  // namespace

int InputData::data_pattern_count(const Case& c, int64_t buffer_elements) {
  if (c.data.is_given()) return 1;
  const int position_bits =
      static_cast<int>(std::bit_width(static_cast<uint64_t>(std::max<int64_t>(buffer_elements - 1, 0))));
  const int bits = digit_bits(c.call.dtype);
  return 2 + (has_scalar(c.call.op) ? 0 : (position_bits + bits - 1) / bits);
}

const uint8_t* InputData::seeded(Dtype dtype, uint64_t seed, int64_t elements) {
  const size_t width = width_bytes(part_of(dtype)), period = kPeriod * width;
  const size_t first = seed % kPeriod * width, bytes = elements * width_bytes(dtype);
  Bytes& cycle = cycles_[dtype == Dtype::kBool ? 0 : width];
  if (const size_t had = cycle.size(), needed = std::min(first + bytes + width, period); had < needed) {
    cycle.resize(needed);
    const auto write = width == 1   ? write_lanes<uint8_t>
                       : width == 2 ? write_lanes<uint16_t>
                       : width == 4 ? write_lanes<uint32_t>
                                    : write_lanes<uint64_t>;
    write(std::span(cycle).subspan(had), had / width, dtype == Dtype::kBool ? 1 : ~uint64_t{0});
  }
  if (first + bytes <= period) return &cycle[first];

  if (scratch_.size() < bytes) scratch_.resize(bytes);
  for (size_t at = 0, from = first; at < bytes; at += period - std::exchange(from, 0)) {
    std::memcpy(&scratch_[at], &cycle[from], std::min(period - from, bytes - at));
  }
  return scratch_.data();
}

const uint8_t* InputData::plain(Dtype dtype, const Data& data, int64_t elements) {
  constexpr int64_t kPlainPeriod = 4093, kCachedSeeds = 256;
  const int64_t width = width_bytes(dtype), first = std::min(elements, kPlainPeriod);
  if (data.values == Values::kZeros) return scratch_.assign((elements + 1) * width, 0), scratch_.data();
  const bool is_cached = data.seed < kCachedSeeds;
  Bytes& cached = plain_values_[ordinal(dtype)];
  if (is_cached && cached.empty()) cached = plain_values(dtype, 0, kCachedSeeds + kPlainPeriod);
  if (is_cached && elements == first) return &cached[data.seed * width];
  scratch_.resize(std::max<size_t>(scratch_.size(), (elements + 1) * width));
  std::copy_n(is_cached ? &cached[data.seed * width] : plain_values(dtype, data.seed, first).data(), first * width,
              scratch_.begin());
  for (int64_t at = kPlainPeriod; at < elements; at += kPlainPeriod)
    std::memcpy(&scratch_[at * width], scratch_.data(), std::min(kPlainPeriod, elements - at) * width);
  return scratch_.data();
}

const uint8_t* InputData::buffer(const Case& c, const Inputs& inputs, int data_pattern) {
  const Dtype dtype = c.call.dtype;
  const int64_t width = width_bytes(dtype), elements = inputs.elements;
  const uint8_t* pattern = c.data.values == Values::kBits || data_pattern > 0 ? seeded(dtype, c.data.seed, elements)
                                                                              : plain(dtype, c.data, elements);
  if (elements == 0 || (data_pattern == 0 && !c.data.is_given())) return pattern;

  if (pattern != scratch_.data()) scratch_.assign(pattern, pattern + elements * width);
  const auto scatter = [&](const Bytes& bytes, const reference::Layout& layout) {
    const uint8_t* next = bytes.data();
    for_each_position(
        layout, [&](int64_t at) { std::memcpy(&scratch_[at * width], std::exchange(next, next + width), width); });
  };
  if (c.data.is_given()) {
    if (c.data.bytes) scatter(*c.data.bytes, inputs.tensor);
    if (c.data.value_bytes) scatter(*c.data.value_bytes, inputs.value.value());
  } else if (data_pattern == 1) {
    for (uint8_t& byte : std::span(scratch_).first(elements * width)) byte ^= dtype == Dtype::kBool ? 1U : 0xffU;
  } else {
    const int bits = digit_bits(dtype);
    for (int64_t at = 0; at < elements; ++at) {
      const uint64_t digit = static_cast<uint64_t>(at) >> (bits * (data_pattern - 2)) & ((uint64_t{1} << bits) - 1);
      for (int byte = 0; byte * 8 < bits; ++byte)
        scratch_[at * width + byte] = static_cast<uint8_t>(digit >> (8 * byte));
    }
  }
  return scratch_.data();
}

}  // namespace slicecheck
