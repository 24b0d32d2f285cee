"""Runs the compiler, with a cache, progress, and errors that start with what is missing."""

import hashlib
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path


class BuildError(Exception):
    """Why the operator cannot be run, in one line."""


# How GCC says that a header or a name is missing.
MISSING = [
    r"fatal error: ([^:]+): No such file",
    r"error: .* has no member named '([^']+)'",
    r"error: '([^']+)' (?:was not declared|is not a member of|has not been declared|does not name a|in namespace)",
    r"error: there are no arguments to '([^']+)'",
    r"undefined reference to [`']([^']+)'",
]


def summary(log: str) -> str:
    """The first error, which the others mostly follow from."""
    lines = [line for line in log.splitlines() if re.search("error: |undefined reference", line)] or [log.strip()]
    for pattern in MISSING:
        if missing := re.search(pattern, lines[0]):
            place = re.match(r"(?:.*/)?([^/:]+:\d+)", lines[0])
            lack = (
                "is not found (SLICECHECK_OPBASE names a copy of opbase)"
                if pattern is MISSING[0]
                else "is not simulated"
            )
            return f"{place[1] if place else 'it'} needs {missing[1]}, which {lack}"
    return lines[0][-300:]


def write_if_changed(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text() != text:
        path.write_text(text)
    return path


@dataclass
class Step:
    """Commands that make one file. A compiler's list of what it read goes to `depfile`."""

    label: str
    output: Path
    commands: list[list[str]]
    inputs: list[Path] = field(default_factory=list)

    @property
    def depfile(self) -> Path:
        return self.output.with_suffix(".d")

    def read_files(self) -> list[Path]:
        listed = self.depfile.read_text().replace("\\\n", " ").split(": ", 1)[1] if self.depfile.exists() else ""
        names = re.findall(r"(?:\\.|\S)+", listed)
        return self.inputs + [Path(re.sub(r"\\(.)", r"\1", name).replace("$$", "$")) for name in names]

    def digest(self) -> str:
        """By content, since a checkout or a copy can give an edited file an old date."""
        digest = hashlib.sha256(json.dumps(self.commands).encode())
        for path in self.read_files():
            digest.update(hashlib.sha256(path.read_bytes() if path.exists() else b"gone").digest())
        return digest.hexdigest()

    def is_fresh(self) -> bool:
        stamp = self.output.with_suffix(".digest")
        return self.output.exists() and stamp.exists() and stamp.read_text() == self.digest()

    def run(self) -> None:
        self.output.with_suffix(".digest").unlink(missing_ok=True)
        self.output.unlink(missing_ok=True)  # a run that has loaded it keeps its own
        started = time.time()
        for command in self.commands:
            try:
                done = subprocess.run(
                    command,
                    env={**os.environ, "LC_ALL": "C"},
                    capture_output=True,
                    text=True,
                    errors="replace",
                    check=False,
                )
            except OSError as error:
                raise BuildError(f"{command[0]} does not start ({error.strerror}); CXX names the compiler") from error
            if done.returncode != 0:
                log = write_if_changed(self.output.with_suffix(".log"), done.stderr)
                raise BuildError(f"{self.label}: {summary(done.stderr)}. All errors are in {log}")
        # The compiler may have read a file before an edit that the digest would already hold.
        digest = self.digest()
        if not any(started < path.stat().st_mtime <= time.time() for path in self.read_files()):
            self.output.with_suffix(".digest").write_text(digest)


def run_all(what: str, steps: Sequence[Step]) -> None:
    stale = [step for step in steps if not step.is_fresh()]
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        for number, (step, done) in enumerate([(step, pool.submit(step.run)) for step in stale], 1):
            print(f"building {what} [{number}/{len(stale)}]: {ascii(step.label)[1:-1]}", file=sys.stderr, flush=True)
            done.result()
    finally:
        pool.shutdown(cancel_futures=True)
