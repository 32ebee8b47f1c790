"""Gives a program its own copies of its shared libraries.

auditwheel would do this too, but it starts the program from a Python script, and a hook cannot afford that.
"""
from __future__ import annotations

import re
import shutil
import subprocess
import sys
from pathlib import Path

# These must match the system's loader.
PART_OF_GLIBC = re.compile(r"(ld-linux.*|lib(c|dl|m|mvec|pthread|resolv|rt|util))\.so\.")
# Packed relocations have a name in place of a number.
RELR_VERSION = "GLIBC_2.36"


def find(program: Path) -> list[Path]:
    """All that it loads at its start, but for glibc. Each file has the name by which it is asked for."""
    listing = subprocess.check_output(["ldd", program], text=True)
    for name in re.findall(r"(\S+) => not found", listing):
        sys.exit(f"{program} needs {name}, which is not installed")
    paths = [Path(path) for path in re.findall(r" => (/.*) \(0x", listing)]
    return [path for path in paths if not PART_OF_GLIBC.match(path.name)]


def glibc_needed(files: list[Path]) -> tuple[int, int]:
    listing = subprocess.check_output(["objdump", "--private-headers", *files], text=True)
    listing = listing.replace("GLIBC_ABI_DT_RELR", RELR_VERSION)
    # libgcc_s also defines a version with such a name. Only those that a file requires are indented.
    versions = re.findall(r"^ +0x.* GLIBC_(\d+)\.(\d+)", listing, re.MULTILINE)
    return max((int(major), int(minor)) for major, minor in versions)


def own_name(library: Path) -> str:
    """With it, no file on LD_LIBRARY_PATH can stand in for the copy, nor the copy for one of the system's.

    The symbols keep their names. So a library that the program opens later needs RTLD_DEEPBIND, or the system's
    libssl would call the copy of libcrypto.
    """
    return library.name.replace(".so", "-unskip.so", 1)


def patch(file: Path, *options: str) -> None:
    subprocess.run(["patchelf", *options, file], check=True)


def bundle(program: Path, needed: list[Path], folder: Path, folder_from_program: str) -> None:
    """The way to the copies is written in the files, and not in a variable, so no child process inherits it."""
    renaming = [word for library in needed for word in ("--replace-needed", library.name, own_name(library))]
    patch(program, *renaming)
    patch(program, "--set-rpath", folder_from_program)
    folder.mkdir(parents=True)
    for library in needed:
        copy = folder / own_name(library)
        shutil.copyfile(library, copy)
        patch(copy, *renaming)
        patch(copy, "--set-soname", copy.name)
        patch(copy, "--set-rpath", "$ORIGIN")
