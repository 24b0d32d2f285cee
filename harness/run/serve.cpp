#include "harness/run/serve.h"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <nlohmann/json.hpp>

#include "harness/bench/repeater.h"
#include "harness/cases/json.h"
#include "harness/judge/brief.h"
#include "harness/judge/judge.h"
#include "harness/record/recorder.h"
#include "harness/run/board.h"
#include "harness/run/nursery.h"
#include "harness/run/protocol.h"
#include "reference/layout.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

Board* g_board = nullptr;
const Judge* g_judge = nullptr;

// The handler is one-shot: the signal is raised again with its default action, and ends the worker.
void on_fault(int signal, siginfo_t* info, void* /*context*/) {
  if (const char* guard = g_judge->guard_at(info->si_addr))
    std::memcpy(g_board->guard.data(), guard, std::strlen(guard) + 1);
  raise(signal);
}

void watch_guards(const Judge& judge) {
  g_judge = &judge;
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_RESETHAND;
  sigaction(SIGSEGV, &action, nullptr);
}

uint8_t intern(Board& board, std::string_view reason) {
  const bool full = board.reason_count + 1 >= board.reasons.size();
  const auto find = [&](std::string_view text) {
    uint32_t at = 0;
    while (at < board.reason_count && text != board.reasons[at].data()) ++at;
    return at;
  };
  reason = reason.substr(0, sizeof(Board::Text) - 1);
  uint32_t at = find(reason);
  if (at == board.reason_count && full) at = find(reason = "other reasons");
  if (at == board.reason_count) reason.copy(board.reasons[board.reason_count++].data(), reason.size());
  return static_cast<uint8_t>(at);
}

void post(Board& board, size_t at, const Case& c, const Ruling& ruling, const Outcome& outcome) {
  Record& record = board.records.at(at) = record_of(c, ruling, outcome);
  if (outcome.verdict == Verdict::kUnsupported) record.reason = intern(board, outcome.reason);
  board.done.store(at + 1, std::memory_order_release);
}

// The cases of a set are few enough to meet both guards, and the narrow ones every coat of data.
Outcome judge_listed(const Case& c, const Ruling& ruling, Judge& judge) {
  if (width_bytes(c.call.dtype) == 1 && reference::element_count(c.call.shape) <= 64) return judge.examine(c, ruling);
  Outcome outcome = judge.check(c, ruling, Side::kBack);
  return is_finding(outcome.verdict) ? outcome : judge.check(c, ruling, Side::kFront);
}

// Returns whether it has stopped at a failure, as it was asked to.
bool run_deck(const Json& request, Judge& judge, Board& board) {
  static const Deck kDeck(deck_from(request["deck"]));  // a process serves one run
  const auto first = request["first"].get<uint64_t>();
  for (size_t at = request["from"], to = request["to"]; at < to; ++at) {
    const Case c = kDeck.at(first + at);
    const Ruling ruling = reference::resolve(c.call);
    const Side side = (first + at) % 2 == 0 ? Side::kBack : Side::kFront;
    const Outcome outcome =
        kDeck.is_random() ? judge.screen(c, ruling, side, (first + at) / 2) : judge_listed(c, ruling, judge);
    post(board, at, c, ruling, outcome);
    if (board.wind_up.load(std::memory_order_relaxed)) break;
    if (is_finding(outcome.verdict) && request["pause"] == true) return true;
  }
  return false;
}

Json answer_for_timing(const Json& request, const slicecheck_backend& backend, Judge& judge, Pulse& pulse) {
  static std::optional<Repeater> repeater;
  if (request.contains("turn")) {
    const std::vector<double> samples = repeater ? repeater->take_turn(request["turn"], pulse) : std::vector<double>{};
    Json reply = outcome_json(
        samples.empty() ? Outcome{.verdict = Verdict::kRejectedValid, .evidence = {{"it failed", "when called again"}}}
                        : Outcome{});
    reply["samples"] = samples;
    return reply;
  }
  repeater.reset();
  const Case c = case_from_json(request["enter"]);
  std::vector<int> modes;
  const Outcome outcome = judge.qualify(c, reference::resolve(c.call), request["threads"], modes);
  Json reply = outcome_json(outcome);
  reply["why"] = outcome.reason;
  if (outcome.verdict != Verdict::kPass) return reply;
  repeater.emplace(backend, c, request["stage"], request["threads"]);
  reply["modes"] = modes;
  return reply;
}

