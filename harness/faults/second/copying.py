"""Picks the kernel for a planned slice of a dense input."""

from __future__ import annotations

import math

import deep
import numpy as np
import runs
import stepping
import walks
from rules import Plan
from switches import on
from walks import Array


def _is_identity(plan: Plan, x: Array) -> bool:
    if any(r.length != size for r, size in zip(plan.ranges, x.shape)):
        return False
    backward = sum(r.step < 0 and r.length > 1 for r in plan.ranges)
    return (backward % 2 if on("two-reversals-cancel") else backward) == 0


def run(plan: Plan, x: Array) -> Array:
    # Zeroed, so that what a faulty kernel leaves unwritten is the same in every run.
    out = np.zeros(plan.shape, x.dtype)
    if out.size == 0:
        return out
    if _is_identity(plan, x):
        source = walks.Walk(x.reshape(-1), 0, (x.size,), (1,))
    else:
        pitches = [math.prod(x.shape[axis + 1 :]) for axis in range(x.ndim)]
        offset = sum(r.first * pitch for r, pitch in zip(plan.ranges, pitches))
        axes = [(r.length, r.step * pitch) for r, pitch in zip(plan.ranges, pitches)]
        source = walks.merged(x.reshape(-1), offset, axes)

    target = out.reshape(source.counts)
    if target.ndim >= 4:
        deep.copy(target, source)
    elif source.strides[-1] == 1:
        runs.copy(target, source)
    else:
        stepping.copy(target, source)
    return out
