// Two-phase calls in the shape of CANN's aclnnInplaceFillScalar and aclnnInplaceFillTensor, on the CPU.
// Unlike in CANN, the chip is an argument and a pool stands for the stream. Atlas A2 lacks the 8-bit floats, and both
// chips lack complex32.
#pragma once

#include <slicecheck/kernels.h>

#include <cstdint>
#include <memory>

namespace slicecheck::systems::cann {

// The numbers are CANN's.
enum class [[nodiscard]] FillStatus : int32_t {
  kSuccess = 0,
  kParamNullptr = 161001,  // an argument is null
  kParamInvalid = 161002,  // a rank, dtype, value shape, workspace or pool is wrong
  kRuntimeError = 361001,  // the pool threw an exception
  kNoExecutor = 561101,    // none could be made, or this one holds no work
  kInnerNullptr = 561103   // a tensor or scalar has no data
};

// Why this thread's last failed call below failed, as static text; empty if none has.
const char* recent_error_message();

// Whose dtypes to accept. The work is the same for both.
enum class Chip : uint8_t { kAtlasA2, kAscend950 };

// Whether the chip fills a target of this dtype from some value. 8 bits of kDLOpaqueHandle stand for hifloat8.
bool chip_fills(Chip chip, DLDataType dtype);

struct Scalar {
  const void* data;  // one element
  DLDataType dtype;
};

namespace detail {
struct FillWork;
struct ExecutorAccess;
}  // namespace detail

// The work that the first phase records, for the second to do once. It frees itself whether it has run or not.
class Executor {
 public:
  Executor();
  Executor(Executor&&) noexcept;
  Executor& operator=(Executor&&) noexcept;
  ~Executor();

 private:
  friend struct detail::ExecutorAccess;
  std::unique_ptr<detail::FillWork> work_;
};

// The first phase makes every check, and drops whatever work the executor held. `self` may have any strides.
// A scalar is read now. A tensor value, of shape [] or [1], is read in the second phase.
FillStatus inplace_fill_scalar_get_workspace_size(Chip chip, const kernels::Tensor* self, const Scalar* value,
                                                  uint64_t* workspace_bytes, Executor* executor);
FillStatus inplace_fill_tensor_get_workspace_size(Chip chip, const kernels::Tensor* self,
                                                  const kernels::ConstTensor* value, uint64_t* workspace_bytes,
                                                  Executor* executor);

// The second phase, which has finished when it returns. The workspace needs no alignment, and may be null if the size
// due is 0. A call that fails a check leaves the work in the executor.
FillStatus inplace_fill_scalar(void* workspace, uint64_t workspace_bytes, Executor* executor,
                               const kernels::Pool* stream = nullptr);
FillStatus inplace_fill_tensor(void* workspace, uint64_t workspace_bytes, Executor* executor,
                               const kernels::Pool* stream = nullptr);

}  // namespace slicecheck::systems::cann
