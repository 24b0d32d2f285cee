"""What helps to debug a finding: stacks, one process, coverage data and the memory cap; and backends in packages."""

import os
import subprocess
import unittest

from run_program import PROGRAM, SOURCE, ProgramTest, slice_case

CASE = slice_case("numpy", [4], {"index": "1:"})
ONNX = slice_case("onnx", [4], {"starts": [1], "ends": [4]})
RIGHT = "eval('x[' + case['args']['index'] + ']')"


class DebuggingTest(ProgramTest):
    def write_backend(self, body):
        self.write(
            "mine.py",
            f"DIALECTS = ['numpy']\ndef inner(x):\n    {body}\n"
            f"def run_slice(case, x):\n    inner(x)\n    return {RIGHT}\n",
        )
        self.write_cases("in.jsonl", CASE)

    def stack_of(self, backend):
        (finding,) = self.report_of(f"replay in.jsonl --backend {backend}", 1)["findings"]
        return finding["evidence"]["stack"]

    def build_plugin(self, *flags, change=("", "")):
        self.write("mine.c", (SOURCE / "harness/examples/onnx_slice.c").read_text().replace(*change))
        self.write_cases("in.jsonl", ONNX)
        includes = [f"-I{folder}" for folder in (SOURCE / "harness/include", *os.environ["INCLUDES"].split(":"))]
        command = [os.environ["CC"], "-shared", "-fPIC", *includes, *flags, "mine.c", "-o", "mine.so"]
        subprocess.run(command, cwd=self.folder, check=True)

    def test_an_exception_has_its_traceback(self):
        self.write_backend("{}['absent']")
        self.assertRegex(
            self.stack_of("py:mine.py"),
            r"^\S*mine.py:3 in inner: {}\['absent'\]\n\S*mine.py:5 in run_slice: inner\(x\)$",
        )
        self.assertRegex(
            self.run_program("replay in.jsonl --backend py:mine.py", 1),
            r"it says +KeyError: 'absent'\n +stack +\S*mine.py:3",
        )

    def test_a_crash_under_python_has_both_stacks(self):
        self.write_backend("import ctypes; ctypes.CDLL(None).abort()")
        self.assertRegex(self.stack_of("py:mine.py"), r"(?s)abort.*mine.py:3 in inner")

    def test_a_plugins_crash_has_its_file_and_line(self):
        head = "static slicecheck_result slice(const slicecheck_call* call) {"
        self.build_plugin("-g", change=(head, head + " *(volatile int*)8 = 0;"))
        line = 1 + (self.folder / "mine.c").read_text().split(head)[0].count("\n")
        self.assertRegex(self.stack_of("plugin:mine.so"), rf"^\S*mine.c:{line} in slice$")

    def test_a_plugin_writes_its_coverage_data(self):
        self.build_plugin("--coverage")
        self.run_program("fuzz --backend plugin:mine.so --cases 200 --seed 1")
        self.assertEqual(len(list(self.folder.glob("*.gcda"))), 1)

    def test_a_huge_allocation_is_named(self):
        self.write_backend("b'x' * (400 << 20)")
        said = self.run_program("replay in.jsonl --backend py:mine.py --memory 0.05 --timeout 5", 1)
        self.assertRegex(said, r"(?s)^crash: .*too much memory.*over 0.05 GiB")

    def test_in_process_calls_once_where_pdb_works(self):
        self.write_backend("import os; print('process', os.getpid()); breakpoint()")
        self.assertIn("needs replay --in-process", self.run_program("replay in.jsonl --backend py:mine.py", 3))
        command = [PROGRAM, "replay", "in.jsonl", "--backend", "py:mine.py", "--in-process"]
        with subprocess.Popen(
            command, cwd=self.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as run:
            said = run.communicate("p x.shape\nc\n")[0]
        self.assertEqual((run.returncode, said.count("process "), said.count(f"process {run.pid}")), (0, 1, 1), said)
        self.assertRegex(said, r"(?s)\(4,\).*verdict +pass")

    def test_in_process_has_the_usual_statuses(self):
        for body, status in (("1 / 0", 1), ("raise NotImplementedError", 3), ("x[0] = 0", 1)):
            self.write_backend(body)
            self.run_program("replay in.jsonl --backend py:mine.py --in-process", status)
        self.run_program("replay in.jsonl --backend simd --in-process")
        self.assertIn("exactly one", self.run_program("replay in.jsonl --in-process", 2))
        self.run_program("replay in.jsonl --backend py:absent.py --in-process", 3)

    def test_a_backend_may_be_a_module_of_a_package(self):
        self.write_cases("in.jsonl", CASE)
        self.write("mine/__init__.py", "")
        self.write("mine/json.py", f"def take(case, x): return {RIGHT}\n")
        self.write("mine/tests/__init__.py", "")
        self.write("mine/tests/kernel.py", "from ..json import take as run_slice\nDIALECTS = ['numpy']\n")
        for name in ("mine/tests/kernel.py", "mine.tests.kernel"):
            self.run_program(f"replay in.jsonl --backend py:{name}")
        self.assertIn("mine.absent", self.run_program("replay in.jsonl --backend py:mine.absent", 3))


if __name__ == "__main__":
    unittest.main()
