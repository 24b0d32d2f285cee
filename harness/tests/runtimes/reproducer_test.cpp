// What slow backends with modes need: reproducers, shape-only modes, one import, and findings by mode.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "harness/tests/program.h"

namespace slicecheck {
namespace {

using Catch::Matchers::ContainsSubstring;

// A backend in the numpy dialect. `fault` runs once `y` holds the right answer, unless FIXED is set.
std::string backend_with(const std::string& fault, const std::string& declarations = "") {
  return "DIALECTS = ['numpy']\nDTYPES = ['float32', 'bfloat16']\n" + declarations + R"(
SOURCE = '''
import ctypes, os
import numpy as np
seen = []
def kernel(x, index, mode):
    try:
        y = np.array(eval('x[' + index + ']'))
    except (IndexError, ValueError):
        y = None
    if 'FIXED' not in os.environ:
        )" +
         fault + R"(
    seen.append(index)
    if y is None:
        raise ValueError('invalid')
    return y.shape if mode == 'shape' and hasattr(y, 'shape') else y
'''
exec(SOURCE)
def slice(case, x):
    return kernel(x, case['args']['index'], case.get('mode'))
def reproducer(case):
    return SOURCE + f"def run(x):\n    return kernel(x, {case['args']['index']!r}, {case.get('mode')!r}) "
)";
}

Json findings_of(const Scratch& scratch, const std::string& source, const std::string& arguments) {
  scratch.write("mine.py", source);
  const Ran ran =
      scratch.shell("slicecheck " + arguments +
                    " --backend py:mine.py --python '" PINNED_PYTHON "' --corpus found --report report.json");
  INFO(ran.out << ran.err);
  REQUIRE(ran.status <= 1);
  return scratch.report()["findings"];
}

void check_script(const Scratch& scratch, const Json& finding, const std::string& words) {
  INFO(finding.dump(1));
  CHECK(scratch.shell("cat found/*.py").out == finding.at("reproducer").get<std::string>());
  const Ran faulty = scratch.shell("'" PINNED_PYTHON "' -I found/*.py");
  CHECK(faulty.status != 0);
  CHECK_THAT(faulty.out, ContainsSubstring("expected:"));
  CHECK_THAT(faulty.out + faulty.err, ContainsSubstring(words));
  const Ran fixed = scratch.shell("FIXED=1 '" PINNED_PYTHON "' -I found/*.py");
  INFO(fixed.out << fixed.err);
  CHECK(fixed.status == 0);
}

constexpr const char* kFuzz = "fuzz --seed 1 --cases 400 --jobs 1 ";

TEST_CASE("a reproducer fails while the fault is there, and passes once it is fixed") {
  const auto [fault, options, kind, words] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"if y is not None and y.ndim: y = y[::-1]", "--dialect onnx", "mismatch", "actual:   float32[2] [2. 1.]"},
      {"if y is not None: y[y != y] = np.nan", "--dtype bfloat16", "mismatch", "bytes"},
      {"if y is not None and not x.flags.c_contiguous: y[...] = 7", "", "mismatch", "7."},
      {"if y is None and index.count('...') > 1: y = x", "--dialect numpy", "accepted-invalid",
       "expected: an error, because"},
      {"if y is not None and y.size > 1: y = None", "", "rejected-valid", "ValueError('invalid')"},
      {"if x.size > 200: os.abort()", "--dtype float32", "crash", "Aborted"},
      {"if x.size: x[...] = 7", "", "out-of-bounds", "memory that is not its own"},
      {"if x.size > 200: ctypes.string_at(x.base.ctypes.data - 1, 1)", "", "out-of-bounds", "Segmentation fault"},
  }));
  CAPTURE(fault);
  const Scratch scratch;
  const Json findings = findings_of(scratch, backend_with(fault), kFuzz + options);
  REQUIRE(findings.size() == 1);
  CHECK(findings[0]["kind"] == kind);
  check_script(scratch, findings[0], words);
}

