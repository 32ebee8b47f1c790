"""The report's masked tests over time are those of each run's own registry, wherever the run has been since."""
import sqlite3

import parcels
import pytest
from checkout import start
from harness import Project, case, entry, json_lines
from remotes import Team

NAMES = [f"t{number}" for number in range(25)]
# The first 17 pass, so their entries can go.
RESULTS = {name: "pass" if number < 17 else "fail" for number, name in enumerate(NAMES)}
ENTRIES = [entry(match={"name": name}) for name in NAMES]


def trends_of(project):
    return {
        trend["config"]: [(point["masked"], point["passing"], point["by_runner"]) for point in trend["points"]]
        for trend in project.json("report")["trends"]
    }


def masked_in(project):
    return [masked for masked, _, _ in trends_of(project).get("default", [])]


def prune_between_runs(project):
    project.ingest(RESULTS, times=3)
    project.unskip("prune", "--write")
    project.ingest(RESULTS)


def forget_masks(project):
    """Makes the runs like those of an earlier release."""
    with sqlite3.connect(project.path / ".unskip/history.db") as db:
        db.execute("UPDATE run SET mask_list = NULL")


@pytest.mark.parametrize("place", ["no checkout", "uncommitted registry", "uncommitted prune"])
def test_a_prune_does_not_rewrite_the_past(project, place):
    if place != "no checkout":
        start(project, *(ENTRIES if place == "uncommitted prune" else []))
    project.registry(*ENTRIES)
    prune_between_runs(project)
    assert trends_of(project) == {"default": [(25, 17, 0)] * 3 + [(8, 0, 0)]}


def test_a_new_entry_does_not_rewrite_the_past(project):
    project.ingest(RESULTS)
    project.registry(*ENTRIES)
    project.ingest(RESULTS)
    assert masked_in(project) == [0, 25]


def test_every_kind_of_match_is_remembered(project):
    odd = "tab\there\\n\\"
    project.registry(
        entry(match={"name": {"exact": "star*"}}),
        entry(match={"name": {"regex": r"^re\d\t?$"}}),
        entry(match={"name": "glob*"}, **{"except": [{"name": "glob1"}, {"name": "glob2", "op": "Abs"}]}),
        entry(match={"op": ["Pow", odd], "opset": ">=9,<13"}),
        entry(match={"name": "when*"}, when='opset < 13 and not (op == Abs or name =~ "3$")'),
    )
    masked = [case("star*"), case("re1"), case("glob0"), case("glob2", op="Cos"), case("p1", op="Pow", opset=9)]
    masked += [case("p2", op=odd, opset=12), case("when1", op="Cos", opset=12)]
    free = [case("stars"), case("rex"), case("glob1"), case("p3", op="Pow", opset=13)]
    free += [case("when2", op="Abs", opset=12), case("when3", op="Cos", opset=12)]
    project.ingest(masked)
    project.ingest(free)
    project.registry()
    assert masked_in(project) == [len(masked), 0]


def test_a_deleted_mark_is_remembered(project):
    test = "def test_a():\n    pass\n"
    project.registry(include=[{"path": "test_x.py", "format": "pytest"}])
    project.write("test_x.py", "import pytest\n\n@pytest.mark.skip\n" + test)
    project.ingest({"test_x::test_a": "skip", "test_x::test_b": "pass"})
    project.write("test_x.py", test)
    project.ingest({"test_x::test_a": "pass", "test_x::test_b": "pass"})
    assert masked_in(project) == [1, 0]


def test_shards_that_overlap_count_a_test_once(project, tmp_path):
    other = Project(tmp_path / "other")
    for shard, (machine, names) in enumerate([(project, NAMES[:15]), (other, NAMES[10:])], 1):
        machine.registry(*ENTRIES)
        machine.ingest(dict.fromkeys(names, "fail"), "--run", "nightly", "--shard", f"{shard}/2")
    project.registry()
    project.unskip("merge", other.path / ".unskip/history.db")
    assert masked_in(project) == [25]


def test_the_counts_outlive_gc_and_merge(project, tmp_path):
    project.registry(*ENTRIES)
    project.ingest(dict.fromkeys(NAMES[:5], "pass"))
    prune_between_runs(project)
    before = trends_of(project)
    for _ in range(2):
        project.unskip("gc", "--keep", "1")
        assert trends_of(project) == before
    assert len(project.json("runs")["runs"]) == 4
    other = Project(tmp_path / "other")
    other.unskip("merge", project.path / ".unskip/history.db")
    assert masked_in(other) == [5, 25, 25, 25, 8]


