"""Models around one ONNX Slice, for onnxruntime and onnx-reference."""

from __future__ import annotations

from typing import Any

import numpy as np
from invocation import Array, Case
from onnx import helper, numpy_helper

Parameters = dict[str, Array]

# Slice-13 has no 8-bit float.
REAL_DTYPES = [
    *("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    *("float16", "bfloat16", "float32", "float64"),
]


def parameters_of(case: Case) -> Parameters:
    args = case["args"]
    dtype = args.get("index_dtype", "int64")
    try:
        return {key: np.array(args[key], dtype) for key in ("starts", "ends", "axes", "steps") if key in args}
    except OverflowError:
        raise NotImplementedError("an index does not fit its dtype") from None


def slice_node(parameters: Any, source: str = "x", target: str = "y") -> Any:
    inputs = [name if name in parameters else "" for name in ("starts", "ends", "axes", "steps")]
    while not inputs[-1]:
        inputs.pop()
    return helper.make_node("Slice", [source, *inputs], [target])


def tensor(name: str, dtype: Any, shape: Any) -> Any:
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape)


def symbols(rank: int) -> list[str]:
    return [f"n{axis}" for axis in range(rank)]


def model_of(nodes: list[Any], inputs: list[Any], constants: Parameters, dtype: Any) -> Any:
    initializers = [numpy_helper.from_array(value, name) for name, value in constants.items()]
    graph = helper.make_graph(nodes, "slice", inputs, [tensor("y", dtype, None)], initializers)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=8)


def lone_slice(x: Array, parameters: Parameters, shape: Any) -> Any:
    return model_of([slice_node(parameters)], [tensor("x", x.dtype, shape)], parameters, x.dtype)


def inferred_shape(model: Any) -> list[int | None]:
    output = model.graph.output[0].type.tensor_type
    if not output.HasField("shape"):
        raise NotImplementedError("it infers no rank")
    return [dim.dim_value if dim.HasField("dim_value") else None for dim in output.shape.dim]
