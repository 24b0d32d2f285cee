// TensorFlow's StridedSlice, as its kernel behaves.
#include <algorithm>
#include <bit>

#include "reference/dialects.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {

Ruling apply_tf_lists(const Ints& shape, const SliceArgs& args, Trace trace) {
  Index index(args.begin.size());
  bool hidden_zero_stride = false, masked_pick = false;
  for (size_t i = 0; i < index.size(); ++i) {
    index[i] = masked_item(args, args.mask_bits, i, trace);
    const bool pick = index[i].kind == Item::Kind::kPick;
    if (pick && stride_at(args, i) <= 0) {
      Ruling ruling = invalid("tf.shrink-stride", "the stride of a shrink is not positive");
      ruling.disputed = true;  // the API text says that a shrink ignores its stride
      return ruling;
    }
    hidden_zero_stride |= stride_at(args, i) == 0;
    masked_pick |= pick && bit(args.mask_bits[kBeginMask], i);
  }
  for (const int64_t mask : args.mask_bits)
    trace.note(mask >> index.size() != 0, {"tf.surplus-bits", "mask bits past the entries are ignored"});
  Ruling ruling = apply_index(shape, index, trace);
  if (hidden_zero_stride) ruling.dispute("tf.unused-stride", "the kernel allows stride 0 on an ellipsis or a new axis");
  if (masked_pick) ruling.dispute("tf.masked-shrink", "the kernel takes begin on a shrink, whatever begin_mask says");
  return ruling;
}

namespace {

Ruling resolve_tf(const Call& call, Trace trace) {
  const SliceArgs& args = call.slice;
  if (!same_lengths(args)) return invalid("tf.lengths", "begin, end and strides differ in length");
  if (args.begin.size() > 31) return invalid("tf.entries", "there are more than 31 entries");
  if (!std::ranges::all_of(args.mask_bits, fits_int32)) return invalid("tf.mask-width", "a mask does not fit int32");
  if (std::popcount(static_cast<uint32_t>(args.mask_bits[kEllipsisMask])) > 1) {
    return invalid("tf.two-ellipses", "ellipsis_mask has more than one bit");
  }
  return apply_tf_lists(call.shape, args, trace);
}

}  // namespace

const Semantics kTfSlice{
    resolve_tf,
    {"common.dtype", "common.int32", "numpy.pick-range", "numpy.too-many", "numpy.zero-step", "tf.entries",
     "tf.lengths", "tf.mask-width", "tf.masked-shrink", "tf.shrink-stride", "tf.two-ellipses", "tf.unused-stride"}};

}  // namespace slicecheck::reference
