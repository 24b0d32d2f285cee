// The cann backend, against the stand-in for the vendor's libraries.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "harness/tests/program.h"

namespace slicecheck {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr const char* kFolder = BUILD_DIR "/harness/tests/cann";

std::string on(const std::string& soc, const std::string& folder = kFolder) {
  return "LD_LIBRARY_PATH='" + folder + "' STAND_IN_LOG=log STAND_IN_SOC=" + soc + " ";
}

constexpr const char* kReplay = " slicecheck replay case.json --backend cann --report report.json";
constexpr const char* kCase =
    R"({"op":"slice","dialect":"tf","dtype":"float32","shape":[3],"args":{"begin":[1],"end":[3]}})";

TEST_CASE("cann drives each operator that the chip has, in order, and releases everything") {
  const auto [soc, operators] = GENERATE(table<std::string, std::string>({
      {"Ascend950PR_9579", "aclnnInplaceFillScalar aclnnInplaceFillTensor aclnnSliceV2 aclnnStridedSlice"},
      {"Ascend910B1", "aclnnInplaceFillScalar aclnnInplaceFillTensor aclnnSliceV2"},
  }));
  const Scratch scratch;
  const Ran ran =
      scratch.shell(on(soc) + "slicecheck fuzz --backend cann --cases 4000 --seed 1 --jobs 2 --report report.json");
  INFO(ran.out << ran.err);
  REQUIRE(ran.status == 0);
  CHECK(scratch.shell("grep -v finalized log | sort -u | xargs").out == operators + "\n");
  CHECK(std::stoi(scratch.shell("grep -c finalized log").out) >= 2);  // once for each job

  const Json backend = scratch.report()["backends"]["cann"];
  CHECK(backend["version"] == soc);
  CHECK(backend["dialects"]["onnx"]["native"] > 100);
  CHECK(backend["dialects"]["onnx"]["pass"] > backend["dialects"]["onnx"]["native"]);  // invalid cases reach it too
  CHECK(backend["dialects"]["numpy"]["translated"] > 10);
  CHECK((backend["dialects"]["tf"]["native"] > 0) == soc.starts_with("Ascend950"));
  CHECK((backend["dtypes"]["hifloat8"]["translated"] > 0) == soc.starts_with("Ascend950"));
}

TEST_CASE("each status of the vendor's has its verdict") {
  const auto [fault, verdict, words] = GENERATE(table<std::string, std::string, std::string>({
      {"FAIL=aclnnStridedSliceGetWorkspaceSize:161002", "rejected-valid",
       "returned 161002: EZ1001: the vendor's words, on"},
      {"FAIL=aclnnStridedSliceGetWorkspaceSize:561002", "rejected-valid", "561002"},
      {"FAIL=aclnnStridedSliceGetWorkspaceSize:561103", "rejected-valid", "561103"},
      {"FAIL=aclnnStridedSliceGetWorkspaceSize:161001", "crash", "aclnnStridedSliceGetWorkspaceSize returned 161001"},
      {"FAIL=aclnnStridedSliceGetWorkspaceSize:561000", "crash", "561000"},
      {"FAIL=aclnnStridedSliceGetWorkspaceSize:561003", "unsupported", "no kernel"},
      {"FAIL=aclnnStridedSlice:561003", "unsupported", "no kernel"},
      {"FAIL=aclnnStridedSlice:161002", "crash", "aclnnStridedSlice returned 161002"},
      {"FAIL=aclrtSynchronizeStream:361001", "crash", "aclrtSynchronizeStream after aclnnStridedSlice returned 361001"},
      {"FAIL=aclrtMemcpy:100000", "crash", "aclrtMemcpy returned 100000"},
      {"FAIL=aclrtFree:100000", "crash", "aclrtFree returned 100000"},
      {"FAIL=aclCreateTensor:1", "crash", "aclCreateTensor returned null"},
      {"FAIL=aclrtMalloc:200000", "not_judged", "no memory"},
      {"FAIL=workspace:207001", "not_judged", "no memory"},
      {"FAIL=aclInit:100002", "pass", "no findings"},
      {"BUG=overrun", "out-of-bounds", "the device wrote past the output"},
  }));
  CAPTURE(fault);
  const Scratch scratch;
  scratch.write("case.json", kCase);
  const Ran ran = scratch.shell(on("Ascend950") + "STAND_IN_" + fault + kReplay);
  CHECK_THAT(ran.out, ContainsSubstring(words));
  const Json report = scratch.report();
  if (verdict == "pass" || verdict == "unsupported" || verdict == "not_judged") {
    CHECK(report["backends"]["cann"][verdict] == 1);
    CHECK(read_file(scratch / "log").ends_with("finalized\n"));
  } else {
    REQUIRE(report["findings"].size() == 1);
    CHECK(report["findings"][0]["kind"] == verdict);
  }
}

TEST_CASE("cann takes the older library of operators, and names what is missing") {
  const auto [set_up, status, words] = GENERATE(table<std::string, int, std::string>({
      {"mv libopapi_math.so libopapi.so", 0, ""},
      {"echo junk >libopapi.so", 0, ""},
      {"rm libopapi_math.so", 3, "libopapi_math.so: cannot open"},
      {"rm *.so", 3, "set_env.sh"},
      {"cp libnnopbase.so libopapi_math.so", 3, "libopapi_math.so lacks aclnnInplaceFillScalarGetWorkspaceSize"},
      {"export STAND_IN_FAIL=aclrtSetDevice:507033", 3, "aclrtSetDevice returned 507033"},
  }));
  CAPTURE(set_up);
  const Scratch scratch;
  scratch.write("case.json", kCase);
  const Ran ran = scratch.shell(std::string("cp '") + kFolder + "'/*.so . && " + set_up + " && " +
                                on("Ascend950", scratch / "") + kReplay);
  CHECK(ran.status == status);
  CHECK_THAT(ran.err, ContainsSubstring(words));
}

}  // namespace
}  // namespace slicecheck
