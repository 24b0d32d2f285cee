"""slicecheck.check and slicecheck.replay."""

import ctypes
import dataclasses
import functools
import subprocess
import sys
import tempfile
import threading
import time
import unittest
import xml.dom.minidom
from pathlib import Path

import numpy as np
import slicecheck

QUICK = {"dialect": "numpy", "dtypes": "int32", "cases": 200, "jobs": 1}
REVERSAL = {"op": "slice", "dialect": "numpy", "dtype": "int32", "shape": [3], "args": {"index": "::-1"}}
LOCK = threading.Lock()
IS_BROKEN = False


def right(case, x):
    return x[slicecheck.index(case)]


def switched(case, x):
    return right(case, x) + np.int32(IS_BROKEN)


def forwards(case, x):
    """It ignores a step of -1."""
    return x[tuple(slice(None) if item == slice(None, None, -1) else item for item in slicecheck.index(case))]


@functools.cache
def cached_index(text):
    return slicecheck.parse_index(text)


class CheckTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def findings_of(self, function, **options):
        with self.assertRaises(slicecheck.FindingError) as caught:
            slicecheck.replay(function, REVERSAL, dialect="numpy", declarations={"FORK_SAFE": True}, **options)
        return caught.exception.findings

    def test_a_right_lambda_passes(self):
        report = slicecheck.check(lambda case, x: x[slicecheck.index(case)], **QUICK)
        self.assertEqual((report.details["cases"], report.details["seed"]), (200, 1))
        self.assertGreater(report.count("pass"), 150)

    def test_a_fault_raises_with_its_shrunk_case_and_a_call_that_shows_it_again(self):
        with self.assertRaises(AssertionError) as caught:
            slicecheck.check(forwards, **{**QUICK, "cases": 1000}, limits={"invalid": False})
        finding = caught.exception.findings[0]
        self.assertEqual((finding.kind, finding.case["shape"]), ("mismatch", [2]))
        self.assertIn("mismatch: py:forwards.py", str(caught.exception))
        self.assertNotIn(tempfile.gettempdir(), str(caught.exception))
        with self.assertRaises(slicecheck.FindingError):
            eval(finding.text.rpartition("  replay ")[2])
        with self.assertRaisesRegex(slicecheck.FindingError, r"expected  int32\[2\] \[2 1\]"):
            slicecheck.Example(finding.case).run(forwards)
        slicecheck.Example(finding.case).run(right)

    def test_a_crash_and_a_hang_are_findings(self):
        self.assertEqual(self.findings_of(lambda case, x: ctypes.string_at(1))[0].kind, "crash")
        self.assertEqual(self.findings_of(lambda case, x: time.sleep(60), timeout=0.1)[0].kind, "timeout")

    def test_a_run_that_shows_nothing_does_not_pass(self):
        def lacking(case, x):
            raise NotImplementedError("not yet")

        with self.assertRaisesRegex(slicecheck.IncompleteError, "unsupported: not yet"):
            slicecheck.check(lacking, **QUICK)
        with self.assertRaisesRegex(slicecheck.IncompleteError, "did not load"):
            slicecheck.check(self.folder / "absent.py")
        with self.assertRaises(slicecheck.IncompleteError):
            slicecheck.replay(right, REVERSAL, dialect="numpy", dtypes="float32")

    def test_a_closure_takes_along_all_that_it_uses(self):
        @dataclasses.dataclass
        class Kernel:
            depth: int

            def __call__(self, case, x):
                return descend(self.depth, case, x)

        def descend(depth, case, x):
            with LOCK:
                index = cached_index(case["args"]["index"])
            assert xml.dom.minidom.parseString("<a/>")
            return descend(depth - 1, case, x) if depth else x[index]

        self.assertEqual(slicecheck.replay(Kernel(2), REVERSAL, dialect="numpy").count("pass"), 1)

    def test_a_variable_of_the_test_has_its_present_value(self):
        self.addCleanup(globals().update, IS_BROKEN=False)
        globals().update(IS_BROKEN=True)
        self.assertEqual(self.findings_of(switched)[0].kind, "mismatch")

    def test_a_script_needs_no_guard_unless_it_must_be_imported(self):
        call = f"slicecheck.replay(kernel, {REVERSAL}, dialect='numpy')"
        head = "import slicecheck, threading\nlock = threading.Lock()\ndef kernel(case, x):\n"
        for body, error in [
            (f"  return x[::-1]\n{call}", ""),
            (f"  with lock: return x[::-1]\nif __name__ == '__main__': {call}", ""),
            (f"  with lock: return x[::-1]\n{call}", "has to import this file"),
        ]:
            (self.folder / "script.py").write_text(head + body)
            ran = subprocess.run([sys.executable, self.folder / "script.py"], capture_output=True, text=True)
            self.assertEqual(ran.returncode, bool(error), ran.stderr)
            self.assertIn(error, ran.stderr)

    def test_other_ops_and_other_backends(self):
        def assign(case, x, value):
            x[slicecheck.index(case)] = value

        report = slicecheck.check(assign, op="assign", **QUICK, limits={"aliases": False, "invalid": False})
        self.assertEqual([*report.details["backends"]["py:assign.py"]["ops"]], ["assign"])
        self.assertGreater(slicecheck.check("simd", cases=200, jobs=1).count("pass"), 100)

    def test_mistakes_are_named(self):
        lock = threading.Lock()
        for error, words, function, options in [
            (slicecheck.UsageError, "needs dialect", right, {}),
            (slicecheck.UsageError, "onnx", right, {"dialect": "onxx"}),
            (TypeError, "no option dtype", right, {"dialect": "onnx", "dtype": "int8"}),
            (slicecheck.UsageError, "cannot be sent", lambda case, x: lock, {"dialect": "onnx"}),
            (slicecheck.UsageError, "is for a function", "simd", {"limits": {}}),
        ]:
            with self.assertRaisesRegex(error, words):
                slicecheck.check(function, **options)
