"""A pull from PostgreSQL takes only some tests' results. That must never make an entry look stale.

PULL_SEEDS=200 holds 200 random histories against whole pulls of them.
"""
import collections
import json
import os
import random
import sys

import pytest
import team as simulation
from checkout import commit
from harness import Project, case, entry, json_lines, junit
from remotes import RICH_RESULTS, PostgresTeam, contents
from test_report import data_of

pytestmark = pytest.mark.sanitized_once

STALE = {"removable", "dead", "obsolete"}
ADVICE = "`unskip pull` fetches them"
OTHERS = {f"s::other{number}": "pass" for number in range(30)}


@pytest.fixture
def team(tmp_path, postgres):
    return PostgresTeam(tmp_path, postgres.new_database())


def named(*names, **fields):
    return [entry(match={"name": name}, **fields) for name in names]


def pulled_with_older_registry(team):
    """A clone that pulled while its registry had only an entry for `a`."""
    laptop = team.clone()
    laptop.registry(entry(), remote=team.remote)
    laptop.unskip("pull")
    laptop.git("checkout", "unskip.yaml")
    return laptop


def test_only_the_covered_tests_results_move_and_the_run_keeps_its_size(team):
    ci = team.found(*named("a", "gone"))
    ci.ingest({"s::a": "pass", "s::secret": "fail", **OTHERS}, "--complete", "--push", times=3)
    laptop = team.clone()
    pulled = laptop.json("pull")
    assert (pulled["results"], pulled["unpulled_tests"]) == (3, 31)
    assert b"boom" not in (laptop.path / ".unskip/history.db").read_bytes()
    assert laptop.entries() == ci.entries()
    assert laptop.verdicts() == ["removable", "dead"]
    assert laptop.json("runs")["runs"] == [{**run, "partly_pulled": True} for run in ci.json("runs")["runs"]]
    assert "Fetched further results of 3 runs" in laptop.unskip("pull", "--all").stdout
    assert contents(laptop) == contents(ci)


@pytest.mark.parametrize("match, after", [({"name": "b"}, "needed"), ({"suite": "s"}, "partial")])
def test_an_entry_that_comes_to_cover_an_unpulled_test_waits_for_the_next_pull(team, match, after):
    ci = team.found(entry(match=match))
    ci.ingest({"s::a": "pass", "s::b": "fail", "t::c": "pass"}, "--complete", "--push", times=3)
    laptop = pulled_with_older_registry(team)
    (held,) = laptop.entries()
    assert held["verdict"] in ("untested", "passing") and "s::b" in held["why"] and ADVICE in held["why"]
    assert "1 entry cannot be judged" in laptop.unskip("status").stderr
    assert "unskip pull" in laptop.unskip("explain", held["id"]).stdout.splitlines()[-1]
    for flags in ([], ["--narrow"], ["--demote"]):
        assert laptop.unskip("prune", *flags, code=(0, 2)).stdout.count("@@") == 0
    assert ADVICE in laptop.refusal("prune", held["id"])
    pulled = laptop.json("pull")
    assert (pulled["topped_up"], pulled["results"], pulled["unpulled_tests"]) == (3, 3, 1)
    assert laptop.verdicts() == [after]


@pytest.mark.parametrize("outcome, verdict", [("fail", "untested"), ("pass", "dead")])
def test_an_unpulled_test_is_a_near_miss_until_its_results_say_otherwise(team, outcome, verdict):
    team.found(*named("test_add")).ingest({"s::test_add_float": outcome, **OTHERS}, "--complete", "--push")
    laptop = pulled_with_older_registry(team)
    assert "it may mean s::test_add_float" in laptop.entries()[0]["why"]
    assert laptop.json("pull")["results"] == 1
    assert laptop.verdicts() == [verdict]


def test_a_twins_failure_is_pulled_too(team):
    ci = team.found(*named("DISABLED_a"), policy={"min_passes": 1})
    ci.ingest({"s::DISABLED_a": "pass", **OTHERS}, "--push")
    ci.ingest({"s::a": "fail", **OTHERS}, "--push")
    assert team.pulled().verdicts() == ci.verdicts() == ["needed"]


