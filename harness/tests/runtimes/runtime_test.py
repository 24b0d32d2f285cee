"""Puts a real runtime on trial: runtime_test.py SLICECHECK NAME[@VERSION] [--install].

It installs the runtime under --install or in CI, and otherwise is skipped without it. No run is timed, and what depends on
the heap's contents is never required to fail, so another machine gives the same results.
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

ROOT = Path(__file__).resolve().parents[3]
PROGRAM, BACKEND = sys.argv[1:3]
NAME = BACKEND.partition("@")[0]
SKIPPED = 77

# The file in corpus/recorded that it is held to, and in which mode; the cases to fuzz, and the least findings among them.
PLANS = {
    "onnxruntime": ("onnxruntime", "runtime", 1000, 2),
    "onnx-reference": ("onnx-reference", "constant", 2000, 1),
    "openvino": ("openvino", "folded", 128, 2),
    "tensorflow": ("tensorflow", "eager", 128, 0),
    "xla": ("xla", "constant", 32, 1),
    "litert": ("litert", "constant", 300, 3),
}
RECORDED, PLAINEST_MODE, FUZZED_CASES, LEAST_FINDINGS = PLANS[NAME]


def output_of(*arguments):
    return subprocess.run([PROGRAM, *arguments], stdout=subprocess.PIPE, text=True, check=True).stdout


class RuntimeTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        installed, _, self.python = output_of("install", BACKEND).strip().partition(": ")
        self.version = installed.split()[1]

    def run_backend(self, *arguments, cases=None):
        """Returns the backend's counts, and the findings."""
        file = self.folder / "report.json"
        command = [PROGRAM, *arguments, "--backend", BACKEND, "--jobs", "1", "--timeout", "60", "--report", file]
        ran = subprocess.run(command, input=cases, stdout=subprocess.PIPE, text=True)
        print(ran.stdout)
        self.assertIn(ran.returncode, (0, 1))
        report = json.loads(file.read_text())
        return report["backends"][BACKEND], report["findings"]

    def reproduces(self, finding):
        script = self.folder / "reproducer.py"
        script.write_text(finding["reproducer"])
        ran = subprocess.run([self.python, "-I", script], capture_output=True, text=True, timeout=300)
        self.assertIn("expected:", ran.stdout, ran.stderr)
        self.assertNotRegex(ran.stdout, "NameError|ImportError|ModuleNotFoundError")
        self.assertTrue(ran.returncode < 0 or "actual:" in ran.stdout, ran.stderr)
        return ran.returncode != 0

    def test_it_gives_the_recorded_answers(self):
        file = ROOT / "corpus" / "recorded" / f"{RECORDED}.jsonl"
        counts, findings = self.run_backend("replay", file, "--mode", PLAINEST_MODE)
        self.assertEqual(counts["version"], self.version)
        self.assertEqual(findings, [])
        self.assertGreater(counts["pass"], 0.8 * len(file.read_text().splitlines()))

    def test_each_known_fault_is_documented_and_fails_in_its_versions_as_does_its_reproducer(self):
        for line in (ROOT / "corpus" / "known" / f"{NAME}.jsonl").read_text().splitlines():
            case = json.loads(line)
            with self.subTest(case["id"]):
                self.assertIn(f"`{case['id']}`", (ROOT / "docs" / "runtimes.md").read_text())
                counts, findings = self.run_backend("replay", "-", "--mode", case["modes"][0], cases=line)
                self.assertEqual(counts["unsupported"], 0)
                shown = [self.reproduces(finding) for finding in findings if finding["confirmed"]]
                if self.version not in case["fails_in"]:
                    self.assertEqual(findings, [])
                elif not case.get("erratic"):
                    self.assertEqual(shown, [True])

    def test_fuzzing_finds_faults_unaided_and_shrinks_them(self):
        counts, findings = self.run_backend("fuzz", "--seed", "1", "--cases", str(FUZZED_CASES))
        self.assertGreater(counts["pass"], FUZZED_CASES / 4)
        shown = [finding for finding in findings if finding["confirmed"] and self.reproduces(finding)]
        small = [finding for finding in shown if math.prod(finding["case"]["shape"]) <= 32]
        self.assertGreaterEqual(len(small), LEAST_FINDINGS)


if __name__ == "__main__":
    may_install = "--install" in sys.argv or os.environ.get("CI")
    if not may_install and not re.search(rf"^{re.escape(BACKEND)} .* yes *$", output_of("backends"), re.MULTILINE):
        print(f"Skipped: {BACKEND} is not installed; `slicecheck install {BACKEND}` installs it")
        sys.exit(SKIPPED)
    unittest.main(argv=sys.argv[:1])