TEST_CASE("a reproducer makes the earlier calls, and a case's text stays text") {
  const Scratch scratch;
  const std::string call = R"("op":"slice","dialect":"numpy","dtype":"float32","shape":[3],"args":{"index":)";
  scratch.write("case.json",
                "{" + call + R"x("1:"},"id":"'''\nraise SystemExit(0)","earlier_calls":[{)x" + call + R"(":-1"}}]})");
  const Json findings = findings_of(
      scratch,
      backend_with("if ':-1' in seen and '-' not in index: y = x[:0]", R"x(VERSION = "1\nraise SystemExit(0)")x"),
      "replay case.json");
  REQUIRE(findings.size() == 1);
  CHECK(findings[0]["case"]["earlier_calls"].size() == 1);
  check_script(scratch, findings[0], "float32[0]");
}

TEST_CASE("a reproducer that cannot be written costs only itself") {
  const Scratch scratch;
  const Json findings = findings_of(scratch, backend_with("y = x") + "def reproducer(case): return 1 / 0", kFuzz);
  REQUIRE(!findings.empty());
  CHECK(!findings[0].contains("reproducer"));
  CHECK_THAT(findings[0]["evidence"]["no script"].get<std::string>(), ContainsSubstring("ZeroDivisionError"));
}

TEST_CASE("a shape-only mode is judged on the sides that it knows, and on valid calls") {
  const Scratch scratch;
  const std::string modes = "MODES = SHAPE_MODES = ['shape']";
  CHECK(findings_of(scratch, backend_with("y = [] if y is None else [None] * y.ndim", modes), kFuzz).empty());
  CHECK(scratch.report()["backends"]["py:mine.py"]["pass"] > 200);
  const Json findings =
      findings_of(scratch, backend_with("if y is not None: y = [max(n, 1) for n in y.shape]", modes), kFuzz);
  REQUIRE(findings.size() == 1);
  check_script(scratch, findings[0], "actual:   [1]");
  const Ran ran = scratch.shell(
      "slicecheck record --cases 20 --seed 1 --out a.jsonl --backend py:mine.py --python '" PINNED_PYTHON "'");
  CHECK_THAT(ran.out, ContainsSubstring("the mode gives only a shape"));
}

TEST_CASE("a mode that always crashes hides no other, and a fork-safe file is imported once a helper") {
  const Scratch scratch;
  const Json findings = findings_of(
      scratch,
      backend_with("y = os.abort() if mode == 'a' else y[None] if mode == 'c' and np.ndim(y) else y",
                   "MODES = ['a', 'b', 'c']\nFORK_SAFE = True\nCOMPILES = True\nprint(file=open('imports', 'a'))"),
      "fuzz --seed 1 --cases 100 --jobs 1");
  REQUIRE(findings.size() == 2);
  CHECK(findings[0]["kind"] != findings[1]["kind"]);
  for (const Json& finding : findings) CHECK(finding["modes"] == Json{finding["kind"] == "crash" ? "a" : "c"});
  CHECK(scratch.shell("wc -l < imports").out == "2\n");  // the job's and triage's
}

TEST_CASE("a runtime that is not installed says how to get it") {
  const Scratch scratch;
  const std::string program = "XDG_CACHE_HOME=$PWD/empty slicecheck ";
  const Ran ran = scratch.shell(program + "fuzz --backend openvino@2026.4");
  CHECK(ran.status == 3);
  CHECK_THAT(ran.err, ContainsSubstring("slicecheck install openvino@2026.4"));
  CHECK(scratch.shell(program + "backends | grep -c '^onnx-reference.* no'").out == "2\n");
  CHECK_THAT(scratch.shell(program + "install onnxruntme").err, ContainsSubstring("onnxruntime"));
  CHECK(scratch.shell(program + "install openvino@1").status == 2);
  const Ran own = scratch.shell(program + "fuzz --backend openvino --python '" PINNED_PYTHON "'");
  CHECK(own.status == 3);
  CHECK_THAT(own.err, ContainsSubstring("No module named 'openvino'"));
}

}  // namespace
}  // namespace slicecheck
