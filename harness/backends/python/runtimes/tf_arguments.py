"""What the backends of the `tf` dialect share. It imports no runtime."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

LISTS = ("begin", "end", "strides")
MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")
DTYPES = [
    *("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float16", "bfloat16"),
    *("float32", "float64", "complex64", "complex128", "float8_e4m3fn", "float8_e5m2"),
]


def fits_int32(numbers: Iterable[int]) -> bool:
    return all(-(2**31) <= number < 2**31 for number in numbers)


def other_shape(shape: Sequence[int]) -> list[int]:
    """A shape for a plan's first call. It is no smaller on any axis, so a valid slice stays valid."""
    return [dim + (dim > 0 and axis in (0, len(shape) - 1)) for axis, dim in enumerate(shape)]
