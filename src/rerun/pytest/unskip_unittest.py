"""Lets pytest and the plugin run the tests that unittest.main() has loaded.

Some harnesses make their tests only when they run as a script, so pytest cannot collect them by itself.
"""
from __future__ import annotations

import os
import sys
import unittest
from pathlib import Path
from types import ModuleType
from typing import Any, Iterator


def cases_in(suite: Any) -> Iterator[unittest.TestCase]:
    for member in suite:
        if isinstance(member, unittest.TestSuite):
            yield from cases_in(member)
        else:
            yield member


def key_of(case_class: object, method: str) -> tuple[int, str]:
    return id(case_class), method


def make_collector(cases: list[unittest.TestCase], modules: dict[Path, ModuleType]) -> object:
    import pytest

    turns = {key_of(type(case), case._testMethodName): turn for turn, case in enumerate(cases)}

    class LoadedModule(pytest.Module):
        def _getobj(self) -> ModuleType:
            return modules[self.path.resolve()]

    class Collector:
        @pytest.hookimpl(tryfirst=True)
        def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> pytest.Module | None:
            return LoadedModule.from_parent(parent, path=module_path) if module_path.resolve() in modules else None

        @pytest.hookimpl(tryfirst=True)
        def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
            """unittest has chosen the tests, and their order."""
            by_key = {key_of(getattr(item, "cls", None), item.name): item for item in items}
            items[:] = [by_key[key] for key in turns if key in by_key]

    return Collector()


def run_tests(program: unittest.TestProgram) -> None:
    # A test may call unittest.main() too, here or in a subprocess.
    arguments = Path(os.environ.pop("UNSKIP_PYTEST_ARGUMENTS")).read_bytes().split(b"\0")[:-1]
    setattr(unittest.TestProgram, "runTests", real_run_tests)
    try:
        import pytest
    except ImportError:
        sys.exit(
            f"unskip runs unittest's tests through pytest; install it with `{sys.executable} -m pip install pytest`"
        )
    cases = list(cases_in(getattr(program, "test")))
    for case in cases:
        if type(case).__module__ == "unittest.loader":
            print(getattr(case, "_exception", f"{case} did not load"), file=sys.stderr)
    loaded = [sys.modules[type(case).__module__] for case in cases if type(case).__module__ != "unittest.loader"]
    modules = {Path(str(module.__file__)).resolve(): module for module in dict.fromkeys(loaded)}
    if not modules:
        sys.exit("unittest found no test")
    words = [*map(os.fsdecode, arguments), *map(str, modules)]
    sys.exit(pytest.main(words, plugins=[make_collector(cases, modules)]))


real_run_tests = unittest.TestProgram.runTests
setattr(unittest.TestProgram, "runTests", run_tests)
