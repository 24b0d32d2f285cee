// Duplicate, Adds and their like, Gather and Cast.
#include <algorithm>
#include <bit>
#include <cstring>

#include "impl/ascend/sim/machine.h"

namespace slicecheck::ascend_sim::detail {
namespace {

constexpr int64_t kRepeatBytes = 8 * kBlockBytes;

// False if there is nothing to do.
bool begin_vector_call(Machine& machine, int64_t count, int width) {
  check_range("count", count, machine.is_950() ? 1 : 0, INT32_MAX);
  if (count == 0) return false;
  machine.issue(Pipe::kV);
  ++machine.usage().vector_calls;
  machine.usage().vector_bytes += count * width;
  return true;
}

// An element-wise call can work in place, and cannot have its operands shifted against each other.
void check_overlap(Local dst, int64_t dst_bytes, Local src, int64_t src_bytes) {
  const bool in_place = dst.address == src.address && dst_bytes <= src_bytes;
  if (!in_place && dst.address < src.address + src_bytes && src.address < dst.address + dst_bytes)
    fail(Rule::kRange, "the destination overlaps a part of the source");
}

template <class T>
T load(const uint8_t* bytes, int64_t index) {
  T value;
  std::memcpy(&value, bytes + index * sizeof(T), sizeof(T));
  return value;
}

template <class T>
void store(uint8_t* bytes, int64_t index, T value) {
  std::memcpy(bytes + index * sizeof(T), &value, sizeof(T));
}

template <class T>
void gather_elements(LocalMemory::Span dst, LocalMemory::Span src, const uint8_t* offsets, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    const auto offset = load<uint32_t>(offsets, i);
    store(dst.data, i, load<T>(src.data + offset, 0));
    store(dst.taint, i, load<T>(src.taint + offset, 0));
  }
}

// Checks a gather's offsets, and returns the greatest.
uint32_t check_offsets(const Machine& machine, const uint8_t* offsets, int width, int64_t count) {
  uint32_t greatest = 0, joined = 0;
  for (int64_t i = 0; i < count; ++i) {
    greatest = std::max(greatest, load<uint32_t>(offsets, i));
    joined |= load<uint32_t>(offsets, i);
  }
  if (joined % width != 0) fail(Rule::kAlignment, "an offset is no multiple of the element's ", width, " bytes");
  if (machine.is_950() && width < 4) check_range("an offset", greatest, 0, 65536 * width - 1);
  return greatest;
}

// Records a read of just those blocks of the source that hold a gathered element.
void read_gathered_blocks(Machine& machine, int64_t first, const uint8_t* offsets, uint32_t greatest, Local dst,
                          int64_t dst_bytes, int64_t count) {
  const auto lead = static_cast<uint32_t>(first % kBlockBytes);
  machine.gathered_blocks.assign((lead + greatest) / kBlockBytes + 1, 0);
  uint8_t* gathered = machine.gathered_blocks.data();
  for (int64_t i = 0; i < count; ++i) gathered[(lead + load<uint32_t>(offsets, i)) / uint32_t{kBlockBytes}] = 1;
  for (int64_t block = 0; block < std::ssize(machine.gathered_blocks); ++block) {
    if (gathered[block] == 0) continue;
    const int64_t address = first - lead + block * kBlockBytes;
    if (address >= dst.address && address < dst.address + dst_bytes)
      fail(Rule::kRange, "the destination shares memory with the source");
    machine.local.read(address, kBlockBytes);
  }
}

uint16_t half_of(int value) {
  const auto bits = std::bit_cast<uint32_t>(static_cast<float>(value));
  const uint32_t magnitude = value == 0 ? 0 : ((bits & 0x7fffffffU) >> 13U) - (112U << 10U);
  return static_cast<uint16_t>((bits >> 16U & 0x8000U) | magnitude);
}

// NaN gives 0. Infinity gives a number past every byte's range.
int integer_of(uint16_t half, Rounding rounding) {
  constexpr int kPoint = 24;  // a half is a whole number of 2^-24
  constexpr int64_t kOne = int64_t{1} << kPoint;
  const int exponent = half >> 10U & 31, fraction = half & 1023;
  if (exponent == 31 && fraction != 0) return 0;
  const int64_t magnitude = exponent == 0 ? fraction : int64_t{fraction + 1024} << (exponent - 1);
  const bool negative = half >> 15U != 0;
  const int64_t bias = rounding == Rounding::kTruncate      ? 0
                       : rounding == Rounding::kFloor       ? (negative ? kOne - 1 : 0)
                       : rounding == Rounding::kCeil        ? (negative ? 0 : kOne - 1)
                       : rounding == Rounding::kNearestAway ? kOne / 2
                                                            : kOne / 2 - 1 + (magnitude >> kPoint & 1);
  const auto rounded = static_cast<int>((magnitude + bias) >> kPoint);
  return negative ? -rounded : rounded;
}

struct Operands {
  LocalMemory::Span dst, src;
};

Operands unary_operands(Machine& machine, Local dst, int64_t dst_bytes, Local src, int64_t src_bytes) {
  check_operand("the destination", dst, dst_bytes);
  check_operand("the source", src, src_bytes);
  check_overlap(dst, dst_bytes, src, src_bytes);
  const LocalMemory::Span source = machine.local.read(src.address, src_bytes);
  return {machine.local.write(dst.address, dst_bytes), source};
}

}  // namespace

