"""`sweep` on real pytest: what it finds, runs, prints and writes."""
import os
import signal
import subprocess
import time

import pytest
from harness import UNSKIP, entry
from plugin_harness import require
from suites import PYTEST, commit_all, counts, drop_registry, edited_lines, logged, refusals, use_registry, write_suite

pytestmark = pytest.mark.sanitized_once

TESTS = """
def test_plain(): pass
def test_fixed(): pass
def test_broken(): assert 1 == 2
@pytest.mark.parametrize("dtype", ["int8", "float16"])
def test_cast(dtype): assert dtype == "int8"
"""
SKIPS = ["test_a.py::test_fixed  # crashed on 1.2", "test_a.py::test_broken", "test_a.py::test_cast", "test_gone"]
SWEPT_SKIPS = "test_a.py::test_broken\ntest_a.py::test_cast[float16]\ntest_gone\n"


@pytest.fixture
def suite(project):
    write_suite(project, TESTS, SKIPS)
    use_registry(project)
    return project


def test_without_a_registry_it_prints_a_patch_that_applies_and_writes_only_its_history(suite):
    drop_registry(suite)
    commit_all(suite)
    done = suite.unskip("sweep", "skips.txt", "--", *PYTEST)
    assert suite.git("status", "--porcelain") == ""
    assert (suite.path / ".unskip/history.db").exists()
    assert "Found 4 masks in skips.txt." in done.stderr and "-m pytest -p no:cacheprovider" in done.stderr
    assert "1 can go      1 can shrink      1 still fails" in done.stderr
    assert "Tried the patch: the 2 freed tests ran and passed, among 1 neighbour." in done.stderr
    assert len(done.stderr.splitlines()) <= 24
    subprocess.run(["git", "apply"], cwd=suite.path, input=done.stdout.encode(), check=True)
    assert suite.read("skips.txt") == SWEPT_SKIPS
    # Three rounds, of which the first also lists the tests, and the trial.
    assert len(logged(suite, "starts.log")) == 4
    assert logged(suite, "ran.log").count("test_broken") == 1


def test_it_finds_the_runner_and_works_from_a_folder_below(suite, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(PYTEST[0]), prepend=os.pathsep)
    drop_registry(suite)
    suite.write("docs/index.md", "")
    commit_all(suite)
    said = suite.unskip("-C", "docs", "sweep", "--write", "../skips.txt").stderr
    assert "Running their tests with pytest: python" in said
    assert suite.read("skips.txt") == SWEPT_SKIPS


def test_json_has_the_keys_of_status_and_the_patch(suite):
    answer = suite.json("sweep")
    assert answer["counts"]["removable"] == 1 and "-test_a.py::test_fixed" in answer["patch"]
    assert counts(answer) == {"go": 1, "shrink": 1, "fail": 1, "unmatched": 1}
    assert answer["tried"] == {"freed": 2, "neighbours": 1, "failing_before": 0}
    assert answer["finished"] and not answer["written"]


@pytest.mark.parametrize("flags, command", [(["-j", "2"], []), ([], ["-n", "2"]), ([], ["-x"])])
def test_the_way_of_running_changes_nothing(suite, flags, command):
    require("xdist")
    suite.unskip("sweep", "--write", *flags, "--", *PYTEST, *command)
    assert suite.read("skips.txt") == SWEPT_SKIPS


def test_the_list_stays_lifted_until_every_worker_has_collected(suite):
    require("xdist")
    watch = """
import os, time
if os.environ.get("PYTEST_XDIST_WORKER") == "gw1" and "UNSKIP_LIST" in os.environ:
    for _ in range(500):
        if (HERE / "skips.txt").read_text():
            (HERE / "early.log").write_text("restored")
        time.sleep(0.002)
"""
    suite.write("conftest.py", suite.read("conftest.py") + watch)
    use_registry(suite, command=[*PYTEST, "-n", "2"])
    suite.unskip("verify", "skips.txt:1")
    assert logged(suite, "early.log") == [] and suite.verdicts()[0] == "removable"


def test_a_second_sweep_of_the_same_code_only_tries_the_patch(suite):
    commit_all(suite)
    first = suite.json("sweep")
    logged(suite, "ran.log")
    second = suite.unskip("sweep")
    assert second.stdout == first["patch"] and "Round" not in second.stderr
    assert "were not run again; `unskip verify` does that" in second.stderr
    assert "test_broken" not in logged(suite, "ran.log")
    suite.write("test_a.py", suite.read("test_a.py").replace("1 == 2", "True"))
    assert counts(suite.json("sweep"))["go"] == 2


def test_only_a_complete_listing_makes_an_entry_dead(suite):
    assert "--complete deletes" in suite.unskip("sweep").stderr
    assert ("remove", 4) not in edited_lines(suite.json("sweep", "--complete", "--", *PYTEST, "-k", "fixed"))
    assert ("remove", 4) in edited_lines(suite.json("sweep", "--complete"))


