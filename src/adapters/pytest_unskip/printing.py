"""Python values in the forms that unskip turns into facets."""
from __future__ import annotations

import re
from typing import Any, Iterable, Mapping

from .lookup import Json

MOST_DEPTH = 5
# Stray brackets, quotes or commas would be read as structure, and an address differs in every run.
PLAIN_REPR = re.compile(r"(?!.* at 0x)[\w.<>: +-]*(\(([\w.,= +-]|'[\w.:]*')*\))?")


def printed(value: Any, depth: int = 0) -> str:
    if isinstance(value, str):
        return str.__repr__(value)
    if isinstance(value, type):
        return repr(value.__name__)
    try:
        text = printed_structure(value, depth + 1) if depth < MOST_DEPTH else None
        if text:
            return text
        if PLAIN_REPR.fullmatch(plain := repr(value)):
            return plain
    except Exception:  # A test may well be about an object that cannot be inspected.
        pass
    return f"<{type(value).__name__}>"


def printed_structure(value: Any, depth: int) -> str | None:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{printed(key, depth)}: {printed(item, depth)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        items = ", ".join(printed(item, depth) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if hasattr(value, "shape") and hasattr(value, "dtype"):
        is_numpy_scalar = hasattr(value, "item") and not hasattr(value, "__len__")
        dtype = str(getattr(value.dtype, "name", value.dtype)).rpartition(".")[2]
        return str(value) if is_numpy_scalar else f"Tensor<[{', '.join(map(str, value.shape))}], dtype={dtype}>"
    is_numpy_dtype = hasattr(value, "itemsize") and hasattr(value, "name")
    return repr(value.name) if is_numpy_dtype else None


def as_json(value: object) -> object:
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [as_json(item) for item in value]
    return value if value is None or isinstance(value, (bool, int)) else str(value)


def facets_of(properties: Iterable[tuple[str, object]]) -> Json:
    facets: Json = {}
    for key, value in properties:
        facets.setdefault(str(key), []).append(as_json(value))
    return facets
