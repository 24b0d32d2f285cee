#!/usr/bin/env python3
"""Measures baselines, `diff` and `merge` on planted faults. It takes the backend and the catalogue of benchmark.py.

Each fault is waived from one run. Runs with other seeds and twice the cases should then pass, and one with the next
fault of the same dialect switched on too should not. A second fault is passed over if the first masks it wholly, so
that it changes none of the answers that `record` gets.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

Case = dict[str, Any]


class Trial:
    def __init__(self, options: argparse.Namespace, fault: Case, folder: str) -> None:
        self.options, self.fault, self.folder = options, fault, Path(folder)

    def run(self, faults: str, report: str, *words: object) -> Any:
        command = [self.options.program, *map(str, words), "--report", str(self.folder / report)]
        ran = subprocess.run(command, env={**os.environ, "FAULT": faults}, capture_output=True, text=True, check=False)
        if ran.returncode not in (0, 1, 3):
            sys.exit(f"{faults}: exit {ran.returncode}\n{ran.stderr}")
        return {**json.loads((self.folder / report).read_text()), "passes": ran.returncode == 0}

    def fuzz(self, report: str, *words: object, later: int = 0, also: str = "") -> Any:
        options, fault = self.options, self.fault
        scope = ["--backend", options.backend, "--op", fault["op"], "--dialect", fault["dialect"], "--jobs", 1]
        cases = ["--seed", options.seed + later, "--cases", options.cases * (2 if later else 1)]
        return self.run(f"{fault['id']},{also}".rstrip(","), report, "fuzz", *scope, *cases, *words)

    def answers(self, faults: str) -> str:
        options, fault, out = self.options, self.fault, self.folder / f"{faults}.jsonl"
        scope = ["--backend", options.backend, "--op", fault["op"], "--dialect", fault["dialect"]]
        command = [options.program, "record", *scope, "--seed", options.seed + 1, "--cases", 2 * options.cases]
        environment = {**os.environ, "FAULT": faults}
        subprocess.run([*map(str, command), "--out", out], env=environment, capture_output=True, check=False)
        return out.read_text()

    def second_fault_fails(self, neighbours: list[str], *gate: object) -> bool:
        first = self.fault["id"]
        for neighbour in neighbours:
            if self.fuzz("both.json", *gate, later=1, also=neighbour)["findings"]:
                return True
            if self.answers(first) != self.answers(f"{first},{neighbour}"):
                break
            print(f"{first:<38}masks {neighbour} wholly")
        return False

    def checks(self, neighbours: list[str]) -> dict[str, bool]:
        gate = ("--baseline", self.folder / "known.json")
        single = self.fuzz("single.json", *gate, "--update-baseline")
        if not single["findings"]:
            return {}
        checks = {"same seed passes": self.fuzz("same.json", *gate)["passes"]}
        for later in (1, 2):
            checks[f"seed +{later} passes"] = self.fuzz("later.json", *gate, later=later)["passes"]
        checks["second fault fails"] = self.second_fault_fails(neighbours, *gate)

        self.fuzz("later.json", later=1)
        changes = self.run("", "diff.json", "diff", self.folder / "single.json", self.folder / "later.json")
        checks["diff finds no change"] = changes["passes"] and not changes["fixed"]

        for number in (1, 2, 3):
            self.fuzz(f"shard-{number}.json", "--shard", f"{number}/3")
        merged = self.run("", "merged.json", "merge", *self.folder.glob("shard-*.json"))
        checks["merged totals equal"] = merged["backends"] == single["backends"]
        for what, keys in (("findings", ("count", "first_at")), ("cases", ("kind", "case"))):
            one, other = ([[found[key] for key in keys] for found in run["findings"]] for run in (single, merged))
            checks[f"merged {what} equal"] = one == other
        return checks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backend")
    parser.add_argument("catalogue", type=Path)
    parser.add_argument("--program", default=str(Path(__file__).resolve().parents[2] / "slicecheck"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=30000)
    parser.add_argument("--only", action="append", help="a fault or a kind; repeat it for several")
    options = parser.parse_args()
    faults = [json.loads(line) for line in options.catalogue.read_text().splitlines()]
    held: Counter[str] = Counter()
    found = 0
    for at, fault in enumerate(faults):
        if options.only and not {fault["id"], fault["kind"]} & set(options.only):
            continue
        others = faults[at + 1 :] + faults[:at]
        neighbours = [one["id"] for one in others if (one["op"], one["dialect"]) == (fault["op"], fault["dialect"])]
        with tempfile.TemporaryDirectory() as folder:
            checks = Trial(options, fault, folder).checks(neighbours)
        found += bool(checks)
        held.update({name: int(holds) for name, holds in checks.items()})
        missed = [f"NOT {name}" for name, holds in checks.items() if not holds]
        print(f"{fault['id']:<38}{', '.join(missed) or 'all hold' if checks else 'not found'}", flush=True)
    print(f"\nof {found} faults found:")
    for name, count in held.items():
        print(f"  {name}: {count}")


if __name__ == "__main__":
    main()
