"""An entry that misses a test by a hair is not dead."""
import pytest
from harness import case, entry

pytestmark = pytest.mark.sanitized_once


def judge(project, match, cases, *others):
    project.registry(entry(match=match), *others)
    project.ingest(cases, "--complete")
    return project.entries()[0]


@pytest.mark.parametrize("outcome", ["pass", "fail"])
@pytest.mark.parametrize(
    "match, words",
    [
        ({"name": "test_a - AssertionError"}, "it is t.m::test_a with more text"),
        ({"name": "test_a,x"}, "with more text"),
        ({"test": "t/m.py::test_a SKIP (bug 12)"}, "with more text"),
        ({"name": "test_a: slow"}, "with more text"),
        ({"name": "Test_A"}, "another spelling of t.m::test_a"),
        ({"name": "tést_a"}, "another spelling"),
        ({"name": "test-a"}, "another spelling"),
        ({"name": "test_a\u200b"}, "another spelling"),
        ({"name": "t.m::test_a"}, "another spelling"),
        ({"test": "test_a"}, "another spelling"),
        ({"test": "t.m.test_a"}, "another spelling"),
        ({"test": "m.py::test_a"}, "another spelling"),
        ({"test": "src/t/m.py::test_a"}, "another spelling"),
        ({"suite": "t/m.py"}, "its suite 't/m.py' may be another spelling of 't.m'"),
        ({"op": "scatter_reduce"}, "its op 'scatter_reduce' may be another spelling of 'ScatterReduce'"),
    ],
)
def test_a_near_miss_is_named(project, match, words, outcome):
    found = judge(project, match, [case("t.m::test_a", outcome, op="ScatterReduce")])
    assert found["verdict"] == "untested" and words in found["why"]
    assert words in project.unskip("status").stderr
    assert project.unskip("prune").stdout == ""


@pytest.mark.parametrize("name", ["test_add_", "test_a", "test_add_int8[cpu]"])
@pytest.mark.parametrize("outcome, expected", [("fail", "untested"), ("skip", "untested"), ("pass", "dead")])
def test_part_of_a_name_is_a_near_miss_unless_its_test_passes(project, name, outcome, expected):
    assert judge(project, {"name": name}, {"s::test_add_int8": outcome})["verdict"] == expected


def test_a_failure_that_another_entry_covers_explains_nothing(project):
    other = entry(match={"name": "test_add_int8"})
    assert judge(project, {"name": "test_add"}, {"s::test_add_int8": "fail"}, other)["verdict"] == "dead"


@pytest.mark.parametrize(
    "match",
    [
        {"name": "test_a_2"},
        {"name": "test_b[-1]"},
        {"name": "test_b[1 2]"},
        {"test": "other::test_a"},
        {"name": "Test_A", "suite": "other"},
        {"python": "3.1"},
    ],
)
def test_other_tests_are_no_near_misses(project, match):
    cases = [case("s::test_a", "fail", python="3.10"), case("s::test_b[1]", "pass", python="3.10")]
    assert judge(project, match, cases)["verdict"] == "dead"


def test_a_test_that_is_gone_is_no_near_miss(project):
    project.ingest({"s::test_a": "fail"})
    assert judge(project, {"name": "Test_A"}, {"s::other": "pass"})["verdict"] == "dead"


def test_the_advice_leads_to_the_test_and_force_still_deletes(project):
    found = judge(project, {"name": "Test_A"}, {"s::test_a": "fail"})
    assert found["command"] == "unskip explain s::test_a"
    project.unskip("prune", "--force", "--write", found["id"])
    assert project.verdicts() == []
