"""For `unskip verify` alone: pytest's exit status should tell whether the tests that ran left a fault behind.

So what its report explains does not set it: a test that fails, a module that fails to load, or a run of no test.
"""
import os

import pytest

# A test may change the environment.
STOP_FILE = os.environ.get("UNSKIP_STOP", "")

failures = []


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        failures.append(report.nodeid)


@pytest.hookimpl(trylast=True)
def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    truth = getattr(report, "unskip", None)
    if report.failed and truth and not truth["shared_teardown"]:
        failures.append(report.nodeid)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol() -> object:
    """Passes over the remaining tests once unskip has been told to stop, so that the run can still end well."""
    return os.path.exists(STOP_FILE) or None


# First, so that a status that another plugin sets will stand.
@pytest.hookimpl(tryfirst=True)
def pytest_sessionfinish(session: pytest.Session) -> None:
    nothing_else_failed = 0 < len(failures) == session.testsfailed
    if nothing_else_failed and session.exitstatus == pytest.ExitCode.TESTS_FAILED:
        session.exitstatus = pytest.ExitCode.OK
    tests = session.config.option.unskip_tests
    has_no_test = tests and os.path.exists(tests) and not os.path.getsize(tests)
    if has_no_test and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
        session.exitstatus = pytest.ExitCode.OK
