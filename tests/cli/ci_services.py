"""Runs the manual's workflows, and through them action.yml and the component, the way that each service does."""
import base64
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import yaml
from forges import PROJECT_ID, REPOSITORY, GitHubForge, GitLabForge
from harness import ROOT, UNSKIP, Project

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
SPEC, COMPONENT = yaml.safe_load_all((ROOT / "templates/unskip.yml").read_text())
JOB_TOKEN, OWN_TOKEN = "token-of-the-job", "token-of-the-team"


def shown_in(page):
    files = re.findall(r"^`(\S+)`:\n\n```yaml\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.S | re.M)
    return {name: yaml.safe_load(text) for name, text in files}


def filled(node, pattern, values):
    """The YAML with each expression replaced. One that has no value is an error."""
    if isinstance(node, dict):
        return {filled(key, pattern, values): filled(value, pattern, values) for key, value in node.items()}
    if isinstance(node, list):
        return [filled(value, pattern, values) for value in node]
    return re.sub(pattern, lambda found: str(values[found[1]]), node) if isinstance(node, str) else node


def input_values(declared, given):
    assert set(given) <= set(declared)
    return {f"inputs.{name}": given.get(name, spec.get("default", "")) for name, spec in declared.items()}


class Service:
    """Tests may set `page` and `can_write`. `variables` override the service's, and `inputs` the manual's."""

    def __init__(self, project):
        self.project, self.root = project, project.path.parent
        self.forge = self.forge_type(self.root / "forge")
        self.page, self.can_write, self.pipelines = "ci.md", True, 0
        self.variables, self.inputs = {}, {}
        project.git("init", "-q")
        project.git("init", "-q", "--bare", self.forge.origin)
        project.git("remote", "add", "origin", self.forge.origin)

    def push(self, branch="main"):
        self.project.git("add", "-A")
        self.project.git("commit", "-qm", "change")
        self.project.git("push", "-q", "origin", f"HEAD:refs/heads/{branch}")

    def run(self, event, code=0, **inputs):
        """Runs a push, a schedule or a fork's pull request on main's files, and gives its log."""
        self.pipelines += 1
        self.log, self.commit = "", self.forge.tip("main")
        codes = list(self.run_jobs(event, {**self.inputs, **inputs}))
        assert max(codes) == code, self.log
        assert JOB_TOKEN not in self.log and OWN_TOKEN not in self.log
        return self.log

    def check_out(self, url):
        self.folder = Path(tempfile.mkdtemp(dir=self.root))
        self.project.git("clone", "-q", "--depth=1", self.forge.origin.as_uri(), self.folder)
        self.in_checkout("remote", "set-url", "origin", url)

    def in_checkout(self, *arguments):
        return self.project.git("-C", self.folder, *arguments)

    def shell(self, script, variables):
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            cwd=self.folder,
            env={**os.environ, **variables, **self.variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.log += done.stdout
        return done.returncode

    def history(self):
        clone = Project(Path(tempfile.mkdtemp(dir=self.root)) / "clone")
        (clone.path / "unskip.yaml").unlink()
        clone.git("clone", "-q", self.forge.origin, ".")
        clone.unskip("pull")
        return clone.json("runs")["runs"]


class GitHub(Service):
    forge_type = GitHubForge
    declared = ACTION["inputs"]
    expression = r"\$\{\{ (.*?) \}\}"
    keeps_credentials = False

    def run_jobs(self, event, inputs):
        event = "pull_request" if event == "fork" else event
        # YAML 1.1 reads the key `on` as true.
        workflows = [each for name, each in shown_in(self.page).items() if ".github" in name and event in each[True]]
        [workflow] = workflows
        rights = {"contents": "push", "pull-requests": "propose"}
        granted = [rights[name] for name, level in workflow["permissions"].items() if level == "write"]
        self.forge.rights = {JOB_TOKEN: ["read", *(granted if self.can_write else [])], OWN_TOKEN: ["read", *granted]}
        for name, job in workflow["jobs"].items():
            for shard in job.get("strategy", {}).get("matrix", {}).get("shard", [None]):
                steps = filled(job["steps"], self.expression, {"matrix.shard": shard})
                yield self.run_steps(steps, self.job_variables(event, name), inputs)

    def job_variables(self, event, job):
        temporary = Path(tempfile.mkdtemp(dir=self.root))
        payload = {} if event == "schedule" else {"repository": {"default_branch": "main", "full_name": REPOSITORY}}
        (temporary / "event.json").write_text(json.dumps(payload))
        return {
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_API_URL": f"{self.forge.url}/api/v3",
            "GITHUB_EVENT_NAME": event,
            "GITHUB_EVENT_PATH": str(temporary / "event.json"),
            "GITHUB_JOB": job,
            "GITHUB_REF": "refs/pull/9/merge" if event == "pull_request" else "refs/heads/main",
            "GITHUB_REF_NAME": "9/merge" if event == "pull_request" else "main",
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_RUN_ID": str(self.pipelines),
            "GITHUB_SERVER_URL": self.forge.url,
            "GITHUB_SHA": self.commit,
            "RUNNER_TEMP": str(temporary),
        }

    def run_steps(self, steps, variables, inputs):
        for step in steps:
            action, code = step.get("uses", "").partition("@")[0], 0
            if action == "actions/checkout":
                self.check_out(f"{self.forge.url}/{REPOSITORY}")
                if self.keeps_credentials or step["with"].get("persist-credentials", True):
                    login = base64.b64encode(f"x-access-token:{JOB_TOKEN}".encode()).decode()
                    self.in_checkout("config", f"http.{self.forge.url}/.extraheader", f"AUTHORIZATION: basic {login}")
            elif action == "OWNER/unskip":
                declared = filled(self.declared, self.expression, {"github.token": JOB_TOKEN})
                values = input_values(declared, {**step["with"], **inputs})
                code = self.run_steps(filled(ACTION["runs"]["steps"], self.expression, values), variables, {})
            elif action != "actions/setup-python":
                code = self.shell(step["run"], {**variables, **step.get("env", {})})
            if code:
                return code
        return 0

    def findings(self):
        return "\n".join(re.findall("^::error .*", self.log, re.M))


class GitLab(Service):
    forge_type = GitLabForge
    declared = SPEC["spec"]["inputs"]
    expression = r"\$\[\[ (.*?) \]\]"
    job_token_can_push = False

    def __init__(self, project):
        super().__init__(project)
        copy = self.forge.folder / "GROUP/unskip.git"
        shutil.copytree(ROOT / "action", copy / "action")
        for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "copy"]):
            project.git("-C", copy, *arguments)
        self.component_commit = project.git("-C", copy, "rev-parse", "HEAD")

    def jobs(self, config, inputs):
        for include in config["include"]:
            assert include["component"] == "$CI_SERVER_FQDN/GROUP/unskip/unskip@COMMIT"
            values = input_values(self.declared, {**include["inputs"], **inputs})
            values.update(
                {f"component.{key}": {"sha": self.component_commit}[key] for key in SPEC["spec"]["component"]}
            )
            [(name, job)] = filled(COMPONENT, self.expression, values).items()
            yield name, {**config["default"], **job, **config.get(name, {})}

    @staticmethod
    def holds(rule, variables):
        def value(word):
            return variables.get(word[1:]) if word.startswith("$") else json.loads(word)

        comparisons = [re.fullmatch(r"(\S+) ([=!])= (\S+)", term).groups() for term in rule["if"].split(" && ")]
        return all((value(left) == value(right)) == (sign == "=") for left, sign, right in comparisons)

    def run_jobs(self, event, inputs):
        config = shown_in(self.page)[".gitlab-ci.yml"]
        self.forge.rights = {JOB_TOKEN: ["read"], OWN_TOKEN: ["read", "push", "propose"]}
        if self.job_token_can_push:
            self.forge.rights[JOB_TOKEN].append("push")
        for name, job in self.jobs(config, inputs):
            for index in range(job.get("parallel", 1)):
                variables = self.job_variables(event, name, job, index + 1)
                if any(self.holds(rule, variables) for rule in job["rules"]):
                    self.check_out(variables["CI_REPOSITORY_URL"])
                    self.in_checkout("checkout", "-q", "--detach")
                    self.reports = {kind: self.folder / path for kind, path in job["artifacts"]["reports"].items()}
                    script = "\n".join(job["before_script"] + job["script"])
                    yield self.shell(script, {**variables, "CI_PROJECT_DIR": str(self.folder)})

    def job_variables(self, event, name, job, index):
        variables = {
            "CI_API_V4_URL": f"{self.forge.url}/api/v4",
            "CI_COMMIT_SHA": self.commit,
            "CI_DEFAULT_BRANCH": "main",
            "CI_JOB_GROUP_NAME": name,
            "CI_JOB_TOKEN": JOB_TOKEN,
            "CI_NODE_INDEX": str(index),
            "CI_NODE_TOTAL": str(job.get("parallel", 1)),
            "CI_PIPELINE_ID": str(self.pipelines),
            "CI_PIPELINE_SOURCE": "merge_request_event" if event == "fork" else event,
            "CI_PROJECT_ID": str(PROJECT_ID),
            "CI_PROJECT_URL": f"{self.forge.url}/{REPOSITORY}",
            "CI_REPOSITORY_URL": f"http://gitlab-ci-token:{JOB_TOKEN}@{self.forge.address}/{REPOSITORY}.git",
            "CI_SERVER_FQDN": self.forge.address,
            "CI_SERVER_PROTOCOL": "http",
            "TMPDIR": str(self.root),
        }
        if event != "fork":
            variables["CI_COMMIT_BRANCH"] = "main"
        if self.can_write:
            variables["UNSKIP_TOKEN"] = OWN_TOKEN
        for key, value in job["variables"].items():
            is_raw = isinstance(value, dict) and value["expand"] is False
            variables[key] = value["value"] if is_raw else filled(value, r"\$(\w+)", variables)
        return variables

    def findings(self):
        assert "<failure" in self.reports["junit"].read_text()
        return self.reports["codequality"].read_text()


@pytest.fixture(params=[GitHub, GitLab])
def service(request, project, tmp_path, monkeypatch):
    """The job finds unskip and the plugin installed, and the manual's `pip` does nothing."""
    tools = tmp_path / "bin"
    tools.mkdir()
    (tools / "unskip").symlink_to(UNSKIP)
    (tools / "pip").symlink_to(shutil.which("true"))
    (tools / "python3").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    (tools / "python3").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tools}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "src/adapters"))
    monkeypatch.setenv("PYTEST_PLUGINS", "pytest_unskip")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    made = request.param(project)
    yield made
    made.forge.shutdown()
    made.forge.server_close()


# For what only one of them has, or what is the same code on both.
on_github = pytest.mark.parametrize("service", [GitHub], indirect=True)
on_gitlab = pytest.mark.parametrize("service", [GitLab], indirect=True)
