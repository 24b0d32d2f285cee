// Makes a backend of an Ascend C kernel that runs on the simulator. C++20. Link with libslicecheck-ascend-sim.a.
#pragma once

#include <ascend_sim/device.h>
#include <slicecheck/backend.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <type_traits>
#include <vector>

namespace slicecheck::ascend_sim {

// Calls `body`, which puts buffers on the device and launches kernels, and returns a slicecheck_result. A broken rule
// becomes the result in its place. The call also gets the modelled cost.
template <class Body>
slicecheck_result simulate(const slicecheck_call& call, Device& device, Body body) {
  static std::string message;
  try {
    device.reset();
    if (call.sparse != 0) {  // it is too large to copy
      const int64_t width = call.tensor.dtype.bits / 8;
      device.share(static_cast<uint8_t*>(call.tensor.data) - call.offset_elements * width,
                   (call.offset_elements + 1) * width);
    }
    const slicecheck_result result = body();
    const Cost cost = device.cost();
    *call.model = {device.chip().cores, cost.busy_cores,    cost.calls,
                   cost.read_bytes,     cost.written_bytes, cost.modelled_seconds};
    return result;
  } catch (const Fault& fault) {
    message = fault.what();
    return {fault.rule() == Rule::kBounds         ? SLICECHECK_OUT_OF_BOUNDS
            : fault.rule() == Rule::kHang         ? SLICECHECK_HUNG
            : fault.rule() == Rule::kNotSimulated ? SLICECHECK_UNSUPPORTED
                                                  : SLICECHECK_CRASHED,
            message.c_str()};
  }
}

// A valid slice of a dense tensor, whatever dialect it came from.
struct Slice {
  struct Axis {
    int64_t size, first, step, count;  // it takes first, first + step, and so on, `count` times
  };

  Device& device;
  int32_t dtype;  // slicecheck_dtype
  int64_t width_bytes;
  std::vector<Axis> axes;  // outermost first
  uint8_t *x, *y;          // in global memory, each on a multiple of 512 bytes
};

// A valid fill of a dense tensor.
struct Fill {
  Device& device;
  int32_t dtype;  // slicecheck_dtype
  int64_t width_bytes, elements;
  const void* value;  // one element, in host memory
  uint8_t* y;         // in global memory, on a multiple of 512 bytes
};

namespace detail {

// The harness spells a translation plainly, so no bound needs wrapping or clamping.
inline Slice::Axis axis_of(const slicecheck_item& item, int64_t size) {
  if (item.kind == SLICECHECK_PICK) return {size, item.begin, 1, 1};
  const bool forward = item.step > 0;
  const int64_t first = item.has_begin != 0 ? item.begin : forward ? 0 : size - 1;
  const int64_t end = item.has_end != 0 ? item.end : forward ? size : -1;
  const int64_t count = end == first ? 0 : (end - first + (forward ? -1 : 1)) / item.step + 1;
  return {size, first, item.step, count};
}

inline int64_t elements_of(const DLTensor& tensor) {
  const int64_t* end = tensor.shape + tensor.ndim;
  const int64_t* first = tensor.shape;
  return std::count(first, end, 0) > 0 ? 0 : std::accumulate(first, end, int64_t{1}, std::multiplies());
}

inline slicecheck_result run_slice(const slicecheck_call& call, Device& device,
                                   slicecheck_result (*launch)(const Slice&)) {
  const DLTensor& input = call.tensor;
  Slice slice{device, call.dtype, input.dtype.bits / 8, {}, nullptr, nullptr};
  int64_t output_elements = 1;
  std::vector<int64_t> shape;
  for (int32_t i = 0; i < call.slice->index_size; ++i) {
    const slicecheck_item& item = call.slice->index[i];
    if (item.kind != SLICECHECK_NEW_AXIS) slice.axes.push_back(axis_of(item, input.shape[slice.axes.size()]));
    if (item.kind == SLICECHECK_PICK) continue;
    output_elements *= shape.emplace_back(item.kind == SLICECHECK_NEW_AXIS ? 1 : slice.axes.back().count);
  }
  void* output = call.make_output(&call, call.dtype, static_cast<int32_t>(shape.size()), shape.data());
  if (output == nullptr) return {SLICECHECK_REJECTED, "the harness refused the output's shape"};
  return simulate(call, device, [&] {
    slice.x = device.input(input.data, elements_of(input) * slice.width_bytes);
    slice.y = device.output(output, output_elements * slice.width_bytes);
    return launch(slice);
  });
}

inline slicecheck_result run_fill(const slicecheck_call& call, Device& device,
                                  slicecheck_result (*launch)(const Fill&)) {
  return simulate(call, device, [&] {
    const int64_t width_bytes = call.tensor.dtype.bits / 8, elements = elements_of(call.tensor);
    return launch({device, call.dtype, width_bytes, elements, call.fill->value,
                   device.output(call.tensor.data, elements * width_bytes)});
  });
}

// What `load` returns, or a backend that says why it threw.
template <class Load>
const slicecheck_backend* loaded(Load load) {
  try {
    return load();
  } catch (const std::exception& error) {
    static const std::string kWhy = error.what();
    static slicecheck_backend failed{};
    failed.abi_version = SLICECHECK_ABI_VERSION;
    failed.struct_size = sizeof failed;
    failed.load_error = kWhy.c_str();
    return &failed;
  }
}

template <auto kLaunch>
const slicecheck_backend* backend_for(const Chip& chip, const slicecheck_limits& limits, uint32_t dtypes) {
  static Device device(with_users_switches(chip));
  static const std::string kVersion = std::string("simulated ") + chip.name;
  static slicecheck_backend backend{};
  backend.abi_version = SLICECHECK_ABI_VERSION;
  backend.struct_size = sizeof backend;
  backend.version = kVersion.c_str();
  backend.dtypes = dtypes;
  backend.limits = limits;
  backend.limits.refusals |= SLICECHECK_NO_VIEWS | SLICECHECK_NO_CONVERSIONS;
  if constexpr (std::is_invocable_v<decltype(kLaunch), const Slice&>) {
    backend.slice = [](const slicecheck_call* call) { return run_slice(*call, device, kLaunch); };
    backend.translated_slice_dialects = SLICECHECK_BIT(SLICECHECK_NUMPY);
  } else {
    backend.fill = [](const slicecheck_call* call) { return run_fill(*call, device, kLaunch); };
    backend.translated_fill_dialects = SLICECHECK_BIT(SLICECHECK_TORCH) | SLICECHECK_BIT(SLICECHECK_CANN);
  }
  return &backend;
}

}  // namespace detail

// What slicecheck_get_backend() returns, for a kernel that `kLaunch` tiles and launches. No case is drawn outside the
// limits, or the set of dtypes; 0 is all of them.
template <slicecheck_result (*kLaunch)(const Slice&)>
const slicecheck_backend* slice_backend(const Chip& chip, const slicecheck_limits& limits = {}, uint32_t dtypes = 0) {
  return detail::loaded([&] { return detail::backend_for<kLaunch>(chip, limits, dtypes); });
}

template <slicecheck_result (*kLaunch)(const Fill&)>
const slicecheck_backend* fill_backend(const Chip& chip, const slicecheck_limits& limits = {}, uint32_t dtypes = 0) {
  return detail::loaded([&] { return detail::backend_for<kLaunch>(chip, limits, dtypes); });
}

}  // namespace slicecheck::ascend_sim
