"""The hook under real `git commit`, and an entry's age."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, UNSKIP, Project, entry

STALE = entry(id="fixed", match={"name": "a"})
NEEDED = entry(id="broken", match={"op": ["scatter_reduce", "Split"]})
FACETS = {"rules": [r"^test_(?<op>\w+)$"]}


def commit(project, *flags, passes=True):
    """Gives what the hook said."""
    count = project.git("rev-list", "--all", "--count")
    try:
        done = project.git_process("commit", "-q", "--allow-empty", "-m", "change", *flags)
    except subprocess.CalledProcessError as blocked:
        done = blocked
    assert (project.git("rev-list", "--all", "--count") != count) == passes, done.stderr
    return done.stderr


def start(project, *entries, flags=(), **settings):
    project.git("init")
    project.registry(*entries, facets=FACETS, **settings)
    project.git("add", ".")
    commit(project)
    project.ingest({"a": "pass", "test_scatter_reduce": "fail", "test_Split": "fail"}, times=3)
    project.unskip("hook", "install", *flags)


def test_stale_expired_and_passing_entries_warn(project):
    start(project, STALE, {**NEEDED, "expires": "2020-01-01"}, entry(id="young", match={"name": "b"}))
    project.ingest({"b": "pass"})
    said = commit(project)
    assert all(words in said for words in ["unskip.yaml:6  fixed", "prune --write", "expired", "broken", "young"])
    assert len(said.splitlines()) == 6


def test_strict_blocks_until_the_prune_is_staged(project):
    start(project, STALE, flags=["--strict"])
    commit(project, passes=False)
    project.unskip("prune", "--write")
    commit(project, passes=False)
    assert commit(project, "-a") == ""


def test_passes_count_only_if_the_commit_has_the_changes_that_they_ran_on(project):
    project.write("kernel.c", "broken\n")
    start(project, entry(id="late", match={"name": "b"}))
    project.ingest({"b": "fail"})
    project.write("kernel.c", "mended\n")
    project.ingest({"b": "pass"}, times=3)
    assert commit(project) == ""
    assert "unskip.yaml:6  late" in commit(project, "-a")


@pytest.mark.parametrize("how", ["add", "-a", "unskip.yaml"])
def test_an_invalid_registry_blocks_only_once_it_is_staged(project, how):
    start(project, NEEDED)
    good = project.read("unskip.yaml")
    project.write("unskip.yaml", good + "entires: []\n")
    assert commit(project) == ""
    if how == "add":
        project.git("add", "unskip.yaml")
        project.write("unskip.yaml", good)
    assert "did you mean 'entries'" in commit(project, *[how][: how != "add"], passes=False)


def test_a_registry_that_was_invalid_before_blocks_nothing(project):
    start(project)
    project.write("unskip.yaml", "version: 7\n")
    commit(project, "-a", "--no-verify")
    assert "invalid before" in commit(project)


def test_included_files_are_the_staged_ones(project):
    project.write("lists/old.yaml", "- {id: listed, expect: skip, match: {name: a}, reason: r}\n")
    project.write(".gitignore", "made.yaml\n")
    project.write("made.yaml", "[]")
    start(project, include=["lists/*.yaml", "made.yaml"])
    project.write("lists/scratch.yaml", "{")
    (project.path / "lists/old.yaml").unlink()
    assert "lists/old.yaml:1  listed" in commit(project)
    project.registry(include=[project.write("new.yaml", "[]")])
    assert "new.yaml" in commit(project, "unskip.yaml", passes=False)


def test_two_stars_find_the_staged_files_at_any_depth(project):
    listed = "- {expect: skip, match: {name: a}, reason: r}\n"
    project.write("lists/top.yaml", listed)
    project.write("lists/a/b/committed.yaml", listed)
    project.write("lists/.hidden/broken.yaml", "{")
    start(project, include=["lists/**/*.yaml"])
    project.write("lists/c/d/staged.yaml", "{")
    project.git("add", "lists")
    shutil.rmtree(project.path / "lists")
    assert "lists/c/d/staged.yaml" in commit(project, passes=False)
    project.git("reset", "-q")
    project.write("lists/e/f/untracked.yaml", "{")
    said = commit(project)
    assert "lists/top.yaml:1" in said and "lists/a/b/committed.yaml:1" in said


def test_an_entry_that_the_commit_adds_is_not_judged(project):
    start(project, NEEDED, flags=["--strict"])
    project.registry(NEEDED, entry("skip"), facets=FACETS)
    assert commit(project, "-a") == ""


@pytest.mark.parametrize(
    "path, before, after, speaks",
    [
        ("ops/scatter_reduce.cc", "", "x\n", True),
        ("lower.cc", "", "class ConvertAtenScatterReduceOp;\n", True),
        ("core.py", "def aten_scatter_reduce():\n    a\n    b\n", "def aten_scatter_reduce():\n    a\n    c\n", True),
        ("split.cc", "", "x\n", True),
        ("core.py", "", "def aten_split(x): ...\n", True),
        ("core.py", "", "words = text.split()\nsplit_words(op)\nscatter(reduce)\n", False),
        (
            "core.py",
            "import scatter_reduce\n  x\ndef f():\n  a\n",
            "import scatter_reduce\n  x\ndef f():\n  b\n",
            False,
        ),
        ("NEWS.md", "", "scatter_reduce\n", False),
    ],
)
def test_a_change_to_a_masked_op(project, path, before, after, speaks):
    project.write(path, before)
    start(project, NEEDED)
    project.write(path, after)
    said = commit(project, "-a")
    assert said.endswith("unskip verify broken\n") if speaks else said == ""


@pytest.mark.parametrize(
    "line, speaks",
    [("scatter(x)", True), ("scatter_reduce(x)", False), ("conv2d(x)", True), ("nn.functional.relu", False)],
)
def test_another_op_is_not_taken_for_a_masked_one(project, line, speaks):
    project.write("core.py", "")
    start(project, entry(match={"name": ["test_scatter", "test_nn_functional_conv2d"]}))
    project.ingest({"test_scatter": "fail", "test_nn_functional_conv2d": "fail"})
    project.write("core.py", line)
    assert ("unskip verify" in commit(project, "-a")) == speaks


@pytest.mark.parametrize("trouble", ["no history", "damaged history", "no registry"])
def test_the_commit_goes_through_in_one_line(project, trouble):
    start(project, STALE, flags=["--strict"])
    if trouble == "no history":
        shutil.rmtree(project.path / ".unskip")
    elif trouble == "damaged history":
        project.write(".unskip/history.db", "not a database" * 100)
    else:
        project.git("rm", "unskip.yaml")
    (line,) = commit(project).splitlines()
    assert "not checked" in line


@pytest.mark.parametrize(
    "script", ['[ -e stop ] && exit 1\necho "ran" >&2', '[ -e stop ] && exit 1\necho "ran $(basename "$0")." >&2']
)
def test_an_earlier_hook_is_kept_and_restored(project, script):
    project.git("init")
    project.git("config", "core.hooksPath", "my hooks")
    hook = project.path / project.write("my hooks/pre-commit", f"#!/bin/sh\n{script}\n")
    hook.chmod(0o700)
    start(project, STALE)
    project.unskip("-C", "my hooks", "hook", "install")
    said = commit(project)
    assert said.split("\n")[0] in ("ran", "ran pre-commit.") and said.count("fixed") == 1
    project.write("stop", "")
    commit(project, passes=False)
    project.unskip("-C", "my hooks", "hook", "uninstall")
    assert "not installed" in project.unskip("hook", "uninstall").stdout
    assert (hook.read_text(), os.listdir(hook.parent)) == (f"#!/bin/sh\n{script}\n", ["pre-commit"])


def test_a_linked_worktree_and_a_registry_in_a_folder(project, tmp_path):
    project.git("init")
    os.renames(project.path / "unskip.yaml", project.path / "my tests/unskip.yaml")
    project.git("add", ".")
    commit(project)
    linked = Project(tmp_path / "linked")
    (linked.path / "unskip.yaml").unlink()
    project.git("worktree", "add", linked.path)
    linked.unskip("-C", "my tests", "hook", "install")
    linked.write("my tests/unskip.yaml", "version: 2\n")
    assert "my tests/unskip.yaml:1" in commit(linked, "-a", passes=False)
    assert "no history" in commit(project)


def test_the_pre_commit_framework(project, tmp_path, monkeypatch):
    hooks = Project(tmp_path / "hooks")
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks.path)
    hooks.git("init")
    hooks.git("add", ".")
    commit(hooks)
    settings = f"repos: [{{repo: {hooks.path}, rev: '{hooks.git('rev-parse', 'HEAD')}', hooks: [{{id: unskip}}]}}]\n"
    project.write(".pre-commit-config.yaml", settings)
    start(project, STALE)
    project.unskip("hook", "uninstall")
    monkeypatch.setenv("PATH", f"{Path(UNSKIP).parent}:{os.environ['PATH']}")
    subprocess.run(["pre-commit", "install"], cwd=project.path, check=True, capture_output=True)
    assert "fixed" in commit(project)
    project.write("unskip.yaml", "{")
    assert "bad YAML" in commit(project, "-a", passes=False)


def age(project, name):
    found = project.json("explain", name)["entry"]
    return found["since"], found["commit"]


def test_an_entrys_age(project, tmp_path):
    project.git("init")
    commits = []
    old, new = entry(match={"name": "old"}), entry(match={"name": "new"})
    for day, entries in [("2021-03-04", [old]), ("2022-05-06", [new, old])]:
        project.registry(*entries)
        project.git("add", ".")
        commit(project, f"--date={day}T12:00:00Z")
        commits.append((day, project.git("rev-parse", "HEAD")))
    project.registry(entry(id="fresh"), new, old, entry(id="dated", added="2020-01-02"))
    ids = [item["id"] for item in project.entries()]
    assert [age(project, name) for name in ids] == [(None, None), commits[1], commits[0], ("2020-01-02", None)]
    assert f"in commit {commits[0][1][:10]}" in project.unskip("explain", ids[2]).stdout

    project.git("config", "uploadpack.allowFilter", "true")
    for flag, kind in [("--depth=1", "shallow"), ("--filter=blob:none", "partial")]:
        project.git("clone", flag, f"file://{project.path}", tmp_path / kind)
        assert f"unknown: this is a {kind} clone" in project.unskip("-C", tmp_path / kind, "explain", ids[2]).stdout
