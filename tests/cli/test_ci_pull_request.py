"""The nightly pull request through its life, on a harness that is a shell script."""
import html
import re
import subprocess

import pytest
import yaml
from ci_services import JOB_TOKEN, OWN_TOKEN, on_github
from harness import entry

pytestmark = pytest.mark.unsanitized

BRANCH = "unskip-sweep"
HARNESS = """\
env >seen
for test; do
    outcome=pass
    case " $BROKEN " in *" ${test##*::} "*) outcome=fail ;; esac
    echo "{\\"test\\": \\"$test\\", \\"outcome\\": \\"$outcome\\"}"
done
"""


def start(service, *entries, broken="", folder="."):
    project = service.project
    service.inputs = {"keep": 0}
    entries = entries or [entry("skip", {"name": name}, id=name) for name in "ab"]
    verify = {"runner": "command", "command": ["sh", "run-tests", "{tests}"]}
    registry = {"version": 1, "policy": {"min_passes": 1}, "verify": verify, "entries": list(entries)}
    project.write(f"{folder}/unskip.yaml", yaml.safe_dump(registry, sort_keys=False))
    set_broken(service, broken, folder)
    project.write("tests.txt", "".join(f"s::{item['match']['name']}\n" for item in entries))
    project.unskip("-C", folder, "ingest", "--list", "--push", project.path / "tests.txt")


def set_broken(service, names, folder="."):
    service.project.write(f"{folder}/run-tests", f"BROKEN='{names}'\n{HARNESS}")
    service.push()


def ids_on_branch(service, path="unskip.yaml"):
    return [item["id"] for item in yaml.safe_load(service.forge.git("show", f"{BRANCH}:{path}"))["entries"] or []]


def states(service):
    return [request["state"] for request in service.forge.requests]


def commit_to_branch(service, email="person@example.org"):
    project = service.project
    commit = project.git("-c", f"user.email={email}", "commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", "Earlier work")
    project.git("push", "-q", "origin", f"{commit}:refs/heads/{BRANCH}")
    return commit


def test_one_pull_request_is_opened_updated_and_withdrawn(service):
    start(service, broken="b")
    of_a_fork = dict(service.forge.add(branch=BRANCH, is_fork=True))
    service.run("schedule")
    assert ids_on_branch(service) == ["b"]
    seen = (service.folder / "seen").read_text()
    assert "PATH=" in seen and [text for text in (JOB_TOKEN, OWN_TOKEN, "Basic") if text in seen] == []

    set_broken(service, "")
    service.run("schedule")
    assert ids_on_branch(service) == [] and service.forge.git("rev-parse", f"{BRANCH}^") == service.commit
    assert states(service) == ["open", "open"] and "2 entries" in service.forge.requests[1]["title"]
    assert service.forge.requests[1]["text"].count("Evidence: ` passes on 1 of 1 cell") == 2

    set_broken(service, "a b")
    service.run("schedule")
    assert states(service) == ["open", "closed"] and service.forge.tip(BRANCH) == ""
    assert "withdrew" in service.forge.requests[1]["text"] and service.forge.requests[0] == of_a_fork


@on_github
def test_the_same_patch_is_not_pushed_again_nor_proposed_again_once_it_is_declined(service, project):
    start(service, broken="b")
    service.run("schedule")
    tip = service.forge.tip(BRANCH)
    service.variables = {"GIT_COMMITTER_DATE": "2030-01-01T00:00:00Z"}
    assert "updated" in service.run("schedule") and service.forge.tip(BRANCH) == tip

    service.forge.requests[0]["state"] = "closed"
    service.forge.git("branch", "-D", BRANCH)
    project.write("unskip.yaml", "# This moves every line.\n" + project.read("unskip.yaml"))
    service.push()
    assert "not proposed again" in service.run("schedule")
    assert states(service) == ["closed"] and service.forge.tip(BRANCH) == ""

    set_broken(service, "")
    service.run("schedule")
    assert states(service) == ["closed", "open"]


def test_a_persons_commits_stay_until_they_are_merged(service):
    start(service)
    commit, before = commit_to_branch(service), dict(service.forge.add(branch=BRANCH))
    assert "commits by others" in service.run("schedule")
    assert (service.forge.tip(BRANCH), service.forge.requests) == (commit, [before])

    service.forge.requests[0].update(state="merged", merged_commit=commit)
    service.run("schedule")
    assert states(service) == ["merged", "open"] and ids_on_branch(service) == []


@on_github
def test_a_commit_that_arrives_during_the_job_is_not_overwritten(service):
    start(service)
    service.forge.before_listing = lambda: commit_to_branch(service)
    assert f"the branch {BRANCH} is unchanged" in service.run("schedule", code=2)
    assert service.forge.git("log", "-1", "--format=%s", BRANCH) == "Earlier work"


