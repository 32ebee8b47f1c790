"""`verify` itself: choosing tests, rounds, narrowing, and processes. It runs a harness through the command runner."""
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from harness import FIXTURES, UNSKIP, entry, json_lines
from lifts import wait_for

pytestmark = pytest.mark.sanitized_once


def set_up(project, names, style="whole", command=None, **settings):
    command = command or [sys.executable, "-S", str(FIXTURES / "harness_by_name.py"), style, "{tests_file}", "{report}"]
    entries = [entry("skip", {"name": {"exact": name}}, id=f"e{number}") for number, name in enumerate(names)]
    project.registry(*entries, verify={"runner": "command", "command": command}, **settings)
    tags = [f"--tag=config={config}" for config in settings.get("configs", [])[:1]]
    project.ingest(json_lines(*({"test": name, "outcome": "skip"} for name in names)), *tags)


def calls(project):
    return project.read("calls.log").splitlines()


def last_message(project, test):
    return project.json("explain", test)["tests"][0]["message"]


def is_running(pid):
    try:
        state = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return False
    return state != "Z"


def survivors(project):
    return [pid for pid in project.read("pids").split() if is_running(pid)]


def assert_no_survivor(project):
    # With POSIX alone, unskip can kill its grandchildren but not wait for them.
    if "UNSKIP_POSIX" in os.environ:
        wait_for(lambda: not survivors(project))
    assert survivors(project) == []


def test_tests_run_until_they_are_proven_or_fail(project):
    set_up(project, ["pass", "fail", "skip", "missing", "flaky"])
    done = project.unskip("verify")
    assert project.verdicts() == ["removable", "needed", "untested", "untested", "needed"]
    # Two of the passes came beside a failure, and do not count.
    assert [calls(project).count(name) for name in ("pass", "fail", "skip", "flaky")] == [5, 1, 1, 2]
    assert [(run["kind"], run["lifted"]) for run in project.json("runs")["runs"][1:]] == [("verify", True)] * 3
    assert "Round 3, stored as run 4" in done.stdout and "1 stale entry can go" in done.stdout
    assert "1 test is missing from the runner's report, such as missing" in done.stderr


@pytest.mark.parametrize("style", ["whole", "stream"])
@pytest.mark.parametrize("jobs", [1, 3])
def test_a_segfault_a_hang_a_flaky_pass_and_a_silent_runner_in_one_batch(project, style, jobs):
    set_up(project, ["pass1", "segfault", "pass2", "hang", "pass3", "silent", "flaky", "pass4"], style)
    project.unskip("verify", "--timeout=3", "-j", jobs)
    verdicts = project.verdicts()
    assert verdicts[:6] + verdicts[7:] == ["removable", "needed"] * 3 + ["removable"]
    assert verdicts[6] in ("needed", "flaky")
    assert last_message(project, "segfault") == "the runner crashed with signal 11 (Segmentation fault)"
    assert last_message(project, "hang") == "the runner timed out after 3 seconds without progress"
    assert last_message(project, "silent") == "the runner ended with exit status 0 and wrote no report"
    assert "about to crash" in project.unskip("explain", "segfault").stdout
    assert_no_survivor(project)


def test_a_crash_that_does_not_come_again_costs_its_batch_the_round(project):
    set_up(project, ["pass", "crashonce"], policy={"min_passes": 1})
    assert "do not count in that round" in project.unskip("verify").stderr
    assert (calls(project).count("crashonce"), len(project.json("runs")["runs"])) == (3, 3)
    assert project.verdicts() == ["removable", "removable"]


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize(
    "other, verdict",
    [("pass3", "removable"), ("fail", "needed"), ("xpass", "removable"), ("segfault", "needed"), ("skip", "untested")],
)
def test_a_leak_is_found_whatever_else_sets_the_exit_status(project, other, verdict, jobs):
    set_up(project, ["pass1", "leak", "pass2", other], "stream", policy={"min_passes": 1})
    project.unskip("verify", "-j", jobs)
    assert project.verdicts() == ["removable", "needed", "removable", verdict]
    assert last_message(project, "leak") == "the runner ended with exit status 23 after the test passed"


def test_a_crash_after_the_whole_report_is_a_bad_exit(project):
    set_up(project, ["pass", "abort"])
    project.unskip("verify")
    assert project.verdicts() == ["removable", "needed"]
    assert last_message(project, "abort") == "the runner crashed with signal 6 (Aborted) after the test passed"


