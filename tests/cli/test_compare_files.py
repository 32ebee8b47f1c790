"""How `unskip compare` reads tensors, sequences, optionals and folders."""
import os
import struct
from pathlib import Path

import numpy as np
import onnx_files as onnx
import pytest
from numpy import inf, nan
from onnx_files import DOUBLE_DATA, FLOAT_DATA, INT32_DATA, INT64_DATA, RAW_DATA, UINT64_DATA, field, packed, tensor
from tensors import EXACT, compare, mismatch, npy, place, place_pair, refusal

TESTDATA = Path("/usr/share/libonnx-testdata/data")
ONE, TWO = np.float32([1]), np.float32([2])
ONE_PB, TWO_PB = onnx.from_array(ONE), onnx.from_array(TWO)

# The types that NumPy lacks: the words as stored, and the numbers that they stand for.
SMALL_TYPES = {
    "bfloat16": ([0x3F80, 0xC049, 0x0001, 0xFF80, 0x7FC0], [1, -3.140625, 2.0**-133, -inf, nan]),
    "float8e4m3fn": ([0x38, 0x7E, 0x01, 0xF8, 0x80, 0x7F, 0xFF], [1, 448, 2.0**-9, -256, 0, nan, nan]),
    "float8e4m3fnuz": ([0x40, 0x7F, 0x01, 0xFF, 0x80], [1, 240, 2.0**-10, -240, nan]),
    "float8e5m2": ([0x3C, 0x7B, 0x01, 0x7C, 0xFC, 0x7D], [1, 57344, 2.0**-16, inf, -inf, nan]),
    "float8e5m2fnuz": ([0x40, 0x7F, 0x01, 0xFC, 0x80], [1, 57344, 2.0**-17, -32768, nan]),
    "float8e8m0": ([0x7F, 0x00, 0xFE, 0xFF], [1, 2.0**-127, 2.0**127, nan]),
    "float4e2m1": ([0x10, 0x32, 0x54, 0x76, 0x0F], [0, 0.5, 1, 1.5, 2, 3, 4, 6, -6]),
    "uint4": ([0xF0, 0x08], [0, 15, 8]),
    "int4": ([0xF7, 0x08], [7, -1, -8]),
    "uint2": ([0b11100100, 0b10], [0, 1, 2, 3, 2]),
    "int2": ([0b11100100, 0b10], [0, 1, -2, -1, -2]),
}
NUMPY_TYPES = [dtype for dtype in onnx.TYPES if dtype not in SMALL_TYPES and dtype != "string"]


def extremes(dtype):
    if dtype == "bool":
        return np.array([True, False])
    if "int" in dtype:
        return np.array([np.iinfo(dtype).min, np.iinfo(dtype).max, 1], dtype)
    numbers = [np.finfo(dtype).min, np.finfo(dtype).smallest_subnormal, 0.1, inf, nan]
    return np.array(numbers + ([1 - 2j] if "complex" in dtype else []), dtype)


def typed_field(array):
    if array.dtype.kind == "c":
        array = array.view(array.real.dtype)
    if array.dtype == "float16":
        array = array.view("uint16")
    fields = dict(float32=FLOAT_DATA, float64=DOUBLE_DATA, int64=INT64_DATA, uint32=UINT64_DATA, uint64=UINT64_DATA)
    return packed(fields.get(array.dtype.name, INT32_DATA), array.tolist())


@pytest.mark.parametrize("dtype", NUMPY_TYPES)
def test_reads_the_types_that_numpy_has(project, dtype):
    array = extremes(dtype)
    big_endian = array.astype(array.dtype.newbyteorder(">"))
    for other in [onnx.from_array(array), tensor(dtype, array.shape, typed_field(array)), big_endian]:
        assert compare(project, array, other, *EXACT)["message"] == f"{array.size} elements agree"
    widest = {"b": "int64", "i": "int64", "u": "uint64", "f": "float64", "c": "complex128"}[array.dtype.kind]
    assert mismatch(project, array.astype(widest), array, "--no-dtype", *EXACT) is None


