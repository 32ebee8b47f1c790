"""`prune --force` on the marks of pytest and unittest.

MARKED_PACKAGES may name folders of real packages, with `:` between them. Each mark of a copy is then deleted in turn.
The diffs and the refusals are left in `deletions.txt` in the test's folder.
"""
import collections
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from mark_cases import read_cases
from mark_deletion import check_deletion

PACKAGES = [Path(folder) for folder in os.environ.get("MARKED_PACKAGES", "").split(":") if folder]
CASES = read_cases("remove")


def marks_of(project, path):
    project.registry(include=[{"path": path, "format": "pytest"}])
    return project.entries("--all")


def delete_all_that_go(project):
    lines = {name: re.split(r"\r\n|\r|\n", project.read(name)) for name in CASES}
    marks = marks_of(project, "test_*.py")
    going = [mark["id"] for mark in marks if "stays" not in lines[mark["file"]][mark["line"] - 1]]
    project.unskip("prune", "--force", "--write", *going)


@pytest.mark.parametrize(
    "spell",
    [
        pytest.param(lambda text: text, id="plain"),
        pytest.param(lambda text: "\ufeff" + text.replace("\n", "\r\n"), id="windows"),
        pytest.param(lambda text: text.replace("\n", "\r"), id="carriage returns"),
        pytest.param(lambda text: text.replace("    ", "\t").rstrip("\n"), id="tabs and no last line end"),
    ],
)
def test_marks_go_with_their_leftovers_and_nothing_else(project, spell):
    for name, (before, _) in CASES.items():
        project.write(name, spell(before))
    delete_all_that_go(project)
    for name, (_, after) in CASES.items():
        assert project.read(name).splitlines(True) == spell(after).splitlines(True), name


def delete_each(project, name, log):
    """Counts what became of each mark of the file."""
    outcomes = collections.Counter()
    before = project.read(name)
    for mark in marks_of(project, name):
        done = project.unskip("prune", "--force", "--write", mark["id"], code=(0, 1, 2))
        after = project.read(name)
        project.write(name, before)
        diff = subprocess.run(["diff", "-u", project.path / name, "-"], input=after, capture_output=True, text=True)
        outcome, detail = "deleted", ""
        if after == before:
            outcome, detail = "refused", done.stderr.splitlines()[-1]
        else:
            try:
                check_deletion(before, after, mark["line"])
            except (AssertionError, SyntaxError) as fault:
                # Other files may get a name through a package's imports, so those stay.
                is_spared = name.endswith("__init__.py") and "imported but unused" in str(fault)
                outcome, detail = "import spared" if is_spared else "wrong", str(fault)
        outcomes[outcome] += 1
        print(f"== {outcome} {name}:{mark['line']} {detail}", file=log)
        log.writelines(diff.stdout.splitlines(True)[2:])
        log.flush()
    return outcomes


def delete_each_in(project, names):
    with open(project.path / "deletions.txt", "w") as log:
        return sum((delete_each(project, name, log) for name in names), collections.Counter())


def test_each_mark_can_go_alone(project):
    for name, (before, _) in CASES.items():
        project.write(name, before)
    # pyflakes sees neither `noqa` nor a name in a condition that is a string.
    names = set(CASES) - {"test_imports_that_stay.py"}
    assert set(delete_each_in(project, names)) == {"deleted"}, re.findall("== [rw].*", project.read("deletions.txt"))


if PACKAGES:

    @pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.name)
    def test_each_mark_of_a_real_package_can_go_alone(project, package):
        shutil.copytree(package, project.path / package.name, ignore=shutil.ignore_patterns("*.so", "__pycache__"))
        names = sorted({mark["file"] for mark in marks_of(project, f"{package.name}/**/*.py")})
        outcomes = delete_each_in(project, names)
        print(package.name, dict(outcomes))
        assert outcomes["deleted"] and not outcomes["wrong"]


SAMPLE = """\
import sys
import pytest
@pytest.mark.parametrize("x", [pytest.param(1, marks=pytest.mark.xfail)])
def test_a(x):
    if x > 1:
        pytest.skip(sys.version)
    elif x:
        x += 1
    assert x
"""
WITHOUT_SKIP = SAMPLE.replace("pytest.skip(sys.version)", "pass").replace("import sys\n", "")


@pytest.mark.parametrize(
    "after, fault",
    [
        ("import sys\n" + WITHOUT_SKIP, "imported but unused"),
        (WITHOUT_SKIP.replace("if x > 1:\n        pass\n    el", ""), "under other conditions"),
        (WITHOUT_SKIP.replace("    assert x\n", ""), "also gone"),
        (WITHOUT_SKIP.replace(", marks=pytest.mark.xfail", ""), "2 marks are gone"),
        (SAMPLE.replace(", marks=pytest.mark.xfail", ""), "another is gone"),
    ],
)
def test_the_check_notices_a_wrong_deletion(after, fault):
    check_deletion(SAMPLE, WITHOUT_SKIP, 6)
    with pytest.raises(AssertionError, match=fault):
        check_deletion(SAMPLE, after, 6)


def test_one_of_several_alike_marks_can_go(project):
    text = "from compat import skip_if_no\n{}@skip_if_no('b')\n@skip_if_no('c')\ndef test_a(): assert 1\n"
    project.write("test_a.py", text.format("@skip_if_no('a')\n"))
    project.unskip("prune", "--force", "--write", marks_of(project, "test_a.py")[0]["id"])
    assert project.read("test_a.py") == text.format("")


def test_what_other_files_may_use_stays(project):
    common = """\
import pytest
from compat import IS_OLD
old = pytest.mark.xfail(reason="no")
class Common:
{}    def test_a(self, request):
{}        assert self
"""
    project.write("common.py", common.format("    @old\n", "        if IS_OLD: request.applymarker(old)\n"))
    project.write("test_a.py", "from common import Common, IS_OLD, old\n")
    project.unskip("prune", "--force", "--write", *[mark["id"] for mark in marks_of(project, "*.py")])
    assert project.read("common.py") == common.format("", "")
