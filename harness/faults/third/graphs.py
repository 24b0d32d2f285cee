"""A chain as a list of nodes with checked shapes, and its evaluation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import rules
from rules import Range
from walks import Array

Shape = tuple[int, ...]


class Node(NamedTuple):
    kind: str
    args: Any
    source: Shape
    shape: Shape
    written: Any = None  # a slice's own arguments, until it is rewritten


def slice_node(source: Shape, ranges: Sequence[Range], written: Any = None) -> Node:
    return Node("slice", tuple(ranges), source, tuple(r.length for r in ranges), written)


def _concat_node(source: Shape, axis: int, slices: list[Any]) -> Node:
    plans = [rules.onnx(args, source) for args in slices]
    if axis >= len(source) or len({plan.shape[:axis] + plan.shape[axis + 1 :] for plan in plans}) != 1:
        raise ValueError("the slices cannot be joined on this axis")
    shape = list(plans[0].shape)
    shape[axis] = sum(plan.shape[axis] for plan in plans)
    return Node("concat", (axis, [plan.ranges for plan in plans]), source, tuple(shape))


def _node(source: Shape, kind: str, args: Any) -> Node:
    if kind == "slice":
        return slice_node(source, rules.onnx(args, source).ranges, args)
    if kind == "concat":
        return _concat_node(source, args["axis"], args["slices"])
    if kind == "pad":
        if not len(args["lower"]) == len(args["upper"]) == len(source):
            raise ValueError("the lists are not as long as the rank")
        return Node(kind, list(zip(args["lower"], args["upper"])), source, tuple(map(sum, zip(source, *args.values()))))
    # The other steps make views, so a stand-in of one element checks them.
    return Node(kind, tuple(args), source, np.shape(_KERNELS[kind](np.broadcast_to(False, source), tuple(args))))


def build(shape: Shape, steps: list[dict[str, Any]]) -> list[Node]:
    nodes: list[Node] = []
    for step in steps:
        ((kind, args),) = step.items()
        nodes.append(_node(nodes[-1].shape if nodes else shape, kind, args))
    return nodes


def _take(x: Array, ranges: Sequence[Range]) -> Array:
    rest = np.asarray(x[tuple(slice(r.first, None, r.step) for r in ranges)])
    return rest[tuple(slice(r.length) for r in ranges)]


def _space_to_depth(x: Array, args: tuple[int, int, int]) -> Array:
    depth, rows, columns = args
    halves = [x.take(range(column, x.shape[columns], 2), columns) for column in (0, 1)]
    return np.concatenate([half.take(range(row, x.shape[rows], 2), rows) for half in halves for row in (0, 1)], depth)


_KERNELS: dict[str, Callable[[Array, Any], Any]] = {
    "slice": _take,
    "concat": lambda x, args: np.concatenate([_take(x, part) for part in args[1]], args[0]),
    "pad": lambda x, widths: np.pad(x, widths) if widths else x,
    "transpose": np.transpose,
    "flip": np.flip,
    "reshape": np.reshape,
    "expand": np.broadcast_to,
    "space-to-depth": _space_to_depth,
}


def evaluate(nodes: list[Node], x: Array) -> Array:
    for node in nodes:
        x = np.asarray(_KERNELS[node.kind](x, node.args))
    return x
