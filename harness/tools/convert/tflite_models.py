"""Makes a case of each slice, fill and slice update in a TFLite model."""

from __future__ import annotations

import math

import ml_dtypes  # noqa: F401  (gives NumPy the names bfloat16 and float8_*)
import numpy as np
from imported import Imported, Skip, box_bounds, exact_fill, source_name
from model_sizes import Dimension, Sizes, SizeSearch, Trial
from script import Message
from tflite_file import Array, Graph, Node, Tensor, load
from tflite_run import Place, Run, entry_graphs, run_model

MASKS = {
    "beginMask": "begin_mask",
    "endMask": "end_mask",
    "ellipsisMask": "ellipsis_mask",
    "newAxisMask": "new_axis_mask",
    "shrinkAxisMask": "shrink_axis_mask",
}
NO_CASE_DTYPES = ("string", "resource", "variant", "int2", "int4", "uint4", "unknown")
# A run counts as this many nodes of the search's work, since even a failed one starts a process.
WORK_OF_A_RUN = 500


class Unknown(Skip):
    """The file does not say, and no run has shown it."""


class Site:
    """A node that may make a case. What the file fixes comes from the file, and the rest from `run`."""

    def __init__(self, number: int, graph: Graph, position: int) -> None:
        self.number, self.graph, self.position, self.node = number, graph, position, graph.nodes[position]
        self.run, self.note = Run(), ""

    @property
    def label(self) -> str:
        named = self.graph.tensors[self.node.outputs[0]].name if self.node.outputs else ""
        return named or f"subgraph {self.number} node {self.position}"

    def places(self) -> list[Place]:
        return [(self.number, index) for index in self.node.inputs + self.node.outputs]

    def input(self, position: int) -> tuple[Tensor, Place]:
        if position >= len(self.node.inputs) or (index := self.node.inputs[position]) < 0 or not self.node.outputs:
            raise Skip("it lacks an input or its output")
        return self.graph.tensors[index], (self.number, index)

    def unknown(self, what: str) -> Unknown:
        cause = f"LiteRT cannot run the model: {self.run.error}" if self.run.error else "a run did not show it"
        return Unknown(f"{what} is known only at run time, and {cause}")

    def dtype(self, position: int) -> str:
        if (dtype := self.input(position)[0].dtype) in NO_CASE_DTYPES:
            raise Skip(f"no case has its dtype, {dtype}")
        return dtype

    def shape(self, position: int) -> list[int]:
        tensor, place = self.input(position)
        if (shape := self.run.shapes.get(place, tensor.shape)) is not None:
            return shape
        if tensor.open_axes == [0] and len(tensor.stored_shape) > 1 and self.run.shapes:
            self.note = "No run showed the first dimension, so it has the file's placeholder."
            return tensor.stored_shape
        raise self.unknown("its input's shape")

    def value(self, position: int, name: str) -> Array:
        tensor, place = self.input(position)
        dtype = np.dtype(self.dtype(position))
        if tensor.data is not None:
            if len(tensor.data) % dtype.itemsize:
                raise Skip(f"the constant for its {name} is damaged")
            return np.frombuffer(tensor.data, dtype)
        if tensor.shape is not None and 0 in tensor.shape:
            return np.zeros(0, dtype)
        if place not in self.run.values:
            raise self.unknown(f"its {name}")
        self.note = "The model computes its parameters; these are from one run on constant inputs."
        return self.run.values[place].reshape(-1)

    def integers(self, position: int, name: str) -> list[int]:
        if (value := self.value(position, name)).dtype.kind != "i":
            raise Skip(f"its {name} is {value.dtype}, and not a list of integers")
        return [int(number) for number in value]

    def sliced(self, args: Message) -> Message:
        case = {"op": "slice", "dialect": "tf", "dtype": self.dtype(0), "shape": self.shape(0)}
        args["index_dtype"] = "int64" if self.dtype(1) == "int64" else "int32"
        output = self.node.outputs[0]
        shape = self.run.shapes.get((self.number, output))
        # The converter's shape is TensorFlow's own answer, so it comes before the interpreter's.
        if (stated := self.graph.tensors[output].shape) is not None and self.input(0)[0].shape == case["shape"]:
            shape = stated
        return {**case, "args": args, "expect": None if shape is None else {"shape": shape}}

    def strided_slice(self) -> Message:
        args: Message = {key: self.integers(i, key) for i, key in enumerate(("begin", "end", "strides"), 1)}
        args.update({key: self.node.options[name] for name, key in MASKS.items() if self.node.options.get(name)})
        if self.node.options.get("offset"):
            args["end"] = absolute_ends(self.shape(0), args)
        return self.sliced(args)

    def slice(self) -> Message:
        return self.sliced(box_bounds(self.shape(0), self.integers(1, "begin"), self.integers(2, "size")))

    def fill(self) -> Message:
        if (value := self.value(1, "value")).size != 1:
            raise Skip("its value is not one element")
        return exact_fill(self.dtype(1), self.integers(0, "shape"), value.item(), value.tobytes())

    def zeros_like(self) -> Message:
        zero = np.zeros(1, self.dtype(0))
        return exact_fill(self.dtype(0), self.shape(0), zero.item(), zero.tobytes())

    def dynamic_update_slice(self) -> Message:
        case = {"op": "assign", "dialect": "stablehlo", "dtype": self.dtype(0), "shape": self.shape(0)}
        return {**case, "args": {"start_indices": self.integers(2, "start"), "value_shape": self.shape(1)}}

    def case(self, run: Run) -> Message:
        self.run, self.note = run, ""
        if self.node.operator not in READERS:
            raise Skip(f"import does not read the operator {self.node.operator}")
        return {**READERS[self.node.operator](self), "id": self.label, "note": self.note or None}


