// CANN's StridedSliceV2: the entries are spread over full-length lists by `axes`, and TensorFlow's rules apply to
// those.
#include <algorithm>
#include <bit>

#include "reference/dialects.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {
namespace {

Ruling resolve_cann(const Call& call, Trace trace) {
  const SliceArgs& args = call.slice;
  const size_t rank = call.shape.size(), entries = args.begin.size();
  const bool has_axes = args.axes && !args.axes->empty();
  trace.note(!has_axes, {"cann.default-axes", "absent or empty axes is 0, 1, 2..."});
  if (rank == 0 || rank > 8) return unspecified("cann.rank", "the input's rank is not 1 to 8");
  if (!same_lengths(args)) return invalid("cann.lengths", "begin, end and strides differ in length");
  if (std::popcount(static_cast<uint64_t>(args.mask_bits[kEllipsisMask])) > 1) {
    return invalid("cann.two-ellipses", "ellipsis_mask has more than one bit");
  }
  if (entries > rank || (has_axes && entries > args.axes->size())) {
    return unspecified("cann.entries", "there are more entries than dimensions, or than axes names");
  }

  trace.note(args.mask_bits != decltype(args.mask_bits){},
             {"cann.mask-position", "mask bit k belongs to position k of lists as long as the rank, not to entry k"});
  SliceArgs full{.begin = Ints(rank, 0), .end = call.shape, .strides = Ints(rank, 1), .mask_bits = args.mask_bits};
  std::array<bool, 8> named{};
  for (size_t i = 0; i < (has_axes ? args.axes->size() : entries); ++i) {
    const Wide wrapped = has_axes ? wrap((*args.axes)[i], std::ssize(call.shape)) : i;
    if (wrapped < 0 || wrapped >= rank) return invalid("cann.axis-range", "an axis is outside [-rank, rank)");
    const auto axis = static_cast<size_t>(wrapped);
    if (std::exchange(named[axis], true)) return invalid("cann.axis-twice", "an axis is named twice");
    trace.note(i >= entries, {"cann.surplus-axes", "entries of axes past begin are checked and have no effect"});
    if (i >= entries) continue;
    full.begin[axis] = args.begin[i];
    full.end[axis] = args.end[i];
    (*full.strides)[axis] = stride_at(args, i);
  }

  for (size_t k = 0; k < rank; ++k) {
    if (!bit(args.mask_bits[kEllipsisMask], k) && !bit(args.mask_bits[kNewAxisMask], k)) continue;
    if (entries < rank) return unspecified("cann.short-lists", "an ellipsis or new axis shifts the default entries");
    if (stride_at(full, k) == 0) return unspecified("cann.unused-stride", "an ellipsis or new axis has stride 0");
  }

  Ruling ruling = apply_tf_lists(call.shape, full, trace);
  ruling.disputed = false;  // those disputes are with TensorFlow's API text
  if (ruling.valid()) ruling.rule = {};
  if (std::ranges::count_if(ruling.selection, [](const Cut& cut) { return cut.kind != Cut::Kind::kPick; }) > 8) {
    return unspecified("cann.output-rank", "the output's rank is above 8");
  }
  return ruling;
}

}  // namespace

const Semantics kCannSlice{resolve_cann,
                           {"cann.axis-range", "cann.axis-twice", "cann.entries", "cann.lengths", "cann.output-rank",
                            "cann.rank", "cann.short-lists", "cann.two-ellipses", "cann.unused-stride", "common.int32",
                            "numpy.pick-range", "numpy.zero-step", "tf.shrink-stride"}};

}  // namespace slicecheck::reference
