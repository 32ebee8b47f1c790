"""A runner that exits badly, with no failure in its report, has failed."""
import pytest
from harness import entry, junit

PASS = {"a": "pass"}


@pytest.fixture(autouse=True)
def registry(project):
    project.registry(entry("skip"), entry(match={"name": "known"}), policy={"min_passes": 1})


@pytest.mark.parametrize(
    "known, status, is_broken",
    [
        ("skip", "0", False),
        ("skip", "1", True),
        ("xfail", "1", True),
        ("fail", "1", False),
        ("error", "8", False),
        ("fail", "124", True),
        ("fail", "139", True),
        ("fail", "-11", True),
        ("fail", "3221225477", True),
    ],
)
def test_a_status_that_no_failure_explains_breaks_the_run(project, known, status, is_broken):
    cases = {**PASS, "known": known}
    assert project.findings(cases, f"--exit-status={status}") == [("broken-run", None)] * is_broken
    project.ingest(cases, "--lifted", f"--exit-status={status}")
    assert project.verdicts()[0] == ("untested" if is_broken else "removable")


def test_such_a_run_proves_nothing_and_ends_no_test(project):
    said = project.ingest(PASS, "--lifted", "--complete", "--exit-status", "23").stderr
    assert "the runner exited with status 23, which no failure in its report explains" in said
    assert project.verdicts() == ["untested", "untested"]
    assert "passed only in a broken run" in project.entries()[0]["why"]


def test_each_file_can_have_its_own_status(project):
    files = [project.write("one.xml", junit({"known": "fail"})), project.write("two.xml", junit(PASS))]
    project.unskip("check", "--exit-status", "1,0", *files)
    assert "status 1" in project.unskip("check", "--exit-status", "1,1", *files, code=1).stdout


def test_giving_the_status_later_corrects_the_stored_run(project):
    project.unskip("ingest", "--lifted", project.write("r.xml", junit(PASS)))
    assert project.verdicts()[0] == "removable"
    assert project.json("ingest", "--lifted", "--exit-status", "1", "r.xml")["effect"] == "corrected"
    assert project.verdicts()[0] == "untested"


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["--exit-status=", "r.xml"], "as a number"),
        (["--exit-status=0,", "r.xml"], "as a number"),
        (["--exit-status=$?", "r.xml"], "as a number"),
        (["--exit-status=0,1", "r.xml"], "one for each of the 1 files"),
        (["--exit-status=0"], "none were given"),
    ],
)
def test_a_bad_status_is_refused(project, arguments, words):
    project.write("r.xml", junit(PASS))
    assert words in project.refusal("check", *arguments)
