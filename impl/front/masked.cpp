// tf, cann and openvino: three lists under five masks.
#include <bit>
#include <utility>

#include "impl/front/subscripts.h"

namespace slicecheck::impl {
namespace {

enum class Flavour : uint8_t { kTensorFlow, kOpenVino };

Status resolve_masked(Ints shape, const Lists& lists, Masks<int64_t> masks, Flavour flavour, Region& region) {
  masks.new_axis &= ~masks.ellipsis;
  masks.shrink &= ~(masks.ellipsis | masks.new_axis);
  std::array<Subscript, kMaxEntries> index;
  for (size_t i = 0; i < lists.begin.size(); ++i) {
    Subscript& item = index[i];
    item = {Subscript::Kind::kSlice, !has_bit(masks.begin, i), !has_bit(masks.end, i), lists.begin[i], lists.end[i],
            step_of(lists, i)};
    if (has_bit(masks.ellipsis, i)) item.kind = Subscript::Kind::kEllipsis;
    if (has_bit(masks.new_axis, i)) item.kind = Subscript::Kind::kNone;
    if (has_bit(masks.shrink, i)) {
      if (flavour == Flavour::kTensorFlow && item.step <= 0)
        return {"tf.shrink-stride: a shrink needs a positive stride"};
      item.kind = Subscript::Kind::kInteger;
    }
  }
  return resolve_subscripts<Subscript>(shape, {index.data(), lists.begin.size()},
                                       flavour == Flavour::kOpenVino ? 0 : -1, region);
}

bool pack(Ints flags, int64_t& mask) {
  uint64_t bits = 0;
  for (size_t i = 0; i < flags.size(); ++i) {
    if ((flags[i] & ~int64_t{1}) != 0) return false;
    if (i < kMaxEntries) bits |= static_cast<uint64_t>(flags[i]) << i;
  }
  mask = static_cast<int64_t>(bits);
  return true;
}

}  // namespace

Status resolve_tf(Ints shape, const Lists& lists, const Masks<int64_t>& masks, Region& region) {
  if (const Status status = check_parallel(shape, lists, lists.int32); !status.ok()) return status;
  if (lists.begin.size() >= 32) return {"tf.entries: at most 31 entries are allowed"};
  for (const int64_t mask : {masks.begin, masks.end, masks.ellipsis, masks.new_axis, masks.shrink}) {
    if (!is_int32(mask)) return {"tf.mask-width: a mask needs more than 32 bits"};
  }
  const auto ellipsis = static_cast<uint32_t>(masks.ellipsis);
  if ((ellipsis & (ellipsis - 1)) != 0) return {"tf.two-ellipses: only one ellipsis is allowed"};
  return resolve_masked(shape, lists, masks, Flavour::kTensorFlow, region);
}

Status resolve_cann(Ints shape, const Lists& lists, const Masks<int64_t>& masks, Region& region) {
  if (const Status status = check_parallel(shape, lists, lists.int32); !status.ok()) return status;
  if (masks.ellipsis != 0 && !std::has_single_bit(static_cast<uint64_t>(masks.ellipsis))) {
    return {"cann.two-ellipses: only one ellipsis is allowed"};
  }
  const Ints axes = lists.axes.value_or(Ints{});
  const size_t rank = shape.size();
  if (lists.begin.size() > (axes.empty() ? rank : axes.size())) return {"cann.entries: an entry has no axis"};

  std::array<int64_t, kMaxRank> begin{}, end{}, steps{};
  std::ranges::copy(shape, end.begin());
  steps.fill(1);
  uint32_t seen = 0;
  for (size_t i = 0; i < std::max(axes.size(), lists.begin.size()); ++i) {
    const size_t axis = axes.empty() ? i : static_cast<size_t>(from_back(axes[i], std::ssize(shape)));
    if (axis >= rank) return {"cann.axis-range: an axis is out of bounds"};
    if (has_bit(std::exchange(seen, seen | 1U << axis), axis)) return {"cann.axis-twice: an axis is repeated"};
    if (i < lists.begin.size()) {
      begin[axis] = lists.begin[i];
      end[axis] = lists.end[i];
      steps[axis] = step_of(lists, i);
    }
  }
  const Lists full{{begin.data(), rank}, {end.data(), rank}, Ints{steps.data(), rank}};
  return resolve_masked(shape, full, masks, Flavour::kTensorFlow, region);
}

Status resolve_openvino(Ints shape, const Lists& lists, const Masks<Ints>& masks, Region& region) {
  if (const Status status = check_parallel(shape, lists, lists.int32); !status.ok()) return status;
  Masks<int64_t> bits;
  if (!pack(masks.begin, bits.begin) || !pack(masks.end, bits.end) || !pack(masks.ellipsis, bits.ellipsis) ||
      !pack(masks.new_axis, bits.new_axis) || !pack(masks.shrink, bits.shrink)) {
    return {"openvino.mask-entry: a mask holds only 0 and 1"};
  }
  if (std::popcount(static_cast<uint64_t>(bits.ellipsis)) > 1) {
    return {"numpy.two-ellipses: only one ellipsis is allowed"};
  }
  return resolve_masked(shape, lists, bits, Flavour::kOpenVino, region);
}

}  // namespace slicecheck::impl
