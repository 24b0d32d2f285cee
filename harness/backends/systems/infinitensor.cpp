#include <slicecheck/systems/infinitensor.h>

#include <climits>

#include "harness/backends/systems/adapters.h"

namespace slicecheck::backends::systems {
namespace {

namespace infini = slicecheck::systems::infinitensor;

std::optional<std::vector<int>> optional_list(slicecheck_list list) {
  return list.given != 0 ? std::optional(narrow<int>(span_of(list))) : std::nullopt;
}

// Slicing with the resolved values would not show one that is left negative or unclamped.
bool is_resolved(const infini::Slice& op) {
  const infini::Shape& dims = op.get_input()->dims;
  const std::vector<int>&starts = op.get_starts(), &ends = op.get_ends(), &steps = op.get_steps();
  if (starts.size() != dims.size() || ends.size() != dims.size() || steps.size() != dims.size()) return false;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    if (starts[axis] < 0 || ends[axis] < (steps[axis] < 0 ? -1 : 0) || std::max(starts[axis], ends[axis]) > dims[axis])
      return false;
  }
  return true;
}

slicecheck_result run(const slicecheck_call& call, const infini::Slice& op) {
  const infini::Shape& dims = op.get_output()->dims;
  if (op.infer_shape(op.get_input()) != dims) return inconsistent("infer_shape differs from the output's shape");
  const std::vector<int64_t> shape(dims.begin(), dims.end());
  void* output = make_output(call, shape);
  if (output == nullptr) return kNoOutput;
  return ran(op.run(call.tensor, {output, op.get_output()->dtype, shape}, pool_for(call)));
}

}  // namespace

slicecheck_result slice_infinitensor(const slicecheck_call& call) {
  const slicecheck_slice_args& args = *call.slice;
  if (std::ranges::any_of(shape_of(call.tensor), [](int64_t size) { return size > INT_MAX; }))
    return unsupported("InfiniTensor's dimensions have 32 bits");
  infini::Graph graph;
  const infini::Tensor input = graph.add_tensor(narrow<int>(shape_of(call.tensor)), call.tensor.dtype);
  const infini::Slice given(&graph, input, nullptr, narrow<int>(span_of(args.begin)), narrow<int>(span_of(args.end)),
                            optional_list(args.axes), optional_list(args.strides));
  if (!is_full(call)) {
    took(call, Path::kInfinitensorGiven);
    return run(call, given);
  }

  took(call, Path::kInfinitensorResolved);
  if (!is_resolved(given)) return inconsistent("resolved values lie outside their axes");
  std::vector<int> ends = given.get_ends();
  std::ranges::replace(ends, -1, INT_MIN);  // as an argument, -1 would wrap
  const infini::Slice resolved(&graph, input, nullptr, given.get_starts(), ends, std::nullopt, given.get_steps());
  if (resolved.get_workload_vector() != given.get_workload_vector())
    return inconsistent("slicing with the resolved values gives another workload vector");
  return run(call, resolved.clone(input, given.get_output()));
}

}  // namespace slicecheck::backends::systems
