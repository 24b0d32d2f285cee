// Makes a backend of an Ascend C kernel that runs on the simulator. C++20. Link with libslicecheck-ascend-sim.a.
#pragma once

#include <ascend_sim/device.h>
#include <slicecheck/backend.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace slicecheck::ascend_sim {

// Calls `body`, which puts buffers on the device and launches kernels, and returns a slicecheck_result. A broken rule
// becomes the result in its place. The call also gets the modelled cost.
template <class Body>
slicecheck_result simulate(const slicecheck_call& call, Device& device, Body body) {
  static std::string message;
  try {
    device.reset();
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

inline slicecheck_result run_slice(const slicecheck_call& call, Device& device,
                                   slicecheck_result (*launch)(const Slice&)) {
  const DLTensor& input = call.tensor;
  Slice slice{device, call.dtype, input.dtype.bits / 8, {}, nullptr, nullptr};
  int64_t input_elements = 1, output_elements = 1;
  for (int32_t axis = input.ndim - 1; axis >= 0; input_elements *= input.shape[axis--]) {
    if (input.shape[axis] > 1 && input.strides[axis] != input_elements && input_elements > 0)
      return {SLICECHECK_UNSUPPORTED, "the input is not dense"};
  }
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
    slice.x = device.input(input.data, input_elements * slice.width_bytes);
    slice.y = device.output(output, output_elements * slice.width_bytes);
    return launch(slice);
  });
}

}  // namespace detail

// What slicecheck_get_backend() returns, for a kernel that `kLaunch` tiles and launches.
template <slicecheck_result (*kLaunch)(const Slice&)>
const slicecheck_backend* slice_backend(const Chip& chip) {
  static Device device(chip);
  static const std::string kVersion = std::string("simulated ") + chip.name;
  static const slicecheck_backend kBackend = [] {
    slicecheck_backend backend{};
    backend.abi_version = SLICECHECK_ABI_VERSION;
    backend.struct_size = sizeof backend;
    backend.version = kVersion.c_str();
    backend.slice = [](const slicecheck_call* call) { return detail::run_slice(*call, device, kLaunch); };
    backend.translated_slice_dialects = SLICECHECK_BIT(SLICECHECK_NUMPY);
    return backend;
  }();
  return &kBackend;
}

}  // namespace slicecheck::ascend_sim