@on_github
def test_a_branch_that_main_contains_is_not_taken_over(service):
    start(service, broken="a b")
    service.forge.git("branch", "release", "main")
    assert "commits by others" in service.run("schedule", branch="release")
    assert service.forge.tip("release") == service.commit


@on_github
def test_a_sweep_that_runs_out_of_time_withdraws_nothing(service, project):
    start(service)
    commit = commit_to_branch(service, "unskip@noreply.invalid")
    service.forge.add(branch=BRANCH)
    project.write("run-tests", "exec sleep 60\n")
    service.push()
    assert "stopped before it had a patch" in service.run("schedule", arguments="--budget 1s")
    assert states(service) == ["open"] and service.forge.tip(BRANCH) == commit


@on_github
def test_a_remote_or_a_run_that_cannot_be_read_stops_the_sweep(service, tmp_path):
    start(service)
    assert "cannot be pulled" in service.run("schedule", code=2, remote=f"git:{tmp_path}/gone.git")
    assert states(service) == [] and not (service.folder / "seen").exists()
    service.forge.git("update-ref", f"refs/unskip/1/top/runs/{'1' * 16}-{'0' * 32}", "main")
    assert "deletes it" in service.run("schedule", code=2)
    assert states(service) == []


@on_github
def test_a_refusal_of_the_api_gets_advice_and_the_proof_is_kept(service):
    start(service)
    service.forge.before_listing = lambda: service.forge.rights[JOB_TOKEN].remove("propose")
    said = service.run("schedule", code=2)
    assert "answered with 403" in said and "`pull-requests: write`" in said
    assert "verify" in [run["kind"] for run in service.history()]


@on_github
def test_a_registry_in_a_folder_of_a_checkout_with_a_hook_and_a_kept_token(service, project):
    start(service, broken="b", folder="my part")
    hook = project.path / project.write("hooks/pre-push", "#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    service.variables = {"GIT_CONFIG_PARAMETERS": f"'core.hooksPath={hook.parent}'"}
    service.keeps_credentials = True
    assert "persist-credentials: false" in service.run("schedule", directory="my part")
    assert ids_on_branch(service, "my part/unskip.yaml") == ["b"]


@on_github
def test_shards_share_the_proof_and_the_last_job_proposes_and_trims(service, project):
    start(service, *[entry("skip", {"name": name}, id=name) for name in "abcd"], broken="d")
    project.ingest({"s::other": "pass"}, "--push", times=3)
    service.page = "ci-matrix.md"
    shares = re.findall(r"swept: go=(\d)", service.run("schedule", keep=1))
    assert int(shares[0]) < 3 == int(shares[2])
    assert ids_on_branch(service) == ["d"] and states(service) == ["open"]
    assert service.forge.git("for-each-ref", "refs/unskip/1/top/trimmed")


@on_github
def test_names_and_reasons_stay_text(service):
    reason = "``` @team <b>x</b> fixes #12 [skip ci]\n/merge\r/close\n\n# [a](b)"
    name = "<img>@someone*_x_*[a](b)"
    start(service, entry("skip", {"name": "a"}, id="a", reason=reason), entry("skip", {"name": "b"}, id=name))
    service.run("schedule")
    text = service.forge.requests[0]["text"]
    command = ["cmark-gfm", "--unsafe", "-e", "autolink", "-e", "table"]
    page = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    spans = [html.unescape(span).replace("\u200b", "") for span in re.findall("<code>(.*?)</code>", page)]
    assert name in spans and re.sub(r"\s", " ", reason) in spans
    assert set(re.findall(r"<(\w+)", page)) == {"p", "ul", "li", "strong", "code"}
    message = service.forge.git("log", "-1", "--format=%B", BRANCH)
    assert "@team <b>x</b> fixes #12 [skip ci]" in message.replace("\u200b", "")
    for written in (text, message):
        assert not re.search(r"@team|@someone|fixes #12|\[skip ci|[\r\n]\s*/", written)


@on_github
def test_a_text_past_the_limit_counts_the_rest_and_the_commit_has_all(service):
    start(service, *[entry("skip", {"name": f"t{n}"}, id=f"t{n}", reason="é" * 400) for n in range(100)])
    service.run("schedule")
    text = service.forge.requests[0]["text"]
    [omitted] = re.findall(r"^(\d+) more do not fit", text, re.M)
    assert text.count("**remove**") + int(omitted) == 100 and len(text.encode()) > 64_000
    assert service.forge.git("log", "-1", "--format=%B", BRANCH).count("\n- remove t") == 100
