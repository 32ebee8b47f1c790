"""Generated pytest suites with a list of skips, and the runs of plain pytest that a sweep of them stands for."""
import json
import shutil
import subprocess
import sys
from collections import namedtuple

from measure import Job
from projects import start_checkout

# Without its caches, pytest would spend most of each start on rewriting asserts.
PYTEST = ["env", "--unset=PYTHONDONTWRITEBYTECODE", sys.executable, "-m", "pytest"]
ROUNDS = 3

# The listed tests are spread over the first `listed_files` files. One in three of them still fails.
Suite = namedtuple("Suite", "files tests_a_file listed_files listed_a_file classes_to_import")

SLOW_START = Suite(files=2, tests_a_file=30, listed_files=2, listed_a_file=6, classes_to_import=6_000)
MANY_TESTS = Suite(files=25, tests_a_file=120, listed_files=25, listed_a_file=12, classes_to_import=0)
FEW_FILES_LISTED = MANY_TESTS._replace(listed_files=10, listed_a_file=30)

CONFTEST = """import dataclasses, pathlib, pytest

LIBRARY = [dataclasses.make_dataclass(f"Op{{n}}", ["shape", "dtype"]) for n in range({classes})]

def pytest_collection_modifyitems(items):
    listed = set(pathlib.Path(__file__).with_name("skips.txt").read_text().split())
    for item in items:
        if item.nodeid in listed:
            item.add_marker(pytest.mark.skip(reason="listed"))
"""


def kind_of(suite, file, number):
    if file >= suite.listed_files or number >= suite.listed_a_file:
        return "plain"
    return "fixed" if number % 3 else "broken"


def write_suite(folder, suite):
    """Gives the node ids by kind. A test has its kind in its name, so that -k can choose it."""
    tests = {"plain": [], "fixed": [], "broken": []}
    folder.mkdir()
    for file in range(suite.files):
        source = ""
        for number in range(suite.tests_a_file):
            kind = kind_of(suite, file, number)
            tests[kind].append(f"test_{file}.py::test_{kind}_{number}")
            expected = -1 if kind == "broken" else sum(range(number))
            source += f"def test_{kind}_{number}():\n    assert sum(range({number})) == {expected}\n\n"
        (folder / f"test_{file}.py").write_text(source)
    (folder / "conftest.py").write_text(CONFTEST.format(classes=suite.classes_to_import))
    (folder / ".gitignore").write_text("__pycache__\n")
    write_list(folder, tests["fixed"] + tests["broken"])
    start_checkout(folder)
    return tests


def write_list(folder, tests):
    (folder / "skips.txt").write_text("".join(f"{test}\n" for test in tests))


def check_sweep(job, tests):
    """It also fills Python's caches."""
    done = subprocess.run(job.command, cwd=job.folder, check=True, capture_output=True)
    answer = json.loads(done.stdout)
    if len(answer["edits"]) != len(tests["fixed"]):
        raise SystemExit(f"the sweep in {job.folder} did not free just the fixed tests:\n{done.stderr.decode()}")


def sweep_and_bare_runs(program, folder, suite):
    """The first job is the sweep. The others are its rounds and its trial, on just the files that they need."""
    tests = write_suite(folder, suite)
    files = [f"test_{file}.py" for file in range(suite.listed_files)]

    def start_afresh():
        write_list(folder, tests["fixed"] + tests["broken"])
        shutil.rmtree(folder / ".unskip", ignore_errors=True)

    def bare(listed, *flags):
        return Job([*PYTEST, *files, *flags], folder, lambda: write_list(folder, listed))

    sweep = Job([program, "sweep", "--format=json", "skips.txt", "--", *PYTEST], folder, start_afresh)
    check_sweep(sweep, tests)
    later_rounds = [bare([], "-k", "fixed")] * (ROUNDS - 1)
    return [sweep, bare([], "-k", "fixed or broken"), *later_rounds, bare(tests["broken"])]
