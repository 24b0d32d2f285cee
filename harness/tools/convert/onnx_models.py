"""Makes a case of each Slice and ConstantOfShape in an ONNX model whose parameters and shape can be resolved."""

from __future__ import annotations

import contextlib
import glob
import math
import os
from collections.abc import Iterator
from typing import Any

import numpy as np
import onnx
import onnx.inliner
from imported import Imported, Skip, exact_fill, is_lfs_pointer, source_name
from model_sizes import Dimension, Sizes, SizeSearch, Trial
from onnx_graph import (
    COUNTERS,
    MOST_ELEMENTS,
    Array,
    Fault,
    Site,
    Tensor,
    Walker,
    all_nodes,
    is_site,
    known,
    label,
    subgraphs,
)
from script import InputError, Message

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
        cause = "it is a Git LFS pointer" if is_lfs_pointer(path) else cause
        raise InputError(f"{path}: this is not an ONNX model: {cause}")
    return model


def drop_weights(graph: Any) -> None:
    """Only their shapes matter, and inference would copy them several times."""
    constants = [one.t for node in graph.node for one in node.attribute if one.HasField("t")]
    for proto in (*graph.initializer, *constants):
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


def open_dims(graph: Any) -> Iterator[tuple[str, Any, int]]:
    """Each symbolic dimension of the graph's inputs: its name, its input and its axis."""
    stored = {proto.name for proto in graph.initializer}
    for info in graph.input:
        for axis, dim in enumerate(info.type.tensor_type.shape.dim):
            if info.name not in stored and not (dim.HasField("dim_value") and dim.dim_value >= 0):
                yield dim.dim_param if dim.dim_param not in ("", "?") else f"{info.name}:{axis}", info, axis


def parameter(site: Site, key: str, position: int, opset: int) -> list[int] | None:
    if opset < 10:
        return next((list(attribute.ints) for attribute in site.node.attribute if attribute.name == key), None)
    tensor = site.inputs[position] if position < len(site.inputs) else None
    return None if tensor is None else integers(tensor, key)


def integers(tensor: Tensor, key: str) -> list[int]:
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


def dtype_name(code: int) -> str:
    name = onnx.TensorProto.DataType.Name(code) if code in onnx.TensorProto.DataType.values() else str(code)
    if name not in DTYPES:
        raise Skip(f"no case has its dtype, {name.lower()}")
    return DTYPES[name]


def fill_case(site: Site, folder: str) -> Message:
    shape = integers(site.inputs[0], "dimensions") if site.inputs and site.inputs[0] else None
    if shape is None or min(shape, default=0) < 0:
        raise Skip("its shape is missing or has a negative size")
    zero = onnx.numpy_helper.from_array(np.zeros(1, np.float32))
    proto = next((attribute.t for attribute in site.node.attribute if attribute.name == "value"), zero)
    dtype = dtype_name(proto.data_type)
    try:
        value = onnx.numpy_helper.to_array(proto, folder)
        return exact_fill(dtype, shape, value.item(), value.tobytes())
    except Exception:
        raise Skip("its value is not one readable element") from None


def slice_case(site: Site, opset: int, inputs: dict[str, Array], outputs: dict[str, Array]) -> Message:
    args: Message = {
        key: parameter(site, key, position, opset)
        for position, key in enumerate(("starts", "ends", "axes", "steps"), 1)
    }
    x = site.inputs[0] if site.inputs else None
    if x is None or args["starts"] is None or args["ends"] is None:
        raise Skip("it lacks its data, starts or ends")
    if x.shape is None or not x.dtype:
        raise Skip(f"its input's shape cannot be inferred past {x.shape_cause}")
    if any(tensor is not None and tensor.dtype == onnx.TensorProto.INT32 for tensor in site.inputs[1:2]):
        args["index_dtype"] = "int32"
    case = {"op": "slice", "dialect": "onnx", "dtype": dtype_name(x.dtype), "shape": x.shape, "args": args}
    data = inputs.get(site.node.input[0])
    if data is not None and data.nbytes <= MOST_DATA_BYTES:
        case["data"] = {"hex": data.tobytes().hex()}
    if site.node.output and site.node.output[0] in outputs:
        case["expect"] = expectation(data, outputs[site.node.output[0]])
    return case


