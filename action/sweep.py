"""The tasks `prove` and `sweep`: both sweep on the team's history and add to it, and `sweep` proposes the patch."""
from __future__ import annotations

import json
import subprocess

from host import Host
from log import Failure, say
from programs import environment_for_tests, environment_with_token, git, is_on_default_branch, push_runs, share
from proposal import BOT_EMAIL, BOT_NAME, propose
from state import State


def check_can_propose(host: Host, branch: str) -> None:
    if not host.token:
        raise Failure(f"the task sweep has no token. {host.api_advice}")
    try:
        git("check-ref-format", f"refs/heads/{branch}")
    except Failure:
        raise Failure(f"the input `branch` is '{branch}', which git does not take as a branch's name")
    if branch == host.trusted_branch:
        raise Failure(f"the input `branch` is '{branch}', but the sweep needs a branch of its own")


def fetch(host: Host, state: State) -> None:
    if not is_on_default_branch(host):
        raise Failure(f"the task {state.inputs.task} runs only on the default branch, and never for a pull request")
    if state.inputs.task == "sweep":
        check_can_propose(host, state.inputs.branch)
    if ".extraheader" in git("config", "--list", "--name-only"):
        say("the tests can read a token in the checkout; give actions/checkout `persist-credentials: false`")
    # A shallow clone would hide that a fix was reverted.
    if git("rev-parse", "--is-shallow-repository") == "true":
        git("fetch", "--quiet", "--unshallow", "origin", host.commit, environment=environment_with_token(host))
    if share(host, "pull") != 0:
        raise Failure("the team's runs cannot be pulled whole, and without their failures nothing is proven")


def ensure_identity() -> None:
    """In the checkout's own settings, since variables would also reach the repositories that tests make."""
    for key, value in (("user.name", BOT_NAME), ("user.email", BOT_EMAIL)):
        if not git("config", "--default=", key):
            git("config", key, value)


def test(state: State) -> None:
    inputs = state.inputs
    flags = ["--format=json", "--progress", *inputs.tag_flags(), *inputs.shard_flags()]
    if inputs.task == "sweep":
        ensure_identity()
        flags.append("--commit")
    before = git("rev-parse", "HEAD")
    command = ["unskip", "sweep", *flags, *inputs.words("arguments")]
    done = subprocess.run(command, env=environment_for_tests(), stdout=subprocess.PIPE)
    if done.returncode != 0:
        raise Failure("the sweep failed, for the reason above")
    state.sweep = json.loads(done.stdout)
    say("swept: " + ", ".join(f"{group}={count}" for group, count in state.sweep["swept"].items()))
    # Trimming, and the job's later steps, must see the default branch as it is.
    if state.sweep["commit"]:
        git("update-index", "-q", "--refresh")
        git("reset", "--quiet", "--keep", before)


def report(host: Host, state: State) -> None:
    push_runs(host)
    if state.inputs.task == "prove":
        return
    propose(host, state)
    if int(state.inputs.keep) > 0 and share(host, "gc", "--push", f"--keep={state.inputs.keep}") != 0:
        raise Failure("the remote was not trimmed, for the reason above")
