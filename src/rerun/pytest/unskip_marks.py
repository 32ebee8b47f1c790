"""The tracers that stand in for lifted marks (import/pytest/trace.h), and what they show about each test."""
from __future__ import annotations

import linecache
import os
import traceback
from typing import Any, Generator, Iterator

import pytest

ON, WITHIN = "unskip_on", "unskip_within"
# A test may change the environment.
FOLDER = os.environ.get("UNSKIP_PATCH", "")

reached_keys: set[str] = set()


def on(key: str) -> pytest.MarkDecorator:
    decorator: pytest.MarkDecorator = getattr(pytest.mark, ON)(key)
    return decorator


def within(key: str) -> pytest.MarkDecorator:
    """For a function that has the mark in its body."""
    decorator: pytest.MarkDecorator = getattr(pytest.mark, WITHIN)(key)
    return decorator


def reached(key: str) -> None:
    reached_keys.add(key)


def applied(key: str, marker: object, append: bool = True) -> None:
    mark = getattr(marker, "mark", None)
    conditions = []
    if mark and mark.name != "skip":
        conditions = [mark.kwargs["condition"]] if "condition" in mark.kwargs else list(mark.args)
    if not conditions or any(conditions):
        reached(key)


def pytest_configure(config: pytest.Config) -> None:
    for name in (ON, WITHIN):
        config.addinivalue_line("markers", f"{name}: stands in for a mark that unskip has lifted")


def body_keys(item: pytest.Item) -> Iterator[str]:
    """An override may call the method of its base."""
    marks = list(item.iter_markers(WITHIN))
    for base in getattr(getattr(item, "cls", None), "__mro__", ()):
        marks += getattr(vars(base).get(getattr(item, "originalname", "")), "pytestmark", [])
    return (mark.args[0] for mark in marks if mark.name == WITHIN)


def keys_of(item: pytest.Item) -> list[str]:
    return sorted({*(mark.args[0] for mark in item.iter_markers(ON)), *body_keys(item)})


def position_in(mark: pytest.Mark, parameters: dict[str, object]) -> str | None:
    given = {**dict(zip(("argnames", "argvalues"), mark.args)), **mark.kwargs}
    names = given["argnames"]
    is_single = isinstance(names, str) and len(names.replace(",", " ").split()) == 1
    names = names.replace(",", " ").split() if isinstance(names, str) else list(names)
    if not isinstance(given["argvalues"], (list, tuple)) or not names or not parameters.keys() >= set(names):
        return None
    indices = []
    for index, row in enumerate(given["argvalues"]):
        if type(row).__name__ == "ParameterSet":
            row = row.values
        elif is_single:
            row = (row,)
        if isinstance(row, (list, tuple)) and all(value is parameters[name] for name, value in zip(names, row)):
            indices.append(index)
    return f"{names[0]}:{indices[0]}" if len(indices) == 1 else None


def positions_of(item: pytest.Item) -> str:
    """Its index in each `parametrize`; pytest's own indices differ by version."""
    parameters = getattr(getattr(item, "callspec", None), "params", {})
    positions = [position_in(mark, parameters) for mark in item.iter_markers("parametrize")]
    return " " + "".join(f"{position} " for position in positions if position)


def describe(item: pytest.Item) -> dict[str, object] | None:
    keys = keys_of(item)
    if not keys:
        return None
    is_on_function = any(mark.name == ON for mark in getattr(getattr(item, "function", None), "pytestmark", []))
    return {"test": item.nodeid, "keys": keys, "positions": positions_of(item) if is_on_function else None}


def failed_beyond(error: BaseException, key: str) -> bool:
    """A test that fails before the place of a mark might have reached it elsewhere."""
    for frame, line in traceback.walk_tb(error.__traceback__):
        code = frame.f_code
        lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 : line - 1]
        if any(f"reached('{key}'" in text or f"applied('{key}'" in text for text in lines):
            return True
    return False


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup() -> None:
    reached_keys.clear()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    yield
    if call.when != "call":
        return
    keys = set(body_keys(item)) - reached_keys
    passed_by = [key for key in keys if not call.excinfo or failed_beyond(call.excinfo.value, key)]
    if passed_by:
        with open(os.path.join(FOLDER, "passed-by"), "ab") as log:
            log.write(b"".join(f"{key}\0{item.nodeid}\0".encode(errors="replace") for key in passed_by))
