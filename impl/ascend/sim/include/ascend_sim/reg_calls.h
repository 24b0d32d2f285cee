// What Reg:: forwards to, with the element types erased. A `pointer` is one into the unified buffer, as a number.
#pragma once

#include <array>
#include <cstdint>

#include "ascend_sim/calls.h"

namespace slicecheck::ascend_sim::detail {

inline constexpr int kRegisterBytes = 256;

struct Register {
  Register();  // all undefined

  std::array<uint8_t, kRegisterBytes> data, taint;
  // Where its first `loaded_bytes` came from. A load counts as a read only of the lanes that a later call uses.
  int64_t loaded_from = 0, loaded_bytes = 0;
};

// A bit for each byte of a register. That of a lane's first byte stands for the lane.
struct Mask {
  enum Bit : uint8_t { kUndefined, kOff, kOn };

  std::array<Bit, kRegisterBytes> bits{};
};

// The part of a block that one unaligned load or store leaves for the next.
struct Carry {
  int64_t address = -1, bytes = 0;
  std::array<uint8_t, 32> data{}, taint{};
};

struct Lane {
  int width;
  bool is_signed;
};

enum class Operation : uint8_t { kAdd, kSubtract, kMultiply, kDivide, kMin, kMax, kAnd, kOr };
enum class Relation : uint8_t { kLess, kGreater, kEqual, kLessOrEqual, kGreaterOrEqual, kUnequal };

// The lanes below `count` whose number is a multiple of `step`.
Mask make_mask(int width, int64_t count, int step = 1);

// Lane i gets first + i * step.
Register make_series(int width, uint64_t first, int64_t step);

void combine(Call call, Operation operation, Lane lane, Register& dst, const Register& a, const Register& b,
             const Mask& mask);
void compare(Call call, Relation relation, Lane lane, Mask& dst, const Register& a, const Register& b,
             const Mask& mask);
void select(Call call, int width, Register& dst, const Register& on, const Register& off, const Mask& mask);

void load_aligned(Site site, Register& dst, uintptr_t pointer);
void begin_unaligned_loads(Site site, Carry& carry, uintptr_t pointer);
void load_unaligned(Site site, Register& dst, Carry& carry, uintptr_t pointer, int64_t step_bytes);
// Elements of `src_width` bytes are widened with zeros.
void gather_lanes(Site site, Register& dst, int width, uintptr_t pointer, int src_width, const Register& indices,
                  int index_width, const Mask& mask);

// Stores the low `stored_width` bytes of each lane, side by side.
void store_aligned(Site site, uintptr_t pointer, const Register& src, int width, int stored_width, const Mask& mask);
void store_unaligned(Site site, uintptr_t pointer, const Register& src, Carry& carry, int64_t bytes);
void end_unaligned_stores(Site site, uintptr_t pointer, Carry& carry);

}  // namespace slicecheck::ascend_sim::detail
