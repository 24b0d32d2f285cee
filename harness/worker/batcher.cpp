#include "harness/worker/batcher.h"

#include <cstring>

#include "harness/execute/judge.h"
#include "harness/generate/admit.h"

namespace slicecheck {

Batcher::Batcher(const slicecheck_backend& backend, const Extras& extras, std::vector<int> modes, Heartbeat& heartbeat)
    : backend_(backend),
      extras_(extras),
      capabilities_(capabilities_of(backend)),
      modes_(std::move(modes)),
      heartbeat_(heartbeat) {}

const slicecheck_call* Batcher::place(Slot& slot, const Case& c, const Call& call, GuardSide side, int mode) {
  const Inputs inputs = inputs_of(call);
  const int64_t width = width_bytes(call.dtype), own_bytes = inputs.tensor_elements * width;
  const uint8_t* data = data_.buffer(c, inputs, 0);
  const auto copy = [&](Arena& arena, int64_t from, int64_t to) {
    return static_cast<uint8_t*>(std::memcpy(arena.place(to - from, side), data + from, to - from));
  };
  uint8_t *input = copy(slot.input, 0, own_bytes), *value = copy(slot.value, own_bytes, inputs.elements * width);
  slicecheck_call& abi = slot.abi.prepare(call, inputs, input, value);
  slot.text = case_text({call});
  abi.mode = mode;
  abi.host = &slot;
  abi.case_json = [](const slicecheck_call* self) { return static_cast<const Slot*>(self->host)->text.c_str(); };
  return &abi;
}

void Batcher::run(const CaseSequence& sequence, uint64_t index, uint64_t end) {
  constexpr int64_t kMostBytes = 2 << 20;
  first_ = index;
  end_ = std::min({end, sequence.size(), index + kMostBatched});
  std::vector<std::pair<Case, Call>> admitted;
  for (uint64_t at = first_; at < end_; ++at) {
    Case c = sequence.at(at);
    const Ruling ruling = reference::resolve(c.call);
    if (!ruling.valid() || has_scalar(c.call.op) || largest_elements(c.call) * width_bytes(c.call.dtype) > kMostBytes)
      continue;
    const Admission admission = admit(capabilities_, c, ruling);
    if (admission.refusal.empty()) admitted.emplace_back(c, admission.translation.value_or(c.call));
  }
  while (slots_.size() < admitted.size()) slots_.emplace_back(backend_.alignment_bytes, backend_.padding_bytes);
  extras_.run_batch({});
  for (const int mode : modes_) {
    std::vector<const slicecheck_call*> calls;
    for (const auto& [c, call] : admitted) {
      const std::vector<Limits>& limits = capabilities_.mode_limits;
      if (!limits.empty() && !broken_limit(limits[mode], call, reference::resolve(call)).empty()) continue;
      calls.push_back(
          place(slots_[calls.size()], c, call, calls.size() % 2 == 0 ? GuardSide::kBack : GuardSide::kFront, mode));
    }
    if (calls.size() < 2) continue;
    heartbeat_.beats += 2;
    heartbeat_.in_batch = true;
    extras_.run_batch(calls);
    // The calls are then made singly, in a fresh worker, and the one that does this is found.
    for (size_t i = 0; i < calls.size(); ++i) {
      if (slots_[i].input.damaged() || slots_[i].value.damaged()) std::abort();
    }
    heartbeat_.in_batch = false;
  }
}

}  // namespace slicecheck
