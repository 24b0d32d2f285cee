"""Reads the CSV tables of CANN's operator test kit: strided_slice, strided_slice_v2 and fill."""

from __future__ import annotations

import ast
import csv
import io
import os
from collections.abc import Iterator
from typing import Any

from script import InputError, Message

COLUMNS = ("op_name", "input_dtypes", "input_shapes", "output_shapes", "attributes")
MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")
DIALECTS = {"stridedslice": "tf", "stridedslicev2": "cann"}
DTYPE_ALIASES = {"float": "float32", "double": "float64", "half": "float16"}
# A fill row gives only a range of random values. This stands for them, if it is in the range.
FILL_VALUE = 3
ENABLED = {"": True, "true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


def rows_of(path: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row under the header with its line. The header is the first line to name op_name between separators."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            lines = list(io.StringIO(file.read()))
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: this is not UTF-8 text ({error.reason}); save it as UTF-8") from None

    def names(line: str, separator: str) -> list[str]:
        return ["_".join(name.strip(' "').lower().split()) for name in line.strip("\n").split(separator)]

    headers = ((i, mark) for i, line in enumerate(lines) for mark in ",;\t|" if "op_name" in names(line, mark))
    first, separator = next(headers, (0, ""))
    if not separator:
        raise InputError(f"{path}: no line names the column op_name, so this is not a table of CANN's test kit")
    header = names(lines[first], separator)
    for column in COLUMNS:
        if header.count(column) != 1:
            raise InputError(f"{path}:{first + 1}: the column {column} is {'repeated' if column in header else 'missing'}")
    reader = csv.reader(lines[first + 1 :], delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            line = first + 1 + reader.line_num
            row = dict(zip(header, (cell.strip() for cell in cells)))
            if not any(row.values()) or row.get("op_name", "").lower() == "op_name":
                continue
            if any(cell.strip() for cell in cells[len(header) :]):
                raise InputError(f"{path}:{line}: the row has {len(cells)} cells, and the header {len(header)}")
            yield line, row
    except csv.Error as error:
        raise InputError(f"{path}:{first + 1 + reader.line_num}: {error}") from None


def literal(row: dict[str, str], column: str) -> Any:
    text = row.get(column, "")
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise InputError(f"{column}: {text[:64]!r} is not a Python literal") from None


def entry(row: dict[str, str], column: str, position: int, kind: type) -> Any:
    """One tensor's dtype, a str, or its shape, a list."""
    entries = literal(row, column)
    found = entries[position] if isinstance(entries, (tuple, list)) and position < len(entries) else None
    if kind is str and isinstance(found, str):
        return DTYPE_ALIASES.get(found.lower(), found.lower())
    if kind is list and isinstance(found, (tuple, list)):
        return integers(found, column)
    raise InputError(f"{column}: entry {position + 1} of {row[column][:64]!r} is not a {'dtype' if kind is str else 'shape'}")


def integers(values: Any, what: str) -> list[int]:
    if not isinstance(values, (tuple, list)) or not all(type(value) is int for value in values):
        raise InputError(f"{what}: expected a list of integers, found {str(values)[:64]}")
    return list(values)


def attributes_of(row: dict[str, str], required: tuple[str, ...], optional: tuple[str, ...]) -> Message:
    given = literal(row, "attributes")
    if not isinstance(given, dict):
        raise InputError(f"attributes: {row['attributes'][:64]!r} is not a map")
    attributes = {str(key).lower(): value for key, value in given.items() if value is not None}
    for key in required:
        if key not in attributes:
            raise InputError(f"attributes: {key} is missing")
    for key in attributes:
        if key not in required + optional:
            raise InputError(f"attributes: unknown key {key!r} (known: {', '.join(required + optional)})")
    return attributes


def slice_case(row: dict[str, str], dialect: str) -> Message:
    attributes = attributes_of(row, ("begin", "end"), ("strides", *MASKS, *(["axes"] if dialect == "cann" else [])))
    args: Message = {}
    for key, value in attributes.items():
        args[key] = integers([value], key)[0] if key in MASKS else integers(value, key)
    return {
        "op": "slice",
        "dialect": dialect,
        "dtype": entry(row, "input_dtypes", 0, str),
        "shape": entry(row, "input_shapes", 0, list),
        "args": {**args, "index_dtype": entry(row, "input_dtypes", 1, str)},
        "expect": {"shape": entry(row, "output_shapes", 0, list)},
    }


def fill_value(row: dict[str, str]) -> float:
    try:
        low, high = literal(row, "input_data_ranges")[-1][:2]
        value: float = min(max(FILL_VALUE, low), high)
    except (InputError, TypeError, ValueError, LookupError):  # no range, or one with an open end
        return FILL_VALUE
    return value if abs(value) < 2**63 else FILL_VALUE


def fill_case(row: dict[str, str]) -> Message:
    dims = integers(attributes_of(row, ("dims",), ("value",))["dims"], "dims")
    if dims != entry(row, "output_shapes", 0, list):
        raise InputError(f"output_shapes: {row['output_shapes'][:64]} is not the shape that dims gives, {dims}")
    dtype = entry(row, "input_dtypes", 1, str)
    args = {"value": fill_value(row), "value_dtype": dtype}
    # The in-place fill takes a value of these types only as a scalar.
    if dtype not in ("uint16", "uint32", "uint64"):
        args["value_shape"] = entry(row, "input_shapes", 1, list)
    note = "The row fixes no value; this one is in its range."
    return {"op": "fill", "dialect": "cann", "dtype": dtype, "shape": dims, "args": args, "note": note}


def read_row(row: dict[str, str]) -> Message:
    operator, enabled = row.get("op_name", ""), row.get("is_enabled", "")
    kind = operator.lower().replace("_", "")
    if kind != "fill" and kind not in DIALECTS:
        return {"why": f"the op_name {operator!r} is none of strided_slice, strided_slice_v2 and fill"}
    if enabled.lower() not in ENABLED:
        raise InputError(f"is_enabled: {enabled[:64]!r} is neither True nor False")
    if not ENABLED[enabled.lower()]:
        return {"why": "the row is not enabled"}
    return {"case": fill_case(row) if kind == "fill" else slice_case(row, DIALECTS[kind])}


def read_table(path: str) -> Iterator[Message]:
    for line, row in rows_of(path):
        name = row.get("testcase_name", "")
        try:
            found = read_row(row)
        except InputError as error:
            raise InputError(f"{path}:{line}: {error}") from None
        if "case" in found:
            found["case"].update(id=name, source=os.path.basename(path))
        yield {"origin": f"{path}:{line} {name}".rstrip(), **found}
