"""slicecheck/kernels_cuda.h through ctypes."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Sequence
from typing import Callable, Optional

# It returns None, or why it failed.
Call = Callable[[], Optional[bytes]]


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


def tensor(address: int, element_bytes: int, shape: Sequence[int], strides: Sequence[int] | None = None) -> Tensor:
    return Tensor(address, element_bytes, len(shape), ints(shape), None if strides is None else ints(strides))


class Library:
    """Its calls come with their arguments converted, so that timing them adds little of Python's."""

    def __init__(self, path: str, stream: int = 0) -> None:
        self.library, self.stream = ctypes.CDLL(path), ctypes.c_void_p(stream)
        self.library.sck_cuda_slice.restype = self.library.sck_cuda_fill.restype = ctypes.c_char_p

    def slice(self, source: Tensor, ranges: Sequence[tuple[int, int, int]], output: int) -> Call:
        numbers = ints([number for start_step_count in ranges for number in start_step_count])
        return functools.partial(
            self.library.sck_cuda_slice, ctypes.byref(source), numbers, ctypes.c_void_p(output), self.stream
        )

    def fill(self, target: Tensor, element: bytes | None) -> Call:
        return functools.partial(self.library.sck_cuda_fill, ctypes.byref(target), element, self.stream)
