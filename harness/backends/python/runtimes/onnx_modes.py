"""The ways to put a case into an ONNX model, for the systems that import one. Each gives a model and its inputs."""

from __future__ import annotations

from typing import Any, Callable

from invocation import Array, Case, Invocation
from operations import check_mode, invocation_for
from slicecheck.onnx import Graph, lone_model, onnx_steps, slice_inputs, symbols, tensor
from slicecheck.steps import Steps

Model = tuple[Any, dict[str, Array]]


def constant(x: Array, steps: Steps) -> Model:
    return lone_model(x, steps, x.shape), {"x": x}


def symbolic(x: Array, steps: Steps) -> Model:
    return lone_model(x, steps, symbols(x.ndim)), {"x": x}


def runtime(x: Array, steps: Steps) -> Model:
    """Only the bounds are inputs, as in what exporters write."""
    ((_, parameters),) = steps
    graph, inputs = Graph(), {"x": x, "starts": parameters["starts"], "ends": parameters["ends"]}
    names = {key: key if key in inputs else graph.constant(value) for key, value in parameters.items()}
    graph.node("Slice", "x", *slice_inputs(names))
    return graph.model(x.dtype, *(tensor(name, array.dtype, array.shape) for name, array in inputs.items())), inputs


def element_wise(x: Array, steps: Steps) -> Model:
    graph = Graph()
    graph.node("Neg", graph.steps(graph.node("Neg", "x"), steps))
    return graph.model(x.dtype, tensor("x", x.dtype, x.shape)), {"x": x}


BUILDERS: dict[str, Callable[[Array, Steps], Model]] = {
    "constant": constant,
    "symbolic": symbolic,
    "runtime": runtime,
    "element-wise": element_wise,
    "shape-inference": constant,
}
MODES_BY_OP: dict[str, Any] = {
    "slice": BUILDERS,
    "fill": ("constant", "symbolic"),
    "chain": ("constant", "element-wise", "shape-inference"),
}


def onnx_invocation(case: Case, function: Callable[..., Any]) -> Invocation:
    """The function takes x, `build` and `steps`."""
    check_mode(case, MODES_BY_OP)
    mode = case["mode"]
    if mode == "element-wise" and not case["dtype"].startswith("int"):
        raise NotImplementedError("only a signed integer is sure to keep its bits through two negations")
    return invocation_for(case, function, build=BUILDERS[mode], steps=onnx_steps(case))
