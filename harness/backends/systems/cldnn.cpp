#include <slicecheck/systems/cldnn.h>

#include "harness/backends/systems/adapters.h"

namespace slicecheck::backends::systems {
namespace {

namespace cldnn = slicecheck::systems::cldnn;

// A case has y before x, and clDNN's padding has x before y.
std::array<int32_t, 4> padding_sizes(slicecheck_list list) {
  if (list.given == 0) return {};
  if (list.size != 4) throw std::invalid_argument("a padding has four sizes");
  const std::vector<int32_t> sizes = narrow<int32_t>(span_of(list));
  return {sizes[0], sizes[1], sizes[3], sizes[2]};
}

cldnn::StridedSlice descriptor_of(const slicecheck_slice_args& args) {
  const auto mask = [&](slicecheck_mask which) { return narrow<uint8_t>(span_of(args.mask_lists[which])); };
  return {
      "slice",
      "input",
      "begin",
      "end",
      "strides",
      mask(SLICECHECK_BEGIN_MASK),
      mask(SLICECHECK_END_MASK),
      mask(SLICECHECK_NEW_AXIS_MASK),
      mask(SLICECHECK_SHRINK_AXIS_MASK),
      {padding_sizes(args.padding_lower), padding_sizes(args.padding_upper), static_cast<float>(args.padding_fill)}};
}

}  // namespace

slicecheck_result slice_cldnn(const slicecheck_call& call) {
  const slicecheck_slice_args& args = *call.slice;
  if (call.tensor.ndim != 4) return rejected("an input layout has four dimensions");
  const int64_t* shape = call.tensor.shape;
  const cldnn::StridedSlice descriptor = descriptor_of(args);
  cldnn::Topology topology;
  topology.add(cldnn::InputLayout{"input", call.tensor.dtype, {shape[0], shape[1], shape[2], shape[3]}});
  topology.add(cldnn::Data{"begin", narrow<int32_t>(span_of(args.begin))});
  topology.add(cldnn::Data{"end", narrow<int32_t>(span_of(args.end))});
  topology.add(cldnn::Data{"strides", steps_of(args)});
  topology.add(is_full(call) ? cldnn::StridedSlice(descriptor.to_desc()) : descriptor);

  const cldnn::Network network(topology, "slice");
  const cldnn::Layout& layout = network.output_layout();
  void* buffer = make_output(call, layout.buffer_shape);
  if (buffer == nullptr) return kNoOutput;
  took(call, is_full(call) ? Path::kCldnnRoundTrip : Path::kCldnnDirect);
  if (layout.buffer_shape != layout.shape) took(call, Path::kCldnnPadded);
  return ran(network.execute(call.tensor, {buffer, layout.dtype, layout.buffer_shape}, pool_for(call)));
}

}  // namespace slicecheck::backends::systems
