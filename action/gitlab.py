"""GitLab CI, and GitLab's REST API."""
from __future__ import annotations

from os import environ
from typing import Any
from urllib.parse import urlencode

from host import Host, PullRequest


def trusted_branch() -> str | None:
    # A merge request's pipeline has no CI_COMMIT_BRANCH. That of a mirrored pull request does.
    default = environ["CI_DEFAULT_BRANCH"]
    if environ["CI_PIPELINE_SOURCE"] == "external_pull_request_event" or environ.get("CI_COMMIT_BRANCH") != default:
        return None
    return default


def read_merge_request(item: Any) -> PullRequest:
    request = PullRequest(item["iid"], item["state"], item["sha"], item["description"] or "", item["web_url"])
    # It is locked while it is being merged.
    if item["state"] in ("opened", "locked"):
        request.state = "open"
    return request


class GitLab(Host):
    most_bytes_of_text = 1_048_576
    push_advice = "Set the variable UNSKIP_TOKEN, or allow the job token to push in the project's CI/CD settings."
    api_advice = (
        "The variable UNSKIP_TOKEN must hold an access token with the role Developer and the scope `api`; "
        "the job token cannot open a merge request."
    )

    def __init__(self) -> None:
        super().__init__()
        self.project = int(environ["CI_PROJECT_ID"])
        self.gate_outputs = {
            "text": None,
            "gitlab": f"{environ['CI_PROJECT_DIR']}/unskip-quality.json",
            "junit": f"{environ['CI_PROJECT_DIR']}/unskip-findings.xml",
        }
        self.trusted_branch = trusted_branch()
        self.commit = environ["CI_COMMIT_SHA"]
        self.run_name = f"{environ['CI_JOB_GROUP_NAME']}-{environ['CI_PIPELINE_ID']}"
        self.repository_url = environ["CI_PROJECT_URL"]
        self.git_user = "oauth2" if self.token else "gitlab-ci-token"
        self.git_password = self.token or environ["CI_JOB_TOKEN"]
        self.pull_requests_url = f"{environ['CI_API_V4_URL']}/projects/{self.project}/merge_requests"

    def pull_requests(self, branch: str) -> list[PullRequest]:
        items = self.call("GET", "?" + urlencode({"source_branch": branch, "state": "all", "per_page": 100}))
        return [read_merge_request(item) for item in items if item["source_project_id"] == self.project]

    def open(self, branch: str, title: str, text: str) -> PullRequest:
        values: dict[str, object] = {
            "source_branch": branch,
            "target_branch": self.trusted_branch,
            "title": title,
            "description": text,
            "remove_source_branch": True,
        }
        return read_merge_request(self.call("POST", "", values))

    def update(self, request: PullRequest, title: str, text: str) -> None:
        self.call("PUT", f"/{request.number}", {"title": title, "description": text})

    def close(self, request: PullRequest, text: str) -> None:
        self.call("PUT", f"/{request.number}", {"state_event": "close", "description": text})
