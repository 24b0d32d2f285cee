"""tinygrad's indexing on the CPU, for which it needs clang. docs/runtimes.md describes the modes."""

from __future__ import annotations

import importlib.metadata
import os
import shutil
from typing import Any

os.environ["DEV"] = "CPU"
os.environ["CACHELEVEL"] = os.environ["PARALLEL"] = "0"  # no kernels kept on disk, and no pool of compilers
os.environ["NUM_CPU_THREADS"] = "1"

import numpy as np
from invocation import Array, Case, Invocation
from operations import indices_of, invocation_for, run
from slicecheck import Index, parse_index
from slicecheck.steps import Steps, fill_value, steps_of
from tinygrad import Tensor

if not shutil.which(os.environ.get("CC", "clang")):
    raise RuntimeError("tinygrad needs clang on PATH, or named by CC")


FORK_SAFE = True
COMPILES = True
VERSION = importlib.metadata.version("tinygrad")
DIALECTS = ["numpy"]
FILL_DIALECTS = GRADIENT_DIALECTS = ["torch"]
DTYPES = [
    *("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    *("float16", "float32", "float64"),
]
LIMITS = {"views": False, "invalid": False, "conversions": False, "nan_payloads": False}
MODES = ["realised", "unrealised"]
REFUSALS = {"can't setitem on a tensor with other uses": "it assigns to no tensor that has other uses"}


def tensor_of(x: Array, realised: bool) -> Any:
    return Tensor(x.copy()).realize() if realised else Tensor(x.copy())


def chained(x: Array, realised: bool, steps: Steps) -> Any:
    y = tensor_of(x, realised)
    for kind, args in steps:
        if kind == "slice":
            y = y[args]
        elif kind == "concat":
            y = Tensor.cat(*(y[index] for index in args[1]), dim=args[0])
        else:
            y = y.pad(tuple(zip(*args))) if kind == "pad" else getattr(y, kind.replace("transpose", "permute"))(args)
    return y.numpy()


def assigned(x: Array, value: Array, realised: bool, index: Index, value_index: Index | None = None) -> Any:
    if value.ndim > np.ndim(x[index]):
        raise NotImplementedError("it drops no leading axis of a value")
    y = tensor_of(x, realised)
    y[index] = y[value_index] if value_index is not None else tensor_of(value, realised) if value.ndim else value.item()
    return y.numpy()


def filled(x: Array, realised: bool, value: Array) -> Any:
    y = tensor_of(x, realised)
    return y.assign(y.full_like(value.item())).numpy()


def backpropagated(value: Array, realised: bool, index: Index, shape: list[int]) -> Any:
    x = tensor_of(np.ones(shape, value.dtype), realised)
    return x[index].gradient(x, gradient=tensor_of(value, realised))[0].numpy()


def invocation(case: Case) -> Invocation:
    op, args, realised = case["op"], case["args"], case["mode"] == "realised"
    indices = indices_of(args)
    if op == "fill":
        return invocation_for(case, filled, realised=realised, value=fill_value(case))
    if op == "assign":
        return Invocation(assigned, realised=realised, **indices)
    if op != "gradient":
        return Invocation(chained, realised=realised, steps=steps_of(case, lambda part: parse_index(part["index"])))
    if not case["dtype"].startswith("float"):
        raise NotImplementedError("only floats have gradients")
    return Invocation(backpropagated, realised=realised, shape=case["shape"], **indices)


def slice(case: Case, *arrays: Array) -> Any:
    return run(invocation(case), arrays, REFUSALS)


fill = assign = gradient = chain = slice


def reproducer(case: Case) -> str:
    return invocation(case).source()