def test_an_entry_about_a_property_takes_every_test_that_its_name_allows(team):
    ci = team.found(entry(match={"suite": "s", "rank": "3"}))
    ci.ingest([case("s::a", "pass", rank=3), case("s::b", "fail", rank=3), case("t::c", rank=3)], "--push", times=3)
    laptop = team.clone()
    assert laptop.json("pull")["results"] == 6
    assert laptop.verdicts() == ["partial"]


def test_a_value_that_only_unpulled_tests_have_may_be_the_one_that_is_meant(team):
    ci = team.found(entry(match={"name": "a", "mode": "Fast"}))
    ci.ingest([case("s::a", mode="slow"), case("s::b", mode="fast")], "--complete", "--push")
    laptop = team.pulled()
    assert "`unskip pull --all`" in laptop.entries()[0]["why"]
    laptop.unskip("pull", "--all")
    assert laptop.entries() == ci.entries()
    assert "another spelling" in ci.entries()[0]["why"]


def test_a_facet_that_only_unpulled_tests_have_is_not_said_to_be_gone(team):
    ci = team.found(entry(match={"name": "a", "mode": "none"}))
    ci.ingest([case("s::a"), case("s::b", mode="fast")], "--complete", "--push")
    laptop = team.pulled()
    assert "`unskip pull --all`" in laptop.entries()[0]["why"]
    laptop.unskip("pull", "--all")
    assert laptop.verdicts() == ["dead"]


@pytest.mark.parametrize("copies", [1, 2])
def test_a_run_that_is_cut_short_is_seen_to_be_even_if_its_shards_overlap(team, copies):
    ci = team.found(*named("gone"))
    ci.ingest(OTHERS, "--complete", "--push")
    commit(ci, "more")
    ci.git("push")
    for shard in range(copies):
        few = dict(list(OTHERS.items())[shard : shard + 10])
        team.clone().ingest(few, "--run=night", f"--shard={shard + 1}/{copies}", "--complete", "--push")
    laptops = [team.pulled(), team.pulled("--all")]
    for laptop in laptops:
        assert [run["tests"] for run in laptop.json("runs")["runs"]] == [30, 9 + copies]
    assert laptops[0].entries() == laptops[1].entries()


def test_a_list_stands_for_no_config_that_has_an_unpulled_test_of_its_own(team):
    ci = team.found(*named("gone"))
    ci.ingest({"s::a": "pass", "s::own": "pass"}, "--tag=config=cuda")
    ci.unskip("ingest", "--list", "--complete", "--push", ci.write("list.txt", "s::a\n"))
    assert team.pulled().verdicts() == ci.verdicts() == ["untested"]


BASE_CLASS = """import pytest


class TestBase:
    @pytest.mark.skip(reason="bug")
    def test_a(self):
        assert True
"""


@pytest.mark.unsanitized
def test_a_new_test_that_may_inherit_a_mark_holds_it_back_although_it_is_unpulled(team):
    runner = {"runner": "pytest", "command": [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]}
    ci = team.found()
    ci.registry(remote=team.remote, include=[{"path": "test_x.py", "format": "pytest"}], verify=runner)
    commit(ci, "tests", **{"test_x.py": BASE_CLASS, ".gitignore": "__pycache__\n"})
    ci.git("push")
    ci.unskip("verify", "--push", code=(0, 1))
    assert team.pulled().verdicts() == ["removable"]
    ci.unskip("ingest", "--push", ci.write("r.xml", junit({"test_y.TestHeir::test_a": "skip"})))
    (mark,) = team.pulled().entries()
    assert mark["verdict"] == "passing" and "test_y.TestHeir::test_a is new" in mark["why"]


def test_commands_that_show_results_say_what_is_left_out(team):
    ci = team.found()
    ci.ingest([case("s::a", op="Abs"), case("s::b", "pass", op="Add")], "--push")
    ci.ingest([case("s::a", op="Abs"), case("s::b", "fail", op="Add")], "--push")
    laptop = team.pulled()
    for command in ("export", "diff 1 2", "matrix --rows op --cols suite", "report", "explain s::b"):
        assert "results of 1 test are left out" in laptop.unskip(*command.split()).stderr, command
    assert "results of 1 test are left out" in str(data_of(laptop)["notes"])
    assert "partly pulled" in laptop.unskip("runs").stdout
    for command in ("check", "add --reason=x"):
        assert "only partly pulled" in laptop.refusal(*command.split())
    laptop.unskip("pull", "--all")
    laptop.unskip("check", code=1)


