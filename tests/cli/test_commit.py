"""Committing edits, and nothing else that the checkout holds."""
import os
import select
import subprocess
from pathlib import Path

import lifts
import pytest
import repositories
from harness import UNSKIP

PROBE = Path(UNSKIP).with_name("commit-probe")
LIST = "lists/skips.txt"
REAL = "".join(f"test_{letter}\n" for letter in "abcdefghijkl")
PRUNED = REAL.replace("test_f\n", "")


def probe(project, *words, code=0):
    done = subprocess.run([PROBE, *words], cwd=project.path, capture_output=True, text=True, timeout=120)
    assert done.returncode == code, done.stderr
    return done.stderr if code else done.stdout.strip()


def prune(project, name=LIST, message="Prune", code=0):
    return probe(project, "commit", message, name, project.read(name).replace("test_f\n", ""), code=code)


def blob(project, name):
    return subprocess.run(["git", "show", name], cwd=project.path, check=True, capture_output=True).stdout.decode()


def add_hook(project, name, script):
    (project.path / project.write(f".git/hooks/{name}", f"#!/bin/sh\n{script}\n")).chmod(0o755)


def start(project, kind="plain", text=REAL):
    project.write("../.gitconfig", "[user]\nname = Ada\nemail = ada@example.org\n")
    project.write(LIST, text)
    project.write("code", "old\n")
    return repositories.make(project, kind)


@pytest.mark.parametrize("kind", repositories.KINDS)
def test_it_commits_the_edit_as_the_user(project, kind):
    start(project, kind)
    probe(project, "check", LIST)
    assert prune(project) == project.git("rev-parse", "--short", "HEAD")
    assert project.git("show", "--numstat", "--format=%an %s").split() == ["Ada", "Prune", "0", "1", LIST]
    assert project.read(LIST) == PRUNED and project.git("status", "--porcelain") == ""


def test_other_changes_stay_staged_or_unstaged_even_in_the_same_file(project):
    start(project)
    project.git("add", project.write(LIST, "staged\n" + REAL), project.write("new", "staged\n"))
    project.git("add", "-N", project.write("intended", "later\n"))
    project.write(LIST, "staged\n" + REAL + "unstaged\n")
    project.write("code", "unstaged\n")
    status = project.git("status", "--porcelain")
    prune(project)
    assert project.git("show", "--name-only", "--format=") == LIST
    assert blob(project, f"HEAD:{LIST}") == PRUNED
    assert blob(project, f":{LIST}") == "staged\n" + PRUNED
    assert project.read(LIST) == "staged\n" + PRUNED + "unstaged\n"
    assert project.git("status", "--porcelain") == status


@pytest.mark.parametrize("is_staged", [False, True])
def test_an_edit_that_meets_the_users_is_written_and_not_committed(project, is_staged):
    head = start(project).git("rev-parse", "HEAD")
    project.write(LIST, REAL.replace("test_g", "mine"))
    if is_staged:
        project.git("add", LIST)
    staged = blob(project, f":{LIST}")
    said = prune(project, code=2)
    assert f"the edits are written, but not committed: {LIST}: " in said and "lines that you have changed" in said
    assert project.read(LIST) == PRUNED.replace("test_g", "mine")
    assert (project.git("rev-parse", "HEAD"), blob(project, f":{LIST}")) == (head, staged)


def test_the_message_and_the_name_are_data(project):
    name = project.write("-x :(glob)* é\t.txt", REAL)
    message = "--amend $(touch made) `id` %s\n\n# not a comment\n\n\n  'é' \n"
    start(project)
    prune(project, name, message)
    assert blob(project, f"HEAD:{name}") == PRUNED
    assert project.git_process("cat-file", "commit", "HEAD").stdout.split("\n\n", 1)[1] == message
    assert project.git("status", "--porcelain") == ""


def test_hooks_see_only_the_edit_and_can_refuse_it(project):
    head = start(project).git("rev-parse", "HEAD")
    project.git("add", project.write("code", "staged\n"))
    add_hook(project, "pre-commit", "echo no to $(git diff --cached --name-only); exit 1")
    assert prune(project, code=2).endswith(f"refused: no to {LIST}\n")
    assert project.git("rev-parse", "HEAD") == head and project.read(LIST) == PRUNED
    assert project.git("status", "--porcelain").splitlines() == ["M  code", f" M {LIST}"]


