"""Runs git and unskip, and decides which processes get the tokens."""
from __future__ import annotations

import base64
import os
import subprocess

from host import Host
from log import Failure


def git(*arguments: str, environment: dict[str, str] | None = None, text: str = "") -> str:
    # The project's hooks must not run while a token is at hand.
    command = ["git", "-c", "core.hooksPath=/dev/null", *arguments]
    done = subprocess.run(
        command, env=environment, input=text, capture_output=True, encoding="utf-8", errors="surrogateescape"
    )
    if done.returncode != 0:
        raise Failure(f"git {arguments[0]} failed: {done.stderr.strip()}")
    return done.stdout.strip()


def environment_for_tests() -> dict[str, str]:
    """GitLab gives a job all its variables at once, and repeats its token in several, such as CI_REPOSITORY_URL."""
    tokens = [os.environ[name] for name in ("UNSKIP_TOKEN", "CI_JOB_TOKEN") if os.environ.get(name)]
    return {
        name: value
        for name, value in os.environ.items()
        if name != "UNSKIP_REMOTE" and not any(token in value for token in tokens)
    }


def environment_with_token(host: Host) -> dict[str, str]:
    """git then sends the token to this repository alone, and no file or command line holds it."""
    environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
    if not host.git_password:
        return environment
    login = base64.b64encode(f"{host.git_user}:{host.git_password}".encode()).decode()
    count = int(environment.get("GIT_CONFIG_COUNT") or 0)
    for url in (host.repository_url, f"{host.repository_url}.git"):
        # The empty value drops a header that the checkout has left.
        for header in ("", f"Authorization: Basic {login}"):
            environment[f"GIT_CONFIG_KEY_{count}"] = f"http.{url}.extraheader"
            environment[f"GIT_CONFIG_VALUE_{count}"] = header
            count += 1
    environment["GIT_CONFIG_COUNT"] = str(count)
    return environment


def share(host: Host, *arguments: str) -> int:
    """Runs a command of unskip that uses the team's remote."""
    remote = os.environ.get("UNSKIP_REMOTE", "").strip()
    flags = [f"--remote={remote}"] if remote else []
    return subprocess.run(["unskip", *arguments, *flags], env=environment_with_token(host)).returncode


def push_runs(host: Host) -> None:
    if share(host, "push") != 0:
        raise Failure(f"the runs were not all pushed, for the reason above. {host.push_advice}")


def is_on_default_branch(host: Host) -> bool:
    """A workflow can check out any commit, whatever its event says."""
    return host.trusted_branch is not None and git("rev-parse", "HEAD") == host.commit
