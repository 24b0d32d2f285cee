// One device, its stream, and the things that a call makes on them. Each is released when its owner goes.
#pragma once

#include <slicecheck/backend.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "harness/backends/cann/libraries.h"

namespace slicecheck::backends::cann {

// What a status of the vendor's, or damage beside a buffer, makes of a case.
class Stop : public std::runtime_error {
 public:
  Stop(slicecheck_status result, const std::string& why, bool spoils_device = false)
      : std::runtime_error(why), result(result), spoils_device(spoils_device) {}

  slicecheck_status result;
  bool spoils_device;  // so that only a new process can be trusted with the next case
};

// The first phase failed after its checks: a kernel is missing or its tiling failed, and the status does not say which.
class PlanningFailure : public Stop {
 public:
  explicit PlanningFailure(const std::string& why) : Stop(SLICECHECK_CRASHED, why) {}
};

// Says why, and ends the worker. The harness reports a crash and starts another.
[[noreturn]] void end_process(const Stop& stop) noexcept;

using Owned = std::unique_ptr<void, std::function<void(void*)>>;

// A copy of host memory on the device, with a canary on each side.
struct Mirror {
  Owned memory;
  std::span<uint8_t> host;
};

// Its functions throw Stop.
class Session {
 public:
  Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Releases the stream, the device and the runtime.
  void close() noexcept;

  const Libraries& libraries() const { return libraries_; }
  const std::string& soc_name() const { return soc_name_; }

  Mirror upload(std::span<uint8_t> host) const;
  void download(const Mirror& mirror, const char* role) const;

  // Strides and the offset are in elements. `dtype` is a slicecheck_dtype.
  Owned tensor(const Mirror& storage, int32_t dtype, std::span<const int64_t> shape, std::span<const int64_t> strides,
               int64_t offset) const;
  Owned scalar(const void* value, int32_t dtype) const;
  Owned ints(std::span<const int64_t> values) const;

  // Both phases, and the wait for the device.
  template <class... Arguments>
  void run(const Operator<Arguments...>& op, std::type_identity_t<Arguments>... arguments) const {
    uint64_t workspace_bytes = 0;
    Handle executor = nullptr;
    check(op.plan(arguments..., &workspace_bytes, &executor), op.name + std::string("GetWorkspaceSize"), true);
    execute(op.name, op.run, workspace_bytes, executor);
  }

 private:
  void check(Status status, const std::string& call, bool planning = false) const;
  void check_release(Status status, const char* call) const noexcept;
  Owned own(Handle handle, const char* maker, Status (*release)(Handle), const char* releaser) const;
  Owned allocate(size_t bytes) const;
  void execute(const char* name, decltype(Operator<>::run) run, uint64_t workspace_bytes, Handle executor) const;

  Libraries libraries_;
  Handle stream_ = nullptr;
  std::string soc_name_;
};

}  // namespace slicecheck::backends::cann
