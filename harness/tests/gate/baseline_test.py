import json
import os
import re
import shutil
import unittest

from run_program import SOURCE, ProgramTest, slice_case

FUZZ = "fuzz --backend plugin:./faults.so --op slice --dialect onnx --cases 6000 --jobs 1 --baseline known.json"
REVERSED = slice_case("onnx", [4], {"starts": [3], "ends": [-9], "steps": [-1]})

MODES_BACKEND = """
import builtins, os, time
DIALECTS, DTYPES, MODES = ["numpy"], ["float32"], ["a", "b"]
LIMITS = {"invalid": False, "max_elements": 64}
def slice(case, x):
    y = eval("x[" + (case["args"]["index"] or "...") + "]")
    if x.ndim == 3 and os.environ["FAULT"] == "hang":
        time.sleep(1000)
    return y[None] if x.ndim == 2 and case["mode"] in os.environ["FAULT"].split(",") else y
"""


def waiver(**changes):
    names = {"id": "w", "backend": "plugin:faults.so"}
    return {**names, "kinds": ["mismatch"], "when": ["the call is valid"], "witness": REVERSED, **changes}


class BaselineTest(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copy(os.environ["PLANTED"], self.folder / "faults.so")
        os.environ["FAULT"] = "negative-end-inclusive"

    def waivers(self):
        return json.loads((self.folder / "known.json").read_text())["waivers"]

    def write_waivers(self, *waivers):
        self.write("known.json", json.dumps({"format": 2, "waivers": waivers}, indent=2))

    def test_an_update_adds_and_removes_and_keeps_what_the_user_wrote(self):
        self.assertIn("there is no file known.json", self.run_program(FUZZ, 2))
        self.run_program(FUZZ + " --seed 1 --update-baseline")
        (first,) = self.waivers()
        self.assertEqual(first["backend"], "plugin:faults.so")
        self.assertIn("an end is negative", first["when"])
        first.update(id="mine", link="https://example.org/1", note="café <b>")
        other = waiver(backend="simd")
        written = json.loads((self.folder / "known.json").read_text())
        self.write("known.json", json.dumps({**written, "waivers": [first, other]}))

        report = self.report_of(FUZZ + " --seed 2")
        (known,) = report["known"]
        self.assertEqual((known["waiver"], known["link"]), ("mine", "https://example.org/1"))
        self.assertEqual(known["count"], report["backends"]["plugin:./faults.so"]["known"])
        before = (self.folder / "known.json").read_bytes()
        self.assertIn("is unchanged", self.run_program(FUZZ + " --seed 2 --update-baseline"))
        self.assertEqual((self.folder / "known.json").read_bytes(), before)

        os.environ["FAULT"] += ",steps-need-axes"
        self.assertEqual(len(self.report_of(FUZZ + " --seed 1", 1)["known"]), 1)
        self.run_program(FUZZ + " --seed 1 --update-baseline")
        self.assertEqual({**self.waivers()[0], "pins": []}, {**first, "pins": []})
        self.assertEqual(self.waivers()[-1]["backend"], "simd")
        self.run_program(FUZZ + " --seed 1")

        os.environ["FAULT"] = ""
        self.assertIn("mine", [fixed["waiver"] for fixed in self.report_of(FUZZ)["fixed"]])
        self.run_program(FUZZ + " --update-baseline")
        self.assertEqual([one["backend"] for one in self.waivers()], ["simd"])

    def test_a_fixed_waiver_waives_nothing_unless_it_is_flaky(self):
        self.write_waivers(waiver())
        self.assertEqual(len(self.report_of(FUZZ + " --seed 1", 1)["fixed"]), 1)
        self.write_waivers(waiver(flaky=True))
        self.assertEqual(self.report_of(FUZZ + " --seed 1")["fixed"], [])

    def test_a_waiver_holds_only_for_its_verdict_op_backend_and_condition(self):
        fill = {"op": "fill", "dialect": "torch", "dtype": "int8", "shape": [1], "args": {"value": 1}}
        for change in (
            {"kinds": ["crash"]},
            {"witness": fill},
            {"backend": "simd"},
            {"when": ["the rank is 1"]},
            {"when": []},
            {"symptoms": ["wrong dtype"]},
        ):
            self.write_waivers(waiver(flaky=True, **change))
            self.run_program(FUZZ + " --seed 1", 1)

    def test_a_waived_rule_holds_where_another_rule_applies_too(self):
        os.environ["FAULT"] = "early-start-as-numpy"
        self.write_waivers(waiver(flaky=True, when=["it comes under the rule onnx.early-start"]))
        both = slice_case("onnx", [1, 1], {"starts": [-2, 0], "ends": [-2, 2**31 - 1], "steps": [-1, -1]})
        self.write("case.json", json.dumps(both))
        report = self.report_of("replay case.json --backend plugin:./faults.so --baseline known.json")
        self.assertEqual(len(report["known"]), 1)

    def test_a_fault_that_needs_earlier_calls_is_waived_and_seen_to_be_fixed(self):
        os.environ["FAULT"] = "plan-key-omits-begin"
        fuzz = FUZZ.replace("onnx", "tf") + " --seed 1"
        self.run_program(fuzz + " --update-baseline")
        self.assertTrue(all("the earlier calls come first" in one["when"] for one in self.waivers()))
        self.assertTrue(self.report_of(fuzz)["known"])
        os.environ["FAULT"] = ""
        self.assertEqual(len(self.report_of(fuzz)["fixed"]), len(self.waivers()))

    def test_a_case_whose_expect_is_not_the_references_is_waived_alone(self):
        replay = "replay cases.jsonl --backend simd --baseline known.json"
        odd = {**REVERSED, "expect": {"shape": [3]}}
        self.write_cases("cases.jsonl", odd)
        self.run_program(replay + " --update-baseline")
        self.run_program(replay)
        self.write_cases("cases.jsonl", odd, {**odd, "shape": [5]})
        report = self.report_of(replay, 1)
        self.assertEqual((len(report["known"]), len(report["findings"])), (1, 1))

    @unittest.skipIf(os.environ.get("SANITIZED"), "Python cannot load a library that has the sanitizers")
    def test_modes_and_hangs(self):
        self.write("modes.py", MODES_BACKEND)
        fuzz = "fuzz --backend py:modes.py --dialect numpy --cases 300 --seed 1 --jobs 1 --baseline known.json"
        os.environ["FAULT"] = "b"
        self.run_program(fuzz + " --update-baseline")
        self.assertEqual([(one["modes"], one["when"]) for one in self.waivers()], [(["b"], ["the rank is 2"])])
        self.assertEqual(self.report_of(fuzz + " --mode a")["fixed"], [])
        os.environ["FAULT"] = "a,b"
        self.assertEqual(self.report_of(fuzz, 1)["findings"][0]["kind"], "mismatch")

        os.environ["FAULT"] = "hang"
        self.write_cases("cases.jsonl", *(slice_case("numpy", [1, 1, side], {"index": ":"}) for side in (1, 2)))
        replay = "replay cases.jsonl --backend py:modes.py --timeout 2 --baseline known.json"
        self.run_program(replay + " --update-baseline")
        self.assertEqual(
            [(known["kind"], known["count"]) for known in self.report_of(replay)["known"]], [("timeout", 2)]
        )

    def test_the_documented_file_and_every_released_phrase_are_read(self):
        page = (SOURCE / "docs/formats.md").read_text().split("## Baselines")[1]
        self.write("known.json", re.search("```json\n(.*?)```", page, re.S)[1])
        self.assertIn("its first is for plugin:libkernel.so", self.run_program(FUZZ + " --seed 1", 1))
        phrases = (SOURCE / "docs/phrases.txt").read_text().splitlines()
        self.write_waivers(waiver(when=phrases + ["NOT: " + phrase.upper() for phrase in phrases], flaky=True))
        self.run_program(FUZZ + " --seed 1", 1)

    def test_a_file_as_an_editor_saves_it_reads_the_same(self):
        text = json.dumps({"waivers": [waiver(flaky=True, kinds=["Mismatch"])]}, indent="\t")
        self.write("known.json", "\ufeff\r\n" + text.replace("\n", "\r\n\r\n"))
        self.run_program(FUZZ + " --seed 1")

    def test_a_mistake_is_named_and_the_file_is_kept(self):
        for waivers, message in (
            ([waiver(when=["the lats step is 3"])], 'the nearest is "the last step is 3"'),
            ([waiver(mode=["a"])], 'the nearest is "modes"'),
            ([waiver(kinds=["pass"])], "waivers[0].kinds[0]"),
            ([waiver(kinds=[])], "at least one kind"),
            ([waiver(when="the rank is 1")], "expected a list"),
            ([waiver(witness={})], "waivers[0].witness"),
            ([waiver(), waiver()], 'another waiver named "w"'),
        ):
            self.write_waivers(*waivers)
            self.assertIn(message, self.run_program(FUZZ + " --update-baseline", 2))
            self.assertEqual(self.waivers(), waivers)
        for text, message in (
            ('{"format": 3, "waivers": []}', "format 1 and 2"),
            ('{"findings": []}', "not a baseline"),
        ):
            self.write("known.json", text)
            self.assertIn(message, self.run_program(FUZZ + " --update-baseline", 2))
        self.write_waivers()
        self.run_program(FUZZ + " --report known.json", 2)
        self.assertEqual(self.waivers(), [])


if __name__ == "__main__":
    unittest.main()
