"""What each release stored must open, whole, in this one. `record()` makes the fixture of a new release."""
import contextlib
import json
import lzma
import shutil
import sqlite3

import pytest
from harness import FIXTURES, json_lines

RELEASES = sorted((FIXTURES / "releases").iterdir())
HISTORY = ".unskip/history.db"


def observe(project):
    with contextlib.closing(sqlite3.connect(project.path / HISTORY)) as database:
        database.row_factory = sqlite3.Row
        views = {
            view: [dict(row) for row in database.execute(f"SELECT * FROM {view} ORDER BY 1, 2, 3, 4, 5, 6")]
            for view in ["runs", "results", "samples", "result_facets"]
        }
    keys = ["id", "expect", "verdict", "file", "line", "passing", "failing", "untested"]
    return {
        "entries": [{key: item[key] for key in keys} for item in project.entries()],
        "runs": project.json("runs")["runs"],
        "export": [
            json.loads(line) for line in project.unskip("export", "--format=jsonl", "--samples").stdout.splitlines()
        ],
        **views,
    }


def record(project, release):
    """Write the release's registry and lists into its folder first."""
    shutil.copytree(release, project.path, dirs_exist_ok=True)
    for number, config in enumerate(["cpu", "cpu", "cpu", "cuda", "cuda"]):
        results = json_lines(
            {"test": "ops::test_add_float16_cpu", "outcome": "pass" if number else "fail", "duration": 0.25},
            {"test": "ops::test_mul_cpu", "outcome": "error", "crashed": True, "message": "é", "text": "node 3"},
            {"test": "ops::test_div_cpu", "outcome": "xpass", "facets": {"kind": ["a", "b"]}},
            {"test": "tests/ops.py::test_pow", "outcome": "skip", "message": "not here"},
            {"test": "ops::test_sum", "sample": 0, "outcome": "xfail", "facets": {"kwargs": {"dim": 1}}},
        )
        shard = ["--run", "nightly", "--shard", "1/2"] if number == 2 else []
        project.ingest(results, "--complete", "--lifted", f"--tag=config={config}", "--tag=onnxruntime=1.26", *shard)
    (release / "history.db.xz").write_bytes(lzma.compress((project.path / HISTORY).read_bytes()))
    (release / "expected.json.xz").write_bytes(lzma.compress(json.dumps(observe(project), indent=1).encode()))


def assert_keeps(found, expected):
    """A later release may add keys."""
    for name, rows in expected.items():
        assert len(found[name]) == len(rows) > 0, name
        assert [{key: row[key] for key in old} for row, old in zip(found[name], rows)] == rows, name


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_released_history_and_registry_open(project, release):
    shutil.copytree(release, project.path, dirs_exist_ok=True)
    stored = lzma.decompress((release / "history.db.xz").read_bytes())
    expected = json.loads(lzma.decompress((release / "expected.json.xz").read_bytes()))
    project.write(HISTORY, stored)
    assert_keeps(observe(project), expected)
    assert (project.path / HISTORY).read_bytes() == stored

    project.ingest({"ops::new": "pass", "ops::test_mul_cpu": "pass"}, "--tag=config=cpu", "--run=later")
    with contextlib.closing(sqlite3.connect(project.path / HISTORY)) as database:
        assert database.execute("SELECT count(*) FROM test WHERE name = 'test_mul_cpu'").fetchone() == (1,)
    later = observe(project)
    assert_keeps(
        {name: [row for row in rows if row.get("run") != 6] for name, rows in later.items()},
        {name: expected[name] for name in ["results", "samples", "export"]},
    )


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_released_runs_get_environments_from_their_tags(project, release):
    shutil.copytree(release, project.path, dirs_exist_ok=True)
    project.write(HISTORY, lzma.decompress((release / "history.db.xz").read_bytes()))
    names = [item["environment"] for item in project.json("status")["environments"]]
    assert names == ["cpu onnxruntime=1.26", "cuda onnxruntime=1.26"]


def test_a_git_remote_of_format_1_opens(project):
    """The bundle holds what `unskip push` made of 0.1.0's history."""
    release = FIXTURES / "releases/0.1.0"
    shutil.copytree(release, project.path, dirs_exist_ok=True)
    project.git("clone", "--mirror", FIXTURES / "remote-format-1.bundle", "../runs.git")
    project.unskip("pull", "--remote=git:../runs.git")
    assert_keeps(observe(project), json.loads(lzma.decompress((release / "expected.json.xz").read_bytes())))
