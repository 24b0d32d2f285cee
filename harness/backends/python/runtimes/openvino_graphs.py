"""Builds, compiles and folds OpenVINO's graphs."""

from __future__ import annotations

import sys
from typing import Any, Callable

# Importing the model converter would send telemetry.
sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]

import numpy as np
import openvino as ov
import openvino.opset13 as ops
from invocation import Array
from openvino.passes import ConstantFolding, Manager
from openvino.utils.node_factory import NodeFactory
from slicecheck.steps import Steps

__all__ = ["NodeFactory", "ops", "ov"]  # the backend takes these from here, after the setting above

Parameters = dict[str, Array]
Masks = dict[str, list[int]]

CORE = ov.Core()
CORE.get_versions("CPU")  # loads the plugin before the fork, and starts no thread


class Part:
    """One case's nodes in a model, their inputs' tensors for each call, and how to read the last call's output."""

    def __init__(self, output: Any, inputs: list[Any], calls: list[list[Any]], read: Callable[[Any], Any]) -> None:
        self.output, self.inputs, self.calls, self.read = output, inputs, calls, read


def tensor_of(x: Array, element: str) -> Any:
    tensor = ov.Tensor(getattr(ov.Type, element), ov.Shape(x.shape))
    tensor.data.view(x.dtype)[...] = x
    return tensor


def array_of(tensor: Any, dtype: Any) -> Any:
    return np.frombuffer(tensor.data.tobytes(), dtype).reshape(list(tensor.shape))


def strided_slice(data: Any, parameters: Parameters, masks: Masks) -> Any:
    inputs = [data, *(ops.constant(values) for values in parameters.values())]
    return NodeFactory("opset1").create("StridedSlice", inputs, masks)


def parameter(shape: Any, element: str) -> Any:
    return ops.parameter(list(shape), getattr(ov.Type, element))


def infer(parts: list[Part]) -> list[Any]:
    """Compiles them as one model."""
    model = ov.Model([part.output for part in parts], [each for part in parts for each in part.inputs])
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}
    request = CORE.compile_model(model, "CPU", settings).create_infer_request()
    for tensors in zip(*(part.calls for part in parts)):
        request.infer([tensor for own in tensors for tensor in own], share_outputs=True)
    return [part.read(request.get_output_tensor(at)) for at, part in enumerate(parts)]


def execute(x: Array, build: Any, **arguments: Any) -> Any:
    return infer([build(x, **arguments)])[0]


def fold(output: Any, inputs: list[Any]) -> Any:
    model, manager = ov.Model([output], inputs), Manager()
    manager.register_pass(ConstantFolding())
    manager.run_passes(model)
    node = model.get_result().input_value(0).get_node()
    if node.get_type_name() != "Constant":
        raise NotImplementedError("it does not fold")
    return node


def dims_of(node: Any) -> list[int | None]:
    shape = node.get_output_partial_shape(0)
    if shape.rank.is_dynamic:
        raise NotImplementedError("it infers no rank")
    return [dim.get_length() if dim.is_static else None for dim in shape]


def after_steps(y: Any, steps: Steps) -> Any:
    for kind, args in steps:
        if kind == "slice":
            y = strided_slice(y, *args)
        elif kind == "concat":
            y = ops.concat([strided_slice(y, *part) for part in args[1]], args[0])
        elif kind == "pad":
            y = ops.pad(y, np.array(args[0], "int64"), np.array(args[1], "int64"), "constant")
        elif kind == "flip":
            y = NodeFactory("opset1").create("Reverse", [y, ops.constant(np.array(args, "int64"))], {"mode": "index"})
        elif kind == "reshape":
            y = ops.reshape(y, np.array(args, "int64"), False)
        else:
            y = (ops.transpose if kind == "transpose" else ops.broadcast)(y, np.array(args, "int64"))
    return y
