"""Runs the jobs of docs/ci.md, each in a fresh clone. Folders carry the artifacts and the cache between them."""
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
from harness import ROOT, UNSKIP, entry

pytestmark = pytest.mark.unsanitized

FILES = {
    name: yaml.safe_load(text)
    for name, text in re.findall(r"^`(\S+)`:\n\n```yaml\n(.*?)^```", (ROOT / "docs/ci.md").read_text(), re.S | re.M)
}


def copy(source, pattern, target):
    target.mkdir(exist_ok=True)
    for path in source.glob(pattern):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, target / path.name)


class Host:
    def __init__(self, project):
        self.project, self.root = project, project.path.parent
        self.cache, self.artifacts = self.root / "cache", self.root / "artifacts"

    def pipeline(self, *jobs):
        """The jobs that failed."""
        shutil.rmtree(self.artifacts, ignore_errors=True)
        self.log = ""
        return [job for job in jobs if not all([self.run(job, shard) for shard in self.shards(job)])]

    def clone(self):
        folder = Path(tempfile.mkdtemp(dir=self.root))
        self.project.git("clone", "-q", ".", folder)
        return folder

    def shell(self, script, folder, **environment):
        done = subprocess.run(
            ["bash", "-e", "-c", script], cwd=folder, env={**os.environ, **environment}, capture_output=True, text=True
        )
        self.log += done.stdout + done.stderr
        return done.returncode == 0

    def save_cache(self, folder, path):
        shutil.rmtree(self.cache, ignore_errors=True)
        copy(folder, path, self.cache)


class GitHub(Host):
    def job(self, name):
        return {**FILES[".github/workflows/tests.yml"]["jobs"], **FILES[".github/workflows/nightly.yml"]["jobs"]}[name]

    def shards(self, name):
        return self.job(name).get("strategy", {}).get("matrix", {}).get("shard", [1])

    def run(self, name, shard):
        job = json.loads(json.dumps(self.job(name)).replace("${{ matrix.shard }}", str(shard)))
        cached = None
        for step in job["steps"]:
            action, inputs = step.get("uses", "").partition("@")[0], step.get("with")
            if action == "actions/checkout":
                folder = self.clone()
            elif action == "actions/upload-artifact":
                copy(folder, inputs["path"], self.artifacts)
            elif action == "actions/download-artifact":
                copy(self.artifacts, inputs["pattern"], folder)
            elif action in ("actions/cache", "actions/cache/restore"):
                copy(self.cache, inputs["path"], folder)
                cached = action == "actions/cache" and inputs["path"]
            elif not self.shell(step["run"], folder, **job.get("env", {})):
                return False
        if cached:
            self.save_cache(folder, cached)
        return True

    def annotations(self):
        return "\n".join(re.findall("^::error .*", self.log, re.M))


class GitLab(Host):
    def shards(self, name):
        return range(1, FILES[".gitlab-ci.yml"][name].get("parallel", 1) + 1)

    def run(self, name, shard):
        config, folder = FILES[".gitlab-ci.yml"], self.clone()
        job = config[name]
        cache, artifacts = job.get("cache", {}), job.get("artifacts", {})
        for path in cache.get("paths", []):
            copy(self.cache, path, folder)
        for needed in job.get("needs", []):
            copy(self.artifacts, *config[needed]["artifacts"]["paths"], folder)
        script = "\n".join(["set -o pipefail", *config["default"]["before_script"], *job["script"]])
        passed = self.shell(script, folder, CI_NODE_INDEX=str(shard), CI_NODE_TOTAL=str(job.get("parallel", 1)))
        if passed or artifacts.get("when") == "always":
            for path in [*artifacts.get("paths", []), *artifacts.get("reports", {}).values()]:
                copy(folder, path, self.artifacts)
        if passed and cache and cache.get("policy") != "pull":
            self.save_cache(folder, *cache["paths"])
        return passed

    def annotations(self):
        return (self.artifacts / "quality.json").read_text()


def commit(project):
    project.git("add", "-A")
    project.git("commit", "-qm", "change")


@pytest.fixture(params=[GitHub, GitLab])
def host(request, project, tmp_path, monkeypatch):
    tools = tmp_path / "bin"
    tools.mkdir()
    (tools / "unskip").symlink_to(UNSKIP)
    (tools / "python3").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    (tools / "python3").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tools}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "src/adapters"))
    monkeypatch.setenv("PYTEST_PLUGINS", "pytest_unskip")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    project.write("ci/setup", "#!/bin/sh\nunskip --version\n")
    (project.path / "ci/setup").chmod(0o755)
    project.write("pytest.ini", "[pytest]\n")
    project.write("tests/test_a.py", "def test_ok(): pass\ndef test_fixed_1(): pass\ndef test_broken(): assert 0\n")
    project.write(
        "tests/test_b.py", "def test_known(): assert 0\n" + "".join(f"def test_fixed_{n}(): pass\n" for n in "23456")
    )
    project.registry(
        entry("skip", {"name": "test_fixed_*"}, id="fixed"),
        entry("skip", {"name": "test_broken"}, id="broken"),
        entry("xfail", {"name": "test_known"}, id="known"),
        entry("xfail", {"name": "test_gone"}, id="gone"),
        policy={"min_passes": 2},
        verify={"runner": "pytest", "command": ["python3", "-m", "pytest", "tests"]},
    )
    project.git("init", "-q")
    commit(project)
    return request.param(project)


def ids_after_the_patch(host):
    host.project.git("apply", host.artifacts / "prune.patch")
    return [item["id"] for item in yaml.safe_load(host.project.read("unskip.yaml"))["entries"]]


def test_a_push_and_a_night_end_in_a_patch_that_passes_the_gate(host, project):
    assert host.pipeline("test", "gate", "record") == [], host.log
    assert host.pipeline("verify", "prune") == [], host.log
    assert ids_after_the_patch(host) == ["broken", "known"]
    commit(project)
    assert host.pipeline("test", "gate", "record") == [], host.log
    runs = project.json("runs", "--db", host.cache / ".unskip/history.db")["runs"]
    assert [run["complete"] for run in runs if run["kind"] != "verify"] == [True, True]
    assert sum(run["tests"] for run in runs if run["kind"] == "verify") >= 2 * 6 + 1


def test_a_night_without_a_history_calls_nothing_dead(host):
    assert host.pipeline("verify", "prune") == [], host.log
    assert ids_after_the_patch(host) == ["broken", "known", "gone"]


@pytest.mark.parametrize(
    "source, finding",
    [
        ("def test_known(): pass", "unexpected-pass"),
        ("import os\ndef test_new(): os._exit(0)", "broken-run"),
        ("import missing_module", "broken-run"),
        ("import atexit, os\ndef test_new(): atexit.register(os._exit, 1)", "broken-run"),
    ],
)
def test_the_gate_and_not_the_test_job_fails(host, project, source, finding):
    project.write("tests/test_b.py", source + "\n")
    commit(project)
    assert host.pipeline("test", "gate", "record") == ["gate"], host.log
    assert finding in host.annotations()
