"""`prune --narrow` and `prune --accept`."""
import itertools

import pytest
import yaml
from harness import entry, json_lines, junit

FACETS = {"rules": [r"^(?<op>[a-z]+)_(?<dtype>\w+)_(?<opset>\d+)$"]}
GRID = list(itertools.product(["add", "mul"], ["float16", "float32", "int8"], range(9, 15)))


def grid(fails):
    return {f"{op}_{dtype}_{opset}": "fail" if fails(op, dtype, opset) else "pass" for op, dtype, opset in GRID}


def shapes(project):
    entries = yaml.safe_load(project.read("unskip.yaml"))["entries"] or []
    return [(item["match"], item.get("except")) for item in entries]


@pytest.mark.parametrize(
    "fails, match, excepts",
    [
        (lambda op, dtype, opset: dtype == "float16", {"dtype": "float16"}, None),
        (lambda op, dtype, opset: opset < 12, {"opset": "<=11"}, None),
        (lambda op, dtype, opset: dtype == "int8" and 10 < opset < 14, {"dtype": "int8", "opset": ">=11,<=13"}, None),
        (lambda op, dtype, opset: (dtype, opset) != ("int8", 9), {}, [{"name": "add_int8_9"}]),
        (lambda op, dtype, opset: dtype != "int8" or opset < 12, {}, [{"dtype": "int8", "opset": ">=12"}]),
    ],
)
def test_the_shortest_description_wins(project, fails, match, excepts):
    project.registry(entry(match={"op": "add"}), facets=FACETS)
    project.ingest(grid(fails), times=3)
    project.unskip("prune", "--narrow", "--write")
    assert shapes(project) == [({"op": "add", **match}, excepts)]
    assert project.verdicts() == ["needed"]


def test_unproven_untested_and_unseen_tests_stay(project):
    project.registry(entry(match={"name": ["proven", "young", "skipped", "unseen"]}))
    project.ingest({"proven": "pass", "young": "fail", "skipped": "skip"})
    project.ingest({"proven": "pass", "young": "pass", "skipped": "skip"}, times=2)
    project.unskip("prune", "--narrow", "--write")
    assert shapes(project) == [({"name": ["young", "skipped", "unseen"]}, None)]


def test_tests_for_which_no_run_met_the_condition_stay(project):
    project.registry(entry(match={"op": "add"}, when="dtype != int8 or torch < 2"), facets=FACETS)
    project.ingest(grid(lambda op, dtype, opset: dtype == "float16"), "--tag", "torch=2.5", times=3)
    project.unskip("prune", "--narrow", "--write")
    answers = project.json_lines("match", "--tag", "torch=1.9", stdin="add_int8_9\nadd_float32_9")
    assert [bool(answer["entries"]) for answer in answers] == [True, False]


def test_a_config_that_never_ran_stays(project):
    project.registry(entry(), configs=["cpu", "cuda"])
    project.ingest({"a": "pass"}, "--tag", "config=cpu", times=3)
    project.unskip("prune", "--narrow", "--write")
    assert shapes(project) == [({"name": "a", "config": "cuda"}, None)]


@pytest.mark.parametrize(
    "before, after",
    [
        ("match:\n    name:\n    - a  # one\n    - b  # two\n", "match:\n    name:\n    - b  # two\n"),
        ("match: {name: ['a', \"b\"]}  # why\n", 'match: {name: ["b"]}  # why\n'),
        ("match:\n    name: '*'  # all\n", "match:\n    name: b  # all\n"),
        ("match:\n    suite: s  # all\n", "match:\n    suite: s  # all\n    name: b\n"),
        ("<<: {match: {suite: s}}\n", "<<: {match: {suite: s}}\n  match: {suite: s, name: b}\n"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_style_is_kept(project, before, after, line_end):
    head = "version: 1\nentries:\n- expect: xfail\n  reason: r\n  "
    project.write("unskip.yaml", (head + before).replace("\n", line_end))
    project.ingest({"s::a": "pass", "s::b": "fail"}, times=3)
    project.unskip("prune", "--narrow", "--write")
    assert project.read("unskip.yaml") == (head + after).replace("\n", line_end)


def accept(project, cases, *flags):
    project.write("run.xml", cases if isinstance(cases, str) else junit(cases))
    project.unskip("check", *flags, "run.xml", code=1)
    project.unskip("prune", "--accept", "--write", *flags, "run.xml")
    project.unskip("check", *flags, "run.xml")


def test_accept_removes_an_entry_whose_tests_all_passed(project):
    project.registry(entry(), entry("skip", {"name": "b"}))
    accept(project, {"a": "pass", "b": "pass"})
    assert shapes(project) == [({"name": "b"}, None)]


@pytest.mark.parametrize(
    "excepts", ["", "  except: {name: z}\n", "  except:\n  - name: z\n", "  except: [{name: z}]\n"]
)
def test_accept_names_the_tests_unless_a_run_is_complete(project, excepts):
    project.write("unskip.yaml", "version: 1\nentries:\n- expect: xfail\n  match: {suite: s}\n  reason: r\n" + excepts)
    accept(project, {"s::a": "pass", "s::b": "pass", "s::c": "fail"})
    assert shapes(project) == [({"suite": "s"}, [{"name": "z"}] * bool(excepts) + [{"test": ["s::a", "s::b"]}])]


@pytest.mark.parametrize("settings, stored", [({"configs": ["cpu", "cuda"]}, False), ({}, True), ({}, False)])
def test_accept_frees_one_config(project, settings, stored):
    project.registry(entry(), **settings)
    if stored:
        project.ingest({"a": "fail"}, "--tag", "config=cpu")
    accept(project, {"a": "pass"}, "--tag", "config=cuda")
    assert project.json_lines("match", "--tag", "config=cpu", stdin="a")[0]["entries"]


def test_accept_frees_only_the_samples_that_passed(project):
    project.registry(entry(when="kwargs.dim >= 0"))
    samples = [
        {"test": "a", "sample": index, "facets": {"kwargs": {"dim": index}}, "outcome": outcome}
        for index, outcome in enumerate(["pass", "fail"])
    ]
    accept(project, json_lines(*samples))
    assert shapes(project) == [({"name": "a"}, [{"test": "a", "config": "default", "sample": 0}])]
