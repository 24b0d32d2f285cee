// The whole program against kernels that are wrong on purpose.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "harness/tests/program.h"

namespace slicecheck {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr const char* kFaults = "'plugin:" BUILD_DIR "/harness/faults/planted-faults.so'";

Ran fuzz(const Scratch& scratch, const std::string& fault, const std::string& options) {
  return scratch.shell("FAULT=" + fault + " slicecheck fuzz --backend \"$PLANTED\" --seed 1 --report report.json " +
                       options);
}

TEST_CASE("with no fault planted there is no finding, whatever the backend prints") {
  const Scratch scratch;
  const Ran ran = fuzz(scratch, "chatter", "--cases 30000");
  CHECK(ran.status == 0);
  CHECK(ran.err.empty());
  CHECK_THAT(ran.out, !ContainsSubstring("junk"));
  CHECK(scratch.report()["backends"][kPlanted]["translated"] > 3000);
}

TEST_CASE("a planted fault is found, shrunk, explained, saved and replayed") {
  const Scratch scratch;
  const Ran found = fuzz(scratch, "tail", "--cases 30000 --corpus found");
  CHECK(found.status == 1);
  const Json report = scratch.report();
  REQUIRE(report["findings"].size() == 1);
  const Json& finding = report["findings"][0];
  CHECK(finding["count"] == report["backends"][kPlanted]["findings"]);
  CHECK(finding["count"] > 100);
  CHECK(finding["case"]["shape"] == Json{33});  // the least that holds 17 elements 2 apart
  CHECK(finding["case"]["expect"]["take"].size() == 17);
  CHECK_THAT(found.out, ContainsSubstring(std::string("mismatch: ") + kPlanted + " (planted), "));
  CHECK_THAT(found.out, ContainsSubstring("  case      tf float32[33]  begin="));
  CHECK_THAT(found.out, ContainsSubstring("  in NumPy  x[-1::-2], shape [17]\n  when      ") &&
                            ContainsSubstring("the last axis has a step below -1") &&
                            ContainsSubstring("a row has at least 16 elements"));
  CHECK_THAT(found.out, ContainsSubstring("  wrong     1 of 17 elements, first at output[16]\n"));
  CHECK_THAT(found.out, ContainsSubstring(", input[0]\n  got       0x"));
  CHECK_THAT(found.out, ContainsSubstring(", input[1]\n  replay    slicecheck replay found/planted-mismatch-"));

  CHECK(scratch.shell("FAULT=tail slicecheck replay found --backend \"$PLANTED\" --report report.json").status == 1);
  CHECK(scratch.report()["findings"][0]["case"]["args"] == finding["case"]["args"]);
  CHECK(scratch.shell("slicecheck replay found --backend \"$PLANTED\" --backend reference --backend simd").status == 0);
}

TEST_CASE("each kind of fault gets its verdict, one small case and a replay line that works") {
  const auto [fault, options, kind, elements, words] =
      GENERATE(table<std::string, std::string, std::string, int64_t, std::string>({
          {"write-past", "--cases 60", "out-of-bounds", 2, "past the output"},
          {"write-before", "--cases 60", "out-of-bounds", 2, "before the output"},
          {"read-past", "--cases 600", "out-of-bounds", 3, "past the input"},
          {"change-input", "--cases 2000", "out-of-bounds", 2, "wrote     to the input"},
          {"fill-gaps", "--cases 20000", "out-of-bounds", 2, "outside the view"},
          {"abort", "--cases 60", "crash", 2, "my assertion failed"},
          {"exit", "--cases 60", "crash", 2, "exit(0)"},
          {"throw", "--cases 60", "crash", 2, "Aborted"},
          {"zero-step", "--cases 20000", "accepted-invalid", 1, "numpy.zero-step"},
          {"negative-begin", "--cases 5000", "rejected-valid", 1, "begin < 0"},
          {"absurd-shape", "--cases 500", "mismatch", 1, "9223372036854775807"},
          {"skip-first", "--cases 2000", "mismatch", 1, "never written"},
          {"bool-neighbour", "--cases 20000", "mismatch", 2, ", input[0]\n  replay"},
          {"through-float", "--cases 30000", "mismatch", 1, "which is"},
      }));
  CAPTURE(fault);
  const Scratch scratch;
  const Ran ran = fuzz(scratch, fault, options);
  INFO(ran.out << ran.err);
  REQUIRE(ran.status == 1);
  const Json findings = scratch.report()["findings"];
  CHECK(findings.size() == 1);
  CHECK(findings[0]["kind"] == kind);
  CHECK(findings[0]["confirmed"] == true);
  int64_t size = 1;
  for (const Json& side : findings[0]["case"]["shape"]) size *= side.get<int64_t>();
  CHECK(size == elements);
  CHECK_THAT(ran.out, ContainsSubstring(words));

  const size_t from = ran.out.find("echo '");
  const std::string replay = ran.out.substr(from, ran.out.find('\n', from) - from);
  CHECK(scratch.shell("export FAULT=" + fault + "; " + replay).status == 1);
  CHECK(scratch.shell(replay).status == 0);
}

TEST_CASE("a hang is a timeout that names its case, and the run goes on") {
  const Scratch scratch;
  scratch.write(
      "cases.jsonl",
      R"({"op":"slice","dialect":"tf","dtype":"int8","shape":[3],"args":{"begin":[2],"end":[0],"strides":[-1]}}
{"op":"slice","dialect":"tf","dtype":"int8","shape":[3],"args":{"begin":[0],"end":[2]}})");
  CHECK(
      scratch.shell("FAULT=hang slicecheck replay cases.jsonl --backend \"$PLANTED\" --timeout 1 --report report.json")
          .status == 1);
  const Json report = scratch.report();
  CHECK(report["findings"][0]["kind"] == "timeout");
  CHECK(report["findings"][0]["origins"] == Json{"cases.jsonl:1"});
  CHECK(report["backends"][kPlanted]["pass"] == 1);
}

TEST_CASE("a fault that needs earlier calls keeps them, shrunk, and replays") {
  const Scratch scratch;
  const std::string command = "FAULT=plan-key-omits-begin slicecheck ",
                    options = std::string(" --report report.json --backend ") + kFaults;
  const Ran ran = scratch.shell(command + "fuzz --dialect tf --seed 1 --cases 3000 --corpus found" + options);
  CHECK_THAT(ran.out, ContainsSubstring("  after     tf "));
  const Json found = scratch.report()["findings"];
  CHECK(scratch.shell(command + "replay found" + options).status == 1);
  for (const Json& findings : {found, scratch.report()["findings"]}) {
    REQUIRE(findings.size() == 1);
    CHECK(findings[0]["confirmed"] == true);
    CHECK(findings[0]["case"]["shape"] == Json{2});
    CHECK(findings[0]["case"]["earlier_calls"].size() == 1);
  }
  CHECK(scratch.shell("slicecheck replay found --backend simd" + options).status == 0);
}

TEST_CASE("a fault that counts calls keeps enough of them to replay") {
  const Scratch scratch;
  CHECK(fuzz(scratch, "stale", "--cases 5000 --corpus found").status == 1);
  const Json findings = scratch.report()["findings"];
  REQUIRE(findings.size() == 1);
  CHECK(findings[0]["confirmed"] == true);
  CHECK(scratch.shell("FAULT=stale slicecheck replay found --backend \"$PLANTED\"").status == 1);
}

TEST_CASE("a failure that never comes back is reported once, as unconfirmed") {
  const Scratch scratch;
  const Ran ran = fuzz(scratch, "once", "--cases 500");
  CHECK(ran.status == 1);
  const Json findings = scratch.report()["findings"];
  REQUIRE(findings.size() == 1);
  CHECK(findings[0]["confirmed"] == false);
  CHECK_THAT(ran.out, ContainsSubstring("it has not failed again"));
}

TEST_CASE("a rare fault is reported beside a common one with the same verdict, each with its condition") {
  const Scratch scratch;
  scratch.shell(std::string("FAULT=end-in-int32,two-moves-for-33-bytes slicecheck fuzz --dialect onnx --dtype "
                            "uint8,int32 --seed 1 --cases 50000 "
                            "--corpus found --report report.json --backend ") +
                kFaults);
  const Json findings = scratch.report()["findings"];
  REQUIRE(findings.size() == 2);
  CHECK(findings[0]["count"].get<int>() > 100 * findings[1]["count"].get<int>());
  CHECK_THAT(findings[0]["condition"].get<std::string>(), ContainsSubstring("an end is at least 2^31"));
  CHECK(findings[1]["case"]["shape"] == Json{33});
  CHECK(scratch.shell("ls found | wc -l").out == "2\n");
}

TEST_CASE("a finding names the modes that fail, and --mode picks among them") {
  const Scratch scratch;
  CHECK(fuzz(scratch, "second-mode", "--cases 3000").status == 1);
  CHECK(scratch.report()["findings"][0]["modes"] == Json{"second"});
  CHECK(fuzz(scratch, "second-mode", "--cases 3000 --mode first").status == 0);
  CHECK(fuzz(scratch, "second-mode", "--cases 3000 --mode third").status == 2);
}

TEST_CASE("separate faults are separate findings, and the same for any number of jobs") {
  const Scratch scratch;
  const auto report_with = [&](int jobs) {
    CHECK(fuzz(scratch, "tail,deep,fill-gaps,zero-step", "--cases 30000 --jobs " + std::to_string(jobs)).status == 1);
    Json report = scratch.report();
    report.erase("seconds");
    return report;
  };
  const Json one = report_with(1);
  CHECK(one["findings"].size() == 4);
  CHECK(report_with(2) == one);
  CHECK(report_with(7) == one);
}

TEST_CASE("Ctrl-C prints the summary, writes the report and keeps what was found") {
  const Scratch scratch;
  const Ran ran = scratch.shell(
      "FAULT=tail slicecheck fuzz --backend \"$PLANTED\" --time 600 --corpus found --report report.json & "
      "while kill -0 $! && ! ls found/*.json; do sleep 0.1; done >/dev/null 2>&1; kill -INT $!; wait $!");
  CHECK(ran.status == 1);
  CHECK_THAT(ran.out, ContainsSubstring("interrupted after") && ContainsSubstring("replay found/"));
  CHECK(scratch.report()["interrupted"] == true);
}

}  // namespace
}  // namespace slicecheck
