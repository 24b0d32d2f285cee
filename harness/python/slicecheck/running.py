"""Runs the program on one backend, and reads its reports."""

from __future__ import annotations

import dataclasses
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any
from xml.etree import ElementTree

from slicecheck import transport
from slicecheck.indexing import Case
from slicecheck.options import OVERRIDES, Backend, Options, listed
from slicecheck.program import PROGRAM, command_name, environment
from slicecheck.results import Finding, IncompleteError, Report, UsageError

# A test gives the same answer until the kernel changes.
DEFAULT_CASES, DEFAULT_SEED = 2000, 1
EXIT_USAGE = 2

# Its own folder leaves the path, where its name might hide a module of the user's.
FUNCTION_FILE = """import sys
del sys.path[0]
from slicecheck.transport import unpack
globals().update(unpack(__file__ + ".pickle"))
"""


def name_of(function: Any, options: Options) -> str:
    name = options.get("name") or getattr(function, "__name__", type(function).__name__)
    return re.sub(r"\W+", "_", str(name).strip("<>"))


def write_function(function: Any, options: Options, callers: list[str], folder: Path) -> Path:
    """As the file of a Python backend."""
    if "dialect" not in options:
        raise UsageError('a function needs dialect=, such as "numpy" or "onnx": whose rules it applies')
    names = {
        "DIALECTS": listed(options["dialect"]),
        "LIMITS": dict(options.get("limits", {})),
        **({"DTYPES": listed(options["dtypes"])} if "dtypes" in options else {}),
        **({"MODES": listed(options["modes"])} if "modes" in options else {}),
        **options.get("declarations", {}),
        f"run_{options.get('op', 'slice')}": function,
    }
    file = folder / f"{name_of(function, options)}.py"
    file.write_text(FUNCTION_FILE + ("FORK_SAFE = True\n" if names.get("FORK_SAFE") else ""))
    Path(f"{file}.pickle").write_bytes(transport.pack(names, callers))
    return file


def backend_word(backend: Backend, options: Options, callers: list[str], folder: Path) -> str:
    if callable(backend):
        return f"py:{write_function(backend, options, callers, folder)}"
    if misplaced := options.keys() & {"limits", "declarations", "name"}:
        raise UsageError(f"{min(misplaced)}= is for a function; any other backend declares its own")
    text = str(backend.__file__) if isinstance(backend, ModuleType) else os.fspath(backend)
    if re.match(r"(py|plugin|ascend-op):", text) or not text.endswith((".py", ".so")):
        return text
    return ("py:" if text.endswith(".py") else "plugin:") + text


def option_words(options: Options, from_files: bool, is_function: bool) -> list[str]:
    flags: list[tuple[str, Any]] = [(key, options.get(key)) for key in ("timeout", "jobs", "baseline", "corpus")]
    flags += [("mode", mode) for mode in listed(options.get("modes", []))]
    # For a function these are declarations, so a file's other cases are translated or unsupported, and not passed over.
    if not (is_function and from_files):
        flags.append(("op", options.get("op", "slice" if is_function else None)))
        flags += [("dialect", name) for name in listed(options.get("dialect", []))]
        flags += [("dtype", name) for name in listed(options.get("dtypes", []))]
    if not from_files:
        seed = options.get("seed", DEFAULT_SEED)
        flags += [("seed", None if seed == "random" else seed), ("time", options.get("seconds"))]
        flags.append(("cases", options.get("cases", None if "seconds" in options else DEFAULT_CASES)))
    words = [word for flag, value in flags if value is not None for word in (f"--{flag}", str(value))]
    return words + ["--update-baseline"] * options.get("update_baseline", False) + list(options.get("args", []))


def overridden(options: Options) -> Options:
    merged = options.copy()
    if OVERRIDES.keys() & {"cases", "seconds"}:
        merged.pop("cases", None)
        merged.pop("seconds", None)
    merged.update(OVERRIDES)
    if "baseline" not in options and "update_baseline" not in options:
        merged.pop("update_baseline", None)
    return merged


