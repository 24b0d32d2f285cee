"""The gradient of a slice: a zeroing pass over a dirty output, then a forward scatter."""

from __future__ import annotations

import math

import numpy as np
from rules import Plan, Range
from switches import on
from walks import Array, ceil_div

CORES = 8
PARALLEL_BYTES = 256 << 10


def _zero_all(output: Array) -> None:
    flat = output.reshape(-1)
    cores = CORES if output.nbytes >= PARALLEL_BYTES else 1
    share = flat.size // cores if on("zeroing-drops-core-remainder") else ceil_div(flat.size, cores)
    for core in range(cores):
        flat[core * share : (core + 1) * share] = 0


def _zero_margins(output: Array, box: list[slice]) -> None:
    """Zeroes only what lies around a box with no gaps, as a pad does."""
    sides = [(*box[:axis], side) for axis, s in enumerate(box) for side in (slice(s.start), slice(s.stop, None))]
    margins = [output[side] for side in sides if output[side].size]
    for margin in margins[:4] if on("margin-list-holds-four") else margins:
        margin[...] = 0


def _forward(r: Range) -> slice:
    if r.length == 1:
        return slice(r.first, r.first + (max(r.step, 1) if on("one-of-a-step-spreads") else 1), 1)
    low, high = sorted((r.first, r.first + (r.length - 1) * r.step))
    return slice(low, high + 1, abs(r.step))


def _dense(value: Array) -> Array:
    if on("permuted-value-read-in-memory-order"):
        stored = value.transpose(np.argsort(value.strides)[::-1])
        if stored.flags.c_contiguous:
            return stored.reshape(value.shape)
    return value.copy()


def _oriented(value: Array, ranges: tuple[Range, ...]) -> Array:
    """The value with the input's axes, each running forwards."""
    lengths = [r.length for r in ranges]
    backward = [axis for axis, r in enumerate(ranges) if r.step < 0 and r.length > 1]
    if on("reversal-before-axes-are-restored"):
        return np.reshape(np.flip(value, tuple(axis for axis in backward if axis < value.ndim)), lengths)
    return np.flip(value.reshape(lengths), tuple(backward))


def run(shape: tuple[int, ...], plan: Plan, value: Array) -> Array:
    if value.shape != plan.shape:
        raise ValueError("the value's shape is not the slice's")
    output = np.full(math.prod(shape) * value.itemsize, 0xA5, np.uint8).view(value.dtype).reshape(shape)
    box = [_forward(r) for r in plan.ranges]
    if value.size and all(s.step == 1 for s in box):
        _zero_margins(output, box)
    else:
        _zero_all(output)
    if value.size:
        output[tuple(box)] = _oriented(_dense(value), plan.ranges)
    return output