@pytest.mark.parametrize("dtype", SMALL_TYPES)
def test_reads_the_types_that_numpy_lacks(project, dtype):
    words, numbers = SMALL_TYPES[dtype]
    raw = np.array(words, "<u2" if dtype == "bfloat16" else "u1").tobytes()
    for data in [field(RAW_DATA, raw), packed(INT32_DATA, words), onnx.repeated(INT32_DATA, words)]:
        proto = tensor(dtype, [len(numbers)], data)
        assert mismatch(project, np.float64(numbers), proto, "--no-dtype", *EXACT) is None
    assert compare(project, np.float64(numbers), proto)["message"] == f"the dtype is {dtype}, expected float64"


def test_reads_every_float16(project):
    every = np.arange(1 << 16, dtype="uint16").view("float16")
    assert mismatch(project, every.astype("float64"), every, "--no-dtype", *EXACT) is None


@pytest.mark.parametrize("dtype", ["<f4", ">i2", ">c16", "U2"])
def test_reads_fortran_order(project, dtype):
    array = np.arange(24).reshape(2, 3, 4).astype(dtype)
    fortran = np.asfortranarray(array)
    assert b"'fortran_order': True" in npy(fortran)
    assert mismatch(project, array, fortran) is None
    fortran[1, 0, 2] = 99
    assert "1 of 24 elements differs; the worst, at [1, 0, 2]" in compare(project, array, fortran)["message"]


@pytest.mark.parametrize("version", [(2, 0), (3, 0)])
def test_reads_later_npy_versions(project, version):
    assert mismatch(project, ONE, npy(ONE, version)) is None


@pytest.mark.parametrize("dims", [[0], [2, 0], [1, 1]])
def test_a_tensor_with_packed_dims_is_not_taken_for_a_sequence(project, dims):
    array = np.ones(dims, "float32")
    data = field(RAW_DATA, array.tobytes()) if array.size else b""
    assert mismatch(project, array, packed(1, dims) + tensor("float32", [], data)) is None


@pytest.mark.skipif(not TESTDATA.is_dir(), reason="libonnx-testdata is not installed")
def test_accepts_all_of_libonnx_testdata_against_itself(project):
    """Linked into one folder, the thousands of files take one process."""
    containers = []
    (project.path / "all").mkdir()
    files = sorted(TESTDATA.glob("**/test_data_set_*/*.pb"))
    for index, path in enumerate(files):
        # A container starts with its name, and these tensors with their dims or their type.
        if path.read_bytes()[0] == field(1, b"")[0]:
            containers.append(path)
        else:
            (project.path / f"all/{index}.pb").symlink_to(path)
    assert len(files) > 3000 and 0 < len(containers) < 100
    result = project.json("compare", "all", "all")
    assert result["ok"] and result["elements"] > len(files)
    for path in containers:
        assert project.unskip("compare", path, path).stdout.startswith("ok")
    for folder in sorted({path.parent for path in files})[::20]:
        assert project.unskip("compare", folder, folder).stdout.startswith("ok")


@pytest.mark.parametrize(
    "whole",
    [
        npy(np.int16([1, 2])),
        npy(["ab"]),
        onnx.from_array(np.float32([[1, 2]])),
        tensor("int8", [], onnx.repeated(INT32_DATA, [1])),
        tensor("int64", [2], packed(INT64_DATA, [1, 300])),
        tensor("string", [2], onnx.repeated(onnx.STRING_DATA, ["a", "b"])),
    ],
    ids=["npy", "npy strings", "raw", "scalar", "typed", "strings"],
)
def test_refuses_a_file_that_is_cut_or_padded(project, whole):
    assert mismatch(project, whole, whole) is None
    lengths = [length for length in range(len(whole)) if not 14 < length < len(whole) - 14]
    for broken in [whole[:length] for length in lengths] + [whole + b"\0", whole + b"\0" * 4]:
        assert "expected" in refusal(project, broken)


def with_header(text):
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text.encode()


