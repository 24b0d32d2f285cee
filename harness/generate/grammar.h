// What each dialect can say, so that a selection is drawn and spelled within it.
#pragma once

#include <array>
#include <cstdint>

#include "harness/cases/case.h"

namespace slicecheck {

struct Grammar {
  int64_t min_rank = 0, max_rank = 8;
  bool picks = true, new_axes = true, backward = true, empty = true;
  bool open_bounds = true;  // omitted, or masked
  bool wraps = true;        // a negative index counts from the back
  bool clamps_above = true, clamps_below = true;
  bool early_begin_is_first = false;  // a backward begin before the axis selects element 0
  bool late_begin_is_last = false;    // a forward begin past the axis selects the last element
  bool always_int32 = false;
};

inline const Grammar& grammar_of(Dialect dialect) {
  static constexpr std::array<Grammar, kDialectCount> kTable{{
      {},                                                                                       // numpy
      {.backward = false},                                                                      // torch
      {},                                                                                       // tf
      {.min_rank = 1},                                                                          // cann
      {.picks = false, .new_axes = false, .open_bounds = false, .early_begin_is_first = true},  // onnx
      {.picks = false,
       .new_axes = false,
       .backward = false,
       .open_bounds = false,
       .clamps_below = false,
       .always_int32 = true},          // infinitensor
      {.early_begin_is_first = true},  // openvino
      {.min_rank = 4,
       .max_rank = 4,
       .new_axes = false,
       .empty = false,
       .wraps = false,
       .clamps_above = false,
       .clamps_below = false,
       .always_int32 = true},  // cldnn, whose new axes make a reshape
      {.min_rank = 1,
       .max_rank = 4,
       .new_axes = false,
       .empty = false,
       .early_begin_is_first = true,
       .late_begin_is_last = true,
       .always_int32 = true},  // acl
  }};
  return kTable[ordinal(dialect)];
}

}  // namespace slicecheck
