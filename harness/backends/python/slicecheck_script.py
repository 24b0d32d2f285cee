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
    actual = run(x)
except Exception as error:
    print("actual:  ", repr(error))
else:
    print("actual:  ", repr({result}))
    sys.exit(1)
"""

EXPECT_SURVIVAL = """print("expected: a result or an error, with no crash, hang or access out of bounds")
try:
    print("actual:  ", repr(run(x)))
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
WRONG_SHAPE = "len(actual) != len(expected) or any(dim not in (None, due) for dim, due in zip(actual, expected))"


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

    def buffer_text(self, call: Json) -> str:
        dtype, data = self.dtype_of(call["case"]["dtype"]), bytes.fromhex(call["buffer"])
        count = len(data) // dtype.itemsize
        with np.errstate(all="ignore"):
            if np.arange(1, count + 1).astype(dtype).tobytes() == data:
                return f"np.arange(1, {count + 1}).astype({self.dtype_text(dtype)})"
        self.shows_bits = True
        return f"np.frombuffer(bytearray.fromhex({data.hex()!r}), {self.dtype_text(dtype)})"

    def input_text(self, call: Json, buffer: str) -> str:
        shape, view = call["case"]["shape"], call["case"].get("view")
        if view is None or not call["buffer"]:
            return f"{buffer}.reshape({shape})"
        width = self.dtype_of(call["case"]["dtype"]).itemsize
        strides = [stride * width for stride in view["strides"]]
        return f"np.lib.stride_tricks.as_strided({buffer}[{view['offset']}:], {shape}, {strides})"

    def add_earlier_call(self, call: Json) -> None:
        try:
            self.define_run(call["case"])
        except NotImplementedError:
            return
        self.imports["import contextlib"] = None
        x = self.input_text(call, self.buffer_text(call))
        self.blocks.append(f"with contextlib.suppress(Exception):  # an earlier call\n    run({x})")

    def check_text(self, request: Json, shape_only: bool) -> str:
        case, due = request["call"]["case"], request["due"]
        if "error" in due:
            return EXPECT_REJECTION.format(rule=due["error"], result="x" if case["op"] == "fill" else "actual")
        if not due:
            return EXPECT_SURVIVAL
        if case["op"] == "slice" and (shape_only or not due.keys() & {"index", "take"}):
            run = "actual = list(run(x))" if shape_only else "actual = list(np.shape(run(x)))"
            return EXPECT_RESULT.format(expected=due["shape"], show="str", run=run, wrong=WRONG_SHAPE)
        run, wrong = "actual = np.asarray(run(x))", WRONG_BITS
        if "element" in due:
            self.shows_bits = True
            expected = f"np.full(x.shape, np.frombuffer(bytes.fromhex({due['element']!r}), x.dtype)[0])"
            run = "run(x)\n    actual = x"
            if due["nan"]:
                wrong = "(actual == actual).any()"
        elif "index" in due:
            expected = f"np.array(x[{due['index']}])"
        else:
            expected = f"x.ravel()[{due['take']}].reshape({due['shape']})"
        self.blocks.append("\n\n" + (SHOW_BITS if self.shows_bits else SHOW) + "\n")
        return EXPECT_RESULT.format(expected=expected, show="show", run=run, wrong=wrong)

    def add_call(self, request: Json, shape_only: bool) -> None:
        call = request["call"]
        self.define_run(call["case"])
        buffer = self.buffer_text(call)
        check = self.check_text(request, shape_only)
        if request["verdict"] != "out-of-bounds":
            self.blocks.append(f"x = {self.input_text(call, buffer)}\n{check}")
            return
        self.imports.update(dict.fromkeys(["import ctypes", "import mmap"]))
        undo = "x[...] = kept\n" if call["case"]["op"] == "fill" else ""
        body = (
            f"buffer = guarded({buffer}, at_end)\nx = {self.input_text(call, 'buffer')}\n"
            f"before{', kept' if undo else ''} = buffer.tobytes(){', x.copy()' if undo else ''}\n{check}{undo}"
            "if buffer.tobytes() != before:\n    sys.exit('it wrote to memory that is not its own')\n"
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
