"""Seeded lists, names and reasons. Each list is then read as its harness reads it, and must mask just the failures."""
import json
import random
import re
from types import SimpleNamespace

import pytest
from harness import json_lines

pytestmark = pytest.mark.sanitized_once

PIECES = ['"', "'", "\\", "//", "/", "#", " # ", "*/", "/*", ".", "*", "(", "[", "]", "{", "$", "|", ",", "é", "名"]
BREAKS = ["\n", "\r", "\f", "\t", "\x85", "\u2028", "\u202e", '"""', "%s"]


def odd_text(rng):
    return "".join(rng.choices(PIECES * 2 + BREAKS + ["a"] * 10, k=rng.randint(0, 4)))


def odd_names(rng):
    return [f"test_{number}{odd_text(rng)}" for number in range(8)]


def bracketed(rng, items, opening, closing, comment, may_trail):
    last = rng.choice(["", ","]) if items and may_trail else ""
    if rng.random() < 0.3:
        return opening + ", ".join(items) + last + closing
    indent = rng.choice(["  ", "    ", "\t"])
    lines = f",\n{indent}".join(items) + last + rng.choice(["", f"  {comment} beside", f"\n{indent}{comment} below"])
    return f"{opening}\n{indent}{lines}\n{closing}"


def old_items(rng, form):
    return [form.format(number) for number in range(rng.randint(0, 3))]


def without_comments(text):
    return "\n".join(line.split("//")[0] for line in text.splitlines())


def onnxruntime(rng):
    def masked(text):
        regex = "|".join(json.loads(without_comments(text))["current_failing_tests"])
        return {name for name in names if regex and re.search(regex, name)}

    names = odd_names(rng)
    section = bracketed(rng, old_items(rng, '"^old{}"'), "[", "]", "//", may_trail=False)
    return f'{{\n"current_failing_tests": {section}\n}}', names, masked


def iree(rng):
    def masked(text):
        lists = json.loads(re.sub(r",(?=\s*\]\s*\}\s*$)", "", without_comments(text)))
        return set(lists["expected_run_failures"]) & set(names)

    names = ["node/" + name for name in odd_names(rng)]
    section = bracketed(rng, old_items(rng, '"node/old{}"'), "[", "]", "//", may_trail=True)
    return f'{{"expected_run_failures": {section}}}', names, masked


def lines(rng):
    def masked(text):
        return set(text.splitlines()) & set(names)

    names = [f"test_{number}[{odd_text(rng)}]" for number in range(8)]
    return "\n".join(old_items(rng, "old{}") + rng.choice([[], ["# end"]])), names, masked


def run_python(text, **scope):
    exec(text.encode(), scope)
    return scope


def torch_mlir(rng):
    def masked(text):
        sets = run_python(text)
        assert not sets.get("HEIR_XFAIL_SET", set()) & set(names)
        return sets["LIST_XFAIL_SET"] & set(names)

    names = odd_names(rng)
    items = old_items(rng, rng.choice(['"old{}"', "'old{}'"]))
    display = bracketed(rng, items, *(("{", "}") if items else ("set(", ")")), "#", may_trail=True)
    return f"LIST_XFAIL_SET = {display}" + rng.choice(["", "\nHEIR_XFAIL_SET = LIST_XFAIL_SET | {'x'}"]), names, masked


