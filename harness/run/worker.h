// The harness's side of a worker process. The process starts on demand, and again after it has died.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/judge/judge.h"
#include "harness/run/board.h"
#include "harness/run/nursery.h"
#include "harness/run/source.h"

namespace slicecheck {

// What all of a backend's workers know of its calls.
struct Pace {
  // While this is set, a call in a batch that takes far longer than any before it is cut short, to be waited out
  // elsewhere.
  std::atomic<bool> impatient = true;
  std::atomic<double> slowest_seconds = -1;  // to a tick; negative until a call has ended, or has had the whole timeout
  std::atomic<bool> has_crashed = false;

  void note(double seconds) {
    for (double known = slowest_seconds; seconds > known && !slowest_seconds.compare_exchange_weak(known, seconds);) {
    }
  }
};

struct Waiver;

struct WorkerSpec {
  std::string name;  // as typed
  std::vector<std::string> command;
  std::vector<std::string> modes;
  double timeout_seconds = 10;
  bool verbose = false;  // whether the backend's own output goes to stderr
  std::shared_ptr<Pace> pace = std::make_shared<Pace>();
  // If there is a baseline: its waiver for this failure, or null.
  std::function<const Waiver*(const Case& c, Verdict verdict, uint16_t symptom, int mode)> waiver_for;
};

struct BackendInfo {
  std::string version;
  std::vector<std::string> modes, paths;
  Capabilities capabilities;
  bool writes_reproducers = false;
  bool compiles = false;  // a call takes tens of milliseconds
};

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
  // That, and the helper that makes new ones.
  void retire() noexcept {
    stop();
    nursery_.stop_helper();
  }

  // Runs the batch through any crashes and hangs. Shortens it if the user interrupts, or once it is `out_of_time`.
  Batch::Results run(const Source& source, Batch& batch, const std::function<bool()>& out_of_time);

  // A close look at one case; in a fresh process if it has earlier calls. If the run ends first, it is unsupported.
  Outcome examine(const Case& c, double timeout_seconds, uint32_t modes = kAllModes);
  // One call a mode, for a case so large that a close look would be slow.
  Outcome glance(const Case& c, Side side, double timeout_seconds, uint32_t modes = kAllModes);

  struct Script {
    std::string text, why_not;
  };
  // A reproducer of the call that had this outcome. It is written even if the run has ended.
  Script script(const Case& c, const Outcome& outcome);

  // Runs it once in each mode, and adds what the backend models each to cost.
  Outcome model(const Case& c, std::vector<ModelledCall>& calls);

  // Any request that serve.h lists. The reply is left as it is if the process dies.
  Outcome ask(const Json& request, Json& reply, double timeout_seconds);

  struct Entry {
    Outcome outcome;
    std::string reason;      // why it is unsupported
    std::vector<int> modes;  // that may be timed: none, unless it has passed
  };
  // Checks the case, and readies it for timing on the stage. After each of these two calls the process is held still.
  Entry enter(const Case& c, const std::string& stage_path, int threads);
  // Adds samples of that case's time.
  Outcome take_turn(int mode, std::vector<double>& samples);

 private:
  enum class Ending : uint8_t { kReplied, kDied, kHung, kAbandoned };

  Outcome ask_and_hold(const Json& request, Json& reply);
  Ending exchange(const Json& request, Json& reply, double timeout_seconds, const std::function<bool()>& abandon);
  // A failure may have damaged the heap, and innocent calls would then crash. Beside a compilation a restart is cheap.
  bool restarts_after_failure() const { return compiles_ && spec_.pace->has_crashed; }
  double patience_seconds() const;
  Outcome post_mortem(Ending ending);
  std::string last_output() const;

  WorkerSpec spec_;
  Descriptor board_file_, output_file_;
  std::unique_ptr<Board, void (*)(Board*)> board_;
  Nursery nursery_;
  Channel channel_;
  bool unloads_ = false, compiles_ = false, idle_ = false;
  int status_ = 0;              // of the last process
  double allowed_seconds_ = 0;  // for the last call
};

struct StartedWorker {
  explicit StartedWorker(const WorkerSpec& spec) : name(spec.name), worker(spec), info(worker.start()) {}

  std::string name;
  Worker worker;
  BackendInfo info;
};

}  // namespace slicecheck