def test_a_partly_pulled_run_is_never_pushed_or_merged_as_a_whole_one(team):
    ci = team.found(*named("b"))
    ci.ingest({"s::a": "pass", "s::b": "fail"}, "--complete", "--push")
    laptop = pulled_with_older_registry(team)
    assert "only partly pulled" in laptop.unskip("push", "--remote=git", code=1).stderr
    assert team.refs() == []
    other = team.clone()
    other.ingest({"s::first": "pass"})
    other.unskip("merge", laptop.path / ".unskip/history.db")
    assert ADVICE in other.entries()[0]["why"]
    other.unskip("pull")
    assert other.verdicts() == ["needed"]


def test_a_merge_of_whole_shards_fills_a_partly_pulled_run_in(team):
    team.found(*named("b"))
    shards = [team.clone(), team.clone()]
    shards[0].ingest({"s::a": "pass", "s::b": "pass"}, "--run=night", "--shard=1/2", "--push")
    shards[1].ingest({"s::b": "fail", "s::c": "pass"}, "--run=night", "--shard=2/2", "--push")
    laptop = pulled_with_older_registry(team)
    assert "1 extended" in laptop.unskip("merge", shards[0].path / ".unskip/history.db").stdout
    assert ADVICE in laptop.entries()[0]["why"]
    laptop.unskip("merge", shards[1].path / ".unskip/history.db")
    assert contents(laptop) == contents(team.pulled("--all"))


def test_a_git_remote_gives_the_rest_of_a_run_or_is_said_to_lack_it(team):
    ci = team.found(*named("b"))
    ci.ingest({"s::a": "pass", "s::b": "fail"}, "--push")
    laptop = pulled_with_older_registry(team)
    assert "origin does not have the rest" in laptop.unskip("pull", "--remote=git").stderr
    assert laptop.verdicts() == ["untested"]
    ci.unskip("push", "--remote=git")
    laptop.unskip("pull", "--remote=git")
    assert contents(laptop) == contents(ci)


def test_a_sweep_does_not_say_that_an_entry_of_an_unpulled_test_matches_none(team):
    ci = team.found(*named("b"))
    ci.ingest({"s::b": "fail"}, "--push")
    laptop = pulled_with_older_registry(team)
    laptop.registry(*named("b"), verify={"runner": "command", "command": ["true", "{tests}"]})
    laptop.ingest({"s::a": "pass"})
    done = laptop.unskip("sweep", "--format=json")
    swept = json.loads(done.stdout)["swept"]
    assert (swept["lack_proof"], swept["unmatched"]) == (1, 0) and ADVICE in done.stderr


def test_a_shard_is_pushed_although_it_joined_a_partly_pulled_run(team):
    ci = team.found()
    ci.ingest(RICH_RESULTS, "--run=night", "--shard=1/2", "--push")
    second = team.pulled()
    assert "pushed 1 run" in second.ingest({"s::e": "fail"}, "--run=night", "--shard=2/2", "--push").stderr
    ci.unskip("pull", "--all")
    assert contents(second) == contents(ci) == contents(team.pulled("--all"))


def test_passes_that_come_after_their_run_was_found_broken_prove_nothing(team):
    ci = team.found(*named("b"), policy={"min_passes": 1})
    results = junit({"s::a": "pass", "s::b": "pass"})
    ci.unskip("ingest", "--push", ci.write("r.xml", results))
    laptop = pulled_with_older_registry(team)
    laptop.unskip("ingest", "--exit-status=139", laptop.write("r.xml", results))
    assert laptop.json("pull")["topped_up"] == 1
    assert laptop.verdicts() == ["untested"]


@pytest.mark.parametrize("command", ["merge", "pull"])
def test_nor_do_those_from_a_copy_that_does_not_know_the_run_to_be_broken(team, command):
    ci = team.found(*named("b"), policy={"min_passes": 1})
    results = junit({"s::a": "pass", "s::b": "pass"})
    ci.unskip("ingest", "--push", "--exit-status=139", ci.write("r.xml", results))
    laptop = pulled_with_older_registry(team)
    unaware = team.clone()
    unaware.unskip("ingest", "--push", "--remote=git", unaware.write("r.xml", results))
    laptop.unskip(command, unaware.path / ".unskip/history.db" if command == "merge" else "--remote=git")
    assert laptop.verdicts() == ci.verdicts() == ["untested"]


