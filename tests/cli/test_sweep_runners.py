"""`sweep` on a real googletest program, a unittest script and ctest."""
import json
import shutil
import subprocess

import pytest
from plugin_harness import PYTHON
from suites import counts, drop_registry, edited_lines, refusals

GTEST_TESTS = """
#include <gtest/gtest.h>
bool is_listed(const std::string &name);
struct Ops : testing::Test {
    void SetUp() override {
        if (is_listed(std::string("Ops.") + testing::UnitTest::GetInstance()->current_test_info()->name()))
            GTEST_SKIP();
    }
};
static bool is_dirty;
TEST_F(Ops, Fixed) {}
TEST_F(Ops, Broken) { FAIL(); }
TEST_F(Ops, Crashes) { abort(); }
TEST_F(Ops, Pollutes) { is_dirty = true; }
TEST_F(Ops, Clean) { EXPECT_FALSE(is_dirty); }
"""
GTEST_LIST = """
#include <string.h>
#include <string>
static const char *const names[] = {
#include "skips.inc"
    nullptr};
bool is_listed(const std::string &name) {
    for (auto listed = names; *listed; listed++)
        if (name == *listed) return true;
    return false;
}
"""
MAKEFILE = """
ops_test: tests.o list.o
\t$(CXX) -o $@ $^ -lgtest -lgtest_main -pthread
list.o: list.cc skips.inc
skips.inc: skips.txt
\tsed 's/.*/"&",/' $< >$@
"""
GTEST_SKIPS = "Ops.Fixed\nOps.Broken\nOps.Crashes\nOps.Pollutes\n"


@pytest.fixture(scope="module")
def compiled_tests(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gtest")
    (folder / "tests.cc").write_text(GTEST_TESTS)
    subprocess.run(["g++", "-c", "tests.cc"], cwd=folder, check=True)
    return folder / "tests.o"


@pytest.fixture
def program(project, compiled_tests, monkeypatch):
    for name in ("MAKEFLAGS", "CC", "CFLAGS"):
        monkeypatch.delenv(name, raising=False)
    drop_registry(project)
    shutil.copy(compiled_tests, project.path)
    project.write("list.cc", GTEST_LIST)
    project.write("Makefile", MAKEFILE)
    project.write("skips.txt", GTEST_SKIPS)
    subprocess.run(["make", "-s"], cwd=project.path, check=True)
    return project


def test_a_list_that_is_compiled_in(program):
    answer = program.json("sweep", "--build", "make -s", "skips.txt", "--", "./ops_test")
    assert edited_lines(answer) == [("remove", 1)] and refusals(answer)[4].startswith("it breaks Ops::Clean")
    assert program.read("skips.txt") == GTEST_SKIPS
    output = subprocess.run(["./ops_test"], cwd=program.path, check=True, capture_output=True, text=True).stdout
    assert "[  SKIPPED ] 4 tests" in output


def test_without_its_build_the_lift_does_not_take(program):
    done = program.unskip("sweep", "skips.txt", "--", "./ops_test")
    assert "skips.txt: the lift did not take" in done.stderr and "`verify.build`" in done.stderr
    assert done.stdout == ""


def test_a_filter_in_the_command_is_kept(program):
    answer = program.json("sweep", "--build", "make -s", "skips.txt", "--", "./ops_test", "--gtest_filter=*Fixed")
    assert counts(answer) == {"go": 1, "unselected": 3}


# As ONNX Runtime's harness does, it makes its tests only as a script, and joins the list into one regex.
SCRIPT = """
import json, pathlib, re, unittest

def make_tests():
    path = pathlib.Path(__file__).parents[1] / "testdata/onnx_backend_test_series_filters.jsonc"
    filters = json.loads(path.read_text())
    excluded = re.compile("(" + "|".join(filters["current_failing_tests"] + filters["failing_permanently"]) + ")")
    members = {}
    for name in ("test_abs", "test_add", "test_neg", "test_pad"):
        for device in ("cpu", "cuda"):
            def test(self, name=name):
                assert name != "test_neg"
            test = unittest.skipIf(device == "cuda", "Backend doesn't support device CUDA")(test)
            members[f"{name}_{device}"] = unittest.skipIf(excluded.search(f"{name}_{device}"), "excluded")(test)
    globals()["NodeTest"] = type("NodeTest", (unittest.TestCase,), members)

if __name__ == "__main__":
    make_tests()
    unittest.main()
"""
FILTERS = "test/testdata/onnx_backend_test_series_filters.jsonc"


@pytest.fixture
def script(project, monkeypatch):
    drop_registry(project)
    project.write("test/python/onnx_backend_test_series.py", SCRIPT)
    sections = {"current_failing_tests": ["^test_abs_cpu", "^test_neg"], "failing_permanently": ["^test_pad"]}
    project.write(FILTERS, json.dumps(sections, indent=4))
    (project.path / "bin").mkdir()
    (project.path / "bin/python3").symlink_to(PYTHON)
    monkeypatch.setenv("PATH", str(project.path / "bin"), prepend=":")
    return project


def test_a_unittest_script_is_found_and_swept(script):
    said = script.unskip("sweep", "--write").stderr
    assert "with unittest: python3 test/python/onnx_backend_test_series.py" in said
    assert json.loads(script.read(FILTERS)) == {
        "current_failing_tests": ["^test_neg"],
        "failing_permanently": ["^test_pad_cuda$"],
    }
    subprocess.run([PYTHON, "test/python/onnx_backend_test_series.py"], cwd=script.path, check=True)


def test_what_unittest_leaves_out_is_known_and_not_run(script):
    answer = script.json("sweep", "--", PYTHON, "test/python/onnx_backend_test_series.py", "-k", "pad_cpu")
    assert counts(answer) == {"shrink": 1, "unselected": 2}


def test_ctest_runs_disabled_tests_only_while_they_are_lifted(project):
    drop_registry(project)
    tests = "add_test(fixed true)\nadd_test(broken false)\nadd_test(hidden true)\n"
    project.write("build/CTestTestfile.cmake", tests + "set_tests_properties(hidden PROPERTIES DISABLED TRUE)\n")
    project.write("build/CMakeCache.txt", "")
    project.write("skips.txt", "fixed\nbroken\nhidden\n")
    answer = project.json("sweep", "skips.txt")
    assert edited_lines(answer) == [("remove", 1)] and "a second mask still skips" in refusals(answer)[3]
