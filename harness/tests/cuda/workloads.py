"""Workloads as views of a buffer, their growth, and the speed targets. None of it needs PyTorch."""

from __future__ import annotations

import functools
import json
import math
import statistics
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Callable

SECTOR_BYTES = 32
MOST_SLOWDOWN, LEAST_SPEEDUP, LEAST_BANDWIDTH = 1.05, 1.5, 0.85
MOST_OVER_COPY, MOST_ASSIGN_RATIO = 1.25, 1.2


@dataclass(frozen=True)
class Workload:
    name: str
    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int
    index: tuple[slice, ...]  # one for each axis; a pick keeps its axis
    value: Any = None  # of a fill

    @property
    def ranges(self) -> list[range]:
        return [range(side)[item] for side, item in zip(self.shape, self.index)]

    @property
    def elements(self) -> int:
        return math.prod(map(len, self.ranges))

    @property
    def buffer_elements(self) -> int:
        return self.offset + 1 + sum((side - 1) * stride for side, stride in zip(self.shape, self.strides))

    def grown(self, factor: int) -> Workload:
        """The outermost axis is that many times as long, and so is what a slice selects of it."""
        first = self.ranges[0]
        start = first.start * factor + (factor - 1 if first.step < 0 else 0)
        stop = start + len(first) * factor * first.step
        item = slice(start, stop if stop >= 0 else None, first.step)
        return replace(self, shape=(self.shape[0] * factor, *self.shape[1:]), index=(item, *self.index[1:]))

    def source_sectors(self, width: int) -> int:
        """Those that hold a selected element, in an aligned buffer whose strides fall from axis to axis."""
        pairs = list(zip(self.ranges, self.strides))
        axes = [(len(taken), abs(taken.step) * stride * width) for taken, stride in pairs]

        @functools.cache
        def sectors(axis: int, start: int) -> int:
            if axis == len(axes):
                return (start + width - 1) // SECTOR_BYTES + 1
            count, stride = axes[axis]
            last_byte = width - 1 + sum((inner - 1) * step for inner, step in axes[axis + 1 :])
            total = sectors(axis + 1, start)
            # A step adds its sectors, less one that it shares with the step before. That repeats every 32 steps.
            for i in range(1, min(count, SECTOR_BYTES + 1)):
                at = start + i * stride
                shares = (at - stride + last_byte) // SECTOR_BYTES == at // SECTOR_BYTES
                total += (sectors(axis + 1, at % SECTOR_BYTES) - shares) * len(range(i, count, SECTOR_BYTES))
            return total

        lowest = self.offset + sum(min(taken[0], taken[-1]) * stride for taken, stride in pairs)
        return sectors(0, lowest * width % SECTOR_BYTES)


def index_of(text: str, rank: int) -> tuple[slice, ...]:
    def item_of(item: str) -> slice:
        if ":" in item:
            return slice(*(int(part) if part.strip() else None for part in item.split(":")))
        return slice(int(item), int(item) + 1 or None)

    items = [item.strip() for item in text.split(",") if item.strip() not in ("", "None")]
    at = items.index("...") if "..." in items else len(items)
    before, after = [item_of(item) for item in items[:at]], [item_of(item) for item in items[at + 1 :]]
    return (*before, *[slice(None)] * (rank - len(before) - len(after)), *after)


def workload_of(case: dict[str, Any]) -> Workload:
    shape, fills = tuple(case["shape"]), case["op"] == "fill"
    if not fills and ("view" in case or case["dialect"] not in ("numpy", "torch")):
        raise ValueError("a slice must have a NumPy index and no view")
    view = case.get("view", {"strides": [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]})
    workload = Workload(
        case["id"],
        case["dtype"],
        shape,
        tuple(view["strides"]),
        view.get("offset", 0),
        index_of("" if fills else case["args"]["index"], len(shape)),
        case["args"]["value"] if fills else None,
    )
    if not shape or workload.elements == 0 or min(workload.strides) < 0:
        raise ValueError("a workload must have an axis, an element and no negative stride")
    return workload


def read(path: Path) -> list[Workload]:
    workloads = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        try:
            workloads += [workload_of(json.loads(line))] if line.strip() else []
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{path}:{number}: {type(error).__name__}: {error}") from error
    if all(workload.value is not None for workload in workloads):
        raise ValueError(f"{path} has no slice")
    return workloads


@dataclass(frozen=True)
class Times:
    """Of a grown slice, in seconds. The copy is a plain one of the output's size."""

    ours: float
    theirs: float
    assign: float
    copy: float
    traffic: float  # the bytes that the slice must move, over the copy's

    @property
    def speedup(self) -> float:
        return self.theirs / self.ours

    @property
    def bandwidth(self) -> float:
        return self.traffic * self.copy / self.ours

    @property
    def assign_ratio(self) -> float:
        return self.assign / self.ours


def verdicts(slowdowns: dict[str, float], grown: dict[str, Times]) -> list[tuple[bool, str]]:
    """Whether each target is met, and its figure. The arguments are by workload."""

    def mean(figure: Callable[[Times], float]) -> float:
        return statistics.geometric_mean(map(figure, grown.values()))

    slowest = max(slowdowns, key=slowdowns.__getitem__)
    thinnest = min(grown, key=lambda name: grown[name].bandwidth)
    dearest = max(grown, key=lambda name: grown[name].assign_ratio)
    speedup, over_copy = mean(lambda times: times.speedup), mean(lambda times: times.ours / times.copy)
    return [
        (
            slowdowns[slowest] <= MOST_SLOWDOWN,
            f"at most {MOST_SLOWDOWN} of PyTorch's time: the worst is {slowest}, with {slowdowns[slowest]:.3f}",
        ),
        (speedup >= LEAST_SPEEDUP, f"grown, {LEAST_SPEEDUP} times as fast as PyTorch: {speedup:.3f} by geometric mean"),
        (
            grown[thinnest].bandwidth >= LEAST_BANDWIDTH,
            f"grown, {LEAST_BANDWIDTH:.0%} of a copy's bandwidth: the worst is {thinnest}, with"
            f" {grown[thinnest].bandwidth:.1%}; {mean(lambda times: times.bandwidth):.1%} by geometric mean",
        ),
        (
            over_copy <= MOST_OVER_COPY,
            f"grown, at most {MOST_OVER_COPY} of a copy's time: {over_copy:.3f} by geometric mean, for"
            f" {mean(lambda times: times.traffic):.3f} of its bytes",
        ),
        (
            grown[dearest].assign_ratio <= MOST_ASSIGN_RATIO,
            f"grown, an assignment in {MOST_ASSIGN_RATIO} of its slice's time: the worst is {dearest}, with"
            f" {grown[dearest].assign_ratio:.2f}; {mean(lambda times: times.assign_ratio):.2f} by geometric mean",
        ),
    ]
