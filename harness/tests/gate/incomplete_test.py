"""What was not judged is not a pass."""

import json
import os
import shlex
import signal
import subprocess
import time
import unittest
from pathlib import Path

from kernel_runs import KERNEL, KernelTest, with_faults
from run_program import PROGRAM, slice_case

FUZZ = f"fuzz {KERNEL} --seed 1"
REPORTS = "--report r.json --report r.xml --report r.md --report r.html"
VALID = slice_case("onnx", [4], {"starts": [1], "ends": [3]})


def descendants(pid):
    children = [
        int(child) for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()
    ]
    return [pid, *(one for child in children for one in descendants(child))]


class IncompleteTest(KernelTest):
    def check_every_report_says(self, words):
        report = json.loads(self.read("r.json"))
        self.assertEqual(report["result"], "incomplete")
        self.assertIn(words, report["incomplete"][0]["text"])
        for name, mark in (("r.xml", "<error"), ("r.md", "Incomplete"), ("r.html", "Incomplete")):
            self.assertIn(mark, self.read(name))
            self.assertIn(words, self.read(name))

    def check_incomplete(self, command, words):
        self.assertIn(words, self.run_program(f"{command} {REPORTS}", 3))
        self.check_every_report_says(words)

    def test_a_backend_that_only_checks_its_arguments(self):
        with_faults("unsupported")
        self.check_incomplete(FUZZ + " --cases 500", "passed none of the")

    def test_a_backend_that_does_not_load(self):
        with_faults("no-load")
        self.check_incomplete(FUZZ + " --backend simd --cases 50", "did not load")

    def test_a_call_that_runs_out_of_memory(self):
        with_faults("memory")
        self.check_incomplete(FUZZ + " --cases 300", "not judged")

    def test_a_mode_that_runs_nothing_counts_only_if_it_is_named(self):
        with_faults("modes", "no-fast")
        self.assertIn("fast", self.run_program(FUZZ + " --cases 300"))
        self.check_incomplete(FUZZ + " --cases 300 --mode plain --mode fast", "the mode fast")

    def test_replaying_one_invalid_case_is_complete(self):
        self.write_cases("case.jsonl", slice_case("onnx", [4], {"starts": [0], "ends": [1], "steps": [0]}))
        self.assertEqual(self.report_of(f"replay case.jsonl {KERNEL}")["result"], "passed")

    def test_a_deadlock_that_needs_many_calls_is_a_timeout(self):
        with_faults("deadlock")
        (finding,) = self.report_of(FUZZ + " --cases 900 --timeout 1", 1)["findings"]
        self.assertEqual(finding["kind"], "timeout")

    def test_a_hang_is_waited_for_after_a_timed_run(self):
        with_faults("hang")
        self.assertEqual(self.report_of(FUZZ + " --time 0.3 --timeout 2", 1)["findings"][0]["kind"], "timeout")

    def test_calls_that_are_slow_for_their_size_pass(self):
        with_faults("slow")
        report = self.report_of(FUZZ + " --cases 48")
        self.assertEqual((report["cases"], report["backends"]["py:kernel.py"]["not_judged"]), (48, 0))

    def test_what_was_found_outlives_the_backend(self):
        report = self.report_of("fuzz --backend py:wedging.py --jobs 1 --seed 1 --cases 5000", 1)
        self.assertEqual({finding["kind"] for finding in report["findings"]}, {"mismatch", "crash"})
        self.assertIn("could not be started again", report["incomplete"][0]["text"])

    def test_what_was_found_outlives_a_mistake_in_a_later_file(self):
        with_faults("zeros")
        self.write_cases("a.jsonl", VALID)
        self.write("b.jsonl", "{")
        self.assertIn("mismatch: ", self.run_program(f"replay a.jsonl b.jsonl {KERNEL}", 2))

    def test_a_signal_never_ends_a_run_with_0_and_is_no_crash(self):
        with_faults("busy")
        for length, to_all in (("--cases 1000000", False), ("--time 600", False), ("--time 600", True)):
            command = [PROGRAM, *shlex.split(f"{FUZZ} {length} --corpus found {REPORTS}")]
            with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL) as run:
                while run.poll() is None and not (self.folder / "busy").exists():
                    time.sleep(0.02)
                for pid in descendants(run.pid) if to_all else [run.pid]:
                    os.kill(pid, signal.SIGTERM)
            self.assertEqual(run.returncode, 130)
            self.assertEqual(list((self.folder / "found").iterdir()), [])
            self.check_every_report_says("a signal ended the run")
            (self.folder / "busy").unlink()

    def test_no_case_of_a_corpus_is_passed_over(self):
        with_faults("zeros")
        self.write_cases("elsewhere/cases.ndjson", VALID)
        self.write("empty/notes.txt", "")
        (self.folder / "corpus").mkdir()
        (self.folder / "corpus/linked").symlink_to("../elsewhere")
        (self.folder / "corpus/loop").symlink_to(".")
        self.assertEqual(self.report_of(f"replay corpus {KERNEL}", 1)["cases"], 1)
        self.assertIn("empty", self.run_program(f"replay corpus empty {KERNEL}", 2))

    def test_a_misspelt_key_is_refused(self):
        for key, meant in (("expected", "expect"), ("earlier-calls", "earlier_calls"), ("View", "view")):
            self.write_cases("case.jsonl", {**VALID, key: {}})
            self.assertIn(f'"{meant}"', self.run_program(f"replay case.jsonl {KERNEL}", 2))

    def test_shards_of_an_earlier_run_do_not_pass_for_this_one(self):
        for faults, status in (("", 0), ("no-load", 3)):
            with_faults(faults)
            for number in (1, 2):
                self.run_program(f"{FUZZ} --cases 200 --shard {number}/2 --report {number}.json", status)
            self.run_program("merge 1.json 2.json", status)

    def test_some_elements_are_0(self):
        with_faults("skips-zeros")
        self.run_program(FUZZ + " --cases 1000 --dtype float32,int32", 1)


if __name__ == "__main__":
    unittest.main()
