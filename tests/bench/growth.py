"""Every command on ten times the input: in tests and entries, in runs, and in the files of a run.

GROWTH_ROWS is a regex that chooses rows by their text.
"""
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import namedtuple
from datetime import timedelta
from functools import cache, partial
from pathlib import Path

import growth_inputs as inputs
import marks
from measure import Job, measure_by_turns
from projects import START, start_checkout

sys.path.append(str(Path(__file__).parents[1] / "cli"))
import onnx_files  # noqa: E402

MOST = 12
TAGS = ["--tag=os=linux", "--tag=torch=2.5"]

# `line` is a shell command, in which `unskip` is the program. `setup` is another, which is not timed. A case
# that has one works on a copy of the project.
Case = namedtuple("Case", "line setup", defaults=[None])
# `build` fills a folder for a size.
Series = namedtuple("Series", "unit size build cases")


def writing(line, setup="true"):
    return Case(line, setup)


def hour(number):
    return START + timedelta(hours=number + 1)


def store_runs(workshop, folder, tests, runs):
    """Also writes one more run as new.xml, and its tests as tests.txt."""
    start_checkout(folder)
    for run in range(runs):
        file = inputs.write_junit(folder / "new.xml", range(tests), hour(run), run)
        workshop.run(folder, "ingest", "--complete", "--lifted", f"--run=night-{run}", *TAGS, file)
    inputs.write_junit(folder / "new.xml", range(tests), hour(runs), runs)
    (folder / "tests.txt").write_text("".join(f"{test}\n" for test in inputs.ids(tests)))


def build_entries(kinds, workshop, folder, tests):
    inputs.write_registry(folder, entries=inputs.entries_of(kinds, tests))
    store_runs(workshop, folder, tests, runs=3)


def build_wide_entry(values, workshop, folder, tests):
    inputs.write_registry(folder, entries=[{"expect": "xfail", "match": {"test": values(tests)}, "reason": "a bug"}])
    store_runs(workshop, folder, tests, runs=3)


def build_list(list_format, workshop, folder, tests):
    inputs.write_registry(folder)
    include = inputs.LISTS[list_format](folder, tests)
    inputs.write_registry(folder, include=[include], add_into=include["path"])
    store_runs(workshop, folder, tests, runs=3)


def build_runs(workshop, folder, runs):
    inputs.write_registry(folder, entries=inputs.entries_of(inputs.ENTRY_KINDS, 100))
    store_runs(workshop, folder, 100, runs)


def build_files(workshop, folder, files):
    """The files of the run are in `first`, and as many more for it in `second`."""
    inputs.write_registry(folder, entries=inputs.entries_of(inputs.ENTRY_KINDS, 100))
    start_checkout(folder)
    for half, name in enumerate(["first", "second"]):
        (folder.parent / name).mkdir()
        for file in range(half * files, (half + 1) * files):
            path = inputs.write_junit(folder.parent / name / f"{file}.xml", [2 * file, 2 * file + 1], hour(0))
            path.write_text(re.sub(' timestamp="[^"]*"', "", path.read_text()))
    workshop.run(folder, "ingest", "--run=night", "../first")


def build_marks(workshop, folder, files):
    shutil.copytree(marks.generated_project(workshop, files), folder, dirs_exist_ok=True)


def build_marked_file(workshop, folder, tests):
    source = "".join(f"@pytest.mark.xfail(reason='a bug')\ndef test_{n}():\n    pass\n\n\n" for n in range(tests))
    (folder / "tests").mkdir()
    (folder / "tests/test_all.py").write_text(f"import pytest\n\n\n{source}")
    marks.write_registry(folder, "tests", "pytest")
    start_checkout(folder)


def build_cases(workshop, folder, cases):
    for number in range(cases):
        (folder / f"cases/test_{number}").mkdir(parents=True)
        (folder / f"cases/test_{number}/model.onnx").write_bytes(onnx_files.model())
        (folder / f"cases/test_{number}/test_data_set_0").mkdir()
    (folder / "unskip.yaml").write_text("version: 1\nverify: {runner: reference, cases: cases, subject: onnxruntime}\n")


def build_tensors(workshop, folder, elements):
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': ({elements},), }}".ljust(117) + "\n"
    for name, element in {"expected": b"\0\0\x80\x3f", "actual": b"\0\0\0\x40"}.items():
        (folder / f"{name}.npy").write_bytes(b"\x93NUMPY\1\0\x76\0" + header.encode() + element * elements)


NEW_REMOTE = "git init -q --bare runs.git"
PUSH = "unskip push --remote=git:$PWD/runs.git"
TAGGED = " ".join(TAGS)
LIST_TESTS = f"rm -r .unskip && unskip ingest --list --complete {TAGGED} tests.txt"

