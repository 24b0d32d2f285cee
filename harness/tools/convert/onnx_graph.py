"""What can be known of an ONNX graph's tensors without running it, node by node.

ONNX's own inference stops at a shape that the graph computes, and real models are full of those. So this takes turns:
it infers a node's shapes from all that is known so far, and evaluates the node if its inputs are small constants.
"""

from __future__ import annotations

import math
import shlex
import warnings
from collections import ChainMap
from collections.abc import Iterator, Mapping, MutableMapping
from dataclasses import dataclass
from typing import Any, Optional

import numpy as np
import onnx
from model_sizes import Trial
from onnx.reference import ReferenceEvaluator
from onnx_checks import Shapes
from onnx_contrib import OPSET, StandIn, stand_in

Array = np.ndarray[Any, Any]
Dims = list[Optional[int]]

# No shape or slice parameter needs a larger constant.
MOST_ELEMENTS = 4096
RANDOM = (
    "Bernoulli",
    "Dropout",
    "Multinomial",
    "RandomNormal",
    "RandomNormalLike",
    "RandomUniform",
    "RandomUniformLike",
)
# These only move the entries of their first input, or of all inputs, so they can move entries that are not known.
MOVERS = ("Concat", "Gather", "Identity", "Reshape", "Slice", "Squeeze", "Unsqueeze")
# The data can decide the last dimension of their output, so --dim takes the name of such a node.
COUNTERS = ("NonZero", "Range")


@dataclass
class Tensor:
    dtype: int = 0
    dims: Dims | None = None
    value: Array | None = None
    holes: Array | None = None  # set where an entry of `value` is not known, if any is
    value_cause: str = ""  # what an unknown value depends on
    shape_cause: str = ""  # and an unknown shape
    other_type: Any = None  # of a sequence or an optional

    @property
    def shape(self) -> list[int] | None:
        return None if self.dims is None or None in self.dims else [size or 0 for size in self.dims]

    @property
    def constant(self) -> Array | None:
        return self.value if self.holes is None else None

    def type_proto(self) -> Any:
        if self.other_type is not None:
            return self.other_type
        return onnx.helper.make_tensor_type_proto(self.dtype, self.dims) if self.dtype else onnx.TypeProto()

    def learn(self, declared: Any, sizes: Mapping[str, int]) -> None:
        """Fills in from a TypeProto what is not known yet."""
        if not declared.HasField("tensor_type"):
            self.other_type = self.other_type or (declared if declared.WhichOneof("value") else None)
            return
        self.dtype = self.dtype or declared.tensor_type.elem_type
        if not declared.tensor_type.HasField("shape"):
            return
        dims = [
            dim.dim_value if dim.HasField("dim_value") and dim.dim_value >= 0 else sizes.get(dim.dim_param)
            for dim in declared.tensor_type.shape.dim
        ]
        if self.dims is None:
            self.dims = dims
        elif len(dims) == len(self.dims):
            self.dims = [other if own is None else own for own, other in zip(self.dims, dims)]


Scope = MutableMapping[str, Tensor]


def known(value: Array) -> Tensor:
    return Tensor(onnx.helper.np_dtype_to_tensor_dtype(value.dtype), list(value.shape), value)


def subgraphs(node: Any) -> Iterator[tuple[str, Any]]:
    for attribute in node.attribute:
        for graph in [attribute.g] if attribute.HasField("g") else attribute.graphs:
            yield attribute.name, graph


def all_nodes(graph: Any) -> Iterator[Any]:
    for node in graph.node:
        yield node
        for _, inner in subgraphs(node):
            yield from all_nodes(inner)


def domain_of(owner: Any) -> str:
    return "" if owner.domain == "ai.onnx" else str(owner.domain)


def is_site(node: Any) -> bool:
    return node.op_type in ("Slice", "ConstantOfShape") and not domain_of(node)


def label(node: Any) -> str:
    return str(node.name or next(iter(node.output), ""))


@dataclass
class Site:
    """A Slice or ConstantOfShape node, with its inputs; None for one left out."""

    node: Any
    inputs: list[Tensor | None]
    output: Tensor
    dead: str = ""  # why it never runs


class Fault(Exception):
    """A node refuses its inputs, which ends a walk that only tries sizes."""


