"""Runs the build, and tries what it has installed."""
import json
import os
import shutil
import subprocess
import sys

INSTALLED = [
    "bin/unskip",
    "share/man/man1/unskip.1*",
    "share/man/man5/unskip.yaml.5*",
    "share/bash-completion/completions/unskip",
    "share/zsh/*/_unskip",
    "share/fish/vendor_completions.d/unskip.fish",
    "share/unskip/schema/registry.schema.json",
    "share/unskip/schema/output.schema.json",
    "share/unskip/adapters/pyproject.toml",
    "share/unskip/adapters/onnx_driver/driver.py",
    "share/doc/unskip/install.md",
]
TESTS = """\
def test_fixed(): pass
def test_skipped(): pass
def test_broken(): assert False
"""
REGISTRY = f"""\
version: 1
verify: {{runner: pytest, command: [{json.dumps(sys.executable)}, -m, pytest]}}
entries:
  - {{id: fixed, expect: xfail, match: {{name: test_fixed}}, reason: known}}
  - {{id: skipped, expect: skip, match: {{name: test_skipped}}, reason: known}}
  - {{id: broken, expect: xfail, match: {{name: test_broken}}, reason: known}}
"""


def run(folder, *words, code=0, **environment):
    done = subprocess.run(
        list(map(str, words)), cwd=folder, env={**os.environ, **environment}, capture_output=True, text=True
    )
    assert done.returncode == code, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def make(folder, *words, **options):
    return run(folder, "make", f"-j{os.cpu_count()}", *words, **options)


def check_installation(prefix, folder):
    assert [pattern for pattern in INSTALLED if not list(prefix.glob(pattern))] == []
    folder.mkdir()
    path = f"{prefix}/bin:{os.environ['PATH']}"
    assert shutil.which("unskip", path=path) == str(prefix / "bin/unskip")

    def unskip(*words, code=0):
        return run(folder, "unskip", *words, code=code, PATH=path)

    def verdicts():
        return {entry["id"]: entry["verdict"] for entry in json.loads(unskip("status", "--format=json"))["entries"]}

    unskip("init")
    assert verdicts() == {}
    (folder / "test_ops.py").write_text(TESTS)
    (folder / "unskip.yaml").write_text(REGISTRY)
    pytest_with_plugin = [sys.executable, "-m", "pytest", "-p", "pytest_unskip", "--unskip-results=results.jsonl"]
    run(folder, *pytest_with_plugin, PATH=path, PYTHONPATH=str(prefix / "share/unskip/adapters"))
    unskip("ingest", "results.jsonl")
    assert "1 unexpected pass" in unskip("check", code=1)
    assert verdicts() == {"fixed": "passing", "skipped": "untested", "broken": "needed"}
    unskip("verify")
    assert verdicts() == {"fixed": "removable", "skipped": "removable", "broken": "needed"}
    unskip("prune", "--write")
    assert verdicts() == {"broken": "needed"}
    unskip("check")
    for page in ("unskip", "unskip.yaml"):
        assert page.upper() + "(" in run(folder, "man", page, MANPATH=str(prefix / "share/man"))
