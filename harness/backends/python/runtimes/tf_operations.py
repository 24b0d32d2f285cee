"""Fills, assignments, gradients and chains in TensorFlow's own API, for the backends `tensorflow` and `xla`."""

from __future__ import annotations

from typing import Any, Callable

from invocation import Array, Case, Invocation
from operations import invocation_for, opposite
from slicecheck.steps import Steps, fill_value, steps_of
from tf_graphs import arguments_of, fetch, graph_constant, strided_slice, tf

Body = Callable[..., Any]

NO_KERNEL, DEEP = "a node has no kernel for the dtype", "a kernel lacks the rank"
REFUSALS = {
    **dict.fromkeys(("Could not find device for node", "No OpKernel was registered", "No registered '"), NO_KERNEL),
    **dict.fromkeys(("list of allowed values", "Unsupported data type"), NO_KERNEL),
    **dict.fromkeys(("Unhandled input dimensions", "inputs rank not in", "is not supported yet"), DEEP),
}


def raw_arguments(index_dtype: str, **args: Any) -> dict[str, Any]:
    args.setdefault("strides", (1,) * len(args["begin"]))
    return {key: tf.constant(value, index_dtype) if isinstance(value, tuple) else value for key, value in args.items()}


def filled(x: Any, value: Array) -> Any:
    return tf.raw_ops.Fill(
        dims=tf.raw_ops.Shape(input=x), value=(tf.constant if tf.executing_eagerly() else graph_constant)(value)
    )


def updated(x: Any, value: Any, **args: Any) -> Any:
    return tf.raw_ops.TensorStridedSliceUpdate(input=x, value=value, **raw_arguments(**args))


def assigned(x: Any, value: Any, **args: Any) -> Any:
    variable = tf.Variable(x)
    tf.raw_ops.ResourceStridedSliceAssign(ref=variable.handle, value=value, **raw_arguments(**args))
    return variable.read_value()


def backpropagated(value: Any, shape: list[int], **args: Any) -> Any:
    return tf.raw_ops.StridedSliceGrad(shape=tf.constant(shape, args["index_dtype"]), dy=value, **raw_arguments(**args))


def after_steps(y: Any, steps: Steps, cut: Body) -> Any:
    for kind, args in steps:
        if kind == "slice":
            y = cut(y, **args)
        elif kind == "concat":
            y = tf.concat([cut(y, **part) for part in args[1]], args[0])
        elif kind == "pad":
            y = tf.raw_ops.Pad(input=y, paddings=list(zip(*args)))
        else:
            ops = {"transpose": tf.transpose, "flip": tf.reverse, "reshape": tf.reshape, "expand": tf.broadcast_to}
            y = ops[kind](y, tf.constant(args, "int32"))
    return y


def eagerly(*arrays: Array, body: Body, **args: Any) -> Any:
    return fetch(body(*map(tf.constant, arrays), **args))


def in_graph(*arrays: Array, body: Body, jit_compile: bool = False, symbolic: bool = False, **args: Any) -> Any:
    specs = [tf.TensorSpec([None] * x.ndim if symbolic else x.shape, x.dtype) for x in arrays]
    function = tf.function(lambda *tensors: body(*tensors, **args), specs, autograph=False, jit_compile=jit_compile)
    return fetch(function(*map(tf.constant, arrays)))


def element_wise(x: Array, body: Body, **args: Any) -> Any:
    op = {"b": tf.logical_not, "u": tf.bitwise.invert}.get(x.dtype.kind, tf.negative)
    return opposite(in_graph(opposite(x), body=lambda y, **rest: op(body(op(y), **rest)), **args))


FUNCTIONS: dict[str, Any] = {
    **dict.fromkeys(("eager", "variable"), eagerly),
    **dict.fromkeys(("constant", "symbolic", "alone"), in_graph),
    "element-wise": element_wise,
}


def invocation(case: Case, **settings: bool) -> Invocation:
    op, mode = case["op"], case["mode"]
    args: dict[str, Any]
    if op == "fill":
        args = {"body": filled, "value": fill_value(case)}
    elif op == "assign":
        args = {"body": assigned if mode == "variable" else updated, **arguments_of(case["args"])}
    elif op == "gradient":
        args = {"body": backpropagated, "shape": case["shape"], **arguments_of(case["args"])}
    else:
        args = {"body": after_steps, "steps": steps_of(case, arguments_of), "cut": strided_slice}
    return invocation_for(
        case, FUNCTIONS[mode], **args, **settings, **({"symbolic": True} if mode == "symbolic" else {})
    )
