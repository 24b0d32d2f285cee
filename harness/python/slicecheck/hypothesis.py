"""A Hypothesis strategy of the program's cases. It needs the package hypothesis."""

from __future__ import annotations

import functools
import json
import math
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hypothesis import strategies

from slicecheck.example import Example
from slicecheck.indexing import Case
from slicecheck.options import OVERRIDES, Names, Op, Options
from slicecheck.results import UsageError
from slicecheck.running import DEFAULT_SEED, call_program, run

MOST_ELEMENTS = 1024
PLACE_BYTES, RUNGS = 3, 64


def keep_case(path: str, case: Case, *_: Any) -> None:
    with open(path, "a") as file:
        file.write(json.dumps(case) + "\n")
    raise NotImplementedError


@functools.cache
def answered_cases(options_text: str) -> list[Case]:
    """What a backend with these declarations would get, with the reference's answers, the simplest first."""
    options: Options = json.loads(options_text)
    with tempfile.TemporaryDirectory(prefix="slicecheck-") as folder:
        drawn, answered = Path(folder, "drawn.jsonl"), Path(folder, "answered.jsonl")
        report = run(functools.partial(keep_case, str(drawn)), options, [])
        if not drawn.exists():
            raise UsageError("there is no such case: " + "; ".join(report.incomplete))
        drawn.write_text("".join(sorted(set(drawn.read_text().splitlines(keepends=True)))))
        done = call_program(["record", str(drawn), "--backend", "reference", "--out", str(answered)])
        if done.returncode != 0:
            raise RuntimeError(f"the reference did not answer: {done.stdout}{done.stderr}")
        cases = [json.loads(line) for line in answered.read_text().splitlines()]
    whole = [case for case in cases if case["expect"].keys() & {"take", "hex"} and "output_padding" not in case["args"]]
    return sorted(whole, key=size_of)


def size_of(case: Case) -> float:
    text = json.dumps([case["shape"], case["args"], case.get("view")])
    digits = sum(min(math.log2(2 + int(number)), 4) for number in re.findall(r"\d+", text))
    return 4 * math.log2(1 + math.prod(max(side, 1) for side in case["shape"])) + digits


def place_of(choice: bytes, count: int) -> int:
    """A place in a list. Cases that fail lie scattered in it, and Hypothesis tries few numbers below one that fails.

    So after the place, each rung of a ladder below it has a byte, and the first zero stops there. Few bytes are drawn
    as zero, but shrinking tries each as one. As separate draws, they would have Hypothesis repeat most places.
    """
    place = int.from_bytes(choice[:PLACE_BYTES], "big") * count >> 8 * PLACE_BYTES
    rung = choice[PLACE_BYTES:].find(0)
    return place if rung < 0 else int(place * (rung / RUNGS) ** 2)


def examples(
    dialect: Names,
    *,
    op: Op = "slice",
    dtypes: Names | None = None,
    limits: Mapping[str, Any] | None = None,
    cases: int = 2000,
    seed: int = DEFAULT_SEED,
) -> strategies.SearchStrategy[Example]:
    """Valid calls, from this many that the program draws now. One that fails shrinks to a simpler one of those.

    @given(examples("numpy"))
    def test_slices(example):
        example.check(example.x[slicecheck.index(example.case)])
    """
    limits = {"max_elements": MOST_ELEMENTS, **(limits or {}), "invalid": False}
    options: Options = {"dialect": dialect, "op": op, "limits": limits, "cases": cases, "jobs": 1}
    options["seed"] = OVERRIDES.get("seed", seed)
    if dtypes is not None:
        options["dtypes"] = dtypes
    pool = answered_cases(json.dumps(options))
    choices = strategies.binary(min_size=PLACE_BYTES + RUNGS, max_size=PLACE_BYTES + RUNGS)
    return choices.map(lambda choice: Example(pool[place_of(choice, len(pool))]))
