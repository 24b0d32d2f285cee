"""TensorFlow's graphs, compiled by XLA for the CPU. docs/runtimes.md describes the modes."""

from __future__ import annotations

from typing import Any

import numpy as np
import tf_arguments
import tf_graphs
import tf_operations
from invocation import Array, Case, Invocation
from operations import CHAIN_MODE_LIMITS, CHAIN_MODES, check_mode
from slicecheck.steps import steps_of
from tf_graphs import arguments_of, call, check_foldable, constant, fetch, graph_constant, run, strided_slice, tf

# isort: split
from tensorflow.compiler.tf2xla.python import xla

FORK_SAFE = True
COMPILES = True
VERSION = tf_graphs.VERSION
DIALECTS = ["tf"]
DTYPES = tf_arguments.DTYPES
FILL_DIALECTS = ["torch"]
ASSIGN_DIALECTS = CHAIN_DIALECTS = ["tf", "stablehlo"]
LIMITS = {"views": False, "conversions": False}
MODE_LIMITS = CHAIN_MODE_LIMITS

# How the compiler says that it lacks something.
REFUSALS = {
    "Strides have to be one when inputs are not constant": "run-time bounds need strides of 1",
    "XLA has not implemented dynamic sized slice with non-trival stride": "a dynamic dimension needs a stride of 1",
    "has to be int32 when indices to slice op are dynamic": "a dynamic dimension needs int32 indices",
}
UPDATE_REFUSALS = {
    "Strides != 1 or -1 are not yet implemented": "an assignment needs strides of 1 or -1",
    "Automatic broadcasting not yet implemented": "an assignment does not broadcast",
}


def slice_between(front: Any, back: Any, **args: Any) -> Any:
    before = tf.reverse(tf.concat([front, back], 0), list(range(front.shape.rank)))
    return tf.expand_dims(strided_slice(before, **args), 0)


def between(x: Array, **args: Any) -> Any:
    """The simplifier moves a slice through reversals and concatenations."""
    if not 1 <= x.ndim <= 8 or x.dtype.name.startswith("float8"):
        raise NotImplementedError("a reversal needs 1 to 8 axes, and takes no 8-bit float")
    return call(slice_between, *np.array_split(np.flip(x), 2), **args)[0, ...]


def folded(x: Array, jit_compile: bool, **args: Any) -> Any:
    """TensorFlow has no kernel for XLA's own slice, here of the whole input, so it leaves the folding to XLA."""
    check_foldable(x)

    def body() -> Any:
        whole = xla.dynamic_slice(graph_constant(x), np.zeros(x.ndim, "int32"), np.array(x.shape, "int32"))
        return strided_slice(whole, **args)

    return fetch(tf.function(body, autograph=False, jit_compile=jit_compile)())


def slice_by_unknown_bounds(x: Any, begin: Any, end: Any, **args: Any) -> Any:
    """XLA compiles a function again for each value of an argument. It cannot do so for a random one, here always 0."""
    zero = tf.random.uniform([], 0, 1, args["index_dtype"])
    begin, end = (tf.constant(bounds, zero.dtype) + zero for bounds in (begin, end))
    return strided_slice(x, begin=begin, end=end, **args)


def runtime(x: Array, **args: Any) -> Any:
    return call(slice_by_unknown_bounds, x, **args)


def slice_of_dynamic_dim(padded: Any, dim: Any, **args: Any) -> Any:
    y = strided_slice(xla.set_dynamic_dimension_size(padded, 0, dim), **args)
    return y, tf.raw_ops.Shape(input=y)


def with_dynamic_dim(x: Array, **args: Any) -> Any:
    """The first dimension is known only to be at most a bound, as it is after tf.boolean_mask or tf.unique."""
    if x.ndim == 0 or x.size == 0 and len(x) > 0:
        raise NotImplementedError("a dynamic dimension needs an axis with elements")
    padded = np.concatenate([x, np.zeros([2, *x.shape[1:]], x.dtype)])
    return call(slice_of_dynamic_dim, padded, np.array(len(x), "int32"), **args)


def data_dependent(x: Array, **args: Any) -> Any:
    return with_dynamic_dim(x, **args)[0]


def shape_node(x: Array, **args: Any) -> Any:
    return with_dynamic_dim(x, **args)[1].tolist()


def unknown_starts(starts: list[int]) -> Any:
    return tf.constant(starts, "int64") + tf.random.uniform([], 0, 1, "int64")


def update_window(x: Any, value: Any, start_indices: list[int]) -> Any:
    return xla.dynamic_update_slice(x, value, unknown_starts(start_indices))


def stablehlo_slice(x: Any, start_indices: list[int], **args: list[int]) -> Any:
    """TensorFlow has no op for StableHLO's static slice, but compiles a StridedSlice inside the bounds to one."""
    if "slice_sizes" in args:
        return xla.dynamic_slice(x, unknown_starts(start_indices), tf.constant(args["slice_sizes"], "int64"))
    lists = (start_indices, args["limit_indices"], args.get("strides", [1] * len(start_indices)))
    if {len(values) for values in lists} != {x.shape.rank} or not all(
        0 <= start <= limit <= size and stride > 0 for start, limit, stride, size in zip(*lists, x.shape)
    ):
        raise NotImplementedError("only a valid static slice can be written in TensorFlow")
    return tf.strided_slice(x, *(tf.constant(values, "int64") for values in lists))


FUNCTIONS: dict[str, Any] = {
    f.__name__.replace("_", "-"): f for f in (constant, between, folded, runtime, data_dependent, shape_node)
}
MODES = [*FUNCTIONS, *CHAIN_MODES]
SHAPE_MODES = ["shape-node"]
MODES_BY_OP: dict[str, Any] = {
    "slice": FUNCTIONS,
    "chain": CHAIN_MODES,
    **dict.fromkeys(("fill", "assign", "gradient"), ["constant"]),
}


def stablehlo_invocation(case: Case) -> Invocation:
    def lists_of(args: Case) -> Case:
        return {key: value for key, value in args.items() if not key.startswith(("index_", "value_"))}

    function = tf_operations.FUNCTIONS[case["mode"]]
    if case["op"] == "assign":
        return Invocation(function, body=update_window, jit_compile=True, **lists_of(case["args"]))
    steps = steps_of(case, lists_of)
    return Invocation(function, body=tf_operations.after_steps, jit_compile=True, steps=steps, cut=stablehlo_slice)


def invocation(case: Case) -> Invocation:
    check_mode(case, MODES_BY_OP)
    if case["dialect"] == "stablehlo":
        return stablehlo_invocation(case)
    if case["op"] != "slice":
        return tf_operations.invocation(case, jit_compile=True)
    return Invocation(FUNCTIONS[case["mode"]], jit_compile=True, **arguments_of(case["args"]))


def kernel_rejects(case: Case, x: Array) -> bool:
    try:
        strided_slice(tf.constant(x), **arguments_of(case["args"]))
    except (tf.errors.InvalidArgumentError, ValueError, TypeError):
        return True
    return False


def slice(case: Case, x: Array) -> Any:
    if FUNCTIONS.get(case["mode"]) in (runtime, data_dependent, shape_node) and kernel_rejects(case, x):
        raise NotImplementedError("compiled code cannot reject a value at run time")
    return run(invocation(case), (x,), REFUSALS)


def chain(case: Case, *arrays: Array) -> Any:
    return run(invocation(case), arrays, {**tf_operations.REFUSALS, **UPDATE_REFUSALS})


fill = assign = gradient = chain


def reproducer(case: Case) -> str:
    return invocation(case).source()
