// Reading and writing cases, in files as users save them.
#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "harness/base/input_error.h"
#include "harness/base/json_file.h"
#include "harness/base/names.h"
#include "harness/casefile/case_json.h"
#include "harness/casefile/index_text.h"
#include "harness/casefile/reader.h"
#include "harness/execute/answer.h"
#include "harness/execute/input_data.h"
#include "harness/generate/generator.h"
#include "harness/tests/program.h"

namespace slicecheck {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;

constexpr const char* kSlice =
    R"({"op":"slice","dialect":"tf","dtype":"int8","shape":[3],"args":{"begin":[0],"end":[2]}})";
constexpr const char* kShort = R"({"op":"slice","dialect":"numpy","dtype":"int8","shape":[3],"args":{"index":"1:"}})";
constexpr const char* kFill = R"({"op":"fill","dialect":"torch","dtype":"int8","shape":[3],"args":{"value":1}})";

Case patched(const char* base, const std::string& patch) {
  Json json = Json::parse(base);
  json.merge_patch(Json::parse(patch));
  return case_from_json(json);
}

std::vector<FiledCase> read_all(const std::string& name, const std::string& text) {
  const Scratch scratch;
  CaseReader reader({scratch.write(name, text)});
  std::vector<FiledCase> cases;
  while (std::optional<FiledCase> filed = reader.next()) cases.push_back(*std::move(filed));
  return cases;
}

TEST_CASE("a generated case reads back as itself, with its answer") {
  const Generator generator;
  for (uint64_t index = 0; index < 5000; ++index) {
    const Case c = with_expect(generator.draw(5, index));
    if (case_from_json(Json::parse(case_text(c))) != c) FAIL(case_text(c));
  }
  SUCCEED();
}

TEST_CASE("a bad value is refused under its key") {
  const auto [base, patch, words] = GENERATE(table<const char*, std::string, std::string>({
      {kSlice, R"({"format":2})", R"("format": this version reads format 1)"},
      {kSlice, R"({"dtype":null})", R"("dtype": it is missing)"},
      {kSlice, R"({"shape":[-1]})", R"("shape": the size -1 is negative)"},
      {kSlice, R"({"shape":[1.5]})", R"("shape": entry 0 is 1.5)"},
      {kSlice, R"({"shape":[1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1]})", "the limit is 16"},
      {kSlice, R"({"shape":[4294967296,4294967296]})", "the limit is 2 GiB"},
      {kSlice, R"({"shape":[0,9223372036854775807]})", "an empty tensor"},
      {kSlice, R"({"args":{"end":[9223372036854775808]}})", R"("args.end": entry 0)"},
      {kSlice, R"({"args":{"begin_mask":[1]}})", R"("args.begin_mask": expected an integer)"},
      {kSlice, R"({"args":{"shrink_mask":1}})", R"(the nearest is "shrink_axis_mask")"},
      {kSlice, R"({"args":{"axes":[0]}})", R"("args.axes": unknown key)"},
      {kSlice, R"({"view":{"offset":1,"strides":[-1]}})", R"("view.offset": the view starts before its buffer)"},
      {kSlice, R"({"view":{"offset":9223372036854775807,"strides":[1]}})", "the limit is 2 GiB"},
      {kSlice, R"({"view":{"strides":[1,1]}})", R"("view.strides": it has 2 entries)"},
      {kSlice, R"({"data":{"hex":"0102"}})", R"("data.hex": expected 6 hex digits)"},
      {kSlice, R"({"data":{"hex":"0102zz"}})", R"("data.hex": expected hex digits)"},
      {kSlice, R"({"expect":{"shape":[2],"take":[0,3]}})", R"("expect.take": 3 is outside)"},
      {kSlice, R"({"expect":{"shape":[2],"take":[0]}})", R"("expect.take": it has 1 entries)"},
      {kSlice, R"({"expect":{"error":false}})", R"("expect.error")"},
      {kFill, R"({"dialect":"tf"})", R"("dialect": fill has the dialects torch, cann)"},
      {kFill, R"({"args":{"value":"one"}})", R"("args.value")"},
      {kFill, R"({"args":{"value":300,"value_dtype":"int8"}})", "int8 cannot hold 300"},
  }));
  CHECK_THROWS_WITH(patched(base, patch), ContainsSubstring(words));
}

TEST_CASE("a fill value's spelling decides its dtype") {
  const auto dtype_of = [](const std::string& value) {
    return patched(kFill, R"({"args":{"value":)" + value + "}}").call.fill.value_dtype;
  };
  CHECK(dtype_of("-1") == Dtype::kInt64);
  CHECK(dtype_of("-1.0") == Dtype::kFloat64);
  CHECK(dtype_of("18446744073709551615") == Dtype::kUint64);
  CHECK(dtype_of("true") == Dtype::kBool);
  CHECK(dtype_of(R"("NaN")") == Dtype::kFloat64);
  CHECK(dtype_of(R"(["-0.0",1])") == Dtype::kComplex128);
}

TEST_CASE("given data is the view's elements in row-major order") {
  const Case c = patched(kSlice, R"({"view":{"offset":4,"strides":[-2]},"data":{"hex":"0A0b0c"}})");
  InputData data;
  const uint8_t* buffer = data.buffer(c, inputs_of(c.call), 0);
  CHECK(Bytes{buffer[4], buffer[2], buffer[0]} == Bytes{10, 11, 12});
}

TEST_CASE("an index is read as Python reads it") {
  CHECK(index_text(parse_index(" +1 , -0,None , ... , None:None:None, - 2: :-1 ,")) == "1, 0, None, ..., :, -2::-1");
  CHECK(parse_index("( )").empty());
  CHECK(parse_index("-9223372036854775808")[0].begin == INT64_MIN);
  for (const char* bad : {"", ",", "1,,2", "1:2:3:4", "1.5", "a", "1 2", "....", "-", "9223372036854775808", "...:1"}) {
    CAPTURE(bad);
    CHECK_THROWS_AS(parse_index(bad), InputError);
  }
}

TEST_CASE("line ends, a byte order mark, blank lines and letter case change nothing but line numbers") {
  const std::string end = GENERATE("\n", "\r\n", "\r");
  const std::string shouted =
      R"({"op":"Slice","dialect":"TF","dtype":"INT8","shape":[3],"args":{"begin":[0],"end":[2]}})";
  const auto cases = read_all("cases.jsonl", "\xef\xbb\xbf" + (kSlice + end) + end + " \t" + end + shouted + end);
  REQUIRE(cases.size() == 2);
  CHECK(cases[0].c == patched(kSlice, "{}"));
  CHECK(cases[1].c == cases[0].c);
  CHECK(cases[1].origin.ends_with("cases.jsonl:4"));
}

TEST_CASE("a .json file holds one case or an array, and an error names its key's own line") {
  CHECK(read_all("one.json", Json::parse(kSlice).dump(2)).size() == 1);
  const auto two = read_all("two.JSON", std::string("[\n") + kSlice + ",\n" + kFill + "\n]\n");
  REQUIRE(two.size() == 2);
  CHECK(two[1].origin.ends_with(":3"));
  CHECK_THROWS_WITH(read_all("bad.json", std::string("[") + kSlice + ",\n{\"op\": \"fill\",\n\n\"dialect\": 5\n}]"),
                    ContainsSubstring("bad.json:4: key \"dialect\""));
}

TEST_CASE("a file that is not cases is refused with the cause") {
  const auto [text, words] = GENERATE(table<std::string, std::string>({
      {"My cases\n", ":1: not valid JSON"},
      {"\n{\"op\":", ":2: not valid JSON"},
      {"{\n}", "only in a .json file may a case span lines"},
      {"5", "expected a case"},
      {R"({"op":"slice","op":"fill"})", "key \"op\": it is given twice"},
      {std::string("\xff\xfe{\0}\0", 6), "UTF-16"},
      {"{\"deep\":" + std::string(100000, '['), "nested more than 64 deep"},
  }));
  CHECK_THROWS_WITH(read_all("cases.jsonl", text), ContainsSubstring(words));
}

TEST_CASE("unknown top-level keys are kept, whatever they hold") {
  Json json = Json::parse(kSlice);
  json["mine"] = Json::parse(R"([{"a":1},{"a":{"b":[2]}}])");
  json["id"] = "größe";
  const Json written = case_to_json(read_all("cases.jsonl", json.dump()).at(0).c);
  CHECK(written["mine"] == json["mine"]);
  CHECK(written["id"] == json["id"]);
}

// Each @ is a case, and each & one that is still open for more keys.
std::string with_cases(std::string_view pattern) {
  const std::string whole = kShort, open = whole.substr(0, whole.size() - 1) + ",";
  std::string text;
  for (const char letter : pattern) text += letter == '@' ? whole : letter == '&' ? open : std::string(1, letter);
  return text;
}

// The line of each case, and then the message if the file is refused.
std::string lines_read(const std::string& name, std::string_view pattern) {
  const Scratch scratch;
  const std::string path = scratch.write(name, with_cases(pattern));
  std::string text;
  try {
    for (CaseReader reader({path}); const std::optional<FiledCase> filed = reader.next();)
      text += filed->origin.substr(path.size());
  } catch (const InputError& error) {
    text += error.what() + path.size();
  }
  return text;
}

TEST_CASE("cases are found in lists, in lines and in joined files, whatever the ending") {
  const std::string name = GENERATE("cases.json", "cases.jsonl", "cases.txt");
  const auto [pattern, lines] = GENERATE(table<std::string, std::string>({
      {"[]\n@", ":2"},
      {"\xef\xbb\xbf[\r\n@ ,\r\n\r\n@\r\n]", ":2:4"},
      {"[\n&\n\"x\":1},\n@]", ":2:4"},
      {"@\r\r@", ":1:3"},
      {"\xef\xbb\xbf@\n\xef\xbb\xbf@@\n", ":1:2:2"},
      {"[@]\n[@]\n@", ":1:2:3"},
  }));
  CHECK(lines_read(name, pattern) == lines);
}

TEST_CASE("a broken file gives the cases before the break, and then its line and cause") {
  const auto [pattern, due] = GENERATE(table<std::string, std::string>({
      {"[@,\n@", ":1:2:2: not valid JSON: column 81: the file ends inside a list"},
      {"[@\n@]", ":1:2: not valid JSON: column 1: expected ',' or ']'"},
      {"[@,\n]", ":1:2: not valid JSON: column 1"},
      {"@,\n@", ":1:1: not valid JSON: column 82"},
      {"@\n&\"note\":\"caf\xe9 \"}", ":1:2: this is not UTF-8 text"},
      {"&\"x\":NaN}", R"(write "nan")"},
      {"&\"x\":-Infinity}", R"(write "nan")"},
      {"&\"x\":1e999}", "the number is too large"},
      {"&\n\"Expect\":{\"error\":true}}", R"(:2: key "Expect": unknown key; the nearest is "expect")"},
      {R"(&"expected":"error"})", R"(key "expected": unknown key; the nearest is "expect")"},
      {R"(&"expected_output":{"shape":[2]}})", R"(the nearest is "expect")"},
      {R"(&"veiw":{"strides":[2]}})", R"(the nearest is "view")"},
      {R"(&"earlier-calls":[]})", R"(the nearest is "earlier_calls")"},
      {R"(&"notes":"mine"})", R"(the nearest is "note")"},
      {R"({"op":"slice","Dialect":"tf"})", R"(key "dialect": it is missing; the nearest is "Dialect")"},
      {"&\"mine\":[{\"view\":1},[{}]],\n\"view\":{\n\"offset\":0}}", R"(:2: key "view.strides": it is missing)"},
  }));
  CHECK_THAT(lines_read("cases.json", pattern), ContainsSubstring(due));
}

TEST_CASE("a whole file is one value, and a mistake in it gets the line of its key") {
  const Scratch scratch;
  const auto read = [&](const std::string& text, const std::string& bad_key) {
    JsonFile(scratch.write("whole.json", text)).read_whole([&](const Json& json) {
      if (!bad_key.empty()) throw KeyError(bad_key, "it is bad");
      CHECK(json == Json::parse(text));
    });
  };
  const std::string text =
      "\xef\xbb\xbf\r\n{\"a\": 1.5,\r\n\"ab\": [-1, {\"a\": null},\r\n{\"b\": [],\r\n\"a\": true}]}\r\n";
  read(text, "");
  for (const auto& [key, line] : {std::pair{"a", 2}, {"ab", 3}, {"ab[1].a", 3}, {"ab[2].c", 4}, {"ab[2].a", 5}})
    CHECK_THROWS_WITH(read(text, key), EndsWith(fmt::format("whole.json:{}: key \"{}\": it is bad", line, key)));
  CHECK_THROWS_WITH(read(" \n", ""), EndsWith("the file is empty"));
  CHECK_THROWS_WITH(read("{}\n{}", ""), EndsWith(":2: not valid JSON: column 1: more text follows the value"));
}

TEST_CASE("nesting and keys are taken up to their limits, and no further") {
  const auto nested = [](size_t depth) { return "&\"x\":" + std::string(depth, '[') + std::string(depth, ']') + "}"; };
  CHECK(lines_read("deep.jsonl", nested(kMaxJsonNesting - 1)) == ":1");
  CHECK(lines_read("deep.jsonl", nested(kMaxJsonNesting)) == ":1: the JSON is nested more than 64 deep, the limit");
  std::string wide = "&\"x\":{\"0\":0";
  for (size_t key = 1; key < kMaxJsonKeys; ++key) wide += fmt::format(",\"{}\":0", key);
  CHECK(lines_read("wide.jsonl", wide + "}}") == ":1");
  CHECK(lines_read("wide.jsonl", wide + ",\"y\":0}}") == ":1: an object has more than 1024 keys, the limit");
}

TEST_CASE("a folder stands for its case files, and not for hidden ones") {
  const Scratch scratch;
  scratch.shell("mkdir -p cases/b cases/.git");
  for (const char* name : {"b/x.JSONL", "a.json", "a.py", ".a.json", ".git/x.json"})
    scratch.write(std::string("cases/") + name, kShort);
  CHECK(CaseReader({scratch / "cases"}).files() == std::deque{scratch / "cases/a.json", scratch / "cases/b/x.JSONL"});
  CHECK_THAT(lines_read("table.csv", "a,b"), ContainsSubstring("`slicecheck import` makes one"));
}

TEST_CASE("a linked folder is read once, and a path that gives no case is refused") {
  const Scratch scratch;
  scratch.shell("mkdir cases other none broken; ln -s ../other cases/b; ln -s ../cases other/up; ln -s gone broken/a");
  scratch.write("other/x.ndjson", kShort);
  CHECK(CaseReader({scratch / "cases"}).files() == std::deque{scratch / "cases/b/x.ndjson"});
  CHECK_THROWS_WITH(CaseReader({scratch / "cases", scratch / "none"}), ContainsSubstring("no case in"));
  CHECK_THROWS_WITH(CaseReader({scratch / "broken"}), EndsWith("broken/a: this link leads nowhere"));
  CaseReader reader({scratch / "cases", scratch.write("empty.jsonl", "\n"), scratch / "other"});
  CHECK(reader.next());
  CHECK_THROWS_WITH(reader.next(), EndsWith("empty.jsonl"));
}

TEST_CASE("a dtype has the spellings that people type, and a typo gets the nearest name") {
  const auto dtype = [](const char* typed) {
    return reference::kDtypeNames.at(look_up(typed, reference::kDtypeNames, "dtype"));
  };
  for (const char* typed : {"fp16", "FP16", "half", "f16", "torch.half", "np.float16", "DT_HALF", " Float_16 "})
    CHECK(dtype(typed) == "float16");
  for (const auto& [typed, due] : {std::pair{"BF16", "bfloat16"},
                                   {"float", "float32"},
                                   {"Double", "float64"},
                                   {"uint8_t", "uint8"},
                                   {"long", "int64"},
                                   {"FLOAT8E4M3FN", "float8_e4m3fn"},
                                   {"ACL_HIFLOAT8", "hifloat8"}})
    CHECK(dtype(typed) == due);
  // float8_e4m3 is another format, with infinities.
  for (const auto& [typed, due] : {std::pair{"flaot", "float32"},
                                   {"hlaf", "float16"},
                                   {"bflaot16", "bfloat16"},
                                   {"unit8", "uint8"},
                                   {"float8_e4m3", "float8_e4m3fn"}})
    CHECK_THROWS_WITH(dtype(typed), ContainsSubstring(fmt::format("the nearest is \"{}\"", due)));
}

TEST_CASE("a dtype's other spellings work on the command line and in files") {
  const Scratch scratch;
  scratch.write(
      "cases.jsonl",
      R"({"op":"fill","dialect":"PyTorch","dtype":"Half","shape":[3],"args":{"value":1,"value_dtype":"bf16"}})"
      "\n" +
          with_cases("@"));
  CHECK(
      scratch.shell("slicecheck replay cases.jsonl --backend simd --dtype 'FP16, float' --report report.json").status ==
      0);
  CHECK(scratch.report()["cases"] == 1);
  CHECK(scratch.report()["backends"]["simd"]["dtypes"]["float16"]["pass"] == 1);
}

}  // namespace
}  // namespace slicecheck