def test_the_counts_travel_with_push_and_pull(tmp_path):
    team = Team(tmp_path)
    founder = team.found()
    founder.registry(*ENTRIES, remote="git")
    prune_between_runs(founder)
    founder.unskip("push")
    assert masked_in(team.pulled()) == [25, 25, 25, 8]
    founder.git("commit", "-am", "List the known failures")
    founder.git("push")
    founder.unskip("gc", "--push", "--keep", "1")
    assert masked_in(team.pulled()) == [25, 25, 25, 8]


@pytest.mark.parametrize(
    "lines",
    [None, b"skip\texact=a\n", b"skip\tfacet=name\tregex=(\n", b"skip\tmark=k\n", b"skip\twhen=\\\n", b"\n\n"],
)
def test_a_garbled_list_draws_nothing(tmp_path, lines):
    team = Team(tmp_path)
    founder = team.found(entry())
    founder.ingest({"a": "fail"})
    founder.unskip("push")
    parts = parcels.read(team, team.refs()[0])
    team.wipe()
    parcels.write(team, {**parts, "masks": parcels.compress(lines) if lines else b"no frame"})
    clone = team.pulled()
    assert masked_in(clone) == []
    assert "1 run is left out" in clone.unskip("report").stdout


def test_a_past_regex_that_gives_up_costs_only_its_runs(project):
    results = {"a" * 40 + "!": "fail", "a": "fail"}
    project.registry(entry(match={"name": {"regex": "^(a+)+$"}}))
    project.ingest(results)
    assert "unskip.yaml:3" in project.refusal("report")
    project.registry(entry())
    project.ingest(results)
    assert masked_in(project) == [1]
    project.unskip("gc", "--keep", "1")


def test_an_older_run_gets_the_registry_of_its_commit(project):
    start(project, *ENTRIES)
    project.ingest(RESULTS, times=3)
    project.unskip("prune", "--write")
    project.ingest(RESULTS)
    project.git("commit", "-am", "Prune")
    project.ingest(RESULTS)
    project.ingest(RESULTS, "--commit", "HEAD~")
    assert masked_in(project) == [25, 25, 25, 8, 8, 25]
    forget_masks(project)
    assert masked_in(project) == [25, 25, 25, 8, 25]
    assert "1 run is left out" in project.unskip("report").stdout


def test_an_older_run_outside_git_draws_nothing(project):
    project.registry(*ENTRIES)
    project.ingest(RESULTS)
    forget_masks(project)
    project.ingest(RESULTS)
    assert masked_in(project) == [25]


def test_masked_tests_are_counted_by_run_and_config(project):
    project.registry(
        entry(),
        entry("skip", {"name": "*b"}),
        entry("flaky", {"name": "b"}),
        entry(match={"name": "c", "config": "gpu"}),
        entry("relax", {"name": "d"}, relax={"dtype": False}),
        entry(match={"name": "d"}, added="2026-02-01"),
    )
    project.ingest({"a": "xfail", "b": "skip", "c": "skip", "d": "pass"}, "--tag", "config=cpu")
    project.ingest({"a": "pass", "b": "skip", "c": "pass", "d": "pass"}, "--tag", "config=cpu")
    project.ingest({"a": "fail", "b": "pass", "c": "fail", "d": "pass"}, "--tag", "config=gpu", "--lifted")
    assert trends_of(project) == {"cpu": [(2, 0, 3), (2, 1, 1)], "gpu": [(3, 1, 0)]}


def test_a_test_with_a_masked_sample_counts_once(project):
    project.registry(entry(match={"name": "a", "kwargs.dim": "0"}))
    samples = [{"test": "a", "outcome": "fail", "sample": n, "facets": {"kwargs.dim": "0"}} for n in (1, 2)]
    project.ingest(json_lines(*samples, {"test": "a", "outcome": "fail"}))
    assert trends_of(project) == {"default": [(1, 0, 0)]}


def test_parts_of_a_suite_do_not_look_like_progress(project):
    project.registry(entry())
    project.ingest({"a": "fail", "b": "pass"})
    project.ingest({"b": "pass"}, "--run", "half", "--shard", "1/2")
    project.ingest("a\nb\n", "--list")
    assert trends_of(project) == {"default": [(1, 0, 0)]}
