"""`format: gtest`: what is read, how it is deleted, and sweeps of a real program under gtest and ctest."""
import shutil
import subprocess

import pytest
import yaml
from suites import counts, drop_registry, edited_lines, refusals

WINDOWS = 'os =~ "(?i)^win"'


def include(project, text, name="a_test.cc"):
    project.write(name, text)
    project.registry(include=[{"path": "*.cc", "format": "gtest"}])


def imported(project, name="a_test.cc"):
    return yaml.safe_load(project.unskip("import", "gtest", name).stdout)["entries"]


def reported(project):
    findings = project.unskip("lint", "--all", code=(0, 1))
    lines = (findings.stdout + findings.stderr).splitlines()
    return [int(line.split(".cc:")[1].split(":")[0]) for line in lines if "not understood:" in line]


SOURCE = r"""// TEST(No, DISABLED_Comment) {} \
TEST(No, DISABLED_SplicedComment) {}
auto raw = R"x(TEST(No, DISABLED_Raw) {} )" )x"; int n = 1'000; char q = '"'; /* GTEST_SKIP(); */
// Too slow.
TEST(A, DISABLED_Plain) { f(); }
TEST_P(B, DISA\
BLED_Values) { f(); }  // issue 7
TYPED_TEST(C, DISABLED_Typed) { f(); }
TYPED_TEST_P(D, DISABLED_Pattern) { f(); }
INSTANTIATE_TEST_SUITE_P(DISABLED_Big, B, Values(1));
TEST(DISABLED_E, One) { f(); }
TEST(DISABLED_E, Two) { f(); }
#ifdef _WIN32
#define MAYBE_Paths DISABLED_Paths
#else
#define MAYBE_Paths Paths
#endif
TEST(A, MAYBE_Paths) { f(); }
TEST(A, Skips) { GTEST_SKIP() << "not " R"(yet)"; f(); }
#if USE_CUDA  // don't
GPU_TEST_F(A, DISABLED_Gpu) { f(); }
#endif
TEST(A, Sometimes) { if (f()) GTEST_SKIP(); if (g()) { GTEST_SKIP(); } }
TEST(A, Late) { if (f()) return; GTEST_SKIP(); }
TEST(A, MAYBE_Elsewhere) { f(DISABLED_BY_POLICY); }
TEST(A, DISABLED_ON_MAC(Wrapped)) { f(); }
#define OFF(name) DISABLED_##name
TEST(A, Own) { MY_GTEST_SKIP(); }
"""


def test_everything_is_an_entry_or_reported(project):
    include(project, SOURCE)
    entries = imported(project)
    first_patterns = [item["match"]["test"] for item in entries]
    assert [(patterns[0], item.get("when")) for patterns, item in zip(first_patterns, entries)] == [
        ("A::DISABLED_Plain", None),
        ("*/B::DISABLED_Values/*", None),
        ("C/*::DISABLED_Typed", None),
        ("*/D/*::DISABLED_Pattern", None),
        ("DISABLED_Big/B::*", None),
        ("DISABLED_E::One", None),
        ("A::DISABLED_Paths", WINDOWS),
        ("A::Skips", None),
        ("A::DISABLED_Gpu", 'unknown("#if USE_CUDA")'),
    ]
    assert [entries[i]["reason"] for i in (0, 1, 7)] == ["Too slow.", "issue 7", "not yet"]
    assert [item["line"] for item in project.entries()] == [5, 6, 8, 9, 10, 11, 14, 19, 21]
    assert sorted(reported(project)) == [23, 23, 24, 25, 26, 27, 28]


def test_a_bad_file_is_reported_and_the_others_load(project):
    for name, text in {"b": "\n/* open", "c": '\n\nR"(open', "d": "\n\n\n#if A\n", "e": "\n\n\n\n#endif"}.items():
        project.write(f"{name}.cc", text)
    project.write("f.cc", b"\0")
    include(project, b"// caf\xe9\nTEST(A, DISABLED_B) { f(); }\n")
    assert len(project.entries()) == 1 and reported(project) == [2, 3, 4, 5, 1]


