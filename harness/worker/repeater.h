// The worker's side of a benchmark: one call, made again and again in the workload's memory.
#pragma once

#include <slicecheck/backend.h>

#include <string>
#include <vector>

#include "harness/execute/abi_call.h"
#include "harness/execute/heartbeat.h"
#include "harness/worker/workload_memory.h"

namespace slicecheck {

class Repeater {
 public:
  // The backend has passed the case.
  Repeater(const slicecheck_backend& backend, const Case& c, const std::string& stage_path, int threads);

  // Samples of one call's seconds, or none if the backend has not done it every time.
  std::vector<double> take_turn(int mode, Heartbeat& heartbeat);
  // Whether the last turn timed a call that the backend had prepared.
  bool is_prepared() const { return prepared_.run != nullptr; }

 private:
  slicecheck_result (*entry_)(const slicecheck_call*);
  WorkloadMemory stage_;
  AbiCall abi_;
  slicecheck_call* call_;
  std::string call_text_;
  slicecheck_prepared prepared_{};
  bool may_prepare_ = true;
};

}  // namespace slicecheck
