// The table of operations.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "reference/layout.h"
#include "reference/trace.h"

namespace slicecheck::reference {

// The tensors that a call is given. Positions count through the input's buffer, and on through the value's.
struct Inputs {
  Layout tensor;                // the input or the target; a gradient has its shape, and no buffer for it
  std::optional<Layout> value;  // none if the op has none, or if its index is not valid
  int64_t tensor_elements = 0;  // of the first buffer
  int64_t elements = 0;         // of both
};
Inputs inputs_of(const Call& call);

// As a source: an element whose bits are all 0.
inline constexpr int64_t kZero = -1;

// An op that lists its sources has no tensor of more elements, and a chain none of a higher rank.
inline constexpr int64_t kMaxListedElements = int64_t{1} << 27;
inline constexpr size_t kMaxStepRank = 16;
inline constexpr Rule kTooLarge{"chain.size", "a step's result is above rank 16 or 2^27 elements"};

// What a valid call computes: each element of its result is an element of its inputs' buffers, or a constant.
struct ElementMap {
  Ints shape;
  // One of these says which.
  std::optional<Layout> sources;
  std::optional<Ints> listed_sources;  // row-major, where no layout describes them
  std::optional<Element> constant;
};

// Which of a Call's members are its arguments. Code that handles one of them asks this, and not for the op.
struct Arguments {
  bool input = true;    // `shape` and `view` are a tensor that it is given
  bool slice = false;   // `slice`, so that the ruling has a selection
  bool scalar = false;  // `fill`, so that the ruling has an element
  bool value = false;
  bool steps = false;
};

// A sum may be made by adding to zeros, which turns -0.0 into +0.0, and a NaN into any NaN.
enum class Result : uint8_t { kNewTensor, kInPlace, kSum };

using SemanticsOf = const Semantics*(Dialect dialect);  // null if the dialect lacks the op
using MapOf = ElementMap(const Call& call, const Inputs& inputs, const Ruling& ruling);

struct OpRow {
  std::string_view name;
  Arguments arguments;
  Result result;
  SemanticsOf& semantics;
  MapOf& map;
};

SemanticsOf slice_semantics, fill_semantics, assign_semantics, gradient_semantics, chain_semantics;
MapOf slice_map, fill_map, assign_map, gradient_map, chain_map;

// In the order of Op.
inline constexpr auto kOps = std::to_array<OpRow>({
    {"slice", {.slice = true}, Result::kNewTensor, slice_semantics, slice_map},
    {"fill", {.scalar = true}, Result::kInPlace, fill_semantics, fill_map},
    {"assign", {.slice = true, .value = true}, Result::kInPlace, assign_semantics, assign_map},
    {"gradient", {.input = false, .slice = true, .value = true}, Result::kSum, gradient_semantics, gradient_map},
    {"chain", {.steps = true}, Result::kNewTensor, chain_semantics, chain_map},
});
inline constexpr size_t kOpCount = kOps.size();
inline constexpr auto kOpNames = names_of_rows(kOps);

constexpr const OpRow& row_of(Op op) { return kOps[static_cast<size_t>(op)]; }
constexpr std::string_view name(Op op) { return row_of(op).name; }
constexpr bool has_input(Op op) { return row_of(op).arguments.input; }
constexpr bool has_value(Op op) { return row_of(op).arguments.value; }
constexpr bool has_steps(Op op) { return row_of(op).arguments.steps; }
constexpr bool has_slice(Op op) { return row_of(op).arguments.slice; }
constexpr bool has_scalar(Op op) { return row_of(op).arguments.scalar; }
constexpr bool is_in_place(Op op) { return row_of(op).result == Result::kInPlace; }
inline bool has_op(Dialect dialect, Op op) { return row_of(op).semantics(dialect) != nullptr; }

}  // namespace slicecheck::reference
