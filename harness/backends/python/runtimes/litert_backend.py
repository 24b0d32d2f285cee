"""LiteRT's built-in kernels and its XNNPACK delegate. docs/runtimes.md describes the modes."""

from __future__ import annotations

import functools
import importlib
import re
import struct
from typing import Any

import numpy as np
from invocation import Array, Case, Invocation
from litert_graphs import add_constant_slice, add_slice, add_steps, infer, infer_optimised, loaded, prepared
from litert_model import PACKAGE, Model, schema
from operations import CHAIN_MODE_LIMITS, CHAIN_MODES, check_mode, invocation_for, run
from slicecheck.steps import Steps, fill_value, steps_of
from tf_arguments import DTYPES as TF_DTYPES
from tf_arguments import LISTS, MASKS, fits_int32, other_shape

FIELDS = dict(zip(MASKS, ("beginMask", "endMask", "ellipsisMask", "newAxisMask", "shrinkAxisMask")))
TOO_WIDE = "its indices, masks and dimensions have 32 bits"
PLACEHOLDERS = {field: int.from_bytes(b"MSK%d" % i, "little") for i, field in enumerate(FIELDS.values())}


def infer_resized(model: Model, interpreter: Any, x: Array) -> Any:
    interpreter.resize_tensor_input(0, x.shape)
    interpreter.allocate_tensors()
    return infer(model, interpreter, x)


def lone_slice(x: Array, args: dict[str, Any], shape: Any = None, **fields: Any) -> Model:
    model = Model()
    add_constant_slice(model, model.input(x, **fields), x.dtype, args, shape)
    return model


def constant(x: Array, **args: Any) -> Any:
    model = lone_slice(x, args)
    return infer(model, prepared(model), x)


@functools.cache
def general_model(dtype: Any) -> tuple[Model, bytes]:
    """Writing a model costs more than running it, so this one is written once, with a placeholder for each mask."""
    model = Model()
    x, *lists = (model.input(np.zeros(1, kind)) for kind in (dtype, "int32", "int32", "int32"))
    add_slice(model, x, lists, PLACEHOLDERS, model.tensor(dtype))
    return model, model.content()


def runtime(x: Array, **args: Any) -> Any:
    model, content = general_model(x.dtype)
    parts = {struct.pack("<i", PLACEHOLDERS[key]): struct.pack("<i", args["masks"].get(key, 0)) for key in PLACEHOLDERS}
    interpreter = loaded(re.sub(b"|".join(parts), lambda match: parts[match[0]], content))
    inputs = [x, *(np.array(values, "int32") for values in args["lists"])]
    for number, value in zip(model.graph.inputs, inputs):
        interpreter.resize_tensor_input(number, value.shape)
    interpreter.allocate_tensors()
    return infer(model, interpreter, *inputs)


def resized(x: Array, **args: Any) -> Any:
    first = np.zeros(other_shape(x.shape), x.dtype)
    model = lone_slice(first, args, shapeSignature=[-1] * x.ndim)
    interpreter = prepared(model)
    infer(model, interpreter, first)
    return infer_resized(model, interpreter, x)


def data_dependent(x: Array, **args: Any) -> Any:
    model, shape = Model(), np.array(x.shape, "int32")
    before = model.node("RESHAPE", [model.input(x.ravel()), model.input(shape)], model.tensor(x.dtype))
    add_constant_slice(model, before, x.dtype, args)
    return infer(model, prepared(model), x.ravel(), shape)


def folded(x: Array, **args: Any) -> Any:
    model = Model()
    add_constant_slice(model, model.constant(x), x.dtype, args)
    return infer(model, prepared(model))


def shape_node(x: Array, **args: Any) -> Any:
    model = lone_slice(x, args)
    after, shape = len(model.dtypes) - 1, model.tensor(np.dtype("int32"))
    model.node("SHAPE", [after], shape, "ShapeOptions", outType=schema.TensorType.INT32)
    return infer(model, prepared(model), x).tolist()


