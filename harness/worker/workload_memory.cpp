#include "harness/worker/workload_memory.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace slicecheck {
namespace {

int64_t in_whole_pages(int64_t bytes) { return (bytes / getpagesize() + 1) * getpagesize(); }

}  // namespace

int64_t written_bytes(const Answer& answer) { return element_count(answer.shape) * width_bytes(answer.dtype); }

WorkloadMemory::WorkloadMemory(const Answer& answer, const std::string& path)
    : file_(checked(path.empty() ? memfd_create("stage", MFD_CLOEXEC) : open(path.c_str(), O_RDWR | O_CLOEXEC),
                    "sharing a workload's memory")) {
  const int64_t width = width_bytes(answer.dtype);
  input_bytes_ = in_whole_pages(std::max(answer.inputs.elements * width, written_bytes(answer)));
  bytes_ = input_bytes_ + in_whole_pages(element_count(answer.buffer_shape()) * width);
  checked(ftruncate(file_.get(), bytes_), "sharing a workload's memory");
  void* memory = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file_.get(), 0);
  checked(memory == MAP_FAILED ? -1 : 0, "sharing a workload's memory");
  memory_ = static_cast<uint8_t*>(memory);
}

WorkloadMemory::~WorkloadMemory() { munmap(memory_, bytes_); }

std::string WorkloadMemory::path() const { return fmt::format("/proc/{}/fd/{}", getpid(), file_.get()); }

}  // namespace slicecheck
