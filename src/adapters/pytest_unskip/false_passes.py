"""Guards against the passes that pytest reports for tests that checked nothing."""
from __future__ import annotations

import functools
import inspect
import sys
import unittest
from argparse import Namespace
from typing import Any, Callable

import pytest


def refuse_blind_run(options: Namespace) -> None:
    if getattr(options, "runxfail", False):
        raise pytest.UsageError("unskip: under --runxfail a test that calls pytest.xfail() passes: use --unskip-lift")
    if sys.flags.optimize and options.assertmode == "plain":
        raise pytest.UsageError("unskip: under python -O and --assert=plain no assert is checked")


def skip_unstarted_bodies() -> pytest.MonkeyPatch:
    """A plain TestCase passes an async or generator method without running a line of it."""
    real_call = getattr(unittest.TestCase, "_callTestMethod")

    def call_test_method(case: unittest.TestCase, method: Callable[[], Any]) -> None:
        __tracebackhide__ = True
        returned = None

        @functools.wraps(method)
        def watched() -> Any:
            __tracebackhide__ = True
            nonlocal returned
            returned = method()
            return returned

        # This comes first, as unittest warns of the value, and a project may make that an error.
        real_call(case, watched)
        if inspect.iscoroutine(returned) or inspect.isgenerator(returned) or inspect.isasyncgen(returned):
            raise unittest.SkipTest(f"the body never ran: the method returned a {type(returned).__name__}")

    patch = pytest.MonkeyPatch()
    patch.setattr(unittest.TestCase, "_callTestMethod", call_test_method)
    return patch
