"""NumPy's own basic indexing."""

from __future__ import annotations

import builtins
from typing import Any

import numpy as np

DIALECTS = ["numpy"]
VERSION = np.__version__


def parse_item(text: str) -> Any:
    if text in ("...", "None"):
        return ... if text == "..." else None
    if ":" not in text:
        return int(text)
    return builtins.slice(*(int(part) if part else None for part in text.split(":")))


def slice(case: dict[str, Any], x: np.ndarray[Any, Any]) -> Any:
    index = case["args"]["index"]
    return x[() if index == "()" else tuple(parse_item(item) for item in index.split(", "))]
