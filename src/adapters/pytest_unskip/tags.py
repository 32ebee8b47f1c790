"""The run's tags: those given, and the versions that the registry asks about."""
from __future__ import annotations

import importlib
import importlib.util
import platform
import sys
import sysconfig
from importlib import metadata
from pathlib import Path
from typing import Sequence

from .lookup import Json, Lookup


def settle_tags(lookup: Lookup, given: Sequence[str]) -> Json:
    """Tells `lookup` the tags that can be detected, and returns all that are in force."""
    registry = lookup.ask({"tags": {}})
    given_keys = {tag.partition("=")[0] for tag in given}
    machine = {"python": platform.python_version(), "os": platform.system().lower().replace("darwin", "macos")}
    packages = [name for name in registry["condition_facets"] if name not in machine and name not in given_keys]
    found = {name: installed_version(name) for name in packages}
    found.update({key: value for key, value in machine.items() if key in registry["facets"]})
    if len(registry["configs"]) == 1:
        found["config"] = registry["configs"][0]
    detected = {key: value for key, value in found.items() if value and key not in given_keys}
    tags: Json = lookup.ask({"tags": detected})["tags"]
    return tags


def installed_version(name: str) -> str | None:
    """`name` is what is imported, or else what pip or conda installs."""
    spec = importlib.util.find_spec(name) if name.isidentifier() else None
    if not spec or not spec.has_location or not spec.origin:
        return next((found.version for found in metadata.distributions(name=name)), None) or conda_version(name)
    is_package = spec.submodule_search_locations is not None
    folder = Path(spec.origin).parents[1 if is_package else 0]
    # Only metadata beside the module describes it: a source build may shadow an installed copy.
    versions = {found.version for found in metadata.distributions(path=[str(folder)]) if provides(found, name)}
    versions = versions or {found.version for found in metadata.distributions(name=name, path=[str(folder)])}
    if len(versions) == 1:
        return versions.pop()
    if not versions and folder == Path(sysconfig.get_path("platlib")) and conda_version(name):
        return conda_version(name)
    return imported_version(name) if is_package and folder != Path(sysconfig.get_path("stdlib")) else None


def provides(distribution: metadata.Distribution, module: str) -> bool:
    files = "\n" + (distribution.read_text("RECORD") or "")
    if f"\n{module}/__init__.py," in files or f"\n{module}.py," in files:
        return True
    return files == "\n" and module in (distribution.read_text("top_level.txt") or "").split()


def conda_version(name: str) -> str | None:
    records = (path.stem.rsplit("-", 2) for path in Path(sys.prefix, "conda-meta").glob(f"{name}-*-*.json"))
    return next((version for package, version, _ in records if package == name), None)


def imported_version(name: str) -> str | None:
    try:
        return str(importlib.import_module(name).__version__)
    except Exception:  # Without the tag, conditions on it are unknown, and mask nothing.
        return None
