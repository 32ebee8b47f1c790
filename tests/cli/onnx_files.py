"""Writes ONNX's protobuf messages, so that the tests need no onnx package."""
import struct

# In the order of TensorProto.DataType, which starts at 1.
TYPES = """float32 uint8 int8 uint16 int16 int32 int64 string bool float16 float64 uint32 uint64 complex64 complex128
bfloat16 float8e4m3fn float8e4m3fnuz float8e5m2 float8e5m2fnuz uint4 int4 float4e2m1 float8e8m0 uint2 int2""".split()

FLOAT_DATA, INT32_DATA, STRING_DATA, INT64_DATA, RAW_DATA, DOUBLE_DATA, UINT64_DATA = 4, 5, 6, 7, 9, 10, 11
FIXED_WIDTH = {FLOAT_DATA: "<f", DOUBLE_DATA: "<d"}
# What a container holds: its elem_type, and the field of the items.
HOLDS = {"nothing": (0, 3), "tensors": (1, 3), "sequences": (3, 5), "maps": (4, 6), "optionals": (5, 7)}
TYPE_FIELDS = {"sequence": 4, "map": 5, "sparse": 8, "optional": 9}


def varint(number):
    number %= 1 << 64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    value = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(value)) + value


def repeated(number, values):
    return b"".join(field(number, value) for value in values)


def packed(number, values):
    layout = FIXED_WIDTH.get(number)
    return field(number, b"".join(struct.pack(layout, value) if layout else varint(value) for value in values))


def type_number(dtype):
    return dtype if isinstance(dtype, int) else TYPES.index(dtype) + 1


def tensor(dtype, dims, *data):
    """`data` is encoded fields."""
    return repeated(1, dims) + field(2, type_number(dtype)) + b"".join(data)


def from_array(array):
    return tensor(array.dtype.name, array.shape, field(RAW_DATA, array.tobytes()))


def container(holds, *items):
    """A SequenceProto or an OptionalProto."""
    elem_type, number = HOLDS[holds]
    return field(1, "value") + field(2, elem_type) + repeated(number, items)


def type_proto(kind):
    outer, _, inner = str(kind).partition(" of ")
    if outer in TYPE_FIELDS:
        return field(TYPE_FIELDS[outer], field(1, type_proto(inner)) if inner else b"")
    return field(1, field(1, type_number(kind)))


def value_info(name, kind):
    return field(1, name) + field(2, type_proto(kind))


def model(op="Abs", inputs=("float32",), outputs=("float32",), opsets=(("", 13),), domain="", initialized=()):
    """Inputs and outputs read "int8", "map" or "sequence of int8". `initialized` numbers the weights."""
    graph = (
        (field(1, field(4, op) + field(7, domain)) if op else b"")
        + repeated(5, [field(8, f"x{index}") for index in initialized])
        + repeated(11, [value_info(f"x{index}", kind) for index, kind in enumerate(inputs)])
        + repeated(12, [value_info(f"y{index}", kind) for index, kind in enumerate(outputs)])
    )
    return field(7, graph) + repeated(8, [field(1, name) + field(2, version) for name, version in opsets])
