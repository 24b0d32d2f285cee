// The 950's registers. A lane that is undefined or from outside its buffer is no fault until its value is needed.
#include "ascend_sim/reg_calls.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "impl/ascend/sim/machine.h"

namespace slicecheck::ascend_sim::detail {
namespace {

using Bytes = std::array<uint8_t, kRegisterBytes>;

Machine& enter_vector(const Call& call) {
  Machine& machine = enter(call);
  machine.issue(Pipe::kV);
  machine.usage().vector_bytes += kRegisterBytes;
  return machine;
}

template <class T>
T lane_at(const Bytes& bytes, int offset) {
  T value;
  std::memcpy(&value, &bytes[offset], sizeof(T));
  return value;
}

template <class T>
void set_lane(Bytes& bytes, int offset, T value) {
  std::memcpy(&bytes[offset], &value, sizeof(T));
}

// Calls visit(T{}), where T is the lane's type.
template <class Visit>
void with_type(Lane lane, Visit visit) {
  switch (lane.width) {
    case 1:
      return lane.is_signed ? visit(int8_t{}) : visit(uint8_t{});
    case 2:
      return lane.is_signed ? visit(int16_t{}) : visit(uint16_t{});
    case 4:
      return lane.is_signed ? visit(int32_t{}) : visit(uint32_t{});
    default:
      return lane.is_signed ? visit(int64_t{}) : visit(uint64_t{});
  }
}

// The taints of a lane's bytes, joined.
uint8_t joined(uint64_t taints) {
  for (const unsigned shift : {32U, 16U, 8U}) taints |= taints >> shift;
  return static_cast<uint8_t>(taints);
}

// Up to the end of the last lane that the mask may have on.
int used_bytes(const Mask& mask, int width) {
  int end = kRegisterBytes;
  while (end > 0 && mask.bits[end - width] == Mask::kOff) end -= width;
  return end;
}

void record_use(Machine& machine, const Register& source, int64_t bytes) {
  bytes = std::min(bytes, source.loaded_bytes);
  if (bytes > 0) machine.local.read(source.loaded_from, bytes);
}

void check_aligned(const char* operand, int64_t address) {
  if (address % kBlockBytes != 0)
    report(Rule::kAlignment, operand, " is at byte ", address, " of the unified buffer, which is no multiple of 32");
}

void load(Machine& machine, Register& dst, int64_t address) {
  const Local place = machine.buffers.place_at(address);
  const int64_t bytes = std::min<int64_t>(kRegisterBytes, place.end - address);
  dst.data.fill(kGarbage);
  dst.taint.fill(kOutside);
  dst.loaded_from = address;
  dst.loaded_bytes = bytes;
  if (bytes == 0) return;
  const LocalMemory::Span span = machine.local.peek(address, bytes);
  std::memcpy(dst.data.data(), span.data, bytes);
  std::memcpy(dst.taint.data(), span.taint, bytes);
}

void store(Machine& machine, int64_t address, const uint8_t* data, const uint8_t* taint, int64_t bytes) {
  if (bytes == 0) return;
  const LocalMemory::Span span = machine.local.write(address, bytes);
  std::memcpy(span.data, data, bytes);
  std::memcpy(span.taint, taint, bytes);
}

void check_follows(const Carry& carry, int64_t address) {
  if (carry.bytes > 0 && carry.address + carry.bytes != address)
    fail(Rule::kProtocol,
         "it does not go on where the last unaligned store ended, and no StoreUnAlignPost came between");
}

// Integers wrap. The caller has ruled out a division by zero.
template <class T>
T result_of(Operation operation, T a, T b) {
  const auto x = static_cast<uint64_t>(+a), y = static_cast<uint64_t>(+b);
  switch (operation) {
    case Operation::kAdd:
      return static_cast<T>(x + y);
    case Operation::kSubtract:
      return static_cast<T>(x - y);
    case Operation::kMultiply:
      return static_cast<T>(x * y);
    case Operation::kDivide:
      return static_cast<T>(std::is_signed_v<T> && b == static_cast<T>(-1) ? 0 - x : static_cast<uint64_t>(a / b));
    case Operation::kMin:
      return std::min(a, b);
    case Operation::kMax:
      return std::max(a, b);
    case Operation::kAnd:
      return static_cast<T>(x & y);
    default:
      return static_cast<T>(x | y);
  }
}

template <class T>
bool holds(Relation relation, T a, T b) {
  return std::array{(a < b), (a > b), a == b, a <= b, a >= b, a != b}[static_cast<size_t>(relation)];
}

template <class T>
uint8_t taint_of(const Register& a, const Register& b, const Mask& mask, int offset) {
  using Bits = std::make_unsigned_t<T>;
  if (mask.bits[offset] == Mask::kUndefined) return kFresh;
  return joined(lane_at<Bits>(a.taint, offset) | lane_at<Bits>(b.taint, offset));
}

}  // namespace

Register::Register() {
  data.fill(kGarbage);
  taint.fill(kFresh);
}

// A lane of 8 bytes is a pair of 4.
Mask make_mask(int width, int64_t count, int step) {
  Mask mask;
  mask.bits.fill(Mask::kOff);
  for (int64_t lane = 0; lane < std::min<int64_t>(count, kRegisterBytes / width); lane += step) {
    mask.bits[lane * width] = Mask::kOn;
    if (width == 8) mask.bits[lane * width + 4] = Mask::kOn;
  }
  return mask;
}

Register make_series(int width, uint64_t first, int64_t step) {
  Register series;
  series.taint.fill(kDefined);
  with_type({width, false}, [&]<class T>(T) {
    for (int at = 0; at < kRegisterBytes; at += sizeof(T), first += step)
      set_lane(series.data, at, static_cast<T>(first));
  });
  return series;
}

void combine(Call call, Operation operation, Lane lane, Register& dst, const Register& a, const Register& b,
             const Mask& mask) {
  Machine& machine = enter_vector(call);
  for (const Register* source : {&a, &b}) record_use(machine, *source, used_bytes(mask, lane.width));
  with_type(lane, [&]<class T>(T) {
    for (int at = 0; at < kRegisterBytes; at += sizeof(T)) {
      T value = 0;
      uint8_t taint = kDefined;
      if (mask.bits[at] != Mask::kOff) {
        const T x = lane_at<T>(a.data, at), y = lane_at<T>(b.data, at);
        taint = operation == Operation::kDivide && y == 0 ? uint8_t{kFresh} : taint_of<T>(a, b, mask, at);
        value = taint == kDefined ? result_of(operation, x, y) : x;
      }
      set_lane(dst.data, at, value);
      std::memset(&dst.taint[at], taint, sizeof(T));
    }
  });
  dst.loaded_bytes = 0;
}

void compare(Call call, Relation relation, Lane lane, Mask& dst, const Register& a, const Register& b,
             const Mask& mask) {
  Machine& machine = enter_vector(call);
  for (const Register* source : {&a, &b}) record_use(machine, *source, used_bytes(mask, lane.width));
  Mask result = make_mask(1, 0);
  with_type(lane, [&]<class T>(T) {
    for (int at = 0; at < kRegisterBytes; at += sizeof(T)) {
      if (mask.bits[at] == Mask::kOff) continue;
      const bool on = holds(relation, lane_at<T>(a.data, at), lane_at<T>(b.data, at));
      result.bits[at] = taint_of<T>(a, b, mask, at) != kDefined ? Mask::kUndefined : on ? Mask::kOn : Mask::kOff;
      if (sizeof(T) == 8) result.bits[at + 4] = result.bits[at];
    }
  });
  dst = result;
}

void select(Call call, int width, Register& dst, const Register& on, const Register& off, const Mask& mask) {
  Machine& machine = enter_vector(call);
  with_type({width, false}, [&]<class T>(T) {
    for (int at = 0; at < kRegisterBytes; at += sizeof(T)) {
      const Register& source = mask.bits[at] == Mask::kOn ? on : off;
      if (at < source.loaded_bytes) machine.local.read(source.loaded_from + at, 1);
      set_lane(dst.data, at, lane_at<T>(source.data, at));
      set_lane(dst.taint, at, lane_at<T>(source.taint, at));
      if (mask.bits[at] == Mask::kUndefined) std::memset(&dst.taint[at], kFresh, sizeof(T));
    }
  });
  dst.loaded_bytes = 0;
}

void load_aligned(Site site, Register& dst, uintptr_t pointer) {
  Machine& machine = enter_vector({"Reg::LoadAlign", site});
  const int64_t address = machine.local.address_of(pointer);
  check_aligned("the source", address);
  load(machine, dst, address);
}

void begin_unaligned_loads(Site site, Carry& carry, uintptr_t pointer) {
  carry = {enter_vector({"Reg::LoadUnAlignPre", site}).local.address_of(pointer)};
}

void load_unaligned(Site site, Register& dst, Carry& carry, uintptr_t pointer, int64_t step_bytes) {
  Machine& machine = enter_vector({"Reg::LoadUnAlign", site});
  const int64_t address = machine.local.address_of(pointer);
  if (address % kBlockBytes != 0 && (carry.address < 0 || carry.address / kBlockBytes != address / kBlockBytes))
    report(Rule::kProtocol, "neither LoadUnAlignPre nor the last load has fetched its first block");
  load(machine, dst, address);
  carry = {address + step_bytes};
}

void gather_lanes(Site site, Register& dst, int width, uintptr_t pointer, int src_width, const Register& indices,
                  int index_width, const Mask& mask) {
  Machine& machine = enter_vector({"Reg::Gather", site});
  const int lanes = used_bytes(mask, width) / width;
  const int64_t base = machine.local.address_of(pointer), end = machine.buffers.place_at(base).end;
  if (lanes > 0) check_aligned("the base", base);
  record_use(machine, indices, lanes * index_width);
  Register result = make_series(8, 0, 0);
  with_type({index_width, false}, [&]<class Index>(Index) {
    const auto elements = static_cast<uint64_t>((end - base) / src_width);
    for (int lane = 0; lane < lanes; ++lane) {
      const int at = lane * width;
      if (mask.bits[at] == Mask::kOff) continue;
      const auto index = static_cast<uint64_t>(+lane_at<Index>(indices.data, lane * index_width));
      const bool known = mask.bits[at] == Mask::kOn && lane_at<Index>(indices.taint, lane * index_width) == 0;
      if (!known || index >= elements) {
        std::memset(&result.data[at], kGarbage, width);
        std::memset(&result.taint[at], known ? kOutside : kFresh, width);
        continue;
      }
      const LocalMemory::Span element = machine.local.read(base + static_cast<int64_t>(index) * src_width, src_width);
      for (int byte = 0; byte < src_width; ++byte) {
        result.data[at + byte] = element.data[byte];
        result.taint[at + byte] = element.taint[byte];
      }
    }
  });
  dst = result;
}

void store_aligned(Site site, uintptr_t pointer, const Register& src, int width, int stored_width, const Mask& mask) {
  Machine& machine = enter_vector({"Reg::StoreAlign", site});
  const int lanes = used_bytes(mask, width) / width;
  if (lanes == 0) return;
  const int64_t address = machine.local.address_of(pointer);
  check_aligned("the destination", address);
  record_use(machine, src, lanes * width);
  bool whole = width == stored_width;
  for (int lane = 0; lane < lanes; ++lane) {
    if (mask.bits[lane * width] == Mask::kUndefined) fail(Rule::kUndefined, "lane ", lane, " of its mask is undefined");
    whole = whole && mask.bits[lane * width] == Mask::kOn;
  }
  check_inside("the destination", machine.buffers.place_at(address), lanes * stored_width);
  if (whole) return store(machine, address, src.data.data(), src.taint.data(), lanes * width);
  for (int lane = 0, at = 0; lane < lanes; ++lane, at += width) {
    if (mask.bits[at] == Mask::kOn)
      store(machine, address + lane * stored_width, &src.data[at], &src.taint[at], stored_width);
  }
}

// What lies past the last block boundary stays in the carry.
void store_unaligned(Site site, uintptr_t pointer, const Register& src, Carry& carry, int64_t bytes) {
  Machine& machine = enter_vector({"Reg::StoreUnAlign", site});
  check_range("the length in bytes", bytes, 0, kRegisterBytes);
  if (bytes == 0) return;
  const int64_t address = machine.local.address_of(pointer);
  check_follows(carry, address);
  check_inside("the destination", machine.buffers.place_at(address), bytes);
  record_use(machine, src, bytes);
  const int64_t now_bytes = std::max<int64_t>(0, bytes - (address + bytes) % kBlockBytes);
  if (now_bytes > 0) {
    store(machine, carry.address, carry.data.data(), carry.taint.data(), carry.bytes);
    store(machine, address, src.data.data(), src.taint.data(), now_bytes);
  }
  if (now_bytes > 0 || carry.bytes == 0) carry = {address + now_bytes};
  std::copy_n(src.data.begin() + now_bytes, bytes - now_bytes, carry.data.begin() + carry.bytes);
  std::copy_n(src.taint.begin() + now_bytes, bytes - now_bytes, carry.taint.begin() + carry.bytes);
  carry.bytes += bytes - now_bytes;
}

void end_unaligned_stores(Site site, uintptr_t pointer, Carry& carry) {
  Machine& machine = enter_vector({"Reg::StoreUnAlignPost", site});
  check_follows(carry, machine.local.address_of(pointer));
  store(machine, carry.address, carry.data.data(), carry.taint.data(), carry.bytes);
  carry = {};
}

}  // namespace slicecheck::ascend_sim::detail
