// The systems backend, through the command line.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "harness/tests/program.h"

namespace slicecheck {
namespace {

// The backend's part of the report of a run that has no finding.
Json clean_run(const std::string& arguments) {
  const Scratch scratch;
  const Ran ran = scratch.shell("slicecheck " + arguments + " --backend systems --report report.json");
  INFO(ran.out << ran.err);
  REQUIRE(ran.status == 0);
  const Json report = scratch.report();
  CHECK(report["findings"].empty());
  CHECK(report["known"].empty());
  return report["backends"]["systems"];
}

TEST_CASE("each system's interface passes its own dialect's cases, valid and invalid, by each of its paths") {
  const auto [selection, prefix] = GENERATE(table<std::string, std::string>({
      {"--op slice --dialect cann", "cann-"},
      {"--op fill --dialect cann", "fill-"},
      {"--dialect acl", "acl-"},
      {"--dialect infinitensor", "infinitensor-"},
      {"--dialect cldnn", "cldnn-"},
  }));
  INFO(selection);
  const Json backend = clean_run("fuzz --cases 10000 --seed 1 " + selection);
  CHECK(backend["native"] > 6000);
  CHECK(backend["native"] == backend["valid"]);
  CHECK(backend["pass"].get<int>() - backend["native"].get<int>() > 100);
  int paths = 0;
  for (const auto& [path, cases] : backend["paths"].items()) {
    if (!path.starts_with(prefix)) continue;
    INFO(path);
    CHECK(cases > 50);
    ++paths;
  }
  CHECK(paths >= 2);
}

TEST_CASE("a fill of an 8-bit float is unsupported as the A2, and passes as the 950") {
  const std::string fills = "fuzz --op fill --dialect cann --dtype float8_e5m2,float16 --cases 1000 --seed 1 --mode ";
  const Json a2 = clean_run(fills + "plain")["dtypes"], ascend_950 = clean_run(fills + "full")["dtypes"];
  CHECK(a2["float16"]["native"] > 200);
  CHECK(a2["float8_e5m2"]["native"] == 0);
  CHECK(a2["float8_e5m2"]["unsupported"] > 200);
  CHECK(ascend_950["float8_e5m2"]["native"] > 200);
  CHECK(ascend_950["float8_e5m2"]["unsupported"] == 0);
}

TEST_CASE("the corpus replays clean through the systems' interfaces") {
  const Json backend = clean_run("replay '" SOURCE_DIR "/corpus' --op slice");
  CHECK(clean_run("replay '" SOURCE_DIR "/corpus' --op fill --dialect cann")["unsupported"] == 0);
  for (const char* dialect : {"cann", "acl", "infinitensor", "cldnn"}) {
    INFO(dialect);
    CHECK(backend["dialects"][dialect]["native"] > 0);
    CHECK(backend["dialects"][dialect]["unsupported"] == 0);
  }
  CHECK(backend["translated"] > 0);
}

TEST_CASE("backends lists systems with its dialects, outside the default set") {
  CHECK_THAT(Scratch().shell("slicecheck backends | grep ^systems").out,
             Catch::Matchers::Matches("systems +no +[0-9.]+ +cann,infinitensor,cldnn,acl +cann( +none){3} +20\n"));
}

}  // namespace
}  // namespace slicecheck
