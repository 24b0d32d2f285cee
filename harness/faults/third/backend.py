"""An assign, gradient and chain backend with 20 planted faults, listed in planted.jsonl.

It is correct unless FAULT names some. The switches and the rules of a slice are those of the second batch.
"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

sys.path.extend(str(Path(__file__).resolve().parents[1] / folder) for folder in (".", "second"))

import rules
from walks import Array

from third import assigning, gradients, graphs, rewrites

DIALECTS = ["numpy"]
ASSIGN_DIALECTS = ["numpy"]
GRADIENT_DIALECTS = ["tf"]
CHAIN_DIALECTS = ["onnx"]


def assign(case: dict[str, Any], x: Array, value: Array) -> None:
    args = case["args"]
    if "value_index" in args:
        value = assigning.select(x, args["value_index"])
    elif "value_view" in args:
        value = assigning.load(value, args["value_view"]["offset"])
    target = assigning.select(x, args["index"])
    if target.ndim == 0 and value.ndim > 0 and "..." not in args["index"]:
        raise ValueError("one element cannot take an array")
    assigning.run(target, value)


def gradient(case: dict[str, Any], value: Array) -> Array:
    shape = tuple(case["shape"])
    return gradients.run(shape, rules.tf(case["args"], shape), value)


def chain(case: dict[str, Any], x: Array) -> Array:
    return graphs.evaluate(rewrites.optimise(graphs.build(x.shape, case["args"]["steps"])), x)
