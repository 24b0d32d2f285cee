"""import of other people's models, which are not in this repository.

SLICECHECK_MODELS names a folder of .onnx files. SLICECHECK_ONNX_TESTDATA names ONNX's own test data, if that is not
where Debian's libonnx-testdata puts it.
"""

import os
import unittest
from pathlib import Path

from run_program import ProgramTest

MODELS = os.environ.get("SLICECHECK_MODELS")
TESTDATA = Path(os.environ.get("SLICECHECK_ONNX_TESTDATA", "/usr/share/libonnx-testdata"))


class RealModelTest(ProgramTest):
    def imported(self, path):
        """A model that runs has only valid slices, so each must pass, and the reference must dispute no answer."""
        self.assertNotIn("note:", self.run_program(f"import '{path}' --out out.jsonl"))
        cases = self.cases_in("out.jsonl")
        self.assertEqual(self.report_of("replay out.jsonl --backend simd")["backends"]["simd"]["native"], len(cases))
        self.run_program("fuzz --near out.jsonl --backend simd --cases 20000 --seed 1")
        return cases

    @unittest.skipUnless(MODELS, "SLICECHECK_MODELS is not set")
    def test_each_model_gives_cases(self):
        models = sorted(Path(MODELS).resolve().glob("*.onnx"))
        self.assertTrue(models)
        for model in models:
            with self.subTest(model.name):
                self.assertTrue(self.imported(model))

    @unittest.skipUnless(TESTDATA.is_dir(), "ONNX's test data is not here")
    def test_each_of_onnxs_slice_tests_gives_its_answer(self):
        due = {path.name for path in TESTDATA.glob("**/node/test_slice*")}
        self.assertGreaterEqual(len(due), 8)
        answered = [case for case in self.imported(TESTDATA.resolve()) if "take" in case.get("expect", {})]
        self.assertLessEqual(due, {case["source"].split("/")[0] for case in answered})


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    raise SystemExit(1 if not result.wasSuccessful() else 77 if len(result.skipped) == 2 else 0)
