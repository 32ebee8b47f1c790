"""A toy runtime, most of whose old bugs have been fixed since they were put on the skip list."""
import math
import struct

FORMATS = {"float16": "e", "float32": "f", "float64": "d"}
settings = {"flush_to_zero": False}


def cast(value: float, dtype: str) -> float:
    if settings["flush_to_zero"] and abs(value) < 1e-4:
        return 0.0
    return float(struct.unpack(FORMATS[dtype], struct.pack(FORMATS[dtype], value))[0])


def softmax(values: list[float]) -> list[float]:
    powers = [math.exp(value - max(values)) for value in values]
    return [power / sum(powers) for power in powers]


def argmax(values: list[float]) -> int:
    return values.index(max(values))
