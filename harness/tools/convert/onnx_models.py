"""Makes a case of each Slice in an ONNX model whose parameters and shape can be resolved."""

from __future__ import annotations

import contextlib
import glob
import math
import os
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import onnx
import onnx.inliner
from onnx_graph import (
    COUNTERS,
    MOST_ELEMENTS,
    Array,
    Site,
    Tensor,
    Walker,
    all_nodes,
    is_slice,
    known,
    label,
    subgraphs,
)
from script import InputError, Message

DEFAULT_BATCH, DEFAULT_SIZE = 1, 16
MOST_DATA_BYTES, LONGEST_TAKE = 1 << 20, 65536
DTYPES = {
    "FLOAT": "float32",
    "DOUBLE": "float64",
    "FLOAT8E4M3FN": "float8_e4m3fn",
    "FLOAT8E5M2": "float8_e5m2",
    "FLOAT8E8M0": "float8_e8m0",
    **{name: name.lower() for name in ("BOOL", "FLOAT16", "BFLOAT16", "COMPLEX64", "COMPLEX128")},
    **{f"{kind}{bits}": f"{kind.lower()}{bits}" for kind in ("INT", "UINT") for bits in (8, 16, 32, 64)},
}


class Skip(Exception):
    """Why a Slice makes no case."""


class Sizes:
    """The sizes of symbolic dimensions: those of --dim, and the defaults."""

    def __init__(self, typed: list[str]) -> None:
        self.given: dict[str, int] = {}
        self.used: dict[str, int] = {}
        self.met: set[str] = set()
        for text in typed:
            name, _, size = (part.strip() for part in text.rpartition("="))
            if not re.fullmatch("[0-9]{1,10}", size) or int(size) > 2**31:
                raise InputError(f"--dim: expected NAME=N or N, with N from 0 to 2^31, found {text!r}")
            self.given[name] = int(size)

    def choose(self, name: str) -> int:
        is_batch = "batch" in name.lower() or name in ("N", "B")
        self.used[name] = self.given.get(name, self.given.get("", DEFAULT_BATCH if is_batch else DEFAULT_SIZE))
        return self.used[name]

    def notes(self) -> list[str]:
        for name in self.given:
            if name and name not in self.met and name not in self.used:
                others = ", ".join(self.used) or "none"
                raise InputError(f"--dim: no model with a Slice has the dimension {name!r}; their inputs have {others}")
        sizes = ", ".join(f"{name}={size}" for name, size in self.used.items())
        return [f"symbolic dimensions: {sizes} (--dim NAME=N sets one)"] if sizes else []


def load(path: str) -> Any:
    if os.path.getsize(path) >= 2**31:
        raise InputError(f"{path}: the limit on a model is protobuf's, 2 GiB; larger weights go in external data")
    try:
        model = onnx.load(path, format="protobuf", load_external_data=False)
    except Exception as error:
        model, cause = onnx.ModelProto(), str(error)
    else:
        cause = "it has no graph"
    if not model.HasField("graph"):
        with open(path, "rb") as file:
            pointer = file.read(64).startswith(b"version https://git-lfs")
        raise InputError(f"{path}: this is not an ONNX model: {'it is a Git LFS pointer' if pointer else cause}")
    return model


def drop_weights(graph: Any) -> None:
    """Only their shapes matter, and inference would copy them several times."""
    for proto in graph.initializer:
        if math.prod(proto.dims) > MOST_ELEMENTS:
            proto.CopyFrom(onnx.TensorProto(name=proto.name, data_type=proto.data_type, dims=proto.dims))
    for node in graph.node:
        for _, inner in subgraphs(node):
            drop_weights(inner)


def test_tensors(folder: str, kind: str, infos: list[Any]) -> dict[str, Array]:
    """A test-data folder's input_N.pb or output_N.pb, by the graph's name for each."""
    tensors = {}
    for position, info in enumerate(infos):
        path = os.path.join(folder, f"{kind}_{position}.pb")
        if not folder or not os.path.exists(path) or not info.type.HasField("tensor_type"):
            continue
        try:
            proto = onnx.load_tensor(path)
            name = proto.name if any(proto.name == other.name for other in infos) else info.name
            tensors[name] = onnx.numpy_helper.to_array(proto, folder)
        except Exception as error:
            raise InputError(f"{path}: this is not an ONNX tensor: {error}") from None
    return tensors


def fix_inputs(graph: Any, data: dict[str, Array], sizes: Sizes) -> dict[str, int]:
    """Gives each input of the graph a whole shape. Returns the sizes of the names in those."""
    named = {}
    stored = {proto.name for proto in graph.initializer}
    for info in sorted(graph.input, key=lambda info: info.name not in data):
        for axis, dim in enumerate(info.type.tensor_type.shape.dim):
            if info.name in stored or (dim.HasField("dim_value") and dim.dim_value >= 0):
                continue
            name = dim.dim_param if dim.dim_param not in ("", "?") else f"{info.name}:{axis}"
            if info.name in data and axis < data[info.name].ndim:
                named[name] = data[info.name].shape[axis]
            elif name not in named:
                named[name] = sizes.choose(name)
            dim.dim_value = named[name]
    return named


def parameter(site: Site, key: str, position: int, opset: int) -> list[int] | None:
    if opset < 10:
        return next((list(attribute.ints) for attribute in site.node.attribute if attribute.name == key), None)
    tensor = site.inputs[position] if position < len(site.inputs) else None
    if tensor is None:
        return None
    value = tensor.constant
    if value is None:
        raise Skip(f"its {key} depend on {tensor.value_cause}")
    if value.ndim != 1 or value.dtype.kind != "i":
        raise Skip(f"its {key} are {value.dtype} of shape {list(value.shape)}, and not a list of integers")
    return [int(number) for number in value]