def shape_inference(x: Array, **args: Any) -> Any:
    return prepared(lone_slice(x, args)).get_output_details()[0]["shape"].tolist()


def delegated(model: Model) -> Any:
    """XNNPACK reads the shapes that a converter would have written, so its models have the built-in kernel's."""
    interpreter = prepared(model, "BUILTIN")
    nodes = interpreter._get_ops_details()
    if not any(node["op_name"] == "DELEGATE" and model.graph.inputs[0] in node["inputs"] for node in nodes):
        raise NotImplementedError("XNNPACK leaves it to the built-in kernel")
    return interpreter


def xnnpack(x: Array, **args: Any) -> Any:
    model = lone_slice(x, args, shape_inference(x, **args))
    return infer(model, delegated(model), x)


def xnnpack_resized(x: Array, **args: Any) -> Any:
    first = np.zeros(other_shape(x.shape), x.dtype)
    model = lone_slice(first, args, shape_inference(first, **args), shapeSignature=[-1] * x.ndim)
    interpreter = delegated(model)
    infer(model, interpreter, first)
    return infer_resized(model, interpreter, x)


def xnnpack_between(x: Array, **args: Any) -> Any:
    shape = shape_inference(x, **args)
    delegated(lone_slice(x, args, shape))
    if x.size == 0 or 0 in shape or x.ndim == 0:
        raise NotImplementedError("the transpositions need elements and axes")
    model = Model()
    order = model.constant(np.arange(x.ndim, dtype="int32")[::-1])
    before = model.node("TRANSPOSE", [model.input(x.T), order], model.tensor(x.dtype, x.shape))
    after = add_constant_slice(model, before, x.dtype, args, shape)
    model.node("TRANSPOSE", [after, order], model.tensor(x.dtype, shape[::-1]))
    return infer(model, delegated(model), x.T.copy()).T


def alone(x: Array, steps: Steps) -> Any:
    model = Model()
    add_steps(model, model.input(x), x.dtype, steps)
    return infer_optimised(model, x)


def element_wise(x: Array, steps: Steps) -> Any:
    """XNNPACK's negation loses a zero's sign, so the nodes take the maximum of a tensor and itself."""
    if x.dtype.kind == "f" and ((x != 0) & (abs(x) < np.finfo(x.dtype).tiny)).any():
        raise NotImplementedError("XNNPACK's arithmetic flushes subnormals")
    model = Model()
    before = model.node("MAXIMUM", [model.input(x)] * 2, model.tensor(x.dtype))
    model.node("MAXIMUM", [add_steps(model, before, x.dtype, steps)] * 2, model.tensor(x.dtype))
    return infer_optimised(model, x)


def infer_node(op: str, like: Array, arrays: list[Array], constants: list[int]) -> Any:
    model = Model()
    model.most_elements = like.size
    tensors = [model.constant(array) if i in constants else model.input(array) for i, array in enumerate(arrays)]
    model.node(op, tensors, model.tensor(like.dtype))
    return infer(model, prepared(model), *(array for i, array in enumerate(arrays) if i not in constants))


def filled(x: Array, value: Array, mode: str) -> Any:
    constants = {"runtime": [], "constant": [0], "folded": [0, 1]}[mode]
    return infer_node("FILL", x, [np.array(x.shape, "int32"), value], constants)


def updated(x: Array, value: Array, starts: Array, mode: str) -> Any:
    return infer_node("DYNAMIC_UPDATE_SLICE", x, [x, value, starts], [2] if mode == "constant" else [])


def takes(dtype: str, rank: int) -> bool:
    """The kernel states its limits in its errors, and they differ between releases."""
    if not hasattr(schema.TensorType, dtype.upper()):
        return False
    try:
        constant(np.zeros([1] * rank, dtype), lists=[[0], [1], [1]], masks={})
    except RuntimeError as error:
        return not any(words in str(error) for words in ("not supported by StridedSlice", "only supports"))
    return True


