"""MLX's indexing on the CPU. docs/runtimes.md describes the modes."""

from __future__ import annotations

from typing import Any

import mlx.core as mx
import numpy as np
from invocation import Array, Case, Invocation
from operations import indices_of, invocation_for, run
from slicecheck import Index, parse_index
from slicecheck.steps import Steps, fill_value, steps_of

FORK_SAFE = True
VERSION = mx.__version__
DIALECTS = ["numpy"]
FILL_DIALECTS = GRADIENT_DIALECTS = ["torch"]
DTYPES = ["bool", *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))]
DTYPES += ["float16", "bfloat16", "float32", "float64", "complex64"]
LIMITS = {"views": False, "invalid": False, "int64_indices": False, "conversions": False}
MODES = ["eager", "element-wise", "compiled", "symbolic"]
REFUSALS = {"cannot infer output shapes": "a shapeless function cannot hold this operation"}


def array_of(x: Array) -> Any:
    if x.dtype.name == "bfloat16":
        return mx.array(x.view("uint16")).view(mx.bfloat16)
    return mx.array(x, getattr(mx, x.dtype.name.replace("bool", "bool_")))


def execute(*arrays: Array, mode: str, body: Any, **arguments: Any) -> Any:
    def function(*inputs: Any) -> Any:
        if mode == "element-wise":  # a strided result is then read by one of MLX's kernels, and not by NumPy
            return -body(*(-each for each in inputs), **arguments)
        return body(*inputs, **arguments)

    run = mx.compile(function, shapeless=mode == "symbolic") if mode in ("compiled", "symbolic") else function
    y = run(*map(array_of, arrays))
    return np.array(y.view(mx.uint16)).view(arrays[0].dtype) if y.dtype == mx.bfloat16 else np.array(y)


def chained(y: Any, steps: Steps) -> Any:
    for kind, args in steps:
        if kind == "slice":
            y = y[args]
        elif kind == "concat":
            y = mx.concatenate([y[index] for index in args[1]], args[0])
        elif kind == "pad":
            y = mx.pad(y, list(zip(*args)))
        else:
            y = getattr(mx, kind.replace("expand", "broadcast_to"))(y, args)
    return y


def assigned(x: Any, value: Any, index: Index, value_index: Index | None = None) -> Any:
    x[index] = value if value_index is None else x[value_index]
    return x


def filled(x: Any, value: Array) -> Any:
    return mx.full(x.shape, array_of(value))


def backpropagated(value: Any, index: Index, shape: list[int]) -> Any:
    return mx.vjp(lambda x: x[index], [mx.ones(shape, value.dtype)], [value])[1][0]


def invocation(case: Case) -> Invocation:
    op, args, mode = case["op"], case["args"], case["mode"]
    arguments = indices_of(args)
    if mode == "element-wise" and (op == "fill" or "int" not in case["dtype"]):
        raise NotImplementedError("only an integer is sure to keep its bits through two negations")
    if op == "fill":
        arguments = {"body": filled, "value": fill_value(case)}
    elif op == "assign":
        arguments["body"] = assigned
    elif op == "gradient":
        arguments.update(body=backpropagated, shape=case["shape"])
    else:
        arguments = {"body": chained, "steps": steps_of(case, lambda part: parse_index(part["index"]))}
    return invocation_for(case, execute, mode=mode, **arguments)


def run_slice(case: Case, *arrays: Array) -> Any:
    return run(invocation(case), arrays, REFUSALS)


run_fill = run_assign = run_gradient = run_chain = run_slice


def reproducer(case: Case) -> str:
    return invocation(case).source()
