"""Prints the CPU time and the peak memory of `replay` on long files: replay_scale.py SLICECHECK CASES...

It fails if the last count needs a quarter more memory than the first. Time is only shown.
"""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RULES = Path(__file__).resolve().parents[3] / "corpus" / "rules"


def write_cases(file: Path, count: int) -> None:
    cases = [json.loads(line) for path in sorted(RULES.glob("*.jsonl")) for line in path.read_text().splitlines()]
    openings = [json.dumps({**case, "id": None}).replace('"id": null', '"id": "#"', 1) for case in cases]
    with file.open("w") as out:
        for number, text in zip(range(count), itertools.cycle(openings)):
            out.write(text.replace('"#"', f'"{number}"', 1) + "\n")


def sample(pid: str, used: dict[str, tuple[float, int]]) -> None:
    """Notes the CPU seconds and the peak KiB of a process and all below it. wait4() would count our own peak in."""
    with contextlib.suppress(OSError, IndexError):  # it has ended
        folder = Path("/proc", pid)
        ticks = (folder / "stat").read_text().rpartition(")")[2].split()[11:13]
        peak = (folder / "status").read_text().split("VmHWM:")[1].split()[0]
        used[pid] = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), int(peak)
        for children in folder.glob("task/*/children"):
            for child in children.read_text().split():
                sample(child, used)


def measure(program: str, file: Path, count: int) -> int:
    """Returns the sum of the peaks of the harness and its workers, in KiB."""
    write_cases(file, count)
    report = file.with_name("report.json")
    command = [program, "replay", str(file), "--backend", "simd", "--jobs", "1", "--report", str(report)]
    used: dict[str, tuple[float, int]] = {}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as replay:
        while replay.poll() is None:
            sample(str(replay.pid), used)
            time.sleep(0.05)
    ran = json.loads(report.read_text())["cases"]
    if replay.returncode != 0 or ran != count:
        sys.exit(f"replay of {count} cases ran {ran}, with the exit status {replay.returncode}")
    seconds, peak = map(sum, zip(*used.values()))
    print(f"{count:9,} cases, {file.stat().st_size >> 20:4} MiB: {seconds:5.1f} s of CPU, peak {peak / 1024:.1f} MiB")
    return peak


with tempfile.TemporaryDirectory() as scratch:
    peaks = [measure(sys.argv[1], Path(scratch, "cases.jsonl"), int(count)) for count in sys.argv[2:]]
if peaks[-1] > 1.25 * peaks[0]:
    sys.exit("memory grows with the file")
