"""How `unskip compare` judges tensors. test_compare_files.py has how it reads them."""
import numpy as np
import onnx_files as onnx
import pytest
from numpy import inf, nan
from tensors import EXACT, compare, mismatch, place_pair, refusal


def near_the_boundary(dtype, rtol, atol, seed):
    random = np.random.default_rng(seed)
    shape = (10, 20, 10)

    def directions():
        is_complex = np.dtype(dtype).kind == "c"
        return np.exp(2j * np.pi * random.random(shape)) if is_complex else random.choice([-1, 1], shape)

    expected = (directions() * 10 ** random.uniform(-9, 4, shape)).astype(dtype)
    # A complex modulus may differ in its last bit from one library to the next.
    steps = [1e-9, 1e-5, 1e-2, 0.5] + ([] if np.iscomplexobj(expected) else [0, 1e-15])
    stretch = 1 + random.choice([-1, 1], shape) * random.choice(steps, shape)
    return expected, (expected + directions() * stretch * (atol + rtol * abs(widened(expected)))).astype(dtype)


def widened(array):
    return array.astype(np.result_type(array.dtype, np.float64))


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "complex64", "complex128"])
@pytest.mark.parametrize("seed, rtol, atol", [(1, 1e-3, 1e-7), (2, 0.05, 0), (3, 0, 0.25)])
def test_agrees_with_isclose_near_the_boundary(project, dtype, seed, rtol, atol):
    expected, actual = near_the_boundary(dtype, rtol, atol, seed)
    close = np.isclose(widened(actual), widened(expected), rtol, atol)
    flags = [] if seed == 1 else ["--rtol", rtol, "--atol", atol]
    assert 100 < close.sum() < close.size - 100
    # Each half goes alone, so that errors in the two directions cannot cancel out.
    assert compare(project, expected[close], actual[close], *flags)["differing"] == 0
    assert compare(project, expected[~close], actual[~close], *flags)["differing"] == (~close).sum()


def test_the_tolerance_is_relative_to_the_expected_value(project):
    assert mismatch(project, 2.0, 1.0, "--rtol", 0.5, "--atol", 0) is None
    assert mismatch(project, 1.0, 2.0, "--rtol", 0.5, "--atol", 0) == "value"


def test_a_mismatch_names_the_worst_element(project):
    pair = place_pair(
        project, {"output_0.npy": np.float32([[1, 2], [0.1, 4]])}, {"output_0.npy": np.float32([[1, 3], [7.3, 4]])}
    )
    assert project.unskip("compare", *pair, code=1).stdout == (
        "value mismatch: output_0: 2 of 4 elements differ; the worst, at [1, 0], is 7.3, expected 0.1\n"
    )


def test_reports_count_then_dtype_then_shape_then_value(project):
    good = np.float32([1, 2])
    expected = {f"output_{index}.npy": good for index in range(4)}
    actual = {"output_0.npy": good + 1, "output_1.npy": good[:1], "output_2.npy": np.int8([9])}
    for index, kind in [(3, "count"), (2, "dtype"), (1, "shape"), (0, "value")]:
        result = compare(project, expected, actual)
        assert result["mismatch"] == kind and f"output_{index}" in result["message"]
        actual[f"output_{index}.npy"] = good
    assert mismatch(project, expected, actual) is None


def test_a_scalar_is_not_a_vector_of_one(project):
    assert compare(project, 1.0, [1.0])["message"] == "the shape is [1], expected []"
    assert mismatch(project, 1.0, [1.0], "--no-shape") is None


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "complex128"])
def test_nan_and_the_infinities_equal_only_themselves(project, dtype):
    values = np.array([nan, inf, -inf, 0, 65504], dtype)
    assert mismatch(project, values, values, *EXACT) is None
    flags = ["--no-shape", "--rtol", 1e300, "--atol", 1e300]
    assert compare(project, values[:, None], values, *flags)["differing"] == 5 * 5 - 3 - 2 * 2


def test_the_sign_of_zero_and_of_nan_does_not_count(project):
    assert mismatch(project, [0.0, nan], [-0.0, -nan], *EXACT) is None


@pytest.mark.parametrize(
    "expected, actual, rtol, kind",
    [
        (1.7e308 + 1.7e308j, 0j, 1e-3, "value"),
        (1.7e308 + 1.7e308j, 1.7e308 + 1.6999e308j, 1e-3, None),
        (1.7e308, -1.7e308, 1.5, "value"),
        (1.7e308, -1.7e308, 2.5, None),
    ],
)
def test_an_overflow_does_not_make_the_tolerance_infinite(project, expected, actual, rtol, kind):
    assert mismatch(project, expected, actual, "--rtol", rtol) == kind


@pytest.mark.parametrize(
    "dtype, number", [("int64", 2**53), ("int64", -(2**63)), ("uint64", 2**64 - 2), ("int8", 5)]
)
def test_integers_are_exact_whatever_the_tolerance(project, dtype, number):
    result = compare(project, np.array(number, dtype), np.array(number + 1, dtype), "--rtol", 1, "--atol", 9)
    assert result["message"].endswith(f"is {number + 1}, expected {number}")


