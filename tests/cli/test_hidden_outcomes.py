"""Reports that look cleaner than their run was. tests/fixtures/reports/record makes the recorded ones."""
import glob
import json
import subprocess
import sys

import pytest
from harness import FIXTURES, entry, json_lines, junit

MARKS = ("ambiguous", "cached", "doubtful", "retried")


def recorded(name):
    return (FIXTURES / "reports" / name).read_text()


def describe(line):
    marks = [mark for mark in MARKS if line.get(mark)]
    return " ".join([line["outcome"], *marks[:1]])


def outcomes(project, text):
    return {line["test"].rpartition("::")[2].strip(): describe(line) for line in project.read_results(text)}


def is_broken(project, text):
    return ("broken-run", None) in project.findings(text)


def explanation(project):
    return " ".join(project.unskip("explain", project.entries()[0]["id"]).stdout.split())


PLAYWRIGHT = {"fine": "pass", "expected": "xfail", "fixed": "xpass", "flaky": "pass retried"}
SUBTESTS = {"test_plain": "pass", "test_xfail_last": "xfail"}


@pytest.mark.parametrize(
    "name, expected",
    [
        ("playwright.xml", PLAYWRIGHT),
        ("playwright.json", PLAYWRIGHT),
        ("jest-todo.xml", {"cart slow": "pass", "cart total": "pass ambiguous"}),
        ("jest-todo.json", {"cart slow": "pass", "cart total": "skip"}),
        ("jest-plain.json", {"fine": "pass", "": "pass", "expected": "xfail"}),
        ("jest-plain.xml", {"fine": "pass", "": "pass"}),
        ("vitest-plain.xml", {"(no title)": "pass", "twin > known one": "fail", "fine": "pass"}),
        ("vitest-plain.json", {"twin known one": "fail", "twin known two": "fail", "fine": "pass"}),
        ("vitest-bail.xml", {"fine": "pass ambiguous"}),
        ("vitest-bail.json", {"fine": "skip"}),
        ("go-fresh.jsonl", {"TestFine": "pass", "TestHollow": "skip"}),
        ("go-cached.jsonl", {"TestFine": "pass cached"}),
        ("go-fresh.xml", {"TestFine": "pass"}),
        ("go-cached.xml", {"TestFine": "pass cached"}),
        ("pytest-subtests.xml", {**SUBTESTS, "test_xfail_first": "xfail", "test_strict": "xfail"}),
        ("pytest-subtests.json", {**SUBTESTS, "test_xfail_first": "pass ambiguous"}),
    ],
)
def test_recorded_reports(project, name, expected):
    found = outcomes(project, recorded(name))
    assert {test: found.get(test) for test in expected} == expected
    assert not is_broken(project, recorded(name))


@pytest.mark.parametrize("name", ["jest-hook.json", "jest-hook.xml", "vitest-hook.json", "vitest-hook.xml"])
def test_a_hook_that_throws_beside_a_listed_failure(project, name):
    project.registry(entry(match={"name": "*known"}), entry(match={"name": "*dirty"}))
    assert is_broken(project, recorded(name))
    project.ingest(recorded(name), times=3)
    assert project.verdicts() == ["needed", "untested"]


@pytest.mark.parametrize("failure, findings", [("", []), ("<failure>no</failure>", ["unexpected-failure"])])
def test_a_jest_test_without_any_name(project, failure, findings):
    text = f'<testsuites name="jest tests"><testsuite><testcase name="">{failure}</testcase></testsuite></testsuites>'
    assert [kind for kind, _ in project.findings(text)] == findings


def test_lit_proves_with_json_and_not_with_xml(project):
    config = "import lit.formats\nconfig.name = 's'\nconfig.suffixes = ['.t']\n"
    project.write("t/lit.cfg", config + "config.test_format = lit.formats.ShTest()\n")
    project.write("t/broken.t", "XFAIL: *\nRUN: false\n")
    project.write("t/fixed.t", "RUN: true\n")
    lit = sorted(glob.glob("/usr/lib/llvm-*/build/utils/lit/lit.py"))[0]
    subprocess.run([sys.executable, lit, "t", "-o", "r.json", "--xunit-xml-output=r.xml"], cwd=project.path, check=True)
    project.registry(entry(match={"name": "broken.t"}), entry(match={"name": "fixed.t"}), policy={"min_passes": 1})
    assert project.findings(project.read("r.xml")) == []
    said = project.ingest(project.read("r.xml")).stderr
    assert "2 passes prove nothing" in said and "lit -o FILE" in said
    assert project.verdicts() == ["untested", "untested"]
    assert "cannot tell a pass from an expected failure" in explanation(project)
    project.unskip("ingest", "r.xml", "r.json")
    assert project.verdicts() == ["needed", "removable"]


