"""GitHub Actions, and GitHub's REST API."""
from __future__ import annotations

import json
from os import environ
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from host import Host, PullRequest


def trusted_branch() -> str | None:
    # Other events, such as pull_request_target and issue_comment, name the default branch whatever code they test.
    event = environ["GITHUB_EVENT_NAME"]
    if event == "schedule":
        return environ["GITHUB_REF_NAME"]
    if event not in ("push", "workflow_dispatch"):
        return None
    default: str = json.loads(Path(environ["GITHUB_EVENT_PATH"]).read_bytes())["repository"]["default_branch"]
    return default if environ["GITHUB_REF"] == f"refs/heads/{default}" else None


def read_pull_request(item: Any) -> PullRequest:
    request = PullRequest(item["number"], item["state"], item["head"]["sha"], item["body"] or "", item["html_url"])
    if item["merged_at"]:
        request.state = "merged"
    return request


class GitHub(Host):
    most_bytes_of_text = 65_536
    push_advice = "The job needs the permission `contents: write`."
    api_advice = (
        "The job needs the permission `pull-requests: write`, and the repository's setting "
        '"Allow GitHub Actions to create and approve pull requests".'
    )

    def __init__(self) -> None:
        super().__init__()
        self.repository = environ["GITHUB_REPOSITORY"]
        self.gate_outputs = {"github": None}
        self.trusted_branch = trusted_branch()
        self.commit = environ["GITHUB_SHA"]
        self.run_name = f"{environ['GITHUB_JOB']}-{environ['GITHUB_RUN_ID']}"
        self.repository_url = f"{environ['GITHUB_SERVER_URL']}/{self.repository}"
        self.git_user = "x-access-token"
        self.git_password = self.token
        self.pull_requests_url = f"{environ['GITHUB_API_URL']}/repos/{self.repository}/pulls"

    def pull_requests(self, branch: str) -> list[PullRequest]:
        owner = self.repository.partition("/")[0]
        items = self.call("GET", "?" + urlencode({"head": f"{owner}:{branch}", "state": "all", "per_page": 100}))
        # The head's repository is null once a fork is deleted.
        own = [item for item in items if item["head"]["repo"] and item["head"]["repo"]["full_name"] == self.repository]
        return [read_pull_request(item) for item in own]

    def open(self, branch: str, title: str, text: str) -> PullRequest:
        values: dict[str, object] = {"head": branch, "base": self.trusted_branch, "title": title, "body": text}
        return read_pull_request(self.call("POST", "", values))

    def update(self, request: PullRequest, title: str, text: str) -> None:
        self.call("PATCH", f"/{request.number}", {"title": title, "body": text})

    def close(self, request: PullRequest, text: str) -> None:
        self.call("PATCH", f"/{request.number}", {"state": "closed", "body": text})
