"""What results can and cannot prove about the entries of a described list."""
import re
import sys

import pytest
from harness import ROOT

LINE = {"path": "list.txt", "format": "pattern", "pattern": "^(?<test>.+)$", "against": "name"}


def describe(project, text, *entries, **keys):
    project.write("list.txt", text)
    project.registry(*entries, include=[{**LINE, **keys}])


def ingest_list(project, tests, *flags):
    project.ingest("".join(f"{test}\n" for test in tests), "--list", "--complete", *flags)


def worked_examples():
    """The files and the includes under each heading of "Describe your list"."""
    page = (ROOT / "docs/lists.md").read_text()
    sections = page[page.index("## Describe your list") : page.index("## Check what was read")].split("\n### ")[1:]
    assert len(sections) == 4
    for section in sections:
        files = dict(re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)```", section, re.S | re.M))
        yield pytest.param(files, re.search(r"```yaml\n(include:.*?)```", section, re.S)[1], id=section.split("`")[1])


@pytest.mark.parametrize("files, include", worked_examples())
def test_each_worked_example_frees_the_test_that_passes(project, files, include):
    for name, text in files.items():
        project.write(name, text)
    project.write("unskip.yaml", "version: 1\n" + include)
    if "Class.method" in include:
        results = {"test_conv.TestConv::test_3d": "fail", "test_pool.TestPool::test_ceil": "pass"}
    else:
        results = {"tests.test_conv::test_3d[fp16]": "fail", "tests.test_pool::test_ceil": "pass"}
    project.ingest(results, "--tag", "numpy=1.26", times=3)
    assert [(item["verdict"], item["reason"]) for item in project.entries()] == [
        ("needed", "no fp16 kernel"),
        ("removable", "off by one"),
    ]
    assert "not understood:" not in project.unskip("prune", "--write").stderr
    assert project.verdicts() == ["needed"]


def test_a_list_of_which_almost_nothing_matches_has_no_dead_entry(project):
    names = [f"test_{number}" for number in range(20)]
    describe(project, "test_0\n" + "".join(f"Ops.{name}\n" for name in names[1:]), expect="xfail")
    project.ingest({f"m.Ops::{name}": "pass" for name in names}, "--complete")
    assert set(project.verdicts()[1:]) == {"untested"}
    said = project.unskip("status").stderr
    assert re.search(r"unskip.yaml:\d+: the description of list.txt looks wrong, as 1 of its 20 entries matches", said)


def test_a_dead_entry_among_matching_ones_is_dead(project):
    describe(project, "test_a\ngone\n", expect="xfail")
    project.ingest({"m::test_a": "fail"}, "--complete")
    assert project.verdicts() == ["needed", "dead"]
    assert "looks wrong" not in project.unskip("status").stderr


def test_one_list_that_fits_does_not_vouch_for_another(project):
    project.write("good.txt", "test_a\n")
    project.write("wrong.txt", "m/b\n")
    project.registry(include=[{**LINE, "path": "*.txt", "expect": "xfail"}])
    project.ingest({"m::test_a": "fail"}, "--complete")
    assert project.verdicts() == ["needed", "untested"]


@pytest.mark.parametrize("keys, verdict", [({}, "dead"), ({"shown_as": "absent"}, "untested")])
def test_a_deselected_test_is_not_gone_although_the_run_shows_other_skips(project, keys, verdict):
    describe(project, "seen\nhidden\n", {"expect": "skip", "match": {"name": "other"}, "reason": "r"}, **keys)
    project.ingest({"m::seen": "fail"})
    project.ingest({"m::other": "skip", "m::plain": "pass"}, "--complete")
    assert project.verdicts()[1] == verdict


def test_only_a_list_of_tests_made_without_the_deselection_shows_a_dead_entry(project):
    describe(project, "seen\nhidden\n", shown_as="absent")
    project.ingest({"m::seen": "fail"})
    ingest_list(project, ["m::plain"])
    assert project.verdicts()[1] == "untested"
    assert "sweep --complete" in project.unskip("explain", "list.txt:2").stdout
    ingest_list(project, ["m::plain", "m::seen"])
    assert project.verdicts()[1] == "dead"


