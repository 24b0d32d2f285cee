"""Finds faults in tensor slice and fill kernels. docs/python.md is the manual.

Backends import this in every worker, so all but the parsed index is loaded when it is first used.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from slicecheck.indexing import Case, Index, index, parse_index

_MODULES = {
    **dict.fromkeys(("check", "replay", "Suite"), "checking"),
    **dict.fromkeys(("CheckError", "Finding", "FindingError", "IncompleteError", "Report", "UsageError"), "results"),
    "Example": "example",
    "PROGRAM": "program",
}

if TYPE_CHECKING:
    from slicecheck.checking import Suite, check, replay
    from slicecheck.example import Example
    from slicecheck.program import PROGRAM
    from slicecheck.results import CheckError, Finding, FindingError, IncompleteError, Report, UsageError
else:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'slicecheck' has no attribute {name!r}")
        return getattr(importlib.import_module(f"slicecheck.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "PROGRAM",
    "Case",
    "CheckError",
    "Example",
    "Finding",
    "FindingError",
    "IncompleteError",
    "Index",
    "Report",
    "Suite",
    "UsageError",
    "check",
    "index",
    "parse_index",
    "replay",
]
