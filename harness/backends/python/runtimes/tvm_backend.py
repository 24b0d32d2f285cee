"""TVM's ONNX importer and Relax's slice_scatter, compiled for the CPU. docs/runtimes.md describes the modes."""

from __future__ import annotations

import contextlib
import os
import warnings
from typing import Any

os.environ["TVM_NUM_THREADS"] = os.environ["TVM_FFI_DISABLE_TORCH_C_DLPACK"] = "1"

import tvm
from invocation import Array, Case, Invocation
from onnx_modes import BUILDERS, element_wise, onnx_invocation
from slicecheck import parse_index
from slicecheck.onnx import REAL_DTYPES
from slicecheck.steps import Steps
from tvm import relax
from tvm.relax.frontend.onnx import from_onnx

FORK_SAFE = True
COMPILES = True
VERSION = tvm.__version__
DIALECTS = ["onnx"]
FILL_DIALECTS = ASSIGN_DIALECTS = ["torch"]
DTYPES = REAL_DTYPES
LIMITS = {"views": False, "conversions": False, "broadcasts": False, "aliases": False}
MODES = list(BUILDERS)
MODE_LIMITS = {"runtime": {"max_rank": 4, "invalid": False}}
SHAPE_MODES = ["shape-inference"]
TARGET = tvm.target.Target({"kind": "llvm", "opt-level": 0})

Program = tuple[Any, list[Array]]  # a module, and the arguments of its main function


def imported(x: Array, build: Any, steps: Steps) -> Program:
    model, inputs = build(x, steps)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that the output has no declared shape
        return from_onnx(model), list(inputs.values())


def scattered(x: Array, value: Array, ranges: list[tuple[int, int, int]]) -> Program:
    """The op takes one axis, so an inner axis is scattered into a slice of the outer ones."""
    builder = relax.BlockBuilder()
    target, source = (relax.Var(name, relax.TensorType(a.shape, x.dtype.name)) for name, a in (("x", x), ("v", value)))

    def scatter(into: Any, axis: int) -> Any:
        start, end, step = ranges[axis]
        inner = source
        if axis + 1 < len(ranges):
            inner = scatter(builder.emit(relax.op.strided_slice(into, [axis], [start], [end], [step])), axis + 1)
        return builder.emit(relax.op.slice_scatter(into, inner, start, end, step, axis))

    with builder.function("main", [target, source]):
        builder.emit_func_output(scatter(target, 0))
    return builder.get(), [x, value]


def lowered(module: Any, fuse: bool) -> Any:
    with TARGET:
        return (relax.get_default_pipeline(TARGET) if fuse else relax.get_pipeline("default"))(module)


def machine_of(module: Any) -> Any:
    return relax.VirtualMachine(tvm.compile(module, TARGET, relax_pipeline=None), tvm.cpu())


def call(function: Any, arrays: list[Array]) -> Any:
    return function(*(tvm.runtime.tensor(array.copy()) for array in arrays)).numpy()


def execute(*arrays: Array, program: Any = imported, **arguments: Any) -> Any:
    module, inputs = program(*arrays, **arguments)
    return call(machine_of(lowered(module, arguments.get("build") is element_wise))["main"], inputs)


def shape_inference(x: Array, **arguments: Any) -> Any:
    result = imported(x, **arguments)[0]["main"].ret_ty
    if result.shape is None:
        raise NotImplementedError("it infers no shape")
    return [dim.value if isinstance(dim, tvm.tirx.IntImm) else None for dim in result.shape]


def invocation(case: Case) -> Invocation:
    if case["mode"] == "runtime" and case["dtype"] != "float32":
        raise NotImplementedError("run-time bounds take long to compile, so they are tried only on float32")
    if case["op"] != "assign":
        return onnx_invocation(case, shape_inference if case["mode"] in SHAPE_MODES else execute)
    index, shape = parse_index(case["args"]["index"]), case["shape"]
    if case["mode"] != "constant":
        raise NotImplementedError("no chosen mode runs this assign")
    if not 0 < len(index) <= len(shape) or not all(type(item) is slice and (item.step or 0) >= 0 for item in index):
        raise NotImplementedError("slice_scatter takes only forward ranges")
    ranges = [item.indices(size) for item, size in zip(index, shape)]
    if any(start > end for start, end, _ in ranges):
        raise NotImplementedError("slice_scatter takes no start past the end")
    if case["args"]["value_shape"] != [*(len(range(*item)) for item in ranges), *shape[len(index) :]]:
        raise NotImplementedError("slice_scatter takes only a value of the slice's shape")
    return Invocation(execute, program=scattered, ranges=ranges)


def run_slice(case: Case, *arrays: Array) -> Any:
    return invocation(case)(*arrays)


run_fill = run_assign = run_chain = run_slice


def run_batch(calls: list[tuple[Case, list[Array]]]) -> list[Any]:
    """Each call is a function of one module, so that one which fails leaves the others their results."""
    results: list[Any] = [None] * len(calls)
    whole, inputs, mode = tvm.IRModule(), {}, calls[0][0]["mode"]
    for at, (case, arrays) in enumerate(calls if mode not in SHAPE_MODES else []):
        with contextlib.suppress(Exception):
            arguments = invocation(case).arguments
            module, own = arguments.pop("program", imported)(*arrays, **arguments)
            if len(module.functions) == 1:  # a Pad brings a second, whose name would clash
                lowered(module, mode == "element-wise")  # an error here would otherwise fail the whole module
                whole[f"main_{at}"], inputs[at] = module["main"].with_attr("global_symbol", f"main_{at}"), own
    if inputs:
        machine = machine_of(lowered(whole, mode == "element-wise"))
        for at, arrays in inputs.items():
            with contextlib.suppress(Exception):
                results[at] = call(machine[f"main_{at}"], arrays)
    return results


def reproducer(case: Case) -> str:
    return invocation(case).source()
