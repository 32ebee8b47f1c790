"""Reasons that a pass does not answer."""
import re

import pytest
from harness import entry
from suites import commit_all, counts, logged, use_registry, write_suite

REASONS = {
    "fails on Windows": "platform",
    "wrong with OpenBLAS 0.3": "platform",
    "overflows on 32-bit": "platform",
    "passing on some builds": "platform",
    "see IS_MACOS": "platform",
    "FLAKY": "flaky",
    "non-deterministic": "flaky",
    "sometimes fails on macOS": "flaky",
    "needs 16GB": "cost",
    "flaky, and too slow on Windows": "cost",
    "needs the network": "cost",
    "fixme: ORT failed to produce the correct result": None,
    "SoftMax does not support empty tensor as input": None,
    "loosened tolerance (1e-3, 1e-4)": None,
    "memory_format is not supported": None,
    "the rolling window of a random graph's network is a macro": None,
    "slowé armée": None,
}


def doubts(project):
    return [item["doubt"] for item in project.entries()]


def test_the_words_of_a_reason_raise_a_doubt(project):
    project.registry(*(entry(reason=reason) for reason in REASONS))
    assert dict(zip(REASONS, doubts(project))) == REASONS


def test_a_registry_adds_words(project):
    words = {"cost": "full dataset|corpus", "flaky": ["wobbly"], "platform": [["gaudi", "hpu"]]}
    reasons = ["reads the full corpus", "Wobbly!", "not on Gaudi", "too slow", "full"]
    project.registry(*(entry(reason=reason) for reason in reasons), policy={"doubts": words})
    assert doubts(project) == ["cost", "flaky", "platform", "cost", None]
    project.ingest({"a": "pass"}, "--tag", "config=hpu", times=3)
    assert doubts(project) == ["cost", "flaky", None, "cost", None]


@pytest.mark.parametrize("words, cause", [({"cost": ["?"]}, "has no word"), ({"empty": ["stub"]}, "unknown key")])
def test_bad_words_are_refused_with_their_line(project, words, cause):
    project.registry(policy={"doubts": words})
    assert re.search(rf"unskip.yaml:\d+: .*{cause}", project.refusal("status"))


def test_a_platform_that_the_entry_turns_on_is_no_doubt(project):
    project.registry(
        entry(reason="fails on Windows", when="os == win32"),
        entry(reason="needs Windows", when="os != windows"),
        entry(reason="no CUDA kernel", match={"name": "a", "device": "cuda"}),
        entry(reason="fails on Windows", when="os == windows or python < 3.9"),
        entry(reason="fails with MKL on Windows", when="os == windows"),
        entry(reason="fails on Windows", match={"name": "test_windows"}),
        entry(reason="no kernel", when='unknown("IS_MACOS or RUN_SLOW")'),
    )
    assert doubts(project) == [None, None, None, "platform", "platform", "platform", None]


def test_every_test_must_pass_on_every_platform_that_is_named(project):
    project.registry(entry(match={"name": ["a", "b"]}, reason="fails on Windows, and with CUDA"))
    both = {"a": "pass", "b": "pass"}
    project.ingest(both, "--tag", "config=no-cuda", "--tag", "os=linux", "--tag", "cuda=none", times=3)
    assert [(item["verdict"], item["doubt"]) for item in project.entries()] == [("removable", "platform")]
    project.ingest(both, "--tag", "config=other", "--tag", "os=windows-2022")
    assert doubts(project) == ["platform"]
    project.ingest({"a": "pass"}, "--tag", "config=big", "--tag", "cuda=12.4")
    assert doubts(project) == ["platform"]
    project.ingest(both, "--tag", "config=big", "--tag", "cuda=12.4")
    assert doubts(project) == [None]


def test_flakiness_is_answered_by_a_long_streak_on_several_commits(project):
    project.registry(entry(reason="flaky"), entry(match={"name": "b"}, reason="flaky"))
    commit_all(project)
    project.ingest({"a": "pass"}, times=2)
    project.ingest({"a": "pass", "b": "pass"}, times=28)
    assert doubts(project) == ["flaky", "flaky"]
    project.git("commit", "--allow-empty", "-qm", "Next")
    project.ingest({"a": "pass", "b": "pass"})
    assert doubts(project) == [None, "flaky"]


