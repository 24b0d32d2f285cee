// The vendor's host calls, looked up at run time so that nothing of its toolkit is needed to build.
#pragma once

#include <cstddef>
#include <cstdint>

namespace slicecheck::backends::cann {

using Status = int32_t;
using Handle = void*;  // a tensor, scalar, integer array, executor or stream

// An operator: `plan` checks the arguments and makes an executor, and `run` queues the work and frees the executor.
template <class... Arguments>
struct Operator {
  const char* name;
  Status (*plan)(Arguments..., uint64_t* workspace_bytes, Handle* executor);
  Status (*run)(void* workspace, uint64_t workspace_bytes, Handle executor, Handle stream);
};

struct Libraries {
  // Throws std::runtime_error, which says what is missing.
  Libraries();

  // libacl_rt.so, or the older libascendcl.so
  Status (*init)(const char* config);
  Status (*finalize)();
  Status (*set_device)(int32_t device);
  Status (*reset_device)(int32_t device);
  Status (*create_stream)(Handle* stream);
  Status (*synchronize_stream)(Handle stream);
  Status (*destroy_stream)(Handle stream);
  Status (*allocate)(void** memory, size_t bytes, int32_t policy);
  Status (*free)(void* memory);
  Status (*copy)(void* dst, size_t dst_bytes, const void* src, size_t bytes, int32_t kind);
  const char* (*soc_name)();
  const char* (*recent_error)();

  // libnnopbase.so
  Handle (*create_tensor)(const int64_t* shape, uint64_t rank, int32_t dtype, const int64_t* strides, int64_t offset,
                          int32_t format, const int64_t* storage_shape, uint64_t storage_rank, void* memory);
  Handle (*create_scalar)(void* value, int32_t dtype);
  Handle (*create_ints)(const int64_t* values, uint64_t count);
  Status (*destroy_tensor)(Handle tensor);
  Status (*destroy_scalar)(Handle scalar);
  Status (*destroy_ints)(Handle ints);
  Status (*keep_executor)(Handle executor);  // this and the next are null in older releases
  Status (*destroy_executor)(Handle executor);

  // libopapi_math.so, or the older libopapi.so
  Operator<Handle, Handle> fill_scalar, fill_tensor;
  Operator<Handle, Handle, Handle, Handle, Handle, Handle> slice_v2;
  // Its calls are null in releases from before the 950.
  Operator<Handle, Handle, Handle, Handle, int64_t, int64_t, int64_t, int64_t, int64_t, Handle> strided_slice;
  // Its calls are null in a release that lacks it.
  Operator<Handle, Handle, Handle, Handle, Handle, Handle> assign;
};

}  // namespace slicecheck::backends::cann
