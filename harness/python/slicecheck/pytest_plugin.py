"""pytest's options, and the tests of a Suite. pytest loads this wherever slicecheck is installed."""

from __future__ import annotations

import functools
import json
import os
import random
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Callable

import pytest

from slicecheck.case_files import cases_in
from slicecheck.checking import Suite
from slicecheck.indexing import Case
from slicecheck.options import OVERRIDES, Options
from slicecheck.results import CheckError, Finding, FindingError, Report, UsageError
from slicecheck.running import overridden, run

SEED = "slicecheck_seed"


def seed(text: str) -> int:
    return random.SystemRandom().getrandbits(32) if text == "random" else int(text)


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("slicecheck").addoption
    add("--slicecheck-seed", type=seed, metavar="N", help="the seed of every check, or 'random'")
    add("--slicecheck-cases", type=int, metavar="N", help="run this many random cases in every check")
    add("--slicecheck-time", type=float, metavar="SECONDS", help="run every check for this long")
    add("--slicecheck-update-baseline", action="store_true", help="waive the findings of each check with a baseline")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "slicecheck: a test of a slicecheck.Suite")
    chosen = {
        # pytest-xdist's workers must collect the same tests.
        "seed": getattr(config, "workerinput", {}).get(SEED, config.getoption(SEED)),
        "cases": config.getoption("slicecheck_cases"),
        "seconds": config.getoption("slicecheck_time"),
        "update_baseline": config.getoption("slicecheck_update_baseline") or None,
    }
    overrides: Any = OVERRIDES
    config.add_cleanup(functools.partial(overrides.update, dict(overrides)))
    config.add_cleanup(overrides.clear)
    overrides.update({key: value for key, value in chosen.items() if value is not None})


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    node.workerinput[SEED] = OVERRIDES.get("seed")


def pytest_report_header() -> list[str]:
    return [f"slicecheck seed: {OVERRIDES['seed']}"] if "seed" in OVERRIDES else []


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Module | pytest.Class, name: str, obj: object) -> SuiteTests | None:
    if isinstance(obj, Suite):
        return SuiteTests.from_parent(collector, name=name, suite=obj, module=collector.module.__name__)
    return None


class SuiteTest(pytest.Item):
    def __init__(self, *, body: Callable[[], None], **keywords: Any) -> None:
        super().__init__(**keywords)
        self.body = body

    def runtest(self) -> None:
        self.body()

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        is_ours = isinstance(excinfo.value, (CheckError, UsageError))
        return str(excinfo.value) if is_ours else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.nodeid.partition("::")[2]


def fail(finding: Finding, report: Report) -> None:
    raise FindingError(f"{finding}\n\n{report.summary}", report)


def waive(finding: Finding) -> None:
    pytest.xfail(f"known: {finding.details['waiver']} {finding.details.get('link', '')}".strip())


def raise_error(error: Exception) -> None:
    raise error


class SuiteTests(pytest.Collector):
    """The random cases are run as the tests are collected, since their findings are the tests."""

    def __init__(self, *, suite: Suite, module: str, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.add_marker("slicecheck")
        folder, self.callers = self.path.parent, [module]
        self.files = [folder / file for file in suite.files]
        self.is_random = suite.options.get("cases") != 0
        self.options: Options = overridden(suite.options)
        for key in ("baseline", "corpus"):
            if key in self.options:
                self.options[key] = folder / self.options[key]
        self.backend = suite.backend
        if isinstance(self.backend, os.PathLike) or (isinstance(self.backend, str) and ":" not in self.backend):
            self.backend = folder / self.backend if Path(self.backend).suffix in (".py", ".so") else self.backend
        elif getattr(self.backend, "__name__", "") == "<lambda>":
            self.options.setdefault("name", self.name)

    def collect(self) -> Iterator[SuiteTest]:
        try:
            tests = [*self.finding_tests(), *self.file_tests()]
            if not tests:
                raise UsageError("with cases=0 a suite needs files")
        except (CheckError, UsageError) as error:  # as a test, so that the others still run
            tests = [("complete", functools.partial(raise_error, error))]
        uses: Counter[str] = Counter()
        for name, body in tests:
            uses[name] += 1
            yield SuiteTest.from_parent(self, name=name + (f"-{uses[name]}" if uses[name] > 1 else ""), body=body)

    def finding_tests(self) -> Iterator[tuple[str, Callable[[], None]]]:
        if not self.is_random:
            return
        report = run(self.backend, self.options, self.callers)
        yield "complete", report.require_complete
        for finding in report.findings:
            digest = zlib.crc32(json.dumps(finding.case, sort_keys=True).encode())
            yield f"{finding.kind}-{digest:08x}", functools.partial(fail, finding, report)
        for finding in report.known:
            yield f"known-{finding.details['waiver']}", functools.partial(waive, finding)

    def file_tests(self) -> Iterator[tuple[str, Callable[[], None]]]:
        if self.files:
            yield "files-complete", self.check_files
        for file in self.files:
            for name, case in cases_in(file):
                yield f"case-{name}", functools.partial(self.check_case, case)

    @functools.cached_property
    def all_files(self) -> Report:
        return run(self.backend, self.options, self.callers, [str(file) for file in self.files])

    def check_files(self) -> None:
        """A fault that needs the calls before it shows in no single case, so it fails this test."""
        if any("earlier_calls" in finding.case or "flaky" in finding.details for finding in self.all_files.findings):
            self.all_files.require_pass()
        self.all_files.require_complete()

    def check_case(self, case: Case) -> None:
        together = self.all_files
        if together.count("pass") == together.details["cases"] > 0 and not (together.incomplete or together.findings):
            return
        report = run(self.backend, {**self.options, "update_baseline": False}, self.callers, [case])
        if not report.findings:
            if report.count("known"):
                waive(report.known[0])
            if report.count("unsupported"):
                pytest.skip("unsupported: " + "; ".join(report.unsupported))
            if report.count("unspecified"):
                pytest.skip("unspecified: the dialect leaves this call open")
        report.require_pass()