def test_reports_show_the_doubt_and_what_answers_it(project):
    project.registry(entry(id="it", reason="fails on Windows"))
    commit_all(project)
    project.ingest({"a": "pass"}, times=3)
    for command in [["status"], ["explain", "it"], ["explain", "a"], ["hook", "run"], ["report", "--format", "html"]]:
        done = project.unskip(*command)
        assert re.search("doubt.*platform, as it says .*Windows.*would answer it", done.stdout + done.stderr), command
    assert project.json("explain", "it")["entry"]["doubt"] == "platform"


def test_sweep_leaves_doubted_lines_and_spares_costly_tests_which_verify_runs(project):
    doubted = [f"test_w{number}" for number in range(12)]
    fixed = [f"test_f{number}" for number in range(12)]
    tests = "".join(f"def {name}(): assert 1\n" for name in ["test_big", "test_kept", *fixed, *doubted])
    lines = ["test_big  # too slow", "test_a.py::test_big", "test_kept  # unskip: keep", *fixed]
    write_suite(project, tests, lines + [f"{name}  # flaky" for name in doubted])
    use_registry(project)
    done = project.unskip("sweep")
    assert "12 pass, but that does not answer their reason" in done.stderr
    assert "flaky    skips.txt:16  it says 'flaky'" in done.stderr
    assert len(done.stderr.splitlines()) <= 24
    assert sorted(re.findall(r"^-(test\w+)", done.stdout, re.M)) == sorted(fixed)
    ran = logged(project, "ran.log")
    assert "test_big" not in ran and ran.count("test_w0") == 1
    project.unskip("verify")
    assert logged(project, "ran.log") == ["test_big"]


MARKS = """import pathlib, pytest

@pytest.mark.skip(reason="old bug")
def test_fixed(): assert 1

@pytest.mark.skip(reason="old bug")
def test_stub(): pass

# Fails on Windows.
@pytest.mark.skip(reason="old bug")
@pytest.mark.parametrize("n", [0, 1])
def test_partly(n): assert n

@pytest.mark.xfail(reason="old bug", strict=False)
def test_lenient(): assert 1

@pytest.mark.xfail(reason="too slow")
@pytest.mark.xfail(reason="old bug")
def test_costly(): pathlib.Path("costly").touch()

@pytest.mark.skip(reason="old bug")  # unskip: keep
def test_kept(): pathlib.Path("kept").touch()

@pytest.mark.parametrize("n", [
    pytest.param(1, marks=pytest.mark.skip(reason="old bug")),
    pytest.param(9, marks=pytest.mark.skip(reason="too slow")),
])
def test_sizes(n): assert n < 9 or pathlib.Path("costly").touch()
"""


def test_a_mark_with_a_doubt_is_at_best_passing(project):
    project.write("test_a.py", MARKS)
    project.write("pytest.ini", "[pytest]\nxfail_strict = true\n")
    use_registry(project, path="*.py", format="pytest")
    answer = project.json("sweep")
    assert {item["line"]: (item["verdict"], item["doubt"]) for item in answer["entries"]} == {
        3: ("removable", None),
        6: ("passing", "empty"),
        10: ("partial", "platform"),
        14: ("passing", "flaky"),
        17: ("untested", "cost"),
        18: ("untested", None),
        21: ("by-design", None),
        25: ("removable", None),
        26: ("untested", "cost"),
    }
    assert (counts(answer)["doubted"], counts(answer)["costly"]) == (2, 2)
    assert [edit["line"] for edit in answer["edits"] + answer["left"]] == [3, 25]
    assert "2 marks pass, but that does not answer their reason" in project.unskip("status").stdout
    assert "only --force" in project.refusal("prune", "test_a.py:6")
    assert "never narrowed" in project.refusal("prune", "--narrow", "test_a.py:10")
    assert "1 costly test is not run" in project.unskip("verify", "test_a.py:18").stderr
    assert not (project.path / "costly").exists() and not (project.path / "kept").exists()
    project.unskip("verify", "test_a.py:17", "test_a.py:21")
    assert (project.path / "costly").exists() and (project.path / "kept").exists()
