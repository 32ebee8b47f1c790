"""Each view and action of `unskip tui`, held against whole screens."""
import os
import subprocess
import sys

import pytest
from harness import ROOT, SHARED, UNSKIP, case, entry, needs_shared
from terminal import Terminal

REGISTRY = r"""version: 1
configs: [cpu]
policy: {min_passes: 2}
facets:
  rules: ['::(?<op>[a-z]+)_(?<dtype>\w+)_(?<opset>\d+)$']
verify: {runner: command, command: [PYTHON, run.py, "{tests}"]}
entries:
  # fixed long ago
  - {id: add-half, expect: xfail, match: {op: add, dtype: float16}, reason: no half kernel}
  - {id: gone, expect: skip, match: {name: removed_test}, reason: was slow}
  - id: mul
    expect: xfail
    match: {op: mul}
    reason: overflows
    issue: https://example.org/issues/12
  - {id: pow-int, expect: skip, match: {op: pow, dtype: int8}, reason: crashed once}
  - {id: cast, expect: skip, match: {op: cast}, reason: not tried for years}
"""
HARNESS = """import json, os, pathlib, sys, time
for test in sys.argv[1:]:
    print(json.dumps({"test": test, "outcome": "pass"}), flush=True)
pathlib.Path("pid").write_text(str(os.getpid()))
while os.path.exists("hold"):
    time.sleep(0.02)
"""


def outcome(op, dtype, opset, is_new):
    if op == "cast":
        return "skip", "masked"
    if dtype == "int8" and op in ("mul", "pow") or (op, dtype, is_new) == ("add", "float16", False):
        return "fail", f"no kernel for node {opset}"
    if op == "div" and is_new and dtype != "float32":
        return "fail", "off by 0.5" if dtype == "float16" or opset == 9 else "division by zero"
    return "pass", ""


@pytest.fixture
def terminal(project):
    project.write("unskip.yaml", REGISTRY.replace("PYTHON", sys.executable))
    project.write("run.py", HARNESS)
    for is_new in (False, True, True):
        cases = [
            case(f"ops::{op}_{dtype}_{opset}", *outcome(op, dtype, opset, is_new))
            for op in ("add", "cast", "div", "mul", "pow")
            for dtype in ("float16", "float32", "int8")
            for opset in (9, 13)
        ]
        project.ingest(cases, "--complete", "--lifted", "--tag", "config=cpu")
    terminal = Terminal(project)
    yield terminal
    terminal.close()


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize("moves", [0, 1, 4])
def test_quitting_while_an_age_is_looked_up(terminal, project, is_committed, moves):
    if is_committed:
        project.git("init")
        project.git("add", "unskip.yaml")
        project.git("commit", "-m", "list")
    terminal.start()
    terminal.type("j" * moves + "Q")
    terminal.wait_for("exit=0")


def test_entries(terminal):
    terminal.start()
    terminal.shows("entries")
    terminal.press("j", "j", "j", "j", "Tab", "G")
    terminal.shows("entries-details")
    terminal.press("Tab", "Enter")
    terminal.shows("cells")
    terminal.press("q", "?")
    terminal.shows("help")
    terminal.quit()


def test_a_wide_screen_and_one_shrunk_to_nothing(terminal):
    terminal.start(size=(200, 50))
    terminal.shows("entries-wide")
    for size in [(1, 1), (19, 5), (20, 6), (31, 11)]:
        terminal.resize(*size)
        terminal.press("3", "2", "4", "?", "q", "1")
    terminal.resize(80, 24)
    terminal.shows("entries")
    terminal.quit()


@pytest.mark.parametrize(
    "words, matched",
    [("HALF", 0), ("half", 1), ("dtype=fp16", 3), ("dtype=flo !op=cast", 2), ("opset=<9", 0), ("verdict=stale", 2)],
)
def test_filter(terminal, words, matched):
    terminal.start()
    terminal.type(f"/{words}\n")
    assert f" /{words} " in terminal.wait_until(lambda screen: f" {matched}/5  ? help" in screen)
    terminal.press("Escape")
    assert "/5" not in terminal.wait_until(lambda screen: "/5" not in screen)


