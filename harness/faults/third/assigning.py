"""Copies a value into a selection: broadcasting, an overlap check, and a kernel with fast paths."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from switches import on
from walks import Array

LANES = 16
SCRATCH_BYTES = 16 << 10


def _item(text: str) -> Any:
    if ":" in text:
        return slice(*(int(part) if part else None for part in text.split(":")))
    return ... if text == "..." else None if text == "None" else int(text)


def select(x: Array, index: str) -> Array:
    items = [] if index == "()" else [_item(text) for text in index.split(", ")]
    return x[tuple(items if ... in items else [*items, ...])]  # with an ellipsis, even one element is a view


def load(value: Array, offset: int) -> Array:
    """The value, which starts `offset` elements into its buffer."""
    if on("dense-value-loses-offset") and value.size and value.flags.c_contiguous:
        return as_strided(value, (2, *value.shape), (-offset * value.itemsize, *value.strides))[1, ...]
    return value


def _broadcast(value: Array, shape: tuple[int, ...]) -> Array:
    while value.ndim > len(shape) and value.shape[0] == 1:
        value = value[0, ...]
    if on("equal-count-skips-shape-check") and value.size == np.prod(shape):
        return value.reshape(shape)
    return np.broadcast_to(value, shape)


def _extent(x: Array) -> tuple[int, int]:
    reaches = [(count - 1) * stride for count, stride in zip(x.shape, x.strides)]
    low = x.ctypes.data
    if not on("extent-starts-at-first-element"):
        low += sum(reach for reach in reaches if reach < 0)
    return low, low + sum(map(abs, reaches)) + x.itemsize


def _in_pieces(target: Array, value: Array, piece: int) -> None:
    for first in range(0, target.size, piece):
        target.flat[first : first + piece] = value.flat[first : first + piece]


def _repeat_rows(target: Array, value: Array) -> None:
    rows = value[tuple(slice(None) if stride else slice(1) for stride in value.strides)]
    if on("repeated-rows-taken-in-turn"):
        rows = np.resize(rows, target.shape)
    target[...] = rows


def _interleave(target: Array, value: Array) -> None:
    """Writes every other element, blending each vector with what lies between."""
    target[...] = value
    tail = target.shape[-1] % LANES
    if on("blended-tail-clears-gaps") and tail:
        last = target[..., -tail:]
        as_strided(last, (*last.shape, 2), (*last.strides, last.itemsize))[..., :-1, 1] = 0


def _copy(target: Array, value: Array) -> None:
    """The kernel, for operands that do not overlap."""
    if np.may_share_memory(target, value):
        # NumPy would make up for a missed overlap, so this goes in order as a loop does.
        _in_pieces(target, value, 1 + target.size // 1024)
    elif target.ndim > 1 and value.strides[-1] and 0 in value.strides:
        _repeat_rows(target, value)
    elif (
        target.ndim and target.itemsize <= 2 and target.strides[-1] == 2 * target.itemsize and target.shape[-1] >= LANES
    ):
        _interleave(target, value)
    else:
        target[...] = value


def run(target: Array, value: Array) -> None:
    value = _broadcast(value, target.shape)
    if not target.size:
        return
    target, value = target.squeeze(), value.squeeze()
    if target.ctypes.data == value.ctypes.data and (target.strides == value.strides or on("same-start-skips-copy")):
        return
    (low, high), (value_low, value_high) = _extent(target), _extent(value)
    if high <= value_low or value_high <= low:
        _copy(target, value)
    elif on("overlap-staged-block-by-block"):
        _in_pieces(target, value, SCRATCH_BYTES // target.itemsize)
    else:
        _copy(target, value.copy())
