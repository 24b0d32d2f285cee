"""Builds and runs LiteRT's graphs."""

from __future__ import annotations

import importlib
import math
from typing import Any

import numpy as np
from invocation import Array
from litert_model import PACKAGE, Model
from slicecheck.steps import Steps

litert = importlib.import_module(f"{PACKAGE}.interpreter")

WITHOUT_DELEGATES = "BUILTIN_WITHOUT_DEFAULT_DELEGATES"


def add_slice(model: Model, x: int, lists: list[int], masks: dict[str, int], output: int) -> int:
    return model.node("STRIDED_SLICE", [x, *lists], output, "StridedSliceOptions", **masks)


def add_constant_slice(model: Model, x: int, dtype: Any, args: dict[str, Any], shape: Any = None) -> int:
    lists = [model.constant(np.array(values, "int32")) for values in args["lists"]]
    return add_slice(model, x, lists, args["masks"], model.tensor(dtype, shape))


def loaded(content: bytes, resolver: str = WITHOUT_DELEGATES) -> Any:
    return litert.Interpreter(model_content=content, experimental_op_resolver_type=litert.OpResolverType[resolver])


def prepared(model: Model, resolver: str = WITHOUT_DELEGATES) -> Any:
    interpreter = loaded(model.content(), resolver)
    interpreter.allocate_tensors()
    return interpreter


def shape_alone(shape: Array, dtype: Any) -> Any:
    """An output that is too large is wrong whatever it holds, and may take gigabytes to make."""
    return np.broadcast_to(np.zeros((), dtype), shape)


def infer(model: Model, interpreter: Any, *inputs: Array) -> Any:
    """The Python API takes and gives 8-bit floats as int8, and cannot always fetch an empty tensor."""
    planned = interpreter.get_output_details()[0]["shape"]
    if math.prod(planned.tolist()) > max([1 << 16, model.most_elements, *(value.size for value in inputs)]):
        return shape_alone(planned, model.dtypes[-1])
    for number, value in zip(model.graph.inputs, inputs):
        is_float8 = value.itemsize == 1 and value.dtype.kind not in "biu"
        interpreter.set_tensor(number, value.view("int8") if is_float8 else value)
    interpreter.invoke()
    output = interpreter.get_output_details()[0]
    is_empty = not output["shape"].all()
    y = np.zeros(output["shape"], output["dtype"]) if is_empty else np.asarray(interpreter.get_tensor(output["index"]))
    return y.view(model.dtypes[-1]) if y.dtype == "int8" else y


def add_steps(model: Model, y: int, dtype: Any, steps: Steps) -> int:
    for kind, args in steps:
        if kind in ("concat", "pad", "expand"):
            model.most_elements = 1 << 27
        if kind == "slice":
            y = add_constant_slice(model, y, dtype, args)
        elif kind == "concat":
            parts = [add_constant_slice(model, y, dtype, part) for part in args[1]]
            y = model.node("CONCATENATION", parts, model.tensor(dtype), "ConcatenationOptions", axis=args[0])
        else:
            ops = {"pad": "PAD", "transpose": "TRANSPOSE", "flip": "REVERSE_V2", "expand": "BROADCAST_TO"}
            for numbers in [[axis] for axis in args] if kind == "flip" else [args]:  # it reverses only adjacent axes
                y = model.node(
                    ops.get(kind, "RESHAPE"), [y, model.constant(np.array(numbers, "int32").T)], model.tensor(dtype)
                )
    return y


def infer_optimised(model: Model, x: Array) -> Any:
    """Its optimiser, XNNPACK, reads the shapes that a converter would have written: here the built-in kernels'."""
    interpreter = prepared(model)
    for tensor, details in zip(model.graph.tensors, interpreter.get_tensor_details()):
        tensor.shape = details["shape"].tolist()
    return infer(model, prepared(model, "BUILTIN"), x)
