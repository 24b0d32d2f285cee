// `bench`. Nothing here depends on how fast anything is.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "harness/tests/program.h"

namespace slicecheck {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr const char* kWorkloads =
    R"({"id":"a <b> & c","op":"slice","dialect":"numpy","dtype":"int16","shape":[3,35],"args":{"index":":, ::-2"}}
{"id":"gaps","op":"fill","dialect":"torch","dtype":"float32","shape":[8],"args":{"value":3},"view":{"offset":1,"strides":[2]}})";

constexpr const char* kWritingWorkloads =
    R"({"op":"assign","dialect":"numpy","dtype":"int16","shape":[3,35],"args":{"index":":, ::-2","value_shape":[18]}}
{"op":"assign","dialect":"stablehlo","dtype":"int8","shape":[9,9],"args":{"start_indices":[8,1],"value_shape":[2,3]}}
{"op":"assign","dialect":"numpy","dtype":"int8","shape":[9],"args":{"index":"1:","value_index":":-1"}}
{"op":"gradient","dialect":"torch","dtype":"float32","shape":[4,6],"args":{"index":"1, ::2","value_shape":[3]}}
{"op":"chain","dialect":"numpy","dtype":"int8","shape":[5],"args":{"steps":[{"pad":{"lower":[1],"upper":[1]}}]}})";

TEST_CASE("bench times every operation, and an assignment beside its slice") {
  const Scratch scratch;
  scratch.write("w.jsonl", kWritingWorkloads);
  const Ran ran = scratch.shell("slicecheck bench w.jsonl --backend simd --grow 10 --report report.json");
  INFO(ran.out << ran.err);
  REQUIRE(ran.status == 0);
  CHECK_THAT(ran.out, ContainsSubstring("over slice") && ContainsSubstring("it is a chain"));
  const Json report = scratch.report();
  std::vector<int> bytes;
  for (const Json& workload : report["workloads"]) {
    bytes.push_back(workload["bytes"]);
    CHECK(workload["seconds"]["simd"] > 0);
    CHECK(workload.contains("slice_seconds") == (workload["op"] == "assign"));
    if (workload["op"] != "chain") CHECK(workload["grown"]["bytes"] == 10 * bytes.back());
  }
  CHECK(bytes == std::vector{3 * 18 * 2, 6, 8, 4 * 6 * 4, 7});
}

TEST_CASE("bench times each backend beside the yardstick, and draws a chart") {
  const Scratch scratch;
  scratch.write("w.jsonl", kWorkloads);
  const Ran ran = scratch.shell(
      "slicecheck bench w.jsonl --backend simd --backend reference --threads 2 --grow 10 --report report.json --report "
      "chart.svg");
  INFO(ran.out << ran.err);
  REQUIRE(ran.status == 0);
  CHECK_THAT(ran.out,
             ContainsSubstring("geometric mean") && ContainsSubstring("memset") && ContainsSubstring("growth"));
  const Json report = scratch.report();
  CHECK(report["threads"] == 2);
  REQUIRE(report["workloads"].size() == 2);
  CHECK(report["workloads"][0]["bytes"] == 3 * 18 * 2);
  CHECK(report["workloads"][1]["bytes"] == 8 * 4);
  for (const Json& workload : report["workloads"]) {
    CHECK(workload["grown"]["bytes"] == 10 * workload["bytes"].get<int>());
    for (const char* name : {"simd", "reference", "memcpy"}) CHECK(workload["seconds"][name] > 0);
  }
  CHECK_THAT(scratch.shell("cat chart.svg").out, ContainsSubstring(">a &lt;b&gt; &amp; c</text>"));
}

TEST_CASE("bench times prepared calls against each other, and counts the lines that a workload touches") {
  const Scratch scratch;
  scratch.write("w.jsonl", std::string(kWorkloads) + R"(
{"op":"slice","dialect":"numpy","dtype":"float32","shape":[40,100],"args":{"index":":, 15:17"}}
{"op":"assign","dialect":"numpy","dtype":"int64","shape":[5,32],"args":{"index":":, :16","value_shape":[16]}})");
  const Ran ran = scratch.shell(
      "slicecheck bench w.jsonl --backend simd --backend simd-prepared --backend compiled --report report.json");
  INFO(ran.out << ran.err);
  REQUIRE(ran.status == 0);
  CHECK_THAT(ran.out, ContainsSubstring("prepared lead: how many times as fast simd-prepared") &&
                          ContainsSubstring("over touch: simd-prepared's") && !ContainsSubstring("\nlead:"));
  const Json report = scratch.report();
  std::vector<std::pair<int, int>> lines;
  for (const Json& workload : report["workloads"]) {
    lines.emplace_back(workload["touch"]["lines_read"], workload["touch"]["lines_written"]);
    CHECK(workload["touch"]["seconds"] > 0);
    CHECK(workload["prepared"] ==
          (workload["op"] == "assign" ? Json::array({"simd-prepared"}) : Json::array({"simd-prepared", "compiled"})));
  }
  // In the third, every fourth pair lies in two lines.
  CHECK(lines == std::vector<std::pair<int, int>>{{4, 2}, {0, 1}, {50, 5}, {2, 10}});

  const Ran lacking = scratch.shell("CC=no-such-compiler slicecheck bench w.jsonl --op fill --backend compiled");
  CHECK(lacking.status == 3);
  CHECK_THAT(lacking.out, ContainsSubstring("it needs a C compiler"));
}

