// A case: a call, the data to run it on, and perhaps an answer from outside.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/reference.h"

namespace slicecheck {

using reference::Call;
using reference::Cut;
using reference::Dialect;
using reference::Dtype;
using reference::Element;
using reference::element_count;
using reference::Index;
using reference::Inputs;
using reference::Ints;
using reference::Item;
using reference::kDialectCount;
using reference::kDtypeCount;
using reference::kOpCount;
using reference::least_offset;
using reference::Op;
using reference::Ruling;
using reference::Selection;
using reference::SliceArgs;
using reference::Step;
using reference::Validity;

using Bytes = std::vector<uint8_t>;
using DialectSet = std::bitset<kDialectCount>;
using DtypeSet = std::bitset<kDtypeCount>;

template <class Enum>
constexpr size_t ordinal(Enum value) {
  return static_cast<size_t>(value);
}

template <class Enum, size_t kCount>
std::vector<Enum> members_of(const std::bitset<kCount>& set) {
  std::vector<Enum> members;
  for (size_t i = 0; i < kCount; ++i) {
    if (set[i]) members.push_back(static_cast<Enum>(i));
  }
  return members;
}
inline std::vector<Op> all_ops() { return members_of<Op>(~std::bitset<kOpCount>()); }
inline std::vector<Dialect> dialects_in(const DialectSet& set = ~DialectSet()) { return members_of<Dialect>(set); }
inline std::vector<Dtype> dtypes_in(const DtypeSet& set = ~DtypeSet()) { return members_of<Dtype>(set); }

inline DialectSet dialects_with(Op op) {
  DialectSet set;
  for (const Dialect dialect : dialects_in()) set[ordinal(dialect)] = has_op(dialect, op);
  return set;
}

template <class Enum>
std::string names_text(const std::vector<Enum>& members, std::string_view between = ", ") {
  std::string text;
  for (const Enum member : members) text.append(text.empty() ? "" : between).append(name(member));
  return text;
}

// Limits on a case from a file. Within them, no position or size overflows int64.
inline constexpr size_t kMaxRank = 16;
inline constexpr size_t kMaxEntries = 64;
inline constexpr size_t kMaxSteps = 8;
inline constexpr size_t kMaxEarlierCalls = 4096;
inline constexpr int64_t kMaxTensorBytes = int64_t{1} << 31;  // but for an input that is sparse
inline constexpr int64_t kMaxSparseBytes = int64_t{1} << 40;
inline constexpr int64_t kMaxViewStride = kMaxSparseBytes;
inline constexpr int64_t kMaxCount = int64_t{1} << 30;  // of a padding or a step's number, and an empty view's stride

// What a seed stands for. Random bits tell elements apart, and never hold the values that real tensors are full of.
enum class Values : uint8_t { kBits, kPlain, kZeros, kRuns };
inline constexpr std::array<std::string_view, 4> kValuesNames{"bits", "plain", "zeros", "runs"};

struct Data {
  uint64_t seed = 0;
  std::optional<Bytes> bytes;  // the tensor's elements, row-major
  Values values = Values::kBits;
  std::optional<Bytes> value_bytes;  // the same as `bytes`, for the value of an assignment or a gradient
  bool operator==(const Data&) const = default;

  bool is_given() const { return bytes || value_bytes; }
  // What still applies to another shape or dtype.
  Data seeded() const { return {seed, {}, values}; }
};

// An error, a result's shape with or without its take, or a fill's element.
struct Expect {
  bool error = false;
  Ints shape;
  std::optional<Ints> take;
  Element element{};
  bool operator==(const Expect&) const = default;
};

// What a file says about a case, which the harness only carries along.
struct Labels {
  std::string id, note, source;
  std::string other_keys;  // a JSON object, or empty
  bool operator==(const Labels&) const = default;
};

struct Case {
  Call call;
  Data data;
  std::optional<Expect> expect;
  std::optional<Labels> labels;
  std::vector<Case> earlier;  // calls to make first, in a fresh process; they have none of their own
  bool operator==(const Case&) const = default;
};

// A case with an answer from outside is never unspecified.
inline Validity validity_of(const Case& c, const Ruling& ruling) {
  if (!c.expect) return ruling.validity;
  return c.expect->error ? Validity::kInvalid : Validity::kValid;
}

// Calls visit(arguments) for each slice that the call spells out.
template <class AnyCall, class Visit>
void for_each_slice(AnyCall& call, Visit visit) {
  if (has_slice(call.op)) visit(call.slice);
  for (auto& step : call.steps) {
    for (auto& args : step.slices) visit(args);
  }
}

// Calls visit(cut) for each cut of the call's slices.
template <class Visit>
void for_each_cut(const Ruling& ruling, Visit visit) {
  for (const Cut& cut : ruling.selection) visit(cut);
  for (const reference::StepAnswer& step : ruling.steps) {
    for (const Selection& selection : step.selections) {
      for (const Cut& cut : selection) visit(cut);
    }
  }
}

// The shape that a chain has before this step, or after all that are valid.
inline const Ints& shape_before(const Call& call, const Ruling& ruling, size_t step = SIZE_MAX) {
  step = std::min(step, ruling.steps.size());
  return step == 0 ? call.shape : ruling.steps[step - 1].shape;
}

// Of the smallest buffer that holds the tensor.
inline int64_t buffer_elements(const Ints& shape, const std::optional<reference::View>& view) {
  return view ? buffer_elements(layout_of(shape, view)) : element_count(shape);
}

// Of the largest tensor or buffer that the call has.
inline int64_t largest_elements(const Call& call) {
  int64_t most = std::max(element_count(call.shape), element_count(call.value.shape));
  if (call.view) most = std::max(most, buffer_elements(call.shape, call.view));
  if (call.value.view) most = std::max(most, buffer_elements(call.value.shape, call.value.view));
  if (!has_steps(call.op)) return most;
  for (const reference::StepAnswer& step : reference::resolve(call).steps)
    most = std::max(most, element_count(step.shape));
  return most;
}

// In such a call a position is an element's number in `take`.
inline Call without_views(Call call) {
  call.view.reset();
  call.value.view.reset();
  return call;
}

// The part of the space of cases that a run covers.
struct Scope {
  std::optional<Op> op;
  DialectSet dialects = DialectSet().set();
  DtypeSet dtypes = DtypeSet().set();

  bool holds(Op other) const { return op.value_or(other) == other; }
  bool holds(const Call& call) const {
    return holds(call.op) && dialects[ordinal(call.dialect)] && dtypes[ordinal(call.dtype)];
  }
};

}  // namespace slicecheck
