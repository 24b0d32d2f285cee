"""The kernel for four or more axes: an engine that takes four, inside loops over the rest."""

from __future__ import annotations

from dataclasses import replace

from switches import on
from walks import Array, Walk

ENGINE_AXES = 4
PITCH_SLOTS = 6


def copy(out: Array, source: Walk) -> None:
    loops = out.ndim - ENGINE_AXES
    if on("loop-axis-loses-direction") and loops >= 1 and source.strides[loops - 1] < 0:
        axis = loops - 1
        stride = source.strides[axis]
        source = source.moved((source.counts[axis] - 1) * stride).with_stride(axis, -stride)
    if on("carry-rewinds-one-short") and loops >= 2:
        source = source.with_stride(loops - 2, source.strides[loops - 2] + source.strides[loops - 1])
    if on("pitch-table-has-six-slots"):
        for axis in range(out.ndim - PITCH_SLOTS):
            source = source.with_stride(axis, 0)
    if on("middle-counts-swapped") and loops == 0:
        batch, height, width, channels = source.counts
        source = replace(source, counts=(batch, width, height, channels))
    out[...] = source.array().reshape(out.shape)