def test_prune_and_undo(terminal, project):
    before = project.read("unskip.yaml")
    terminal.start()
    terminal.press("p")
    terminal.shows("patch")
    assert project.read("unskip.yaml") == before
    terminal.press("y")
    terminal.shows("pruned")
    assert project.verdicts() == ["partial", "needed", "untested"]
    terminal.press("u", "y")
    terminal.wait_for("The edit is undone.")
    assert project.read("unskip.yaml") == before
    terminal.quit()


def test_the_patch_names_the_empty_files_of_a_folder_and_undo_brings_them_back(terminal, project):
    project.write("expected/mended", "")
    project.registry(policy={"min_passes": 1}, include=[{"path": "expected", "format": "folder"}])
    project.ingest({"s::mended": "pass"})
    terminal.start()
    terminal.press("p")
    terminal.wait_for("a/expected/mended")
    terminal.wait_for("deleted file")
    terminal.press("y")
    terminal.wait_for("Removed 1 entry")
    assert os.listdir(project.path / "expected") == [".gitkeep"]
    terminal.press("u", "y")
    terminal.wait_for("The edit is undone.")
    assert os.listdir(project.path / "expected") == ["mended"]
    terminal.quit()


def test_marks_narrow_demote_and_a_refusal(terminal, project):
    terminal.start()
    terminal.press("Space", "G", "Space", "d")
    terminal.shows("patch-with-one-left")
    terminal.press("q", "Space", "g", "j", "Space", "G", "d")
    terminal.shows("refusal")
    terminal.press("m", "y")
    terminal.wait_for("Demoted 1 entry")
    terminal.type("/overflows\nny")
    terminal.wait_for("Narrowed 1 entry")
    assert "pow-int, expect: xfail" in project.read("unskip.yaml")
    assert "match: {op: mul, dtype: int8}" in project.read("unskip.yaml")
    terminal.quit()


def test_failures_add_and_accept(terminal, project):
    terminal.start()
    terminal.press("2")
    terminal.shows("failures")
    terminal.type("aQuite rough\n")
    terminal.shows("patch-to-add")
    terminal.type("yg" + "aby zero\ny" + "Ay")
    terminal.wait_for("No test did anything unexpected.")
    project.unskip("check")
    terminal.quit()


def test_add_follows_add_into(terminal, project):
    registry = project.read("unskip.yaml") + "include: [{path: skips.txt, format: lines}]\nadd_into: skips.txt\n"
    project.write("unskip.yaml", registry)
    project.write("skips.txt", "")
    terminal.start()
    terminal.type("2aQuite rough\ny")
    terminal.wait_for("Added 3 entries")
    terminal.quit()
    assert project.read("skips.txt") == "# Quite rough\nops::div_float16_13\nops::div_float16_9\nops::div_int8_9\n"
    assert project.read("unskip.yaml") == registry


def test_matrix(terminal):
    terminal.start()
    terminal.press("3", "j", "j", "j", "l", "l")
    terminal.shows("matrix")
    terminal.press("Enter")
    terminal.shows("square")
    terminal.press("q", "c")
    terminal.shows("matrix-by-opset")
    terminal.quit()


def test_runs_and_their_difference(terminal):
    terminal.start()
    terminal.press("4", "Space", "j")
    terminal.shows("runs")
    terminal.press("Enter")
    terminal.shows("diff")
    terminal.quit()


def start_held_verify(terminal, project):
    project.write("hold", "")
    terminal.start()
    terminal.type("/cast\nv")
    terminal.wait_until(lambda _: (project.path / "pid").exists() and project.read("pid"))
    return int(project.read("pid"))


def test_verify_runs_in_the_background(terminal, project):
    # Otherwise today's run would make the stored proof old.
    project.write("unskip.yaml", project.read("unskip.yaml").replace("min_passes", "max_age: 36500, min_passes"))
    start_held_verify(terminal, project)
    terminal.press("4")
    terminal.shows("verifying")
    (project.path / "hold").unlink()
    terminal.wait_for("Verified in 2 rounds: 3 entries are stale, 2 before.")
    terminal.quit()


@pytest.mark.parametrize("key, said", [("x", "Stopped"), ("Q", "exit=0"), ("C-c", "$")])
def test_verify_can_be_stopped(terminal, project, key, said):
    pid = start_held_verify(terminal, project)
    terminal.press(key)
    terminal.wait_for(said)
    assert not os.path.exists(f"/proc/{pid}")


