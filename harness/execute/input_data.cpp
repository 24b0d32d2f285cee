#include "harness/execute/input_data.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>
#include <utility>

#include "harness/base/input_error.h"
#include "harness/execute/elements.h"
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

// A low digit soon repeats, and a high one stays for long.
void write_byte_digits(int64_t first, int64_t count, int shift, int bits, uint8_t* to) {
  const int64_t period = int64_t{1} << (shift + bits), end = std::min(count, period);
  const auto digit = [&](int64_t at) { return static_cast<uint8_t>((first + at) >> shift & ((1 << bits) - 1)); };
  if (shift == 0) {
    for (int64_t at = 0; at < end; ++at) to[at] = digit(at);
  } else {
    for (int64_t at = 0, next = 0; at < end; at = next) {
      next = std::min(((((first + at) >> shift) + 1) << shift) - first, end);
      std::memset(to + at, digit(at), next - at);
    }
  }
  repeat(to, period, count);
}

}  // namespace

int InputData::data_pattern_count(const Case& c, int64_t buffer_elements) {
  if (c.data.is_given()) return 1;
  const int position_bits =
      static_cast<int>(std::bit_width(static_cast<uint64_t>(std::max<int64_t>(buffer_elements - 1, 0))));
  const int bits = digit_bits(c.call.dtype);
  return 2 + (has_scalar(c.call.op) ? 0 : (position_bits + bits - 1) / bits);
}

InputData::Cycle InputData::seeded(Dtype dtype, uint64_t seed, int64_t elements) {
  const size_t width = width_bytes(part_of(dtype)), first = seed % kPeriod * width;
  Bytes& cycle = cycles_[dtype == Dtype::kBool ? 0 : width];
  const size_t had = cycle.size(), needed = std::min(first + elements * width_bytes(dtype) + width, kPeriod * width);
  if (had < needed) {
    cycle.resize(needed);
    const auto write = width == 1   ? write_lanes<uint8_t>
                       : width == 2 ? write_lanes<uint16_t>
                       : width == 4 ? write_lanes<uint32_t>
                                    : write_lanes<uint64_t>;
    write(std::span(cycle).subspan(had), had / width, dtype == Dtype::kBool ? 1 : ~uint64_t{0});
  }
  return {cycle, first};
}

InputData::Cycle InputData::plain(Dtype dtype, uint64_t seed, int64_t elements) {
  constexpr int64_t kPlainPeriod = 4093, kCachedSeeds = 256;
  if (seed >= kCachedSeeds) return {plain_of_seed_ = plain_values(dtype, seed, std::min(elements + 1, kPlainPeriod))};
  Bytes& cached = plain_values_[ordinal(dtype)];
  if (cached.empty()) cached = plain_values(dtype, 0, kCachedSeeds + kPlainPeriod);
  return {std::span(cached).subspan(seed * width_bytes(dtype), kPlainPeriod * width_bytes(dtype))};
}

void InputData::choose(const Case& c, int64_t buffer_elements, int data_pattern) {
  static constexpr std::array<uint8_t, 4096> kZeros{};
  dtype_ = c.call.dtype;
  data_pattern_ = data_pattern;
  values_ = data_pattern > 0 ? Values::kBits : c.data.values;
  cycle_ = values_ == Values::kZeros   ? Cycle{kZeros}
           : values_ == Values::kPlain ? plain(dtype_, c.data.seed, buffer_elements)
                                       : seeded(dtype_, c.data.seed, buffer_elements);
  if (values_ == Values::kRuns) runs_.emplace(c.call, c.data.seed);
}

void InputData::write(int64_t first, int64_t count, uint8_t* to) const {
  const size_t width = width_bytes(dtype_), bytes = count * width, period = cycle_.bytes.size();
  if (values_ == Values::kRuns) return runs_->write(first, count, to);
  const int bits = digit_bits(dtype_), shift = bits * (data_pattern_ - 2);
  if (data_pattern_ >= 2 && width == 1) return write_byte_digits(first, count, shift, bits, to);
  size_t from = cycle_.start + first * width;
  if (from >= period) from %= period;
  for (size_t at = 0; at < bytes; at += period - std::exchange(from, 0))
    std::memcpy(to + at, &cycle_.bytes[from], std::min(period - from, bytes - at));
  if (data_pattern_ == 1) {
    const uint8_t all = dtype_ == Dtype::kBool ? 1U : 0xffU;
    for (uint8_t& byte : std::span(to, bytes)) byte ^= all;
  }
  for (int64_t at = 0; data_pattern_ >= 2 && at < count; ++at) {
    const uint64_t digit = static_cast<uint64_t>(first + at) >> shift & ((uint64_t{1} << bits) - 1);
    for (int byte = 0; byte * 8 < bits; ++byte) to[at * width + byte] = static_cast<uint8_t>(digit >> (8 * byte));
  }
}

std::optional<int64_t> InputData::first_change(const uint8_t* buffer, size_t begin, size_t end) {
  constexpr size_t kChunkBytes = 16384;
  const size_t width = width_bytes(dtype_);
  const bool is_cycle = data_pattern_ == 0 && values_ != Values::kRuns;
  uint8_t* chunk = scratch_.place(kChunkBytes, GuardSide::kFront);
  for (size_t at = begin, size = 0; at < end; at += size) {
    const size_t from = (cycle_.start + at) % cycle_.bytes.size();
    size = std::min(end - at, is_cycle ? cycle_.bytes.size() - from : kChunkBytes);
    if (!is_cycle) write(static_cast<int64_t>(at / width), static_cast<int64_t>(size / width), chunk);
    const uint8_t* due = is_cycle ? &cycle_.bytes[from] : chunk;
    if (std::memcmp(buffer + at, due, size) != 0)
      return (std::mismatch(buffer + at, buffer + at + size, due).first - buffer) / width;
  }
  return std::nullopt;
}

const uint8_t* InputData::buffer(const Case& c, const Inputs& inputs, int data_pattern) {
  const int64_t width = width_bytes(c.call.dtype);
  if (inputs.tensor_elements * width > kMaxTensorBytes)
    throw InputError("this needs all of an input's data, so the limit on its buffer is 2 GiB");
  choose(c, inputs.elements, data_pattern);
  const size_t bytes = inputs.elements * width;
  if (data_pattern == 0 && !c.data.is_given() && values_ != Values::kRuns &&
      cycle_.start + bytes <= cycle_.bytes.size()) {
    scratch_.pass();
    return &cycle_.bytes[cycle_.start];
  }
  uint8_t* scratch = scratch_.place(bytes, GuardSide::kFront);
  write(0, inputs.elements, scratch);
  const auto scatter = [&](const Bytes& given, const reference::Layout& layout) {
    const uint8_t* next = given.data();
    for_each_position(layout,
                      [&](int64_t at) { std::memcpy(scratch + at * width, std::exchange(next, next + width), width); });
  };
  if (c.data.bytes) scatter(*c.data.bytes, inputs.tensor);
  if (c.data.value_bytes) scatter(*c.data.value_bytes, inputs.value.value());
  return scratch;
}

}  // namespace slicecheck
