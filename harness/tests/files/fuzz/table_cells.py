"""libFuzzer's target for CANN's tables, through Atheris. A table is refused as input, or gives strict JSON."""

from __future__ import annotations

import contextlib
import csv
import importlib
import io
import json
import sys

atheris = importlib.import_module("atheris")
with atheris.instrument_imports(include=["vendor_tables", "ast"]):
    from script import InputError
    from vendor_tables import COLUMNS, read_table


def check(data: bytes) -> None:
    """Each line is a cell, so that most mutations reach the cells' parser. The text is also tried as a whole table."""
    text = data.decode(errors="replace")
    quoted = io.StringIO()
    csv.writer(quoted).writerows([(*COLUMNS, "input_data_ranges", "is_enabled"), text.split("\n")])
    for table in (quoted.getvalue(), text):
        with contextlib.suppress(InputError):
            json.dumps(list(read_table("table.csv", table)), allow_nan=False)


atheris.Setup(sys.argv, check)
atheris.Fuzz()
