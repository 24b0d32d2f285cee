// Compute Library's NEStridedSliceKernel (20.02.1).
#include <algorithm>

#include "reference/dialects.h"
#include "reference/layout.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {
namespace {

constexpr Rule kLeadingOnes{"acl.leading-ones",
                            "leading sizes of 1 are dropped from the input and the output, down to rank 1"};

Cut cut_dimension(const SliceArgs& args, size_t entry, int64_t size, int64_t stride, Trace trace) {
  const bool forward = stride > 0, has_start = entry < args.begin.size(), has_end = entry < args.end.size();
  const bool open_start = has_start && bit(args.mask_bits[kBeginMask], entry),
             open_end = has_end && bit(args.mask_bits[kEndMask], entry),
             shrink = bit(args.mask_bits[kShrinkMask], entry);
  Wide start = 0, end = size;
  if (has_start) start = std::clamp<Wide>(wrap(args.begin[entry], size), 0, size - 1);
  if (has_end) end = std::clamp<Wide>(wrap(args.end[entry], size), forward ? 0 : -1, forward ? size : size - 1);
  trace.note((has_start && !open_start && start != args.begin[entry]) ||
                 (has_end && !open_end && !shrink && end != args.end[entry]),
             {"acl.start-clamp",
              "a negative start has the size added, and is clamped to [0, size - 1]; an end is as in NumPy"});
  if (open_start) start = forward ? 0 : size - 1;
  if (open_end) end = forward ? size : -1;
  trace.note(open_start || open_end, {"acl.masks", "a mask bit makes its bound open"});
  trace.note(!has_start || !has_end || !args.strides || entry >= args.strides->size(),
             {"acl.short-lists", "a missing entry is start 0, end size or stride 1, and its mask bit is ignored"});
  trace.note(shrink, {"acl.shrink", "a shrink picks the start, whatever the end and the stride's sign"});
  return shrink ? Cut::pick(static_cast<int64_t>(start)) : walk(start, end, stride);
}

Ruling resolve_acl(const Call& call, Trace trace) {
  const SliceArgs& args = call.slice;
  const Ints& shape = call.shape;
  if (shape.empty() || element_count(shape) == 0)
    return unspecified("acl.no-input", "the input has rank 0 or is empty");
  size_t rank = shape.size();
  while (rank > 1 && shape[shape.size() - rank] == 1) --rank;
  trace.note(true, {"acl.innermost-first", "entry 0 and bit 0 are the last axis of the shape"});
  trace.note(rank < shape.size(), kLeadingOnes);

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
    const size_t axis = shape.size() - 1 - entry;
    const Cut& cut = ruling.selection[axis] = cut_dimension(args, entry, shape[axis], stride(entry), trace);
    if (cut.count == 0) return invalid("acl.empty-output", "the output is empty");
    if (cut.kind == Cut::Kind::kRange) shifted_stride |= stride(kept++) != stride(entry);
  }
  if (kept == 0) return unspecified("acl.shrink-all", "every dimension is shrunk");
  if (shifted_stride)
    ruling.dispute("acl.stride-after-shrink", "after a shrink the code sizes by another axis's stride");

  for (Cut& cut : ruling.selection) {
    if (cut.kind == Cut::Kind::kPick) continue;
    if (cut.count > 1 || kept-- == 1) break;
    trace.note(true, kLeadingOnes);
    cut = Cut::pick(cut.start);
  }
  return ruling;
}

}  // namespace

const Semantics kAclSlice{
    resolve_acl,
    {"acl.empty-output", "acl.entries", "acl.mask-width", "acl.no-input", "acl.rank", "acl.shrink-all",
     "acl.stride-after-shrink", "acl.zero-stride", "common.dtype", "common.int32"}};

}  // namespace slicecheck::reference
