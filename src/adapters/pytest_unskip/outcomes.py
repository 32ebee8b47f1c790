"""pytest's reports and Python's exceptions as results in unskip's JSON Lines."""
from __future__ import annotations

import traceback
import unittest

import pytest

from .expectations import is_unexpected_pass
from .lookup import Json

# Among the stages of a test, the last of these wins.
OUTCOMES = ("skip", "pass", "xpass", "xfail", "fail", "error")
FAILING = ("xfail", "fail", "error")
CRASH_STAGE = "???"


def result_of_report(report: pytest.TestReport | pytest.CollectReport) -> Json:
    """Empty for a setup or teardown that passed, which says nothing of the test."""
    was_xfail = hasattr(report, "wasxfail")
    if report.passed and report.when != "call":
        return {}
    if report.passed:
        return {"outcome": "xpass" if was_xfail else "pass"}
    if report.skipped and not was_xfail:
        reason = report.longrepr[2] if isinstance(report.longrepr, (tuple, list)) else report.longreprtext
        return {"outcome": "skip", "message": reason.replace("Skipped: ", "", 1)}
    # Under xdist, longreprtext starts with a line about the worker.
    plain = report.longrepr if isinstance(report.longrepr, str) else ""
    if report.when == "call" and plain.startswith("[XPASS(strict)]"):
        return {"outcome": "xpass"}
    text = plain or report.longreprtext
    message = getattr(getattr(report.longrepr, "reprcrash", None), "message", plain.partition("\n")[0])
    if report.skipped:
        outcome = "xfail"
    elif report.when == "call":
        outcome = "fail"
    else:
        outcome = "error"
    result = {"outcome": outcome, "message": message, "text": text}
    crashed = report.when == CRASH_STAGE or message.startswith("Failed: Timeout")
    return {**result, "crashed": True} if crashed else result


def result_of_error(error: BaseException) -> Json:
    if isinstance(error, (pytest.skip.Exception, unittest.SkipTest)):
        return {"outcome": "skip", "message": str(error)}
    if isinstance(error, pytest.xfail.Exception):
        # Called in an `except` block, pytest.xfail() still holds the real error.
        real = result_of_error(error.__context__) if error.__context__ else {"message": str(error), "text_lost": True}
        return {**real, "outcome": "xfail"}
    return {
        "outcome": "xpass" if is_unexpected_pass(error) else "fail",
        "message": "".join(traceback.format_exception_only(type(error), error)).strip(),
        "text": "".join(traceback.format_exception(type(error), error, error.__traceback__)),
    }


def is_from_shared_teardown(error: BaseException) -> bool:
    """pytest blames the teardown of a class's, module's or session's fixture on whichever test is running."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_name == "finish" and frame.f_globals.get("__name__") == "_pytest.fixtures":
            if frame.f_locals["self"].scope != "function":
                return True
    members = getattr(error, "exceptions", None)
    if not isinstance(members, tuple):
        return False
    return any(is_from_shared_teardown(member) for member in members if isinstance(member, BaseException))


def joined(whole: Json, stage: Json) -> Json:
    if not whole or not stage:
        return whole or stage
    if whole["outcome"] in FAILING and stage["outcome"] in FAILING:
        # A teardown that fails after the test did must not hide why the test failed.
        return {
            **stage,
            **whole,
            "outcome": max(whole["outcome"], stage["outcome"], key=OUTCOMES.index),
            "text": f"{whole.get('text', '')}\n{stage.get('text', '')}",
            "from_samples": all(part.get("from_samples") for part in (whole, stage)),
        }
    return max(whole, stage, key=lambda result: OUTCOMES.index(result["outcome"]))
