"""Runs a Python backend as a slicecheck worker: adapter.py FILE.

It needs Python 3.9 or later, and NumPy. python_bridge.cpp is its other half.
"""

from __future__ import annotations

import bdb
import contextlib
import ctypes
import gc
import importlib.util
import json
import os
import signal
import struct
import sys
import traceback
import warnings
from typing import Any, Callable, NoReturn

if importlib.util.find_spec("numpy") is None:
    sys.exit(f"{sys.executable} has no NumPy; --python names another interpreter")

FOLDER = os.path.dirname(os.path.abspath(__file__))

# The bridge comes before NumPy, which might otherwise bring in a C++ runtime that is too old for it.
bridge = ctypes.PyDLL(os.path.join(FOLDER, "bridge.so"))
bridge.slicecheck_output.restype = ctypes.c_void_p

import numpy as np  # noqa: E402
from slicecheck_loading import file_of, functions_of, import_backend, import_path, is_fork_safe  # noqa: E402

Array = np.ndarray[Any, Any]
Call = tuple[dict[str, Any], list[Any]]  # a case, and the arrays that its function takes

DONE, REJECTED, UNSUPPORTED, SHAPE_ONLY, NOT_JUDGED = 0, 1, 2, 6, 7

# In the order of slicecheck_dtype.
NUMPY_DTYPES = (
    *("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float16"),
    *(None, "float32", "float64", None, "complex64", "complex128"),
)
# For the others: the name in ml_dtypes, and the type that carries the bits where that is not to be had.
OTHER_DTYPES = {
    "bfloat16": ("bfloat16", "uint16"),
    "complex32": ("", "uint32"),
    "float8_e4m3fn": ("float8_e4m3fn", "uint8"),
    "float8_e5m2": ("float8_e5m2", "uint8"),
    "float8_e8m0": ("float8_e8m0fnu", "uint8"),
    "hifloat8": ("", "uint8"),
}
CODES = {np.dtype(name): code for code, name in enumerate(NUMPY_DTYPES) if name}
SAME_DTYPE = -1
MOST_FRAMES = 16
UNKNOWN_SIDE = -(1 << 63)
DECODE = json.JSONDecoder().raw_decode  # half the cost of json.loads

# One buffer over all of memory, so that an array at any address is only an offset into it.
ORIGIN = 4096
MEMORY: Any = (ctypes.c_char * (1 << 62)).from_address(ORIGIN)


class Tensor(ctypes.Structure):
    """DLTensor, as far as it is needed."""

    _fields_ = [
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("dtype", ctypes.c_uint32),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
    ]

    def array(self, dtype: np.dtype[Any]) -> Array:
        strides = [stride * dtype.itemsize for stride in self.strides[: self.ndim]]
        return np.ndarray(self.shape[: self.ndim], dtype, MEMORY, self.data - ORIGIN, strides)


