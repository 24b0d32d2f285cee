"""ONNX Runtime's CPU provider, its graph optimiser and its shape inference. docs/runtimes.md describes the modes."""

from __future__ import annotations

import ctypes
import functools
import importlib.util
import os
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime as ort
from invocation import Array, Case, Invocation
from onnx import TensorProto
from operations import CHAIN_MODE_LIMITS, CHAIN_MODES, check_mode, invocation_for, opposite, run
from slicecheck.onnx import REAL_DTYPES, Graph, inferred_shape, lone_model, onnx_steps, slice_node, symbols, tensor
from slicecheck.steps import Steps

HAS_SHAPE_TOOL = all(map(importlib.util.find_spec, ("sympy", "packaging")))
if HAS_SHAPE_TOOL:
    importlib.import_module("onnxruntime.tools.symbolic_shape_infer")  # before the fork, since it is slow

FORK_SAFE = True
VERSION = ort.__version__
DIALECTS = ["onnx"]
DTYPES = REAL_DTYPES
FILL_DIALECTS = ["torch"]
LIMITS = {"views": False, "conversions": False}
MODE_LIMITS = CHAIN_MODE_LIMITS
REFUSALS = {"Could not find an implementation for": "a node has no kernel for the dtype"}


def session_of(model: Any, optimise: bool) -> Any:
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    if not optimise:
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    return ort.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"], enable_fallback=False)


def infer(session: Any, dtype: Any, **inputs: Array) -> Any:
    return session.run(None, inputs)[0]


def infer_bfloat16(session: Any, dtype: Any, **inputs: Array) -> Any:
    """run() knows only NumPy's own types."""
    values = {
        name: ort.OrtValue.ortvalue_from_numpy_with_onnx_type(array.view("uint16"), TensorProto.BFLOAT16)
        if array.dtype.name == "bfloat16"
        else ort.OrtValue.ortvalue_from_numpy(array)
        for name, array in inputs.items()
    }
    y = session.run_with_ort_values(None, values)[0]
    if y.element_type() != TensorProto.BFLOAT16:
        return y.numpy()
    size = y.tensor_size_in_bytes()
    return np.frombuffer(ctypes.string_at(y.data_ptr(), size) if size else b"", dtype).reshape(y.shape())


@functools.cache
def general_session(dtype: Any, rank: int, names: tuple[str, ...], index_dtype: Any) -> Any:
    inputs = [tensor("x", dtype, symbols(rank)), *(tensor(name, index_dtype, [None]) for name in names)]
    return session_of(Graph(slice_node(names)).model(dtype, *inputs), optimise=False)


def runtime(x: Array, steps: Steps, infer: Any) -> Any:
    ((_, parameters),) = steps
    session = general_session(x.dtype, x.ndim, tuple(parameters), parameters["starts"].dtype)
    return infer(session, x.dtype, x=x, **parameters)


def constant(x: Array, steps: Steps, infer: Any) -> Any:
    return infer(session_of(lone_model(x, steps, x.shape), optimise=False), x.dtype, x=x)


def infer_optimised(graph: Graph, x: Array, infer: Any, dtype: Any = None) -> Any:
    model = graph.model(dtype or x.dtype, tensor("x", x.dtype, x.shape))
    return infer(session_of(model, optimise=True), x.dtype, x=x)


def alone(x: Array, steps: Steps, infer: Any) -> Any:
    return infer(session_of(lone_model(x, steps, x.shape), optimise=True), x.dtype, x=x)


def element_wise(x: Array, steps: Steps, infer: Any) -> Any:
    graph, op = Graph(), {"b": "Not", "u": "BitwiseNot"}.get(x.dtype.kind, "Neg")
    graph.node(op, graph.steps(graph.node(op, "x"), steps))
    return opposite(infer_optimised(graph, opposite(x), infer))


def optimised(x: Array, steps: Steps, infer: Any) -> Any:
    graph = Graph()
    graph.node("Unsqueeze", graph.steps(graph.node("Identity", "x"), steps), graph.constant([0]))
    return infer_optimised(graph, x, infer)[0, ...]


def transposed(x: Array, steps: Steps, infer: Any) -> Any:
    graph, reversal = Graph(), ("transpose", list(range(x.ndim))[::-1])
    graph.steps("x", (reversal, *steps, reversal))
    return infer_optimised(graph, x.T.copy(), infer).T


def resized(x: Array, steps: Steps, infer: Any) -> Any:
    session = session_of(lone_model(x, steps, symbols(x.ndim)), optimise=True)
    infer(session, x.dtype, x=np.zeros([dim % 3 + 1 for dim in x.shape], x.dtype))
    return infer(session, x.dtype, x=x)


def data_dependent(x: Array, steps: Steps, infer: Any) -> Any:
    graph = Graph()
    graph.steps(graph.node("Reshape", "x", "shape", allowzero=1), steps)
    model = graph.model(x.dtype, tensor("x", x.dtype, [None]), tensor("shape", "int64", [None]))
    return infer(session_of(model, optimise=True), x.dtype, x=x.ravel(), shape=np.array(x.shape, "int64"))


def folded(x: Array, steps: Steps, infer: Any) -> Any:
    graph = Graph()
    graph.steps(graph.constant(x), steps)
    return infer(session_of(graph.model(x.dtype), optimise=True), x.dtype)


def shape_node(x: Array, steps: Steps, infer: Any) -> Any:
    graph = Graph()
    graph.node("Shape", graph.steps("x", steps))
    return infer_optimised(graph, x, infer, "int64").tolist()


def shape_inference(x: Array, steps: Steps) -> Any:
    shape = session_of(lone_model(x, steps, x.shape), optimise=False).get_outputs()[0].shape
    if x.ndim > 0 and not shape:
        raise NotImplementedError("it infers no rank")
    return [dim if isinstance(dim, int) else None for dim in shape]


def shape_tool(x: Array, steps: Steps) -> Any:
    from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference

    return inferred_shape(SymbolicShapeInference.infer_shapes(lone_model(x, steps, x.shape)))


RUNNING = (runtime, constant, optimised, transposed, resized, data_dependent, folded, alone, element_wise, shape_node)
FUNCTIONS: dict[str, Any] = {f.__name__.replace("_", "-"): f for f in (*RUNNING, shape_inference, shape_tool)}
MODES = list(FUNCTIONS)
SHAPE_MODES = ["shape-node", "shape-inference", "shape-tool"]
MODES_BY_OP = {"slice": set(MODES) - {"alone"}, "fill": ("constant", "resized", "folded"), "chain": CHAIN_MODES}


def invocation(case: Case) -> Invocation:
    check_mode(case, MODES_BY_OP)
    function, steps = FUNCTIONS[case["mode"]], onnx_steps(case)
    if function is transposed and len(case["shape"]) < 2:
        raise NotImplementedError("a transposition needs two axes")
    if function is shape_tool and not HAS_SHAPE_TOOL:
        raise NotImplementedError("the symbolic shape inference tool needs sympy and packaging")
    if function not in RUNNING:
        return Invocation(function, steps=steps)
    return invocation_for(case, function, steps=steps, infer=infer_bfloat16 if case["dtype"] == "bfloat16" else infer)


def slice(case: Case, x: Array) -> Any:
    return run(invocation(case), (x,), REFUSALS if case["op"] != "slice" or case["mode"] in CHAIN_MODES else {})


fill = chain = slice


def reproducer(case: Case) -> str:
    return invocation(case).source()
