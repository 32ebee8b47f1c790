"""What a person sees: help, mistakes, colour, and the text of status and explain."""
import re
import subprocess
import sys

import pytest
from harness import ROOT, UNSKIP, case, entry

pytestmark = pytest.mark.sanitized_once


def test_every_command_has_help_and_is_in_the_manual(project):
    manual = (ROOT / "docs/commands.md").read_text()
    commands = re.findall(r"^  ([a-z]+) ", project.unskip("--help").stdout, re.M)
    assert {"init", "read", "ingest", "check", "status", "explain", "match"} <= set(commands)
    for command in commands:
        text = project.unskip(command, "--help").stdout
        assert text.startswith(f"Usage: unskip {command}") and f"`{command}" in manual
        assert [flag for flag in re.findall(r"^  (?:-\w, )?(--[a-z-]+)", text, re.M) if flag not in manual] == []
    assert re.fullmatch(r"unskip \d+\.\d+\.\d+\n", project.unskip("--version").stdout)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "no command"),
        (["stauts"], "did you mean 'status'"),
        (["ingest", "--compleet", "x"], "did you mean '--complete'"),
        (["ingest"], "argument is missing"),
        (["ingest", "none.xml"], "none.xml: cannot open"),
        (["ingest", "--", "--lifted"], "--lifted: cannot open"),
        (["ingest", "--tag", "cuda", "run.out"], "KEY=VALUE"),
        (["ingest", "--tag", "config=a", "--tag", "config=b", "run.out"], "one config"),
        (["ingest", "--shard", "0/2", "run.out"], "I/N"),
        (["ingest", "--at", "yesterday", "run.out"], "bad --at"),
        (["ingest", "--at"], "missing argument"),
        (["status", "--format", "jsno"], "did you mean 'json'"),
        (["status", "--fail-on", "removeable"], "did you mean 'removable'"),
        (["status", "--complete"], "none were given"),
        (["explain", "half-precison"], "did you mean 'half-precision'"),
        (["explain", "a", "b"], "unexpected argument 'b'"),
        (["-C", "nowhere", "status"], "nowhere: cannot enter"),
        (["-C", "..", "status"], "unskip init"),
    ],
)
def test_mistakes(project, arguments, message):
    project.registry(entry(id="half-precision"))
    project.ingest({"a": "pass"})
    assert message in project.refusal(*arguments)


def test_status_is_a_screen_to_act_on(project):
    project.registry(entry(id="kept", match={"name": "b"}), entry(id="fixed", reason="was slow"))
    project.ingest({"a": "pass", "b": "fail"}, times=3)
    text = project.unskip("status").stdout
    assert re.search(
        r"2 entries.*1 removable.*1 needed.*hide 1 passing test.*"
        r"removable +unskip.yaml:8 +fixed +was slow.*Next:\n +unskip prune",
        text,
        re.S,
    )
    project.unskip("status", "--fail-on", "stale", code=1)
    project.unskip("status", "--fail-on", "dead,flaky")
    assert [item["id"] for item in project.json("status", "--verdict", "needed")["entries"]] == ["kept"]


def hints(text):
    return text.split("Next:\n")[1].splitlines()


def test_the_descriptions_of_hints_line_up(project):
    project.registry(entry(id="a-name-that-is-longer-than-most", match={"name": "b"}), entry(id="fixed"))
    project.ingest({"a": "pass", "b": "fail"}, times=3)
    assert hints(project.unskip("status").stdout) == [
        "  unskip prune                                    # print the patch that deletes them; --write applies it",
        "  unskip explain a-name-that-is-longer-than-most  # see the evidence for an entry",
    ]


def test_a_very_long_hint_has_its_description_below_it(project):
    name = "long-" * 20 + "name"
    project.registry(entry(id=name, match={"name": "b"}), entry(id="fixed"))
    project.ingest({"a": "pass", "b": "fail"}, times=3)
    assert hints(project.unskip("status").stdout) == [
        "  unskip prune  # print the patch that deletes them; --write applies it",
        f"  unskip explain {name}",
        "                # see the evidence for an entry",
    ]


def test_the_hints_of_init_line_up(project):
    (project.path / "unskip.yaml").unlink()
    project.write("known_failures.py", "KNOWN_FAILURES = ['test_a', 'test_b']\n")
    lines = hints(project.unskip("init", "known_failures.py").stdout)
    assert len(lines) == 3
    assert {line.index("#") for line in lines} == {len("  unskip import known_failures.py results.xml  ")}


def test_explain_reads_as_an_argument(project):
    project.registry(entry("skip", {"name": "x_*"}, id="x"))
    project.ingest({"x_1_cpu": "pass", "x_2_cpu": "pass", "x_1_cuda": "skip", "x_2_cuda": "skip"}, times=3)
    for name in ("x", "unskip.yaml:3"):
        assert (
            "passing: passes on 2 of 4 cells, 3 runs in a row; x_1_cuda never ran"
            in project.unskip("explain", name).stdout
        )


def test_explain_tells_the_story_of_a_test(project):
    project.registry(entry(id="known"))
    project.ingest([case("d.m::a", "fail", "no kernel")])
    project.ingest({"d.m::a": "pass"})
    [story] = project.json("explain", "d/m.py::a")["tests"]
    assert [result["outcome"] for result in story["history"]] == ["fail", "pass"]
    assert (story["message"], story["entries"][0]["id"]) == ("no kernel", "known")
    assert "| no kernel" in project.unskip("explain", "a").stdout


def test_colour_only_on_a_terminal(project):
    assert "\x1b[" in project.on_terminal("status")
    assert "\x1b" not in project.on_terminal("status", NO_COLOR="1") + project.unskip("status").stdout


def test_users_text_never_acts_on_a_terminal(project):
    nasty = "a\x9b2J\u202e\n::error::b"
    project.registry(entry(id="e", match={"name": "a*"}, reason="\x1b]0;title\x07"), policy={"min_passes": 1})
    project.ingest([case("a" + nasty[:5]), f'<testcase name="{nasty}&#10;x"><failure message="{nasty}"/></testcase>'])
    for command in (["status", "--all"], ["check"], ["explain", "e"], ["read", "run.out"]):
        assert not re.search("[\x1b\x07\x9b\u202e]|\n::", project.on_terminal(*command, NO_COLOR="1"))


def test_the_demo_shows_what_the_manual_shows(tmp_path):
    command = [ROOT / "demo/run", UNSKIP, tmp_path / "demo", sys.executable]
    output = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=True).stdout
    pages = (ROOT / "README.md").read_text() + (ROOT / "docs/sweep.md").read_text()
    shown = "".join(re.findall(r"```console\n(.*?)```", pages, re.S))
    assert [line for line in shown.splitlines() if line.strip() != "..." and line not in output] == []
