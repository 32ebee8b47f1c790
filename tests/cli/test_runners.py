"""`verify` on the real pytest, googletest, lit and ctest. Each starts with no history, and has to find the tests."""
import glob
import json
import os
import subprocess
import sys

import pytest
from harness import entry

pytestmark = pytest.mark.sanitized_once

# `make test-runners` names a new lit, and puts a new CMake on PATH.
NEW_LIT = os.environ.get("NEW_LIT")
LIT = [NEW_LIT] if NEW_LIT else [sys.executable, *sorted(glob.glob("/usr/lib/llvm-*/build/utils/lit/lit.py"))[:1]]


def verify(project, settings, wanted, expect="skip", *flags):
    entries = [entry(expect, {"name": {"exact": name}}) for name in wanted]
    project.registry(*entries, verify=settings, policy={"min_passes": 2})
    done = project.unskip("verify", "--timeout=5", *flags)
    assert dict(zip(wanted, project.verdicts())) == wanted
    return done.stderr


def compile_gtest(project, source, program, *flags):
    project.write("t.cc", source)
    command = ["g++", *flags, "t.cc", "-o", program, "-lgtest", "-lgtest_main", "-pthread"]
    subprocess.run(command, cwd=project.path, check=True)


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
    # On a busy machine, xdist's workers take seconds to start.
    flags = ["--timeout=12"] if "-n" in options else []
    command = [sys.executable, "-m", "pytest", *options, "tests"]
    verify(project, {"runner": "pytest", "command": command}, wanted, "skip", *flags)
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


PYTEST = {"runner": "pytest", "command": [sys.executable, "-m", "pytest"]}

PYTEST_LATE_FAULTS = """
import atexit, os, pytest

pytestmark = pytest.mark.skip
def test_at_exit(): atexit.register(os._exit, 1)
def test_broken(): assert 1 == 2
def test_fixed(): pass
"""


def test_pytest_that_fails_after_its_last_test(project):
    project.write("test_a.py", PYTEST_LATE_FAULTS)
    project.write("test_unloadable.py", "import no_such_module")
    verify(project, PYTEST, {"test_at_exit": "needed", "test_broken": "needed", "test_fixed": "removable"})
    assert message(project, "test_at_exit") == "the runner ended with exit status 1 after the test passed"


PYTEST_GARBAGE = """
import gc, pytest

pytestmark = pytest.mark.skip
class Handle:
    def __init__(self): self.itself = self
    def __del__(self): raise ValueError("still open")
def test_young(): Handle()
def test_old():
    handle = Handle()
    gc.collect()
def test_fixed(): gc.collect()
"""


@pytest.mark.parametrize("options, verdict", [(["-Werror"], "needed"), ([], "removable")])
def test_pytest_blames_an_exception_in_del_on_the_test_that_left_the_garbage(project, options, verdict):
    project.write("test_a.py", PYTEST_GARBAGE)
    settings = PYTEST | {"command": [*PYTEST["command"], *options]}
    verify(project, settings, {"test_young": verdict, "test_old": verdict, "test_fixed": "removable"})


def test_pytest_that_fails_after_its_only_test(project):
    project.write("test_a.py", PYTEST_LATE_FAULTS.partition("def test_broken")[0])
    verify(project, PYTEST, {"test_at_exit": "needed"})


@pytest.mark.parametrize(
    "conftest",
    [
        # pytest-cov enforces its threshold in this way.
        "@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtestloop(session):\n yield\n session.testsfailed += 1",
        "def pytest_sessionfinish(session): session.exitstatus = 5",
        "@pytest.fixture(autouse=True)\ndef device(): atexit.register(os._exit, 1)",
    ],
)
def test_pytest_that_always_exits_badly(project, conftest):
    project.write("conftest.py", "import atexit, os, pytest\n" + conftest)
    project.write("test_a.py", "def test_a(): pass\ndef test_ordinary(): pass")
    assert "add --no-cov" in verify(project, PYTEST, {"test_a": "untested"})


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
    compile_gtest(project, GTEST_TESTS, "t")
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


