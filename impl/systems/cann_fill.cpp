#include <slicecheck/systems/cann_fill.h>

#include <atomic>
#include <exception>
#include <new>

#include "impl/cpu/run.h"
#include "impl/front/fill.h"
#include "impl/front/scalar.h"
#include "impl/systems/operands.h"

namespace slicecheck::systems::cann {

struct detail::FillWork {
  enum class Kind : uint8_t { kScalar, kTensor };

  // A scalar is converted at once, as on the host. A tensor value is converted into the workspace, as on the device.
  uint64_t workspace_bytes() const { return kind == Kind::kTensor && plan.elements > 0 ? sizeof(impl::Pattern) : 0; }

  Kind kind;
  impl::Type target_type, value_type;
  impl::Plan plan;
  void* target;
  impl::api::Hull target_hull;
  impl::Pattern pattern;
  const void* value;
  std::atomic<bool> spent;
};

struct detail::ExecutorAccess {
  static std::unique_ptr<FillWork>& work(Executor& executor) { return executor.work_; }
};

namespace {

using detail::ExecutorAccess;
using detail::FillWork;
using Kind = FillWork::Kind;

thread_local const char* recent_error = "";

FillStatus fail(FillStatus status, const char* why) {
  recent_error = why;
  return status;
}

FillStatus invalid(const char* why) { return fail(FillStatus::kParamInvalid, why); }

FillStatus read(const DLTensor& tensor, Operand& operand) {
  const impl::Status status = operand.read(&tensor);
  if (status.ok()) return FillStatus::kSuccess;
  DLTensor with_data = tensor;  // to learn whether the data is all that is wrong
  with_data.data = &operand;
  return tensor.data == nullptr && operand.read(&with_data).ok() ? fail(FillStatus::kInnerNullptr, status.error)
                                                                 : invalid(status.error);
}

FillStatus start(const void* self, const void* value, const uint64_t* workspace_bytes, Executor* executor) {
  if (executor != nullptr) *executor = {};
  if (self != nullptr && value != nullptr && workspace_bytes != nullptr && executor != nullptr)
    return FillStatus::kSuccess;
  return fail(FillStatus::kParamNullptr, "self, the value, the workspace size or the executor is null");
}

FillStatus record(Chip chip, const DLTensor& self, const Scalar& value, std::optional<impl::Ints> tensor_shape,
                  uint64_t& workspace_bytes, Executor& executor) {
  Operand target;
  if (const FillStatus status = read(self, target); status != FillStatus::kSuccess) return status;
  if (!chip_fills(chip, self.dtype)) return invalid("cann-fill.dtype: this chip cannot fill the dtype");
  const std::optional<impl::Type> value_type = type_of(value.dtype);
  if (!value_type) return invalid("cann-fill.value-dtype: the value's dtype is unknown");

  std::unique_ptr<FillWork> work(
      new (std::nothrow) FillWork{tensor_shape ? Kind::kTensor : Kind::kScalar, *type_of(self.dtype), *value_type});
  if (work == nullptr) return fail(FillStatus::kNoExecutor, "there is no memory for an executor");
  // No check depends on the value itself, and a tensor may not hold it yet.
  constexpr impl::Pattern kZero{};
  const impl::Status status =
      impl::resolve_cann_fill({work->target_type, target.shape, target.strides_elements},
                              {*value_type, tensor_shape ? kZero.data() : value.data, tensor_shape}, work->pattern);
  if (!status.ok()) return invalid(status.error);
  if (!target.empty) {
    work->plan = impl::plan_fill(target.width_bytes, target.shape, target.strides_elements);
    work->target = target.first;
    work->target_hull = target.hull;
    if (tensor_shape) work->value = value.data;
  }
  workspace_bytes = work->workspace_bytes();
  ExecutorAccess::work(executor) = std::move(work);
  return FillStatus::kSuccess;
}

FillStatus check_workspace(const FillWork& work, const void* workspace, uint64_t workspace_bytes) {
  const uint64_t due_bytes = work.workspace_bytes();
  if (due_bytes == 0) return FillStatus::kSuccess;
  if (workspace == nullptr) return fail(FillStatus::kParamNullptr, "the workspace is null");
  if (workspace_bytes < due_bytes) return invalid("the workspace is smaller than the first phase asked for");
  const auto address = reinterpret_cast<uintptr_t>(workspace);
  if (work.target_hull.meets({address, address + due_bytes})) return invalid("the workspace overlaps the target");
  return FillStatus::kSuccess;
}

FillStatus execute(Kind kind, void* workspace, uint64_t workspace_bytes, Executor* executor,
                   const kernels::Pool* stream) {
  if (executor == nullptr) return fail(FillStatus::kParamNullptr, "the executor is null");
  FillWork* work = ExecutorAccess::work(*executor).get();
  if (work == nullptr) return fail(FillStatus::kNoExecutor, "no first phase has succeeded with this executor");
  if (work->kind != kind) return invalid("the executor is from the other fill's first phase");
  if (const FillStatus status = check_workspace(*work, workspace, workspace_bytes); status != FillStatus::kSuccess)
    return status;
  impl::api::CheckedPool pool;
  if (const impl::Status status = pool.read(stream); !status.ok()) return invalid(status.error);
  if (work->spent.exchange(true)) return fail(FillStatus::kNoExecutor, "the executor has already run");
  if (work->plan.elements == 0) return FillStatus::kSuccess;

  const impl::Pattern* pattern = &work->pattern;
  if (kind == Kind::kTensor) {
    const impl::Scalar value = impl::load_scalar(work->value_type, work->value);
    pattern = new (workspace) impl::Pattern(impl::make_pattern(work->target_type, value));
  }
  try {
    impl::cpu::fill(work->plan, *pattern, work->target, pool.get());
  } catch (const std::exception&) {
    return fail(FillStatus::kRuntimeError, "the pool threw an exception");
  }
  return FillStatus::kSuccess;
}

}  // namespace

Executor::Executor() = default;
Executor::Executor(Executor&&) noexcept = default;
Executor& Executor::operator=(Executor&&) noexcept = default;
Executor::~Executor() = default;

const char* recent_error_message() { return recent_error; }

bool chip_fills(Chip chip, DLDataType dtype) {
  const std::optional<impl::Type> type = type_of(dtype);
  if (!type || type == impl::Type::kC32) return false;
  return chip == Chip::kAscend950 || (chip == Chip::kAtlasA2 && type < impl::Type::kE4m3);
}

FillStatus inplace_fill_scalar_get_workspace_size(Chip chip, const kernels::Tensor* self, const Scalar* value,
                                                  uint64_t* workspace_bytes, Executor* executor) {
  if (const FillStatus status = start(self, value, workspace_bytes, executor); status != FillStatus::kSuccess)
    return status;
  if (value->data == nullptr) return fail(FillStatus::kInnerNullptr, "the scalar's data is null");
  return record(chip, self->dlpack(), *value, std::nullopt, *workspace_bytes, *executor);
}

FillStatus inplace_fill_tensor_get_workspace_size(Chip chip, const kernels::Tensor* self,
                                                  const kernels::ConstTensor* value, uint64_t* workspace_bytes,
                                                  Executor* executor) {
  if (const FillStatus status = start(self, value, workspace_bytes, executor); status != FillStatus::kSuccess)
    return status;
  Operand source;
  if (const FillStatus status = read(value->dlpack(), source); status != FillStatus::kSuccess) return status;
  return record(chip, self->dlpack(), {source.empty ? nullptr : source.first, value->dlpack().dtype}, source.shape,
                *workspace_bytes, *executor);
}

FillStatus inplace_fill_scalar(void* workspace, uint64_t workspace_bytes, Executor* executor,
                               const kernels::Pool* stream) {
  return execute(Kind::kScalar, workspace, workspace_bytes, executor, stream);
}

FillStatus inplace_fill_tensor(void* workspace, uint64_t workspace_bytes, Executor* executor,
                               const kernels::Pool* stream) {
  return execute(Kind::kTensor, workspace, workspace_bytes, executor, stream);
}

}  // namespace slicecheck::systems::cann
