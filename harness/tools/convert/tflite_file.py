"""A TFLite model as its file states it, read with LiteRT's own schema."""

from __future__ import annotations

import importlib
import math
import mmap
import os
from dataclasses import dataclass
from typing import Any

import numpy as np
from imported import is_lfs_pointer
from script import InputError

schema = importlib.import_module("ai_edge_litert.schema_py_generated")

Array = np.ndarray[Any, Any]
OPERATORS = {code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}
DTYPES = {code: name.lower() for name, code in vars(schema.TensorType).items() if name.isupper()}
# No shape, slice parameter or fill value needs a larger constant.
MOST_ELEMENTS = 64


@dataclass
class Tensor:
    name: str
    dtype: str
    stored_shape: list[int]  # has a placeholder, usually 1, for each open axis
    open_axes: list[int]  # those whose length is known only at run time
    has_rank: bool  # older files never say so, and then [] may be a scalar's shape or an unknown one
    data: bytes | None  # of a small constant

    @property
    def shape(self) -> list[int] | None:
        return None if self.open_axes or not (self.stored_shape or self.has_rank or self.data) else self.stored_shape


@dataclass
class Node:
    operator: str  # a built-in one's name, or a custom one's
    inputs: list[int]  # positions among the graph's tensors; -1 for one left out
    outputs: list[int]
    options: dict[str, Any]


@dataclass
class Graph:
    tensors: list[Tensor]
    nodes: list[Node]
    inputs: list[int]
    signature: str | None = None  # the key under which it is called
    input_keys: dict[int, str] | None = None  # the signature's name for each input


class MappedFile(mmap.mmap):
    def __getitem__(self, part: Any) -> Any:
        """The schema's reader would take a string that the file's end cuts short."""
        if isinstance(part, slice) and (part.stop or 0) > len(self):
            raise IndexError
        return super().__getitem__(part)


def integers(vector: Any) -> list[int]:
    return [] if vector is None else [int(number) for number in vector]


def text(name: bytes | None) -> str:
    return (name or b"").decode(errors="replace")


def tensor_of(tensor: Any, model: Any, file: mmap.mmap) -> Tensor:
    shape, buffer = integers(tensor.shape), model.buffers[tensor.buffer] if tensor.buffer else schema.BufferT()
    data = None
    if math.prod(shape) <= MOST_ELEMENTS and tensor.sparsity is None and not tensor.isVariable:
        # Models above 2 GiB keep their constants after the flatbuffer.
        stored = file[buffer.offset : buffer.offset + buffer.size] if buffer.offset > 1 else buffer.data
        data = None if stored is None else bytes(stored) or None
    open_axes = [axis for axis, size in enumerate(integers(tensor.shapeSignature)[: len(shape)]) if size < 0]
    return Tensor(text(tensor.name), DTYPES.get(tensor.type, "unknown"), shape, open_axes, tensor.hasRank, data)


def node_of(node: Any, model: Any) -> Node:
    code = model.operatorCodes[node.opcodeIndex]
    # Older files have only the deprecated field, and newer ones hold 127 there for a larger code.
    operator = OPERATORS.get(max(code.builtinCode, code.deprecatedBuiltinCode), "UNKNOWN")
    options = {} if node.builtinOptions is None else vars(node.builtinOptions)
    name = text(code.customCode) if operator == "CUSTOM" else operator
    return Node(name, integers(node.inputs), integers(node.outputs), options)


def graphs_of(file: mmap.mmap) -> list[Graph]:
    model = schema.ModelT.InitFromPackedBuf(file, 0)
    if any(buffer.offset > 1 and buffer.offset + buffer.size > len(file) for buffer in model.buffers or []):
        raise ValueError
    graphs = []
    for stored in model.subgraphs or []:
        tensors = [tensor_of(tensor, model, file) for tensor in stored.tensors or []]
        graph = Graph(tensors, [node_of(node, model) for node in stored.operators or []], integers(stored.inputs))
        used = graph.inputs + [index for node in graph.nodes for index in node.inputs + node.outputs]
        if not all(-1 <= index < len(tensors) for index in used) or -1 in graph.inputs:
            raise ValueError
        graphs.append(graph)
    for signature in model.signatureDefs or []:
        graph = graphs[signature.subgraphIndex]
        graph.signature = text(signature.signatureKey)
        graph.input_keys = {one.tensorIndex: text(one.name) for one in signature.inputs or []}
    return graphs


def load(path: str) -> list[Graph]:
    with open(path, "rb") as file:
        if file.read(8)[4:] != b"TFL3":
            cause = "it is a Git LFS pointer" if is_lfs_pointer(path) else "it lacks the identifier TFL3"
            raise InputError(f"{path}: this is not a TFLite model: {cause if os.path.getsize(path) else 'it is empty'}")
        mapped = MappedFile(file.fileno(), 0, access=mmap.ACCESS_READ)
    try:
        return graphs_of(mapped)
    except Exception:  # the generated reader checks nothing, so a bad offset raises whatever it meets
        raise InputError(
            f"{path}: this TFLite model is cut short or damaged: it refers to parts that it lacks"
        ) from None
