"""The backend beside it with a fault to find: as some converters do, it narrows each end to 32 bits."""

from __future__ import annotations

from typing import Any

import numpy as np
import onnx_slice

DIALECTS, DTYPES, LIMITS = onnx_slice.DIALECTS, onnx_slice.DTYPES, onnx_slice.LIMITS


def slice(case: dict[str, Any], x: np.ndarray[Any, Any]) -> Any:
    case["args"]["ends"] = np.array(case["args"]["ends"], np.int64).astype(np.int32).tolist()
    return onnx_slice.slice(case, x)
