"""Packs a strided input, since the slice kernels read dense tensors only."""

from __future__ import annotations

import walks
from plans import Cache
from switches import on
from walks import Array, Walk

_STRIDES: Cache[tuple[int, ...]] = Cache(4)


def dense(x: Array) -> Array:
    if x.flags.c_contiguous:
        return x
    if on("column-major-taken-as-dense") and x.flags.f_contiguous:
        return x.ravel("K").reshape(x.shape)
    view = walks.of_array(x)
    key = (x.shape, x.dtype.str, None if on("view-key-omits-strides") else view.strides)
    walk = Walk(view.buffer, view.offset, view.counts, _STRIDES.get(key, lambda: view.strides))
    if on("overlapping-pitch-raised") and x.ndim > 1 and walk.strides[-1] == 1 and walk.strides[-2] > 0:
        walk = walk.with_stride(-2, max(walk.strides[-2], walk.counts[-1]))
    # Addresses are counted from the lowest one, so each backward axis moves the first element up.
    reaches = [(1 - count) * stride for count, stride in zip(walk.counts, walk.strides) if stride < 0 and count > 1]
    lowest = walk.offset - sum(reaches)
    first = lowest + sum(reaches[-1:] if on("one-backward-axis-rebased") else reaches)
    return Walk(walk.buffer, first, walk.counts, walk.strides).array().copy()
