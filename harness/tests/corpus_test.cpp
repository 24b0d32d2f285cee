// The corpus, the outside vectors, and the rule labels that tie the reference to the corpus and the docs.
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <fstream>
#include <regex>
#include <set>

#include "harness/casefile/reader.h"
#include "harness/execute/answer.h"
#include "harness/execute/traits.h"
#include "harness/generate/generator.h"
#include "harness/results/features.h"
#include "harness/tests/program.h"
#include "reference/fill/number.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

namespace fs = std::filesystem;
using LabelSet = std::set<std::string>;

constexpr const char* kVectors = SOURCE_DIR "/../shared/vectors";
constexpr const char* kNewOps = SOURCE_DIR "/../shared/new-ops";

void add_labels(const fs::path& file, LabelSet& labels) {
  static const std::regex kLabel(
      R"(\b(common|numpy|torch|tf|cann|onnx|infinitensor|openvino|cldnn|acl|stablehlo|assign|gradient|chain)(-fill|-assign|-gradient)?\.(?!reference|cpp|jsonl)[a-z0-9-]{2,})");
  const std::string text = read_file(file);
  for (std::sregex_iterator match(text.begin(), text.end(), kLabel), end; match != end; ++match)
    labels.insert(match->str());
}

LabelSet labels_in_reference() {
  LabelSet labels;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(SOURCE_DIR "/reference")) {
    const fs::path& file = entry.path();
    if (file.extension() == ".cpp" || file.extension() == ".h") add_labels(file, labels);
  }
  labels.erase(std::string(reference::kTooLarge.label));  // no case comes under it
  return labels;
}

void check_replay(const std::string& folder) {
  const Scratch scratch;
  const Ran ran = scratch.shell("slicecheck replay '" + folder +
                                "' --backend reference --backend simd --backend ascend-sim --report report.json");
  INFO(ran.out << ran.err);
  REQUIRE(ran.status == 0);
  const Json report = scratch.report();
  for (const Json& backend : report["backends"]) {
    CHECK(backend["pass"] > 100);
    CHECK(backend["unsupported"] == 0);
  }
#if HAVE_PEERS
  CHECK(scratch.shell("slicecheck replay '" + folder + "' --backend libtorch --backend eigen").status == 0);
#endif
}

TEST_CASE("the corpus replays clean") { check_replay(SOURCE_DIR "/corpus"); }

TEST_CASE("each rule has a case in the corpus, which the reference decides by that rule") {
  LabelSet covered;
  CaseReader reader({SOURCE_DIR "/corpus/rules"});
  while (const std::optional<FiledCase> filed = reader.next()) {
    INFO(filed->origin);
    const std::string rule = case_to_json(filed->c)["rule"];
    const Ruling ruling = reference::resolve(filed->c.call);
    if (!ruling.valid()) CHECK(ruling.rule.label == rule);
    CHECK(filed->c.expect.has_value() == (ruling.validity != Validity::kUnspecified));
    covered.insert(rule);
  }
  CHECK(covered == labels_in_reference());
}

TEST_CASE("coverage knows each rule that the reference can give, in each dialect that the corpus has it in") {
  const std::regex given(R"re((invalid|unspecified|dispute)\(\s*"([a-z0-9.-]+)")re");
  LabelSet in_reference, listed;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(SOURCE_DIR "/reference")) {
    const std::string text = entry.is_regular_file() ? read_file(entry.path()) : "";
    for (std::sregex_iterator match(text.begin(), text.end(), given), end; match != end; ++match)
      in_reference.insert(match->str(2));
  }
  for (const std::string_view label : reference::rule_labels()) listed.emplace(label);
  CHECK(listed == in_reference);

  CaseReader reader({SOURCE_DIR "/corpus/rules"});
  while (const std::optional<FiledCase> filed = reader.next()) {
    INFO(filed->origin);
    const Call& call = filed->c.call;
    const std::string_view label = reference::resolve(call).rule.label;
    const auto& own = row_of(Op::kSlice).semantics(call.dialect)->labels;
    const auto& of_op = row_of(call.op).semantics(call.dialect)->labels;
    if (!label.empty()) CHECK(std::ranges::count(own, label) + std::ranges::count(of_op, label) > 0);
  }
}

TEST_CASE("the docs list each rule") {
  LabelSet documented;
  add_labels(SOURCE_DIR "/docs/dialects.md", documented);
  CHECK(documented == labels_in_reference());
}

TEST_CASE("the generator reaches each rule that rejects a call, leaves it open or is disputed") {
  LabelSet unreached;
  CaseReader reader({SOURCE_DIR "/corpus/rules"});
  while (const std::optional<FiledCase> filed = reader.next())
    unreached.emplace(reference::resolve(filed->c.call).rule.label);
  unreached.erase(std::string(kUndrawnRule));
  REQUIRE(unreached.size() > 80);
  const Generator generator;
  for (uint64_t index = 0; index < 1000000 && !unreached.empty(); ++index) {
    unreached.erase(std::string(reference::resolve(generator.draw(1, index).call).rule.label));
  }
  CHECK(unreached.empty());
  for (const std::string& label : unreached) FAIL_CHECK(label);
}

TEST_CASE("the answers recorded from the real systems replay clean, and the reference leaves none of them open") {
  if (!fs::exists(kVectors)) SKIP("there is no ../shared/vectors");
  check_replay(kVectors);
  CaseReader reader({kVectors});
  while (const std::optional<FiledCase> filed = reader.next()) {
    if (!agrees_with_reference(filed->c)) FAIL_CHECK(filed->origin);
  }
}

TEST_CASE("so do the recorded assignments, gradients and chains") {
  if (!fs::exists(kNewOps)) SKIP("there is no ../shared/new-ops");
  const Scratch scratch;
  fs::create_directory(scratch / "cases");
  for (const fs::directory_entry& entry : fs::directory_iterator(kNewOps)) {
    const std::string file = entry.path().filename();
    if (file.ends_with(".jsonl") && !file.starts_with("field")) fs::copy(entry, scratch / "cases");
  }
  check_replay(scratch / "cases");
  CaseReader reader({scratch / "cases"});
  while (const std::optional<FiledCase> filed = reader.next()) {
    if (!agrees_with_reference(filed->c)) FAIL_CHECK(filed->origin);
  }
}

TEST_CASE("hifloat8 decodes as the vendor's table says") {
  std::ifstream table(fs::path(kVectors) / "hifloat8.csv");
  if (!table) SKIP("there is no ../shared/vectors");
  int rows = 0;
  std::string line;
  for (std::getline(table, line); std::getline(table, line); ++rows) {
    INFO(line);
    const reference::Real value = decode(Dtype::kHifloat8, {static_cast<uint8_t>(std::stoi(line, nullptr, 16))}).re;
    const double expected = std::stod(line.substr(line.find(',') + 1));
    CHECK((value == expected || (std::isnan(value) && std::isnan(expected))));
  }
  CHECK(rows == 256);
}

TEST_CASE("the manual lists each phrase that a condition can have, once") {
  std::ifstream file(SOURCE_DIR "/docs/phrases.txt");
  std::vector<std::string> listed;
  for (std::string line; std::getline(file, line);) listed.push_back(line);
  CHECK(listed == feature_texts());
  CHECK(std::set(listed.begin(), listed.end()).size() == listed.size());
}

}  // namespace
}  // namespace slicecheck
