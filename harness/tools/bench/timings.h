// What a benchmark has measured.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/execute/outcome.h"
#include "harness/model/case.h"

namespace slicecheck {

// One backend on one workload. Only a pass has a time.
struct Timing {
  Verdict verdict = Verdict::kPass;
  std::string reason;  // why it is unsupported, or what went wrong
  std::string mode;    // the fastest, if the backend has modes
  double seconds = 0;
  bool prepared = false;  // whether its checks and planning were done before the timing
};

struct WorkloadTimings {
  std::string id;
  Op op = Op::kSlice;
  int64_t bytes = 0;
  double yardstick_seconds = 0;  // memcpy, or for a fill memset
  double touch_seconds = 0;
  int64_t lines_read = 0, lines_written = 0;
  std::vector<Timing> backends;
  std::vector<Timing> slices;  // of an assignment: by backend, the slice with the same shape and index

  // The backend's time over the yardstick's.
  std::optional<double> ratio(size_t backend) const;
  std::optional<double> over_touch(size_t backend) const;
  // The time of the fastest other backend over this one's. A prepared call meets only prepared ones.
  std::optional<double> lead(size_t backend) const;
  // The backend's time over that of its own matching slice.
  std::optional<double> over_slice(size_t backend) const;
};

struct Timings {
  struct Backend {
    std::string name, version;
  };
  int threads = 1;
  std::vector<Backend> backends;
  std::vector<WorkloadTimings> workloads;
  int64_t growth = 0;                  // the factor, or 0
  std::vector<WorkloadTimings> grown;  // with a growth, one for each workload; it has no backends if it cannot grow

  // Those whose calls are prepared, or else are not, in order. One that has no time counts as not prepared.
  std::vector<size_t> backends_of_kind(bool prepared) const;
  // How much more the backend's time has grown than that of touching the lines.
  std::optional<double> excess_growth(size_t workload, size_t backend) const;
};

inline bool has_matching_slice(Op op) { return has_slice(op) && is_in_place(op); }
inline const char* yardstick_name(Op op) { return has_scalar(op) ? "memset" : "memcpy"; }

std::string bench_text(const Timings& timings);
std::string bench_json(const Timings& timings);
std::string bench_chart(const Timings& timings);  // SVG

}  // namespace slicecheck
