// One function for each interface, and what they share. std::invalid_argument from a slice is a rejection.
#pragma once

#include <slicecheck/kernels.h>

#include <array>
#include <stdexcept>
#include <utility>
#include <vector>

#include "harness/backends/support.h"

namespace slicecheck::backends::systems {

slicecheck_result slice_cann(const slicecheck_call& call);
slicecheck_result slice_acl(const slicecheck_call& call);
slicecheck_result slice_infinitensor(const slicecheck_call& call);
slicecheck_result slice_cldnn(const slicecheck_call& call);
slicecheck_result fill_cann(const slicecheck_call& call);

// `plain` is each interface's shortest use, on one thread, with fills as the A2 takes them. `full` goes through the
// rest of the interface, with threads, and fills as the 950.
inline constexpr std::array<const char*, 3> kModeNames{"plain", "full", nullptr};
inline bool is_full(const slicecheck_call& call) { return call.mode == 1; }

enum class Path : uint8_t {
  kCannInt32,
  kCannInt64,
  kCannAxes,
  kFillScalar,
  kFillTensor,
  kFillA2,
  kFill950,
  kAclWhole,
  kAclPreset,
  kAclSplitX,
  kAclSplitY,
  kAclSplitZ,
  kAclSplitW,
  kAclThreads,
  kInfinitensorGiven,
  kInfinitensorResolved,
  kCldnnDirect,
  kCldnnRoundTrip,
  kCldnnPadded
};

inline constexpr std::array kPathNames{
    "cann-int32",   "cann-int64",       "cann-axes",          "fill-scalar",
    "fill-tensor",  "fill-a2",          "fill-950",           "acl-whole",
    "acl-preset",   "acl-split-x",      "acl-split-y",        "acl-split-z",
    "acl-split-w",  "acl-threads",      "infinitensor-given", "infinitensor-resolved",
    "cldnn-direct", "cldnn-round-trip", "cldnn-padded",       static_cast<const char*>(nullptr)};
static_assert(kPathNames.size() == static_cast<size_t>(Path::kCldnnPadded) + 2);

inline void took(const slicecheck_call& call, Path path) { *call.paths |= uint64_t{1} << static_cast<int>(path); }

// Three workers in the mode `full`, and otherwise null.
const kernels::Pool* pool_for(const slicecheck_call& call);

// The interface disagrees with itself, which no case can excuse.
inline slicecheck_result inconsistent(const char* how) { return {SLICECHECK_CRASHED, how}; }

// For a run whose arguments the interface has already accepted.
inline slicecheck_result ran(const kernels::Status& status) {
  return status.ok() ? kDone : inconsistent(status.message);
}

// A number that an interface's parameter cannot hold is one that its caller cannot pass, which amounts to a rejection.
template <class Integer>
Integer narrow(int64_t number) {
  if (!std::in_range<Integer>(number)) throw std::invalid_argument("a number does not fit the interface's type");
  return static_cast<Integer>(number);
}

template <class Integer>
std::vector<Integer> narrow(IntSpan numbers) {
  std::vector<Integer> narrowed(numbers.size());
  std::ranges::transform(numbers, narrowed.begin(), [](int64_t number) { return narrow<Integer>(number); });
  return narrowed;
}

// The call's strides, with the 1s that absent ones stand for.
inline std::vector<int32_t> steps_of(const slicecheck_slice_args& args) {
  return args.strides.given != 0 ? narrow<int32_t>(span_of(args.strides)) : std::vector<int32_t>(args.begin.size, 1);
}

}  // namespace slicecheck::backends::systems
