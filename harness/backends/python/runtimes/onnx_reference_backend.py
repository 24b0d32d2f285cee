"""The onnx package's reference evaluator and shape inference. docs/runtimes.md describes the modes."""

from __future__ import annotations

import importlib
from typing import Any

import numpy as np
import onnx
from invocation import Array, Case, Invocation
from onnx import helper
from onnx.reference import ReferenceEvaluator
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

importlib.import_module("onnx.reference.ops")  # before the fork, since it is slow

FORK_SAFE = True
VERSION = onnx.__version__
DIALECTS = ["onnx"]
DTYPES = [*REAL_DTYPES, "complex64", "complex128"]
LIMITS = {"views": False}


def with_shapes(model: Any) -> Any:
    return onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True, data_prop=True)


def runtime(x: Array, parameters: Parameters) -> Any:
    return ReferenceEvaluator(slice_node(parameters)).run(None, {"x": x, **parameters})[0]


def constant(x: Array, parameters: Parameters) -> Any:
    return ReferenceEvaluator(with_shapes(lone_slice(x, parameters, x.shape))).run(None, {"x": x})[0]


def shape_inference(x: Array, parameters: Parameters) -> Any:
    return inferred_shape(with_shapes(lone_slice(x, parameters, x.shape)))


def symbolic_inference(x: Array, parameters: Parameters) -> Any:
    return inferred_shape(with_shapes(lone_slice(x, parameters, [*symbols(x.ndim)[:1], *x.shape[1:]])))


def shape_node(x: Array, parameters: Parameters) -> Any:
    nodes = [
        slice_node(parameters, "x", "after"),
        helper.make_node("Shape", ["after"], ["shape"]),
        helper.make_node("ConstantOfShape", ["shape"], ["y"]),
    ]
    return inferred_shape(with_shapes(model_of(nodes, [tensor("x", x.dtype, x.shape)], parameters, "float32")))


def data_propagation(x: Array, parameters: Parameters) -> Any:
    """Slices the shape [1, 2, 3, ...] of a tensor, so the inferred dimensions say which elements were taken."""
    nodes = [
        helper.make_node("Shape", ["x"], ["shape"]),
        slice_node(parameters, "shape", "after"),
        helper.make_node("ConstantOfShape", ["after"], ["y"]),
    ]
    model = model_of(nodes, [tensor("x", "float32", range(1, len(x) + 1))], parameters, "float32")
    dims = inferred_shape(with_shapes(model))
    if None in dims:
        raise NotImplementedError("it propagates no value")
    return x[np.array(dims, "int64") - 1]


FUNCTIONS = {
    function.__name__.replace("_", "-"): function
    for function in (runtime, constant, shape_inference, symbolic_inference, shape_node, data_propagation)
}
MODES = list(FUNCTIONS)
SHAPE_MODES = ["shape-inference", "symbolic-inference", "shape-node"]


def invocation(case: Case) -> Invocation:
    function, parameters, shape = FUNCTIONS[case["mode"]], parameters_of(case), case["shape"]
    if function is runtime and len({len(values) for values in parameters.values()}) > 1:
        raise NotImplementedError("the evaluator leaves the lists' lengths to the checker")
    if function is data_propagation and (len(shape) != 1 or shape[0] > 64):
        raise NotImplementedError("only a short list can be a shape")
    return Invocation(function, parameters=parameters)


def slice(case: Case, x: Array) -> Any:
    return invocation(case)(x)


def reproducer(case: Case) -> str:
    return invocation(case).source()
