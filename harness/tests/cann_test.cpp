// The cann backend, against the stand-in for the vendor's libraries.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "harness/tests/program.h"

namespace slicecheck {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

constexpr const char* kFolder = BUILD_DIR "/harness/tests/cann";

std::string on(const std::string& soc, const std::string& folder = kFolder) {
  return "LD_LIBRARY_PATH='" + folder + "' STAND_IN_LOG=log STAND_IN_SOC=" + soc + " ";
}

constexpr const char* kReplay = " slicecheck replay case.json --backend cann --report report.json";
constexpr const char* kCase =
    R"({"op":"slice","dialect":"tf","dtype":"float32","shape":[3],"args":{"begin":[1],"end":[3]}})";

// Replays one case on a 950. Returns its verdict, then all that was printed.
std::string replay_on_950(const std::string& settings, const std::string& text) {
  const Scratch scratch;
  scratch.write("case.json", text);
  const Ran ran = scratch.shell(on("Ascend950") + settings + kReplay);
  INFO(ran.out << ran.err);
  Json report = scratch.report();
  std::string verdict = report["findings"].empty() ? "" : report["findings"][0]["kind"];
  for (const char* count : {"pass", "unsupported"}) {
    if (verdict.empty() && report["backends"]["cann"][count] == 1) verdict = count;
  }
  return verdict + ": " + ran.out;
}

std::string cann_slice(const std::string& dialect, const std::string& shape, const std::string& args,
                       const std::string& dtype = "float32") {
  return R"({"op":"slice","dialect":")" + dialect + R"(","dtype":")" + dtype + R"(","shape":)" + shape +
         R"(,"args":{)" + args + "}}";
}

std::string cann_fill(const std::string& dtype, bool by_tensor) {
  return R"({"op":"fill","dialect":"cann","dtype":")" + dtype + R"(","shape":[3],"args":{"value":2.0)" +
         (by_tensor ? R"(,"value_dtype":"float32","value_shape":[1]}})" : "}}");
}

constexpr const char* kMiddle = R"("begin":[1],"end":[3])";
constexpr const char* kFarPick = R"("begin":[7,1],"end":[8,3],"shrink_axis_mask":1)";
constexpr const char* kFewSteps = R"("starts":[1],"ends":[9],"steps":[])";

TEST_CASE("cann drives each operator that the chip has, in order, and releases everything") {
  const auto [soc, operators] = GENERATE(table<std::string, std::string>({
      {"Ascend950PR_9579", "aclnnInplaceFillScalar aclnnInplaceFillTensor aclnnSliceV2 aclnnStridedSlice"},
      {"Ascend910B1", "aclnnInplaceFillScalar aclnnInplaceFillTensor aclnnSliceV2 aclnnStridedSliceAssignV2"},
  }));
  const Scratch scratch;
  const Ran ran =
      scratch.shell(on(soc) + "slicecheck fuzz --backend cann --cases 4000 --seed 1 --jobs 2 --report report.json");
  INFO(ran.out << ran.err);
  REQUIRE(ran.status <= 1);
  // The vendor lets some invalid calls through, and so does the stand-in.
  const Json findings = scratch.report()["findings"];
  for (const Json& finding : findings) CHECK(finding["kind"] == "accepted-invalid");
  // The probes account for a few runs of each.
  CHECK(scratch.shell("awk '$2 > 10 { print $1 }' log | sort -u | xargs").out == operators + "\n");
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
      {"FAIL=aclnnStridedSliceGetWorkspaceSize:561002", "crash", "561002"},
      {"FAIL=aclnnStridedSliceGetWorkspaceSize:561103", "crash", "561103"},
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
  const std::string late = fault.starts_with("FAIL=aclInit") ? "" : "STAND_IN_LATE=1 ";
  const Ran ran = scratch.shell(on("Ascend950") + late + "STAND_IN_" + fault + kReplay);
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

TEST_CASE("cann finds a missing kernel unsupported, and runs the kernels that are there") {
  const auto [missing, text] = GENERATE(table<std::string, std::string>({
      {"aclnnStridedSlice", cann_slice("tf", "[3]", kMiddle)},
      {"aclnnStridedSlice", cann_slice("tf", "[3,4]", kFarPick)},
      {"aclnnSliceV2", cann_slice("onnx", "[3]", R"("starts":[1],"ends":[3])")},
      {"aclnnInplaceFillScalar", cann_fill("float32", false)},
      {"aclnnInplaceFillTensor", cann_fill("float32", true)},
      {"int8", cann_slice("tf", "[3]", kMiddle, "int8")},
      {"int8", cann_fill("int8", false)},
  }));
  CAPTURE(missing, text);
  const std::string outcome = replay_on_950("STAND_IN_NO_KERNEL=" + missing, text);
  CHECK_THAT(outcome, StartsWith("unsupported") && ContainsSubstring("no working kernel"));
  const std::string other = missing == "aclnnSliceV2" ? "aclnnStridedSlice" : "aclnnSliceV2";
  CHECK_THAT(replay_on_950("STAND_IN_NO_KERNEL=" + other, text), StartsWith("pass"));
}

TEST_CASE("cann takes 561103 for a rejection only from shape inference") {
  CHECK_THAT(replay_on_950("", cann_slice("tf", "[3,4]", kFarPick)), StartsWith("pass"));
  CHECK_THAT(replay_on_950("STAND_IN_BUG=tiling", kCase), StartsWith("crash") && ContainsSubstring("561103"));
  CHECK_THAT(replay_on_950("STAND_IN_BUG=tiling", cann_fill("float32", false)), StartsWith("crash"));
  CHECK_THAT(replay_on_950("STAND_IN_BUG=tiling", cann_slice("onnx", "[3]", R"("starts":[0],"ends":[9],"steps":[])")),
             StartsWith("unsupported") && ContainsSubstring("not a rejection"));
}

// The stand-in accepts each of these only with an output of one shape, unless the input is empty.
TEST_CASE("cann gives an invalid slice the output that the vendor would expect") {
  const std::string one_step = cann_slice("onnx", "[7,4]", R"("starts":[1,0],"ends":[-1,9],"steps":[2])");
  CHECK_THAT(replay_on_950("", one_step), StartsWith("accepted-invalid"));
  CHECK_THAT(replay_on_950("STAND_IN_BUG=any-pick", cann_slice("tf", "[3,4]", kFarPick)),
             StartsWith("accepted-invalid"));
  const std::string masked =
      cann_slice("tf", "[3,2,7]",
                 R"("begin":[7,0,0,0],"end":[8,0,0,1],"strides":[1,1,1,-2],"shrink_axis_mask":1,)"
                 R"("ellipsis_mask":2,"new_axis_mask":4,"begin_mask":8)");
  CHECK_THAT(replay_on_950("STAND_IN_BUG=any-pick", masked), StartsWith("accepted-invalid"));
  CHECK_THAT(replay_on_950("", cann_slice("tf", "[3,0]", kFarPick)), StartsWith("accepted-invalid"));
  CHECK_THAT(replay_on_950("", cann_slice("onnx", "[3]", kFewSteps)),
             StartsWith("unsupported"));  // no output suits both checks
  CHECK_THAT(replay_on_950("", cann_slice("onnx", "[3]", R"("starts":[1],"ends":[3],"steps":[0])")),
             StartsWith("pass"));
}

TEST_CASE("cann fills 8-bit floats only if the toolkit does") {
  const std::string dtype = GENERATE("float8_e4m3fn", "float8_e5m2", "float8_e8m0", "hifloat8");
  const std::string text = cann_fill(dtype, GENERATE(false, true));
  CAPTURE(text);
  CHECK_THAT(replay_on_950("", text), StartsWith("unsupported") && ContainsSubstring("does not fill"));
  CHECK_THAT(replay_on_950("STAND_IN_FLOAT8=1", text), StartsWith("pass"));
}

TEST_CASE("cann takes the older libraries, and names what is missing") {
  const auto [set_up, status, words] = GENERATE(table<std::string, int, std::string>({
      {"mv libopapi_math.so libopapi.so", 0, ""},
      {"echo junk >libopapi.so", 0, ""},
      {"mv libacl_rt.so libascendcl.so", 0, ""},
      {"cp libnnopbase.so libascendcl.so", 0, ""},  // the newer one comes first
      {"rm libacl_rt.so", 3, "libascendcl.so: cannot open"},
      {"export STAND_IN_NO_KERNEL=all", 3, "Install the toolkit's kernels for Ascend950"},
      {"rm libopapi_math.so", 3, "libopapi_math.so: cannot open"},
      {"rm *.so", 3, "set_env.sh"},
      {"cp libnnopbase.so libopapi_math.so", 3, "libopapi_math.so lacks aclnnInplaceFillScalarGetWorkspaceSize"},
      {"export STAND_IN_FAIL=aclrtSetDevice:507033", 3, "aclrtSetDevice returned 507033"},
  }));
  CAPTURE(set_up);
  const Scratch scratch;
  scratch.write("case.json", kCase);
  const Ran ran =
      scratch.shell(std::string("for name in acl_rt nnopbase opapi_math; do cp '") + kFolder +
                    "'/lib$name.so .; done && " + set_up + " && " + on("Ascend950", scratch / "") + kReplay);
  CHECK(ran.status == status);
  CHECK_THAT(ran.err, ContainsSubstring(words));
}

}  // namespace
}  // namespace slicecheck
