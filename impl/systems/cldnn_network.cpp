// From a descriptor in a topology to a run.
#include <slicecheck/systems/cldnn.h>

#include <algorithm>
#include <utility>

#include "impl/front/builder.h"
#include "impl/systems/operands.h"

namespace slicecheck::systems::cldnn {
namespace {

using List = std::vector<int64_t>;

template <class Kind>
const Kind& find(const Topology& topology, const PrimitiveId& id, const char* kind_name) {
  const Kind* primitive = std::get_if<Kind>(&topology.at(id));
  if (primitive == nullptr) reject("the primitive '" + id + "' is not " + kind_name);
  return *primitive;
}

List flags_of(const Mask& mask) {
  for (size_t i = 0; i < mask.size(); ++i) {
    if (mask[i] > (i < 4 ? 1 : 0)) reject("cldnn.mask: a mask holds only 0 and 1, and no 1 after its fourth entry");
  }
  return widen(mask);
}

std::array<int64_t, 4> in_shape_order(const std::array<int32_t, 4>& sizes) {
  return {sizes[0], sizes[1], sizes[3], sizes[2]};
}

void resolve(const Topology& topology, const StridedSlice& slice, impl::Ints shape, impl::Region& region) {
  const auto indices = [&](const PrimitiveId& id) { return widen(find<Data>(topology, id, "a Data").values); };
  const List begin = indices(slice.begin_id), end = indices(slice.end_id), strides = indices(slice.strides_id);
  const List begin_mask = flags_of(slice.begin_mask), end_mask = flags_of(slice.end_mask),
             new_axis = flags_of(slice.new_axis_mask), shrink = flags_of(slice.shrink_axis_mask);
  require(impl::resolve_cldnn(shape, {begin, end, strides},
                              {.begin = begin_mask, .end = end_mask, .new_axis = new_axis, .shrink = shrink}, region));
}

}  // namespace

void Topology::add(Primitive primitive) {
  const PrimitiveId id = std::visit([](const auto& any) { return any.id; }, primitive);
  if (!primitives_.try_emplace(id, std::move(primitive)).second) reject("the id '" + id + "' is taken");
}

const Topology::Primitive& Topology::at(const PrimitiveId& id) const {
  const auto found = primitives_.find(id);
  if (found == primitives_.end()) reject("no primitive has the id '" + id + "'");
  return found->second;
}

struct Network::Program {
  InputLayout input;
  Layout output;
  impl::Region region, interior;  // of the input, and of the output's buffer
};

Network::Network(const Topology& topology, const PrimitiveId& output) {
  const auto& slice = find<StridedSlice>(topology, output, "a StridedSlice");
  auto program = std::make_shared<Program>();
  const InputLayout& input = program->input = find<InputLayout>(topology, slice.input, "an InputLayout");
  require(check_description(input.dtype, input.shape));
  if (type_of(input.dtype) != impl::Type::kF32 && type_of(input.dtype) != impl::Type::kF16)
    reject("common.dtype: the dtype must be float32 or float16");
  resolve(topology, slice, input.shape, program->region);

  const impl::Ints shape = program->region.output_shape();
  Layout& layout = program->output = {input.dtype, {shape.begin(), shape.end()}, {shape.begin(), shape.end()}};
  const auto lower = in_shape_order(slice.output_padding.lower), upper = in_shape_order(slice.output_padding.upper);
  if (constexpr std::array<int64_t, 4> kNone{}; lower != kNone || upper != kNone) {
    impl::PaddedBuffer buffer{};
    require(impl::pad_cldnn(program->region, lower, upper, buffer));
    layout.buffer_shape.assign(buffer.shape.begin(), buffer.shape.end());
    require(check_description(layout.dtype, layout.buffer_shape));
  }
  impl::RegionBuilder interior(program->interior);
  for (size_t axis = 0; axis < shape.size(); ++axis) interior.keep({std::abs(lower[axis]), 1, shape[axis]});
  program_ = std::move(program);
}

const Layout& Network::output_layout() const { return program_->output; }

kernels::Status Network::execute(const kernels::ConstTensor& input, const kernels::Tensor& buffer,
                                 const kernels::Pool* pool) const {
  const Program& program = *program_;
  const DLDataType dtype = program.input.dtype;
  Operand from, to;
  if (const impl::Status status = read_as(input, dtype, program.input.shape, from); !status.ok())
    return blame(SCK_BAD_INPUT, status);
  if (const impl::Status status = read_as(buffer, dtype, program.output.buffer_shape, to); !status.ok())
    return blame(SCK_BAD_OUTPUT, status);
  return copy({from, dtype, program.region}, Selection(to, dtype, program.interior).tensor(), pool);
}

}  // namespace slicecheck::systems::cldnn
