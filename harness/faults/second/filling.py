"""Writes one element all over a target."""

from __future__ import annotations

import walks
from switches import on
from walks import Array, Walk, ceil_div

VECTOR_BYTES = 64
CORE_BYTES = 4096
CORES = 64
SHARE_UNIT = 512
LOOP_AXES = 4


def run(x: Array, element: Array) -> None:
    if x.size == 0:
        return
    view = walks.of_array(x)
    axes = [(count, stride) for count, stride in zip(view.counts, view.strides) if stride != 0]
    # The order of the writes is free, so the axes are walked forwards and by falling stride.
    offset = view.offset + sum((count - 1) * stride for count, stride in axes if stride < 0)
    axes = sorted(((count, abs(stride)) for count, stride in axes), key=lambda axis: -axis[1])
    if on("span-equal-to-size-taken-as-dense") and 1 + sum((count - 1) * stride for count, stride in axes) == x.size:
        axes = [(x.size, 1)]
    target = walks.merged(view.buffer, offset, axes, by_quotient=on("fill-merges-by-quotient"))
    if target.strides == (1,):
        _dense(target, element)
        return
    if on("fill-loops-over-four-axes"):
        target = Walk(target.buffer, target.offset, target.counts[-LOOP_AXES:], target.strides[-LOOP_AXES:])
    target.array()[...] = element


def _dense(target: Walk, element: Array) -> None:
    out = target.array()
    if out.nbytes < VECTOR_BYTES:
        out[:] = element
    elif on("negative-zero-takes-memset") and element[0] == 0:
        out[:] = 0
    elif out.nbytes > CORE_BYTES:
        _on_cores(out, element)
    else:
        _vectors(target, element)


def _vectors(target: Walk, element: Array) -> None:
    out = target.array()
    body = out.size - out.size % (VECTOR_BYTES // out.itemsize)
    stores = target.part(0, 0, body)
    if on("aligned-stores-round-down"):
        stores = stores.moved(-(target.offset % (16 // out.itemsize)))
    stores.array()[:] = element
    if on("wide-tail-repeats-low-word") and out.itemsize == 16:
        out[body:].view("u8")[:] = element.view("u8")[0]
    else:
        out[body:] = element


def _on_cores(out: Array, element: Array) -> None:
    cores = min(CORES, ceil_div(out.nbytes, CORE_BYTES))
    share = ceil_div(ceil_div(out.size, cores), SHARE_UNIT) * SHARE_UNIT
    before_last = (ceil_div(out.size, share) - 1) * share
    last = out.size % share if on("last-core-share-is-modulo") else out.size - before_last
    out[: before_last + last] = element