def say(text: str) -> None:
    bridge.slicecheck_say(text.encode(errors="replace"))


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def stack_text(frames: traceback.StackSummary) -> str:
    own = [frame for frame in reversed(frames) if frame.filename != __file__]
    if len(own) > MOST_FRAMES:  # the backend's own are the outermost
        own = own[: MOST_FRAMES // 2] + own[-MOST_FRAMES // 2 :]
    return "\n".join(f"{frame.filename}:{frame.lineno} in {frame.name}: {frame.line}"[:240] for frame in own)


def traceback_of(error: BaseException) -> str:
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    text = stack_text(traceback.extract_tb(error.__traceback__))
    if cause is None:
        return text
    return f"{text}\nafter {describe(cause).splitlines()[0]}\n{stack_text(traceback.extract_tb(cause.__traceback__))}"


def refuse_breakpoint(*_: Any, **__: Any) -> NoReturn:
    raise bdb.BdbQuit


def bytes_of(arrays: list[Any]) -> list[bytes]:
    return [array.tobytes() for array in arrays]


def end_process(error: BaseException) -> NoReturn:
    """ctypes would swallow what leaves a callback, so this ends the process as the interpreter would."""
    code = error.code if isinstance(error, SystemExit) else describe(error)
    if not isinstance(code, int) and code is not None:
        print(code, file=sys.__stderr__, flush=True)
    if isinstance(error, KeyboardInterrupt):
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    os._exit(code if isinstance(code, int) else int(code is not None))


class Dtypes(dict[str, "np.dtype[Any]"]):
    def __missing__(self, name: str) -> np.dtype[Any]:
        extended, bits = OTHER_DTYPES.get(name, ("", name))
        library = importlib.import_module("ml_dtypes") if extended and importlib.util.find_spec("ml_dtypes") else None
        self[name] = np.dtype(getattr(library, extended, bits))
        return self[name]


class Backend:
    def __init__(self, path: str) -> None:
        self.path = path
        self.declarations = self.version = ""
        self.source_of: Callable[[dict[str, Any]], str] | None = None
        self.shape_modes: set[str] = set()
        self.functions: dict[str, Callable[..., Any]] = {}
        self.modes: list[str] = []
        self.dtypes = Dtypes()
        self.run_together: Callable[[list[Call]], list[Any]] | None = None
        self.gathered: list[tuple[tuple[bytes, int], Call]] = []
        self.answers: dict[tuple[bytes, int], tuple[list[bytes], Any]] = {}  # by case and mode, each with its inputs

    def load(self) -> None:
        say(self.declarations or self.read_declarations())

    def read_declarations(self) -> str:
        path = self.path
        try:
            names = import_backend(path)
            self.functions = functions_of(names)
            self.run_together = names.get("run_batch")
            self.modes = list(names.get("MODES", ()))
            self.shape_modes = set(names.get("SHAPE_MODES", ()))
            self.source_of = names.get("reproducer")
            self.version = str(names.get("VERSION", f"Python {sys.version.split()[0]}, NumPy {np.__version__}"))
            own_keys = {op: f"{op.upper()}_DIALECTS" for op in self.functions}
            dialect_keys = {op: "DIALECTS" if names.get(key) is None else key for op, key in own_keys.items()}
            declarations = {
                "reproducer": callable(self.source_of),
                "batches": callable(self.run_together),
                "COMPILES": bool(names.get("COMPILES")),
                "dialect_keys": dialect_keys,
                **{key: names.get(key) for key in ("DIALECTS", *dialect_keys.values())},
                "DTYPES": names.get("DTYPES", [name for name in NUMPY_DTYPES if name]),
                "MODES": names.get("MODES", []),
                "LIMITS": names.get("LIMITS", {}),
                "MODE_LIMITS": names.get("MODE_LIMITS"),
                "VERSION": self.version,
            }
            return json.dumps(declarations, default=plain)
        except BaseException as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
            where = f"{os.path.basename(path)}:{lines[-1]}: " if lines else ""
            hint = f" (in {sys.executable}; --python names another)" if isinstance(error, ImportError) else ""
            return json.dumps({"error": where + describe(error) + hint})

    def write_script(self, text: bytes) -> None:
        try:
            request = json.loads(text)
            for call in [*request["earlier"], request["call"]] if self.modes else []:
                call["case"]["mode"] = self.modes[call["mode"]]
            script = import_path("slicecheck_script", os.path.join(FOLDER, "slicecheck_script.py"))["Script"]
            shape_only = request["call"]["case"].get("mode") in self.shape_modes
            say(
                json.dumps(
                    {"text": script(self.source_of, self.dtypes.__getitem__).text(request, self.version, shape_only)}
                )
            )
        except Exception as error:
            say(json.dumps({"why_not": describe(error)}))

    def call_of(self, text: bytes, address: int, buffer_elements: int, mode: int, value: int | None) -> Call:
        """Raises ValueError for a shape that NumPy lacks."""
        case = DECODE(text.decode())[0]
        if self.modes:
            case["mode"] = self.modes[mode]
        op, dtype = case["op"], self.dtypes[case["dtype"]]
        arrays: list[Array | None] = []
        if op != "gradient":
            arrays.append(array_of(case, np.ndarray(buffer_elements, dtype, MEMORY, address - ORIGIN)))
        if op in ("assign", "gradient"):
            arrays.append(Tensor.from_address(value).array(dtype) if value else None)
        return case, arrays

    def gather(self, text: bytes, address: int, buffer_elements: int, mode: int, value: int | None) -> int:
        with contextlib.suppress(ValueError):
            self.gathered.append(((text, mode), self.call_of(text, address, buffer_elements, mode, value)))
        return DONE

    def run_batch(self) -> None:
        """Whatever goes wrong here, the calls are made singly, and judged then."""
        gathered, self.gathered = self.gathered, []
        if not gathered or self.run_together is None:
            return self.answers.clear()
        before = [bytes_of(arrays) for _, (_, arrays) in gathered]
        try:
            results = list(self.run_together([call for _, call in gathered]))
            if len(results) != len(gathered) or before != [bytes_of(arrays) for _, (_, arrays) in gathered]:
                raise ValueError("run_batch must give a result for each call, and change no input")
            for (key, _), inputs, result in zip(gathered, before, results):
                if result is not None:  # a copy, since the inputs' memory is used again
                    self.answers[key] = inputs, np.array(result) if hasattr(result, "__array__") else result
        except Exception:
            traceback.print_exc()
        except BaseException as error:
            end_process(error)

    def run(self, text: bytes, address: int, buffer_elements: int, mode: int, value: int | None) -> int:
        try:
            try:
                case, arrays = self.call_of(text, address, buffer_elements, mode, value)
            except ValueError:
                say("NumPy cannot make an array of this shape")
                return UNSUPPORTED
            op, dtype = case["op"], self.dtypes[case["dtype"]]
            try:
                inputs, result = self.answers.pop((text, mode), (None, None))
                if inputs is None or inputs != bytes_of(arrays):
                    result = self.functions[op](case, *arrays)
            except bdb.BdbQuit:
                say("it stopped at a breakpoint, which needs replay --in-process")
                return NOT_JUDGED
            except NotImplementedError as error:
                say(str(error) or "it raised NotImplementedError")
                return UNSUPPORTED
            except Exception as error:
                say(
                    describe(error).replace("\f", " ")
                    + ("\f" + traceback_of(error) if bridge.slicecheck_wants_stack() else "")
                )
                # Not NumPy's subclass of MemoryError: no case is large enough to explain that, so the kernel is wrong.
                out_of_memory = type(error) is MemoryError or type(error).__name__ == "OutOfMemoryError"
                return NOT_JUDGED if out_of_memory else REJECTED
            if op == "fill" or (op == "assign" and (result is None or result is arrays[0])):
                return DONE
            if case.get("mode") in self.shape_modes:
                deliver_shape(result)
                return SHAPE_ONLY
            deliver(result, dtype)
            return DONE
        except BaseException as error:
            end_process(error)


def plain(value: Any) -> Any:
    """What JSON lacks and a declaration may hold: sets, and NumPy's types and numbers."""
    if isinstance(value, np.generic):
        return value.item()
    return np.dtype(value).name if isinstance(value, (type, np.dtype)) else list(value)


def array_of(case: dict[str, Any], buffer: Array) -> Array:
    view = case.get("view")
    if view is None or not buffer.size:
        return buffer.reshape(case["shape"])
    width = buffer.itemsize
    return np.ndarray(case["shape"], buffer.dtype, buffer, view["offset"] * width, [n * width for n in view["strides"]])


def deliver(result: Any, dtype: np.dtype[Any]) -> None:
    """Copies the result into the harness's output, or says why it is none."""
    if type(result) is not np.ndarray:
        if not hasattr(result, "__array__"):
            return say(f"it returned {'None' if result is None else 'a ' + type(result).__name__}, and not an array")
        try:
            result = np.asarray(result)
        except Exception as error:
            return say(f"what it returned cannot become an array: {describe(error)}")
    code = SAME_DTYPE if result.dtype == dtype else CODES.get(result.dtype)
    if code is None:
        return say(f"it returned an array of {result.dtype}, and not of {dtype}")
    address = bridge.slicecheck_output(code, result.ndim, struct.pack(f"{result.ndim}q", *result.shape))
    if address and result.size:
        np.ndarray(result.shape, result.dtype, MEMORY, address - ORIGIN)[...] = result


def deliver_shape(shape: Any) -> None:
    try:
        dims = [UNKNOWN_SIDE if dim is None else dim for dim in shape]
        bridge.slicecheck_output(SAME_DTYPE, len(dims), struct.pack(f"{len(dims)}q", *dims))
    except (TypeError, struct.error):
        say(f"it returned {shape!r}, and not a shape")


def fork() -> int:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # NumPy's BLAS handles a fork, and FORK_SAFE vouches for any other threads
        return os.fork()


def main() -> None:
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    if "SLICECHECK_IN_PROCESS" not in os.environ:
        sys.breakpointhook = refuse_breakpoint
    backend = Backend(file_of(sys.argv[1]))
    if is_fork_safe(backend.path):
        backend.declarations = backend.read_declarations()
    gc.freeze()  # so that a collection in a worker does not copy every page of the helper
    callback, integer = ctypes.PYFUNCTYPE, ctypes.c_int
    takes_call = callback(integer, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int64, integer, ctypes.c_void_p)
    bridge.slicecheck_serve(
        callback(integer)(fork),
        callback(None)(backend.load),
        takes_call(backend.run),
        takes_call(backend.gather),
        callback(None)(backend.run_batch),
        callback(None, ctypes.c_char_p)(backend.write_script),
        callback(None)(lambda: say(stack_text(traceback.extract_stack()))),
    )


main()
