// A case: a call, the data to run it on, and perhaps an answer from outside.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/call.h"
#include "reference/dialects.h"
#include "reference/ruling.h"

namespace slicecheck {

using reference::Call;
using reference::Cut;
using reference::Dialect;
using reference::Dtype;
using reference::Element;
using reference::Ints;
using reference::Item;
using reference::kDialectCount;
using reference::kDtypeCount;
using reference::Op;
using reference::Ruling;
using reference::Selection;
using reference::SliceArgs;
using reference::Validity;

using Bytes = std::vector<uint8_t>;
using DialectSet = std::bitset<kDialectCount>;
using DtypeSet = std::bitset<kDtypeCount>;

template <class Enum>
constexpr size_t ordinal(Enum value) {
  return static_cast<size_t>(value);
}

// Limits on a case from a file. Within them, no position or size overflows int64.
inline constexpr size_t kMaxRank = 16;
inline constexpr size_t kMaxEntries = 64;
inline constexpr size_t kMaxEarlierCalls = 4096;
inline constexpr int64_t kMaxTensorBytes = int64_t{1} << 31;
inline constexpr int64_t kMaxViewStride = int64_t{1} << 30;

// What a seed stands for. Random bits tell elements apart, and never hold the values that real tensors are full of.
enum class Values : uint8_t { kBits, kPlain, kZeros };
inline constexpr std::array<std::string_view, 3> kValuesNames{"bits", "plain", "zeros"};

struct Data {
  uint64_t seed = 0;
  std::optional<Bytes> bytes;  // the tensor's elements, row-major
  Values values = Values::kBits;
  bool operator==(const Data&) const = default;

  // What still applies to another shape or dtype.
  Data seeded() const { return {seed, {}, values}; }
};

// An error, a slice's shape with or without its take, or a fill's element.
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

// The part of the space of cases that a run covers.
struct Scope {
  std::optional<Op> op;
  DialectSet dialects = DialectSet().set();
  DtypeSet dtypes = DtypeSet().set();

  bool holds(const Call& call) const {
    return op.value_or(call.op) == call.op && dialects[ordinal(call.dialect)] && dtypes[ordinal(call.dtype)];
  }
};

}  // namespace slicecheck
