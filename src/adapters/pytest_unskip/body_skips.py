"""Tells a skip that depends only on the test's own parameters from one that depends on the machine.

The first kind happens wherever the test runs, so it does not stand in the way of proof. In doubt it is the second.
"""
from __future__ import annotations

import ast
import functools
import linecache
import os
import re
import traceback
import unittest
from types import FrameType
from typing import Iterator, Union

import pytest

from .lookup import Json

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]

MACHINE_WORDS = frozenset(
    """
    aarch64 accelerator amd arch architecture arm arm64 avail available avx avx2 avx512 backend backends bit blas
    browser build builds built capability ci compiled compiler config configured connect connection core cores cpu cpus
    credentials cuda cudnn cwd darwin database device devices directml disk display docker download driver enabled env
    environ environment ep exist exists external flag found getenv getoption gpu gpus hardware has hasattr have here
    host import importable imported install installed intel internet jit lacks library license linux locale mac machine
    macos memory metal missing mkl module mps need needed needs network newer nightly npu nt nvidia offline older only
    opencl option os package permission platform posix present provider providers pypy python ram random require
    required requires rocm root runtime server service slow socket sys system time timezone token tpu unavailable unix
    version versions vulkan wasm which win win32 windows without x64 x86 xla xpu
    """.split()
)
WORD = re.compile(r"[A-Z]+[0-9]*(?![a-z])|[A-Z]?[a-z]+[0-9]*")
SKIP_CALLS = ("SkipTest", "skip", "skipTest")
FRAMEWORKS = ("_pytest", "contextlib", "pluggy", "pytest_unskip", "unittest")
# What these raise is the skip of a decorator, or of a missing package.
NOT_A_BODY = ("importorskip", "skip_if_listed", "skip_wrapper")


def skip_marks(error: BaseException, item: pytest.Item) -> Json:
    """Only under `verify` is it sure that the body's skip is not that of an entry."""
    if "UNSKIP_PATCH" not in os.environ:
        return {}
    skip = error.__context__ if isinstance(error.__context__, unittest.SkipTest) else error
    return {"inapplicable": True} if is_inapplicable(skip, item) else {}


def is_inapplicable(skip: BaseException, item: pytest.Item) -> bool:
    steps = list(traceback.walk_tb(skip.__traceback__))
    if skip.__context__ or names_machine(str(skip)) or any(frame.f_code.co_name in NOT_A_BODY for frame, _ in steps):
        return False
    own_steps = [(frame, line) for frame, line in steps if not is_framework(frame)]
    if not own_steps:
        return False
    for frame, line in own_steps:
        doubted = fixtures_in(frame, item)
        if frame is own_steps[-1][0]:
            doubted |= answers_in(frame, item)
        if not depends_on_parameters_alone(frame.f_code.co_filename, line, doubted):
            return False
    return True


def other_arguments(frame: FrameType, item: pytest.Item) -> dict[str, object]:
    """Those of the frame that are not parameters of the test."""
    parameters = getattr(getattr(item, "callspec", None), "params", {})
    code = frame.f_code
    values = {name: frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]}
    return {name: value for name, value in values.items() if name not in parameters or parameters[name] is not value}


def fixtures_in(frame: FrameType, item: pytest.Item) -> frozenset[str]:
    """A fixture may have looked at the machine."""
    return frozenset(other_arguments(frame, item)).intersection(getattr(item, "fixturenames", ()))


def answers_in(frame: FrameType, item: pytest.Item) -> frozenset[str]:
    """As in `skip_unless(ok)`: the caller has decided, on grounds that are not known."""
    arguments = other_arguments(frame, item)
    return frozenset(name for name, value in arguments.items() if value is None or isinstance(value, bool))


def is_framework(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] in FRAMEWORKS


# ONNX's runner gives one long reason for thousands of skips.
@functools.lru_cache(maxsize=256)
def names_machine(text: str) -> bool:
    words = [word.lower() for word in WORD.findall(text)]
    return not MACHINE_WORDS.isdisjoint(words) or " on this " in f" {' '.join(words)} "


@functools.lru_cache(maxsize=16)
def parsed(path: str) -> ast.Module:
    try:
        return ast.parse("".join(linecache.getlines(path)))
    except (SyntaxError, ValueError):
        return ast.parse("")


def holds(node: ast.AST, line: int) -> bool:
    return isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or node.lineno)


