"""Writes unskip's JSON Lines as tests finish, so that a crash loses nothing. Under xdist, only the controller does."""
from __future__ import annotations

import datetime
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generator, Sequence

import pytest

from .lookup import Json
from .outcomes import CRASH_STAGE, FAILING, joined, result_of_report
from .packages import packages_digest
from .printing import facets_of

DESELECTED = "some tests were deselected"


@dataclass
class PendingResult:
    result: Json = field(default_factory=dict)
    samples: list[Json] = field(default_factory=list)
    duration: float = 0.0


class ResultsWriter:
    def __init__(self, path: Path, tags: Json, lifted: bool) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = path.open("wb")
        # By node id and worker, as xdist interleaves tests.
        self._pending: dict[tuple[str, object], PendingResult] = {}
        self._started: set[str] = set()
        self._finished = 0
        self._retried: set[str] = set()
        self._notes: set[tuple[str, str]] = set()
        self._interruption: str | None = None
        self._saw_failure = False
        now = datetime.datetime.now(datetime.timezone.utc).isoformat()
        self._write({"unskip": 1, "timestamp": now, "tags": tags, "lifted": lifted, "packages": packages_digest()})

    def _write(self, *lines: Json) -> None:
        self._file.write("".join(json.dumps(line) + "\n" for line in lines).encode())
        self._file.flush()

    def _note(self, kind: str, why: str) -> None:
        if (kind, why) not in self._notes:
            self._notes.add((kind, why))
            self._write({kind: why})

    def _note_shared_failure(self, why: str) -> None:
        """Any test that passed may have caused it."""
        self._write({"broken": why, "doubts_passes": True})

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._saw_failure = True
            # pytest's account of a failed assert comes after the error's own line.
            lines = re.findall(r"^E   \w+Error\b.*", report.longreprtext, re.MULTILINE)
            cause = (lines or report.longreprtext.split("\n"))[-1]
            self._note("broken", f"{report.nodeid or 'the session'} failed to load: {cause}")
        elif report.skipped:
            self._note("partial", f"the whole module {report.nodeid} was skipped")

    def pytest_deselected(self, items: Sequence[pytest.Item]) -> None:
        if items:
            self._note("partial", DESELECTED)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if getattr(node, "workeroutput", {}).get("unskip_deselected"):
            self._note("partial", DESELECTED)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logstart(self, nodeid: str) -> None:
        if nodeid not in self._started:
            self._started.add(nodeid)
            self._write({"start": nodeid})

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        key = (report.nodeid, getattr(report, "node", None))
        if report.outcome not in ("passed", "failed", "skipped"):
            self._retried.add(report.nodeid)
            self._pending.pop(key, None)
            return
        if report.when == "setup":
            self._pending.pop(key, None)
        pending = self._pending.setdefault(key, PendingResult())
        truth = getattr(report, "unskip", {})
        result = truth.get("result")
        # Another plugin may have failed the report since.
        if result is None or (report.failed and truth["shown_as"] != "failed"):
            result = result_of_report(report)
        if truth.get("shared_teardown"):
            self._note_shared_failure(f"a fixture that tests share failed in its teardown, at {report.nodeid}")
        self._saw_failure |= report.failed
        pending.result = joined(pending.result, result)
        pending.samples += truth.get("samples", [])
        pending.duration += report.duration
        if report.when in ("teardown", CRASH_STAGE):
            del self._pending[key]
            awaits_retry = not pending.result and report.nodeid in self._retried
            if not awaits_retry:
                self._finish(report, pending, truth)

    def _finish(self, report: pytest.TestReport, pending: PendingResult, truth: Json) -> None:
        test = report.nodeid
        line = {
            "test": test,
            **(pending.result or {"outcome": "skip", "message": "not run"}),
            "duration": pending.duration,
        }
        facets = facets_of([*report.user_properties, *([("strict", "true")] if truth.get("strict") else [])])
        if truth.get("relaxed"):
            facets.pop("strict", None)
        if facets:
            line["facets"] = facets
        passed = all(part["outcome"] not in FAILING for part in (line, *pending.samples))
        if passed and (test in self._retried or truth.get("failed_before")):
            line["retried"] = True
        # After a skip or a retry, the samples that passed are not the whole story.
        is_whole = line["outcome"] != "skip" and "retried" not in line
        samples = [{"test": test, **sample} for sample in pending.samples if is_whole or sample["outcome"] != "pass"]
        self._started.discard(test)
        self._finished += 1
        self._write(line, *samples)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self._interruption = f"pytest was interrupted: {excinfo.exconly()}"

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self._note("broken", f"pytest had an internal error: {excinfo.exconly()}")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, Any, None]:
        """Ends the file after all other plugins, which may still raise, or change the exit status."""
        if not (yield).excinfo:
            self._end(session, session.exitstatus)

    def _end(self, session: pytest.Session, exitstatus: int) -> None:
        options = session.config.option
        if options.collectonly or getattr(options, "lf", False) or any("::" in path for path in session.config.args):
            self._note("partial", "pytest was not asked to run every test")
        if options.maxfail and session.testsfailed >= options.maxfail:
            # The last test may be the one that reached the limit. Under --dist=each, the count does not tell.
            if self._finished < session.testscollected or getattr(options, "dist", None) == "each":
                self._note("partial", "pytest stopped at its limit of failures")
        elif self._interruption:
            self._note("broken", self._interruption)
        elif exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED):
            self._note("broken", f"pytest ended with status {int(exitstatus)}")
        elif exitstatus == pytest.ExitCode.TESTS_FAILED and not self._saw_failure:
            self._note_shared_failure("pytest ended with status 1, although no test failed")
        elif self._finished < session.testscollected and not options.collectonly:
            # As when xdist gives up restarting workers that crash.
            self._note("broken", f"pytest ran only {self._finished} of its {session.testscollected} tests")
        self._write({"end": True})

    def pytest_unconfigure(self) -> None:
        self._file.close()


class WorkerNotes:
    """xdist does not tell its controller of deselection."""

    def __init__(self, config: pytest.Config) -> None:
        self._output = getattr(config, "workeroutput")

    def pytest_deselected(self, items: Sequence[pytest.Item]) -> None:
        if items:
            self._output["unskip_deselected"] = True
