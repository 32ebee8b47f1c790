"""A cell is a test in a live environment: a config with its run tags."""
import pytest
from checkout import commit, play, start, verdict, wait, why
from harness import entry

pytestmark = pytest.mark.sanitized_once

LINUX = {"os": "linux"}
WINDOWS = {"os": "windows"}
OLD = {"ort": "1.22.2"}
NEW = {"ort": "1.26.0"}


def play_all(project, runs):
    for story, tags in runs:
        play(project, story, **tags)


def states(project):
    return {item["environment"]: item["state"] for item in project.json("status")["environments"]}


@pytest.mark.parametrize(
    "runs, expected",
    [
        ([("f", WINDOWS), ("ppp", LINUX)], "partial"),
        ([("s", WINDOWS), ("ppp", LINUX)], "passing"),
        ([("p", WINDOWS), ("p", LINUX)], "passing"),
        ([("p", WINDOWS), ("pp", LINUX)], "removable"),
        ([("fpp", WINDOWS), ("ppp", LINUX)], "passing"),
        ([("fppp", WINDOWS), ("p", LINUX)], "removable"),
        ([("p", {"config": "cuda"}), ("pp", {"config": "cpu"})], "removable"),
        ([("f", {"config": "cuda", **LINUX}), ("ppp", {"config": "cpu", **LINUX})], "partial"),
    ],
)
def test_each_environment_needs_its_proof(project, runs, expected):
    project.registry(entry())
    play_all(project, runs)
    assert verdict(project) == expected


def test_a_flaky_entry_needs_its_streak_in_each_environment(project):
    project.registry(entry("flaky"))
    play_all(project, [("p" * 30, LINUX), ("p", WINDOWS)])
    assert "a on os=windows passed 1 of the 30" in why(project)


def test_a_test_is_presumed_in_a_leg_until_a_complete_run_lacks_it(project):
    project.registry(entry())
    play(project, "ppp", **LINUX)
    project.ingest({"s::b": "pass"}, "--tag", "os=windows")
    assert "a on os=windows never ran" in why(project)
    project.ingest({"s::b": "pass"}, "--tag", "os=windows", "--complete")
    assert verdict(project) == "removable"


@pytest.mark.parametrize("by_list", [False, True])
def test_dead_needs_a_complete_run_of_every_leg(project, by_list):
    project.registry(entry())
    project.ingest({"s::b": "pass"}, "--tag", "os=windows")
    project.ingest({"s::b": "pass"}, "--tag", "os=linux", "--complete")
    (held,) = project.entries()
    assert (held["verdict"], held["command"]) == ("untested", "unskip ingest --tag os=windows --complete FILE")
    if by_list:
        project.ingest("s::b\n", "--list", "--complete")
    else:
        project.ingest({"s::b": "pass"}, "--tag", "os=windows", "--complete")
    assert verdict(project) == "dead"


@pytest.mark.parametrize(
    "supported, runs, expected",
    [
        (">=1.22", [("f", OLD), ("ppp", NEW)], "partial"),
        (">=1.26", [("f", OLD), ("ppp", NEW), ("f", OLD)], "removable"),
        (">=1.26", [("f", {**OLD, **WINDOWS}), ("ppp", {**NEW, **LINUX})], "partial"),
        (None, [("f", OLD), ("ppp", NEW)], "removable"),
        (None, [("f", OLD), ("pp", NEW)], "passing"),
        (None, [("fpp", OLD), ("p", NEW)], "removable"),
        (None, [("ppp", OLD), ("s", NEW)], "untested"),
        (None, [("f", NEW), ("ppp", OLD)], "partial"),
        (None, [("f", OLD), ("ppp", NEW), ("f", OLD)], "partial"),
        (None, [("f", {"torch": "2.3.0+cu121"}), ("ppp", {"torch": "2.4.0+cpu"})], "partial"),
    ],
)
def test_versions(project, supported, runs, expected):
    project.registry(entry(), policy={"supported": {"ort": supported}} if supported else {})
    play_all(project, runs)
    assert verdict(project) == expected


def test_an_upgrade_is_named(project):
    project.registry(entry())
    play_all(project, [("f", OLD), ("ppp", NEW)])
    assert states(project) == {"ort=1.22.2": "upgraded", "ort=1.26.0": "live"}
    assert "upgrade: ort=1.22.2 → ort=1.26.0" in project.unskip("status").stdout
    assert "upgrade: ort=1.22.2 → ort=1.26.0" in project.unskip("prune").stderr
    assert "failed before the upgrade from ort=1.22.2" in why(project)


