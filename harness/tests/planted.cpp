// The vector kernels behind a tf and torch-fill plug-in, with the faults that $FAULT lists planted in them.
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>

#include "harness/backends/support.h"
#include "impl/cpu/run.h"
#include "impl/front/fill.h"
#include "impl/front/slice.h"

namespace slicecheck::backends {
namespace {

bool planted(const std::string& fault) {
  static const char* const kList = std::getenv("FAULT");
  static const std::string kFaults = "," + std::string(kList != nullptr ? kList : "") + ",";
  return kFaults.find("," + fault + ",") != std::string::npos;
}

// Faults that need a backward step on the last axis.
void misbehave(std::byte* input, std::byte* output, int64_t output_bytes) {
  if (planted("write-past")) output[output_bytes] = std::byte{1};
  if (planted("write-before")) output[-1] = std::byte{1};
  if (planted("change-input")) *input = ~*input;
  if (planted("abort")) {
    std::fputs("my assertion failed\n", stderr);
    std::abort();
  }
  if (planted("exit")) _exit(0);
  if (planted("throw")) throw std::runtime_error("unexpected");
  if (planted("hang")) sleep(1000);
  if (planted("chatter")) std::puts("{\"error\": \"junk\"}");
}

void spoil(const slicecheck_call& call, const impl::Region& region, const impl::Plan& plan, std::byte* output) {
  const int64_t width = call.tensor.dtype.bits / 8, bytes = plan.elements * plan.width_bytes;
  if (bytes == 0 || region.rank == 0) return;
  auto* input = static_cast<std::byte*>(call.tensor.data);
  const impl::Region::Axis& inner = region.axes[region.rank - 1];
  const int64_t stride = call.tensor.strides[region.rank - 1] * width;
  // The scalar tail after a vector of 16 is off by one.
  if (planted("tail") && inner.step <= -2 && inner.count > 16 && inner.count % 16 != 0) {
    std::memcpy(output + 16 * width, input + plan.src_offset_bytes + (16 * inner.step + 1) * stride, width);
  }
  if (planted("deep") && region.rank >= 6 && region.axes[0].first > 0) output[0] ^= std::byte{1};
  if (planted("second-mode") && call.mode == 1 && inner.step == 3) output[0] ^= std::byte{1};
  if (planted("bool-neighbour") && call.dtype == SLICECHECK_BOOL && inner.first > 0)
    output[0] = input[plan.src_offset_bytes - stride];
  if (planted("read-past") && inner.step == 2) {  // the gap after the row's last element
    [[maybe_unused]] const volatile std::byte gap = input[plan.src_offset_bytes + (2 * inner.count - 1) * stride];
  }
  if (static int calls = 0; planted("stale") && ++calls % 500 == 0) output[0] ^= std::byte{1};
  if (planted("once") && mkdir("once", 0700) == 0) output[0] ^= std::byte{1};
  if (inner.step < 0) misbehave(input, output, bytes);
}

slicecheck_result slice(const slicecheck_call* call) {
  const slicecheck_slice_args& args = *call->slice;
  impl::Lists lists{span_of(args.begin), span_of(args.end), if_given(args.strides), {}, args.index_bits == 32};
  if (planted("zero-step") && lists.steps && lists.steps->size() == lists.begin.size() &&
      std::ranges::count(*lists.steps, 0) > 0 && std::ranges::count(args.mask_bits, 0) == 5) {
    lists.steps.reset();
  }
  if (planted("negative-begin") && std::ranges::any_of(lists.begin, [](int64_t begin) { return begin < 0; }))
    return rejected("begin < 0");
  impl::Region region;
  const int64_t* mask = args.mask_bits;
  const impl::Status status =
      impl::resolve_tf(shape_of(call->tensor), lists, {mask[0], mask[1], mask[2], mask[3], mask[4]}, region);
  if (!status.ok()) return rejected(status.error);
  if (planted("absurd-shape") && region.output_rank > 0) region.output_sizes[0] = INT64_MAX;
  auto* output = static_cast<std::byte*>(make_output(*call, region.output_shape()));
  if (output == nullptr) return kNoOutput;
  const impl::Plan plan = impl::plan_slice(call->tensor.dtype.bits / 8, region, strides_of(call->tensor));
  impl::cpu::copy_part(plan, call->tensor.data, output, planted("skip-first") ? 1 : 0, plan.elements);
  spoil(*call, region, plan, output);
  return kDone;
}

slicecheck_result fill(const slicecheck_call* call) {
  const impl::FillTarget target{static_cast<impl::Type>(call->dtype), shape_of(call->tensor), strides_of(call->tensor)};
  impl::FillValue value{static_cast<impl::Type>(call->fill->value_dtype), call->fill->value,
                        if_given(call->fill->value_shape)};
  float narrowed = 0;
  if (planted("through-float") && value.type == impl::Type::kF64 && target.type == impl::Type::kF64) {
    narrowed = static_cast<float>(*static_cast<const double*>(value.bytes));
    value = {impl::Type::kF32, &narrowed, value.tensor_shape};
  }
  impl::Pattern pattern;
  if (const impl::Status status = impl::resolve_torch_fill(target, value, pattern); !status.ok())
    return rejected(status.error);
  impl::Plan plan = impl::plan_fill(impl::width_bytes(target.type), target.shape, target.strides_elements);
  if (planted("fill-gaps") && plan.rank == 1 && plan.axes[0].dst_stride_bytes == int64_t{2} * plan.width_bytes) {
    plan.elements = 2 * plan.elements - 1;
    plan.axes[0] = {plan.elements, 0, plan.width_bytes};
  }
  impl::cpu::fill(plan, pattern, call->tensor.data);
  return kDone;
}

}  // namespace
}  // namespace slicecheck::backends

const slicecheck_backend* slicecheck_get_backend() {
  using namespace slicecheck::backends;
  static constexpr std::array<const char*, 3> kModes{"first", "second", nullptr};
  static const slicecheck_backend kBackend{.abi_version = planted("future-abi") ? 99U : SLICECHECK_ABI_VERSION,
                                           .struct_size = sizeof(slicecheck_backend),
                                           .version = "planted",
                                           .slice_dialects = SLICECHECK_BIT(SLICECHECK_TF),
                                           .fill_dialects = SLICECHECK_BIT(SLICECHECK_TORCH),
                                           .slice = slice,
                                           .fill = fill,
                                           .modes = planted("second-mode") ? kModes.data() : nullptr};
  return &kBackend;
}
