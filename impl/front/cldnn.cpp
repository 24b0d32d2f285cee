// cldnn: four axes, bounds taken as they are, and a padded output buffer.
#include "impl/front/builder.h"

namespace slicecheck::impl {
namespace {

bool flag(Ints mask, size_t entry) { return entry < mask.size() && mask[entry] != 0; }

Status resolve_reshape(Ints shape, Ints new_axis, Region& region) {
  RegionBuilder builder(region);
  while (region.output_rank < 4) {
    if (flag(new_axis, region.output_rank)) {
      builder.insert();
    } else {
      builder.keep_whole(shape[region.rank]);
    }
  }
  while (region.rank < 4) {
    if (shape[region.rank] != 1) return {"cldnn.new-axis-drop: a new axis would drop a dimension other than 1"};
    builder.drop(0);
  }
  return {};
}

}  // namespace

Status resolve_cldnn(Ints shape, const Lists& lists, const Masks<Ints>& masks, Region& region) {
  if (const Status status = check_parallel(shape, lists, true); !status.ok()) return status;
  if (shape.size() != 4 || lists.begin.size() != 4) return {"cldnn.rank: only rank 4 is supported"};
  if (std::ranges::any_of(masks.new_axis, [](int64_t entry) { return entry != 0; })) {
    return resolve_reshape(shape, masks.new_axis, region);
  }

  RegionBuilder builder(region);
  for (size_t i = 0; i < 4; ++i) {
    const int64_t first = flag(masks.begin, i) ? 0 : lists.begin[i];
    const int64_t limit = flag(masks.end, i) ? shape[i] : lists.end[i];
    if (step_of(lists, i) == 0) return {"cldnn.zero-stride: a stride cannot be 0"};
    if (first < 0 || first >= shape[i] || limit < 0 || limit > shape[i])
      return {"cldnn.range: a bound is outside its axis"};
    if (flag(masks.shrink, i)) {
      builder.drop(first);
    } else {
      builder.keep(Run::between(first, limit, step_of(lists, i)));
    }
  }
  return {};
}

Status pad_cldnn(const Region& region, Ints lower, Ints upper, PaddedBuffer& buffer) {
  if (region.output_rank != 4 || lower.size() != 4 || upper.size() != 4)
    return {"cldnn.padding-rank: padding needs rank 4"};
  int64_t pitch = 1;
  buffer.offset_elements = 0;
  for (int axis = 3; axis >= 0; --axis) {
    if (!is_int32(lower[axis]) || !is_int32(upper[axis])) return {"common.int32: a padding needs more than 32 bits"};
    const auto before = static_cast<int64_t>(magnitude(lower[axis])),
               after = static_cast<int64_t>(magnitude(upper[axis]));
    buffer.shape[axis] = before + region.output_sizes[axis] + after;
    buffer.strides_elements[axis] = pitch;
    int64_t outer_pitch = 0;
    if (__builtin_mul_overflow(pitch, buffer.shape[axis], &outer_pitch)) return {"the padded buffer is too large"};
    buffer.offset_elements += before * pitch;
    pitch = outer_pitch;
  }
  return {};
}

}  // namespace slicecheck::impl
