"""The keywords of check(), replay() and Suite."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any, Callable, Literal, TypedDict, Union

Op = Literal["slice", "fill", "assign", "gradient", "chain"]
Names = Union[str, Sequence[str]]
Place = Union[str, "os.PathLike[str]"]
# A function of one op; a backend's module or file; or what --backend takes.
Backend = Union[Callable[..., Any], ModuleType, Place]


class Options(TypedDict, total=False):
    """Each is the program's option of that name, unless it says otherwise."""

    dialect: Names  # a function must have one
    op: Op  # a function's is "slice" by default
    dtypes: Names
    modes: Names
    cases: int
    seconds: float  # --time
    seed: int | Literal["random"]
    timeout: float
    jobs: int
    baseline: Place
    update_baseline: bool
    corpus: Place
    args: Sequence[str]  # further options
    # Only for a function:
    limits: Mapping[str, Any]  # LIMITS
    declarations: Mapping[str, Any]  # the rest of what a backend's file can define, such as COMPILES or run_batch
    name: str  # in baselines and findings; by default its own


# What pytest's command line says, which goes before what a test says.
OVERRIDES: Options = {}


def listed(names: Names) -> list[str]:
    return names.split(",") if isinstance(names, str) else list(names)
