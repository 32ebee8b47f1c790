"""The README's walk through a project, and the one of docs/adopting.md, run as they are written."""
import os
import re
import subprocess
import sys

import pytest
from harness import ROOT, UNSKIP

pytestmark = pytest.mark.unsanitized

README = (ROOT / "README.md").read_text()
GUIDE = (ROOT / "docs/adopting.md").read_text()
TESTS = """import pytest
from kernels import MISSING

@pytest.mark.parametrize("dtype", ["int8", "int16", "int32"])
def test_max(dtype):
    if dtype in MISSING:
        raise TypeError("no kernel")

def test_min():
    assert "min" not in MISSING
"""
MARKED_TESTS = """
@pytest.mark.skip(reason="wrong indices")
def test_scatter():
    assert "scatter" not in MISSING

@pytest.mark.skip(reason="wrong axis")
def test_gather():
    assert "gather" not in MISSING
"""


def blocks(text, language="sh"):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)


@pytest.fixture
def shell(project, tmp_path, monkeypatch):
    """Runs lines in one shell, in a new pytest project. Each must exit 1 if its comment says so, and else 0."""
    tools = tmp_path / "bin"
    tools.mkdir()
    (tools / "unskip").symlink_to(UNSKIP)
    for name, arguments in [("python3", ""), ("pytest", "-m pytest")]:
        (tools / name).write_text(f'#!/bin/sh\nexec "{sys.executable}" -B {arguments} "$@"\n')
        (tools / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tools}:{os.environ['PATH']}")
    (project.path / "unskip.yaml").unlink()
    project.write("tests/test_ops.py", TESTS)
    project.write("tests/kernels.py", "MISSING = ['int8', 'int16', 'min', 'gather']\n")
    project.git("init")
    project.git("config", "user.name", "unskip")
    project.git("config", "user.email", "unskip@example.org")
    project.git("add", ".")
    project.git("commit", "-m", "Start")
    project.git("clone", "--bare", ".", tmp_path / "origin.git")
    project.git("remote", "add", "origin", tmp_path / "origin.git")

    def run(lines, folder=project.path):
        script = "".join(f"{line}\n[ $? = {int('# exit 1' in line)} ] || exit 9\n" for line in lines.splitlines())
        done = subprocess.run(["sh", "-vc", script], cwd=folder, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def fix_all_but_int8(project):
    project.write("tests/kernels.py", "MISSING = ['int8']\n")
    project.git("commit", "-am", "Add kernels")


def masks(project):
    return [(item["expect"], item["verdict"]) for item in project.entries()]


def check_sharing(project, shell, block):
    """The block pushes from the project and pulls in a clone, which then has the same runs."""
    push, pull = block.splitlines()
    clone = project.path.with_name("clone")
    project.git("push", "origin", "HEAD")
    project.git("clone", project.git("remote", "get-url", "origin"), clone)
    shell(push)
    shell(pull, clone)
    pulled = project.json("runs", "-C", clone)["runs"]
    assert len(pulled) == len(project.json("runs")["runs"]) > 3


def test_in_your_project(project, shell):
    # tests/package runs the blocks that install and build it, and the demo those that show their output.
    _install, _build, adopting, pruning, sharing = blocks(README)
    shell(adopting)
    assert project.verdicts() == ["needed", "needed"]
    fix_all_but_int8(project)
    shown = ""
    for line in pruning.splitlines():
        if " ID " in line:
            line = line.replace("ID", re.search(r"removable +unskip.yaml:\d+ +(\S+)", shown).group(1))
        shown = shell(line)
    (left,) = project.entries()
    assert (left["verdict"], left["passing"], left["failing"]) == ("needed", 0, 1)
    assert project.git("status", "--porcelain", "--untracked-files=no") == ""
    shell("pytest --junitxml=results.xml; unskip check results.xml")
    check_sharing(project, shell, sharing)


def test_the_adoption_guide(project, shell):
    sweep, sweep_and_commit, init, add, gate, accept, prove, prune, hook, sharing = blocks(GUIDE)
    project.write("tests/test_ops.py", TESTS + MARKED_TESTS)
    project.git("commit", "-am", "Skip two tests")

    assert '-@pytest.mark.skip(reason="wrong indices")' in shell(sweep)
    assert project.read("tests/test_ops.py") == TESTS + MARKED_TESTS
    shell(sweep_and_commit)
    assert re.findall(r'reason="(.*)"', project.git("show", "HEAD:tests/test_ops.py")) == ["wrong axis"]

    assert "Next:\n  unskip sweep " in shell(init)
    shell(add + gate)
    assert sorted(expect for expect, _ in masks(project)) == ["skip", "xfail", "xfail"]

    fix_all_but_int8(project)
    shell(accept)
    assert sorted(expect for expect, _ in masks(project)) == ["skip", "xfail"]

    shell(prove)
    assert sorted(masks(project)) == [("skip", "removable"), ("xfail", "needed")]
    shell(prune + hook + gate)
    assert masks(project) == [("xfail", "needed")]
    assert "unskip" in project.read(".git/hooks/pre-commit")
    check_sharing(project, shell, sharing)


def test_the_yaml_that_the_guide_shows_is_valid(project):
    project.write("unskip.yaml", "version: 1\n" + "".join(blocks(GUIDE, "yaml")))
    assert [item["covers"] for item in project.entries()] == ["test=tests.test_ops::test_scatter"]


def test_the_manual_table_links_every_page():
    linked = set(re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", README.split("\n## Manual\n")[1], re.M))
    assert {page.name for page in (ROOT / "docs").glob("*.md")} <= linked
