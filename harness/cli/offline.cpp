// export and judge.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "harness/cases/input_error.h"
#include "harness/cli/case_stream.h"
#include "harness/cli/commands.h"
#include "harness/convert/bundle.h"
#include "harness/generate/complexity.h"
#include "harness/judge/answer.h"
#include "harness/report/files.h"
#include "harness/report/finding_text.h"
#include "harness/run/interrupt.h"
#include "harness/run/library.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

namespace fs = std::filesystem;

constexpr uint16_t kMissingSymptom = kWrongForm;  // no crash that a device reports has it

bool is_missing(const Outcome& outcome) {
  return outcome.verdict == Verdict::kCrash && outcome.symptom == kMissingSymptom;
}

Json other_keys(const Case& c) {
  return c.labels && !c.labels->other_keys.empty() ? Json::parse(c.labels->other_keys) : Json::object();
}

uint64_t write_bundle(const Options& options, CaseStream& stream, const fs::path& root) {
  Bundle bundle(options.python);
  std::string manifest;
  uint64_t count = 0;
  for (std::optional<FiledCase> filed; interrupt_count() == 0 && (filed = stream.next());) {
    Case& c = filed->c;
    if (!c.earlier.empty()) fmt::print(stderr, "slicecheck: {}: its earlier calls are not exported\n", filed->origin);
    c.earlier.clear();
    const std::string folder = fmt::format("{:06}", ++count);
    bundle.write_inputs(c, root / folder);
    Json line = case_to_json(c);
    line[kFolderKey] = folder;
    manifest += json_text(line) + "\n";
  }
  if (count == 0) throw InputError(fmt::format("no case to export in {}", fmt::join(options.paths, ", ")));
  write_whole(root / kManifest, manifest);
  return count;
}

// Takes the name of the case's folder out of it.
std::string take_folder(FiledCase& filed, std::set<std::string>& seen) {
  Json keys = other_keys(filed.c);
  if (!keys[kFolderKey].is_string() || !seen.insert(keys[kFolderKey]).second)
    throw InputError(fmt::format("{}: key \"{}\": each exported case has one of its own", filed.origin, kFolderKey));
  std::string folder = keys[kFolderKey];
  keys.erase(kFolderKey);
  filed.c.labels->other_keys = keys.empty() ? "" : keys.dump();
  return folder;
}

// No other case can be tried on the device, so failures are grouped by what they show, under the simplest of them.
void add_failure(std::vector<Finding>& findings, const FiledCase& filed, Outcome outcome, const fs::path& folder,
                 uint64_t ran) {
  const auto key = [](const Case& c, const Outcome& seen) {
    const Call call = is_missing(seen) ? Call{} : c.call;
    return std::tuple(seen.verdict, seen.symptom, call.op, call.dialect, reference::resolve(call).rule.label);
  };
  auto finding = std::ranges::find(findings, key(filed.c, outcome),
                                   [&](const Finding& other) { return key(other.witness, other.outcome); });
  const bool is_first = finding == findings.end();
  if (is_first) finding = findings.emplace(finding);
  finding->count_in(filed.origin, ran);
  if (!is_first && complexity(filed.c) >= complexity(finding->witness)) return;
  finding->witness = with_expect(filed.c);
  finding->outcome = std::move(outcome);
  finding->against_reference = !agrees_with_reference(filed.c);
  finding->files = folder;
  // The text names the first origin as the witness's own.
  finding->origins.back() = filed.origin;
  std::rotate(finding->origins.begin(), finding->origins.end() - 1, finding->origins.end());
}

}  // namespace

int export_cases(const Options& options) {
  const fs::path out = options.out;
  if (fs::exists(out) && !(fs::is_directory(out) && fs::is_empty(out)))
    throw InputError(
        fmt::format("--out: {} is in use; name a new or empty folder, so that no old output is judged", options.out));
  CaseStream stream(options);
  catch_interrupts();
  // The manifest comes last, so a folder that has one is whole. The folder was empty, so all in it is ours to remove.
  const bool is_new = fs::create_directories(out);
  const auto undo = [&] {
    for (const fs::directory_entry& entry : std::vector<fs::directory_entry>(fs::directory_iterator(out), {}))
      fs::remove_all(entry);
    if (is_new) fs::remove(out);
  };
  uint64_t count = 0;
  try {
    count = write_bundle(options, stream, out);
  } catch (...) {
    undo();
    throw;
  }
  if (interrupt_count() > 0) {
    undo();
    return kExitInterrupted;
  }
  fmt::print("exported {}{} to {}\n", cases_text(count), stream.seed_text(), options.out);
  return kExitConform;
}

Results judge_outputs(const Options& options) {
  const fs::path root = options.paths.front(), outputs = options.outputs.empty() ? root : fs::path(options.outputs);
  if (!fs::exists(root / kManifest))
    throw InputError(fmt::format("{} has no {}; judge takes a folder that export wrote", root.string(), kManifest));
  if (!fs::is_directory(outputs)) throw InputError(fmt::format("--outputs: {} is no folder", outputs.string()));
  const Clock::time_point began = Clock::now();
  Results results{.scope = options.scope, .named = true, .backends = {{.name = options.backends.front()}}};
  BackendResults& device = results.backends.front();
  device.info.capabilities.native_by_op.fill(~DialectSet());
  Bundle bundle(options.python);
  CaseReader reader({root / kManifest});
  std::set<std::string> folders;
  bool any_answer = false;
  for (std::optional<FiledCase> filed; interrupt_count() == 0 && (filed = reader.next());) {
    const fs::path folder = outputs / take_folder(*filed, folders);
    const Case& c = filed->c;
    if (!options.scope.holds(c.call)) continue;
    std::optional<Outcome> outcome = bundle.judge(c, folder);
    any_answer |= outcome.has_value();
    if (!outcome) {
      outcome = {.verdict = Verdict::kCrash,
                 .symptom = kMissingSymptom,
                 .evidence = {{"missing", "no output.npy came back, nor rejected.txt or unsupported.txt"}}};
    }
    const Record record = record_of(c, reference::resolve(c.call), *outcome);
    if (record.verdict == Verdict::kUnsupported) ++device.tally.unsupported_by_reason[std::string(outcome->reason)];
    if (is_finding(record.verdict))
      add_failure(device.findings, *filed, *std::move(outcome), folder, device.tally.all.ran());
    device.tally.add(record, false);
    if (record.validity != Validity::kValid || record.op != Op::kSlice) continue;
    ++results.slices_by_rank.at(record.rank).valid;
    results.slices_by_rank.at(record.rank).non_empty += record.selects_nothing ? 0 : 1;
  }
  results.interrupted = interrupt_count() > 0;
  if (results.counts().cases() == 0 && !results.interrupted) throw InputError("no case to judge in " + root.string());
  if (!any_answer && !results.interrupted)
    throw LoadError(
        fmt::format("no output has come back in {}; each case's folder needs its output.npy", outputs.string()));
  for (Finding& finding : device.findings) {
    if (options.corpus && !is_missing(finding.outcome))
      finding.saved_as = save_finding(*options.corpus, device.name, finding).first;
  }
  results.seconds = std::chrono::duration<double>(Clock::now() - began).count();
  return results;
}

}  // namespace slicecheck
