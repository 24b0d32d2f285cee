"""Writes a LiteRT model with the package's own schema. The converter would rewrite a slice, and hide kernel faults."""

from __future__ import annotations

import importlib.util
from typing import Any

import flatbuffers
import numpy as np
from invocation import Array

PACKAGE = "ai_edge_litert" if importlib.util.find_spec("ai_edge_litert") else "tensorflow.lite.python"
schema = importlib.import_module(f"{PACKAGE}.schema_py_generated")


def table(kind: str, **fields: Any) -> Any:
    made = getattr(schema, f"{kind}T")()
    vars(made).update(fields)
    return made


class Model:
    """Tensors are numbered in the order in which they are added, and the last is the output."""

    def __init__(self) -> None:
        self.dtypes: list[np.dtype[Any]] = []
        self.most_elements = 0  # that a right output can have, apart from those of an input
        self.graph = table("SubGraph", tensors=[], inputs=[], operators=[])
        self.root = table("Model", version=3, subgraphs=[self.graph], operatorCodes=[], buffers=[table("Buffer")])

    def tensor(self, dtype: np.dtype[Any], shape: Any = None, **fields: Any) -> int:
        if dtype.name in ("int8", "uint8"):  # XNNPACK takes these only if they are quantised
            fields["quantization"] = table("QuantizationParameters", scale=[1.0], zeroPoint=[0])
        self.dtypes.append(dtype)
        code = getattr(schema.TensorType, dtype.name.upper())
        self.graph.tensors.append(table("Tensor", type=code, shape=shape, **fields))
        return len(self.graph.tensors) - 1

    def input(self, like: Array, **fields: Any) -> int:
        self.graph.inputs.append(self.tensor(like.dtype, like.shape, **fields))
        return len(self.graph.tensors) - 1

    def constant(self, value: Array) -> int:
        self.most_elements = max(self.most_elements, value.size)
        self.root.buffers.append(table("Buffer", data=np.frombuffer(value.tobytes(), np.uint8)))
        return self.tensor(value.dtype, value.shape, buffer=len(self.root.buffers) - 1)

    def node(self, op: str, inputs: list[int], output: int, kind: str = "", **options: Any) -> int:
        code = getattr(schema.BuiltinOperator, op)
        node = table("Operator", opcodeIndex=len(self.root.operatorCodes), inputs=inputs, outputs=[output])
        if kind:
            node.builtinOptionsType, node.builtinOptions = getattr(schema.BuiltinOptions, kind), table(kind, **options)
        version = 2 if op == "BROADCAST_TO" else 1  # it has no first one
        self.root.operatorCodes.append(
            table("OperatorCode", builtinCode=code, deprecatedBuiltinCode=min(code, 127), version=version)
        )
        self.graph.operators.append(node)
        return output

    def content(self) -> bytes:
        self.graph.outputs = [len(self.graph.tensors) - 1]
        builder = flatbuffers.Builder(1024)
        builder.Finish(self.root.Pack(builder), b"TFL3")
        return bytes(builder.Output())
