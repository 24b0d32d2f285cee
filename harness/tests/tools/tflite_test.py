"""import of TFLite models, which are built here."""

import unittest

from in_runtime import restart_in
from run_program import ProgramTest

if __name__ == "__main__":
    restart_in("litert")

import flatbuffers  # noqa: E402
import numpy as np  # noqa: E402
from ai_edge_litert import schema_py_generated as schema  # noqa: E402


def table(kind, **fields):
    made = getattr(schema, f"{kind}T")()
    vars(made).update(fields)
    return made


class Model:
    """Tensors and nodes go into the last subgraph. A size of -1 is open."""

    def __init__(self):
        self.root = table("Model", version=3, subgraphs=[], operatorCodes=[], buffers=[table("Buffer")])
        self.subgraph()

    def subgraph(self):
        self.graph = table("SubGraph", tensors=[], inputs=[], outputs=[], operators=[])
        self.root.subgraphs.append(self.graph)

    def tensor(self, name, dtype, shape, **fields):
        code, stored = getattr(schema.TensorType, dtype.upper()), [abs(size) for size in shape]
        self.graph.tensors.append(table("Tensor", name=name, type=code, shape=stored, shapeSignature=shape, **fields))
        return len(self.graph.tensors) - 1

    def input(self, name, dtype, shape, **fields):
        self.graph.inputs.append(self.tensor(name, dtype, shape, **fields))
        return self.graph.inputs[-1]

    def constant(self, values, dtype="int32"):
        array = np.array(values, dtype)
        self.root.buffers.append(table("Buffer", data=np.frombuffer(array.tobytes(), np.uint8)))
        return self.tensor("", dtype, list(array.shape), buffer=len(self.root.buffers) - 1)

    def node(self, op, inputs, output, kind="", **options):
        """A list among the inputs is a constant. `output` has a tensor's name, dtype and shape."""
        inputs = [self.constant(one) if isinstance(one, list) else one for one in inputs]
        code = getattr(schema.BuiltinOperator, op, schema.BuiltinOperator.CUSTOM)
        self.graph.outputs = [self.tensor(*output)]
        node = table("Operator", opcodeIndex=len(self.root.operatorCodes), inputs=inputs, outputs=self.graph.outputs)
        if kind:
            node.builtinOptionsType, node.builtinOptions = getattr(schema.BuiltinOptions, kind), table(kind, **options)
        self.root.operatorCodes.append(
            table("OperatorCode", builtinCode=code, deprecatedBuiltinCode=min(code, 127), customCode=op)
        )
        self.graph.operators.append(node)
        return self.graph.outputs[0]

    def strided(self, inputs, output, **options):
        return self.node("STRIDED_SLICE", inputs, output, "StridedSliceOptions", **options)

    def bytes(self):
        builder = flatbuffers.Builder()
        builder.Finish(self.root.Pack(builder), b"TFL3")
        return bytes(builder.Output())


