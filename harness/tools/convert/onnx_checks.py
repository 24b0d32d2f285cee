"""What a runtime demands of a node's input shapes, where ONNX's own inference does not check it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from onnx_graph import Tensor

# The position of each one's weights.
CONVOLUTIONS = {"Conv": 1, "ConvInteger": 1, "QLinearConv": 3}
POOLS = ("AveragePool", "LpPool", "MaxPool")


class Shapes:
    """A node whose inputs all have known shapes. Each check says what is wrong, if anything."""

    def __init__(self, node: Any, inputs: list[Tensor | None], outputs: list[Tensor]) -> None:
        self.op, self.inputs, self.output = node.op_type, dict(enumerate(inputs)), outputs[0].shape
        self.attributes = {one.name: one for one in node.attribute}
        self.x = self.shape(0)

    def shape(self, position: int) -> list[int]:
        tensor = self.inputs.get(position)
        return (tensor and tensor.shape) or []

    def values(self, position: int) -> list[int]:
        tensor = self.inputs.get(position)
        value = None if tensor is None else tensor.constant
        return [] if value is None or value.dtype.kind != "i" else [int(one) for one in value.flat]

    def attribute(self, name: str, default: Any) -> Any:
        """Of the default's type, whatever a damaged file says."""
        if (found := self.attributes.get(name)) is None:
            return default
        return {int: found.i, bytes: found.s, list: list(found.ints)}[type(default)]

    def channels(self) -> str:
        weights = self.shape(CONVOLUTIONS[self.op]) if self.op in CONVOLUTIONS else []
        if len(weights) == len(self.x) > 2 and self.x[1] != (due := weights[1] * self.attribute("group", 1)):
            return f"has weights for {due} channels"
        return ""

    def window(self) -> str:
        if self.op not in (*CONVOLUTIONS, *POOLS) or self.attribute("auto_pad", b"").startswith(b"SAME"):
            return ""
        kernel = self.attribute("kernel_shape", self.shape(CONVOLUTIONS.get(self.op, 1))[2:])
        pads, dilations = self.attribute("pads", [0, 0] * len(kernel)), self.attribute("dilations", [1] * len(kernel))
        for length, size, dilation, before, after in zip(self.x[2:], kernel, dilations, pads, pads[len(kernel) :]):
            if length + before + after < (size - 1) * dilation + 1:
                return "has a window that is longer than its input"
        return ""

    def reflection(self) -> str:
        if self.op != "Pad" or self.attribute("mode", b"") != b"reflect" or self.inputs.get(3) is not None:
            return ""
        too_long = any(pad >= max(length, 1) for pad, length in zip(self.attribute("pads", self.values(1)), self.x * 2))
        return "reflects more than its input has" if too_long else ""

    def element_count(self) -> str:
        if self.op == "Reshape" and self.output is not None and math.prod(self.output) != math.prod(self.x):
            return f"cannot make the shape {self.output}"
        return ""

    def state(self) -> str:
        state = self.shape(5) if self.op in ("GRU", "LSTM", "RNN") else []
        batch = 1 - self.attribute("layout", 0) if state else 0
        if len(state) == len(self.x) == 3 and state[batch] != self.x[batch]:
            return "has a state for another batch size"
        return ""

    def problems(self) -> list[str]:
        """One entry a check, in the order in which a search for sizes should mend them."""
        return [self.channels(), self.window(), self.reflection(), self.element_count(), self.state()]
