"""Kernels for up to three axes whose innermost step is not 1."""

from __future__ import annotations

import numpy as np
from switches import on
from walks import Array, Walk, ceil_div

VECTOR_BYTES = 32
GATHER_BYTES = 65_536
GATHER_CORES = 8
BLOCK_THREADS = 1024


def copy(out: Array, source: Walk) -> None:
    step = abs(source.strides[-1])
    row_bytes = out.shape[-1] * out.itemsize
    if step <= 4 and row_bytes < 4096:
        _shuffle(out, source)
    elif step <= 16 and row_bytes * step >= 256:
        _gather(out, source)
    else:
        _threads(out, source)


def _shuffle(out: Array, source: Walk) -> None:
    lanes = VECTOR_BYTES // out.itemsize
    length = out.shape[-1]
    body = length - length % lanes
    if body:
        out[..., :body] = source.part(-1, 0, body).array()
    if body < length:
        _tail(out[..., body:], source.part(-1, body, length - body), after_vectors=body > 0)
    if on("reverse-adds-to-zero") and out.dtype == np.float64 and source.strides[-1] == -1:
        with np.errstate(invalid="ignore"):
            out += 0.0


def _tail(out: Array, source: Walk, after_vectors: bool) -> None:
    kernel = (out.itemsize, source.strides[-1])
    count = out.shape[-1]
    if after_vectors:
        if on("byte-reverse-tail-runs-forwards") and kernel == (1, -1):
            source = source.moved(1 - count).with_stride(-1, 1)
        if on("step-3-tail-reads-densely") and kernel == (4, 3):
            source = source.with_stride(-1, 1)
        if on("step-2-tail-stays-on-first-row") and kernel == (4, 2) and out.ndim > 1:
            source = source.with_stride(-2, 0)
    if on("tail-mask-table-one-short") and kernel == (2, 2):
        count = min(count, 14)
    if on("exact-half-vector-skipped") and kernel == (1, 4):
        count = (16 if count > 16 else 0) + count % 16
    out[..., :count] = source.array()[..., :count]


def _gather(out: Array, source: Walk) -> None:
    length, step = out.shape[-1], source.strides[-1]
    rows = out.size // length
    # With fewer rows than cores, several cores share each row.
    if 1 < rows < GATHER_CORES and out.nbytes >= GATHER_CORES * 4096:
        parts = GATHER_CORES // rows
        share = length // parts if on("shared-row-loses-remainder") else ceil_div(length, parts)
        length = min(length, parts * share)
    per_tile = GATHER_BYTES // out.itemsize // abs(step)
    for index, first in enumerate(range(0, length, per_tile)):
        count = min(per_tile, length - first)
        tile = source.part(-1, first, count)
        if on("backward-tile-advances-by-span") and step < 0:
            tile = source.part(-1, 0, count).moved(index * ((per_tile - 1) * step - 1))
        if on("gather-index-is-signed") and step > 0:
            span = tile.with_stride(-1, 1).part(-1, 0, (count - 1) * step + 1).array()
            out[..., first : first + count] = span[..., (np.arange(count) * step).astype(np.int16)]
        else:
            out[..., first : first + count] = tile.array()


def _threads(out: Array, source: Walk) -> None:
    data = source.array()
    if on("float-gather-quiets-nan") and out.dtype == np.float32:
        with np.errstate(invalid="ignore"):
            data = data.astype(np.float64).astype(np.float32)
    blocks = max(out.size // BLOCK_THREADS, 1) if on("grid-rounds-down") else ceil_div(out.size, BLOCK_THREADS)
    threads = blocks * BLOCK_THREADS
    out.reshape(-1)[:threads] = data.reshape(-1)[:threads]
