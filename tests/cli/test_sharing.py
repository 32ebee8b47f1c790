"""push and pull, as they must work on every kind of remote."""
import contextlib
import itertools
import json
import os
import shutil
import sqlite3
import subprocess
import sys

import pytest
from checkout import commit, dated, play, verdict, why
from harness import UNSKIP, Project, case, entry, json_lines, junit
from remotes import RICH_RESULTS, PostgresTeam, Team, at_once, contents

HISTORY = ".unskip/history.db"
SECRET = "hunter2"


@pytest.fixture(params=["git", "postgres"])
def team(request, tmp_path):
    if request.param == "postgres":
        return PostgresTeam(tmp_path, request.getfixturevalue("postgres").new_database())
    return Team(tmp_path)


def test_a_run_arrives_as_it_was_stored(team):
    ci = team.found(entry(match={"test": "*"}))
    ci.ingest(RICH_RESULTS, "--complete", "--lifted", "--run=night", "--tag=config=cuda", "--tag=os=linux")
    ci.write("code", "changed")
    ci.ingest({"s::a": "fail"})
    ci.unskip("ingest", "--list", ci.write("list.txt", "s::a\ns::b\n"))
    assert ci.json("push")["pushed"] == 3
    laptop = team.clone()
    assert laptop.json("pull")["added"] == 3
    assert contents(laptop) == contents(ci)


def test_a_run_that_no_pull_would_take_is_not_pushed(team):
    ci = team.found()
    ci.ingest(json_lines({"test": "s::a", "outcome": "pass", "facets": {"k": list(map(str, range(10_001)))}}))
    assert "run 1 is not pushed: a result's facets are past the limit" in ci.unskip("push", code=1).stderr
    assert team.run_count() == 0


def test_nothing_travels_twice(team):
    ci = team.found()
    play(ci, "pp", "--push")
    laptop = team.pulled()
    for project in (ci, laptop):
        assert [project.json("push")[key] for key in ("pushed", "known")] == [0, 2]
        assert [project.json("pull")[key] for key in ("added", "extended", "known")] == [0, 0, 0]
    assert team.run_count() == 2


def test_one_file_from_two_machines_is_one_pass(team):
    team.found(policy={"min_passes": 2})
    for _ in range(2):
        clone = team.clone()
        clone.unskip("ingest", "--push", clone.write("r.xml", junit({"s::a": "pass"})))
    laptop = team.clone()
    pulled = laptop.json("pull")
    assert (pulled["added"], pulled["known"]) == (1, 1)
    assert len(laptop.json("runs")["runs"]) == 1
    assert verdict(laptop) == "passing"


def test_runs_of_two_commits_that_share_a_cached_file_stay_apart(team):
    founder = team.found(policy={"min_passes": 1})
    for hour, outcome in enumerate([None, "pass", "fail"], start=1):
        commit(founder, f"change {hour}")
        founder.git("push")
        job = team.clone()
        files = [dated(job, "new.xml", {"s::a": outcome} if outcome else {"s::b": "pass"}, hour)]
        if outcome != "pass":
            files.append(dated(job, "cached.xml", {"s::c": "pass"}, 0))
        job.unskip("ingest", "--push", *files)
    laptop = team.pulled("--all")
    assert (verdict(laptop), len(laptop.json("runs")["runs"])) == ("needed", 3)
    assert laptop.json("push")["pushed"] == 0
    before = contents(laptop)
    laptop.unskip("merge", job.path / HISTORY)
    assert contents(laptop) == before


@pytest.mark.parametrize("pulls_first", [False, True])
def test_an_undated_failure_that_comes_again_on_another_machine_counts_again(team, pulls_first):
    founder = team.found(policy={"min_passes": 1})
    registry = founder.read("unskip.yaml")
    remote = ["--remote", f"git:{team.origin}" if team.remote == "git" else team.remote]
    for number, outcome in enumerate(["fail", "pass", "fail"]):
        job = Project(team.folder / f"no-checkout-{number}")
        job.write("unskip.yaml", registry)
        job.unskip("ingest", job.write("r.xml", junit({"s::a": outcome})))
        for command in ["pull", "push"] if pulls_first else ["push"]:
            job.unskip(command, *remote)
    laptop = team.pulled()
    assert verdict(laptop) == "needed"
    assert laptop.json("push")["pushed"] == 0


