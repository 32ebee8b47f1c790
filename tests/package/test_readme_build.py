"""The README's commands that build, show and test unskip, run as they are written in a fresh clone."""
import os
import re

from harness import ROOT
from installing import run


def test_the_demo_and_the_tests(source, monkeypatch):
    demo, test = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1].splitlines()
    monkeypatch.setenv("MAKEFLAGS", f"-j{os.cpu_count()}")
    assert "Tried the patch: the 3 freed tests ran and passed" in run(source, "sh", "-c", f"exec 2>&1; {demo}")
    # CI runs the whole suite anyway, so one test is enough to show that the command gets to it.
    monkeypatch.setenv("TEST_OPTIONS", "-k test_status_is_a_screen_to_act_on")
    monkeypatch.setenv("WORKERS", "0")
    assert re.search(r"^1 passed, \d+ deselected", run(source, "sh", "-c", test), re.M)
    assert run(source, "git", "status", "--porcelain") == ""
