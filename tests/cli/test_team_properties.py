"""Properties of the verdicts, held against a simulated team whose true state is known.

TEAM_SEEDS=300 plays the first 300 stories, and TEAM_SEEDS=17:18 only the one with the seed 17.
"""
import collections
import json
import os
import random

import pytest
from harness import Project, junit
from team import TESTS, Team, covers, make_story

pytestmark = pytest.mark.unsanitized

STALE = {"removable", "dead", "obsolete"}
STORY_LENGTH = 18
MIN_PASSES = 3
STABILITY_WINDOW = 30
USUAL_SEEDS = range(6)


def seeds():
    asked = os.environ.get("TEAM_SEEDS")
    return range(*map(int, asked.split(":"))) if asked else USUAL_SEEDS


def verdicts(team, *flags):
    """In the order of the entries. The schema has tests of its own, and is slow to check."""
    entries = json.loads(team.project.unskip("status", "--format", "json", *flags).stdout)["entries"]
    return [entry["verdict"] for entry in sorted(entries, key=lambda entry: entry["line"])]


def known_failures(team, entry):
    """Pairs of a test under the entry and a run in which it failed."""
    cells = [(test, leg) for test in TESTS for leg in team.legs if covers(entry, test, leg)]
    found = [(test, team.known_failure(test, leg)) for test, leg in cells]
    return [(test, run) for test, run in found if run]


def check_nothing_failing_is_stale(team, found, seen):
    for entry, verdict in zip(team.entries, found, strict=True):
        failures = [f"{test} in {run.file}" for test, run in known_failures(team, entry)]
        assert not (failures and verdict in STALE), f"{entry} is {verdict}, despite {failures}"
        seen[verdict] += 1
        seen["known failure"] += bool(failures)


def check_pruning_keeps_failures_covered(team, seen):
    project = team.project
    registry = project.read("unskip.yaml")
    project.unskip("prune", "--narrow", "--write")
    pruned = project.read("unskip.yaml")
    if pruned == registry:
        return
    failing = collections.defaultdict(dict)
    for entry in team.entries:
        for test, run in known_failures(team, entry):
            if not team.is_superseded(run):
                failing[tuple(run.tags)][test] = "fail"
    for tags, outcomes in failing.items():
        file = project.write("out/failing.xml", junit(outcomes))
        done = project.unskip("check", *tags, file, code=(0, 1))
        assert done.returncode == 0, f"{tags}: {done.stdout}\n{pruned}"
        seen["pruned beside a failure"] += 1
    project.write("unskip.yaml", registry)


def check_sharing_plays_no_part(team, histories, expected):
    project = team.project
    project.git("init", "--bare", "out/runs.git")
    remote = ["--remote", "git:./out/runs.git"]
    for history in histories:
        project.unskip("push", "--db", history, *remote)
    project.unskip("pull", "--db", "out/pulled.db", *remote)
    assert verdicts(team, "--db", "out/pulled.db") == expected, "after push and pull"
    if project.git("status", "--porcelain"):
        return
    project.unskip("gc", "--push", "--keep", 1, "--db", "out/none.db", *remote)
    for history in ["out/pulled.db", "out/late.db"]:
        project.unskip("pull", "--db", history, *remote)
        assert verdicts(team, "--db", history) == expected, f"in {history}, after gc --push"


def check_order_plays_no_part(team, seed):
    """Odd seeds split the runs among several histories, and share and merge those."""
    project = team.project
    chance = random.Random(seed)
    expected = verdicts(team)
    runs = [run for run in team.runs if run.is_uploaded]
    chance.shuffle(runs)
    other = "out/other.db"
    parts = set()
    for run in runs:
        history = f"out/part-{chance.randrange(3)}.db" if seed % 2 else other
        if run.commit:
            project.unskip("ingest", "--db", history, *run.tags, *run.flags, run.file)
        else:
            project.unskip("merge", "--db", history, run.file + ".db")
        parts.add(history)
    if seed % 2 and parts:
        check_sharing_plays_no_part(team, sorted(parts), expected)
        project.unskip("merge", "--db", other, *chance.sample(sorted(parts), len(parts)))
    assert verdicts(team, "--db", other) == expected, "in another order"
    if runs:
        project.unskip("gc", "--db", other, "--keep", 1)
    assert verdicts(team, "--db", other) == expected, "after gc"


def check_a_true_fix_is_proven(team, seed, seen):
    team.fix_everything()
    team.outwait_old_versions()
    team.run_every_leg(MIN_PASSES)
    found = verdicts(team)
    for entry, verdict in zip(team.entries, found):
        tests = [test for test in TESTS if covers(entry, test, team.legs[-1])]
        if not any(team.has_wavered(test) for test in tests):
            assert verdict == "removable", f"{entry} is {verdict} after a fix"
            seen["proven at once"] += 1
    # A test that has wavered needs many runs, which only some stories have time for.
    if seed % 4 == 0 and set(found) != {"removable"}:
        team.run_every_leg(STABILITY_WINDOW - MIN_PASSES)
        assert set(verdicts(team)) == {"removable"}, "after a long streak"
        seen["proven at last"] += 1


def play(folder, seed, story):
    """Returns how often each kind of case came up."""
    team = Team(Project(folder), seed)
    seen = collections.Counter()
    earlier = None
    try:
        for step, step_seed in story:
            team.take(step, step_seed)
            found = verdicts(team)
            check_nothing_failing_is_stale(team, found, seen)
            if found != earlier:
                check_pruning_keeps_failures_covered(team, seen)
            earlier = found
        check_order_plays_no_part(team, seed)
        check_a_true_fix_is_proven(team, seed, seen)
    except AssertionError as error:
        raise AssertionError("\n".join([*team.log, f"seed {seed}: {error}"])) from error
    return seen


@pytest.mark.parametrize("batch", range(0, len(seeds()), len(USUAL_SEEDS)))
def test_verdicts_are_true_of_a_simulated_team(tmp_path, batch):
    seen = collections.Counter()
    chosen = seeds()[batch : batch + len(USUAL_SEEDS)]
    for seed in chosen:
        seen += play(tmp_path / str(seed), seed, make_story(seed, STORY_LENGTH))
    # A property that met no case would hold for nothing.
    if chosen == USUAL_SEEDS:
        for kind in ["removable", "dead", "partial", "flaky", "known failure", "pruned beside a failure"]:
            assert seen[kind], kind
        assert seen["proven at once"] and seen["proven at last"]
