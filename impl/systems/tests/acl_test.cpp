#include <slicecheck/systems/acl.h>

#include <stdexcept>

#include "impl/systems/tests/support.h"

namespace slicecheck::systems::acl {
namespace {

// x[::-1, 1:4], of 4 rows of 5.
struct Example {
  kernels::Status validate(const TensorInfo* from, const TensorInfo* to) const {
    return StridedSliceKernel::validate(from, to, starts, ends, strides, 2, 2, 0);
  }
  int32_t code_with(const TensorInfo& preset) const { return validate(&input.info, &preset).code; }
  void configure() { kernel.configure(&input, &output, starts, ends, strides, 2, 2, 0); }

  Floats x = counting(20), y = Floats(12, -1);
  Coordinates starts{1, 0}, ends{4, 0}, strides{1, -1};
  Tensor input{{{5, 4}, kFloat32}, x.data()}, output{{}, y.data()};
  StridedSliceKernel kernel;
};

TEST_CASE_METHOD(Example, "ACL's configure describes an unset output, and the window spans it") {
  configure();
  CHECK(output.info.shape == List{3, 4});
  CHECK(output.info.dtype.code == kDLFloat);
  CHECK(output.info.dtype.bits == 32);
  CHECK(kernel.window() == Window{{{{0, 3}, {0, 4}, {0, 1}, {0, 1}}}});
}

TEST_CASE_METHOD(Example, "ACL's preset output must have the dtype and the shape, but for trailing 1s") {
  CHECK(code_with({{3, 4}, kFloat32}) == SCK_OK);
  CHECK(code_with({{3, 4, 1, 1}, kFloat32, {1, 3, 0, 0}}) == SCK_OK);
  CHECK(code_with({{1, 3, 4}, kFloat32}) == SCK_BAD_OUTPUT);
  CHECK(code_with({{4, 3}, kFloat32}) == SCK_BAD_OUTPUT);
  CHECK(code_with({{3, 4}, kInt32}) == SCK_BAD_OUTPUT);
  CHECK(code_with({{3, 4}, kFloat32, {1}}) == SCK_BAD_OUTPUT);
  CHECK(code_with({{3, 4}, kFloat32, {1, 2}}) == SCK_BAD_OUTPUT);  // its rows overlap
}

TEST_CASE_METHOD(Example, "ACL's validate refuses null, and an input that is unset or of a dtype that it lacks") {
  CHECK(validate(&input.info, &output.info).ok());
  CHECK(validate(nullptr, &output.info).code == SCK_BAD_INPUT);
  CHECK(validate(&input.info, nullptr).code == SCK_BAD_OUTPUT);
  for (const TensorInfo& wrong : {TensorInfo{}, {{5, 4}, {kDLBfloat, 16, 1}}, {{5, -4}, kFloat32}})
    CHECK(validate(&wrong, &output.info).code == SCK_BAD_INPUT);
}

TEST_CASE_METHOD(Example, "ACL's configure throws where validate fails, and the kernel keeps its last configuration") {
  CHECK_FALSE(kernel.run(kernel.window()).ok());
  configure();
  Tensor unset;
  CHECK_THROWS_AS(kernel.configure(&input, &unset, {0}, {1}, {0}, 0, 0, 0), std::invalid_argument);
  CHECK_THROWS_AS(kernel.configure(nullptr, &unset, {}, {}, {}, 0, 0, 0), std::invalid_argument);
  CHECK_THROWS_AS(kernel.configure(&input, nullptr, {}, {}, {}, 0, 0, 0), std::invalid_argument);
  CHECK(unset.info.shape.empty());
  REQUIRE(kernel.run(kernel.window()).ok());
  CHECK(y == Floats{16, 17, 18, 11, 12, 13, 6, 7, 8, 1, 2, 3});
}

TEST_CASE_METHOD(Example, "ACL's run writes only its window, in a padded output too, and allocates nothing") {
  y.assign(16, -1);
  output = {{{3, 4}, kFloat32, {1, 4}}, y.data()};
  configure();
  Window part = kernel.window();
  part[Window::kDimX] = {1, 3};
  part[Window::kDimY] = {1, 3};
  REQUIRE(without_memory([&] { return kernel.run(part); }).ok());
  CHECK(y == Floats{-1, -1, -1, -1, -1, 12, 13, -1, -1, 7, 8, -1, -1, -1, -1, -1});
}

TEST_CASE_METHOD(Example, "ACL's run refuses a window outside the output, and a null or shared buffer") {
  configure();
  const auto code_of = [&](size_t dimension, Window::Dimension range) {
    Window part = kernel.window();
    part[dimension] = range;
    return kernel.run(part).code;
  };
  CHECK(code_of(0, {3, 3}) == SCK_OK);
  CHECK(code_of(0, {0, 4}) == SCK_BAD_INDEX);
  CHECK(code_of(1, {-1, 2}) == SCK_BAD_INDEX);
  CHECK(code_of(1, {2, 1}) == SCK_BAD_INDEX);
  CHECK(code_of(3, {0, 2}) == SCK_BAD_INDEX);
  CHECK(code_of(3, {1, 1}) == SCK_OK);
  CHECK(y == Floats(12, -1));
  output.buffer = nullptr;
  CHECK(code_of(0, {0, 3}) == SCK_BAD_OUTPUT);
  output.buffer = x.data();
  CHECK(code_of(1, {0, 1}) == SCK_OVERLAP);
  input.buffer = nullptr;
  CHECK(code_of(0, {0, 3}) == SCK_BAD_INPUT);
}

TEST_CASE("the parts of an ACL window follow each other, and differ in length by 1 at most") {
  Window whole;
  whole[1] = {2, 9};
  for (int total = 1; total < 10; ++total) {
    int64_t next = 2;
    for (int id = 0; id < total; ++id) {
      const auto [start, end] = whole.split_window(1, id, total)[1];
      CHECK(start == next);
      CHECK((end - start == 7 / total || end - start == 7 / total + 1));
      next = end;
    }
    CHECK(next == 9);
  }
  CHECK_THROWS_AS(whole.split_window(1, 2, 2), std::out_of_range);
  CHECK_THROWS_AS(whole.split_window(1, 0, 0), std::out_of_range);
  CHECK_THROWS_AS(whole.split_window(4, 0, 1), std::out_of_range);
}

}  // namespace
}  // namespace slicecheck::systems::acl
