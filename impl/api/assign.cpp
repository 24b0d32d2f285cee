// The public calls that write to a slice: assignments and gradients.
#include "impl/front/assign.h"

#include <algorithm>
#include <span>

#include "impl/api/arguments.h"
#include "impl/api/index.h"
#include "impl/api/prepared.h"
#include "impl/cpu/overlapping.h"

namespace slicecheck::impl::api {
namespace {

Fit fit_of(const sck_numpy_index& index, const Region& region) {
  return numpy_fit(region, std::ranges::count(std::span(index.items, index.size), SCK_ELLIPSIS, &sck_item::kind) > 0);
}
Fit fit_of(const sck_onnx_index& /*index*/, const Region& /*region*/) { return Fit::kBroadcast; }
Fit fit_of(const sck_tf_index& /*index*/, const Region& /*region*/) { return Fit::kBroadcastUnlessEmpty; }

// The arguments of either call, checked and planned.
struct Write {
  CheckedTensor<kMaxRank> to;
  CheckedTensor<kMaxOutputRank> from;
  CheckedPool threads;
  Plan plan;
  int64_t selection_bytes;

  template <class Index>
  sck_status read(const DLTensor* target, const Index* index, const DLTensor* value, const sck_pool* pool,
                  bool broadcasts, Data data = Data::kGiven) {
    if (const Status status = to.read(target, data); !status.ok()) return {SCK_BAD_OUTPUT, status.error};
    if (index == nullptr) return kNullIndex;
    Region region;
    if (const Status status = resolve(to.shape, *index, region); !status.ok()) return {SCK_BAD_INDEX, status.error};
    if (const Status status = from.read(value, data); !status.ok()) return {SCK_BAD_VALUE, status.error};
    if (value->dtype.code != target->dtype.code || value->dtype.bits != target->dtype.bits)
      return {SCK_BAD_VALUE, "the value's dtype is not that of the tensor written"};
    View source = whole_view(from.shape, from.empty ? Ints{} : from.strides_elements);
    const Fit fit = broadcasts ? fit_of(*index, region) : Fit::kExact;
    if (const Status status = fit_value(fit, region.output_shape(), source); !status.ok())
      return {SCK_BAD_VALUE, status.error};
    if (const Status status = threads.read(pool); !status.ok()) return {SCK_BAD_POOL, status.error};
    plan = plan_copy(to.width_bytes, source, view_of(region, to.strides_elements));
    selection_bytes = plan.elements == 0 ? 0 : bytes_of(region.output_shape());
    return kDone;
  }

  int64_t bytes_of(Ints shape) const {
    int64_t bytes = to.width_bytes;
    for (const int64_t side : shape) bytes *= side;
    return bytes;
  }
};

// A plan leaves out the axes of stride 0, and then falls short of the bytes due.
bool keeps_elements_apart(const Plan& plan, int64_t bytes) {
  return plan.elements * plan.width_bytes == bytes && writes_are_nested(plan);
}

// With kData later, it is prepared and not run.
template <Data kData = Data::kGiven, class Index>
sck_status assign(const DLTensor* target, const Index* index, const DLTensor* value, const sck_pool* pool,
                  sck_prepared* prepared = nullptr) {
  Write write;
  if (const sck_status status = write.read(target, index, value, pool, true, kData); status.code != SCK_OK)
    return status;
  if (write.plan.elements > 0 && !write.to.dense && !keeps_elements_apart(write.plan, write.selection_bytes))
    return {SCK_BAD_OUTPUT, "selected elements of the target may share memory"};
  if constexpr (kData == Data::kLater) return prepare_copy(write.plan, write.threads, prepared);
  if (write.plan.elements == 0) return kDone;
  if (!cpu::move(write.plan, write.from.first, write.to.first, write.threads.get()))
    return {SCK_NO_MEMORY, "there is no memory for a copy of the value, which overlaps the target"};
  return kDone;
}

template <class Index>
sck_status gradient(const DLTensor* value, const Index* index, const DLTensor* output, const sck_pool* pool) {
  Write write;
  if (const sck_status status = write.read(output, index, value, pool, false); status.code != SCK_OK) return status;
  const auto& [to, from, threads, plan, selection_bytes] = write;
  if (to.empty) return kDone;
  const Plan zeros = plan_fill(to.width_bytes, to.shape, to.strides_elements);
  const int64_t bytes = write.bytes_of(to.shape);
  if (!keeps_elements_apart(zeros, bytes)) return {SCK_BAD_OUTPUT, "elements of the output may share memory"};
  if (!from.empty && to.hull.meets(from.hull)) return {SCK_OVERLAP, "the output overlaps the value"};
  if (selection_bytes < bytes) cpu::fill(zeros, {}, to.first, threads.get());
  if (selection_bytes > 0) cpu::copy(plan, from.first, to.first, threads.get());
  return kDone;
}

}  // namespace
}  // namespace slicecheck::impl::api

namespace api = slicecheck::impl::api;

sck_status sck_numpy_assign(const DLTensor* target, const sck_numpy_index* index, const DLTensor* value,
                            const sck_pool* pool) {
  return api::assign(target, index, value, pool);
}
sck_status sck_onnx_assign(const DLTensor* target, const sck_onnx_index* index, const DLTensor* value,
                           const sck_pool* pool) {
  return api::assign(target, index, value, pool);
}
sck_status sck_tf_assign(const DLTensor* target, const sck_tf_index* index, const DLTensor* value,
                         const sck_pool* pool) {
  return api::assign(target, index, value, pool);
}

sck_status sck_numpy_prepare_assign(const DLTensor* target, const sck_numpy_index* index, const DLTensor* value,
                                    const sck_pool* pool, sck_prepared* prepared) {
  return api::assign<api::Data::kLater>(target, index, value, pool, prepared);
}
sck_status sck_onnx_prepare_assign(const DLTensor* target, const sck_onnx_index* index, const DLTensor* value,
                                   const sck_pool* pool, sck_prepared* prepared) {
  return api::assign<api::Data::kLater>(target, index, value, pool, prepared);
}
sck_status sck_tf_prepare_assign(const DLTensor* target, const sck_tf_index* index, const DLTensor* value,
                                 const sck_pool* pool, sck_prepared* prepared) {
  return api::assign<api::Data::kLater>(target, index, value, pool, prepared);
}

sck_status sck_numpy_gradient(const DLTensor* value, const sck_numpy_index* index, const DLTensor* output,
                              const sck_pool* pool) {
  return api::gradient(value, index, output, pool);
}
sck_status sck_onnx_gradient(const DLTensor* value, const sck_onnx_index* index, const DLTensor* output,
                             const sck_pool* pool) {
  return api::gradient(value, index, output, pool);
}
sck_status sck_tf_gradient(const DLTensor* value, const sck_tf_index* index, const DLTensor* output,
                           const sck_pool* pool) {
  return api::gradient(value, index, output, pool);
}
