"""PyTorch's Python API on the CPU, eager and under torch.compile. docs/runtimes.md describes the modes."""

from __future__ import annotations

import contextlib
import os
import sys
from typing import Any

os.environ["OMP_NUM_THREADS"] = os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
# Where a conda environment has its g++.
os.environ["PATH"] = f"{sys.base_prefix}/bin:{os.environ.get('PATH', os.defpath)}"

import numpy as np
import torch
from invocation import Array, Case, Invocation
from numpy.lib.stride_tricks import as_strided
from operations import indices_of
from slicecheck import Index, parse_index
from slicecheck.steps import Steps, steps_of

FORK_SAFE = True
COMPILES = True
VERSION = torch.__version__.partition("+")[0]
DIALECTS = ["torch"]
DTYPES = ["bool", "uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64"]
DTYPES += ["complex64", "complex128"]
LIMITS = {"negative_strides": False}
MODES = ["eager", "compiled", "symbolic"]
COMPILED_LIMITS = {"invalid": False, "conversions": False, "nan_payloads": False}
MODE_LIMITS = {"compiled": COMPILED_LIMITS, "symbolic": {**COMPILED_LIMITS, "max_rank": 3}}
MOST_BATCHED = {"eager": 0, "compiled": 12, "symbolic": 4}  # a batch has one call's timeout


def tensor_of(x: Array) -> Any:
    """It shares the array's memory."""
    return torch.from_numpy(x.view("int16")).view(torch.bfloat16) if x.dtype.name == "bfloat16" else torch.from_numpy(x)


def array_of(y: Any, dtype: Any) -> Any:
    return y.view(torch.int16).numpy().view(dtype) if y.dtype == torch.bfloat16 else y.numpy()


def prepared(function: Any, mode: str) -> Any:
    if mode == "eager":
        return function
    torch.compiler.reset()
    return torch.compile(function, fullgraph=True, dynamic=mode == "symbolic")


def execute(*arrays: Array, mode: str, body: Any, **arguments: Any) -> Any:
    y = prepared(lambda *tensors: body(*tensors, **arguments), mode)(*map(tensor_of, arrays))
    return None if y is None else array_of(y, arrays[0].dtype)


def chained(y: Any, steps: Steps) -> Any:
    for kind, args in steps:
        if kind == "slice":
            y = y[args]
        elif kind == "concat":
            y = torch.cat([y[index] for index in args[1]], args[0])
        elif kind == "pad":
            y = torch.nn.functional.pad(y, [width for pair in reversed(list(zip(*args))) for width in pair])
        else:
            y = getattr(y, kind.replace("transpose", "permute"))(args)
    return y


def assigned(x: Any, value: Any = None, *, index: Index, value_index: Index | None = None) -> None:
    x[index] = value if value_index is None else x[value_index]


def assigned_within(x: Array, value: Array, **arguments: Any) -> None:
    """The function takes the value from the target itself."""
    execute(x, **arguments)


def filled(x: Any, value: Any, value_shape: list[int] | None, value_dtype: str) -> None:
    x.fill_(
        value if value_shape is None else torch.tensor(value, dtype=getattr(torch, value_dtype)).expand(value_shape)
    )


def backpropagated(value: Any, index: Index, shape: list[int]) -> Any:
    return torch.func.vjp(lambda x: x[index], torch.ones(shape, dtype=value.dtype))[1](value)[0]


def fill_arguments(args: Case) -> Case:
    value = args["value"]
    if isinstance(value, (list, str)):
        value = float(value) if isinstance(value, str) else complex(*map(float, value))
    usual = {bool: "bool", int: "int64", float: "float64", complex: "complex128"}[type(value)]
    if "value_shape" in args and args.get("value_dtype", usual) not in DTYPES:
        raise NotImplementedError("the value's dtype is not among the backend's")
    return {"value": value, "value_shape": args.get("value_shape"), "value_dtype": args.get("value_dtype", usual)}


def invocation(case: Case) -> Invocation:
    op, args, mode = case["op"], case["args"], case["mode"]
    indices = indices_of(args)
    if mode != "eager" and "complex" in case["dtype"]:
        raise NotImplementedError("Inductor generates no code for complex types")
    if op == "fill":
        return Invocation(execute, mode=mode, body=filled, **fill_arguments(args))
    if op == "assign":
        return Invocation(assigned_within if "value_index" in args else execute, mode=mode, body=assigned, **indices)
    if op != "gradient":
        return Invocation(execute, mode=mode, body=chained, steps=steps_of(case, lambda at: parse_index(at["index"])))
    if "float" not in case["dtype"] and "complex" not in case["dtype"]:
        raise NotImplementedError("only floats have gradients")
    return Invocation(execute, mode=mode, body=backpropagated, shape=case["shape"], **indices)


def run_slice(case: Case, *arrays: Array) -> Any:
    return invocation(case)(*arrays)


run_fill = run_assign = run_gradient = run_chain = run_slice


def copy_of(x: Array) -> Array:
    """With the same strides."""
    span = 1 + sum((size - 1) * stride // x.itemsize for size, stride in zip(x.shape, x.strides)) if x.size else 0
    return as_strided(as_strided(x, [span], [x.itemsize]).copy(), x.shape, x.strides)


def run_batch(calls: list[tuple[Case, list[Array]]]) -> list[Any]:
    """One graph, so that the C++ compiler runs once. A slice is only a view, and needs no compiler."""
    results: list[Any] = [None] * len(calls)
    batch: dict[int, Any] = {}
    mode = calls[0][0]["mode"]
    for at, (case, arrays) in enumerate(calls):
        if case["op"] == "slice" or len(batch) == MOST_BATCHED[mode]:
            continue
        with contextlib.suppress(Exception):
            arguments = invocation(case).arguments
            own = [copy_of(arrays[0]), *arrays[1 : 1 if "value_index" in arguments else 2]]
            execute(copy_of(own[0]), *own[1:], **{**arguments, "mode": "eager"})  # an error would fail them all
            del arguments["mode"]
            batch[at] = arguments.pop("body"), [tensor_of(array) for array in own], arguments
    if not batch:
        return results
    graph = prepared(lambda jobs: [body(*tensors, **arguments) for body, tensors, arguments in jobs], mode)
    for (at, (_, tensors, _)), y in zip(batch.items(), graph(list(batch.values()))):
        results[at] = array_of(tensors[0] if y is None else y, calls[at][1][0].dtype)
    return results


def reproducer(case: Case) -> str:
    return invocation(case).source()


# The first compilation takes longer than a call may.
execute(np.zeros(2, "float32"), mode="compiled", body=chained, steps=(("flip", [0]),))
