"""Each verdict, and which one wins when several hold."""
import pytest
from harness import case, entry, junit

pytestmark = pytest.mark.sanitized_once

BOTH = {"name": ["a", "b"]}
OLD = "ort < 1.17"
SUPPORTED = {"supported": {"ort": ">=1.17"}}


def standing(project):
    (item,) = project.entries()
    return item["verdict"], item["passing"], item["failing"], item["untested"]


@pytest.mark.parametrize(
    "a, b, times, expected",
    [
        ("pass", "pass", 3, ("removable", 2, 0, 0)),
        ("pass", "xpass", 3, ("removable", 2, 0, 0)),
        ("pass", "pass", 2, ("passing", 2, 0, 0)),
        ("pass", "skip", 3, ("passing", 1, 0, 1)),
        ("pass", "fail", 3, ("partial", 1, 1, 0)),
        ("pass", "xfail", 1, ("partial", 1, 1, 0)),
        ("error", "xfail", 1, ("needed", 0, 2, 0)),
        ("fail", "skip", 1, ("needed", 0, 1, 1)),
        ("skip", "skip", 3, ("untested", 0, 0, 2)),
    ],
)
def test_cells_decide(project, a, b, times, expected):
    project.registry(entry(match=BOTH))
    project.ingest({"s::a": a, "s::b": b, "s::other": "fail"}, times=times)
    assert standing(project) == expected


def test_nothing_is_stale_without_a_history(project):
    project.registry(*(entry(expect) for expect in ["xfail", "skip", "flaky"]))
    assert project.verdicts() == ["untested"] * 3


@pytest.mark.parametrize(
    "expect, policy, needed",
    [
        ("xfail", {"min_passes": 1}, 1),
        ("skip", {"min_passes": 5}, 5),
        ("flaky", {"min_passes": 2}, 30),
    ],
)
def test_length_of_proof(project, expect, policy, needed):
    project.registry(entry(expect), policy=policy)
    project.ingest({"s::a": "fail"})
    for _ in range(needed):
        assert project.verdicts() != ["removable"]
        project.ingest({"s::a": "pass"})
    assert project.verdicts() == ["removable"]


@pytest.mark.parametrize(
    "when, runs, expected",
    [
        (OLD, [], "obsolete"),
        (OLD, [("1.20", "pass")], "obsolete"),
        (OLD, [("1.20", "fail")], "obsolete"),
        (OLD, [("1.16", "pass")] * 3, "obsolete"),
        (OLD, [("1.16", "fail"), ("1.20", "pass")], "obsolete"),
        (OLD, [("1.16", "fail")], "needed"),
        (OLD, [("1.16", "fail"), ("1.16", "skip")], "needed"),
        (OLD, [(None, "fail")], "untested"),
        ("ort < 1.9", [], "obsolete"),
        ("ort <= 1.17", [], "untested"),
        ("ort == 1.100", [], "untested"),
        ("not ort >= 1.17", [], "obsolete"),
        (OLD + " and os == mac", [], "obsolete"),
        (OLD + " or os == mac", [], "untested"),
        ("torch < 1.0", [], "untested"),
    ],
)
def test_obsolete(project, when, runs, expected):
    project.registry(entry(when=when), policy=SUPPORTED)
    for version, outcome in runs:
        project.ingest({"s::a": outcome}, *(["--tag", f"ort={version}"] if version else []))
    assert project.verdicts() == [expected]


@pytest.mark.parametrize(
    "fields, expected",
    [
        ({"match": {"name": "a", "config": "tpu"}}, "inactive"),
        ({"match": {"name": "gone", "config": "tpu"}}, "inactive"),
        ({"match": {"name": "a", "os": "windows"}}, "inactive"),
        ({"when": OLD}, "inactive"),
        ({"when": OLD, "by_design": True}, "inactive"),
        ({"match": {"name": "gone", "os": "windows"}}, "dead"),
        ({"match": {"name": "gone"}, "by_design": True}, "dead"),
        ({"match": {"name": "a", "dtpye": "float16"}}, "untested"),
        ({"when": "torch < 2"}, "untested"),
        ({"by_design": True}, "by-design"),
        ({"match": {"name": "a", "os": "linux"}, "when": "ort > 1.9"}, "removable"),
    ],
)
def test_precedence(project, fields, expected):
    project.registry(entry(**fields))
    project.ingest({"s::a": "pass"}, "--complete", "--tag", "os=linux", "--tag", "ort=1.20", times=3)
    assert project.verdicts() == [expected]


def test_obsolete_comes_before_inactive_and_by_design(project):
    project.registry(entry(match={"config": "tpu"}, when=OLD), entry(when=OLD, by_design=True), policy=SUPPORTED)
    assert project.verdicts() == ["obsolete"] * 2


def test_flaky_comes_before_needed_and_partial(project):
    project.registry(entry(), entry(match=BOTH), entry("skip", by_design=True))
    for outcome in ["fail", "pass", "fail"]:
        project.ingest({"s::a": outcome, "s::b": "pass"})
    assert project.verdicts() == ["flaky", "flaky", "by-design"]


def test_suite_properties_act_as_run_tags(project):
    project.registry(entry(match={"name": "a", "os": "windows"}))
    project.ingest(['<properties><property name="os" value="linux"/></properties>', case("s::a")], "--complete")
    assert project.verdicts() == ["inactive"]


@pytest.mark.parametrize(
    "settings, fields, expected",
    [
        ({}, {}, ("removable", 1, 0, 0)),
        ({"configs": ["cpu", "cuda"]}, {}, ("passing", 1, 0, 1)),
        ({"configs": ["cuda"]}, {}, ("untested", 0, 0, 1)),
        ({"configs": ["cpu", "cuda"]}, {"except": [{"config": "cuda"}]}, ("removable", 1, 0, 0)),
        ({"configs": ["cpu", "cuda"]}, {"when": "config == cpu"}, ("removable", 1, 0, 0)),
        ({}, {"match": {"name": "a", "config": ["cpu", "cuda"]}}, ("passing", 1, 0, 1)),
        ({}, {"when": "config in [cpu, cuda]"}, ("passing", 1, 0, 1)),
        ({}, {"when": "config == cpu or config == cuda"}, ("passing", 1, 0, 1)),
        ({}, {"when": "config != cuda"}, ("removable", 1, 0, 0)),
        ({"configs": ["cpu"]}, {"match": {"name": "a", "config": ["cpu", "cuda"]}}, ("removable", 1, 0, 0)),
    ],
)
def test_configs_that_must_agree(project, settings, fields, expected):
    project.registry(entry(**fields), **settings)
    project.ingest({"s::a": "pass"}, "--tag", "config=cpu", times=3)
    assert standing(project) == expected


def test_given_files_count_once_and_are_not_stored(project):
    project.registry(entry())
    project.ingest({"s::a": "pass"}, times=2)
    project.write("new.xml", junit({"s::a": "pass"}))
    assert project.verdicts("new.xml") == ["removable"]
    assert project.verdicts() == ["passing"]


@pytest.mark.parametrize("verdicts, code", [("needed", 1), ("dead,needed", 1), ("removable,dead", 0), ("neded", 2)])
def test_fail_on(project, verdicts, code):
    project.registry(entry())
    project.ingest({"s::a": "fail"})
    project.unskip("status", "--fail-on", verdicts, code=code)
