"""`prune --narrow` and `--demote` on marks, with what real pytest has shown."""
import re

from mark_cases import read_cases
from plugin_harness import bare_pytest
from suites import use_registry


def edit_after_verify(project, kind):
    """Gives the reason for each refusal, and pytest's summary of the edited files."""
    cases = read_cases(kind)
    for name, (before, _) in cases.items():
        project.write(name, before)
    use_registry(project, path="*.py", format="pytest")
    project.unskip("verify", code=(0, 1))
    done = project.unskip("prune", f"--{kind}", "--write", code=(0, 1))
    for name, (_, after) in cases.items():
        assert project.read(name).splitlines() == after.splitlines(), done.stderr
    summary = bare_pytest(project).splitlines()[-1]
    return re.findall(rf"cannot {kind} \S+: (.*)", done.stderr), re.findall(r"\d+ [a-z]+", summary)


def test_a_mark_moves_onto_the_tests_that_still_fail(project):
    refusals, summary = edit_after_verify(project, "narrow")
    assert refusals == [
        "no list that is written out in a `parametrize` of its function tells the tests to keep from those to free",
        "only a mark of pytest, or an alias of one in the same file, can go on a parameter set",
        "only a decorator of a function or a class can be moved onto some of its tests",
        "test_refused.TestA::test_inherited must keep it, and is not written in the class",
    ]
    assert summary == ["6 passed", "13 skipped", "5 xfailed", "2 xpassed"]


def test_a_skip_becomes_a_strict_expected_failure(project):
    refusals, summary = edit_after_verify(project, "demote")
    assert refusals == [
        "it is an alias or the project's own decorator, which other tests may use",
        "unittest.expectedFailure works only in a TestCase",
        "unittest has no expected failure with a condition",
        "only pytest.skip() in a function has a form that expects a failure",
    ]
    assert summary == ["1 passed", "4 skipped", "6 xfailed"]