def onnxscript(rng):
    def masked(text):
        found = set()

        class Info:
            def __init__(self, op, _):
                self.op = op.replace(".", "_")

            def xfail(self, variant_name="", *, reason, dtypes, device_type=None, test_class_name=None):
                found.update(
                    name
                    for name, (suite, op, variant, device, dtype) in cells.items()
                    if (op, variant) == (self.op, variant_name) and dtype in dtypes
                    if device_type in (None, device) and test_class_name in (None, suite)
                )
                return self

        run_python(text, TorchLibOpInfo=Info, torch=SimpleNamespace(int8="int8", float16="float16", bool="bool"))
        return found

    cells = {
        f"m.{suite}{device.upper()}::test_output_match_opinfo__{op}{variant and '_'}{variant}_{device}_{dtype}": (
            (suite, op, variant, device, dtype)
        )
        for suite in rng.sample(["TestGraph", "TestEager"], rng.randint(1, 2))
        for device in rng.sample(["cpu", "cuda"], rng.randint(1, 2))
        for op, variant in [("abs", ""), ("nn_pad", ""), ("nn_pad", "reflect")]
        for dtype in ["int8", "float16"]
    }
    chain = rng.choice(["", "\n    "]) + ".xfail(dtypes=[torch.bool], reason='old')"
    infos = [f"TorchLibOpInfo('{op}', 0)" + chain * rng.randint(0, 2) for op in ("abs", "nn.pad")]
    return "DTYPE = torch.bool\nOPS = " + bracketed(rng, infos, "(", ")", "#", may_trail=True), list(cells), masked


EXPORTER = """import unittest
def masks(applies):
    return lambda test: lambda *cell: applies(*cell) or test(*cell)
def skipIfUnsupportedOpsetVersion(opsets): return masks(lambda opset, script: opset in opsets)
def skipScriptTest(): return masks(lambda opset, script: script)
def skipTraceTest(): return masks(lambda opset, script: not script)
@parameterized_class
class TestRuntime(object):
    def test_a(*cell): pass

    # about test_b
    def test_b(*cell): pass"""


def pytorch_onnx(rng):
    def masked(text):
        tests = vars(run_python(text, parameterized_class=lambda given: given)["TestRuntime"])
        return {
            name
            for name, (method, *cell) in cells.items()
            if tests[method](*cell) or hasattr(tests[method], "__unittest_expecting_failure__")
        }

    cells = {
        f"TestRuntime_opset{opset}_is_script_{script}::{method}": (method, opset, script)
        for method in ("test_a", "test_b")
        for opset in rng.sample([9, 10, 11], rng.randint(1, 3))
        for script in (False, True)
    }
    return EXPORTER, list(cells), masked


def is_subsequence(old, new):
    rest = iter(new)
    return all(character in rest for character in old)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("make", [onnxruntime, iree, lines, torch_mlir, onnxscript, pytorch_onnx])
def test_a_list_masks_just_the_failures(project, make, seed):
    rng = random.Random(seed)
    text, names, masked = make(rng)
    line_end = rng.choice(["\n", "\r\n"]) if "\n" in text else "\n"
    before = rng.choice(["", "\ufeff"]) + (text + rng.choice(["", "\n"])).replace("\n", line_end)
    project.registry(include=[{"path": project.write("list", before), "format": make.__name__.replace("_", "-")}])
    failing = set(rng.sample(names, rng.randint(1, len(names))))
    failure = {"outcome": "fail", "message": "Error invoking iree-run-module " + odd_text(rng)}
    results = [{"test": name, **(failure if name in failing else {"outcome": "pass"})} for name in names]
    run = ["--tag", "config=list", project.write("results.jsonl", json_lines(*results))]
    old_entries = {(item["id"], item["reason"]) for item in project.entries()}

    adding = ["--into", "list", "--write", "--reason", f"why {odd_text(rng)}{rng.choice(BREAKS)}\x1bso", *run]
    refusals = project.json("add", *adding)["left"]

    after = project.read("list")
    left = {item["id"] for item in refusals}
    assert not left or make in (lines, pytorch_onnx), before + refusals[0]["why"]
    assert masked(after.removeprefix("\ufeff")) == failing - left
    assert {item["test"] for item in project.json("check", *run, code=(0, 1))["findings"]} == left
    assert old_entries <= {(item["id"], item["reason"]) for item in project.entries()}
    assert is_subsequence(re.sub(r"set\(|\)", "", before) if make is torch_mlir else before, after)
    assert not re.search("[\r\n]", after.replace(line_end, ""))
    assert after.endswith("\n") == before.endswith("\n") or not text
    assert project.json("add", *adding)["edits"] == []
