"""The manual's workflows on a pytest project, and the gate of the action and the component."""
import json

import pytest
import yaml
from ci_services import ACTION, COMPONENT, JOB_TOKEN, OWN_TOKEN, SPEC, on_github, on_gitlab
from harness import entry, junit

pytestmark = pytest.mark.unsanitized

VERIFY = {"runner": "pytest", "command": ["python3", "-m", "pytest", "tests"]}


@pytest.fixture
def suite(service, project):
    project.write("pytest.ini", "[pytest]\n")
    project.write("tests/test_a.py", "def test_ok(): pass\ndef test_fixed_1(): pass\ndef test_broken(): assert 0\n")
    fixed = "".join(f"def test_fixed_{number}(): pass\n" for number in "23456")
    project.write("tests/test_größe 2.py", "def test_known(): assert 0\n" + fixed)
    project.registry(
        entry("skip", {"name": "test_fixed_*"}, id="fixed"),
        entry("skip", {"name": "test_broken"}, id="broken"),
        entry("xfail", {"name": "test_known"}, id="known"),
        entry("xfail", {"name": "test_gone"}, id="gone"),
        policy={"min_passes": 1},
        verify=VERIFY,
    )
    service.push()
    return service


@pytest.fixture
def quick(service, project):
    """The gate without pytest: its results are in the repository."""
    project.write("results.jsonl", '{"test": "s::a", "outcome": "pass"}\n')
    service.push()
    return service


def proposed_ids(service):
    return [item["id"] for item in yaml.safe_load(service.forge.git("show", "unskip-sweep:unskip.yaml"))["entries"]]


def test_a_push_and_a_night_end_in_a_pull_request(suite):
    suite.run("push")
    suite.run("schedule")
    assert proposed_ids(suite) == ["broken", "known"]
    [request] = suite.forge.requests
    assert (request["state"], request["base"], request["branch"]) == ("open", "main", "unskip-sweep")
    assert "` fixed `" in request["text"] and "Freed tests that ran and passed: 6." in request["text"]
    assert suite.in_checkout("rev-parse", "HEAD", "--is-shallow-repository").split() == [suite.commit, "false"]
    assert suite.in_checkout("status", "--porcelain", "--untracked-files=no") == ""
    runs = suite.history()
    assert [(run["complete"], run["branch"]) for run in runs if run["kind"] == "results"] == [(True, "main")]
    assert "verify" in [run["kind"] for run in runs]


def test_shards_run_a_file_whose_name_is_not_ascii_and_join_into_one_run(suite):
    suite.page = "ci-matrix.md"
    suite.run("push")
    assert [(run["complete"], run["tests"]) for run in suite.history()] == [(True, 9)]


def test_a_sharded_night_without_a_history_or_anything_to_prove_passes(service, project):
    project.registry(verify={"runner": "command", "command": ["true", "{tests}"]})
    service.push()
    service.page = "ci-matrix.md"
    assert "no entry can go or shrink" in service.run("schedule")
    assert service.forge.requests == []


@pytest.mark.parametrize("script", ["kill -SEGV $$", "false | cat"])
@on_github
def test_a_bad_exit_that_no_failure_explains_fails_the_gate(quick, script):
    quick.run("fork", code=1, run=script)
    assert "broken-run" in quick.findings()


def test_a_red_run_fails_the_gate_and_is_recorded_with_its_tags_as_text(quick, project):
    project.write("out/-a [1].xml", junit({"s::a": "fail"}))
    project.write("out/deep/b.xml", junit({"s::b": "pass"}))
    quick.push()
    text = "`touch ran`; $(touch ran)"
    inputs = {"run": "own=1; exit $own", "results": "out/-a [1].xml\nout/*/*.xml\n", "tags": f"'note={text}' gpu=a10"}
    quick.run("push", code=1, **inputs)
    assert "unexpected-failure" in quick.findings()
    [run] = quick.history()
    assert (run["tests"], run["tags"]) == (2, {"note": text, "gpu": "a10"})
    assert not (quick.folder / "ran").exists()


@on_github
def test_legs_stay_apart_and_a_shard_that_runs_again_joins_its_run(quick):
    for leg, shard, test in [("a", "1/2", "one"), ("b", "1/2", "one"), ("a", "2/2", "two"), ("a", "2/2", "two")]:
        result = json.dumps({"test": test, "outcome": "pass", "duration": quick.pipelines})
        quick.variables = {"GITHUB_RUN_ID": "1"}
        quick.run("push", run=f"echo '{result}' >new.jsonl", results="new.jsonl", shard=shard, tags=f"os={leg}")
    runs = sorted((run["tags"]["os"], run["complete"], run["tests"]) for run in quick.history())
    assert runs == [("a", True, 2), ("b", False, 1)]


