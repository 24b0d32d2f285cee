// The memory of one workload. The harness and every worker map the same pages, so that no backend is luckier than
// another in where they fall in the caches.
#pragma once

#include <cstdint>
#include <string>

#include "harness/base/posix.h"
#include "harness/execute/answer.h"

namespace slicecheck {

// What a call has to write: a slice's output, or the elements of a fill's target.
int64_t written_bytes(const Answer& answer);

class WorkloadMemory {
 public:
  // New memory, or with a `path` that of another process's memory for the same answer.
  explicit WorkloadMemory(const Answer& answer, const std::string& path = {});
  WorkloadMemory(const WorkloadMemory&) = delete;
  WorkloadMemory& operator=(const WorkloadMemory&) = delete;
  ~WorkloadMemory();

  std::string path() const;
  // Each starts a page, and has room for written_bytes() at least.
  uint8_t* input() const { return memory_; }
  uint8_t* output() const { return memory_ + input_bytes_; }

 private:
  Descriptor file_;
  int64_t input_bytes_, bytes_;
  uint8_t* memory_;
};

}  // namespace slicecheck
