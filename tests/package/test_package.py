"""Installs unskip in each way that docs/install.md gives, deletes the source, and uses what is left."""
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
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


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path_factory):
    for name in [name for name in os.environ if re.match("MAKE|MFLAGS|GIT_|PYT|UNSKIP|BUILD$|PREFIX$|DESTDIR$", name)]:
        monkeypatch.delenv(name)
    # Each test builds its own copy of the source, and the first one compiles for all.
    monkeypatch.setenv("CCACHE_DIR", str(tmp_path_factory.getbasetemp() / "ccache"))
    monkeypatch.setenv("CCACHE_DEPEND", "1")


def run(folder, *words, code=0, **environment):
    done = subprocess.run(
        list(map(str, words)), cwd=folder, env={**os.environ, **environment}, capture_output=True, text=True
    )
    assert done.returncode == code, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def make(folder, *words, **options):
    return run(folder, "make", f"-j{os.cpu_count()}", "CC=ccache cc", "CFLAGS=-O0", *words, **options)


@pytest.fixture
def source(tmp_path):
    """A repository with the checkout's files as they are now, which a test may delete."""
    copy = tmp_path / "the source"
    for name in run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    run(copy, "git", "init", "-q")
    run(copy, "git", "add", "-A")
    run(copy, "git", "-c", "user.name=unskip", "-c", "user.email=unskip@example.org", "commit", "-qm", "Copy")
    return copy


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


def way_to_root():
    """The words that go before a command for root, or None."""
    if os.geteuid() == 0:
        return []
    if shutil.which("sudo") and subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0:
        return ["sudo", "-n"]
    return None


def test_the_debian_package(source, tmp_path):
    make(source, "deb")
    [built] = source.glob("build/unskip_*.deb")
    package = shutil.move(built, tmp_path)
    shutil.rmtree(source)
    depends = run(tmp_path, "dpkg-deb", "--field", package, "Depends")
    assert all(library in depends for library in ("libc6 (>=", "libglib2.0", "libgit2", "libsqlite3", "libyaml"))
    assert {line.split()[1] for line in run(tmp_path, "dpkg-deb", "-c", package).splitlines()} == {"root/root"}

    as_root = way_to_root()
    # An unskip that is installed already is not ours to replace.
    if as_root is None or Path("/usr/bin/unskip").exists():
        run(tmp_path, "dpkg-deb", "--extract", package, "unpacked")
        check_installation(tmp_path / "unpacked/usr", tmp_path / "empty")
        return
    try:
        run(tmp_path, *as_root, "dpkg", "--path-include=*", "--install", package)
        assert run(tmp_path, "dpkg", "--verify", "unskip") == ""
        check_installation(Path("/usr"), tmp_path / "empty")
        assert run(tmp_path, "zsh", "-fc", "autoload compinit; compinit -u -D; echo $_comps[unskip]") == "_unskip\n"
    finally:
        run(tmp_path, *as_root, "dpkg", "--purge", "unskip")
    assert [path for path in ("/usr/bin/unskip", "/usr/share/unskip") if Path(path).exists()] == []


def test_the_tarball(source, tmp_path):
    make(source, "dist")
    [tarball] = source.glob("build/unskip-*.tar.gz")
    run(tmp_path, "tar", "xf", tarball)
    shutil.rmtree(source)
    unpacked = tmp_path / tarball.name.removesuffix(".tar.gz")

    stage = tmp_path / "a packager's stage"
    places = [f"DESTDIR={stage}", "PREFIX=/opt/two  spaces"]
    other = stage / "opt/two  spaces/bin/other"
    other.parent.mkdir(parents=True)
    other.touch()
    make(unpacked, "install", *places)
    assert [path.relative_to(stage).parts for path in stage.glob("*/*")] == [("opt", "two  spaces")]
    assert other.with_name("unskip").stat().st_mode & 0o777 == 0o755
    make(unpacked, "uninstall", *places)
    assert [path for path in stage.rglob("*") if path.is_file() or "unskip" in path.name] == [other]
    make(unpacked, "uninstall", *places)
    make(unpacked, "install", "PREFIX=~/unexpanded", code=2)
    make(unpacked, "dist", code=2)

    make(unpacked, "install", f"PREFIX={tmp_path}/my tools")
    shutil.rmtree(unpacked)
    check_installation(tmp_path / "my tools", tmp_path / "empty")


def test_a_clone(source, tmp_path):
    run(tmp_path, "git", "clone", "-q", source.as_uri(), "clone")
    shutil.rmtree(source)
    make(tmp_path / "clone", "install", f"PREFIX={tmp_path}/prefix")
    assert run(tmp_path / "clone", "git", "status", "--porcelain") == ""
    shutil.rmtree(tmp_path / "clone")
    check_installation(tmp_path / "prefix", tmp_path / "empty")
