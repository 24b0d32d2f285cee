"""tract, which loads an ONNX model, declutters and optimises it. docs/runtimes.md describes the modes."""

from __future__ import annotations

import os
import re
import tempfile
from typing import Any

os.environ["RUST_BACKTRACE"] = "0"  # one makes an error take 30 times as long as a call

import tract
from invocation import Array, Case, Invocation
from onnx_modes import BUILDERS, onnx_invocation
from operations import run
from slicecheck.onnx import REAL_DTYPES
from slicecheck.steps import Steps

FORK_SAFE = True
COMPILES = True  # a call is quick, but many panic, and each panic takes 100 ms to print its stack
VERSION = tract.version()
DIALECTS = ["onnx"]
FILL_DIALECTS = ["torch"]
DTYPES = [dtype for dtype in REAL_DTYPES if dtype != "bfloat16"]
LIMITS = {"views": False, "conversions": False}
MODES = list(BUILDERS)
SHAPE_MODES = ["shape-inference"]
REFUSALS = {"Streaming dimensions with strides are not supported": "a symbolic dimension needs a step of 1"}


def load(model: Any) -> Any:
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        file.write(model.SerializeToString())
        file.flush()
        return tract.onnx().load(file.name).into_model()


def execute(x: Array, build: Any, steps: Steps) -> Any:
    model, inputs = build(x, steps)
    return load(model).into_runnable().run(list(inputs.values()))[0].to_numpy()


def shape_inference(x: Array, build: Any, steps: Steps) -> Any:
    fact = load(build(x, steps)[0]).output_fact(0)
    return [fact.dim(axis).to_int64() for axis in range(fact.rank())]


def invocation(case: Case) -> Invocation:
    return onnx_invocation(case, shape_inference if case["mode"] in SHAPE_MODES else execute)


def run_slice(case: Case, x: Array) -> Any:
    try:
        return run(invocation(case), (x,), REFUSALS)
    except tract.TractError as error:
        # The last line is the cause. Those before it, and a tensor or a graph, differ from case to case.
        cause = re.sub(r"^ *(\d+: )?|( for slicing | {).*", "", str(error).rstrip().rpartition("\n")[2])
        raise tract.TractError(cause) from error


run_fill = run_chain = run_slice


def reproducer(case: Case) -> str:
    return invocation(case).source()
