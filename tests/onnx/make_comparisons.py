"""Usage: make_comparisons.py FOLDER. Writes ONNX cases there, each with a backend's outputs in `actual`, and prints
whether ONNX's own runner passes each of them, as JSON. It runs in the environment that has onnx."""
import json
import sys
import unittest
import warnings
from pathlib import Path
from typing import Any, Dict, Iterator, List, NamedTuple, Optional

import numpy
import onnx
from onnx import helper, numpy_helper
from onnx.backend.test.loader import load_model_tests
from onnx.backend.test.runner import Runner

OWN_TOLERANCES = [None, {"rtol": 0, "atol": 0}, {"rtol": 0.25}, {"rtol": 0.013, "atol": 0.1}, {"atol": 1}]
EXTREMES = [0.0, -0.0, numpy.nan, numpy.inf, -numpy.inf]


class Comparison(NamedTuple):
    name: str
    expected: List[Any]
    actual: List[Any]
    data: Optional[Dict[str, float]] = None


def around(value: Any) -> Iterator[Any]:
    """An array of one number, and the nearest ones of its type."""
    # The last bit of a complex number's modulus depends on the machine.
    if value.dtype.kind != "c":
        yield value
    for step in (-1, 1):
        if value.dtype.kind == "c":
            yield (value * (1 + step * 1e-4)).astype(value.dtype)
        elif "float" in value.dtype.name:
            bits = value.view(f"u{value.itemsize}")
            moved = (bits.astype("i8") + step).astype(bits.dtype).view(value.dtype)
            yield moved.astype("f8").astype(value.dtype)
        else:
            yield (value.astype("i8") + step).astype(value.dtype)


def number_comparisons(element_type: int) -> Iterator[Comparison]:
    """Numbers at the edge of each tolerance, where the precision of the arithmetic decides."""
    dtype = helper.tensor_dtype_to_np_dtype(element_type)
    unit = 0.6 + 0.8j if dtype.kind == "c" else 1
    for index, data in enumerate(OWN_TOLERANCES):
        limits = {"rtol": 1e-3, "atol": 1e-7, **(data or {})}
        for number in (0, 6 if "uint" in dtype.name else -6, 999.5):
            expected = numpy.array([number * unit]).astype(dtype)
            exact = expected.astype("c16" if dtype.kind == "c" else "f8")
            edge = exact + unit * (limits["atol"] + limits["rtol"] * abs(exact))
            for place, actual in enumerate(around(edge.astype(dtype))):
                yield Comparison(f"{dtype.name}_{index}_{number}_{place}", [expected], [actual], data)
    if dtype.kind == "c" or "float" in dtype.name:
        for first in EXTREMES:
            for second in EXTREMES:
                expected, actual = (numpy.array([number]).astype(dtype) for number in (first, second))
                yield Comparison(f"{dtype.name}_{first}_{second}", [expected], [actual])


def form_comparisons() -> Iterator[Comparison]:
    pair = numpy.float32([1, 2])
    forms = {
        "pair": [pair],
        "row": [pair[None]],
        "double": [pair.astype("f8")],
        "integers": [pair.astype("i4")],
        "one": [pair[:1]],
        "scalar": [pair[:1].reshape(())],
        "empty": [pair[:0]],
        "emptier": [pair[:0].reshape(0, 2)],
        "twice": [pair, pair],
        "second": [pair, pair * 2],
        "text": [numpy.array(["1", "é"], object)],
        "decomposed": [numpy.array(["1", "e\u0301"], object)],
        "blank": [numpy.array(["1 ", "é"], object)],
        "sequence": [[pair, pair]],
        "near": [[pair, pair * 1.0005]],
        "far": [[pair, pair * 1.002]],
        "wide": [[pair.astype("f8"), pair.astype("f8")]],
        "long": [[pair, pair[[0, 1, 1]]]],
    }
    for first, expected in forms.items():
        for second, actual in forms.items():
            yield Comparison(f"{first}_{second}", expected, actual)
    yield Comparison("optional_same", [(pair,)], [pair])
    yield Comparison("optional_other", [(pair,)], [pair * 2])
    yield Comparison("optional_lost", [(pair,)], [None])
    yield Comparison("optional_gained", [(None,)], [pair])
    yield Comparison("optional_sequence", [([pair],)], [[pair]])
    yield Comparison("sequence_longer", [[pair]], [[pair, pair]])
    yield Comparison("no_items", [[]], [[]])
    bfloat16 = helper.tensor_dtype_to_np_dtype(onnx.TensorProto.BFLOAT16)
    yield Comparison("bfloat16_step", [numpy.array([1.015625], bfloat16)], [numpy.array([1.0], bfloat16)])
    yield Comparison("large_integer_near", [numpy.int32([1000])], [numpy.int32([1001])])
    yield Comparison("overlooked_item", [[pair, pair]], [[pair]])
    yield Comparison("overlooked_dtype", [[pair[:0]]], [[pair[:0].astype("i4")]])
    yield Comparison("overlooked_bit", [numpy.int64([2**60])], [numpy.int64([2**60 + 1])], {"rtol": 0})
    yield Comparison("unjudged_optional", [(None,)], [None])
    yield Comparison("unjudged_scalar", [[pair[:1].reshape(())]], [[pair[:1].reshape(())]])
    yield Comparison("unjudged_strings", [forms["text"]], [forms["text"]])


