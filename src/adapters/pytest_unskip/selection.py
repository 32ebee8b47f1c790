"""Picks tests by identity, and lists those that exist."""
from __future__ import annotations

import os
from pathlib import Path

import pytest

from .lookup import Lookup


class Selector:
    def __init__(self, lookup: Lookup, path: Path) -> None:
        self._lookup = lookup
        self._path = path
        # If `verify` has asked for the list of tests, it writes the file only when it has seen that.
        self._wanted = None if "UNSKIP_LIST" in os.environ else self._read_wanted()

    def _read_wanted(self) -> set[str]:
        try:
            return set(self._path.read_text(encoding="utf-8-sig").split("\n"))
        except (OSError, UnicodeError) as error:
            raise pytest.UsageError(f"unskip: {error}") from error

    # Last, as other plugins change node ids.
    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        wanted = self._wanted or self._read_wanted()
        chosen: list[pytest.Item] = []
        others: list[pytest.Item] = []
        for item, identity in zip(items, self._lookup.identities([item.nodeid for item in items])):
            (chosen if identity in wanted else others).append(item)
        items[:] = chosen
        if others:
            config.hook.pytest_deselected(items=others)


class Lister:
    def __init__(self, path: Path) -> None:
        self._path = path

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        finished = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED)
        if finished and (session.items or not session.testsfailed):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_text("".join(item.nodeid + "\n" for item in session.items), encoding="utf-8")
