"""Answers exported slices of the numpy dialect: device.py FOLDER. Put your device's kernel in place of `run`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np


def item_of(text: str) -> Any:
    if text in ("...", "None"):
        return ... if text == "..." else None
    return slice(*(int(part) if part else None for part in text.split(":"))) if ":" in text else int(text)


def run(case: dict[str, Any], folder: Path) -> Any:
    if (case["op"], case["dialect"]) != ("slice", "numpy"):
        raise NotImplementedError("only slices in the numpy dialect")
    x, index = np.load(folder / "input.npy"), case["args"]["index"]
    return x[() if index == "()" else tuple(map(item_of, index.split(", ")))]


for file in sorted(Path(sys.argv[1]).glob("*/case.json")):
    folder = file.parent
    try:
        output = run(json.loads(file.read_text()), folder)
    except NotImplementedError as error:
        (folder / "unsupported.txt").write_text(str(error))
    except Exception as error:
        (folder / "rejected.txt").write_text(str(error))
    else:
        np.save(folder / "output.npy", output)
