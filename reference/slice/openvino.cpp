// OpenVINO's StridedSlice-1, as the library behaves: TensorFlow's rules with masks as lists.
#include <algorithm>

#include "reference/dialects.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {
namespace {

Ruling resolve_openvino(const Call& call, Trace trace) {
  const SliceArgs& args = call.slice;
  const auto& masks = args.mask_lists;
  if (!same_lengths(args)) return invalid("openvino.lengths", "begin, end and strides differ in length");
  for (const Ints& mask : masks) {
    trace.note(!mask.empty() && mask.size() != args.begin.size(),
               {"openvino.short-masks", "a short mask is padded with 0; entries past begin are ignored"});
    if (std::ranges::any_of(mask, [](int64_t entry) { return entry != 0 && entry != 1; })) {
      return invalid("openvino.mask-entry", "a mask entry is not 0 or 1");
    }
  }
  if (std::ranges::count(masks[kEllipsisMask], 1) > 1) {  // past the entries too
    return invalid("numpy.two-ellipses", "there is more than one ellipsis");
  }

  Index index(args.begin.size());
  bool against_text = false;
  for (size_t i = 0; i < index.size(); ++i) {
    const Item& item = index[i] = masked_item(args, masks, i, trace);
    trace.note(item.kind == Item::Kind::kPick && stride_at(args, i) != 1,
               {"openvino.shrink-stride", "a shrink ignores its stride, even 0"});
    if (item.kind == Item::Kind::kEllipsis && (bit(masks[kNewAxisMask], i) || bit(masks[kShrinkMask], i))) {
      return unspecified("openvino.shared-ellipsis", "an ellipsis shares its entry with a new axis or a shrink");
    }
    if (item.kind == Item::Kind::kPick && bit(masks[kBeginMask], i)) {
      return unspecified("openvino.masked-shrink", "begin_mask is set on a shrink");
    }
    if (item.kind == Item::Kind::kRange) against_text |= item.end ? item.begin == item.end : item.step < 0;
    if (item.kind == Item::Kind::kPick)
      against_text |= args.end[i] != args.begin[i] && args.end[i] != Wide{args.begin[i]} + 1;
  }
  static constexpr Rule kEarly{"openvino.early-begin", "a backward begin before the axis is clamped to 0"};
  Ruling ruling = apply_index(call.shape, index, trace, &kEarly);
  if (against_text) {
    ruling.dispute("openvino.library", "the library rules on begin == end, a masked backward end and a shrink's end");
  }
  return ruling;
}

}  // namespace

const Semantics kOpenvinoSlice{resolve_openvino,
                               {"common.dtype", "common.int32", "numpy.pick-range", "numpy.too-many",
                                "numpy.two-ellipses", "numpy.zero-step", "openvino.lengths", "openvino.library",
                                "openvino.mask-entry", "openvino.masked-shrink", "openvino.shared-ellipsis"}};

}  // namespace slicecheck::reference