TEST_CASE("prepared calls agree with the reference on generated cases") {
  const Scratch scratch;
  const Ran ran = scratch.shell("slicecheck fuzz --backend simd-prepared --cases 20000 --seed 1 --report report.json");
  INFO(ran.out << ran.err);
  CHECK(ran.status == 0);
  CHECK(scratch.report()["backends"]["simd-prepared"]["pass"] > 5000);
}

TEST_CASE("a backend that is wrong or crashes gets no time, and the run goes on") {
  const Scratch scratch;
  scratch.write("w.jsonl", kWorkloads);
  for (const auto& [fault, verdict] : {std::pair{"tail", "mismatch"}, {"abort", "crash"}}) {
    const Ran ran =
        scratch.shell(std::string("FAULT=") + fault +
                      " slicecheck bench w.jsonl --backend \"$PLANTED\" --backend simd --report report.json");
    INFO(ran.out << ran.err);
    CHECK(ran.status == 1);
    const Json workloads = scratch.report()["workloads"];
    CHECK(workloads[0]["untimed"][kPlanted]["verdict"] == verdict);
    CHECK(!workloads[0]["seconds"].contains(kPlanted));
    CHECK(workloads[0]["seconds"].contains("simd"));
    CHECK(workloads[1]["seconds"].contains(kPlanted));
  }
}

TEST_CASE("bench refuses an invalid workload, and a choice that leaves none") {
  const Scratch scratch;
  scratch.write("w.jsonl", kWorkloads);
  const Ran invalid = scratch.shell("sed s/-2/0/ w.jsonl | slicecheck bench - --backend simd");
  CHECK(invalid.status == 2);
  CHECK_THAT(invalid.err, ContainsSubstring(":1: only a valid call") && ContainsSubstring("numpy.zero-step"));
  CHECK(scratch.shell("slicecheck bench w.jsonl --backend simd --dtype bool").status == 2);
}

TEST_CASE("with no file, bench has workloads of its own") {
  const Scratch scratch;
  CHECK(scratch.shell("slicecheck bench --backend simd --dtype int64 --report report.json").status == 0);
  CHECK(scratch.report()["workloads"][0]["id"] == "size-pair");
}

#if HAVE_PEERS
TEST_CASE("the peers' fastest routes give right answers, and a limit of theirs is no finding") {
  const Scratch scratch;
  scratch.write("w.jsonl", kWorkloads);
  CHECK(scratch.shell("slicecheck bench w.jsonl --threads 2 --report report.json").status == 0);
  const Json workloads = scratch.report()["workloads"];
  CHECK(workloads[0]["seconds"].size() == 6);
  CHECK(workloads[1]["untimed"]["eigen"]["verdict"] == "unsupported");
  CHECK(scratch.shell("slicecheck bench w.jsonl --op fill --backend eigen").status == 3);
  for (const std::string peer : {"eigen", "libtorch"}) {
    const Ran ran = scratch.shell(
        "slicecheck fuzz --op slice --dtype int8,float16,float32,complex128 --cases 5000 --seed 1 --backend "
        "plugin:" BUILD_DIR "/lib/slicecheck/backend-" +
        peer + "-timed.so");
    INFO(ran.out << ran.err);
    CHECK(ran.status == 0);
  }
  for (const std::string op : {"assign", "gradient"}) {
    const Ran ran = scratch.shell("slicecheck fuzz --dtype int8,float32 --cases 500 --seed 1 --op " + op +
                                  " --backend plugin:" BUILD_DIR "/lib/slicecheck/backend-libtorch-timed.so");
    INFO(ran.out << ran.err);
    CHECK(ran.status == 0);
  }
}
#endif

}  // namespace
}  // namespace slicecheck
