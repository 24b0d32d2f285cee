"""Chooses the sizes of a model's symbolic dimensions: those of --dim, and for the rest some at which it can run.

The search starts from 1 for a batch and 16 for the others. While a node refuses its inputs, it keeps the first change
that gets further. Then it lengthens the dimensions if that leaves fewer slices and fills empty.
"""

from __future__ import annotations

import math
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Callable

from imported import Imported

Sizes = dict[str, int]

DEFAULT_SIZE = 16
LONGER = [2**power for power in range(5, 19)]
# Images, channels and states often need one of these exactly.
OTHER_SIZES = [1, 3, 2, 4, 8, 224, 384, 96, 48]
# The search ends after visiting this many nodes, so its result does not depend on the machine's speed.
MOST_WORK = 40_000
MOST_UNDONE = 4


@dataclass
class Dimension:
    name: str
    leads: bool  # it is only ever the first of an input's several axes

    @property
    def is_named_batch(self) -> bool:
        return "batch" in self.name.lower() or self.name in ("N", "B")

    @property
    def is_batch(self) -> bool:
        # Exporters make names up, such as unk__749, so the position decides unless the name says otherwise.
        says_length = re.search("seq|len|time|frame|step|token|height|width", self.name.lower())
        return self.is_named_batch or (self.leads and (":" in self.name or not says_length))


@dataclass
class Trial:
    """How a model fares at some sizes."""

    work: int  # in nodes visited
    fault: str = ""  # why it cannot run
    progress: float = math.inf  # grows with the position of the fault
    hints: list[int] = field(default_factory=list)  # sizes that the faulty node has on its inputs
    hopeless: bool = False  # no size mends the fault
    empties: int = 0  # slices and fills with an empty input or output

    @property
    def score(self) -> tuple[float, int]:
        return self.progress, -self.empties


def sizes_text(sizes: Sizes) -> str:
    return ", ".join(f"{name}={size}" for name, size in sizes.items())


class SizeSearch:
    def __init__(self, dimensions: list[Dimension], given: Sizes, try_sizes: Callable[[Sizes], Trial]) -> None:
        self.dimensions = dimensions
        self.free = [one for one in dimensions if one.name not in given and "" not in given]
        self.settled: set[str] = set()  # changed singly, so no longer with the others
        self.defaults = {
            one.name: given.get(one.name, given.get("", 1 if one.is_batch else DEFAULT_SIZE)) for one in dimensions
        }
        self.sizes = self.defaults
        self.first = self.trial = try_sizes(self.sizes)
        self.search(try_sizes)
        self.undo_needless(try_sizes)

    def changes(self) -> Iterator[Sizes]:
        lengths = [one.name for one in self.free if not one.is_batch]
        batches = [one.name for one in self.free if one.is_batch]
        together = [name for name in lengths if name not in self.settled] or lengths
        if not self.trial.fault:
            guessed = [one.name for one in self.free if one.is_batch and not one.is_named_batch]
            for group in (together, guessed):
                yield from ({name: size for name in group} for size in LONGER[1::2])
            return
        hints = [size * factor for factor in (1, 2) for size in self.trial.hints if size > 1]
        exact = list(dict.fromkeys(OTHER_SIZES + hints))
        yield from (dict.fromkeys(together, size) for size in LONGER)
        for names, group in ((lengths, together), (batches, batches)):
            yield from ({name: size} for size in (*hints, 1, 3) for name in names)
            yield from ({name: size for name in group} for size in exact + LONGER)
            yield from ({name: size} for size in LONGER + exact for name in names)

    def search(self, try_sizes: Callable[[Sizes], Trial]) -> None:
        tried, work = [self.sizes], self.trial.work
        while (self.trial.fault or self.trial.empties) and not self.trial.hopeless:
            for change in self.changes():
                if (sizes := {**self.sizes, **change}) in tried:
                    continue
                if work > MOST_WORK:
                    return
                tried.append(sizes)
                trial = try_sizes(sizes)
                work += trial.work
                if trial.score > self.trial.score:
                    self.sizes, self.trial = sizes, trial
                    self.settled.update(change if len(change) == 1 else ())
                    break
            else:
                return

    def undo_needless(self, try_sizes: Callable[[Sizes], Trial]) -> None:
        """Dimensions that grew together may not all have needed to."""
        changed = [name for name, size in self.defaults.items() if size != self.sizes[name]]
        for name in changed[:MOST_UNDONE] if len(changed) > 1 else []:
            sizes = {**self.sizes, name: self.defaults[name]}
            if (trial := try_sizes(sizes)).score >= self.trial.score:
                self.sizes, self.trial = sizes, trial

    def report(self, path: str, imported: Imported) -> None:
        """Says which sizes were taken, once the cases are made. No empty input goes unmentioned."""
        if not self.sizes:
            return
        imported.input_dimensions += self.sizes
        imported.notes.append(f"{path}: symbolic dimensions: {sizes_text(self.sizes)} (--dim NAME=N sets one)")
        if changed := {name: size for name, size in self.defaults.items() if size != self.sizes[name]}:
            imported.notes.append(f"  at {sizes_text(changed)}, {self.first.fault or 'more slices or fills are empty'}")
        needed = [one.name for one in self.dimensions if not one.is_named_batch] or list(self.sizes)
        options = " ".join(f"--dim {shlex.quote(name + '=N')}" for name in needed)
        empty = [found for found in imported.found if 0 in found.get("case", {}).get("shape", [])]
        if self.trial.hopeless:
            imported.notes.append(f"  warning: the sizes reach no further than the inputs, as {self.trial.fault}")
        if self.trial.fault and not self.trial.hopeless:
            imported.notes.append(
                f"  warning: at the sizes taken, {self.trial.fault}; give working ones with {options}"
            )
            for found in empty if any(one.name in needed for one in self.free) else []:
                del found["case"]
                found["why"] = f"its input is empty at sizes where the model cannot run; it needs {options}"
        elif empty:
            imported.notes.append(f"  these cases have an empty input; if a size is the cause, set it with {options}:")
            imported.notes += [f"    {found['case']['id']}" for found in empty]
