// The public slice calls.
#include <cstdlib>
#include <functional>

#include "impl/api/arguments.h"
#include "impl/api/index.h"
#include "impl/api/prepared.h"
#include "impl/cpu/run.h"

namespace slicecheck::impl::api {
namespace {

// Whether each axis steps past all those of smaller strides, which is enough to keep the elements apart.
bool nested_in_any_order(const Plan& plan) {
  for (int axis = 0; axis < plan.rank; ++axis) {
    const int64_t stride_bytes = std::abs(plan.axes[axis].dst_stride_bytes);
    int64_t inner_bytes = plan.width_bytes;
    for (int other = 0; other < plan.rank; ++other) {
      const int64_t other_bytes = std::abs(plan.axes[other].dst_stride_bytes);
      if (other != axis && other_bytes <= stride_bytes) inner_bytes += (plan.axes[other].extent - 1) * other_bytes;
    }
    if (stride_bytes < inner_bytes) return false;
  }
  return true;
}

Hull hull_of_reads(const Plan& plan, const std::byte* first) {
  const auto start = reinterpret_cast<uintptr_t>(first + plan.src_offset_bytes);
  Hull hull{start, start + plan.width_bytes};
  for (int axis = 0; axis < plan.rank; ++axis) {
    const int64_t reach_bytes = (plan.axes[axis].extent - 1) * plan.axes[axis].src_stride_bytes;
    (reach_bytes < 0 ? hull.begin : hull.end) += reach_bytes;
  }
  return hull;
}

template <class Index>
sck_status slice_shape(sck_ints input_shape, const Index* index, sck_shape* output_shape) {
  if (const Status status = check_shape(input_shape, kMaxRank); !status.ok()) return {SCK_BAD_INPUT, status.error};
  if (index == nullptr) return kNullIndex;
  Region region;
  if (const Status status = resolve({input_shape.data, input_shape.size}, *index, region); !status.ok())
    return {SCK_BAD_INDEX, status.error};
  if (output_shape == nullptr) return {SCK_BAD_OUTPUT, "the shape is null"};
  output_shape->ndim = region.output_rank;
  std::ranges::copy(region.output_shape(), output_shape->sides);
  return kDone;
}

// With kData later, it is prepared and not run.
template <Data kData = Data::kGiven, class Index>
sck_status slice(const DLTensor* input, const Index* index, const DLTensor* output, const sck_pool* pool,
                 sck_prepared* prepared = nullptr) {
  CheckedTensor<kMaxRank> from;
  if (const Status status = from.read(input, kData); !status.ok()) return {SCK_BAD_INPUT, status.error};
  if (index == nullptr) return kNullIndex;
  Region region;
  if (const Status status = resolve(from.shape, *index, region); !status.ok()) return {SCK_BAD_INDEX, status.error};
  CheckedTensor<kMaxOutputRank> to;
  if (const Status status = to.read(output, kData); !status.ok()) return {SCK_BAD_OUTPUT, status.error};
  if (output->dtype.code != input->dtype.code || output->dtype.bits != input->dtype.bits)
    return {SCK_BAD_OUTPUT, "the output's dtype is not the input's"};
  // With a predicate this is a loop, which is quicker than memcmp on a few sides.
  if (!std::ranges::equal(to.shape, region.output_shape(), std::equal_to{}))
    return {SCK_BAD_OUTPUT, "the output's shape is not the slice's"};
  CheckedPool threads;
  if (const Status status = threads.read(pool); !status.ok()) return {SCK_BAD_POOL, status.error};
  if (to.empty) return kData == Data::kLater ? prepare_copy({}, threads, prepared) : kDone;

  const Plan plan = to.dense ? plan_slice(from.width_bytes, region, from.strides_elements)
                             : plan_slice(from.width_bytes, region, from.strides_elements, to.strides_elements);
  if (!to.dense && !nested_in_any_order(plan)) return {SCK_BAD_OUTPUT, "elements of the output may share memory"};
  if constexpr (kData == Data::kLater) return prepare_copy(plan, threads, prepared);
  if (to.hull.meets(from.hull) && to.hull.meets(hull_of_reads(plan, from.first)))
    return {SCK_OVERLAP, "the output overlaps the part of the input that is read"};
  cpu::copy(plan, from.first, to.first, threads.get());
  return kDone;
}

}  // namespace
}  // namespace slicecheck::impl::api

namespace api = slicecheck::impl::api;

sck_status sck_numpy_shape(sck_ints input_shape, const sck_numpy_index* index, sck_shape* output_shape) {
  return api::slice_shape(input_shape, index, output_shape);
}
sck_status sck_onnx_shape(sck_ints input_shape, const sck_onnx_index* index, sck_shape* output_shape) {
  return api::slice_shape(input_shape, index, output_shape);
}
sck_status sck_tf_shape(sck_ints input_shape, const sck_tf_index* index, sck_shape* output_shape) {
  return api::slice_shape(input_shape, index, output_shape);
}

sck_status sck_numpy_slice(const DLTensor* input, const sck_numpy_index* index, const DLTensor* output,
                           const sck_pool* pool) {
  return api::slice(input, index, output, pool);
}
sck_status sck_onnx_slice(const DLTensor* input, const sck_onnx_index* index, const DLTensor* output,
                          const sck_pool* pool) {
  return api::slice(input, index, output, pool);
}
sck_status sck_tf_slice(const DLTensor* input, const sck_tf_index* index, const DLTensor* output,
                        const sck_pool* pool) {
  return api::slice(input, index, output, pool);
}

sck_status sck_numpy_prepare_slice(const DLTensor* input, const sck_numpy_index* index, const DLTensor* output,
                                   const sck_pool* pool, sck_prepared* prepared) {
  return api::slice<api::Data::kLater>(input, index, output, pool, prepared);
}
sck_status sck_onnx_prepare_slice(const DLTensor* input, const sck_onnx_index* index, const DLTensor* output,
                                  const sck_pool* pool, sck_prepared* prepared) {
  return api::slice<api::Data::kLater>(input, index, output, pool, prepared);
}
sck_status sck_tf_prepare_slice(const DLTensor* input, const sck_tf_index* index, const DLTensor* output,
                                const sck_pool* pool, sck_prepared* prepared) {
  return api::slice<api::Data::kLater>(input, index, output, pool, prepared);
}
