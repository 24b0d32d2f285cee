"""OpenVINO's StridedSlice-1: the CPU plugin, constant folding and shape inference. See docs/runtimes.md."""

from __future__ import annotations

from typing import Any

import numpy as np
from invocation import Array, Case, Invocation
from openvino_graphs import (
    Masks,
    NodeFactory,
    Parameters,
    after_steps,
    array_of,
    dims_of,
    fold,
    infer,
    ops,
    ov,
    request_of,
    strided_slice,
    tensor_of,
)
from operations import CHAIN_MODE_LIMITS, CHAIN_MODES, check_mode, invocation_for
from slicecheck.steps import Steps, fill_value, steps_of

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
FILL_DIALECTS = ["torch"]
LIMITS = {"views": False, "conversions": False}
MODE_LIMITS = CHAIN_MODE_LIMITS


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


def alone(x: Array, element: str, steps: Steps) -> Any:
    data = ops.parameter(list(x.shape), getattr(ov.Type, element))
    return infer(request_of(after_steps(data, steps), [data]), x, element)


def element_wise(x: Array, element: str, steps: Steps) -> Any:
    """The plugin negates by multiplying floats, which loses bits, so numbers have their bits inverted."""
    data = ops.parameter(list(x.shape), getattr(ov.Type, element))
    invert = ops.logical_not if element == "boolean" else ops.bitwise_not
    return ~infer(request_of(invert(after_steps(invert(data), steps)), [data]), np.asarray(~x), element)


def broadcast(x: Array, element: str, value: Array, mode: str) -> Any:
    dims = np.array(x.shape, "int32")
    if mode == "runtime":
        inputs = [ops.parameter([], getattr(ov.Type, element)), ops.parameter([x.ndim], ov.Type.i32)]
        return infer(request_of(ops.broadcast(*inputs), inputs), value, element, dims)
    node = fold(ops.broadcast(ov.op.Constant(tensor_of(value, element)), dims), [])
    return array_of(node.get_tensor_view(), x.dtype)


PLUGIN: dict[str, Any] = {
    "constant": constant,
    "short-masks": constant,
    "runtime": runtime,
    "resized": resized,
    "transposed": transposed,
    "alone": alone,
    "element-wise": element_wise,
}
FUNCTIONS: dict[str, Any] = {"shape-inference": shape_inference, "shape-node": shape_node, "folded": folded, **PLUGIN}
MODES = list(FUNCTIONS)
SHAPE_MODES = ["shape-inference", "shape-node"]
MODES_BY_OP = {"slice": set(MODES) - set(CHAIN_MODES), "fill": ("folded", "runtime"), "chain": CHAIN_MODES}


def masks_of(args: dict[str, Any], short: bool) -> Masks:
    """The library wants them equally long, so they are padded: to the lists' length, or only to the last 1."""
    masks = [args.get(key, []) for key in MASKS]
    length = max(len(args["begin"]), *map(len, masks))
    if short:
        length = max((at + 1 for mask in masks for at, entry in enumerate(mask) if entry), default=0)
        if not 0 < length < len(args["begin"]):
            raise NotImplementedError("the masks cannot be shorter")
    return {key: (mask + [0] * length)[:length] for key, mask in zip(MASKS, masks)}


def slice_of(args: Case, mode: str) -> tuple[Parameters, Masks]:
    lists = {key: args[key] for key in ("begin", "end", "strides") if key in args}
    if mode == "runtime" and any(not -(2**31) <= number < 2**31 for values in lists.values() for number in values):
        raise NotImplementedError("the CPU plugin converts inputs to int32")
    try:
        parameters = {key: np.array(values, args.get("index_dtype", "int64")) for key, values in lists.items()}
    except OverflowError:
        raise NotImplementedError("an index does not fit its dtype") from None
    return parameters, masks_of(args, short=mode == "short-masks")


def invocation(case: Case) -> Invocation:
    check_mode(case, MODES_BY_OP)
    mode, element = case["mode"], TYPES[case["dtype"]]
    if mode in PLUGIN and case["dtype"] not in PLUGIN_DTYPES:
        raise NotImplementedError("the CPU plugin converts this dtype")
    if mode == "folded" and case["dtype"] in ("float16", "bfloat16"):
        raise NotImplementedError("folding converts this dtype to float32 and back")
    if mode == "element-wise" and case["dtype"].startswith("float"):
        raise NotImplementedError("no element-wise node keeps a float's bits")
    if len(case["shape"]) < {"resized": 1, "transposed": 2}.get(mode, 0):
        raise NotImplementedError("the mode needs more axes")
    if case["op"] == "fill":
        return invocation_for(case, broadcast, element=element, value=fill_value(case), mode=mode)
    if case["op"] == "chain":
        return Invocation(FUNCTIONS[mode], element=element, steps=steps_of(case, lambda args: slice_of(args, mode)))
    parameters, masks = slice_of(case["args"], mode)
    return Invocation(FUNCTIONS[mode], element=element, parameters=parameters, masks=masks)


def slice(case: Case, x: Array) -> Any:
    return invocation(case)(x)


fill = chain = slice


def reproducer(case: Case) -> str:
    return invocation(case).source()
