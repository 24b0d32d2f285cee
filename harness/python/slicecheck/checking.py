"""The calls that a test makes."""

from __future__ import annotations

import itertools
import os
import sys
import traceback
from collections.abc import Iterable
from typing import TYPE_CHECKING

from slicecheck.indexing import Case
from slicecheck.options import Backend, Options, Place
from slicecheck.results import Report
from slicecheck.running import overridden, run

if TYPE_CHECKING:
    from typing_extensions import Unpack

RUNNERS = {"_pytest", "unittest", "hypothesis", "IPython", "runpy", "importlib", "threading", "concurrent"}


def calling_modules() -> list[str]:
    """The test's, and those of any helpers between it and this package."""
    names = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(sys._getframe(2)))
    return list(itertools.takewhile(lambda name: name.partition(".")[0] not in RUNNERS, names))


def sources_of(given: Case | Place | Iterable[Case | Place]) -> list[Case | str]:
    items: list[Case | Place] = [given] if isinstance(given, (dict, str, os.PathLike)) else list(given)
    return [item if isinstance(item, dict) else os.fspath(item) for item in items]


def check(backend: Backend, /, **options: Unpack[Options]) -> Report:
    """Runs random cases on a function or another backend, in other processes, where it may crash or hang.

        slicecheck.check(lambda case, x: x[slicecheck.index(case)], dialect="numpy")

    Raises FindingError with each shrunk finding, or IncompleteError if not all was judged. Both are AssertionErrors.
    """
    __tracebackhide__ = True
    report = run(backend, overridden(options), calling_modules())
    report.require_pass()
    return report


def replay(backend: Backend, given: Case | Place | Iterable[Case | Place], /, **options: Unpack[Options]) -> Report:
    """As check(), on these cases, case files or folders of them."""
    __tracebackhide__ = True
    report = run(backend, overridden(options), calling_modules(), sources_of(given))
    report.require_pass()
    return report


class Suite:
    """A check of which pytest makes a test for each finding, and for each case in `files`.

        test_slices = slicecheck.Suite(kernel, dialect="onnx", baseline="known.json", files="regressions")

    With cases=0 it has only the files. Its paths start at the test's own folder.
    """

    def __init__(self, backend: Backend, /, files: Place | Iterable[Place] = (), **options: Unpack[Options]) -> None:
        self.backend, self.options = backend, options
        self.files = [files] if isinstance(files, (str, os.PathLike)) else list(files)
