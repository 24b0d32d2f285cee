"""Finds the cases in models and tables. Each thing found has an "origin", and a "case" or "why" it is skipped."""

from __future__ import annotations

import importlib.util
import signal
import sys
from collections.abc import Iterator
from typing import IO

from script import InputError, Message, serve
from vendor_tables import NoTable, read_table, text_of


def table(path: str, request: Message) -> Iterator[Message]:
    try:
        yield from read_table(path, text_of(path))
    except NoTable as error:
        if path in request["named"]:
            raise InputError(f"{path}: {error}") from None
        yield {"origin": path, "why": str(error)}


def answer(request: Message, _: IO[bytes]) -> tuple[Message, bytes]:
    models = [path for path in request["files"] if path.lower().endswith(".onnx")]
    if not models:
        if request["sizes"]:
            raise InputError("--dim: only an ONNX model has symbolic dimensions")
        return {"found": [row for path in request["files"] for row in table(path, request)], "notes": []}, b""

    if importlib.util.find_spec("onnx") is None:
        raise InputError(
            f"{models[0]}: reading a model needs the onnx package, which {sys.executable} lacks; "
            "without --python, the one from `slicecheck install onnx-reference` is used"
        )
    from onnx_models import Sizes, read_model

    sizes = Sizes(request["sizes"])
    found = [
        one
        for path in request["files"]
        for one in (read_model(path, sizes) if path in models else table(path, request))
    ]
    return {"found": found, "notes": sizes.notes()}, b""


signal.signal(signal.SIGINT, signal.SIG_DFL)
serve(answer)
