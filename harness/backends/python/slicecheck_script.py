"""Writes a finding's reproducer around the source that a backend's reproducer(case) gives.

The request is harness/execute/reproducer_request.h's. Text from a case reaches the script only through repr().
"""

from __future__ import annotations

import ast
import textwrap
from typing import Any, Callable

import numpy as np

Json = dict[str, Any]

GUARD = '''def guarded(array, at_end):
    """A copy that touches memory which may not be read or written."""
    guard, room = 1 << 24, (array.nbytes // mmap.PAGESIZE + 1) * mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, room + 2 * guard), np.uint8)
    for offset in (0, guard + room):
        ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + offset), ctypes.c_size_t(guard), 0)
    copy = np.ndarray(array.shape, array.dtype, memory, guard + (room - array.nbytes) * at_end)
    copy[...] = array
    return copy
'''

SHOW = """def show(array):
    return f"{array.dtype}{list(array.shape)} {array.ravel()}"
"""
SHOW_BITS = """def show(array):
    return f"{array.dtype}{list(array.shape)} {array.ravel()}, bytes {array.tobytes()[:64].hex(' ', array.itemsize)}"
"""

EXPECT_REJECTION = """print("expected: an error, because", {rule!r})
try:
    actual = {call}
except Exception as error:
    print("actual:  ", repr(error))
else:
    print("actual:  ", repr({result}))
    sys.exit(1)
"""

EXPECT_SURVIVAL = """print("expected: a result or an error, with no crash, hang or access out of bounds")
try:
    print("actual:  ", repr({call}))
except Exception as error:
    print("actual:  ", repr(error))
"""

EXPECT_RESULT = """expected = {expected}
print("expected:", {show}(expected))
try:
    {run}
except Exception as error:
    print("actual:  ", repr(error))
    sys.exit(1)
print("actual:  ", {show}(actual))
if {wrong}:
    sys.exit(1)
"""

WRONG_BITS = "(actual.dtype, actual.shape, actual.tobytes()) != (expected.dtype, expected.shape, expected.tobytes())"
# A system may add a gradient to zeros.
WRONG_SUM = (
    "(actual.dtype, actual.shape) != (expected.dtype, expected.shape)"
    " or actual.tobytes() not in (expected.tobytes(), (np.zeros_like(expected) + expected).tobytes())"
)
WRONG_SHAPE = "len(actual) != len(expected) or any(dim not in (None, due) for dim, due in zip(actual, expected))"


ARGUMENTS = {"assign": ["x", "value"], "gradient": ["value"]}


def arguments_of(case: Json) -> list[str]:
    return ARGUMENTS.get(case["op"], ["x"])


def call_text(case: Json) -> str:
    return f"run({', '.join(arguments_of(case))})"


def as_view(index: str) -> str:
    """Integers alone would give a copy of one element."""
    return "..." if index == "()" else index if any(mark in index for mark in (":", "...", "None")) else index + ", ..."


def expected_text(case: Json, due: Json) -> str:
    names = arguments_of(case)
    if "index" not in due:
        if case["op"] == "slice":
            return f"x.ravel()[{due['take']}].reshape({due['shape']})"
        elements = "".join(f"{name}.ravel(), " for name in names)
        return f"np.concatenate([{elements}np.zeros(1, {names[0]}.dtype)])[{due['take']}].reshape({due['shape']})"
    if "value" not in names:
        return f"np.array(x[{due['index']}])"
    start = "x.copy()" if "x" in names else f"np.zeros({due['shape']}, value.dtype)"
    return f"{start}\nexpected[{as_view(due['index'])}] = value"


