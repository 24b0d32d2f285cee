"""import of ONNX models, which are built here."""

import os
import re
import subprocess
import sys
import unittest

from run_program import PROGRAM, ProgramTest, skip

if __name__ == "__main__" and len(sys.argv) == 1:  # starts again in an interpreter that has the onnx package
    listed = subprocess.run([PROGRAM, "backends"], capture_output=True, text=True).stdout
    installed = re.findall(r"^(onnx-reference|onnxruntime) .* yes", listed, re.MULTILINE)
    if not installed and not os.environ.get("CI"):
        skip("the onnx package is not installed; `slicecheck install onnx-reference` installs it")
    runtime = installed[0] if installed else "onnxruntime"
    python = subprocess.check_output([PROGRAM, "install", runtime], text=True).partition(": ")[2].strip()
    os.execv(python, [python, "-B", __file__, "--verbose"])

import numpy as np  # noqa: E402
import onnx.parser  # noqa: E402


class ModelTest(ProgramTest):
    def save(self, graph, name="model.onnx", opset=18):
        head = f'<ir_version: 8, opset_import: ["" : {opset}, "mine" : 1]>'
        self.write(name, onnx.parser.parse_model(head + graph).SerializeToString())

    def imported(self, options="", status=0):
        self.said = self.run_program(f"import . --out out.jsonl {options}", status)
        return {case["id"]: case for case in self.cases_in("out.jsonl")} if status == 0 else {}

    def test_parameters_and_shapes_that_the_graph_computes_are_resolved(self):
        self.save("""g (float16[batch, length, 6] x) => (float16[?, ?] y)
            <int64[1] zero = {0}, int64[1] one = {1}, int64[1] two = {2}, int64[1] back = {-1}> {
            shape = Shape(x)
            length = Slice(shape, one, two)
            target = Concat <axis = 0> (length, back)
            flat = Reshape(x, target)
            half = Div(length, two)
            y = Slice(flat, half, zero, "", back)
        }""")
        case = self.imported()["y"]
        self.assertIn("batch=1, length=16", self.said)
        self.assertEqual((case["dtype"], case["shape"]), ("float16", [16, 6]))
        self.assertEqual(case["args"], {"starts": [8], "ends": [0], "steps": [-1]})
        case = self.imported("--dim length=10,3")["y"]
        self.assertEqual((case["shape"], case["args"]["starts"]), ([10, 18], [5]))
        self.run_program("replay out.jsonl --backend simd")
        self.imported("--dim lenght=10", 2)
        self.assertIn("batch, length", self.said)

    def test_each_skipped_slice_is_named_with_its_reason(self):
        self.save("""g (float[4] x, int64[1] n, string[4] words) => (float[?] y)
            <int64[1] one = {1}, int64[1] three = {3}, bool yes = {1}> {
            late = Slice(x, one, n)
            places = NonZero(x)
            sized = Slice(places, one, three)
            odd = mine.Odd(x)
            after = Slice(odd, one, three)
            text = Slice(words, one, three)
            y = If(yes) <then_branch = t () => (float[?] live) { live = Slice(x, one, three) },
                         else_branch = e () => (float[?] dead) { dead = Slice(x, three, one) }>
        }""")
        self.assertEqual(list(self.imported()), ["live"])
        whys = {"late": "ends depend on the input 'n'", "sized": "NonZero", "after": "Odd", "text": "string"}
        for name, why in {**whys, "dead": "not taken"}.items():
            self.assertRegex(self.said, f"skipped: .*{why}.*\n.*Slice '{name}'")
        self.assertIn("--dim places=N gives its length", self.said)
        self.assertEqual(self.imported("--dim places=3")["sized"]["shape"], [1, 3])

    def test_the_old_form_and_slices_in_functions_are_found(self):
        self.save(
            "g (float[4, 5] x) => (float[?, ?] old) { old = Slice <starts = [1], ends = [9], axes = [1]> (x) }", opset=9
        )
        self.save(
            """g (int8[7] x) => (int8[?] y) { y = mine.tail(x) }
            <domain: "mine", opset_import: ["" : 18]> tail (a) => (b) {
                begin = Constant <value = int32[1] {2}> ()
                end = Constant <value = int32[1] {99}> ()
                b = Slice(a, begin, end)
            }""",
            "other.ONNX",
        )
        self.assertEqual(
            [case["args"] for case in self.imported().values()],
            [{"starts": [1], "ends": [9], "axes": [1]}, {"starts": [2], "ends": [99], "index_dtype": "int32"}],
        )

    def test_test_data_gives_the_parameters_and_the_answer(self):
        self.save("g (float[N] x, int64[1] begin, int64[1] end) => (float[?] y) { y = Slice(x, begin, end) }")
        x = np.array([5, 7, 9], "float32")
        for name, array in {"input_0": x, "input_1": [1], "input_2": [3], "output_0": x[:2]}.items():
            self.write(f"test_data_set_0/{name}.pb", onnx.numpy_helper.from_array(np.array(array)).SerializeToString())
        case = self.imported()["y"]
        self.assertEqual((case["data"], case["expect"]), ({"hex": x.tobytes().hex()}, {"shape": [2], "take": [0, 1]}))
        self.assertIn("output element 0 is input element 0, where the reference has 1", self.said)

    def test_weights_that_are_not_there_are_not_needed(self):
        self.save("""g () => (float[?, ?] y) <float[1] w = {0}, int64[1] one = {1}, int64[1] end = {-1}> {
            y = Slice(w, one, end)
        }""")
        model = onnx.load(self.folder / "model.onnx")
        weights = onnx.TensorProto(name="w", data_type=1, dims=[512, 768], data_location=onnx.TensorProto.EXTERNAL)
        weights.external_data.add(key="location", value="absent.bin")
        model.graph.initializer[0].CopyFrom(weights)
        self.write("model.onnx", model.SerializeToString())
        self.assertEqual(self.imported()["y"]["shape"], [512, 768])

    def test_what_gives_no_case_is_refused_with_the_cause(self):
        self.save("g (float[4] x) => (float[4] y) { y = Relu(x) }")
        whole = (self.folder / "model.onnx").read_bytes()
        for data, why in [
            (whole, "there is no slice"),
            (whole[:-20], "not an ONNX model"),
            (b"", "it has no graph"),
            (b"version https://git-lfs", "Git LFS pointer"),
        ]:
            self.write("model.onnx", data)
            self.imported(status=2)
            self.assertIn(why, self.said)
        os.truncate(self.folder / "model.onnx", 2**31)
        self.imported(status=2)
        self.assertIn("2 GiB", self.said)
        self.assertFalse((self.folder / "out.jsonl").exists())


if __name__ == "__main__":
    unittest.main()
