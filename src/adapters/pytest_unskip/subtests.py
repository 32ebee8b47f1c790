"""Runs subtests as samples.

pytest's own reports will not do: by version they leave out the subtests that pass, cut parameters short, or stop
at the first failure.
"""
from __future__ import annotations

import unittest
from typing import Any, ContextManager

import pytest

from .api import sample
from .attempt import Attempt


class Subtests:
    def test(self, msg: str | None = None, **parameters: object) -> ContextManager[None]:
        return sample(msg, **parameters)


class SubtestRecorder:
    def __init__(self, config: pytest.Config) -> None:
        real_sub_test = unittest.TestCase.subTest

        def sub_test(case: Any, /, *message: object, **parameters: object) -> ContextManager[None]:
            attempt, outcome = Attempt.current, case._outcome
            # A test may run test cases of its own, whose failures are not its samples.
            if not attempt or not outcome or outcome.result is not attempt.item:
                return real_sub_test(case, *message, **parameters)
            label = message[0] if message else parameters.pop("msg", None)
            return attempt.sample(label, parameters, must_fail=outcome.expecting_failure)

        patch = pytest.MonkeyPatch()
        patch.setattr(unittest.TestCase, "subTest", sub_test)
        config.add_cleanup(patch.undo)

    @pytest.fixture
    def subtests(self) -> Subtests:
        """Subtests that unskip records as samples."""
        return Subtests()
