// The memory that a worker shares with the harness. Results and the worker's position go here, so a case costs no
// system call, and a crash or hang still names its case.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "harness/execute/heartbeat.h"
#include "harness/execute/outcome.h"
#include "harness/execute/signature.h"
#include "harness/execute/traits.h"
#include "harness/model/case.h"
#include "harness/worker/trace.h"

namespace slicecheck {

inline constexpr size_t kMaxBatch = 4096, kMaxReportBytes = 8192;

// What the tallies need of one case on one backend.
struct Record {
  Op op;
  Dialect dialect;
  Dtype dtype;
  Validity validity;
  uint8_t rank;
  bool selects_nothing;
  Verdict verdict;  // over the modes that did not fail
  bool translated;
  uint16_t reason;  // of a case that is unsupported or not judged: a position in a list of reasons
  uint32_t done_modes, judged_modes, passed_modes;
  Traits traits;
  uint64_t digest, paths;

  // Takes in the outcome of a mode. Returns whether that now speaks for the case.
  bool add(const Outcome& outcome) {
    const uint32_t mode = 1U << outcome.mode;
    done_modes |= mode;
    if (outcome.verdict != Verdict::kUnsupported && outcome.verdict != Verdict::kNotJudged) judged_modes |= mode;
    if (outcome.verdict == Verdict::kPass) passed_modes |= mode;
    paths |= outcome.paths;
    // Failures are listed apart, so the verdict keeps what they would hide.
    if (is_finding(outcome.verdict) || !outranks(outcome.verdict, verdict)) return false;
    verdict = outcome.verdict;
    digest = outcome.digest;
    return true;
  }
};

// With no mode done yet.
inline Record record_of(const Case& c, const Ruling& ruling, bool translated) {
  bool selects_nothing = !has_slice(c.call.op) && element_count(shape_before(c.call, ruling)) == 0;
  for (const Cut& cut : ruling.selection) selects_nothing |= cut.count == 0;
  return {.op = c.call.op,
          .dialect = c.call.dialect,
          .dtype = c.call.dtype,
          .validity = validity_of(c, ruling),
          .rank = static_cast<uint8_t>(c.call.shape.size()),
          .selects_nothing = selects_nothing,
          .verdict = Verdict::kUnsupported,
          .translated = translated,
          .traits = traits_of(c.call, ruling, translated)};
}

struct PostedFailure {
  uint32_t position;  // of its case in the batch
  uint8_t mode;
  Verdict verdict;
  GuardSide side;
  Retry repeat;
  std::array<char, kMaxSymptomBytes + 1> symptom;
};

struct SharedResults {
  using Text = std::array<char, 128>;

  Heartbeat heartbeat;
  std::atomic<uint32_t> done = 0;                // how many records of the batch are final
  std::atomic<uint32_t> stop_at = 0;             // the worker ends its request once so many are
  Text guard{};                                  // which guard the worker died on, if any
  std::array<char, kMaxStackBytes + 1> stack{};  // of its death, if that was asked for
  std::array<char, kMaxReportBytes + 1> report{};  // what a sanitizer has printed
  uint32_t reason_count = 0;
  std::array<Text, 64> reasons{};
  std::array<Record, kMaxBatch + 1> records{};  // the one at `done` is in the making
  std::atomic<uint32_t> failure_count = 0;      // since the request began
  std::array<PostedFailure, 512> failures{};
  SharedTrace trace;
};

}  // namespace slicecheck