def test_other_suites_with_the_attributes_of_lit_give_proof(project):
    text = junit({"a.B::t": "pass"}, 'name="a.B" tests="1" failures="0" skipped="0"')
    assert outcomes(project, text) == {"t": "pass"}


def test_a_cached_pass_adds_nothing_but_is_unexpected(project):
    project.registry(entry(match={"name": "TestFine"}))
    project.ingest(recorded("go-fresh.jsonl"))
    assert "-count=1" in project.ingest(recorded("go-cached.jsonl"), times=3).stderr
    assert "passed 1 of the 3 runs in a row that prove it, not counting passes in cached results" in explanation(
        project
    )
    assert project.findings(recorded("go-cached.jsonl")) == [("unexpected-pass", "cart::TestFine")]
    project.ingest({"cart::TestFine": "pass"}, times=2)
    assert project.verdicts() == ["removable"]


@pytest.mark.parametrize("time, expected", [("0.050", "pass cached"), ("0.053", "pass"), ("0.033", "pass")])
def test_go_junit_report_adds_up_the_times_of_a_cached_package(project, time, expected):
    text = f"""<testsuite name="m" tests="2" failures="0" errors="0" id="0" hostname="h" time="{time}">
        <testcase name="TestA" classname="m" time="0.020"/><testcase name="TestB" classname="m" time="0.030"/>
    </testsuite>"""
    assert outcomes(project, text) == {"TestA": expected, "TestB": expected}


def go_event(action, package="m", **more):
    return {"Action": action, "Package": package, **more}


def test_a_long_cached_package_among_others(project):
    events = [go_event("pass", Test=f"Test{number}", Elapsed=0.25) for number in range(12_000)]
    events += [
        go_event("run", Test="TestLast"),
        go_event("attr", Test="TestLast", Key="k", Value="é\\\t"),
        go_event("output", Test="TestLast", Output="one\ttwo\nthree\n"),
        go_event("fail", Test="TestLast"),
        go_event("pass", "other", Test="TestFresh"),
        go_event("output", Output="ok  \tm\t(cached)\n"),
        go_event("pass"),
        go_event("pass", "other"),
    ]
    project.write("r.jsonl", json_lines(*events))
    lines = project.unskip("read", "--format", "json", "r.jsonl").stdout.splitlines()
    assert len(lines) == 12_002
    cached, last, fresh = project.read_results("\n".join(lines[-3:]))
    assert (cached["test"], describe(cached), cached["duration"]) == ("m::Test11999", "pass cached", 0.25)
    assert (last["outcome"], last["text"], last["facets"]) == ("fail", "one\ttwo\nthree", {"k": "é\\\t"})
    assert describe(fresh) == "pass"


def test_a_go_package_that_fails_after_its_tests(project):
    text = json_lines(go_event("pass", Test="TestA"), go_event("fail"))
    assert outcomes(project, text) == {"TestA": "pass doubtful", "(suite)": "error"}


@pytest.mark.parametrize(
    "text",
    [
        """<testsuites name="AllTests" failures="0"><testsuite name="A"><testcase name="dirty" classname="A"/>
        <testcase name="" classname=""><failure message="teardown"/></testcase></testsuite>
        <testsuite name="B"><testcase name="fine" classname="B"/></testsuite></testsuites>""",
        """{"testsuites": [{"name": "A", "testsuite": [{"name": "dirty", "status": "RUN"},
        {"name": "", "status": "RUN", "failures": [{"failure": "teardown"}]}]},
        {"name": "B", "testsuite": [{"name": "fine", "status": "RUN"}]}]}""",
    ],
)
def test_a_googletest_suite_that_fails_after_its_tests(project, text):
    assert outcomes(project, text) == {"dirty": "pass doubtful", "(suite)": "fail", "fine": "pass"}


@pytest.mark.parametrize(
    "status, expected", [("PASSED", "pass"), ("xfail", "xfail"), ("todo", "skip"), ("inconclusive", "pass ambiguous")]
)
def test_a_status_must_be_known_to_be_a_pass(project, status, expected):
    assert outcomes(project, f'<testsuite><testcase name="t" status="{status}"/></testsuite>') == {"t": expected}


def run_pytest(project, *flags):
    command = [sys.executable, "-m", "pytest", "--junitxml=r.xml", "-o", "junit_suite_name=renamed", *flags]
    subprocess.run(command, cwd=project.path, capture_output=True)
    return project.json_lines("read", "r.xml")


