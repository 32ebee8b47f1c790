"""What only a remote in PostgreSQL has. test_sharing.py has the rest, and test_selective_pull.py its selection."""
import contextlib
import json
import re
import shlex
import socket
import sqlite3
import subprocess
import tempfile
import urllib.parse

import pytest
from checkout import commit, play
from harness import UNSKIP, entry, json_lines, junit
from postgres import PROGRAMS
from remotes import RICH_RESULTS, PostgresTeam, at_once, contents

HISTORY = ".unskip/history.db"
VIEWS = ["runs", "results", "samples", "result_facets"]
EVERY_TEST = entry(match={"test": "*"})
RULES = {"rules": ["test_(?<op>[a-z]+)_opset(?<opset>[0-9]+)", "_(?<dtype>float16|int8)"]}


@pytest.fixture
def team(tmp_path, postgres):
    return PostgresTeam(tmp_path, postgres.new_database())


def comparable(rows):
    """The servers number their runs differently, and have other types for times, truths and JSON."""
    found = []
    for row in rows:
        row = {**row, "run": 0}
        for key, value in row.items():
            if key in ("tags", "facets") and isinstance(value, str):
                row[key] = json.loads(value)
            elif key == "run_at":
                row[key] = value.replace("T", " ").removesuffix("+00:00")
            elif isinstance(value, (bool, int)):
                row[key] = float(value)
        found.append(json.dumps([list(row), row], sort_keys=True))
    return sorted(found)


def assert_views_are_as_in(project, team):
    with contextlib.closing(sqlite3.connect(project.path / HISTORY)) as database:
        database.row_factory = sqlite3.Row
        for view in VIEWS:
            local = [dict(row) for row in database.execute(f"SELECT * FROM {view}")]
            assert local, view
            assert comparable(team.database.rows(f"SELECT * FROM unskip.{view}")) == comparable(local), view


def test_the_views_show_what_those_of_one_history_do(team):
    ci = team.found(facets=RULES, policy={"labels": ["runner"]})
    derived = {"s::test_abs_opset18_float16_int8": "fail", "s::test_relu_opset9": "pass"}
    ci.ingest(derived, "--tag=config=cuda", "--tag=dtype=bool", "--tag=os=linux", "--lifted", "--push")
    ci.unskip("ingest", "--list", "--push", ci.write("list.txt", "s::a\ns::b\n"))
    # A run that grows, one that is corrected, and one file that comes from two machines.
    ci.ingest(RICH_RESULTS, "--run=night", "--shard=1/3", "--tag=runner=1", "--push")
    ci.ingest({"s::e": "pass", "s::twice": "pass"}, "--run=night", "--shard=2/3", "--tag=runner=2", "--push")
    team.clone().ingest({"s::twice": "fail"}, "--run=night", "--shard=3/3", "--tag=runner=3", "--push")
    other = team.clone()
    for project, flags in [(ci, []), (ci, ["--exit-status=139"]), (other, [])]:
        project.unskip("ingest", "--push", *flags, project.write("r.xml", junit({"s::a": "pass"})))
    team.clone().ingest({"s::a": "skip"}, "--run=night", "--tag=os=mac", "--push")
    assert team.run_count() == 9
    assert_views_are_as_in(team.pulled("--all"), team)
    assert len(team.database.rows("SELECT DISTINCT run FROM unskip.results")) == 5
    assert team.database.rows("SELECT DISTINCT scope FROM unskip.run_scopes") == [{"scope": "top"}]


def test_the_views_follow_the_rules_of_the_last_push(team):
    ci = team.found()
    query = "SELECT DISTINCT op FROM unskip.results"
    ci.ingest({"s::test_abs_opset18": "pass"}, "--push")
    assert team.database.rows(query) == [{"op": None}]
    ci.registry(remote=team.remote, facets=RULES)
    ci.ingest({"s::test_abs_opset18": "pass"}, "--push")
    assert team.database.rows(query) == [{"op": "abs"}]
    assert team.clone().json("pull", "--all")["results"] == 2


