"""NumPy's own basic indexing, and its functions for the other steps of a chain."""

from __future__ import annotations

import builtins
from typing import Any, Callable

import numpy as np
from slicecheck import Case, parse_index

DIALECTS = ["numpy"]
GRADIENT_DIALECTS = ["torch"]  # NumPy has no gradient of its own, and adds into zeros here
VERSION = np.__version__


Array = np.ndarray[Any, Any]


def slice(case: Case, x: Array) -> Any:
    return x[parse_index(case["args"]["index"])]


def assign(case: Case, x: Array, value: Array) -> None:
    args = case["args"]
    x[parse_index(args["index"])] = x[parse_index(args["value_index"])] if "value_index" in args else value


def gradient(case: Case, value: Array) -> Array:
    index = parse_index(case["args"]["index"])
    if any(isinstance(item, builtins.slice) and (item.step or 1) < 0 for item in index):
        raise ValueError("torch has no negative step")
    output = np.zeros(case["shape"], value.dtype)
    if np.shape(output[index]) != value.shape:
        raise ValueError("the value's shape is not the slice's")
    with np.errstate(all="ignore"):
        output[index] += value
    return output


def pad(x: Array, args: Case) -> Array:
    if not len(args["lower"]) == len(args["upper"]) == x.ndim:
        raise ValueError("the lists are not as long as the rank")
    return np.pad(x, list(zip(args["lower"], args["upper"]))) if x.ndim else x


STEPS: dict[str, Callable[[Array, Any], Any]] = {
    "slice": lambda x, args: x[parse_index(args["index"])],
    "concat": lambda x, args: np.concatenate([x[parse_index(part["index"])] for part in args["slices"]], args["axis"]),
    "pad": pad,
    "transpose": np.transpose,
    "flip": lambda x, axes: np.flip(x, tuple(axes)),
    "reshape": np.reshape,
    "expand": np.broadcast_to,
}


def chain(case: Case, x: Array) -> Array:
    for step in case["args"]["steps"]:
        ((kind, args),) = step.items()
        x = np.asarray(STEPS[kind](x, args))
    return x
