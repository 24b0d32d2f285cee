// An operator in the shape of InfiniTensor's SliceObj, and enough of a graph to hold it. It runs on the CPU.
// What has no Status throws std::invalid_argument. Negative steps and bounds below an axis work as in ONNX.
#pragma once

#include <slicecheck/kernels.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace slicecheck::systems::infinitensor {

using Shape = std::vector<int>;

// A tensor of the graph is a description. Its elements arrive at each run.
struct TensorObj {
  int64_t guid;  // no two tensors or operators of a process share one
  Shape dims;
  DLDataType dtype;
};
using Tensor = std::shared_ptr<const TensorObj>;

class Graph {
 public:
  Tensor add_tensor(Shape dims, DLDataType dtype);
  const std::vector<Tensor>& get_tensors() const { return tensors_; }

 private:
  std::vector<Tensor> tensors_;
};

class Slice {
 public:
  static constexpr int kOpType = 1;  // our own number: InfiniTensor's changes with its list of operators

  // With a null `output` the graph makes one. With an output, the graph may be null.
  Slice(Graph* graph, Tensor input, Tensor output, const std::vector<int>& starts, const std::vector<int>& ends,
        const std::optional<std::vector<int>>& axes = std::nullopt,
        const std::optional<std::vector<int>>& steps = std::nullopt);
  Slice(const Slice&) = default;  // and no move, which would leave an empty one behind
  Slice& operator=(const Slice&) = default;

  // The same arguments between other tensors, under a new guid.
  Slice clone(Tensor input, Tensor output) const;

  static constexpr int num_inputs() { return 1; }
  static constexpr int num_outputs() { return 1; }
  int64_t get_guid() const { return guid_; }
  const Tensor& get_input() const { return input_; }
  const Tensor& get_output() const { return output_; }

  // The output's shape for this input, or nothing if the arguments do not suit it.
  std::optional<Shape> infer_shape(const Tensor& input) const;

  // One for each axis of the input, wrapped and clamped. An end of -1, with a negative step, is before element 0.
  const std::vector<int>& get_starts() const { return resolved_.starts; }
  const std::vector<int>& get_ends() const { return resolved_.ends; }
  const std::vector<int>& get_steps() const { return resolved_.steps; }

  // Such as "Slice[3][0:1:2, 1:2:5](input=1, output=2)", with guids, and each axis as start:step:end.
  std::string to_string() const;
  // kOpType, then start, end and step for each axis.
  std::vector<int> get_op_attr_vector() const;
  // That, then the input's dimensions, then the output's.
  std::vector<int> get_workload_vector() const;

  // The elements of get_input() and get_output(), with their dtype and dimensions.
  kernels::Status run(const kernels::ConstTensor& input, const kernels::Tensor& output,
                      const kernels::Pool* pool = nullptr) const;

 private:
  struct Ranges {
    std::vector<int> starts, ends, steps;
  };
  struct Arguments;

  Slice(Graph* graph, Tensor input, Tensor output, std::shared_ptr<const Arguments> arguments);

  Tensor input_, output_;
  std::shared_ptr<const Arguments> arguments_;
  Ranges resolved_;
  int64_t guid_;
};

}  // namespace slicecheck::systems::infinitensor
