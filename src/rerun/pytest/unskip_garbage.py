"""For `unskip verify` alone: where an exception in `__del__` is an error, the test that left the garbage gets it.

Python collects cycles when it likes, so the error would otherwise hit a later test, or none in a short run.
"""
import gc
import warnings

import pytest

YOUNG, OLD = 1, 2
PROMOTIONS = pytest.StashKey[int]()


def count_promotions() -> int:
    """How often survivors were moved to the oldest generation."""
    return sum(generation["collections"] for generation in gc.get_stats()[YOUNG:])


def unraisable_is_error() -> bool:
    with warnings.catch_warnings(record=True):
        try:
            warnings.warn(pytest.PytestUnraisableExceptionWarning("Exception ignored"))
        except pytest.PytestUnraisableExceptionWarning:
            return True
    return False


def pytest_collection_finish() -> None:
    """Else each full collection would walk through all that a large suite has imported and collected."""
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_sessionfinish() -> None:
    """pytest's own last collection must see everything."""
    gc.unfreeze()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    item.stash[PROMOTIONS] = count_promotions()


def pytest_runtest_teardown(item: pytest.Item) -> None:
    if not unraisable_is_error():
        return
    # A full collection is slow beside a large library, and most tests leave only young objects.
    if item.stash.get(PROMOTIONS, None) == count_promotions():
        gc.collect(YOUNG)
    else:
        gc.collect(OLD)
