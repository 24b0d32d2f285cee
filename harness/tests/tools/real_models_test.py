"""import of other people's models, which are not in this repository.

SLICECHECK_MODELS names a folder of .onnx and .tflite files, and SLICECHECK_ONNX_TESTDATA one with ONNX's own test
data, such as Debian's /usr/share/libonnx-testdata.
"""

import os
import unittest
from pathlib import Path

from in_runtime import installed
from run_program import SOURCE, ProgramTest, skip

SHARED = (SOURCE / "../shared/real-files").resolve()
MODELS = os.environ.get("SLICECHECK_MODELS")
TESTDATA = os.environ.get("SLICECHECK_ONNX_TESTDATA")


class RealModelTest(ProgramTest):
    def imported(self, path, near=True):
        """A model that runs has only valid slices, so each must pass, and the reference must dispute no answer."""
        self.assertNotIn("note:", self.run_program(f"import '{path}' --out out.jsonl"))
        cases = self.cases_in("out.jsonl")
        self.assertEqual(self.report_of("replay out.jsonl --backend simd")["backends"]["simd"]["native"], len(cases))
        if near:
            self.run_program("fuzz --near out.jsonl --backend simd --cases 20000 --seed 1")
        return cases

    @unittest.skipUnless(SHARED.is_dir(), "../shared/real-files is not here")
    def test_the_shared_models_give_cases_with_no_empty_input(self):
        if not installed(["litert"]) or not installed(["onnx-reference", "onnxruntime"]):
            self.skipTest("litert and onnx-reference are not both installed")
        for name, count in {"nmp.onnx": 11, "nmp.tflite": 14, "silero_vad_16k_op15.onnx": 19}.items():
            with self.subTest(name):
                cases = self.imported(SHARED / name, near=False)
                self.assertEqual(len(cases), count)
                self.assertEqual([case["id"] for case in cases if 0 in case["shape"]], [])

    @unittest.skipUnless(MODELS, "SLICECHECK_MODELS is not set")
    def test_each_model_gives_cases(self):
        models = [path for path in sorted(Path(MODELS).resolve().iterdir()) if path.suffix in (".onnx", ".tflite")]
        self.assertTrue(models)
        for model in models:
            with self.subTest(model.name):
                self.assertTrue(self.imported(model))

    @unittest.skipUnless(TESTDATA, "SLICECHECK_ONNX_TESTDATA is not set")
    def test_each_of_onnxs_slice_tests_gives_its_answer(self):
        due = {path.name for path in Path(TESTDATA).glob("**/node/test_slice*")}
        self.assertGreaterEqual(len(due), 8)
        answered = [case for case in self.imported(Path(TESTDATA).resolve()) if "take" in case.get("expect", {})]
        self.assertLessEqual(due, {case["source"].split("/")[0] for case in answered})


if __name__ == "__main__":
    if not MODELS and not TESTDATA and not SHARED.is_dir():
        skip("../shared/real-files is not here, and neither SLICECHECK_MODELS nor SLICECHECK_ONNX_TESTDATA is set")
    unittest.main()
