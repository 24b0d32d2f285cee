#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "harness/base/files.h"
#include "harness/base/input_error.h"
#include "harness/execute/answer.h"
#include "harness/generate/admit.h"
#include "harness/report/finding_text.h"
#include "harness/tools/case_stream.h"
#include "harness/tools/commands.h"
#include "harness/tools/explain/explain.h"
#include "harness/worker/library.h"
#include "harness/worker/recorder.h"

namespace slicecheck {
namespace {

constexpr size_t kMostListed = 10;

struct Recorded {
  std::optional<Expect> expect;
  std::string why;  // there is none
  bool fault = false, not_judged = false;
};

std::string failure_text(const Outcome& outcome) {
  std::vector<std::string> parts;
  for (const auto& [caption, line] : outcome.evidence)
    parts.push_back(caption.empty() ? line : fmt::format("{} {}", caption, line));
  return fmt::format("{}{}{}", is_finding(outcome.verdict) ? name(outcome.verdict) : "",
                     is_finding(outcome.verdict) ? ": " : "", fmt::join(parts, ", "));
}

// The one answer that all the chosen modes give, of those that take the case.
Recorded record_case(const Options& options, StartedWorker& backend, const Case& c) {
  const Admission admission = admit(backend.info.capabilities, {c.call}, reference::resolve(c.call));
  const Capabilities& capabilities = backend.info.capabilities;
  if (capabilities.targets(c.call.op).any() && !capabilities.native(c.call.op)[ordinal(c.call.dialect)])
    return {.why = "the dialect is not its own, and a translation would bring in the reference's answer"};
  if (!admission.refusal.empty()) return {.why = std::string(admission.refusal)};

  const std::vector<std::string>& modes = backend.info.modes;
  Json request{{"record", case_to_json({c.call, c.data})}};
  Recorded recorded;
  size_t first_mode = 0;
  for (size_t mode = 0; mode < std::max<size_t>(modes.size(), 1); ++mode) {
    if (!options.modes.empty() && std::ranges::count(options.modes, modes[mode]) == 0) continue;
    request["mode"] = mode;
    Json reply;
    const Outcome outcome = backend.worker.ask(request, reply, options.timeout_seconds);
    if (is_finding(outcome.verdict))
      return {.why = failure_text(outcome) + (modes.empty() ? "" : ", in the mode " + modes[mode]), .fault = true};
    if (outcome.verdict == Verdict::kNotJudged)
      return {.why = "not judged: " + failure_text(outcome), .not_judged = true};
    if (outcome.verdict != Verdict::kPass) {
      recorded.why = failure_text(outcome);
      continue;
    }
    Expect expect;
    try {
      expect = *case_from_json(reply["answered"]).expect;
    } catch (const InputError& error) {
      return {.why = fmt::format("a case cannot hold its answer: {}", error.what()), .fault = true};
    }
    if (recorded.expect && !agree(c.call.dtype, *recorded.expect, expect)) {
      return {.why = fmt::format("the modes {} and {} give different answers; --mode picks one", modes[first_mode],
                                 modes[mode]),
              .fault = reference::resolve(c.call).validity != Validity::kUnspecified};
    }
    if (recorded.expect) continue;
    recorded.expect = std::move(expect);
    first_mode = mode;
  }
  return recorded;
}

std::string source_text(const Options& options, const StartedWorker& backend, const std::string& earlier) {
  std::string text = "recorded from " + backend.name + (backend.info.version.empty() ? "" : " " + backend.info.version);
  if (!options.modes.empty()) text += fmt::format(" ({})", fmt::join(options.modes, ", "));
  constexpr std::string_view kJoint = "; the call is from ";
  if (!earlier.starts_with("recorded from ")) return earlier.empty() ? text : text.append(kJoint).append(earlier);
  return text + earlier.substr(std::min(earlier.find(kJoint), earlier.size()));
}

}  // namespace

int record_answers(const Options& options) {
  if (options.backends.size() != 1) throw InputError("--backend: a case has one answer, so name one backend");
  const CaseReader inputs(options.paths.empty() ? options.near : options.paths);
  check_case_output(options, {inputs.files().begin(), inputs.files().end()});
  std::deque<StartedWorker> workers = start_workers(options, {});
  StartedWorker& backend = workers.front();
  Capabilities own = backend.info.capabilities;
  own.translated_by_op = {};
  CaseStream stream(options, {own},
                    std::reduce(own.native_by_op.begin(), own.native_by_op.end(), DialectSet(), std::bit_or()));

  std::string lines;
  Remarks unanswered, differing, notes;
  uint64_t answered = 0;
  bool faults = false, complete = true;
  while (std::optional<FiledCase> filed = stream.next()) {
    Case& c = filed->c;
    Recorded recorded = record_case(options, backend, c);
    faults |= recorded.fault;
    complete &= !recorded.not_judged;
    if (!recorded.expect) {
      unanswered.add(recorded.why, filed->origin + "  " + describe(c));
      continue;
    }
    const std::string place = fmt::format("{}:{}  {}", options.out, ++answered, describe(c));
    if (c.expect && !agree(c.call.dtype, *c.expect, *recorded.expect)) notes.add("the case had another answer", place);
    c.expect = std::move(recorded.expect);
    if (const Ruling ruling = reference::resolve(c.call); ruling.validity == Validity::kUnspecified) {
      notes.add(fmt::format("the reference leaves it open ({})", ruling.rule.label), place);
    } else if (!agrees_with_reference(c)) {
      differing.add(disagreement_text(c), place);
    }
    if (!has_scalar(c.call.op) && !c.expect->error && !c.expect->take)
      notes.add(
          fmt::format("only the shape is stored: the output has more than {} elements", grouped(kLongestRecordedTake)),
          place);
    if (!c.labels) c.labels.emplace();
    c.labels->source = source_text(options, backend, c.labels->source);
    lines += case_text(c) + "\n";
  }
  if (answered + unanswered.count() == 0)
    throw InputError(fmt::format("no case to record in {}", fmt::join(options.paths, ", ")));
  if (answered > 0) write_whole(options.out, lines);
  fmt::print("{}{}{}", notes.text("note", 3), unanswered.text("no answer", kMostListed),
             differing.text("differs from the reference", SIZE_MAX));
  fmt::print("{} answered {} of {}{}; answers that differ from the reference's: {}; {}\n", backend.name,
             grouped(answered), cases_text(answered + unanswered.count()), stream.seed_text(),
             grouped(differing.count()), answered > 0 ? "wrote " + options.out : "wrote nothing");
  if (faults || differing.count() > 0) return kExitFindings;
  return answered > 0 && complete ? kExitConform : kExitIncomplete;
}

}  // namespace slicecheck
