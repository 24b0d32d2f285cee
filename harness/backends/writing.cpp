#include "harness/backends/writing.h"

#include <algorithm>
#include <array>
#include <new>

#include "harness/backends/planning.h"
#include "impl/front/assign.h"
#include "impl/overlap.h"

namespace slicecheck::backends {
namespace {

int width_of(const slicecheck_call& call) { return impl::width_bytes(static_cast<impl::Type>(call.dtype)); }

// Where the value lies: in its own tensor, or with a `value_index` in the target.
impl::Status resolve_value(const slicecheck_call& call, impl::View& value) {
  if (call.value_index == nullptr) {
    if (call.value->ndim > impl::kMaxOutputRank) return {"the value's rank is above 80"};
    value = impl::whole_view(shape_of(*call.value), strides_of(*call.value));
    return {};
  }
  impl::Region region;
  const impl::Status status = resolve_slice(call, *call.value_index, shape_of(call.tensor), region);
  if (status.ok()) value = impl::view_of(region, strides_of(call.tensor));
  return status;
}

impl::Status resolve_assignment(const slicecheck_call& call, impl::Region& region, impl::View& value) {
  if (const impl::Status status = resolve_value(call, value); !status.ok()) return status;
  const IntSpan shape = shape_of(call.tensor);
  const auto fit = [&](impl::Status resolved, impl::Fit how) {
    return resolved.ok() ? impl::fit_value(how, region.output_shape(), value) : resolved;
  };
  switch (call.dialect) {
    case SLICECHECK_CANN:
      return fit(impl::resolve_cann_assign(shape, lists_of(*call.slice), mask_bits_of(*call.slice), region),
                 impl::Fit::kExact);
    case SLICECHECK_STABLEHLO:
      return impl::resolve_stablehlo_assign(shape, span_of(call.slice->begin), value.shape(), region);
    case SLICECHECK_TF:
      return fit(resolve_slice(call, region), impl::Fit::kBroadcastUnlessEmpty);
    case SLICECHECK_NUMPY: {
      const impl::Status resolved = resolve_slice(call, region);
      const bool has_ellipsis = std::ranges::count(index_of(call), SLICECHECK_ELLIPSIS, &slicecheck_item::kind) > 0;
      return fit(resolved, impl::numpy_fit(region, has_ellipsis));
    }
    default:
      return fit(resolve_slice(call, region), impl::Fit::kBroadcast);
  }
}

impl::Status resolve_gradient(const slicecheck_call& call, impl::Region& region, impl::View& value) {
  if (const impl::Status status = resolve_value(call, value); !status.ok()) return status;
  const impl::Status resolved =
      call.dialect == SLICECHECK_CANN
          ? impl::resolve_cann_gradient(shape_of(call.tensor), lists_of(*call.slice), mask_bits_of(*call.slice), region)
          : resolve_slice(call, region);
  return resolved.ok() ? impl::fit_value(impl::Fit::kExact, region.output_shape(), value) : resolved;
}

slicecheck_result copy_through_scratch(const slicecheck_call& call, const Kernels& kernels, const impl::Plan& plan,
                                       const Hull& src, const Hull& dst) {
  const impl::TwoCopies copies = impl::through_scratch(plan);
  const Scratch memory = make_scratch(call, copies.scratch_bytes);
  if (!memory) return kNoScratch;
  const Hull scratch{memory.get(), static_cast<size_t>(copies.scratch_bytes), 0};
  const slicecheck_result first = kernels.copy(call, copies.to_scratch, src, scratch);
  return first.status == SLICECHECK_DONE ? kernels.copy(call, copies.from_scratch, scratch, dst) : first;
}

}  // namespace

Scratch make_scratch(const slicecheck_call& call, size_t bytes) {
  Scratch memory(new (std::nothrow) uint8_t[bytes]);
  if (memory && call.threads == 0) std::fill_n(memory.get(), bytes, 0xd7);
  return memory;
}

slicecheck_result copy_view(const slicecheck_call& call, const Kernels& kernels, const Hull& src,
                            const impl::View& from, const Hull& dst, const impl::View& to) {
  return to.empty() ? kDone : kernels.copy(call, impl::plan_copy(width_of(call), from, to), src, dst);
}

slicecheck_result fill_with_zeros(const slicecheck_call& call, const Kernels& kernels, const Hull& dense) {
  const int width = width_of(call);
  const std::array<int64_t, 1> shape{static_cast<int64_t>(dense.bytes) / width}, strides{1};
  return dense.bytes == 0 ? kDone : kernels.fill(call, impl::plan_fill(width, shape, strides), {}, dense);
}

slicecheck_result run_assign(const slicecheck_call& call, const Kernels& kernels) {
  impl::Region region;
  impl::View value;
  if (const impl::Status status = resolve_assignment(call, region, value); !status.ok()) return rejected(status.error);
  const impl::Plan plan = impl::plan_copy(width_of(call), value, impl::view_of(region, strides_of(call.tensor)));
  if (plan.elements == 0) return kDone;

  const Hull dst = hull_of(call.tensor), src = call.value_index == nullptr ? hull_of(*call.value) : dst;
  if (kernels.move != nullptr) return kernels.move(call, plan, src, dst);
  const impl::Overlap overlap = impl::overlap_of(plan, src.begin + src.lead_bytes, dst.begin + dst.lead_bytes);
  if (overlap == impl::Overlap::kSame) return kDone;
  if (overlap == impl::Overlap::kApart) return kernels.copy(call, plan, src, dst);
  return copy_through_scratch(call, kernels, plan, src, dst);
}

slicecheck_result run_gradient(const slicecheck_call& call, const Kernels& kernels) {
  impl::Region region;
  impl::View value;
  if (const impl::Status status = resolve_gradient(call, region, value); !status.ok()) return rejected(status.error);
  const IntSpan shape = shape_of(call.tensor);
  auto* memory = static_cast<uint8_t*>(make_output(call, shape));
  if (memory == nullptr) return kNoOutput;

  const int64_t elements = element_count(shape);
  const Hull output{memory, static_cast<size_t>(elements * width_of(call)), 0};
  if (element_count(value.shape()) < elements) {
    if (const slicecheck_result zeroed = fill_with_zeros(call, kernels, output); zeroed.status != SLICECHECK_DONE)
      return zeroed;
  }
  return copy_view(call, kernels, hull_of(*call.value), value, output, impl::view_of(region, strides_of(call.tensor)));
}

}  // namespace slicecheck::backends
