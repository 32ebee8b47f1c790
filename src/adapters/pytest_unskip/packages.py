"""A digest of what is installed, by which unskip tells an upgrade from a flaky test.

It must not depend on how Python was started: a digest that changes for no reason makes a flaky test look fixed.
The ONNX driver runs this file too, so it imports only the standard library.
"""
from __future__ import annotations

import hashlib
import json
import os
import platform
import re
import sys
from typing import Iterator

OWN_NAME = "pytest_unskip"
METADATA_ENDINGS = (".dist-info", ".egg-info", ".egg")
SITE_FOLDERS = ("site-packages", "dist-packages")


def packages_digest() -> str:
    packages = set(conda_packages())
    for folder in sys.path:
        packages.update(packages_in(str(folder)))
    lines = sorted(f"{name} {version}" for name, version in packages if name != OWN_NAME)
    lines.append(f"{sys.implementation.name} {platform.python_version()}")
    return hashlib.sha256("\n".join(lines).encode(errors="backslashreplace")).hexdigest()[:32]


def packages_in(folder: str) -> Iterator[tuple[str, str]]:
    """Names and versions come from the names of the metadata folders, as reading each would be slow."""
    folder_name = os.path.basename(os.path.normpath(folder))
    # setuptools puts its private copies on the path, but only once something imports it.
    if folder_name == "_vendor":
        return
    for entry in entries_of(folder):
        stem, ending = os.path.splitext(entry)
        if ending not in METADATA_ENDINGS:
            continue
        name, _, rest = stem.partition("-")
        if rest:
            yield normalized(name), steady_version(rest.partition("-")[0], os.path.join(folder, entry))
        # Elsewhere, building left it in a source tree, which `python -m pytest` has on the path and `pytest` has not.
        elif folder_name in SITE_FOLDERS:
            yield normalized(name), recorded_version(os.path.join(folder, entry))


def steady_version(version: str, metadata_folder: str) -> str:
    """A checkout's version often follows its commit or the date, as in 1.2.dev3+g4f2a. Only the 1.2 counts."""
    release = re.split(r"\.dev|\.post|\+", version)[0]
    if release != version and is_from_checkout(metadata_folder):
        return release
    return version


def is_from_checkout(metadata_folder: str) -> bool:
    """Installers record where a package came from. Both `pip install .` and `pip install -e .` give a folder."""
    try:
        with open(os.path.join(metadata_folder, "direct_url.json"), encoding="utf-8") as file:
            origin = json.load(file)
    except (OSError, ValueError):
        return False
    return isinstance(origin, dict) and "dir_info" in origin


def conda_packages() -> Iterator[tuple[str, str]]:
    """A record is NAME-VERSION-BUILD.json. The build counts, as it tells a CPU's package from a GPU's."""
    for entry in entries_of(os.path.join(sys.prefix, "conda-meta")):
        record = re.fullmatch(r"(.+)-([^-]+-[^-]+)\.json", entry)
        if record:
            yield normalized(record[1]), record[2]


def recorded_version(egg_info: str) -> str:
    path = os.path.join(egg_info, "PKG-INFO") if os.path.isdir(egg_info) else egg_info
    try:
        with open(path, encoding="utf-8", errors="replace") as lines:
            return next((line.partition(":")[2].strip() for line in lines if line.startswith("Version:")), "")
    except OSError:
        return ""


def entries_of(folder: str) -> list[str]:
    try:
        return os.listdir(folder or ".")
    except OSError:  # The path also has zip files, and folders that do not exist.
        return []


def normalized(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()