def test_gc_here_forgets_no_unpulled_test(team):
    ci = team.found(*named("b"))
    ci.ingest({"s::a": "pass", "s::b": "fail"}, "--complete", "--push", times=2)
    laptop = pulled_with_older_registry(team)
    laptop.ingest({"s::mine": "pass"}, times=3)
    assert laptop.json("gc", "--keep=1")["results_removed"]
    assert ADVICE in laptop.entries()[0]["why"]
    laptop.unskip("pull")
    assert laptop.verdicts() == ["needed"]


@pytest.mark.parametrize("name", ["b", "DISABLED_b"])
def test_gc_here_keeps_a_failure_that_came_after_unpulled_passes(team, name):
    team.found(*named(name)).ingest({f"s::{name}": "pass"}, "--push", times=3)
    laptop = team.clone()
    laptop.registry(entry(), remote=team.remote)
    laptop.unskip("pull")
    laptop.ingest({"s::b": "fail"})
    laptop.ingest({"s::b": "pass"})
    laptop.unskip("gc", "--keep=1")
    laptop.git("checkout", "unskip.yaml")
    laptop.unskip("pull")
    assert laptop.verdicts() == ["flaky"]


def test_after_gc_on_the_remote_a_top_up_takes_what_is_left(team):
    ci = team.found(*named("b"))
    for _ in range(2):
        ci.ingest({"s::a": "pass", "s::b": "fail", "s::other": "pass"}, "--push")
        ci.ingest({"s::other": "pass"}, "--push", times=2)
    laptop = pulled_with_older_registry(team)
    assert ci.json("gc", "--push", "--keep=1")["remote"]["runs_removed"] == 3
    laptop.unskip("pull")
    assert laptop.verdicts() == team.pulled().verdicts() == ["needed"]
    assert laptop.json("pull", "--all")["unpulled_tests"] == 0
    assert [run["trimmed"] for run in laptop.json("runs")["runs"]] == [True, True, False]


def test_results_that_the_remote_has_lost_keep_holding_their_entries(team):
    ci = team.found(*named("b"))
    ci.ingest({"s::a": "pass", "s::b": "fail"}, "--complete", "--push")
    laptop = pulled_with_older_registry(team)
    team.wipe()
    assert "does not have the rest" in laptop.unskip("pull").stderr
    assert laptop.verdicts() == ["untested"]
    assert laptop.json("push", code=1)["refused"] == 1
    ci.unskip("push")
    laptop.unskip("pull")
    assert laptop.verdicts() == ["needed"]


# Selective pulls against whole ones.


def judged(project, history):
    entries = json.loads(project.unskip("status", "--format=json", "--db", history).stdout)["entries"]
    return sorted(entries, key=lambda item: item["line"])


def patch_of(project, history):
    return project.unskip("prune", "--narrow", "--db", history).stdout


def check_is_equal_or_held(project, seen, advice):
    """Returns whether no entry is held."""
    held = 0
    pairs = list(zip(judged(project, "some.db"), judged(project, "whole.db"), strict=True))
    asks_for_pull = any(ADVICE in some["why"] for some, _ in pairs)
    for some, whole in pairs:
        if any(words in some["why"] for words in advice):
            assert some["verdict"] not in STALE, some
            seen[f"held, and {whole['verdict']}"] += 1
            held += 1
        elif asks_for_pull and some["expect"] == "skip" and some["verdict"] != whole["verdict"]:
            # The tests of another skip entry may be all that shows that a complete run has skipped tests.
            assert some["verdict"] not in STALE, (some, whole)
        else:
            assert some["verdict"] == whole["verdict"], (some, whole)
            seen[whole["verdict"]] += 1
    return not held


def pull_and_compare(project, remote, seen):
    project.unskip("pull", "--all", "--db=whole.db", "--remote", remote)
    pulled = json.loads(project.unskip("pull", "--format=json", "--db=some.db", "--remote", remote).stdout)
    seen["left out"] += bool(pulled["unpulled_tests"])
    seen["topped up"] += bool(pulled["topped_up"])
    if check_is_equal_or_held(project, seen, ["`unskip pull --all`"]):
        assert patch_of(project, "some.db") == patch_of(project, "whole.db")