def expectation(x: Array | None, y: Array) -> Message:
    """An output shows where its elements came from only if the input's all differ."""
    expect: Message = {"shape": list(y.shape)}
    if x is None or y.size > LONGEST_TAKE:
        return expect
    if x.dtype != y.dtype:
        raise Skip(f"the test data's output is {y.dtype}, and its input {x.dtype}")
    sources, copies = (np.ascontiguousarray(array).reshape(-1).view(f"V{x.itemsize}") for array in (x, y))
    distinct, first, counts = np.unique(sources, return_index=True, return_counts=True)
    if not np.isin(copies, distinct).all():
        raise Skip("the test data's output has an element that its input lacks")
    places = np.searchsorted(distinct, copies)
    if (counts[places] == 1).all():
        expect["take"] = first[places].tolist()
    return expect


def case_of(site: Site, opset: int, inputs: dict[str, Array], outputs: dict[str, Array]) -> Message:
    if site.dead:
        raise Skip(site.dead)
    args: Message = {
        key: parameter(site, key, position, opset)
        for position, key in enumerate(("starts", "ends", "axes", "steps"), 1)
    }
    x = site.inputs[0] if site.inputs else None
    if x is None or args["starts"] is None or args["ends"] is None:
        raise Skip("it lacks its data, starts or ends")
    if x.shape is None or not x.dtype:
        raise Skip(f"its input's shape cannot be inferred past {x.shape_cause}")
    dtype = onnx.TensorProto.DataType.Name(x.dtype)
    if dtype not in DTYPES:
        raise Skip(f"no case has its dtype, {dtype.lower()}")
    if any(tensor is not None and tensor.dtype == onnx.TensorProto.INT32 for tensor in site.inputs[1:2]):
        args["index_dtype"] = "int32"
    case = {"op": "slice", "dialect": "onnx", "dtype": DTYPES[dtype], "shape": x.shape, "args": args}
    data = inputs.get(site.node.input[0])
    if data is not None and data.nbytes <= MOST_DATA_BYTES:
        case["data"] = {"hex": data.tobytes().hex()}
    if site.node.output and site.node.output[0] in outputs:
        case["expect"] = expectation(data, outputs[site.node.output[0]])
    return case


def read_run(path: str, original: Any, data_folder: str, sizes: Sizes) -> Iterator[Message]:
    """The model's slices on one folder of test data, or with none at the chosen sizes."""
    model = onnx.ModelProto()
    model.CopyFrom(original)
    graph, stored = model.graph, {proto.name for proto in model.graph.initializer}
    inputs = test_tensors(data_folder, "input", [info for info in graph.input if info.name not in stored])
    outputs = test_tensors(data_folder, "output", list(graph.output))
    named = {**sizes.given, **fix_inputs(graph, inputs, sizes)}
    named.pop("", None)
    # This reaches into loops and scans, which the walker does not infer itself. Without it they are only less known.
    with contextlib.suppress(Exception):
        model = onnx.shape_inference.infer_shapes(model, data_prop=True)

    given: dict[str, Tensor] = {name: known(array) for name, array in inputs.items()}
    for name, tensor in given.items():
        if inputs[name].size > MOST_ELEMENTS:
            tensor.value, tensor.value_cause = None, f"the input {name!r}, of more than {MOST_ELEMENTS} elements"
    walker = Walker(model, os.path.dirname(path), named)
    walker.walk(model.graph, {}, given)
    # Many models are called model.onnx.
    source = os.path.relpath(data_folder or path, os.path.join(path, "..", ".."))
    for site in walker.sites:
        origin = f"{data_folder or path}: Slice {label(site.node)!r}"
        try:
            case = case_of(site, walker.opsets.get("", 1), inputs, outputs)
            yield {"origin": origin, "case": {**case, "id": label(site.node), "source": source}}
        except Skip as skip:
            yield {"origin": origin, "why": str(skip)}


def read_model(path: str, sizes: Sizes) -> Iterator[Message]:
    model = load(path)
    if not any(is_slice(node) for graph in (model.graph, *model.functions) for node in all_nodes(graph)):
        return
    drop_weights(model.graph)
    for info in (*model.graph.input, *model.graph.value_info, *model.graph.output):
        sizes.met.update(dim.dim_param for dim in info.type.tensor_type.shape.dim)
    if model.functions:
        with contextlib.suppress(Exception):  # the functions that remain are reported below
            model = onnx.inliner.inline_local_functions(model, convert_version=True)
        for function in model.functions:
            for node in filter(is_slice, all_nodes(function)):
                why = f"it is in the function {function.name!r}, which onnx cannot inline"
                yield {"origin": f"{path}: Slice {label(node)!r}", "why": why}
    sizes.met.update(label(node) for node in all_nodes(model.graph) if node.op_type in COUNTERS)
    pattern = os.path.join(glob.escape(os.path.dirname(path)), "test_data_set_*")
    # The folders beside several models are those of the one that ONNX's tests call model.onnx.
    alone = len(glob.glob(os.path.join(glob.escape(os.path.dirname(path)), "*.onnx"))) <= 1
    folders = sorted(glob.glob(pattern)) if alone or os.path.basename(path) == "model.onnx" else []
    for folder in folders or [""]:
        yield from read_run(path, model, folder, sizes)
