"""slicecheck/kernels_cuda.h through ctypes."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Sequence
from typing import Callable, Optional

# It returns None, or why it failed.
Call = Callable[[], Optional[bytes]]
Ranges = Sequence[tuple[int, int, int]]  # start, step and count


class Tensor(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_void_p),
        ("element_bytes", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
    ]


def ints(numbers: Sequence[int]) -> ctypes.Array[ctypes.c_int64]:
    return (ctypes.c_int64 * len(numbers))(*numbers)


def flat(ranges: Ranges) -> ctypes.Array[ctypes.c_int64]:
    return ints([number for start_step_count in ranges for number in start_step_count])


def tensor(address: int, element_bytes: int, shape: Sequence[int], strides: Sequence[int] | None = None) -> Tensor:
    return Tensor(address, element_bytes, len(shape), ints(shape), None if strides is None else ints(strides))


class Library:
    """Its calls come with their arguments converted, so that timing them adds little of Python's."""

    def __init__(self, path: str, stream: int = 0) -> None:
        self.library, self.stream = ctypes.CDLL(path), ctypes.c_void_p(stream)
        for name in ("slice", "fill", "assign", "gradient"):
            getattr(self.library, f"sck_cuda_{name}").restype = ctypes.c_char_p

    def slice(self, source: Tensor, ranges: Ranges, output: int) -> Call:
        return functools.partial(
            self.library.sck_cuda_slice, ctypes.byref(source), flat(ranges), ctypes.c_void_p(output), self.stream
        )

    def fill(self, target: Tensor, element: bytes | None) -> Call:
        return functools.partial(self.library.sck_cuda_fill, ctypes.byref(target), element, self.stream)

    def assign(self, target: Tensor, ranges: Ranges, value: Tensor) -> Call:
        return functools.partial(
            self.library.sck_cuda_assign, ctypes.byref(target), flat(ranges), ctypes.byref(value), self.stream
        )

    def gradient(self, output: Tensor, ranges: Ranges, value: Tensor) -> Call:
        return functools.partial(
            self.library.sck_cuda_gradient, ctypes.byref(output), flat(ranges), ctypes.byref(value), self.stream
        )
