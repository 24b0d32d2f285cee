// The interfaces in the shape of CANN, Compute Library, InfiniTensor and clDNN, each through its public header alone.
// The mode "plain" takes the shortest way, on one thread and as the A2. "full" uses a pool, the 950, preset outputs,
// split windows, clones and the C struct. A number too wide for a parameter counts as rejected, and an interface that
// contradicts itself as a crash.
#include <stdexcept>
#include <string>

#include "harness/backends/systems/adapters.h"
#include "impl/cpu/highway_pool.h"

namespace slicecheck::backends::systems {
namespace {

slicecheck_result slice_by_dialect(const slicecheck_call& call) {
  switch (call.dialect) {
    case SLICECHECK_CANN:
      return slice_cann(call);
    case SLICECHECK_ACL:
      return slice_acl(call);
    case SLICECHECK_INFINITENSOR:
      return slice_infinitensor(call);
    default:
      return slice_cldnn(call);
  }
}

slicecheck_result slice(const slicecheck_call* call) {
  static std::string message;
  try {
    return slice_by_dialect(*call);
  } catch (const std::invalid_argument& error) {
    return rejected((message = error.what()).c_str());
  }
}

}  // namespace

const kernels::Pool* pool_for(const slicecheck_call& call) {
  if (!is_full(call)) return nullptr;
  static hwy::ThreadPool threads(2);
  static const impl::cpu::Pool kInner = impl::cpu::pool_of(threads);
  static const kernels::Pool kPool{kInner.workers, kInner.context, kInner.run};
  return &kPool;
}

}  // namespace slicecheck::backends::systems

const slicecheck_backend* slicecheck_get_backend() {
  namespace systems = slicecheck::backends::systems;
  static const slicecheck_backend kBackend{
      .abi_version = SLICECHECK_ABI_VERSION,
      .struct_size = sizeof(slicecheck_backend),
      .version = SLICECHECK_VERSION,
      .slice_dialects = SLICECHECK_BIT(SLICECHECK_CANN) | SLICECHECK_BIT(SLICECHECK_ACL) |
                        SLICECHECK_BIT(SLICECHECK_INFINITENSOR) | SLICECHECK_BIT(SLICECHECK_CLDNN),
      .fill_dialects = SLICECHECK_BIT(SLICECHECK_CANN),
      .slice = systems::slice,
      .fill = [](const slicecheck_call* call) { return systems::fill_cann(*call); },
      .modes = systems::kModeNames.data(),
      .paths = systems::kPathNames.data()};
  return &kBackend;
}