def test_a_listing_with_a_module_that_does_not_load_is_not_complete(suite):
    suite.write("test_b.py", "import no_such_module\ndef test_gone(): assert False\n")
    done = suite.unskip("sweep", "--complete", "--write")
    assert "no entry is dead by --complete" in done.stderr
    assert suite.read("skips.txt") == SWEPT_SKIPS


def test_it_runs_only_what_the_command_selects(suite):
    answer = suite.json("sweep", "--", *PYTEST, "-k", "fixed")
    assert counts(answer) == {"go": 1, "unselected": 2, "unmatched": 1}
    assert set(logged(suite, "ran.log")) == {"test_fixed"}


@pytest.mark.parametrize("selection", [["-k", "int8"], ["test_a.py::test_cast[int8]"]])
def test_an_entry_stays_on_its_tests_outside_the_selection(suite, selection):
    answer = suite.json("sweep", "--", *PYTEST, *selection)
    assert answer["patch"] == "" and "selects none of the tests that it keeps" in refusals(answer)[3]
    assert set(logged(suite, "ran.log")) == {"test_cast[int8]"}


@pytest.mark.parametrize("selection", [["test_a.py"], ["--ignore=test_b.py"]])
def test_a_name_that_another_file_has_too_is_not_proven_by_one_file(suite, selection):
    suite.write("skips.txt", "test_fixed\n")
    suite.write("test_b.py", "def test_fixed(): assert False\n")
    assert suite.json("sweep", "--", *PYTEST, *selection)["edits"] == []
    assert suite.verdicts() == ["passing"]


def test_nor_by_the_folder_in_which_the_command_starts(suite):
    suite.write("skips.txt", "test_fixed\n")
    suite.write("near/test_b.py", "def test_fixed(): pass\n")
    suite.write("test_a.py", "def test_fixed(): assert False\n")
    done = suite.unskip("-C", "near", "sweep", "--", *PYTEST, "--confcutdir=..")
    assert done.stdout == "" and "1 lacks proof" in done.stderr


def test_nor_by_a_complete_run_from_before_the_other_file(suite):
    suite.write("skips.txt", "test_fixed\n")
    commit_all(suite)
    suite.ingest({"test_a::test_fixed": "skip", "test_a::test_plain": "pass"}, "--complete")
    suite.write("test_b.py", "def test_fixed(): assert False\n")
    assert counts(suite.json("sweep", "--", *PYTEST, "test_a.py")) == {"lack_proof": 1}


def test_nor_by_the_files_that_load_here(suite):
    suite.write("skips.txt", "test_fixed\ntest_plain\n")
    suite.write("test_b.py", "import pytest\npytest.importorskip('cupy')\ndef test_fixed(): assert False\n")
    answer = suite.json("sweep", "--", *PYTEST)
    assert edited_lines(answer) == [("remove", 2)]
    assert "may cover tests in test_b.py, which does not load here" in refusals(answer)[1]


def test_where_and_paths_choose_entries(suite):
    suite.write("test_b.py", "def test_other(): pass\n")
    suite.write("skips.txt", suite.read("skips.txt") + "test_b.py::test_other\n")
    assert edited_lines(suite.json("sweep", "test_b.py")) == [("remove", 5)]
    assert edited_lines(suite.json("sweep", "--where", "name=test_fixed")) == [("remove", 1)]
    assert "test_broken" not in logged(suite, "ran.log")


def test_shards_share_the_tests_and_narrow_nothing_that_may_yet_go_whole(project):
    tests = "@pytest.mark.parametrize('n', range(8))\ndef test_many(n): pass\n"
    write_suite(project, tests, ["test_a.py::test_many"])
    use_registry(project)
    assert project.json("sweep", "--shard", "1/2")["edits"] == []
    assert 0 < len(logged(project, "ran.log")) < 8
    assert edited_lines(project.json("sweep", "--shard", "2/2")) == [("remove", 1)]


def test_entries_of_the_registry_itself_are_swept(suite):
    suite.write("skips.txt", "")
    use_registry(suite, entry("xfail", {"name": "test_fixed"}), entry("skip", {"name": "test_broken"}))
    suite.unskip("sweep", "--write")
    assert "test_fixed" not in suite.read("unskip.yaml") and "test_broken" in suite.read("unskip.yaml")


def test_commit_takes_only_its_own_edits_and_gives_the_evidence(suite):
    commit_all(suite)
    suite.write("staged.md", "mine")
    suite.git("add", "staged.md")
    suite.write(".gitignore", suite.read(".gitignore") + "*.tmp\n")
    answer = suite.json("sweep", "--commit")
    assert suite.git("rev-parse", "HEAD").startswith(answer["commit"])
    assert suite.git("show", "--name-only", "--format=") == "skips.txt"
    assert suite.git("status", "--porcelain").splitlines() == ["M .gitignore", "A  staged.md"]
    message = suite.git("log", "-1", "--format=%B")
    assert message.startswith("Unskip tests: remove 1 entry, narrow 1 entry\n")
    assert "(skips.txt:1): crashed on 1.2\n  passes on " in message and "the 2 freed tests ran and passed" in message


