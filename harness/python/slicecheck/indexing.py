"""The index of a `numpy` or `torch` case, as the tuple that goes between the brackets."""

from __future__ import annotations

import builtins
from typing import Any

Case = dict[str, Any]
Index = tuple[Any, ...]  # of integers, slices, None and ...


def parse_item(text: str) -> Any:
    # A reproducer holds this source beside a backend's, which may have its own `slice`.
    parts = [part.strip() for part in text.split(":")]
    if parts in (["..."], ["None"]):
        return ... if parts == ["..."] else None
    if len(parts) > 3 or parts == [""]:
        raise ValueError(f"{text.strip()!r} is not an integer, a range, None or ...")
    numbers = [None if part in ("", "None") else int(part.replace(" ", "")) for part in parts]
    return numbers[0] if len(numbers) == 1 else builtins.slice(*numbers)


def parse_index(text: str) -> Index:
    """'1:, ..., None, 3' gives (slice(1, None), ..., None, 3). Raises ValueError for what is no basic index."""
    if "".join(text.split()) == "()":
        return ()
    return tuple(parse_item(item) for item in text.strip().removesuffix(",").split(","))


def index(case: Case) -> Index:
    """That of a case, or of the arguments of one slice in a chain: `x[slicecheck.index(case)]`."""
    args = case.get("args", case)
    if "index" not in args:
        raise KeyError(f"only a slice in the dialect numpy or torch has an index, and this has {', '.join(args)}")
    return parse_index(args["index"])
