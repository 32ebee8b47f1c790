"""Killed, or out of disk, at the Nth call that writes, for every N."""
import contextlib
import itertools
import os
import resource
import shutil
import signal
import sqlite3
import subprocess

import lifts
import pytest
import yaml
from harness import FIXTURES, ROOT, UNSKIP, case, entry, junit

pytestmark = pytest.mark.unsanitized

HISTORY = ".unskip/history.db"
JOURNAL = HISTORY + "-journal"  # SQLite ignores an unfinished one, and the next write removes it
LASTING = [".unskip/journal/lock", ".unskip/journal/lifts"]
INGEST = ["ingest", "--at", "2026-02-01", "new.xml"]
LISTS = ["unskip.yaml", "more/list.yaml"]


def files_of(project):
    files = {str(p.relative_to(project.path)): p.read_bytes() for p in project.path.rglob("*") if p.is_file()}
    return {name: content for name, content in files.items() if name not in LASTING}


def copy_with_links(source, target):
    subprocess.run(["cp", "-a", source, target], check=True)


def interruptions(project, shim, fault, command, program=UNSKIP, **more):
    """Runs the command from the same start with the fault at each call in turn, and yields how it ended."""
    start, mark = project.path.with_name("start"), project.path.with_name("struck")
    for at in itertools.count(1):
        shutil.rmtree(project.path)
        copy_with_links(start, project.path)
        environment = {"LD_PRELOAD": str(shim), "FAULT": fault, "FAULT_AT": str(at), "FAULT_MARK": str(mark), **more}
        environment["ASAN_OPTIONS"] = os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
        done = subprocess.run(
            [program, *command], cwd=project.path, env={**os.environ, **environment}, capture_output=True, text=True
        )
        if not mark.exists():
            assert done.returncode == 0 and at > 5, done.stderr
            return
        mark.unlink()
        assert done.returncode in {"kill": [-signal.SIGKILL], "term": [-signal.SIGTERM]}.get(fault, [0, 2]), done.stderr
        if done.returncode == 2:
            assert "full" in done.stderr or "No space left" in done.stderr, done.stderr
        yield done


def keep_start(project):
    copy_with_links(project.path, project.path.with_name("start"))


