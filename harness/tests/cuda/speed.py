"""Times the CUDA library beside PyTorch, and holds it to the speed targets.

A time is the median of 15 turns of back-to-back calls between two events, so a tiny workload's is the host's cost.
PyTorch's view is made beforehand: what is timed is copy_ into an existing output, flip for backward steps, or fill_.
A workload is a fill, or a slice with a NumPy index and no view. Bandwidth counts the output, and each 32-byte sector of
the input that holds a selected element. An assignment writes a dense value to what the slice reads.
"""

from __future__ import annotations

import argparse
import functools
import statistics
import sys
import time
from pathlib import Path
from typing import Any, Callable

import library
import torch  # type: ignore[import-not-found, unused-ignore]
import workloads
from workloads import Workload

Call = Callable[[], Any]

# PyTorch cannot flip or compare every dtype, so those go as integers of their width.
BITS = {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64, 16: torch.int64}


class Bench:
    def __init__(self, path: str, rehearsal: bool) -> None:
        self.rehearsal, self.device = rehearsal, "cpu" if rehearsal else "cuda"
        self.library = library.Library(path, 0 if rehearsal else torch.cuda.current_stream().cuda_stream)
        self.grown_bytes = 1 << (20 if rehearsal else 28)

    def free_bytes(self) -> int:
        if self.rehearsal:
            return 1 << 27
        torch.cuda.empty_cache()
        return int(torch.cuda.mem_get_info()[0])

    def seconds(self, call: Call, count: int) -> float:
        """For one of `count` calls in a row."""
        if self.rehearsal:
            began = time.perf_counter()
            call()
            return time.perf_counter() - began
        start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        call()  # keeps the device busy while the first timed call is enqueued
        start.record()
        for _ in range(count):
            call()
        stop.record()
        stop.synchronize()
        return float(start.elapsed_time(stop)) / 1e3 / count

    def race(self, calls: list[Call]) -> list[float]:
        """The calls take turns of about 3 ms, and each gets its median."""
        counts = [max(5, round(3e-3 / max(self.seconds(call, 5), 1e-6))) for call in calls]
        turns = [list(map(self.seconds, calls, counts)) for _ in range(1 if self.rehearsal else 15)]
        return [statistics.median(column) for column in zip(*turns)]

    def noise(self, elements: int, dtype: Any) -> Any:
        words = torch.empty(-(-elements * dtype.itemsize // 16) * 2, dtype=torch.int64, device=self.device)
        return words.random_(-(1 << 63), None).view(dtype)[:elements]

    def contenders(self, workload: Workload) -> list[Call]:
        """Ours and PyTorch's, which have given the same bits, and after a slice our assignment to it."""
        dtype = getattr(torch, workload.dtype)
        width, bits = dtype.itemsize, BITS[dtype.itemsize]
        buffer = self.noise(workload.buffer_elements, dtype)
        x = buffer.as_strided(workload.shape, workload.strides, workload.offset)
        tensor = library.tensor(x.data_ptr(), width, workload.shape, workload.strides)

        def checked(ours: Call, got: Any, due: Call) -> Call:
            ours.tensors = got, x  # type: ignore[attr-defined]  # it holds only their addresses
            if error := ours():
                raise RuntimeError(f"{workload.name}: {error.decode()}")
            if not torch.equal(got.reshape(-1).view(bits), due().contiguous().view(-1).view(bits)):
                raise RuntimeError(f"{workload.name}: the result is not PyTorch's")
            return ours

        if (value := workload.value) is not None:
            filled = buffer.clone()
            filled.as_strided(workload.shape, workload.strides, workload.offset).fill_(value)
            element = bytes(torch.empty(1, dtype=dtype).fill_(value).view(torch.uint8).tolist())
            fill = checked(self.library.fill(tensor, element), buffer, lambda: filled)
            return [fill, functools.partial(x.fill_, value)]

        ranges = [(taken.start, taken.step, len(taken)) for taken in workload.ranges]
        forward = [taken if taken.step > 0 else taken[::-1] for taken in workload.ranges]
        backward = [axis for axis, taken in enumerate(workload.ranges) if taken.step < 0]
        view = x[tuple(slice(taken.start, taken[-1] + 1, taken.step) for taken in forward)]
        view = view.view(bits) if backward and width == 1 else view
        selected = functools.partial(view.flip, backward) if backward else view.clone
        got, given = (self.noise(workload.elements, dtype).view(view.shape) for _ in range(2))
        return [
            checked(self.library.slice(tensor, ranges, got.data_ptr()), got, selected),
            selected if backward else functools.partial(got.copy_, view),
            checked(
                self.library.assign(tensor, ranges, library.tensor(given.data_ptr(), width, view.shape)),
                given,
                selected,
            ),
        ]

    def slowdown(self, workload: Workload) -> float:
        ours, theirs = self.race(self.contenders(workload)[:2])
        print(f"{workload.name:20}{ours * 1e6:12.2f}{theirs * 1e6:12.2f}{ours / theirs:10.3f}", flush=True)
        return ours / theirs

    def grown(self, workload: Workload) -> workloads.Times:
        width = getattr(torch, workload.dtype).itemsize
        wanted = max(1, round(self.grown_bytes / (workload.elements * width)))
        fitting = int(0.9 * self.free_bytes()) // ((workload.buffer_elements + 6 * workload.elements) * width)
        workload = workload.grown(max(1, min(wanted, fitting)))
        size = workload.elements * width
        source, copy = self.noise(size, torch.uint8), self.noise(size, torch.uint8)
        seconds = self.race([*self.contenders(workload), lambda: copy.copy_(source)])
        touched = workload.source_sectors(width) * workloads.SECTOR_BYTES + size
        times = workloads.Times(*seconds, traffic=touched / (2 * size))
        print(
            f"{workload.name:20}{size / 2**20:8.1f}{''.join(f'{time * 1e6:10.1f}' for time in seconds)}"
            f"{times.speedup:10.2f}{times.bandwidth:11.1%}{times.assign_ratio:14.2f}"
            f"{'  (less, to fit the memory)' if max(fitting, 1) < wanted else ''}",
            flush=True,
        )
        return times


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("workloads", type=Path)
    parser.add_argument("--rehearse", action="store_true", help="on the CPU, with a library built on the emulation")
    options = parser.parse_args()
    try:
        listed = workloads.read(options.workloads)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if not options.rehearse and not torch.cuda.is_available():
        parser.exit(3, f"PyTorch {torch.__version__} has no CUDA device\n")

    bench = Bench(str(options.library.resolve()), options.rehearse)
    print(f"PyTorch {torch.__version__} on {'the CPU' if options.rehearse else torch.cuda.get_device_name()}")
    print(f"{'workload':20}{'ours, us':>12}{'PyTorch':>12}{'ratio':>10}")
    slowdowns = {workload.name: bench.slowdown(workload) for workload in listed}
    columns = "".join(f"{name:>10}" for name in ("ours, us", "PyTorch", "assign", "copy", "speed-up"))
    print(f"\n{'grown':20}{'MiB':>8}{columns}{'bandwidth':>11}{'assign/slice':>14}")
    grown = {workload.name: bench.grown(workload) for workload in listed if workload.value is None}
    print()
    verdicts = workloads.verdicts(slowdowns, grown)
    for met, text in verdicts:
        print(f"{'rehearsed' if options.rehearse else 'met' if met else 'MISSED'}: {text}")
    return 0 if options.rehearse or all(met for met, _ in verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
