"""The pytest plug-in, where the wheel is installed."""

import json
import re
import subprocess
import sys

import pytest

SUITE = """
import slicecheck

class Indexer:
    def index(self, case):
        return tuple(slice(None) if item == slice(None, None, -1) else item for item in slicecheck.index(case))

def forwards(case, x):
    return x[Indexer().index(case)]

test_it = slicecheck.Suite({}, dialect="numpy", dtypes="int32", limits={{"invalid": False}}, jobs=1, {})
"""


def case(name, index, dtype="int32"):
    return {"id": name, "op": "slice", "dialect": "numpy", "dtype": dtype, "shape": [3], "args": {"index": index}}


@pytest.fixture
def run(tmp_path):
    def run(*options, function="forwards", keywords="cases=1000"):
        """Returns each test's outcome, and the output."""
        (tmp_path / "inner").mkdir(exist_ok=True)
        (tmp_path / "inner/test_suite.py").write_text(SUITE.format(function, keywords))
        command = [sys.executable, "-m", "pytest", "-v", "-p", "no:hypothesispytest", *options]
        output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
        return dict(re.findall(r"^inner/test_suite.py::test_it::(\S+) ([A-Z]+)", output, re.MULTILINE)), output

    return run


def test_each_finding_is_a_test_until_a_baseline_waives_it(run, tmp_path):
    outcomes, output = run("--import-mode=importlib")
    assert outcomes.pop("complete") == "PASSED"
    assert {(name.partition("-")[0], outcome) for name, outcome in outcomes.items()} == {("mismatch", "FAILED")}
    assert "x[::-1]" in output

    keywords = "cases=1000, baseline='known.json'"
    outcomes, output = run(keywords=keywords)
    assert outcomes == {"complete": "FAILED"} and "there is no file" in output
    run("--slicecheck-update-baseline", keywords=keywords)
    assert (tmp_path / "inner/known.json").exists()
    assert set(run(keywords=keywords)[0].values()) == {"PASSED", "XFAIL"}


def test_each_case_of_a_file_is_a_test(run, tmp_path):
    (tmp_path / "inner/cases").mkdir(parents=True)
    cases = [case("tail", "1:"), case("back", "::-1"), case("float", "1:", "float32")]
    (tmp_path / "inner/cases/some.jsonl").write_text("\n".join(map(json.dumps, cases)))
    outcomes, _ = run(keywords="cases=0, files='cases'")
    assert outcomes == {
        "files-complete": "PASSED",
        "case-tail": "PASSED",
        "case-back": "FAILED",
        "case-float": "SKIPPED",
    }


def test_the_command_line_sets_the_seed_and_an_incomplete_run_fails(run):
    lacking = "lambda case, x: exec('raise NotImplementedError')"
    outcomes, output = run("--slicecheck-seed=77", "--slicecheck-cases=50", function=lacking)
    assert outcomes == {"complete": "FAILED"}
    assert "py:test_it.py" in output and "50 cases, seed 77" in output