EDITS = {
    "comments": (
        "// Tests sums.\n// TODO(me): Re-enable once\n// it is fixed.\nTEST(A, DISABLED_B) {  // Flaky.\n}\n"
        "// Disabled buttons ignore clicks.\nTEST(A, DISABLED_C) {}\n",
        "// Tests sums.\nTEST(A, B) {\n}\n// Disabled buttons ignore clicks.\nTEST(A, C) {}\n",
    ),
    "fixture": (
        "struct DISABLED_A : Test { DISABLED_A(); };\nTEST_F(DISABLED_A, B) {}\nTEST_F(DISABLED_A, C) {}\n",
        "struct A : Test { A(); };\nTEST_F(A, B) {}\nTEST_F(A, C) {}\n",
    ),
    "registered": (
        "TYPED_TEST_P(A, DISABLED_B) {}\nREGISTER_TYPED_TEST_SUITE_P(A, C, DISABLED_B);\n",
        "TYPED_TEST_P(A, B) {}\nREGISTER_TYPED_TEST_SUITE_P(A, C, B);\n",
    ),
    "alias": (
        "// Flaky on Windows.\n#if WIN32\n#define MAYBE_B DISABLED_B\n#else\n#define MAYBE_B B\n#endif  // WIN32\n"
        "TEST(A, MAYBE_B) {}\n",
        "TEST(A, B) {}\n",
    ),
    "spaced alias": (
        "int i;\n\n#if A\n#define M B\n#else\n#define M DISABLED_B\n#endif\n\nTEST(A, M) {}\n",
        "int i;\n\nTEST(A, B) {}\n",
    ),
    "skips": (
        '\ufeffTEST(A, B) {\r\n\t// Skip this test for now.\r\n\tGTEST_SKIP()\r\n\t << ";";  // why\r\n\tf();\r\n}\r\n'
        "TEST(A, C) { GTEST_SKIP(); f(); }\r\nTEST(A, D) {\r\n#ifdef X\r\nGTEST_SKIP();\r\n#endif\r\nf();\r\n}",
        "\ufeffTEST(A, B) {\r\n\tf();\r\n}\r\nTEST(A, C) { f(); }\r\nTEST(A, D) {\r\nf();\r\n}",
    ),
    "foreign fixture": ("TEST_F(DISABLED_A, B) {}\n", "its fixture DISABLED_A is defined in another file"),
    "taken fixture": ("class A; class DISABLED_A {};\nTEST_F(DISABLED_A, B) {}\n", "the name A is already in use"),
    "taken name": ("TEST(A, B) {}\nTEST(A, DISABLED_B) {}\n", "A already has a B"),
}


@pytest.mark.parametrize("before, after", EDITS.values(), ids=EDITS)
def test_deleting(project, before, after):
    include(project, before)
    done = project.unskip("prune", "--force", "--write", *(item["id"] for item in project.entries()), code=(0, 2))
    if "TEST" in after:
        assert project.read("a_test.cc") == after
    else:
        assert after in done.stderr and project.read("a_test.cc") == before


def test_a_test_that_no_program_has_is_not_dead(project):
    include(project, "TEST(A, DISABLED_B) { f(); }\n")
    project.ingest({"A::Other": "pass"}, "--complete", "--lifted")
    assert project.verdicts() == ["untested"]


def test_a_namesake_in_another_file_proves_nothing(project):
    project.write("posix_test.cc", "TEST(A, B) { f(); }\n")
    include(project, "TEST(A, DISABLED_B) { f(); }\n")
    project.ingest({"A.B::A.B": "pass"}, times=3)
    assert project.verdicts() == ["untested"]