def test_proof_needs_a_pass_since_the_upgrade(project):
    project.registry(entry("skip"))
    play(project, "ppp", "--lifted", **OLD)
    play(project, "s", **NEW)
    assert "passed only before the upgrade" in why(project)
    play(project, "p", "--lifted", **NEW)
    assert verdict(project) == "removable"


def test_versions_at_one_commit_are_side_by_side(project):
    start(project)
    play_all(project, [("f", {"python": "3.9"}), ("ppp", {"python": "3.12"})])
    assert verdict(project) == "partial"


def test_a_new_version_replaces_only_its_own_leg(project):
    project.registry(entry())
    play_all(project, [("f", {"python": "3.9"}), ("p", {"python": "3.12"})] * 2 + [("ppp", {"python": "3.13"})])
    assert states(project) == {"python=3.9": "live", "python=3.12": "upgraded", "python=3.13": "live"}
    assert verdict(project) == "partial"


def test_an_old_workflow_that_runs_again_undoes_no_upgrade(project):
    start(project)
    play(project, "f", **OLD)
    commit(project, "upgrade")
    play(project, "ppp", **NEW)
    play(project, "f", "--commit", "HEAD~", **OLD)
    assert verdict(project) == "removable"


@pytest.mark.parametrize("key, expected", [("build", "flaky"), ("opset", "partial")])
def test_a_number_that_only_counts_up_is_no_environment(project, key, expected):
    start(project)
    for number, letter in enumerate("fppp", 17):
        play(project, letter, **{key: number})
    assert verdict(project) == expected


def test_a_streak_carries_on_over_build_numbers_in_each_leg(project):
    project.registry(entry())
    for build, letter in enumerate("fppp", 814):
        play_all(project, [(letter, {"build": build, **LINUX}), (letter, {"build": build, **WINDOWS})])
    assert states(project) == {"os=linux": "live", "os=windows": "live"}
    assert verdict(project) == "removable"


def test_a_tag_that_never_repeats_is_suggested_as_a_label(project):
    project.registry(entry())
    for runner, letter in zip(["oak", "elm", "ash", "fir"], "fppp"):
        play(project, letter, runner=runner)
    assert verdict(project) == "partial"
    assert "policy: {labels: [runner]}" in project.unskip("status").stderr
    project.registry(entry(), policy={"labels": ["runner"]})
    assert verdict(project) == "removable"
    assert "labels" not in project.unskip("status").stderr


def test_shards_may_differ_in_labels_only(project):
    project.registry(entry(), policy={"labels": ["runner"]})
    play(project, "p", "--run", "x", "--shard", "1/3", runner="oak", **LINUX)
    assert "Added to run 1" in play(project, "p", "--run", "x", "--shard", "2/3", runner="elm", **LINUX).stdout
    said = project.refusal("ingest", "--run", "x", "--shard", "3/3", "--tag", "os=windows", "run.out")
    assert "its tags are: os=linux" in said


@pytest.mark.parametrize(
    "days, settings, tags, expected",
    [
        (29, {}, {"os": "solaris"}, "partial"),
        (31, {}, {"os": "solaris"}, "removable"),
        (31, {"policy": {"max_age": 60}}, {"os": "solaris"}, "partial"),
        (31, {}, {"config": "cuda"}, "removable"),
        (31, {"configs": ["default", "cuda"]}, {"config": "cuda"}, "partial"),
        (31, {"policy": {"supported": {"ort": ">=1.22"}}}, {**LINUX, **OLD}, "partial"),
    ],
)
def test_a_silent_leg_retires(project, days, settings, tags, expected):
    project.registry(entry(), **settings)
    play(project, "f", **tags)
    wait(project, days)
    play(project, "ppp", **LINUX, **NEW)
    assert verdict(project) == expected
    assert ("Taken for retired" in project.unskip("status").stdout) == (expected == "removable")


