// The kernel library's prepared calls, through its public interface. A benchmark times only their runs.
#include <slicecheck/kernels.h>

#include <string>
#include <vector>

#include "harness/backends/cpu_pools.h"
#include "harness/backends/planning.h"
#include "impl/cpu/kernels.h"

namespace slicecheck::backends {
namespace {

// `prepare` takes the pool and the place to prepare in.
template <class Prepare>
slicecheck_result prepare_and_run(const slicecheck_call& call, const void* input, void* output, Prepare prepare) {
  static sck_prepared prepared;
  const impl::cpu::Pool* own = pool_for(call);
  const sck_pool pool = own != nullptr ? sck_pool{own->workers, own->context, own->run, own->grain_bytes} : sck_pool{};
  const sck_status status = prepare(own != nullptr ? &pool : nullptr, &prepared);
  if (status.code != SCK_OK) return rejected(status.message);
  sck_run(&prepared, input, output);
  if (call.prepared != nullptr) *call.prepared = {prepared.run, prepared.state, input, output};
  return kDone;
}

std::vector<sck_item> items_of(const slicecheck_call& call) {
  std::vector<sck_item> items;
  for (const slicecheck_item& item : index_of(call))
    items.push_back({item.kind, item.has_begin == 0, item.has_end == 0, item.begin, item.end, item.step});
  return items;
}

slicecheck_result slice(const slicecheck_call* call) {
  const std::vector<sck_item> items = items_of(*call);
  kernels::Shape shape;
  if (const auto status = kernels::slice_shape(shape_of(call->tensor), items, shape); !status.ok())
    return rejected(status.message);
  void* memory = make_output(*call, shape);
  if (memory == nullptr) return kNoOutput;
  const kernels::Tensor output(memory, call->tensor.dtype, shape);
  const sck_numpy_index index{items.data(), items.size()};
  return prepare_and_run(*call, call->tensor.data, memory, [&](const sck_pool* pool, sck_prepared* prepared) {
    return sck_numpy_prepare_slice(&call->tensor, &index, &output.dlpack(), pool, prepared);
  });
}

slicecheck_result fill(const slicecheck_call* call) {
  impl::Pattern pattern;
  if (const impl::Status status = impl::resolve_torch_fill(target_of(*call), value_of(*call), pattern); !status.ok())
    return rejected(status.error);
  return prepare_and_run(*call, nullptr, call->tensor.data, [&](const sck_pool* pool, sck_prepared* prepared) {
    return sck_prepare_fill_bytes(&call->tensor, pattern.data(), call->tensor.dtype.bits / 8, pool, prepared);
  });
}

slicecheck_result assign(const slicecheck_call* call) {
  const std::vector<sck_item> items = items_of(*call);
  const sck_numpy_index index{items.data(), items.size()};
  int32_t code = SCK_OK;
  const slicecheck_result result =
      prepare_and_run(*call, call->value->data, call->tensor.data, [&](const sck_pool* pool, sck_prepared* prepared) {
        const sck_status status = sck_numpy_prepare_assign(&call->tensor, &index, call->value, pool, prepared);
        code = status.code;
        return status;
      });
  return code == SCK_BAD_OUTPUT ? unsupported("the target's strides must be nested") : result;
}

}  // namespace
}  // namespace slicecheck::backends

const slicecheck_backend* slicecheck_get_backend() {
  using namespace slicecheck::backends;
  static const std::string kVersion = std::string(SLICECHECK_VERSION " ") + slicecheck::impl::cpu::target_name();
  static const slicecheck_backend kBackend{.abi_version = SLICECHECK_ABI_VERSION,
                                           .struct_size = sizeof(slicecheck_backend),
                                           .version = kVersion.c_str(),
                                           .slice = slice,
                                           .fill = fill,
                                           .translated_slice_dialects = SLICECHECK_BIT(SLICECHECK_NUMPY),
                                           .translated_fill_dialects = SLICECHECK_BIT(SLICECHECK_TORCH),
                                           .limits = {.refusals = SLICECHECK_NO_ALIASES},
                                           .translated_assign_dialects = SLICECHECK_BIT(SLICECHECK_NUMPY),
                                           .assign = assign};
  return &kBackend;
}
