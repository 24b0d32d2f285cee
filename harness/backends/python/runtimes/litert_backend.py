"""LiteRT's built-in STRIDED_SLICE kernel and its XNNPACK delegate. docs/runtimes.md describes the modes."""

from __future__ import annotations

import functools
import importlib
import math
import re
import struct
from typing import Any

import ml_dtypes  # noqa: F401  (gives NumPy the names of its types)
import numpy as np
from invocation import Array, Case, Invocation
from litert_model import PACKAGE, Model, schema
from tf_arguments import DTYPES as TF_DTYPES
from tf_arguments import LISTS, MASKS, fits_int32, other_shape

litert = importlib.import_module(f"{PACKAGE}.interpreter")

FIELDS = dict(zip(MASKS, ("beginMask", "endMask", "ellipsisMask", "newAxisMask", "shrinkAxisMask")))
PLACEHOLDERS = {field: int.from_bytes(b"MSK%d" % i, "little") for i, field in enumerate(FIELDS.values())}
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
    """An output larger than the input is wrong whatever it holds, and may take gigabytes to make."""
    return np.broadcast_to(np.zeros((), dtype), shape)


def infer(model: Model, interpreter: Any, *inputs: Array) -> Any:
    """The Python API takes and gives 8-bit floats as int8, and cannot always fetch an empty tensor."""
    planned = interpreter.get_output_details()[0]["shape"]
    if math.prod(planned.tolist()) > max([1 << 16, model.largest_constant, *(value.size for value in inputs)]):
        return shape_alone(planned, model.dtypes[-1])
    for number, value in zip(model.graph.inputs, inputs):
        is_float8 = value.itemsize == 1 and value.dtype.kind not in "biu"
        interpreter.set_tensor(number, value.view("int8") if is_float8 else value)
    interpreter.invoke()
    output = interpreter.get_output_details()[0]
    is_empty = not output["shape"].all()
    y = np.zeros(output["shape"], output["dtype"]) if is_empty else np.asarray(interpreter.get_tensor(output["index"]))
    return y.view(model.dtypes[-1]) if y.dtype == "int8" else y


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
LIMITS = {"views": False, **({"max_rank": MAX_RANK} if MAX_RANK else {})}

BUILT_IN = (constant, runtime, resized, data_dependent, folded, shape_node, shape_inference)
FUNCTIONS: dict[str, Any] = {
    f.__name__.replace("_", "-"): f for f in (*BUILT_IN, xnnpack, xnnpack_resized, xnnpack_between)
}
MODES = list(FUNCTIONS)
SHAPE_MODES = ["shape-node", "shape-inference"]


def invocation(case: Case) -> Invocation:
    args = {"strides": [1] * len(case["args"]["begin"]), **case["args"]}
    lists = [args[key] for key in LISTS]
    if not all(map(fits_int32, (*lists, case["shape"], [args.get(key, 0) for key in MASKS]))):
        raise NotImplementedError("its indices, masks and dimensions have 32 bits")
    new_axes = args.get("new_axis_mask", 0) & ~args.get("ellipsis_mask", 0) & ((1 << len(args["begin"])) - 1)
    if MAX_RANK and len(case["shape"]) + bin(new_axes).count("1") > MAX_RANK:
        raise NotImplementedError(f"it takes {MAX_RANK} axes, new ones included")
    if case["mode"].startswith("xnnpack") and case["dtype"] not in XNNPACK_DTYPES:
        raise NotImplementedError("XNNPACK lacks the dtype")
    masks = {field: args[key] for key, field in FIELDS.items() if args.get(key)}
    return Invocation(FUNCTIONS[case["mode"]], lists=lists, masks=masks)


def slice(case: Case, x: Array) -> Any:
    try:
        return invocation(case)(x)
    except RuntimeError as error:
        if "stride value INT32_MIN is not supported" in str(error):
            raise NotImplementedError("it takes no stride of -2^31") from error
        raise


def reproducer(case: Case) -> str:
    return invocation(case).source()