def test_a_pull_request_is_judged_but_not_recorded_even_with_a_token_that_can_write(quick):
    assert "not recorded" in quick.run("fork", run="true")
    assert quick.forge.runs() == []


@on_github
@pytest.mark.parametrize(
    "variables",
    [
        {"GITHUB_EVENT_NAME": "pull_request_target"},
        {"GITHUB_EVENT_NAME": "workflow_dispatch", "GITHUB_SHA": "0" * 40},
        {"GITHUB_REF": "refs/tags/main"},
    ],
)
def test_only_the_default_branchs_own_commit_is_recorded_or_swept(quick, variables):
    quick.variables = {"GITHUB_EVENT_NAME": "push", **variables}
    assert "not recorded" in quick.run("push", run="true")
    assert "only on the default branch" in quick.run("push", code=2, task="sweep", run="", results="")
    assert quick.forge.runs() == []


@on_gitlab
def test_a_mirrored_pull_request_from_a_branch_called_main_is_not_recorded(quick):
    assert "not recorded" in quick.run("external_pull_request_event", run="true")


def test_a_token_that_cannot_push_gets_advice(quick):
    quick.can_write = False
    said = quick.run("push", code=2, run="true")
    assert "`contents: write`" in said or "allow the job token to push" in said
    quick.run("push", run="true", record="never")


@on_gitlab
def test_the_job_token_records_where_it_may_push_but_does_not_sweep(quick):
    quick.can_write, quick.job_token_can_push = False, True
    quick.run("push", run="true")
    assert len(quick.forge.runs()) == 1
    assert "the job token cannot open a merge request" in quick.run("schedule", code=2)


@on_github
def test_the_given_token_wins_over_one_that_the_checkout_kept(quick):
    quick.can_write, quick.keeps_credentials = False, True
    quick.run("push", run="true", token=OWN_TOKEN)
    assert len(quick.forge.runs()) == 1


def test_the_tests_get_no_token_and_no_remote(quick, project, tmp_path):
    elsewhere = tmp_path / "runs.git"
    project.git("init", "-q", "--bare", elsewhere)
    secret = {"remote": f"git:{elsewhere}"}
    if "remote" not in quick.declared:
        quick.variables = {"UNSKIP_REMOTE": secret.pop("remote")}
    quick.run("push", run="env >seen", **secret)
    seen = (quick.folder / "seen").read_text()
    assert "PATH=" in seen and [text for text in (JOB_TOKEN, OWN_TOKEN, "runs.git", "Basic") if text in seen] == []
    assert quick.forge.runs() == [] and "refs/unskip" in project.git("ls-remote", elsewhere)


@on_github
@pytest.mark.parametrize(
    "inputs, cause",
    [
        ({"task": "swep\n::error::x ##[error]"}, "must be one of: gate, sweep, prove"),
        ({"record": "false"}, "must be one of: default-branch, never"),
        ({"results": ""}, "needs the input `results`"),
        ({"results": "results.jsonl\nother-*.xml"}, "no results in 'other-*.xml'"),
        ({"results": "unskip.yaml"}, "cannot be judged"),
        ({"task": "sweep"}, "`run` is for the task gate"),
        ({"tags": "os='linux"}, "cannot split the input `tags`"),
        ({"keep": "all"}, "must be a number"),
        ({"directory": "nowhere"}, "is no folder"),
        ({"task": "sweep", "run": "", "results": "", "branch": "main"}, "a branch of its own"),
        ({"task": "sweep", "run": "", "results": "", "branch": "a:b"}, "does not take as a branch's name"),
    ],
)
def test_a_bad_input_is_named(quick, inputs, cause):
    said = quick.run("push", code=2, **{"run": "true", **inputs})
    assert cause in said and "\n::" not in said and "##[" not in said
    assert quick.forge.runs() == []


def test_no_script_has_an_expression_and_both_have_the_same_defaults():
    [job] = COMPONENT.values()
    scripts = "\n".join([step["run"] for step in ACTION["runs"]["steps"]] + job["script"])
    assert "${{" not in scripts and "$[[" not in scripts
    for name in set(ACTION["inputs"]) - {"token", "remote"}:
        assert ACTION["inputs"][name].get("default", "") == str(SPEC["spec"]["inputs"][name]["default"])