def write_expected(path: Path, value: Any) -> Any:
    """A tuple stands for an optional. Returns what the model must declare."""
    declared = helper.make_tensor_type_proto(onnx.TensorProto.FLOAT, None)
    if isinstance(value, tuple):
        message, declared = numpy_helper.from_optional(value[0]), helper.make_optional_type_proto(declared)
    elif isinstance(value, list):
        message, declared = numpy_helper.from_list(value), helper.make_sequence_type_proto(declared)
    else:
        message = numpy_helper.from_array(value)
    path.write_bytes(message.SerializeToString())
    return helper.make_value_info(path.stem, declared)


def write_actual(path: Path, value: Any) -> None:
    if value is None:
        path.with_suffix(".none").touch()
    elif isinstance(value, list):
        path.mkdir()
        for index, item in enumerate(value):
            write_actual(path / str(index), item)
    elif value.dtype == numpy.float32:
        numpy.save(path, value)
    else:
        path.with_suffix(".pb").write_bytes(numpy_helper.from_array(value).SerializeToString())


def write_case(folder: Path, comparison: Comparison) -> None:
    stored = folder / "test_data_set_0"
    (stored / "actual").mkdir(parents=True)
    outputs = [write_expected(stored / f"output_{i}.pb", value) for i, value in enumerate(comparison.expected)]
    onnx.save(helper.make_model(helper.make_graph([], "case", [], outputs)), folder / "model.onnx")
    for index, value in enumerate(comparison.actual):
        write_actual(stored / f"actual/output_{index}", value)
    if comparison.data:
        (folder / "data.json").write_text(json.dumps(comparison.data))


class Replay:
    """A backend whose outputs are given."""

    def __init__(self, outputs: List[Any]) -> None:
        self.outputs = outputs

    def supports_device(self, device: str) -> bool:
        return True

    def prepare(self, model: Any, device: str) -> "Replay":
        return self

    def run(self, inputs: List[Any]) -> List[Any]:
        return self.outputs


def main() -> None:
    warnings.simplefilter("ignore")
    folder = Path(sys.argv[1])
    comparisons = list(form_comparisons())
    for element_type in helper.get_all_tensor_dtypes() - {onnx.TensorProto.STRING}:
        comparisons += number_comparisons(element_type)
    by_name = {f"test_{comparison.name}": comparison for comparison in comparisons}
    assert len(by_name) == len(comparisons)
    for name, comparison in by_name.items():
        write_case(folder / name, comparison)
    backend = Replay([])
    runner = Runner(backend)
    for case in load_model_tests(str(folder.parent), folder.name):
        runner._add_model_test(case, "Own")
    tests = runner.test_cases["OnnxBackendOwnModelTest"]
    passes = {}
    for name, comparison in by_name.items():
        backend.outputs = comparison.actual
        result = unittest.TestResult()
        tests(f"{name}_cpu").run(result)
        passes[name] = result.wasSuccessful() and not result.skipped
    print(json.dumps(passes))


if __name__ == "__main__":
    main()