def test_a_skip_is_a_failure_where_the_harness_reports_it_so(project):
    describe(project, "a\n", expect="xfail", shown_as="skip")
    project.ingest({"m::a": "xpass"}, times=3)
    assert project.verdicts() == ["removable"]
    project.ingest({"m::a": "skip"})
    assert project.verdicts() == ["needed"]


def test_an_xfail_says_nothing_about_a_test_that_was_not_run(project):
    describe(project, "a\n", shown_as="xfail")
    project.ingest({"m::a": "xfail"})
    assert project.verdicts() == ["untested"]


@pytest.mark.parametrize(
    "expect, outcome, flags, verdict",
    [
        ("xfail", "pass", [], "untested"),
        ("xfail", "pass", ["--lifted"], "untested"),
        ("xfail", "xpass", [], "removable"),
        ("skip", "pass", [], "untested"),
        ("skip", "pass", ["--lifted"], "removable"),
    ],
)
def test_a_pass_proves_nothing_where_the_list_was_not_in_force(project, expect, outcome, flags, verdict):
    describe(project, "a\n", expect=expect, only_some_runs=True)
    project.ingest({"m::a": outcome}, *flags, times=3)
    assert project.verdicts() == [verdict]


BACKEND_CONFTEST = """
import os, pytest

def pytest_collection_modifyitems(items):
    if os.environ["BACKEND"] == "odd":
        words = open("list.txt").read().split()
        for item in items:
            if any(word in item.nodeid for word in words):
                item.add_marker(pytest.mark.skip)
"""
BACKEND_TESTS = """
import os

def test_fixed(): pass
def test_broken(): assert os.environ["BACKEND"] != "odd"
"""


@pytest.mark.sanitized_once
@pytest.mark.parametrize("backend, left", [("usual", "test_fixed\ntest_broken\n"), ("odd", "test_broken\n")])
def test_a_sweep_with_another_backend_removes_nothing(project, monkeypatch, backend, left):
    monkeypatch.setenv("BACKEND", backend)
    project.write("conftest.py", BACKEND_CONFTEST)
    project.write("test_ops.py", BACKEND_TESTS)
    project.write("list.txt", "test_fixed\ntest_broken\n")
    project.registry(include=[{"path": "list.txt", "format": "keras"}])
    done = project.unskip("sweep", "--write", "--", sys.executable, "-m", "pytest", code=(0, 1))
    assert project.read("list.txt") == left
    assert ("the mode that the list is for" in done.stderr) == (backend == "usual")


def test_a_doubt_holds_back_an_entry_of_a_described_list(project):
    describe(project, "a  # fails on Windows\nb  # wrong sum\n")
    project.ingest({"m::a": "pass", "m::b": "pass"}, times=3)
    assert project.verdicts() == ["passing", "removable"]


def test_a_key_that_is_not_described_keeps_the_entries_beside_it(project):
    project.write("list.yaml", "- {tests: [a, gone], only_on: arm}\n- {tests: [b], note: old}\n")
    project.registry(include=[{"path": "list.yaml", "format": "data", "items": "[].tests[]", "expect": "xfail"}])
    project.ingest({"m::a": "pass", "m::b": "pass"}, "--complete", times=3)
    assert project.verdicts() == ["untested", "untested", "removable"]
    assert "list.yaml:1: not understood: the key 'only_on'" in project.unskip("lint", "--all", code=(0, 1)).stderr


def test_a_form_of_the_name_is_for_match_and_not_for_when(project):
    project.registry({"expect": "xfail", "match": {"test.nodeid": "*/ops.py::Add::*"}, "reason": "r"})
    assert project.findings({"t.ops.Add::a": "fail", "t.ops.Sub::a": "fail"}) == [
        ("unexpected-failure", "t.ops.Sub::a")
    ]
    project.registry({"expect": "xfail", "match": {"name": "a"}, "when": "test.nodeid == x", "reason": "r"})
    assert "which is for 'match'" in project.refusal("status")
