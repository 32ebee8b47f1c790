"""Switches off the skips and expected failures that are written in the tests' code."""
from __future__ import annotations

import os
import types
import unittest
from typing import Any, Callable, Generator

import pytest

LIFT_VARIABLE = "UNSKIP_LIFT"


def is_lifted() -> bool:
    """Whether skips are switched off. A project's own skip tables should then be empty."""
    return os.environ.get(LIFT_VARIABLE) == "1"


def keeps_marks() -> bool:
    """`verify` lifts marks one by one, by patch, where the registry has them as entries."""
    return "UNSKIP_KEEP_MARKS" in os.environ


def unchanged(test: Any) -> Any:
    return test


def lifted_skip(reason: Any) -> Any:
    is_bare_decorator = isinstance(reason, types.FunctionType)
    return reason if is_bare_decorator else unchanged


def lift_before_imports(lift_skipif: bool) -> pytest.MonkeyPatch:
    """Replaces unittest's decorators: once applied, skip and skipIf cannot be told apart."""
    real_skip = unittest.skip

    def skip_if(condition: object, reason: str) -> Callable[[Any], Any]:
        return real_skip(reason) if condition and not lift_skipif else unchanged

    patch = pytest.MonkeyPatch()
    patch.setenv(LIFT_VARIABLE, "1")
    if keeps_marks():
        return patch
    for module in (unittest, unittest.case):
        patch.setattr(module, "skip", lifted_skip)
        patch.setattr(module, "skipIf", skip_if)
        patch.setattr(module, "skipUnless", lambda condition, reason: skip_if(not condition, reason))
        patch.setattr(module, "expectedFailure", unchanged)
    return patch


class MarkLifter:
    def __init__(self, lift_skipif: bool) -> None:
        self._names = {"skip", "xfail", "skipif"} if lift_skipif else {"skip", "xfail"}

    def _stays(self, mark: pytest.Mark) -> bool:
        # pytest's stand-in for an empty parametrize has no arguments to run with.
        return mark.name not in self._names or str(mark.kwargs.get("reason")).startswith("got empty parameter set")

    def _remove_marks(self, item: pytest.Item) -> None:
        for node in item.listchain():
            if node.own_markers:
                node.own_markers[:] = filter(self._stays, node.own_markers)

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, Any, None]:
        self._remove_marks(item)
        yield
        # Fixtures add marks too.
        self._remove_marks(item)
