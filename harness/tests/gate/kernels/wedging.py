"""A kernel with a plain fault, and a crash after which it does not load again."""

import os
from pathlib import Path

from onnx_rules import ranges_of, with_wrong_element

DIALECTS = ["onnx"]
LIMITS = {"disputed": False}

if Path("wedged").exists():
    raise RuntimeError("the device does not answer")
calls = 0


def slice(case, x):
    global calls
    calls += 1
    if calls == 300:
        Path("wedged").touch()
        os.abort()
    y = x[ranges_of(case, x)]
    return with_wrong_element(y) if x.ndim == 2 else y
