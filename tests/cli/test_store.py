"""The history file."""
import contextlib
import os
import shutil
import json
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import UNSKIP, Project, case, entry, json_lines, junit

HISTORY = ".unskip/history.db"


def sql(path, statement):
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


@pytest.mark.parametrize(
    "statement, message",
    [
        ("PRAGMA user_version = 999", "from a newer unskip"),
        ("PRAGMA application_id = 7", "another program's database"),
    ],
)
def test_a_history_that_is_not_ours_is_refused_untouched(project, statement, message):
    project.ingest({"a": "pass"})
    history = project.path / ".unskip/history.db"
    sql(history, statement)
    before = history.read_bytes()
    assert message in project.refusal("ingest", "run.out") and message in project.refusal("status")
    project.unskip("check", "run.out")
    assert history.read_bytes() == before


def test_a_file_that_is_no_database_is_left_alone(project):
    project.write("notes.db", "these are my notes\n" * 100)
    assert "not an unskip history" in project.refusal(
        "--db", "notes.db", "ingest", project.write("r.xml", junit({"a": "pass"}))
    )
    assert project.read("notes.db") == "these are my notes\n" * 100


def test_an_ingest_is_one_transaction(project):
    project.ingest({"a": "pass"})
    history = project.path / ".unskip/history.db"
    sql(
        history,
        "CREATE TRIGGER fault BEFORE INSERT ON result_block BEGIN SELECT RAISE(FAIL, 'no room'); END",
    )
    before = history.read_bytes()
    assert "no room" in project.refusal(
        "ingest", project.write("r.xml", junit({"a": "fail", "b": "pass", "c": "pass"}))
    )
    assert history.read_bytes() == before


def test_reading_commands_store_nothing(project):
    project.write("r.xml", junit({"a": "pass"}))
    for command in (["status"], ["status", "r.xml"], ["check", "r.xml"]):
        project.unskip(*command)
    assert not (project.path / ".unskip").exists()


def test_the_folder_ignores_itself(project):
    project.git("init")
    project.ingest({"a": "pass"})
    assert ".unskip" not in project.git("status", "--porcelain")


def test_ingests_at_once_all_land_while_readers_go_on(project):
    project.registry(entry(), policy={"min_passes": 16})
    cases = {"a": "pass", **{f"t{i}": "fail" for i in range(99)}}
    files = [project.write(f"r{i}.xml", junit(cases, f'id="{i}"')) for i in range(16)]
    writers = [subprocess.Popen([UNSKIP, "ingest", "--run", name, name], cwd=project.path) for name in files]
    counts = []
    while not counts or any(writer.poll() is None for writer in writers):
        counts.append(project.unskip("export", "--format", "jsonl").stdout.count("\n"))
    assert [writer.wait() for writer in writers] == [0] * 16
    assert counts == sorted(counts) and all(count % 100 == 0 for count in counts)
    assert sql(project.path / HISTORY, "SELECT count(DISTINCT run_name), count(*) FROM results") == [(16, 1600)]
    assert project.verdicts() == ["removable"]
    assert sorted(os.listdir(project.path / ".unskip")) == [".gitignore", "history.db"]


