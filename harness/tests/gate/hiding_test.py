"""A baseline hides its own faults and no others, and `diff` passes no run that is worse."""

import json
import shlex
import shutil
import subprocess
import unittest

from kernel_runs import KERNEL, KernelTest, with_faults
from run_program import PROGRAM, slice_case

GATE = f"fuzz {KERNEL} --cases 1500 --baseline known.json"
BACKWARD = slice_case("onnx", [4], {"starts": [3], "ends": [0], "steps": [-1]})


class HidingTest(KernelTest):
    def waive(self, *faults, command=GATE + " --seed 1"):
        with_faults(*faults)
        self.run_program(command + " --update-baseline")
        self.assertTrue(self.waivers() and all(waiver["when"] for waiver in self.waivers()))
        self.run_program(command)

    def test_another_outcome_inside_a_waiver_is_new(self):
        self.waive("element")
        for fault in ("shape", "crash", "other-element", "zeros"):
            with_faults("element", fault)
            self.assertTrue(self.report_of(GATE + " --seed 1", 1)["findings"], fault)

    def test_a_waiver_for_one_mode_hides_no_other(self):
        self.waive("modes", "element")
        self.assertEqual([waiver["modes"] for waiver in self.waivers()], [["plain"]])
        self.write("known.json", json.dumps({"format": 2, "waivers": [{**self.waivers()[0], "pins": []}]}))
        self.write_cases("case.jsonl", BACKWARD)
        with_faults("modes", "element", "fast")
        for command in ("replay case.jsonl", "sweep --max-length 4 --max-step 1", "fuzz --seed 2 --cases 200"):
            report = self.report_of(f"{command} {KERNEL} --baseline known.json", 1)
            self.assertIn("fast", report["findings"][0]["modes"])

    def test_a_waiver_for_earlier_calls_hides_no_case_that_fails_alone(self):
        self.waive("stale-plan", command=GATE.replace("1500", "6000") + " --seed 1")
        self.write(
            "known.json", json.dumps({"waivers": [{**waiver, "pins": []} for waiver in self.waivers()], "format": 2})
        )
        with_faults("stale-plan", "deep")
        (finding,) = self.report_of(GATE + " --seed 1", 1)["findings"]
        self.assertEqual(len(finding["case"]["shape"]), 5)

    def test_any_number_of_waivers_leaves_the_next_failure_new(self):
        odd = [
            slice_case("onnx", [side], {"starts": [0], "ends": [1]}, expect={"shape": [2]}) for side in range(2, 222)
        ]
        self.write_cases("cases.jsonl", *odd, BACKWARD)
        replay = f"replay cases.jsonl {KERNEL} --baseline known.json"
        self.waive(command=replay)
        with_faults("element")
        report = self.report_of(replay, 1)
        self.assertEqual((len(report["known"]), len(report["findings"])), (220, 1))

    def test_only_a_flaky_waiver_covers_a_failure_that_does_not_repeat(self):
        self.waive("race")
        self.assertTrue(all(waiver["flaky"] for waiver in self.waivers()))
        for _ in range(3):
            self.assertEqual(self.report_of(GATE + " --seed 1")["fixed"], [])
        (self.folder / "known.json").unlink()
        self.waive("element")
        with_faults("race")
        self.run_program(GATE + " --seed 1", 1)

    def test_an_unchanged_kernel_passes_on_other_seeds(self):
        self.waive("corner", command=GATE.replace("1500", "10000") + " --seed 1")
        for seed in (2, 3, 4):
            self.assertTrue(self.report_of(GATE.replace("1500", "10000") + f" --seed {seed}")["known"])

    def test_a_drop_in_what_the_backend_runs_fails_until_it_is_accepted(self):
        self.waive("element")
        with_faults("element", "narrow")
        self.assertIn("its baseline records", self.run_program(GATE + " --seed 2", 3))
        self.waive("element", "narrow")

    def test_two_updates_at_once_keep_both(self):
        with_faults("element")
        shutil.copy(self.folder / "kernel.py", self.folder / "other.py")
        commands = [
            GATE.replace("kernel.py", name) + " --seed 1 --update-baseline" for name in ("kernel.py", "other.py")
        ]
        runs = [subprocess.Popen([PROGRAM, *shlex.split(command)], cwd=self.folder) for command in commands]
        self.assertEqual([run.wait() for run in runs], [0, 0])
        self.assertEqual({waiver["backend"] for waiver in self.waivers()}, {"py:kernel.py", "py:other.py"})

    def test_diff_fails_a_run_that_is_worse_or_tested_less(self):
        def diff(faults, cases=1500):
            with_faults(*faults.split())
            words = f"fuzz {KERNEL} --seed 1 --cases {cases} --report new.json"
            subprocess.run([PROGRAM, *shlex.split(words)], cwd=self.folder, capture_output=True)
            return subprocess.run([PROGRAM, "diff", "old.json", "new.json"], cwd=self.folder).returncode

        with_faults("element")
        self.run_program(f"fuzz {KERNEL} --seed 1 --cases 1500 --report old.json", 1)
        statuses = {
            "element": 0,
            "": 0,
            "zeros": 1,
            "crash": 1,
            "shape": 1,
            "element narrow": 3,
            "unsupported": 3,
            "no-load": 3,
        }
        self.assertEqual({faults: diff(faults) for faults in statuses}, statuses)
        self.assertEqual(diff("element", 700), 3)


if __name__ == "__main__":
    unittest.main()