OPS = ["add", "add_out", "mul", "relu", "sort", "cat"]
NAMES = [f"test_{op}_{dtype}" for op in OPS for dtype in ("float16", "int8")] + ["DISABLED_test_cat_int8"]
FACETS = {"rules": ["test_(?<op>[a-z_]+)_(?<dtype>float16|int8)$", "test_(?<family>sort)"]}


def random_entry(chance):
    name, op = chance.choice(NAMES), chance.choice([*OPS, "gone"])
    matches = [
        {"name": name},
        {"name": name},
        {"name": f"test_{op}"},
        {"name": f"test_{op}_*"},
        {"name": name.upper()},
        {"op": op, "dtype": "int8"},
        {"op": op, "family": "gone"},
        {"op": op, "os": "linux"},
        {"name": name, "mode": chance.choice(["fast", "Fast", "none"])},
        {"name": name, "kwargs.dim": "1"},
    ]
    return entry(chance.choice(["xfail", "xfail", "skip"]), chance.choice(matches), added="2020-01-01")


def random_results(chance, names, habits):
    for name in names:
        habit = random.Random(f"{habits}{name}")
        outcome = habit.choice(["pass", "pass", "pass", "fail", "skip"])
        result = {"test": f"s::{name}", "outcome": outcome if chance.random() < 0.97 else "fail"}
        extra = habit.choice(
            [{}, {}, {}, {"facets": {"mode": "fast"}}, {"sample": 0, "facets": {"kwargs": {"dim": 1}}}]
        )
        yield {**result, **extra}


def push_random_run(project, chance, remote, habits):
    alive = [name for name in NAMES if random.Random(f"alive{habits}{name}").random() < 0.8]
    names = alive if chance.random() < 0.8 else alive[: chance.randint(1, 4)]
    flags = [flag for flag in ("--complete", "--complete", "--lifted") if chance.random() < 0.6]
    flags += [f"--tag=os={chance.choice(['linux', 'linux', 'mac'])}", f"--run=run{project.runs_made}", "--push"]
    parts = [names]
    if chance.random() < 0.3 and len(names) > 3:
        parts = [names[:3], names[chance.choice([2, 3]) :]]
    for shard, part in enumerate(parts, 1):
        own = [f"--shard={shard}/{len(parts)}", f"--db=ci{chance.randrange(2)}.db", "--remote", remote]
        project.ingest(json_lines(*random_results(chance, part, habits)), *flags, *own)


USUAL_SEEDS = 6


@pytest.mark.unsanitized
def test_verdicts_are_those_of_a_whole_pull_or_ask_for_a_pull(tmp_path, postgres):
    seen = collections.Counter()
    for seed in range(int(os.environ.get("PULL_SEEDS", USUAL_SEEDS))):
        print("seed", seed)
        chance = random.Random(seed)
        remote = postgres.new_database().url()
        project = Project(tmp_path / str(seed))
        project.check_loaded_registry = lambda arguments: None
        entries = []
        for step in range(4):
            entries = entries[chance.randrange(3) :] + [random_entry(chance) for _ in range(3)]
            project.registry(*entries, facets=FACETS, policy={"min_passes": 2})
            check_is_equal_or_held(project, seen, [ADVICE, "`unskip pull --all`"])
            for _ in range(chance.randint(1, 3)):
                push_random_run(project, chance, remote, habits=(seed, step // 2))
            pull_and_compare(project, remote, seen)
    print(seen)
    for kind in ["left out", "topped up", "removable", "dead", "partial", "held, and needed", "held, and removable"]:
        assert seen[kind], kind


@pytest.mark.unsanitized
@pytest.mark.parametrize("seed", range(2))
def test_so_they_are_for_a_team_that_branches_and_reverts(tmp_path, postgres, seed):
    remote = postgres.new_database().url()
    story = simulation.Team(Project(tmp_path / "team"), seed)
    project = story.project
    project.write(".git/info/exclude", "/out/\n/.unskip/\n/*.db\n")
    every_entry = story.entries
    seen = collections.Counter()
    for number, step in enumerate(simulation.make_story(seed, 11)):
        if number % 4 == 0:
            story.clean_up()
            story.edit({simulation.REGISTRY: {"version": 1, "entries": every_entry[: 1 + number // 2]}})
            story.commit_on_main()
            check_is_equal_or_held(project, seen, [ADVICE])
        story.take(*step)
        project.unskip("push", "--remote", remote)
        pull_and_compare(project, remote, seen)
    assert seen["left out"] and seen["topped up"]