def test_the_files_of_two_runs_make_neither_complete(team):
    ci = team.found(entry(match={"name": "gone"}))
    other = team.clone()
    for project in (ci, other):
        for name in "abcd":
            dated(project, f"{name}.xml", {f"s::{name}": "pass"}, 1)
    ci.unskip("ingest", "--push", "a.xml", "b.xml")
    ci.unskip("ingest", "--push", "c.xml", "d.xml")
    other.unskip("ingest", "--push", "--complete", "a.xml", "c.xml")
    assert verdict(team.pulled()) == "untested"


@pytest.mark.unsanitized
def test_sixteen_push_at_once_and_a_seventeenth_judges_as_one_history(team):
    names = ["fixed", "broken", "regressed", "flaky", "only_cpu", "gone"]
    single = team.found(*(entry(match={"name": name}) for name in names))
    clones = [team.clone() for _ in range(16)]
    for number, clone in enumerate(clones):
        config = "cuda" if number % 2 else "cpu"
        passes = [True, False, number < 15, number % 3 == 0, config == "cpu"]
        cases = {f"s::{name}": "pass" if passed else "fail" for name, passed in zip(names, passes)}
        single.runs_made = clone.runs_made
        for project in (clone, single):
            project.ingest(cases, "--complete", f"--tag=config={config}")
    at_once(clones, "push")
    last = team.clone()
    assert last.json("pull")["added"] == 16
    assert last.entries() == single.entries()
    assert {"removable", "needed", "dead"} <= set(last.verdicts())


def test_ci_records_passes_a_laptop_pulls_and_its_hook_names_the_stale_entry(team):
    founder = team.found(entry(id="softmax-overflow"))
    laptop = team.clone()
    laptop.unskip("hook", "install")
    laptop.git("add", laptop.write("notes", "1"))
    assert "`unskip pull` fetches the team's" in laptop.git_process("commit", "-m", "before").stderr

    commit(founder, "fix")
    founder.git("push")
    for _ in range(3):
        play(team.clone("--depth=1"), "p", "--push")

    laptop.unskip("pull")
    assert verdict(laptop) == "untested", "the laptop lacks the fix"
    laptop.git("pull", "--rebase")
    laptop.git("add", laptop.write("notes", "2"))
    said = laptop.git_process("commit", "-m", "after").stderr
    assert "1 entry is stale" in said and "softmax-overflow" in said
    assert "pulled less than a minute ago" in said


def test_status_and_the_hook_say_how_old_the_pull_is(team):
    project = team.found()
    play(project, "f")
    assert "; never pulled" in project.unskip("status").stdout
    assert project.json("status")["pulled_at"] is None
    project.unskip("pull")
    assert "unskip pull" not in project.unskip("status").stdout
    assert project.unskip("hook", "run").stdout == ""
    with contextlib.closing(sqlite3.connect(project.path / HISTORY)) as database, database:
        database.execute("UPDATE setting SET value = value - 3 * 86400000000 WHERE name = 'pulled_at'")
    shown = project.unskip("status").stdout
    assert "; pulled 3 days ago" in shown and "unskip pull" in shown
    assert "pulled 3 days ago; `unskip pull`" in project.unskip("hook", "run").stdout


def test_shards_join_and_only_all_of_them_make_an_entry_dead(team):
    team.found(entry(match={"name": "gone"}))
    laptop = team.clone()
    for shard in (2, 3, 1):
        assert laptop.verdicts() == ["untested"]
        team.clone().ingest({f"s::t{shard}": "pass"}, "--run=night", f"--shard={shard}/3", "--complete", "--push")
        laptop.unskip("pull")
    assert laptop.verdicts() == ["dead"]
    assert laptop.json("push")["pushed"] == 0
    assert contents(team.pulled()) == contents(laptop)


