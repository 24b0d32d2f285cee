#include <slicecheck/systems/cldnn.h>

#include <catch2/matchers/catch_matchers_string.hpp>
#include <climits>
#include <stdexcept>

#include "impl/systems/tests/support.h"

extern "C" slicecheck_cldnn_strided_slice_desc descriptor_from_c();

namespace slicecheck::systems::cldnn {
namespace {

using Catch::Matchers::ContainsSubstring;

StridedSlice plain_slice(const Padding& padding = {}) {
  return {"slice", "input", "begin", "end", "strides", {}, {}, {}, {}, padding};
}

// x[:, :, :, 1:], of a tensor with 2 rows.
Network network_of(const StridedSlice& slice, DLDataType dtype = kFloat32, int32_t row_length = 3) {
  Topology topology;
  topology.add(slice);
  topology.add(InputLayout{"input", dtype, {1, 1, 2, row_length}});
  topology.add(Data{"begin", {0, 0, 0, 1}});
  topology.add(Data{"end", {1, 1, 2, row_length}});
  topology.add(Data{"strides", {1, 1, 1, 1}});
  return {topology, "slice"};
}

TEST_CASE("a clDNN descriptor reads each field of a struct from C, and survives the round trip") {
  StridedSlice slice("slice", "input", "begin", "end", "strides", {1}, {0, 1}, {}, {0, 0, 0, 1},
                     {{1, 2, 3, 4}, {5, 6, 7, -8}, 1.5F});
  CHECK(StridedSlice(descriptor_from_c()) == slice);
  slice.new_axis_mask = {0, 0, 1};
  CHECK(StridedSlice(descriptor_from_c()) != slice);
  CHECK(StridedSlice(slice.to_desc()) == slice);
}

TEST_CASE("a clDNN descriptor refuses null in its C struct, and an id that C cannot hold") {
  slicecheck_cldnn_strided_slice_desc no_id = descriptor_from_c(), no_mask = no_id;
  no_id.end_id = nullptr;
  no_mask.end_mask.data = nullptr;
  CHECK_THROWS_AS(StridedSlice(no_id), std::invalid_argument);
  CHECK_THROWS_AS(StridedSlice(no_mask), std::invalid_argument);
  StridedSlice slice = plain_slice();
  slice.id += '\0';
  CHECK_THROWS_AS(slice.to_desc(), std::invalid_argument);
}

TEST_CASE("clDNN's padding has x before y, ignores signs, and leaves the border alone whatever its filling value") {
  const Network network = network_of(plain_slice({.lower = {0, 0, -2, 0}, .upper = {0, 0, 0, 1}, .filling_value = 7}));
  const Layout& layout = network.output_layout();
  CHECK(layout.shape == List{1, 1, 2, 2});
  REQUIRE(layout.buffer_shape == List{1, 1, 3, 4});
  const Floats x = counting(6);
  Floats buffer(12, -1);
  REQUIRE(network.execute({x.data(), List{1, 1, 2, 3}}, {buffer.data(), layout.buffer_shape}).ok());
  CHECK(buffer == Floats{-1, -1, 1, 2, -1, -1, 4, 5, -1, -1, -1, -1});
}

TEST_CASE("a clDNN topology names the id that is taken, missing or of the wrong kind") {
  Topology topology;
  topology.add(plain_slice());
  CHECK_THROWS_WITH(topology.add(Data{"slice"}), ContainsSubstring("'slice' is taken"));
  CHECK_THROWS_WITH(Network(topology, "slice"), ContainsSubstring("no primitive has the id 'input'"));
  topology.add(Data{"input"});
  CHECK_THROWS_WITH(Network(topology, "slice"), ContainsSubstring("'input' is not an InputLayout"));
}

TEST_CASE("a clDNN network refuses another dtype, a bad mask, and a padding that is too large or follows a shrink") {
  CHECK_THROWS_WITH(network_of(plain_slice(), kInt32), ContainsSubstring("common.dtype"));
  CHECK_THROWS_AS(network_of(plain_slice({.lower = {INT_MAX, INT_MAX, INT_MIN, 0}})), std::invalid_argument);
  StridedSlice slice = plain_slice();
  slice.shrink_axis_mask = {2};
  CHECK_THROWS_WITH(network_of(slice), ContainsSubstring("cldnn.mask"));
  slice.shrink_axis_mask = {1};
  CHECK(network_of(slice).output_layout().shape == List{1, 2, 2});
  slice.output_padding.lower[0] = 1;
  CHECK_THROWS_WITH(network_of(slice), ContainsSubstring("cldnn.padding-rank"));
}

TEST_CASE("a clDNN run refuses tensors that are not its layouts'") {
  const Network network = network_of(plain_slice({.upper = {0, 0, 1, 0}}));
  const List shape{1, 1, 2, 3};
  Floats x(6), buffer(6);
  CHECK(network.execute({x.data(), shape}, {buffer.data(), shape}).ok());
  CHECK(network.execute({x.data(), List{1, 1, 3, 2}}, {buffer.data(), shape}).code == SCK_BAD_INPUT);
  CHECK(network.execute({nullptr, kFloat32, shape}, {buffer.data(), shape}).code == SCK_BAD_INPUT);
  CHECK(network.execute({x.data(), shape}, {buffer.data(), network.output_layout().shape}).code == SCK_BAD_OUTPUT);
  CHECK(network.execute({x.data(), shape}, {buffer.data(), kInt32, shape}).code == SCK_BAD_OUTPUT);
  CHECK(network.execute({x.data(), shape}, {x.data(), shape}).code == SCK_OVERLAP);
}

TEST_CASE("a clDNN run uses the caller's pool and allocates nothing") {
  const Network network = network_of(plain_slice({.lower = {0, 0, 1, 0}}), kFloat32, kManyElements / 2);
  const List shape{1, 1, 2, kManyElements / 2};
  Floats x = counting(kManyElements), buffer(kManyElements);
  int64_t tasks = 0;
  const kernels::Pool pool = counting_pool(tasks);
  CHECK(without_memory([&] { return network.execute({x.data(), shape}, {buffer.data(), shape}, &pool); }).ok());
  CHECK(tasks > 1);
  x[kManyElements / 2] = 0;  // the border
  CHECK((buffer == x));
}

}  // namespace
}  // namespace slicecheck::systems::cldnn
