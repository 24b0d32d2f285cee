"""The Hypothesis strategy, where the wheel is installed."""

import numpy as np
import pytest
import slicecheck
from hypothesis import HealthCheck, find, given, settings
from slicecheck.hypothesis import examples

SEEDED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


def assign(case, x, value):
    x[slicecheck.index(case)] = value.copy()


def gradient(case, value):
    output = np.zeros(case["shape"], value.dtype)
    output[slicecheck.index(case)] = value
    return output


def fill(case, x):
    value = case["args"]["value"]
    x[...] = float(value) if isinstance(value, str) else value


@pytest.mark.parametrize(
    "function, options",
    [
        (lambda case, x: x[slicecheck.index(case)], {"dialect": "numpy"}),
        (assign, {"dialect": "numpy", "op": "assign"}),
        (gradient, {"dialect": "torch", "op": "gradient"}),
        (fill, {"dialect": "torch", "op": "fill", "dtypes": "float32,int64", "limits": {"conversions": False}}),
    ],
)
def test_a_right_kernel_passes_and_one_wrong_bit_fails(function, options):
    spoiled = []

    @SEEDED
    @given(examples(**options, cases=300))
    def agrees(example):
        example.run(function)
        wrong = np.array(example.expected)
        if wrong.size and (wrong == wrong).all():
            wrong.reshape(-1).view(np.uint8)[0] ^= 1
            spoiled.append(example)
            with pytest.raises(slicecheck.FindingError):
                example.check(wrong)

    agrees()
    assert len(spoiled) > 20


def test_a_failure_shrinks():
    def is_wrong(example):
        index = [slice(s.start, s.stop) if isinstance(s, slice) else s for s in slicecheck.index(example.case)]
        try:
            example.check(example.x[tuple(index)])
        except slicecheck.FindingError:
            return example.expected.size > 1
        return False

    assert find(examples("numpy", cases=1000), is_wrong, settings=SEEDED).x.size <= 12


def test_limits_hold_and_few_cases_come_twice():
    seen = set()

    @SEEDED
    @given(examples("onnx", dtypes="int8", limits={"min_rank": 2, "views": False}, cases=1000))
    def holds(example):
        assert (example.case["dialect"], example.x.dtype) == ("onnx", np.int8)
        assert example.x.ndim >= 2 and example.x.flags.c_contiguous
        seen.add(repr(example))

    holds()
    assert len(seen) > 75
