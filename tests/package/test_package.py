"""Installs unskip with make and with dpkg, deletes the source, and uses what is left."""
import os
import shutil
import subprocess
from pathlib import Path

from installing import check_installation, make, run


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
