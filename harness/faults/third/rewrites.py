"""The graph optimiser. A rewrite returns the nodes that replace its own, or None where it does not apply."""

from __future__ import annotations

import math
from collections.abc import Callable

from rules import Range
from switches import on

from third.graphs import Node, Shape, slice_node

FOCUS_CORNERS = [(0, 0), (1, 0), (0, 1), (1, 1)]


def _whole(shape: Shape) -> list[Range]:
    return [Range(0, size, 1) for size in shape]


def _cut_axes(shape: Shape, *parts: tuple[Range, ...]) -> list[int]:
    return [axis for axis, whole in enumerate(_whole(shape)) if any(part[axis] != whole for part in parts)]


def _merge_slices(first: Node, cut: Node) -> list[Node] | None:
    inner = list(cut.args)
    if on("merge-loses-first-end") and cut.written:
        args = cut.written
        for axis, end in zip(args.get("axes", range(len(inner))), args["ends"]):
            a, b = first.args[axis], inner[axis]
            if a.step > 0 and b.step > 0 and end > a.length:
                room = len(range(a.first, first.source[axis], a.step))
                inner[axis] = b._replace(length=len(range(b.first, min(end, room), b.step)))
    ranges = [Range(a.first + b.first * a.step, b.length, a.step * b.step) for a, b in zip(first.args, inner)]
    if on("merged-backward-end-wraps"):
        ranges = [r._replace(length=0) if r.step < 0 and r.first + (r.length - 1) * r.step == 0 else r for r in ranges]
    return [slice_node(first.source, ranges)]


def _before_transpose(transpose: Node, cut: Node) -> list[Node] | None:
    order = transpose.args
    ranges = _whole(transpose.source)
    for axis in _cut_axes(cut.source, cut.args):
        ranges[order.index(axis) if on("hoisted-slice-uses-inverse-order") else order[axis]] = cut.args[axis]
    early = slice_node(transpose.source, ranges)
    return [early, Node("transpose", order, early.shape, cut.shape)]


def _cancel_pad(pad: Node, cut: Node) -> list[Node] | None:
    if cut.shape != pad.source or any(r.step != 1 for r in cut.args):
        return None
    aligned = all(r.first == lower for r, (lower, _) in zip(cut.args, pad.args))
    return [] if aligned or on("crop-cancels-pad-by-shape") else None


def _before_expand(expand: Node, cut: Node) -> list[Node] | None:
    added = 0 if on("hoisted-slice-ignores-added-axes") else len(expand.shape) - len(expand.source)
    ranges = [Range(0, 1, 1) if size == 1 else r for size, r in zip(expand.source, cut.args[added:])]
    early = slice_node(expand.source, ranges)
    return [early, Node("expand", cut.shape, early.shape, cut.shape)]


def _before_reshape(reshape: Node, cut: Node) -> list[Node] | None:
    """A slice of one axis moves ahead of a reshape that leaves that axis alone."""
    old, new, axes = reshape.source, reshape.shape, _cut_axes(cut.source, cut.args)
    if len(axes) != 1 or (axis := axes[0]) >= len(old) or old[axis] != new[axis]:
        return None
    if math.prod(old[:axis]) != math.prod(new[:axis]) and not on("reshape-keeps-axis-of-equal-size"):
        return None
    early = slice_node(old, [*_whole(old[:axis]), cut.args[axis], *_whole(old[axis + 1 :])])
    return [early, Node("reshape", cut.shape, early.shape, cut.shape)]


def _cancel_split(concat: Node) -> list[Node] | None:
    axis, parts = concat.args
    pieces = [part[axis] for part in parts]
    if concat.shape != concat.source or _cut_axes(concat.source, *parts) != [axis]:
        return None
    if any(r.step != 1 or not r.length for r in pieces):
        return None
    ends = [r.first + r.length for r in pieces]
    if pieces[0].first != 0 or ends[-1] != concat.source[axis]:
        return None
    adjacent = [r.first for r in pieces[1:]] == ends[:-1]
    return [] if adjacent or on("rejoin-checks-only-outer-ends") else None


def _fuse_focus(concat: Node) -> list[Node] | None:
    depth, parts = concat.args
    axes = _cut_axes(concat.source, *parts)
    if len(axes) != 2 or depth in axes:
        return None
    if any(part[axis].step != 2 or 2 * part[axis].length != concat.source[axis] for part in parts for axis in axes):
        return None
    corners = [(part[axes[0]].first, part[axes[1]].first) for part in parts]
    fits = sorted(corners) == sorted(FOCUS_CORNERS) if on("focus-ignores-order") else corners == FOCUS_CORNERS
    return [Node("space-to-depth", (depth, *axes), concat.source, concat.shape)] if fits else None


# By the kind of the node that feeds a slice.
_BEFORE_SLICE: dict[str, Callable[[Node, Node], list[Node] | None]] = {
    "slice": _merge_slices,
    "transpose": _before_transpose,
    "pad": _cancel_pad,
    "expand": _before_expand,
    "reshape": _before_reshape,
}


def _rewrite_end(nodes: list[Node]) -> tuple[int, list[Node] | None]:
    """How many of the last nodes a rewrite looks at, and what it makes of them."""
    last = nodes[-1]
    if 0 in last.shape:
        return 0, None
    if last.kind == "concat":
        return 1, _fuse_focus(last) or _cancel_split(last)
    if last.kind == "slice" and len(nodes) > 1 and nodes[-2].kind in _BEFORE_SLICE:
        return 2, _BEFORE_SLICE[nodes[-2].kind](nodes[-2], last)
    return 0, None


def optimise(nodes: list[Node]) -> list[Node]:
    done: list[Node] = []
    while nodes:
        done.append(nodes[0])
        count, new = _rewrite_end(done)
        nodes = nodes[1:]
        if new is not None:
            done, nodes = done[:-count], new + nodes
    return done
