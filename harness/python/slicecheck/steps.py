"""A slice, a chain or a fill in the form from which graphs are built. It needs the package ml_dtypes."""

from __future__ import annotations

from typing import Any, Callable

import ml_dtypes  # noqa: F401  (gives NumPy the names of its types)
import numpy as np

from slicecheck.indexing import Case

Array = np.ndarray[Any, Any]
# Each is a kind and its arguments. A concat's are its axis and its slices; a pad's, its two lists.
Steps = tuple[tuple[str, Any], ...]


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


def fill_value(case: Case) -> Array:
    """The backend declares no conversions. The `torch` dialect then has one rule left, which is not the runtime's."""
    if case["args"].get("value_shape"):
        raise NotImplementedError("the value is not a scalar")
    value = case["args"]["value"]
    if isinstance(value, list):
        return np.array(complex(*map(float, value)), case["dtype"])
    dtype = "float8_e8m0fnu" if case["dtype"] == "float8_e8m0" else case["dtype"]
    return np.array(float(value) if isinstance(value, str) else value, dtype)
