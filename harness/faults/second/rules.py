"""Turns the arguments of a tf or onnx slice into one range for each input axis."""

from __future__ import annotations

from typing import Any, NamedTuple

from switches import on


class Range(NamedTuple):
    first: int
    length: int
    step: int


class Plan(NamedTuple):
    ranges: tuple[Range, ...]
    shape: tuple[int, ...]


def _signed(value: int, bits: int) -> int:
    half = 1 << (bits - 1)
    return (value + half) % (2 * half) - half


def _check_lists(args: dict[str, Any], *lists: list[int]) -> None:
    if len({len(entries) for entries in lists}) > 1:
        raise ValueError("the lists differ in length")
    if args.get("index_dtype") == "int32" and any(v != _signed(v, 32) for entries in lists for v in entries):
        raise ValueError("an index is outside int32")


def _length(span: int, step: int) -> int:
    """How many elements a step of this size takes from `span` positions."""
    size = abs(step)
    if on("step-negation-overflows"):
        size = _signed(size, 64)
    if on("empty-range-rounds-up") and span == 0:
        return int((span - 1) / size) + 1
    if span <= 0:
        return 0
    rounded = span + size - 1
    if on("length-sum-overflows"):
        rounded = _signed(rounded, 64)
    return max(rounded // size, 0) if size > 0 else 0


def _range(size: int, begin: int | None, end: int | None, step: int, lowest_begin: int = -1) -> Range:
    if on("step-narrowed-to-int32"):
        step = _signed(step, 32)
    if step == 0:
        raise ValueError("a step is 0")
    if begin is not None and begin < 0:
        begin += size
        if on("begin-wraps-twice") and begin < 0:
            begin += size
    if end is not None and end < 0:
        end += size
    if step > 0:
        first = 0 if begin is None else min(max(begin, 0), size)
        stop = size if end is None else min(max(end, 0), size)
        return Range(first, _length(stop - first, step), step)
    first = size - 1 if begin is None else min(max(begin, lowest_begin), size - 1)
    stop = -1 if end is None else min(max(end, -1), size - 1)
    return Range(first, _length(first - stop, step), step)


def onnx(args: dict[str, Any], shape: tuple[int, ...]) -> Plan:
    starts, ends = args["starts"], args["ends"]
    axes = args.get("axes", list(range(len(starts))))
    steps = args.get("steps", [1] * len(starts))
    _check_lists(args, starts, ends, axes, steps)
    if any(not -len(shape) <= axis < len(shape) for axis in axes):
        raise ValueError("an axis is out of range")
    order = sorted(range(len(axes)), key=lambda entry: axes[entry] % len(shape))
    lowest_begin = -1 if on("early-start-selects-nothing") else 0
    ranges = [Range(0, size, 1) for size in shape]
    for position, entry in enumerate(order):
        step = steps[position if on("steps-not-sorted-with-axes") else entry]
        ranges[axes[entry]] = _range(shape[axes[entry]], starts[entry], ends[entry], step, lowest_begin)
    return Plan(tuple(ranges), tuple(r.length for r in ranges))


def _masks(args: dict[str, Any]) -> list[int]:
    masks = [args.get(f"{name}_mask", 0) for name in ("begin", "end", "ellipsis", "new_axis", "shrink_axis")]
    if any(mask != _signed(mask, 32) for mask in masks):
        raise ValueError("a mask is outside int32")
    return [mask & 0xFFFFFFFF for mask in masks]


def _axes_after(entry: int, entries: int, new_axis: int, shrink: int) -> int:
    """How many input axes the entries after an ellipsis consume."""
    if not on("ellipsis-counts-surplus-bits"):
        new_axis &= (1 << entries) - 1
    if on("ellipsis-counts-overridden-shrink"):
        new_axis &= ~shrink
    return entries - entry - 1 - bin(new_axis >> (entry + 1)).count("1")


def tf(args: dict[str, Any], shape: tuple[int, ...]) -> Plan:
    begin, end = args["begin"], args["end"]
    strides = args.get("strides", [1] * len(begin))
    _check_lists(args, begin, end, strides)
    if len(begin) > 31:
        raise ValueError("more than 31 entries")
    open_begin, open_end, ellipsis, new_axis, shrink = _masks(args)
    if ellipsis & (ellipsis - 1):
        raise ValueError("two ellipses")
    if on("shrink-beats-new-axis"):
        new_axis &= ~shrink
    if on("begin-mask-in-one-byte"):
        open_begin &= 0xFF

    ranges: list[Range] = []
    out: list[int] = []
    picks_fit = True
    for entry, step in enumerate(strides):
        axis = len(ranges)
        if ellipsis >> entry & 1:
            whole = shape[axis : max(axis, len(shape) - _axes_after(entry, len(begin), new_axis, shrink))]
            ranges += [Range(0, size, 1) for size in whole]
            out += whole
        elif new_axis >> entry & 1:
            out.append(1)
        elif axis >= len(shape):
            raise ValueError("more entries than axes")
        elif shrink >> entry & 1:
            if step <= 0:
                raise ValueError("a shrink needs a positive stride")
            pick = begin[entry] + (shape[axis] if begin[entry] < 0 else 0)
            picks_fit = picks_fit and 0 <= pick < shape[axis]
            ranges.append(Range(pick, 1, 1))
        else:
            end_bit = axis if on("end-mask-read-by-axis") else entry
            first = None if open_begin >> entry & 1 else begin[entry]
            stop = None if open_end >> end_bit & 1 else end[entry]
            ranges.append(_range(shape[axis], first, stop, step))
            out.append(ranges[-1].length)
    rest = shape[len(ranges) :]
    plan = Plan((*ranges, *(Range(0, size, 1) for size in rest)), (*out, *rest))
    if on("empty-output-skips-pick-check") and 0 in plan.shape:
        return plan
    if not picks_fit:
        raise ValueError("a shrink is out of range")
    return plan
