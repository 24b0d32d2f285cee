"""Which planted faults are on: the comma list in the environment variable FAULT. The Python batches share it."""

from __future__ import annotations

import json
import os
from pathlib import Path

_CATALOGUES = Path(__file__).resolve().parents[1].glob("*/planted.jsonl")
_LINES = [line for file in _CATALOGUES for line in file.read_text(encoding="utf-8").splitlines()]
_KNOWN = frozenset(json.loads(line)["id"] for line in _LINES)
_SELECTED = frozenset(name.strip() for name in os.environ.get("FAULT", "").split(",")) - {""}

if _SELECTED - _KNOWN:
    raise ValueError(f"unknown fault in FAULT: {', '.join(sorted(_SELECTED - _KNOWN))}")


def on(name: str) -> bool:
    # A misspelt name would otherwise be a fault that can never be switched on.
    if name not in _KNOWN:
        raise KeyError(f"{name} is in no planted.jsonl")
    return name in _SELECTED
