// Assignments, gradients and chains: how they are read, drawn, varied and shrunk.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "harness/generate/property.h"
#include "harness/generate/translate.h"
#include "harness/generate/variation.h"
#include "harness/results/features.h"
#include "harness/tests/in_process.h"

namespace slicecheck {
namespace {

Case case_of(const std::string& op, const std::string& dialect, const std::string& rest) {
  return case_from_json(
      Json::parse(R"({"op":")" + op + R"(","dialect":")" + dialect + R"(","dtype":"int8",)" + rest + "}"));
}

bool has_feature(const Case& c, std::string_view text) {
  const auto at = std::ranges::find(feature_texts(), text);
  REQUIRE(at != feature_texts().end());
  return features_of({}, c)[at - feature_texts().begin()];
}

// The least cases that the first 40 with these features shrink to.
std::vector<Case> shrunk_with(Op op, std::initializer_list<std::string_view> features) {
  const auto fails = [&](const Case& c) {
    return reference::resolve(c.call).valid() &&
           std::ranges::all_of(features, [&](std::string_view text) { return has_feature(c, text); });
  };
  const Generator generator({op, DialectSet().set(ordinal(Dialect::kNumpy))});
  std::vector<Case> cases;
  for (uint64_t index = kOpeningCases; cases.size() < 40; ++index) {
    if (const Case c = generator.draw(2, index); largest_elements(c.call) < 500 && fails(c))
      cases.push_back(rc::shrinkable::findLocalMin(rc::shrinkable::shrinkRecur(c, shrinks_of), fails).first);
  }
  return cases;
}

TEST_CASE("a mistake in a value or a step is refused with its key") {
  using Row = std::array<std::string, 4>;
  const auto [op, dialect, rest, why] = GENERATE(values<Row>({
      {"assign", "numpy", R"("shape":[2],"args":{"index":":"})", "value_shape"},
      {"assign", "tf", R"("shape":[2],"args":{"begin":[0],"end":[1],"value_index":":"})", "value_index"},
      {"assign", "numpy", R"("shape":[2],"args":{"index":":","value_index":":","value_shape":[2]})", "in place of"},
      {"assign", "numpy", R"("shape":[2],"args":{"index":":","value_shape":[2],"value_view":{"strides":[-1]}})",
       "args.value_view.offset"},
      {"assign", "stablehlo", R"("shape":[2],"args":{"start_indices":[0],"slice_sizes":[1],"value_shape":[1]})",
       "slice_sizes"},
      {"assign", "numpy", R"("shape":[200000000],"args":{"index":":","value_shape":[]})", "2^27"},
      {"assign", "numpy", R"("shape":[2],"args":{"index":":","value_shape":[]},"expect":{"shape":[2],"take":[2,3]})",
       "3 is outside"},
      {"gradient", "onnx", R"("shape":[2],"args":{})", "torch, tf, cann"},
      {"gradient", "torch", R"("shape":[2],"args":{"index":":","value_shape":[2]},"view":{"strides":[1]})", "no input"},
      {"chain", "numpy", R"("shape":[2],"args":{"steps":[{"flip":[-1]}]})", "-1 is not from 0"},
      {"chain", "numpy", R"("shape":[2],"args":{"steps":[{"flip":[0],"reshape":[2]}]})", "exactly one key"},
      {"chain", "numpy", R"("shape":[2],"args":{"steps":[{"transpos":[0]}]})", "transpose"},
      {"chain", "numpy", R"("shape":[1],"args":{"steps":[{"expand":[99999,99999]}]})", "2^27"},
      {"chain", "numpy", R"("shape":[1],"args":{"steps":[{},{},{},{},{},{},{},{},{}]})", "8 steps"},
  }));
  CHECK_THROWS_WITH(case_of(op, dialect, rest), Catch::Matchers::ContainsSubstring(why));
}

TEST_CASE("most cases of each op are valid and select something, some are invalid, and all have a right translation") {
  const Op op = GENERATE(Op::kAssign, Op::kGradient, Op::kChain);
  const Generator generator({op});
  int with_elements = 0, invalid = 0, translated = 0;
  for (uint64_t index = kOpeningCases; index < kOpeningCases + 3000; ++index) {
    const Call call = generator.draw(1, index).call;
    const Ruling ruling = reference::resolve(call);
    invalid += ruling.validity == Validity::kInvalid ? 1 : 0;
    if (!ruling.valid()) continue;
    with_elements +=
        element_count(result_shape(call, ruling)) > 0 && !has_feature({call}, "an axis gives no element") ? 1 : 0;
    const std::optional<Call> other = translate(call, ruling, Dialect::kTf);
    if (!other) continue;
    ++translated;
    if (expect_of(*other, reference::resolve(*other), 4096) != expect_of(call, ruling, 4096)) FAIL(case_text({call}));
  }
  CHECK(with_elements > 2000);
  CHECK(invalid > 30);
  CHECK(translated > 1500);
}

TEST_CASE("neighbours and smaller cases of each op can be saved, and most neighbours of a valid case are valid") {
  const Op op = GENERATE(Op::kAssign, Op::kGradient, Op::kChain);
  const Generator generator({op, DialectSet().set(ordinal(Dialect::kTorch)).set(ordinal(Dialect::kTf))});
  const auto require_saved = [](const Case& c) {
    if (case_from_json(case_to_json(c)) != c) FAIL(case_text(c));
  };
  int neighbours = 0, valid = 0;
  for (uint64_t index = kOpeningCases; index < kOpeningCases + 600; ++index) {
    const Case c = generator.draw(1, index);
    if (largest_elements(c.call) > 500) continue;
    if (index % 10 == 0) std::ranges::for_each(smaller(c), require_saved);
    Rng rng(0, index);
    const Case other = draw_neighbour(rng, c, {Dtype::kFloat32});
    require_saved(draw_neighbour(rng, other, {Dtype::kInt8}));
    neighbours += reference::resolve(c.call).valid() ? 1 : 0;
    valid += reference::resolve(c.call).valid() && reference::resolve(other.call).valid() ? 1 : 0;
  }
  CHECK(valid * 10 > neighbours * 7);
}

TEST_CASE("no smaller case puts its value in a far larger buffer") {
  const Case c = case_of("gradient", "tf",
                         R"("shape":[15937,2],"args":{"begin":[],"end":[],"value_shape":[15937,2],)"
                         R"("value_view":{"offset":0,"strides":[1,15937]}})");
  const std::vector<Case> all = smaller(c);
  REQUIRE_FALSE(all.empty());
  for (const Case& other : all) CHECK(largest_elements(other.call) <= kMaxGeneratedBytes);
}

TEST_CASE("a fault that needs an overlap shrinks to a few elements") {
  for (const Case& c : shrunk_with(Op::kAssign, {"a copy in order would overwrite the value before reading it"})) {
    INFO(case_text(c));
    CHECK(element_count(c.call.shape) <= 4);
    CHECK_FALSE(c.call.view);
  }
}

TEST_CASE("a fault that needs a slice after a transpose shrinks to those two steps, on one element") {
  for (const Case& c : shrunk_with(Op::kChain, {"a slice comes right after a transpose"})) {
    INFO(case_text(c));
    CHECK(c.call.steps.size() == 2);
    CHECK(element_count(c.call.shape) <= 1);
  }
}

TEST_CASE("an overlap's features say in which order a copy goes wrong") {
  const auto goes_wrong = [](const std::string& to, const std::string& from) {
    const Case c =
        case_of("assign", "numpy", R"("shape":[4],"args":{"index":")" + to + R"(","value_index":")" + from + "\"}");
    return std::pair(has_feature(c, "a copy in order would overwrite the value before reading it"),
                     has_feature(c, "a copy in reverse order would overwrite the value before reading it"));
  };
  CHECK(goes_wrong("1:", ":-1") == std::pair(true, false));
  CHECK(goes_wrong(":-1", "1:") == std::pair(false, true));
  CHECK(goes_wrong("::-1", ":") == std::pair(true, true));
  CHECK(goes_wrong("::2", "1::2") == std::pair(false, false));
}

TEST_CASE("a gradient may lose a zero's sign or a NaN's payload, and an assignment may not") {
  const auto is_right = [](Op op, uint32_t value, std::array<uint32_t, 2> result) {
    Case c{{op, Dialect::kTorch, Dtype::kFloat32, {2}}};
    c.call.slice.index = {{.end = 1}};
    c.call.value.shape = {1};
    const std::array<uint32_t, 3> inputs{op == Op::kAssign ? 0 : value, 0, value};
    return compare(Answer(c, reference::resolve(c.call), false), reinterpret_cast<const uint8_t*>(inputs.data()),
                   reinterpret_cast<const uint8_t*>(result.data()))
               .wrong.count == 0;
  };
  constexpr uint32_t kNegativeZero = 0x80000000, kNan = 0x7f800001, kQuietNan = 0x7fc00000;
  CHECK(is_right(Op::kGradient, kNegativeZero, {0, 0}));
  CHECK(is_right(Op::kGradient, kNan, {kQuietNan, 0}));
  CHECK_FALSE(is_right(Op::kGradient, 0, {kNegativeZero, 0}));
  CHECK_FALSE(is_right(Op::kGradient, 1, {1, kNegativeZero}));
  CHECK_FALSE(is_right(Op::kGradient, 1, {0, 0}));  // a subnormal
  CHECK(is_right(Op::kAssign, kNegativeZero, {kNegativeZero, 0}));
  CHECK_FALSE(is_right(Op::kAssign, kNegativeZero, {0, 0}));
  CHECK_FALSE(is_right(Op::kAssign, kNan, {kQuietNan, 0}));
}

}  // namespace
}  // namespace slicecheck
