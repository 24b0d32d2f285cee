"""Ten unrelated faults, which together fail about two cases in three. $FAULTS picks some; `new-*` are further ones."""

import os

import numpy as np
from onnx_rules import FAULTS, ranges_of, with_wrong_element

DIALECTS = ["onnx"]
FORK_SAFE = True


def slice(case, x):
    args = case["args"]
    if "zero-step" in FAULTS and 0 in args.get("steps", []):
        case = {**case, "args": {**args, "steps": [step or 1 for step in args["steps"]]}}
    ranges = ranges_of(case, x)
    y = x[ranges]
    if "negative-axis" in FAULTS and min(args.get("axes") or [0]) < 0:
        raise ValueError(f"axis {min(args['axes'])} is out of range for shape {x.shape}")
    if "rank-6" in FAULTS and x.ndim > 5:
        raise ValueError(f"at most 5 dimensions, got {x.ndim}")
    if "empty-input" in FAULTS and x.size == 0:
        os.abort()
    if "complex" in FAULTS and x.dtype.kind == "c":
        raise TypeError(f"no kernel for {x.dtype}")
    if "squeeze" in FAULTS and y.ndim > 1 and y.shape[0] == 1:
        return y[0]
    if "half" in FAULTS and x.dtype == np.float16:
        return y.astype(np.float32)
    if "backward" in FAULTS and y.ndim and ranges[-1].step < 0:
        y = y[..., ::-1]
    if "tail" in FAULTS and y.ndim and y.shape[-1] > 16:
        y = with_wrong_element(y)
    if "view" in FAULTS and case.get("view", {}).get("offset"):
        y = with_wrong_element(y, 0, 4)

    if "new-zeros" in FAULTS:
        y = np.zeros_like(y)
    if "new-bytes" in FAULTS and x.dtype == np.int16:
        y = y.byteswap()
    if "new-inside" in FAULTS and y.ndim and y.shape[-1] > 16:
        y = with_wrong_element(y, 0, 8)
    return y
