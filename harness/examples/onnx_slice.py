"""A whole Python backend: ONNX Slice. Put your own kernel in place of the last line."""

from __future__ import annotations

import builtins
from typing import Any

import numpy as np

DIALECTS = ["onnx"]
DTYPES = ["float32", "int64", "uint8"]
LIMITS = {"max_rank": 6}


def slice(case: dict[str, Any], x: np.ndarray[Any, Any]) -> Any:
    args = case["args"]
    starts, ends = args["starts"], args["ends"]
    axes, steps = args.get("axes", range(len(starts))), args.get("steps", [1] * len(starts))
    if args.get("index_dtype") == "int32":
        raise NotImplementedError("indices must be int64")
    if not len(starts) == len(ends) == len(axes) == len(steps):
        raise ValueError("the lists differ in length")

    index = [builtins.slice(None)] * x.ndim
    for start, end, axis, step in zip(starts, ends, axes, steps):
        index[axis] = builtins.slice(max(start, -x.shape[axis]), end, step)  # ONNX clamps an early start to element 0
    return x[tuple(index)]
