// The table of operations.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "reference/layout.h"
#include "reference/trace.h"

namespace slicecheck::reference {

// What a valid call computes: each element of its result is an element of the input's buffer, or a constant.
struct ElementMap {
  Ints shape;
  // One of these says which.
  std::optional<Layout> sources;
  std::optional<Ints> listed_sources;  // row-major, where no layout describes them
  std::optional<Element> constant;
};

// Which of a Call's members are its arguments. Code that handles one of them asks this, and not for the op.
struct Arguments {
  bool slice = false;   // `slice`, so that the ruling has a selection
  bool scalar = false;  // `fill`, so that the ruling has an element
};

enum class Result : uint8_t { kNewTensor, kInPlace };

struct OpRow {
  std::string_view name;
  Arguments arguments;
  Result result;
  const Semantics* (&semantics)(Dialect dialect);  // null if the dialect lacks the op
  ElementMap (&map)(const Layout& input, const Ruling& ruling);
};

const Semantics *slice_semantics(Dialect dialect), *fill_semantics(Dialect dialect);
ElementMap slice_map(const Layout& input, const Ruling& ruling), fill_map(const Layout& input, const Ruling& ruling);

// In the order of Op.
inline constexpr auto kOps = std::to_array<OpRow>({
    {"slice", {.slice = true}, Result::kNewTensor, slice_semantics, slice_map},
    {"fill", {.scalar = true}, Result::kInPlace, fill_semantics, fill_map},
});
inline constexpr size_t kOpCount = kOps.size();
inline constexpr auto kOpNames = names_of_rows(kOps);

constexpr const OpRow& row_of(Op op) { return kOps[static_cast<size_t>(op)]; }
constexpr std::string_view name(Op op) { return row_of(op).name; }
constexpr bool has_slice(Op op) { return row_of(op).arguments.slice; }
constexpr bool has_scalar(Op op) { return row_of(op).arguments.scalar; }
constexpr bool is_in_place(Op op) { return row_of(op).result == Result::kInPlace; }
inline bool has_op(Dialect dialect, Op op) { return row_of(op).semantics(dialect) != nullptr; }

}  // namespace slicecheck::reference
