// Compute Library's NEStridedSliceKernel (20.02.1).
#include <algorithm>

#include "reference/dialects.h"
#include "reference/layout.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {
namespace {

Cut cut_dimension(const SliceArgs& args, size_t entry, int64_t size, int64_t stride) {
  const bool forward = stride > 0;
  Wide start = 0, end = size;  // acl.short-lists: with no entry, the mask's bit is not read either
  if (entry < args.begin.size()) {
    start = std::clamp<Wide>(wrap(args.begin[entry], size), 0, size - 1);        // acl.start-clamp
    if (bit(args.mask_bits[kBeginMask], entry)) start = forward ? 0 : size - 1;  // acl.masks
  }
  if (entry < args.end.size()) {
    end = std::clamp<Wide>(wrap(args.end[entry], size), forward ? 0 : -1, forward ? size : size - 1);
    if (bit(args.mask_bits[kEndMask], entry)) end = forward ? size : -1;
  }
  if (bit(args.mask_bits[kShrinkMask], entry)) return Cut::pick(static_cast<int64_t>(start));  // acl.shrink
  return walk(start, end, stride);
}

}  // namespace

Ruling slice_acl(const Call& call) {
  const SliceArgs& args = call.slice;
  const Ints& shape = call.shape;
  if (shape.empty() || element_count(shape) == 0)
    return unspecified("acl.no-input", "the input has rank 0 or is empty");
  size_t rank = shape.size();
  while (rank > 1 && shape[shape.size() - rank] == 1) --rank;  // acl.leading-ones

  const size_t strides = args.strides ? args.strides->size() : 0;
  const auto stride = [&](size_t entry) { return entry < strides ? stride_at(args, entry) : 1; };
  if (rank > 4) return invalid("acl.rank", "the rank is above 4");
  if (std::max({args.begin.size(), args.end.size(), strides}) > rank) {
    return invalid("acl.entries", "a list is longer than the rank");
  }
  if (!std::ranges::all_of(args.mask_bits, fits_int32)) return invalid("acl.mask-width", "a mask does not fit int32");

  Ruling ruling{.selection = Selection(shape.size(), Cut::pick(0))};
  size_t kept = 0;
  bool shifted_stride = false;
  for (size_t entry = 0; entry < rank; ++entry) {
    if (stride(entry) == 0) return invalid("acl.zero-stride", "a stride is 0");
    const size_t axis = shape.size() - 1 - entry;  // acl.innermost-first
    const Cut& cut = ruling.selection[axis] = cut_dimension(args, entry, shape[axis], stride(entry));
    if (cut.count == 0) return invalid("acl.empty-output", "the output is empty");
    if (cut.kind == Cut::Kind::kRange) shifted_stride |= stride(kept++) != stride(entry);
  }
  if (kept == 0) return unspecified("acl.shrink-all", "every dimension is shrunk");
  if (shifted_stride)
    ruling.dispute("acl.stride-after-shrink", "after a shrink the code sizes by another axis's stride");

  for (Cut& cut : ruling.selection) {  // acl.leading-ones, of the output
    if (cut.kind == Cut::Kind::kPick) continue;
    if (cut.count > 1 || kept-- == 1) break;
    cut = Cut::pick(cut.start);
  }
  return ruling;
}

}  // namespace slicecheck::reference