Json answer(const Json& request, const slicecheck_backend& backend, Judge& judge, Board& board) {
  if (request.contains("enter") || request.contains("turn"))
    return answer_for_timing(request, backend, judge, board.pulse);

  if (request.contains("record")) return answer_for_record(request, backend, board.pulse);
  if (request.contains("examine")) {
    const Case c = case_from_json(request["examine"]);
    return outcome_json(judge.examine(c, reference::resolve(c.call), request["modes"]));
  }
  if (request.contains("glance")) {
    const Case c = case_from_json(request["glance"]);
    return outcome_json(judge.check(c, reference::resolve(c.call), request["side"], request["modes"]));
  }
  if (request.contains("model")) {
    const Case c = case_from_json(request["model"]);
    std::vector<ModelledCall> calls;
    Json reply = outcome_json(judge.model(c, reference::resolve(c.call), calls));
    for (const auto& [mode, paths, model] : calls) {
      reply["calls"].push_back({mode, paths, model.cores, model.busy_cores, model.calls, model.read_bytes,
                                model.written_bytes, model.seconds});
    }
    return reply;
  }
  if (request.contains("cases")) {
    size_t at = request["from"];
    for (const Json& json : request["cases"]) {
      const Case c = case_from_json(json);
      const Ruling ruling = reference::resolve(c.call);
      post(board, at++, c, ruling, judge.examine(c, ruling));
      if (board.wind_up) break;
    }
  } else if (run_deck(request, judge, board)) {
    return {{"paused", true}};
  }
  return Json::object();
}

Json write_script(const Json& request, const slicecheck_backend& backend, const Judge& judge,
                  const ScriptWriter& writer) {
  Json brief = brief_of(capabilities_of(backend), case_from_json(request["script"]), request["mode"], request["coat"],
                        judge.modes());
  if (brief.is_null()) return {{"why_not", "a script cannot check an output's padding"}};
  brief["verdict"] = request["verdict"];
  brief["timeout"] = request["timeout"];
  return writer(brief);
}

void serve_requests(Channel& channel, const std::function<slicecheck_backend()>& load, const ScriptWriter& writer) {
  void* shared = mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, kWorkerBoard, 0);
  checked(shared == MAP_FAILED ? -1 : 0, "mapping the board");
  g_board = static_cast<Board*>(shared);

  const Json setup = Json::parse(channel.receive(-1).value_or(""));
  const slicecheck_backend backend = load();
  Judge judge(backend, g_board->pulse, setup["modes"]);
  watch_guards(judge);
  channel.send(json_text({{"version", backend.version != nullptr ? backend.version : ""},
                          {"modes", names_in(backend.modes)},
                          {"paths", names_in(backend.paths)},
                          {"unloads", backend.unload != nullptr},
                          {"compiles", backend.limits.slow_calls > 1},
                          {"writes_reproducers", writer != nullptr},
                          {"capabilities", capabilities_json(capabilities_of(backend))}}));
  while (const std::optional<std::string> line = channel.receive(-1)) {
    const Json request = Json::parse(*line);
    if (request.contains("unload")) return backend.unload();
    const std::string reply = json_text(request.contains("script") ? write_script(request, backend, judge, writer)
                                                                   : answer(request, backend, judge, *g_board));
    std::fflush(stdout);
    channel.send(reply);
  }
}

}  // namespace

void serve(const std::function<slicecheck_backend()>& load, const ScriptWriter& writer) {
  Channel channel{Descriptor(kWorkerSocket)};
  try {
    serve_requests(channel, load, writer);
  } catch (const std::exception& error) {
    channel.send(json_text({{"error", error.what()}}));
  }
  _exit(0);
}

}  // namespace slicecheck
