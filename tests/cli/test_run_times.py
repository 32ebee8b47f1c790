"""When a run happened, whether it is a new one, and whether it ran to its end."""
import datetime

import pytest
from checkout import dated, play, verdict, wait, why
from harness import entry, json_lines, junit

PASS = {"s::a": "pass"}
FAIL = {"s::a": "fail"}


@pytest.fixture(autouse=True)
def registry(project):
    project.registry(entry())


def test_proof_grows_old_against_the_history_and_not_the_clock(project):
    project.registry(entry("skip"))
    play(project, "ppp", "--lifted")
    assert verdict(project) == "removable"
    wait(project, 31)
    play(project, "s")
    assert verdict(project) == "passing"
    assert "more than policy.max_age days before" in why(project)
    play(project, "p", "--lifted")
    assert verdict(project) == "removable"


def test_an_old_complete_run_makes_nothing_dead(project):
    project.ingest({"s::b": "pass"}, "--complete")
    assert verdict(project) == "dead"
    wait(project, 31)
    project.ingest({"s::b": "pass"})
    assert "more than 30 days behind" in why(project)


def test_a_leftover_file_makes_no_failure_old(project):
    for hour in (30, 31, 32):
        project.unskip("ingest", dated(project, "r.xml", PASS, hour))
    leftover = dated(project, "old.xml", {"s::z": "pass"}, 1)
    said = project.unskip("ingest", leftover, dated(project, "r.xml", FAIL, 40)).stderr
    assert "old.xml is dated 2026-01-01T01:00:00Z, long before the rest" in said
    assert verdict(project) == "needed"


def test_a_leftover_file_makes_no_pass_new(project):
    project.registry(entry(), policy={"min_passes": 1})
    project.unskip("ingest", dated(project, "r.xml", FAIL, 5))
    project.unskip("ingest", dated(project, "old.xml", PASS, 1), dated(project, "r.xml", {"s::z": "pass"}, 9))
    assert verdict(project) == "needed"


def test_a_run_name_that_is_used_again_makes_no_failure_old(project):
    project.ingest({"s::b": "pass"}, "--run", "nightly")
    play(project, "ppp")
    wait(project, 1)
    assert "give each run a name of its own" in play(project, "f", "--run", "nightly").stderr
    assert verdict(project) == "needed"


def test_passes_from_a_clock_that_is_ahead_answer_no_failure(project):
    now = datetime.datetime.now(datetime.timezone.utc)
    for hours in (1, 2, 3):
        stamp = (now + datetime.timedelta(hours=hours)).isoformat()
        said = project.unskip("ingest", project.write("r.xml", junit(PASS, f'timestamp="{stamp}"'))).stderr
        assert "in the future" in said
    project.unskip("ingest", project.write("r.xml", junit(FAIL, f'timestamp="{now.isoformat()}"')))
    assert verdict(project) == "needed"


@pytest.mark.parametrize("flag, values", [("--run", "xyz"), ("--at", ["2026-02-01", "2026-02-02", "2026-02-03"])])
@pytest.mark.parametrize("stamp", ["", 'timestamp="2026-01-01T00:00:00"'])
def test_the_same_results_add_one_pass(project, flag, values, stamp):
    for value in values:
        project.unskip("ingest", flag, value, project.write(f"{value}.xml", junit(PASS, stamp)))
    assert "passed 1 of the 3 runs in a row that prove it, not counting passes in results that came again" in why(
        project
    )


def test_the_same_results_add_one_pass_in_all_legs_together(project):
    for system in ("linux", "macos", "windows"):
        project.unskip("ingest", "--tag", f"os={system}", dated(project, "r.xml", PASS, 1))
    assert verdict(project) == "passing"


def test_a_stored_file_that_is_given_to_status_adds_nothing(project):
    project.unskip("ingest", dated(project, "first.xml", PASS, 1))
    project.unskip("ingest", "--run", "x", dated(project, "second.xml", PASS, 2))
    assert project.verdicts("second.xml") == ["passing"]
    assert project.verdicts(dated(project, "third.xml", PASS, 3)) == ["removable"]


def test_an_undated_failure_counts_again_after_other_runs(project):
    failure = project.write("failure.jsonl", json_lines({"test": "s::a", "outcome": "fail"}))
    assert [project.json("ingest", failure)["effect"] for _ in range(2)] == ["stored", "unchanged"]
    for seconds in range(3):
        project.unskip("ingest", "-", stdin=json_lines({"test": "s::a", "outcome": "pass", "duration": seconds}))
    assert verdict(project) == "removable"
    assert [project.json("ingest", failure)["effect"] for _ in range(2)] == ["stored", "unchanged"]
    assert verdict(project) == "flaky"


def test_one_file_as_two_shards_is_no_complete_run(project):
    project.ingest({**FAIL, "s::b": "pass"}, "--complete")
    shard = dated(project, "r.xml", {"s::b": "pass"}, 9)
    project.unskip("ingest", "--run", "x", "--complete", "--shard", "1/2", shard)
    said = project.unskip("ingest", "--run", "x", "--complete", "--shard", "2/2", shard).stderr
    assert "shard 2/2 was given the same file as another shard" in said
    assert verdict(project) == "needed"


@pytest.mark.parametrize("has_earlier_run, expected", [(True, "needed"), (False, "untested")])
def test_a_pytest_run_that_may_have_stopped_at_a_failure_ends_no_test(project, has_earlier_run, expected):
    if has_earlier_run:
        project.ingest({"s::x": "pass", "s::y": "pass", **FAIL}, "--complete")
    project.ingest(junit({"s::x": "pass", "s::y": "fail"}, 'name="pytest"'), "--complete", times=2)
    assert verdict(project) == expected
    project.ingest(junit({"s::x": "fail", "s::y": "pass"}, 'name="pytest"'), "--complete")
    assert verdict(project) == "dead"


def test_a_run_that_lost_most_of_its_tests_must_be_confirmed(project):
    project.ingest({**{f"s::t{number}": "pass" for number in range(30)}, **FAIL}, "--complete")
    project.ingest({"s::t0": "pass"}, "--complete")
    assert verdict(project) == "needed"
    project.ingest({"s::t0": "pass"}, "--complete")
    assert verdict(project) == "dead"


def test_old_passes_that_come_again_answer_no_newer_failure(project):
    files = [dated(project, f"{hour}.xml", PASS, hour) for hour in (1, 2, 3)]
    for name in [*files, dated(project, "failure.xml", FAIL, 4)]:
        project.unskip("ingest", name)
    for day, name in enumerate(files, 2):
        project.unskip("ingest", "--at", f"2026-01-0{day}", name)
    assert verdict(project) == "needed"
