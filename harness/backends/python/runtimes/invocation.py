"""What a runtime's backend does with a case, as one object that both runs and prints as source.

So a reproducer cannot drift from what was run. A backend is written like this:

    FORK_SAFE = True
    MODES = ["constant", "shape-inference"]
    SHAPE_MODES = ["shape-inference"]

    def constant(x: Array, starts: Array, ends: Array) -> Any:
        ...  # only the runtime's own API

    def invocation(case: Case) -> Invocation:
        ...  # raise NotImplementedError here for a documented limit
        return Invocation(constant, starts=np.array(case["args"]["starts"]), ends=...)

    def slice(case: Case, x: Array) -> Any:
        return invocation(case)(x)

    def reproducer(case: Case) -> str:
        return invocation(case).source()

The source holds the function and every global name that it uses, from any file of this folder or of the slicecheck
package: a function or a class with its decorators and docstring, a variable as the statement that assigns it, anything
else as its import. Comments and annotations are left out. An argument is a literal, an array, or such a function. A
file's statements that stand before an import and set `os.environ[...]` or `sys.modules[...]` come along too.
"""

from __future__ import annotations

import ast
import functools
import importlib
import inspect
import os
from typing import Any, Callable

import numpy as np

Array = np.ndarray[Any, Any]
Case = dict[str, Any]

FOLDER = os.path.dirname(os.path.abspath(__file__))


class Invocation:
    """function(*arrays, **arguments), for arrays that come later: x, x and a value, or a gradient's value."""

    def __init__(self, function: Callable[..., Any], /, **arguments: Any) -> None:
        self.function, self.arguments = function, arguments

    def __call__(self, *arrays: Array) -> Any:
        return self.function(*arrays, **self.arguments)

    def source(self) -> str:
        """Python that defines run(*arrays)."""
        excerpt = Excerpt()
        function = excerpt.literal(self.function)
        arguments = "".join(f", {name}={excerpt.literal(value)}" for name, value in self.arguments.items())
        run = f"def run(*arrays):\n    return {function}(*arrays{arguments})\n"
        return "\n".join([*excerpt.preamble, *excerpt.imports, *excerpt.definitions, run])


class WithoutAnnotations(ast.NodeTransformer):
    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return ast.Assign([node.target], node.value, lineno=node.lineno) if node.value else None


@functools.cache
def statements_of(path: str) -> list[ast.stmt]:
    with open(path, encoding="utf-8") as file:
        body: list[ast.stmt] = WithoutAnnotations().visit(ast.parse(file.read())).body
    return body


def own_source(module: str) -> str | None:
    """The file of a module of this folder, or of the slicecheck package, which a reproducer does without."""
    if module.partition(".")[0] == "slicecheck":
        return importlib.import_module(module).__file__
    sibling = os.path.join(FOLDER, f"{module}.py")
    return sibling if os.path.exists(sibling) else None


def names_in(node: ast.AST, context: type) -> list[str]:
    return [name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, context)]


def free_names(statement: ast.stmt) -> list[str]:
    bound = {*names_in(statement, ast.Store), *(node.arg for node in ast.walk(statement) if isinstance(node, ast.arg))}
    return [name for name in names_in(statement, ast.Load) if name not in bound]


class Excerpt:
    """The top-level statements that some names need, each after those that it needs. The dicts are ordered sets."""

    def __init__(self) -> None:
        self.preamble: dict[str, None] = {}
        self.imports: dict[str, None] = {}
        self.definitions: dict[str, None] = {}
        self.taken: set[tuple[str, str]] = set()

    def literal(self, value: Any) -> str:
        if isinstance(value, (np.ndarray, np.generic)):
            self.imports["import numpy as np"] = None
            if value.dtype.type.__module__ == "ml_dtypes":
                self.imports["import ml_dtypes"] = None
            return f"np.array({self.literal(value.tolist())}, {value.dtype.name!r})"
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key!r}: {self.literal(item)}" for key, item in value.items()) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(map(self.literal, value)) + "]"
        if isinstance(value, tuple):
            return "(" + ", ".join(map(self.literal, value)) + ("," if len(value) == 1 else "") + ")"
        if isinstance(value, complex):
            return f"complex({self.literal(value.real)}, {self.literal(value.imag)})"
        if callable(value):
            self.take(inspect.unwrap(value).__code__.co_filename, value.__name__)
            return str(value.__name__)
        return f"float('{value}')" if isinstance(value, float) and not np.isfinite(value) else repr(value)

    def take(self, path: str, name: str) -> None:
        if (path, name) in self.taken:
            return
        self.taken.add((path, name))
        for statement in statements_of(path):
            if isinstance(statement, (ast.Import, ast.ImportFrom)):
                self.take_import(path, name, statement)
            elif getattr(statement, "name", None) == name or (
                isinstance(statement, ast.Assign) and name in names_in(statement, ast.Store)
            ):
                for needed in free_names(statement):
                    self.take(path, needed)
                self.definitions[ast.unparse(statement)] = None

    def take_import(self, path: str, name: str, statement: ast.Import | ast.ImportFrom) -> None:
        for alias in statement.names:
            if (alias.asname or alias.name.partition(".")[0]) != name:
                continue
            self.take_settings(path, statement)
            if isinstance(statement, ast.Import):
                self.imports[ast.unparse(ast.Import([alias]))] = None
            elif (own := own_source(str(statement.module))) is not None:
                self.take(own, alias.name)
            else:
                self.imports[ast.unparse(ast.ImportFrom(statement.module, [alias], 0))] = None

    def take_settings(self, path: str, before: ast.stmt) -> None:
        for statement in statements_of(path):
            if statement.lineno < before.lineno and (text := ast.unparse(statement)).startswith(("os.", "sys.")):
                self.preamble[f"import {text.partition('.')[0]}"] = self.preamble[text] = None
