// export and judge.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include <map>
#include <tuple>
#include "harness/base/files.h"
#include "harness/base/input_error.h"
#include "harness/base/text.h"
#include "harness/campaign/corpus_files.h"
#include "harness/execute/answer.h"
#include "harness/gate/gate.h"
#include "harness/tools/case_stream.h"
#include "harness/tools/commands.h"
#include "harness/tools/convert/bundle.h"
#include "harness/triage/triage.h"
#include "harness/worker/interrupt.h"
#include "harness/worker/library.h"

namespace slicecheck {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMissing = "missing";

Json other_keys(const Case& c) {
  return c.labels && !c.labels->other_keys.empty() ? Json::parse(c.labels->other_keys) : Json::object();
}

uint64_t write_bundle(const Options& options, CaseStream& stream, const fs::path& root) {
  Bundle bundle(options.python);
  std::string manifest;
  uint64_t count = 0;
  for (std::optional<FiledCase> filed; interrupt_count() == 0 && (filed = stream.next());) {
    Case& c = filed->c;
    if (!c.earlier.empty()) warn(filed->origin + ": its earlier calls are not exported");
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

// No other case can be tried on the device, so failures are told apart by the cases that there are.
class DeviceFindings {
 public:
  explicit DeviceFindings(const Capabilities& device)
      : device_(device), triage_(nullptr, device, {.passed = [this]() -> const auto& { return passed_; }}) {}

  void add(const FiledCase& filed, const Outcome& outcome, const fs::path& folder, uint64_t ran) {
    const Phrases phrases = phrases_of(device_, filed.c);
    if (outcome.verdict == Verdict::kPass) passed_.push_back({{filed.c.call}, 1, {phrases}});
    if (!is_finding(outcome.verdict)) return;
    const Signature signature = signature_of(filed.c, outcome);
    triage_.add({filed, {signature}, phrases, ran, ran});
    failures_.try_emplace({signature, case_text(with_expect(filed.c))}, outcome, folder, filed.origin);
  }

  std::vector<Finding> findings() {
    triage_.settle(true);
    std::vector<Finding> findings = triage_.findings();
    for (Finding& finding : findings) {
      std::string origin;
      std::tie(finding.outcome, finding.files, origin) = failures_.at({finding.signature, case_text(finding.witness)});
      // The text names the first origin as the witness's own.
      if (std::erase(finding.origins, origin) == 0) finding.origins.pop_back();
      finding.origins.insert(finding.origins.begin(), origin);
      finding.given = finding.witness;
    }
    std::ranges::stable_sort(findings, {}, &Finding::first_at);
    return findings;
  }

 private:
  Capabilities device_;
  std::vector<Passed> passed_;
  Triage triage_;
  std::map<std::pair<Signature, std::string>, std::tuple<Outcome, std::string, std::string>>
      failures_;  // with folder and origin
};

}  // namespace

int export_cases(const Options& options) {
  const fs::path out = options.out;
  if (fs::exists(out) && !(fs::is_directory(out) && fs::is_empty(out)))
    throw InputError(
        fmt::format("--out: {} is in use; name a new or empty folder, so that no old output is judged", options.out));
  // A device cannot declare its ops, so it gets another than these only where that is asked for.
  Capabilities device;
  for (const Op op : options.scope.op ? std::vector{*options.scope.op} : std::vector{Op::kSlice, Op::kFill})
    device.native_by_op[ordinal(op)] = dialects_with(op);
  CaseStream stream(options, options.near.empty() ? std::vector{device} : std::vector<Capabilities>());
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
  Results results{.scope = options.scope,
                  .named = true,
                  .backends = {{.name = options.backends.empty() ? "device" : options.backends.front()}}};
  BackendResults& device = results.backends.front();
  device.info.capabilities.native_by_op.fill(~DialectSet());
  DeviceFindings findings(device.info.capabilities);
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
                 .evidence = {{kMissing, "no output.npy came back, nor rejected.txt or unsupported.txt"}}};
    }
    Record record = record_of(c, reference::resolve(c.call), false);
    record.add(*outcome);
    findings.add(*filed, *outcome, folder, device.tally.all.ran());
    device.tally.add(record, is_finding(outcome->verdict) ? Standing::kNew : standing_of(outcome->verdict),
                     std::string(outcome->reason));
    results.count_slice(record);
  }
  results.interrupted = interrupt_count() > 0;
  if (results.counts().cases() == 0 && !results.interrupted) throw InputError("no case to judge in " + root.string());
  if (!any_answer && !results.interrupted)
    throw LoadError(
        fmt::format("no output has come back in {}; each case's folder needs its output.npy", outputs.string()));
  device.findings = findings.findings();
  for (Finding& finding : device.findings) {
    const Evidence& evidence = finding.outcome.evidence;
    if (options.corpus && (evidence.empty() || evidence.front().first != kMissing))
      finding.saved_as = save_finding(*options.corpus, device.name, finding).first;
  }
  results.seconds = std::chrono::duration<double>(Clock::now() - began).count();
  return results;
}

}  // namespace slicecheck
