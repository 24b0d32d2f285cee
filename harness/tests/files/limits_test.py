"""Input at and past the stated limits, under a cap on memory."""

import json
import subprocess
import unittest

from run_program import PROGRAM, ProgramTest, slice_case

CASE = json.dumps(slice_case("numpy", [3], {"index": "1:"}))
CAP_KIB = 600 << 10


class LimitTest(ProgramTest):
    def explained(self, source):
        """What `explain` makes of a shell command's output. That may have no end."""
        script = f"{{ {source}; }} | (ulimit -v {CAP_KIB}; exec '{PROGRAM}' explain -)"
        return subprocess.run(["bash", "-c", script], cwd=self.folder, capture_output=True, text=True)

    def test_text_without_an_end_is_refused(self):
        for start, repeated, why in [
            ('{"note":"', "a", "longer than 64 MiB"),
            ('{"note":', " ", "longer than 64 MiB"),
            ('{"shape":[1', "1", "longer than 64 MiB"),
            ('{"shape":[', "1,", "more than 5,000,000 values"),
            ('{"mine":[', '{"a":""},', "more than 5,000,000 values"),
            ("", "[", "nested more than 64 deep"),
            ("", '{"a":', "nested more than 64 deep"),
        ]:
            with self.subTest(start + repeated):
                ran = self.explained(f"printf '{start}'; yes '{repeated * 99}' | tr -d '\\n'")
                self.assertEqual(ran.returncode, 2)
                self.assertRegex(ran.stderr, f"<stdin>:1: .*{why}.*, the limit")
        self.assertIn("not UTF-8", self.explained("cat /dev/zero").stderr)

    def test_a_list_is_read_a_case_at_a_time(self):
        script = f"{{ echo '['; yes '{CASE},'; }} | '{PROGRAM}' compare - --cases 300 --backend simd --jobs 1"
        ran = subprocess.run(["bash", "-c", f"ulimit -v {4 << 20}; {script}"], capture_output=True, text=True)
        self.assertEqual(ran.returncode, 0, ran.stderr)
        self.assertIn("300 cases", ran.stdout)

    def test_a_case_with_a_long_answer_is_taken(self):
        size = 4_000_000
        self.write_cases(
            "in", slice_case("numpy", [size], {"index": ":"}, expect={"shape": [size], "take": [0] * size})
        )
        self.assertIn("output element 1 is input element 0", self.explained("cat in").stdout)

    def test_a_tensor_is_taken_up_to_its_limit(self):
        for shape, status in [([2**15, 2**14], 0), ([2**15, 2**14 + 1], 2), ([2**62] * 16, 2), ([1] * 17, 2)]:
            self.write_cases("in", slice_case("numpy", shape, {"index": "::-3"}))
            ran = self.explained("cat in")
            self.assertEqual(ran.returncode, status, ran.stderr)
            self.assertEqual("the limit is" in ran.stderr, status == 2)


if __name__ == "__main__":
    unittest.main()
