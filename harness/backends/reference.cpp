// The reference as a backend, so that it too is held to outside answers.
#include "reference/reference.h"

#include <cstring>
#include <string>
#include <utility>

#include "harness/backends/support.h"
#include "reference/layout.h"

namespace slicecheck::backends {
namespace {

using reference::Call;
using reference::Ints;

Ints ints(IntSpan span) { return {span.begin(), span.end()}; }
std::optional<Ints> ints_if_given(slicecheck_list list) {
  return list.given != 0 ? std::optional(ints(span_of(list))) : std::nullopt;
}
std::optional<int64_t> number_if(int32_t given, int64_t number) {
  return given != 0 ? std::optional(number) : std::nullopt;
}

Call call_of(const slicecheck_call& abi, reference::Op op) {
  Call call{op, static_cast<reference::Dialect>(abi.dialect), static_cast<reference::Dtype>(abi.dtype),
            ints(shape_of(abi.tensor))};
  reference::View& view = call.view.emplace(reference::View{0, ints(strides_of(abi.tensor))});
  for (size_t axis = 0; axis < call.shape.size(); ++axis) {
    if (view.strides[axis] < 0 && call.shape[axis] > 0) view.offset -= (call.shape[axis] - 1) * view.strides[axis];
  }
  return call;
}

uint8_t* element_at(const slicecheck_call& abi, const reference::Layout& input, int64_t position) {
  return static_cast<uint8_t*>(abi.tensor.data) + (position - input.offset) * (abi.tensor.dtype.bits / 8);
}

slicecheck_result refuse(const reference::Ruling& ruling) {
  static std::string message;
  message = std::string(ruling.rule.label) + ": " + std::string(ruling.rule.text);
  return rejected(message.c_str());
}

slicecheck_result slice(const slicecheck_call* abi) {
  Call call = call_of(*abi, reference::Op::kSlice);
  const slicecheck_slice_args& args = *abi->slice;
  call.slice = {.begin = ints(span_of(args.begin)),
                .end = ints(span_of(args.end)),
                .strides = ints_if_given(args.strides),
                .axes = ints_if_given(args.axes),
                .int32_indices = args.index_bits == 32,
                .end_is_size = args.end_is_size != 0};
  for (const slicecheck_item& item : index_of(*abi)) {
    call.slice.index.push_back({static_cast<reference::Item::Kind>(item.kind), number_if(item.has_begin, item.begin),
                                number_if(item.has_end, item.end), number_if(item.has_step, item.step)});
  }
  for (size_t mask = 0; mask < reference::kMaskCount; ++mask) {
    call.slice.mask_bits[mask] = args.mask_bits[mask];
    call.slice.mask_lists[mask] = ints(span_of(args.mask_lists[mask]));
  }
  if (args.padding_lower.given != 0)
    call.slice.padding = {ints(span_of(args.padding_lower)), ints(span_of(args.padding_upper))};

  const reference::Ruling ruling = resolve(call);
  if (!ruling.valid()) return refuse(ruling);
  const Ints shape = output_shape(ruling.selection);
  auto* output = static_cast<uint8_t*>(make_output(*abi, padded_shape(shape, ruling.padding)));
  if (output == nullptr) return kNoOutput;

  const int64_t width = width_bytes(call.dtype);
  const reference::Layout input = input_layout(call);
  std::vector<uint8_t> taken(reference::element_count(shape) * width);
  uint8_t* next = taken.data();
  for_each_position(selected_layout(input, ruling.selection), [&](int64_t at) {
    std::memcpy(std::exchange(next, next + width), element_at(*abi, input, at), width);
  });
  next = taken.data();
  for_each_position(interior_layout(shape, ruling.padding),
                    [&](int64_t at) { std::memcpy(output + at * width, std::exchange(next, next + width), width); });
  return kDone;
}

slicecheck_result fill(const slicecheck_call* abi) {
  Call call = call_of(*abi, reference::Op::kFill);
  call.fill = {.value_dtype = static_cast<reference::Dtype>(abi->fill->value_dtype),
               .value_shape = ints_if_given(abi->fill->value_shape)};
  std::memcpy(call.fill.value.data(), abi->fill->value, width_bytes(call.fill.value_dtype));
  const reference::Ruling ruling = resolve(call);
  if (!ruling.valid()) return refuse(ruling);
  const reference::Layout target = input_layout(call);
  for_each_position(target, [&](int64_t at) {
    std::memcpy(element_at(*abi, target, at), ruling.element.data(), width_bytes(call.dtype));
  });
  return kDone;
}

}  // namespace
}  // namespace slicecheck::backends

const slicecheck_backend* slicecheck_get_backend() {
  using namespace slicecheck::backends;
  static constexpr slicecheck_backend kBackend{SLICECHECK_ABI_VERSION,
                                               sizeof(slicecheck_backend),
                                               SLICECHECK_VERSION,
                                               kAllSliceDialects,
                                               kAllFillDialects,
                                               slice,
                                               fill};
  return &kBackend;
}
