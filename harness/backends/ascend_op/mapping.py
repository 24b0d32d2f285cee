"""Says where each input and attribute of an operator comes from: by their names, or by its slicecheck.json."""

import json
import re
from pathlib import Path
from typing import Any

from compiler import BuildError

MASKS = ["begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"]
LISTS = ["begin", "end", "strides", "axes"]
ROLES = {
    "plain": ["tensor", *LISTS, "size", "shape"],
    "tf": ["tensor", *LISTS[:3], *MASKS],
    "cann": ["tensor", *LISTS, *MASKS],
    "onnx": ["tensor", *LISTS],
    "fill": ["tensor", "shape", "value"],
}
DIALECTS = {
    "slice": list(ROLES),
    "assign": ["plain", "tf", "cann"],
    "gradient": ["plain", "tf", "cann"],
}
NEEDED = {"slice": ["tensor"], "fill": ["value"], "assign": ["tensor", "value"], "gradient": ["value"]}
LIMITS = {"min_rank": 1, "max_rank": 8, "max_elements": 0}
KEYS = ["op", "dialect", "operands", "chip", *LIMITS]

GRADIENTS = ["dy", "grad"]

# What an operand is, where neither its own name nor the file says.
USUAL = {
    **dict.fromkeys(["x", "input", "self", "var", "ref"], "tensor"),
    **dict.fromkeys(["offsets", "starts"], "begin"),
    "ends": "end",
    "steps": "strides",
    "sizes": "size",
    "dims": "shape",
    **dict.fromkeys(["fill_value", "input_value", "update", "updates", *GRADIENTS], "value"),
}

TWO_AXES = {
    f"{name}{axis}": f"{role}[{axis - 3}]"
    for axis in (1, 2)
    for name, role in [("start", "begin"), ("end", "end"), ("stride", "strides")]
}

# The first whose pattern matches the name, and whose operands the operator all has.
KNOWN: list[tuple[str, dict[str, Any]]] = [
    ("StridedSlice", {"dialect": "plain", "operands": TWO_AXES, "max_rank": 2}),
    ("StridedSlice", {"dialect": "tf"}),
    ("StridedSliceV2", {"dialect": "cann"}),
    ("StridedSliceV3", {"dialect": "onnx"}),
    (
        "SliceLastDim",
        {"dialect": "plain", "operands": {"start": "begin[-1]", "end": "end[-1]", "stride": "strides[-1]"}},
    ),
    (r"Slice(V\d|WithAxes)?", {"dialect": "plain"}),
    (r"Fills?(V\d)?", {"dialect": "fill"}),
]


def read_file(folder: Path) -> dict[str, Any]:
    path = folder / "slicecheck.json"
    try:
        given = json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError as error:
        raise BuildError(f"{path}: {error}") from error
    if not isinstance(given, dict) or not isinstance(given.get("operands", {}), dict):
        raise BuildError(f'{path} and its "operands" must be JSON objects')
    for key, value in given.items():
        if key not in KEYS:
            raise BuildError(f"{path} has {key!r}, which is none of {', '.join(KEYS)}")
        if key in LIMITS and (type(value) is not int or not 0 <= value <= (2**62 if key == "max_elements" else 25)):
            raise BuildError(f"{path}: {key} cannot be {value!r}")
    return given


def enumerator(word: str) -> str:
    return "k" + word.title().replace("_", "")


def by_operands(names: set[str], given: dict[str, Any]) -> dict[str, str]:
    """What an operator is that writes a value to a slice: of a tensor that it is given, or of zeros."""
    roles = {str(given.get(name, USUAL.get(name, name))).lower().split("[")[0].strip() for name in names}
    if not roles >= {"begin", "value"} or not roles & {"tensor", "shape"}:
        return {}
    has_masks = bool(roles & set(MASKS))
    if "tensor" in roles and names.isdisjoint(GRADIENTS):
        return {"op": "assign", "dialect": "tf" if has_masks else "cann" if roles >= set(LISTS) else "plain"}
    return {"op": "gradient", "dialect": "cann" if has_masks else "plain"}


def roles_of(op: str, dialect: str, is_input: bool) -> list[str]:
    roles = ROLES[dialect]
    if op in ("assign", "gradient"):
        roles = [*dict.fromkeys([*roles, "shape", *(["value"] if is_input else [])])]
    return [role for role in roles if is_input or role != "tensor"]


def source_of(operand: dict[str, Any], given: dict[str, Any], dialect: str, roles: list[str]) -> str:
    name = operand["name"]
    source = given.get(name, USUAL.get(name, name))
    if type(source) is int and abs(source) < 2**63:
        return f"{{Role::kConstant, {source}}}"
    if source is None and operand["optional"]:
        return "{Role::kDefault, {}}"
    spelled = re.fullmatch(r"\s*(\w+)\s*(?:\[\s*(-?\d\d?)\s*\])?\s*", str(source).lower())
    if spelled is None or spelled[1] not in roles or (spelled[2] and dialect not in ("plain", "fill")):
        raise BuildError(
            f'"operands" in slicecheck.json must say what {name!r} is: '
            f"a number, null if it is optional, or one of {', '.join(roles)}"
        )
    return f"{{Role::{enumerator(spelled[1])}, {int(spelled[2]) if spelled[2] else '{}'}}}"


def mapping_fields(name: str, operator: dict[str, Any], given: dict[str, Any]) -> str:
    """Those of mapping.h's Mapping from `op` to `max_elements`, in C++."""
    names = {operand["name"] for operand in operator["inputs"] + operator["attributes"]}
    known = next(
        (
            row
            for pattern, row in KNOWN
            if re.fullmatch(f"{pattern}(Custom)?", name) and names >= set(row.get("operands", {}))
        ),
        {},
    )
    operands = {**known.get("operands", {}), **given.get("operands", {})}
    chosen = {"op": "slice", **known, **by_operands(names, operands), **given}
    op, dialect = (str(chosen.get(key)).lower() for key in ("op", "dialect"))
    if op not in DIALECTS:
        raise BuildError(f'"op" in slicecheck.json must be one of {", ".join(DIALECTS)}')
    if dialect not in DIALECTS[op]:
        raise BuildError(f'{name} needs a slicecheck.json in its folder, with a "dialect" of {", ".join(DIALECTS[op])}')
    op = "fill" if dialect == "fill" else op
    if not operator["infers"] and op == "slice" and dialect != "plain":
        raise BuildError(f"{name} has no InferShape, which the dialect {dialect} needs")
    if unknown := sorted(set(operands) - names):
        raise BuildError(f"slicecheck.json names {unknown[0]!r}, and {name} has only {', '.join(sorted(names))}")
    inputs, attributes = (
        ", ".join(
            source_of(operand, operands, dialect, roles_of(op, dialect, kind == "inputs")) for operand in operator[kind]
        )
        for kind in ("inputs", "attributes")
    )
    for needed in NEEDED[op]:
        if enumerator(needed) not in inputs + attributes:
            raise BuildError(f'"operands" in slicecheck.json must say which is the {needed}')
    limits = ", ".join(str(chosen.get(key, preset)) for key, preset in LIMITS.items())
    return f"Op::{enumerator(op)}, Dialect::{enumerator(dialect)}, {{{inputs}}}, {{{attributes}}}, {limits}"
