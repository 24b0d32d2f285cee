// The public fill calls.
#include "impl/front/fill.h"

#include <cstring>
#include <optional>

#include "impl/api/arguments.h"
#include "impl/api/dtype.h"
#include "impl/api/prepared.h"
#include "impl/cpu/run.h"

namespace slicecheck::impl::api {
namespace {

using Target = CheckedTensor<kMaxRank>;

template <size_t kWidth = 1>
void repeat(const void* element, size_t width_bytes, Pattern& pattern) {
  if constexpr (kWidth < sizeof(Pattern)) {
    if (width_bytes != kWidth) return repeat<2 * kWidth>(element, width_bytes, pattern);
  }
  std::array<std::byte, kWidth> bytes;
  std::memcpy(bytes.data(), element, kWidth);
  for (size_t at = 0; at < pattern.size(); at += kWidth) std::memcpy(&pattern[at], bytes.data(), kWidth);
}

// `make_pattern` checks the value, and gives its bytes. With kData later, the fill is prepared and not run.
template <Data kData, class MakePattern>
sck_status fill(const DLTensor* target, const void* value, const sck_pool* pool, sck_prepared* prepared,
                MakePattern make_pattern) {
  Target to;
  if (const Status status = to.read(target, kData); !status.ok()) return {SCK_BAD_OUTPUT, status.error};
  if (value == nullptr) return {SCK_BAD_VALUE, "the value is null"};
  Pattern pattern;
  if (const sck_status status = make_pattern(to, pattern); status.code != SCK_OK) return status;
  CheckedPool threads;
  if (const Status status = threads.read(pool); !status.ok()) return {SCK_BAD_POOL, status.error};
  if constexpr (kData == Data::kLater) {
    const Plan plan = to.empty ? Plan{} : plan_fill(to.width_bytes, to.shape, to.strides_elements);
    return prepare_in(prepared,
                      [&](cpu::Prepared& state) { return cpu::prepare_fill(plan, pattern, state, threads.get()); });
  }
  if (to.empty) return kDone;
  if (const int64_t bytes = cpu::small_dense_bytes(to.width_bytes, to.shape, to.strides_elements, threads.get());
      bytes > 0) {
    cpu::fill_small(pattern, to.first, bytes, to.width_bytes);
  } else {
    cpu::fill(plan_fill(to.width_bytes, to.shape, to.strides_elements), pattern, to.first, threads.get());
  }
  return kDone;
}

template <Data kData>
sck_status fill_bytes(const DLTensor* target, const void* element, size_t element_bytes, const sck_pool* pool,
                      sck_prepared* prepared) {
  return fill<kData>(target, element, pool, prepared, [&](const Target& to, Pattern& pattern) -> sck_status {
    if (element_bytes != static_cast<size_t>(to.width_bytes))
      return {SCK_BAD_VALUE, "the value is not as wide as the target's dtype"};
    repeat(element, element_bytes, pattern);
    return kDone;
  });
}

template <Data kData>
sck_status fill_scalar(const DLTensor* target, const void* value, DLDataType value_dtype, const sck_pool* pool,
                       sck_prepared* prepared) {
  return fill<kData>(target, value, pool, prepared, [&](const Target& to, Pattern& pattern) -> sck_status {
    const std::optional<Type> type = type_of(target->dtype), value_type = type_of(value_dtype);
    if (!type || type == Type::kHif8) return {SCK_BAD_OUTPUT, "no scalar converts to this dtype; fill it with bytes"};
    if (!value_type) return {SCK_BAD_VALUE, "a scalar cannot have this dtype"};
    const Status status = resolve_torch_fill({*type, to.shape, to.strides_elements}, {*value_type, value}, pattern);
    return status.ok() ? kDone : sck_status{SCK_BAD_VALUE, status.error};
  });
}

}  // namespace
}  // namespace slicecheck::impl::api

namespace api = slicecheck::impl::api;

sck_status sck_fill_bytes(const DLTensor* target, const void* element, size_t element_bytes, const sck_pool* pool) {
  return api::fill_bytes<api::Data::kGiven>(target, element, element_bytes, pool, nullptr);
}
sck_status sck_fill_scalar(const DLTensor* target, const void* value, DLDataType value_dtype, const sck_pool* pool) {
  return api::fill_scalar<api::Data::kGiven>(target, value, value_dtype, pool, nullptr);
}

sck_status sck_prepare_fill_bytes(const DLTensor* target, const void* element, size_t element_bytes,
                                  const sck_pool* pool, sck_prepared* prepared) {
  return api::fill_bytes<api::Data::kLater>(target, element, element_bytes, pool, prepared);
}
sck_status sck_prepare_fill_scalar(const DLTensor* target, const void* value, DLDataType value_dtype,
                                   const sck_pool* pool, sck_prepared* prepared) {
  return api::fill_scalar<api::Data::kLater>(target, value, value_dtype, pool, prepared);
}