class Walker:
    def __init__(self, model: Any, folder: str, sizes: Mapping[str, int], stop_at_fault: bool) -> None:
        self.folder, self.sizes, self.stop_at_fault = folder, sizes, stop_at_fault
        self.trial = Trial(work=0)
        self.opsets = {domain_of(opset): opset.version for opset in model.opset_import}
        self.sites: list[Site] = []

    def stored(self, proto: Any) -> Tensor:
        tensor = Tensor(proto.data_type, list(proto.dims))
        if math.prod(proto.dims) > MOST_ELEMENTS:
            tensor.value_cause = f"a constant of more than {MOST_ELEMENTS} elements"
            return tensor
        try:
            tensor.value = onnx.numpy_helper.to_array(proto, self.folder)
        except Exception as error:
            tensor.value_cause = f"a constant that cannot be read ({error})"
        return tensor

    def walk(self, graph: Any, outer: Scope, given: Mapping[str, Tensor], dead: str = "") -> list[Tensor]:
        """Notes each site, and returns the graph's outputs. `given` has what is known of its inputs."""
        scope: Scope = ChainMap({}, outer)
        own = {proto.name: self.stored(proto) for proto in graph.initializer}
        for info in graph.input:
            cause = f"the input {info.name!r}"
            tensor = given.get(info.name) or own.get(info.name) or Tensor(value_cause=cause, shape_cause=cause)
            tensor.learn(info.type, self.sizes)
            own[info.name] = tensor
        scope.update(own)
        declared = {info.name: info.type for info in (*graph.output, *graph.value_info)}
        for node in graph.node:
            inputs = [self.find(scope, name) if name else None for name in node.input]
            self.trial.work += 1
            outputs = self.outputs(node, inputs, scope, dead)
            if is_site(node) and outputs:
                self.sites.append(Site(node, inputs, outputs[0], dead))
                # An empty list of sizes, as exporters make for Pad, follows from ranks alone.
                is_list = outputs[0].dtype == onnx.TensorProto.INT64 and outputs[0].dims == [0]
                self.trial.empties += not dead and not is_list and 0 in (outputs[0].dims or [])
            for name, tensor in zip(node.output, outputs):
                if name in declared:
                    tensor.learn(declared[name], self.sizes)
                scope[name] = tensor
        return [self.find(scope, info.name) for info in graph.output]

    @staticmethod
    def find(scope: Scope, name: str) -> Tensor:
        cause = f"{name!r}, which no earlier node makes"
        return scope.get(name) or Tensor(value_cause=cause, shape_cause=cause)

    def outputs(self, node: Any, inputs: list[Tensor | None], scope: Scope, dead: str) -> list[Tensor]:
        present = [tensor for tensor in inputs if tensor is not None]
        standard = not domain_of(node)
        if standard and node.op_type == "Constant" and node.attribute and node.attribute[0].HasField("t"):
            return [self.stored(node.attribute[0].t)]

        cause = f"the {node.op_type} node {label(node)!r}"
        value_cause = next((tensor.value_cause for tensor in present if tensor.constant is None), cause)
        shape_cause = next((tensor.shape_cause for tensor in present if tensor.shape is None), "")
        if node.op_type == "ConstantOfShape":
            shape_cause = value_cause
        outputs = [Tensor(value_cause=value_cause, shape_cause=shape_cause or cause) for _ in node.output]
        if any(subgraphs(node)):
            self.enter(node, present, scope, dead, outputs)
        elif standard and node.op_type in ("Shape", "Size") and present and outputs:
            self.measure(node, present[0], outputs[0])
        elif not standard and (replacement := stand_in(node)):
            self.infer_as(*replacement, inputs, outputs)
        else:
            refusal = self.infer(node, inputs, outputs, self.opsets)
            if standard and outputs and not dead and all(one.dtype and one.shape is not None for one in present):
                self.check(node, present, [*Shapes(node, inputs, outputs).problems(), refusal])
            if standard and node.op_type not in RANDOM:
                self.fold(node, inputs, outputs)
            if standard and node.op_type in COUNTERS and outputs:
                self.count(node, outputs[0], cause)
        return outputs

    def check(self, node: Any, inputs: list[Tensor], problems: list[str]) -> None:
        problem = next(filter(None, problems), "")
        if not problem or self.trial.fault:
            return
        shapes = [tensor.shape or [] for tensor in inputs]
        self.trial.fault = f"the {node.op_type} node {label(node)!r} {problem}: it gets {', '.join(map(str, shapes))}"
        self.trial.progress = self.trial.work + problems.index(problem) / len(problems)
        self.trial.hints = [size for shape in shapes for size in shape]
        if self.stop_at_fault:
            raise Fault

    def count(self, node: Any, output: Tensor, cause: str) -> None:
        if not output.dims or output.dims[-1] is not None:
            return
        output.dims[-1] = self.sizes.get(label(node))
        if node.op_type == "Range" and "(--dim " in output.value_cause:  # it only repeats an earlier count
            output.shape_cause = output.value_cause
        elif output.shape_cause == cause:
            output.shape_cause += f" (--dim {shlex.quote(label(node) + '=N')} gives its length)"

    def enter(self, node: Any, inputs: list[Tensor], scope: Scope, dead: str, outputs: list[Tensor]) -> None:
        condition = inputs[0].constant if node.op_type == "If" and inputs else None
        results = []
        for name, graph in subgraphs(node):
            if condition is not None and (name == "then_branch") != bool(condition.all()):
                self.walk(graph, scope, {}, dead or "it is in a branch that is not taken")
            else:
                results.append(self.walk(graph, scope, {}, dead))
        if node.op_type != "If":
            return
        for i, branches in enumerate(zip(*results)):
            first, last = branches[0], branches[-1]
            if len(branches) == 1:
                outputs[i : i + 1] = [first]
            elif i < len(outputs) and first.dims is not None and last.dims is not None:
                outputs[i].dtype = first.dtype
                if len(first.dims) == len(last.dims):
                    outputs[i].dims = [a if a == b else None for a, b in zip(first.dims, last.dims)]

    @staticmethod
    def measure(node: Any, tensor: Tensor, output: Tensor) -> None:
        output.dtype, output.value_cause = onnx.TensorProto.INT64, tensor.shape_cause
        if node.op_type == "Size":
            output.dims = []
            if tensor.shape is not None and math.prod(tensor.shape) < 2**63:
                output.value = np.array(math.prod(tensor.shape), np.int64)
        elif tensor.dims is None:
            output.dims, output.shape_cause = [None], tensor.shape_cause
        else:
            bounds = {attribute.name: attribute.i for attribute in node.attribute}
            dims = tensor.dims[bounds.get("start") : bounds.get("end")]
            output.dims, output.value = [len(dims)], np.array([size or 0 for size in dims], np.int64)
            output.holes = np.array([size is None for size in dims]) if None in dims else None

    def infer_as(self, node: Any, rule: StandIn, inputs: list[Tensor | None], outputs: list[Tensor]) -> None:
        taken = [inputs[position] for position in rule.inputs]
        self.infer(node, [one and Tensor(onnx.TensorProto.FLOAT, one.dims) for one in taken], outputs, {"": OPSET})
        typed = inputs[rule.dtype_from] if rule.dtype_from < len(inputs) else None
        for output in outputs[: len(node.output)]:
            output.dtype = onnx.TensorProto.FLOAT if typed is None else typed.dtype

    @staticmethod
    def infer(node: Any, inputs: list[Tensor | None], outputs: list[Tensor], versions: Mapping[str, int]) -> str:
        """Says so if the node refuses its inputs."""
        named = {name: tensor for name, tensor in zip(node.input, inputs) if tensor is not None}
        graph = onnx.GraphProto(node=[node])
        try:
            for name, tensor in named.items():
                graph.input.append(onnx.helper.make_value_info(name, tensor.type_proto()))
                if tensor.constant is not None:
                    graph.initializer.append(onnx.numpy_helper.from_array(tensor.constant, name))
            opsets = [onnx.helper.make_opsetid(*opset) for opset in versions.items()]
            model = onnx.helper.make_model(graph, opset_imports=opsets)
            graph = onnx.shape_inference.infer_shapes(model, strict_mode=True).graph
        except Exception as error:  # such as an operator of another domain; its outputs stay unknown
            return "refuses its inputs" if "[ShapeInferenceError] Inference error" in str(error) else ""
        types = {info.name: info.type for info in graph.value_info}
        for name, output in zip(node.output, outputs):
            if name in types:
                output.learn(types[name], {})
        # A size that is known holds in the output, whatever the others are.
        target = inputs[-1] if node.op_type in ("Reshape", "ConstantOfShape") and inputs else None
        if target is not None and target.value is not None and target.holes is not None and target.value.ndim == 1:
            sizes = [int(size) if size > 0 else None for size in target.value]
            outputs[0].learn(onnx.helper.make_tensor_type_proto(outputs[0].dtype, sizes), {})
        negative = any(dim.dim_value < 0 for one in types.values() for dim in one.tensor_type.shape.dim)
        return "would give a negative size" if negative else ""

    def fold(self, node: Any, inputs: list[Tensor | None], outputs: list[Tensor]) -> None:
        named = {name: tensor for name, tensor in zip(node.input, inputs) if tensor is not None}
        values = {name: tensor.value for name, tensor in named.items() if tensor.value is not None}
        holed = {name for name, tensor in named.items() if tensor.holes is not None}
        moved = set(node.input if node.op_type == "Concat" else node.input[:1]) if node.op_type in MOVERS else set()
        small = all(math.prod(output.shape or []) <= MOST_ELEMENTS for output in outputs)
        sized = all(output.shape is not None for output in outputs) or node.op_type in ("NonZero", *MOVERS)
        if len(values) < len(named) or not holed <= moved or not small or not sized:
            return
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                graph = onnx.helper.make_graph(
                    [node],
                    "one",
                    *([onnx.ValueInfoProto(name=name) for name in names] for names in (named, node.output)),
                )
                evaluator = ReferenceEvaluator(graph, opsets=self.opsets)
                results = [known(np.asarray(result)) for result in evaluator.run(None, values)]
                if holed:
                    for name in moved:
                        holes = named[name].holes
                        values[name] = np.zeros_like(values[name]) + (0 if holes is None else holes)
                    holes = np.asarray(evaluator.run(None, values)[0]) != 0
                    results[0].holes = holes if holes.any() else None
                    results[0].value_cause = outputs[0].value_cause
        except Exception:  # as in infer()
            return
        outputs[:] = results
