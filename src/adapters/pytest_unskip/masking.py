"""Applies the registry to each test, in the process that runs it.

What pytest is told and what happened can differ, so each report carries the truth along as `report.unskip`.
"""
from __future__ import annotations

from typing import Any, Generator

import pytest

from .attempt import Attempt, excused, first_entry, reason_of
from .body_skips import skip_marks
from .expectations import is_unexpected_pass
from .lookup import Json, Lookup
from .outcomes import FAILING, is_from_shared_teardown, result_of_error, result_of_report


class Masker:
    def __init__(self, lookup: Lookup, lifted: bool) -> None:
        self._lookup = lookup
        self._lifted = lifted
        # Some plugins retry a test without reporting the attempts that failed.
        self._failed_before: set[str] = set()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self) -> Generator[None, Any, None]:
        enclosing = Attempt.current
        yield
        Attempt.current = enclosing

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, Any, None]:
        attempt = Attempt.current = Attempt(item, self._lookup, self._lifted)
        entry = first_entry(attempt.masks(), "skip")
        if entry:
            item.add_marker(pytest.mark.skip(reason=reason_of(entry)))
        if hasattr(item, "addExpectedFailure"):
            setattr(item, "addExpectedFailure", add_expected_failure)
        yield

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_call(self) -> None:
        """Runs after the test's body, so that xfail marks, reruns and --pdb see a sample's failure."""
        __tracebackhide__ = True
        if Attempt.current and Attempt.current.sample_error:
            raise Attempt.current.sample_error

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        # pytest puts a skip of its own in place of unittest's, without the traceback.
        raised = call.excinfo.value if call.excinfo else None
        report = (yield).get_result()
        attempt = Attempt.current
        if not attempt or attempt.item is not item:
            return
        error = call.excinfo.value if call.excinfo else None
        result = own_result(attempt, report, error)
        if error and call.when == "call" and result.get("outcome") == "skip":
            result.update(skip_marks(raised or error, item))
        is_shared = error is not None and result.get("outcome") in FAILING and is_from_shared_teardown(error)
        if not is_shared:
            result = apply_masks(attempt, report, result)
        apply_samples(attempt, report)
        if any(part.get("outcome") in FAILING for part in (result, *attempt.samples)):
            self._failed_before.add(item.nodeid)
        report.unskip = {
            "result": result,
            "shown_as": report.outcome,
            "shared_teardown": is_shared,
            "samples": attempt.samples,
            "strict": attempt.is_strict,
            "relaxed": attempt.is_relaxed,
            "failed_before": item.nodeid in self._failed_before,
        }
        attempt.start_stage()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """pytest's exit status ignores a failed report that has `wasxfail`, whoever failed it."""
        if report.failed and hasattr(report, "unskip"):
            vars(report).pop("wasxfail", None)


def add_expected_failure(case: object, raised: Any, *reason: object) -> None:
    """pytest drops the real error of unittest.expectedFailure."""
    attempt: Any = Attempt.current
    attempt.expected_failure = raised[1] if isinstance(raised, tuple) else None
    type(attempt.item).addExpectedFailure(attempt.item, case, raised, *reason)


def own_result(attempt: Attempt, report: pytest.TestReport, error: BaseException | None) -> Json:
    is_from_samples = error is not None and error is attempt.sample_error
    if error and report.when == "call" and is_unexpected_pass(error):
        # A sample's unexpected pass is in the sample's own result.
        return {"outcome": "pass" if is_from_samples else "xpass"}
    # Another plugin may have turned a failure into a pass, to quarantine the test.
    result = result_of_error(error) if error and report.passed else result_of_report(report)
    if result.get("outcome") == "xfail" and isinstance(error, pytest.xfail.Exception):
        result = {**result_of_error(attempt.expected_failure or error), "outcome": "xfail"}
    if is_from_samples:
        result["from_samples"] = True
    return result


def apply_masks(attempt: Attempt, report: pytest.TestReport, result: Json) -> Json:
    outcome = result.get("outcome")
    if outcome in ("fail", "error") and not result.get("from_samples"):
        masks = attempt.masks_of_failure(result)
        entry = first_entry(masks, "xfail", "skip", "flaky")
        if entry and not attempt.unexcused:
            show_as_xfail(report, reason_of(entry))
        return excused(result, masks)
    if outcome == "pass" and report.passed and all(sample["outcome"] not in FAILING for sample in attempt.samples):
        entry = first_entry(attempt.masks(), "xfail")
        # The result stays a pass: `unskip check` knows whether it is unexpected.
        if entry and not first_entry(attempt.masks(), "flaky"):
            setattr(report, "wasxfail", reason_of(entry))
    return result


def apply_samples(attempt: Attempt, report: pytest.TestReport) -> None:
    if attempt.unexcused:
        listing = "\n".join(map(describe_sample, attempt.unexcused))
        report.sections.append(("failed samples", listing))
        if not report.failed:
            report.outcome, report.longrepr = "failed", attempt.unexcused[0]["text"]
    elif report.passed and report.when == "call" and attempt.samples:
        failures = [sample for sample in attempt.samples if sample["outcome"] in FAILING]
        if failures:
            report.longrepr = "\n".join(map(describe_sample, failures))
            show_as_xfail(report, f"{len(failures)} of {len(attempt.samples)} samples")
        elif all(sample["outcome"] == "skip" for sample in attempt.samples):
            vars(report).pop("wasxfail", None)
            path, line, _ = report.location
            report.outcome, report.longrepr = "skipped", (path, (line or 0) + 1, attempt.samples[0]["message"])


def show_as_xfail(report: pytest.TestReport, reason: str) -> None:
    report.outcome = "skipped"
    setattr(report, "wasxfail", reason)


def describe_sample(sample: Json) -> str:
    parameters = ", ".join(f"{name}={value}" for name, value in sample["parameters"].items())
    return f"[{sample['sample']}] ({parameters}) {sample['message']}"
