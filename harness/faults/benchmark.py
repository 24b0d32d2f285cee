#!/usr/bin/env python3
"""Fuzzes a backend once for each of its planted faults, and prints how soon and how well each is found.

The backend switches on the faults that $FAULT names. The catalogue has one case a line: the smallest that fails, with
the fault's name as its id.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Case = dict[str, Any]
Run = tuple[list[dict[str, Any]], int, float]  # the findings, the cases and the seconds


@dataclass
class Score:
    fault: Case
    findings: list[dict[str, Any]]
    cases: int
    run_seconds: float
    found_seconds: float | None = None

    @property
    def rate(self) -> float:
        return int(sum(finding["count"] for finding in self.findings)) / self.cases

    @property
    def first_at(self) -> int:
        return int(min(finding["first_at"] for finding in self.findings))

    @property
    def elements(self) -> int:
        return min(elements_of(finding["case"]) for finding in self.findings)

    @property
    def is_one_for_each_signature(self) -> bool:
        return 0 < len(self.findings) == len({(finding["kind"], finding["symptom"]) for finding in self.findings})

    @property
    def is_small(self) -> bool:
        return bool(self.findings) and self.elements <= 2 * elements_of(self.fault)


def elements_of(case: Case) -> int:
    return max(1, int(math.prod(case["shape"])))


class Bench:
    def __init__(self, options: argparse.Namespace, folder: str) -> None:
        self.options = options
        self.report = Path(folder, "report.json")

    def run(self, fault: str, *arguments: str) -> Run:
        command = [self.options.program, *arguments, "--backend", self.options.backend, "--report", str(self.report)]
        began = time.monotonic()
        ran = subprocess.run(command, env={**os.environ, "FAULT": fault}, capture_output=True, text=True, check=False)
        if ran.returncode not in (0, 1):
            sys.exit(f"{fault}: exit {ran.returncode}\n{ran.stderr}")
        report = json.loads(self.report.read_text())
        return report["findings"], report["cases"], time.monotonic() - began

    def fuzz(self, fault: str, case: Case, *length: str) -> Run:
        options = self.options
        length = length or (("--cases", options.cases) if options.cases else ("--time", options.time))
        return self.run(
            fault, "fuzz", "--op", case["op"], "--dialect", case["dialect"], "--seed", options.seed, *length
        )

    def score(self, fault: Case) -> Score:
        score = Score(fault, *self.fuzz(fault["id"], fault))
        if score.findings and not self.options.untimed:
            score.found_seconds = self.fuzz(fault["id"], fault, "--cases", str(score.first_at + 1))[2]
        return score

    def shows_beside(self, rare: Case, common: Case) -> bool:
        """With both on, whether some finding is the rare fault's: it fails with that alone, and not with the other."""
        file = self.report.with_name("case.json")
        for finding in self.fuzz(f"{rare['id']},{common['id']}", rare)[0]:
            file.write_text(json.dumps(finding["case"]))
            if self.run(rare["id"], "replay", str(file))[0] and not self.run(common["id"], "replay", str(file))[0]:
                return True
        return False


def pair_up(bench: Bench, scores: list[Score]) -> tuple[int, int]:
    """Runs each fault that hits at most 1 case in 1,000 beside one that hits about 1 in 10, taking those in turn."""
    shown = pairs = 0
    for rare in (score for score in scores if 0 < score.rate <= 0.001):
        scope = [(score.fault["op"], score.fault["dialect"]) for score in (rare, *scores)]
        commons = [score for score, own in zip(scores, scope[1:]) if own == scope[0] and 0.04 <= score.rate <= 0.25]
        if commons:
            common = commons[pairs % len(commons)]
            shows = bench.shows_beside(rare.fault, common.fault)
            names = [f"{score.fault['id']} (1 in {1 / score.rate:,.0f})" for score in (rare, common)]
            print(f"{names[0]} beside {names[1]}: {'reported' if shows else 'hidden'}", flush=True)
            shown, pairs = shown + shows, pairs + 1
    return shown, pairs


def row(score: Score) -> str:
    start = f"{score.fault['id']:<38}{score.fault['kind']:<16}"
    if not score.findings:
        return f"{start}{'missed':>10}"
    seconds = "" if score.found_seconds is None else f"{score.found_seconds:.2f}"
    sizes = f"{score.elements:,} / {elements_of(score.fault):,}"
    return f"{start}{score.first_at + 1:>10,}{seconds:>9}{len(score.findings):>10}{sizes:>24}{score.run_seconds:>8.1f}"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backend", help="plugin:FILE.so or py:FILE.py")
    parser.add_argument("catalogue", type=Path)
    parser.add_argument("--program", default=str(Path(__file__).resolve().parents[2] / "slicecheck"))
    parser.add_argument("--seed", default="1")
    parser.add_argument("--time", default="5", help="seconds for each fault (default: 5)")
    parser.add_argument("--cases", help="cases for each fault, in place of a time")
    parser.add_argument("--only", action="append", help="a fault or a kind; repeat it for several")
    parser.add_argument("--untimed", action="store_true", help="skip the second run, which stops at the first hit")
    parser.add_argument("--pairs", action="store_true", help="also run each rare fault beside a common one")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    faults = [json.loads(line) for line in options.catalogue.read_text().splitlines()]
    faults = [fault for fault in faults if not options.only or {fault["id"], fault["kind"]} & set(options.only)]
    if not faults:
        sys.exit("no such fault")
    print(f"{'fault':<38}{'kind':<16}{'at case':>10}{'seconds':>9}{'findings':>10}{'elements / least':>24}{'run s':>8}")
    scores = []
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, folder)
        for fault in faults:
            scores.append(bench.score(fault))
            print(row(scores[-1]), flush=True)
        shown, pairs = pair_up(bench, scores) if options.pairs else (0, 0)
        controls = {(fault["op"], fault["dialect"]): fault for fault in faults}.values()
        false_alarms = sum(len(bench.fuzz("", case)[0]) for case in controls)

    found = sum(bool(score.findings) for score in scores)
    single = sum(len(score.findings) == 1 for score in scores)
    grouped = sum(score.is_one_for_each_signature for score in scores)
    small = sum(score.is_small for score in scores)
    print(f"\nof {len(scores)} faults: {found} found, {small} within twice the least size")
    print(f"{single} as one finding, {grouped} as one for each verdict and symptom")
    if pairs:
        print(f"of {pairs} rare faults beside a common one: {shown} reported")
    print(f"with no fault planted: {false_alarms} findings")
    return int(
        false_alarms > 0 or found * 60 < len(scores) * 58 or grouped < 0.8 * len(scores) or small < 0.9 * len(scores)
    )


if __name__ == "__main__":
    sys.exit(main())
