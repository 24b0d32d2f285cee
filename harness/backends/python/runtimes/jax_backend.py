"""JAX's indexing, and the StableHLO operations in jax.lax, on the CPU. docs/runtimes.md describes the modes."""

from __future__ import annotations

import os
from typing import Any

os.environ["JAX_PLATFORMS"] = "cpu"
os.environ["JAX_ENABLE_X64"] = "1"

import jax
import jax.numpy as jnp
import numpy as np
from invocation import Array, Case, Invocation
from operations import indices_of, invocation_for, run
from slicecheck import Index, parse_index
from slicecheck.steps import Steps, fill_value, steps_of

FORK_SAFE = True
COMPILES = True
VERSION = jax.__version__
DIALECTS = ["numpy", "stablehlo"]
FILL_DIALECTS = GRADIENT_DIALECTS = ["torch"]
DTYPES = ["bool", *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))]
DTYPES += ["float16", "bfloat16", "float32", "float64", "complex64", "complex128", "float8_e4m3fn", "float8_e5m2"]
LIMITS = {"views": False, "invalid": False, "conversions": False, "nan_payloads": False}
REFUSALS = {"if allow_negative_indices=False": "jax.lax leaves a negative start to the implementation"}


def eager(*arrays: Array, body: Any, **arguments: Any) -> Any:
    return np.asarray(body(*map(jnp.array, arrays), **arguments))


def compiled(*arrays: Array, body: Any, **arguments: Any) -> Any:
    return np.asarray(jax.jit(lambda *inputs: body(*inputs, **arguments))(*arrays))


def symbolic(x: Array, body: Any, **arguments: Any) -> Any:
    shape = jax.export.symbolic_shape(", ".join(f"n{axis}" for axis in range(x.ndim)))
    exported = jax.export.export(jax.jit(lambda y: body(y, **arguments)))(jax.ShapeDtypeStruct(shape, x.dtype))
    return np.asarray(exported.call(x))


FUNCTIONS: dict[str, Any] = {function.__name__: function for function in (eager, compiled, symbolic)}
MODES = list(FUNCTIONS)


def sliced(y: Any, args: Any) -> Any:
    if isinstance(args, tuple):
        return y[args]
    if "slice_sizes" in args:
        return jax.lax.dynamic_slice(y, **args, allow_negative_indices=False)
    return jax.lax.slice(y, **args)


def chained(y: Any, steps: Steps) -> Any:
    for kind, args in steps:
        if kind == "slice":
            y = sliced(y, args)
        elif kind == "concat":
            y = jnp.concatenate([sliced(y, part) for part in args[1]], args[0])
        elif kind == "pad":
            y = jnp.pad(y, list(zip(*args)))
        else:
            y = getattr(jnp, kind.replace("expand", "broadcast_to"))(y, args)
    return y


def assigned(x: Any, value: Any, index: Index, value_index: Index | None = None) -> Any:
    return x.at[index].set(value if value_index is None else x[value_index])


def updated(x: Any, value: Any, start_indices: list[int]) -> Any:
    return jax.lax.dynamic_update_slice(x, value, start_indices, allow_negative_indices=False)


def filled(x: Any, value: Array) -> Any:
    return jnp.full_like(x, value)


def backpropagated(value: Any, index: Index, shape: list[int]) -> Any:
    return jax.vjp(lambda x: x[index], jnp.ones(shape, value.dtype))[1](value)[0]


def slice_of(args: Case) -> Any:
    return parse_index(args["index"]) if "index" in args else args


def body_of(case: Case) -> Case:
    op, args = case["op"], case["args"]
    indices = indices_of(args)
    if op == "fill":
        return {"body": filled, "value": fill_value(case)}
    if op == "assign":
        return {"body": assigned, **indices} if indices else {"body": updated, "start_indices": args["start_indices"]}
    if op != "gradient":
        return {"body": chained, "steps": steps_of(case, slice_of)}
    if "float" not in case["dtype"] and "complex" not in case["dtype"]:
        raise NotImplementedError("only floats have gradients")
    return {"body": backpropagated, "shape": case["shape"], **indices}


def invocation(case: Case) -> Invocation:
    if case["mode"] == "symbolic":
        if case["op"] not in ("slice", "fill") or case["dialect"] == "stablehlo":
            raise NotImplementedError("no chosen mode runs a call whose sizes must match its input's")
        if not case["shape"] or 0 in case["shape"]:
            raise NotImplementedError("a symbol stands for a dimension of at least 1")
    return invocation_for(case, FUNCTIONS[case["mode"]], **body_of(case))


def run_slice(case: Case, *arrays: Array) -> Any:
    return run(invocation(case), arrays, REFUSALS)


run_fill = run_assign = run_gradient = run_chain = run_slice


def reproducer(case: Case) -> str:
    return invocation(case).source()
