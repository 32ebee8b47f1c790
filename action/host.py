"""What the steps need of GitHub or GitLab."""
from __future__ import annotations

import json
import os
import urllib.error
import urllib.request
from abc import ABC, abstractmethod
from dataclasses import dataclass
from http.client import HTTPException
from typing import Any, Literal

from log import Failure

API_SECONDS = 60
MOST_BYTES_OF_REFUSAL = 500


@dataclass
class PullRequest:
    number: int
    state: Literal["open", "closed", "merged"]
    commit: str
    text: str
    url: str


class Host(ABC):
    most_bytes_of_text: int
    push_advice: str
    api_advice: str
    # Each format of `unskip check`, with the file for it, or None for the log.
    gate_outputs: dict[str, str | None]

    # The default branch, if the job is for a commit on it and no pull request has a say in that.
    trusted_branch: str | None
    commit: str
    # The same for all the shards of a job.
    run_name: str
    repository_url: str
    git_user: str
    git_password: str
    pull_requests_url: str

    def __init__(self) -> None:
        self.token = os.environ.get("UNSKIP_TOKEN", "").strip()

    @abstractmethod
    def pull_requests(self, branch: str) -> list[PullRequest]:
        """Those from this repository's own branch, newest first. A fork can have a branch of the same name."""

    @abstractmethod
    def open(self, branch: str, title: str, text: str) -> PullRequest:
        ...

    @abstractmethod
    def update(self, request: PullRequest, title: str, text: str) -> None:
        ...

    @abstractmethod
    def close(self, request: PullRequest, text: str) -> None:
        ...

    def call(self, method: str, path: str, values: dict[str, object] | None = None) -> Any:
        url = self.pull_requests_url + path
        content = json.dumps(values).encode() if values else None
        request = urllib.request.Request(url, content, {"Content-Type": "application/json"}, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            with urllib.request.urlopen(request, timeout=API_SECONDS) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            cause = error.read(MOST_BYTES_OF_REFUSAL).decode(errors="replace")
            advice = self.api_advice if error.code in (401, 403, 404) else ""
            raise Failure(f"{method} {url} was answered with {error.code}: {cause} {advice}")
        except (OSError, HTTPException, ValueError) as error:
            raise Failure(f"{method} {url} failed: {error}")
