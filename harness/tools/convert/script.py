"""The scripts' side of script.h: requests and replies on the socket that is their standard input."""

from __future__ import annotations

import json
from typing import IO, Any, Callable

Message = dict[str, Any]


class InputError(Exception):
    """A mistake in what the user gave, in words for the user."""


def serve(answer: Callable[[Message, IO[bytes]], tuple[Message, bytes]]) -> None:
    """`answer` may read the bytes after its request, and gives those to follow its reply."""
    with open(0, "rb", closefd=False) as requests, open(0, "wb", closefd=False) as replies:
        for line in requests:
            try:
                reply, data = answer(json.loads(line), requests)
            except (InputError, OSError) as error:
                reply, data = {"error": str(error)}, b""
            replies.write(json.dumps(reply, ensure_ascii=False).encode(errors="replace") + b"\n")
            replies.write(data)
            replies.flush()