def test_a_run_that_grew_after_its_push_doubles_no_sample(team):
    ci = team.found(entry(match={"test": "*"}))
    ci.ingest(RICH_RESULTS, "--run=night", "--shard=1/2", "--push")
    early = team.pulled()
    ci.ingest({"s::e": "pass"}, "--run=night", "--shard=2/2", "--push")
    early.unskip("pull")
    assert contents(early) == contents(team.pulled()) == contents(ci)


@pytest.mark.parametrize("flag", ["--complete", "--lifted", "--exit-status=139"])
def test_a_correction_follows_the_run(team, flag):
    ci = team.found(policy={"min_passes": 1})
    ci.unskip("ingest", "--push", ci.write("r.xml", junit({"s::a": "pass"})))
    early = team.pulled()
    before = contents(ci)
    assert "pushed 1 run" in ci.unskip("ingest", "--push", flag, "r.xml").stderr
    early.unskip("pull")
    assert contents(early) == contents(team.pulled()) == contents(ci) != before
    assert early.verdicts() == ci.verdicts()


def test_a_crash_that_is_reported_with_the_next_shard_voids_the_passes(team):
    ci = team.found(policy={"min_passes": 1})
    first_shard = ["ingest", "--run=night", "--shard=1/2", ci.write("r.xml", junit({"s::a": "pass"}))]
    ci.unskip(*first_shard, "--push")
    ci.unskip(*first_shard, "--exit-status=139")
    ci.ingest({"s::b": "pass"}, "--run=night", "--shard=2/2", "--push")
    assert verdict(team.pulled()) == verdict(ci) == "untested"


@pytest.mark.parametrize("policy, kept", [("all", "message text"), ("messages", "message"), ("none", "")])
def test_the_policy_keeps_failures_back(team, policy, kept):
    ci = team.found(entry(fails_with=f"text {SECRET}"), policy={"push_failures": policy})
    failure = {"test": "s::a", "outcome": "fail", "message": f"message {SECRET}", "text": f"text {SECRET}"}
    ci.ingest(json_lines(failure), "--push")
    laptop = team.pulled()
    stored = (laptop.path / HISTORY).read_bytes()
    assert [word for word in ("message", "text") if f"{word} {SECRET}".encode() in stored] == kept.split()
    assert verdict(laptop) == "needed"
    assert laptop.json("check")["findings"] == []


def test_the_policy_keeps_back_why_a_run_is_broken_or_partial(team):
    ci = team.found(policy={"push_failures": "none"})
    ci.ingest(json_lines({"test": "s::a", "outcome": "pass"}, {"broken": SECRET}, {"partial": SECRET}), "--push")
    assert (ci.path / HISTORY).read_bytes().count(SECRET.encode()) == 2
    assert SECRET.encode() not in (team.pulled().path / HISTORY).read_bytes()


def github_event(name, head):
    repository = head and {"full_name": head}
    body = {"workflow_run": {"head_repository": repository}, "pull_request": {"head": {"repo": repository}}}
    return {"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": "event.json"}, {**body, "repository": {"full_name": "a/b"}}


@pytest.mark.sanitized_once
@pytest.mark.parametrize(
    "job, is_fork",
    [
        (github_event("pull_request", "stranger/b"), True),
        (github_event("pull_request_target", "stranger/b"), True),
        (github_event("pull_request", None), True),
        (github_event("workflow_run", "stranger/b"), True),
        (({"GITHUB_EVENT_NAME": "pull_request"}, {}), True),
        (({"CI_MERGE_REQUEST_SOURCE_PROJECT_ID": "8", "CI_MERGE_REQUEST_PROJECT_ID": "7"}, {}), True),
        (github_event("pull_request", "a/b"), False),
        (github_event("push", None), False),
        (({"CI_MERGE_REQUEST_SOURCE_PROJECT_ID": "7", "CI_MERGE_REQUEST_PROJECT_ID": "7"}, {}), False),
    ],
)
def test_a_forks_results_are_not_pushed(team, monkeypatch, job, is_fork):
    ci = team.found()
    variables, event = job
    ci.write("event.json", json.dumps(event))
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert ("fork's pull request" in play(ci, "p", "--push").stderr) == is_fork
    assert team.run_count() == (0 if is_fork else 1)


