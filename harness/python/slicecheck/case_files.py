"""Lists the cases in files, so that each can be a test. Whether they are well formed is for the program to say."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from slicecheck.indexing import Case
from slicecheck.results import UsageError

ENDINGS = (".json", ".jsonl", ".ndjson")


def cases_in(path: Path) -> Iterator[tuple[str, Case]]:
    """Each with its id, or else its place."""
    if path.is_dir():
        for entry in sorted(path.iterdir()):
            if not entry.name.startswith(".") and (entry.is_dir() or entry.suffix.lower() in ENDINGS):
                yield from cases_in(entry)
        return
    try:
        text = path.read_text("utf-8-sig")
        if path.suffix.lower() == ".json":
            whole = json.loads(text)
            numbered = list(enumerate(whole if isinstance(whole, list) else [whole], 1))
        else:
            numbered = [(number, json.loads(line)) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    except (OSError, ValueError) as error:
        raise UsageError(f"{path}: {error}") from None
    for number, case in numbered:
        if not isinstance(case, dict):
            raise UsageError(f"{path}:{number}: a case is an object")
        yield str(case.get("id") or f"{path.stem}-{number}"), case