std::array<uint64_t, 2> first_elements(Call call, uint64_t count, int width) {
  enter(call);
  check_range("mask", count, 0, kRepeatBytes / width);
  const auto low_bits = [](uint64_t bits) { return bits >= 64 ? UINT64_MAX : (uint64_t{1} << bits) - 1; };
  return {low_bits(count), count > 64 ? low_bits(count - 64) : 0};
}

void duplicate_masked(Site site, Local dst, const void* value, int width, const Repeats& repeats) {
  Machine& machine = enter({"Duplicate", site});
  const auto [low, high] = repeats.mask;
  if (width == 4 && high != 0) report(Rule::kRange, "mask[1] is not 0, as it must be for 4 bytes");
  if (!begin_vector_call(machine, repeats.count, kRepeatBytes)) return;
  const int64_t per_block = kBlockBytes / width;
  for (int64_t element = 0; element < kRepeatBytes / width; ++element) {
    if (((element < 64 ? low : high) >> (element % 64) & 1U) == 0) continue;
    const int64_t first = element / per_block * repeats.block_stride_blocks * kBlockBytes + element % per_block * width;
    const int64_t stride_bytes = repeats.repeat_stride_blocks * kBlockBytes;
    check_operand("the destination", dst, first + (repeats.count - 1) * stride_bytes + width);
    for (int64_t repeat = 0; repeat < repeats.count; ++repeat) {
      const LocalMemory::Span to = machine.local.write(dst.address + first + repeat * stride_bytes, width);
      std::memcpy(to.data, value, width);
      std::memset(to.taint, kDefined, width);
    }
  }
}

void compute(Call call, Local dst, std::optional<Local> src, int width, Formula formula, const void* scalar,
             int64_t count) {
  Machine& machine = enter(call);
  if (!begin_vector_call(machine, count, width)) return;
  const int64_t bytes = count * width;
  if (src) {
    const auto [to, from] = unary_operands(machine, dst, bytes, *src, bytes);
    formula(to.data, from.data, scalar, count);
    std::memmove(to.taint, from.taint, bytes);
  } else {
    check_operand("the destination", dst, bytes);
    const LocalMemory::Span to = machine.local.write(dst.address, bytes);
    formula(to.data, to.data, scalar, count);
    std::memset(to.taint, kDefined, bytes);
  }
}

void gather(Site site, Local dst, Local src, Local offsets, int width, int64_t base, int64_t count) {
  Machine& machine = enter({"Gather", site});
  if (!machine.is_950()) check_range("count", count, 0, 65536 / width - 1);  // it keeps 256-byte repeats in 8 bits
  if (!begin_vector_call(machine, count, 4)) return;
  check_operand("the destination", dst, count * width);
  check_operand("the offset table", offsets, count * 4);
  if (base % width != 0) fail(Rule::kAlignment, "the base is no multiple of the element's ", width, " bytes");
  if (dst.address < offsets.address + count * 4 && offsets.address < dst.address + count * width)
    fail(Rule::kRange, "the destination shares memory with the offset table");

  const uint8_t* table = machine.local.read_defined(offsets.address, count * 4, "takes an offset from");
  const uint32_t greatest = check_offsets(machine, table, width, count);
  check_operand("the source", src, base + greatest + width);
  read_gathered_blocks(machine, src.address + base, table, greatest, dst, count * width, count);
  const auto move = width == 1   ? gather_elements<uint8_t>
                    : width == 2 ? gather_elements<uint16_t>
                                 : gather_elements<uint32_t>;
  move(machine.local.write(dst.address, count * width), machine.local.at(src.address + base), table, count);
}

void widen_bytes(Site site, Local dst, Local src, bool is_signed, Rounding rounding, int64_t count) {
  Machine& machine = enter({"Cast", site});
  if (rounding != Rounding::kNone) fail(Rule::kRange, "a cast from a byte to half takes only CAST_NONE");
  if (!begin_vector_call(machine, count, 2)) return;
  const auto [to, from] = unary_operands(machine, dst, 2 * count, src, count);
  for (int64_t i = 0; i < count; ++i) {
    store(to.data, i, half_of(is_signed ? load<int8_t>(from.data, i) : from.data[i]));
    store(to.taint, i, static_cast<uint16_t>(from.taint[i] * 0x0101));
  }
}

void narrow_halves(Site site, Local dst, Local src, bool is_signed, Rounding rounding, int64_t count) {
  Machine& machine = enter({"Cast", site});
  if (rounding == Rounding::kOdd) fail(Rule::kRange, "a cast from half to a byte does not take CAST_ODD");
  if (!begin_vector_call(machine, count, 2)) return;
  const auto [to, from] = unary_operands(machine, dst, count, src, 2 * count);
  const int least = is_signed ? INT8_MIN : 0;
  uint16_t half = 0;
  uint8_t byte = 0;
  for (int64_t i = 0; i < count; ++i) {
    if (const auto next = load<uint16_t>(from.data, i); next != half) {  // filler comes in long runs
      half = next;
      byte = static_cast<uint8_t>(std::clamp(integer_of(half, rounding), least, least + UINT8_MAX));
    }
    to.data[i] = byte;
    to.taint[i] = from.taint[2 * i] | from.taint[2 * i + 1];
  }
}

}  // namespace slicecheck::ascend_sim::detail
