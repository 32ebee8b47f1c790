"""Joining histories, and trimming one."""
import itertools
import random

import pytest
from harness import case, entry, junit


def contents(project, database):
    runs = project.json("runs", "--db", database)["runs"]
    results = project.json_lines("export", "--db", database)
    return [{**run, "number": 0} for run in runs], sorted(str({**result, "run": 0}) for result in results)


def test_shards_merge_in_any_order_and_twice_without_effect(project):
    project.registry(entry(match={"name": "gone"}))
    for shard, cases in enumerate([[case("a", "fail", "one")], [case("b", op="Abs")], [case("c"), case("a")]], 1):
        project.ingest(cases, "--db", f"{shard}.db", "--run", "night", "--shard", f"{shard}/3", "--complete")
    project.ingest({"a": "skip"}, "--db", "3.db")
    seen = []
    for number, order in enumerate(itertools.permutations(["1.db", "2.db", "3.db"])):
        database = f"all-{number}.db"
        project.unskip("merge", "--db", database, *order[:2])
        assert project.verdicts("--db", database) == ["untested"]
        project.unskip("merge", "--db", database, order[2])
        assert project.json("merge", "--db", database, *order, database) == {"added": 0, "extended": 0, "known": 6}
        assert project.verdicts("--db", database) == ["dead"]
        seen.append(contents(project, database))
    assert seen == [seen[0]] * 6
    assert [(run["tests"], run["outcomes"]["fail"]) for run in seen[0][0]] == [(3, 1), (1, 0)]


def test_one_file_in_several_histories_is_one_pass(project):
    project.registry(entry(), policy={"min_passes": 2})
    project.write("a.xml", junit({"a": "pass"}))
    project.write("b.xml", junit({"b": "pass"}))
    project.unskip("ingest", "a.xml")
    project.unskip("--db", "other.db", "ingest", "a.xml", "b.xml")
    project.unskip("merge", "other.db")
    assert project.verdicts() == ["passing"]


def test_a_bad_history_stops_the_whole_merge(project):
    project.ingest({"a": "pass"}, "--db", "good.db")
    assert "none.db: there is no history" in project.refusal("merge", "good.db", "none.db")
    assert "run.out: not an unskip history" in project.refusal("merge", "good.db", "run.out")
    assert project.json("runs")["runs"] == []


def test_gc_removes_old_runs_for_good(project):
    for number in range(6):
        project.ingest([case("a", "fail", f"text {number}"), case("b", "skip")])
    project.unskip("--db", "copy.db", "merge", ".unskip/history.db")
    wanted = {"results_removed": 8, "runs_removed": 4, "runs_trimmed": 0, "runs_left": 2}
    assert project.json("gc", "--keep", "2", "--dry-run") == wanted
    assert project.json("gc", "--keep", "2") == wanted
    project.unskip("merge", "copy.db")
    assert [run["number"] for run in project.json("runs")["runs"]] == [5, 6]
    assert b"text 3" not in (project.path / ".unskip/history.db").read_bytes()


def test_gc_keeps_the_old_failure_of_a_test_that_is_skipped_since(project):
    project.registry(entry("skip", {"name": "a*"}), policy={"min_passes": 1})
    project.ingest({"a1": "fail", "a2": "pass", "b": "pass"}, "--lifted")
    project.ingest({"a1": "skip", "a2": "skip", "b": "pass"}, times=4)
    assert project.json("gc", "--keep", "1") == {
        "results_removed": 10,
        "runs_removed": 3,
        "runs_trimmed": 1,
        "runs_left": 2,
    }
    assert project.verdicts() == ["partial"]


@pytest.mark.parametrize("seed", range(5))
def test_gc_never_changes_a_verdict(project, seed):
    generator = random.Random(seed)
    tests = [f"t{number}" for number in range(12)]
    extras = [{}, {}, {"when": "v < 2"}, {"added": "2026-01-02"}]
    entries = [
        entry(
            generator.choice(["xfail", "skip", "flaky"]),
            {"name": generator.sample(tests, 2)},
            **generator.choice(extras),
        )
        for _ in range(20)
    ]
    project.registry(*entries, entry(match={"name": "t0", "early": "yes"}), entry(match={"name": "gone"}))
    outcomes = dict.fromkeys(tests, "pass")
    for number in range(70):
        outcomes[generator.choice(tests)] = generator.choice(["pass", "pass", "pass", "fail", "skip", None])
        flags = [flag for flag in ("--lifted", "--complete", "--tag=config=cuda") if generator.random() < 0.2]
        flags += [f"--tag=v={1 + number // 20}"] + ["--tag=early=yes"] * (number == seed * 9)
        project.ingest({test: outcome for test, outcome in {**outcomes, "free": "pass"}.items() if outcome}, *flags)
    keys = ("verdict", "passing", "failing", "untested")
    before = [[item[key] for key in keys] for item in project.entries()]
    assert project.json("gc", "--keep", "1")["results_removed"] > 0
    assert [[item[key] for key in keys] for item in project.entries()] == before
