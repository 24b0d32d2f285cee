"""Carries a function to a worker, which is a fresh process of the same interpreter.

pickle sends only a function's name. This sends the code of a lambda, a closure, or a function of a script or of the
calling test, with the variables that it uses as they are now. Libraries are imported afresh.

A fork would need none of this, but would inherit the locks of a runtime's threads, and the caller's C++ library.
"""

from __future__ import annotations

import dis
import importlib
import importlib.util
import io
import marshal
import pickle
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from types import CellType, CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

from slicecheck.results import UsageError

SCRIPT = "__slicecheck_main__"  # a worker's name for the caller's __main__
MODULE_KEYS = ("__name__", "__file__", "__package__")
FUNCTION_KEYS = ("__defaults__", "__kwdefaults__", "__dict__", "__name__", "__qualname__", "__module__")
MADE_WITH_CLASS = ("__dict__", "__weakref__", "__annotate_func__")

is_loading = False


def words_of(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from words_of(constant)


def global_names(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from global_names(constant)


def has_importable_name(thing: Any) -> bool:
    found: Any = sys.modules.get(thing.__module__)
    for part in thing.__qualname__.split("."):
        found = getattr(found, part, None)
    return found is thing and thing.__module__ != "__main__"


def submodules(module: ModuleType, words: Collection[str]) -> Iterator[ModuleType]:
    """After `import a.b`, a function names only `a`."""
    for word in words:
        found = vars(module).get(word)
        if isinstance(found, ModuleType) and found.__name__ == f"{module.__name__}.{word}":
            yield found
            yield from submodules(found, words)


def load_module(name: str, file: str | None) -> ModuleType:
    """pytest can import a test's file under a name that `import` does not find."""
    if name != "__main__":
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if file is None or not f"{name}.".startswith(f"{error.name}."):
                raise
    name = SCRIPT if name == "__main__" else name
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, file) if file else None
        if spec is None or spec.loader is None:
            raise ImportError(f"{name} has no file")
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


def load_global(module: str, file: str | None, name: str) -> Any:
    return getattr(load_module(module, file), name)


class Imported:
    """Stands for a global variable that cannot be pickled, such as a session: the worker imports its module."""

    def __init__(self, names: dict[str, Any], name: str) -> None:
        self.arguments = names["__name__"], names["__file__"], name

    def __reduce__(self) -> Any:
        return load_global, self.arguments


def make_function(code: bytes, names: dict[str, Any], cells: tuple[CellType, ...] | None) -> FunctionType:
    names.setdefault("__builtins__", importlib.import_module("builtins"))
    return FunctionType(marshal.loads(code), names, closure=cells)


def make_cell() -> CellType:
    return CellType()


def make_mapping(items: dict[Any, Any]) -> Any:
    return MappingProxyType(items)


def set_attributes(thing: Any, attributes: dict[str, Any]) -> None:
    for key, value in attributes.items():
        setattr(thing, key, value)


def finish_function(function: FunctionType, state: tuple[dict[str, Any], dict[str, Any], list[ModuleType]]) -> None:
    function.__globals__.update(state[0])
    set_attributes(function, state[1])


class Packer(pickle.Pickler):
    """What may refer to itself is made empty and filled afterwards."""

    def __init__(self, file: io.BytesIO, own: Collection[str], picklable: dict[int, bool]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.own, self.picklable = own, picklable
        self.globals: dict[int, dict[str, Any]] = {}  # the functions of one module still share them

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, FunctionType):
            is_copied = thing.__module__ in self.own or not has_importable_name(thing)
            return self.function(thing) if is_copied else NotImplemented
        if type(thing) is type and not has_importable_name(thing) and thing.__module__ != "builtins":
            attributes = {key: value for key, value in vars(thing).items() if key not in MADE_WITH_CLASS}
            return type, (thing.__name__, thing.__bases__, {}), attributes, None, None, set_attributes
        if isinstance(thing, ModuleType):
            return load_module, (thing.__name__, vars(thing).get("__file__"))
        if isinstance(thing, CellType):
            with suppress(ValueError):  # it is empty
                return make_cell, (), {"cell_contents": thing.cell_contents}, None, None, set_attributes
            return make_cell, ()
        if isinstance(thing, (staticmethod, classmethod)):
            return type(thing), (thing.__func__,)
        if type(thing) is property:
            return property, (thing.fget, thing.fset, thing.fdel)
        if isinstance(thing, MappingProxyType):
            return make_mapping, (dict(thing),)
        return NotImplemented

    def function(self, function: FunctionType) -> Any:
        names, code = function.__globals__, function.__code__
        shared = self.globals.setdefault(id(names), {key: names[key] for key in MODULE_KEYS if key in names})
        used = {name: self.variable(names, name) for name in global_names(code) if name in names}
        held = list(used.values())
        for cell in function.__closure__ or ():
            with suppress(ValueError):
                held.append(cell.cell_contents)
        words = set(words_of(code))
        imports = [found for value in held if isinstance(value, ModuleType) for found in submodules(value, words)]
        state = used, {key: getattr(function, key) for key in FUNCTION_KEYS}, imports
        return make_function, (marshal.dumps(code), shared, function.__closure__), state, None, None, finish_function

    def variable(self, names: dict[str, Any], name: str) -> Any:
        value = names[name]
        if id(value) not in self.picklable:
            self.picklable[id(value)] = True  # for what refers back to it
            try:
                Packer(io.BytesIO(), self.own, self.picklable).dump(value)
            except Exception:
                self.picklable[id(value)] = False
        return value if self.picklable[id(value)] or "__file__" not in names else Imported(names, name)


class Unpacker(pickle.Unpickler):
    def __init__(self, file: io.BufferedReader, files: dict[str, str | None]) -> None:
        super().__init__(file)
        self.files = files

    def find_class(self, module: str, name: str) -> Any:
        if module in self.files:
            module = load_module(module, self.files[module]).__name__
        return super().find_class(module, name)


def pack(thing: Any, callers: list[str]) -> bytes:
    """`callers` names the modules whose functions are copied even where they could be imported."""
    own = {name: getattr(sys.modules.get(name), "__file__", None) for name in (*callers, "__main__")}
    file = io.BytesIO()
    pickle.dump(own, file)
    try:
        Packer(file, own, {}).dump(thing)
    except Exception as error:
        raise UsageError(
            f"the function runs in another process, and holds something that cannot be sent there ({error}). "
            "Make that inside the function, or at the top of its module"
        ) from error
    return file.getvalue()


def unpack(path: str) -> Any:
    global is_loading
    is_loading = True
    try:
        with open(path, "rb") as file:
            return Unpacker(file, pickle.load(file)).load()
    finally:
        is_loading = False
