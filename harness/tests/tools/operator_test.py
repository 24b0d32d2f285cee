"""ascend-op:DIR, on copies of the example operators."""

import codecs
import os
import shutil
import unittest
from unittest import mock

from run_program import SOURCE, ProgramTest, slice_case


class OperatorTest(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "harness/examples/ascend_ops", self.folder / "my ops")
        environment = mock.patch.dict(os.environ, XDG_CACHE_HOME=str(self.folder / "a cache"))
        environment.start()
        self.addCleanup(environment.stop)

    def fuzz(self, name, status):
        return self.run_program(f"fuzz --backend 'ascend-op:my ops/{name}' --cases 3000 --seed 1", status)

    def edit(self, name, old, new):
        text = (self.folder / "my ops" / name).read_text()
        self.assertIn(old, text)
        self.write(f"my ops/{name}", text.replace(old, new))

    def test_a_right_operator_is_clean_and_each_edit_is_on_trial(self):
        first = self.fuzz("slice", 0)
        self.assertIn("building the kernel [2/2]: float", first)
        self.assertIn("reached 2 of its 2 paths", first)
        self.assertNotIn("building", self.fuzz("slice/", 0))

        case = slice_case("numpy", [3, 4, 5], {"index": "1, None, 1:3, 2:"})
        self.write_cases("case.jsonl", case)
        replay = "replay case.jsonl --backend 'ascend-op:my ops/slice'"
        tiling = "slice/op_host/slice_tiling.cpp"
        for old, new, shown in [
            ("tiling->rows == 1", "2", "no kernel has the tiling key"),
            ("x.GetDimNum() > kMostAxes", "x.GetDimNum() > 2", "Tiling: the rank is 3"),
            ("AppendDim(entry(context->GetInputTensor(2)", "AppendDim(entry(context->GetInputTensor(1)", "shape"),
        ]:
            self.edit(tiling, old, new)
            output = self.run_program(replay, 1)
            self.assertIn(shown, output)
            self.assertNotIn("building the kernel", output)

        self.edit("slice/op_kernel/slice.cpp", "queue.EnQue(local);", "Transpose(local, local);")
        self.assertRegex(
            self.fuzz("slice", 3), r"did not load: int8: slice.cpp:\d+ needs Transpose, which is not simulated"
        )

    def test_a_wrong_operator_shows_its_fault_at_the_least_size(self):
        mapping = b'{"dialect": "Fill",\r\n\r\n"operands": {"sides": "shape", "number": "value"}}\r\n'
        self.write("my ops/splat/slicecheck.json", codecs.BOM_UTF8 + mapping)
        (finding,) = self.report_of("fuzz --backend 'ascend-op:my ops/splat' --cases 3000 --seed 1", 1)["findings"]
        self.assertEqual((finding["kind"], finding["case"]["shape"]), ("out-of-bounds", [257]))
        self.assertIn("a __gm__ pointer on core 1", finding["evidence"]["it says"])

        self.edit(
            "splat/op_kernel/splat.cpp",
            "count = tiling.share;",
            "count = tiling.elements - first < 256 ? tiling.elements - first : 256;",
        )
        self.fuzz("splat", 0)
        self.edit("splat/op_kernel/splat.cpp", "first += GetBlockNum() * tiling.share", "first += tiling.share")
        self.assertIn("two-cores", self.fuzz("splat", 1))
        with mock.patch.dict(os.environ, SLICECHECK_ASCEND_RULES="-two-cores"):
            self.fuzz("splat", 0)
        with mock.patch.dict(os.environ, SLICECHECK_ASCEND_RULES="-two-kores"):
            self.assertIn("'two-kores', which is none of", self.fuzz("splat", 3))

    def test_a_sample_may_have_subfolders_a_launch_and_no_shape_inference(self):
        self.edit("slice/op_host/slice_tiling.cpp", "IMPL_OP_INFERSHAPE(Slice).InferShape(infer_shape);", "")
        self.edit(
            "slice/op_kernel/slice.cpp", "template <", "#ifndef ASCENDC_CPU_DEBUG\nf<<<1>>>();\n#endif\ntemplate <"
        )
        host = self.folder / "my ops/slice/op_host"
        self.write("my ops/slice/op_host/mine/def.cpp", (host / "slice_def.cpp").read_text())
        self.write("my ops/slice/op_host/arch35/tiling.cpp", "#error for another chip")
        (host / "slice_def.cpp").unlink()
        self.assertIn("reached 2 of its 2 paths", self.fuzz("slice", 0))

    def test_a_fill_may_take_its_value_as_an_attribute(self):
        host, kernel = "splat/op_host/splat.cpp", "splat/op_kernel/splat.cpp"
        self.edit(
            host, 'Input("number").ParamType(REQUIRED).DataType({ge::DT_INT16, ge::DT_FLOAT})', 'Attr("number").Float()'
        )
        self.edit(host, "END_TILING", "TILING_DATA_FIELD_DEF(float, value);\nEND_TILING")
        self.edit(
            host,
            "tiling.set_share(kShare);",
            "tiling.set_share(kShare), tiling.set_value(*context->GetAttrs()->GetFloat(0));",
        )
        self.edit(kernel, "GM_ADDR number,", "")
        self.edit(kernel, "*reinterpret_cast<const __gm__ DTYPE_Y*>(number)", "tiling.value")
        self.write(
            "my ops/splat/slicecheck.json",
            '{"dialect": "fill", "operands": {"sides": "shape", "number": "value"}, "max_elements": 256}',
        )
        self.fuzz("splat", 0)

    def test_an_assignment_is_known_by_its_operands_and_must_leave_the_rest_alone(self):
        (finding,) = self.report_of("fuzz --backend 'ascend-op:my ops/paste' --cases 3000 --seed 1", 1)["findings"]
        case = finding["case"]
        self.assertEqual((finding["kind"], case["op"], case["dialect"]), ("mismatch", "assign", "cann"))
        self.assertEqual((case["shape"], case["args"]["value_shape"]), ([2], [1]))

        self.edit("paste/op_kernel/paste.cpp", "(count + 1) / 2 * 2", "count")
        self.fuzz("paste", 0)
        # An output of another name is a copy, which this kernel leaves dirty outside the slice.
        self.edit("paste/op_host/paste.cpp", 'Output("var")', 'Output("y")')
        self.assertIn("mismatch", self.fuzz("paste", 1))

    def test_a_gradient_is_known_by_its_operands_and_starts_dirty(self):
        (finding,) = self.report_of("fuzz --backend 'ascend-op:my ops/spread' --cases 3000 --seed 1", 1)["findings"]
        case = finding["case"]
        self.assertEqual((finding["kind"], case["op"], case["shape"]), ("mismatch", "gradient", [1]))
        self.assertIn("never written", finding["evidence"]["got"])

        self.edit("spread/op_kernel/spread.cpp", "share = tiling.elements / 2", "share = (tiling.elements + 1) / 2")
        self.fuzz("spread", 0)
        self.write("my ops/spread/slicecheck.json", '{"op": "assign"}')
        self.assertIn("must say which is the tensor", self.fuzz("spread", 3))

    def test_a_bad_folder_or_mapping_is_named(self):
        self.assertIn("there is no folder", self.fuzz("nothing", 3))
        self.assertIn("op_host", self.fuzz("", 3))
        for text, cause in [
            ("{}", "Splat needs a slicecheck.json"),
            ('{"dialect": "fill"}', "must say what 'sides' is"),
            ('{"dialect": "fill", "operands": {"side": "shape"}}', "names 'side'"),
            ('{"dialekt": "fill"}', "'dialekt'"),
            ('{"op": "chain"}', "must be one of slice, assign, gradient"),
            ('{"op": "assign", "dialect": "onnx"}', '"dialect" of plain, tf, cann'),
            ('{"max_rank": "2"}', "max_rank cannot be"),
            ("{\n,", "line 2"),
        ]:
            self.write("my ops/splat/slicecheck.json", text)
            self.assertIn(cause, self.fuzz("splat", 3))


if __name__ == "__main__":
    unittest.main()
