"""What is different in a program that is linked with platform_posix.c."""
import os
import subprocess
from pathlib import Path

import pytest
from harness import UNSKIP
from suites import use_registry, write_suite


def test_it_calls_nothing_that_only_linux_has():
    called = subprocess.check_output(["nm", "--dynamic", "--undefined-only", UNSKIP], text=True)
    assert "sigtimedwait" in called
    assert [name for name in ("prctl", "inotify", "closefrom", "syscall") if name in called] == []
    content = Path(UNSKIP).read_bytes()
    assert [path for path in (b"/proc/self", b"/proc/thread-self", b"/proc/%d", b"/sys/fs") if path in content] == []


@pytest.mark.parametrize("way", ["on PATH", "relative", "linked"])
def test_it_finds_its_own_file_for_the_tests_to_run(project, tmp_path, way):
    write_suite(project, "def test_fixed(): pass\ndef test_broken(): assert False\n", ["test_fixed", "test_broken"])
    use_registry(project)
    (tmp_path / "link").symlink_to(UNSKIP)
    program = {"on PATH": "link", "relative": os.path.relpath(UNSKIP, tmp_path), "linked": "./link"}[way]
    environment = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    subprocess.run([program, "-C", project.path, "sweep", "--write"], cwd=tmp_path, env=environment, check=True)
    assert project.read("skips.txt") == "test_broken\n"


def test_it_says_that_a_memory_cap_is_off(project):
    write_suite(project, "def test_fixed(): pass\n", ["test_fixed"])
    use_registry(project)
    assert "the memory cap is off" in project.unskip("verify", "--memory=1M").stderr
    assert project.verdicts() == ["removable"]