def test_names_that_are_not_utf8_survive(team):
    ci = team.found(EVERY_TEST)
    ci.ingest({"s::one": "fail", "s::two": "pass"})
    # No reader of today stores such names, but histories may have them.
    with contextlib.closing(sqlite3.connect(ci.path / HISTORY)) as database, database:
        database.execute("UPDATE test SET name = CAST(x'61ff' AS TEXT) WHERE name = 'one'")
        database.execute(
            "UPDATE test SET name = CAST(x'61fe' AS TEXT), address = CAST(x'c0' AS TEXT) WHERE name = 'two'"
        )
    ci.unskip("push")
    with contextlib.closing(sqlite3.connect(team.pulled().path / HISTORY)) as database:
        stored = database.execute("SELECT hex(name), hex(address) FROM test ORDER BY 1").fetchall()
    assert stored == [("61FE", "C0"), ("61FF", "")]
    shown = team.database.rows("SELECT name, outcome FROM unskip.results ORDER BY 2")
    assert shown == [{"name": "a\ufffd", "outcome": "fail"}, {"name": "a\ufffd", "outcome": "pass"}]


def test_texts_stay_texts(team):
    hostile = '\'); DROP TABLE unskip.test; -- \\. \\N "{,}"'
    ci = team.found(EVERY_TEST)
    result = {"test": f"s::{hostile}", "outcome": "fail", "message": hostile, "facets": {"kind": hostile}}
    ci.ingest(json_lines(result), "--run", hostile, f"--tag=os={hostile}", "--push")
    assert contents(team.pulled()) == contents(ci)


def test_a_run_of_several_blocks_arrives_whole(team):
    ci = team.found(entry(match={"name": "t0"}), entry(match={"name": "t1365"}), entry(match={"name": "t2999"}))
    samples = [{"test": f"s::t{test}", "sample": i, "outcome": "pass"} for test in range(3000) for i in range(2)]
    ci.ingest(json_lines(*samples), "--push")
    laptop = team.clone()
    assert laptop.json("pull")["results"] == 9
    assert laptop.json("pull", "--all")["results"] == 9000
    assert laptop.unskip("export", "--samples").stdout == ci.unskip("export", "--samples").stdout


@pytest.mark.unsanitized
def test_registries_that_push_the_same_new_tests_at_once_lose_none(team):
    founder = team.found(EVERY_TEST)
    commit(founder, "more", **{"sub/unskip.yaml": founder.read("unskip.yaml")})
    founder.git("push")
    clones = [team.clone() for _ in range(8)]
    for number, clone in enumerate(clones):
        tests = [f"s::t{test}" for test in range(100 * number, 100 * number + 1000)]
        flags = ["--registry=sub/unskip.yaml"] if number % 4 == 0 else []
        clone.ingest(dict.fromkeys(tests[:: 1 if number % 2 else -1], "pass"), *flags)
        clone.path /= "sub" if flags else "."
    at_once(clones, "push")
    laptop = team.clone()
    assert [laptop.json("pull", "-C", folder)["results"] for folder in (".", "sub")] == [6000, 2000]
    assert team.database.sql("SELECT count(*) FROM unskip.test") == str(1600 + 1400)


def test_a_pull_from_an_empty_database_makes_nothing(team):
    assert team.found().json("pull")["added"] == 0
    assert team.database.sql("SELECT count(*) FROM pg_namespace WHERE nspname = 'unskip'") == "0"


def test_a_pull_with_nothing_new_is_one_statement(team):
    team.found().ingest({"s::a": "pass", "s::other": "pass"}, "--push")
    laptop = team.pulled()
    team.database.sql(f"ALTER DATABASE {team.database.name} SET log_statement = 'all'")
    before = len(team.database.server.log.read_text())
    assert laptop.json("pull")["unpulled_tests"] == 1
    assert len(re.findall(r"LOG: +(statement|execute)", team.database.server.log.read_text()[before:])) == 1


