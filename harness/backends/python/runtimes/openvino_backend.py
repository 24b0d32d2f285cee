"""OpenVINO's StridedSlice-1: the CPU plugin, constant folding and shape inference. See docs/runtimes.md."""

from __future__ import annotations

import sys
from typing import Any

# Importing the model converter would send telemetry.
sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]

import numpy as np
import openvino as ov
import openvino.opset13 as ops
from invocation import Array, Case, Invocation
from openvino.passes import ConstantFolding, Manager
from openvino.utils.node_factory import NodeFactory

Parameters = dict[str, Array]
Masks = dict[str, list[int]]

TYPES = {
    **{"bool": "boolean", "int8": "i8", "int16": "i16", "int32": "i32", "int64": "i64"},
    **{"uint8": "u8", "uint16": "u16", "uint32": "u32", "uint64": "u64"},
    **{"float16": "f16", "bfloat16": "bf16", "float32": "f32", "float64": "f64"},
    **{"float8_e4m3fn": "f8e4m3", "float8_e5m2": "f8e5m2", "float8_e8m0": "f8e8m0"},
}
# The CPU plugin's documented precisions that every x86-64 has. It converts the others, and bits may change.
PLUGIN_DTYPES = ("bool", "int8", "uint8", "int32", "float32", "float8_e4m3fn", "float8_e5m2", "float8_e8m0")
MASKS = ("begin_mask", "end_mask", "new_axis_mask", "shrink_axis_mask", "ellipsis_mask")

FORK_SAFE = True
COMPILES = True
VERSION = ov.__version__.partition("-")[0]
DIALECTS = ["openvino"]
DTYPES = list(TYPES)
LIMITS = {"views": False}

CORE = ov.Core()
CORE.get_versions("CPU")  # loads the plugin before the fork, and starts no thread


def tensor_of(x: Array, element: str) -> Any:
    tensor = ov.Tensor(getattr(ov.Type, element), ov.Shape(x.shape))
    tensor.data.view(x.dtype)[...] = x
    return tensor


def array_of(tensor: Any, dtype: Any) -> Any:
    return np.frombuffer(tensor.data.tobytes(), dtype).reshape(list(tensor.shape))


def strided_slice(data: Any, parameters: Parameters, masks: Masks) -> Any:
    inputs = [data, *(ops.constant(values) for values in parameters.values())]
    return NodeFactory("opset1").create("StridedSlice", inputs, masks)


def request_of(output: Any, inputs: list[Any]) -> Any:
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}
    return CORE.compile_model(ov.Model([output], inputs), "CPU", settings).create_infer_request()


def infer(request: Any, x: Array, element: str, *others: Array) -> Any:
    request.infer([tensor_of(x, element), *map(ov.Tensor, others)], share_outputs=True)
    return array_of(request.get_output_tensor(), x.dtype)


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


def constant(x: Array, element: str, parameters: Parameters, masks: Masks) -> Any:
    data = ops.parameter(list(x.shape), getattr(ov.Type, element))
    return infer(request_of(strided_slice(data, parameters, masks), [data]), x, element)


def runtime(x: Array, element: str, parameters: Parameters, masks: Masks) -> Any:
    inputs = [ops.parameter(list(x.shape), getattr(ov.Type, element))]
    inputs += [ops.parameter(list(values.shape), values.dtype) for values in parameters.values()]
    request = request_of(NodeFactory("opset1").create("StridedSlice", inputs, masks), inputs)
    return infer(request, x, element, *parameters.values())


def resized(x: Array, element: str, parameters: Parameters, masks: Masks) -> Any:
    data, shape = ops.parameter([-1], getattr(ov.Type, element)), ops.parameter([x.ndim], ov.Type.i32)
    request = request_of(strided_slice(ops.reshape(data, shape, False), parameters, masks), [data, shape])
    for array in (np.concatenate([x, x]), x):
        y = infer(request, array.ravel(), element, np.array(array.shape, "int32"))
    return y


def transposed(x: Array, element: str, parameters: Parameters, masks: Masks) -> Any:
    data = ops.parameter(list(x.T.shape), getattr(ov.Type, element))
    node = strided_slice(ops.transpose(data, np.arange(x.ndim)[::-1].copy()), parameters, masks)
    after = ops.unsqueeze(node, np.array([0]))
    return infer(request_of(after, [data]), x.T, element)[0, ...]


def folded(x: Array, element: str, parameters: Parameters, masks: Masks) -> Any:
    node = fold(strided_slice(ov.op.Constant(tensor_of(x, element)), parameters, masks), [])
    return array_of(node.get_tensor_view(), x.dtype)


def shape_inference(x: Array, element: str, parameters: Parameters, masks: Masks) -> Any:
    return dims_of(strided_slice(ops.parameter(list(x.shape), getattr(ov.Type, element)), parameters, masks))


def shape_node(x: Array, element: str, parameters: Parameters, masks: Masks) -> Any:
    data = ops.parameter(list(x.shape), getattr(ov.Type, element))
    return fold(ops.shape_of(strided_slice(data, parameters, masks)), [data]).get_data().tolist()


PLUGIN = {
    "constant": constant,
    "short-masks": constant,
    "runtime": runtime,
    "resized": resized,
    "transposed": transposed,
}
FUNCTIONS = {"shape-inference": shape_inference, "shape-node": shape_node, "folded": folded, **PLUGIN}
MODES = list(FUNCTIONS)
SHAPE_MODES = ["shape-inference", "shape-node"]


def masks_of(args: dict[str, Any], short: bool) -> Masks:
    """The library wants them equally long, so they are padded: to the lists' length, or only to the last 1."""
    masks = [args.get(key, []) for key in MASKS]
    length = max(len(args["begin"]), *map(len, masks))
    if short:
        length = max((at + 1 for mask in masks for at, entry in enumerate(mask) if entry), default=0)
        if not 0 < length < len(args["begin"]):
            raise NotImplementedError("the masks cannot be shorter")
    return {key: (mask + [0] * length)[:length] for key, mask in zip(MASKS, masks)}


def invocation(case: Case) -> Invocation:
    mode, args, rank = case["mode"], case["args"], len(case["shape"])
    lists = {key: args[key] for key in ("begin", "end", "strides") if key in args}
    if mode in PLUGIN and case["dtype"] not in PLUGIN_DTYPES:
        raise NotImplementedError("the CPU plugin converts this dtype")
    if mode == "folded" and case["dtype"] in ("float16", "bfloat16"):
        raise NotImplementedError("folding converts this dtype to float32 and back")
    if mode == "runtime" and any(not -(2**31) <= number < 2**31 for values in lists.values() for number in values):
        raise NotImplementedError("the CPU plugin converts inputs to int32")
    if rank < {"resized": 1, "transposed": 2}.get(mode, 0):
        raise NotImplementedError("the mode needs more axes")
    try:
        parameters = {key: np.array(values, args.get("index_dtype", "int64")) for key, values in lists.items()}
    except OverflowError:
        raise NotImplementedError("an index does not fit its dtype") from None
    masks = masks_of(args, short=mode == "short-masks")
    return Invocation(FUNCTIONS[mode], element=TYPES[case["dtype"]], parameters=parameters, masks=masks)


def slice(case: Case, x: Array) -> Any:
    return invocation(case)(x)


def reproducer(case: Case) -> str:
    return invocation(case).source()
