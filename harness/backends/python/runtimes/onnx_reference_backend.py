"""The onnx package's reference evaluator and shape inference. docs/runtimes.md describes the modes."""

from __future__ import annotations

import importlib
from typing import Any

import numpy as np
import onnx
from invocation import Array, Case, Invocation
from onnx.reference import ReferenceEvaluator
from operations import check_mode, invocation_for
from slicecheck.onnx import REAL_DTYPES, Graph, inferred_shape, lone_model, onnx_steps, slice_node, symbols, tensor
from slicecheck.steps import Steps

importlib.import_module("onnx.reference.ops")  # before the fork, since it is slow

FORK_SAFE = True
VERSION = onnx.__version__
DIALECTS = ["onnx"]
DTYPES = [*REAL_DTYPES, "complex64", "complex128"]
FILL_DIALECTS = ["torch"]
LIMITS = {"views": False, "conversions": False}


def with_shapes(model: Any) -> Any:
    return onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True, data_prop=True)


def runtime(x: Array, steps: Steps) -> Any:
    ((_, parameters),) = steps
    return ReferenceEvaluator(slice_node(parameters)).run(None, {"x": x, **parameters})[0]


def constant(x: Array, steps: Steps) -> Any:
    return ReferenceEvaluator(with_shapes(lone_model(x, steps, x.shape))).run(None, {"x": x})[0]


def shape_inference(x: Array, steps: Steps) -> Any:
    return inferred_shape(with_shapes(lone_model(x, steps, x.shape)))


def symbolic_inference(x: Array, steps: Steps) -> Any:
    return inferred_shape(with_shapes(lone_model(x, steps, [*symbols(x.ndim)[:1], *x.shape[1:]])))


def shape_node(x: Array, steps: Steps) -> Any:
    graph = Graph()
    graph.node("ConstantOfShape", graph.node("Shape", graph.steps("x", steps)))
    return inferred_shape(with_shapes(graph.model("float32", tensor("x", x.dtype, x.shape))))


def data_propagation(x: Array, steps: Steps) -> Any:
    """Slices the shape [1, 2, 3, ...] of a tensor, so the inferred dimensions say which elements were taken."""
    graph = Graph()
    graph.node("ConstantOfShape", graph.steps(graph.node("Shape", "x"), steps))
    dims = inferred_shape(with_shapes(graph.model("float32", tensor("x", "float32", range(1, len(x) + 1)))))
    if None in dims:
        raise NotImplementedError("it propagates no value")
    return x[np.array(dims, "int64") - 1]


FUNCTIONS = {
    function.__name__.replace("_", "-"): function
    for function in (runtime, constant, shape_inference, symbolic_inference, shape_node, data_propagation)
}
MODES = list(FUNCTIONS)
SHAPE_MODES = ["shape-inference", "symbolic-inference", "shape-node"]
MODES_BY_OP = {"slice": MODES, "fill": ["constant"], "chain": ["constant", "shape-inference"]}


def invocation(case: Case) -> Invocation:
    check_mode(case, MODES_BY_OP)
    function, steps, shape = FUNCTIONS[case["mode"]], onnx_steps(case), case["shape"]
    if function is runtime and len({len(values) for values in steps[0][1].values()}) > 1:
        raise NotImplementedError("the evaluator leaves the lists' lengths to the checker")
    if function is data_propagation and (len(shape) != 1 or shape[0] > 64):
        raise NotImplementedError("only a short list can be a shape")
    return invocation_for(case, function, steps=steps)


def slice(case: Case, x: Array) -> Any:
    return invocation(case)(x)


fill = chain = slice


def reproducer(case: Case) -> str:
    return invocation(case).source()