def test_an_xdist_group_is_no_part_of_a_test(project):
    project.write("grouped.py", recorded("sources/grouped.py"))
    [from_junit] = run_pytest(project, "grouped.py", "-n", "1", "--dist=loadgroup")
    assert from_junit["test"] == "grouped::test_write[a@b]"
    own = json_lines({"test": "grouped.py::test_write[a@b]@db", "outcome": "fail"})
    for text in (recorded("pytest-grouped.json"), recorded("pytest-grouped.jsonl"), own):
        [line] = project.read_results(text)
        assert (line["test"], line["address"]) == ("grouped::test_write[a@b]", "grouped.py::test_write[a@b]")


@pytest.mark.parametrize(
    "given, expected",
    [
        ("a.py::K::t@u@host", "a.K::t"),
        ("a.py::t[x@y]", "a::t[x@y]"),
        ("@scope/a.py::t", "@scope.a::t"),
        ("a.py::mail to a@b", "a::mail to a@b"),
        ("suite::t@smoke", "suite::t@smoke"),
    ],
)
def test_which_at_signs_start_a_group(project, given, expected):
    [line] = project.read_results(json_lines({"test": given, "outcome": "pass"}))
    assert line["test"] == expected


def test_a_test_that_was_only_set_up_has_not_passed(project):
    project.write("test_a.py", "def test_a(): assert 0\n")
    assert [describe(line) for line in run_pytest(project, "--setup-only")] == ["pass ambiguous"]


def test_a_renamed_pytest_suite_may_have_stopped_early(project):
    project.write("test_a.py", "def test_a(): assert 0\ndef test_b(): pass\n")
    assert run_pytest(project, "-x")[-1]["may_have_stopped_early"]


@pytest.mark.parametrize("session_time, expected", [(20.5, False), (11, True), (30, True)])
def test_under_xdist_a_pass_may_follow_the_stop(project, session_time, expected):
    text = f"""<testsuite name="pytest" time="{session_time}">
        <testcase classname="m" name="a" time="10"><failure/></testcase><testcase classname="m" name="b" time="10"/>
    </testsuite>"""
    assert project.read_results(text)[-1].get("may_have_stopped_early", False) == expected


@pytest.mark.parametrize(
    "classes, slowest, session_time, expected",
    [
        pytest.param(["a"] * 30 + ["b"] * 5, 1, 90, False, id="slow imports"),
        pytest.param(["a"] * 15 + ["a.K"] + ["a"] * 15 + ["b"] * 5, 1, 90, False, id="a class between functions"),
        pytest.param(["a"] * 30 + ["b", "a", "b", "b"], 1, 90, True, id="a class is taken up again"),
        pytest.param(["a"] * 35, 1, 90, True, id="one class shows no order"),
        pytest.param([f"m{number}" for number in range(35)], 1, 90, True, id="nor do classes of one test"),
        pytest.param(["a"] * 30 + ["b"] * 5, 40, 90, True, id="a slow test kept a worker busy"),
        pytest.param(["a", "b"] * 15, 1, 30, True, id="mixed classes, with times that happen to add up"),
    ],
)
def test_the_order_of_classes_tells_slow_imports_from_xdist(project, classes, slowest, session_time, expected):
    *passing, failing, last = classes
    cases = [f'<testcase classname="{name}" name="t{number}" time="1"/>' for number, name in enumerate(passing)]
    cases.append(f'<testcase classname="{failing}" name="fails" time="1"><failure/></testcase>')
    cases.append(f'<testcase classname="{last}" name="last" time="{slowest}"/>')
    text = f'<testsuite name="pytest" time="{session_time}">{"".join(cases)}</testsuite>'
    assert project.read_results(text)[-1].get("may_have_stopped_early", False) == expected


@pytest.mark.parametrize("flags, expected", [(["--stop-on-failure"], "untested"), ([], "dead")])
def test_ctest_may_have_stopped_early(project, flags, expected):
    project.write("CTestTestfile.cmake", "add_test(a false)\nadd_test(b true)\n")
    subprocess.run(["ctest", "--output-junit", "r.xml", *flags], cwd=project.path, capture_output=True)
    project.registry(entry(match={"name": "c"}))
    project.ingest(project.read("r.xml"), "--complete")
    assert project.verdicts() == [expected]


