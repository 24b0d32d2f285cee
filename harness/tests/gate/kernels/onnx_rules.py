"""ONNX Slice done right, and what the faulty kernels beside it share."""

import os

import numpy as np

FAULTS = set(os.environ.get("FAULTS", "").split(","))


def ranges_of(case, x):
    """A Python slice for each axis."""
    args = case["args"]
    count = len(args["starts"])
    lists = (args["starts"], args["ends"], args.get("axes", range(count)), args.get("steps", [1] * count))
    if any(len(one) != count for one in lists):
        raise ValueError("the lists differ in length")
    if args.get("index_dtype") == "int32" and any(not -(2**31) <= value < 2**31 for one in lists for value in one):
        raise ValueError("an index does not fit its dtype")
    ranges = [slice(None, None, 1)] * x.ndim
    for start, end, axis, step in zip(*lists):
        ranges[axis] = slice(max(start, -x.shape[axis]), end, step)
    return tuple(ranges)


def with_wrong_element(y, position=-1, bits=1):
    y = np.array(y, order="C")
    if y.size:
        y.reshape(-1).view(np.uint8)[position] ^= bits
    return y
