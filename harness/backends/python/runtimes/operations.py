"""What the runtimes' backends share of the operations other than slice. It imports no runtime."""

from __future__ import annotations

from collections.abc import Container, Mapping
from typing import Any, Callable

import ml_dtypes  # noqa: F401  (gives NumPy the names of its types)
import numpy as np
from invocation import Array, Case, Invocation
from slicecheck import parse_index

CHAIN_MODES = ("alone", "element-wise")
# Arithmetic, or a narrow float's trip through float32, may quiet a NaN.
CHAIN_MODE_LIMITS = {mode: {"nan_payloads": False} for mode in CHAIN_MODES}


def check_mode(case: Case, modes_by_op: Mapping[str, Container[str]]) -> None:
    if case["mode"] not in modes_by_op[case["op"]]:
        raise NotImplementedError(f"no chosen mode runs this {case['op']}")


def indices_of(args: Case) -> Case:
    """The `index` and `value_index` that a call in `numpy` or `torch` has."""
    return {key: parse_index(args[key]) for key in ("index", "value_index") if key in args}


def opposite(x: Array) -> Array:
    """What the element-wise nodes do: it is its own inverse, and loses no bit."""
    return np.asarray(np.invert(x) if x.dtype.kind in "bu" else np.negative(x))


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
