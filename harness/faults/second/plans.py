"""Caches of the work that repeated calls can share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np
import rules
import scalars
from switches import on
from walks import Array

T = TypeVar("T")


class Cache(Generic[T]):
    """Holds the latest few entries."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._entries: dict[str, T] = {}

    def get(self, key: object, make: Callable[[], T]) -> T:
        # As text, keys tell 1 from 1.0 and 0.0 from -0.0.
        text = repr(key)
        if text not in self._entries:
            self._entries[text] = make()
            if len(self._entries) > self._capacity:
                del self._entries[next(iter(self._entries))]
        return self._entries[text]


_PLANS: Cache[rules.Plan] = Cache(16)
_ELEMENTS: Cache[bytes] = Cache(4)


def slice_plan(dialect: str, args: dict[str, Any], shape: tuple[int, ...]) -> rules.Plan:
    fields = dict(args)
    if on("plan-key-omits-end-mask"):
        fields.pop("end_mask", None)
    if on("plan-key-omits-axes"):
        fields.pop("axes", None)
    make = rules.tf if dialect == "tf" else rules.onnx
    return _PLANS.get((dialect, shape, sorted(fields.items())), lambda: make(args, shape))


def fill_element(args: dict[str, Any], dtype: np.dtype[Any]) -> Array:
    target = dtype.itemsize if on("fill-key-has-width-not-dtype") else dtype.str
    bits = _ELEMENTS.get((target, sorted(args.items())), lambda: scalars.element(args, dtype).tobytes())
    return np.frombuffer(bits, dtype)
