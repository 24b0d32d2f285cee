"""Runs the program on the faulty kernels in `kernels/`."""

import json
import os
import shutil
from pathlib import Path

from run_program import ProgramTest

KERNEL = "--backend py:kernel.py --jobs 1"


def with_faults(*names):
    os.environ["FAULTS"] = ",".join(names)


class KernelTest(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(Path(__file__).with_name("kernels"), self.folder, dirs_exist_ok=True)
        with_faults()

    def read(self, name):
        return (self.folder / name).read_text()

    def waivers(self):
        return json.loads(self.read("known.json"))["waivers"]
