"""Prints how many slices `fuzz` checks a second, over a bare NumPy loop: fuzz_speed.py SLICECHECK...

The loop draws a small shape and a range for each axis, copies that slice, and compares the copy with it. It has no
reference, guards or dialects. All take turns, and the median counts.
"""

from __future__ import annotations

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROUNDS, SECONDS = 5, 4


def numpy_rate(seed: int) -> float:
    below = random.Random(seed).randrange
    data = np.arange(8**4, dtype=np.float32)
    cases, began = 0, time.perf_counter()
    while (seconds := time.perf_counter() - began) < SECONDS:
        shape = [1 + below(8) for _ in range(1 + below(4))]
        index = tuple(slice(below(size), below(size + 1), (1, 1, 2, -1)[below(4)]) for size in shape)
        view = np.ndarray(shape, data.dtype, data)[index]
        if not np.array_equal(view.copy(), view):
            sys.exit("a copy differs")
        cases += 1
    return cases / seconds


def fuzz_rate(program: str, options: list[str], seed: int) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "report.json")
        command = f"fuzz --backend simd --op slice --time {SECONDS} --seed {seed}".split()
        subprocess.run([program, *command, *options, "--report", file], stdout=subprocess.DEVNULL, check=True)
        report = json.loads(file.read_text())
    return float(report["cases"] / report["seconds"])


runs = [(program, options) for program in sys.argv[1:] for options in (["--jobs", "1"], [])]
rounds = [[numpy_rate(seed), *(fuzz_rate(*run, seed) for run in runs)] for seed in range(1, ROUNDS + 1)]
names = ["the NumPy loop", *(" ".join([program, *options]) for program, options in runs)]
for column, name in enumerate(names):
    rate = statistics.median(rates[column] for rates in rounds)
    ratio = statistics.median(rates[column] / rates[0] for rates in rounds)
    print(f"{rate:9,.0f} a second, {ratio:5.2f} times the loop: {name}")
