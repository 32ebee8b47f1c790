"""pytest loads test modules and conftest files by itself, to rewrite their asserts. This serves it a patched one."""
import ast
from types import ModuleType

from _pytest.assertion.rewrite import AssertionRewritingHook, rewrite_asserts
from unskip_patch import patched_source

real_exec_module = AssertionRewritingHook.exec_module


def exec_module(hook: AssertionRewritingHook, module: ModuleType) -> None:
    path = str(getattr(module.__spec__, "origin"))
    source = patched_source(path)
    if source is None:
        real_exec_module(hook, module)
        return
    tree = ast.parse(source, path)
    rewrite_asserts(tree, source, path, hook.config)
    exec(compile(tree, path, "exec", dont_inherit=True), vars(module))


setattr(AssertionRewritingHook, "exec_module", exec_module)