def history_of(project):
    # The program goes first, so that it is the one to meet what the fault left.
    results = project.unskip("export", "--format", "jsonl").stdout
    if not (project.path / HISTORY).exists():
        return results, 0
    with contextlib.closing(sqlite3.connect(project.path / HISTORY)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return results, database.execute("PRAGMA user_version").fetchone()[0]


def first_ingest(project):
    return INGEST


def later_ingest(project):
    project.ingest({"s::a": "fail"})
    return INGEST


def merge(project):
    for name in ("one", "two"):
        project.ingest({f"s::{name}": "fail"}, "--db", f"{name}.db")
    project.ingest({"s::a": "fail"})
    return ["merge", "one.db", "two.db"]


def gc(project):
    for run in range(3):
        project.ingest([case("s::a", "fail", f"{run} " * 1000)])
    return ["gc", "--keep", "1"]


def migration(project):
    project.write(".unskip/.gitignore", "*\n")
    with contextlib.closing(sqlite3.connect(project.path / HISTORY)) as database:
        for script in (ROOT / "schema/001-history.sql", FIXTURES / "format-1-rows.sql"):
            database.executescript("PRAGMA synchronous = OFF;" + script.read_text())
    assert "boom 2" in project.unskip("export").stdout
    return INGEST


@pytest.mark.parametrize("fault", ["kill", "full"])
@pytest.mark.parametrize("prepare", [first_ingest, later_ingest, merge, gc, migration])
def test_the_history_is_the_old_or_the_new(project, shim, prepare, fault):
    project.write("new.xml", junit({"s::a": "pass", "s::b": "fail"}))
    command = prepare(project)
    keep_start(project)
    old_files, old = files_of(project), history_of(project)
    project.unskip(*command)
    new_names, new = set(files_of(project)), history_of(project)
    assert old != new
    for done in interruptions(project, shim, fault, command):
        left = files_of(project)
        assert set(left) - {JOURNAL} <= new_names
        if left == old_files and done.returncode:
            continue
        assert history_of(project) in {0: [new], 2: [old]}.get(done.returncode, [old, new]), done.stderr
        project.unskip(*command)
        assert history_of(project) == new and set(files_of(project)) - {JOURNAL} == new_names


def prepare_prune(project, file_count):
    def entries(name):
        return [entry(match={"name": name}), entry(match={"name": name + "_failing"})]

    project.registry(*entries("a"), policy={"min_passes": 1}, include=["more/*"])
    project.write(LISTS[1], yaml.safe_dump(entries("b")))
    project.ingest({"a": "pass", "b": "pass" if file_count == 2 else "fail", "a_failing": "fail", "b_failing": "fail"})
    keep_start(project)
    old = files_of(project)
    project.unskip("prune", "--write")
    new = files_of(project)
    assert sum(old[name] != new[name] for name in old) == file_count
    return old, new


@pytest.mark.parametrize("more", [{}, {"FAULT_NO_TMPFILE": "1"}], ids=["nameless", "named"])
@pytest.mark.parametrize("fault", ["term", "once", "full"])
@pytest.mark.parametrize("file_count", [1, 2])
def test_an_edit_changes_every_file_or_none(project, shim, file_count, fault, more):
    old, new = prepare_prune(project, file_count)
    for done in interruptions(project, shim, fault, ["prune", "--write"], **more):
        assert files_of(project) in {0: [new], 2: [old]}.get(done.returncode, [old, new]), done.stderr


@pytest.mark.parametrize("more", [{}, {"FAULT_NO_TMPFILE": "1"}], ids=["nameless", "named"])
@pytest.mark.parametrize("file_count", [1, 2])
def test_after_a_killed_edit_the_next_command_leaves_every_file_changed_or_none(project, shim, file_count, more):
    old, new = prepare_prune(project, file_count)
    undone = 0
    for _ in interruptions(project, shim, "kill", ["prune", "--write"], **more):
        left = files_of(project)
        assert all(left[name] in (old[name], new[name]) for name in old)
        said = project.unskip("runs").stderr
        now = files_of(project)
        assert now in (old, new)
        assert ("put back" in said) == any(left[name] != now[name] for name in LISTS)
        undone += "put back" in said
    assert bool(undone) == (file_count == 2)


@pytest.mark.parametrize("more", [{}, {"FAULT_NO_TMPFILE": "1"}], ids=["nameless", "named"])
@pytest.mark.parametrize("fault", ["kill", "full"])
def test_a_folder_loses_its_files_and_gains_its_placeholder_all_at_once(project, shim, fault, more):
    project.write("expected/a", "")
    project.write("expected/b", "why\n")
    project.registry(policy={"min_passes": 1}, include=[{"path": "expected", "format": "folder"}])
    project.ingest({"a": "pass", "b": "pass"})
    keep_start(project)
    old = files_of(project)
    project.unskip("prune", "--write")
    new = files_of(project)
    assert set(old) ^ set(new) == {"expected/a", "expected/b", "expected/.gitkeep"}
    for done in interruptions(project, shim, fault, ["prune", "--write"], **more):
        project.unskip("runs")
        assert files_of(project) in {0: [new], 2: [old]}.get(done.returncode, [old, new]), done.stderr


def prepare_lift(project):
    """Gives the files as they are, and the probe's words."""
    lifts.add_list(project)
    project.write("more/linked.txt", "b\r\n")
    os.link(project.path / "more/linked.txt", project.path / "twin.txt")
    (project.path / lifts.LIST).chmod(0o440)
    command = ["refuse", lifts.LIST, lifts.LIFTED, "more/linked.txt", "", "--"]
    project.write(".unskip/.gitignore", "*\n")
    return files_of(project), command


def assert_is_put_back(project, old):
    assert files_of(project) == old
    assert (project.path / lifts.LIST).stat().st_mode & 0o777 == 0o440


@pytest.mark.parametrize("more", [{}, {"FAULT_NO_TMPFILE": "1"}], ids=["nameless", "named"])
@pytest.mark.parametrize("fault", ["kill", "once", "full"])
def test_after_an_interrupted_lift_the_next_command_puts_every_file_back(project, shim, fault, more):
    old, command = prepare_lift(project)
    keep_start(project)
    recovered = 0
    for done in interruptions(project, shim, fault, command, lifts.PROBE, **more):
        is_lifted = any(files_of(project)[name] != old[name] for name in old)
        assert not is_lifted or fault == "kill" or done.returncode == 2
        assert ("put back" in project.unskip("runs").stderr) == is_lifted
        assert_is_put_back(project, old)
        assert fault != "kill" or (project.path / "twin.txt").samefile(project.path / "more/linked.txt")
        recovered += is_lifted
    assert recovered


@pytest.mark.parametrize("fault", ["kill", "full"])
def test_after_an_interrupted_lift_the_next_command_brings_deleted_files_back(project, shim, fault):
    project.write(".unskip/.gitignore", "*\n")
    empty, told = project.write("expected/a", ""), project.write("expected/b", "why\n")
    old = files_of(project)
    keep_start(project)
    recovered = 0
    for _ in interruptions(project, shim, fault, ["refuse", empty, "DELETE", told, "DELETE", "--"], lifts.PROBE):
        recovered += "put back" in project.unskip("runs").stderr
        assert files_of(project) == old
    assert recovered or fault == "full"


@pytest.mark.parametrize("fault", ["kill", "once", "full"])
@pytest.mark.parametrize("is_edited", [False, True])
def test_putting_back_can_itself_be_interrupted(project, shim, fault, is_edited):
    old, command = prepare_lift(project)
    lifts.kill_while_lifted(project, *command[1:-1])
    if is_edited:
        project.write("more/linked.txt", "mine\n")
    keep_start(project)
    for _ in interruptions(project, shim, fault, ["runs"]):
        said = project.unskip("runs").stderr
        if is_edited:
            assert (project.read(lifts.LIST), project.read("more/linked.txt")) == (lifts.REAL, "mine\n")
            assert project.read(said.split("`rm ")[1].split("`")[0]) == "b\r\n"
        else:
            assert_is_put_back(project, old)


def test_no_room_for_failure_texts_stores_nothing(project):
    project.ingest({"a": "pass"})
    project.write("new.xml", junit([case(f"t{i}", "fail", f"{i} " * 500) for i in range(400)]))
    old = files_of(project)
    done = subprocess.run(
        [UNSKIP, *INGEST],
        cwd=project.path,
        capture_output=True,
        text=True,
        restore_signals=False,  # Python ignores SIGXFSZ, so the write fails instead
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
    )
    assert done.returncode == 2 and "cannot use a temporary file" in done.stderr
    assert files_of(project) == old
