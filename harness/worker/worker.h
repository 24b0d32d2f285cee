// The harness's side of a worker process. The process starts on demand, and again after it has died.
#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "harness/execute/judge.h"
#include "harness/worker/fork_server.h"
#include "harness/worker/shared_results.h"
#include "harness/worker/source.h"

namespace slicecheck {

// What all of a backend's workers know of it.
class Health {
 public:
  std::atomic<bool> has_crashed = false;
  std::atomic<bool> has_hung = false;  // for the whole timeout
  std::atomic<bool> needs_dense = false;  // a sparse input has cost a worker
  // Of the first worker: all that it took to start, and the part that each later one repeats.
  std::atomic<double> load_seconds = -1, reload_seconds = 0;

  // Of any call, to a tick. Negative until one has ended, or has had the whole timeout.
  double slowest_seconds() const { return slowest_seconds_; }
  void note(double seconds) {
    for (double known = slowest_seconds_; seconds > known && !slowest_seconds_.compare_exchange_weak(known, seconds);) {
    }
  }

  // Why no more cases can be run on it; empty while they can.
  std::string lost() const {
    const std::scoped_lock lock(mutex_);
    return lost_;
  }
  void lose(const std::string& why) {
    const std::scoped_lock lock(mutex_);
    if (lost_.empty()) lost_ = why.empty() ? "no reason given" : why;
  }

  // Of instrumented code, by the workers that have ended.
  std::set<CodePlace> reached() const {
    const std::scoped_lock lock(mutex_);
    return reached_;
  }
  void reach(std::span<const CodePlace> blocks) {
    const std::scoped_lock lock(mutex_);
    reached_.insert(blocks.begin(), blocks.end());
  }

 private:
  std::atomic<double> slowest_seconds_ = -1;
  mutable std::mutex mutex_;
  std::string lost_;
  std::set<CodePlace> reached_;
};

inline constexpr double kDefaultTimeoutSeconds = 10, kDefaultMemoryGib = 2;

inline constexpr std::string_view kTooMuchMemory = "too much memory";  // a symptom
// A quicker load is not planned for.
inline constexpr double kSlowLoadSeconds = 1;

struct WorkerSpec {
  std::string name;  // as typed
  std::vector<std::string> command;
  std::vector<std::string> modes;
  double timeout_seconds = kDefaultTimeoutSeconds;
  bool verbose = false;                   // whether the backend's own output goes to stderr
  double memory_gib = kDefaultMemoryGib;  // by which a worker may grow in one call, beyond the call's tensors
  std::shared_ptr<Health> health = std::make_shared<Health>();
};

struct BackendInfo {
  std::string version;
  std::vector<std::string> modes, paths;
  Capabilities capabilities;
  bool writes_reproducers = false;
  bool compiles = false;  // a call takes tens of milliseconds
  bool batches = false;
  bool traces = false;  // it is instrumented

  // Empty if it has no modes.
  std::string mode_name(size_t mode) const { return mode < modes.size() ? modes[mode] : ""; }
};

class Worker {
 public:
  explicit Worker(WorkerSpec spec);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  // Throws LoadError, as do the calls below when they start the process.
  BackendInfo start();
  // In the background. The next call waits for it, and starts one itself if that has failed.
  void start_early();
  bool has_process() const { return early_.valid() || fork_server_.has_worker(); }
  // For the calls from now on.
  void set_memory_gib(double gib) { spec_.memory_gib = gib; }
  // Lets an idle backend unload, and ends the process.
  void stop() noexcept;
  // One case with all data patterns; in a fresh process if it has earlier calls. If the run ends first, it is not
  // judged.
  Outcome run_all_patterns(const Case& c, double timeout_seconds, uint32_t modes = kAllModes, bool shown = false);
  // One call a mode, where all data patterns would be slow. A wrong element has evidence only if it is to be `shown`,
  // as in both has a stack.
  Outcome run_once(const Case& c, GuardSide side, double timeout_seconds, uint32_t modes, bool shown);

  struct Script {
    std::string text, why_not;
  };
  // A reproducer of the call that had this outcome. It is written even if the run has ended.
  Script script(const Case& c, const Outcome& outcome);

  // Any request that serve.h lists. The reply is empty if the process dies.
  Outcome ask(const Json& request, Json& reply, double timeout_seconds);
  // The same, and then the process is stopped until the next request.
  Outcome ask_and_hold(const Json& request, Json& reply);

  // The parts of a request, for a batch, whose results go on the shared results.
  enum class Ending : uint8_t { kReplied, kDied, kHung, kGivenUp, kCutShort, kTooLarge };
  SharedResults& shared_results() { return *shared_results_; }
  void ensure_started();
  void send(const Json& request);
  // It may be called again after it has given up. `give_up` gets the seconds that the backend's call has taken so far.
  Ending wait(Json& reply, double timeout_seconds, const std::function<bool(double)>& give_up);
  // Whether the call has ended so only because its input was sparse. If so, the process is ended, and the call is to be
  // made again.
  bool has_given_up_sparse(Ending ending);
  // Ends the process, and says what became of its call.
  Outcome post_mortem(Ending ending);
  // A failure may have damaged the heap, and innocent calls would then crash. Beside a compilation a restart is cheap.
  bool restarts_after_failure() const { return compiles_ && spec_.health->has_crashed; }

 private:
  BackendInfo start_process();
  void stop_process() noexcept;
  int64_t resident_bytes() const;
  Ending exchange(const Json& request, Json& reply, double timeout_seconds);
  bool was_ended_from_outside() const;
  std::string last_output() const;

  WorkerSpec spec_;
  Descriptor shared_results_file_, output_file_;
  std::unique_ptr<SharedResults, void (*)(SharedResults*)> shared_results_;
  ForkServer fork_server_;
  Channel channel_;
  bool unloads_ = false, compiles_ = false, idle_ = false;
  int status_ = 0;  // of the last process
  uint64_t beats_ = 0;
  double quiet_seconds_ = 0;  // since the last beat
  double allowed_seconds_ = 0;
  int64_t first_bytes_ = 0, most_bytes_ = 0;  // resident during this call, once it has lasted a tick
  std::future<void> early_;
};

struct StartedWorker {
  explicit StartedWorker(const WorkerSpec& spec) : name(spec.name), worker(spec), info(worker.start()) {}

  std::string name;
  Worker worker;
  BackendInfo info;
};

}  // namespace slicecheck
