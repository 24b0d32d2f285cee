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
using reference::Op;

Ints ints(IntSpan span) { return {span.begin(), span.end()}; }
std::optional<Ints> ints_if_given(slicecheck_list list) {
  return list.given != 0 ? std::optional(ints(span_of(list))) : std::nullopt;
}
std::optional<int64_t> number_if(int32_t given, int64_t number) {
  return given != 0 ? std::optional(number) : std::nullopt;
}

reference::View view_of(const DLTensor& tensor) {
  const Ints strides = ints(strides_of(tensor));
  return {reference::least_offset(ints(shape_of(tensor)), strides), strides};
}

reference::SliceArgs args_of(const slicecheck_slice_args& args) {
  reference::SliceArgs slice{.begin = ints(span_of(args.begin)),
                             .end = ints(span_of(args.end)),
                             .strides = ints_if_given(args.strides),
                             .axes = ints_if_given(args.axes),
                             .int32_indices = args.index_bits == 32,
                             .end_is_size = args.end_is_size != 0};
  for (const slicecheck_item& item : std::span(args.index, args.index_size)) {
    slice.index.push_back({static_cast<reference::Item::Kind>(item.kind), number_if(item.has_begin, item.begin),
                           number_if(item.has_end, item.end), number_if(item.has_step, item.step)});
  }
  for (size_t mask = 0; mask < reference::kMaskCount; ++mask) {
    slice.mask_bits[mask] = args.mask_bits[mask];
    slice.mask_lists[mask] = ints(span_of(args.mask_lists[mask]));
  }
  if (args.padding_lower.given != 0)
    slice.padding = {ints(span_of(args.padding_lower)), ints(span_of(args.padding_upper))};
  return slice;
}

Call call_of(const slicecheck_call& abi, Op op) {
  Call call{op, static_cast<reference::Dialect>(abi.dialect), static_cast<reference::Dtype>(abi.dtype),
            ints(shape_of(abi.tensor))};
  if (has_input(op)) call.view = view_of(abi.tensor);
  if (has_slice(op)) call.slice = args_of(*abi.slice);
  if (has_scalar(op)) {
    call.fill = {.value_dtype = static_cast<reference::Dtype>(abi.fill->value_dtype),
                 .value_shape = ints_if_given(abi.fill->value_shape)};
    std::memcpy(call.fill.value.data(), abi.fill->value, width_bytes(call.fill.value_dtype));
  }
  if (abi.value_index != nullptr) {
    call.value.index = args_of(*abi.value_index).index;
  } else if (has_value(op)) {
    call.value = {ints(shape_of(*abi.value)), view_of(*abi.value)};
  }
  for (const slicecheck_step& given : std::span(abi.steps, abi.step_count)) {
    call.steps.push_back({static_cast<reference::Step::Kind>(given.kind),
                          {},
                          given.axis,
                          ints(span_of(given.numbers)),
                          ints(span_of(given.lower)),
                          ints(span_of(given.upper))});
    for (const slicecheck_slice_args& args : std::span(given.slices, given.slice_count))
      call.steps.back().slices.push_back(args_of(args));
  }
  return call;
}

// The map's elements, row-major.
std::vector<uint8_t> elements_of(const slicecheck_call& abi, const reference::Inputs& inputs,
                                 const reference::ElementMap& map) {
  const int64_t width = abi.tensor.dtype.bits / 8;
  std::vector<uint8_t> elements(reference::element_count(map.shape) * width);
  uint8_t* next = elements.data();
  const auto append = [&](int64_t at) {
    const bool is_value = at >= inputs.tensor_elements;
    const auto* first = static_cast<const uint8_t*>(is_value ? abi.value->data : abi.tensor.data);
    if (at != reference::kZero)
      std::memcpy(next, first + (at - (is_value ? inputs.value.value() : inputs.tensor).offset) * width, width);
    next += width;
  };
  if (map.sources) for_each_position(*map.sources, append);
  if (map.listed_sources) std::ranges::for_each(*map.listed_sources, append);
  for (size_t at = 0; map.constant && at < elements.size(); at += width)
    std::memcpy(&elements[at], map.constant->data(), width);
  return elements;
}

template <Op kOp>
slicecheck_result run(const slicecheck_call* abi) {
  const Call call = call_of(*abi, kOp);
  const reference::Ruling ruling = resolve(call);
  if (!ruling.valid()) {
    static std::string message;
    message = std::string(ruling.rule.label) + ": " + std::string(ruling.rule.text);
    return rejected(message.c_str());
  }
  const reference::Inputs inputs = inputs_of(call);
  const reference::ElementMap map = row_of(kOp).map(call, inputs, ruling);
  auto* first = static_cast<uint8_t*>(is_in_place(kOp) ? abi->tensor.data
                                                       : make_output(*abi, padded_shape(map.shape, ruling.padding)));
  if (first == nullptr) return kNoOutput;
  reference::Layout places = is_in_place(kOp) ? inputs.tensor : interior_layout(map.shape, ruling.padding);
  if (is_in_place(kOp)) places.offset = 0;
  const int64_t width = width_bytes(call.dtype);
  const std::vector<uint8_t> elements = elements_of(*abi, inputs, map);
  const uint8_t* next = elements.data();
  for_each_position(places,
                    [&](int64_t at) { std::memcpy(first + at * width, std::exchange(next, next + width), width); });
  return kDone;
}

}  // namespace
}  // namespace slicecheck::backends

const slicecheck_backend* slicecheck_get_backend() {
  using namespace slicecheck::backends;
  static constexpr slicecheck_backend kBackend{.abi_version = SLICECHECK_ABI_VERSION,
                                               .struct_size = sizeof(slicecheck_backend),
                                               .version = SLICECHECK_VERSION,
                                               .slice_dialects = kAllSliceDialects,
                                               .fill_dialects = kAllFillDialects,
                                               .slice = run<Op::kSlice>,
                                               .fill = run<Op::kFill>,
                                               .assign_dialects = kAllAssignDialects,
                                               .gradient_dialects = kAllGradientDialects,
                                               .chain_dialects = kAllSliceDialects,
                                               .assign = run<Op::kAssign>,
                                               .gradient = run<Op::kGradient>,
                                               .chain = run<Op::kChain>};
  return &kBackend;
}