def xnnpack_takes(dtype: str) -> bool:
    try:
        xnnpack(np.zeros(2, dtype), lists=[[0], [1], [1]], masks={})
    except NotImplementedError:
        return False
    return True


FORK_SAFE = True
VERSION = importlib.import_module(PACKAGE.partition(".")[0]).__version__
DIALECTS = ["tf"]
DTYPES = [dtype for dtype in TF_DTYPES if takes(dtype, 1)]
XNNPACK_DTYPES = list(filter(xnnpack_takes, DTYPES))
MAX_RANK = None if takes("float32", 6) else 5
FILL_DIALECTS = ["torch"]
ASSIGN_DIALECTS = ["stablehlo"]
LIMITS = {"views": False, "conversions": False, **({"max_rank": MAX_RANK} if MAX_RANK else {})}
MODE_LIMITS = CHAIN_MODE_LIMITS
REFUSALS = {"stride value INT32_MIN is not supported": "it takes no stride of -2^31"}
LACKS = (
    "not supported",
    "only supports",
    "Unsupported",
    "is_supported_type",
    "MaxDimensionCount",
    "failed to delegate",
)
OTHER_REFUSALS = {**REFUSALS, **dict.fromkeys(LACKS, "a kernel lacks the dtype or the rank")}

BUILT_IN = (constant, runtime, resized, data_dependent, folded, shape_node, shape_inference)
FUNCTIONS: dict[str, Any] = {
    f.__name__.replace("_", "-"): f for f in (*BUILT_IN, xnnpack, xnnpack_resized, xnnpack_between, alone, element_wise)
}
MODES = list(FUNCTIONS)
SHAPE_MODES = ["shape-node", "shape-inference"]
MODES_BY_OP = {
    "slice": set(MODES) - set(CHAIN_MODES),
    "fill": ("constant", "runtime", "folded"),
    "assign": ("constant", "runtime"),
    "chain": CHAIN_MODES,
}


def slice_of(given: Case) -> dict[str, Any]:
    args = {"strides": [1] * len(given["begin"]), **given}
    lists = [args[key] for key in LISTS]
    if not all(map(fits_int32, (*lists, [args.get(key, 0) for key in MASKS]))):
        raise NotImplementedError(TOO_WIDE)
    return {"lists": lists, "masks": {field: args[key] for key, field in FIELDS.items() if args.get(key)}}


def invocation(case: Case) -> Invocation:
    check_mode(case, MODES_BY_OP)
    op, mode, args = case["op"], case["mode"], case["args"]
    if not fits_int32([*case["shape"], *args.get("start_indices", [])]):
        raise NotImplementedError(TOO_WIDE)
    if op == "fill":
        return invocation_for(case, filled, value=fill_value(case), mode=mode)
    if op == "assign":
        return Invocation(updated, starts=np.array(args["start_indices"], "int32"), mode=mode)
    if op == "chain":
        if mode == "element-wise" and case["dtype"] not in ("int8", "uint8", "int16", "int32", "int64", "float32"):
            raise NotImplementedError("MAXIMUM lacks the dtype")
        return Invocation(FUNCTIONS[mode], steps=steps_of(case, slice_of))
    arguments = slice_of(args)
    new_axes = args.get("new_axis_mask", 0) & ~args.get("ellipsis_mask", 0) & ((1 << len(args["begin"])) - 1)
    if MAX_RANK and len(case["shape"]) + bin(new_axes).count("1") > MAX_RANK:
        raise NotImplementedError(f"it takes {MAX_RANK} axes, new ones included")
    if mode.startswith("xnnpack") and case["dtype"] not in XNNPACK_DTYPES:
        raise NotImplementedError("XNNPACK lacks the dtype")
    return Invocation(FUNCTIONS[mode], **arguments)


def slice(case: Case, *arrays: Array) -> Any:
    return run(invocation(case), arrays, REFUSALS if case["op"] == "slice" else OTHER_REFUSALS)


fill = assign = chain = slice


def reproducer(case: Case) -> str:
    return invocation(case).source()
