"""ONNX models of a slice, a chain or a fill. It needs the packages onnx and ml_dtypes."""

from __future__ import annotations

from typing import Any

import numpy as np
from onnx import helper, numpy_helper

from slicecheck.indexing import Case
from slicecheck.steps import Array, Steps, fill_value, steps_of

Parameters = dict[str, Array]

# Slice-13 has no 8-bit float.
REAL_DTYPES = [
    *("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    *("float16", "bfloat16", "float32", "float64"),
]


def parameters_of(args: Case) -> Parameters:
    dtype = args.get("index_dtype", "int64")
    try:
        return {key: np.array(args[key], dtype) for key in ("starts", "ends", "axes", "steps") if key in args}
    except OverflowError:
        raise NotImplementedError("an index does not fit its dtype") from None


def onnx_steps(case: Case) -> Steps:
    """A fill is a step too, which takes only the shape of its input."""
    return (("fill", fill_value(case)),) if case["op"] == "fill" else steps_of(case, parameters_of)


def slice_inputs(names: dict[str, str]) -> list[str]:
    inputs = [names.get(key, "") for key in ("starts", "ends", "axes", "steps")]
    while not inputs[-1]:
        inputs.pop()
    return inputs


def slice_node(parameters: Any) -> Any:
    """Its parameters are inputs."""
    return helper.make_node("Slice", ["x", *slice_inputs({key: key for key in parameters})], ["y"])


def tensor(name: str, dtype: Any, shape: Any) -> Any:
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape)


def symbols(rank: int) -> list[str]:
    return [f"n{axis}" for axis in range(rank)]


class Graph:
    """Each method returns the name of what it adds. The last node's result is the output."""

    def __init__(self, *nodes: Any) -> None:
        self.nodes = list(nodes)
        self.constants: list[Any] = []

    def constant(self, value: Any) -> str:
        array = value if isinstance(value, np.ndarray) else np.array(value, "int64")
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def node(self, op: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(op, inputs, [f"t{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def slice(self, x: str, parameters: dict[str, Any]) -> str:
        return self.node("Slice", x, *slice_inputs({key: self.constant(value) for key, value in parameters.items()}))

    def step(self, x: str, kind: str, args: Any) -> str:
        if kind == "slice":
            return self.slice(x, args)
        if kind == "concat":
            return self.node("Concat", *(self.slice(x, part) for part in args[1]), axis=args[0])
        if kind == "pad":
            return self.node("Pad", x, self.constant(args[0] + args[1]))
        if kind == "transpose":
            return self.node("Transpose", x, perm=args)
        if kind == "flip":
            back = [-1] * len(args)
            return self.slice(x, {"starts": back, "ends": [-(2**63)] * len(args), "axes": args, "steps": back})
        if kind == "reshape":
            return self.node("Reshape", x, self.constant(args), allowzero=1)
        if kind == "expand":
            return self.node("Expand", x, self.constant(args))
        if args.dtype.kind == "c" or args.dtype.name == "bfloat16":  # which ConstantOfShape-9 lacks
            return self.node("Expand", self.constant(args), self.node("Shape", x))
        return self.node("ConstantOfShape", self.node("Shape", x), value=numpy_helper.from_array(args.reshape(1)))

    def steps(self, x: str, steps: Steps) -> str:
        for kind, args in steps:
            x = self.step(x, kind, args)
        return x if steps else self.node("Identity", x)

    def model(self, dtype: Any, *inputs: Any) -> Any:
        output = tensor(self.nodes[-1].output[0], dtype, None)
        graph = helper.make_graph(self.nodes, "graph", inputs, [output], self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=8)


def lone_model(x: Array, steps: Steps, shape: Any) -> Any:
    graph = Graph()
    graph.steps("x", steps)
    return graph.model(x.dtype, tensor("x", x.dtype, shape))


def inferred_shape(model: Any) -> list[int | None]:
    output = model.graph.output[0].type.tensor_type
    if not output.HasField("shape"):
        raise NotImplementedError("it infers no rank")
    return [dim.dim_value if dim.HasField("dim_value") else None for dim in output.shape.dim]


def model(case: Case, *, symbolic: bool = False) -> Any:
    """The case as a ModelProto with the input "x", and its parameters as constants. A fill makes a tensor like x."""
    if case["op"] != "fill" and case["dialect"] != "onnx":
        raise NotImplementedError(f"a model is of the dialect onnx, and not of {case['dialect']}")
    graph, steps, rank = Graph(), onnx_steps(case), len(case["shape"])
    graph.steps("x", steps)
    built = graph.model(case["dtype"], tensor("x", case["dtype"], symbols(rank) if symbolic else case["shape"]))
    for kind, args in steps:
        rank = len(args) if kind in ("reshape", "expand") else rank
    output = built.graph.output[0]
    output.CopyFrom(tensor(output.name, case["dtype"], [None] * rank))  # ONNX's checker asks for a rank
    return built
