"""import of ONNX models, which are built here."""

import os
import unittest

from in_runtime import restart_in
from run_program import ProgramTest

if __name__ == "__main__":
    restart_in("onnx-reference", "onnxruntime")

import numpy as np  # noqa: E402
import onnx.parser  # noqa: E402


class ModelTest(ProgramTest):
    def save(self, graph, name="model.onnx", opset=18):
        head = f'<ir_version: 8, opset_import: ["" : {opset}, "mine" : 1, "com.microsoft" : 1]>'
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
        self.assertIn("and skipped 0", self.said)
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

    def test_constant_of_shape_is_a_fill_of_the_same_bits_in_every_dtype(self):
        self.save("g (float[batch, 5] x) => (float[?, ?] y) { shape = Shape(x)  y = ConstantOfShape(shape) }")
        model = onnx.load(self.folder / "model.onnx")
        values = {"float32": -0.0, "float64": np.nan, "float16": -np.inf, "bfloat16": 0.1, "bool": True}
        values.update(int8=-128, int64=-(2**63), uint16=65535, uint64=2**64 - 1, float8_e4m3fn=448, float8_e5m2=-3)
        arrays = {dtype: np.array([value], dtype) for dtype, value in values.items()}
        for dtype, array in arrays.items():
            value = onnx.numpy_helper.from_array(array)
            model.graph.node.append(onnx.helper.make_node("ConstantOfShape", ["shape"], [dtype], value=value))
        self.write("model.onnx", model.SerializeToString())
        cases = self.imported("--dim batch=2")
        self.assertEqual([cases["y"][key] for key in ("op", "dtype", "shape")], ["fill", "float32", [2, 5]])
        self.assertEqual(cases["y"]["expect"], {"hex": "00000000"})
        for dtype, array in arrays.items():
            self.assertEqual((cases[dtype]["dtype"], cases[dtype]["expect"]), (dtype, {"hex": array.tobytes().hex()}))
        self.assertNotIn("note:", self.said)
        self.assertEqual(self.report_of("replay out.jsonl --backend simd")["backends"]["simd"]["pass"], len(cases))

    def save_sliced(self, inputs, nodes):
        """`nodes` make t, which is then sliced."""
        constants = "<int64[1] one = {1}, int64[1] far = {1000}, int64[1] end = {999999}>"
        self.save(f"g ({inputs}) => (float[?] out) {constants} {{ {nodes}  y = Slice(t, one, end, one) }}")

    def test_a_leading_dimension_is_a_batch_unless_its_name_says_otherwise(self):
        for dims, shape in {
            "unk__7, unk__8": [1, 16],
            "?, 4": [1, 4],
            "seq_len, 4": [16, 4],
            "n, n": [16, 16],
            "4, batch": [4, 1],
        }.items():
            self.save_sliced(f"float[{dims}] x", "t = Relu(x)")
            self.assertEqual(self.imported()["y"]["shape"], shape, dims)

    def test_shapes_pass_through_the_quantised_operators_of_onnx_runtime(self):
        self.save_sliced(
            "uint8[2, 1] a, uint8[1, 5] b, float s, uint8 z",
            "sum = com.microsoft.QLinearAdd(a, s, z, b, s, z, s, z)"
            "t = com.microsoft.QLinearConcat <axis = 1> (s, z, sum, s, z, a, s, z)",
        )
        case = self.imported()["y"]
        self.assertEqual((case["dtype"], case["shape"]), ("uint8", [2, 6]))

    def test_sizes_are_found_at_which_the_model_runs(self):
        window = "float[B, 1, n] x, float[4, 1, 100] w"
        image = "float[B, c, h, v] x, float[8, 3, 16, 16] w, float[1, 8, 14, 14] places"
        cache = "float[B, past] old, float[B, now] new, float[B, total] mask"
        for inputs, nodes, shape, said in [
            (window, "t = Conv <strides = [64]> (x, w)", [1, 4, 1], "B=1, n=128"),
            (image, "p = Conv <strides = [16, 16]> (x, w)  t = Sum(p, places)", [1, 8, 14, 14], "c=3"),
            (cache, "all = Concat <axis = 1> (old, new)  t = Add(all, mask)", [1, 32], "past=16, now=16, total=32"),
            ("float[B, n] x", "t = Slice(x, far, end, one)", [1, 24], "n=1024"),
        ]:
            with self.subTest(nodes):
                self.save_sliced(inputs, nodes)
                self.assertEqual(self.imported()["y"]["shape"], shape)
                self.assertRegex(self.said, f"{said}.*\n  at .*=16, ")

    def test_sizes_that_do_not_work_are_not_passed_in_silence(self):
        self.save_sliced("float[B, 1, n] x, float[4, 1, 100] w", "t = Conv <strides = [64]> (x, w)")
        self.assertEqual(self.imported("--dim n=20")["y"]["shape"], [1, 4, 0], "the user's size is kept")
        self.assertIn("the Conv node 't' has a window that is longer than its input", self.said)
        self.save_sliced("float[B, 1, n] x", "t = MaxPool <kernel_shape = [999999], strides = [999900]> (x)")
        self.imported(status=2)
        self.assertRegex(self.said, "skipped: its input is empty .* it needs --dim n=N")
        self.save_sliced("float[B, n] x", "t = Slice(x, one, one, one)")
        self.assertEqual(self.imported()["y"]["shape"], [1, 0])
        self.assertIn("an empty input; if a size is the cause, set it with --dim n=N:\n    y\n", self.said)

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
