"""Holds the CUDA library's four calls to NumPy, on random views of one block of memory."""

from __future__ import annotations

import argparse
import itertools
import math
import random
from pathlib import Path
from typing import Any, Callable

import library
import numpy as np

Array = np.ndarray[Any, Any]
# Makes a call, given where the memory lies.
Maker = Callable[[int], library.Call]
# Runs that call on the memory, and returns its error and the memory afterwards.
Runner = Callable[[Array, Maker], tuple[Any, Array]]

OPS = ["slice", "fill", "assign", "assign within", "gradient"]


def on_host(memory: Array, make: Maker) -> tuple[Any, Array]:
    there = memory.copy()
    return make(there.ctypes.data)(), there


class Draw:
    """One call. The tensor lies in the memory's first half, and a value or an output in the second."""

    def __init__(self, draws: random.Random, width: int, shape: list[int]) -> None:
        self.draws, self.width = draws, width
        room = math.prod(shape) * 2 ** (len(shape) + 1) + 1
        skew = draws.choice([0, 0, 0, draws.randrange(16)])
        self.memory = np.frombuffer(draws.randbytes(skew + 2 * room * width), np.uint8).copy()
        first, self.spare = np.split(self.memory[skew:].view(f"V{width}"), 2)
        self.x = self.view(first, shape)
        self.index = [slice(draws.randrange(side // 2 + 1), None, draws.choice([1, 1, 2, -1, -3])) for side in shape]
        taken = [range(side)[item] for side, item in zip(shape, self.index)]
        self.ranges = [(positions.start, positions.step, len(positions)) for positions in taken]
        self.selected = self.x[(*self.index, ...)]

    def view(self, elements: Array, shape: list[int]) -> Array:
        """With its axes in any order, some backwards and some with gaps."""
        order = self.draws.sample(range(len(shape)), len(shape))
        steps = [self.draws.choice([1, 1, 1, -1, 2]) for _ in shape]
        sides = [shape[axis] * abs(step) for axis, step in zip(order, steps)]
        dense = elements[self.draws.randrange(2) :][: math.prod(sides)].reshape(sides)
        return dense[(*(slice(None, None, step) for step in steps), ...)].transpose(np.argsort(order).tolist())

    def broadcast_shape(self) -> list[int]:
        sides = [1 if self.draws.random() < 0.2 else side for side in self.selected.shape]
        return self.draws.choice([sides, sides, sides[1:], [1, *sides]])

    def within(self) -> Array:
        """A part of the tensor that has the selection's shape, and may run the other way."""
        counts = self.selected.shape
        starts = [self.draws.randint(0, side - count) for side, count in zip(self.x.shape, counts)]
        part = self.x[(*(slice(start, start + count) for start, count in zip(starts, counts)), ...)]
        return part[(*(slice(None, None, self.draws.choice([1, 1, -1])) for _ in counts), ...)]

    def tensor(self, x: Array, base: int) -> library.Tensor:
        strides = None if x.flags.c_contiguous else [stride // self.width for stride in x.strides]
        return library.tensor(base + x.ctypes.data - self.memory.ctypes.data, self.width, x.shape, strides)

    def apply(self, op: str, calls: library.Library) -> Maker:
        """Has NumPy do the op here, and returns the library's call for it."""
        x, ranges, selected, tensor = self.x, self.ranges, self.selected, self.tensor
        if op == "slice":
            output = self.spare[: selected.size].reshape(selected.shape)
            output[...] = selected
            return lambda base: calls.slice(tensor(x, base), ranges, tensor(output, base).data)
        if op == "fill":
            selected[...] = self.spare[0]
            return lambda base: calls.fill(tensor(selected, base), self.spare[0].tobytes())
        if op == "gradient":
            value = self.view(self.spare, list(selected.shape))
            x[...] = np.zeros((), x.dtype)
            selected[...] = value
            return lambda base: calls.gradient(tensor(x, base), ranges, tensor(value, base))
        value = self.view(self.spare, self.broadcast_shape()) if op == "assign" else self.within()
        selected[...] = value.copy()
        return lambda base: calls.assign(tensor(x, base), ranges, tensor(value, base))


def check(calls: library.Library, run: Runner, shapes: list[list[int]]) -> int:
    """Returns the number of calls, or raises AssertionError."""
    draws = random.Random(1)
    listed = list(itertools.product(shapes, [1, 2, 4, 8, 16], OPS))
    for shape, width, op in listed:
        draw = Draw(draws, width, shape)
        before = draw.memory.copy()
        error, after = run(before, draw.apply(op, calls))
        if error or not np.array_equal(after, draw.memory):
            raise AssertionError(f"{op} {draw.ranges} of {shape}, {width} bytes each: {error or 'a wrong result'}")
    return len(listed)


def small_shapes(count: int) -> list[list[int]]:
    draws = random.Random(1)
    return [[draws.randint(1, 9) for _ in range(number % 4)] for number in range(count)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("--rehearse", action="store_true", help="on the CPU, with a library built on the emulation")
    options = parser.parse_args()
    path, shapes = str(options.library.resolve()), small_shapes(200)
    if options.rehearse:
        print(check(library.Library(path), on_host, shapes), "calls agree with NumPy")
        return

    import torch  # type: ignore[import-not-found, unused-ignore]

    if not torch.cuda.is_available():
        parser.exit(3, f"PyTorch {torch.__version__} has no CUDA device\n")

    def on_device(memory: Array, make: Maker) -> tuple[Any, Array]:
        there = torch.from_numpy(memory).cuda()
        return make(there.data_ptr())(), there.cpu().numpy()

    # Nothing orders this stream with the default one. The long shape takes many waves of blocks.
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        calls = library.Library(path, stream.cuda_stream)
        print(check(calls, on_device, [*shapes, [1 << 20]]), "calls agree with NumPy")


if __name__ == "__main__":
    main()
