// clDNN's strided_slice, as the header of 2019 R1 reads. It neither wraps nor clamps.
#include <algorithm>
#include <cstdlib>

#include "reference/dialects.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {
namespace {

constexpr size_t kRank = 4;

bool any_set(const Ints& mask) { return std::ranges::count(mask, 1) > 0; }

// Each 1 inserts an axis and pushes the last one out. The lists are not read.
Ruling reshape(const Ints& shape, const Ints& mask) {
  if (!std::equal(mask.begin(), mask.end(), mask.rbegin())) {
    return unspecified("cldnn.new-axis-order", "new_axis_mask is not a palindrome, and the code reads it backwards");
  }
  Ruling ruling;
  auto size = shape.begin();
  for (size_t i = 0; i < kRank; ++i) ruling.selection.push_back(bit(mask, i) ? Cut::new_axis() : Cut::whole(*size++));
  for (; size != shape.end(); ++size) {
    if (*size != 1) return unspecified("cldnn.new-axis-drop", "a new axis has no trailing 1 to drop");
    ruling.selection.push_back(Cut::pick(0));
  }
  return ruling;
}

Ruling slice_axes(const Ints& shape, const SliceArgs& args, Trace trace) {
  Ruling ruling;
  ruling.selection.reserve(kRank);
  for (size_t i = 0; i < kRank; ++i) {
    if (stride_at(args, i) == 0) return invalid("cldnn.zero-stride", "a stride is 0");
  }
  for (size_t i = 0; i < kRank; ++i) {
    const int64_t size = shape[i], stride = stride_at(args, i);
    const bool open_begin = bit(args.mask_lists[kBeginMask], i), open_end = bit(args.mask_lists[kEndMask], i);
    const bool shrink = bit(args.mask_lists[kShrinkMask], i);
    if (stride < 0 && (open_begin || open_end))
      return unspecified("cldnn.masked-backward", "a backward bound is masked");
    if (shrink && open_begin) return unspecified("cldnn.masked-shrink", "begin_mask is set on a shrink");
    const int64_t begin = open_begin ? 0 : args.begin[i], end = open_end ? size : args.end[i];
    trace.note(open_end, {"cldnn.end-mask", "a masked end is the axis's size"});
    const bool inside = stride > 0 ? 0 <= begin && begin < end && end <= size : 0 <= end && end < begin && begin < size;
    if (!inside) return unspecified("cldnn.range", "a range is negative, past its axis or empty");
    ruling.selection.push_back(shrink ? Cut::pick(begin) : walk(begin, end, stride));
    if (open_begin) ruling.dispute("cldnn.begin-mask", "by the header a masked begin is 0; the code makes it the size");
    if (shrink) ruling.dispute("cldnn.shrink", "by the header a shrink drops its axis; the code ignores the mask");
  }
  return ruling;
}

Ruling resolve_cldnn(const Call& call, Trace trace) {
  const SliceArgs& args = call.slice;
  if (call.shape.size() != kRank || args.begin.size() != kRank || !same_lengths(args)) {
    return unspecified("cldnn.rank", "the rank or a list's length is not 4");
  }
  for (const Ints& mask : args.mask_lists) {
    for (size_t i = 0; i < mask.size(); ++i) {
      if (mask[i] != 0 && (mask[i] != 1 || i >= kRank))
        return unspecified("cldnn.mask", "a mask is not four 0s and 1s");
    }
  }
  const bool new_axis = any_set(args.mask_lists[kNewAxisMask]), shrink = any_set(args.mask_lists[kShrinkMask]);
  if (new_axis && shrink) return unspecified("cldnn.new-axis-shrink", "a reshape also has a shrink");

  trace.note(new_axis,
             {"cldnn.new-axis",
              "a new axis makes the call a reshape: the lists are ignored, and each one pushes out a trailing 1"});
  Ruling ruling = new_axis ? reshape(call.shape, args.mask_lists[kNewAxisMask]) : slice_axes(call.shape, args, trace);
  if (!ruling.valid() || !args.padding) return ruling;
  if (shrink || args.padding->lower.size() != kRank || args.padding->upper.size() != kRank) {
    return unspecified("cldnn.padding-rank", "the padding or the padded output does not have rank 4");
  }
  trace.note(true,
             {"cldnn.padding",
              "the output's buffer grows by the sizes of lower and upper; with fill 0 the border must not be written"});
  ruling.padding.fill = args.padding->fill;
  for (size_t i = 0; i < kRank; ++i) {
    ruling.padding.lower.push_back(std::abs(args.padding->lower[i]));
    ruling.padding.upper.push_back(std::abs(args.padding->upper[i]));
  }
  return ruling;
}

}  // namespace

const Semantics kCldnnSlice{
    resolve_cldnn,
    {"cldnn.begin-mask", "cldnn.mask", "cldnn.masked-backward", "cldnn.masked-shrink", "cldnn.new-axis-drop",
     "cldnn.new-axis-order", "cldnn.new-axis-shrink", "cldnn.padding-rank", "cldnn.range", "cldnn.rank", "cldnn.shrink",
     "cldnn.zero-stride", "common.dtype", "common.int32"}};

}  // namespace slicecheck::reference