def with_shape(shape):
    return with_header(f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}}}")


BAD_FILES = [
    (tensor("float32", [2], field(RAW_DATA, bytes(4))), "truncated: float32 [2] needs 8 bytes, but has 4"),
    (tensor("float32", [2], field(RAW_DATA, bytes(12))), "oversized"),
    (tensor("int4", [2], packed(INT32_DATA, [1, 2])), "oversized"),
    (tensor("complex64", [1], packed(FLOAT_DATA, [1])), "truncated"),
    (tensor("float32", [2**40]), "truncated"),
    (tensor("string", [2**40]), "truncated"),
    (tensor("float32", [2**32, 2**32]), "too large"),
    (tensor("float32", [-1]), "negative"),
    (tensor("float32", [1] * 65, field(RAW_DATA, bytes(4))), "more than 64 dimensions"),
    (tensor(99, [0]), "unknown data_type 99"),
    (tensor("int8", [1], packed(INT32_DATA, [128])), "does not fit int8"),
    (tensor("bool", [1], packed(INT32_DATA, [2])), "does not fit bool"),
    (tensor("uint32", [1], packed(UINT64_DATA, [2**63])), "does not fit uint32"),
    (tensor("float16", [1], packed(FLOAT_DATA, [1])), "not for float16"),
    (ONE_PB + packed(FLOAT_DATA, [1]), "both raw_data and typed data"),
    (ONE_PB + field(14, 1), "external file"),
    (ONE_PB + field(3, field(1, 0)), "segment"),
    (onnx.container("tensors", ONE_PB), "no model.onnx"),
    (onnx.container("tensors"), "no model.onnx"),
    (b"PK\3\4", "unzip"),
    (npy(np.array([None])), "pickles"),
    (npy(np.zeros(1, "V2")), "void dtype"),
    (npy(np.zeros(1, "i4,f4")), "structured"),
    (npy(np.zeros(1, "M8[s]")), "not supported"),
    (npy(ONE).replace(b"NUMPY\1", b"NUMPY\4"), "version 4.0"),
    (npy("a")[:-4] + b"\xff" * 4, "not a character"),
    (with_shape("(99999999999999999999,)"), "too large"),
    (with_shape("(-1,)"), "negative"),
    (with_shape("(0 0)"), "malformed"),
    (with_shape("(0,)} {"), "malformed"),
    (with_shape("(0,)}\0 {"), "malformed"),
    (with_header("{'descr': '<f4', 'shape': (0,)}"), "no 'fortran_order'"),
]


@pytest.mark.parametrize("content, words", BAD_FILES, ids=[words for _, words in BAD_FILES])
def test_refuses_what_it_cannot_read_truly(project, content, words):
    assert words in refusal(project, content)


def test_refuses_paths_that_hold_no_tensor(project):
    place(project, "one.npy", ONE)
    os.mkfifo(project.path / "pipe")
    with open(project.path / "huge", "wb") as huge:
        huge.truncate(2**31)
    for name, words in [("pipe", "regular file"), ("huge", "2 GiB"), ("absent", "cannot open"), (".", "two folders")]:
        assert words in project.refusal("compare", "one.npy", name)
    os.remove(project.path / "huge")


def test_pairs_outputs_by_number_and_leaves_inputs_out(project):
    expected = {"output_2.pb": ONE_PB, "output_10.pb": TWO_PB, "input_0.pb": ONE_PB, "log.txt": b"text"}
    assert compare(project, expected, {"output_2.npy": ONE, "output_10.npy": TWO})["message"] == "2 elements agree"
    message = compare(project, expected, {"output_2.npy": ONE, "output_3.npy": TWO})["message"]
    assert message.endswith("output_10 is missing; output_3 is not expected")
    assert mismatch(project, expected, {}) == "count"


@pytest.mark.parametrize("name", ["logits.npy", "output_1_mask.npy", "output.pb"])
def test_a_named_tensor_counts_beside_numbered_outputs(project, name):
    one, two = (ONE, TWO) if name.endswith(".npy") else (ONE_PB, TWO_PB)
    assert mismatch(project, {"output_0.npy": ONE, name: one}, {"output_0.npy": ONE, name: two}) == "value"


