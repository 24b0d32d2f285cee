"""A kernel with ten faults shows each. $SEEDS names other seeds to try."""

import json
import os
import unittest

from kernel_runs import KernelTest, with_faults

TEN = ["zero-step", "negative-axis", "rank-6", "empty-input", "complex", "squeeze", "half", "backward", "tail", "view"]
BACKEND = "--backend py:ten_faults.py --jobs 1"


class ManyFaultsTest(KernelTest):
    def shown_by(self, findings):
        """The faults for which some witness has its symptom with that fault alone, and with no other."""
        self.write_cases("witnesses.jsonl", *(finding["case"] for finding in findings))
        causes = {}
        for fault in TEN:
            with_faults(fault)
            for finding in self.report_of(f"replay witnesses.jsonl {BACKEND}", 1)["findings"]:
                for origin in finding["origins"]:
                    if findings[int(origin.split(":")[1]) - 1]["symptom"] == finding["symptom"]:
                        causes.setdefault(origin, []).append(fault)
        return {faults[0] for faults in causes.values() if len(faults) == 1}

    def test_each_has_its_witness_and_its_waiver(self):
        for seed in map(int, os.environ.get("SEEDS", "1").split()):
            with self.subTest(seed=seed):
                (self.folder / "known.json").unlink(missing_ok=True)
                gate = f"fuzz {BACKEND} --cases 3000 --baseline known.json --seed "
                with_faults(*TEN)
                report = self.report_of(f"{gate}{seed} --update-baseline")
                failed, findings = report["backends"]["py:ten_faults.py"]["findings"], report["findings"]
                print(f"seed {seed}: {failed} cases fail, {len(findings)} findings, {len(self.waivers())} waivers")
                self.assertGreater(failed, 0.6 * 3000)
                self.assertLessEqual(len(findings), 14)
                self.assertEqual(self.shown_by(findings), set(TEN), json.dumps([one["condition"] for one in findings]))

                with_faults(*TEN)
                self.run_program(f"{gate}{seed}")
                self.run_program(f"{gate}{seed + 1000}")
                for new in ("new-zeros", "new-bytes", "new-inside"):
                    with_faults(*TEN, new)
                    self.run_program(f"{gate}{seed}", 1)


if __name__ == "__main__":
    unittest.main()