class Run:
    """The model on one folder of test data, or on none."""

    def __init__(self, path: str, model: Any, data_folder: str, given: Sizes) -> None:
        self.path, self.model, self.data_folder, self.given = path, model, data_folder, given
        graph, stored = model.graph, {proto.name for proto in model.graph.initializer}
        self.inputs = test_tensors(data_folder, "input", [info for info in graph.input if info.name not in stored])
        self.outputs = test_tensors(data_folder, "output", list(graph.output))
        self.data_sizes = {
            name: self.inputs[info.name].shape[axis]
            for name, info, axis in open_dims(graph)
            if info.name in self.inputs and axis < self.inputs[info.name].ndim
        }
        self.whole_walks: dict[tuple[int, ...], Walker] = {}

    def dimensions(self) -> list[Dimension]:
        """Those that the test data leaves open."""
        leads: dict[str, bool] = {}
        for name, info, axis in open_dims(self.model.graph):
            if name not in self.data_sizes:
                leads[name] = leads.get(name, True) and axis == 0 and len(info.type.tensor_type.shape.dim) > 1
        return [Dimension(*one) for one in leads.items()]

    def walk(self, chosen: Sizes, stop_at_fault: bool) -> Walker:
        sizes = {name: size for name, size in {**self.given, **chosen, **self.data_sizes}.items() if name}
        model = onnx.ModelProto()
        model.CopyFrom(self.model)
        for name, info, axis in open_dims(model.graph):
            info.type.tensor_type.shape.dim[axis].dim_value = sizes[name]
        # This reaches into loops and scans, which the walker does not infer. Without it they are only less known.
        with contextlib.suppress(Exception):
            model = onnx.shape_inference.infer_shapes(model, data_prop=True)
        given: dict[str, Tensor] = {name: known(array) for name, array in self.inputs.items()}
        for name, tensor in given.items():
            if self.inputs[name].size > MOST_ELEMENTS:
                tensor.value, tensor.value_cause = None, f"the input {name!r}, of more than {MOST_ELEMENTS} elements"
        walker = Walker(model, os.path.dirname(self.path), sizes, stop_at_fault)
        with contextlib.suppress(Fault):
            walker.walk(model.graph, {}, given)
            self.whole_walks[tuple(chosen.values())] = walker
        walker.trial.work += len(model.graph.node) // 10  # for the inference above
        return walker

    def try_sizes(self, sizes: Sizes) -> Trial:
        return self.walk(sizes, stop_at_fault=True).trial

    def add_cases(self, imported: Imported) -> None:
        search = SizeSearch(self.dimensions(), self.given, self.try_sizes)
        walker = self.whole_walks.get(tuple(search.sizes.values())) or self.walk(search.sizes, stop_at_fault=False)
        place = self.data_folder or self.path
        for site in walker.sites:
            origin = f"{place}: {site.node.op_type} {label(site.node)!r}"
            try:
                if site.dead:
                    raise Skip(site.dead)
                if site.node.op_type == "Slice":
                    case = slice_case(site, walker.opsets.get("", 1), self.inputs, self.outputs)
                else:
                    case = fill_case(site, walker.folder)
                case.update(id=label(site.node), source=source_name(place, self.path))
                imported.found.append({"origin": origin, "case": case})
            except Skip as skip:
                imported.skip(origin, str(skip))
        search.report(place, imported)


def data_folders(path: str) -> list[str]:
    """The folders beside several models are those of the one that ONNX's tests call model.onnx."""
    folder = glob.escape(os.path.dirname(path))
    alone = len(glob.glob(os.path.join(folder, "*.onnx"))) <= 1
    owns = alone or os.path.basename(path) == "model.onnx"
    return sorted(glob.glob(os.path.join(folder, "test_data_set_*"))) if owns else []


def companions(path: str, model: Any) -> list[str]:
    """The files of the model's test data and of its external weights."""
    places = {one.value for proto in model.graph.initializer for one in proto.external_data if one.key == "location"}
    tests = [
        file for folder in data_folders(path) for file in glob.glob(os.path.join(glob.escape(folder), "*put_*.pb"))
    ]
    return tests + [os.path.join(os.path.dirname(path), place) for place in places if isinstance(place, str)]


def read_onnx(path: str, given: Sizes) -> Imported:
    model = load(path)
    imported = Imported(companions=companions(path, model))
    if not any(is_site(node) for graph in (model.graph, *model.functions) for node in all_nodes(graph)):
        return imported
    drop_weights(model.graph)
    infos = (*model.graph.input, *model.graph.value_info, *model.graph.output)
    names = {dim.dim_param for info in infos for dim in info.type.tensor_type.shape.dim}
    if model.functions:
        with contextlib.suppress(Exception):  # the functions that remain are reported below
            model = onnx.inliner.inline_local_functions(model, convert_version=True)
        for function in model.functions:
            for node in filter(is_site, all_nodes(function)):
                why = f"it is in the function {function.name!r}, which onnx cannot inline"
                imported.skip(f"{path}: {node.op_type} {label(node)!r}", why)
    names.update(label(node) for node in all_nodes(model.graph) if node.op_type in COUNTERS)
    imported.size_names = [name for name in given if name in names]
    for folder in data_folders(path) or [""]:
        Run(path, model, folder, given).add_cases(imported)
    return imported