@pytest.mark.parametrize(
    "text, key",
    [
        (json_lines(go_event("fail", Test="TestA"), go_event("fail")), "may_have_stopped_early"),
        ('{"__version__": [], "tests": [{"name": "s :: a", "code": "FAIL"}]}', "may_have_stopped_early"),
        (recorded("jest-todo.json").replace('"numTotalTestSuites":1', '"numTotalTestSuites":2'), "partial"),
    ],
    ids=["go", "lit", "jest"],
)
def test_other_runners_may_have_stopped_early(project, text, key):
    assert project.read_results(text)[-1][key]


PASS = '<testcase classname="m" name="a" time="1.5"/>'
FAILURE = '<testcase classname="m" name="b" time="1.2"><failure/></testcase>'
CTEST_SUITE = (
    '<testsuite name="" tests="2" failures="1" disabled="0" skipped="0" hostname="" time="{}" timestamp="">'
    "{}</testsuite>"
)
NEXTEST_SUITE = '<testsuites name="nextest-run"><testsuite name="m">{}</testsuite></testsuites>'
MANY_PASSES = "".join(f'<testcase name="t{number}"/>' for number in range(128))


def go_log(events):
    """From words such as `run:A`."""
    pairs = (word.split(":") for word in events.split())
    return json_lines(*(go_event(action, Test=test) for action, test in pairs), go_event("fail"))


@pytest.mark.parametrize(
    "text, expected",
    [
        pytest.param(CTEST_SUITE.format(1, FAILURE + PASS), True, id="ctest -j"),
        pytest.param(CTEST_SUITE.format(2, FAILURE + PASS), False, id="ctest"),
        pytest.param(NEXTEST_SUITE.format(FAILURE + PASS), True, id="nextest"),
        pytest.param(NEXTEST_SUITE.format(FAILURE + MANY_PASSES), False, id="nextest --no-fail-fast"),
        pytest.param(go_log("run:A pause:A run:B fail:B cont:A pass:A"), True, id="go -failfast"),
        pytest.param(go_log("run:B fail:B run:A pass:A"), False, id="go"),
    ],
)
def test_a_test_that_was_running_may_pass_after_the_stop(project, text, expected):
    assert project.read_results(text)[-1].get("may_have_stopped_early", False) == expected


def pytest_log(status):
    stages = [
        {"$report_type": "TestReport", "nodeid": "m.py::a", "when": when, "outcome": "passed"}
        for when in ("setup", "call", "teardown")
    ]
    return json_lines(*stages, {"$report_type": "SessionFinish", "exitstatus": status})


def pytest_report(status):
    test = {"nodeid": "m.py::a", "outcome": "passed", "call": {"outcome": "passed"}}
    return json.dumps({"exitcode": status, "summary": {}, "tests": [test]})


def gtest_report(failing_suite):
    failure = {"name": "", "status": "RUN", "failures": [{"failure": "dirty"}]}
    suites = [
        {"name": "m", "testsuite": [{"name": "a", "status": "RUN"}]},
        {"name": failing_suite, "testsuite": [failure]},
    ]
    return json.dumps({"name": "AllTests", "testsuites": suites})


@pytest.mark.parametrize(
    "text, is_proof",
    [
        pytest.param(f"<testsuite>{PASS}<error/></testsuite>", False, id="an error of its suite"),
        pytest.param(f"<testsuites><testsuite>{PASS}</testsuite><error/></testsuites>", False, id="of the root"),
        pytest.param(
            f"<testsuites><testsuite>{PASS}</testsuite><testsuite><error/></testsuite></testsuites>",
            True,
            id="of a suite that ran nothing",
        ),
        pytest.param(
            f'<testsuite>{PASS}<testcase classname="m" name=""><error/></testcase></testsuite>',
            False,
            id="of its class",
        ),
        pytest.param(f'<testsuite failures="1">{PASS}</testsuite>', False, id="a failure in the header alone"),
        pytest.param(gtest_report("NonTestSuiteFailure"), False, id="googletest's environment"),
        pytest.param(gtest_report("Other"), True, id="another suite of googletest"),
        pytest.param(pytest_log(1), False, id="the status in pytest's log"),
        pytest.param(pytest_log(0), True, id="a good one there"),
        pytest.param(pytest_report(1), False, id="the status in pytest's report"),
        pytest.param(pytest_report(0), True, id="a good one in that"),
    ],
)
def test_a_pass_is_no_proof_beside_a_failure_that_it_may_have_caused(project, text, is_proof):
    project.registry(entry(match={"name": "a"}), policy={"min_passes": 1})
    project.ingest(text)
    assert (project.verdicts() == ["removable"]) == is_proof
