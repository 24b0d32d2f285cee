// The command line, its exit statuses and its reports.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "harness/tests/program.h"

namespace slicecheck {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr const char* kGood = R"({"op":"slice","dialect":"numpy","dtype":"int8","shape":[3],"args":{"index":"1:"})";

TEST_CASE("a bad command line gets exit 2 and a message that names the cause") {
  const auto [arguments, words] = GENERATE(table<std::string, std::string>({
      {"", "a command is needed"},
      {"fuzz --casse 5", "--casse"},
      {"fuzz --cases 0", "--cases"},
      {"fuzz --cases -1", "--cases"},
      {"fuzz --time nan", "--time"},
      {"fuzz --cases 5 --time 5", "excludes"},
      {"fuzz --jobs 0", "--jobs"},
      {"fuzz --dialect tf,onxx", "the nearest is \"onnx\""},
      {"fuzz --dtype flaot32", "the nearest is \"float32\""},
      {"fuzz --backend smid", "the nearest is \"simd\""},
      {"fuzz --op fill --dialect onnx", "no chosen dialect"},
      {"fuzz --report report.txt", "report.txt"},
      {"fuzz --report missing/report.json", "cannot write in missing"},
      {"model . --report costs.html", "model writes only .json"},
      {"fuzz --corpus /dev/null/corpus", "--corpus"},
      {"replay", "PATH"},
      {"replay missing.jsonl", "missing.jsonl: no such file"},
      {"replay . --backend simd", "no case in"},
  }));
  CAPTURE(arguments);
  const Ran ran = Scratch().shell("slicecheck " + arguments);
  CHECK(ran.status == 2);
  CHECK(ran.out.empty());
  CHECK_THAT(ran.err, ContainsSubstring(words));
}

TEST_CASE("a bad case gets exit 2 with its file, line and key, and an old report stays") {
  const Scratch scratch;
  scratch.write("report.json", "[1]");
  scratch.write("cases.jsonl", kGood + std::string("}\n\n") + kGood + R"(,"view":{"stride":[1]}})");
  const Ran ran = scratch.shell("slicecheck replay cases.jsonl --backend simd --report report.json");
  CHECK(ran.status == 2);
  CHECK_THAT(ran.err, ContainsSubstring(R"(cases.jsonl:3: key "view.stride": unknown key; the nearest is "strides")"));
  CHECK(scratch.report() == Json{1});
}

TEST_CASE("a named backend that does not load, or runs no case, gets exit 3") {
  const auto [command, words] = GENERATE(table<std::string, std::string>({
      {"slicecheck fuzz --backend plugin:missing.so", "missing.so"},
      {"CUDA_VISIBLE_DEVICES= slicecheck fuzz --backend cuda", "did not load"},
      {"FAULT=future-abi slicecheck fuzz --backend \"$PLANTED\"", "abi_version is 99"},
      {"slicecheck fuzz --cases 50 --dtype hifloat8 --backend \"$PLANTED\"", "ran no case"},
  }));
  const Ran ran = Scratch().shell(command);
  CHECK(ran.status == 3);
  CHECK_THAT(ran.out, ContainsSubstring(words));
}

TEST_CASE("the report counts each case once, and nothing is saved unasked") {
  const Scratch scratch;
  const Ran ran = scratch.shell(
      "slicecheck fuzz --cases 5001 --seed 7 --backend simd --backend \"$PLANTED\" --report report.json && ls");
  CHECK(ran.status == 0);
  CHECK(ran.err.empty());
  CHECK(ran.out.ends_with("seed 7: no findings\nreport.json\n"));
  const Json report = scratch.report();
  CHECK(report["format"] == 1);
  CHECK(report["seed"] == 7);
  CHECK(report["cases"] == 5001);
  CHECK(report["backends"]["simd"]["native"] == report["valid"]);
  CHECK(report["backends"][kPlanted]["unsupported"] > 0);
  for (const Json& backend : report["backends"]) {
    int total = 0;
    for (const char* key : {"pass", "unsupported", "unspecified", "findings", "known"})
      total += backend[key].get<int>();
    CHECK(total == 5001);
  }
}

TEST_CASE("every backend is held to a case's expect, the reference too") {
  const auto [expect, kind] = GENERATE(table<std::string, std::string>({{R"({"shape":[2],"take":[1,1]})", "mismatch"},
                                                                        {R"({"shape":[1,2]})", "mismatch"},
                                                                        {R"({"error":true})", "accepted-invalid"}}));
  const Scratch scratch;
  scratch.write("case.json", kGood + std::string(R"(,"mine":[1],"expect":)") + expect + "}");
  CHECK(scratch.shell("slicecheck replay --backend reference --backend simd case.json --report report.json").status ==
        1);
  const Json findings = scratch.report()["findings"];
  REQUIRE(findings.size() == 2);
  CHECK(findings[0]["kind"] == kind);
  CHECK(findings[0]["case"]["expect"] == Json::parse(expect));
  CHECK(findings[0]["case"]["mine"] == Json{1});
}

TEST_CASE("compare marks the cells in which a backend goes wrong") {
  const Ran ran = Scratch().shell(
      "FAULT=through-float slicecheck compare --cases 3000 --seed 1 --dialect torch,tf --dtype float64,int8 "
      "--backend simd --backend \"$PLANTED\" | grep FAIL | cut -d ' ' -f 1");
  CHECK(ran.out == "torch\nfloat64\n");
}

TEST_CASE("compare shows where backends differ on unspecified cases, which is no finding") {
  const Scratch scratch;
  scratch.write("open.json", R"({"op":"fill","dialect":"cann","dtype":"int8","shape":[2],"args":{"value":300}})");
  const Ran ran = scratch.shell("slicecheck compare open.json --backend reference --backend simd");
  CHECK(ran.status == 0);
  CHECK_THAT(ran.out, ContainsSubstring("1 case that cann-fill.integer-range leaves open"));
  CHECK_THAT(ran.out, ContainsSubstring("reference rejects it\n  simd      fills with 0x2c, which is 44"));
}

TEST_CASE("progress shows on a terminal and stays out of a log") {
  const Scratch scratch;
  if (scratch.shell("command -v script").status != 0) SKIP("util-linux's script is needed to make a terminal");
  CHECK_THAT(scratch.shell("script -qec 'slicecheck fuzz --backend simd --time 1' /dev/null").out,
             ContainsSubstring("\r\033[K"));
  const Ran logged = scratch.shell("slicecheck fuzz --backend simd --time 0.5");
  CHECK_THAT(logged.out + logged.err, !ContainsSubstring("\r") && ContainsSubstring("no findings"));
}

TEST_CASE("the version text has the program's on its first line, and then its dependencies'") {
  const Ran ran = Scratch().shell("slicecheck --version");
  CHECK(ran.status == 0);
  CHECK(ran.out.starts_with("slicecheck " SLICECHECK_VERSION "\n"));
  for (const char* dependency : {"C++ 1", "fmt 1", "nlohmann_json 3.", "CLI11 2.", "Highway 1.", "DLPack "})
    CHECK_THAT(ran.out, ContainsSubstring(dependency));
  CHECK((ran.out.find("libtorch 2.") != std::string::npos) == bool{HAVE_PEERS});
  CHECK((ran.out.find("Eigen 5.") != std::string::npos) == bool{HAVE_PEERS});
}

TEST_CASE("the example plug-in conforms") {
  const Scratch scratch;
  CHECK(scratch
            .shell("slicecheck fuzz --cases 20000 --seed 1 --dtype float32 --backend 'plugin:" BUILD_DIR
                   "/harness/tests/example.so'")
            .status == 0);
}

#if HAVE_PEERS
TEST_CASE("the default run is clean, and lists libtorch's faults as known") {
  const Scratch scratch;
  const Ran ran = scratch.shell("slicecheck fuzz --cases 50000 --seed 1 --corpus found --report report.json");
  CHECK(ran.status == 0);
  CHECK_THAT(ran.out, ContainsSubstring("libtorch.length-overflow"));
  CHECK(std::filesystem::is_empty(scratch / "found"));
  const Json report = scratch.report();
  CHECK(report["backends"].size() == 4);
  CHECK(report["findings"].empty());
  CHECK(report["backends"]["libtorch"]["known"] > 0);
  CHECK(report["backends"]["libtorch"]["native"] > 0);
  CHECK(report["backends"]["libtorch"]["translated"] > 0);
  CHECK(report["backends"]["eigen"]["native"] == 0);
}

TEST_CASE("backends lists each built-in backend with its version") {
  const Ran ran = Scratch().shell("slicecheck backends");
  CHECK(ran.status == 0);
  for (const char* row : {"libtorch +yes +2[.]", "ascend-sim +yes +0[.]", "eigen +yes +5[.]", "cann +no "})
    CHECK_THAT(ran.out, Catch::Matchers::Matches(std::string("(.*\n)+") + row + "(.*\n)+"));
}

TEST_CASE("five million cases on the default backends give no finding", "[slow]") {
  const Ran ran = Scratch().shell("slicecheck fuzz --cases 5000000 --seed 2");
  INFO(ran.out);
  CHECK(ran.status == 0);
}
#endif

}  // namespace
}  // namespace slicecheck
