"""Prints the CPU time and the peak memory of `replay` on long files: replay_scale.py SLICECHECK CASES...

It fails if the last count needs a quarter more memory than the first. Time is only shown.
"""

from __future__ import annotations

import itertools
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

RULES = Path(__file__).resolve().parents[3] / "corpus" / "rules"


def write_cases(file: Path, count: int) -> None:
    cases = [json.loads(line) for path in sorted(RULES.glob("*.jsonl")) for line in path.read_text().splitlines()]
    openings = [json.dumps({**case, "id": None}).replace('"id": null', '"id": "#"', 1) for case in cases]
    listed = file.suffix == ".json"
    with file.open("w") as out:
        for number, text in zip(range(count), itertools.cycle(openings)):
            out.write(("," if number else "[") * listed + text.replace('"#"', f'"{number}"', 1) + "\n")
        out.write("]" * listed)


def measure(program: str, file: Path, count: int) -> int:
    """Returns the peak of the largest process, in KiB."""
    write_cases(file, count)
    report = file.with_name("report.json")
    command = [program, "replay", str(file), "--backend", "simd", "--jobs", "1", "--report", str(report)]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    ran = json.loads(report.read_text())
    if status != 0 or ran["cases"] != count:
        sys.exit(f"replay of {count} cases ran {ran['cases']}, with the wait status {status}")
    print(
        f"{file.suffix:6} {count:9,} cases, {file.stat().st_size >> 20:4} MiB: {ran['seconds']:5.1f} s, "
        f"{usage.ru_utime + usage.ru_stime:5.1f} s of CPU, peak {usage.ru_maxrss / 1024:.1f} MiB"
    )
    return usage.ru_maxrss


with tempfile.TemporaryDirectory() as folder:
    for name in ("cases.jsonl", "cases.json"):
        peaks = [measure(sys.argv[1], Path(folder, name), int(count)) for count in sys.argv[2:]]
        if peaks[-1] > 1.25 * peaks[0]:
            sys.exit("memory grows with the file")
