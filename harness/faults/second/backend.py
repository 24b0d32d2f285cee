"""A slice and fill backend with 60 planted faults, listed in planted.jsonl. It is correct unless FAULT names some."""

from __future__ import annotations

from typing import Any

import copying
import filling
import plans
import staging
from walks import Array

DIALECTS = ["tf", "onnx"]
FILL_DIALECTS = ["torch"]


def slice(case: dict[str, Any], x: Array) -> Array:
    plan = plans.slice_plan(case["dialect"], case["args"], x.shape)
    return copying.run(plan, staging.dense(x))


def fill(case: dict[str, Any], x: Array) -> None:
    args = case["args"]
    if "value_shape" in args:
        if args["value_shape"]:
            raise ValueError("a tensor value must have rank 0")
        if x.size and any(count > 1 and stride == 0 for count, stride in zip(x.shape, x.strides)):
            raise ValueError("a tensor value cannot fill a broadcast target")
    filling.run(x, plans.fill_element(args, x.dtype))