def call_program(words: Sequence[str], variables: dict[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    __tracebackhide__ = True
    done = subprocess.run(
        [command_name(), *words],
        executable=PROGRAM,
        env={**environment(), **(variables or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode == EXIT_USAGE:
        raise UsageError(done.stderr.strip().removeprefix("slicecheck: "))
    return done


def read_report(folder: Path) -> Report:
    """JUnit's has each finding as the program prints it."""
    json_text, junit_text = (
        (folder / f"report.{ending}").read_text("utf-8").replace(f"{folder}/", "") for ending in ("json", "xml")
    )
    details, junit = json.loads(json_text), ElementTree.fromstring(junit_text)
    known = [test for test in junit.iter("testcase") if test.get("name", "").startswith("known: ")]

    def findings(key: str, elements: list[ElementTree.Element]) -> list[Finding]:
        texts = ["".join(element.itertext()).strip() for element in elements]
        return [Finding(entry["kind"], entry["case"], texts[i], entry) for i, entry in enumerate(details[key])]

    reasons = [gap["text"] for gap in details["incomplete"]]
    return Report(findings("findings", list(junit.iter("failure"))), findings("known", known), reasons, details)


def replayed_in_python(finding: Finding, function: Any, options: Options) -> Finding:
    """The program's command names a file that is gone."""
    case = {key: value for key, value in finding.case.items() if key not in ("format", "expect")}
    keys = ("dialect", "op", "dtypes", "modes", "limits", "timeout")
    keywords = "".join(f", {key}={options.get(key)!r}" for key in keys if key in options)
    name = getattr(function, "__name__", "")
    call = f"slicecheck.replay({name if name.isidentifier() else 'function'}, {case!r}{keywords})"
    text = re.sub(r"(?m)^(  replay +).* replay .*$", lambda match: match[1] + call, finding.text)
    return dataclasses.replace(finding, text=text)


def run(backend: Backend, options: Options, callers: list[str], sources: Sequence[Case | str] | None = None) -> Report:
    """Runs these cases and files, or with None random cases."""
    __tracebackhide__ = True
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"there is no option {min(unknown)}; there are {', '.join(Options.__annotations__)}")
    if transport.is_loading:
        raise UsageError("a worker has to import this file, so start checks in a test or under `if __name__ == ...`")
    with tempfile.TemporaryDirectory(prefix="slicecheck-") as scratch:
        folder = Path(scratch)
        word = backend_word(backend, options, callers, folder)
        words = ["fuzz"] if sources is None else ["replay", *(item for item in sources if isinstance(item, str))]
        if cases := [item for item in sources or () if not isinstance(item, str)]:
            (folder / "cases.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
            words.append(str(folder / "cases.jsonl"))
        words += ["--backend", word, *option_words(options, sources is not None, callable(backend))]
        words += ["--report", str(folder / "report.json"), "--report", str(folder / "report.xml")]
        path = os.pathsep.join(os.path.abspath(entry) for entry in sys.path)
        is_in_this_python = word.startswith("py:") and not any(each.startswith("--python") for each in words)
        done = call_program(words, {"PYTHONPATH": path} if is_in_this_python else {})
        sys.stderr.write(done.stderr.replace(f"{folder}/", ""))
        if not (folder / "report.xml").exists():
            raise IncompleteError(f"the program ended with {done.returncode}, and wrote no report: {done.stderr}")
        report = read_report(folder)
    if options.get("update_baseline") and report.findings and not report.details["interrupted"]:
        # That report is of the run before the update.
        return run(backend, {**options, "update_baseline": False, "seed": report.details["seed"]}, callers, sources)
    if done.returncode != 0 and not report.findings and not report.incomplete:
        report.incomplete.append(f"the program ended with {done.returncode}: {done.stderr.strip()}")
    if callable(backend):
        report.findings[:] = [replayed_in_python(finding, backend, options) for finding in report.findings]
    return report