@pytest.mark.parametrize(
    "folder, words",
    [
        ({"output_0.npy": ONE, "output_0.pb": ONE_PB}, "also holds 'output_0'"),
        ({"output_0.npy": ONE, "output_1.npz": b"PK"}, "output_1.npz"),
        ({"output_0.none": ONE}, "must be an empty file"),
        ({"output_0.none": {}}, "must be an empty file"),
        ({"output_0.npy": {}}, "not a regular file"),
        ({"output_0.npy": ONE_PB}, "does not start as a .npy file"),
        ({"output_0": {"0.npy": ONE, "2.npy": ONE}}, "item 1 of the sequence"),
        ({"output_0": {"first.npy": ONE}}, "not 'first.npy'"),
        ({"output_0" + "/0" * 9: ONE}, "nested more than 8 deep"),
    ],
)
def test_refuses_a_folder_that_is_unclear(project, folder, words):
    assert words in refusal(project, folder)


def stored(kind, proto):
    return {"model.onnx": onnx.model(outputs=[kind]), "output_0.pb": proto}


@pytest.mark.parametrize(
    "output, kind, words",
    [
        ({"0.npy": ONE, "1.pb": TWO_PB}, None, "2 elements agree"),
        ({"0.npy": ONE, "1.npy": ONE}, "value", "output_0[1]: 1 of 1"),
        ({"0.npy": ONE}, "count", "the sequence has 1 item, expected 2"),
        (ONE, "dtype", "it is a tensor, expected a sequence"),
    ],
)
def test_compares_a_sequence_item_by_item(project, output, kind, words):
    result = compare(project, stored("sequence", onnx.container("tensors", ONE_PB, TWO_PB)), {"output_0": output})
    assert result.get("mismatch") == kind and words in result["message"]


def test_an_optional_counts_as_its_value(project):
    full, empty = stored("optional", onnx.container("tensors", ONE_PB)), stored("optional", onnx.container("nothing"))
    assert mismatch(project, full, {"output_0.npy": ONE}) is None
    assert mismatch(project, full, {"output_0.npy": TWO}) == "value"
    assert mismatch(project, full, {"output_0.none": b""}) == "count"
    assert mismatch(project, empty, {"output_0": {}}) == "count"
    result = compare(project, empty, {"output_0.none": b""})
    assert result["ok"] and "no elements" in result["message"]
    nested = stored("optional", onnx.container("sequences", onnx.container("tensors", ONE_PB)))
    assert mismatch(project, nested, {"output_0/0.npy": ONE}) is None


def test_the_model_above_either_side_tells_the_kind(project):
    sequence = onnx.container("tensors", ONE_PB)
    case = {"model.onnx": onnx.model(outputs=["sequence"]), "set/output_0.pb": sequence}
    expected, actual = place_pair(project, case, {"output_0.pb": sequence})
    assert project.json("compare", f"{expected}/set", actual)["elements"] == 1
    assert project.json("compare", f"{actual}/output_0.pb", f"{expected}/set/output_0.pb")["elements"] == 1


def test_refuses_a_value_that_is_not_as_the_model_declares(project):
    deep = onnx.container("tensors", ONE_PB)
    for _ in range(8):
        deep = onnx.container("sequences", deep)
    for kind, proto, words in [
        ("sequence", ONE_PB, "should be a sequence"),
        ("sequence", onnx.container("tensors", ONE_PB)[:-1], "truncated"),
        ("sequence", onnx.container("maps", b""), "not supported"),
        ("sequence", deep, "nested more than 8 deep"),
        ("optional", onnx.container("tensors", ONE_PB, ONE_PB), "should be an optional"),
        ("float32", onnx.container("tensors", ONE_PB), "the model says that it is a tensor"),
        ("map", ONE_PB, "a map, which is not supported"),
    ]:
        assert words in refusal(project, stored(kind, proto))
