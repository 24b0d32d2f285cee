"""Python backends for assign, gradient and chain, and what is said of their faults."""

import subprocess
import sys
import unittest

from run_program import SOURCE, ProgramTest

HEAD = f"""import sys
import numpy as np
sys.path += {[str(SOURCE / "harness" / folder) for folder in ("backends/python", "python")]!r}
import numpy_backend as right
DIALECTS = ['numpy', 'torch']
"""


def case_of(op, shape, dialect="numpy", **args):
    return {"op": op, "dialect": dialect, "dtype": "int32", "shape": shape, "args": args}


STEP = case_of("assign", [4], index="::2", value_shape=[2])
GRADIENT = case_of("gradient", [3], "torch", index="1:", value_shape=[2])
PADDED = case_of("chain", [2], steps=[{"pad": {"lower": [1], "upper": [0]}}, {"slice": {"index": ":2"}}])


class OperationsTest(ProgramTest):
    def replay(self, case, source, status=1, options=""):
        self.write("mine.py", HEAD + source)
        self.write_cases("in.jsonl", case)
        return self.run_program(f"replay in.jsonl --backend py:mine.py {options}", status)

    def test_an_assignment_writes_in_place_or_returns_a_copy(self):
        for body in ("x[::2] = value", "x[::2] = value; return x", "y = x.copy(); y[::2] = value; return y"):
            self.replay(STEP, f"def assign(case, x, value): {body}", 0)

    def test_each_kind_of_fault_is_named(self):
        assign = "def assign(case, x, value):\n    right.assign(case, x, value)\n    "
        for case, source, said in [
            (STEP, "def assign(case, x, value): pass", r"expected .*value\[.*\n +got .*target\[.* as it was"),
            (STEP, assign + "x[...] = value.flat[0]", r"got .*value\["),
            (STEP, assign + "value[...] = 0", "wrote +to the value"),
            (STEP, assign + "return x[None]", "wrong +shape"),
            (GRADIENT, "def gradient(case, value): return np.zeros(case['shape'], 'int32')", r"got .*a zero"),
            (
                PADDED,
                "def chain(case, x): y = right.chain(case, x); return np.where(y == 0, x.flat[0], y)",
                r"expected .*a zero",
            ),
        ]:
            with self.subTest(source):
                self.assertRegex(self.replay(case, source, options="--report out.html"), said)
                self.assertIn('class="wrong"' if "got" in said else "<figure", (self.folder / "out.html").read_text())

    def test_numpy_conforms_but_for_rows_that_overlap_at_another_step(self):
        for op in ("gradient", "chain"):
            self.run_program(f"fuzz --backend numpy --op {op} --cases 2000 --seed 1")
        self.write("mine.py", HEAD + "DIALECTS = ['numpy']\nLIMITS = {'disputed': False}\nassign = right.assign\n")
        self.run_program("fuzz --backend py:mine.py --cases 4000 --seed 1")
        known = self.report_of(f"replay '{SOURCE}/corpus/known/numpy.jsonl' --backend numpy", 1)["findings"]
        self.assertEqual({finding["rule"] for finding in known}, {"numpy-assign.uneven-overlap"})

    def test_imported_names_are_not_taken_for_ops(self):
        self.write("mine.py", HEAD + "from itertools import chain\nfrom numpy import gradient\nslice = right.slice\n")
        report = self.report_of("fuzz --backend py:mine.py --dialect numpy --cases 300 --seed 1")
        self.assertEqual(report["backends"]["py:mine.py"]["ops"]["slice"]["valid"], report["valid"])

    def test_limits_keep_out_broadcasts_aliases_and_strided_values(self):
        check = "np.shape(x[right.parse_index(case['args']['index'])]) == value.shape and value.flags.c_contiguous"
        self.write(
            "mine.py",
            f"{HEAD}LIMITS = dict(broadcasts=False, aliases=False, views=False, invalid=False)\n"
            f"def assign(case, x, value):\n    assert {check} and 'value_index' not in case['args']\n"
            "    right.assign(case, x, value)\n",
        )
        report = self.report_of("fuzz --backend py:mine.py --dialect numpy --cases 1000 --seed 1")
        self.assertEqual(report["backends"]["py:mine.py"]["pass"], 1000)

    def test_a_reproducer_fails_until_the_fault_is_fixed(self):
        alias = case_of("assign", [3], index="::-1", value_index=":")
        for case, signature, wrong in [
            (STEP, "assign(x, value)", "return x"),
            (alias, "assign(x, value)", "x[...] = 0"),
            (STEP, "assign(x, value)", "right.assign(CASE, x, value); value[...] = 0"),
            (GRADIENT, "gradient(value)", "return np.ones(CASE['shape'], value.dtype)"),
            (PADDED, "chain(x)", "return np.ones_like(right.chain(CASE, x))"),
        ]:
            with self.subTest(wrong):
                op, arguments = signature[:-1].split("(")
                fixed = f"if 'fixed' in sys.argv: return right.{op}(CASE, {arguments})"
                body = f"def run({arguments}):\n    {fixed}\n    {wrong}"
                source = (
                    f"def reproducer(case): return {HEAD!r} + f'CASE = {{case!r}}\\n' + {body!r}\n"
                    f"def {op}(case, *arrays):\n    names = {{}}\n    exec(reproducer(case), names)\n"
                    "    return names['run'](*arrays)\n"
                )
                self.replay(case, source)
                (finding,) = self.report_of("replay in.jsonl --backend py:mine.py", 1)["findings"]
                self.write("script.py", finding["reproducer"])
                for words, status in (([], 1), (["fixed"], 0)):
                    ran = subprocess.run([sys.executable, "-B", self.folder / "script.py", *words], capture_output=True)
                    self.assertEqual((ran.returncode, b"Traceback" in ran.stderr), (status, False), ran)

    def test_explain_draws_where_each_element_comes_from(self):
        self.write_cases("in.jsonl", STEP, GRADIENT, PADDED)
        said = self.run_program("explain in.jsonl")
        for line in (r"v0 +1 +v1 +3", r"- +v0 +v1", r"1\. pad.* gives \[3\]", r"- +0\n", r"tf +begin=.*value_shape"):
            self.assertRegex(said, line)

    def test_export_draws_the_new_ops_only_when_asked(self):
        self.run_program("export --cases 60 --seed 1 --out usual")
        self.assertEqual({case["op"] for case in self.cases_in("usual/cases.jsonl")}, {"slice", "fill"})
        self.run_program("export --op gradient --cases 5 --seed 1 --out asked")
        self.assertEqual(len(list(self.folder.glob("asked/*/value.npy"))), 5)


if __name__ == "__main__":
    unittest.main()
