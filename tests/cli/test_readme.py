"""The README's walk through a project, and the one of docs/adopting.md, run as they are written."""
import os
import re
import subprocess
import sys

import pytest
from harness import ROOT, UNSKIP

pytestmark = pytest.mark.unsanitized

README = (ROOT / "README.md").read_text()
TESTS = """import pytest
from kernels import MISSING

@pytest.mark.parametrize("dtype", ["int8", "int16", "int32"])
def test_max(dtype):
    if dtype in MISSING:
        raise TypeError("no kernel")

def test_min():
    assert "min" not in MISSING
"""


def blocks(text):
    return [block.splitlines() for block in re.findall(r"^```sh\n(.*?)^```", text, re.S | re.M)]


@pytest.fixture
def shell(project, tmp_path, monkeypatch):
    """Runs a line in a new pytest project. It must exit 1 if its comment says so, and else 0."""
    tools = tmp_path / "bin"
    tools.mkdir()
    (tools / "unskip").symlink_to(UNSKIP)
    for name, arguments in [("python3", ""), ("pytest", "-m pytest")]:
        (tools / name).write_text(f'#!/bin/sh\nexec "{sys.executable}" -B {arguments} "$@"\n')
        (tools / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tools}:{os.environ['PATH']}")
    (project.path / "unskip.yaml").unlink()
    project.write("tests/test_ops.py", TESTS)
    project.write("tests/kernels.py", "MISSING = ['int8', 'int16', 'min']\n")
    project.git("init")
    project.git("config", "user.name", "unskip")
    project.git("config", "user.email", "unskip@example.org")
    project.git("add", ".")
    project.git("commit", "-m", "Start")

    def run(line):
        done = subprocess.run(line, shell=True, cwd=project.path, capture_output=True, text=True, timeout=300)
        assert done.returncode == ("# exit 1" in line), line + "\n" + done.stdout + done.stderr
        return done.stdout

    return run


def fix_all_but_int8(project):
    project.write("tests/kernels.py", "MISSING = ['int8']\n")
    project.git("commit", "-am", "Add kernels")


def test_in_your_project(project, shell):
    adopting, pruning = blocks(README.split("\n## In your project\n")[1].split("\n## ")[0])
    for line in adopting:
        shell(line)
    assert project.verdicts() == ["needed", "needed"]
    fix_all_but_int8(project)
    shown = ""
    for line in pruning:
        if " ID " in line:
            line = line.replace("ID", re.search(r"removable +unskip.yaml:\d+ +(\S+)", shown).group(1))
        shown = shell(line)
    (left,) = project.entries()
    assert (left["verdict"], left["passing"], left["failing"]) == ("needed", 0, 1)
    assert project.git("status", "--porcelain", "--untracked-files=no") == ""
    shell("pytest --junitxml=results.xml; unskip check results.xml")


def test_adopting_from_marks(project, shell):
    page = (ROOT / "docs/adopting.md").read_text()
    fix_all_but_int8(project)
    project.write("tests/test_ops.py", TESTS + "\n@pytest.mark.skip\ndef test_scatter():\n    assert MISSING\n")
    shell("unskip init")
    shell("pytest --junitxml=results.xml; " + re.search(r"`(unskip add .*?)`", page).group(1))
    assert len(project.entries()) == 2
    for block in blocks(page):
        shell("\n".join(["set -e", *block]))
    assert [(item["expect"], item["verdict"]) for item in project.entries()] == [("xfail", "needed")]


def test_the_entry_that_the_guide_shows_is_valid(project):
    entries = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/adopting.md").read_text(), re.S).group(1)
    project.write("unskip.yaml", "version: 1\n" + entries)
    assert [item["covers"] for item in project.entries()] == ["test=tests.test_ops::test_scatter"]


def test_the_manual_table_links_every_page():
    linked = set(re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", README.split("\n## Manual\n")[1], re.M))
    assert {page.name for page in (ROOT / "docs").glob("*.md")} <= linked
