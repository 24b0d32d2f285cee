"""The builder of ONNX models, where the wheel is installed."""

import onnx
import onnxruntime
import pytest
import slicecheck
import slicecheck.onnx
from hypothesis import given
from hypothesis_test import SEEDED
from slicecheck.hypothesis import examples


def in_onnxruntime(case, x, symbolic=False):
    model = slicecheck.onnx.model(case, symbolic=symbolic)
    onnx.checker.check_model(model)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, {"x": x.copy()})[0]


LIMITS = {"invalid": False, "disputed": False, "empty": False, "min_rank": 1, "int64_indices": False}


def test_a_function_that_runs_the_models_passes():
    report = slicecheck.check(in_onnxruntime, dialect="onnx", dtypes="int32", limits=LIMITS, cases=200, jobs=1)
    assert report.count("pass") == 200


def test_a_chain_is_right_with_symbolic_sizes():
    @SEEDED
    @given(examples("onnx", op="chain", dtypes="int32", limits=LIMITS, cases=200))
    def agrees(example):
        example.check(in_onnxruntime(example.case, example.x, symbolic=True))

    agrees()


def test_a_fill_makes_a_tensor_like_x():
    case = {"op": "fill", "dialect": "torch", "dtype": "int32", "shape": [2], "args": {"value": 7}}
    assert in_onnxruntime(case, slicecheck.Example(case).x).tolist() == [7, 7]


def test_another_dialect_is_refused():
    with pytest.raises(NotImplementedError, match="dialect onnx"):
        slicecheck.onnx.model({"op": "slice", "dialect": "numpy", "dtype": "int8", "shape": [], "args": {}})
