"""The cap on the memory of a runner's processes."""
import re

import pytest
from suites import use_registry, write_suite

TESTS = """
import mmap, subprocess

HOG = "import time; held = b'x' * (300 << 20); time.sleep(60)"
leaked = []

def leak():
    leaked.append(b"x" * (110 << 20))
    time.sleep(0.5)

def test_reserves():
    space = mmap.mmap(-1, 1 << 40, flags=mmap.MAP_PRIVATE, prot=0)
    time.sleep(0.2)
def test_leaks(): leak()
def test_leaks_too(): leak()
def test_hog(): subprocess.run([sys.executable, "-c", HOG], start_new_session=True)
"""


def test_only_the_test_that_goes_over_the_cap_by_itself_fails(project):
    write_suite(project, TESTS, ["test_reserves", "test_leaks", "test_leaks_too", "test_hog"])
    use_registry(project, memory="1T")
    project.unskip("verify", "--memory", "200M")
    assert project.verdicts() == ["removable", "removable", "removable", "needed"]
    assert "over the memory cap of 200 MiB" in project.unskip("explain", "skips.txt:4").stdout


def test_the_registry_gives_the_cap(project):
    write_suite(project, "def test_hog(): held = b'x' * (300 << 20); time.sleep(60)", ["test_hog"])
    use_registry(project, memory="0.125 GiB")
    assert project.json("sweep")["swept"]["fail"] == 1
    assert "over the memory cap of 128 MiB" in project.unskip("explain", "skips.txt:1").stdout


@pytest.mark.parametrize("size", ["4", "0G", "-1G", "much", "4Gigs", "1e99", "99999999T"])
def test_a_bad_size_is_refused(project, size):
    write_suite(project, "", [])
    use_registry(project)
    assert f"bad --memory: '{size}' is not a size" in project.refusal("verify", f"--memory={size}")
    use_registry(project, memory=size)
    assert re.search(r"unskip.yaml:\d+: bad 'memory'", project.refusal("status"))
