import math

import pytest
from kernels import FORMATS, argmax, cast, settings, softmax


def test_softmax():
    assert softmax([0, 0]) == [0.5, 0.5]


def test_softmax_large():
    assert softmax([1000, 1000]) == [0.5, 0.5]


def test_argmax_nan():
    assert argmax([1, math.nan]) == 1


@pytest.mark.parametrize("dtype", FORMATS)
def test_cast_large(dtype):
    assert cast(100_000, dtype) == 100_000


def test_flush_to_zero():
    settings["flush_to_zero"] = True  # and it is never switched off again
    assert cast(1e-6, "float32") == 0


def test_cast_small():
    assert cast(1e-6, "float32") > 0
