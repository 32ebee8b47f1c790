"""What tests call. Without --unskip these mask nothing, and relax nothing."""
from __future__ import annotations

import contextlib
from typing import ContextManager, NamedTuple

import pytest

from .attempt import Attempt, Sample, first_entry, open_sample, reason_of
from .lookup import Json


class Relaxation(NamedTuple):
    """How to compare. `dtype` and `shape` say whether to check those."""

    dtype: bool
    shape: bool
    rtol: float
    atol: float
    mismatch_fraction: float


def sample(label: object = None, /, **parameters: object) -> ContextManager[None]:
    """Records the block as one sample of the test, which goes on if the block fails or skips."""
    return Attempt.current.sample(label, parameters) if Attempt.current else contextlib.nullcontext()


def skip_if_listed() -> None:
    """Skips the rest of the sample, or outside one of the test, if a `skip` entry covers it."""
    __tracebackhide__ = True
    entry = first_entry(Attempt.current.masks(open_sample.get()), "skip") if Attempt.current else None
    if entry:
        pytest.skip(reason_of(entry))


def relaxation(*, rtol: float = 1e-3, atol: float = 1e-7, mismatch_fraction: float = 0.0) -> Relaxation:
    """The loosest settings of the `relax` entries that cover the sample or test. The arguments are the strict ones."""
    attempt, current_sample = Attempt.current, open_sample.get()
    settings = relax_settings(attempt, current_sample) if attempt else []
    if attempt and attempt.lifted and settings:
        if current_sample:
            current_sample.is_strict = True
        attempt.is_strict |= bool(relax_settings(attempt, None))
        settings = []
    if attempt and settings:
        attempt.is_relaxed = True

    def loosest(key: str, strict: float) -> float:
        return float(max([strict, *(given[key] for given in settings if given[key] is not None)]))

    return Relaxation(
        dtype=all(given["dtype"] for given in settings),
        shape=all(given["shape"] for given in settings),
        rtol=loosest("rtol", rtol),
        atol=loosest("atol", atol),
        mismatch_fraction=loosest("mismatch_fraction", mismatch_fraction),
    )


def relax_settings(attempt: Attempt, covered: Sample | None) -> list[Json]:
    return [entry["relax"] for entry in attempt.entries(covered) if entry["expect"] == "relax"]
