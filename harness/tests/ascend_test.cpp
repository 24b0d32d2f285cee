// The ascend-sim backend, the model command, and users' kernels on the simulator.
#include <slicecheck/ascend.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstring>
#include <ranges>

#include "harness/generate/generator.h"
#include "harness/generate/property.h"
#include "harness/tests/in_process.h"
#include "harness/tests/program.h"
#include "reference/layout.h"

namespace slicecheck {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr const char* kFaulty = "plugin:" BUILD_DIR "/harness/tests/planted-ascend.so";

TEST_CASE("ascend-sim agrees with the reference on both chips, and supports every case") {
  Loaded ascend("ascend-sim");
  const rc::Gen<Case> cases = any_case();
  CHECK(rc::check([&] {
    const Case c = *cases;
    const bool open = reference::resolve(c.call).validity == Validity::kUnspecified;
    RC_ASSERT(name(ascend.run_all_patterns(c)) == (open ? "unspecified" : "pass"));
  }));
}

TEST_CASE("fuzzing ascend-sim reaches every tiling method, and the report counts them") {
  const Scratch scratch;
  REQUIRE(scratch.shell("slicecheck fuzz --backend ascend-sim --cases 40000 --seed 1 --report report.json").status ==
          0);
  const Json backend = scratch.report()["backends"]["ascend-sim"];
  CHECK(backend["unsupported"] == 0);
  CHECK(backend["paths"].size() == 23);
  for (const auto& [path, cases] : backend["paths"].items()) {
    CAPTURE(path);
    CHECK((cases > 0 || path.ends_with("buffer-reuse")));  // that takes megabytes
  }
}

TEST_CASE("a mode runs one chip, and the summary names the paths that were missed") {
  const Ran ran = Scratch().shell("slicecheck fuzz --backend ascend-sim --mode 950 --op fill --cases 500 --seed 1");
  CHECK(ran.status == 0);
  CHECK_THAT(ran.out,
             ContainsSubstring("cases     950/fill-dense ") && ContainsSubstring("missed    a2/rows   a2/gather"));
}

void check_large_workloads(const std::string& file, size_t least_count) {
  const Scratch scratch;
  const Ran ran = scratch.shell("slicecheck model '" + file + "' --report report.json");
  REQUIRE(ran.status == 0);
  CHECK_THAT(ran.out, ContainsSubstring("modelled on a simulator, not measured"));
  const Json report = scratch.report();
  CHECK(report["modelled"] == true);
  size_t large = 0;
  for (const Json& row : report["cases"]) {
    if (row["bytes"] < 1 << 20) continue;
    ++large;
    INFO(row.dump());
    const int64_t traffic = row["read_bytes"].get<int64_t>() + row["written_bytes"].get<int64_t>();
    CHECK(row["busy_cores"] == row["cores"]);
    CHECK(traffic >= row["wanted_bytes"].get<int64_t>());
    CHECK(traffic <= 2 * row["wanted_bytes"].get<int64_t>());
  }
  CHECK(large >= least_count);
}

TEST_CASE("from 1 MiB of output, every core is busy and the traffic is within twice what is wanted") {
  const auto slice = [](const char* dtype, const char* shape, const char* index, const std::string& more = "") {
    return std::string(R"({"op":"slice","dialect":"numpy","dtype":")") + dtype + R"(","shape":)" + shape +
           R"(,"args":{"index":")" + index + "\"}" + more + "}\n";
  };
  const auto fill = [](const char* dtype, const char* shape, const char* strides) {
    return std::string(R"({"op":"fill","dialect":"torch","args":{"value":3},"dtype":")") + dtype + R"(","shape":)" +
           shape + R"(,"view":{"offset":3,"strides":)" + strides + "}}\n";
  };
  const Scratch scratch;
  const std::string file = scratch.write(
      "large.jsonl", slice("uint8", "[601,601,3]", "..., ::-1") + slice("uint8", "[601,601,4]", ":, ::-1, :3") +
                         slice("int16", "[1050001]", "1::2") + slice("float32", "[66000,21]", ":, 1:5") +
                         slice("float32", "[7,300,131]", ":, ::-1, 1:-1") + slice("int64", "[131072,9]", "::-1, 3") +
                         slice("float16", "[9000,3,25]", "::-1, :, 1:21") +
                         slice("float32", "[5,5,5,5,5,5,9,17]", "1:, :4, 1:, :4, 1:, :4, ::2, 1:14") +
                         slice("uint8", "[1025,1027]", "::-1", R"(,"view":{"offset":0,"strides":[1,1025]})") +
                         fill("complex128", "[65537]", "[1]") + fill("uint8", "[16385,64]", "[300,4]") +
                         fill("float16", "[22000,24]", "[128,1]"));
  check_large_workloads(file, 24);
}

TEST_CASE("the same holds on the shared workloads", "[slow]") {
  const std::string file = SOURCE_DIR "/../shared/workloads.jsonl";
  if (!std::filesystem::exists(file)) SKIP("there is no ../shared");
  check_large_workloads(file, 2);
}

TEST_CASE("model gives no cost to a wrong call, and refuses a backend that has no model") {
  const Scratch scratch;
  scratch.write("case.json", R"({"op":"slice","dialect":"numpy","dtype":"int8","shape":[99],"args":{"index":"1:"}})");
  const Ran right = scratch.shell(std::string("slicecheck model case.json --backend '") + kFaulty + "'");
  CHECK(right.status == 0);
  CHECK_THAT(right.out, ContainsSubstring("case.json:1"));
  const Ran wrong = scratch.shell(std::string("FAULT=race slicecheck model case.json --backend '") + kFaulty + "'");
  CHECK(wrong.status == 1);
  CHECK_THAT(wrong.out, ContainsSubstring("crash, so it has no cost"));
  CHECK(scratch.shell("slicecheck model case.json --backend simd").status == 3);
  CHECK(scratch.shell("slicecheck model case.json --mode a3").status == 2);
  CHECK(scratch.shell("slicecheck model case.json --op fill").status == 2);
}

TEST_CASE("a rule that a user's kernel breaks is a shrunk finding, which names the call and the core") {
  const auto [fault, verdict, elements, words] = GENERATE(table<std::string, std::string, int64_t, std::string>({
      {"race", "crash", 1, "race: DataCopyPad (planted_ascend.cpp:"},
      {"whole-blocks", "out-of-bounds", 1, "bounds: DataCopyPad"},
      {"lost-flag", "timeout", 17, "on core 1: flag 0 of MTE2_MTE3 has not been set"},
      {"shared-byte", "crash", 17, "two-cores: DataCopyPad"},
  }));
  CAPTURE(fault);
  const Scratch scratch;
  const Ran ran = scratch.shell("FAULT=" + fault + " slicecheck fuzz --backend '" + kFaulty +
                                "' --dtype float32 --cases 4000 --seed 1 --report report.json");
  CHECK(ran.status == 1);
  const Json finding = scratch.report()["findings"].at(0);
  CHECK(finding["kind"] == verdict);
  CHECK(finding["confirmed"] == true);
  CHECK(reference::element_count(finding["case"]["shape"].get<Ints>()) == elements);
  CHECK_THAT(finding["evidence"]["it says"].get<std::string>(), ContainsSubstring(words));
}

// Copies just what the axes say, so any misreading of a translation is a mismatch.
slicecheck_result copy_plainly(const ascend_sim::Slice& slice) {
  int64_t elements = 1;
  for (const ascend_sim::Slice::Axis& axis : slice.axes) elements *= axis.count;
  slice.device.launch(1, [&] {
    for (int64_t number = 0; number < elements; ++number) {
      int64_t position = 0, rest = number, stride = 1;
      for (const auto& [size, first, step, count] : slice.axes | std::views::reverse) {
        position += (first + rest % count * step) * stride;
        rest /= count;
        stride *= size;
      }
      std::copy_n(slice.x + position * slice.width_bytes, slice.width_bytes, slice.y + number * slice.width_bytes);
    }
  });
  return {SLICECHECK_DONE, nullptr};
}

TEST_CASE("a user's kernel gets the right first, step and count from every dialect") {
  Heartbeat heartbeat;
  Judge judge(*ascend_sim::slice_backend<copy_plainly>(ascend_sim::strict(ascend_sim::kAtlasA2)), heartbeat);
  const rc::Gen<Case> cases = any_case({.op = Op::kSlice});
  int passed = 0;
  CHECK(rc::check([&] {
    const Case c = *cases;
    const Verdict verdict = judge.run_all_patterns(c, reference::resolve(c.call)).verdict;
    RC_ASSERT(!is_finding(verdict));
    passed += verdict == Verdict::kPass ? 1 : 0;
  }));
  CHECK(passed > 50);
}

slicecheck_result fill_plainly(const ascend_sim::Fill& fill) {
  fill.device.launch(1, [&] {
    for (int64_t i = 0; i < fill.elements; ++i)
      std::memcpy(fill.y + i * fill.width_bytes, fill.value, fill.width_bytes);
  });
  return {SLICECHECK_DONE, nullptr};
}

TEST_CASE("a user's fill gets only values of the target's dtype, within its limits") {
  Heartbeat heartbeat;
  const uint32_t dtypes = SLICECHECK_BIT(SLICECHECK_FLOAT16) | SLICECHECK_BIT(SLICECHECK_INT32);
  const slicecheck_backend& backend =
      *ascend_sim::fill_backend<fill_plainly>(ascend_sim::kAtlasA2, {.max_rank = 2}, dtypes);
  Judge judge(backend, heartbeat);
  const Generator generator({}, {capabilities_of(backend)});
  for (uint64_t i = 0; i < 300; ++i) {
    const Case c = generator.draw(1, i);
    REQUIRE(c.call.shape.size() <= 2);
    REQUIRE(c.call.fill.value_dtype == c.call.dtype);
    REQUIRE(judge.run_all_patterns(c, reference::resolve(c.call)).verdict == Verdict::kPass);
  }
}

TEST_CASE("a backend may declare aligned and padded buffers, and gets no more than that") {
  Arena arena(64, 8);
  for (const GuardSide side : {GuardSide::kFront, GuardSide::kBack}) {
    uint8_t* buffer = arena.place(57, side);
    CHECK(reinterpret_cast<uintptr_t>(buffer) % 64 == 0);
    std::memset(buffer, 0, 128);
    CHECK(!arena.damaged());
    if (side == GuardSide::kFront) buffer[128] = 0;
    CHECK((side == GuardSide::kFront ? arena.damaged() : arena.guard_at(buffer + 128)) == GuardSide::kBack);
  }
}

}  // namespace
}  // namespace slicecheck
