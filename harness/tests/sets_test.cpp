// exhaust and sweep, and the coverage that a run reports.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <set>

#include "harness/execute/traits.h"
#include "harness/generate/case_sequence.h"
#include "harness/tests/program.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

using Catch::Matchers::ContainsSubstring;

CaseSequence sequence_of(SequenceSpec::Kind kind, Op op, Dialect dialect, int64_t first_bound, int64_t second_bound) {
  const Capabilities everything{{~DialectSet(), ~DialectSet()}};
  return CaseSequence({kind, {op, DialectSet().set(ordinal(dialect))}, {everything}, 0, {first_bound, second_bound}});
}

std::set<std::string> texts_of(const CaseSequence& sequence) {
  std::set<std::string> texts;
  for (uint64_t index = 0; index < sequence.size(); ++index) texts.insert(describe(sequence.at(index)));
  return texts;
}

TEST_CASE("the small scope of onnx has exactly the calls that it says") {
  std::set<std::string> expected;
  const auto add = [&](const Ints& shape, const SliceArgs& args) {
    expected.insert(describe({{.dialect = Dialect::kOnnx, .shape = shape, .slice = args}}));
  };
  for (const Ints& shape : {Ints{}, Ints{0}, Ints{1}, Ints{2}}) {
    const int64_t reach = (shape.empty() ? 0 : shape[0]) + 1;
    add(shape, {});
    add(shape, {.strides = Ints{}});
    for (const std::optional<Ints>& axes : {std::optional<Ints>(), {Ints{0}}, {Ints{-1}}}) {
      for (int64_t start = -reach; start <= reach && !(axes && shape.empty()); ++start) {
        for (int64_t end = -reach; end <= reach; ++end) {
          add(shape, {.begin = {start}, .end = {end}, .axes = axes});
          for (int64_t step = -reach; step <= reach; ++step)
            add(shape, {.begin = {start}, .end = {end}, .strides = Ints{step}, .axes = axes});
        }
      }
    }
  }
  const CaseSequence sequence = sequence_of(SequenceSpec::Kind::kSmallScope, Op::kSlice, Dialect::kOnnx, 1, 2);
  CHECK(texts_of(sequence) == expected);
  CHECK(sequence.size() == expected.size());
}

TEST_CASE("the small scope of tf has each kind of entry in each place, and each combination of masks") {
  const std::set<std::string> texts =
      texts_of(sequence_of(SequenceSpec::Kind::kSmallScope, Op::kSlice, Dialect::kTf, 2, 1));
  for (const char* text : {"tf float32[1,0]  begin=[-2,1] end=[2,-1] strides=[0,-1]",
                           "tf float32[0,1]  begin=[1,-2] end=[1,-1] strides=[1,1] ellipsis_mask=1 shrink_axis_mask=2",
                           "tf float32[1]  begin=[1,1] end=[1,2] strides=[1,-2] begin_mask=2 new_axis_mask=1",
                           "tf float32[1]  begin=[-2] end=[0] strides=[-1] begin_mask=1 end_mask=1 ellipsis_mask=1 "
                           "new_axis_mask=1 shrink_axis_mask=1"}) {
    CHECK(texts.contains(text));
  }
}

TEST_CASE("a sweep has every width, length, step and alignment once") {
  const CaseSequence sequence = sequence_of(SequenceSpec::Kind::kSweep, Op::kSlice, Dialect::kTf, 5, 3);
  std::set<std::array<int64_t, 4>> rows;
  for (uint64_t index = 0; index < sequence.size(); ++index) {
    const Call call = sequence.at(index).call;
    const Cut cut = reference::resolve(call).selection.at(0);
    const int64_t width = width_bytes(call.dtype), lowest = std::min(cut.start, cut.start + (cut.count - 1) * cut.step);
    rows.insert({width, cut.count, cut.step, lowest * width % 64});
  }
  CHECK(rows.size() == (64 + 32 + 16 + 8 + 4) * 5 * 6);
  CHECK(sequence.size() == rows.size());
}

