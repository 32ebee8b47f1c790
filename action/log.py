"""What the steps tell the job's log."""
from __future__ import annotations

import sys


class Failure(Exception):
    """Ends the step with exit 2 and this message."""


def one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def say(message: str) -> None:
    # GitHub's runner obeys `##[` anywhere in a line, and `::` at its start.
    print("unskip:", one_line(message).replace("##[", "##\\["), file=sys.stderr, flush=True)