class Script:
    def __init__(self, source_of: Callable[[Json], str], dtype_of: Callable[[str], np.dtype[Any]]) -> None:
        self.source_of, self.dtype_of = source_of, dtype_of
        self.imports = dict.fromkeys(["import faulthandler", "import sys", "import numpy as np"])
        self.blocks: list[str] = []
        self.shows_bits = False

    def define_run(self, case: Json) -> None:
        """What an earlier call has defined is not defined again, so that it keeps its state."""
        source = self.source_of(case)
        lines = source.split("\n")
        for statement in ast.parse(source).body:
            first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
            text = textwrap.dedent("\n".join(lines[first - 1 : statement.end_lineno]))
            is_definition = isinstance(statement, (ast.FunctionDef, ast.ClassDef))
            block = f"\n\n{text}\n\n" if is_definition else text
            if "__future__" in text and isinstance(statement, ast.ImportFrom):
                self.imports = {text: None, **self.imports}
            elif text not in self.imports and (block not in self.blocks or "run" in defined_by(statement)):
                self.blocks.append(block)

    def dtype_text(self, dtype: np.dtype[Any]) -> str:
        if dtype.type.__module__ != "ml_dtypes":
            return repr(dtype.name)
        self.imports["import ml_dtypes"] = None
        return f"ml_dtypes.{dtype.name}"

    def buffer_text(self, call: Json, name: str) -> str:
        dtype = self.dtype_of(call["case"]["dtype"])
        data = bytes.fromhex(call["buffer" if name == "x" else "value_buffer"])
        first = 1 if name == "x" else 1 + len(call["buffer"]) // 2 // dtype.itemsize
        end = first + len(data) // dtype.itemsize
        with np.errstate(all="ignore"):
            if np.arange(first, end).astype(dtype).tobytes() == data:
                return f"np.arange({first}, {end}).astype({self.dtype_text(dtype)})"
        self.shows_bits = True
        return f"np.frombuffer(bytearray.fromhex({data.hex()!r}), {self.dtype_text(dtype)})"

    def array_text(self, case: Json, name: str, buffer: str) -> str:
        keys, prefix = (case, "") if name == "x" else (case["args"], "value_")
        shape, view = keys[prefix + "shape"], keys.get(prefix + "view")
        if view is None or 0 in shape:
            return f"{buffer}.reshape({shape})"
        strides = [stride * self.dtype_of(case["dtype"]).itemsize for stride in view["strides"]]
        return f"np.lib.stride_tricks.as_strided({buffer}[{view['offset']}:], {shape}, {strides})"

    def inputs_text(self, call: Json, guarded: bool = False) -> str:
        case, text = call["case"], ""
        for name in arguments_of(case):
            if name == "value" and "value_index" in case["args"]:
                text += f"value = x[{as_view(case['args']['value_index'])}]\n"
                continue
            buffer = self.buffer_text(call, name)
            if guarded:
                text += f"buffers.append(guarded({buffer}, at_end))\n"
            text += f"{name} = {self.array_text(case, name, 'buffers[-1]' if guarded else buffer)}\n"
        return text

    def add_earlier_call(self, call: Json) -> None:
        try:
            self.define_run(call["case"])
        except NotImplementedError:
            return
        self.imports["import contextlib"] = None
        body = textwrap.indent(self.inputs_text(call) + call_text(call["case"]), "    ")
        self.blocks.append(f"with contextlib.suppress(Exception):  # an earlier call\n{body}")

    def check_text(self, request: Json, shape_only: bool) -> str:
        case, due = request["call"]["case"], request["due"]
        op, call = case["op"], call_text(case)
        if "error" in due:
            return EXPECT_REJECTION.format(rule=due["error"], call=call, result="x" if op == "fill" else "actual")
        if not due:
            return EXPECT_SURVIVAL.format(call=call)
        result = f"result = {call}\n    actual = np.asarray(x if result is None else result)"
        run = result if op == "assign" else f"actual = np.asarray({call})"
        if op != "fill" and (shape_only or not due.keys() & {"index", "take"}):
            run = f"actual = list({call})" if shape_only else f"{run}.shape\n    actual = list(actual)"
            return EXPECT_RESULT.format(expected=due["shape"], show="str", run=run, wrong=WRONG_SHAPE)
        wrong = WRONG_SUM if op == "gradient" else WRONG_BITS
        if "element" in due:
            self.shows_bits = True
            expected = f"np.full(x.shape, np.frombuffer(bytes.fromhex({due['element']!r}), x.dtype)[0])"
            run = "run(x)\n    actual = x"
            if due["nan"]:
                wrong = "(actual == actual).any()"
        else:
            expected = expected_text(case, due)
        self.blocks.append("\n\n" + (SHOW_BITS if self.shows_bits else SHOW) + "\n")
        return EXPECT_RESULT.format(expected=expected, show="show", run=run, wrong=wrong)

    def add_call(self, request: Json, shape_only: bool) -> None:
        call, guarded = request["call"], request["verdict"] == "out-of-bounds"
        self.define_run(call["case"])
        inputs = self.inputs_text(call, guarded)
        check = self.check_text(request, shape_only)
        if not guarded:
            self.blocks.append(inputs + check)
            return
        self.imports.update(dict.fromkeys(["import ctypes", "import mmap"]))
        keep, undo = ("kept = x.copy()\n", "x[...] = kept\n") if call["case"]["op"] in ("fill", "assign") else ("", "")
        contents = "[buffer.tobytes() for buffer in buffers]"
        body = (
            f"buffers = []\n{inputs}before = {contents}\n{keep}{check}{undo}"
            f"if {contents} != before:\n    sys.exit('it wrote to memory that is not its own')\n"
        )
        self.blocks += [f"\n\n{GUARD}\n", "for at_end in (True, False):\n" + textwrap.indent(body, "    ")]

    def text(self, request: Json, version: str, shape_only: bool) -> str:
        for call in request["earlier"]:
            self.add_earlier_call(call)
        self.add_call(request, shape_only)
        mode = request["call"]["case"].get("mode")
        heading = f"{request['verdict']} in version {version!r}" + (f", mode {mode!r}" if mode else "")
        watch = ["faulthandler.enable()", "sys.stdout.reconfigure(line_buffering=True)"]
        if request["verdict"] == "timeout":
            watch.append(f"faulthandler.dump_traceback_later({request['timeout']}, exit=True)")
        head = [f"# {heading}. The exit status is 0 once it is fixed.", *self.imports, ""]
        return joined([*head, *self.blocks[:-1], "\n".join(watch), self.blocks[-1]])


def defined_by(statement: ast.stmt) -> list[str]:
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement]
    return [getattr(target, "id", getattr(target, "name", "")) for target in targets]


def joined(blocks: list[str]) -> str:
    """Blank lines at the ends of two blocks overlap."""
    text = ""
    for block in blocks:
        text = (text.rstrip("\n") + "\n" if block.startswith("\n") else text) + block + "\n"
    return text.rstrip("\n") + "\n"
