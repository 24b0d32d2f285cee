"""Reads the CSV tables of CANN's operator test kit, for the operators in READERS."""

from __future__ import annotations

import ast
import csv
import io
import os
import warnings
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, Callable

from imported import Skip, box_bounds, json_number
from script import InputError, Message

COLUMNS = ("op_name", "input_dtypes", "input_shapes", "output_shapes", "attributes")
MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")
NOT_IN_ONNX = ("complex32", "float8", "hifloat8")
UNSIGNED = ("uint16", "uint32", "uint64")
MOST_BYTES, MOST_COLUMNS, LONGEST_CELL = 16 << 20, 1024, 65536
# A fill row gives only a range of random values. This stands for them, if it is in the range.
FILL_VALUE = 3
ENABLED = {"": True, "true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


class NoTable(InputError):
    """The file is something else, as others in a folder may be."""


def text_of(path: str) -> str:
    with open(path, "rb") as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise InputError(f"{path}: the table is larger than {MOST_BYTES >> 20} MiB, the limit")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = len(data[: error.end].splitlines())
        raise InputError(f"{path}:{line}: this is not UTF-8 text; save it as CSV in UTF-8") from None


def column_names(line: str, separator: str) -> list[str]:
    """Tables that were joined have a byte order mark before each header."""
    return ["_".join(name.strip('\ufeff"\n ').lower().split()) for name in line.split(separator, MOST_COLUMNS)]


def rows_of(path: str, text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row under a header, with its line. The first line to name op_name is one, and sets the separator."""
    lines = io.StringIO(text, newline=None)
    for above, line in enumerate(lines):  # noqa: B007
        if "op" in line.lower() and (marks := [mark for mark in ",;\t|" if "op_name" in column_names(line, mark)]):
            break
    else:
        raise NoTable("no line names the column op_name, so this is not a table of CANN's test kit")
    header = column_names(line, marks[0])
    csv.field_size_limit(LONGEST_CELL)
    reader = csv.reader(lines, delimiter=marks[0], skipinitialspace=True)
    number = above + 2
    try:
        for cells in reader:
            if len(cells) > MOST_COLUMNS:
                raise InputError(f"the row has more than {MOST_COLUMNS} cells, the limit")
            if set(COLUMNS).issubset(names := column_names("\0".join(cells), "\0")):
                header = names
            elif any(cell.strip() for cell in cells[len(header) :]) and any(map(reader_for, cells)):
                raise InputError(f"the row has {len(cells)} cells, and the header {len(header)}")
            elif any(cell.strip() for cell in cells):
                if repeated := [column for column in COLUMNS if header.count(column) > 1]:
                    raise InputError(f"the header has the column {repeated[0]} twice")
                yield number, dict(zip_longest(header, (cell.strip() for cell in cells[: len(header)]), fillvalue=""))
            number = above + 2 + reader.line_num
    except (csv.Error, InputError) as error:
        raise InputError(f"{path}:{number}: {error}") from None


class NonFinite(ast.NodeTransformer):
    """Python prints infinity as inf, and people write float('inf'). Neither is a literal."""

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(float(node.id)) if node.id in ("inf", "nan") else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_float = isinstance(node.func, ast.Name) and node.func.id == "float" and len(node.args) == 1
        return ast.Constant(float(ast.literal_eval(node.args[0]))) if is_float else node


def literal(row: dict[str, str], column: str) -> Any:
    if column not in row:
        raise InputError(f"the header has no column {column}")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.literal_eval(NonFinite().visit(ast.parse(row[column], mode="eval")))
    except (ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError):
        raise InputError(f"{column}: {row[column][:64]!r} is not a Python literal") from None


def entry(row: dict[str, str], column: str, position: int, kind: type) -> Any:
    """One tensor's dtype, a str, or its shape, a list."""
    entries = literal(row, column)
    found = entries[position] if isinstance(entries, (tuple, list)) and position < len(entries) else None
    if kind is str and isinstance(found, str):
        return found.lower()
    if kind is list and isinstance(found, (tuple, list)):
        return integers(found, column)
    what = "dtype" if kind is str else "shape"
    raise InputError(f"{column}: entry {position + 1} of {row[column][:64]!r} is not a {what}")


def is_int64(value: Any) -> bool:
    return type(value) is int and -(2**63) <= value < 2**63


def integers(values: Any, what: str) -> list[int]:
    if not isinstance(values, (tuple, list)) or not all(map(is_int64, values)):
        raise InputError(f"{what}: expected a list of integers in the int64 range")
    return list(values)


def attributes_of(row: dict[str, str], required: tuple[str, ...], optional: tuple[str, ...]) -> Message:
    given = {} if row.get("attributes") == "" and not required else literal(row, "attributes")
    if not isinstance(given, dict) or not all(isinstance(key, str) for key in given):
        raise InputError(f"attributes: {row['attributes'][:64]!r} is not a map of names")
    attributes = {key.lower(): value for key, value in given.items() if value is not None}
    for key in required:
        if key not in attributes:
            raise InputError(f"attributes: {key} is missing")
    for key in attributes:
        if key not in required + optional:
            raise InputError(f"attributes: unknown key {key!r} (known: {', '.join(required + optional) or 'none'})")
    return attributes


def index_args(row: dict[str, str], optional: tuple[str, ...]) -> Message:
    args: Message = {}
    for key, value in attributes_of(row, ("begin", "end"), ("strides", *optional)).items():
        if key in MASKS and not is_int64(value):
            raise InputError(f"{key}: expected an integer in the int64 range")
        args[key] = value if key in MASKS else integers(value, key)
    return args


def indexed_case(row: dict[str, str], op: str, dialect: str, args: Message) -> Message:
    """The first index tensor comes after the input, and after an assignment's value."""
    return {
        "op": op,
        "dialect": dialect,
        "dtype": entry(row, "input_dtypes", 0, str),
        "shape": entry(row, "input_shapes", 0, list),
        "args": {**args, "index_dtype": entry(row, "input_dtypes", 2 if op == "assign" else 1, str)},
        "expect": {"shape": entry(row, "output_shapes", 0, list)},
    }


def box_case(row: dict[str, str]) -> Message:
    attributes = attributes_of(row, ("offsets", "size"), ())
    offsets, sizes = (integers(attributes[key], key) for key in ("offsets", "size"))
    return indexed_case(row, "slice", "cann", box_bounds(entry(row, "input_shapes", 0, list), offsets, sizes))


def v3_case(row: dict[str, str]) -> Message:
    """StridedSliceV3 clamps as ONNX does: a backward slice that starts before the axis takes its first element."""
    names = {"begin": "starts", "end": "ends", "axes": "axes", "strides": "steps"}
    args = {key: value for key, value in index_args(row, ("axes",)).items() if value or key in ("begin", "end")}
    if not entry(row, "input_dtypes", 0, str).startswith(NOT_IN_ONNX):
        return indexed_case(row, "slice", "onnx", {names[key]: value for key, value in args.items()})
    # StridedSliceV2 has these dtypes, and agrees once no start is before its axis.
    shape = entry(row, "input_shapes", 0, list)
    for position, axis in enumerate(args.get("axes", range(len(shape)))[: len(args["begin"])]):
        if -len(shape) <= axis < len(shape):
            args["begin"][position] = max(args["begin"][position], -shape[axis])
    return indexed_case(row, "slice", "cann", args)


def assign_case(row: dict[str, str]) -> Message:
    args = {**index_args(row, ("axes",)), "value_shape": entry(row, "input_shapes", 1, list)}
    return indexed_case(row, "assign", "cann", args)


def is_number(value: Any) -> bool:
    return type(value) is float or (isinstance(value, int) and -(2**63) <= value < 2**64)


def one_number(value: Any) -> Any:
    if isinstance(value, (tuple, list)) and len(value) == 1:
        value = value[0]
    if not is_number(value):
        raise InputError("value: expected one number")
    return value


def filled(row: dict[str, str], dtype: str, shape: list[int], args: Message) -> Message:
    if shape != entry(row, "output_shapes", 0, list):
        raise InputError(f"output_shapes: {row['output_shapes'][:64]} is not the shape that is filled, {shape}")
    args["value"] = json_number(args["value"])
    return {"op": "fill", "dialect": "cann", "dtype": dtype, "shape": shape, "args": args}


def value_in_range(row: dict[str, str]) -> float:
    """The value is the second input, and the last range stands for the inputs after it. An end may be open."""
    try:
        low, high = literal(row, "input_data_ranges")[:2][-1][:2]
    except (InputError, TypeError, ValueError, LookupError):
        return FILL_VALUE
    value: float = max(FILL_VALUE, low) if is_number(low) else FILL_VALUE
    return min(value, high) if is_number(high) else value


def fill_case(row: dict[str, str]) -> Message:
    attributes = attributes_of(row, ("dims",), ("value",))
    dtype = entry(row, "input_dtypes", 1, str)
    value = one_number(attributes["value"] if "value" in attributes else value_in_range(row))
    args = {"value": bool(value) if dtype == "bool" else value, "value_dtype": dtype}
    # The in-place fill takes a value of these types only as a scalar.
    if dtype not in UNSIGNED:
        args["value_shape"] = entry(row, "input_shapes", 1, list)
    note = None if "value" in attributes else "The row fixes no value; this one is in its range."
    return {**filled(row, dtype, integers(attributes["dims"], "dims"), args), "note": note}


def fill_like_case(row: dict[str, str], value: int | None) -> Message:
    """The input's shape, filled with a fixed value or with the attribute, which is a float32."""
    attributes = attributes_of(row, ("value",) if value is None else (), ())
    dtype = entry(row, "input_dtypes", 0, str)
    number = float(one_number(attributes["value"])) if value is None else value
    args: Message = {"value": number, "value_dtype": "float32" if value is None else "int64"}
    # The in-place fill takes no other type of value for these.
    if dtype in UNSIGNED and float(number).is_integer() and 0 <= number <= 2**24:
        args = {"value": int(number), "value_dtype": dtype}
    return filled(row, dtype, entry(row, "input_shapes", 0, list), args)


READERS: dict[str, Callable[[dict[str, str]], Message]] = {
    "slice": box_case,
    "strided_slice": lambda row: indexed_case(row, "slice", "tf", index_args(row, MASKS)),
    "strided_slice_v2": lambda row: indexed_case(row, "slice", "cann", index_args(row, (*MASKS, "axes"))),
    "strided_slice_v3": v3_case,
    "strided_slice_assign_v2": assign_case,
    "fill": fill_case,
    "fills": lambda row: fill_like_case(row, None),
    "ones_like": lambda row: fill_like_case(row, 1),
    "zeros_like": lambda row: fill_like_case(row, 0),
}


def reader_for(operator: str) -> Callable[[dict[str, str]], Message] | None:
    kind = operator.strip().lower().replace("_", "")
    return next((reader for name, reader in READERS.items() if name.replace("_", "") == kind), None)


def read_row(row: dict[str, str]) -> Message:
    operator, enabled = row.get("op_name", ""), row.get("is_enabled", "")
    if not operator:
        raise Skip("the row has no op_name")
    if (reader := reader_for(operator)) is None:
        raise Skip(f"the op_name {operator[:64]!r} is none of {', '.join(READERS)}")
    if enabled.lower() not in ENABLED:
        raise InputError(f"is_enabled: {enabled[:64]!r} is neither True nor False")
    if not ENABLED[enabled.lower()]:
        raise Skip("the row is not enabled")
    return reader(row)


def read_table(path: str, text: str) -> Iterator[Message]:
    for line, row in rows_of(path, text):
        name = row.get("testcase_name", "")
        origin = f"{path}:{line} {name}".rstrip()
        try:
            yield {"origin": origin, "case": {**read_row(row), "id": name, "source": os.path.basename(path)}}
        except Skip as skip:
            yield {"origin": origin, "why": str(skip)}
        except InputError as error:
            raise InputError(f"{path}:{line}: {error}") from None