def test_a_bad_exit_that_takes_two_tests_frees_neither(project):
    set_up(project, ["pair1", "pair2", "pass1", "pass2"])
    assert "2 tests, such as pair1, do not count, as this came again" in project.unskip("verify").stderr
    assert project.verdicts() == ["untested", "untested", "removable", "removable"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_runner_that_always_exits_badly_blames_and_frees_nothing(project, monkeypatch, jobs):
    monkeypatch.setenv("STATUS", "5")
    set_up(project, ["fail", *(f"pass{number}" for number in range(40))])
    said = project.unskip("verify", "-j", jobs).stderr
    assert said.count("exit status 5 with no failure in its report, and exits badly whatever it is asked") == 1
    assert project.verdicts() == ["needed"] + ["untested"] * 40
    assert len(project.read("starts.log").splitlines()) == 6 + jobs


def test_a_lone_test_is_blamed_only_if_another_exits_well(project):
    set_up(project, ["leak"])
    assert "exits badly whatever" in project.unskip("verify").stderr
    assert project.verdicts() == ["untested"]
    project.ingest(json_lines({"test": "ordinary", "outcome": "pass"}))
    project.unskip("verify")
    assert project.verdicts() == ["needed"]


def test_a_report_may_doubt_its_passes_although_a_wrapper_hid_the_exit_status(project):
    project.write("report.xml", '<testsuite><testcase name="pass"/><error message="dirty"/></testsuite>')
    set_up(project, ["pass"], command=["sh", "-c", "cat report.xml", "{tests_file}"], policy={"min_passes": 1})
    assert "failed outside any test: dirty" in project.unskip("verify").stderr
    assert project.verdicts() == ["untested"]


def test_a_report_from_before_the_start_is_not_read(project):
    project.write("old.jsonl", json_lines({"test": "pass", "outcome": "pass"}))
    os.utime(project.path / "old.jsonl", (0, 0))
    set_up(project, ["pass"], command=["cp", "-p", "old.jsonl", "{report}"])
    assert "left a report that is older than its start" in project.refusal("verify")


def test_by_default_only_entries_that_lack_proof_run(project):
    set_up(project, ["pass1", "pass2", "pass3"], policy={"min_passes": 1})
    project.write("unskip.yaml", project.read("unskip.yaml") + "  by_design: true\n")
    assert [item["id"] for item in project.json("verify", "e0")["entries"]] == ["e0"]
    assert project.json("verify")["tests"] == ["pass2"]
    assert "There is no test to run" in project.unskip("verify").stdout
    assert project.json("verify", "e0", "e2")["tests"] == ["pass1", "pass3"]
    assert "did you mean 'e0'" in project.refusal("verify", "e00")


def test_a_dry_run_runs_and_stores_nothing(project):
    set_up(project, ["pass", "fail"])
    assert project.unskip("verify", "--dry-run").stdout == "pass\nfail\n"
    assert not (project.path / "calls.log").exists() and len(project.json("runs")["runs"]) == 1


def test_shards_split_the_tests_and_merge_again(project):
    names = [f"pass{number}" for number in range(12)]
    set_up(project, names, policy={"min_passes": 2})
    for shard in (1, 2, 3):
        project.write(f"{shard}.db", (project.path / ".unskip/history.db").read_bytes())
        assert project.json("verify", "--db", f"{shard}.db", "--shard", f"{shard}/3")["tests"]
    assert sorted(calls(project)) == sorted(names * 2)
    project.unskip("merge", "1.db", "2.db", "3.db")
    assert set(project.verdicts()) == {"removable"}


def test_each_config_needs_its_own_proof(project):
    set_up(project, ["pass"], configs=["cpu", "cuda"])
    assert "--tag config=NAME: cpu, cuda" in project.refusal("verify")
    assert "did you mean 'cuda'" in project.refusal("verify", "--tag=config=cdua")
    project.unskip("verify", "--tag=config=cpu", "--tag=torch=2.9")
    assert (project.verdicts(), project.json("runs")["runs"][-1]["tags"]) == (["passing"], {"torch": "2.9"})
    project.unskip("verify", "--tag=config=cuda")
    assert project.verdicts() == ["removable"]


def test_a_tag_can_wake_an_inactive_entry(project):
    set_up(project, ["pass"])
    project.write("unskip.yaml", project.read("unskip.yaml").replace("  match:\n", "  match:\n    os: windows\n"))
    project.ingest({"pass": "pass"}, "--tag=os=linux")
    assert (project.verdicts(), project.json("verify")["tests"]) == (["inactive"], [])
    assert project.json("verify", "--tag=os=windows")["entries"][0]["verdict"] == "removable"


def test_names_stay_names(project):
    names = ["$(touch x); `touch x`", "{report} {tests}", "--help", "two\nlines"]
    script = "import json, sys; [print(json.dumps({'test': n, 'outcome': 'pass'})) for n in sys.argv[1:] if n != '--']"
    set_up(project, names, command=[sys.executable, "-c", script, "{tests}"])
    assert "would be taken for an option" in project.unskip("verify").stderr
    assert project.verdicts() == ["removable", "removable", "untested", "untested"]
    set_up(project, names, command=[sys.executable, "-c", script, "--", "{tests}"])
    assert "its name has a line break" in project.unskip("verify").stderr
    assert project.verdicts()[2] == "removable" and not (project.path / "x").exists()
    project.registry(verify={"runner": "command", "command": ["sh", "-c", "run {tests}"]})
    assert "{tests} must be an argument of its own" in project.refusal("verify")


@pytest.mark.parametrize(
    "command, message",
    [
        (["./no-such-program"], "cannot start './no-such-program'"),
        (["sh", "-c", "echo no module named torch >&2; exit 3"], "| no module named torch"),
        (["echo", "all 40 tests passed"], "wrote a report that cannot be read"),
    ],
)
def test_a_runner_that_cannot_start_stores_nothing(project, command, message):
    set_up(project, [f"pass{number}" for number in range(40)], command=command)
    assert message in project.refusal("verify")
    assert len(project.json("runs")["runs"]) == 1


def test_an_exit_status_alone_proves_nothing(project):
    set_up(project, ["pass1", "pass2"], command=["true"])
    assert "wrote no report for any test" in project.unskip("verify").stderr
    assert project.verdicts() == ["untested", "untested"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_failures_but_no_unconfirmed_pass_and_leaves_no_child(project, stop):
    set_up(project, ["pass", "fail", "hang", "pass2"], "stream")
    environment = {**os.environ, "TMPDIR": str(project.path)}
    with subprocess.Popen(["env", "--default-signal", UNSKIP, "verify"], cwd=project.path, env=environment) as process:
        while not (project.path / "pids").exists() or not project.read("pids"):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(stop)
    assert process.returncode == -stop
    assert project.verdicts() == ["untested", "needed", "untested", "untested"]
    assert_no_survivor(project)
    assert not list(project.path.glob("unskip-*"))


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_no_child_or_daemon_outlives_a_sigkill(project, kill):
    set_up(project, ["hang"])
    environment = {**os.environ, "TMPDIR": str(project.path)}
    with subprocess.Popen([UNSKIP, "verify"], cwd=project.path, env=environment, start_new_session=True) as process:
        wait_for(lambda: (project.path / "pids").exists() and project.read("pids"), process)
        assert len(survivors(project)) == 3
        kill(process.pid, signal.SIGKILL)
    wait_for(lambda: not survivors(project))


def test_a_terminal_shows_a_progress_bar(project):
    set_up(project, ["hang"])
    assert "░  0 of 1 tests" in project.on_terminal("verify", "--timeout=1")


def test_a_project_without_a_runner_is_told_what_to_add(project):
    assert "verify: {runner: pytest" in project.refusal("verify")


def test_verify_runs_in_this_machines_leg_and_names_the_other(project):
    set_up(project, ["pass"])
    for system in ("linux", "windows"):
        project.ingest(
            json_lines({"test": "pass", "outcome": "skip"}),
            "--tag",
            f"os={system}",
            "--at",
            "@" + str(int(time.time())),
        )
    said = project.unskip("verify").stdout
    assert [run["tags"] for run in project.json("runs")["runs"] if run["kind"] == "verify"] == [{"os": "linux"}] * 3
    assert "unskip verify --tag os=windows" in said and "--tag os=linux" not in said
    assert "There is no test to run" in project.unskip("verify").stdout
    assert "this machine does not run windows" in project.unskip("verify", "--tag", "os=windows").stderr
    assert (project.verdicts(), len(calls(project))) == (["removable"], 4)


def test_verify_renews_the_proof_that_its_own_runs_make_old(project):
    set_up(project, ["pass1", "pass2"])
    project.ingest(json_lines({"test": "pass1", "outcome": "pass"}), "--lifted", times=3)
    assert project.verdicts() == ["removable", "untested"]
    project.unskip("verify")
    assert project.verdicts() == ["removable", "removable"]
    assert [calls(project).count(name) for name in ("pass1", "pass2")] == [1, 3]


def test_verify_on_a_newer_version_upgrades_no_leg_of_ci(project):
    set_up(project, ["pass"])
    project.ingest(json_lines({"test": "pass", "outcome": "fail"}), "--lifted", "--tag", "python=3.9")
    project.unskip("verify", "--tag", "python=3.12")
    assert project.verdicts() == ["partial"]
