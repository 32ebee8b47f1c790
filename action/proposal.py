"""Keeps one branch and one pull request in step with the newest sweep, and never overwrites a person's work."""
from __future__ import annotations

import hashlib
import os

import description
from host import Host, PullRequest
from log import Failure, say
from programs import environment_with_token, git
from state import State

BOT_NAME = "unskip"
BOT_EMAIL = "unskip@noreply.invalid"


class Branch:
    """The sweep's branch on the host. Its `tip` is empty if there is none."""

    def __init__(self, host: Host, name: str) -> None:
        self.host = host
        self.name = name
        self.ref = f"refs/heads/{name}"
        self.environment = environment_with_token(host)
        self.tip = ""
        if self.ref in git("ls-remote", "origin", self.ref, environment=self.environment).split():
            git("fetch", "--quiet", "--no-tags", "origin", self.ref, environment=self.environment)
            self.tip = git("rev-parse", "FETCH_HEAD")

    def has_work_of_others(self) -> bool:
        if not self.tip:
            return False
        # The tip counts even if the default branch has it, or a mistaken `branch` could move a release branch.
        people = git("log", "--format=%ae%n%ce", "-1", self.tip).splitlines()
        people += git("log", "--format=%ae%n%ce", f"{self.host.commit}..{self.tip}").splitlines()
        return set(people) != {BOT_EMAIL}

    def has_files_of(self, commit: str) -> bool:
        return bool(self.tip) and git("rev-parse", self.tip + "^{tree}") == git("rev-parse", commit + "^{tree}")

    def move_to(self, commit: str) -> None:
        """An empty commit deletes the branch. It fails if someone has pushed since the branch was read."""
        lease = f"--force-with-lease={self.ref}:{self.tip}"
        try:
            git("push", "--quiet", lease, "origin", f"{commit}:{self.ref}", environment=self.environment)
        except Failure as failure:
            raise Failure(f"the branch {self.name} is unchanged: {failure}")


def recommit(commit: str) -> str:
    """The sweep's commit, under the bot's name and with a message that sets nothing off."""
    environment = dict(os.environ)
    for role in ("AUTHOR", "COMMITTER"):
        environment[f"GIT_{role}_NAME"] = BOT_NAME
        environment[f"GIT_{role}_EMAIL"] = BOT_EMAIL
    message = description.defused(git("log", "--format=%B", "-1", commit)) + "\n"
    return git("commit-tree", commit + "^{tree}", "-p", commit + "^", environment=environment, text=message)


def patch_mark(commit: str) -> str:
    """An unseen line for the text, which stays the same when the lines of the patch only move."""
    patch = git("diff-tree", "--patch", "--unified=0", commit + "^", commit)
    changes = [line for line in patch.split("\n") if line.startswith(("+", "-", "diff "))]
    digest = hashlib.sha256("\n".join(changes).encode(errors="surrogateescape")).hexdigest()
    return f"<!-- unskip patch {digest} -->"


def current_request(host: Host, branch: Branch) -> PullRequest | None:
    """The open one, or else the newest."""
    requests = host.pull_requests(branch.name)
    for request in requests:
        if request.state == "open":
            return request
    return requests[0] if requests else None


def withdraw(host: Host, branch: Branch, request: PullRequest | None) -> None:
    say("no entry can go or shrink")
    if request and request.state == "open":
        host.close(request, description.withdrawal(host.commit))
        say(f"closed {request.url}")
    if branch.tip:
        branch.move_to("")


def offer(host: Host, branch: Branch, request: PullRequest | None, state: State) -> None:
    commit = recommit(state.sweep["commit"])
    mark = patch_mark(commit)
    if request and request.state == "closed" and mark in request.text:
        say(f"the patch is that of {request.url}, which was closed, so it is not proposed again")
        return
    # A push would start the checks again, and may dismiss approvals.
    if not branch.has_files_of(commit):
        branch.move_to(commit)
    title = git("log", "--format=%s", "-1", commit)
    text = description.evidence(state, host.commit, mark, host.most_bytes_of_text)
    if request and request.state == "open":
        host.update(request, title, text)
        say(f"updated {request.url}")
    else:
        say(f"opened {host.open(branch.name, title, text).url}")


def propose(host: Host, state: State) -> None:
    branch = Branch(host, state.inputs.branch)
    request = current_request(host, branch)
    is_merged = request is not None and request.state == "merged" and request.commit == branch.tip
    if branch.has_work_of_others() and not is_merged:
        say(f"the branch {branch.name} has commits by others, so it stays as it is until it is merged or deleted")
    elif state.sweep["commit"]:
        offer(host, branch, request, state)
    elif state.sweep["finished"]:
        withdraw(host, branch, request)
    else:
        say("the sweep stopped before it had a patch, so nothing is proposed or withdrawn; the next one goes on")
