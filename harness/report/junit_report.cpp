#include "harness/report/forms.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <chrono>
#include <map>

#include "harness/casefile/case_json.h"
#include "harness/report/finding_text.h"
#include "harness/report/markup.h"
#include "harness/report/overview.h"

namespace slicecheck {
namespace {

constexpr size_t kLongestName = 200;

class Suite {
 public:
  explicit Suite(std::string name) : name_(std::move(name)) {}

  // `result` is "failure", "error" or "skipped", or empty for a pass.
  void add(std::string name, const std::string& result = "", std::string_view type = "", std::string_view message = "",
           std::string_view text = "") {
    name = name.substr(0, kLongestName);
    // Readers merge the tests of one name.
    if (const size_t uses = ++names_[name]; uses > 1) name += fmt::format(" ({})", uses);
    ++tests_;
    ++results_[result];
    cases_ += fmt::format(R"(    <testcase classname="{}" name="{}" time="0")", escaped(name_), escaped(name));
    if (result.empty()) {
      cases_ += "/>\n";
      return;
    }
    cases_ += fmt::format(">\n      <{0}{1} message=\"{2}\">{3}</{0}>\n    </testcase>\n", result,
                          type.empty() ? "" : fmt::format(R"( type="{}")", type), escaped(message), escaped(text));
  }

  void set(std::string_view property, std::string_view value) {
    properties_ += fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", property, escaped(value));
  }

  std::string xml(size_t id, double seconds, std::string_view output) {
    return fmt::format(
        R"(  <testsuite package="slicecheck" id="{}" name="{}" tests="{}" failures="{}" errors="{}" skipped="{}" )"
        R"(time="{:.3f}" timestamp="{:%FT%T}" hostname="localhost">)"
        "\n    <properties>\n{}    </properties>\n{}    <system-out>{}</system-out>\n    <system-err/>\n  "
        "</testsuite>\n",
        id, escaped(name_), tests_, results_["failure"], results_["error"], results_["skipped"], seconds,
        std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()), properties_, cases_,
        escaped(output));
  }

 private:
  std::string name_, properties_, cases_;
  size_t tests_ = 0;
  std::map<std::string, size_t> names_, results_;
};

std::string reason_and_link(const WaiverLabel& waiver) {
  return waiver.text + (waiver.text.empty() || waiver.link.empty() ? "" : " ") + waiver.link;
}

// A fault fails once, as a test of its own, so a dialect that it reaches has no test.
void add_dialects(Suite& suite, const Tally& tally) {
  for (size_t i = 0; i < kDialectCount; ++i) {
    const Counts& counts = tally.by_dialect[i];
    if (counts.cases() == 0 || counts.findings > 0) continue;
    const std::string name = fmt::format("dialect {}", reference::kDialectNames[i]);
    if (counts.pass > 0) {
      suite.add(name);
    } else {
      suite.add(name, "skipped", "", "no case passed: " + counts_text(counts));
    }
  }
}

void add_gaps(Suite& suite, const std::vector<Gap>& gaps) {
  for (const Gap& gap : gaps) suite.add("the run is complete", "error", "incomplete", gap.text);
}

std::string suite_xml(const Results& results, const Overview& overview, size_t id) {
  const BackendResults& backend = results.backends[id];
  const std::string shard =
      results.shard ? fmt::format("{}/{}", results.shard->number, results.shard->count) : std::string();
  const bool named = printable(backend.name).find_first_not_of(' ') != std::string::npos;
  Suite suite((named ? backend.name : "unnamed") + (shard.empty() ? "" : " (shard " + shard + ")"));
  suite.set("version", backend.info.version);
  if (results.seed) suite.set("seed", std::to_string(*results.seed));
  if (results.shard) suite.set("shard", shard);
  for (const auto& [caption, count] : kCountColumns)
    suite.set(count == &Counts::findings ? "findings" : caption, std::to_string(backend.tally.all.*count));

  const std::vector<Gap> gaps = overview.gaps_of(backend.name);
  if (ran_nothing(backend) && gaps.empty()) suite.add("it runs some case", "skipped", "", "The backend ran no case.");
  add_gaps(suite, gaps);
  for (const Finding& finding : backend.findings) {
    const std::string_view kind = name(finding.outcome.verdict);
    const std::string text = unwaived_text({backend, finding});
    if (finding.waiver) {
      suite.add("known: " + finding.waiver->id, "skipped", "", reason_and_link(*finding.waiver), text);
    } else {
      suite.add(fmt::format("{}: {}", kind, describe(finding.witness)), "failure", kind,
                text.substr(0, text.find('\n')), text);
    }
  }
  std::string output = fmt::format("{}\n{}\n", overview.extent, counts_text(backend.tally.all));
  for (const auto& [waiver, witness] : backend.fixed) {
    suite.add("fixed: " + waiver.id);
    output += fmt::format("fixed: {}\n{}{}", waiver.id, captioned("waiver", reason_and_link(waiver)),
                          captioned("case", describe(witness)));
  }
  add_dialects(suite, backend.tally);
  if (const std::string idle = idle_modes_text(backend); !idle.empty()) output += idle + "\n";
  for (const auto& [reason, count] : backend.tally.unsupported_by_reason)
    output += fmt::format("unsupported, {}: {}\n", cases_text(count), reason);
  // Readers add the suites' times up, and the backends have shared the run's.
  return suite.xml(id, results.seconds / static_cast<double>(results.backends.size()), output);
}

}  // namespace

std::string junit_report(const Results& results) {
  const Overview overview(results);
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  for (size_t id = 0; id < results.backends.size(); ++id) xml += suite_xml(results, overview, id);
  size_t id = results.backends.size();
  const auto add_without_results = [&](const std::string& name) {
    Suite suite(name);
    add_gaps(suite, overview.gaps_of(name));
    xml += suite.xml(id++, 0, "");
  };
  for (const auto& [name, why] : results.not_loaded) add_without_results(name);
  if (id == 0) add_without_results("slicecheck");
  return xml + "</testsuites>\n";
}

}  // namespace slicecheck
