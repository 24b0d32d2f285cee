// The JUnit, Markdown and HTML reports. Python's XML parser reads the first and the last.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "harness/report/forms.h"
#include "harness/report/markup.h"
#include "harness/tests/program.h"

namespace slicecheck {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

// The document's elements in order, each as its attributes with "tag" and "text".
class Document {
 public:
  explicit Document(const std::string& text) {
    const Scratch scratch;
    scratch.write("document", text);
    const Ran ran = scratch.shell("'" PINNED_PYTHON R"(' -c 'import json, xml.etree.ElementTree as tree
print(json.dumps([dict(e.attrib, tag=e.tag, text="".join(e.itertext())) for e in tree.parse("document").iter()]))')");
    INFO(ran.err);
    REQUIRE(ran.status == 0);
    elements_ = Json::parse(ran.out);
  }

  std::vector<std::string> all(const std::string& tag, const std::string& key = "text") const {
    std::vector<std::string> values;
    for (const Json& element : elements_) {
      if (element["tag"] == tag) values.push_back(element.value(key, ""));
    }
    return values;
  }

 private:
  Json elements_ = Json::array();
};

using Texts = std::vector<std::string>;

const Case kCase =
    case_from_json(Json::parse(R"({"op":"slice","dialect":"numpy","dtype":"int8","shape":[3],"args":{"index":"1:"}})"));

void count(Results& results, Dialect dialect, Standing standing) {
  Record record{};
  record.validity = Validity::kValid;
  record.dialect = dialect;
  record.dtype = kCase.call.dtype;
  record.judged_modes = standing == Standing::kUnsupported ? 0 : 1;
  record.passed_modes = standing == Standing::kPass ? 1 : 0;
  results.backends.back().tally.add(record, standing);
}

Results clean_run() {
  Results results{.backends = {{.name = "mine"}}};
  count(results, Dialect::kTf, Standing::kPass);
  count(results, Dialect::kOnnx, Standing::kUnsupported);
  return results;
}

void add_finding(Results& results, const std::optional<WaiverLabel>& waiver, const std::string& message = "no") {
  count(results, Dialect::kNumpy, waiver ? Standing::kKnown : Standing::kNew);
  results.backends.back().findings.push_back(
      {.witness = kCase,
       .outcome = {.verdict = Verdict::kRejectedValid, .evidence = {{"it says", message}}},
       .recurrence = Recurrence::kAlways,
       .waiver = waiver,
       .count = 1});
}

TEST_CASE("only a whole run in which every backend ran and conformed looks green") {
  Results results = clean_run();
  const std::string state = GENERATE("Passed", "Failed", "interrupted", "idle", "short of its set");
  CAPTURE(state);
  if (state == "Failed") add_finding(results, {});
  if (state == "interrupted") results.interrupted = true;
  if (state == "idle") results.backends = {{.name = "idle"}};
  results.named = true;
  if (state == "short of its set") results.set = Results::Set{{}, 3};
  const bool incomplete = state != "Passed" && state != "Failed";
  const std::string headline = incomplete ? "Incomplete" : state;

  const Document junit(junit_report(results));
  CHECK(junit.all("failure").size() == (state == "Failed" ? 1 : 0));
  CHECK(junit.all("error").size() == (incomplete ? 1 : 0));
  CHECK(junit.all("testsuite", "errors").back() == (incomplete ? "1" : "0"));
  CHECK_THAT(Document(html_report(results)).all("h1").at(0), StartsWith(headline));
  CHECK_THAT(markdown_report(results), ContainsSubstring("slicecheck · " + headline));
  CHECK(markdown_report(results).starts_with("## ✅") == (state == "Passed"));
}

TEST_CASE("what does not fail a run is no error in JUnit") {
  Results results = clean_run();
  results.seed = 1;
  results.backends.push_back({.name = "idle"});
  CHECK_THAT(markdown_report(results), ContainsSubstring("Passed: no findings, 1 backend ran no case"));
  const Document junit(junit_report(results));
  CHECK(junit.all("error").empty());
  CHECK(junit.all("skipped", "message").back() == "The backend ran no case.");

  const Results empty_shard{.shard = Results::Shard{2, 4}, .backends = {{.name = "idle"}}};
  CHECK(Document(junit_report(empty_shard)).all("error").empty());
  CHECK_THAT(markdown_report(empty_shard), ContainsSubstring("Passed: no findings, 1 backend ran no case"));
}

TEST_CASE("known faults, fixed waivers and the shard show in each form, and fail none") {
  const WaiverLabel known{"old-fault", "since 1.2", "https://example.org/1?a=1&b=2"};
  Results results = clean_run();
  add_finding(results, known);
  add_finding(results, known);
  results.backends[0].fixed.push_back({{"mended", "was a crash", "http://example.org/2"}, kCase});
  results.shard = Results::Shard{2, 4};
  results.set = Results::Set{{}, 16};

  const Document junit(junit_report(results));
  CHECK(junit.all("testsuite", "name") == Texts{"mine (shard 2/4)"});
  CHECK(junit.all("testcase", "name") == Texts{"known: old-fault", "known: old-fault (2)", "fixed: mended",
                                               "dialect numpy", "dialect tf", "dialect onnx"});
  CHECK(junit.all("skipped", "message").at(0) == "since 1.2 " + known.link);
  for (const auto& [key, number] : {std::pair("tests", "6"), {"skipped", "4"}, {"failures", "0"}, {"errors", "0"}})
    CHECK(junit.all("testsuite", key) == Texts{number});

  const Document page(html_report(results));
  CHECK(page.all("h1") == Texts{"Passed: no findings, 2 known, 1 fixed"});
  CHECK(page.all("a", "href") == Texts{"http://example.org/2", known.link, known.link});
  CHECK_THAT(page.all("header").at(0), ContainsSubstring("shard 2 of 4"));
  for (const char* part :
       {"shard 2 of 4", "### Fixed", "`mended`", "`since 1.2`", "(https://example.org/1?a=1&amp;b=2)"})
    CHECK_THAT(markdown_report(results), ContainsSubstring(part));
}

TEST_CASE("the matrix has a cell for each dialect and dtype that had cases") {
  Results results = clean_run();
  add_finding(results, {});
  const std::string page = html_report(results);
  for (const char* cell :
       {R"(class="native" title="tf int8: 1 pass, 1 native")", R"(class="fails" title="numpy int8: 1 f)",
        R"(class="unsupported" title="onnx int8: 1 unsupported")"})
    CHECK_THAT(page, ContainsSubstring(cell));
  CHECK_THAT(page, !ContainsSubstring("title=\"acl"));
}

TEST_CASE("users' text stays text") {
  const std::string typed = "<script>\"'&amp;]]>|```[a](b)\x01\xff\xef\xbf\xbf\n# é";
  const std::string shown = "<script>\"'&amp;]]>|```[a](b) \uFFFD\uFFFD";
  const WaiverLabel waiver{typed, typed, "javascript:" + typed};
  Results results = clean_run();
  BackendResults& backend = results.backends[0];
  backend.name = backend.info.version = typed;
  backend.info.paths = {typed};
  backend.tally.unsupported_by_reason[typed] = 1;
  backend.fixed.push_back({{typed, typed, "https://example.org/" + typed}, kCase});
  add_finding(results, {}, typed);
  add_finding(results, waiver, typed);

  const Document junit(junit_report(results)), page(html_report(results));
  CHECK(junit.all("testsuite", "name") == Texts{shown + " # é"});
  CHECK_THAT(junit.all("failure").at(0), ContainsSubstring("it says   " + shown));
  CHECK(junit.all("script").empty());
  CHECK(page.all("script").empty());
  CHECK_THAT(page.all("article").at(0), ContainsSubstring("it says" + shown));
  CHECK(page.all("a", "href") ==
        Texts{"https://example.org/%3Cscript%3E%22%27&amp;]]%3E%7C%60%60%60[a]%28b%29%01%FF%EF%BF%BF%0A#%20%C3%A9"});
  CHECK_THAT(markdown_report(results),
             ContainsSubstring("| ```` <script>\"'&amp;]]>\\|```[a](b) \uFFFD\uFFFD # é ```` |") &&
                 ContainsSubstring("\n````text\nrejected-valid: ") && !ContainsSubstring("](javascript"));
}

TEST_CASE("only http and https links are links") {
  CHECK(web_link("HTTPS://example.org") == "HTTPS://example.org");
  for (const char* link : {"", "https://", " https://example.org", "data:text/html,", "//example.org", "BUG-12"})
    CHECK_FALSE(web_link(link));
}

TEST_CASE("a summary stays below GitHub's limit, and counts what it leaves out") {
  Results results = clean_run();
  for (int i = 0; i < 12; ++i) add_finding(results, {}, std::string(100'000, 'x'));
  const std::string summary = markdown_report(results);
  CHECK(summary.size() < 1 << 20);
  CHECK_THAT(summary, ContainsSubstring("12 findings") && ContainsSubstring("want of room: 4."));
}

TEST_CASE("a file's ending picks its form, in any letter case") {
  const Scratch scratch;
  const Ran ran = scratch.shell(
      "FAULT=tail,through-float slicecheck fuzz --backend \"$PLANTED\" --cases 3000 --seed 1 --jobs 1 "
      "--report report.json --report r.XML --report r.Html --report r.MD");
  REQUIRE(ran.status == 1);
  const size_t findings = scratch.report()["findings"].size();
  CHECK(findings >= 2);
  CHECK(Document(read_file(scratch / "r.XML")).all("failure", "type") == Texts(findings, "mismatch"));
  CHECK(Document(read_file(scratch / "r.Html")).all("article").size() == findings);
  CHECK_THAT(read_file(scratch / "r.Html"), ContainsSubstring(R"(<i class="wrong" data-at="16">)"));
  CHECK_THAT(read_file(scratch / "r.MD"), StartsWith("## ❌") && ContainsSubstring("first at output[16]"));
}

}  // namespace
}  // namespace slicecheck
