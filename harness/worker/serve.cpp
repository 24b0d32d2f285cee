#include "harness/worker/serve.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <nlohmann/json.hpp>

#include "harness/casefile/case_json.h"
#include "harness/execute/judge.h"
#include "harness/execute/reproducer_request.h"
#include "harness/worker/batcher.h"
#include "harness/worker/fault_watch.h"
#include "harness/worker/fork_server.h"
#include "harness/worker/in_process.h"
#include "harness/worker/protocol.h"
#include "harness/worker/recorder.h"
#include "harness/worker/repeater.h"
#include "harness/worker/shared_results.h"
#include "harness/worker/tracing.h"

namespace slicecheck {
namespace {

uint8_t intern(SharedResults& shared_results, std::string_view reason) {
  const bool full = shared_results.reason_count + 1 >= shared_results.reasons.size();
  const auto find = [&](std::string_view text) {
    uint32_t at = 0;
    while (at < shared_results.reason_count && text != shared_results.reasons[at].data()) ++at;
    return at;
  };
  reason = reason.substr(0, sizeof(SharedResults::Text) - 1);
  uint32_t at = find(reason);
  if (at == shared_results.reason_count && full) at = find(reason = "other reasons");
  if (at == shared_results.reason_count)
    reason.copy(shared_results.reasons[shared_results.reason_count++].data(), reason.size());
  return static_cast<uint8_t>(at);
}

// Runs the cases of a request, and posts what comes of each mode.
class Poster {
 public:
  Poster(const Json& request, Judge& judge, SharedResults& shared_results)
      : judge_(judge), shared_results_(shared_results), at_(request["from"]), pauses_(request["pause"]) {
    judge_.observe([this](const Outcome& outcome) { post(outcome); });
  }
  Poster(const Poster&) = delete;
  Poster& operator=(const Poster&) = delete;
  ~Poster() { judge_.observe(nullptr); }

  size_t position() const { return at_; }

  // `look` gets the modes that an earlier worker has left undone. Returns whether to go on to the next case.
  bool run(const Case& c, const auto& look) {
    const Ruling ruling = reference::resolve(c.call);
    case_ = &c;
    ruling_ = &ruling;
    const Outcome outcome = look(ruling, ~shared_results_.records.at(at_).done_modes);
    if (shared_results_.records[at_].done_modes == 0) post(outcome);  // it was refused
    shared_results_.records.at(++at_).done_modes = 0;
    shared_results_.done.store(at_, std::memory_order_release);
    return at_ < shared_results_.stop_at.load(std::memory_order_relaxed) && !(pauses_ && failures_ > 0) &&
           failures_ + 2 * kMaxModes <= shared_results_.failures.size();
  }

 private:
  void post(const Outcome& outcome) {
    Record& record = shared_results_.records[at_];
    const bool is_amended = (record.done_modes >> outcome.mode & 1U) != 0;
    if (record.done_modes == 0)
      new (&record) Record(record_of(*case_, *ruling_, outcome.translated));  // in place: a copy stalls
    if (record.add(outcome) && (outcome.verdict == Verdict::kUnsupported || outcome.verdict == Verdict::kNotJudged))
      record.reason = intern(shared_results_, outcome.reason);
    if (!is_finding(outcome.verdict)) return;
    PostedFailure& failure = shared_results_.failures.at(is_amended ? failures_ - 1 : failures_++);
    failure = {static_cast<uint32_t>(at_), outcome.mode, outcome.verdict, outcome.side, outcome.repeat};
    symptom_of(*ruling_, outcome).copy(failure.symptom.data(), kMaxSymptomBytes);
    shared_results_.failure_count.store(failures_, std::memory_order_release);
  }

