// libopapi_math.so. It makes the checks that the vendor's source makes, and takes its answers from the reference.
#include <algorithm>
#include <cstring>

#include "harness/tests/cann/stand_in.h"
#include "reference/layout.h"
#include "reference/reference.h"

using namespace stand_in;
using namespace slicecheck::reference;

namespace {

constexpr int32_t kInvalidArgument = 161002, kTilingFailed = 561002, kInternalNull = 561103;

bool on_950() { return setting("STAND_IN_SOC").starts_with("Ascend950"); }

bool is_one_of(Dtype dtype, std::initializer_list<Dtype> dtypes) { return std::ranges::count(dtypes, dtype) > 0; }

uint8_t* storage_of(const Tensor& tensor) {
  return on_host(tensor.memory, tensor.storage_elements * width_bytes(tensor.dtype));
}

Call call_on(const Tensor& tensor, Op op, Dialect dialect) {
  return {.op = op,
          .dialect = dialect,
          .dtype = tensor.dtype,
          .shape = tensor.shape,
          .view = View{tensor.offset, tensor.strides}};
}

void overrun_if_asked(const Tensor& tensor) {
  const size_t bytes = tensor.storage_elements * width_bytes(tensor.dtype);
  if (setting("STAND_IN_BUG") == "overrun") on_host(tensor.memory, bytes + 1)[bytes] = 0;
}

bool is_empty(const Tensor& tensor) { return std::ranges::count(tensor.shape, 0) > 0; }

// The vendor takes any two shapes of one element as equal.
bool same_shape(const Ints& a, const Ints& b) {
  const auto single = [](const Ints& shape) { return std::ranges::count(shape, 1) == std::ssize(shape); };
  return a == b || (single(a) && single(b));
}

bool finds_kernel_and_tiles(const std::string& op, const Tensor& self) {
  const std::string missing = setting("STAND_IN_NO_KERNEL");
  if (missing == "all" || missing == op || (missing == "int8" && self.dtype == Dtype::kInt8)) return false;
  return setting("STAND_IN_BUG") != "tiling" || self.shape != Ints{3};
}

// Some calls need a workspace and some do not. An empty tensor needs no kernel.
int32_t plan(const std::string& op, const Tensor& self, std::function<void()> work, uint64_t* bytes, void** executor) {
  if (const int32_t status = injected(op + "GetWorkspaceSize")) return status;
  if (!is_empty(self) && !finds_kernel_and_tiles(op, self)) return kInternalNull;
  *bytes = self.shape.size() % 2 * 1000;
  *executor = make(Executor{op, *bytes, std::move(work)});
  return 0;
}

int32_t run(const std::string& op, void* workspace, uint64_t bytes, void* handle, void* stream) {
  const Executor executor = get<Executor>(handle);
  state().objects.erase(handle);
  require(executor.op == op && bytes == executor.workspace_bytes, "the second phase matches the first");
  require_stream(stream);
  if (const int32_t status = injected(op)) return status;
  ++state().ran[op];
  state().queued.emplace_back([=] {
    if (bytes > 0) std::memset(on_host(workspace, bytes), 0, bytes);
    executor.work();
  });
  return 0;
}

Ruling resolve_slice(Call call) {
  call.dtype = Dtype::kFloat32;  // the operators have their own lists
  return resolve(call);
}

// `wrong_shape` is the status for an output that is not of the inferred shape.
int32_t plan_slice(const std::string& op, const Tensor& self, const Call& call, const Tensor& out, int32_t wrong_shape,
                   uint64_t* bytes, void** executor) {
  if (self.shape.size() > 8 || out.dtype != self.dtype) return kInvalidArgument;
  if (is_empty(self)) return plan(op, self, [] {}, bytes, executor);
  const Ruling ruling = resolve_slice(call);
  if (!ruling.valid()) {
    state().error = ": InferShape failed";
    return kInternalNull;
  }
  if (!same_shape(output_shape(ruling.selection), out.shape)) return wrong_shape;
  const auto work = [=] {
    const int64_t width = width_bytes(self.dtype);
    Ints targets;
    for_each_position(input_layout(call_on(out, Op::kSlice, call.dialect)), [&](int64_t at) { targets.push_back(at); });
    const uint8_t* from = storage_of(self);
    uint8_t* to = storage_of(out);
    for_each_position(selected_layout(input_layout(call), ruling.selection),
                      [&, next = targets.begin()](int64_t at) mutable {
                        std::memcpy(to + *next++ * width, from + at * width, width);
                      });
    overrun_if_asked(out);
  };
  return plan(op, self, work, bytes, executor);
}

int32_t plan_fill(const std::string& op, const Tensor& self, const FillArgs& args, uint64_t* bytes, void** executor) {
  Call call = call_on(self, Op::kFill, Dialect::kCann);
  call.fill = args;
  const Ruling ruling = resolve(call);
  const bool fills_float8 = on_950() && !setting("STAND_IN_FLOAT8").empty();
  if (!ruling.valid() || (is_float8(self.dtype) && !fills_float8)) return kInvalidArgument;
  const auto work = [=] {
    const int64_t width = width_bytes(self.dtype);
    uint8_t* to = storage_of(self);
    for_each_position(input_layout(call),
                      [&](int64_t at) { std::memcpy(to + at * width, ruling.element.data(), width); });
    overrun_if_asked(self);
  };
  return plan(op, self, work, bytes, executor);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
extern "C" {

int32_t aclnnStridedSliceGetWorkspaceSize(void* self, void* begin, void* end, void* strides, int64_t begin_mask,
                                          int64_t end_mask, int64_t ellipsis_mask, int64_t new_axis_mask,
                                          int64_t shrink_mask, void* out, uint64_t* bytes, void** executor) {
  const Tensor& input = get<Tensor>(self);
  const Ints& steps = get<Ints>(strides);
  if (!on_950() || is_one_of(input.dtype, {Dtype::kFloat64, Dtype::kComplex128, Dtype::kFloat8E8m0}))
    return kInvalidArgument;
  if (get<Ints>(begin).size() != steps.size() || get<Ints>(end).size() != steps.size()) return kInvalidArgument;
  if ((ellipsis_mask & (ellipsis_mask - 1)) != 0) return kInvalidArgument;
  for (size_t i = 0; i < steps.size(); ++i) {
    if (steps[i] == 0 || (steps[i] < 0 && (shrink_mask >> i & 1) != 0)) return kInvalidArgument;
  }
  Call call = call_on(input, Op::kSlice, Dialect::kTf);
  call.slice.begin = get<Ints>(begin);
  call.slice.end = get<Ints>(end);
  call.slice.strides = steps;
  call.slice.mask_bits = {begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_mask};
  if (setting("STAND_IN_BUG") == "any-pick" && shrink_mask == 1)
    call.slice.begin[0] = std::min(call.slice.begin[0], input.shape[0] - 1);
  return plan_slice("aclnnStridedSlice", input, call, get<Tensor>(out), kInvalidArgument, bytes, executor);
}

int32_t aclnnSliceV2GetWorkspaceSize(void* self, void* starts, void* ends, void* axes, void* steps, void* out,
                                     uint64_t* bytes, void** executor) {
  using enum Dtype;
  const Tensor& input = get<Tensor>(self);
  if (!is_one_of(input.dtype, {kFloat32, kFloat16, kBfloat16, kInt8, kInt32, kInt64, kBool, kUint8}) ||
      std::ranges::any_of(get<Ints>(steps), [](int64_t step) { return step <= 0; })) {
    return kInvalidArgument;
  }
  Call call = call_on(input, Op::kSlice, Dialect::kOnnx);
  call.slice.begin = get<Ints>(starts);
  call.slice.end = get<Ints>(ends);
  call.slice.axes = get<Ints>(axes);
  call.slice.strides = get<Ints>(steps);
  // Too few steps are not noticed. Too many make the vendor read past the other lists, which is not modelled.
  const size_t entries = call.slice.axes->size(), stepped = call.slice.strides->size();
  if (stepped > entries) return kInvalidArgument;
  call.slice.strides->resize(entries, 1);
  if (!resolve_slice(call).valid()) return kInvalidArgument;
  // The output is checked twice: here by the entries that have a step, and later by all of them.
  Call checked = call;
  for (Ints* list : {&checked.slice.begin, &checked.slice.end, &*checked.slice.axes, &*checked.slice.strides})
    list->resize(stepped);
  if (output_shape(resolve_slice(checked).selection) != get<Tensor>(out).shape) return kInvalidArgument;
  return plan_slice("aclnnSliceV2", input, call, get<Tensor>(out), kInternalNull, bytes, executor);
}

int32_t aclnnInplaceFillScalarGetWorkspaceSize(void* self, void* value, uint64_t* bytes, void** executor) {
  const Scalar& scalar = get<Scalar>(value);
  return plan_fill("aclnnInplaceFillScalar", get<Tensor>(self), {scalar.dtype, scalar.value}, bytes, executor);
}

int32_t aclnnInplaceFillTensorGetWorkspaceSize(void* self, void* value, uint64_t* bytes, void** executor) {
  const Tensor& tensor = get<Tensor>(value);
  FillArgs args{tensor.dtype, {}, tensor.shape};
  std::memcpy(args.value.data(), storage_of(tensor), width_bytes(tensor.dtype));
  return plan_fill("aclnnInplaceFillTensor", get<Tensor>(self), args, bytes, executor);
}

// All its checks of the lists and shapes are in its tiling.
int32_t aclnnStridedSliceAssignV2GetWorkspaceSize(void* var, void* value, void* begin, void* end, void* strides,
                                                  void* axes, uint64_t* bytes, void** executor) {
  using enum Dtype;
  const Tensor target = get<Tensor>(var), source = get<Tensor>(value);
  if (on_950() || source.dtype != target.dtype ||
      !is_one_of(target.dtype, {kFloat16, kFloat32, kBfloat16, kInt32, kInt64, kFloat64, kInt8})) {
    return kInvalidArgument;
  }
  Call call = call_on(target, Op::kAssign, Dialect::kCann);
  call.slice.begin = get<Ints>(begin);
  call.slice.end = get<Ints>(end);
  call.slice.strides = get<Ints>(strides);
  if (axes != nullptr) call.slice.axes = get<Ints>(axes);
  call.value.shape = source.shape;
  const Ruling ruling = resolve(call);
  if (!ruling.valid()) return kTilingFailed;
  const auto work = [=] {
    const int64_t width = width_bytes(target.dtype);
    const Ints sources = positions_of(input_layout(call_on(source, Op::kSlice, Dialect::kCann)));
    const uint8_t* from = storage_of(source);
    uint8_t* to = storage_of(target);
    for_each_position(selected_layout(input_layout(call), ruling.selection),
                      [&, next = sources.begin()](int64_t at) mutable {
                        std::memcpy(to + at * width, from + *next++ * width, width);
                      });
    overrun_if_asked(target);
  };
  return plan("aclnnStridedSliceAssignV2", target, work, bytes, executor);
}

int32_t aclnnStridedSliceAssignV2(void* workspace, uint64_t bytes, void* executor, void* stream) {
  return run("aclnnStridedSliceAssignV2", workspace, bytes, executor, stream);
}

int32_t aclnnStridedSlice(void* workspace, uint64_t bytes, void* executor, void* stream) {
  return run("aclnnStridedSlice", workspace, bytes, executor, stream);
}

int32_t aclnnSliceV2(void* workspace, uint64_t bytes, void* executor, void* stream) {
  return run("aclnnSliceV2", workspace, bytes, executor, stream);
}

int32_t aclnnInplaceFillScalar(void* workspace, uint64_t bytes, void* executor, void* stream) {
  return run("aclnnInplaceFillScalar", workspace, bytes, executor, stream);
}

int32_t aclnnInplaceFillTensor(void* workspace, uint64_t bytes, void* executor, void* stream) {
  return run("aclnnInplaceFillTensor", workspace, bytes, executor, stream);
}
}
// NOLINTEND(readability-identifier-naming)
