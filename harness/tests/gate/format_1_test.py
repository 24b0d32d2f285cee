"""What users stored and built with 6f71ff4 still works. That commit wrote `format-1/`, by the run below."""

import json
import os
import shutil
import unittest
from pathlib import Path

from run_program import ProgramTest

FUZZ = "fuzz --backend plugin:faults.so --op slice --dialect onnx --dtype float32,int8 --seed 5 --jobs 1 --cases 2000"


class Format1Test(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(Path(__file__).with_name("format-1"), self.folder / "old")
        shutil.copy(os.environ["PLANTED"], self.folder / "faults.so")
        os.environ["FAULT"] = "negative-end-inclusive"

    def stored(self, name):
        return json.loads((self.folder / "old" / name).read_text())

    def test_a_case_fails_as_it_did(self):
        (finding,) = self.report_of("replay old/case.json --backend plugin:faults.so", 1)["findings"]
        self.assertEqual(finding["case"]["expect"], self.stored("case.json")["expect"])

    def test_a_baseline_waives_and_an_update_keeps_its_waiver(self):
        (before,) = self.stored("baseline.json")["waivers"]
        self.assertEqual(self.report_of(FUZZ + " --baseline old/baseline.json")["known"][0]["waiver"], before["id"])
        self.run_program(FUZZ + " --baseline old/baseline.json --update-baseline")
        (after,) = self.stored("baseline.json")["waivers"]
        self.assertEqual({key: after[key] for key in before}, before)
        self.assertTrue(after["pins"] and after["symptoms"])

    def test_a_report_compares_with_a_new_one(self):
        self.run_program(FUZZ + " --report new.json", 1)
        self.assertIn("0 new, 0 fixed, 1 unchanged", self.run_program("diff old/report.json new.json"))

    def test_shards_merge_into_the_run_that_they_were_of(self):
        merged, whole = self.report_of("merge old/shard-1.json old/shard-2.json", 1), self.stored("report.json")
        ours, theirs = (report["backends"]["plugin:faults.so"] for report in (merged, whole))
        for key in ("pass", "native", "unspecified", "findings", "coverage", "never_reached"):
            self.assertEqual(ours[key], theirs[key], key)
        self.assertEqual([one["count"] for one in merged["findings"]], [one["count"] for one in whole["findings"]])

    def test_a_plug_in_that_was_built_with_its_header_runs(self):
        backend = f"plugin:{os.environ['OLD_PLUGIN']}"
        report = self.report_of(f"fuzz --backend {backend} --seed 1 --cases 2000")
        self.assertGreater(report["backends"][backend]["native"], 500)


if __name__ == "__main__":
    unittest.main()
