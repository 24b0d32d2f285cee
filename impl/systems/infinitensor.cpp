#include <slicecheck/systems/infinitensor.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "impl/front/builder.h"
#include "impl/systems/operands.h"

namespace slicecheck::systems::infinitensor {
namespace {

using List = std::vector<int64_t>;

int64_t next_guid() {
  static std::atomic<int64_t> last{0};
  return ++last;
}

impl::Status check_tensor(const Shape& dims, DLDataType dtype) {
  if (const impl::Status status = check_description(dtype, widen(dims)); !status.ok()) return status;
  return {type_of(dtype) <= impl::Type::kF64 ? nullptr : "common.dtype: InfiniTensor lacks the dtype"};
}

Shape shape_of(const impl::Region& region) { return {region.output_shape().begin(), region.output_shape().end()}; }

}  // namespace

Tensor Graph::add_tensor(Shape dims, DLDataType dtype) {
  require(check_tensor(dims, dtype));
  return tensors_.emplace_back(std::make_shared<TensorObj>(TensorObj{next_guid(), std::move(dims), dtype}));
}

// As the caller gave them, so that they can be resolved for another input.
struct Slice::Arguments {
  List starts, ends;
  std::optional<List> axes, steps;

  impl::Status resolve(impl::Ints shape, impl::Region& region) const {
    return impl::resolve_infinitensor(shape, {starts, ends, steps, axes}, region);
  }

  impl::Status resolve(const Tensor& input, impl::Region& region) const {
    if (input == nullptr) return {"the input is null"};
    if (const impl::Status status = check_tensor(input->dims, input->dtype); !status.ok()) return status;
    return resolve(widen(input->dims), region);
  }

  // A region keeps only what is selected, and so has forgotten that 0:6:2 is not 0:5:2.
  Ranges ranges(const Shape& dims) const {
    Ranges all{Shape(dims.size(), 0), dims, Shape(dims.size(), 1)};
    for (size_t i = 0; i < starts.size(); ++i) {
      const size_t axis = axes ? static_cast<size_t>(impl::from_back((*axes)[i], std::ssize(dims))) : i;
      const int64_t size = dims[axis], step = steps ? (*steps)[i] : 1;
      const int64_t backward = step < 0 && size > 0 ? 1 : 0;
      all.starts[axis] = static_cast<int>(std::clamp<int64_t>(impl::from_back(starts[i], size), 0, size - backward));
      all.ends[axis] = static_cast<int>(std::clamp(impl::from_back(ends[i], size), -backward, size - backward));
      all.steps[axis] = static_cast<int>(step);
    }
    return all;
  }
};

Slice::Slice(Graph* graph, Tensor input, Tensor output, const std::vector<int>& starts, const std::vector<int>& ends,
             const std::optional<std::vector<int>>& axes, const std::optional<std::vector<int>>& steps)
    : Slice(graph, std::move(input), std::move(output),
            std::make_shared<Arguments>(Arguments{widen(starts), widen(ends),
                                                  axes ? std::optional(widen(*axes)) : std::nullopt,
                                                  steps ? std::optional(widen(*steps)) : std::nullopt})) {}

Slice::Slice(Graph* graph, Tensor input, Tensor output, std::shared_ptr<const Arguments> arguments)
    : input_(std::move(input)), output_(std::move(output)), arguments_(std::move(arguments)) {
  impl::Region region;
  require(arguments_->resolve(input_, region));
  if (output_ == nullptr) {
    if (graph == nullptr) reject("there is no output, and no graph to make one");
    output_ = graph->add_tensor(shape_of(region), input_->dtype);
  }
  if (!same_dtype(output_->dtype, input_->dtype)) reject("the output's dtype is not the input's");
  if (output_->dims != shape_of(region)) reject("the output's shape is not the slice's");
  resolved_ = arguments_->ranges(input_->dims);
  guid_ = next_guid();
}

Slice Slice::clone(Tensor input, Tensor output) const {
  return {nullptr, std::move(input), std::move(output), arguments_};
}

std::optional<Shape> Slice::infer_shape(const Tensor& input) const {
  impl::Region region;
  return arguments_->resolve(input, region).ok() ? std::optional(shape_of(region)) : std::nullopt;
}

std::string Slice::to_string() const {
  std::string text = "Slice[" + std::to_string(guid_) + "][";
  for (size_t axis = 0; axis < resolved_.starts.size(); ++axis) {
    if (axis > 0) text += ", ";
    text += std::to_string(resolved_.starts[axis]) + ':' + std::to_string(resolved_.steps[axis]) + ':' +
            std::to_string(resolved_.ends[axis]);
  }
  return text + "](input=" + std::to_string(input_->guid) + ", output=" + std::to_string(output_->guid) + ')';
}

std::vector<int> Slice::get_op_attr_vector() const {
  std::vector<int> attributes{kOpType};
  for (size_t axis = 0; axis < resolved_.starts.size(); ++axis)
    attributes.insert(attributes.end(), {resolved_.starts[axis], resolved_.ends[axis], resolved_.steps[axis]});
  return attributes;
}

std::vector<int> Slice::get_workload_vector() const {
  std::vector<int> workload = get_op_attr_vector();
  for (const Shape* dims : {&input_->dims, &output_->dims}) workload.insert(workload.end(), dims->begin(), dims->end());
  return workload;
}

kernels::Status Slice::run(const kernels::ConstTensor& input, const kernels::Tensor& output,
                           const kernels::Pool* pool) const {
  Operand from;
  if (const impl::Status status = read_as(input, input_->dtype, input_->dims, from); !status.ok())
    return blame(SCK_BAD_INPUT, status);
  impl::Region region;
  if (const impl::Status status = arguments_->resolve(from.shape, region); !status.ok())
    return blame(SCK_BAD_INDEX, status);
  return copy({from, input_->dtype, region}, output, pool);
}

}  // namespace slicecheck::systems::infinitensor
