"""Writes and reads a bundle's files for the harness, which sends and gets little-endian, row-major bytes."""

from __future__ import annotations

import importlib.util
import signal
import sys
from typing import IO, Any

from script import InputError, Message, serve

if importlib.util.find_spec("numpy") is None:
    sys.exit(f"{sys.executable} has no NumPy; --python names another interpreter")

import numpy as np

# The dtypes that NumPy lacks travel as their bits.
CARRIERS = {
    "bfloat16": "uint16",
    "complex32": "uint32",
    **dict.fromkeys(("float8_e4m3fn", "float8_e5m2", "float8_e8m0", "hifloat8"), "uint8"),
}
LONGEST_TEXT = 400


def dtype_name(found: np.dtype[Any], due: str) -> str | None:
    """np.save writes the types of ml_dtypes as plain bytes, and torch's view() gives signed bits."""
    if due in CARRIERS and found.kind in "uiV" and found.itemsize == np.dtype(CARRIERS[due]).itemsize:
        return due
    widest = {"b": 1, "i": 8, "u": 8, "f": 8, "c": 16}.get(found.kind, 0)
    return found.name if 0 < found.itemsize <= widest else None


def load(path: str, due: str, limit: int) -> tuple[Message, bytes]:
    cause = "it does not start as an .npy file does"
    try:
        with open(path, "rb") as file:
            np.lib.format.read_magic(file)
        cause = (
            "it is cut short, or holds objects or the float8_e5m2 of ml_dtypes, for which save output.view(np.uint8)"
        )
        array = np.load(path, mmap_mode="r")
    except Exception as error:
        raise InputError(f"{path}: NumPy cannot load it ({error}): {cause}") from None
    name = dtype_name(array.dtype, due)
    if name is None:
        raise InputError(f"{path}: its dtype is {array.dtype}, which no case has; {CARRIERS.get(due, due)} is due")
    if array.nbytes > limit:
        raise InputError(f"{path}: it holds {array.nbytes} bytes; the limit is 2 GiB")
    data = array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
    return {"dtype": name, "shape": array.shape, "bytes": len(data)}, data


def answer(request: Message, rest: IO[bytes]) -> tuple[Message, bytes]:
    if "load" in request:
        return load(request["load"], request["dtype"], request["limit"])
    if "read" in request:
        with open(request["read"], encoding="utf-8-sig", errors="replace") as file:
            return {"text": " ".join(file.read(LONGEST_TEXT).split()) or "no reason given"}, b""
    dtype = CARRIERS.get(request["dtype"], request["dtype"])
    np.save(request["save"], np.frombuffer(rest.read(request["bytes"]), dtype).reshape(request["shape"]))
    return {}, b""


signal.signal(signal.SIGINT, signal.SIG_IGN)  # the harness ends its run in order, and then this process
serve(answer)
