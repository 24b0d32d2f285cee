// The descriptor, and its conversion to and from the C struct.
#include <slicecheck/systems/cldnn.h>

#include <algorithm>
#include <utility>

#include "impl/systems/operands.h"

namespace slicecheck::systems::cldnn {
namespace {

PrimitiveId id_from(const char* text) {
  if (text == nullptr) reject("an id is null");
  return text;
}

Mask mask_from(slicecheck_cldnn_mask mask) {
  if (mask.data == nullptr && mask.size > 0) reject("a mask has a size and no data");
  return {mask.data, mask.data + mask.size};
}

Padding padding_from(const slicecheck_cldnn_padding& padding) {
  return {std::to_array(padding.lower), std::to_array(padding.upper), padding.filling_value};
}

const char* to_c(const PrimitiveId& id) {
  if (id.find('\0') != PrimitiveId::npos) reject("an id holds a null character, at which C would cut it short");
  return id.c_str();
}

slicecheck_cldnn_mask to_c(const Mask& mask) { return {mask.data(), mask.size()}; }

slicecheck_cldnn_padding to_c(const Padding& padding) {
  slicecheck_cldnn_padding plain{.filling_value = padding.filling_value};
  std::ranges::copy(padding.lower, plain.lower);
  std::ranges::copy(padding.upper, plain.upper);
  return plain;
}

}  // namespace

StridedSlice::StridedSlice(PrimitiveId id, PrimitiveId input, PrimitiveId begin_id, PrimitiveId end_id,
                           PrimitiveId strides_id, Mask begin_mask, Mask end_mask, Mask new_axis_mask,
                           Mask shrink_axis_mask, const Padding& output_padding)
    : id(std::move(id)),
      input(std::move(input)),
      begin_id(std::move(begin_id)),
      end_id(std::move(end_id)),
      strides_id(std::move(strides_id)),
      begin_mask(std::move(begin_mask)),
      end_mask(std::move(end_mask)),
      new_axis_mask(std::move(new_axis_mask)),
      shrink_axis_mask(std::move(shrink_axis_mask)),
      output_padding(output_padding) {}

StridedSlice::StridedSlice(const slicecheck_cldnn_strided_slice_desc& desc)
    : StridedSlice(id_from(desc.id), id_from(desc.input), id_from(desc.begin_id), id_from(desc.end_id),
                   id_from(desc.strides_id), mask_from(desc.begin_mask), mask_from(desc.end_mask),
                   mask_from(desc.new_axis_mask), mask_from(desc.shrink_axis_mask), padding_from(desc.output_padding)) {
}

slicecheck_cldnn_strided_slice_desc StridedSlice::to_desc() const& {
  return {to_c(id),         to_c(input),    to_c(begin_id),      to_c(end_id),           to_c(strides_id),
          to_c(begin_mask), to_c(end_mask), to_c(new_axis_mask), to_c(shrink_axis_mask), to_c(output_padding)};
}

}  // namespace slicecheck::systems::cldnn
