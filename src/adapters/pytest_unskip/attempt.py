"""The test that is running, and its samples."""
from __future__ import annotations

import contextlib
import itertools
import os
import time
from contextvars import ContextVar
from dataclasses import dataclass
from typing import ClassVar, Iterator, Mapping

import pytest

from .body_skips import skip_marks
from .expectations import mark_expects
from .lookup import Json, Lookup
from .outcomes import result_of_error
from .printing import facets_of, printed


@dataclass
class Sample:
    label: str
    parameters: dict[str, str]
    is_strict: bool = False
    has_inner_samples: bool = False


open_sample: ContextVar[Sample | None] = ContextVar("open_sample", default=None)


def first_entry(entries: list[Json], *kinds: str) -> Json | None:
    return next((entry for kind in kinds for entry in entries if entry["expect"] == kind), None)


def reason_of(entry: Json) -> str:
    return f"{entry['reason']} ({entry['file']}:{entry['line']})"


def excused(failure: Json, entries: list[Json]) -> Json:
    """Under a `flaky` entry a failure is tolerated, not expected."""
    return {**failure, "outcome": "xfail"} if first_entry(entries, "xfail", "skip") else failure


class Attempt:
    current: ClassVar[Attempt | None] = None

    def __init__(self, item: pytest.Item, lookup: Lookup, lifted: bool) -> None:
        self.item = item
        self.lifted = lifted
        self.is_strict = False
        self.is_relaxed = False
        self.expected_failure: BaseException | None = None
        # These four are about the current stage: setup, call or teardown.
        self.samples: list[Json] = []
        self.unexcused: list[Json] = []
        self._first_unexcused_error: BaseException | None = None
        self._first_marked_error: BaseException | None = None
        self._process_id = os.getpid()
        self._lookup = lookup
        self._numbers = itertools.count()
        self._last_exchange: tuple[Json, list[Json]] = ({}, [])

    def entries(self, sample: Sample | None = None) -> list[Json]:
        """Those that are known to apply, given the properties recorded so far."""
        question = self._question(sample)
        exchange = self._last_exchange
        if question != exchange[0]:
            exchange = self._last_exchange = (question, self._lookup.entries(question))
        return exchange[1]

    def masks(self, sample: Sample | None = None) -> list[Json]:
        return [] if self.lifted else self.entries(sample)

    def masks_of_failure(self, failure: Json, sample: Sample | None = None) -> list[Json]:
        """Those whose `fails_with`, if they have one, accepts the failure."""
        if not self.masks(sample):
            return []
        texts = {"message": failure["message"], "text": failure.get("text", "")}
        return self._lookup.entries({**self._question(sample), "failure": texts})

    def _question(self, sample: Sample | None) -> Json:
        question = {"test": self.item.nodeid, "facets": facets_of(self.item.user_properties)}
        if sample:
            question.update(sample=sample.label, parameters=sample.parameters)
        return question

    @property
    def sample_error(self) -> BaseException | None:
        """The one that pytest should see. A strict xfail mark needs to see even an error that it expects."""
        return self._first_unexcused_error or self._first_marked_error

    def start_stage(self) -> None:
        self.samples = []
        self.unexcused = []
        self._first_unexcused_error = None
        self._first_marked_error = None

    @contextlib.contextmanager
    def sample(self, label: object, parameters: Mapping[str, object], must_fail: bool = False) -> Iterator[None]:
        """`must_fail` is for unittest.expectedFailure, which has to see the error."""
        __tracebackhide__ = True
        outer, number = open_sample.get(), next(self._numbers)
        own_parameters = {name: printed(value) for name, value in parameters.items()}
        sample = Sample(str(number if label is None else label), own_parameters)
        if outer:
            outer.has_inner_samples = True
            sample.parameters = {**outer.parameters, **own_parameters}
            sample.is_strict = outer.is_strict
        token, start = open_sample.set(sample), time.perf_counter()
        try:
            yield
        except (KeyboardInterrupt, GeneratorExit, pytest.exit.Exception):
            raise
        except BaseException as error:
            # What a forked child records is lost with it.
            if os.getpid() != self._process_id:
                raise
            result = result_of_error(error)
            if result["outcome"] == "skip":
                result.update(skip_marks(error, self.item))
            result = self._record(sample, result, start)
            if result["outcome"] in ("fail", "xpass"):
                self._judge(sample, result, error, must_fail)
            # pytest-timeout fires once, so the next sample could hang for good.
            if result["outcome"] != "skip" and (must_fail or "Failed: Timeout" in result["message"]):
                raise
        else:
            # Its inner samples speak for it; a pass here would contradict their failures.
            if not sample.has_inner_samples:
                self._record(sample, {"outcome": "pass"}, start)
        finally:
            open_sample.reset(token)

    def _record(self, sample: Sample, result: Json, start: float) -> Json:
        result.update(sample=sample.label, parameters=sample.parameters, duration=time.perf_counter() - start)
        if sample.is_strict:
            result["facets"] = {"strict": "true"}
        self.samples.append(result)
        return result

    def _judge(self, sample: Sample, result: Json, error: BaseException, must_fail: bool) -> None:
        """Decides whether a sample's error fails the test. No entry excuses an unexpected pass."""
        has_failed = result["outcome"] == "fail"
        masks = self.masks_of_failure(result, sample) if has_failed else []
        if first_entry(masks, "xfail", "skip", "flaky"):
            result.update(excused(result, masks))
        elif must_fail or mark_expects(self.item, error):
            if has_failed:
                result["outcome"] = "xfail"
            if not must_fail:
                self._first_marked_error = self._first_marked_error or error
        else:
            self.unexcused.append(result)
            self._first_unexcused_error = self._first_unexcused_error or error
