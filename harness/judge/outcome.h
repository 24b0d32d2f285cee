// What came of giving one case to one backend.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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
  kTimeout
};

inline constexpr std::array<std::string_view, 9> kVerdictNames{
    "pass",           "unsupported",   "unspecified", "mismatch", "accepted-invalid",
    "rejected-valid", "out-of-bounds", "crash",       "timeout"};

constexpr std::string_view name(Verdict verdict) { return kVerdictNames.at(static_cast<size_t>(verdict)); }
constexpr bool is_finding(Verdict verdict) { return verdict >= Verdict::kMismatch; }

// Captioned lines of a message, such as {"expected", "0x1c07, input[2]"}.
using Evidence = std::vector<std::pair<std::string, std::string>>;

struct Outcome {
  Verdict verdict = Verdict::kPass;
  bool translated = false;
  bool self_reported = false;  // whether the backend named its own fault, so that the worker lives
  uint32_t failed_modes = 0;
  uint64_t paths = 0;       // a bit for each of the backend's that the case took
  uint64_t digest = 0;      // of the answer to an unspecified case; 0 for a rejection
  std::string_view reason;  // why it is unsupported; it lasts until the backend's next call
  Evidence evidence;
};

}  // namespace slicecheck
