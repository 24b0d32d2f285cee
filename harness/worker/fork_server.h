// Makes worker processes by forking a helper that has started up and has never loaded the backend. So a worker is
// fresh, and after a crash the next one costs milliseconds, also where starting up means an interpreter and NumPy.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "harness/base/posix.h"

namespace slicecheck {

// The descriptors that a worker starts with.
inline constexpr int kWorkerSocket = 3, kWorkerSharedResults = 4;

// Moves a descriptor above those, so that handing one over cannot overwrite another.
Descriptor lifted(int fd);

// The harness's side. It has one worker at a time. A worker dies with its helper, and both die with the harness, as
// does all that either has started.
class ForkServer {
 public:
  // `output` gets what the processes print, or -1 for the harness's stderr.
  ForkServer(std::vector<std::string> command, int shared_results, int output);
  ForkServer(const ForkServer&) = delete;
  ForkServer& operator=(const ForkServer&) = delete;
  ~ForkServer() { stop_helper(); }

  // Returns the channel to a new worker. It is closed if the helper did not start. Throws LoadError if there is no such
  // program.
  Channel start_worker();
  bool has_worker() const { return worker_ != 0; }
  pid_t worker() const { return worker_; }
  bool worker_has_ended();
  // To the worker, if there is one, and all that it has started.
  void signal_worker(int signal) const noexcept;
  // Kills the worker and all that it has started, and returns its wait status.
  int stop_worker() noexcept;
  void stop_helper() noexcept;

 private:
  void start_helper();

  bool read_status(int milliseconds);

  std::vector<std::string> command_;
  int shared_results_, output_;
  Channel control_;
  Lifeline helper_line_, worker_line_;
  pid_t helper_ = 0, worker_ = 0;
  bool ended_ = false;
  int status_ = 0;
};

// The helper's side. It returns only in a new worker, whose socket is then kWorkerSocket.
void become_worker(const std::function<pid_t()>& fork_process);

}  // namespace slicecheck