def test_a_runner_that_cannot_start(terminal, project):
    project.write("run.py", "raise SystemExit('no GPU here')")
    terminal.start()
    terminal.type("/cast\nv")
    terminal.wait_for("no GPU here")


def test_the_editor_opens_at_the_entry(terminal, project):
    project.write("edit", 'sed -i "${2#+}s/kernel/$1/" "$3"')
    terminal.start(before="VISUAL='sh edit luck'")
    terminal.press("e")
    terminal.wait_for("no half luck")
    terminal.quit()


def test_a_file_that_changes_outside_is_reloaded_and_not_overwritten(terminal, project):
    terminal.start()
    terminal.press("p")
    terminal.wait_for("Press y")
    changed = project.read("unskip.yaml").replace("was slow", "is mine")
    project.write("new.yaml", changed)
    os.replace(project.path / "new.yaml", project.path / "unskip.yaml")
    terminal.press("y")
    terminal.wait_for("is mine")
    assert project.read("unskip.yaml") == changed
    terminal.press("p", "y")
    terminal.wait_for("Removed 2 entries")
    project.write("unskip.yaml", "version: 1\n")
    terminal.press("u", "y")
    terminal.wait_for("The registry has no entries.")
    assert project.read("unskip.yaml") == "version: 1\n"


def test_without_a_registry_a_history_or_a_terminal(terminal, project):
    assert "unskip status" in project.refusal("tui")
    (project.path / "unskip.yaml").unlink()
    terminal.start("--db", "new.db")
    terminal.shows("no-registry")
    project.registry(entry(id="first"))
    terminal.shows("no-history")
    for view in "234":
        terminal.press("1")
        terminal.wait_for("first")
        terminal.press(view, "Enter", "Space", "a")
        assert "unskip ingest" in terminal.wait_until(lambda screen: "first" not in screen)
    terminal.quit()


def test_escape_codes_and_wide_characters(terminal, project):
    name = "日本語のテスト😀" * 6
    project.registry(entry(id=name, match={"name": name}, reason="\x1b[2J\x1b]0;x\x07 e\u0301\u202e\ttab\nnext"))
    project.ingest(f'{{"test": "{name}", "outcome": "fail", "message": "\\u001b[31mred\\u009b\\r全角"}}\n')
    terminal.start()
    terminal.shows("wide-characters")
    terminal.quit()


@pytest.mark.parametrize("setting, is_coloured", [("", True), ("NO_COLOR=1", False)])
def test_colour(terminal, setting, is_coloured):
    terminal.start(before=setting)
    terminal.shows("entries")
    assert ("\x1b[32m" in terminal.screen("-e")) == is_coloured


def test_it_survives_ctrl_z(terminal):
    terminal.start()
    terminal.press("C-z")
    terminal.wait_for("exit=")
    terminal.type("fg\n")
    terminal.shows("entries")


@pytest.mark.unsanitized
def test_the_readme_shows_a_real_screen(tmp_path):
    subprocess.run([sys.executable, ROOT / "demo/tui_picture.py", UNSKIP, tmp_path / "tui.svg"], check=True)
    assert (tmp_path / "tui.svg").read_text() == (ROOT / "docs/tui.svg").read_text(), "run `make tui-picture`"


@needs_shared
def test_onnx_runtimes_stale_entries_go_in_two_keys(terminal, project):
    before = (SHARED / "ort/filters.jsonc").read_bytes()
    project.registry(include=[{"path": project.write("filters.jsonc", before), "format": "onnxruntime"}])
    for run in "abc":
        project.unskip("--db", "ort.db", "ingest", "--complete", SHARED / f"ort/ort-1.26-{run}.xml.gz")
    terminal.start("--db", "ort.db")
    terminal.press("p", "y")
    terminal.wait_for("Removed 47 entries")
    terminal.press("u", "y")
    terminal.wait_for("undone")
    assert project.read("filters.jsonc").encode() == before


def test_the_bottom_line_says_how_old_the_last_pull_is(terminal):
    project = terminal.project
    project.git("init", "--bare", "runs.git")
    project.write("unskip.yaml", project.read("unskip.yaml") + "remote: git:./runs.git\n")
    terminal.start()
    terminal.wait_for("never pulled")
    project.unskip("pull")
    terminal.wait_for("pulled less than a minute ago")
