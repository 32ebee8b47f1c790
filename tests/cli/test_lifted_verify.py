"""`verify` with a list lifted on the disk, and what happens to it meanwhile."""
import contextlib
import os
import signal
import subprocess
import sys

import lifts
import pytest
import repositories
from harness import UNSKIP, json_lines
from lifts import LIST, wait_for

pytestmark = pytest.mark.sanitized_once

REAL = "# known\r\ntest_a\r\ntest_b\r\n"
HARNESS = """
import json, os, sys, time
from pathlib import Path

skipped = Path("skips.txt").read_text().split()
if "test_a" not in skipped and os.path.exists("../hold"):
    Path("../pid.new").write_text(str(os.getpid()))
    os.rename("../pid.new", "../pid")
    while os.path.exists("../hold"):
        time.sleep(0.02)
with open(sys.argv[2], "w") as report:
    for name in Path(sys.argv[1]).read_text().split():
        print(json.dumps({"test": name, "outcome": "skip" if name in skipped else "pass"}), file=report)
"""


@pytest.fixture
def checkout(project, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(project.path.parent))
    command = [sys.executable, "-S", project.write("harness.py", HARNESS), "{tests_file}", "{report}"]
    project.registry(
        policy={"min_passes": 1},
        include=[{"path": project.write(LIST, REAL), "format": "lines"}],
        verify={"runner": "command", "command": command},
    )
    project.write(".gitignore", "run.out\n")
    repositories.make(project, "plain")
    project.unskip("hook", "install")
    project.ingest(json_lines(*({"test": name, "outcome": "skip"} for name in ("test_a", "test_b"))))
    return project


@contextlib.contextmanager
def verifying(project):
    """The tests wait, with the list lifted, until the block ends. The process then has `said`."""
    hold = project.path / project.write("../hold", "")
    words = ["env", "--default-signal", UNSKIP, "verify"]
    with subprocess.Popen(words, cwd=project.path, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_for(hold.with_name("pid").exists, process)
            assert "test_a" not in project.read(LIST)
            yield process
        finally:
            hold.unlink()
            process.said = process.stderr.read()


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_stopped_verify_leaves_the_list_whole_and_no_test_running(checkout, stop):
    with verifying(checkout) as process:
        process.send_signal(stop)
        process.wait()
        assert (checkout.read(LIST) == REAL) == (stop != signal.SIGKILL)
        assert ("put back" in checkout.unskip("runs").stderr) == (stop == signal.SIGKILL)
        assert not os.path.exists(f"/proc/{checkout.read('../pid')}")
    assert checkout.read(LIST) == REAL and checkout.git("status", "--porcelain") == ""
    assert checkout.verdicts() == ["untested", "untested"]
    checkout.unskip("verify")
    assert checkout.verdicts() == ["removable", "removable"]


def test_meanwhile_others_see_the_real_list_and_the_hook_blocks_the_lifted_one(checkout):
    with verifying(checkout) as process:
        assert checkout.verdicts() == ["untested", "untested"]
        assert f"(process {process.pid}) has lifted entries" in lifts.refused_commit(checkout, "-a")
    assert process.returncode == 0 and checkout.read(LIST) == REAL
    assert checkout.verdicts() == ["removable", "removable"]
    assert not any(run["dirty"] for run in checkout.json("runs")["runs"])


def test_an_edit_made_meanwhile_stays_and_voids_the_run(checkout):
    with verifying(checkout) as process:
        edited = checkout.read(LIST) + "test_mine\r\n"
        checkout.write(LIST, edited)
    assert process.returncode == 2 and "git merge-file" in process.said
    assert checkout.read(LIST) == edited
    checkout.git("checkout", LIST)
    assert checkout.verdicts() == ["untested", "untested"]
