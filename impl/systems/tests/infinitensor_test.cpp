#include <slicecheck/systems/infinitensor.h>

#include <catch2/matchers/catch_matchers_string.hpp>
#include <climits>
#include <stdexcept>

#include "impl/systems/tests/support.h"

namespace slicecheck::systems::infinitensor {
namespace {

using Catch::Matchers::ContainsSubstring;

// x[-3:, :, 1:5:2]
struct Example {
  Graph graph;
  Tensor input = graph.add_tensor({4, 5, 6}, kFloat32);
  Slice op{&graph, input, nullptr, {1, -3}, {-1, INT_MAX}, Shape{-1, 0}, Shape{2, 1}};
};

TEST_CASE_METHOD(Example, "InfiniTensor's getters give a wrapped and clamped range for every axis, in axis order") {
  CHECK(op.get_starts() == Shape{1, 0, 1});
  CHECK(op.get_ends() == Shape{4, 5, 5});  // the last is 5 as given, though 4 would select the same
  CHECK(op.get_steps() == Shape{1, 1, 2});
  const Slice backward(&graph, input, nullptr, {INT_MAX}, {INT_MIN}, std::nullopt, Shape{-1});
  CHECK(backward.get_starts() == Shape{3, 0, 0});
  CHECK(backward.get_ends() == Shape{-1, 5, 6});
  CHECK(backward.get_output()->dims == input->dims);
}

TEST_CASE_METHOD(Example, "InfiniTensor's text has start:step:end, and its vectors have start, end, step") {
  CHECK(op.to_string() == "Slice[" + std::to_string(op.get_guid()) + "][1:1:4, 0:1:5, 1:2:5](input=" +
                              std::to_string(input->guid) + ", output=" + std::to_string(op.get_output()->guid) + ")");
  CHECK(op.get_op_attr_vector() == Shape{Slice::kOpType, 1, 4, 1, 0, 5, 1, 1, 5, 2});
  CHECK(op.get_workload_vector() == Shape{Slice::kOpType, 1, 4, 1, 0, 5, 1, 1, 5, 2, 4, 5, 6, 3, 5, 2});
  const Slice scalar(&graph, graph.add_tensor({}, kFloat32), nullptr, {}, {});
  CHECK_THAT(scalar.to_string(), ContainsSubstring("][](input="));
  CHECK(scalar.get_workload_vector() == Shape{Slice::kOpType});
}

TEST_CASE_METHOD(Example, "InfiniTensor's graph makes a null output, and a given output must fit") {
  CHECK(graph.get_tensors() == std::vector{input, op.get_output()});
  CHECK(op.num_inputs() == 1);
  CHECK(op.num_outputs() == 1);
  const Tensor output = graph.add_tensor({1, 5, 6}, kFloat32);
  CHECK(Slice(nullptr, input, output, {0}, {1}).get_output() == output);
  CHECK_THROWS_WITH(Slice(&graph, input, output, {0}, {2}), ContainsSubstring("shape"));
  CHECK_THROWS_WITH(Slice(&graph, input, graph.add_tensor({1, 5, 6}, kInt32), {0}, {1}), ContainsSubstring("dtype"));
  CHECK_THROWS_WITH(Slice(nullptr, input, nullptr, {0}, {1}), ContainsSubstring("no graph"));
  CHECK_THROWS_WITH(Slice(&graph, nullptr, output, {0}, {1}), ContainsSubstring("input is null"));
}

TEST_CASE_METHOD(Example, "what InfiniTensor refuses adds nothing to the graph") {
  CHECK_THROWS_AS(Slice(&graph, input, nullptr, {0}, {1}, std::nullopt, Shape{0}), std::invalid_argument);
  CHECK_THROWS_AS(graph.add_tensor({2, -1}, kFloat32), std::invalid_argument);
  CHECK_THROWS_AS(graph.add_tensor({INT_MAX, INT_MAX, INT_MAX}, kFloat32), std::invalid_argument);
  CHECK_THROWS_AS(graph.add_tensor({2}, {kDLComplex, 64, 1}), std::invalid_argument);
  CHECK(graph.get_tensors().size() == 2);
}

TEST_CASE_METHOD(Example, "InfiniTensor's inference and cloning resolve the given arguments for another input") {
  const Tensor other = graph.add_tensor({9, 1, 8}, kFloat32);
  CHECK(op.infer_shape(input) == Shape{3, 5, 2});
  CHECK(op.infer_shape(other) == Shape{3, 1, 3});
  CHECK_FALSE(op.infer_shape(graph.add_tensor({9}, kFloat32)));  // its two axes are then the same one
  CHECK_FALSE(op.infer_shape(nullptr));
  const Slice clone = op.clone(other, graph.add_tensor({3, 1, 3}, kFloat32));
  CHECK(clone.get_starts() == Shape{6, 0, 1});
  CHECK(clone.get_guid() != op.get_guid());
  CHECK_THROWS_AS(op.clone(other, op.get_output()), std::invalid_argument);
}

TEST_CASE_METHOD(Example, "an InfiniTensor run refuses tensors that are not the operator's") {
  const List x_shape{4, 5, 6}, y_shape{3, 5, 2};
  Floats x(120), y(30);
  CHECK(op.run({x.data(), x_shape}, {y.data(), y_shape}).ok());
  CHECK(op.run({x.data(), List{4, 5, 5}}, {y.data(), y_shape}).code == SCK_BAD_INPUT);
  CHECK(op.run({x.data(), kInt32, x_shape}, {y.data(), kInt32, y_shape}).code == SCK_BAD_INPUT);
  CHECK(op.run({x.data(), x_shape}, {y.data(), List{30}}).code == SCK_BAD_OUTPUT);
  CHECK(op.run({x.data(), x_shape}, {nullptr, kFloat32, y_shape}).code == SCK_BAD_OUTPUT);
}

TEST_CASE("an InfiniTensor run uses the caller's pool and allocates nothing") {
  Graph graph;
  const Slice op(&graph, graph.add_tensor({kManyElements + 1}, kFloat32), nullptr, {0}, {-1});
  const List x_shape{kManyElements + 1}, y_shape{kManyElements};
  Floats x = counting(kManyElements + 1), y(kManyElements);
  int64_t tasks = 0;
  const kernels::Pool pool = counting_pool(tasks);
  CHECK(without_memory([&] { return op.run({x.data(), x_shape}, {y.data(), y_shape}, &pool); }).ok());
  CHECK(tasks > 1);
  CHECK((y == counting(kManyElements)));
}

}  // namespace
}  // namespace slicecheck::systems::infinitensor
