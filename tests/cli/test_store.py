"""The history file."""
import contextlib
import sqlite3
import subprocess

import pytest
from harness import UNSKIP, entry, junit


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
        "CREATE TRIGGER fault BEFORE INSERT ON result WHEN new.test = 3 BEGIN SELECT RAISE(FAIL, 'no room'); END",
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


def test_ingests_at_once_all_land(project):
    project.registry(entry(), policy={"min_passes": 16})
    project.write("r.xml", junit({"a": "pass"}))
    writers = [subprocess.Popen([UNSKIP, "ingest", "--run", str(i), "r.xml"], cwd=project.path) for i in range(16)]
    assert [writer.wait() for writer in writers] == [0] * 16
    assert project.verdicts() == ["removable"]
