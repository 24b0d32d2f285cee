"""Finds and imports a backend, which is a file or a module's name."""

from __future__ import annotations

import importlib
import importlib.machinery
import importlib.util
import os
import re
import sys
from typing import Any, Callable

FOLDER = os.path.dirname(os.path.abspath(__file__))
OPS = ("slice", "fill", "assign", "gradient", "chain")


def import_path(name: str, path: str) -> dict[str, Any]:
    loader = importlib.machinery.SourceFileLoader(name, path)
    spec = importlib.machinery.ModuleSpec(name, loader, origin=path)
    spec.has_location = True
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return vars(module)


def has_line(path: str, pattern: bytes) -> bool:
    try:
        with open(path, "rb") as file:
            return re.search(pattern, file.read(), re.MULTILINE) is not None
    except OSError:
        return False


def is_fork_safe(path: str) -> bool:
    """This has to be known without running the file."""
    return has_line(path, rb"^FORK_SAFE *= *True\b")


def file_of(typed: str) -> str:
    """A name that is no file, and could be a module's, is looked for from its folder and in the environment."""
    folder, name = os.path.split(typed)
    if os.path.exists(typed) or name.endswith(".py") or not all(part.isidentifier() for part in name.split(".")):
        return typed
    spec, places = None, [folder, *sys.path]
    for part in name.split("."):  # importlib.util.find_spec would run the packages above it
        spec = importlib.machinery.PathFinder.find_spec(part, places)
        places = list(spec.submodule_search_locations or []) if spec else []
    return spec.origin if spec and spec.origin else typed


def import_backend(path: str) -> dict[str, Any]:
    """As a script would be run: its folder is on the path, and nothing is written beside it.

    A file with a relative import is its package's module instead.
    """
    root = os.path.dirname(path)
    packages: list[str] = []
    while os.path.exists(os.path.join(root, "__init__.py")) and os.path.basename(root).isidentifier():
        root, package = os.path.split(root)
        packages.insert(0, package)
    sys.path[0] = os.path.dirname(path)
    sys.path += [root, FOLDER]
    sys.argv = [path]
    # The runtimes' packages are compiled as they are first imported.
    sys.dont_write_bytecode = sys.path[0] != os.path.join(FOLDER, "runtimes")
    stem, ending = os.path.splitext(os.path.basename(path))
    if not packages or ending != ".py" or not stem.isidentifier() or not has_line(path, rb"^\s*from +\."):
        return import_path("slicecheck_backend", path)
    # Its folder comes last, where the package's own types.py or json.py hides nothing.
    sys.path.append(sys.path[0])
    sys.path[0] = root
    return vars(importlib.import_module(".".join(packages if stem == "__init__" else [*packages, stem])))


def functions_of(names: dict[str, Any]) -> dict[str, Callable[..., Any]]:
    def is_own(function: Any) -> bool:
        """A file may have imported itertools.chain or numpy.gradient."""
        package = str(getattr(function, "__module__", "")).split(".")[0]
        return callable(function) and package not in ("itertools", "numpy")

    return {op: names[name] for op in OPS for name in (f"run_{op}", op) if is_own(names.get(name))}
