"""Installs unskip with pip, from the wheel and from the source, and uses it without the source."""
import json
import os
import platform
import pty
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from harness import ROOT
from installing import check_installation, make, run
from postgres import Server

GLIBC = {"ld-linux", "libc", "libm", "libresolv"}
SUITE = """\
import os, sqlite3, ssl
import pytest

@pytest.mark.skip(reason="no kernel")
def test_nothing_of_the_wheel_reaches_the_tests():
    assert not [name for name in os.environ if name.startswith(("LD_", "TERMINFO"))]
    assert "libexec/unskip" not in open("/proc/self/maps").read()

@pytest.mark.xfail(reason="no kernel")
def test_broken():
    assert False
"""
REGISTRY = "version: 1\nentries: [{id: broken, expect: skip, match: {name: test_broken}, reason: known}]\n"


@pytest.fixture(autouse=True)
def plain_loader(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("LD_", "TERMINFO"))]:
        monkeypatch.delenv(name)


class Environment:
    """A virtual environment. It sees the system's pytest, since the tests use no package index."""

    def __init__(self, folder):
        self.folder = folder
        self.path = f"{folder}/bin:{os.environ['PATH']}"
        run(folder.parent, sys.executable, "-m", "venv", "--system-site-packages", folder)

    def run(self, folder, *words, **options):
        return run(folder, *words, PATH=self.path, **options)

    def install(self, what):
        self.run(self.folder, "pip", "install", what)

    def tag(self):
        [description] = self.folder.glob("lib/*/site-packages/unskip-*.dist-info/WHEEL")
        return re.search("^Tag: (.*)", description.read_text(), re.M)[1]


def check_sweep_and_plugin(environment, folder):
    folder.mkdir()
    (folder / "test_ops.py").write_text(SUITE)
    run(folder, "git", "init", "-q")
    run(folder, "git", "add", ".")
    environment.run(folder, "unskip", "sweep", "--write", "--", "python", "-m", "pytest")
    assert (folder / "test_ops.py").read_text() == SUITE.replace('@pytest.mark.skip(reason="no kernel")\n', "")

    (folder / "unskip.yaml").write_text(REGISTRY)
    assert "1 passed, 1 xfailed" in environment.run(folder, "python", "-m", "pytest")
    for flags in ([], ["-p", "pytest_unskip"]):
        assert "1 passed, 1 skipped" in environment.run(folder, "python", "-m", "pytest", *flags, "--unskip")
    environment.run(folder, "python", "-c", "from pytest_unskip import is_lifted, relaxation, sample, skip_if_listed")


def files_mapped_by_the_terminal_ui(program, folder, **variables):
    terminal, its_end = pty.openpty()
    environment = {"TERM": "xterm-256color", "LINES": "24", "COLUMNS": "80", **variables}
    ends = {"stdin": its_end, "stdout": its_end, "stderr": its_end}
    with subprocess.Popen([program, "tui"], cwd=folder, env=environment, **ends) as process:
        os.close(its_end)
        shown = b""
        while b"Entries" not in shown:
            shown += os.read(terminal, 4096)
        maps = Path(f"/proc/{process.pid}/maps").read_text()
        os.write(terminal, b"q")
    os.close(terminal)
    # Only terminfo knows how this terminal changes to its second screen.
    assert process.returncode == 0 and b"\x1b[?1049h" in shown
    return {Path(path) for path in re.findall(r" r-xp .*? (/.*)", maps)}


def check_libraries(environment, project, decoys):
    program = environment.folder / "bin/unskip"
    bundled = set(environment.folder.glob("libexec/unskip/*"))
    decoys.mkdir()
    for library in bundled:
        (decoys / library.name.replace("-unskip", "")).write_text("not a library")
    mapped = files_mapped_by_the_terminal_ui(program, project, LD_LIBRARY_PATH=str(decoys))
    assert program in mapped
    assert {re.match("ld-linux|[a-z]+", path.name)[0] for path in mapped - bundled - {program}} <= GLIBC

    versions = run(project, "readelf", "--version-info", program, *bundled)
    newest = max(map(int, re.findall(r"Name: GLIBC_2\.(\d+)", versions)))
    assert environment.tag() == f"py3-none-manylinux_2_{newest}_{platform.machine()}"

    [licences] = environment.folder.glob("lib/*/site-packages/unskip-*.dist-info/licenses")
    index = dict(re.findall(r"^(\S+)\t\S+=\S+\t(\S+)$", (licences / "README").read_text(), re.M))
    assert set(index) == {path.name for path in decoys.iterdir()}
    assert all("copyright" in (licences / name).read_text().lower() for name in index.values())
    assert "LESSER GENERAL PUBLIC LICENSE" in (licences / "common-licenses/LGPL-2.1").read_text()