def test_the_roles_of_the_manual_can_do_their_part_and_no_more(team):
    database = team.database
    writer, reader, board = (f"{database.name}_{role}" for role in ("ci", "developer", "dashboard"))
    database.sql(
        f"""CREATE ROLE {writer} LOGIN; CREATE ROLE {reader} LOGIN; CREATE ROLE {board} LOGIN;
        CREATE SCHEMA unskip AUTHORIZATION {writer};
        GRANT USAGE ON SCHEMA unskip TO {reader}, {board};
        ALTER DEFAULT PRIVILEGES FOR ROLE {writer} IN SCHEMA unskip GRANT SELECT ON TABLES TO {reader};"""
    )
    ci = team.found()
    play(ci, "p", "--push", "--remote", database.url(writer))
    laptop = team.pulled("--remote", database.url(reader))
    assert contents(laptop) == contents(ci)
    play(laptop, "p")
    assert "permission denied" in laptop.refusal("push", "--remote", database.url(reader))
    database.sql(f"GRANT SELECT ON unskip.runs, unskip.results TO {board}")
    assert database.rows("SELECT test FROM unskip.results", board) == [{"test": "s::a"}]
    assert "permission denied" in laptop.refusal("pull", "--remote", database.url(board))


@pytest.mark.parametrize("change", ["SELECT", "ALTER TABLE unskip.parcel RENAME TO package"])
def test_a_newer_database_is_refused_untouched(team, change):
    ci = team.found()
    play(ci, "p", "--push")
    play(ci, "p")
    team.database.sql(f"INSERT INTO unskip.migration VALUES (99); {change}")
    for command in ("push", "pull"):
        assert "version 99, from a newer unskip" in ci.refusal(command)
    assert team.database.sql("SELECT count(*) FROM unskip.runs") == "1"


def test_a_database_that_cannot_hold_any_text_is_refused(tmp_path, postgres):
    team = PostgresTeam(tmp_path, postgres.new_database("ENCODING 'LATIN1' TEMPLATE template0"))
    ci = team.found()
    play(ci, "p")
    assert "the encoding LATIN1, and unskip needs UTF8" in ci.refusal("push")


