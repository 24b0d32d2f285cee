// Shows a backend its next cases together, for one whose time goes into compiling each graph.
#pragma once

#include <deque>
#include <vector>

#include "harness/execute/abi_call.h"
#include "harness/execute/arena.h"
#include "harness/execute/heartbeat.h"
#include "harness/execute/input_data.h"
#include "harness/generate/case_sequence.h"
#include "harness/worker/serve.h"

namespace slicecheck {

inline constexpr size_t kMostBatched = 32;

class Batcher {
 public:
  Batcher(const slicecheck_backend& backend, const Extras& extras, std::vector<int> modes, Heartbeat& heartbeat);

  // Before each case: unless it was in the last batch, runs one that starts with it and stops short of `end`.
  void look_ahead(const CaseSequence& sequence, uint64_t index, uint64_t end) {
    if (extras_.run_batch && (index < first_ || index >= end_)) run(sequence, index, end);
  }

 private:
  // One call, in guarded memory of its own.
  struct Slot {
    Slot(size_t alignment_bytes, size_t padding_bytes)
        : input(alignment_bytes, padding_bytes), value(alignment_bytes, padding_bytes) {}

    Arena input, value;
    AbiCall abi;
    std::string text;
  };

  void run(const CaseSequence& sequence, uint64_t index, uint64_t end);
  const slicecheck_call* place(Slot& slot, const Case& c, const Call& call, GuardSide side, int mode);

  const slicecheck_backend& backend_;
  const Extras& extras_;
  Capabilities capabilities_;
  std::vector<int> modes_;
  Heartbeat& heartbeat_;
  InputData data_;
  std::deque<Slot> slots_;
  uint64_t first_ = 0, end_ = 0;
};

}  // namespace slicecheck
