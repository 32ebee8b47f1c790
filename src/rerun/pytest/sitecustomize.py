"""Python imports this as it starts, so a patch reaches the subprocesses of tests too."""
import os
import sys
from importlib.machinery import PathFinder
from types import ModuleType

import unskip_patch  # noqa: F401


def run_hidden_namesake() -> None:
    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec(__name__, [folder for folder in sys.path if folder != here])
    if spec and spec.loader:
        module = ModuleType(__name__)
        vars(module).update(__file__=spec.origin, __spec__=spec, __path__=spec.submodule_search_locations)
        sys.modules[__name__] = module
        spec.loader.exec_module(module)


if "UNSKIP_PYTEST_ARGUMENTS" in os.environ:
    import unskip_unittest  # noqa: F401
run_hidden_namesake()