class TfliteTest(ProgramTest):
    def imported(self, model, options=""):
        self.write("model.tflite", model.bytes())
        self.said = self.run_program(f"import model.tflite --out out.jsonl {options}")
        self.assertNotIn("note:", self.said)
        cases = {case["id"]: case for case in self.cases_in("out.jsonl")}
        self.assertEqual(self.report_of("replay out.jsonl --backend simd")["backends"]["simd"]["pass"], len(cases))
        return cases

    def test_each_operator_becomes_its_case_in_any_subgraph(self):
        model = Model()
        x = model.input("x", "int8", [4, 6], quantization=table("QuantizationParameters", scale=[0.5], zeroPoint=[3]))
        model.strided([x, [1, 0], [2, 0], [1, -2]], ("masked", "int8", [3]), beginMask=2, endMask=2, shrinkAxisMask=1)
        model.strided([x, [-3, 2], [2, 3], [1, 1]], ("offset", "int8", [2, 3]), offset=True)
        model.node("SLICE", [x, model.constant([1, 2], "int64"), model.constant([2, -1], "int64")], ("box", "int8", []))
        model.subgraph()
        y, update = model.input("y", "float32", [5, 2]), model.input("update", "float32", [2, 2])
        model.node("FILL", [[2, 3], model.constant(-np.inf, "float32")], ("fill", "float32", [2, 3]))
        model.node("ZEROS_LIKE", [y], ("zeros", "float32", [5, 2]))
        model.node("DYNAMIC_UPDATE_SLICE", [y, update, [9, 0]], ("cache", "float32", [5, 2]))
        for code in model.root.operatorCodes[:3]:
            code.builtinCode = 0  # as in older files
        cases = self.imported(model)
        masks = {"begin_mask": 2, "end_mask": 2, "shrink_axis_mask": 1, "index_dtype": "int32"}
        self.assertEqual(cases["masked"]["args"], {"begin": [1, 0], "end": [2, 0], "strides": [1, -2], **masks})
        self.assertEqual([cases["masked"][key] for key in ("dialect", "dtype", "shape")], ["tf", "int8", [4, 6]])
        self.assertEqual(cases["masked"]["expect"], {"shape": [3]})
        self.assertEqual(cases["offset"]["args"]["end"], [3, 5])
        self.assertEqual(cases["box"]["args"], {"begin": [1, 2], "end": [3, 6], "strides": [1, 1]})
        self.assertEqual((cases["fill"]["shape"], cases["fill"]["expect"]), ([2, 3], {"hex": "000080ff"}))
        self.assertEqual((cases["zeros"]["shape"], cases["zeros"]["expect"]), ([5, 2], {"hex": "00000000"}))
        self.assertEqual((cases["cache"]["op"], cases["cache"]["dialect"]), ("assign", "stablehlo"))
        self.assertEqual(cases["cache"]["args"], {"start_indices": [9, 0], "value_shape": [2, 2]})

    def test_open_shapes_and_computed_parameters_come_from_a_run_at_sizes_that_work(self):
        model = Model()
        x = model.input("x", "float32", [-1, -1])
        tail = model.node("SLICE", [x, [0, 100], [-1, 20]], ("tail", "float32", [-1, 20]))
        model.strided([tail, [0, 0], [0, 0], [1, 3]], ("thin", "float32", [-1, 7]), beginMask=3, endMask=3)
        shape = model.node("SHAPE", [x], ("shape", "int32", [2]), "ShapeOptions", outType=schema.TensorType.INT32)
        model.node("FILL", [shape, model.constant(7, "int64")], ("fill", "int64", [-1, -1]))
        cases = self.imported(model)
        self.assertRegex(self.said, "x:0=1, x:1=128 .*\n  at x:1=16, LiteRT cannot run it")
        self.assertEqual([case["shape"] for case in cases.values()], [[1, 128], [1, 20], [1, 128]])
        cases = self.imported(model, "--dim x:0=3,x:1=120")
        self.assertEqual((cases["fill"]["shape"], cases["thin"]["expect"]), ([3, 120], {"shape": [3, 7]}))
        self.assertIn("x:0, x:1", self.run_program("import model.tflite --out out.jsonl --dim x=3", 2))

    def test_each_skipped_node_is_named_with_its_reason(self):
        model = Model()
        x, words = model.input("x", "float32", [8]), model.input("words", "string", [8])
        odd = model.node("Odd", [x], ("odd", "int32", [1]))
        model.strided([x, [1], [3], [1]], ("fixed", "float32", [2]))
        model.strided([x, [1], odd, [1]], ("late", "float32", [-1]))
        model.strided([words, [1], [3], [1]], ("text", "string", [2]))
        model.node("SLICE", [x, [6], [3]], ("outside", "float32", [3]))
        model.node("FlexStridedSlice", [x], ("flex", "float32", [3]))
        self.assertEqual(list(self.imported(model)), ["fixed"])
        whys = {"late": "its end .* custom op: Odd", "text": "string", "outside": "outside", "flex": "FlexStridedSlice"}
        for name, why in whys.items():
            self.assertRegex(self.said, f"skipped: .*{why}.*\n.* '{name}'")

    def test_a_broken_model_is_refused_with_the_cause(self):
        model = Model()
        model.strided([model.input("x", "float32", [8]), [1], [3], [1]], ("y", "float32", [2]))
        whole = model.bytes()
        model.graph.operators[0].inputs[0] = 99
        for data, why in [
            (whole[: len(whole) // 2], "cut short or damaged"),
            (whole[:-4], "cut short or damaged"),
            (model.bytes(), "cut short or damaged"),
            (b"", "it is empty"),
            (b"PK" + whole, "lacks the identifier TFL3"),
            (b"version https://git-lfs", "Git LFS pointer"),
        ]:
            self.write("model.tflite", data)
            self.assertIn(why, self.run_program("import model.tflite --out out.jsonl", 2))
        self.assertFalse((self.folder / "out.jsonl").exists())


if __name__ == "__main__":
    unittest.main()
