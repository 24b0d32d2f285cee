"""export and judge, with NumPy for the device."""

import json
import subprocess
import sys
import unittest

import numpy as np
from run_program import SOURCE, ProgramTest, slice_case

REVERSE = slice_case("numpy", [2, 3], {"index": ":, ::-1"})
FILL = {"op": "fill", "dialect": "torch", "dtype": "int16", "shape": [2], "args": {"value": 7}}


class DeviceTest(ProgramTest):
    def export(self, *cases):
        self.write_cases("in.jsonl", *cases)
        self.run_program("export in.jsonl --out out")
        return sorted(path.parent for path in self.folder.glob("out/*/case.json"))

    def kinds(self):
        return sorted(finding["kind"] for finding in self.report_of("judge out", 1)["findings"])

    def test_a_right_device_passes_random_cases(self):
        self.run_program("export --dialect numpy --cases 150 --seed 1 --out out")
        subprocess.run([sys.executable, SOURCE / "harness/examples/device.py", self.folder / "out"], check=True)
        report = self.report_of("judge out --name board")
        self.assertEqual(report["cases"], 150)
        self.assertGreater(report["backends"]["board"]["native"], 100)

    def test_answers_recorded_in_any_dialect_pass_when_applied_to_the_exported_inputs(self):
        self.run_program("record --backend simd --cases 500 --seed 2 --out all.jsonl")
        cases = [case for case in self.cases_in("all.jsonl")[256:] if case["expect"].keys() != {"shape"}]
        for case, folder in zip(cases, self.export(*cases)):
            self.assertNotIn("expect", json.loads((folder / "case.json").read_text()))
            arrays = [np.load(folder / name) for name in ("input.npy", "value.npy") if (folder / name).exists()]
            x, expect = arrays[0], case["expect"]
            if "error" in expect:
                (folder / "rejected.txt").touch()
            elif "hex" in expect:
                x[...] = np.frombuffer(bytes.fromhex(expect["hex"]), x.dtype)[0]
                np.save(folder / "output.npy", x)
            else:
                elements = np.concatenate([*(array.ravel() for array in arrays), np.zeros(1, x.dtype)])
                np.save(folder / "output.npy", elements[expect["take"]].reshape(expect["shape"]))
        self.assertEqual(len({case["op"] for case in cases}), 5)
        self.assertEqual(self.report_of("judge out")["backends"]["device"]["pass"], len(cases))

    def test_a_wrong_element_is_traced_and_saved_as_a_case(self):
        (folder,) = self.export(REVERSE)
        np.save(folder / "output.npy", np.load(folder / "input.npy"))
        said = self.run_program("judge out --corpus found", 1)
        self.assertRegex(said, r"expected .*input\[0, 2\]\n +got .*input\[0, 0\]\n +files +out/000001")
        self.run_program("replay found --backend simd")

    def test_each_kind_of_answer_gets_its_verdict(self):
        invalid = slice_case("numpy", [3], {"index": "::0"})
        folders = self.export(*[REVERSE] * 6, invalid)
        right = np.load(folders[0] / "input.npy")[:, ::-1]
        np.save(folders[0] / "output.npy", np.asfortranarray(right.astype(">f4")))
        np.save(folders[1] / "output.npy", right.view("int32"))
        for folder, name in zip(folders[2:], ("rejected", "unsupported", "crash", "timeout")):
            (folder / f"{name}.txt").write_bytes(b"\xef\xbb\xbfno\r\nway\r\n")
        np.save(folders[6] / "output.npy", right)
        self.assertEqual(self.kinds(), ["accepted-invalid", "crash", "mismatch", "rejected-valid", "timeout"])
        device = self.report_of("judge out", 1)["backends"]["device"]
        self.assertEqual((device["pass"], device["unsupported_reasons"]), (1, {"no way": 1}))

    def test_a_fills_whole_buffer_shows_a_write_to_a_gap(self):
        (folder,) = self.export({**FILL, "view": {"offset": 1, "strides": [2]}})
        buffer = np.load(folder / "buffer.npy")
        np.testing.assert_array_equal(buffer[1::2], np.load(folder / "input.npy"))
        buffer[1::2] = 7
        np.save(folder / "output_buffer.npy", buffer)
        self.run_program("judge out")
        buffer[2] = 7
        np.save(folder / "output_buffer.npy", buffer)
        self.assertEqual(self.kinds(), ["out-of-bounds"])

    def test_a_missing_output_is_no_pass(self):
        self.export(FILL, FILL)
        self.assertIn("no output has come back", self.run_program("judge out", 3))
        (self.folder / "back/000002").mkdir(parents=True)
        np.save(self.folder / "back/000002/output.npy", np.full(2, 7, "int16"))
        self.assertRegex(self.run_program("judge out --outputs back", 1), "missing .*\n.*back/000001")

    def test_an_output_that_cannot_be_read_is_refused_with_the_cause(self):
        (folder,) = self.export(REVERSE)
        whole = (folder / "input.npy").read_bytes()
        for data, why in [(whole[:-1], "cut short"), (b"1 2 3 4 5 6", "does not start as"), (b"", "cannot load")]:
            (folder / "output.npy").write_bytes(data)
            self.assertRegex(self.run_program("judge out", 2), f"000001/output.npy: .*{why}")
        (folder / "rejected.txt").touch()
        self.assertIn("two answers", self.run_program("judge out", 2))

    def test_export_overwrites_nothing_and_leaves_no_part(self):
        self.write_cases("bad.jsonl", REVERSE, {"op": "slice"})
        self.run_program("export bad.jsonl --out out", 2)
        self.assertFalse((self.folder / "out").exists())
        self.export(REVERSE)
        self.assertIn("is in use", self.run_program("export in.jsonl --out out", 2))


if __name__ == "__main__":
    unittest.main()