@pytest.mark.parametrize(
    "expected, actual, kind",
    [
        (np.int64(2**53 + 1), np.float64(2**53), "value"),
        (np.int64(2**53), np.float64(2**53), None),
        (np.uint64(2**64 - 1), np.int64(-1), "value"),
        (np.uint64(2**64 - 1), np.float64(2**64), "value"),
        (np.int8(1), np.float64(1.00001), "value"),
        (np.int8(0), np.float64(-0.0), None),
        (np.float32(1), np.float64(1.00001), None),
        (np.float32(1), np.complex64(1 + 1j), "value"),
        (True, np.uint8(1), None),
        (True, np.uint8(2), "value"),
        ("1", 1, "value"),
    ],
)
def test_no_dtype_compares_the_numbers(project, expected, actual, kind):
    assert mismatch(project, expected, actual) == "dtype"
    assert mismatch(project, expected, actual, "--no-dtype") == kind


def test_strings_are_compared_as_bytes(project):
    words = ["", "naïve", "a\0b", "🙂"]
    proto = onnx.tensor("string", [4], onnx.repeated(onnx.STRING_DATA, words))
    for array in [np.array(words), np.array(words, ">U9"), np.array([word.encode() for word in words])]:
        assert mismatch(project, proto, array) is None
    assert compare(project, proto, [" ", "naive", "a\0c", "🙂"])["differing"] == 3


def test_a_string_cannot_act_on_the_terminal(project):
    output = project.unskip("compare", *place_pair(project, "a", "\x1b[2J\n" + "é" * 99), code=1).stdout
    assert "\x1b" not in output and output.count("\n") == 1 and "'..., expected 'a'" in output


@pytest.mark.parametrize("flag", ["--rtol", "--atol"])
def test_a_tolerance_for_one_dtype_wins_in_any_order(project, flag):
    for flags in [[flag, "half=0.5", flag, "0"], [flag, "0", flag, "torch.float16=0.5"]]:
        assert mismatch(project, np.float16(1), np.float16(1.25), *flags) is None
        assert mismatch(project, np.float32(1), np.float32(1.25), *flags) == "value"


def test_bfloat16_has_a_wider_default(project):
    def above_one(steps):
        return onnx.tensor("bfloat16", [], onnx.packed(onnx.INT32_DATA, [0x3F80 + steps]))

    assert mismatch(project, above_one(0), above_one(2)) is None
    assert mismatch(project, above_one(0), above_one(3)) == "value"
    assert mismatch(project, above_one(0), above_one(1), "--rtol", 1e-3) == "value"


@pytest.mark.parametrize(
    "flag, setting",
    [("--rtol", setting) for setting in ["-1", "nan", "inf", "", "1x", "int32=1", "floaty=1", "=1", "float32="]]
    + [("--atol", "1e999"), ("--mismatch-fraction", "1.5"), ("--mismatch-fraction", "nan")],
)
def test_refuses_a_bad_setting(project, flag, setting):
    assert f"bad {flag} '{setting}'" in refusal(project, 1.0, flag, setting)


@pytest.mark.parametrize("first, second", [((3, 1), (4,)), ((2, 1, 4), (3, 1)), ((), (2, 3)), ((1, 5), (5,))])
def test_no_shape_broadcasts_as_numpy_does(project, first, second):
    random = np.random.default_rng(4)
    expected, actual = random.integers(3, size=first), random.integers(3, size=second)
    result = compare(project, np.array(expected, order="F"), actual, "--no-shape")
    assert (result["elements"], result["differing"]) == ((expected != actual).size, (expected != actual).sum())


@pytest.mark.parametrize(
    "first, second, words",
    [((2, 3), (3, 2), "do not broadcast"), ((1,), (0,), "only one of them"), ((20000, 1), (20000,), "too many")],
)
def test_no_shape_still_has_limits(project, first, second, words):
    result = compare(project, np.zeros(first), np.zeros(second), "--no-shape")
    assert result["mismatch"] == "shape" and words in result["message"]


def test_the_mismatch_fraction_holds_for_each_tensor(project):
    zeros, three_off = np.zeros(10), np.array([1.0] * 3 + [0] * 7)
    result = compare(project, zeros, three_off, "--mismatch-fraction", 0.3)
    assert result["ok"] and result["message"] == "3 of 10 elements differ, which is allowed"
    assert mismatch(project, zeros, three_off, "--mismatch-fraction", 0.29) == "value"
    large = {"a.npy": np.zeros(1000)}
    pair = {**large, "b.npy": zeros}, {**large, "b.npy": three_off}
    assert mismatch(project, *pair, "--mismatch-fraction", 0.1) == "value"


def test_says_when_no_elements_were_compared(project):
    empty = np.zeros((0, 3))
    assert "no elements were compared" in project.unskip("compare", *place_pair(project, empty, empty)).stdout
    assert mismatch(project, empty, np.zeros((3, 0))) == "shape"
    mixed = {"a.npy": empty, "b.npy": 1.0}
    assert compare(project, mixed, mixed)["message"] == "1 element agrees; 1 value has no elements to compare"
    assert "nothing to compare" in refusal(project, {})