@pytest.mark.parametrize(
    "runs, expected",
    [
        ([("f", LINUX), ("ppp", {})], "removable"),
        ([("ppp", LINUX), ("f", {})], "needed"),
        ([("f", LINUX), ("f", WINDOWS), ("ppp", {})], "needed"),
        ([("ppp", LINUX), ("ppp", WINDOWS), ("f", {})], "needed"),
        ([("f", {}), ("ppp", LINUX), ("ppp", WINDOWS)], "removable"),
    ],
)
def test_a_run_that_lacks_a_tag(project, runs, expected):
    project.registry(entry())
    play_all(project, runs)
    assert verdict(project) == expected


def test_a_failure_without_the_tag_counts_against_an_entry_that_names_it(project):
    project.registry(entry(match={"name": "a", **WINDOWS}))
    play_all(project, [("ppp", WINDOWS), ("p", LINUX), ("f", {})])
    assert verdict(project) == "needed"


def test_the_output_says_which_tag_to_give(project):
    project.registry(entry())
    play_all(project, [("f", LINUX), ("f", WINDOWS), ("ppp", {})])
    (held,) = project.entries()
    assert "passed only in runs that lack --tag os=linux" in held["why"]
    assert held["command"] == "unskip ingest --tag os=linux FILE"


def test_every_report_names_the_leg_that_lacks_proof(project):
    project.registry(entry("skip", id="x"))
    play_all(project, [("s", WINDOWS), ("s", LINUX)])
    play(project, "ppp", "--lifted", **LINUX)
    command = "unskip ingest --tag os=windows --lifted FILE"
    (held,) = project.entries()
    assert held["command"] == command
    assert [(item["tags"], item["why"]) for item in held["held_back_by"]] == [(WINDOWS, "1 test lacks proof")]
    status = project.unskip("status").stdout
    assert "os=windows holds back 1 entry" in status and command in status
    explained = project.unskip("explain", "x").stdout
    assert "Held back by os=windows" in explained and "a on os=linux" in explained and command in explained
    cells = project.json("explain", "x")["entry"]["cells"]
    assert {cell["environment"]: cell["state"] for cell in cells} == {"os=linux": "passing", "os=windows": "untested"}


def test_a_leg_that_ran_only_on_another_branch_is_not_judged(project):
    start(project)
    play(project, "ppp", **LINUX)
    project.git("switch", "-c", "trial")
    commit(project, "try another system")
    play(project, "f", **WINDOWS)
    project.git("switch", "main")
    assert verdict(project) == "removable"
    assert states(project)["os=windows"] == "elsewhere"


def test_gc_keeps_the_last_failure_of_a_rare_leg(project):
    project.registry(entry())
    play_all(project, [("fpp", WINDOWS), ("p" * 35, LINUX)])
    before = project.entries()
    project.unskip("gc", "--keep", "1")
    assert len(project.json("runs")["runs"]) < 38
    assert [item["verdict"] for item in before] == project.verdicts() == ["passing"]


def test_the_first_leg_to_report_after_a_pause_retires_no_other(project):
    project.registry(entry())
    play_all(project, [("ppp", LINUX), ("f", WINDOWS)])
    wait(project, 40)
    play(project, "p", **LINUX)
    assert verdict(project) == "partial"


@pytest.mark.parametrize("builds", [[814, 815, 817, 816], [7, 8, 8, 9], [814, 815, 816, 815]])
def test_builds_may_end_out_of_order_or_run_again(project, builds):
    project.registry(entry())
    for build, letter in zip(builds, "fppp"):
        play(project, letter, build=build)
    assert verdict(project) == "removable"


def test_a_matrix_of_numbers_is_no_counter(project):
    start(project)
    for node, letter in zip([18, 20, 22, 24], "fppp"):
        play(project, letter, node=node)
    assert verdict(project) == "partial"


def test_a_leg_with_fewer_tags_that_keeps_running_is_its_own(project):
    project.registry(entry())
    play_all(project, [("f", {**LINUX, "gpu": "a100"}), ("p", LINUX)] * 3)
    assert states(project) == {"gpu=a100 os=linux": "live", "os=linux": "live"}
    assert verdict(project) == "partial"


def test_a_throwaway_tag_of_a_whole_matrix_is_suggested_and_never_written(project):
    project.registry(entry())
    for sha, letter in zip(["aa", "bb", "cc", "dd"], "fppp"):
        play_all(project, [(letter, {"sha": sha, **LINUX}), (letter, {"sha": sha, **WINDOWS})])
    done = project.unskip("prune", "--narrow")
    assert done.stdout == "" and "labels: [sha]" in done.stderr
