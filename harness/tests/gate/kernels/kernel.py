"""A kernel that goes wrong in the ways that $FAULTS names. Most need a row that runs backwards."""

import os
import random
import time
from pathlib import Path

import numpy as np
from onnx_rules import FAULTS, ranges_of, with_wrong_element

DIALECTS = ["onnx"]
DTYPES = ["float32", "int32", "uint8"]
LIMITS = {"disputed": False}
MODES = ["plain", "fast"] if "modes" in FAULTS else []
VERSION = "1\x1b[2J\n2" if "escapes" in FAULTS else "1"
FORK_SAFE = True

if "no-load" in FAULTS:
    raise RuntimeError("no device \x1b[2J")

calls = 0
last = None


def slice(case, x):
    global calls, last
    calls += 1
    ranges = ranges_of(case, x)
    y = x[ranges]
    backward = y.ndim > 0 and y.size > 1 and y.shape[-1] > 1 and ranges[-1].step < 0
    mode = case.get("mode")

    if "busy" in FAULTS and calls == 5:
        Path("busy").touch()
    if "busy" in FAULTS:
        time.sleep(0.002)
    if "slow" in FAULTS:
        time.sleep(x.size * 1e-6)
    if ("deadlock" in FAULTS and calls == 700) or ("hang" in FAULTS and backward):
        time.sleep(1e6)
    if "unsupported" in FAULTS or ("narrow" in FAULTS and x.ndim > 1) or ("no-fast" in FAULTS and mode == "fast"):
        raise NotImplementedError("not today")
    if "memory" in FAULTS and x.ndim == 3:
        raise MemoryError
    if "crash" in FAULTS and backward:
        os.abort()
    if "zeros" in FAULTS or ("fast" in FAULTS and mode == "fast" and backward):
        return np.zeros_like(y)
    if "shape" in FAULTS and backward:
        return y[..., 1:]
    if "skips-zeros" in FAULTS:
        return np.where(y == 0, 1, y).astype(y.dtype)
    if "other-element" in FAULTS and backward:
        return with_wrong_element(y, 0, 2)
    if "element" in FAULTS and backward and mode != "fast":
        return with_wrong_element(y)
    if "race" in FAULTS and backward and random.SystemRandom().random() < 0.3:
        return with_wrong_element(y)
    if "deep" in FAULTS and x.ndim == 5:
        return with_wrong_element(y)
    if "corner" in FAULTS and x.ndim > 1 and x.shape[0] == 5 and ranges[-1].step == 3:
        return with_wrong_element(y)
    if "second-call" in FAULTS:
        earlier, last = last, case["args"]
        return with_wrong_element(y) if earlier == last else y
    if "stale-plan" in FAULTS:
        earlier, last = last, (x.shape, y.shape, ranges)
        if earlier and earlier[:2] == (x.shape, y.shape):
            last = earlier
            return x[earlier[2]]
    return y
