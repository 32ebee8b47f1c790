"""Collects the licences of shared libraries from their Debian packages."""
from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

COMMON = Path("/usr/share/common-licenses")
HEADING = f"""\
The libraries that this wheel carries, each with the source package that it was built from, and its licence.
`apt-get source PACKAGE=VERSION` gets the source. Only their names and search paths were changed, with patchelf.
The texts in {COMMON} that the licences refer to are in common-licenses.

"""


def package_of(library: Path) -> str:
    # dpkg may know a file in /usr/lib by its name in /lib.
    pattern = "*" + str(library.resolve()).replace("/usr/", "/", 1)
    found = subprocess.run(["dpkg-query", "--search", pattern], capture_output=True, text=True)
    if found.returncode != 0:
        sys.exit(f"{library} is from no Debian package, so its licence is unknown and the wheel cannot carry it")
    return found.stdout.split(": ")[0]


def collect(libraries: list[Path], folder: Path) -> None:
    shutil.copytree(COMMON, folder / COMMON.name)
    index = HEADING
    for library in sorted(libraries):
        package = package_of(library)
        show_source = ["dpkg-query", "--show", "--showformat=${source:Package}=${source:Version}", package]
        source = subprocess.check_output(show_source, text=True)
        name = package.partition(":")[0]
        shutil.copyfile(f"/usr/share/doc/{name}/copyright", folder / f"{name}.copyright")
        index += f"{library.name}\t{source}\t{name}.copyright\n"
    (folder / "README").write_text(index)
