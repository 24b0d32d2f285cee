// The harness's side of a worker process. The process starts on demand, and again after it has died.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/judge/judge.h"
#include "harness/run/board.h"
#include "harness/run/posix.h"
#include "harness/run/source.h"

namespace slicecheck {

struct WorkerSpec {
  std::string name;  // as typed
  std::filesystem::path library;
  std::vector<std::string> modes;
  double timeout_seconds = 10;
  bool verbose = false;  // whether the backend's own output goes to stderr
};

struct BackendInfo {
  std::string version;
  std::vector<std::string> modes, paths;
  DialectSet slice_dialects, fill_dialects;  // native ones
  DtypeSet dtypes;

  const DialectSet& dialects(Op op) const { return op == Op::kSlice ? slice_dialects : fill_dialects; }
};

// The process dies with the thread that started it.
class Worker {
 public:
  explicit Worker(WorkerSpec spec);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  // Throws LoadError, as do the calls below when they start the process.
  BackendInfo start();
  // Lets an idle backend unload, and ends the process.
  void stop() noexcept;

  // Runs the batch through any crashes and hangs. Shortens it if the user interrupts a hang, or if `out_of_time` after
  // one.
  Batch::Results run(const Source& source, Batch& batch, const std::function<bool()>& out_of_time);

  // A close look at one case.
  Outcome examine(const Case& c, double timeout_seconds);

  // Runs it once in each mode, and adds what the backend models each to cost.
  Outcome model(const Case& c, std::vector<ModelledCall>& calls);

 private:
  enum class Ending : uint8_t { kReplied, kDied, kHung, kInterrupted };

  void spawn();
  Outcome ask(const Json& request, Json& reply, double timeout_seconds);
  Ending exchange(const Json& request, Json& reply, double timeout_seconds, int tolerated_interrupts);
  Outcome post_mortem(Ending ending, double timeout_seconds);
  std::string last_output() const;

  WorkerSpec spec_;
  Descriptor board_file_, output_file_;
  std::unique_ptr<Board, void (*)(Board*)> board_;
  Channel channel_;
  pid_t pid_ = 0;
  bool unloads_ = false, idle_ = false;
  int status_ = 0;  // of the last process, from waitpid
};

}  // namespace slicecheck
