"""`verify` on the real pytest, googletest, lit and ctest. Each starts with no history, and has to find the tests."""
import glob
import subprocess
import sys

import pytest
from harness import entry


def verify(project, settings, wanted, expect="skip", *flags):
    entries = [entry(expect, {"name": {"exact": name}}) for name in wanted]
    project.registry(*entries, verify=settings, policy={"min_passes": 2})
    project.unskip("verify", "--timeout=5", *flags)
    assert dict(zip(wanted, project.verdicts())) == wanted


def message(project, test):
    return project.json("explain", test)["tests"][0]["message"]


PYTEST_TESTS = """
import os, pathlib, signal, time, unittest, pytest

pytestmark = pytest.mark.skip
def test_fixed(): pass
def test_segfault(): os.kill(os.getpid(), signal.SIGSEGV)
def test_broken(): assert 1 == 2
def test_hang():
    while True:
        os.write(2, b"still here"); time.sleep(0.1)
def test_silent(): os._exit(0)
def test_flaky():
    pathlib.Path("seen").touch(exist_ok=False)
@pytest.mark.skipif(True, reason="no CUDA")
def test_cuda(): pass
@pytest.mark.parametrize("x", ["-k a or $(b)"])
def test_odd(x): pass
def test_unmasked(): pathlib.Path("unmasked").touch()
"""


@pytest.mark.parametrize("options", [[], ["-x"], ["-n", "2"]])
def test_pytest(project, options):
    project.write("tests/test_a.py", PYTEST_TESTS)
    project.write("tests/test_unloadable.py", "import no_such_module")
    wanted = {"test_fixed": "removable", "test_odd[-k a or $(b)]": "removable", "test_cuda": "untested"}
    wanted |= dict.fromkeys(["test_segfault", "test_broken", "test_hang", "test_silent", "test_flaky"], "needed")
    if "-x" in options:
        options = [*options, "--ignore=tests/test_unloadable.py"]
    verify(project, {"runner": "pytest", "command": [sys.executable, "-m", "pytest", *options, "tests"]}, wanted)
    assert "crashed" in message(project, "test_segfault") and "timed out" in message(project, "test_hang")
    assert not (project.path / "unmasked").exists()
    assert project.json("verify", "--lift-skipif", project.entries()[2]["id"])["entries"][0]["verdict"] == "removable"


@pytest.mark.parametrize("conftest", ["import no_such_module", "import os; os.abort()"])
def test_pytest_that_cannot_start(project, conftest):
    project.write("conftest.py", conftest)
    project.registry(entry("skip"), verify={"runner": "pytest", "command": [sys.executable, "-m", "pytest"]})
    project.ingest({"t::a": "skip"})
    assert "ran no test" in project.refusal("verify")
    assert project.verdicts() == ["untested"]


GTEST_TESTS = """
#include <gtest/gtest.h>
#include <csignal>
#include <unistd.h>
TEST(A, DISABLED_Fixed) {}
TEST(A, DISABLED_Segfault) { raise(SIGSEGV); }
TEST(A, DISABLED_Broken) { EXPECT_EQ(1, 2); }
TEST(A, DISABLED_Hang) { for (;;) { puts("still here"); fflush(stdout); usleep(100000); } }
TEST(A, Skipped) { GTEST_SKIP(); }
TEST(A, Lifted) { if (!getenv("UNSKIP_LIFT")) GTEST_SKIP(); RecordProperty("dtype", "half"); }
class P : public testing::TestWithParam<int> {};
TEST_P(P, Even) { EXPECT_EQ(GetParam() % 2, 0); }
INSTANTIATE_TEST_SUITE_P(I, P, testing::Values(1, 2));
"""


def test_googletest(project):
    project.write("t.cc", GTEST_TESTS)
    subprocess.run(["g++", "t.cc", "-o", "t", "-lgtest", "-lgtest_main", "-pthread"], cwd=project.path, check=True)
    wanted = dict.fromkeys(["DISABLED_Fixed", "Lifted", "Even/1"], "removable") | {"Skipped": "untested"}
    wanted |= dict.fromkeys(["DISABLED_Segfault", "DISABLED_Broken", "DISABLED_Hang", "Even/0"], "needed")
    verify(project, {"runner": "gtest", "command": ["./t"]}, wanted)
    assert "signal 11" in message(project, "DISABLED_Segfault") and "timed out" in message(project, "DISABLED_Hang")
    for kind in ("xml", "json"):
        subprocess.run(["./t", f"--gtest_output={kind}:r.{kind}"], cwd=project.path, capture_output=True)
    as_xml, as_json = (
        [(line["test"], line["outcome"]) for line in project.json_lines("read", f"r.{kind}")]
        for kind in ("xml", "json")
    )
    assert as_xml == as_json and len(as_xml) == 8


LIT_CONFIG = """
import lit.formats
config.name = "my.suite"
config.suffixes = [".txt"]
config.test_format = lit.formats.ShTest()
if lit_config.params.get("unskip_lift"):
    config.available_features.add("lifted")
"""


def test_lit(project):
    project.write("suite/lit.cfg", LIT_CONFIG)
    tests = {
        "fixed (c++).txt": ("XFAIL: *\nRUN: true", "removable"),
        "broken.txt": ("XFAIL: *\nRUN: false", "needed"),
        "hang.txt": ("RUN: sleep 600", "needed"),
        "lifted.txt": ("REQUIRES: lifted\nRUN: true", "removable"),
        "gpu.txt": ("REQUIRES: gpu\nRUN: true", "untested"),
    }
    for name, (text, _) in tests.items():
        project.write(f"suite/a.b/{name}", text + "\n")
    lit = [sys.executable, sorted(glob.glob("/usr/lib/llvm-*/build/utils/lit/lit.py"))[0], "suite"]
    verify(project, {"runner": "lit", "command": lit}, {name: verdict for name, (_, verdict) in tests.items()}, "xfail")
    subprocess.run(
        [*lit, "--filter=fixed", "-o", "r.json", "--xunit-xml-output=r.xml"], cwd=project.path, capture_output=True
    )
    assert project.json_lines("read", "r.json")[0]["test"] in [
        line["test"] for line in project.json_lines("read", "r.xml")
    ]


CMAKE_LISTS = """
cmake_minimum_required(VERSION 3.21)
project(p NONE)
enable_testing()
add_test(NAME disabled COMMAND test -f CMakeCache.txt)
add_test(NAME [=[odd ${name} (a|b)]=] COMMAND true)
add_test(NAME fixed COMMAND true)
add_test(NAME broken COMMAND false)
add_test(NAME hang COMMAND sleep 600)
add_test(NAME skipped COMMAND sh -c "exit 77")
add_test(NAME unmasked COMMAND touch unmasked)
set_tests_properties(disabled PROPERTIES DISABLED TRUE)
set_tests_properties(fixed broken PROPERTIES WILL_FAIL TRUE)
set_tests_properties(skipped PROPERTIES SKIP_RETURN_CODE 77)
"""


def test_ctest(project):
    project.write("CMakeLists.txt", CMAKE_LISTS)
    subprocess.run(["cmake", "-S.", "-Bbuild"], cwd=project.path, check=True, capture_output=True)
    wanted = dict.fromkeys(["disabled", "odd ${name} (a|b)", "fixed"], "removable")
    wanted |= {"broken": "needed", "hang": "needed", "skipped": "untested"}
    verify(project, {"runner": "ctest", "command": ["ctest", "--test-dir", "build"]}, wanted, "xfail")
    assert not (project.path / "build/unmasked").exists()
