// The public header for users' own property tests.
#include <slicecheck/property.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

namespace slicecheck::property {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("the matcher shrinks a wrong kernel's case, and prints it with the fault") {
  const auto fills_only_four = [](const Example& c) {
    std::vector<int16_t> x = c.input<int16_t>();
    std::fill_n(x.begin(), std::min<size_t>(x.size(), 4), static_cast<int16_t>(std::stod(c.text("value"))));
    return Output(c.shape(), x);
  };
  const auto small_whole = [](const Example& c) {
    return c.text("value").size() <= 4 && c.text("value").find_first_not_of("0123456789") == std::string::npos;
  };
  const Wanted wanted{"fill", {"torch"}, {"INT16"}, {.refusals = SLICECHECK_NO_VIEWS | SLICECHECK_NO_INVALID}};
  const ConformsOn matcher(rc::gen::suchThat(examples(wanted), small_whole));
  CHECK_FALSE(matcher.match(fills_only_four));
  CHECK_THAT(matcher.describe(), ContainsSubstring(R"("shape":[5])") && ContainsSubstring("1 of 5 elements are wrong"));
}

TEST_CASE("an example gives its value, which may be a part of its input, and its steps") {
  const Example assign(R"({"op":"assign","dialect":"numpy","dtype":"uint8","shape":[3],"data":{"hex":"010203"},)"
                       R"("args":{"index":"1:","value_index":"1::-1"}})");
  CHECK(assign.value<uint8_t>() == assign.input<uint8_t>());
  CHECK(std::tuple(assign.value_shape(), assign.value_offset(), assign.value_strides()) ==
        std::tuple(Ints{2}, 1, Ints{-1}));
  CHECK(assign.fault_in(Output({3}, std::vector<uint8_t>{1, 2, 1})).empty());
  CHECK_THAT(assign.fault_in(Output({3}, std::vector<uint8_t>{2, 2, 1})), ContainsSubstring("number 0"));

  const Example gradient(R"({"op":"gradient","dialect":"torch","dtype":"uint8","shape":[3],"data":{"hex":"07"},)"
                         R"("args":{"index":"1:2","value_shape":[1]}})");
  CHECK(gradient.value<uint8_t>() == std::vector<uint8_t>{7});
  CHECK(gradient.fault_in(Output({3}, std::vector<uint8_t>{0, 7, 0})).empty());
  CHECK_THAT(gradient.fault_in(Output({3}, std::vector<uint8_t>{0, 7, 7})), ContainsSubstring("number 2"));

  const std::vector<ChainStep> steps = Example(R"({"op":"chain","dialect":"tf","dtype":"uint8","shape":[3],)"
                                               R"("args":{"steps":[{"flip":[0]},{"slice":{"begin":[1],"end":[3]}}]}})")
                                           .steps();
  REQUIRE(steps.size() == 2);
  CHECK(std::pair(steps[0].kind, steps[0].numbers) == std::pair(std::string("flip"), Ints{0}));
  CHECK(steps[1].slices.at(0).list("begin") == Ints{1});
}

TEST_CASE("a thrown exception is a rejection") {
  const auto refuses = [](const Example& /*c*/) -> Output { throw std::invalid_argument("never"); };
  const ConformsOn matcher(examples({.dialects = {"tf"}}));
  CHECK_FALSE(matcher.match(refuses));
  CHECK_THAT(matcher.describe(), ContainsSubstring("it rejected a valid call: never"));
}

TEST_CASE("examples and their shrinks stay inside the limits") {
  const rc::Gen<Example> cases =
      examples({.dtypes = {"uint8"}, .limits = {.min_rank = 2, .max_rank = 3, .max_elements = 30}});
  CHECK(rc::check([&] {
    const Example c = *cases;
    RC_ASSERT(c.shape().size() <= 3U && c.dtype() == "uint8");
    RC_ASSERT(Example(c.json()).input<uint8_t>() == c.input<uint8_t>());
    for (const Example& other : c.smaller()) RC_ASSERT(other.shape().size() >= 2U);
  }));
  CHECK_THROWS_WITH(examples({.dialects = {"onxx"}}), ContainsSubstring("onnx"));
}

TEST_CASE("an answer is judged on its validity, shape, size, elements and gaps") {
  const Example slice(
      R"({"op":"slice","dialect":"tf","dtype":"uint8","shape":[3],"args":{"begin":[1],"end":[0],"end_mask":1}})");
  const std::vector<uint8_t> x = slice.input<uint8_t>();
  CHECK(slice.mask("end_mask") == 1);
  CHECK_FALSE(slice.list("strides"));
  CHECK(slice.fault_in(Output({2}, std::vector{x[1], x[2]})).empty());
  CHECK(slice.fault_in(Output({1, 2}, std::vector{x[1], x[2]})) == "the shape is [1, 2] and not [2]");
  CHECK(slice.fault_in(Output({2}, x)) == "it has 3 bytes and not 2");
  CHECK_THAT(slice.fault_in(Output({2}, std::vector{x[1], x[0]})), ContainsSubstring("number 1"));
  CHECK_THROWS_WITH(slice.input<float>(), ContainsSubstring("uint8 needs a T of 1 bytes"));

  const Example invalid(R"({"op":"slice","dialect":"numpy","dtype":"uint8","shape":[3],"args":{"index":"::0"}})");
  CHECK(invalid.fault_in(std::nullopt).empty());
  CHECK_THAT(invalid.fault_in(Output({3}, x)), ContainsSubstring("numpy.zero-step"));

  const Example fill(
      R"({"op":"fill","dialect":"torch","dtype":"uint8","shape":[2],"args":{"value":7},"view":{"offset":0,"strides":[2]}})");
  CHECK(fill.strides() == Ints{2});
  CHECK(fill.fault_in(Output({2}, std::vector<uint8_t>{7, x[1], 7})).empty());
  CHECK(fill.fault_in(Output({2}, std::vector<uint8_t>{7, 7, 7})) == "it wrote outside the view");
}

}  // namespace
}  // namespace slicecheck::property
