"""StridedSlice in TensorFlow's own API, for the backends `tensorflow` and `xla`."""

from __future__ import annotations

import functools
import os
from typing import Any, Callable

os.environ["TF_CPP_MIN_LOG_LEVEL"] = os.environ.get("TF_CPP_MIN_LOG_LEVEL", "2")
os.environ["CUDA_VISIBLE_DEVICES"] = ""

import numpy as np
import operations
import tensorflow as tf
from invocation import Array, Case, Invocation
from tensorflow.core.framework.tensor_pb2 import TensorProto
from tf_arguments import LISTS, MASKS, fits_int32

VERSION = tf.__version__
MAX_FOLDED_BYTES = 100 * 1024
NOISE = (" ", "\t", "<", "Graph execution error", "Detected at node")  # the stack that comes before an error's cause

tf.get_logger().setLevel("ERROR")  # it would warn of each new trace


def arguments_of(args: Case) -> dict[str, Any]:
    """The lists become tuples, so that they can be a cache's key."""
    lists = {key: tuple(args[key]) for key in LISTS if key in args}
    index_dtype = args.get("index_dtype", "int64")
    if index_dtype == "int32" and not all(map(fits_int32, lists.values())):
        raise NotImplementedError("an int32 tensor cannot hold the index")
    return {**lists, "index_dtype": index_dtype, **{key: args[key] for key in MASKS if args.get(key)}}


def strided_slice(x: Any, index_dtype: str, **args: Any) -> Any:
    lists = {key: tf.constant(value, index_dtype) for key, value in args.items() if isinstance(value, tuple)}
    return tf.strided_slice(x, **{**args, **lists})


@functools.lru_cache(maxsize=16)
def traced(body: Callable[..., Any], *inputs: Any, jit_compile: bool = False, **args: Any) -> Any:
    """body(*tensors, **args) as a graph. Each input is a shape and a dtype."""
    function = tf.function(lambda *tensors: body(*tensors, **args), autograph=False, jit_compile=jit_compile)
    return function.get_concrete_function(*(tf.TensorSpec(*spec) for spec in inputs))


def fetch(tensors: Any) -> Any:
    """np.asarray alone fails on a scalar of the types in ml_dtypes."""
    return tf.nest.map_structure(lambda tensor: np.asarray(tensor.numpy()), tensors)


def call(body: Callable[..., Any], *inputs: Array, **args: Any) -> Any:
    function = traced(body, *((value.shape, value.dtype) for value in inputs), **args)
    return fetch(function(*map(tf.constant, inputs)))


def constant(x: Array, **args: Any) -> Any:
    return call(strided_slice, x, **args)


def graph_constant(x: Array) -> Any:
    """In a graph, tf.constant would take some elements through a Python float, which changes a signalling NaN."""
    dtype, shape = tf.as_dtype(x.dtype), tf.TensorShape(x.shape).as_proto()
    value = TensorProto(dtype=dtype.as_datatype_enum, tensor_shape=shape, tensor_content=x.tobytes())
    return tf.raw_ops.Const(value=value, dtype=dtype)


def check_foldable(x: Array) -> None:
    if x.nbytes > MAX_FOLDED_BYTES:
        raise NotImplementedError("only small constants are folded")


def run(invocation: Invocation, arrays: tuple[Array, ...], refusals: dict[str, str]) -> Any:
    try:
        return operations.run(invocation, arrays, refusals)
    except tf.errors.OpError as error:
        lines = [line for line in error.message.splitlines() if line and not line.startswith(NOISE)]
        raise RuntimeError(f"{type(error).__name__}: {' '.join(lines)}") from error
