"""The run's tags: those given, and what the registry or the history uses of this machine and its packages."""
from __future__ import annotations

import importlib
import importlib.util
import platform
import sys
import sysconfig
from importlib import metadata
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Sequence

import pytest

from .lookup import Json, Lookup


def settle_tags(lookup: Lookup, given: Sequence[str]) -> Json:
    """Tells `lookup` what can be detected, and returns the tags in force. It spells them as the history does."""
    setting = lookup.ask({"tags": {}})
    if "history_tags" not in setting:
        raise pytest.UsageError("unskip: the program is older than this plugin; upgrade it, or see --unskip-program")
    given_keys = {tag.partition("=")[0] for tag in given}
    used_keys = dict.fromkeys([*setting["facets"], *setting["history_tags"]])
    found = {key: detect(key, setting) for key in used_keys if key not in given_keys}
    detected = {key: value for key, value in found.items() if value}
    chosen = {}
    if len(setting["configs"]) == 1 and "config" not in given_keys:
        chosen["config"] = setting["configs"][0]
    tags: Json = lookup.ask({"tags": chosen, "detected": detected})["tags"]
    return tags


def detect(key: str, setting: Json) -> str | None:
    machine = {"os": platform.system, "arch": platform.machine, "python": platform.python_version}
    if key in machine:
        return machine[key]()
    if key in setting["condition_facets"]:
        return installed_version(key, may_import=True)
    # A history's tag may share its name with any module, and importing that would run its code.
    if key in setting["history_tags"]:
        return installed_version(key, may_import=False)
    return None


def installed_version(name: str, *, may_import: bool) -> str | None:
    """`name` is what is imported, or else what pip or conda installs."""
    spec = find_module(name)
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
    if may_import and is_package and folder != Path(sysconfig.get_path("stdlib")):
        return imported_version(name)
    return None


def find_module(name: str) -> ModuleSpec | None:
    # For a dotted name, find_spec() would import the parents.
    if not name.isidentifier():
        return None
    try:
        return importlib.util.find_spec(name)
    except ValueError:  # A loaded module may have no spec.
        return None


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
