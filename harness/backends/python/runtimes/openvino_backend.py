"""OpenVINO's StridedSlice-1: the CPU plugin, constant folding and shape inference. See docs/runtimes.md."""

from __future__ import annotations

import contextlib
from typing import Any

import numpy as np
from invocation import Array, Case, Invocation
from openvino_graphs import (
    Masks,
    NodeFactory,
    Parameters,
    Part,
    after_steps,
    array_of,
    dims_of,
    execute,
    fold,
    infer,
    ops,
    ov,
    parameter,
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


def constant(x: Array, element: str, parameters: Parameters, masks: Masks) -> Part:
    data = parameter(x.shape, element)
    node = strided_slice(data, parameters, masks)
    return Part(node, [data], [[tensor_of(x, element)]], lambda y: array_of(y, x.dtype))


def runtime(x: Array, element: str, parameters: Parameters, masks: Masks) -> Part:
    inputs = [parameter(x.shape, element), *(ops.parameter(list(v.shape), v.dtype) for v in parameters.values())]
    node = NodeFactory("opset1").create("StridedSlice", inputs, masks)
    tensors = [tensor_of(x, element), *map(ov.Tensor, parameters.values())]
    return Part(node, inputs, [tensors], lambda y: array_of(y, x.dtype))


def resized(x: Array, element: str, parameters: Parameters, masks: Masks) -> Part:
    data, shape = parameter([-1], element), parameter([x.ndim], "i32")
    node = strided_slice(ops.reshape(data, shape, False), parameters, masks)
    arrays = (np.concatenate([x, x]), x)
    calls = [[tensor_of(array.ravel(), element), ov.Tensor(np.array(array.shape, "int32"))] for array in arrays]
    return Part(node, [data, shape], calls, lambda y: array_of(y, x.dtype))


def transposed(x: Array, element: str, parameters: Parameters, masks: Masks) -> Part:
    data = parameter(x.T.shape, element)
    node = strided_slice(ops.transpose(data, np.arange(x.ndim)[::-1].copy()), parameters, masks)
    after = ops.unsqueeze(node, np.array([0]))
    return Part(after, [data], [[tensor_of(x.T, element)]], lambda y: array_of(y, x.dtype)[0, ...])


def folded(x: Array, element: str, parameters: Parameters, masks: Masks) -> Any:
    node = fold(strided_slice(ov.op.Constant(tensor_of(x, element)), parameters, masks), [])
    return array_of(node.get_tensor_view(), x.dtype)


def shape_inference(x: Array, element: str, parameters: Parameters, masks: Masks) -> Any:
    return dims_of(strided_slice(parameter(x.shape, element), parameters, masks))


def shape_node(x: Array, element: str, parameters: Parameters, masks: Masks) -> Any:
    data = parameter(x.shape, element)
    return fold(ops.shape_of(strided_slice(data, parameters, masks)), [data]).get_data().tolist()


def alone(x: Array, element: str, steps: Steps) -> Part:
    data = parameter(x.shape, element)
    return Part(after_steps(data, steps), [data], [[tensor_of(x, element)]], lambda y: array_of(y, x.dtype))


def element_wise(x: Array, element: str, steps: Steps) -> Part:
    """The plugin negates by multiplying floats, which loses bits, so numbers have their bits inverted."""
    data, invert = parameter(x.shape, element), ops.logical_not if element == "boolean" else ops.bitwise_not
    node = invert(after_steps(invert(data), steps))
    return Part(node, [data], [[tensor_of(np.asarray(~x), element)]], lambda y: ~array_of(y, x.dtype))


def broadcast(x: Array, element: str, value: Array, mode: str) -> Any:
    dims = np.array(x.shape, "int32")
    if mode == "runtime":
        inputs = [parameter([], element), parameter([x.ndim], "i32")]
        tensors = [tensor_of(value, element), ov.Tensor(dims)]
        return infer([Part(ops.broadcast(*inputs), inputs, [tensors], lambda y: array_of(y, x.dtype))])[0]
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
        arguments: Case = {"steps": steps_of(case, lambda args: slice_of(args, mode))}
    else:
        arguments = dict(zip(("parameters", "masks"), slice_of(case["args"], mode)))
    if mode in PLUGIN:
        return Invocation(execute, build=PLUGIN[mode], element=element, **arguments)
    return Invocation(FUNCTIONS[mode], element=element, **arguments)


def slice(case: Case, x: Array) -> Any:
    return invocation(case)(x)


fill = chain = slice


def may_crash(case: Case) -> bool:
    """These have known faults that would end a whole batch, so they run singly."""
    shrinks, new_axes, ellipses = (
        sum(case["args"].get(f"{key}_mask", [])) for key in ("shrink_axis", "new_axis", "ellipsis")
    )
    if shrinks and (new_axes or shrinks == len(case["shape"])):
        return True
    return bool(ellipses) and case["mode"] == "short-masks"


def run_batch(calls: list[tuple[Case, list[Array]]]) -> list[Any]:
    parts = {}
    for at, (case, (x,)) in enumerate(calls):
        with contextlib.suppress(Exception):
            if case["mode"] in PLUGIN and not may_crash(case):
                arguments = invocation(case).arguments
                parts[at] = arguments.pop("build")(x, **arguments)
    results = dict(zip(parts, infer(list(parts.values())))) if parts else {}
    return [results.get(at) for at in range(len(calls))]


def reproducer(case: Case) -> str:
    return invocation(case).source()
