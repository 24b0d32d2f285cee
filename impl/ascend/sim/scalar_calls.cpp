// GetValue, SetValue and the checks of scalar code.
#include <cstring>

#include "impl/ascend/sim/machine.h"

namespace slicecheck::ascend_sim::detail {
namespace {

Machine& enter_scalar(const Call& call) {
  Machine& machine = enter(call);
  machine.issue(Pipe::kS);
  ++machine.usage().scalar_accesses;
  return machine;
}

}  // namespace

// A taint cannot follow a value through the kernel's own variables, so taking an undefined one is the fault.
void get_local(Site site, Local place, void* value, int width) {
  Machine& machine = enter_scalar({"GetValue", site});
  check_inside("it", place, width);
  std::memcpy(value, machine.local.read_defined(place.address, width, "takes"), width);
}

void set_local(Site site, Local place, const void* value, int width) {
  Machine& machine = enter_scalar({"SetValue", site});
  check_inside("it", place, width);
  const LocalMemory::Span span = machine.local.write(place.address, width);
  std::memcpy(span.data, value, width);
  std::memset(span.taint, kDefined, width);
}

void get_global(Site site, Global place, void* value, int width) {
  Machine& machine = enter_scalar({"GetValue", site});
  std::memcpy(value, machine.global.read(place, Rows(width)), width);
  machine.usage().in.add(place.address, Rows(width));
}

void set_global(Site site, Global place, const void* value, int width) {
  Machine& machine = enter_scalar({"SetValue", site});
  std::memcpy(machine.global.write_through_cache(place, width), value, width);
  machine.usage().out.add(place.address, Rows(width));
}

uintptr_t pointer_to(Local place) { return reinterpret_cast<uintptr_t>(running().local.at(0).data) + place.address; }

void fail_assertion(Site site, const char* condition) {
  enter({"an assertion", site});
  fail(Rule::kProtocol, condition, " is false");
}

void check_divisor(Site site, uint64_t divisor, int64_t most) {
  enter({"GetUintDivMagicAndShift", site});
  check_range("the divisor", divisor, 1, most);
}

}  // namespace slicecheck::ascend_sim::detail
