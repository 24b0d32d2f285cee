"""Puts a real runtime on trial: runtime_test.py SLICECHECK NAME[@VERSION] [--install].

It installs the runtime under --install or in CI, and otherwise is skipped without it. No run is timed, and a case
marked `erratic`, which depends on the heap or the processor, is never required to fail.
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

# The mode of its recorded answers; what to fuzz, and the least findings there.
PLANS = {
    "onnxruntime": ("runtime", "--cases 400", 3),
    "onnx-reference": ("constant", "--cases 400", 1),
    "openvino": ("folded", "--cases 180 --mode folded --mode runtime", 2),
    "tensorflow": ("eager", "--cases 32", 0),
    "xla": ("constant", "--cases 130", 1),
    "litert": ("constant", "--cases 150", 3),
    "tinygrad": (None, "--cases 16", 0),
    "torch": (None, "--cases 8", 0),
    "jax": (None, "--cases 16", 0),
    "tvm": (None, "--cases 32", 0),
    "mlx": (None, "--cases 400", 0),
    "tract": (None, "--cases 200 --mode constant", 2),
    "mnn": (None, "--cases 140 --mode constant", 1),
}
RECORDED_MODE, FUZZED, LEAST_FINDINGS = PLANS[NAME]

# The modes in which it has each other operation.
CHAIN_MODES, TF_MODES, TINYGRAD_MODES = "alone element-wise", "eager constant symbolic", "realised unrealised"
OTHER_OPS = {
    "onnxruntime": {"fill": "constant resized folded", "chain": CHAIN_MODES},
    "onnx-reference": {"fill": "constant", "chain": "constant shape-inference"},
    "openvino": {"fill": "folded runtime", "chain": CHAIN_MODES},
    "tensorflow": {"fill": TF_MODES, "assign": TF_MODES + " variable", "gradient": TF_MODES, "chain": CHAIN_MODES},
    "xla": {"fill": "constant", "assign": "constant", "gradient": "constant", "chain": CHAIN_MODES},
    "litert": {"fill": "constant runtime folded", "assign": "constant runtime", "chain": CHAIN_MODES},
    "tinygrad": dict.fromkeys(("fill", "assign", "gradient", "chain"), TINYGRAD_MODES),
    "torch": dict.fromkeys(("fill", "assign", "gradient", "chain"), "eager compiled symbolic"),
    "jax": {"fill": "eager compiled symbolic", **dict.fromkeys(("assign", "gradient", "chain"), "eager compiled")},
    "tvm": {"fill": "constant symbolic", "assign": "constant", "chain": "constant element-wise shape-inference"},
    "mlx": dict.fromkeys(("fill", "assign", "gradient", "chain"), "eager compiled"),
    "tract": {"fill": "constant symbolic", "chain": "constant element-wise shape-inference"},
    "mnn": {"fill": "eager constant symbolic", "assign": "eager", "chain": "constant"},
}.get(NAME, {})
EVERY_STEP = [
    {"pad": {"lower": [1, 0], "upper": [0, 1]}},
    {"transpose": [1, 0]},
    {"concat": {"axis": 0, "slices": [{"index": "2:"}, {"index": ":2"}]}},
    {"flip": [1]},
    {"reshape": [1, 12]},
    {"expand": [2, 12]},
    {"slice": {"index": ":, 1::2"}},
]
SAMPLES = {
    "fill": ("torch", "int32", {"value": -7, "value_dtype": "int32"}),
    "assign": ("numpy", "int32", {"index": "1:, :2", "value_shape": [1, 2]}),
    "gradient": ("torch", "float32", {"index": "1:, ::2", "value_shape": [1, 2]}),
    "chain": ("numpy", "int32", {"steps": EVERY_STEP}),
}
if NAME in ("tract", "mnn"):  # the last step meets tract-step-after-expand, and mnn-omitted-axes
    EVERY_STEP.pop()


def cases_in(file):
    return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


def output_of(*arguments):
    return subprocess.run([PROGRAM, *arguments], stdout=subprocess.PIPE, text=True, check=True).stdout


class RuntimeTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        installed, _, self.python = output_of("install", BACKEND).strip().partition(": ")
        self.version = installed.split()[1]

    def run_backend(self, *arguments):
        """Returns the backend's counts, and the findings."""
        file = self.folder / "report.json"
        command = [PROGRAM, *arguments, "--backend", BACKEND, "--jobs", "1", "--timeout", "60", "--report", file]
        ran = subprocess.run(command, stdout=subprocess.PIPE, text=True)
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

    def replayed(self, case, mode):
        file = self.folder / "case.json"
        file.write_text(json.dumps(case))
        counts, findings = self.run_backend("replay", file, "--mode", mode)
        self.assertEqual(counts["unsupported"], 0)
        return findings

    def wrongly_answered(self, cases, mode):
        """The ids of the cases that it crashes on, or answers otherwise than their `expect`."""
        if mode.startswith("shape"):  # `record` takes no shape alone
            return {case["id"] for case in cases if self.replayed(case, mode)}
        file = self.folder / f"{mode}.jsonl"
        command = [PROGRAM, "record", "-", "--backend", BACKEND, "--mode", mode, "--timeout", "60", "--out", file]
        ran = subprocess.run(command, input="\n".join(map(json.dumps, cases)), stdout=subprocess.PIPE, text=True)
        print(ran.stdout)
        self.assertIn(ran.returncode, (0, 1))
        self.assertNotRegex(ran.stdout, "no answer: (?!crash|mismatch|out-of-bounds|a case cannot hold)")
        answers = {case["id"]: case["expect"] for case in cases_in(file)}
        return {
            case["id"]
            for case in cases
            if case["id"] not in answers or any(case["expect"].get(k) != v for k, v in answers[case["id"]].items())
        }

    def test_it_runs_its_other_operations_in_their_modes(self):
        for op, modes in OTHER_OPS.items():
            dialect, dtype, args = SAMPLES[op]
            file = self.folder / "case.json"
            file.write_text(json.dumps({"op": op, "dialect": dialect, "dtype": dtype, "shape": [2, 3], "args": args}))
            with self.subTest(op):  # a named mode that passes nothing makes the run incomplete
                counts, findings = self.run_backend("replay", file, *(f"--mode={mode}" for mode in modes.split()))
                self.assertEqual((counts["pass"], findings), (1, []))

    @unittest.skipIf(BACKEND != NAME or not RECORDED_MODE, "it has no recorded answers")
    def test_it_gives_its_recorded_answers(self):
        file = ROOT / "corpus" / "recorded" / f"{NAME}.jsonl"
        cases = [{**case, "id": str(number)} for number, case in enumerate(cases_in(file))]
        self.assertGreater(len(cases), 20)
        self.assertIn(self.version, cases[0]["source"])
        self.assertEqual(self.wrongly_answered(cases, RECORDED_MODE), set())

    def test_each_known_fault_is_documented_and_shows_in_just_its_versions(self):
        known = cases_in(ROOT / "corpus" / "known" / f"{NAME}.jsonl")
        if not known:
            self.skipTest("it has no known fault")
        for case in known:
            self.assertIn(f"`{case['id']}`", (ROOT / "docs" / "runtimes.md").read_text())
        erratic = {case["id"] for case in known if case.get("erratic")}
        # `record` numbers the elements, so it misses a fault that needs the case's own data.
        wrong = {case["id"] for case in known if "data" in case and self.replayed(case, case["modes"][0])}
        plain = [case for case in known if "data" not in case]
        for mode in {case["modes"][0] for case in plain}:
            wrong |= self.wrongly_answered([case for case in plain if case["modes"][0] == mode], mode)
        self.assertEqual(wrong - erratic, {case["id"] for case in known if self.version in case["fails_in"]} - erratic)

    def test_fuzzing_finds_faults_unaided_and_shrinks_them(self):
        counts, findings = self.run_backend("fuzz", "--op", "slice", "--seed", "1", *FUZZED.split())
        self.assertEqual(counts["version"], self.version)
        self.assertGreater(counts["pass"], 0)
        shown = [finding for finding in findings if finding["confirmed"] and self.reproduces(finding)]
        small = [finding for finding in shown if math.prod(finding["case"]["shape"]) <= 32]
        self.assertGreaterEqual(len(small), LEAST_FINDINGS)


if __name__ == "__main__":
    may_install = "--install" in sys.argv or os.environ.get("CI")
    if not may_install and not re.search(rf"^{re.escape(BACKEND)} .* yes *$", output_of("backends"), re.MULTILINE):
        print(f"Skipped: {BACKEND} is not installed; `slicecheck install {BACKEND}` installs it")
        sys.exit(SKIPPED)
    unittest.main(argv=sys.argv[:1])
