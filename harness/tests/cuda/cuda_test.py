"""The CUDA backends, library and checks, as far as they can be tested with no GPU: cuda_test.py CLASS."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import calls
import library
import numpy as np
import workloads

HERE = Path(__file__).resolve().parent
ROOT, BUILD = HERE.parents[2], Path(os.environ["BUILD"])
TOOLS = BUILD / "harness/tests/cuda"
PLANTED = TOOLS / "libcuda-planted.so"
CASE_FILES = [ROOT / "corpus/rules", ROOT / "corpus/regressions", *ROOT.parent.glob("shared/vectors")]
CASE_FILES += [path for op in ("assign", "gradient", "chain") for path in ROOT.parent.glob(f"shared/new-ops/{op}-*")]
WORKLOADS = ROOT / "harness/tools/bench/workloads.jsonl"


class Scratch(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def shell(self, status: int, *command: object, stdin: str = "", **variables: str) -> str:
        ran = subprocess.run(
            list(map(str, command)),
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            cwd=self.folder,
            env={**os.environ, **variables},
        )
        self.assertEqual(ran.returncode, status, ran.stdout)
        return ran.stdout

    def report(self, status: int, *arguments: object, **variables: str) -> dict:
        self.said = self.shell(status, BUILD / "bin/slicecheck", *arguments, "--report", "report.json", **variables)
        return json.loads((self.folder / "report.json").read_text())

    def write_slices(self, *sizes: int) -> str:
        case = {"op": "slice", "dialect": "numpy", "dtype": "uint8", "args": {"index": "::-1"}}
        (self.folder / "cases.jsonl").write_text("".join(json.dumps({**case, "shape": [n]}) + "\n" for n in sizes))
        return "cases.jsonl"


class Emulated(Scratch):
    def test_generated_cases(self) -> None:
        report = self.report(0, "fuzz", "--backend", "cuda-emulated", "--cases", 6000, "--seed", 1)
        self.assertEqual(report["backends"]["cuda-emulated"]["native"], report["valid"])

    def test_recorded_answers(self) -> None:
        report = self.report(0, "replay", *CASE_FILES, "--backend", "cuda-emulated")
        self.assertEqual(report["backends"]["cuda-emulated"]["native"], report["valid"])
        self.assertGreater(report["valid"], 50)


class Faults(Scratch):
    def replay(self, status: int, fault: str, *sizes: int) -> dict:
        return self.report(
            status, "replay", self.write_slices(*sizes), "--backend", f"plugin:{PLANTED}", "--jobs", 1, FAULT=fault
        )

    def test_each_fault_has_its_verdict_and_the_next_case_passes(self) -> None:
        self.replay(0, "none", 2, 3, 4)
        for fault, kind, words in [
            ("wrong", "mismatch", "output[0]"),
            ("before-output", "out-of-bounds", "before the output"),
            ("far-past-output", "out-of-bounds", "past the output"),
            ("long-copy", "out-of-bounds", "past the output"),
            ("past-input", "out-of-bounds", "past the input"),
            ("into-input", "out-of-bounds", "to the input"),
            ("trap", "crash", "cudaErrorIllegalAddress"),  # the stand-in then fails every call of its process
        ]:
            with self.subTest(fault):
                report = self.replay(1, fault, 2, 3, 4)
                self.assertEqual([finding["kind"] for finding in report["findings"]], [kind])
                self.assertEqual(report["backends"][f"plugin:{PLANTED}"]["pass"], 2)
                self.assertIn(words, self.said)

    def test_a_case_that_does_not_fit_is_not_judged(self) -> None:
        counts = self.replay(3, "small-memory", 2, 100000, 4)["backends"][f"plugin:{PLANTED}"]
        self.assertEqual((counts["pass"], counts["not_judged"]), (2, 1))

    def test_no_device(self) -> None:
        said = self.shell(3, BUILD / "bin/slicecheck", "fuzz", "--backend", f"plugin:{PLANTED}", FAULT="no-device")
        self.assertIn("there is no CUDA device", said)


class Library(unittest.TestCase):
    calls = library.Library(str(PLANTED))

    def test_random_views(self) -> None:
        self.assertEqual(calls.check(self.calls, calls.on_host, calls.small_shapes(40)), 1000)

    def test_a_bad_value_writes_nothing(self) -> None:
        memory = np.arange(16, dtype=np.uint8)
        x, y = memory.ctypes.data, memory.ctypes.data + 8
        target, ranges = library.tensor(x, 1, [2, 4]), [(0, 1, 2), (1, 1, 3)]
        for words, call, value in [
            (b"another size", self.calls.assign, library.tensor(y, 2, [3])),
            (b"broadcast", self.calls.assign, library.tensor(y, 1, [2])),
            (b"broadcast", self.calls.assign, library.tensor(y, 1, [2, 1, 3])),
            (b"data is null", self.calls.assign, library.tensor(0, 1, [3])),
            (b"shape", self.calls.gradient, library.tensor(y, 1, [3])),
            (b"overlaps", self.calls.gradient, library.tensor(y - 1, 1, [2, 3])),
        ]:
            self.assertIn(words, call(target, ranges, value)())
        with mock.patch.dict(os.environ, FAULT="small-memory"):
            self.assertIn(b"out of memory", self.calls.assign(target, ranges, library.tensor(x, 1, [3]))())
        self.assertIsNone(self.calls.assign(target, [(0, 1, 0), (1, 1, 3)], library.tensor(y, 1, [3]))())
        self.assertEqual(list(memory), list(range(16)))
        self.assertIsNone(self.calls.gradient(target, [(0, 1, 0), (1, 1, 3)], library.tensor(0, 1, [0, 3]))())
        self.assertEqual(list(memory), [0] * 8 + list(range(8, 16)))

    def test_bad_arguments_write_nothing(self) -> None:
        memory = np.arange(16, dtype=np.uint8)
        x, y, good = memory.ctypes.data, memory.ctypes.data + 8, [(0, 1, 8)]
        for words, tensor, ranges, output in [
            (b"1, 2, 4, 8 or 16", library.tensor(x, 3, [8]), good, y),
            (b"rank", library.tensor(x, 1, [1] * 17), good * 17, y),
            (b"negative", library.tensor(x, 1, [-8]), good, y),
            (b"overflow", library.tensor(x, 1, [1 << 62, 1 << 62]), good * 2, y),
            (b"overflow", library.tensor(x, 1, [8], [-(1 << 63)]), good, y),
            (b"data is null", library.tensor(0, 1, [8]), good, y),
            (b"output is null", library.tensor(x, 1, [8]), good, 0),
            (b"leaves its axis", library.tensor(x, 1, [8]), [(1, 1, 8)], y),
            (b"leaves its axis", library.tensor(x, 1, [8]), [(1, -(1 << 63), 3)], y),
            (b"count is negative", library.tensor(x, 1, [8]), [(0, 1, -1)], y),
            (b"step is 0", library.tensor(x, 1, [8]), [(0, 0, 2)], y),
            (b"overlaps", library.tensor(x, 1, [8]), good, y - 1),
        ]:
            self.assertIn(words, self.calls.slice(tensor, ranges, output)())
        self.assertIn(b"element is null", self.calls.fill(library.tensor(x, 1, [8]), None)())
        self.assertIsNone(self.calls.slice(library.tensor(0, 1, [0]), [(0, 1, 0)], 0)())
        self.assertEqual(list(memory), list(range(16)))
        self.assertIsNone(self.calls.slice(library.tensor(x, 1, [8]), good, y)())
        self.assertEqual(list(memory), list(range(8)) * 2)


class Checks(Scratch):
    def check(self, status: int, *arguments: object, **variables: str) -> str:
        return self.shell(status, TOOLS / "cuda-check", *arguments, **variables)

    def pack(self, *paths: object) -> str:
        lines = self.shell(0, TOOLS / "cuda-pack", *paths)
        (self.folder / "packed").write_text(lines)
        return lines

    def test_right_kernels_pass(self) -> None:
        lines = self.pack(*CASE_FILES)
        counts = re.findall(r"\d+", self.check(0, "packed", "packed").partition(":")[2])
        self.assertEqual(sum(map(int, counts)), lines.count("\n"))
        self.assertIn("5 valid cases agree", self.check(0, "square", 1100))
        self.assertIn("valid cases agree", self.check(0, "generated", 10000))

    def test_wrong_kernels_fail_with_a_case_to_replay(self) -> None:
        self.pack(self.write_slices(2, 3))
        for fault in ["wrong", "long-copy", "into-input", "trap"]:
            said = self.check(1, "packed", "packed", FAULT=fault)
            case = self.shell(0, TOOLS / "cuda-pack", "--unpack", stdin=said.splitlines()[-1])
            self.assertEqual((json.loads(case)["shape"], json.loads(case)["args"]), ([3], {"index": "::-1"}))
        self.check(1, "generated", 10000, FAULT="wrong")
        self.check(3, "generated", 1, FAULT="no-device")

    def test_every_op_is_judged(self) -> None:
        for op, args in [
            ("assign", {"index": "1:4", "value_shape": [3], "value_view": {"offset": 1, "strides": [2]}}),
            ("assign", {"index": "1:4", "value_index": "4:7"}),
            ("gradient", {"index": "1:4", "value_shape": [3]}),
            ("chain", {"steps": [{"flip": [0]}, {"slice": {"index": "1:4"}}]}),
        ]:
            case = {"op": op, "dialect": "torch", "dtype": "uint8", "shape": [8], "args": args}
            (self.folder / "cases.jsonl").write_text(json.dumps(case))
            self.pack("cases.jsonl")
            self.assertIn("1 valid cases agree", self.check(0, "packed", "packed"))
            line = self.check(1, "packed", "packed", FAULT="wrong").splitlines()[-1]
            self.assertEqual(json.loads(self.shell(0, TOOLS / "cuda-pack", "--unpack", stdin=line))["args"], args)

    def test_a_recorded_answer_overrules_the_reference(self) -> None:
        case = json.loads((self.folder / self.write_slices(2)).read_text())
        for expect in [{"shape": [2], "take": [0, 1]}, {"shape": [1]}, {"error": True}]:
            (self.folder / "cases.jsonl").write_text(json.dumps({**case, "expect": expect}))
            self.pack("cases.jsonl")
            self.check(1, "packed", "packed")

    def test_a_file_that_is_not_packed_is_refused(self) -> None:
        line = self.pack(self.write_slices(2))
        for status, text in [(0, f"\r\n{line.strip()}\r\n\r\n"), (2, line[:-4]), (2, ""), (2, WORKLOADS.read_text())]:
            (self.folder / "packed").write_text(text)
            self.check(status, "packed", "packed")

    def test_workloads_select_and_grow_as_numpy_has_it(self) -> None:
        cases = [json.loads(line) for line in WORKLOADS.read_text().splitlines()]
        cases = [case for case in cases if case["op"] == "fill" or "view" not in case]
        (self.folder / "workloads.jsonl").write_text("\ufeff" + "\r\n\r\n".join(map(json.dumps, cases)), "utf-8")
        for case, workload in zip(cases, workloads.read(self.folder / "workloads.jsonl")):
            if case["op"] == "fill" or workload.buffer_elements > 1 << 18:
                continue
            due = eval(
                f"x[{case['args']['index']}]", {"x": np.arange(workload.buffer_elements).reshape(workload.shape)}
            )
            got = np.arange(workload.buffer_elements).reshape(workload.shape)[workload.index]
            np.testing.assert_array_equal(got.ravel(), due.ravel())
            grown = workload.grown(3)
            positions = np.arange(grown.buffer_elements).reshape(grown.shape)[grown.index]
            self.assertEqual(positions.size, 3 * due.size)
            for width in (1, 2, 8):
                self.assertEqual(grown.source_sectors(width), np.unique(positions * width // 32).size, case["id"])

    def test_a_workload_that_cannot_be_timed_is_named(self) -> None:
        with self.assertRaisesRegex(ValueError, r"workloads.jsonl:\d+: .*no view"):
            workloads.read(WORKLOADS)

    def test_each_target_can_be_missed(self) -> None:
        def met(slowdown: float, times: workloads.Times) -> list[bool]:
            even = workloads.Times(1, 1, 1, 1, 1)
            return [met for met, _ in workloads.verdicts({"a": 0.5, "b": slowdown}, {"a": even, "b": times})]

        self.assertEqual(met(1.04, workloads.Times(1.55, 3.5, 1.85, 1, 1.33)), [True] * 5)
        self.assertEqual(met(1.06, workloads.Times(1.58, 3.5, 1.91, 1, 1.33)), [False] * 5)


class BrokenNvcc(Scratch):
    def test_the_build_goes_on(self) -> None:
        nvcc = self.folder / "nvcc"
        nvcc.write_text("#!/bin/sh\necho unsupported GNU version\nexit 1\n")
        nvcc.chmod(0o755)
        (self.folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(test CXX)\n"
            f'include("{ROOT}/cmake/Targets.cmake")\nadd_subdirectory("{ROOT}/impl/cuda" cuda)\n'
            "if(TARGET slicecheck-cuda OR NOT TARGET slicecheck-cuda-emulation)\nmessage(FATAL_ERROR)\nendif()\n"
        )
        said = self.shell(
            0,
            os.environ["CMAKE"],
            "-S.",
            "-Bbuild",
            f"-DCMAKE_MAKE_PROGRAM={os.environ['MAKE']}",
            f"-DSLICECHECK_NVCC={nvcc}",
        )
        self.assertIn("unsupported GNU version", said)


class DeviceCode(Scratch):
    PTX = BUILD / "impl/cuda/device.kept/device.compute_80.ptx"

    def test_wide_accesses(self) -> None:
        kernels = self.PTX.read_text().split(".entry ")[1:]
        self.assertEqual(len(kernels), 28)
        vector = r"\.(v2\.[ub]64|v4\.[ub]32)"
        for kernel in kernels:
            name = kernel.partition("(")[0]
            with self.subTest(name):
                self.assertNotRegex(kernel, r"\.local|\b(div|rem)\.|\bcall\b")
                if "Units" in name and "Vector" not in name:
                    continue
                self.assertRegex(kernel, r"st\.global" + vector)
                if "Tiles" in name:
                    self.assertRegex(kernel, r"cp\.async\.cg\.shared\.global .*16")
                elif "Lb0" in name:  # not a fill
                    self.assertRegex(kernel, r"ld\.global\.nc" + vector)

    def test_no_spills(self) -> None:
        arch = re.search(r"\.target (\w+)", self.PTX.read_text())[1]
        said = self.shell(0, Path(os.environ["NVCC"]).resolve().with_name("ptxas"), "-v", f"-arch={arch}", self.PTX)
        self.assertEqual(said.count(" 0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads"), 28, said)
        self.assertLessEqual(max(map(int, re.findall(r"Used (\d+) registers", said))), 64)

    def test_the_usual_architectures_are_covered(self) -> None:
        library = (BUILD / "lib/libslicecheck-cuda.so").read_bytes()
        for arch in ("sm_75", "sm_80", "sm_90"):
            self.assertIn(arch.encode(), library)

    def test_no_device(self) -> None:
        said = self.shell(3, BUILD / "bin/slicecheck", "fuzz", "--backend", "cuda", CUDA_VISIBLE_DEVICES="")
        self.assertIn("there is no CUDA device", said)

    def test_the_library_exports_only_its_calls(self) -> None:
        said = self.shell(0, "nm", "--dynamic", "--defined-only", BUILD / "lib/libslicecheck-cuda.so")
        self.assertEqual(
            re.findall(r" T (\w+)", said), [f"sck_cuda_{op}" for op in ("assign", "fill", "gradient", "slice")]
        )


class Standalone(Scratch):
    def test_it_builds_and_finds_no_device(self) -> None:
        path = f"{Path(os.environ['CMAKE']).parent}:{os.environ['PATH']}"
        variables = {"PATH": path, "BUILD_FOLDER": "build", "CUDA_VISIBLE_DEVICES": ""}
        self.assertIn("there is no CUDA device", self.shell(3, HERE / "check.sh", WORKLOADS, WORKLOADS, **variables))


if __name__ == "__main__":
    unittest.main()