def test_commit_is_refused_before_any_test_runs_outside_git(suite):
    assert "git" in suite.refusal("sweep", "--commit")
    assert logged(suite, "starts.log") == []


HANGING = """
def test_fixed(): pass
def test_slow():
    pathlib.Path("waiting.log").touch()
    while pathlib.Path("hang.log").exists(): time.sleep(0.02)
def test_last(): pass
"""


def start_hanging_sweep(project, *flags):
    write_suite(project, HANGING, ["test_fixed", "test_slow", "test_last"])
    use_registry(project)
    project.write("hang.log", "")
    sweep = subprocess.Popen([UNSKIP, "sweep", *flags], cwd=project.path, text=True, stderr=subprocess.PIPE)
    while not (project.path / "waiting.log").exists():
        assert sweep.poll() is None, sweep.stderr.read()
        time.sleep(0.02)
    return sweep


def test_ctrl_c_writes_nothing_and_the_next_sweep_goes_on(project):
    sweep = start_hanging_sweep(project, "--write")
    sweep.send_signal(signal.SIGINT)
    said = sweep.communicate()[1]
    assert sweep.returncode == -signal.SIGINT and "the next sweep goes on" in said
    assert project.read("skips.txt") == "test_fixed\ntest_slow\ntest_last\n"
    logged(project, "hang.log")
    assert counts(project.json("sweep")) == {"go": 3}


def test_a_second_sweep_is_refused_while_other_commands_see_the_real_list(project):
    sweep = start_hanging_sweep(project)
    assert project.read("skips.txt") == ""
    assert "is running tests in this checkout" in project.refusal("sweep")
    assert len(project.entries()) == 3
    logged(project, "hang.log")
    assert "3 can go" in sweep.communicate()[1]


def test_a_budget_stops_a_test_that_hangs_and_blames_nothing(project):
    write_suite(project, HANGING, ["test_slow"])
    use_registry(project)
    project.write("hang.log", "")
    answer = project.json("sweep", "--budget", "2s")
    assert not answer["finished"] and counts(answer) == {"lack_proof": 1}
    assert project.read("skips.txt") == "test_slow\n"


def test_under_a_budget_the_first_tests_are_proven_before_all_have_run(project):
    tests = "".join(f"def test_{number:02}(): pass\n" for number in range(40))
    write_suite(project, tests, [f"test_{number:02}" for number in range(40)])
    use_registry(project, min_passes=2)
    assert counts(project.json("sweep", "--budget", "1h")) == {"go": 40}
    assert logged(project, "ran.log")[:4] == ["test_00", "test_01"] * 2


@pytest.mark.parametrize("budget", ["", "0", "soon", "5x", "-1", "1m1h"])
def test_a_bad_budget(suite, budget):
    assert "give a time such as 90s" in suite.refusal("sweep", f"--budget={budget}")


def test_what_is_missing_is_named(project):
    drop_registry(project)
    assert "as in `unskip sweep skips.txt`" in project.refusal("sweep")
    project.write("skips.txt", "test_a\n")
    assert "there is no file or folder 'skip.txt'" in project.refusal("sweep", "skip.txt")
    assert "no shell runs the command" in project.refusal("sweep", "skips.txt", "--", "A=1", "pytest")
    assert "cannot list its tests" in project.refusal("sweep", "skips.txt", "--", "true", "{tests}")
    assert "say how to run the tests" in project.refusal("sweep", "skips.txt")
    assert "cannot tell which test runner 'true' is" in project.refusal("sweep", "skips.txt", "--", "true")
    assert "cannot start 'no/pytest'" in project.refusal("sweep", "skips.txt", "--", "no/pytest")
    assert project.read("skips.txt") == "test_a\n"


def test_a_runner_that_cannot_start_gives_its_output_and_no_verdict(suite):
    suite.write("conftest.py", "import no_such_module")
    said = suite.refusal("sweep")
    assert "ran no test" in said and "No module named 'no_such_module'" in said
    assert set(suite.verdicts()) == {"untested"}


def test_a_wrapper_that_keeps_the_options_from_pytest(suite):
    assert "a script that passes its arguments on" in suite.refusal("sweep", "--", "sh", "-c", "true")


def test_a_list_that_has_been_emptied_is_no_error(suite):
    suite.write("skips.txt", "# none left\n")
    assert counts(suite.json("sweep", "--write", "skips.txt")) == {}
    assert logged(suite, "starts.log") == []


def test_an_entry_is_not_unmatched_for_want_of_time_to_list_the_tests(suite):
    suite.write("conftest.py", "import time; time.sleep(600)")
    assert counts(suite.json("sweep", "--budget", "1s")) == {"lack_proof": 4}


def test_entries_that_are_all_for_another_config(suite):
    suite.write("skips.txt", "")
    use_registry(suite, entry("skip", {"name": "test_fixed", "config": "cuda"}))
    assert "No entry is for the config 'default'; name yours with --tag" in suite.unskip("sweep").stderr


def test_a_command_that_selects_nothing(suite):
    assert "selects none of the 5 tests" in suite.refusal("sweep", "--", *PYTEST, "-k", "nothing")
