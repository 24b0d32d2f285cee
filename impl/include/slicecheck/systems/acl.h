// A kernel in the shape of Compute Library's NEStridedSliceKernel, on any CPU.
// In every list, mask and window here, entry 0 is the innermost dimension. Windows have no step, and there are no
// quantised dtypes: slice their integers. After a shrink, sizes follow the dialect (acl.stride-after-shrink).
#pragma once

#include <slicecheck/kernels.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace slicecheck::systems::acl {

using Coordinates = std::vector<int32_t>;

struct TensorInfo {
  std::vector<int64_t> shape;  // empty while unset; trailing dimensions of size 1 do not count
  DLDataType dtype{};
  std::vector<int64_t> strides_elements;  // empty for a dense tensor; an output's may only add padding
};

struct Tensor {
  TensorInfo info;
  void* buffer = nullptr;  // element (0, 0, ...). Only a run reads this, so it can be set after configure()
};

// A box of the output's elements.
struct Window {
  static constexpr size_t kDimX = 0, kDimY = 1, kDimZ = 2, kDimW = 3;

  struct Dimension {
    int64_t start = 0, end = 1;
    bool operator==(const Dimension&) const = default;
  };

  Dimension& operator[](size_t dimension) { return dimensions.at(dimension); }
  const Dimension& operator[](size_t dimension) const { return dimensions.at(dimension); }
  bool operator==(const Window&) const = default;

  // Part `id` of `total`, whose lengths differ by 1 at most and may be 0. Throws std::out_of_range for no such part.
  Window split_window(size_t dimension, int id, int total) const;

  std::array<Dimension, 4> dimensions;
};

// A scheduler passes it to every kernel. This one keeps nothing for each thread, and so ignores it.
struct ThreadInfo {
  int thread_id = 0, num_threads = 1;
};

class StridedSliceKernel {
 public:
  // An output that is set must have the result's shape and dtype.
  static kernels::Status validate(const TensorInfo* input, const TensorInfo* output, const Coordinates& starts,
                                  const Coordinates& ends, const Coordinates& strides, int32_t begin_mask,
                                  int32_t end_mask, int32_t shrink_axis_mask);

  // Describes an unset output. Where validate() fails, it throws std::invalid_argument and changes nothing.
  // The kernel copies the two descriptions, and keeps the tensors' addresses to find their buffers.
  void configure(const Tensor* input, Tensor* output, const Coordinates& starts, const Coordinates& ends,
                 const Coordinates& strides, int32_t begin_mask, int32_t end_mask, int32_t shrink_axis_mask);

  // The whole output.
  const Window& window() const { return window_; }

  // Writes that part of window() and nothing else, so disjoint parts can run at the same time.
  kernels::Status run(const Window& window, const ThreadInfo& info = {}) const;

 private:
  struct Configuration;

  std::shared_ptr<const Configuration> configuration_;
  Window window_;
};

}  // namespace slicecheck::systems::acl
