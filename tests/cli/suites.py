"""Small pytest suites that obey a list of their own, and know nothing of unskip."""
import textwrap

from plugin_harness import PYTHON

PYTEST = [PYTHON, "-m", "pytest", "-p", "no:cacheprovider"]

# Each start of pytest adds a line to starts.log, and each test that runs one to ran.log.
CONFTEST = """
import pathlib, pytest

HERE = pathlib.Path(__file__).parent
with open(HERE / "starts.log", "a") as log:
    log.write("start\\n")

def pytest_collection_modifyitems(items):
    listed = [line.split("#")[0].strip() for line in (HERE / "skips.txt").read_text().splitlines()]
    for item in items:
        if {item.name, item.originalname, item.nodeid}.intersection(listed):
            item.add_marker(pytest.mark.skip(reason="listed"))

def pytest_runtest_call(item):
    with open(HERE / "ran.log", "a") as log:
        log.write(item.name + "\\n")
"""


def write_suite(project, tests, skips, conftest=CONFTEST):
    project.write("conftest.py", conftest)
    project.write("test_a.py", "import os, pathlib, sys, time, unittest, pytest\n" + textwrap.dedent(tests))
    project.write("skips.txt", "".join(f"{line}\n" for line in skips))
    project.write(".gitignore", "*.log\n__pycache__\n")


def use_registry(project, *entries, path="skips.txt", format="lines", min_passes=1, command=PYTEST, **verify):
    project.registry(
        *entries,
        include=[{"path": path, "format": format}],
        policy={"min_passes": min_passes},
        verify={"runner": "pytest", "command": command, **verify},
    )


def drop_registry(project):
    (project.path / "unskip.yaml").unlink()


def commit_all(project):
    project.git("init", "-q")
    project.git("config", "user.name", "unskip")
    project.git("config", "user.email", "unskip@example.org")
    project.git("add", "-A")
    project.git("commit", "-qm", "Start")


def logged(project, name):
    """Empties the log."""
    path = project.path / name
    lines = path.read_text().splitlines() if path.exists() else []
    path.unlink(missing_ok=True)
    return lines


def edited_lines(answer):
    return [(edit["action"], edit["line"]) for edit in answer["edits"]]


def refusals(answer):
    return {edit["line"]: edit["why"] for edit in answer["left"]}


def counts(answer):
    return {name: count for name, count in answer["swept"].items() if count}
