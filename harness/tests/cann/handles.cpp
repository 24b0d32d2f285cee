// libnnopbase.so
#include <algorithm>
#include <cstring>

#include "harness/tests/cann/stand_in.h"

using namespace stand_in;

namespace {

Dtype dtype_of(int32_t code) {
  using enum Dtype;
  static const std::map<int32_t, Dtype> kDtypes{
      {0, kFloat32},    {1, kFloat16},   {2, kInt8},        {3, kInt32},         {4, kUint8},
      {6, kInt16},      {7, kUint16},    {8, kUint32},      {9, kInt64},         {10, kUint64},
      {11, kFloat64},   {12, kBool},     {16, kComplex64},  {17, kComplex128},   {27, kBfloat16},
      {33, kComplex32}, {34, kHifloat8}, {35, kFloat8E5m2}, {36, kFloat8E4m3fn}, {37, kFloat8E8m0}};
  require(kDtypes.contains(code), "a dtype is an aclDataType");
  return kDtypes.at(code);
}

template <class T>
int32_t destroy(const void* handle) {
  get<T>(handle);
  require(state().queued.empty(), "a handle is destroyed only when the stream is idle");
  state().objects.erase(handle);
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
extern "C" {

void* aclCreateTensor(const int64_t* shape, uint64_t rank, int32_t dtype, const int64_t* strides, int64_t offset,
                      int32_t format, const int64_t* storage_shape, uint64_t storage_rank, void* memory) {
  Tensor tensor{dtype_of(dtype), {shape, shape + rank}, {strides, strides + rank}, offset, 1, memory};
  for (uint64_t axis = 0; axis < storage_rank; ++axis) tensor.storage_elements *= storage_shape[axis];
  require(format == 2 && offset >= 0 && std::ranges::all_of(tensor.strides, [](int64_t stride) { return stride >= 0; }),
          "a tensor is ND, with no negative stride or offset");
  require(reinterpret_cast<uintptr_t>(memory) % 32 == 0, "a tensor's storage is aligned");
  on_host(memory, tensor.storage_elements * width_bytes(tensor.dtype));
  if (std::ranges::count(tensor.shape, 0) == 0) {
    int64_t last = offset;
    for (uint64_t axis = 0; axis < rank; ++axis) last += (shape[axis] - 1) * strides[axis];
    require(last < tensor.storage_elements, "a view is inside its storage");
  }
  return injected("aclCreateTensor") != 0 ? nullptr : make(tensor);
}

void* aclCreateScalar(void* value, int32_t dtype) {
  Scalar scalar{dtype_of(dtype), {}};
  std::memcpy(scalar.value.data(), value, width_bytes(scalar.dtype));
  return make(scalar);
}

void* aclCreateIntArray(const int64_t* values, uint64_t count) { return make(Ints(values, values + count)); }

int32_t aclDestroyTensor(const void* tensor) { return destroy<Tensor>(tensor); }
int32_t aclDestroyScalar(const void* scalar) { return destroy<Scalar>(scalar); }
int32_t aclDestroyIntArray(const void* ints) { return destroy<Ints>(ints); }

int32_t aclSetAclOpExecutorRepeatable(void* executor) {
  get<Executor>(executor).kept = true;
  return 0;
}

int32_t aclDestroyAclOpExecutor(void* executor) {
  require(get<Executor>(executor).kept, "only a repeatable executor is destroyed by its caller");
  return destroy<Executor>(executor);
}
}
// NOLINTEND(readability-identifier-naming)
