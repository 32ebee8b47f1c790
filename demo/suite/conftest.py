"""Skips the tests in skips.txt. Like any project's own harness, it knows nothing of unskip."""
from pathlib import Path

import pytest


def pytest_collection_modifyitems(items):
    lines = Path(__file__).with_name("skips.txt").read_text().splitlines()
    listed = {line.partition("#")[0].strip() for line in lines}
    for item in items:
        if item.name in listed or item.originalname in listed:
            item.add_marker(pytest.mark.skip(reason="in skips.txt"))
