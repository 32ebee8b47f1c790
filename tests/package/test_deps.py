"""What `make deps` asks apt-get for, on a pretended machine that has no package."""
import os
import re
import shutil
import subprocess

import pytest
from harness import ROOT

# Whatever needs root goes through sudo, which only takes notes.
MOCKS = {
    "id": "echo 1000",
    "sudo": 'echo "$*" >>"$LOG"; [ "$1" != tee ] || cat >>"$LOG"; [ "$1" != "${FAILING-}" ]',
    "apt-get": "exit 1",
    "dpkg-query": 'case " ${INSTALLED-} " in *" $4 "*) echo install ok installed ;; esac',
}
SCRIPT = str(ROOT / "scripts/install-deps")


@pytest.fixture
def as_root(tmp_path):
    """Runs a command, and gives the lines that it ran as root."""
    for name, script in MOCKS.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    log = tmp_path / "log"

    def run(*words, code=0, **variables):
        log.write_text("")
        environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "LOG": str(log), **variables}
        done = subprocess.run(words, cwd=ROOT, env=environment, capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return log.read_text().splitlines()

    return run


def packages(lines):
    [install] = [line for line in lines if " apt-get install " in line]
    return set(install.split("--no-install-recommends")[1].split())


@pytest.mark.parametrize(
    "goals, extra",
    [
        ("all install", ""),
        ("demo", "python3-pytest"),
        ("wheel", "python3 patchelf"),
        ("deb demo", "dpkg-dev python3-pytest"),
    ],
)
def test_a_goal_adds_only_its_own_packages(as_root, goals, extra):
    building = packages(as_root("make", "deps"))
    assert {name for name in building if not name.endswith("-dev")} == {
        "gcc",
        "make",
        "pkg-config",
        "protobuf-c-compiler",
    }
    taken_as_done = [f"--old-file={goal}" for goal in goals.split()]
    assert packages(as_root("make", *taken_as_done, "deps", *goals.split())) == building | set(extra.split())


def test_only_what_is_missing_is_installed(as_root):
    building = " ".join(packages(as_root(SCRIPT)))
    assert as_root(SCRIPT, INSTALLED=building) == []
    assert packages(as_root(SCRIPT, "demo", INSTALLED=building)) == {"python3-pytest"}


def test_ci_installs_what_its_goals_need(as_root):
    script = (ROOT / ".ci/run").read_text()
    installed = packages(as_root(*re.search(r"^scripts/install-deps .*", script, re.M)[0].split()))
    goals = {word for line in re.findall(r"^(?:nice .*)?make ([\w -]+)", script, re.M) for word in line.split()}
    assert {"lint", "test", "test-browser", "test-package"} < goals
    assert packages(as_root(SCRIPT, *goals)) == installed


@pytest.mark.parametrize("failing, code", [("", 0), ("env", 1)])
def test_postgresql_is_told_to_make_no_server_for_the_time_of_its_installation(as_root, failing, code):
    lines = as_root(SCRIPT, "test", FAILING=failing, code=code)
    assert "postgresql" in packages(lines[lines.index("create_main_cluster = false") :])
    [setting] = [line.removeprefix("tee ") for line in lines if line.startswith("tee ")]
    assert lines[-1] == f"rm -f {setting}"


def test_without_apt_the_packages_are_listed(as_root, tmp_path):
    tools = tmp_path / "tools"
    tools.mkdir()
    for name in ("tr", "sort"):
        (tools / name).symlink_to(shutil.which(name))
    said = subprocess.check_output([SCRIPT, "demo"], env={"PATH": str(tools)}, text=True)
    assert set(said.splitlines()[1:]) == packages(as_root(SCRIPT, "demo"))