DAMAGES = {
    "UPDATE unskip.parcel SET header = '{}' WHERE id = 1": "'run.json' is garbled",
    "UPDATE unskip.parcel SET entries = 'x' WHERE id = 1": "'entries' is not what was pushed",
    "UPDATE unskip.parcel SET outline = outline || 'x' WHERE id = 1": "list of tests is not what was pushed",
    "UPDATE unskip.parcel SET name = 'it''s' WHERE id = 1": "no run such a name",
    "UPDATE unskip.parcel SET header = textsend(repeat(' ', 33 << 20)) WHERE id = 1": "past the limit of 32 MiB",
    "UPDATE unskip.test SET name = 'other' WHERE name = 'b'": "one of its tests is missing or damaged",
    "DELETE FROM unskip.block WHERE parcel = 1": "it has 0 results, and 8 were pushed",
    "DELETE FROM unskip.failure WHERE parcel = 1": "its results are garbled",
    "UPDATE unskip.facet_set SET json = '[' WHERE parcel = 1": "its facets are garbled",
    "UPDATE unskip.block SET tests[1] = -5 WHERE parcel = 1": "its results are garbled",
    "UPDATE unskip.block SET tests[2] = 2000000000 WHERE parcel = 1": "its results are garbled",
    "UPDATE unskip.block SET states[1] = 7 WHERE parcel = 1": "its results are garbled",
    "UPDATE unskip.block SET states[2] = 2 WHERE parcel = 1": "its results are not what was pushed",
    "UPDATE unskip.block SET times = times[1:3] WHERE parcel = 1": "its results are garbled",
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_run_does_not_block_the_good_ones(team, damage):
    ci = team.found(entry(match={"suite": "s"}))
    ci.ingest(RICH_RESULTS.replace('"xpass"', '"skip"'), "--push")
    play(ci, "p", "--push")
    team.database.sql(damage)
    flags = ["--db=laptop.db", *(["--all"] if "states[2]" in damage else [])]
    done = ci.unskip("pull", *flags, code=1)
    assert DAMAGES[damage] in done.stderr and "Pulled 1 run" in done.stdout
    (advice,) = re.findall(r"`psql (.*)` deletes it", done.stderr)
    subprocess.run([PROGRAMS / "psql", "-X", "-U", "admin", *shlex.split(advice)], check=True, capture_output=True)
    assert ci.json("pull", *flags)["unread"] == []
    assert team.database.sql("SELECT count(*) FROM unskip.failure") == "0"


@pytest.mark.sanitized_once
@pytest.mark.parametrize("command", ["push", "pull"])
@pytest.mark.parametrize("fault", ["restart", "kill"])
def test_a_fault_in_the_middle_loses_nothing_and_counts_nothing_twice(team, command, fault):
    server = team.database.server
    ci = team.found(EVERY_TEST)
    play(ci, "f", "--push")
    ci.ingest(RICH_RESULTS, *(["--push"] if command == "pull" else []))
    actor = ci if command == "push" else team.clone()
    with team.database.locked("unskip.failure"):
        process = subprocess.Popen([UNSKIP, command], cwd=actor.path, stderr=subprocess.PIPE, text=True)
        team.database.await_waiter()
        if fault == "restart":
            server.crash()
            server.start()
        else:
            process.kill()
        said = process.communicate()[1]
    if fault == "restart":
        assert process.returncode == 2 and "server closed the connection" in said
    assert team.run_count() == (1 if command == "push" else 2)
    actor.unskip(command)
    assert contents(actor) == contents(team.pulled()) == contents(ci)


def test_a_password_comes_from_the_environment_and_is_never_shown(team, monkeypatch):
    database = team.database
    database.sql("DROP ROLE IF EXISTS guarded; CREATE ROLE guarded SUPERUSER LOGIN PASSWORD 'hunter2'")
    ci = team.found()
    play(ci, "p")
    assert "no password supplied" in ci.refusal("push", "--remote", database.url("guarded"))
    for url in (database.url("guarded:hunter3"), database.url("guarded") + "&password=hunter3"):
        said = ci.refusal("push", "--remote", url)
        assert "password authentication failed" in said and "hunter" not in said
    assert "hunter" not in ci.unskip("pull", "--remote", database.url("guarded:hunter2")).stdout
    monkeypatch.setenv("PGPASSWORD", "hunter2")
    assert ci.json("push", "--remote", database.url("guarded"))["pushed"] == 1
    monkeypatch.delenv("PGPASSWORD")
    ci.unskip("pull", "--db=other.db", "--remote", database.url("guarded:hunter2"))
    assert b"hunter" not in (ci.path / "other.db").read_bytes()


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:hun%zzter2@/db?host={folder}",
        "postgresql://me:hun@ter2@/db?host={folder}",
        "postgresql://me:hun/ter2@/db?host={folder}",
        "postgresql://me:hun?ter2@/db?host={folder}",
        "postgresql://{quoted}:hunter2/db",
        "postgresql://me:hunter2@[/db?host={folder}",
        "postgresql:///db?host={folder}&password=hun&ter2",
        "postgresql:///db?host={folder}&pasword=hunter2",
        "postgresql:/me:hunter2@/db?host={folder}",
    ],
)
def test_a_malformed_url_shows_no_piece_of_its_password(project, url):
    url = url.format(folder=project.path, quoted=urllib.parse.quote(str(project.path), safe=""))
    said = project.refusal("pull", "--remote", url)
    assert "malformed" in said or "bad remote" in said
    assert "hun" not in said and "ter2" not in said


@pytest.mark.parametrize("is_listening, cause", [(False, "No such file or directory"), (True, "timeout expired")])
def test_a_server_that_does_not_answer_leaves_the_run_stored(project, monkeypatch, is_listening, cause):
    monkeypatch.setenv("PGCONNECT_TIMEOUT", "2")
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as silent:
        if is_listening:
            silent.bind(f"{folder}/.s.PGSQL.5432")
            silent.listen()
        url = f"postgresql:///db?host={folder}"
        said = project.refusal("ingest", "--push", "--remote", url, project.write("r.xml", junit({"s::a": "pass"})))
    assert cause in said and "the results are stored here" in said


def test_libpq_is_loaded_only_for_postgresql(team, monkeypatch):
    ci = team.found()
    ci.write("libraries/libpq.so.5", "")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(ci.path / "libraries"))
    play(ci, "p")
    ci.unskip("status")
    assert "client library cannot be loaded" in ci.refusal("push")
