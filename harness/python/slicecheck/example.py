"""A case with arrays to run it on in this process, and the answer that the program gave for it."""

from __future__ import annotations

import contextlib
import copy
import math
from typing import Any, Callable

import numpy as np

from slicecheck.indexing import Case, parse_index
from slicecheck.results import FindingError, IncompleteError

Array = np.ndarray[Any, Any]


def dtype_of(name: str) -> np.dtype[Any]:
    with contextlib.suppress(ImportError):
        import ml_dtypes  # noqa: F401  (gives NumPy the names of its types)
    return np.dtype("float8_e8m0fnu" if name == "float8_e8m0" else name)


def numbers(first: int, count: int, dtype: np.dtype[Any]) -> Array:
    """Each element's own number, or where the dtype cannot hold those, numbers at random."""
    with np.errstate(all="ignore"):
        own = np.arange(first, first + count).astype(dtype)
    if np.array_equal(own.astype(np.complex128), np.arange(first, first + count)):
        return own
    return np.random.default_rng(first).integers(0, 2 if dtype.kind == "b" else 128, count).astype(dtype)


def tensor(first: int, shape: list[int], view: dict[str, Any] | None, dtype: np.dtype[Any]) -> Array:
    if view is None or 0 in shape:
        return numbers(first, math.prod(shape), dtype).reshape(shape)
    count = view["offset"] + 1 + sum(max((side - 1) * stride, 0) for side, stride in zip(shape, view["strides"]))
    strides = [stride * dtype.itemsize for stride in view["strides"]]
    return np.ndarray(shape, dtype, numbers(first, count, dtype), view["offset"] * dtype.itemsize, strides)


def show(array: Array) -> str:
    return f"{array.dtype}{list(array.shape)} {array.ravel()}"


class Example:
    """`case` and `arrays` are what a backend's function gets: x, x and a value, or a gradient's value."""

    def __init__(self, case: Case) -> None:
        self.expect: dict[str, Any] = case.get("expect", {})
        self.case = copy.deepcopy({key: case[key] for key in case if key not in ("format", "expect", "data", "source")})
        self.op: str = case["op"]
        self.dtype, args = dtype_of(case["dtype"]), case["args"]
        arrays = [] if self.op == "gradient" else [tensor(1, case["shape"], case.get("view"), self.dtype)]
        if "value_index" in args:
            index = parse_index(args["value_index"])
            arrays.append(arrays[0][index if ... in index else (*index, ...)])
        elif self.op in ("assign", "gradient"):
            first = 1 + sum((array if array.base is None else array.base).size for array in arrays)
            arrays.append(tensor(first, args["value_shape"], args.get("value_view"), self.dtype))
        self.arrays = tuple(arrays)
        self._elements = np.concatenate([*(array.flatten() for array in arrays), np.zeros(1, self.dtype)])
        self._text = f"Example({self.case!r})"

    def __repr__(self) -> str:
        return self._text

    @property
    def x(self) -> Array:
        """The input or the target."""
        if self.op == "gradient":
            raise AttributeError("a gradient has only a value")
        return self.arrays[0]

    @property
    def value(self) -> Array:
        if self.op not in ("assign", "gradient"):
            raise AttributeError(f"a {self.op} has no value")
        return self.arrays[-1]

    @property
    def expected(self) -> Array:
        if "hex" in self.expect:
            return np.full(self.arrays[0].shape, np.frombuffer(bytes.fromhex(self.expect["hex"]), self.dtype)[0])
        if "take" not in self.expect:
            raise IncompleteError(f"{self} does not hold its elements' answer; slicecheck.replay judges any case")
        return self._elements[np.array(self.expect["take"], np.int64)].reshape(self.expect["shape"])

    def check(self, result: Any = None) -> None:
        """Raises FindingError unless this is the answer, bit for bit. None stands for x, where the op writes into x."""
        __tracebackhide__ = True
        if self.expect.get("error"):
            raise FindingError(f"accepted-invalid: {self}")
        if result is None and self.op not in ("fill", "assign"):
            raise FindingError(f"mismatch: {self}\n  got       None")
        expected, got = self.expected, np.asarray(self.x if result is None else result)
        if (got.dtype, got.shape) == (expected.dtype, expected.shape):
            parts = [np.real, np.imag] if self.dtype.kind == "c" else [np.asarray]
            if all(self.agree(np.asarray(part(got)), np.asarray(part(expected))) for part in parts):
                return
        raise FindingError(f"mismatch: {self}\n  expected  {show(expected)}\n  got       {show(got)}")

    @staticmethod
    def agree(got: Array, expected: Array) -> bool:
        """A fill with NaN may give any NaN."""
        return got.tobytes() == expected.tobytes() or bool(((got != got) & (expected != expected)).all())

    def run(self, function: Callable[..., Any]) -> None:
        """Calls a backend's function here, where a debugger works and nothing guards memory, and checks its answer."""
        __tracebackhide__ = True
        try:
            result = function(self.case, *self.arrays)
        except Exception as error:
            if self.expect.get("error") and not isinstance(error, NotImplementedError):
                return
            raise
        self.check(None if self.op == "fill" else result)
