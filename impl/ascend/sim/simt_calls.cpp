// The start and the end of a SIMT function.
#include "impl/ascend/sim/machine.h"

namespace slicecheck::ascend_sim::detail {
namespace {

constexpr int64_t kMostThreads = 2048;

// The bytes from each pointer into a local buffer to that buffer's end.
std::vector<uint8_t> local_bytes_at(Machine& machine, std::initializer_list<uintptr_t> pointers) {
  std::vector<uint8_t> bytes;
  for (const uintptr_t pointer : pointers) {
    const Local place = machine.buffers.place_at(machine.local.address_of(pointer));
    if (place.address == place.end) continue;
    const uint8_t* first = machine.local.peek(place.address, place.end - place.address).data;
    bytes.insert(bytes.end(), first, first + (place.end - place.address));
  }
  return bytes;
}

}  // namespace

std::vector<uint8_t> begin_threads(Site site, std::array<int64_t, 3> counts,
                                   std::initializer_list<uintptr_t> pointers) {
  Machine& machine = enter({"asc_vf_call", site});
  for (const int64_t count : counts) check_range("the number of threads", count, 1, kMostThreads);
  check_range("the number of threads", counts[0] * counts[1] * counts[2], 1, kMostThreads);
  machine.issue(Pipe::kV);
  ++machine.usage().vector_calls;
  return local_bytes_at(machine, pointers);
}

void end_threads(Site site, std::initializer_list<uintptr_t> pointers, const std::vector<uint8_t>& before) {
  if (local_bytes_at(enter({"asc_vf_call", site}), pointers) != before)
    fail(Rule::kNotSimulated, "its threads write to the unified buffer, which is not simulated");
}

}  // namespace slicecheck::ascend_sim::detail
