"""The parsed index."""

import subprocess
import sys
import unittest

import numpy as np
import slicecheck


class IndexTest(unittest.TestCase):
    def test_it_is_what_python_makes_of_the_text(self):
        for text in ["()", "3", "1:, ..., None, ::-2, 3", ":", "::", "-1:None:+2,", " 1 : - 2 ,...", f"{-(2**63)}:"]:
            due = eval(f"np.index_exp[{text}]", {"np": np})
            self.assertEqual(slicecheck.parse_index(text), due, text)

    def test_other_text_is_refused(self):
        for text in ["", "1,,2", "1:2:3:4", "[1]", "1.5", "...:", "__import__('os')"]:
            with self.assertRaises(ValueError, msg=text):
                slicecheck.parse_index(text)

    def test_a_case_or_a_step_gives_its_own(self):
        self.assertEqual(slicecheck.index({"args": {"index": "1:"}}), (slice(1, None),))
        self.assertEqual(slicecheck.index({"index": "None"}), (None,))
        with self.assertRaisesRegex(KeyError, "numpy or torch"):
            slicecheck.index({"args": {"starts": [0], "ends": [1]}})

    def test_importing_the_package_loads_nothing_else_of_it_nor_numpy(self):
        code = "import sys, slicecheck; print([m for m in sys.modules if m.startswith(('slicecheck.', 'numpy'))])"
        self.assertEqual(subprocess.check_output([sys.executable, "-c", code], text=True), "['slicecheck.indexing']\n")

    def test_each_public_name_is_there(self):
        self.assertEqual([name for name in slicecheck.__all__ if not hasattr(slicecheck, name)], [])
