"""record, and drawing cases near given ones."""

import math
import unittest

from run_program import SOURCE, ProgramTest, slice_case

REVERSE = slice_case("numpy", [2, 3], {"index": ":, ::-1"})


class RecordTest(ProgramTest):
    def record(self, body, declarations="", status=1, options=""):
        self.write("mine.py", f"import os\nDIALECTS = ['numpy']\n{declarations}\ndef slice(case, x):\n    {body}\n")
        self.write_cases("in.jsonl", {**REVERSE, "id": "größe", "source": "a model", "mine": [1]})
        return self.run_program(f"record in.jsonl --backend py:mine.py --out out.jsonl {options}", status)

    def test_a_right_backends_answers_are_the_references_in_every_dialect(self):
        said = self.run_program("record --backend simd --cases 1500 --seed 3 --out out.jsonl")
        self.assertIn("answers that differ from the reference's: 0", said)
        cases = self.cases_in("out.jsonl")
        self.assertEqual(len({case["dialect"] for case in cases}), 10)
        for kind in ("take", "hex", "error"):
            self.assertGreater(sum(kind in case["expect"] for case in cases), 50)
        self.assertEqual(self.report_of("replay out.jsonl --backend simd")["backends"]["simd"]["pass"], len(cases))

    def test_a_wrong_answer_is_stored_as_it_was_given(self):
        said = self.record("return x[::-1]", "VERSION = '2.0'")
        self.assertIn("output element 0 is input element 3, where the reference has 2", said)
        (case,) = self.cases_in("out.jsonl")
        self.assertEqual(case["expect"], {"shape": [2, 3], "take": [3, 4, 5, 0, 1, 2]})
        self.assertEqual((case["id"], case["mine"]), ("größe", [1]))
        self.assertEqual(case["source"], "recorded from py:mine.py 2.0; the call is from a model")
        self.run_program("replay out.jsonl --backend py:mine.py")
        self.run_program("replay out.jsonl --backend reference", 1)

    def test_what_is_no_answer_is_not_stored(self):
        for body, status, why in [
            ("os.abort()", 1, "crash"),
            ("return x[:, ::-1] + 1", 1, "not a copy"),
            ("raise NotImplementedError('no way')", 3, "no way"),
        ]:
            with self.subTest(body):
                self.assertIn(why, self.record(body, status=status))
                self.assertFalse((self.folder / "out.jsonl").exists())

    def test_modes_have_to_agree(self):
        body = "return x.shape if case['mode'] == 'shape' else x[:, ::-1] if case['mode'] == 'slow' else x"
        modes = "MODES = ['shape', 'slow', 'fast']\nSHAPE_MODES = ['shape']"
        self.assertIn("the modes slow and fast give different answers", self.record(body, modes))
        self.record(body, modes, 0, "--mode shape --mode slow")
        self.assertEqual(self.cases_in("out.jsonl")[0]["expect"]["take"], [2, 1, 0, 5, 4, 3])

    def test_no_answer_comes_from_a_translation(self):
        self.write_cases("in.jsonl", slice_case("tf", [3], {"begin": [1], "end": [3]}))
        self.assertIn("not its own", self.run_program("record in.jsonl --backend numpy --out out.jsonl", 3))

    def test_bad_input_leaves_the_old_file(self):
        self.write_cases("in.jsonl", REVERSE, {"op": "slice"})
        self.write("out.jsonl", "old")
        self.assertIn("in.jsonl:2", self.run_program("record in.jsonl --backend simd --out out.jsonl", 2))
        self.assertIn("also an input", self.run_program("record . --backend simd --out out.jsonl", 2))
        self.assertEqual((self.folder / "out.jsonl").read_text(), "old")


class NearTest(ProgramTest):
    CENTRE = slice_case("onnx", [1, 192, 77], {"starts": [96], "ends": [2**63 - 1], "axes": [1]})

    def test_near_cases_start_with_the_given_ones_and_then_vary(self):
        large = slice_case("tf", [200, 1000, 1001], {"begin": [0, 5, -1], "end": [200, 900, 0], "strides": [1, 2, -1]})
        self.write_cases("in.jsonl", self.CENTRE, self.CENTRE, large)
        self.run_program("record --near in.jsonl --backend simd --cases 200 --seed 1 --out out.jsonl")
        cases = self.cases_in("out.jsonl")
        self.assertEqual({key: cases[0][key] for key in self.CENTRE}, self.CENTRE)
        self.assertEqual(cases[1]["dialect"], "tf")
        self.assertLessEqual(max(math.prod(case["shape"]) for case in cases), 8 << 20)
        self.assertGreater(len({str((case["shape"], case["args"], case["dtype"])) for case in cases}), 120)

    def test_it_finds_a_fault_one_step_from_a_case_that_passes(self):
        self.write_cases("in.jsonl", self.CENTRE)
        self.write(
            "mine.py",
            f"import sys\nsys.path.append({str(SOURCE / 'harness/examples')!r})\n"
            "from onnx_slice import DIALECTS, DTYPES, slice as right\n"
            "def slice(case, x):\n"
            "    y = right(case, x)\n"
            "    return y[..., ::-1] if x.shape[1:] == (192, 77) and x.shape[0] > 1 else y\n",
        )
        self.run_program("replay in.jsonl --backend py:mine.py")
        findings = self.report_of("fuzz --near in.jsonl --backend py:mine.py --cases 300 --seed 1 --jobs 1", 1)
        self.assertIn([2, 192, 77], [finding["case"]["shape"] for finding in findings["findings"]])

    def test_a_right_backend_passes_near_every_rule(self):
        report = self.report_of(f"fuzz --near '{SOURCE}/corpus/rules' --backend simd --cases 20000 --seed 1 --jobs 1")
        self.assertGreater(report["backends"]["simd"]["native"], 8000)


if __name__ == "__main__":
    unittest.main()
