// The memory that a worker shares with the harness. Results and the worker's position go here, so a case costs no
// system call, and a crash or hang still names its case.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "harness/cases/case.h"
#include "harness/judge/outcome.h"
#include "harness/judge/pulse.h"
#include "harness/judge/traits.h"

namespace slicecheck {

inline constexpr size_t kMaxBatch = 4096;

// What the tallies need of one case on one backend.
struct Record {
  Op op;
  Dialect dialect;
  Dtype dtype;
  Validity validity;
  uint8_t rank;
  bool selects_nothing;
  Verdict verdict;
  uint16_t symptom;
  uint8_t mode;  // the one that failed
  bool translated;
  bool worker_died;
  bool cut_short;  // a timeout that has not had the whole time
  uint8_t reason;  // of an unsupported case: a position in the board's `reasons`
  Traits traits;
  uint64_t digest, paths;
};

inline Record record_of(const Case& c, const Ruling& ruling, const Outcome& outcome) {
  bool selects_nothing = false;
  for (const Cut& cut : ruling.selection) selects_nothing |= cut.count == 0;
  return {c.call.op,
          c.call.dialect,
          c.call.dtype,
          validity_of(c, ruling),
          static_cast<uint8_t>(c.call.shape.size()),
          selects_nothing,
          outcome.verdict,
          outcome.symptom,
          outcome.mode,
          outcome.translated,
          outcome.worker_died,
          false,
          0,
          traits_of(c.call, ruling, outcome.translated),
          outcome.digest,
          outcome.paths};
}

struct Board {
  using Text = std::array<char, 128>;

  Pulse pulse;
  std::atomic<uint32_t> done = 0;     // how many records of the batch are final
  std::atomic<bool> wind_up = false;  // the run is over, so the batch is to end after this case
  Text guard{};                       // which guard the worker died on, if any
  uint32_t reason_count = 0;
  std::array<Text, 64> reasons{};
  std::array<Record, kMaxBatch> records{};
};

}  // namespace slicecheck
