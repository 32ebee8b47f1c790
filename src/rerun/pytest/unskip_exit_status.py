"""For `unskip verify` alone: pytest's exit status should tell whether the tests that ran left a fault behind.

So a module that fails to load does not set it, and nor does a run that was meant to have no test.
"""
import os

import pytest

failed_to_load = []


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        failed_to_load.append(report.nodeid)


# First, so that a status that another plugin sets will stand.
@pytest.hookimpl(tryfirst=True)
def pytest_sessionfinish(session: pytest.Session) -> None:
    nothing_else_failed = 0 < len(failed_to_load) == session.testsfailed
    if nothing_else_failed and session.exitstatus == pytest.ExitCode.TESTS_FAILED:
        session.exitstatus = pytest.ExitCode.OK
    if "UNSKIP_NO_TEST" in os.environ and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
        session.exitstatus = pytest.ExitCode.OK
