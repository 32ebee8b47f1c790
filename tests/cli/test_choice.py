"""Choosing entries by id, prefix, glob and --where, in `status`, `prune`, `verify` and `explain`."""
import sys

import pytest
from harness import FIXTURES, case, entry, json_lines, junit

RULES = {"rules": [r"test_(?P<op>[a-z]+)_(?P<dtype>\w+)"]}
RESULTS = {"test_softmax_float16": "pass", "test_softmax_int8": "fail", "test_add_float16": "pass"}


@pytest.fixture
def ops(project):
    project.registry(
        entry(match={"name": "test_softmax_float16"}, id="soft-half"),
        entry(match={"name": "*_int8"}, id="soft-int"),
        entry(match={"op": "add"}, id="add"),
        entry(match={"op": "addmm", "dtype": "half"}, id="addmm"),
        entry(match={"name": "test_erf_int64"}, id="gone"),
        facets=RULES,
    )
    project.ingest(RESULTS, times=3)
    return project


def chosen(project, *words):
    return [item["id"] for item in project.entries(*words)]


@pytest.mark.parametrize(
    "words, ids",
    [
        ("add", "add"),
        ("addm", "addmm"),
        ("add*", "add addmm"),
        ("*-int g", "soft-int gone"),
        ("--where op=softmax", "soft-half soft-int"),
        ("--where op=addmm", "addmm"),
        ("--where op=erf", "gone"),
        ("--where op=add*,erf", "add addmm gone"),
        ("--where dtype=fp16", "soft-half add addmm"),
        ("--where dtype=float16 --where op=softmax", "soft-half"),
        ("--where dtype!=float16", "soft-int gone"),
        ("soft* --where dtype=int8", "soft-int"),
    ],
)
def test_what_is_chosen(ops, words, ids):
    assert chosen(ops, *words.split()) == ids.split()


def test_a_place_chooses_its_entry_however_the_file_is_spelt(ops):
    line = ops.entries("addmm")[0]["line"]
    assert chosen(ops, f"unskip.yaml:{line}") == chosen(ops, f"./unskip.yaml:{line}") == ["addmm"]


def test_where_sees_tags_and_the_properties_that_a_skipped_test_last_had(project):
    project.registry(entry("skip", {"name": "a"}, id="a"), entry("skip", {"name": "b"}, id="b"))
    project.ingest([case("a", "fail", op="relu"), case("b", "fail", op="tanh")], "--tag=os=linux")
    project.ingest({"a": "skip", "b": "skip"}, "--tag=os=linux")
    assert chosen(project, "--where", "op=relu") == ["a"]
    assert chosen(project, "--where", "os=linux") == ["a", "b"]


@pytest.mark.parametrize("command", ["status", "prune", "explain"])
def test_an_ambiguous_prefix_lists_the_candidates(ops, command):
    assert "'soft' could mean 2 entries: soft-half, soft-int" in ops.refusal(command, "soft")


def test_a_choice_of_nothing_is_an_error(ops):
    assert "no entry fits --where op=relu" in ops.refusal("status", "--where", "op=relu")
    assert "no entry fits --where op=relu" in ops.refusal("prune", "--where", "op=relu")
    assert "no entry's id matches 'relu*'" in ops.refusal("prune", "add", "relu*")
    assert "unknown entry ''" in ops.refusal("prune", "")
    assert "--where: " in ops.refusal("status", "--where", "op ==")
    assert "run.xml: No such file or directory, and no such entry" in ops.refusal("status", "run.xml")
    assert "did you mean 'soft-half'?" in ops.refusal("status", "soft-hlaf")
    assert "add is left out" in ops.unskip("status", "add", "soft-int", "--where", "op=softmax").stderr


def test_a_file_wins_over_an_entry_of_its_name(ops):
    ops.write("add", junit({"test_softmax_float16": "fail"}))
    assert len(chosen(ops, "add")) == 5
    assert ops.verdicts("soft-h") == ["removable"]
    assert ops.verdicts("add", "soft-h") != ["removable"]
    assert "none were given" in ops.refusal("status", "--complete", "soft-h")


