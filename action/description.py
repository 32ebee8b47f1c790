"""The Markdown of the pull request. Names and reasons stay text in it."""
from __future__ import annotations

import re
from typing import Any

from log import one_line
from state import State

MOST_CHARACTERS_IN_SPAN = 500
ZERO_WIDTH_SPACE = "\u200b"
# The hosts act on these in a commit's message, and GitLab on the second even inside code.
TRIGGERS = re.compile(
    r"(?<!\w)@(?=\w)"  # a mention
    r"|(clos|fix|resolv|implement)(e|es|ed|s|ing)?"  # a word that closes
    r"(?=:?\s+(issues?\s+)?(\S*#\d|\w+-\d|https?:|\[issue:))"  # ... the issue after it
    r"|\[(?=(skip[ _-](ci|actions)|(ci|actions)[ _-]skip|no ci)\])",  # a request to run no pipeline
    re.IGNORECASE,
)


def defused(text: str) -> str:
    """It reads the same, but mentions nobody, closes no issue, and skips no pipeline."""
    return TRIGGERS.sub(lambda match: match.group() + ZERO_WIDTH_SPACE, text)


def code(text: str) -> str:
    """On one line, since GitLab takes a line that starts with a slash for a command."""
    if len(text) > MOST_CHARACTERS_IN_SPAN:
        text = text[:MOST_CHARACTERS_IN_SPAN] + "…"
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * (longest + 1)
    return f"{fence} {defused(one_line(text))} {fence}"


def item(edit: Any, label: str, why: str | None) -> str:
    place = f"{edit['file']}:{edit['line']}"
    lines = [f"- **{label}** {code(edit['id'])} at {code(place)}"]
    if edit["reason"]:
        lines.append(f"  - Reason: {code(edit['reason'])}")
    if why:
        lines.append(f"  - Evidence: {code(why)}")
    return "\n".join(lines) + "\n"


def items(sweep: Any) -> list[str]:
    # An edit mostly gives just its entry's verdict, and the entry has the argument for that.
    arguments = {(entry["id"], entry["verdict"]): entry["why"] for entry in sweep["entries"]}
    made = []
    for edit in sweep["edits"]:
        argument = arguments.get((edit["id"], edit["why"]), edit["why"])
        made.append(item(edit, edit["action"], argument))
    return made + [item(edit, "left out", edit["why"]) for edit in sweep["left"]]


def opening(state: State, commit: str) -> str:
    tried = state.sweep["tried"]
    paragraphs = [
        f"`unskip sweep` tried this patch on {commit}. "
        f"Freed tests that ran and passed: {tried['freed']}. Other tests that ran with them: {tried['neighbours']}.",
        "Each sweep rewrites this text and the branch, until someone else commits to it. "
        "If you close this, the same patch is not proposed again.",
    ]
    if not state.sweep["finished"]:
        paragraphs.append("The sweep ran out of time, so the next one may find more.")
    return "\n\n".join(paragraphs) + "\n\n"


def omission(count: int) -> str:
    return f"\n{count} more do not fit here. The commit's message has the evidence for every edit.\n"


def evidence(state: State, commit: str, mark: str, most_bytes: int) -> str:
    rows = items(state.sweep)
    text = f"{mark}\n\n{opening(state, commit)}"
    room = most_bytes - len(text.encode()) - len(omission(len(rows)))
    for shown, row in enumerate(rows):
        room -= len(row.encode())
        if room < 0:
            return text + omission(len(rows) - shown)
        text += row
    return text


def withdrawal(commit: str) -> str:
    return f"`unskip sweep` withdrew this patch: on {commit}, no entry can go or shrink.\n"