def test_a_test_keeps_its_history_when_the_prefix_goes(project):
    project.write("skips.txt", "A.DISABLED_B\nA.B\n")
    project.registry(include=[{"path": "skips.txt", "format": "lines"}])
    project.ingest({"A::DISABLED_B": "fail", "A::DISABLED_C": "fail", "A::C": "pass"})
    assert project.json("explain", "A::B")["tests"][0]["test"] == "A::DISABLED_B"
    project.ingest({"A::B": "pass", "A::C": "pass"})
    difference = project.json("diff", "1", "2")
    assert (difference["fixed"], difference["added"], difference["removed"]) == (["A::B"], [], ["A::DISABLED_C"])
    assert [len(project.json("explain", name)["tests"][0]["history"]) for name in ("A::B", "A::C")] == [2, 2]
    assert project.verdicts() == ["passing", "passing"]
    project.ingest({"A::B": "pass", "A::C": "pass"}, "--complete", "--lifted")
    assert project.verdicts()[1] == "passing" and project.json("explain", "A::DISABLED_B")["tests"]


PROGRAM = """#include <gtest/gtest.h>
static bool is_dirty;
TEST(A, DISABLED_Fixed) { EXPECT_TRUE(true); }
TEST(A, DISABLED_Broken) { FAIL(); }
TEST(A, Skipped) { GTEST_SKIP() << "wrong sum"; EXPECT_TRUE(true); }
TEST(A, SkippedAndBroken) { GTEST_SKIP(); FAIL(); }
struct DISABLED_B : testing::Test {};
TEST_F(DISABLED_B, Fixed) { EXPECT_FALSE(is_dirty); }
struct C : testing::TestWithParam<int> {};
TEST_P(C, DISABLED_Fixed) { EXPECT_GT(GetParam(), 0); }
INSTANTIATE_TEST_SUITE_P(Small, C, testing::Values(1, 2));
TEST(A, DISABLED_Empty) {}
template <class T> struct D : testing::Test {};
TYPED_TEST_SUITE(D, testing::Types<int>);
TYPED_TEST(D, DISABLED_Fixed) { EXPECT_TRUE(true); }
struct E : C {};
TEST_P(E, Fine) { EXPECT_GT(GetParam(), 0); }
INSTANTIATE_TEST_SUITE_P(DISABLED_Odd, E, testing::Values(3));
"""
CMAKE = """cmake_minimum_required(VERSION 3.18)
project(p CXX)
enable_testing()
include(GoogleTest)
add_executable(a_test test/a_test.cc)
target_link_libraries(a_test gtest gtest_main pthread)
target_precompile_headers(a_test PRIVATE <gtest/gtest.h>)
gtest_discover_tests(a_test)
"""
BUILD = "cmake --build build"


def test_sweeping_a_real_program(project, monkeypatch):
    for name in ("MAKEFLAGS", "CC", "CFLAGS"):
        monkeypatch.delenv(name, raising=False)
    drop_registry(project)
    project.write("test/a_test.cc", PROGRAM)
    project.write("test/win_test.cc", "TEST(Win, DISABLED_Unbuilt) { f(); }\n")
    project.write("third_party/lib/b_test.cc", "TEST(Theirs, DISABLED_B) { f(); }\n")
    project.write("CMakeLists.txt", CMAKE)
    for command in ("cmake -B build", BUILD):
        subprocess.run(command.split(), cwd=project.path, check=True, capture_output=True)

    unbuilt = project.json("sweep", "--", "build/a_test")
    assert refusals(unbuilt) == dict.fromkeys(
        (3, 8, 10, 15, 18), "trying it takes a build; set `verify.build`, or give sweep --build"
    )

    removed = [("remove", line) for line in (3, 5, 8, 10, 15, 18)]
    answer = project.json("sweep", "--build", BUILD, "--", "build/a_test")
    assert edited_lines(answer) == removed and project.read("test/a_test.cc") == PROGRAM
    assert (counts(answer)["fail"], counts(answer)["lack_proof"]) == (2, 1)

    shutil.rmtree(project.path / ".unskip")
    under_ctest = project.json("sweep", "--build", BUILD)
    assert edited_lines(under_ctest) == removed and under_ctest["patch"] == answer["patch"]
