// The cost model: from what each core did, the time that a device might take.
#pragma once

#include <cstdint>
#include <span>

#include "impl/ascend/sim/rows.h"

#include "ascend_sim/device.h"

namespace slicecheck::ascend_sim::detail {

// What the copies of one direction did on one core.
struct Traffic {
  uint64_t calls = 0;
  uint64_t bytes = 0;         // of the blocks that each call touches; a row shares its first with the row before it
  uint64_t row_bytes = 0;     // of the blocks that each row touches
  uint64_t skewed_bytes = 0;  // those of `row_bytes` in rows that do not start on a multiple of 512

  void add(uintptr_t address, const Rows& rows);
};

struct Usage {
  Traffic in, out;
  uint64_t vector_calls = 0, vector_bytes = 0, scalar_accesses = 0;
};

Cost model_cost(const Chip& chip, std::span<const Usage> cores);

}  // namespace slicecheck::ascend_sim::detail
