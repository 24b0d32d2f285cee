// The gate, signatures, and the test for one fault, with no backend.
#include "harness/gate/gate.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include "harness/casefile/case_json.h"
#include "harness/gate/assessment.h"
#include "harness/triage/conditions.h"

namespace slicecheck {
namespace {

Case numpy_case(const Ints& shape, const std::string& index) {
  return case_from_json(
      {{"op", "slice"}, {"dialect", "numpy"}, {"dtype", "int8"}, {"shape", shape}, {"args", {{"index", index}}}});
}

struct Gate {
  Case c = numpy_case({5}, "::-2");
  Phrases phrases = phrases_of({}, c);
  Observation seen{c, phrases, "plain", Verdict::kMismatch, kWrongElement, Retry::kFailed};
  Waiver waiver{.verdicts = 1U << ordinal(Verdict::kMismatch),
                .symptoms = {std::string(kWrongElement)},
                .modes = {"plain"},
                .condition = {read_phrase("an axis has a negative step")},
                .witness = numpy_case({2}, "::-1")};

  Decision decision() const { return decide(seen, std::span(&waiver, 1)); }
  Standing standing() const { return decision().standing; }
};

TEST_CASE_METHOD(Gate, "a failure is known only with a waiver's op, mode, verdict, symptom and condition") {
  CHECK(standing() == Standing::kKnown);
  CHECK(decide(seen, {}).standing == Standing::kNew);
  SECTION("op") { waiver.witness.call.op = Op::kFill; }
  SECTION("mode") { seen.mode = "fast"; }
  SECTION("verdict") { seen.verdict = Verdict::kCrash; }
  SECTION("symptom") { seen.symptom = "wrong shape"; }
  SECTION("condition") { waiver.condition.push_back(read_phrase("the rank is 2")); }
  SECTION("no condition, and another case") { waiver.condition.clear(); }
  SECTION("an answer from outside") { c.expect = Expect{.shape = {7}}; }
  CHECK(standing() == Standing::kNew);
}

TEST_CASE_METHOD(Gate, "only a flaky waiver covers a failure that does not repeat, and only inside its condition") {
  seen.repeat = Retry::kUntried;
  CHECK(standing() == Standing::kNotJudged);
  CHECK(decision().needs == Decision::Needs::kRepeat);
  seen.repeat = Retry::kPassed;
  CHECK(standing() == Standing::kNew);
  waiver.flaky = true;
  CHECK(standing() == Standing::kKnown);
  waiver.condition = {read_phrase("the rank is 2")};
  CHECK(standing() == Standing::kNew);
}

TEST_CASE_METHOD(Gate, "a waiver for earlier calls covers no case that fails alone, or was not tried alone") {
  waiver.after_earlier_calls = true;
  CHECK(standing() == Standing::kNotJudged);
  CHECK(decision().needs == Decision::Needs::kAlone);
  seen.alone = Retry::kFailed;
  CHECK(standing() == Standing::kNew);
  seen.alone = Retry::kPassed;
  CHECK(standing() == Standing::kKnown);
}

TEST_CASE_METHOD(Gate, "no waiver makes a pass of a call that was not judged") {
  const auto [verdict, expected] = GENERATE(table<Verdict, Standing>({{Verdict::kPass, Standing::kPass},
                                                                      {Verdict::kUnsupported, Standing::kUnsupported},
                                                                      {Verdict::kUnspecified, Standing::kUnspecified},
                                                                      {Verdict::kNotJudged, Standing::kNotJudged}}));
  seen.verdict = verdict;
  waiver.verdicts = ~0U;
  CHECK(standing() == expected);
}

TEST_CASE("a run's state comes from the gate's counts, and not from its findings") {
  Results results{.backends = {{.name = "mine"}}};
  Tally& tally = results.backends[0].tally;
  Record record{};
  record.validity = Validity::kValid;
  record.judged_modes = record.passed_modes = 1;
  CHECK(assess(results).state == Assessment::State::kIncomplete);
  tally.add(record, Standing::kPass);
  tally.add(record, Standing::kKnown);
  CHECK(assess(results).state == Assessment::State::kPassed);
  tally.add(record, Standing::kNotJudged, "out of memory");
  CHECK(assess(results).state == Assessment::State::kIncomplete);
  tally.add(record, Standing::kNew);
  CHECK(assess(results).state == Assessment::State::kFailed);
  CHECK(assess(results).gaps.size() == 1);
}

TEST_CASE("a drop is clear if it is neither chance nor slight") {
  CHECK(is_clearly_less({700, 1000}, {900, 1000}));
  CHECK_FALSE(is_clearly_less({900, 1000}, {700, 1000}));
  CHECK_FALSE(is_clearly_less({7, 10}, {9, 10}));
  CHECK_FALSE(is_clearly_less({8'950'000, 10'000'000}, {9'000'000, 10'000'000}));
  CHECK_FALSE(is_clearly_less({0, 0}, {9, 10}));
}

TEST_CASE("a message's symptom keeps its words and loses its values") {
  CHECK(without_values("axis -3 is out of range for shape [2, 3] of float32") == "axis is out of range for shape of");
  CHECK(without_values("bad stride at 0x7ffe12 in /tmp/a/b.cc:12") ==
        without_values("bad stride at 0xabc in /src/c.cc:7"));
  CHECK(without_values("bad stride") != without_values("bad axis"));
  CHECK(without_values("12") == "no words");
  CHECK(without_values(std::string(5000, 'x')).size() <= kMaxSymptomBytes);
}

Finding finding_with(const Case& witness, const char* phrase) {
  return {.signature = {Op::kSlice, Verdict::kMismatch, std::string(kWrongElement)},
          .witness = witness,
          .recurrence = Recurrence::kAlways,
          .phrases = phrases_of({}, witness),
          .condition = Condition{read_phrase(phrase)}};
}

TEST_CASE("two findings are one fault if their signatures agree and each witness meets the other's condition") {
  const Finding one = finding_with(numpy_case({2}, "::-1"), "an axis has a negative step");
  Finding other = finding_with(numpy_case({3}, "::-2"), "the last axis has a negative step");
  other.outcome.mode = 1;
  CHECK(same_fault(one, other));
  SECTION("verdict") { other.signature.verdict = Verdict::kCrash; }
  SECTION("symptom") { other.signature.symptom = "wrong shape"; }
  SECTION("one way only") { other.condition = Condition{read_phrase("the last step is -2")}; }
  SECTION("no condition") { other.condition.reset(); }
  SECTION("earlier calls") { other.witness.earlier = {one.witness}; }
  CHECK_FALSE(same_fault(one, other));
  CHECK_FALSE(same_fault(other, one));
}

// Every mix of the first six phrases, ten times.
struct Mixes {
  std::vector<Sample> all;
  Samples samples;

  explicit Mixes(bool (*fails)(const Phrases&)) : all(640) {
    for (size_t i = 0; i < all.size(); ++i) {
      all[i].phrases = i % 64;
      all[i].failed = fails(all[i].phrases);
      samples.push_back(&all[i]);
    }
  }
};

TEST_CASE("a condition has the phrases that a fault needs, and no other") {
  Condition learnt = learn_condition({63}, Mixes([](const Phrases& has) { return has[1] && has[4]; }).samples);
  std::ranges::sort(learnt);
  CHECK(learnt == Condition{1, 4});
  CHECK(learn_condition({63}, Mixes([](const Phrases&) { return true; }).samples).empty());
}

TEST_CASE("two conditions are joined only if the cases between them fail too") {
  CHECK(joint_condition({0, 1}, {0, 2}, 1, Mixes([](const Phrases& has) { return bool{has[0]}; }).samples) ==
        Condition{0});
  const Mixes two([](const Phrases& has) { return has[0] && ((has[1] && has[2]) || (has[3] && has[4])); });
  CHECK_FALSE(joint_condition({0, 1, 2}, {0, 3, 4}, 1, two.samples));
  CHECK(cover_failures(two.samples).size() == 2);
}

}  // namespace
}  // namespace slicecheck