def check_postgresql(environment, project):
    """libpq is the system's, and so must be all that it calls."""
    server = Server()
    try:
        remote = f"--remote={server.new_database().url()}"
        environment.run(project, "unskip", "push", remote)
        log = {"LD_DEBUG": "bindings", "LD_DEBUG_OUTPUT": str(project.parent / "bindings")}
        assert "Pulled" in environment.run(project, "unskip", "pull", "--all", "--db=pulled.db", remote, **log)
    finally:
        server.remove()
    lines = "".join(path.read_text() for path in project.parent.glob("bindings.*"))
    targets = re.findall(r"binding file \S+/lib(?:pq|ssl)\.so\S* \[0\] to (.*?) \[0\]", lines)
    assert targets and not [target for target in targets if "libexec" in target]


def check_pre_commit(repository, folder):
    folder.mkdir()
    (folder / ".pre-commit-config.yaml").write_text(json.dumps({"repos": [repository]}))
    run(folder, "git", "init", "-q")
    for registry, code, said in [(REGISTRY, 0, "no history"), ("{", 1, "bad YAML")]:
        (folder / "unskip.yaml").write_text(registry)
        run(folder, "git", "add", ".")
        assert said in run(folder, "pre-commit", "run", code=code, PRE_COMMIT_HOME=f"{folder} home")


def test_the_action_installs_its_own_copy_unless_there_is_one(source, tmp_path):
    environment = Environment(tmp_path / "my environment")
    assert "Successfully installed unskip" in environment.run(tmp_path, source / "action/install")
    assert environment.run(tmp_path, source / "action/install").startswith("unskip ")
    shutil.rmtree(source)
    check_sweep_and_plugin(environment, tmp_path / "suite")


def test_the_wheel(source, tmp_path):
    make(source, "wheel")
    [built] = source.glob("build/*.whl")
    wheel = Path(shutil.move(built, tmp_path))
    shutil.rmtree(source)
    # This holds each file against its recorded hash.
    run(tmp_path, sys.executable, "-m", "wheel", "unpack", wheel)

    environment = Environment(tmp_path / "my environment")
    environment.install(wheel)
    assert wheel.name.endswith(f"-{environment.tag()}.whl")
    check_sweep_and_plugin(environment, tmp_path / "suite")
    check_libraries(environment, tmp_path / "suite", tmp_path / "decoys")
    check_postgresql(environment, tmp_path / "suite")
    check_installation(environment.folder, tmp_path / "empty")
    environment.run(tmp_path, "pip", "uninstall", "--yes", "unskip")
    assert [path for path in environment.folder.rglob("*unskip*") if path.is_file()] == []

    page = (ROOT / "docs/hook.md").read_text()
    [local] = re.findall(r"```yaml\n(repos:\n  - repo: local\n.*?)```", page, re.S)
    [repository] = yaml.safe_load(local.replace("PATH-OR-URL-OF-THE-WHEEL", str(wheel)))["repos"]
    check_pre_commit(repository, tmp_path / "hooked")


def test_from_git(source, tmp_path):
    environment = Environment(tmp_path / "environment")
    environment.install(f"git+{source.as_uri()}")
    shutil.rmtree(source)
    assert environment.tag() == f"py3-none-linux_{platform.machine()}"
    check_sweep_and_plugin(environment, tmp_path / "suite")


def test_the_line_in_the_readme(source, tmp_path):
    [line] = re.search(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1].splitlines()
    environment = Environment(tmp_path / "my environment")
    environment.run(source, "sh", "-c", line)
    assert run(source, "git", "status", "--porcelain") == ""
    shutil.rmtree(source)
    assert run(tmp_path, environment.folder / "bin/unskip", "--version").startswith("unskip ")


def test_pre_commit_builds_it(source, tmp_path):
    commit = run(source, "git", "rev-parse", "HEAD").strip()
    check_pre_commit({"repo": str(source), "rev": commit, "hooks": [{"id": "unskip-pip"}]}, tmp_path / "hooked")


def test_pip_says_what_the_build_lacks(source, tmp_path):
    environment = Environment(tmp_path / "environment")

    def complaint(**variables):
        words = [environment.folder / "bin/pip", "install", source]
        done = subprocess.run(words, env={**os.environ, **variables}, capture_output=True, text=True)
        assert done.returncode == 1 and "Traceback" not in done.stderr
        return done.stderr

    assert "needs GNU make" in complaint(PATH=str(tmp_path))
    said = complaint(CC="no-such-compiler", PKG_CONFIG_LIBDIR=str(tmp_path), PKG_CONFIG_PATH="")
    for part in ("a C compiler (no-such-compiler)", "the library libgit2", "the library sqlite3", "`make deps`"):
        assert part in said
