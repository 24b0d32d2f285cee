// Sparse inputs, aimed cases, runs of data, and exact sizes in conditions.
#include <catch2/catch_test_macros.hpp>
#include <csignal>
#include <nlohmann/json.hpp>
#include <set>

#include "harness/base/input_error.h"
#include "harness/generate/aimed.h"
#include "harness/generate/shrink.h"
#include "harness/generate/variation.h"
#include "harness/search/line.h"
#include "harness/tests/in_process.h"
#include "harness/triage/conditions.h"

namespace slicecheck {
namespace {

std::vector<Case> aimed_cases(uint64_t below) {
  const Generator generator;
  std::vector<Case> cases;
  for (uint64_t index = 0; index < below; ++index) {
    if (is_aimed(generator, index)) cases.push_back(draw_aimed(generator, 1, index).value());
  }
  return cases;
}

TEST_CASE("aimed cases are valid, can be saved, and reach 64 MiB and each side of 2^32") {
  std::set<std::pair<Op, bool>> huge;
  int64_t most_dense_bytes = 0;
  for (const Case& c : aimed_cases(1'050'000)) {
    INFO(case_text(c));
    REQUIRE(reference::resolve(c.call).valid());
    REQUIRE(case_from_json(Json::parse(case_text(c))) == c);
    REQUIRE(work_bytes(c.call) <= kMaxAimedBytes);
    if (is_huge(c.call)) huge.emplace(c.call.op, largest_elements(c.call) > int64_t{1} << 32);
    if (!is_huge(c.call)) most_dense_bytes = std::max(most_dense_bytes, input_bytes(c.call));
  }
  CHECK(huge.size() == 6);
  CHECK(most_dense_bytes >= 64 << 20);
}

TEST_CASE("our kernels pass huge cases, whose neighbours and smaller cases can be saved") {
  Loaded simd("simd"), ascend("ascend-sim");
  Rng rng(1, 1);
  for (const Case& c : aimed_cases(50'000)) {
    if (!is_huge(c.call)) continue;
    INFO(case_text(c));
    CHECK(simd.run_all_patterns(c) == Verdict::kPass);
    CHECK(ascend.run_all_patterns(c) == Verdict::kPass);
    std::vector<Case> others = smaller(c);
    others.resize(std::min<size_t>(others.size(), 20));
    for (int i = 0; i < 40; ++i) others.push_back(draw_neighbour(rng, c, dtypes_in()));
    for (const Case& other : others) CHECK_NOTHROW(case_from_json(Json::parse(case_text(other))));
  }
}

TEST_CASE("a sparse target is as new for the next call of the same case") {
  static Loaded simd("simd");
  static bool is_idle = false;
  const slicecheck_backend backend = backend_of_all([](const slicecheck_call* call) {
    return is_idle ? slicecheck_result{SLICECHECK_DONE, nullptr} : simd.backend.fill(call);
  });
  Heartbeat heartbeat;
  Judge judge(backend, heartbeat);
  const Case c{{.op = Op::kFill, .dialect = Dialect::kTorch, .shape = {3}, .view = {{0, {int64_t{1} << 32}}}}, {5}};
  const Ruling ruling = reference::resolve(c.call);
  CHECK(judge.check(c, ruling, GuardSide::kBack).verdict == Verdict::kPass);
  is_idle = true;
  CHECK(judge.check(c, ruling, GuardSide::kBack).wrong.count == 3);
}

TEST_CASE("a sparse input gives its other pages even after its handler was replaced") {
  static Loaded simd("simd");
  static int64_t read_at = 0;
  const slicecheck_backend backend = backend_of_all([](const slicecheck_call* call) {
    [[maybe_unused]] const float read = static_cast<const volatile float*>(call->tensor.data)[read_at];
    return simd.backend.slice(call);
  });
  Heartbeat heartbeat;
  Judge judge(backend, heartbeat);
  const Case c{{.shape = {int64_t{1} << 32}, .slice = {{{.end = 2}}}}};
  const Ruling ruling = reference::resolve(c.call);
  CHECK(judge.check(c, ruling, GuardSide::kBack).verdict == Verdict::kPass);
  std::signal(SIGSEGV, SIG_DFL);
  read_at = 99'999;
  CHECK(judge.check(c, ruling, GuardSide::kBack).verdict == Verdict::kPass);
}

TEST_CASE("an assignment that gives a copy of a sparse target is judged on a dense one") {
  static Loaded simd("simd");
  static bool forgets = false;
  static constexpr int64_t kSize = 3 << 20;
  const slicecheck_backend backend = backend_of_all([](const slicecheck_call* call) {
    if (call->tensor.shape[0] != kSize) return simd.backend.assign(call);
    slicecheck_call on_copy = *call;
    on_copy.tensor.data = call->make_output(call, call->dtype, 1, &kSize);
    if (on_copy.tensor.data == nullptr) return slicecheck_result{SLICECHECK_REJECTED, "no output"};
    std::memcpy(on_copy.tensor.data, call->tensor.data, kSize * sizeof(float));
    return forgets ? slicecheck_result{SLICECHECK_DONE, nullptr} : simd.backend.assign(&on_copy);
  });
  Heartbeat heartbeat;
  Judge judge(backend, heartbeat);
  const Case c{{.op = Op::kAssign, .shape = {kSize}, .slice = {{{.end = 2}}}, .value = {{2}}}};
  const Ruling ruling = reference::resolve(c.call);
  REQUIRE(sparse_part(c, ruling));
  CHECK(judge.check(c, ruling, GuardSide::kBack).verdict == Verdict::kPass);
  forgets = true;
  CHECK(judge.check(c, ruling, GuardSide::kBack).verdict == Verdict::kMismatch);
}

TEST_CASE("a position leads back to the first element that lies there") {
  const Generator generator({Op::kSlice});
  for (uint64_t index = 0; index < 2000; ++index) {
    const reference::Layout layout = input_layout(generator.draw(1, index).call);
    if (buffer_elements(layout) > 200 || element_count(shape_of(layout)) > 200) continue;
    const Ints positions = positions_of(layout);
    for (int64_t position = 0; position < buffer_elements(layout); ++position) {
      const int64_t first = std::ranges::find(positions, position) - positions.begin();
      REQUIRE(number_at(layout, position).value_or(std::ssize(positions)) == first);
    }
  }
}

TEST_CASE("any part of a buffer's data is the same as in the whole, and runs never change") {
  InputData data;
  uint64_t hash = 0;
  for (const Values values : {Values::kBits, Values::kPlain, Values::kZeros, Values::kRuns}) {
    for (const Dtype dtype : {Dtype::kBool, Dtype::kFloat16, Dtype::kComplex128}) {
      const Case c{{.dtype = dtype, .shape = {900, 301}}, {7 + ordinal(dtype), {}, values}};
      const Inputs inputs = inputs_of(c.call);
      const int64_t width = width_bytes(dtype), first = 260'011, count = 9000;
      for (const int data_pattern : {0, 1, 2}) {
        const uint8_t* whole = data.buffer(c, inputs, data_pattern);
        const Bytes due(whole + first * width, whole + (first + count) * width);
        Bytes part(due.size());
        data.write(first, count, part.data());
        CHECK(part == due);
        for (const uint8_t byte : values == Values::kRuns ? due : Bytes()) hash = mix(hash + byte);
      }
    }
  }
  CHECK(hash == 0x3e35bcd20060afb5);
}

TEST_CASE("a pattern of digits spells each position, from any first one") {
  InputData data;
  for (const auto& [dtype, bits] : {std::pair(Dtype::kBool, 1), std::pair(Dtype::kInt8, 8)}) {
    for (int digit = 0; digit * bits < 40; ++digit) {
      data.choose({{.dtype = dtype}}, int64_t{1} << 40, 2 + digit);
      for (const int64_t first : {int64_t{0}, int64_t{77}, (int64_t{1} << 32) - 333}) {
        Bytes got(1000), due;
        data.write(first, std::ssize(got), got.data());
        for (int64_t at = first; due.size() < got.size(); ++at) due.push_back((at >> digit * bits) % (1 << bits));
        REQUIRE(got == due);
      }
    }
  }
}

TEST_CASE("runs have rows that are zeros but for their last element, and rows that repeat") {
  constexpr int64_t kRow = 50;
  InputData data;
  int nearly_zero = 0, repeated = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const Case c{{.dtype = Dtype::kUint8, .shape = {8, kRow}}, {seed, {}, Values::kRuns}};
    const uint8_t* row = data.buffer(c, inputs_of(c.call), 0);
    for (int i = 0; i < 7; ++i, row += kRow) {
      nearly_zero += std::count(row, row + kRow - 1, 0) == kRow - 1 && row[kRow - 1] != 0 ? 1 : 0;
      repeated += std::equal(row, row + kRow, row + kRow) && std::set(row, row + kRow).size() > 2 ? 1 : 0;
    }
  }
  CHECK(nearly_zero > 0);
  CHECK(repeated > 0);
}

TEST_CASE("one wrong source in a rare case of bools never hides") {
  // Of a whole row, it takes the element before in place of the last.
  const slicecheck_backend backend = backend_of_all([](const slicecheck_call* call) {
    const int64_t size = call->tensor.shape[0];
    auto* output = static_cast<uint8_t*>(call->make_output(call, call->dtype, 1, &size));
    std::memcpy(output, call->tensor.data, size);
    output[size - 1] = output[size - 2];
    return slicecheck_result{SLICECHECK_DONE, nullptr};
  });
  Heartbeat heartbeat;
  Judge judge(backend, heartbeat);
  int hidden = 0;
  for (int64_t size = 100; size < 130; ++size) {
    const Case c{{.dtype = Dtype::kBool, .shape = {size}}};
    const Ruling ruling = reference::resolve(c.call);
    hidden += judge.screen(c, ruling, GuardSide::kBack, kAllModes).verdict == Verdict::kPass ? 1 : 0;
    CHECK(judge.screen(c, ruling, GuardSide::kBack, kAllModes, true).verdict == Verdict::kMismatch);
  }
  CHECK(hidden > 0);
}

TEST_CASE("a line runs both sides of a change of path, and multiples of it") {
  std::set<int64_t> run;
  Knowledge knowledge;
  Rng rng(1, 1);
  const auto call = [&](int64_t value) {
    run.insert(value);
    return Footprint(value > 1234 ? 2 : 1, {});
  };
  Line line({call, [](int64_t value) { return kCallCost + value; }, nullptr, 1, 1, 4, 4, 0}, knowledge, rng,
            4 * kCallCost);
  CHECK(std::ranges::equal(line.scan(), Ints{1235}));
  CHECK(std::ranges::includes(run, Ints{1234, 1235, 2468, 3702}));
  CHECK(run.size() < 40);
}

TEST_CASE("a condition states an exact size only if a little more passes") {
  const auto learn = [](bool (*fails)(int64_t)) {
    std::vector<Sample> samples;
    for (int64_t i = 0; i < 200; ++i) {
      const int64_t size = i % 2 == 0 ? 1001 : 900 + i;
      samples.push_back({phrases_of({}, {{.shape = {size}}}), fails(size)});
    }
    return condition_text(learn_condition(samples.front().phrases, pointers_to(samples)));
  };
  CHECK(learn([](int64_t size) { return size == 1001; }) == "the output has exactly 1,001 elements");
  CHECK(learn([](int64_t size) { return size >= 1001; }).find("exactly") == std::string::npos);
  CHECK(condition_text({read_phrase("A row has exactly 4096 BYTES")}) == "a row has exactly 4,096 bytes");
  CHECK_THROWS_AS(read_phrase("a row has exactly many bytes"), InputError);
}

TEST_CASE("phrases name a bound of 0 and a value's top bit") {
  const auto has = [](const char* text, const char* phrase) {
    return phrases_of({}, case_from_json(Json::parse(text)))[read_phrase(phrase)];
  };
  CHECK(has(R"({"op":"slice","dialect":"numpy","dtype":"int8","shape":[3],"args":{"index":"2:0:-1"}})", "an end is 0"));
  CHECK(has(R"({"op":"slice","dialect":"numpy","dtype":"int8","shape":[3],"args":{"index":"2::-1"}})",
            "not: a bound is 0"));
  CHECK(has(R"({"op":"fill","dialect":"torch","dtype":"uint8","shape":[3],"args":{"value":128}})",
            "the element to write has its top bit set"));
  CHECK(has(R"({"op":"fill","dialect":"torch","dtype":"uint16","shape":[3],"args":{"value":128}})",
            "not: the element to write has its top bit set"));
}

}  // namespace
}  // namespace slicecheck