ON_ANY_HISTORY = [
    Case("unskip status"),
    Case("unskip check"),
    Case("unskip runs"),
    Case("unskip matrix"),
    Case("unskip report --format=html"),
    Case("unskip export"),
    Case("unskip hook run"),
    Case('echo Q | TERM=xterm script -qec "unskip tui" /dev/null'),
    writing("unskip gc --keep=1"),
    writing("unskip merge other.db", "mv .unskip/history.db other.db"),
    writing("unskip merge same.db", "cp .unskip/history.db same.db"),
    writing(PUSH, NEW_REMOTE),
    writing("unskip pull --remote=git:$PWD/runs.git", f"{NEW_REMOTE} && {PUSH} && rm -r .unskip"),
    writing("unskip gc --keep=1 --push --remote=git:$PWD/runs.git", f"{NEW_REMOTE} && {PUSH}"),
]
ON_RUNS = [
    *ON_ANY_HISTORY,
    writing(f"unskip ingest --run=last {TAGGED} new.xml"),
    Case(f"unskip explain {inputs.make_test(2).id}"),
    Case("unskip diff 1 2"),
    Case("unskip prune --narrow --demote"),
    Case("unskip lint"),
]
ON_ENTRIES = [
    *ON_RUNS,
    Case("unskip status --all --format=json"),
    Case("unskip status --format=sarif"),
    Case("unskip status --all --where dtype=int8"),
    Case(f"unskip check --all {TAGGED} new.xml"),
    Case("unskip report"),
    Case("unskip read new.xml"),
    Case("unskip match <tests.txt"),
    Case("unskip prune --accept"),
    Case("unskip add --reason=new"),
    writing("unskip prune --write"),
]
ON_LISTS = [Case("unskip status"), Case("unskip prune --narrow"), Case("unskip add --reason=new"), Case("unskip lint")]
ON_LINES = [
    *ON_LISTS,
    Case("unskip import lines skips.txt"),
    writing("unskip init skips.txt", "rm -r unskip.yaml .unskip"),
]
RUNNING_TESTS = [
    writing(f"unskip verify {TAGGED}", LIST_TESTS),
    writing(f"unskip sweep {TAGGED}", LIST_TESTS),
    writing(f"unskip prune --confirm {TAGGED}"),
]
ON_WIDE_ENTRIES = [Case(f"unskip {command}") for command in ["status", "check", "prune --narrow", "prune --accept"]]
ON_FILES = [
    *ON_ANY_HISTORY,
    writing("unskip ingest ../first", "rm -r .unskip"),
    writing("unskip ingest --run=night ../first"),
    writing("unskip ingest --run=night ../second"),
    writing("unskip merge more.db", "unskip --db=more.db ingest --run=night ../second"),
]
ON_MARKS = [
    writing("unskip status", "rm -f .unskip/scans"),
    Case("unskip lint"),
    Case("unskip import pytest tests/test_all.py"),
    Case("unskip prune --force $(cat ids.txt)", "unskip status --all --format=json | python3 ../../ids.py >ids.txt"),
]
PRINT_IDS = "import json, sys; print(*[entry['id'] for entry in json.load(sys.stdin)['entries']])"

SERIES = {
    "entries of every kind": Series("tests", 4_000, partial(build_entries, inputs.ENTRY_KINDS), ON_ENTRIES),
    "dead entries on a property": Series(
        "tests", 4_000, partial(build_entries, [inputs.DEAD_ON_PROPERTY]), ON_LISTS[:3]
    ),
    **{
        f"a `{name}` list": Series("tests", 4_000, partial(build_list, name), ON_LINES if name == "lines" else ON_LISTS)
        for name in inputs.LISTS
    },
    "one entry for all": Series("tests", 2_000, partial(build_wide_entry, lambda tests: "*"), ON_WIDE_ENTRIES),
    "one entry that names all": Series("tests", 2_000, partial(build_wide_entry, inputs.ids), ON_WIDE_ENTRIES),
    "tests that are run": Series("tests", 2_000, partial(build_list, "lines"), RUNNING_TESTS),
    "runs": Series("runs", 60, build_runs, ON_RUNS),
    "files of a run": Series("files", 1_000, build_files, ON_FILES),
    "marks in one file": Series("marks", 500, build_marked_file, ON_MARKS),
    "files with marks": Series(
        "files", 100, build_marks, [*ON_MARKS[:2], writing("unskip init", "rm -r unskip.yaml .unskip")]
    ),
    "ONNX cases": Series("cases", 500, build_cases, [Case("unskip catalog cases"), Case("unskip reference --dry-run")]),
    "tensors": Series("elements", 500_000, build_tensors, [Case("unskip compare expected.npy actual.npy")]),
}


@cache
def project(workshop, name, size):
    folder = workshop.folder / "growth" / f"{re.sub('[^a-z]+', '-', name)}-{size}" / "project"
    folder.mkdir(parents=True)
    (folder.parents[1] / "ids.py").write_text(PRINT_IDS)
    SERIES[name].build(workshop, folder, size)
    return folder


def make_job(workshop, folder, case):
    def shell(line):
        return ["sh", "-c", re.sub(r"(?<!\.)\bunskip ", shlex.quote(str(workshop.program)) + " ", line)]

    if not case.setup:
        return Job(shell(case.line), folder)
    copy = folder.with_name("copy")

    def prepare():
        shutil.rmtree(copy, ignore_errors=True)
        subprocess.run(["cp", "-a", folder, copy], check=True)
        subprocess.run(shell(case.setup), cwd=copy, check=True, capture_output=True)

    return Job(shell(case.line), copy, prepare)


def short_line(case):
    return re.sub(r'^echo .*?"|" /dev/null|unskip | --(remote|tag)=\S+| tests\.\S+::\S+', "", case.line)


def measure_growth(workshop, row):
    for name, series in SERIES.items():
        for case in series.cases:
            work = f"`{short_line(case)}`, {name}: {10 * series.size:,} {series.unit}"
            if not re.search(os.environ.get("GROWTH_ROWS", ""), work):
                continue
            folders = [project(workshop, name, size) for size in [10 * series.size, series.size]]
            large, small = measure_by_turns([make_job(workshop, folder, case) for folder in folders])
            row(work, large.seconds, "a tenth", small.seconds, MOST)
            row("its memory", large.megabytes, "a tenth", small.megabytes, MOST, "MB")
