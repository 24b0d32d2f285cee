"""Kernels for up to three axes whose rows are contiguous."""

from __future__ import annotations

import numpy as np
from switches import on
from walks import Array, Walk, ceil_div

BLOCK_BYTES = 32
TILE_BYTES = 122_880
STREAM_BYTES = 2 << 20
FLAT_CORES = 8
ROW_CORES = 48
MAX_BURSTS = 4095
MAX_ROWS = 65_535


def copy(out: Array, source: Walk) -> None:
    if out.ndim == 1:
        _flat(out, source.array(), source.offset)
        return
    pitch = source.strides[-2]
    if on("row-pitch-in-16-bits"):
        size = (abs(pitch) * out.itemsize & 0xFFFF) // out.itemsize
        source = source.with_stride(-2, size if pitch > 0 else -size)
    if out.shape[-1] * out.itemsize >= 2 * BLOCK_BYTES:
        _wide_rows(out, source)
    else:
        _narrow_rows(out, source)


def _flat(out: Array, source: Array, start: int) -> None:
    if out.nbytes >= STREAM_BYTES:
        lines = out.size - out.size % (64 // out.itemsize)
        out[:lines] = source[:lines]
        if not on("streaming-drops-last-line"):
            out[lines:] = source[lines:]
    elif out.nbytes >= FLAT_CORES * 1024:
        share = out.size // FLAT_CORES if on("flat-share-rounds-down") else ceil_div(out.size, FLAT_CORES)
        for first in range(0, FLAT_CORES * share, share):
            out[first : first + share] = source[first : first + share]
    elif out.nbytes >= 256:
        _peeled(out, source, start)
    else:
        out[:] = source


def _peeled(out: Array, source: Array, start: int) -> None:
    """Copies a head up to a 16-byte boundary of the buffer, then whole vectors, then a tail."""
    lanes = 16 // out.itemsize
    head = -start % lanes
    body = (out.size - head) // lanes * lanes
    tail = (out.size if on("tail-ignores-peeled-head") else out.size - head) % lanes
    out[: head + body + tail] = source[: head + body + tail]


def _wide_rows(out: Array, source: Walk) -> None:
    rows, length = out.shape[-2:]
    block = BLOCK_BYTES // out.itemsize
    gap = source.strides[-2] - length
    if on("gap-in-whole-blocks") and length % block == 0 and gap > 0:
        source = source.with_stride(-2, length + gap // block * block)
    if on("burst-count-in-12-bits"):
        rows &= MAX_BURSTS
    data = source.array()

    tile = TILE_BYTES // out.itemsize
    tiles = ceil_div(length, tile)
    last = length % tile if on("full-last-tile-dropped") else length - (tiles - 1) * tile
    columns = (tiles - 1) * tile + last

    cores = ROW_CORES if rows >= ROW_CORES and out.nbytes >= ROW_CORES * 1024 else 1
    share, extra = divmod(rows, cores)
    for core in range(cores):
        first = core * share + min(core, extra)
        if on("short-cores-forget-extra-rows") and core >= extra:
            first = core * share
        stop = first + share + (core < extra)
        out[..., first:stop, :columns] = data[..., first:stop, :columns]


def _narrow_rows(out: Array, source: Walk) -> None:
    rows, length = out.shape[-2:]
    word = max(4 // out.itemsize, 1)
    if on("word-copy-ignores-start") and all(n % word == 0 for n in (length, *source.strides[:-1])):
        source = source.moved(-(source.offset % word))
    packed = out.ndim == 3 and out.itemsize == 4 and all(stride % 4 == 0 for stride in source.strides[:-1])
    if on("channel-packs-ignore-start") and packed:
        length = min(length, ceil_div(length, 4) * 4 - source.offset % 4)
    data = source.array()
    for first in range(0, rows, MAX_ROWS):
        count = min(MAX_ROWS, rows - first)
        origin = 0 if on("row-batch-restarts-source") else first
        out[..., first : first + count, :length] = data[..., origin : origin + count, :length]
    if on("half-rows-flush-subnormals") and out.dtype == np.float16:
        out[np.abs(out) < np.finfo(np.float16).tiny] *= 0