def test_counts_formats_and_the_exit_status_follow_the_choice(ops):
    status = ops.json("status", "--where", "op=softmax")
    assert {verdict: count for verdict, count in status["counts"].items() if count} == {"removable": 1, "needed": 1}
    assert (status["hidden"], ops.json("status")["hidden"]) == (1, 2)
    text = ops.unskip("status", "--where", "op=softmax").stdout
    assert text.startswith("2 of 5 entries") and "unskip prune --where op=softmax " in text
    assert "unskip prune soft-half " in ops.unskip("status", "soft-h", "soft-i").stdout
    markdown = ops.unskip("status", "--format", "markdown", "soft*").stdout
    assert "1 of 2 entries can go" in markdown and "prune --write add" not in markdown
    ops.unskip("status", "--fail-on", "stale", "soft-int")
    ops.unskip("status", "--fail-on", "stale", "soft*", code=1)


@pytest.mark.parametrize("words", [["soft*"], ["--where", "op=softmax"], ["soft-h"]])
def test_prune_edits_what_it_can_of_a_choice(ops, words):
    ops.unskip("prune", "--write", *words)
    assert chosen(ops) == ["soft-int", "add", "addmm", "gone"]


def test_prune_fails_only_on_an_entry_that_is_named(ops):
    assert "its verdict is needed" in ops.refusal("prune", "soft-i")
    assert ops.unskip("prune", "soft-i*").stdout == ""


def test_force_takes_only_entries_that_are_named(ops):
    assert "`unskip status --all 'soft*'` lists them" in ops.refusal("prune", "--force", "soft*")
    assert "needs each entry's id" in ops.refusal("prune", "--force", "--where", "op=softmax")
    ops.unskip("prune", "--force", "--write", "soft-i")
    assert "soft-int" not in chosen(ops)


def test_explain_takes_a_prefix_unless_a_test_has_that_name(project):
    project.registry(entry(match={"name": "relu"}, id="relu-overflow"))
    project.ingest({"relu": "fail"})
    assert project.json("explain", "relu-") == project.json("explain", "relu-overflow")
    assert project.json("explain", "relu") != project.json("explain", "relu-overflow")


def test_verify_runs_proven_and_by_design_entries_only_if_they_are_named(project):
    command = [sys.executable, "-S", str(FIXTURES / "harness_by_name.py"), "whole", "{tests_file}", "{report}"]
    project.registry(
        entry("skip", {"name": "pass1"}, id="new-one"),
        entry("skip", {"name": "pass2"}, id="new-meant", by_design=True),
        entry("skip", {"name": "pass3"}, id="old"),
        verify={"runner": "command", "command": command},
    )
    project.ingest(json_lines(*({"test": f"pass{number}", "outcome": "skip"} for number in (1, 2, 3))))

    def planned(*words):
        return project.json("verify", "--dry-run", *words)["tests"]

    assert planned("new*") == planned("--where", "name=pass1,pass2") == ["pass1"]
    assert planned("new*", "new-m") == ["pass1", "pass2"]
    assert "no entry fits" in project.refusal("verify", "--where", "name=other")
    assert [item["id"] for item in project.json("verify", "new*")["entries"]] == ["new-one", "new-meant"]
    assert project.verdicts() == ["removable", "by-design", "untested"]
    assert (planned("new*"), planned("new-o")) == ([], ["pass1"])


def test_verify_lists_the_tests_before_it_applies_where(project):
    project.write("test_ops.py", "def test_relu_int8(): pass\ndef test_tanh_int16(): pass\n")
    project.registry(
        entry("skip", {"name": "*_int8"}, id="bytes"),
        entry("skip", {"name": "*_int16"}, id="words"),
        facets=RULES,
        policy={"min_passes": 1},
        verify={"runner": "pytest", "command": [sys.executable, "-m", "pytest"]},
    )
    project.unskip("verify", "--where", "op=relu")
    assert project.verdicts() == ["removable", "untested"]


def test_a_verdict_that_no_entry_has_is_said_so(project):
    project.registry(entry())
    assert "No entry matches." in project.unskip("status", "--verdict=dead").stdout
