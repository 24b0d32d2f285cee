"""TensorFlow's CPU kernel, its graph optimiser and its shape inference. docs/runtimes.md describes the modes."""

from __future__ import annotations

from typing import Any

import numpy as np
import tf_arguments
import tf_graphs
import tf_operations
from invocation import Array, Case, Invocation
from operations import CHAIN_MODE_LIMITS, CHAIN_MODES, check_mode
from tf_arguments import LISTS, other_shape
from tf_graphs import (
    arguments_of,
    call,
    check_foldable,
    constant,
    fetch,
    graph_constant,
    run,
    strided_slice,
    tf,
    traced,
)

FORK_SAFE = True
COMPILES = True
VERSION = tf_graphs.VERSION
DIALECTS = ["tf"]
DTYPES = tf_arguments.DTYPES
FILL_DIALECTS = ["torch"]
LIMITS = {"views": False, "max_rank": 8, "conversions": False}
MODE_LIMITS = CHAIN_MODE_LIMITS

MAX_PARTS = 8


def eager(x: Array, **args: Any) -> Any:
    return fetch(strided_slice(tf.constant(x), **args))


def slice_by_inputs(x: Any, *lists: Any, **args: Any) -> Any:
    return strided_slice(x, **dict(zip(LISTS, lists)), **args)


def runtime(x: Array, **args: Any) -> Any:
    lists = [np.array(args.pop(key), args["index_dtype"]) for key in LISTS if key in args]
    return call(slice_by_inputs, x, *lists, **args)


def symbolic(x: Array, **args: Any) -> Any:
    return fetch(traced(strided_slice, ((None,) * x.ndim, x.dtype), **args)(tf.constant(x)))


def resized(x: Array, **args: Any) -> Any:
    symbolic(np.zeros(other_shape(x.shape), x.dtype), **args)
    return symbolic(x, **args)


def slice_reshaped(flat: Any, shape: Any, **args: Any) -> Any:
    return strided_slice(tf.reshape(flat, shape), **args)


def data_dependent(x: Array, **args: Any) -> Any:
    function = traced(slice_reshaped, ((None,), x.dtype), ((None,), "int64"), **args)
    return fetch(function(tf.constant(x.ravel()), tf.constant(x.shape, "int64")))


def slice_stacked(*parts: Any, **args: Any) -> Any:
    return tf.expand_dims(strided_slice(tf.stack(parts), **args), 0)


def stacked(x: Array, **args: Any) -> Any:
    """The optimiser turns a slice of a stack into one of its parts."""
    if x.ndim == 0 or not 0 < len(x) <= MAX_PARTS:
        raise NotImplementedError(f"a stack has 1 to {MAX_PARTS} parts")
    return call(slice_stacked, *(x[i, ...] for i in range(len(x))), **args)[0, ...]


def folded(x: Array, **args: Any) -> Any:
    check_foldable(x)
    return fetch(tf.function(lambda: strided_slice(graph_constant(x), **args), autograph=False)())


def shape_of_slice(x: Any, **args: Any) -> Any:
    return tf.raw_ops.Shape(input=strided_slice(x, **args), out_type=tf.int64)


def shape_node(x: Array, **args: Any) -> Any:
    return call(shape_of_slice, x, **args).tolist()


def shape_inference(x: Array, **args: Any) -> Any:
    return traced(strided_slice, (x.shape, x.dtype), **args).output_shapes.as_list()


def symbolic_inference(x: Array, **args: Any) -> Any:
    return traced(strided_slice, ((None,) * x.ndim, x.dtype), **args).output_shapes.as_list()


def shaped_by_slice(ruler: Any, **args: Any) -> Any:
    dims = strided_slice(tf.raw_ops.Shape(input=ruler), **args)
    if dims.shape.rank != 1:
        raise NotImplementedError("a shape has one axis")
    return tf.raw_ops.Shape(input=tf.raw_ops.Fill(dims=dims, value=False))


def shape_vector(x: Array, **args: Any) -> Any:
    """Shape inference slices shapes with code of its own. Side i of the ruler is i, so the result says what it took."""
    if x.ndim != 1 or len(x) > MAX_PARTS:
        raise NotImplementedError(f"a shape has one axis of at most {MAX_PARTS} dimensions")
    function = traced(shaped_by_slice, ((None, *range(1, len(x)))[: len(x)], "bool"), **args)
    return x[fetch(function(tf.zeros(tf.range(len(x)), "bool")))]


RUNNING = (eager, constant, runtime, symbolic, resized, data_dependent, stacked, folded, shape_vector)
FUNCTIONS: dict[str, Any] = {
    f.__name__.replace("_", "-"): f for f in (*RUNNING, shape_node, shape_inference, symbolic_inference)
}
MODES = [*FUNCTIONS, *CHAIN_MODES, "variable"]
SHAPE_MODES = list(FUNCTIONS)[len(RUNNING) :]
MODES_BY_OP: dict[str, Any] = {
    "slice": FUNCTIONS,
    "fill": ("eager", "constant", "symbolic"),
    "assign": ("eager", "constant", "symbolic", "variable"),
    "gradient": ("eager", "constant", "symbolic"),
    "chain": CHAIN_MODES,
}


def invocation(case: Case) -> Invocation:
    check_mode(case, MODES_BY_OP)
    if case["op"] != "slice":
        return tf_operations.invocation(case)
    return Invocation(FUNCTIONS[case["mode"]], **arguments_of(case["args"]))


def slice(case: Case, *arrays: Array) -> Any:
    return run(invocation(case), arrays, {} if case["op"] == "slice" else tf_operations.REFUSALS)


fill = assign = gradient = chain = slice


def reproducer(case: Case) -> str:
    return invocation(case).source()
