// A plug-in with planted faults, to measure how soon the fuzzer finds each. FAULT holds a comma list of their names.
#include <algorithm>
#include <cstdlib>
#include <string>

#include "harness/backends/support.h"
#include "harness/faults/fault.h"
#include "harness/faults/fill_value.h"
#include "harness/faults/kernels.h"

namespace slicecheck::faults {
namespace {

slicecheck_result slice(const slicecheck_call* call) {
  Region region;
  if (const char* error = resolve(*call, region)) return backends::rejected(error);
  auto* output = static_cast<std::byte*>(backends::make_output(*call, region.output_shape()));
  if (output == nullptr) return backends::kNoOutput;
  if (std::ranges::count(std::span(region.ranges).first(call->tensor.ndim), 0, &Range::count) == 0) {
    run_copy(*call, plan_slice(call->tensor, region), output);
  }
  return backends::kDone;
}

slicecheck_result fill(const slicecheck_call* call) {
  const Converted value = convert_value(*call);
  if (value.error != nullptr) return backends::rejected(value.error);
  if (backends::element_count(backends::shape_of(call->tensor)) > 0) {
    run_fill(*call, plan_fill(call->tensor), value.pattern);
  }
  return backends::kDone;
}

}  // namespace
}  // namespace slicecheck::faults

const slicecheck_backend* slicecheck_get_backend() {
  namespace faults = slicecheck::faults;
  const char* names = std::getenv("FAULT");
  static const std::string kError = faults::select_faults(names != nullptr ? names : "");
  static const slicecheck_backend kBackend{
      .abi_version = SLICECHECK_ABI_VERSION,
      .struct_size = sizeof(slicecheck_backend),
      .version = "planted faults",
      .slice_dialects = SLICECHECK_BIT(SLICECHECK_TF) | SLICECHECK_BIT(SLICECHECK_ONNX),
      .fill_dialects = SLICECHECK_BIT(SLICECHECK_TORCH),
      .slice = faults::slice,
      .fill = faults::fill,
      .load_error = kError.empty() ? nullptr : kError.c_str(),
      // With $SLOW_CALLS set it gets the mix of sizes that a Python backend does.
      .limits = {.slow_calls = std::getenv("SLOW_CALLS") != nullptr ? 1U : 0U},

  };
  return &kBackend;
}
