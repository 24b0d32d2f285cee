"""Strided walks over a flat buffer, which is how every kernel addresses memory."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Walk:
    """The offset and the strides are in elements."""

    buffer: Array
    offset: int
    counts: tuple[int, ...]
    strides: tuple[int, ...]

    def array(self) -> Array:
        # This constructor checks bounds, so a faulty walk raises and cannot take the process down.
        width = self.buffer.itemsize
        strides = [stride * width for stride in self.strides]
        return np.ndarray(self.counts, self.buffer.dtype, self.buffer.data, self.offset * width, strides)

    def moved(self, elements: int) -> Walk:
        return replace(self, offset=self.offset + elements)

    def with_stride(self, axis: int, stride: int) -> Walk:
        strides = list(self.strides)
        strides[axis] = stride
        return replace(self, strides=tuple(strides))

    def part(self, axis: int, first: int, count: int) -> Walk:
        counts = list(self.counts)
        counts[axis] = count
        return Walk(self.buffer, self.offset + first * self.strides[axis], tuple(counts), self.strides)


def of_array(x: Array) -> Walk:
    """The walk of a non-empty input over its whole buffer."""
    buffer = x.base if isinstance(x.base, np.ndarray) else x.reshape(-1)
    offset = (x.ctypes.data - buffer.ctypes.data) // x.itemsize
    return Walk(buffer, offset, x.shape, tuple(stride // x.itemsize for stride in x.strides))


def merged(buffer: Array, offset: int, axes: Iterable[tuple[int, int]], by_quotient: bool = False) -> Walk:
    """Drops axes of one element and joins each (count, stride) to the one outside it where they form one run."""
    counts: list[int] = []
    strides: list[int] = []
    for count, stride in axes:
        if count == 1:
            continue
        if counts and (strides[-1] // stride == count if by_quotient else strides[-1] == count * stride):
            counts[-1] *= count
            strides[-1] = stride
        else:
            counts.append(count)
            strides.append(stride)
    return Walk(buffer, offset, tuple(counts or [1]), tuple(strides or [1]))


def ceil_div(a: int, b: int) -> int:
    return -(-a // b)
