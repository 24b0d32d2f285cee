// What `explain` prints, read back as a user would read it.
#include "harness/tools/explain/explain.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <map>
#include <sstream>

#include "harness/generate/generator.h"
#include "harness/tests/program.h"
#include "reference/fill/number.h"
#include "reference/layout.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr size_t kCaptionWidth = 12, kDialectWidth = 13;

std::vector<std::string> section_of(const std::string& text, const std::string& caption) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  bool inside = false;
  for (std::string line; std::getline(stream, line);) {
    if (!line.starts_with(std::string(kCaptionWidth, ' '))) inside = line.starts_with("  " + caption + " ");
    if (inside) lines.push_back(line.substr(kCaptionWidth));
  }
  return lines;
}

// From "x[1:, None]" or "begin=[1] end=[3]".
Call call_from(const Call& original, const std::string& dialect, const std::string& printed) {
  Json json = case_to_json({original});
  json["dialect"] = dialect;
  Json& args = json["args"] = Json::object();
  const std::string text = printed.substr(0, printed.find("  (disputed"));
  if (text.starts_with("x[")) args["index"] = text.substr(2, text.size() - 3);
  std::istringstream words(args.empty() ? text : "");
  for (std::string word; words >> word;)
    args[word.substr(0, word.find('='))] = Json::parse(word.substr(word.find('=') + 1));
  return case_from_json(json).call;
}

// Calls visit(call, ruling) for the valid ones among the first cases, if they are small enough to list.
template <class Visit>
void for_valid_calls(uint64_t cases, Visit visit) {
  const Generator generator;
  for (uint64_t index = 0; index < cases; ++index) {
    const Case c = generator.draw(11, index);
    const Ruling ruling = reference::resolve(c.call);
    INFO(describe(c));
    if (has_value(c.call.op) || has_steps(c.call.op)) continue;  // operations_test.py has those
    if (ruling.valid() && reference::element_count(c.call.shape) <= 4096) visit(c.call, ruling);
  }
}

TEST_CASE("every spelling that explain prints selects the same elements") {
  std::map<std::string, int> exact, reshaped;
  for_valid_calls(9000, [&](const Call& call, const Ruling& ruling) {
    std::string dialect;
    for (const std::string& line : section_of(explanation({{call}}), "spelling")) {
      if (line.ends_with('.')) continue;
      const bool is_reshape = line.starts_with(' ');
      if (!is_reshape) dialect = line.substr(0, line.find(' '));
      const std::string text = line.substr(is_reshape ? line.find(": ") + 2 : kDialectWidth);
      if (text.starts_with("none: ")) continue;
      INFO(line);
      const Ruling other = reference::resolve(call_from(call, dialect, text));
      REQUIRE(other.valid());
      ++(is_reshape ? reshaped : exact)[dialect];
      if (call.op == Op::kFill) {
        REQUIRE(same_element(call.dtype, other.element, ruling.element));
        continue;
      }
      REQUIRE(reference::take(call.shape, other.selection) == reference::take(call.shape, ruling.selection));
      REQUIRE((output_shape(other.selection) == output_shape(ruling.selection)) != is_reshape);
    }
  });
  for (const std::string_view dialect : reference::kDialectNames) CHECK(exact[std::string(dialect)] > 20);
  CHECK(reshaped["onnx"] > 100);
}

TEST_CASE("explain denies no spelling to a dialect that the call came from") {
  for_valid_calls(20000, [](const Call& call, const Ruling& ruling) {
    const Dialect other = call.op == Op::kSlice             ? Dialect::kNumpy
                          : call.dialect == Dialect::kTorch ? Dialect::kCann
                                                            : Dialect::kTorch;
    const std::optional<Call> there = spelling_in(other, call, ruling).call;
    if (!there) return;
    const Spelling back = spelling_in(call.dialect, *there, reference::resolve(*there));
    INFO(back.why);
    CHECK(back.call.has_value());
  });
}

