// Which elements are wrong, from the comparison through the protocol to the drawing.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "harness/execute/answer.h"
#include "harness/report/forms.h"
#include "harness/tests/program.h"
#include "harness/worker/protocol.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

using Catch::Matchers::ContainsSubstring;
using Texts = std::vector<std::string>;

Case slice_of(const Ints& shape, const std::string& index) {
  return case_from_json(
      {{"op", "slice"}, {"dialect", "numpy"}, {"dtype", "uint8"}, {"shape", shape}, {"args", {{"index", index}}}});
}

std::string drawn(const Case& c, const Ints& wrong) {
  Finding finding{.witness = with_expect(c), .outcome = {.verdict = Verdict::kMismatch}};
  for (const int64_t number : wrong) finding.outcome.wrong.add(number);
  return html_grid(finding);
}

// Of the cells of this class.
Texts labels(const std::string& html, const std::string& style) {
  Texts found;
  for (size_t at = 0; (at = html.find("<i class=\"" + style + "\"", at)) != std::string::npos;) {
    at = html.find('>', at) + 1;
    found.push_back(html.substr(at, html.find('<', at) - at));
  }
  return found;
}

TEST_CASE("wrong elements are kept as runs, and cross the protocol") {
  const Case c = slice_of({6}, "::-1");
  const Bytes input{0, 1, 2, 3, 4, 5}, output{5, 9, 9, 2, 1, 9};
  const Difference difference = compare({c, reference::resolve(c.call), false}, input.data(), output.data());
  const Outcome sent{.wrong = difference.wrong, .wrong_shape = Ints{}};
  const Outcome received = Json::parse(json_text(sent));
  CHECK(received.wrong.count == 3);
  CHECK(received.wrong.runs == decltype(received.wrong.runs){{1, 3}, {5, 6}});
  CHECK(received.wrong_shape == Ints{});
  CHECK_FALSE(Json(Outcome()).get<Outcome>().wrong_shape);
}

TEST_CASE("a slice is drawn with its selection, and each wrong element with its source") {
  const std::string html = drawn(slice_of({3, 4}, "1:, ::-2"), {2});
  CHECK(labels(html, "taken") == Texts{"5", "7", "9", "11"});
  CHECK(labels(html, "right") == Texts{"7", "5", "9"});
  CHECK(labels(html, "wrong") == Texts{"11"});
}

TEST_CASE("the first wrong element is drawn at any rank and size, and the drawing stays small") {
  const Ints shape = GENERATE(Ints{}, Ints{1}, Ints{41}, Ints{2'000'000'000}, Ints{1000, 1}, Ints{999, 1001},
                              Ints{50, 60, 70}, Ints{2, 3, 2, 3, 2, 3, 12, 13}, Ints(16, 3));
  const int64_t count = reference::element_count(shape), wrong = (count - 1) * GENERATE(0, 1, 2, 3) / 3;
  CAPTURE(shape, wrong);
  const std::string html = drawn(slice_of(shape, "..."), {wrong});
  CHECK(labels(html, "wrong") == Texts{std::to_string(wrong)});
  CHECK(html.size() < 15'000);
}

TEST_CASE("without a take, the selection is still drawn") {
  const Case c = slice_of({5, 2, 7}, "::-2, None, 1, 1::3");
  CHECK(html_grid({.witness = c}) == html_grid({.witness = with_expect(c)}));
  CHECK_THAT(html_grid({.witness = c}), ContainsSubstring("due output <code>[3, 1, 2]"));
}

TEST_CASE("elements past the listed runs are not called right") {
  Ints wrong(600);
  for (size_t i = 0; i < wrong.size(); ++i) wrong[i] = 2 * static_cast<int64_t>(i);
  const std::string html = drawn(slice_of({1200}, ":"), wrong);
  CHECK(labels(html, "unknown") == Texts{"1199"});
  CHECK_THAT(html, ContainsSubstring("600 wrong, the first 256 of them marked"));
}

TEST_CASE("fills, empty tensors, invalid calls and wrong shapes are drawn as what they are") {
  const Case fill =
      case_from_json(Json::parse(R"({"op":"fill","dialect":"torch","dtype":"int8","shape":[2,2],"args":{"value":1}})"));
  CHECK(labels(drawn(fill, {1, 3}), "wrong") == Texts{"×", "×"});
  CHECK_THAT(drawn(slice_of({0, 3}, ":"), {}), ContainsSubstring("no elements"));
  CHECK_THAT(drawn(slice_of({3}, "::0"), {}), ContainsSubstring("must be rejected") && !ContainsSubstring("output"));
  const auto given = [](const Ints& shape) {
    return html_grid({.witness = slice_of({3}, "1:"), .outcome = {.wrong_shape = shape}});
  };
  CHECK(labels(given({3}), "misshapen").size() == 3);
  CHECK_THAT(given({-1}), ContainsSubstring("no tensor has this shape"));
  CHECK_THAT(given({INT64_MAX, 2}), ContainsSubstring("no tensor has this shape"));
}

}  // namespace
}  // namespace slicecheck
