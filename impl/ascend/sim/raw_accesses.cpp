// Checks what a kernel does through plain __gm__ pointers. Code that is compiled with -fsanitize=thread, and linked
// without it, calls these functions before each of its loads and stores.
#include <utility>

#include "impl/ascend/sim/machine.h"

namespace slicecheck::ascend_sim::detail {
namespace {

[[gnu::noinline]] void check_global(Machine& machine, uintptr_t address, int64_t bytes, bool writes) {
  const Call interrupted = std::exchange(machine.call, {"a __gm__ pointer", {}});
  try {
    machine.global.check_raw(address, bytes, writes);
    machine.call = interrupted;
    return;
  } catch (const Fault&) {
    machine.deferred = std::current_exception();
  }
  // The compiler takes it that these functions never throw, and the access must not happen.
  std::longjmp(*machine.exit, 1);
}

void check(const void* pointer, int64_t bytes, bool writes) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  Machine* machine = g_running;
  if (machine != nullptr && machine->global.may_hold(address)) check_global(*machine, address, bytes, writes);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the compiler's
// names
#define HOOKS(bytes)                                                                 \
  void __tsan_read##bytes(void* pointer) { check(pointer, bytes, false); }           \
  void __tsan_write##bytes(void* pointer) { check(pointer, bytes, true); }           \
  void __tsan_unaligned_read##bytes(void* pointer) { check(pointer, bytes, false); } \
  void __tsan_unaligned_write##bytes(void* pointer) { check(pointer, bytes, true); }

extern "C" {
HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)
void __tsan_read_range(void* pointer, int64_t bytes) { check(pointer, bytes, false); }
void __tsan_write_range(void* pointer, int64_t bytes) { check(pointer, bytes, true); }
void __tsan_init() {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}
void __tsan_vptr_update(void** /*slot*/, void* /*table*/) {}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace slicecheck::ascend_sim::detail
