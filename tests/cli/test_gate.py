"""`check`: what in one run differs from the registry."""
import datetime

import pytest
from harness import case, entry, junit

PASSED, FAILED, CHANGED = "unexpected-pass", "unexpected-failure", "changed-failure"


def kinds(project, cases, *flags):
    return [kind for kind, _ in project.findings([*cases, case("s::other")], *flags)]


@pytest.mark.parametrize(
    "expects, expected",
    [
        ([], {"fail": FAILED, "error": FAILED, "xpass": PASSED}),
        (["relax"], {"fail": FAILED, "error": FAILED, "xpass": PASSED}),
        (["xfail"], {"pass": PASSED, "xpass": PASSED}),
        (["skip"], {"xpass": PASSED}),
        (["flaky"], {"xpass": PASSED}),
        (["xfail", "skip"], {"xpass": PASSED}),
        (["flaky", "xfail"], {"xpass": PASSED}),
    ],
)
def test_each_outcome_under_each_entry(project, expects, expected):
    project.registry(
        *(
            entry(expect, {"suite": "s"}, **({"relax": {"dtype": False}} if expect == "relax" else {}))
            for expect in expects
        )
    )
    found = project.findings({f"s::{outcome}": outcome for outcome in "pass fail error skip xfail xpass".split()})
    assert sorted(found) == sorted((kind, f"s::{outcome}") for outcome, kind in expected.items())


@pytest.mark.parametrize(
    "texts, expected",
    [
        (["not supported"], []),
        (["Not Supported"], [CHANGED]),
        (["half.*"], [CHANGED]),
        ([{"regex": "^half.*ed$"}], []),
        (["timeout", "supported"], []),
        (["timeout", None], []),
        (["timeout", "crash"], [CHANGED]),
    ],
)
@pytest.mark.parametrize("outcome", ["fail", "error"])
def test_fails_with(project, texts, outcome, expected):
    project.registry(*(entry(id=f"e{i}", **({"fails_with": text} if text else {})) for i, text in enumerate(texts)))
    assert kinds(project, [case("s::a", outcome, "half is not supported")]) == expected


@pytest.mark.parametrize(
    "when, tags, on_pass, on_failure",
    [
        ("ort < 1.17", ["ort=1.9"], [PASSED], []),
        ("ort < 1.17", ["ort=1.20"], [], [FAILED]),
        ("ort < 1.17", [], [], [FAILED]),
        ("not ort < 1.17", [], [], [FAILED]),
        ("ort < 1.17 or os == mac", ["os=mac"], [PASSED], []),
        ("not (ort < 1.17 and os == mac)", ["os=linux"], [PASSED], []),
    ],
)
def test_conditions(project, when, tags, on_pass, on_failure):
    project.registry(entry(when=when))
    flags = [f"--tag={tag}" for tag in tags]
    assert [kinds(project, [case("s::a", outcome)], *flags) for outcome in ["pass", "fail"]] == [on_pass, on_failure]


def test_the_missing_facet_is_named(project):
    project.registry(entry(when="ort < 1.17"))
    assert "'ort'" in project.unskip("check", project.write("run.xml", junit({"s::a": "fail"})), code=1).stdout


def test_an_unknown_skip_does_not_make_a_pass_unexpected(project):
    project.registry(entry(), entry("skip", when="ort < 1.17"))
    assert kinds(project, [case("s::a")]) == []


@pytest.mark.parametrize(
    "cases",
    [
        [case("s::a", "retried")],
        [case("s::a", "fail"), case("s::a")],
        [case("s::a", seed=1), case("s::a", "error")],
    ],
)
def test_a_pass_beside_a_failure_is_not_unexpected(project, cases):
    project.registry(entry())
    assert kinds(project, cases) == []


@pytest.mark.parametrize("days, expected", [(-1, ["expired"]), (0, []), (1, [])])
def test_expired(project, days, expected):
    today = datetime.datetime.now(datetime.timezone.utc).date()
    project.registry(entry(expires=str(today + datetime.timedelta(days))))
    assert kinds(project, []) == expected


@pytest.mark.parametrize("cases", [[], [case("s::a", "skip")], [case("s::a"), '<error message="worker died"/>']])
def test_broken_run(project, cases):
    assert project.findings(cases) == [("broken-run", None)]


@pytest.mark.parametrize("chosen, code", [(PASSED, 1), (f"expired,{PASSED}", 1), (f"{FAILED},expired", 0), ("pas", 2)])
def test_fail_on(project, chosen, code):
    project.registry(entry())
    project.unskip("check", "--fail-on", chosen, project.write("run.xml", junit({"s::a": "pass"})), code=code)


def test_a_finding_leads_to_its_entry_and_stores_nothing(project):
    project.registry(entry(id="half"))
    report = project.json("check", project.write("run.xml", junit({"s::a": "pass", "s::b": "fail"})), code=1)
    assert report["ok"] is False
    assert [(item["entry"], item["file"], item["line"], item["command"].split()[1]) for item in report["findings"]] == [
        (None, None, None, "add"),
        ("half", "unskip.yaml", 3, "prune"),
    ]
    assert not (project.path / ".unskip").exists()


def test_without_files_the_newest_run_of_results_is_judged(project):
    assert "no run" in project.refusal("check")
    project.ingest({"s::earlier": "fail"}, "--tag", "config=cuda")
    project.ingest({"s::newest": "fail"})
    project.unskip("ingest", "--at", "2025-01-01", project.write("old.xml", junit({"s::old": "fail"})))
    project.ingest("s::listed\n", "--list")
    for flags, test in [([], "s::newest"), (["--tag", "config=cuda"], "s::earlier")]:
        assert [item["test"] for item in project.json("check", *flags, code=1)["findings"]] == [test]
