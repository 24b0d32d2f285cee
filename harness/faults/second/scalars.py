"""Converts the value of a torch fill to one element of the target."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from switches import on
from walks import Array

_NOT_IN_NUMPY = ("bfloat16", "complex32", "float8_e4m3fn", "float8_e5m2", "float8_e8m0", "hifloat8")


def _literal(value: Any) -> Array:
    if isinstance(value, list):
        return np.array([complex(float(value[0]), float(value[1]))])
    if isinstance(value, bool):
        return np.array([value])
    if isinstance(value, int):
        return np.array([value], np.uint64 if value >= 1 << 63 else np.int64)
    return np.array([float(value)])


def _cast(value: Array, dtype: np.dtype[Any]) -> Array:
    return (value.real if dtype.kind in "iuf" else value).astype(dtype)


def _held(args: dict[str, Any]) -> Array:
    value = _literal(args["value"])
    name = args.get("value_dtype", value.dtype.name)
    if name in _NOT_IN_NUMPY:
        raise NotImplementedError("a value held in a dtype that NumPy lacks")
    return _cast(value, np.dtype(name))


def _fits(value: Array, dtype: np.dtype[Any]) -> bool:
    if dtype.kind == "b":
        return True
    number = value.item()
    if dtype.kind != "c" and number.imag != 0:
        return False
    if dtype.kind in "fc":
        greatest = float(np.finfo(dtype).max)
        return all(not math.isfinite(part) or abs(part) <= greatest for part in (number.real, number.imag))
    limits = np.iinfo(dtype)
    wraps = dtype.kind == "u" and value.dtype.kind == "i"
    lowest_wrapped = ~limits.max if on("wrap-limit-is-complement") else -limits.max
    return bool((lowest_wrapped if wraps else limits.min) <= number.real < limits.max + 1)


def element(args: dict[str, Any], dtype: np.dtype[Any]) -> Array:
    with np.errstate(all="ignore"):
        value = _held(args)
        if "value_shape" not in args and not _fits(value, dtype):
            raise ValueError("the scalar does not fit the target")
        if on("integer-passes-through-double") and value.dtype == np.int64 and dtype.kind == "i":
            value = value.astype(np.float64).astype(np.int64)
        if on("uint64-read-as-signed") and value.dtype == np.uint64:
            value = value.view(np.int64)
        if on("float-floors-into-integer") and value.dtype.kind == "f" and dtype.kind == "i":
            value = np.floor(value)
        if dtype == np.float16 and not on("half-rounded-once"):
            value = _cast(value, np.dtype(np.float32))
        return _cast(value, dtype)