  Judge& judge_;
  SharedResults& shared_results_;
  size_t at_, failures_ = 0;
  bool pauses_;
  const Case* case_ = nullptr;
  const Ruling* ruling_ = nullptr;
};

void run_sequence(const Json& request, Judge& judge, Batcher& batcher, SharedResults& shared_results) {
  static const CaseSequence kSequence(request["sequence"].get<SequenceSpec>());  // a process serves one run
  Poster poster(request, judge, shared_results);
  const uint64_t first = request["first"], first_batched = first + request["singly"].get<uint64_t>();
  for (uint64_t index = first + poster.position();; ++index) {
    if (index >= first_batched) batcher.look_ahead(kSequence, index, first + shared_results.stop_at);
    const Case c = kSequence.at(index);
    const auto look = [&](const Ruling& ruling, uint32_t modes) {
      // The cases of a set are few enough to meet both guards.
      const GuardSide side = (index + mix(index / 16)) % 2 == 0 ? GuardSide::kBack : GuardSide::kFront;
      return judge.screen(c, ruling, kSequence.is_random() ? std::optional(side) : std::nullopt, modes,
                          kSequence.is_rare(index));
    };
    if (!poster.run(c, look)) return;
  }
}

void run_cases(const Json& request, Judge& judge, SharedResults& shared_results) {
  Poster poster(request, judge, shared_results);
  for (const Json& json : request["cases"]) {
    const Case c = case_from_json(json);
    const auto look = [&](const Ruling& ruling, uint32_t modes) {
      return request.contains("rare") ? judge.screen(c, ruling, std::nullopt, modes, true)
                                      : judge.run_all_patterns(c, ruling, modes);
    };
    if (!poster.run(c, look)) return;
  }
}

Json answer(const Json& request, const slicecheck_backend& backend, Judge& judge, Batcher& batcher,
            SharedResults& shared_results) {
  static std::optional<Repeater> repeater;
  const std::string& kind = request.begin().key();
  if (kind == "cases" || kind == "sequence") {
    kind == "cases" ? run_cases(request, judge, shared_results) : run_sequence(request, judge, batcher, shared_results);
    return Json::object();
  }
  if (kind == "turn") {
    const auto samples =
        repeater ? repeater->take_turn(request["turn"], shared_results.heartbeat) : std::vector<double>();
    if (samples.empty())
      return Outcome{.verdict = Verdict::kRejectedValid, .evidence = {{"it failed", "when called again"}}};
    return {{"samples", samples}, {"prepared", repeater->is_prepared()}};
  }
  if (kind == "coverage") return code_coverage(request[kind]);
  const Case c = request[kind];
  if (kind == "record") return answer_for_record(c, request["mode"], backend, shared_results.heartbeat);
  const Ruling ruling = reference::resolve(c.call);
  if (kind == "traced") {
    const Tracing tracing;
    const Outcome outcome = judge.check(c, ruling, request["side"]);
    Json reply = is_finding(outcome.verdict) ? Json(outcome) : Json{{"verdict", outcome.verdict}};
    reply["paths"] = outcome.paths;
    return reply;
  }
  std::optional<StackWatch> watch;
  if (request.value("stack", false)) watch.emplace();
  if (kind == "all_patterns") return judge.run_all_patterns(c, ruling, request["modes"]);
  if (kind == "once")
    return judge.check(c, ruling, request["side"], request["modes"], request["traced"], /*rare=*/true);
  repeater.reset();
  std::vector<ModelledCall> calls;
  const Outcome outcome = judge.run_aligned(c, ruling, request.value("threads", 0), calls);
  if (outcome.verdict == Verdict::kPass && request.contains("stage"))
    repeater.emplace(backend, c, request["stage"], request["threads"]);
  Json reply = outcome;
  reply.update({{"why", outcome.reason}, {"calls", calls}});
  return reply;
}

Json write_script(const Json& request, const slicecheck_backend& backend, const Judge& judge, const Extras& extras) {
  Json reproducer_request = reproducer_request_of(capabilities_of(backend), case_from_json(request["script"]),
                                                  request["mode"], request["data_pattern"], judge.modes());
  if (reproducer_request.is_string()) return {{"why_not", reproducer_request}};
  reproducer_request["verdict"] = request["verdict"];
  reproducer_request["timeout"] = request["timeout"];
  return extras.write_script(reproducer_request);
}

void serve_requests(Channel& channel, const Load& load) {
  void* shared = mmap(nullptr, sizeof(SharedResults), PROT_READ | PROT_WRITE, MAP_SHARED, kWorkerSharedResults, 0);
  checked(shared == MAP_FAILED ? -1 : 0, "mapping the shared results");
  SharedResults& shared_results = *static_cast<SharedResults*>(shared);

  const reference::Recycling recycling;
  const Json setup = Json::parse(channel.receive(-1).value_or(""));
  Extras extras;
  const slicecheck_backend backend = load(extras);
  Judge judge(backend, shared_results.heartbeat, setup["modes"]);
  Batcher batcher(backend, extras, judge.modes(), shared_results.heartbeat);
  watch_guards(judge, shared_results, extras.stack);
  Json info = BackendInfo{backend.version != nullptr ? backend.version : "",
                          names_in(backend.modes),
                          names_in(backend.paths),
                          capabilities_of(backend),
                          extras.write_script != nullptr,
                          backend.limits.slow_calls > 1,
                          extras.run_batch != nullptr,
                          watch_blocks(shared_results.trace)};
  info["unloads"] = backend.unload != nullptr || setup["exits"];
  channel.send(json_text(info));
  while (const std::optional<std::string> line = channel.receive(-1)) {
    const Json request = Json::parse(*line);
    if (request.contains("unload")) {
      if (backend.unload != nullptr) backend.unload();
      if (setup["exits"]) std::exit(0);
      return;
    }
    try {
      const std::string reply =
          json_text(request.contains("script") ? write_script(request, backend, judge, extras)
                                               : answer(request, backend, judge, batcher, shared_results));
      std::fflush(stdout);
      channel.send(reply);
    } catch (const std::system_error&) {
      throw;
    } catch (const std::exception& error) {
      // The backend has damaged this process's memory. That is a crash, and a fresh worker can go on.
      std::fprintf(stderr, "the worker's own code failed after a call: %s\n", error.what());
      std::abort();
    }
  }
}

}  // namespace

void serve(const std::function<pid_t()>& fork_process, const Load& load) {
  if (const char* descriptor = std::getenv(kInProcessVariable)) std::exit(run_in_process(std::stoi(descriptor), load));
  // The reference's lists for a large case would otherwise be fresh pages each time.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  become_worker(fork_process);
  Channel channel{Descriptor(kWorkerSocket)};
  try {
    serve_requests(channel, load);
  } catch (const std::exception& error) {
    channel.send(json_text({{"error", error.what()}}));
  }
  _exit(0);
}

}  // namespace slicecheck
