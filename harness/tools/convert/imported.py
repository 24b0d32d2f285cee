"""What one file gives, and the parts of cases that several formats share."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass, field
from typing import Any

from script import Message


class Skip(Exception):
    """Why a node or a row makes no case."""


@dataclass
class Imported:
    found: list[Message] = field(default_factory=list)  # each has an "origin", and a "case" or "why" it is skipped
    notes: list[str] = field(default_factory=list)
    input_dimensions: list[str] = field(default_factory=list)  # the symbolic ones
    size_names: list[str] = field(default_factory=list)  # what else --dim may name
    companions: list[str] = field(default_factory=list)  # files that belong to this one, such as its test data

    def skip(self, origin: str, why: str) -> None:
        self.found.append({"origin": origin, "why": why})


def source_name(path: str, model_path: str) -> str:
    """The path from above the model's folder, since many models are called model.onnx."""
    return os.path.relpath(path, os.path.join(model_path, "..", ".."))


def is_lfs_pointer(path: str) -> bool:
    with open(path, "rb") as file:
        return file.read(64).startswith(b"version https://git-lfs")


def json_number(value: Any) -> Any:
    """A fill value as a case spells it."""
    if isinstance(value, complex):
        return [json_number(value.real), json_number(value.imag)]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def exact_fill(dtype: str, shape: list[int], value: Any, element: bytes) -> Message:
    """A model's fill, whose value already has the output's dtype. `element` has that value's bytes."""
    args = {"value": json_number(value), "value_dtype": dtype, "value_shape": []}
    expect = {"hex": element.hex()}
    return {"op": "fill", "dialect": "torch", "dtype": dtype, "shape": shape, "args": args, "expect": expect}


def box_bounds(shape: list[int], offsets: list[int], sizes: list[int]) -> Message:
    """The strided slice that equals the operator Slice, in which a size of -1 reaches the end and nothing clamps."""
    if not len(shape) == len(offsets) == len(sizes):
        raise Skip("it is invalid, as it does not have one offset and one size for each dimension")
    ends = [length if size == -1 else offset + size for length, offset, size in zip(shape, offsets, sizes)]
    if not all(0 <= offset <= end <= length for length, offset, end in zip(shape, offsets, ends)):
        raise Skip("it is invalid, as it reaches outside its input, and a strided slice would clamp it instead")
    return {"begin": offsets, "end": ends, "strides": [1] * len(shape)}
