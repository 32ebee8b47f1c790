"""For `unskip verify` alone: tells which tests exist, and then waits to hear which of them to run.

Starting pytest once more would cost more than most tests do.
"""
from __future__ import annotations

import glob
import json
import os
import time
from pathlib import Path
from typing import Any, Generator

import pytest
import unskip_marks
from pytest_unskip.packages import packages_digest

TICK_SECONDS = 0.01

collected: list[pytest.Item] = []
unloaded_files: list[str] = []


def whole_suite(config: pytest.Config) -> list[str]:
    """What pytest would collect in its root folder, without arguments."""
    top = Path(config.option.unskip_registry).parent.resolve()
    # Without an ini file, the root folder is just where pytest was started.
    if not config.inipath and top in config.rootpath.resolve().parents:
        return [str(top)]
    patterns = [os.path.join(glob.escape(str(config.rootpath)), pattern) for pattern in config.getini("testpaths")]
    return sorted(path for pattern in patterns for path in glob.glob(pattern, recursive=True)) or [str(config.rootpath)]


def given_paths(config: pytest.Config) -> list[Path]:
    return [(config.invocation_params.dir / argument.partition("::")[0]).resolve() for argument in config.args]


def lies_in(path: Path, roots: list[Path]) -> bool:
    return any(root == path or root in path.parents for root in roots)


def ignores_files(config: pytest.Config) -> bool:
    arguments = [*config.invocation_params.args, *os.environ.get("PYTEST_ADDOPTS", "").split()]
    return any(str(argument).startswith("--ignore") for argument in arguments)


def cuts_files(config: pytest.Config) -> bool:
    return any("::" in argument for argument in config.args) or bool(getattr(config.option, "lf", False))


def leaves_out_files(config: pytest.Config) -> bool:
    given = given_paths(config)
    return ignores_files(config) or not all(lies_in(Path(path).resolve(), given) for path in whole_suite(config))


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    if "UNSKIP_LIST_WIDELY" not in os.environ:
        return
    suite = [Path(path).resolve() for path in whole_suite(config)]
    outside = [path for path in given_paths(config) if path.exists() and not lies_in(path, suite)]
    config.args = [str(path) for path in dict.fromkeys(suite + outside)]
    config.option.lf = False
    if ignores_files(config):
        config.option.ignore = config.option.ignore_glob = None


def pytest_itemcollected(item: pytest.Item) -> None:
    collected.append(item)


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, None]:
    if not (yield).get_result().passed:
        unloaded_files.append(str(collector.path))


def is_last_to_collect(path: str, config: pytest.Config) -> bool:
    """unskip puts the real lists back once it has the answer, and a slower worker of xdist would read those."""
    worker = getattr(config, "workerinput", None)
    if not worker:
        return True
    Path(f"{path}.collected.{worker['workerid']}").touch()
    return len(glob.glob(f"{glob.escape(path)}.collected.*")) >= int(worker["workercount"])


def write_list(path: str, config: pytest.Config, items: list[pytest.Item]) -> None:
    selected = set(items)
    listing = {
        "selected": [item.nodeid for item in items],
        "others": [item.nodeid for item in collected if item not in selected],
        "traced": [traced for traced in map(unskip_marks.describe, collected) if traced],
        "unloaded": unloaded_files,
        "cuts_files": cuts_files(config),
        "leaves_out_files": leaves_out_files(config),
        "packages": packages_digest(),
    }
    # Under xdist, two workers may write the same list at once.
    draft = Path(f"{path}.{os.getpid()}")
    draft.write_text(json.dumps(listing), encoding="utf-8")
    draft.replace(path)


# After -k and the like, and before the plugin's own choice, which is registered later.
@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    # A test may start a pytest of its own.
    path = os.environ.pop("UNSKIP_LIST", None)
    if not path:
        return
    if is_last_to_collect(path, config):
        write_list(path, config, items)
    tests = config.option.unskip_tests
    while tests and not os.path.exists(tests) and os.path.isdir(os.path.dirname(path)):
        time.sleep(TICK_SECONDS)
