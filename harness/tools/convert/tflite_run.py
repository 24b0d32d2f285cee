"""Runs a TFLite model once, to see the shapes and parameters that its file leaves to run time.

The run has a process of its own, with limits on time and memory, since a model can crash or hang the interpreter.
"""

from __future__ import annotations

import contextlib
import importlib
import math
import os
import pickle
import re
import resource
import signal
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from tflite_file import MOST_ELEMENTS, Array, Graph

litert = importlib.import_module("ai_edge_litert.interpreter")

MOST_SECONDS, MOST_BYTES, MOST_INPUT_ELEMENTS = 20, 4 << 30, 1 << 24
Place = tuple[int, int]  # of a tensor: its graph, and its position there


@dataclass
class Run:
    shapes: dict[Place, list[int]] = field(default_factory=dict)
    values: dict[Place, Array] = field(default_factory=dict)
    error: str = ""
    failed_node: int = -1
    hopeless: bool = False  # it would fail at any input shape


def entry_graphs(graphs: list[Graph]) -> list[int]:
    return [number for number, graph in enumerate(graphs) if number == 0 or graph.signature is not None]


def invoke(interpreter: Any, graphs: list[Graph], shapes: dict[Place, list[int]], element: int) -> None:
    for number in entry_graphs(graphs):
        graph = graphs[number]
        dtypes = {index: graph.tensors[index].dtype.replace("string", "bytes") for index in graph.inputs}
        inputs = {index: np.full(shapes[number, index], element, dtype) for index, dtype in dtypes.items()}
        if number > 0 and graph.input_keys is not None:
            runner = interpreter.get_signature_runner(graph.signature)
            runner(**{key: inputs[index] for index, key in graph.input_keys.items()})
            continue
        for index, array in inputs.items():
            interpreter.resize_tensor_input(index, array.shape)
        interpreter.allocate_tensors()
        for index, array in inputs.items():
            interpreter.set_tensor(index, array)
        interpreter.invoke()


def graphs_that_ran(interpreter: Any, graphs: list[Graph]) -> list[int]:
    """The tensors of any other hold no values. Those of a loop's body hold the last turn's."""
    ran = entry_graphs(graphs)
    for number in ran:
        for node in graphs[number].nodes:
            keys = {"WHILE": ["cond", "body"], "CALL_ONCE": ["init"]}.get(node.operator, [])
            if node.operator == "IF":
                keys = ["then" if interpreter.get_tensor(node.inputs[0], number).all() else "else"]
            ran += {node.options[f"{key}SubgraphIndex"] for key in keys} - set(ran)
    return ran


def observe(path: str, graphs: list[Graph], shapes: dict[Place, list[int]], wanted: set[Place], element: int) -> Run:
    interpreter = None
    try:
        interpreter = litert.Interpreter(
            model_path=path,
            experimental_op_resolver_type=litert.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
            experimental_preserve_all_tensors=True,
        )
        invoke(interpreter, graphs, shapes, element)
        ran = graphs_that_ran(interpreter, graphs)
    except Exception as error:
        message = " ".join(str(error).split()) or type(error).__name__
        nodes = re.findall(r"Node number (\d+)", message)
        lacking = interpreter is None or re.search("unresolved custom op|Select TensorFlow op", message) is not None
        cause = message.partition(" Make sure")[0].partition(" See instructions")[0][:200]
        return Run(error=cause, failed_node=int(nodes[-1]) if nodes else -1, hopeless=lacking)
    run = Run()
    for number in ran:
        for details in interpreter.get_tensor_details(number):
            if (place := (number, int(details["index"]))) not in wanted:
                continue
            shape = run.shapes[place] = [int(size) for size in details["shape"]]
            # A loop has by now replaced its body's inputs with those of a turn that never came.
            stale = number not in entry_graphs(graphs) and place[1] in graphs[number].inputs
            if math.prod(shape) <= MOST_ELEMENTS and not stale:
                with contextlib.suppress(ValueError):  # it has no data
                    run.values[place] = interpreter.get_tensor(place[1], number)
    return run


def run_model(path: str, graphs: list[Graph], shapes: dict[Place, list[int]], wanted: set[Place]) -> Run:
    """Runs it on inputs of the given shapes, which hold ones or, if it refuses those, zeros."""
    if any(math.prod(shape) > MOST_INPUT_ELEMENTS for shape in shapes.values()):
        return Run(error=f"an input has more than {MOST_INPUT_ELEMENTS} elements, the limit")
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            for stream in (0, 1, 2):
                os.dup2(os.open(os.devnull, os.O_RDWR), stream)
            signal.alarm(MOST_SECONDS)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            with contextlib.suppress(ValueError):  # a lower limit is in force
                resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
            run = observe(path, graphs, shapes, wanted, 1)
            if "failed to invoke" in run.error:
                run = observe(path, graphs, shapes, wanted, 0)
            with open(writing, "wb") as pipe:
                pickle.dump(run, pipe)
            os._exit(0)
        finally:
            os._exit(1)
    os.close(writing)
    with open(reading, "rb") as answers:
        answer = answers.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == -signal.SIGALRM:
        return Run(error=f"it takes more than {MOST_SECONDS} s, the limit", hopeless=True)
    return pickle.loads(answer) if status == 0 else Run(error="the interpreter crashes")
