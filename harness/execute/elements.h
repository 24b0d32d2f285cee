// Moving elements about as bytes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "harness/model/case.h"

namespace slicecheck {

// Calls body(width in bytes). With that as a constant, copying or comparing an element is one instruction.
template <class Body>
auto with_width(Dtype dtype, Body body) {
  switch (width_bytes(dtype)) {
    case 1:
      return body(std::integral_constant<int64_t, 1>());
    case 2:
      return body(std::integral_constant<int64_t, 2>());
    case 4:
      return body(std::integral_constant<int64_t, 4>());
    case 8:
      return body(std::integral_constant<int64_t, 8>());
    default:
      return body(std::integral_constant<int64_t, 16>());
  }
}

// Repeats the first `period` bytes, up to `size`.
inline void repeat(uint8_t* bytes, int64_t period, int64_t size) {
  for (int64_t done = period; done < size; done *= 2) std::memcpy(bytes + done, bytes, std::min(done, size - done));
}

}  // namespace slicecheck
