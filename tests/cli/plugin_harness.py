"""Runs real pytest with the plugin, and reads what it wrote."""
import functools
import json
import os
import subprocess
import sys
import textwrap

import pytest
from harness import ROOT, UNSKIP

PYTHON = os.environ.get("UNSKIP_TEST_PYTHON", sys.executable)
ADAPTERS = ROOT / "src/adapters"
PRELUDE = "import os, signal, unittest, pytest\nfrom pytest_unskip import *\n"


@functools.lru_cache(maxsize=None)
def has_module(name):
    return subprocess.run([PYTHON, "-c", f"import {name}"], capture_output=True).returncode == 0


def require(name):
    if not has_module(name):
        pytest.skip(f"{PYTHON} has no {name}")


def write_tests(project, source, name="test_a.py"):
    project.write(name, PRELUDE + textwrap.dedent(source))


def bare_pytest(project, *arguments, code=0, path=(ADAPTERS,), **environment):
    done = subprocess.run(
        [PYTHON, "-B", "-m", "pytest", "-p", "no:cacheprovider", *arguments],
        cwd=project.path,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, path)), **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )
    assert done.returncode == code, done.stdout[-6000:]
    return done.stdout


def run(project, *arguments, **options):
    flags = ["-p", "pytest_unskip", f"--unskip-program={UNSKIP}", "--unskip-results=r.jsonl"]
    return bare_pytest(project, *flags, *arguments, **options)


def written(project, key):
    return [line[key] for line in map(json.loads, project.read("r.jsonl").splitlines()) if key in line]


def results(project):
    return {line["test"].partition("::")[2]: line for line in project.json_lines("read", "r.jsonl")}


def outcomes(project):
    return {name: line["outcome"] for name, line in results(project).items()}


def samples(project, name):
    lines = project.json_lines("read", "--samples", "r.jsonl")
    return [line for line in lines if "sample" in line and line["test"].endswith("::" + name)]


def findings(project):
    found = project.json("check", "r.jsonl", code=(0, 1))["findings"]
    return sorted((item["kind"], (item["test"] or "").partition("::")[2], item["entry"]) for item in found)
