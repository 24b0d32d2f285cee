import json
import os
import shutil
import unittest

from run_program import SOURCE, ProgramTest

FUZZ = "fuzz --backend plugin:./faults.so --backend simd --op slice --dialect onnx --seed 5 --jobs 1 --cases 6001"


class ShardsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copy(os.environ["PLANTED"], self.folder / "faults.so")
        os.environ["FAULT"] = ""

    def check_merged(self, words, count, status):
        """Returns the merged report. With a finding, each shard is taken to have one."""
        single = self.report_of(words, status)
        for number in range(1, count + 1):
            self.run_program(f"{words} --shard {number}/{count} --report {number}.json", status)
        (self.folder / "faults.so").unlink()
        shards = " ".join(f"{number}.json" for number in range(count, 0, -1))
        merged = self.report_of(f"merge {shards} --report all.html --report all.xml --report all.md", status)
        self.assertEqual({**merged, "seconds": 0}, {**single, "seconds": 0})
        return merged

    def test_random_cases_with_a_fault(self):
        os.environ["FAULT"] = "negative-end-inclusive"
        self.assertEqual(len(self.check_merged(FUZZ, 3, 1)["findings"]), 1)

    def test_known_faults_and_fixed_waivers(self):
        os.environ["FAULT"] = "steps-need-axes"
        self.run_program(FUZZ + " --baseline known.json --update-baseline")
        baseline = json.loads((self.folder / "known.json").read_text())
        baseline["waivers"].append({**baseline["waivers"][0], "backend": "simd"})
        self.write("known.json", json.dumps(baseline))
        merged = self.check_merged(FUZZ + " --baseline known.json", 2, 0)
        self.assertTrue(merged["known"] and merged["fixed"])

    def test_files_and_where_backends_differ(self):
        self.assertIn(
            "disagreements",
            self.check_merged(f"compare {SOURCE}/corpus/rules --backend simd --backend reference", 3, 0),
        )

    def test_a_whole_set_is_proved_only_when_merged(self):
        self.assertTrue(self.check_merged("sweep --backend simd --max-length 4 --max-step 2", 2, 0)["set"]["complete"])
        self.assertFalse(json.loads((self.folder / "1.json").read_text())["set"]["complete"])

    def test_more_shards_than_cases(self):
        self.assertEqual(self.check_merged("fuzz --backend simd --seed 1 --cases 2", 3, 0)["cases"], 2)

    def test_a_backend_that_ran_no_case_fails_the_merge_and_no_shard(self):
        case = {"op": "fill", "dialect": "torch", "dtype": "int8", "shape": [1], "args": {"value": 300}}
        self.write_cases("cases.jsonl", case, case)
        for number in (1, 2):
            self.run_program(f"replay cases.jsonl --backend systems --shard {number}/2 --report {number}.json")
        self.assertIn("ran no case", self.run_program("merge 1.json 2.json", 3))

    def test_missing_repeated_and_foreign_shards_are_refused(self):
        def shard(name, words):
            self.run_program(f"fuzz --backend simd --jobs 1 {words} --report {name}")

        def refused(files, message):
            self.assertIn(message, self.run_program(f"merge {files} --report all.json", 2))
            self.assertFalse((self.folder / "all.json").exists())

        shard("1.json", "--seed 1 --cases 20 --shard 1/2")
        refused("1.json", "missing: 2/2")
        refused("1.json 1.json", "1/2 is repeated")
        self.write("known.json", '{"waivers": []}')
        for words, message in (
            ("--seed 2 --cases 20 --shard 2/2", "--seed (2 and 1)"),
            ("--seed 1 --cases 30 --shard 2/2", "--cases (30 and 20)"),
            ("--seed 1 --cases 20 --shard 2/3", "the number of shards"),
            ("--seed 1 --cases 20 --shard 2/2 --dtype int8", "--dtype (int8 and all)"),
            ("--seed 1 --cases 20 --shard 2/2 --backend reference", "the backends"),
            ("--seed 1 --cases 20 --shard 2/2 --baseline known.json", "--baseline"),
            ("--seed 1 --cases 20 --shard 2/2 --timeout 5", "--timeout"),
            ("--seed 1 --cases 20", "not a shard"),
        ):
            shard("2.json", words)
            refused("1.json 2.json", message)
        shard("2.json", "--seed 1 --cases 20 --shard 2/2")
        report = json.loads((self.folder / "2.json").read_text())
        self.write("2.json", json.dumps(report, sort_keys=True, indent=1))
        self.run_program("merge 1.json 2.json")
        report["shard"]["state"] += " "
        self.write("2.json", json.dumps(report))
        refused("1.json 2.json", "has been changed")

    def test_a_shard_that_cannot_be_merged_does_not_start(self):
        for words in ("0/2", "3/2", "1", "1/", "/2", "1/2/3", "-1/2", "1/10001"):
            self.assertIn("expected I/N", self.run_program(f"fuzz --seed 1 --shard={words}", 2))
        self.assertIn("needs --seed", self.run_program("fuzz --shard 1/2", 2))
        self.assertIn("not a pipe", self.run_program("replay - --shard 1/2", 2))

    def test_diff_lists_new_fixed_and_unchanged_whatever_the_seed(self):
        os.environ["FAULT"] = "negative-end-inclusive,zero-step-on-empty-axis"
        self.run_program(FUZZ + " --report old.json", 1)
        os.environ["FAULT"] = "negative-end-inclusive,aligned-load-traps"
        self.run_program(FUZZ.replace("--seed 5", "--seed 6") + " --report new.json", 1)
        changes = self.report_of("diff old.json new.json", 1)
        kinds = {key: sorted({fault["kind"] for fault in changes[key]}) for key in ("new", "fixed", "unchanged")}
        self.assertEqual(kinds, {"new": ["crash"], "fixed": ["accepted-invalid"], "unchanged": ["mismatch"]})
        self.assertIn("0 new, 0 fixed, ", self.run_program("diff new.json new.json"))
        self.assertIn("not a run's", self.run_program("diff old.json report.json", 2))


if __name__ == "__main__":
    unittest.main()
