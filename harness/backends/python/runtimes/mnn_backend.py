"""MNN on the CPU: its ONNX converter, its StridedSlice, and a Var's indexing. docs/runtimes.md describes the modes."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path
from typing import Any

import _tools  # the converter itself: importing MNN.tools.mnnconvert would run pip, and send telemetry
import MNN
import numpy as np
from invocation import Array, Case, Invocation
from MNN import expr
from onnx_modes import onnx_invocation
from operations import indices_of, invocation_for
from slicecheck import Index
from slicecheck.steps import Steps, fill_value

FORK_SAFE = True
VERSION = MNN.version()
DIALECTS = ["onnx", "tf", "numpy"]
FILL_DIALECTS = ["torch"]
ASSIGN_DIALECTS = ["numpy"]
CHAIN_DIALECTS = ["onnx"]
DTYPES = ["float32", "int32"]
LIMITS = {"views": False, "conversions": False, "invalid": False}
MODES = ["eager", "constant", "symbolic", "runtime"]
MODE_LIMITS = {"eager": {"int64_indices": False, "nan_payloads": False}, "runtime": {"int64_indices": False}}
MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")


def var_of(x: Any) -> Any:
    x = np.array(x, "float32" if np.asarray(x).dtype == "float32" else "int32", order="C")
    return expr.const(x, x.shape, expr.NCHW, expr.float if x.dtype == "float32" else expr.int)


def array_of(y: Any, dtype: Any) -> Any:
    if not isinstance(y, expr.Var):  # one element is a Python number
        return np.array(y, dtype)
    if not y.valid or y.shape is None:
        raise RuntimeError("the result is not valid")
    if min(y.shape, default=0) < 0:
        raise RuntimeError(f"the result has a negative dimension: {y.shape}")
    return np.array(y.read()).reshape(y.shape) if y.size else np.zeros(y.shape, dtype)


def converted(x: Array, build: Any, steps: Steps) -> Any:
    model, inputs = build(x, steps)
    before = os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)  # the converter leaves a file in the current folder
        try:
            Path("model.onnx").write_bytes(model.SerializeToString())
            _tools.mnnconvert(["mnnconvert", "-f", "ONNX", "--modelFile", "model.onnx", "--MNNModel", "model.mnn"])
            if not os.path.exists("model.mnn"):
                raise RuntimeError("the converter wrote no model")
            module = MNN.nn.load_module_from_file("model.mnn", list(inputs), [model.graph.output[0].name])
        finally:
            os.chdir(before)
        outputs = module.forward([var_of(array) for array in inputs.values()])
    if not outputs:
        raise RuntimeError("the module gave no output")
    return array_of(outputs[0], x.dtype)


def strided_slice(x: Array, lists: list[list[int]], masks: list[int]) -> Any:
    return array_of(expr.strided_slice(var_of(x), *map(var_of, lists), *masks), x.dtype)


def indexed(x: Array, index: Index) -> Any:
    return array_of(var_of(x)[index], x.dtype)


def assigned(x: Array, value: Array, index: Index, value_index: Index | None = None) -> Any:
    y = var_of(x)
    y[index] = var_of(value) if value_index is None else y[value_index]
    return array_of(y, x.dtype)


def filled(x: Array, value: Array) -> Any:
    return array_of(expr.fill(var_of(x.shape), var_of(value)), x.dtype)


def invocation(case: Case) -> Invocation:
    op, args, is_eager = case["op"], case["args"], case["mode"] == "eager"
    if op != "fill" and is_eager == (case["dialect"] == "onnx"):
        raise NotImplementedError("no chosen mode runs this dialect")
    if not is_eager:
        return onnx_invocation(case, converted)
    if op == "fill":
        return invocation_for(case, filled, value=fill_value(case))
    if case["dialect"] == "tf":
        lists = [args["begin"], args["end"], args.get("strides", [1] * len(args["begin"]))]
        return Invocation(strided_slice, lists=lists, masks=[args.get(key, 0) for key in MASKS])
    indices = indices_of(args)
    if any(not index or None in index or ... in index for index in indices.values()):
        raise NotImplementedError("a Var's index has only integers and ranges")
    return Invocation(assigned if op == "assign" else indexed, **indices)


def run_slice(case: Case, *arrays: Array) -> Any:
    return invocation(case)(*arrays)


run_fill = run_assign = run_chain = run_slice


def reproducer(case: Case) -> str:
    return invocation(case).source()
