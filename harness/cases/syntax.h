// Which arguments each slice dialect has, and what it calls them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "harness/cases/case.h"

namespace slicecheck {

struct Syntax {
  enum class Masks : uint8_t { kNone, kBits, kLists };

  std::string_view begin, end, strides;  // empty in a dialect that takes an index
  bool strides_required = false, axes = false, index_dtype = false, padding = false;
  Masks masks = Masks::kNone;
  std::array<bool, reference::kMaskCount> has_mask{};

  bool takes_index() const { return begin.empty(); }
};

inline constexpr std::array<std::string_view, reference::kMaskCount> kMaskKeys{
    "begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"};

inline const Syntax& syntax_of(Dialect dialect) {
  using enum Syntax::Masks;
  constexpr std::array kAll{true, true, true, true, true};
  static constexpr std::array<Syntax, kDialectCount> kTable{{
      {},  // numpy
      {},  // torch
      {.begin = "begin",
       .end = "end",
       .strides = "strides",
       .index_dtype = true,
       .masks = kBits,
       .has_mask = kAll},  // tf
      {.begin = "begin",
       .end = "end",
       .strides = "strides",
       .axes = true,
       .index_dtype = true,
       .masks = kBits,
       .has_mask = kAll},                                                                         // cann
      {.begin = "starts", .end = "ends", .strides = "steps", .axes = true, .index_dtype = true},  // onnx
      {.begin = "starts", .end = "ends", .strides = "steps", .axes = true},                       // infinitensor
      {.begin = "begin",
       .end = "end",
       .strides = "strides",
       .index_dtype = true,
       .masks = kLists,
       .has_mask = kAll},  // openvino
      {.begin = "begin",
       .end = "end",
       .strides = "strides",
       .strides_required = true,
       .padding = true,
       .masks = kLists,
       .has_mask = {true, true, false, true, true}},  // cldnn
      {.begin = "starts",
       .end = "ends",
       .strides = "strides",
       .strides_required = true,
       .masks = kBits,
       .has_mask = {true, true, false, false, true}},  // acl
  }};
  return kTable[ordinal(dialect)];
}

}  // namespace slicecheck
