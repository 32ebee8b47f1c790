"""The flags, and the parts of the plugin that they switch on."""
from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import Any, Generator

import pytest

from .false_passes import refuse_blind_run, skip_unstarted_bodies
from .lift import MarkLifter, is_lifted, keeps_marks, lift_before_imports
from .lookup import Lookup
from .masking import Masker
from .results import ResultsWriter, WorkerNotes
from .selection import Lister, Selector
from .subtests import SubtestRecorder
from .tags import settle_tags


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("unskip").addoption
    add("--unskip", action="store_true", help="apply the unskip registry; every other --unskip flag implies this")
    add("--unskip-program", metavar="PATH", help="the unskip program (default: unskip, on PATH)")
    add("--unskip-registry", metavar="FILE", help="the registry (default: the nearest unskip.yaml)")
    add("--unskip-db", metavar="FILE", help="the history whose tags to follow (default: the registry's)")
    add("--unskip-results", metavar="FILE", help="write the results as unskip's JSON Lines")
    add("--unskip-tag", metavar="K=V", action="append", help="tag the run")
    add("--unskip-tests", metavar="FILE", help="run only these tests: one suite::name a line")
    add("--unskip-list", metavar="FILE", help="with --collect-only, write the node ids")
    add("--unskip-lift", action="store_true", help="switch off the registry, xfail marks and unconditional skips")
    add("--unskip-lift-skipif", action="store_true", help="as --unskip-lift, and switch off conditional skips too")


def is_wanted(options: Namespace) -> bool:
    return any(value not in (None, False) for name, value in vars(options).items() if name.split("_")[0] == "unskip")


def remove_earlier_output(config: pytest.Config, options: Namespace) -> None:
    """If this run fails to start, an earlier run's files must not pass for its own."""
    for path in [config.invocation_params.dir / name for name in (options.unskip_results, options.unskip_list) if name]:
        if path.is_file():
            path.unlink()


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, Any, None]:
    options = early_config.known_args_namespace
    if is_wanted(options) and (options.unskip_lift or options.unskip_lift_skipif or is_lifted()):
        early_config.add_cleanup(lift_before_imports(options.unskip_lift_skipif).undo)
    if (yield).excinfo:
        remove_earlier_output(early_config, options)


def pytest_configure(config: pytest.Config) -> None:
    options = config.option
    if not is_wanted(options) or options.help:
        return
    if (options.unskip_lift or options.unskip_lift_skipif) and not is_lifted():
        raise pytest.UsageError("unskip: lifting must start before conftest files load: add -p pytest_unskip")
    if options.unskip_list and not options.collectonly:
        raise pytest.UsageError("unskip: --unskip-list needs --collect-only")
    try:
        register_parts(config, options, config.invocation_params.dir)
    except (OSError, UnicodeError) as error:
        raise pytest.UsageError(f"unskip: {error}") from error


def register_parts(config: pytest.Config, options: Namespace, folder: Path) -> None:
    register = config.pluginmanager.register
    is_worker = hasattr(config, "workerinput")
    if not is_worker:
        remove_earlier_output(config, options)
    if options.unskip_results:
        refuse_blind_run(options)
    given_tags = options.unskip_tag or []
    lookup = Lookup(options.unskip_program or "unskip", options.unskip_registry, options.unskip_db, given_tags, folder)
    config.add_cleanup(lookup.close)
    tags = settle_tags(lookup, given_tags)
    config.add_cleanup(skip_unstarted_bodies().undo)
    register(Masker(lookup, is_lifted()))
    register(SubtestRecorder(config))
    if is_lifted() and not keeps_marks():
        register(MarkLifter(options.unskip_lift_skipif))
    if options.unskip_tests:
        register(Selector(lookup, folder / options.unskip_tests))
    if options.unskip_list:
        register(Lister(folder / options.unskip_list))
    if options.unskip_results:
        register(
            WorkerNotes(config) if is_worker else ResultsWriter(folder / options.unskip_results, tags, is_lifted())
        )
