"""What a finding says is so, and what a backend declares is kept to."""

import re
import subprocess
import sys
import unittest

from kernel_runs import KERNEL, KernelTest, with_faults
from run_program import slice_case

BACKWARD = slice_case("onnx", [3, 9], {"starts": [7], "ends": [0], "axes": [1], "steps": [-2]}, id="mine")

DECLARING = """
import numpy as np
from onnx_rules import ranges_of
DIALECTS, DTYPES, MODES = ["onnx"], ["float32"], ["a", "b"]
{declarations}
def slice(case, x):
    y = x[ranges_of(case, x)]
    {body}
    return y
"""


class TrueTextTest(KernelTest):
    def test_replay_shows_the_case_as_given_and_its_line_works_as_pasted(self):
        with_faults("element")
        self.write_cases("case.jsonl", BACKWARD)
        text = self.run_program(f"replay case.jsonl {KERNEL} --python {sys.executable}", 1)
        self.assertRegex(text, r"from +case.jsonl:1 \(mine\)\n +as given +onnx float32\[3, ?9\]")
        line = re.search("^  replay +(.*)", text, re.M)[1]
        self.assertIn(f"--python {sys.executable}", line)
        self.assertEqual(subprocess.run(line, shell=True, cwd=self.folder).returncode, 1)
        with_faults()
        self.assertEqual(subprocess.run(line, shell=True, cwd=self.folder).returncode, 0)

    def test_a_fault_on_the_second_call_says_that_the_first_passed(self):
        with_faults("second-call")
        self.write_cases("case.jsonl", BACKWARD)
        self.assertIn(
            "it failed on call 2 of this case, and the first passed", self.run_program(f"replay case.jsonl {KERNEL}", 1)
        )

    def test_a_failure_that_could_not_be_tried_again_says_so(self):
        text = self.run_program("fuzz --backend py:wedging.py --jobs 1 --seed 1 --cases 400", 1)
        self.assertIn("it was not tried again", text)
        self.assertNotIn("has not failed again", text)

    def test_the_numpy_spelling_keeps_the_trigger(self):
        self.write(
            "mine.py", DECLARING.format(declarations="", body="assert max(case['args'].get('steps', [1])) < 2**31 - 1")
        )
        self.write_cases("case.jsonl", slice_case("onnx", [3], {"starts": [0], "ends": [3], "steps": [2**31 - 1]}))
        self.assertRegex(self.run_program("replay case.jsonl --backend py:mine.py", 1), r"in NumPy +x\[.*:2147483647\]")

    def test_control_characters_do_not_reach_the_terminal(self):
        self.write("case.jsonl", '{"op":"slice","dialect":"tf","dtype":"int8","shape":[],"args":{"\\u001b[2J":1}}')
        text = self.run_program("replay case.jsonl --backend simd", 2)
        for faults, status in (("escapes,zeros", 1), ("no-load", 3)):
            with_faults(faults)
            text += self.run_program(f"fuzz {KERNEL} --seed 1 --cases 30", status)
        self.assertNotIn("\x1b", text)

    def test_a_declared_limit_ends_its_false_alarm(self):
        for limit, body in (
            (
                "int64_indices",
                "np.array([*case['args']['starts'], *case['args']['ends'], *case['args'].get('steps', [])], np.int32)",
            ),
            ("nan_payloads", "y = np.where(np.isnan(y), np.float32('nan'), y)"),
            ("disputed", "assert x.ndim"),
        ):
            rules = "" if limit == "disputed" else "'disputed': False, "
            for declarations, status in (
                (f"LIMITS = {{{rules}}}", 1),
                (f"LIMITS = {{{rules}'{limit}': False}}", 0),
                (f"LIMITS = {{{rules}}}\nMODE_LIMITS = {{'b': {{'{limit}': False}}}}", 1),
            ):
                self.write("mine.py", DECLARING.format(declarations=declarations, body=body))
                report = self.report_of("fuzz --backend py:mine.py --jobs 1 --seed 1 --cases 600", status)
            self.assertEqual({tuple(finding["modes"]) for finding in report["findings"]}, {("a",)}, limit)

    def test_shrinking_stays_out_of_disputed_rules(self):
        self.write("mine.py", DECLARING.format(declarations="", body="y = y[None]"))
        (finding,) = self.report_of("fuzz --backend py:mine.py --jobs 1 --seed 1 --cases 200", 1)["findings"]
        self.assertFalse(finding.get("disputed"))


if __name__ == "__main__":
    unittest.main()