def test_gc_trims_the_remote_and_no_push_brings_the_runs_back(team):
    ci = team.found(entry(), entry(match={"name": "b"}), entry(match={"name": "gone"}))
    ci.ingest({"s::a": "fail", "s::b": "fail", "s::other": "pass"})
    ci.ingest({"s::other": "pass"}, times=3)
    commit(ci, "fix")
    ci.git("push")
    ci.ingest({"s::a": "pass", "s::b": "fail", "s::other": "pass"}, "--complete", times=3)
    ci.unskip("push")
    janitor = team.clone()
    planned = janitor.json("gc", "--push", "--keep=2", "--dry-run")["remote"]
    assert team.run_count() == 7
    assert janitor.json("gc", "--push", "--keep=2")["remote"] == planned
    assert (planned["runs_removed"], planned["runs_trimmed"], team.run_count()) == (3, 2, 4)
    assert janitor.json("runs")["runs"] == []
    assert ci.json("push")["pushed"] == 0
    whole = contents(ci)
    ci.unskip("pull")
    assert contents(ci) == whole
    assert team.pulled().verdicts() == ci.verdicts() == ["removable", "needed", "dead"]
    assert janitor.json("gc", "--push", "--keep=2")["remote"]["results_removed"] == 0


def test_gc_drops_no_whole_run_for_a_file_that_a_trimmed_one_has_too(team):
    founder = team.found(entry(match={"name": "gone"}))
    for hour, flags in enumerate([["--complete"], ["new.xml"], ["new.xml"]], start=1):
        commit(founder, f"change {hour}")
        founder.git("push")
        job = team.clone()
        dated(job, "new.xml", {"s::b": "pass"}, hour)
        job.unskip("ingest", "--push", *flags, dated(job, "cached.xml", {"s::c": "pass"}, hour // 3))
    assert job.json("gc", "--push", "--keep=1")["remote"]["runs_removed"] == 1
    assert (team.run_count(), verdict(team.pulled())) == (2, "dead")


def test_gc_trims_the_remote_only_by_the_teams_code(team):
    ci = team.found()
    commit(ci, "more")
    ci.git("push")
    ci.ingest({"s::other": "fail"}, "--push", times=2)
    gc = ["gc", "--push", "--keep=1"]
    assert "git fetch --unshallow" in team.clone("--depth=1").refusal(*gc)
    janitor = team.clone()
    janitor.write("code", "edited")
    assert "uncommitted changes" in janitor.refusal(*gc)
    janitor.git("commit", "-am", "not pushed")
    assert "default branch" in janitor.refusal(*gc)
    assert team.run_count() == 2
    janitor.git("switch", "--detach", "origin/main")
    janitor.unskip(*gc)
    assert team.run_count() == 1


@pytest.mark.unsanitized
@pytest.mark.parametrize("command", ["push", "pull"])
def test_a_kill_at_any_write_loses_nothing_and_counts_nothing_twice(team, shim, command):
    ci = team.found(entry(match={"test": "*"}))
    for shard in (1, 2):
        ci.ingest(RICH_RESULTS.replace("s::", f"s{shard}::"), "--run=night", f"--shard={shard}/2", "--push")
    play(ci, "f")
    start = (ci.path / HISTORY).read_bytes()
    expected = ci.unskip("export", "--samples").stdout
    ci.unskip("push")
    mark = team.folder / "struck"
    # A step that grows still strikes each stage, and keeps the test short.
    for at in itertools.accumulate(itertools.count(1)):
        shutil.rmtree(ci.path / ".unskip")
        if command == "push":
            ci.write(HISTORY, start)
            team.wipe()
        fault = {"LD_PRELOAD": str(shim), "FAULT": "kill", "FAULT_AT": str(at), "FAULT_MARK": str(mark)}
        environment = {**os.environ, **fault, "TMPDIR": str(team.folder)}
        subprocess.run([UNSKIP, command], cwd=ci.path, env=environment, capture_output=True)
        team.clear_stale_locks()
        ci.unskip(command)
        ci.unskip("pull", "--db", f"{at}.db")
        assert ci.unskip("export", "--samples").stdout == expected
        assert ci.unskip("export", "--samples", "--db", f"{at}.db").stdout == expected
        if not mark.exists():
            break
        mark.unlink()
    assert at > 10


def test_a_wiped_remote_gets_the_runs_again(team):
    ci = team.found()
    play(ci, "pp", "--push")
    team.wipe()
    assert ci.json("push")["pushed"] == 2


def test_two_registries_of_one_repository_share_no_runs(team):
    ci = team.found()
    commit(ci, "more", **{"sub/unskip.yaml": ci.read("unskip.yaml")})
    ci.git("push")
    ci.ingest({"other::t": "pass"}, "--registry=sub/unskip.yaml", "--complete", "--push")
    laptop = team.clone()
    assert laptop.json("pull")["added"] == 0
    assert laptop.json("pull", "-C", "sub")["added"] == 1


def test_a_pass_from_a_fast_clock_does_not_outrank_a_later_failure(team):
    ci = team.found(policy={"min_passes": 1})
    play(ci, "p")
    with contextlib.closing(sqlite3.connect(ci.path / HISTORY)) as database, database:
        database.execute("UPDATE run SET stored_at = stored_at + 86400000000")
        database.execute("UPDATE run SET at = stored_at, last_at = stored_at")
    ci.unskip("push")
    laptop = team.pulled()
    laptop.unskip("ingest", laptop.write("r.xml", junit([case("s::a", "fail")])))
    assert verdict(laptop) in ("needed", "flaky")


MARKED_TESTS = "import pytest\n" + "".join(
    f'\n\n@pytest.mark.skip(reason="bug")\ndef test_{name}():\n    assert {name != "bad"}\n'
    for name in ["one", "two", "three", "bad"]
)


@pytest.mark.unsanitized
def test_a_sharded_sweep_joins_through_the_remote_without_a_registry(team):
    founder = team.found()
    founder.git("rm", "unskip.yaml")
    founder.git("add", founder.write("test_ops.py", MARKED_TESTS), founder.write(".gitignore", "__pycache__\n"))
    founder.git("commit", "-m", "tests")
    founder.git("push")
    command = ["--", sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]
    for shard in (1, 2):
        team.clone().unskip("sweep", f"--shard={shard}/2", "--push", "--remote", team.remote, *command)
    joiner = team.pulled("--remote", team.remote)
    joined = joiner.unskip("sweep", "--write", *command)
    assert "round" not in joined.stderr.lower()
    assert joiner.read("test_ops.py").count("mark.skip") == 1
    assert subprocess.run(command[1:], cwd=joiner.path, capture_output=True).returncode == 0


BASE_CLASS = """import pytest
class TestBase:
    works = True
    @pytest.mark.skip(reason="bug")
    def test_it(self): assert self.works
"""
SUBCLASS = "import test_a\nclass TestChild(test_a.TestBase):\n    works = False\n"


@pytest.mark.unsanitized
@pytest.mark.parametrize("swept", ["older code", "another branch"])
def test_a_pulled_sweep_of_other_code_does_not_show_all_the_tests_of_a_mark(team, swept):
    pytest_command = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider"]
    laptop = team.found()
    laptop.registry(
        remote=team.remote,
        include=[{"path": "*.py", "format": "pytest"}],
        verify={"runner": "pytest", "command": pytest_command},
    )
    commit(laptop, "base", **{"test_a.py": BASE_CLASS})
    laptop.git("push")
    teammate = team.clone()
    if swept == "another branch":
        teammate.unskip("verify", "--push")
        teammate.git("switch", "-c", "topic")
        commit(teammate, "topic")
        teammate.git("push", "origin", "topic")
        shutil.rmtree(teammate.path / ".unskip")
    commit(laptop, "subclass", **{"test_b.py": SUBCLASS})
    subprocess.run([*pytest_command, "--junitxml=r.xml"], cwd=laptop.path, capture_output=True)
    laptop.unskip("ingest", "r.xml")
    teammate.unskip("verify", "--push")
    laptop.git("fetch")
    laptop.unskip("pull")
    assert verdict(laptop) == "passing" and "TestChild::test_it is new" in why(laptop)
    laptop.unskip("verify")
    assert verdict(laptop) == "partial"
