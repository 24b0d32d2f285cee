"""How a backend's calls are spent where each is slow."""

import collections
import json
import unittest

from run_program import SOURCE, ProgramTest

HEAD = f"""import json, os, sys, time
import numpy as np
sys.path.append({str(SOURCE / "harness/examples")!r})
from onnx_slice import DIALECTS, DTYPES, slice as right
def log(line):
    with open('calls.jsonl', 'a') as file: file.write(json.dumps(line) + '\\n')
"""
BATCH = """def slice(case, x):
    log(1)
    return wrong(case, x)
def run_batch(calls):
    log(len(calls))
    return [None if 'index_dtype' in case['args'] else wrong(case, *arrays) for case, arrays in calls]
"""


class BudgetTest(ProgramTest):
    def fuzz(self, source, cases, status=0):
        self.write("mine.py", HEAD + source)
        return self.report_of(f"fuzz --backend py:mine.py --cases {cases} --seed 1 --jobs 1", status)

    def test_the_first_hundred_are_an_exporters_and_then_each_rule_comes(self):
        report = self.fuzz("def slice(case, x):\n    log(case)\n    return right(case, x)\n", 110)
        first = self.cases_in("calls.jsonl")[:100]
        self.assertEqual(
            {(*case["args"], "view" in case) for case in first}, {("starts", "ends", "steps", "axes", False)}
        )
        self.assertGreater(sum(case["dtype"] == "float32" for case in first), 50)
        self.assertGreater(sum(2**63 - 1 in case["args"]["ends"] for case in first), 20)
        self.assertGreater(len({json.dumps(case) for case in first}), 80)
        rules = report["backends"]["py:mine.py"]["coverage"]["rules"]
        self.assertLessEqual({"onnx.axis-range", "onnx.early-start", "onnx.lengths", "onnx.zero-step"}, set(rules))

    def test_a_backend_that_turns_out_slow_gets_few_repeats(self):
        source = """def slice(case, x):
    log(case)
    time.sleep(0.002)
    y = right(case, x)
    return y[::-1] if y.shape[:1] == (2,) and y.ndim == 2 and x.shape[-1] > 4 else y
"""
        self.fuzz(source, 300, 1)
        calls = collections.Counter(json.dumps(case) for case in self.cases_in("calls.jsonl"))
        self.assertLess(sum(calls.values()), 1.5 * len(calls))

    def test_a_batch_spares_most_calls(self):
        report = self.fuzz("wrong = right\n" + BATCH, 400)
        self.assertGreater(report["backends"]["py:mine.py"]["pass"], 250)
        self.assertLess(len(self.cases_in("calls.jsonl")), 220)

    def test_a_batch_hides_no_fault_and_blames_no_other_case(self):
        for fault, kind in (
            ("np.ones_like(y) * 7", "mismatch"),
            ("os.abort()", "crash"),
            ("1 / 0", "rejected-valid"),
            ("(y.copy(), x.fill(0))[0]", "out-of-bounds"),
        ):
            with self.subTest(fault):
                wrong = "def wrong(case, x):\n    y = right(case, x)\n"
                wrong += f"    return {fault} if x.shape[-1:] == (85,) and y.size else y\n"
                findings = self.fuzz(wrong + BATCH, 100, 1)["findings"]
                self.assertEqual(
                    {(one["kind"], one["case"]["shape"][-1], one["confirmed"]) for one in findings}, {(kind, 85, True)}
                )


if __name__ == "__main__":
    unittest.main()
