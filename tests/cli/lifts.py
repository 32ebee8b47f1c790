"""A project with two lists, and a probe that lifts entries in them through the journal."""
import contextlib
import subprocess
import time
from pathlib import Path

import pytest
from harness import UNSKIP

PROBE = Path(UNSKIP).with_name("lift-probe")
JOURNAL = ".unskip/journal"
LIST = "skips.txt"
REAL = "".join(f"test_{letter}\n" for letter in "abcdefgh")
LIFTED = REAL.replace("test_a\n", "")


def add_list(project, name=LIST, text=REAL):
    project.registry(policy={"min_passes": 1}, include=[{"path": project.write(name, text), "format": "lines"}])
    return project


def wait_for(condition, process=None):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline and (not process or process.poll() is None)
        time.sleep(0.01)


def lift(project, *patches, access="refuse", command=(), code=0):
    """Gives what the probe said."""
    done = subprocess.run([PROBE, access, *patches, "--", *command], cwd=project.path, capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    return done.stderr


@contextlib.contextmanager
def lifted(project, *patches, access="refuse"):
    """Holds the lift until the block ends. The process then has `said`."""
    sign = project.path.with_name("lifting")
    command = ["sh", "-c", 'touch "$0"; while [ -e "$0" ]; do sleep 0.02; done', sign]
    words = [PROBE, access, *(patches or [LIST, LIFTED] * (access != "share")), "--", *command]
    with subprocess.Popen(words, cwd=project.path, stderr=subprocess.PIPE, text=True) as process:
        wait_for(sign.exists, process)
        try:
            yield process
        finally:
            sign.unlink()
            process.said = process.stderr.read()


def kill_while_lifted(project, *patches):
    with lifted(project, *patches) as process:
        process.kill()


def refused_commit(project, *flags):
    with pytest.raises(subprocess.CalledProcessError) as refused:
        project.git("commit", "-m", "change", *flags)
    return refused.value.stderr
