"""Runs the program that $SLICECHECK names as a user does, in a scratch folder."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

PROGRAM = os.environ["SLICECHECK"]
SOURCE = Path(__file__).resolve().parents[3]


def skip(why: str) -> None:
    """Ends the whole file, with the status that CTest counts as skipped."""
    print(f"Skipped: {why}")
    sys.exit(77)


def slice_case(dialect: str, shape: list[int], args: dict[str, Any], **more: Any) -> dict[str, Any]:
    return {"op": "slice", "dialect": dialect, "dtype": "float32", "shape": shape, "args": args, **more}


class ProgramTest(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def run_program(self, words: str, status: int = 0) -> str:
        """Returns standard output, and then standard error."""
        ran = subprocess.run([PROGRAM, *shlex.split(words)], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(ran.returncode, status, ran.stdout + ran.stderr)
        self.assertNotIn("Traceback", ran.stderr)
        return ran.stdout + ran.stderr

    def report_of(self, words: str, status: int = 0) -> Any:
        self.run_program(words + " --report report.json", status)
        return json.loads((self.folder / "report.json").read_text())

    def write(self, name: str, text: str | bytes) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)

    def write_cases(self, name: str, *cases: Any) -> None:
        self.write(name, "".join(json.dumps(case) + "\n" for case in cases))

    def cases_in(self, name: str) -> list[Any]:
        return [json.loads(line) for line in (self.folder / name).read_bytes().splitlines()]
