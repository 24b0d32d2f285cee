// Holds the front ends and the CPU kernels to the reference, on each of Highway's targets that this CPU has.
// Usage: targets-driver CASES SWEEP_LENGTH SWEEP_STEP [TARGET...]    It fails unless the targets named are among them,
// and the cases take every path on every target.

#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <bit>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <vector>

#include "harness/backends/cpu_calls.h"
#include "harness/casefile/case_json.h"
#include "harness/execute/judge.h"
#include "harness/generate/enumeration.h"
#include "harness/generate/generator.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

constexpr uint64_t kSeed = 1;

// Large plans are split as they are for threads, and the parts run in turn, last first.
constexpr impl::cpu::Pool kPool{3, nullptr,
                                [](void*, int64_t tasks, impl::cpu::Pool::Task task, void* argument) {
                                  while (tasks-- > 0) task(argument, tasks);
                                },
                                16384};

const impl::cpu::Pool* pool_for(const slicecheck_call& /*call*/) { return &kPool; }

constexpr slicecheck_backend kBackend = backends::CpuCalls<pool_for>::describe(nullptr, impl::cpu::kPathNames.data());

const Case* running = nullptr;

// The case is a line that `slicecheck replay` reads.
[[noreturn]] void fail(std::string_view verdict, const Evidence& evidence = {}) {
  fmt::print("{}: {}\n  {}\n", verdict, impl::cpu::target_name(), running != nullptr ? case_text(*running) : "no case");
  for (const auto& [caption, text] : evidence) fmt::print("  {:10}{}\n", caption, text);
  std::fflush(stdout);
  std::_Exit(1);
}

struct Counts {
  std::array<uint64_t, kOpCount> matches{};
  uint64_t rejected = 0, unspecified = 0;
};

// Returns the paths that they took. Each of `ops` must have a valid case.
template <class CaseAt>
uint64_t check_cases(std::string_view set, const std::vector<Op>& ops, uint64_t size, CaseAt case_at) {
  Heartbeat heartbeat;
  Judge judge(kBackend, heartbeat);
  Counts counts;
  uint64_t paths = 0;
  for (uint64_t index = 0; index < size; ++index) {
    const Case c = case_at(index);
    const Ruling ruling = reference::resolve(c.call);
    running = &c;
    // A hash picks the guard, because the low digit of a sweep's index is the row's length.
    const Outcome outcome = judge.check(c, ruling, mix(index) % 2 == 0 ? GuardSide::kBack : GuardSide::kFront);
    const Verdict verdict = outcome.verdict;
    paths |= outcome.paths;
    if (verdict != Verdict::kPass && verdict != Verdict::kUnspecified)
      fail(name(verdict), judge.run_all_patterns(c, ruling).evidence);
    running = nullptr;
    ++(verdict == Verdict::kUnspecified ? counts.unspecified
       : !ruling.valid()                ? counts.rejected
                                        : counts.matches.at(ordinal(c.call.op)));
  }
  fmt::print("{}, {}:", impl::cpu::target_name(), set);
  for (const Op op : ops) fmt::print(" {} {},", counts.matches.at(ordinal(op)), name(op));
  fmt::print(" all matching; {} invalid calls are rejected, {} are unspecified\n", counts.rejected, counts.unspecified);
  if (std::ranges::any_of(ops, [&](Op op) { return counts.matches.at(ordinal(op)) == 0; })) fail("too few cases");
  return paths;
}

// For the paths that only large cases take, of which few are generated. An odd number of elements is streamed.
std::vector<Case> large_cases() {
  const SliceArgs every_other{.index = {Item{.step = 2}}};
  const Item short_range{.end = 4};
  return {{{.shape = {200'000}, .slice = every_other}},
          {{.shape = {200'002}, .slice = every_other}},
          {{.shape = {20'000}, .slice = {.index = {Item{}}}}},
          {{.shape = {9, 9, 9, 9, 8},
            .slice = {.index = {short_range, short_range, short_range, short_range, Item{.step = 2}}}}},
          {{.op = Op::kFill, .dialect = Dialect::kTorch, .shape = {100'001}}}};
}

int run(const std::vector<std::string>& arguments) {
  const uint64_t cases = std::stoull(arguments.at(0));
  const std::vector capabilities{capabilities_of(kBackend)};
  const Generator generator({}, capabilities);
  const Enumeration rows = sweep({}, capabilities, std::stoll(arguments.at(1)), std::stoll(arguments.at(2)));
  const std::vector<Case> large = large_cases();
  std::vector<std::string> missing(arguments.begin() + 3, arguments.end());

  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    if (std::string_view(impl::cpu::target_name()) != hwy::TargetName(target)) fail("dispatched to another target");
    uint64_t paths =
        check_cases("generated", all_ops(), cases, [&](uint64_t index) { return generator.draw(kSeed, index); });
    paths |= check_cases("sweep", {Op::kSlice, Op::kFill}, rows.size(), [&](uint64_t index) { return rows.at(index); });
    paths |= check_cases("large", {Op::kSlice, Op::kFill}, large.size(), [&](uint64_t index) { return large[index]; });
    if (paths != impl::cpu::target_paths())
      fail("never reached", {{"path", impl::cpu::kPathNames.at(std::countr_one(paths))}});
    std::erase(missing, hwy::TargetName(target));
  }
  for (const std::string& target : missing) fmt::print("{} did not run\n", target);
  return missing.empty() ? 0 : 1;
}

}  // namespace
}  // namespace slicecheck

int main(int count, char** arguments) {
  // A kernel that touches a guard holds no lock, so the handler may print.
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL}) std::signal(signal, [](int) { slicecheck::fail("crash"); });
  if (count < 4) {
    std::fputs("usage: targets-driver CASES SWEEP_LENGTH SWEEP_STEP [TARGET...]\n", stderr);
    return 2;
  }
  try {
    return slicecheck::run({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "targets-driver: %s\n", error.what());
    return 2;
  }
}