@functools.lru_cache(maxsize=None)
def depends_on_parameters_alone(path: str, line: int, doubted: frozenset[str]) -> bool:
    """Whether its function gets to this line on every machine, given the same arguments but for `doubted`."""
    nodes = [node for node in ast.walk(parsed(path)) if holds(node, line)]
    functions = [node for node in nodes if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))]
    if not functions:
        return False
    function = functions[-1]
    names = names_from_parameters(function)
    doubted = names_made_from(function, doubted)
    conditions = [operand for guard in guards(function, line) for operand in operands(guard)]
    return all(is_about(condition, names) and doubted.isdisjoint(names_in(condition)) for condition in conditions)


def guards(function: Function, line: int) -> Iterator[ast.AST]:
    """The conditions around the line, and those of the ways out before it."""
    for node in ast.walk(function):
        if not isinstance(node, ast.stmt) or node is function or node.lineno > line:
            continue
        may_leave = any(isinstance(inner, (ast.Return, ast.Continue, ast.Break)) for inner in ast.walk(node))
        if isinstance(node, ast.If) and skips_otherwise(node, line):
            continue
        if isinstance(node, (ast.If, ast.While)) and (holds(node, line) or may_leave):
            yield node.test
        elif isinstance(node, ast.Try) and may_leave and not holds(node, line):
            yield ast.Constant("whether something raised")
        elif isinstance(node, ast.Expr) and holds(node, line) and not isinstance(node.value, (ast.Call, ast.Await)):
            yield node.value
        elif isinstance(node, ast.For) and holds(node, line) and not is_literal(node.iter):
            yield node.iter
        elif type(node).__name__ == "Match" and holds(node, line):
            yield getattr(node, "subject")


def skips_otherwise(branching: ast.If, line: int) -> bool:
    """As in a decorator that skips or calls the test: either way its body does not run."""
    if not holds(branching, line):
        return False
    other = branching.orelse if any(holds(node, line) for node in branching.body) else branching.body
    if len(other) != 1:
        return False
    call = other[0].exc if isinstance(other[0], ast.Raise) else getattr(other[0], "value", None)
    return isinstance(call, ast.Call) and getattr(call.func, "attr", getattr(call.func, "id", "")) in SKIP_CALLS


def operands(condition: ast.AST) -> Iterator[ast.AST]:
    if isinstance(condition, ast.BoolOp):
        for value in condition.values:
            yield from operands(value)
    elif isinstance(condition, ast.UnaryOp):
        yield from operands(condition.operand)
    elif isinstance(condition, ast.IfExp):
        yield from operands(condition.test)
    else:
        yield condition


def names_in(value: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(value) if isinstance(node, ast.Name)}


def is_literal(value: ast.AST) -> bool:
    return not names_in(value)


def is_about(value: ast.AST, names: set[str]) -> bool:
    used = names_in(value)
    attributes = {node.attr for node in ast.walk(value) if isinstance(node, ast.Attribute)}
    return not used.isdisjoint(names) and not names_machine(" ".join(used | attributes))


def assignments(function: Function) -> Iterator[tuple[set[str], ast.AST]]:
    for node in ast.walk(function):
        if isinstance(node, ast.Assign):
            targets, value = node.targets, node.value
        elif isinstance(node, (ast.AnnAssign, ast.AugAssign, ast.NamedExpr)) and node.value:
            targets, value = [node.target], node.value
        elif isinstance(node, ast.For):
            targets, value = [node.target], node.iter
        else:
            continue
        stored = [name for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)]
        yield {name.id for name in stored if isinstance(name.ctx, ast.Store)}, value


def names_made_from(function: Function, names: frozenset[str]) -> frozenset[str]:
    for targets, value in sorted(assignments(function), key=lambda pair: pair[1].lineno):
        if not names.isdisjoint(names_in(value)):
            names |= targets
    return names


def names_from_parameters(function: Function) -> set[str]:
    """The arguments, and the variables that are made from them or from a loop over constants."""
    names = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)} - {"self", "cls"}
    loops = [node.iter for node in ast.walk(function) if isinstance(node, ast.For) and is_literal(node.iter)]
    tainted: set[str] = set()
    for targets, value in sorted(assignments(function), key=lambda pair: pair[1].lineno):
        if value in loops or all(is_about(operand, names - tainted) for operand in operands(value)):
            names |= targets
        else:
            tainted |= targets
    return names - tainted
