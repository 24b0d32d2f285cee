"""PyTorch's indexing, assignment and fill_ on a GPU. Put your own kernel in place of the lines that call them.

TORCH_DEVICE picks another device than "cuda".
"""

from __future__ import annotations

import builtins
import os
import sys
from typing import Any, Callable

import numpy as np
import torch  # type: ignore[import-not-found, unused-ignore]

DEVICE = torch.device(os.environ.get("TORCH_DEVICE", "cuda"))
torch.zeros(1, device=DEVICE)  # without the device this raises, and the backend does not load

DIALECTS = ["torch"]
DTYPES = ["bool", "uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64"]
DTYPES += ["complex64", "complex128"]
LIMITS = {"negative_strides": False}
VERSION = f"{torch.__version__} on {DEVICE}"

Array = np.ndarray[Any, Any]


def bytes_of(tensor: Any) -> Any:
    """Tensors cross as bytes, because NumPy lacks some of their dtypes."""
    return tensor.clone(memory_format=torch.contiguous_format).as_strided([tensor.numel()], [1]).view(torch.uint8).cpu()


def upload(case: dict[str, Any], host: Array, x: Array, offset: int) -> tuple[Any, Any]:
    """The bytes as a buffer on the device, and the view that x is of it."""
    buffer = torch.empty(host.size // x.itemsize, dtype=getattr(torch, case["dtype"]), device=DEVICE)
    buffer.view(torch.uint8).copy_(torch.from_numpy(host))
    return buffer, buffer.as_strided(x.shape, [stride // x.itemsize for stride in x.strides], offset)


def on_device(case: dict[str, Any], x: Array, run: Callable[[Any], Any]) -> Any:
    """The whole buffer goes there and back, so that the harness sees a write to a view's gaps or to an input."""
    host = np.asarray(x.base).reshape(-1).view(np.uint8)
    try:
        buffer, tensor = upload(case, host, x, case.get("view", {}).get("offset", 0))
        result = run(tensor)
        host[:] = bytes_of(buffer).numpy()
        return bytes_of(result).numpy().view(x.dtype).reshape(result.shape)
    except Exception:
        end_if_device_is_lost()
        raise


def end_if_device_is_lost() -> None:
    """An exception counts as a rejection. A device fault is a crash, and only a new process gets the device back."""
    try:
        torch.zeros(1, device=DEVICE).item()
    except RuntimeError as error:
        sys.exit(str(error))


def item_of(text: str) -> Any:
    if ":" in text:
        return builtins.slice(*(int(part) if part else None for part in text.split(":")))
    return ... if text == "..." else None if text == "None" else int(text)


def index_of(text: str) -> tuple[Any, ...]:
    return () if text == "()" else tuple(map(item_of, text.split(", ")))


def slice(case: dict[str, Any], x: Array) -> Any:
    return on_device(case, x, lambda tensor: tensor[index_of(case["args"]["index"])])


def assign(case: dict[str, Any], x: Array, value: Array) -> None:
    args = case["args"]

    def run(tensor: Any) -> Any:
        if "value_index" in args:
            tensor[index_of(args["index"])] = tensor[index_of(args["value_index"])]
            return tensor
        last = sum((side - 1) * stride for side, stride in zip(value.shape, value.strides)) // value.itemsize
        hull = np.lib.stride_tricks.as_strided(value, [last + 1 if value.size else 0], [value.itemsize])
        tensor[index_of(args["index"])] = upload(case, hull.view(np.uint8), value, 0)[1]
        return tensor

    on_device(case, x, run)


def fill(case: dict[str, Any], x: Array) -> None:
    args = case["args"]
    value = args["value"]
    value = (
        complex(*map(float, value)) if isinstance(value, list) else float(value) if isinstance(value, str) else value
    )
    if "value_shape" in args:
        usual = {bool: "bool", int: "int64", float: "float64", complex: "complex128"}[type(value)]
        if (name := args.get("value_dtype", usual)) not in DTYPES:
            raise NotImplementedError("the value's dtype is not among DTYPES")
        value = torch.tensor(value, dtype=getattr(torch, name)).expand(args["value_shape"])
    on_device(case, x, lambda tensor: tensor.fill_(value))