READERS = {
    "STRIDED_SLICE": Site.strided_slice,
    "SLICE": Site.slice,
    "FILL": Site.fill,
    "ZEROS_LIKE": Site.zeros_like,
    "DYNAMIC_UPDATE_SLICE": Site.dynamic_update_slice,
}


def is_site(node: Node) -> bool:
    """Other slices, such as FlexStridedSlice, are named as skipped."""
    return node.operator in READERS or "slice" in node.operator.lower() or node.operator == "FlexFill"


def absolute_ends(shape: list[int], args: Message) -> list[int]:
    """With the option `offset`, each end counts from its start, once that is wrapped and clamped."""
    if "ellipsis_mask" in args or "new_axis_mask" in args or len(args["end"]) > len(shape):
        raise Skip("its ends are offsets, and its entries are not one to an axis")
    ends = []
    for axis, (length, begin, end, stride) in enumerate(zip(shape, args["begin"], args["end"], args["strides"])):
        masked = args.get("begin_mask", 0) >> axis & 1
        ends.append(end + slice(None if masked else begin, None, stride or 1).indices(length)[0])
    return ends


class Reader:
    def __init__(self, path: str) -> None:
        self.path, self.graphs = path, load(path)
        self.sites = [
            Site(number, graph, position)
            for number, graph in enumerate(self.graphs)
            for position, node in enumerate(graph.nodes)
            if is_site(node)
        ]
        self.inputs = {
            (number, index): self.graphs[number].tensors[index]
            for number in entry_graphs(self.graphs)
            for index in self.graphs[number].inputs
        }
        self.runs: dict[tuple[int, ...], Run] = {}

    def dimensions(self) -> list[Dimension]:
        return [
            Dimension(f"{tensor.name}:{axis}", axis == 0 and len(tensor.stored_shape) > 1)
            for tensor in self.inputs.values()
            for axis in tensor.open_axes
        ]

    def needs_run(self) -> bool:
        for site in self.sites:
            try:
                site.case(Run())
            except Unknown:
                return True
            except Skip:
                continue
        return False

    def try_sizes(self, sizes: Sizes) -> Trial:
        shapes = {
            place: [sizes.get(f"{tensor.name}:{axis}", size) for axis, size in enumerate(tensor.stored_shape)]
            for place, tensor in self.inputs.items()
        }
        wanted = {place for site in self.sites for place in site.places()}
        run = run_model(self.path, self.graphs, shapes, wanted) if self.needs_run() else Run()
        run.shapes.update(shapes)
        self.runs[tuple(sizes.values())] = run
        if not run.error:
            outputs = [run.shapes.get(site.places()[-1], []) for site in self.sites if site.node.outputs]
            return Trial(WORK_OF_A_RUN, empties=sum(math.prod(shape) == 0 for shape in outputs))
        graph = self.graphs[0]
        failed = graph.nodes[run.failed_node].inputs if 0 <= run.failed_node < len(graph.nodes) else []
        hints = [size for index in failed for size in graph.tensors[index].stored_shape]
        return Trial(WORK_OF_A_RUN, f"LiteRT cannot run it ({run.error})", run.failed_node, hints, run.hopeless)


def read_tflite(path: str, given: Sizes) -> Imported:
    reader, imported = Reader(path), Imported()
    if not reader.sites:
        return imported
    search = SizeSearch(reader.dimensions(), given, reader.try_sizes)
    for site in reader.sites:
        origin = f"{path}: {site.node.operator} {site.label!r}"
        try:
            case = site.case(reader.runs[tuple(search.sizes.values())])
            imported.found.append({"origin": origin, "case": {**case, "source": source_name(path, path)}})
        except Skip as skip:
            imported.skip(origin, str(skip))
    search.report(path, imported)
    return imported