@pytest.mark.parametrize("runs", [0, 1])
def test_readers_do_not_wait_for_a_writer_that_has_yet_to_commit(project, runs):
    project.write(HISTORY, "")
    if runs:
        project.ingest({"a": "pass"})
    with contextlib.closing(sqlite3.connect(project.path / HISTORY)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert len(project.json("runs")["runs"]) == runs


def overwrite(path, start, end):
    content = bytearray(path.read_bytes())
    content[start:end] = b"\xa5" * len(content[start:end])
    path.write_bytes(content)


def drop_tables(path):
    for (name,) in sql(path, "SELECT name FROM sqlite_schema WHERE type = 'table'"):
        sql(path, f"DROP TABLE {name}")


def foreign(script):
    def make(path):
        """Copies the files of an open database, as a program that died would leave them."""
        path.unlink()
        with tempfile.TemporaryDirectory() as folder:
            with contextlib.closing(sqlite3.connect(Path(folder) / path.name)) as database:
                database.executescript(script)
                shutil.copytree(folder, path.parent, dirs_exist_ok=True)

    return make


HARMS = {
    "cut short": (lambda path: os.truncate(path, path.stat().st_size // 2), "is damaged"),
    "cut in the header": (lambda path: os.truncate(path, 50), "is damaged"),
    "bad header": (lambda path: overwrite(path, 0, 100), "not an unskip history"),
    "bad schema": (lambda path: overwrite(path, 100, 4096), "is damaged"),
    "bad pages": (lambda path: overwrite(path, 4096, None), "is damaged"),
    "no tables": (drop_tables, "is damaged"),
    "one byte": (lambda path: path.write_text("x"), "not an unskip history"),
    "folder": (lambda path: (path.unlink(), path.mkdir()), "it is a folder"),
    "pipe": (lambda path: (path.unlink(), os.mkfifo(path)), "not an unskip history"),
    "foreign": (foreign("CREATE TABLE notes (text)"), "another program's"),
    "foreign and empty": (foreign("PRAGMA application_id = 7"), "another program's"),
    "foreign with a log": (foreign("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)"), "another program's"),
}


def history_files(project):
    return {path.name: path.is_file() and path.read_bytes() for path in (project.path / ".unskip").iterdir()}


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_or_foreign_history_is_named_and_left_alone(project, harm):
    project.ingest({"b": "pass"}, "--db", "good.db")
    project.ingest({"a": "pass"}, times=2)
    damage, message = HARMS[harm]
    damage(project.path / HISTORY)
    before = history_files(project)
    for command in ("ingest run.out", "merge good.db", "gc --keep 1", "status", f"--db good.db merge {HISTORY}"):
        refusal = project.refusal(*command.split())
        assert HISTORY in refusal and (message in refusal or "no history file" in refusal), command
    project.unskip("check", "run.out")
    assert history_files(project) == before


def test_damage_to_any_page_is_reported_or_harmless(project):
    project.ingest([case("s::a", "fail", "long " * 2000, op="Add")], times=2)
    history = project.path / HISTORY
    whole, results = history.read_bytes(), project.unskip("export").stdout
    for start in range(4096, len(whole), 4096):
        history.write_bytes(whole)
        overwrite(history, start, start + 4096)
        before = history.read_bytes()
        done = project.unskip("export", code=(0, 2))
        assert "is damaged" in done.stderr if done.returncode else done.stdout.count("\n") == results.count("\n")
        done = project.unskip("ingest", "--run", "new", "run.out", code=(0, 2))
        assert not done.returncode or ("is damaged" in done.stderr and history.read_bytes() == before)


@pytest.fixture
def public_project():
    """In a folder that another user can reach, which pytest's own are not."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        shutil.copy(UNSKIP, folder)
        yield Project(Path(folder) / "project")


def unprivileged(project, *arguments):
    nobody = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
    command = [project.path.with_name("unskip"), *arguments]
    return subprocess.run(command, cwd=project.path, capture_output=True, text=True, **nobody)


@pytest.mark.parametrize(
    "folder_mode, file_mode, message, readable",
    [
        (0o777, 0o444, "the history is read-only", True),
        (0o555, 0o444, "the history is read-only", True),
        (0o555, 0o666, "folder is read-only", True),
        (0o555, None, "folder is read-only", True),
        (0o777, 0o000, "Permission denied", False),
        (0o000, 0o666, "Permission denied", False),
    ],
)
def test_a_history_that_may_not_be_written(public_project, folder_mode, file_mode, message, readable):
    project, history = public_project, public_project.path / HISTORY
    project.ingest({"b": "pass"}, "--db", "good.db")
    project.ingest({"a": "pass"}, times=3)
    if file_mode is None:
        history.unlink()
    before = history_files(project)
    if file_mode is not None:
        history.chmod(file_mode)
    history.parent.chmod(folder_mode)
    for command in ["ingest --run new run.out", "merge good.db"] + ["gc --keep 1"] * (file_mode is not None):
        done = unprivileged(project, *command.split())
        assert done.returncode == 2 and message in done.stderr, (command, done.stderr)
    done = unprivileged(project, "status")
    assert done.returncode == 0 if readable else done.returncode == 2 and message in done.stderr, done.stderr
    assert unprivileged(project, "check", "run.out").returncode == 0
    history.parent.chmod(0o755)
    if file_mode is not None:
        history.chmod(0o644)
    assert history_files(project) == before


def test_results_of_every_width_come_back_from_blocks_and_views(project):
    seconds = [None, 0, 0.000001, 0.5, 128, 2**20] * 100
    lines = [{"test": f"t{index}", "outcome": "pass", "duration": time} for index, time in enumerate(seconds)]
    project.ingest(json_lines(*lines))
    exported = project.unskip("export", "--format=jsonl").stdout.splitlines()
    expected = [(line["test"], line["duration"]) for line in lines]
    assert [(row["test"], row["duration"]) for row in map(json.loads, exported)] == expected
    assert sorted(sql(project.path / ".unskip/history.db", "SELECT test, duration FROM results")) == sorted(expected)


@pytest.mark.parametrize("change", ["states = x'3f32'", "states = x'3737'", "tests = x'3130'", "count = 3"])
def test_a_garbled_block_is_damage(project, change):
    project.registry(entry())
    project.ingest({"a": "pass", "b": "pass"})
    sql(project.path / ".unskip/history.db", f"UPDATE result_block SET {change}")
    assert "damaged" in project.refusal("status")


def passes(names, **more):
    return json_lines(*({"test": name, "outcome": "pass", **more} for name in names))


def stored_tests(project):
    return sql(project.path / HISTORY, "SELECT name, address FROM test ORDER BY id")


def test_a_test_is_stored_once_whatever_the_order(project):
    names = [f"t{number}" for number in range(600)]
    runs = [names[:300], names[450:0:-1], names[::7] + names[::-3], names]
    for run in runs:
        project.ingest(passes(run))
    assert sorted(name for name, _ in stored_tests(project)) == sorted(names)
    for number, run in enumerate(runs, 1):
        stored = sql(project.path / HISTORY, f"SELECT test FROM results WHERE run = {number}")
        assert sorted(name for (name,) in stored) == sorted(set(run))


def test_a_test_keeps_the_last_address_that_it_was_given(project):
    project.ingest(passes("a") + passes("b", address="1") + passes("ab", address="2") + passes("ac"))
    assert stored_tests(project) == [("a", "2"), ("b", "2"), ("c", None)]
    project.ingest(passes("a") + passes("bc", address="3"))
    assert stored_tests(project) == [("a", "2"), ("b", "3"), ("c", "3")]
    project.ingest(passes("cb", address="2"))
    assert stored_tests(project) == [("a", "2"), ("b", "2"), ("c", "2")]


def test_a_test_that_gc_deleted_is_not_taken_for_the_one_that_got_its_number(project):
    project.ingest({"a": "pass", "gone": "pass"}, "--complete")
    project.ingest({"a": "pass"}, "--complete", times=2)
    sql(project.path / HISTORY, "DELETE FROM result_block WHERE run = 1")
    project.unskip("gc", "--keep=1")
    assert stored_tests(project) == [("a", None)]
    project.ingest({"new": "fail"})
    project.ingest({"gone": "skip", "a": "pass"})
    assert stored_tests(project) == [("a", None), ("new", None), ("gone", None)]
    assert sql(project.path / HISTORY, "SELECT test FROM results WHERE outcome = 'skip'") == [("gone",)]


@pytest.mark.parametrize("change", ["keys = x'00'", "id = -1"])
def test_garbled_keys_are_damage(project, change):
    project.ingest({"a": "pass"})
    sql(project.path / HISTORY, f"UPDATE test_key_block SET {change}")
    assert "damaged" in project.refusal("ingest", "--run=new", "run.out")
