"""ONNX Runtime's CPU provider, its graph optimiser and its shape inference. docs/runtimes.md describes the modes."""

from __future__ import annotations

import ctypes
import functools
import importlib.util
import os
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime as ort
from invocation import Array, Case, Invocation
from onnx import TensorProto, helper
from onnx_graphs import (
    REAL_DTYPES,
    Parameters,
    inferred_shape,
    lone_slice,
    model_of,
    parameters_of,
    slice_node,
    symbols,
    tensor,
)

HAS_SHAPE_TOOL = all(map(importlib.util.find_spec, ("sympy", "packaging")))
if HAS_SHAPE_TOOL:
    importlib.import_module("onnxruntime.tools.symbolic_shape_infer")  # before the fork, since it is slow

FORK_SAFE = True
VERSION = ort.__version__
DIALECTS = ["onnx"]
DTYPES = REAL_DTYPES
LIMITS = {"views": False}


def session_of(model: Any, optimise: bool) -> Any:
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    if not optimise:
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    return ort.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"], enable_fallback=False)


def infer(session: Any, dtype: Any, **inputs: Array) -> Any:
    return session.run(None, inputs)[0]


def infer_bfloat16(session: Any, dtype: Any, **inputs: Array) -> Any:
    """run() knows only NumPy's own types."""
    values = {
        name: ort.OrtValue.ortvalue_from_numpy_with_onnx_type(array.view("uint16"), TensorProto.BFLOAT16)
        if array.dtype.name == "bfloat16"
        else ort.OrtValue.ortvalue_from_numpy(array)
        for name, array in inputs.items()
    }
    y = session.run_with_ort_values(None, values)[0]
    if y.element_type() != TensorProto.BFLOAT16:
        return y.numpy()
    size = y.tensor_size_in_bytes()
    return np.frombuffer(ctypes.string_at(y.data_ptr(), size) if size else b"", dtype).reshape(y.shape())


@functools.cache
def general_session(dtype: Any, rank: int, names: tuple[str, ...], index_dtype: Any) -> Any:
    inputs = [tensor("x", dtype, symbols(rank)), *(tensor(name, index_dtype, [None]) for name in names)]
    return session_of(model_of([slice_node(names)], inputs, {}, dtype), optimise=False)


def runtime(x: Array, parameters: Parameters, infer: Any) -> Any:
    session = general_session(x.dtype, x.ndim, tuple(parameters), parameters["starts"].dtype)
    return infer(session, x.dtype, x=x, **parameters)


def constant(x: Array, parameters: Parameters, infer: Any) -> Any:
    return infer(session_of(lone_slice(x, parameters, x.shape), optimise=False), x.dtype, x=x)


def optimised(x: Array, parameters: Parameters, infer: Any) -> Any:
    nodes = [
        helper.make_node("Identity", ["x"], ["before"]),
        slice_node(parameters, "before", "after"),
        helper.make_node("Unsqueeze", ["after", "front"], ["y"]),
    ]
    model = model_of(nodes, [tensor("x", x.dtype, x.shape)], {**parameters, "front": np.array([0])}, x.dtype)
    return infer(session_of(model, optimise=True), x.dtype, x=x)[0, ...]


def transposed(x: Array, parameters: Parameters, infer: Any) -> Any:
    order = list(range(x.ndim))[::-1]
    nodes = [
        helper.make_node("Transpose", ["x"], ["before"], perm=order),
        slice_node(parameters, "before", "after"),
        helper.make_node("Transpose", ["after"], ["y"], perm=order),
    ]
    model = model_of(nodes, [tensor("x", x.dtype, x.T.shape)], parameters, x.dtype)
    return infer(session_of(model, optimise=True), x.dtype, x=x.T.copy()).T


def resized(x: Array, parameters: Parameters, infer: Any) -> Any:
    session = session_of(lone_slice(x, parameters, symbols(x.ndim)), optimise=True)
    infer(session, x.dtype, x=np.zeros([dim % 3 + 1 for dim in x.shape], x.dtype))
    return infer(session, x.dtype, x=x)


def data_dependent(x: Array, parameters: Parameters, infer: Any) -> Any:
    nodes = [helper.make_node("Reshape", ["x", "shape"], ["before"], allowzero=1), slice_node(parameters, "before")]
    model = model_of(nodes, [tensor("x", x.dtype, [None]), tensor("shape", "int64", [None])], parameters, x.dtype)
    return infer(session_of(model, optimise=True), x.dtype, x=x.ravel(), shape=np.array(x.shape, "int64"))


def folded(x: Array, parameters: Parameters, infer: Any) -> Any:
    model = model_of([slice_node(parameters)], [], {**parameters, "x": x}, x.dtype)
    return infer(session_of(model, optimise=True), x.dtype)


def shape_node(x: Array, parameters: Parameters, infer: Any) -> Any:
    nodes = [slice_node(parameters, "x", "after"), helper.make_node("Shape", ["after"], ["y"])]
    model = model_of(nodes, [tensor("x", x.dtype, x.shape)], parameters, "int64")
    return infer(session_of(model, optimise=True), x.dtype, x=x).tolist()


def shape_inference(x: Array, parameters: Parameters) -> Any:
    shape = session_of(lone_slice(x, parameters, x.shape), optimise=False).get_outputs()[0].shape
    if x.ndim > 0 and not shape:
        raise NotImplementedError("it infers no rank")
    return [dim if isinstance(dim, int) else None for dim in shape]


def shape_tool(x: Array, parameters: Parameters) -> Any:
    from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference

    return inferred_shape(SymbolicShapeInference.infer_shapes(lone_slice(x, parameters, x.shape)))


RUNNING = (runtime, constant, optimised, transposed, resized, data_dependent, folded, shape_node)
FUNCTIONS: dict[str, Any] = {f.__name__.replace("_", "-"): f for f in (*RUNNING, shape_inference, shape_tool)}
MODES = list(FUNCTIONS)
SHAPE_MODES = ["shape-node", "shape-inference", "shape-tool"]


def invocation(case: Case) -> Invocation:
    function, parameters = FUNCTIONS[case["mode"]], parameters_of(case)
    if function is transposed and len(case["shape"]) < 2:
        raise NotImplementedError("a transposition needs two axes")
    if function is shape_tool and not HAS_SHAPE_TOOL:
        raise NotImplementedError("the symbolic shape inference tool needs sympy and packaging")
    if function not in RUNNING:
        return Invocation(function, parameters=parameters)
    return Invocation(function, parameters=parameters, infer=infer_bfloat16 if case["dtype"] == "bfloat16" else infer)


def slice(case: Case, x: Array) -> Any:
    return invocation(case)(x)


def reproducer(case: Case) -> str:
    return invocation(case).source()