TEST_CASE("exhaust and sweep prove our kernels on small sets, and say what that covers") {
  const Scratch scratch;
  const Ran ran = scratch.shell("slicecheck exhaust --backend simd --max-rank 1 --max-side 2 --report report.json");
  CHECK(ran.status == 0);
  CHECK_THAT(ran.out, ContainsSubstring("rank 0 to 1 with dimensions 0 to 2") && ContainsSubstring("Proved for simd"));
  CHECK(scratch.report()["set"]["complete"] == true);
  CHECK(scratch.report()["set"]["cases"] == scratch.report()["cases"]);
  CHECK_THAT(scratch.shell("slicecheck sweep --backend simd --max-length 20 --max-step 3").out,
             ContainsSubstring("Proved for simd: it is right on every case"));
  CHECK(scratch.shell("slicecheck exhaust --backend simd --max-rank 4 --max-side 16").status == 2);
}

TEST_CASE("a set proves nothing of a wrong backend, of cases that it does not run, or when it is cut short") {
  const Scratch scratch;
  const Ran wrong =
      scratch.shell("FAULT=tail slicecheck sweep --backend \"$PLANTED\" --max-length 17 --max-step 2 --dtype int8");
  CHECK(wrong.status == 1);
  CHECK_THAT(wrong.out, ContainsSubstring("Not proved for") && ContainsSubstring("int8[33]"));
  CHECK_THAT(scratch.shell("slicecheck exhaust --backend \"$PLANTED\" --dialect onnx --max-rank 1").out,
             ContainsSubstring("it did not run the other"));
  const Ran cut = scratch.shell("timeout -s INT --preserve-status 2 slicecheck exhaust --backend simd --max-rank 3");
  CHECK(cut.status == 130);
  CHECK_THAT(cut.out, ContainsSubstring("Nothing is proved"));
}

TEST_CASE("the first few hundred cases reach every mask, dtype, size and feature, and a longer run every rule") {
  const Scratch scratch;
  for (const char* seed : {"1", "2", "3"}) {
    const Ran reproducer_request =
        scratch.shell(std::string("slicecheck fuzz --backend simd --cases 600 --report report.json --seed ") + seed);
    CHECK_THAT(reproducer_request.out, ContainsSubstring("simd never reached\n  rules "));
    const Json missed = scratch.report()["backends"]["simd"]["never_reached"];
    for (const char* group : {"masks", "dtypes", "sizes", "features"}) CHECK(missed[group] == Json::array());
  }
  CHECK_THAT(scratch.shell("slicecheck fuzz --backend simd --cases 150000 --seed 1 --report report.json").out,
             !ContainsSubstring("never reached"));
  CHECK(scratch.report()["backends"]["simd"]["coverage"]["rules"].size() == reference::rule_labels().size() - 1);
}

TEST_CASE("coverage counts only what a backend ran, and misses only what it could have") {
  const Scratch scratch;
  scratch.write(
      "case.json",
      R"({"op":"slice","dialect":"tf","dtype":"int8","shape":[300],"args":{"begin":[0],"end":[0],"strides":[0],"end_mask":1}})");
  scratch.shell("slicecheck replay case.json --dialect tf --dtype int8,float16 --backend simd --report report.json");
  const Json backend = scratch.report()["backends"]["simd"];
  CHECK(
      backend["coverage"] ==
      Json::parse(
          R"({"rules":{"numpy.zero-step":1},"masks":{"end_mask":1},"dtypes":{"int8":1},"sizes":{"vector":1},"features":{}})"));
  CHECK(backend["never_reached"]["dtypes"] == Json{"float16"});
  CHECK_THAT(backend["never_reached"]["rules"].dump(), ContainsSubstring("tf.lengths") && !ContainsSubstring("onnx"));
}

}  // namespace
}  // namespace slicecheck
