#include <slicecheck/systems/cann_slice.h>

#include "impl/systems/tests/support.h"

namespace slicecheck::systems::cann {
namespace {

// x[:, 1:3]. The shapes are temporaries, which the operator must copy.
struct Example {
  Example() {
    op.set_input_x({x.data(), List{3, 4}})
        .set_input_begin({begin.data(), List{1}})
        .set_input_end({end.data(), List{1}})
        .set_input_axes({axes.data(), List{1}});
  }
  int32_t infer() { return op.infer_shape(desc).code; }

  Floats x = counting(12), y = Floats(6);
  List begin{1}, end{3}, axes{1};
  StridedSliceV2 op;
  TensorDesc desc;
};

TEST_CASE("StridedSliceV2's five attributes are 0 until each is set") {
  StridedSliceV2 op;
  const auto masks = [&] {
    return List{op.get_attr_begin_mask(), op.get_attr_end_mask(), op.get_attr_ellipsis_mask(),
                op.get_attr_new_axis_mask(), op.get_attr_shrink_axis_mask()};
  };
  CHECK(masks() == List(5, 0));
  op.set_attr_begin_mask(1).set_attr_end_mask(2).set_attr_ellipsis_mask(3).set_attr_new_axis_mask(4);
  op.set_attr_shrink_axis_mask(5);
  CHECK(masks() == List{1, 2, 3, 4, 5});
}

TEST_CASE_METHOD(Example, "StridedSliceV2 infers its output without x's data, and cannot run without it") {
  op.set_input_x({nullptr, kInt32, List{3, 4}});
  REQUIRE(infer() == SCK_OK);
  CHECK(desc.shape == List{3, 2});
  CHECK(desc.dtype.code == kDLInt);
  CHECK(op.run({y.data(), desc.dtype, desc.shape}).code == SCK_BAD_INPUT);
}

TEST_CASE_METHOD(Example, "StridedSliceV2 reads its index inputs at each run, through their strides") {
  List pairs{0, 3, 1, 3};
  op.set_input_axes({axes.data(), List{0}})
      .set_input_begin({&pairs[0], List{2}, List{2}})
      .set_input_end({&pairs[1], List{2}, List{2}});
  REQUIRE(op.run({y.data(), List{3, 2}}).ok());
  CHECK(y == Floats{1, 2, 5, 6, 9, 10});
  pairs[2] = 0;
  pairs[3] = 2;
  REQUIRE(op.run({y.data(), List{3, 2}}).ok());
  CHECK(y == Floats{0, 1, 4, 5, 8, 9});
}

TEST_CASE_METHOD(Example, "StridedSliceV2 refuses a missing input, and index inputs of another dtype or rank") {
  CHECK(StridedSliceV2().infer_shape(desc).code == SCK_BAD_INPUT);
  CHECK(StridedSliceV2().set_input_x({x.data(), List{12}}).infer_shape(desc).code == SCK_BAD_INDEX);
  const List ones(9, 1);
  const auto with_strides = [&](const kernels::ConstTensor& strides) {
    op.set_input_strides(strides);
    return infer();
  };
  CHECK(with_strides({ones.data(), kInt32, List{1}}) == SCK_BAD_INDEX);
  CHECK(with_strides({ones.data(), List{1, 1}}) == SCK_BAD_INDEX);
  CHECK(with_strides({ones.data(), List{9}}) == SCK_BAD_INDEX);
  CHECK(with_strides({nullptr, kernels::dtype_of<int64_t>(), List{1}}) == SCK_BAD_INDEX);
  CHECK(with_strides({ones.data(), List{1}}) == SCK_OK);
  op.set_input_x({x.data(), ones});
  CHECK(infer() == SCK_BAD_INPUT);
}

TEST_CASE_METHOD(Example, "StridedSliceV2 refuses an output that is not the inferred one, and writes nothing") {
  CHECK(op.run({y.data(), List{2, 3}}).code == SCK_BAD_OUTPUT);
  CHECK(op.run({y.data(), kInt32, List{3, 2}}).code == SCK_BAD_OUTPUT);
  CHECK(op.run({nullptr, kFloat32, List{3, 2}}).code == SCK_BAD_OUTPUT);
  CHECK(op.run({x.data(), List{3, 2}}).code == SCK_OVERLAP);
  CHECK(y == Floats(6));
  CHECK(op.run({y.data(), List{3, 2}}).ok());
}

TEST_CASE_METHOD(Example, "a StridedSliceV2 run uses the caller's pool and allocates nothing") {
  x = counting(3 * kManyElements);
  y.resize(2 * kManyElements);
  op.set_input_x({x.data(), List{1, 3, kManyElements}});
  const List shape{1, 2, kManyElements};
  int64_t tasks = 0;
  const kernels::Pool pool = counting_pool(tasks);
  CHECK(without_memory([&] { return op.run({y.data(), shape}, &pool); }).ok());
  CHECK(tasks > 1);
  CHECK(std::equal(y.begin(), y.end(), x.begin() + kManyElements));
}

}  // namespace
}  // namespace slicecheck::systems::cann
