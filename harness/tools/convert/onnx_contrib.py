"""ONNX Runtime's own operators, which its quantiser and optimiser put into models, and which onnx cannot infer.

Each is given a standard operator whose outputs have the same shapes.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import onnx

DOMAIN, OPSET = "com.microsoft", 17


@dataclass
class StandIn:
    op: str
    inputs: tuple[int, ...] = (0,)  # the positions of the inputs that it takes
    dtype_from: int = 0  # the input that has the outputs' dtype; they are float32 if it is left out


SAME_SHAPE = ("BiasGelu", "FastGelu", "Gelu", "QLinearLeakyRelu", "QLinearSigmoid", "QLinearSoftmax", "QuickGelu")
STAND_INS = {
    **dict.fromkeys((*SAME_SHAPE, "RotaryEmbedding", "SkipLayerNormalization"), StandIn("Identity")),
    **dict.fromkeys(("QLinearAdd", "QLinearMul"), StandIn("Add", (0, 3))),
    "DequantizeLinear": StandIn("Identity", dtype_from=1),
    "DynamicQuantizeLSTM": StandIn("LSTM", (0, 1, 2)),
    "DynamicQuantizeMatMul": StandIn("MatMul", (0, 1)),
    "FusedConv": StandIn("Conv", (0, 1)),
    "FusedGemm": StandIn("Gemm", (0, 1)),
    "MatMulIntegerToFloat": StandIn("MatMul", (0, 1), dtype_from=2),
    "QGemm": StandIn("Gemm", (0, 3), dtype_from=8),
    "QLinearAveragePool": StandIn("AveragePool"),
    "QLinearGlobalAveragePool": StandIn("GlobalAveragePool"),
    "QuantizeLinear": StandIn("Identity", dtype_from=2),
}


def stand_in(node: Any) -> tuple[Any, StandIn] | None:
    """The standard node for this one, if there is one."""
    rule = STAND_INS.get(node.op_type)
    if node.op_type == "QLinearConcat":
        rule = StandIn("Concat", tuple(range(2, len(node.input), 3)), dtype_from=1)
    if node.domain != DOMAIN or rule is None or max(rule.inputs, default=0) >= len(node.input):
        return None
    if any(one.name == "channels_last" and one.i for one in node.attribute):
        return None
    if node.op_type == "QuantizeLinear" and not any(node.input[2:]):  # its dtype is then not that of an input
        return None
    if not all(isinstance(name, str) for name in (*node.input, *node.output)):  # one is not UTF-8
        return None
    schema = onnx.defs.get_schema(rule.op, OPSET)
    standard = onnx.helper.make_node(rule.op, [node.input[i] for i in rule.inputs], node.output[: schema.max_output])
    standard.attribute.extend(one for one in node.attribute if one.name in schema.attributes)
    return standard, rule
