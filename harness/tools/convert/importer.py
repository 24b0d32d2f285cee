"""Finds the cases in a model or a table. Each request names one file."""

from __future__ import annotations

import importlib.util
import signal
import sys
from typing import IO

from imported import Imported
from script import InputError, Message, serve
from vendor_tables import NoTable, read_table, text_of


def require(path: str, module: str, runtime: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise InputError(
            f"{path}: reading this model needs the {module.replace('_', '-')} package, which {sys.executable} lacks; "
            f"without --python, the one from `slicecheck install {runtime}` is used"
        )


def read(request: Message) -> Imported:
    path = request["file"]
    if request["format"] == "onnx":
        require(path, "onnx", "onnx-reference")
        from onnx_models import read_onnx

        return read_onnx(path, request["sizes"])
    if request["format"] == "tflite":
        require(path, "ai_edge_litert", "litert")
        from tflite_models import read_tflite

        return read_tflite(path, request["sizes"])
    try:
        return Imported(list(read_table(path, text_of(path))))
    except NoTable as error:
        if request["alone"]:
            raise InputError(f"{path}: {error}") from None
        return Imported([{"origin": path, "why": str(error)}])


def answer(request: Message, _: IO[bytes]) -> tuple[Message, bytes]:
    imported = read(request)
    if not imported.found:
        imported.skip(request["file"], "there is no slice or fill in it")
    return vars(imported), b""


signal.signal(signal.SIGINT, signal.SIG_DFL)
serve(answer)
