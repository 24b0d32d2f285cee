// What came of giving one case to one backend.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/execute/arena.h"
#include "harness/model/case.h"

namespace slicecheck {

enum class Verdict : uint8_t {
  kPass,
  kUnsupported,
  kUnspecified,
  kMismatch,
  kAcceptedInvalid,
  kRejectedValid,
  kOutOfBounds,
  kCrash,
  kTimeout,
  kNotJudged  // the call was killed, or could not be made
};

inline constexpr std::array<std::string_view, 10> kVerdictNames{
    "pass",           "unsupported",   "unspecified", "mismatch", "accepted-invalid",
    "rejected-valid", "out-of-bounds", "crash",       "timeout",  "not-judged"};

constexpr std::string_view name(Verdict verdict) { return kVerdictNames.at(static_cast<size_t>(verdict)); }
constexpr bool is_finding(Verdict verdict) { return verdict >= Verdict::kMismatch && verdict <= Verdict::kTimeout; }

// Of a case's verdicts in two modes, whether the later speaks for the case.
constexpr bool outranks(Verdict later, Verdict earlier) {
  if (is_finding(later) || is_finding(earlier)) return !is_finding(earlier);
  return earlier == Verdict::kUnsupported || later == Verdict::kNotJudged;
}

// What came of making a failed call again.
enum class Retry : uint8_t { kUntried, kFailed, kPassed };

// Captioned lines of a message, such as {"expected", "0x1c07, input[2]"}.
using Evidence = std::vector<std::pair<std::string, std::string>>;

// Its text has a line for each frame, the innermost first.
inline constexpr std::string_view kStackCaption = "stack";
inline constexpr std::string_view kReportCaption = "report";  // a sanitizer's, which has several lines too
inline constexpr size_t kMaxStackBytes = 4096;

inline constexpr std::string_view kAbandonedReason = "the run ended before the call did";
inline constexpr std::string_view kLostReason = "the backend could not be started again";
inline constexpr std::string_view kShapeOnlyReason = "a shape alone is judged only for a valid call";

// A set of a backend's modes has a bit for each.
inline constexpr uint32_t kAllModes = UINT32_MAX;
inline constexpr size_t kMaxModes = 32;

inline std::vector<int> members_of(uint32_t modes) {
  std::vector<int> members;
  for (; modes != 0; modes &= modes - 1) members.push_back(std::countr_zero(modes));
  return members;
}

// Which elements of an output, or of a fill's target, are wrong.
struct WrongElements {
  static constexpr size_t kMostRuns = 256;

  int64_t count = 0;
  // The first runs of neighbours, row-major: each one's first element, and the one after its last.
  std::vector<std::pair<int64_t, int64_t>> runs;

  // In rising order.
  void add(int64_t number) {
    ++count;
    if (!runs.empty() && runs.back().second == number) {
      ++runs.back().second;
    } else if (runs.size() < kMostRuns) {
      runs.emplace_back(number, number + 1);
    }
  }
};

struct Outcome {
  Verdict verdict = Verdict::kPass;
  Retry repeat = Retry::kUntried;
  GuardSide side = GuardSide::kBack;  // of the call that failed
  bool translated = false;
  bool worker_died = false;            // or was killed
  uint8_t mode = 0, data_pattern = 0;  // of the call that speaks for the case
  uint8_t passed_calls = 0;            // of run_all_patterns(), before the one that failed
  uint32_t failed_modes = 0;
  uint64_t paths = 0;            // a bit for each of the backend's that the case took
  uint64_t digest = 0;           // of wrong elements, or of the answer to an unspecified case, where 0 is a rejection
  int64_t earlier_failure = -1;  // the first of the case's earlier calls that failed
  std::string_view reason;       // why it is unsupported or not judged; it lasts until the backend's next call
  Evidence evidence;
  WrongElements wrong;              // of a mismatch whose shape and dtype are right
  std::optional<Ints> wrong_shape;  // of an output that has another shape than is due
};

// Of a result that has another rank, shape or dtype than is due.
inline Outcome wrong_form(std::string what, std::string expected, std::string got) {
  return {.verdict = Verdict::kMismatch,
          .evidence = {{"wrong", std::move(what)}, {"expected", std::move(expected)}, {"got", std::move(got)}}};
}

}  // namespace slicecheck
