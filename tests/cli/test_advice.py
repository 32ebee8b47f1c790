"""Suggested commands, copied as they are printed, do what they promise."""
import re
import shlex
import sys

import pytest
from harness import FIXTURES, Project, entry, json_lines, junit

CPU, CUDA = ["--tag", "config=cpu"], ["--tag", "config=cuda"]
RUNNER = {"runner": "command", "command": [sys.executable, str(FIXTURES / "harness_by_name.py"), "{tests_file}"]}


def suggested(done):
    """The arguments of each command."""
    return [shlex.split(line, comments=True)[1:] for line in re.findall(r"^  unskip .*", done.stdout, re.M)]


@pytest.mark.parametrize("place", [["-C", "my app"], ["--registry", "my app/unskip.yaml", "--db", "h.db"]])
def test_they_find_the_project_from_where_the_user_is(project, place):
    app = Project(project.path / "my app")
    app.registry(entry(id="old"), policy={"min_passes": 1})
    results = app.path / app.write("r.xml", junit({"a": "pass", "b": "fail"}))
    project.unskip(*place, "ingest", results)
    for command in (["status"], ["explain", "old"], ["check"]):
        found = suggested(project.unskip(*place, *command, code=(0, 1)))
        assert found and all(words[: len(place)] == place for words in found)
    for words in found:
        project.unskip(*words)
    project.unskip(*place, "check")


def test_standard_input_is_not_asked_for_again(project):
    (words,) = suggested(project.unskip("check", "-", stdin=junit({"a": "fail"}), code=1))
    assert words[-1] == "FILE"


def test_proof_is_asked_of_each_config_that_lacks_it(project):
    project.registry(entry(), entry(match={"name": "a", "config": "cuda"}), configs=["cpu", "cuda"], verify=RUNNER)
    assert ["ingest", "--tag", "config=NAME", "FILE"] in suggested(project.unskip("status"))
    project.ingest({"a": "skip", "b": "pass"}, *CPU)
    assert suggested(project.unskip("status"))[:2] == [["verify", *CPU], ["verify", *CUDA]]
    project.unskip("verify", *CPU, "--dry-run")


@pytest.mark.parametrize("expect, flags", [("xfail", []), ("skip", ["--lifted"])])
def test_without_a_runner_only_a_skip_needs_lifting(project, expect, flags):
    project.registry(entry(expect))
    project.ingest({"a": "pass"})
    assert suggested(project.unskip("status"))[0] == ["ingest", *flags, "FILE"]


def test_narrowing_is_suggested_once_it_can_be_done(project):
    project.registry(entry(id="some", match={"name": ["a", "b"]}))
    project.ingest({"a": "pass", "b": "fail"})
    assert suggested(project.unskip("explain", "some")) == [["ingest", "FILE"]]
    project.ingest({"a": "pass", "b": "fail"}, times=2)
    for command in (["status"], ["explain", "some"]):
        assert "\n-    - a\n" in project.unskip(*suggested(project.unskip(*command))[0]).stdout


def test_an_edit_needs_one_of_the_registrys_configs(project):
    project.registry(entry(), configs=["cpu", "cuda"])
    project.write("r.xml", junit({"a": "pass", "b": "fail"}))
    assert "--tag config=NAME" in project.refusal("add", "--reason", "r", "r.xml")
    for words in suggested(project.unskip("check", "r.xml", code=1)):
        project.unskip(*(word.replace("NAME", "cpu") for word in words))
    project.unskip("check", *CPU, "r.xml")


def test_the_hook_names_the_registry_and_the_config(project):
    app = Project(project.path / "app")
    (project.path / "unskip.yaml").unlink()
    app.registry(entry(), configs=["cpu", "cuda"], verify=RUNNER)
    project.git("init")
    project.git("add", ".")
    project.git("commit", "-m", "start")
    app.ingest({"a": "pass"}, *CPU)
    app.unskip("hook", "install")
    said = project.git_process("commit", "--allow-empty", "-m", "more").stderr
    words = shlex.split(re.search(r"`unskip (.*?)` gets", said).group(1))
    assert project.unskip(*words, "--dry-run").stdout == "a\n"


def test_add_covers_samples_that_fail_in_different_ways(project):
    errors = ["KeyError: x", "IndexError: y", "OSError: z"]
    samples = [
        {"test": "a", "sample": str(number), "outcome": "fail", "message": error} for number, error in enumerate(errors)
    ]
    project.ingest(json_lines(*samples, {"test": "a", "outcome": "fail", "from_samples": True}))
    added = project.json("add", "--write", "--reason", "r")["edits"]
    project.unskip("check")
    assert [edit["id"] for edit in added] == [item["id"] for item in project.entries()] and len(added) == 3


def test_an_edit_does_not_complain_that_its_run_is_stored(project):
    project.write("r.xml", junit({"a": "fail"}))
    project.unskip("ingest", "r.xml")
    assert "already" not in project.unskip("add", "--reason", "r", "r.xml").stderr


@pytest.mark.parametrize(
    "name, outcome, flags, words",
    [
        ("a", "pass", [], None),
        ("a*", "pass", ["--complete"], None),
        ("a*", "pass", [], "may also cover tests that this run lacks"),
        ("a", "xpass", [], "remove the mark in its code too"),
    ],
)
def test_accept_says_what_it_cannot_know_or_do(project, name, outcome, flags, words):
    project.registry(entry(match={"name": name}))
    said = project.unskip("prune", "--accept", *flags, project.write("r.xml", junit({"a": outcome}))).stderr
    assert words in said if words else len(said.splitlines()) == 1


def test_accept_says_when_the_gate_stays_red(project):
    project.registry(include=[{"path": project.write("list.txt", "a\n"), "format": "lines", "expect": "xfail"}])
    project.ingest({"a[1]": "pass", "a[2]": "fail"})
    assert "the gate stays red until 1 entry is edited by hand" in project.unskip("prune", "--accept").stderr


@pytest.mark.parametrize("is_dirty", [True, False])
def test_prune_says_when_its_proof_is_of_uncommitted_changes(project, is_dirty):
    project.registry(entry())
    project.write("code.py", "")
    project.git("init")
    project.git("add", ".")
    project.git("commit", "-m", "start")
    project.write("code.py", "fixed = True\n" * is_dirty)
    project.ingest({"a": "pass"}, times=3)
    assert ("uncommitted changes" in project.unskip("prune").stderr) == is_dirty
