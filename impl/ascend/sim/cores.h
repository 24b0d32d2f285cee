// Takes the cores of a launch in turn. Each runs to its end, or to the next SyncAll.
//
// Core 0 has the caller's stack. The others get stacks of their own only once it has reached a SyncAll.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace slicecheck::ascend_sim {

struct Machine;

namespace detail {

// A kernel that makes more calls than this is taken to be in an endless loop.
uint64_t most_calls(const Machine& machine);

class Cores {
 public:
  explicit Cores(Machine& machine);
  Cores(const Cores&) = delete;
  Cores& operator=(const Cores&) = delete;
  ~Cores();

  void run(const std::function<void()>& kernel);

  // Returns once every core has called it.
  void meet();

 private:
  struct Fiber;

  void run_core(int core);
  // Returns whether the core has ended.
  bool resume(int core);
  static void start_fiber();

  Machine& machine_;
  const std::function<void()>* kernel_ = nullptr;
  bool met_ = false, on_fiber_ = false;
  std::vector<std::unique_ptr<Fiber>> fibers_;  // from core 1 on
};

}  // namespace detail
}  // namespace slicecheck::ascend_sim