GTEST_LATE_FAULTS = """
#include <gtest/gtest.h>
static bool is_dirty;
struct World : testing::Environment {
    void SetUp() override { if (getenv("NO_DEVICE")) GTEST_SKIP(); }
    void TearDown() override { EXPECT_FALSE(is_dirty || getenv("DIRTY")); }
};
static auto *world = testing::AddGlobalTestEnvironment(new World);
struct Device : testing::Test { static void TearDownTestSuite() { ADD_FAILURE(); } };
TEST_F(Device, DISABLED_Suite) {}
TEST(A, DISABLED_World) { is_dirty = true; }
TEST(A, DISABLED_Leak) { for (int i = 0; i < 9; i++) new char[100]; }
TEST(A, DISABLED_Broken) { FAIL(); }
TEST(A, DISABLED_Fixed) {}
TEST(A, Ordinary) {}
"""


def test_googletest_that_fails_outside_its_tests(project):
    compile_gtest(project, GTEST_LATE_FAULTS, "t", "-fsanitize=address")
    settings = {"runner": "gtest", "command": ["./t"]}
    fixed = {"DISABLED_Fixed": "untested"}
    verify(project, settings | {"env": {"NO_DEVICE": 1}}, fixed)
    for kind, zone in [("xml", "UTC"), ("xml", "XST+8"), ("json", "XST-5:45")]:
        command = ["./t", f"--gtest_output={kind}:r.{kind}"]
        subprocess.run(command, cwd=project.path, env={"NO_DEVICE": "1", "TZ": zone}, capture_output=True)
        assert [line["outcome"] for line in project.json_lines("read", f"r.{kind}")] == ["skip"] * 6
    subprocess.run(["./t", "--gtest_output=xml:r.xml"], cwd=project.path, env={"DIRTY": "1"}, capture_output=True)
    assert project.json_lines("read", "r.xml")[-1]["doubts_passes"]
    assert "exits badly whatever" in verify(project, settings | {"env": {"DIRTY": 1}}, fixed)
    wanted = {f"DISABLED_{name}": "needed" for name in ("Suite", "World", "Leak", "Broken")}
    verify(project, settings, wanted | {"DISABLED_Fixed": "removable"})
    assert "LeakSanitizer" in project.json("explain", "DISABLED_Leak")["tests"][0]["text"]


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
    lit = [*LIT, "suite"]
    verify(project, {"runner": "lit", "command": lit}, {name: verdict for name, (_, verdict) in tests.items()}, "xfail")
    subprocess.run(
        [*lit, "--filter=fixed", "-o", "r.json", "--xunit-xml-output=r.xml"], cwd=project.path, capture_output=True
    )
    assert project.json_lines("read", "r.json")[0]["test"] in [
        line["test"] for line in project.json_lines("read", "r.xml")
    ]


def test_lit_options_cannot_make_a_pass(project, monkeypatch):
    project.write("suite/lit.cfg", LIT_CONFIG)
    project.write("suite/fixed.txt", "RUN: true\n")
    project.write("suite/FIXED.txt", "RUN: false\n")
    project.write("suite/retried.txt", "ALLOW_RETRIES: 1\nRUN: sh -c 'rm %t || ! touch %t'\n")
    project.write("suite/filtered.txt", "RUN: sh -c 'test -n \"$GTEST_FILTER\"'\n")
    settings = {"runner": "lit", "command": [*LIT, "suite"]}
    monkeypatch.setenv("GTEST_FILTER", "Nothing")
    monkeypatch.setenv("LIT_OPTS", "--filter=nothing -o elsewhere.json")
    verify(project, settings, {"fixed.txt": "removable", "retried.txt": "flaky", "filtered.txt": "needed"})
    monkeypatch.setenv("LIT_OPTS", "--no-exec")
    assert "passes every test without running it" in project.refusal("verify")


LIT_GTEST_TESTS = """
#include <gtest/gtest.h>
TEST(A, Fixed) {}
TEST(A, Broken) { FAIL(); }
TEST(A, Abort) { abort(); }
TEST(A, AtExit) { atexit([] { _Exit(1); }); }
TEST(A, Unmasked) { FAIL(); }
class P : public testing::TestWithParam<int> {};
TEST_P(P, Even) { EXPECT_EQ(GetParam() % 2, 0); }
INSTANTIATE_TEST_SUITE_P(I, P, testing::Values(1, 2));
"""


