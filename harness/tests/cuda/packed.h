// A case as one line of numbers, for a program that has no JSON library. Both ends are built from the same checkout.
#pragma once

#include <bit>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "harness/model/case.h"

namespace slicecheck::packed {

// Gives each number of `value` to `number`, which writes it out or overwrites it. So one walk serves both ways.
template <class Number, class T>
void walk(Number& number, T& value) {
  const auto each = [&](auto&... parts) { (walk(number, parts), ...); };
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    value = static_cast<T>(number(static_cast<int64_t>(value)));
  } else if constexpr (std::is_same_v<T, double>) {
    value = std::bit_cast<double>(number(std::bit_cast<int64_t>(value)));
  } else if constexpr (requires { value.has_value(); }) {
    if (number(value.has_value()) != 0) each(value ? *value : value.emplace());
  } else if constexpr (requires { value.emplace_back(); }) {
    const int64_t size = number(std::ssize(value));
    for (int64_t i = 0; i < size; ++i) each(i < std::ssize(value) ? value[i] : value.emplace_back());
  } else if constexpr (requires { value.begin(); }) {
    for (auto& part : value) each(part);
  } else if constexpr (std::is_same_v<T, Item>) {
    each(value.kind, value.begin, value.end, value.step);
  } else if constexpr (std::is_same_v<T, reference::View>) {
    each(value.offset, value.strides);
  } else if constexpr (std::is_same_v<T, reference::Padding>) {
    each(value.lower, value.upper, value.fill);
  } else if constexpr (std::is_same_v<T, SliceArgs>) {
    each(value.index, value.begin, value.end, value.strides, value.axes, value.mask_bits, value.mask_lists,
         value.padding, value.int32_indices, value.end_is_size);
  } else if constexpr (std::is_same_v<T, Step>) {
    each(value.kind, value.slices, value.axis, value.numbers, value.lower, value.upper);
  } else if constexpr (std::is_same_v<T, Call>) {
    each(value.op, value.dialect, value.dtype, value.shape, value.view, value.slice, value.fill.value_dtype,
         value.fill.value, value.fill.value_shape, value.value.shape, value.value.view, value.value.index, value.steps);
  } else if constexpr (std::is_same_v<T, Expect>) {
    each(value.error, value.shape, value.take, value.element);
  } else {
    each(value.call, value.data.seed, value.data.values, value.data.bytes, value.data.value_bytes, value.expect);
  }
}

// Labels and earlier calls are left out.
inline std::string line_of(Case c) {
  std::string line;
  auto write = [&](int64_t number) {
    line += std::to_string(number) + ' ';
    return number;
  };
  walk(write, c);
  return line + ';';
}

inline Case case_of(const std::string& line) {
  constexpr const char* kDamaged = "a line is not a case as pack.sh writes them";
  std::istringstream numbers(line);
  auto read = [&](int64_t number) {
    if (!(numbers >> number)) throw std::runtime_error(kDamaged);
    return number;
  };
  Case c;
  walk(read, c);
  if (char end = 0; !(numbers >> end) || end != ';') throw std::runtime_error(kDamaged);
  return c;
}

}  // namespace slicecheck::packed
