"""Edits of marks, written as diffs of whole files in tests/fixtures/mark_edits."""
import re

from harness import FIXTURES


def read_cases(kind):
    """Maps the name of each case's file to its texts before and after."""
    parts = re.split(r"^== (\w+)\n", (FIXTURES / f"mark_edits/{kind}.txt").read_text(), flags=re.M)
    cases = {}
    for name, diff in zip(parts[1::2], parts[2::2]):
        lines = diff.splitlines()
        cases[f"test_{name}.py"] = ["".join(line[1:] + "\n" for line in lines if line[:1] != other) for other in "+-"]
    return cases
