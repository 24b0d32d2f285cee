"""What a run gives, and what is raised where it does not pass."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from slicecheck.indexing import Case


@dataclass(frozen=True)
class Finding:
    """One fault. `details` is its entry in the JSON report."""

    kind: str
    case: Case  # shrunk, with its answer
    text: str = field(repr=False)
    details: dict[str, Any] = field(repr=False)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Report:
    """`details` is the JSON report."""

    findings: list[Finding]
    known: list[Finding]
    incomplete: list[str]  # the reasons
    details: dict[str, Any] = field(repr=False)

    def count(self, name: str) -> int:
        """Of the cases: "pass", "unsupported", "unspecified", "findings", "known" or "not_judged"."""
        return sum(backend[name] for backend in self.details["backends"].values())

    @property
    def unsupported(self) -> list[str]:
        """The reasons."""
        return [reason for backend in self.details["backends"].values() for reason in backend["unsupported_reasons"]]

    @property
    def summary(self) -> str:
        seed = "" if self.details["seed"] is None else f", seed {self.details['seed']}"
        counts = ", ".join(f"{self.count(name):,} {name}" for name in ("pass", "unsupported", "unspecified", "known"))
        cases = self.details["cases"]
        return f"{cases:,} case{'s' * (cases != 1)}{seed}: {counts}, {self.count('findings'):,} failed"

    def require_complete(self) -> None:
        __tracebackhide__ = True
        if self.incomplete:
            reasons = [*self.incomplete, *(f"unsupported: {reason}" for reason in self.unsupported)]
            raise IncompleteError("the run is incomplete: " + "\n".join([*reasons, self.summary]), self)

    def require_pass(self) -> None:
        __tracebackhide__ = True
        if self.findings:
            gaps = [f"incomplete: {reason}" for reason in self.incomplete]
            raise FindingError("\n\n".join([*map(str, self.findings), *gaps, self.summary]), self)
        self.require_complete()


class CheckError(AssertionError):
    """A check did not pass."""

    def __init__(self, message: str, report: Report | None = None) -> None:
        super().__init__(message)
        self.report = report

    @property
    def findings(self) -> list[Finding]:
        return self.report.findings if self.report else []


class FindingError(CheckError):
    """Something is wrong, and no baseline waives it."""


class IncompleteError(CheckError):
    """Nothing was found, but not all that was asked for was judged."""


class UsageError(ValueError):
    """An option, a case or a file is wrong."""