def test_a_hook_that_adds_to_the_commit_is_reported(project):
    start(project)
    add_hook(project, "pre-commit", "echo formatted > code; git add code")
    assert "is committed, but a hook or another git command changed what it holds" in prune(project, code=2)


def test_unskips_own_hook_lets_the_edit_through_although_it_was_lifted_before(project):
    start(lifts.add_list(project, LIST))
    project.unskip("hook", "install")
    lifts.lift(project, LIST, PRUNED)
    prune(project)
    assert blob(project, f"HEAD:{LIST}") == PRUNED


def test_a_kill_ends_git_and_leaves_the_edit_staged(project, monkeypatch):
    head = start(project).git("rev-parse", "HEAD")
    project.git("add", project.write("code", "staged\n"))
    monkeypatch.setenv("TMPDIR", str(project.path.parent))
    add_hook(project, "pre-commit", "echo $PPID > ../new; mv ../new ../git; while [ -e ../git ]; do sleep 0.02; done")
    sign = project.path.with_name("git")
    with subprocess.Popen([PROBE, "commit", "Prune", LIST, PRUNED], cwd=project.path) as process:
        lifts.wait_for(sign.exists, process)
        git = os.pidfd_open(int(sign.read_text()))
        process.kill()
    has_ended = select.select([git], [], [], 120)[0]
    os.close(git)
    sign.unlink()
    assert has_ended and project.git("rev-parse", "HEAD") == head
    assert project.git("status", "--porcelain").splitlines() == ["M  code", f"M  {LIST}"]
    project.git("commit", "--no-verify", "-m", "no lock is left")


def test_the_users_signing_applies(project):
    start(project)
    project.git("config", "commit.gpgSign", "true")
    project.git("config", "gpg.program", "false")
    assert "gpg failed to sign" in prune(project, code=2)


@pytest.mark.parametrize("autocrlf, committed", [("true", "\n"), ("false", "\r\n")])
def test_line_ends_stay_as_git_and_the_disk_have_them(project, autocrlf, committed):
    project.write("../.config/git/config", f"[core]\nautocrlf = {autocrlf}\n")
    start(project, text=REAL.replace("\n", "\r\n"))
    probe(project, "commit", "Prune", LIST, PRUNED.replace("\n", "\r\n"))
    assert blob(project, f"HEAD:{LIST}") == PRUNED.replace("\n", committed)
    assert project.git("status", "--porcelain") == ""


def test_a_link_commits_its_target_with_its_mode(project):
    (project.path / "link").symlink_to(LIST)
    start(project)
    (project.path / LIST).chmod(0o755)
    project.git("commit", "-am", "mode")
    prune(project, "link")
    assert blob(project, f"HEAD:{LIST}") == PRUNED and project.git("status", "--porcelain") == ""


def test_no_edit_makes_no_commit(project):
    head = start(project).git("rev-parse", "HEAD")
    assert probe(project, "commit", "Prune") == "" and project.git("rev-parse", "HEAD") == head


def test_the_check_names_what_is_in_the_way(project):
    assert "cannot commit: there is no git checkout" in probe(project, "check", code=2)
    project.git("init")
    assert "no commit yet" in probe(project, "check", code=2)
    start(project)
    probe(project, "check")
    assert "new: it has never been committed" in probe(project, "check", project.write("new", ""), code=2)
    assert "outside the checkout" in probe(project, "check", project.write("../outside", ""), code=2)
    project.git("switch", "-c", "side")
    project.git("commit", "--allow-empty", "-m", "side")
    project.git("switch", "main")
    project.git("merge", "--no-ff", "--no-commit", "side")
    assert "a merge is under way" in probe(project, "check", code=2)
    project.git("merge", "--abort")
    project.write("../.gitconfig", "[user]\nuseConfigOnly = true\n")
    assert "git config user.name" in probe(project, "check", code=2)