TEST_CASE("each number in a picture stands on the element that it copies") {
  int checked = 0;
  for_valid_calls(3000, [&](const Call& call, const Ruling& ruling) {
    if (call.op == Op::kFill) return;
    const Ints take = reference::take(call.shape, ruling.selection);
    Ints plane;
    std::vector<std::string> columns;
    for (const std::string& line : grid_lines(call.shape, ruling.selection)) {
      REQUIRE(line.size() <= 100);
      if (line.starts_with("x[")) plane = Json::parse(line.substr(1)).get<Ints>(), columns.clear();
      const size_t bar = line.find('|');
      if (bar == std::string::npos) continue;
      std::istringstream words(line.substr(bar + 1));
      const std::vector<std::string> cells{std::istream_iterator<std::string>(words), {}};
      for (size_t i = 0; i < cells.size() && !columns.empty(); ++i) {
        if (cells[i] == "~") continue;
        Ints at = plane;
        if (call.shape.size() > 1) at.push_back(std::stoll(line));
        at.push_back(std::stoll(columns.at(i)));
        int64_t element = 0;
        for (size_t axis = 0; axis < at.size(); ++axis) element = element * call.shape.at(axis) + at[axis];
        const auto place = std::ranges::find(take, element);
        REQUIRE(cells[i] == (place == take.end() ? "." : std::to_string(place - take.begin())));
        ++checked;
      }
      if (columns.empty()) columns = cells;
    }
  });
  CHECK(checked > 10000);
}

TEST_CASE("each rule that explain names is in the manual") {
  const std::string manual = read_file(SOURCE_DIR "/docs/dialects.md");
  std::map<std::string_view, int> labels;
  for_valid_calls(20000, [&](const Call& call, const Ruling& /*ruling*/) {
    for (const reference::AppliedRule& applied : applied_rules(call)) ++labels[applied.rule.label];
  });
  CHECK(labels.size() > 35);
  for (const auto& [label, count] : labels) {
    CAPTURE(label);
    CHECK(manual.find(fmt::format("`{}`", label)) != std::string::npos);
  }
}

TEST_CASE("explain takes a shape and an index as people type them") {
  const Scratch scratch;
  const std::string words = GENERATE("4x6 '-1, None, ::-2'", "4,6 -1, None, ::-2", "'(4, 6)' 'x[-1, np.newaxis, ::-2]'",
                                     "[4, 6] '[-1,None,::-2]'", "'torch.Size([4, 6])' -- -1,None,::-2",
                                     "4 x 6 -1,None,::-2", "4×6 '−1, None, ::−2' --dtype Float");
  const Ran ran = scratch.shell("slicecheck explain " + words);
  CAPTURE(words, ran.err);
  CHECK(ran.out.starts_with("numpy float32[4,6]  index=\"-1, None, ::-2\"\n"));
  CHECK(section_of(ran.out, "ruling").at(0) == "valid: the output has shape [1, 3], 3 of the 24 elements");
}

TEST_CASE("explain gives the rule that decides a case, and why a dialect has no spelling") {
  const auto [words, due] = GENERATE(table<std::string, std::string>({
      {"3 -5::-1", "numpy.clamp"},
      {"3 -5::-1", "shape [0]"},
      {"3 ::-1", "torch        none: it has no negative step"},
      {"2x3 0", "onnx         none: it cannot drop an axis"},
      {"2x3 0,None", "onnx         starts=[0,0] ends=[1,3]"},
      {"4x6 1:,::-2", "tf           begin=[1,0] end=[0,0] strides=[1,-2] begin_mask=2 end_mask=3"},
      {"2x4x6 ...,-3:", "onnx         starts=[-3] ends=[9223372036854775807] steps=[1] axes=[-1]"},
      {"3 ::0", "invalid: the call must be rejected"},
      {"early.json", "onnx.early-start"},
      {"early.json", "the case's own answer differs: shape [0], where the reference has shape [1]"},
      {"- < early.json", "numpy        x[:1]"},
  }));
  const Scratch scratch;
  scratch.write("early.json", R"({"op":"slice","dialect":"onnx","dtype":"int8","shape":[3],
    "args":{"starts":[-4],"ends":[-9],"steps":[-1]},"expect":{"shape":[0]}})");
  CHECK_THAT(scratch.shell("slicecheck explain " + words).out, ContainsSubstring(due));
}

TEST_CASE("explain refuses what it cannot read, with the cause") {
  const auto [words, due] = GENERATE(table<std::string, std::string>({
      {"4x6", "has no index after it"},
      {"4xN 1:", "\"N\" is not a size"},
      {"4x6 '[0, 1], 2'", "one basic index"},
      {"4x6 1.5", "\"1.5\" is not an integer"},
      {"4x6 1: --dtype fp61", "the nearest is \"float16\""},
      {"4x6 1: --dialect tf", "unknown option --dialect"},
      {"absent.json", "no such file"},
      {"", "no case in"},
  }));
  const Ran ran = Scratch().shell("slicecheck explain " + words);
  CHECK(ran.status == 2);
  CHECK_THAT(ran.err, ContainsSubstring(due));
}

}  // namespace
}  // namespace slicecheck