@pytest.mark.skipif(not NEW_LIT, reason="an old lit does not shard googletest programs")
def test_lit_with_googletest(project):
    project.write("suite/lit.cfg", LIT_CONFIG)
    project.write("suite/shell.txt", "RUN: sh -c 'test -z \"$GTEST_FILTER\"'\n")
    project.write("unit/lit.cfg", LIT_CONFIG.replace("ShTest()", "GoogleTest('.', 'Tests')").replace("my.", "unit."))
    compile_gtest(project, LIT_GTEST_TESTS, "unit/SomeTests")
    wanted = dict.fromkeys(["Fixed", "1", "shell.txt"], "removable")
    wanted |= dict.fromkeys(["Broken", "Abort", "AtExit", "0"], "needed")
    verify(project, {"runner": "lit", "command": [*LIT, "--ignore-fail", "suite", "unit"]}, wanted, "xfail")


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


def configure(project, lists):
    project.write("CMakeLists.txt", lists)
    subprocess.run(["cmake", "-S.", "-Bbuild"], cwd=project.path, check=True, capture_output=True)


def test_ctest(project):
    configure(project, CMAKE_LISTS)
    wanted = dict.fromkeys(["disabled", "odd ${name} (a|b)", "fixed"], "removable")
    wanted |= {"broken": "needed", "hang": "needed", "skipped": "untested"}
    verify(project, {"runner": "ctest", "command": ["ctest", "--test-dir", "build"]}, wanted, "xfail")
    assert not (project.path / "build/unmasked").exists()


CMAKE_SETTINGS = """
cmake_minimum_required(VERSION 3.21)
project(p NONE)
set(DART_TESTING_TIMEOUT 2 CACHE STRING "")
include(CTest)
add_test(NAME prepared COMMAND test -e ready)
add_test(NAME retried COMMAND sh -c "rm mark || ! touch mark")
add_test(NAME filtered COMMAND printenv GTEST_FILTER)
add_test(NAME dirty COMMAND touch dirt)
set_tests_properties(prepared retried filtered dirty PROPERTIES DISABLED TRUE)
file(WRITE ${CMAKE_BINARY_DIR}/CTestCustom.cmake [[
set(CTEST_CUSTOM_PRE_TEST "touch ready" "rm -f dirt" "echo prepared")
set(CTEST_CUSTOM_POST_TEST "rm ready" "test ! -e dirt")
]])
"""

CMAKE_PRESETS = {
    "version": 3,
    "configurePresets": [{"name": "c", "binaryDir": "${sourceDir}/build"}],
    "testPresets": [
        {
            "name": "t",
            "configurePreset": "c",
            "output": {"quiet": True},
            "execution": {"repeat": {"mode": "until-pass", "count": 2}, "noTestsAction": "error"},
        }
    ],
}


@pytest.mark.parametrize("flags", [["--test-dir=build", "--repeat", "until-pass:2"], ["--preset", "t"]])
def test_ctest_with_the_projects_settings(project, monkeypatch, flags):
    monkeypatch.setenv("GTEST_FILTER", "Nothing")
    project.write("CMakePresets.json", json.dumps(CMAKE_PRESETS))
    configure(project, CMAKE_SETTINGS)
    wanted = {"prepared": "removable", "retried": "flaky", "filtered": "needed", "dirty": "needed"}
    verify(project, {"runner": "ctest", "command": ["ctest", *flags]}, wanted)


def test_ctest_keeps_the_projects_time_limit_and_labels(project):
    slow = "add_test(NAME slow COMMAND sleep 600)\nset_tests_properties(slow prepared PROPERTIES LABELS gpu)"
    configure(project, CMAKE_SETTINGS + slow)
    verify(project, {"runner": "ctest", "command": ["ctest", "--test-dir", "build"]}, {"slow": "needed"})
    assert "the runner" not in message(project, "slow")
    assert "unskip-batch" not in project.unskip("export").stdout


def test_ctest_is_told_to_name_its_build_folder(project):
    project.registry(entry("skip"), verify={"runner": "ctest", "command": ["ctest"]})
    project.ingest({"a::a": "skip"})
    assert "name the build folder with --test-dir" in project.refusal("verify")
