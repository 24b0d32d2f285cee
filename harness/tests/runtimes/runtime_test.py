"""Puts a real runtime on trial: runtime_test.py SLICECHECK NAME. NAME may have a pinned @VERSION.

NAME.json, beside this file, says how:

    "slow"   whether the test is opt-in
    "runs"   seeded fuzz runs: their "options", the least number of cases that "pass", and of "findings"; 0 is none

Each case of corpus/known/NAME.jsonl has to fail if the runtime's version is in its "fails_in", and to pass otherwise.
Each finding has to be confirmed and small, and its reproducer has to fail.
"""

from __future__ import annotations

import json
import math
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
PROGRAM, BACKEND = sys.argv[1:3]
NAME = BACKEND.partition("@")[0]
SKIPPED = 77
MOST_ELEMENTS = 256


def output_of(*arguments: str) -> str:
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, check=True).stdout


class RuntimeTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.python = output_of("install", BACKEND).partition(": ")[2].strip()

    def report_of(self, *arguments: str) -> Any:
        report = self.folder / "report.json"
        command = [PROGRAM, *arguments, "--backend", BACKEND, "--jobs", "1", "--report", str(report)]
        ran = subprocess.run(command, stdout=subprocess.PIPE, text=True)
        print(ran.stdout)
        self.assertIn(ran.returncode, (0, 1))
        return json.loads(report.read_text())

    def check_findings(self, report: Any) -> None:
        for finding in report["findings"]:
            with self.subTest(case=finding["case"]):
                self.assertTrue(finding["confirmed"])
                self.assertLessEqual(math.prod(finding["case"]["shape"]), MOST_ELEMENTS)
                script = self.folder / "reproducer.py"
                script.write_text(finding["reproducer"])
                ran = subprocess.run([self.python, "-I", script], capture_output=True, text=True, timeout=120)
                self.assertIn("expected:", ran.stdout, ran.stderr)
                self.assertNotRegex(ran.stdout, "NameError|ImportError|ModuleNotFoundError")
                self.assertNotEqual(ran.returncode, 0, ran.stdout)
                self.assertTrue(ran.returncode < 0 or "actual:" in ran.stdout, ran.stderr)

    def test_the_known_faults_fail_and_so_do_their_reproducers(self) -> None:
        corpus = HERE.parents[2] / "corpus" / "known" / f"{NAME}.jsonl"
        report = self.report_of("replay", str(corpus))
        version = report["backends"][BACKEND]["version"].split()[0]
        cases = [json.loads(line) for line in corpus.read_text().splitlines()]
        failed = [int(origin.rpartition(":")[2]) for finding in report["findings"] for origin in finding["origins"]]
        self.assertCountEqual(
            [cases[line - 1]["id"] for line in failed], [case["id"] for case in cases if version in case["fails_in"]]
        )
        self.assertEqual(report["backends"][BACKEND]["unsupported"], 0)
        self.check_findings(report)

    def test_fuzzing_passes_right_answers_and_finds_faults(self) -> None:
        for run in json.loads((HERE / f"{NAME}.json").read_text())["runs"]:
            with self.subTest(options=run["options"]):
                report = self.report_of("fuzz", *run["options"].split())
                self.assertGreaterEqual(report["backends"][BACKEND]["pass"], run["pass"])
                self.assertGreaterEqual(len(report["findings"]), run["findings"])
                self.assertEqual(bool(report["findings"]), run["findings"] > 0)
                self.check_findings(report)


if __name__ == "__main__":
    if not re.search(rf"^{re.escape(BACKEND)} .* yes *$", output_of("backends"), re.MULTILINE):
        why = f"{BACKEND} is not installed; `slicecheck install {BACKEND}` installs it"
        if os.environ.get("CI"):
            sys.exit(why)
        print(f"Skipped: {why}")
        sys.exit(SKIPPED)
    unittest.main(argv=sys.argv[:1])
