"""What the runtimes' backends share of the operations other than slice. It imports no runtime."""

from __future__ import annotations

from collections.abc import Container, Mapping
from typing import Any, Callable

import ml_dtypes  # noqa: F401  (gives NumPy the names of its types)
import numpy as np
from invocation import Array, Case, Invocation

# Each is a kind and its arguments. A concat's are its axis and its slices; a pad's, its two lists.
Steps = tuple[tuple[str, Any], ...]

CHAIN_MODES = ("alone", "element-wise")
# Arithmetic, or a narrow float's trip through float32, may quiet a NaN.
CHAIN_MODE_LIMITS = {mode: {"nan_payloads": False} for mode in CHAIN_MODES}


def check_mode(case: Case, modes_by_op: Mapping[str, Container[str]]) -> None:
    if case["mode"] not in modes_by_op[case["op"]]:
        raise NotImplementedError(f"no chosen mode runs this {case['op']}")


def steps_of(case: Case, read_slice: Callable[[Case], Any]) -> Steps:
    """Of a chain, or of a slice as a chain of one. A step with no axis to work on is left out."""
    steps: list[tuple[str, Any]] = []
    for step in case["args"]["steps"] if case["op"] == "chain" else [{"slice": case["args"]}]:
        ((kind, args),) = step.items()
        if kind == "slice":
            steps.append((kind, read_slice(args)))
        elif kind == "concat":
            steps.append((kind, (args["axis"], [read_slice(part) for part in args["slices"]])))
        elif kind == "pad":
            steps += [(kind, (args["lower"], args["upper"]))] if args["lower"] or args["upper"] else []
        elif args or kind == "reshape":
            steps.append((kind, args))
    return tuple(steps)


def opposite(x: Array) -> Array:
    """What the element-wise nodes do: it is its own inverse, and loses no bit."""
    return np.asarray(np.invert(x) if x.dtype.kind in "bu" else np.negative(x))


def fill_value(case: Case) -> Array:
    """The backend declares no conversions. The `torch` dialect then has one rule left, which is not the runtime's."""
    if case["args"].get("value_shape"):
        raise NotImplementedError("the value is not a scalar")
    value = case["args"]["value"]
    if isinstance(value, list):
        return np.array(complex(*map(float, value)), case["dtype"])
    dtype = "float8_e8m0fnu" if case["dtype"] == "float8_e8m0" else case["dtype"]
    return np.array(float(value) if isinstance(value, str) else value, dtype)


def fill_with(x: Array, make: Callable[..., Any], **arguments: Any) -> None:
    """A graph has no fill in place, so it makes a tensor like x."""
    y = np.asarray(make(x, **arguments))
    if (y.dtype, y.shape) != (x.dtype, x.shape):
        raise ValueError(f"it made {y.dtype}{list(y.shape)}")
    x[...] = y


def invocation_for(case: Case, function: Callable[..., Any], /, **arguments: Any) -> Invocation:
    if case["op"] == "fill":
        return Invocation(fill_with, make=function, **arguments)
    return Invocation(function, **arguments)


def run(invocation: Invocation, arrays: tuple[Array, ...], refusals: Mapping[str, str]) -> Any:
    """`refusals` has the words in which the runtime says that it lacks something, and the reason to give for each."""
    try:
        return invocation(*arrays)
    except Exception as error:
        for words, reason in refusals.items():
            if words in str(error):
                raise NotImplementedError(reason) from error
        raise
