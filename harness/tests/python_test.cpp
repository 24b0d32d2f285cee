// Python backends: what they are given, what they may declare, and all the ways in which they may go wrong.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "harness/tests/program.h"

namespace slicecheck {
namespace {

using Catch::Matchers::ContainsSubstring;

// A backend in the numpy dialect. `body` runs once `y` holds the right answer.
std::string backend_with(const std::string& body, const std::string& declarations = "") {
  return "import os, sys, time\nimport numpy as np\nDIALECTS = ['numpy']\n" + declarations +
         "\ndef slice(case, x):\n    y = eval('x[' + case['args']['index'] + ']')\n    " + body + "\n    return y\n";
}

Ran run(const Scratch& scratch, const std::string& source, const std::string& arguments) {
  scratch.write("mine.py", source);
  return scratch.shell("slicecheck " + arguments + " --backend py:mine.py --report report.json");
}

constexpr const char* kFuzz = "fuzz --dialect numpy --seed 1 --cases ";

TEST_CASE("NumPy and the example backend conform, and leave no file behind") {
  const Scratch scratch;
  const Ran ran = scratch.shell("cp '" SOURCE_DIR
                                "/harness/examples/onnx_slice.py' . && slicecheck fuzz --op slice --backend numpy "
                                "--backend py:onnx_slice.py --cases 10000 --seed 1 --report report.json && ls");
  CHECK(ran.status == 0);
  CHECK(ran.out.ends_with("no findings\nonnx_slice.py\nreport.json\n"));
  CHECK(scratch.report()["backends"]["numpy"]["native"] > 2000);
  CHECK(scratch.report()["backends"]["py:onnx_slice.py"]["native"] > 200);
}

TEST_CASE("a Python backend gets the case without its answer, a strided array, and its mode") {
  const Scratch scratch;
  scratch.write("case.json",
                R"({"op":"slice","dialect":"onnx","dtype":"int16","shape":[2,3],"args":{"starts":[1],"ends":[2]},)"
                R"("view":{"offset":5,"strides":[-4,1]},"expect":{"shape":[1,3]}})");
  const Ran ran = run(scratch, backend_with("print(case, x.strides, x.base.size, x.dtype)", "MODES = ('eager',)"),
                      "replay case.json --verbose");
  CHECK(ran.status == 0);
  CHECK_THAT(
      ran.err,
      ContainsSubstring(
          "{'format': 1, 'op': 'slice', 'dialect': 'numpy', 'dtype': 'int16', 'shape': [2, 3], "
          "'args': {'index': '1:, :'}, 'view': {'offset': 5, 'strides': [-4, 1]}, 'mode': 'eager'} (-8, 2) 8 int16"));
}

TEST_CASE("dtypes that NumPy lacks arrive through ml_dtypes, or as their bits") {
  const Scratch scratch;
  const Ran ran =
      run(scratch,
          backend_with("assert x.dtype.name == {'bfloat16': 'bfloat16', 'hifloat8': 'uint8'}[case['dtype']]",
                       "DTYPES = ['BFloat16', 'hifloat8']"),
          kFuzz + std::string("500 --python '" PINNED_PYTHON "'"));
  CHECK(ran.status == 0);
  CHECK(scratch.report()["backends"]["py:mine.py"]["pass"] == 500);
}

TEST_CASE("each way for a Python backend to go wrong gets its verdict, and the run goes on") {
  const auto [action, verdict, words] = GENERATE(table<std::string, std::string, std::string>({
      {"os.abort()", "crash", "Aborted"},
      {"sys.exit(0)", "crash", "exit(0)"},
      {"sys.exit('no device')", "crash", "no device"},
      {"raise KeyboardInterrupt", "crash", "KeyboardInterrupt"},
      {"os.close(3); os.kill(os.getpid(), 9)", "crash", "Killed"},
      {"raise ValueError('caf\\xe9 \\udc80')", "rejected-valid", "ValueError: caf\xc3\xa9"},
      {"return None", "mismatch", "it returned None, and not an array"},
      {"return y.tolist()", "mismatch", "a list"},
      {"return y.astype(object)", "mismatch", "an array of object"},
      {"return y.astype(np.float16 if y.dtype != np.float16 else np.int8)", "mismatch", "wrong     dtype"},
      {"return np.broadcast_to(y, (1 << 40, *y.shape))", "mismatch", "1099511627776"},
      {"x.view(np.uint8 if x.flags.c_contiguous else x.dtype).flat[0] ^= 1", "out-of-bounds", "to the input"},
      {"np.lib.stride_tricks.as_strided(x.base, (x.base.size + 1,)).copy()", "out-of-bounds", "past the input"},
  }));
  CAPTURE(action);
  const Scratch scratch;
  const Ran ran = run(
      scratch,
      backend_with("if x.ndim == 3 and y.size and y.ndim and 'view' not in case: " + action, "DTYPES = [np.float32]"),
      kFuzz + std::string("200"));
  INFO(ran.out << ran.err);
  CHECK(ran.status == 1);
  const Json report = scratch.report();
  CHECK(report["cases"] == 200);
  REQUIRE(report["findings"].size() == 1);
  CHECK(report["findings"][0]["kind"] == verdict);
  CHECK(report["findings"][0]["case"]["shape"] == Json{1, 1, 1});
  CHECK_THAT(ran.out, ContainsSubstring(words));
}

TEST_CASE("a rare crash is reported beside a fault that nearly every case has") {
  const Scratch scratch;
  run(scratch, backend_with("if x.shape[-1:] == (33,): os.abort()\n    return None"), kFuzz + std::string("4000"));
  const Json findings = scratch.report()["findings"];
  REQUIRE(findings.size() == 2);
  CHECK(findings[1]["kind"] == "crash");
}

TEST_CASE("junk on the backend's own streams, and NotImplementedError, are no findings") {
  const Scratch scratch;
  const Ran ran = run(scratch,
                      backend_with("print('{\"error\": 1}'); os.write(2, b'\\xff' * 999); sys.stdin.read()\n    if "
                                   "x.ndim > 2: raise NotImplementedError('too deep')"),
                      kFuzz + std::string("2000"));
  CHECK(ran.status == 0);
  CHECK(ran.err.empty());
  CHECK(scratch.report()["backends"]["py:mine.py"]["unsupported_reasons"]["too deep"] > 100);
}

TEST_CASE("a fill that writes to a view's gaps is out of bounds") {
  const Scratch scratch;
  const std::string source =
      "DIALECTS = ['tf']\nFILL_DIALECTS = ['torch']\nDTYPES = ['int64']\nLIMITS = {'invalid': False}\n"
      "def fill(case, x):\n    if type(case['args']['value']) is not int: raise NotImplementedError\n    TARGET[...] = "
      "case['args']['value']\n";
  const auto with = [&](const std::string& target) {
    return std::string(source).replace(source.find("TARGET"), 6, target);
  };
  CHECK(run(scratch, with("x"), "fuzz --seed 1 --cases 1000").status == 0);
  const Ran ran = run(scratch, with("x.base"), "fuzz --seed 1 --cases 1000");
  CHECK_THAT(ran.out, ContainsSubstring("out-of-bounds") && ContainsSubstring("outside the view"));
}

TEST_CASE("declared limits keep cases from the backend, and the generator inside them") {
  const Scratch scratch;
  const std::string source =
      backend_with("if not 2 <= x.ndim <= 3 or x.size > 500 or 'view' in case or not y.size: os.abort()",
                   "LIMITS = dict(min_rank=2, max_rank=3, max_elements=500, views=False, empty=False, invalid=False)");
  CHECK(run(scratch, source, "fuzz --seed 1 --cases 3000").status == 0);
  const Json backend = scratch.report()["backends"]["py:mine.py"];
  CHECK(backend["pass"] > 2950);
  CHECK(backend["native"] > 2000);
  CHECK(run(scratch, source, "replay '" SOURCE_DIR "/corpus/rules'").status == 0);
  CHECK(scratch.report()["backends"]["py:mine.py"]["unsupported_reasons"]["the rank is outside its limits"] > 5);
}

TEST_CASE("a Python backend that cannot load gets exit 3 and the cause") {
  const auto [source, options, words] = GENERATE(table<std::string, std::string, std::string>({
      {"def slice(:", "", "SyntaxError"},
      {"\nimport nowhere", "", "mine.py:2: ModuleNotFoundError: No module named 'nowhere'"},
      {"import os; os.abort()", "", "signal 6"},
      {"def slice(case, x): pass", "", "\"DIALECTS\": it is missing"},
      {"DIALECTS = 'onnx'", "", "a list of names"},
      {"DIALECTS = ['onxx']", "", "the nearest is \"onnx\""},
      {"DIALECTS = ['onnx']", "", "it needs a function slice"},
      {backend_with("", "LIMITS = {'max_rnak': 2}"), "", "the nearest is \"max_rank\""},
      {backend_with("", "LIMITS = {'views': 0}"), "", "True or False"},
      {backend_with(""), "--python ./missing", "cannot run ./missing"},
      {backend_with(""), "--python false", "exit(1)"},
  }));
  CAPTURE(source);
  const Ran ran = run(Scratch(), source, "fuzz --cases 10 " + options);
  CHECK(ran.status == 3);
  CHECK_THAT(ran.err, ContainsSubstring(words));
}

TEST_CASE("a backend file may have a byte order mark, CRLF, and modules beside it") {
  const Scratch scratch;
  scratch.write("beside.py", "DIALECTS = ['numpy']\n");
  const std::string source =
      "\xef\xbb\xbf"
      "from beside import *\r\n\r\ndef slice(case, x):\r\n    return eval('x[%s]' % case['args']['index'])\r\n";
  CHECK(run(scratch, source, kFuzz + std::string("300")).status == 0);
}

TEST_CASE("limits that a backend does not declare join no faults, and are in no condition") {
  const Scratch scratch;
  const std::string source = backend_with(
      "if x.dtype != np.float32 or x.ndim > 4: raise NotImplementedError('only small float32')\n"
      "    if y.size > 16: y = np.flip(y)\n"
      "    if x.ndim == 3 and x.size and not y.size: y = np.zeros(1, x.dtype)");
  CHECK(run(scratch, source, kFuzz + std::string("10000")).status == 1);
  const Json findings = scratch.report()["findings"];
  CHECK(findings.size() == 2);
  for (const Json& finding : findings) CHECK_THAT(finding.at("condition").dump(), !ContainsSubstring("float32"));
  scratch.shell("for n in 1 2; do slicecheck " + std::string(kFuzz) +
                "10000 --backend py:mine.py --shard $n/2 --report shard-$n.json; done");
  CHECK(scratch.shell("slicecheck merge shard-*.json --report report.json").status == 1);
  CHECK(scratch.report()["findings"].size() == 2);
}

TEST_CASE("a call that is slow and returns is no timeout") {
  const Scratch scratch;
  scratch.write("case.jsonl", R"({"op":"slice","dialect":"numpy","dtype":"int8","shape":[2],"args":{"index":":"}}
{"op":"slice","dialect":"numpy","dtype":"int8","shape":[3],"args":{"index":"::0"}}
{"op":"slice","dialect":"numpy","dtype":"int8","shape":[7],"args":{"index":":"}})");
  const std::string source = backend_with("if x.size == 7 and not SEEN: SEEN.append(1); time.sleep(0.6)", "SEEN = []");
  CHECK(run(scratch, source, "replay case.jsonl").status == 0);
  CHECK(scratch.report()["backends"]["py:mine.py"]["pass"] == 3);
}

TEST_CASE("hangs are one shrunk finding, and do not hide another fault") {
  const Scratch scratch;
  const std::string body = "if x.ndim == 7 and y.size: time.sleep(999)\n    if x.ndim == 2 and y.size: return None";
  const Ran ran = run(scratch, backend_with(body), kFuzz + std::string("200 --timeout 3"));
  INFO(ran.out);
  std::map<std::string, Json> shapes;
  for (const Json& finding : Json(scratch.report()["findings"])) shapes[finding["kind"]] = finding["case"]["shape"];
  CHECK(shapes.size() == 2);
  CHECK(shapes["mismatch"] == Json{1, 1});
  CHECK(shapes["timeout"].size() == 7);
  CHECK_THAT(ran.out, ContainsSubstring("waited    3 s"));
}

}  // namespace
}  // namespace slicecheck
