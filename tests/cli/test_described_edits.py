"""Deleting, narrowing, demoting and adding in lists that the registry describes."""
import itertools
import re

import pytest
from described import describe, masked
from harness import junit
from suites import PYTEST, commit_all

WAIVES = r"^(?<test>\S+) (?<expect>SKIP|XFAIL)(?: \((?<reason>.*)\))?$"
LINES = ("l.txt", "pattern", {"pattern": WAIVES})
YAML = ("l.yaml", "data", {"items": "skip[]"})
GROUPS = ("l.yaml", "data", {"items": "[].tests[]", "reason": "reason"})
RECORDS = ("l.yaml", "data", {"items": "[].test", "reason": "why"})
KEYS = ("l.yaml", "data", {"items": "skip{}"})
JSON = ("l.json", "data", {"items": "skip[]"})
JSONC = ("l.jsonc", "data", {"items": "skip[]"})
JSON_RECORDS = ("l.json", "data", {"items": "[].test", "reason": "why"})
PYTHON = ("l.py", "strings", {"within": "SKIP"})
CALLS = (
    "l.py",
    "strings",
    {"within": {"exclude()": "skip", "xfail()": "xfail"}, "matches": "regex", "against": "name"},
)
CPP = ("l.cpp", "strings", {"within": "skip"})


def start(project, shape, text, **more):
    name, format, keys = shape
    describe(project, name, text, format, **{**keys, **more})
    return name


def delete(project, *places):
    """Deletes the entries at these places in the list's order."""
    found = project.json("status")["entries"]
    project.unskip("prune", "--force", "--write", *[found[place]["id"] for place in places])


# In each, the entries for tests whose names start with `go` are deleted.
DELETIONS = {
    "line": (LINES, "a SKIP\n# why\ngo SKIP (x)\n\nb SKIP\n", "a SKIP\n\nb SKIP\n"),
    "comment on an unread line": (LINES, "# why\ngo SKIP\nb SKP\n", "# why\nb SKP\n"),
    "shared comment": (LINES, "# why\ngo SKIP\nb SKIP  # own\n", "# why\nb SKIP  # own\n"),
    "indented line": (LINES, "a SKIP\n  go SKIP  # own\nb SKIP\n", "a SKIP\nb SKIP\n"),
    "two on a line": (("l.txt", "pattern", {"pattern": r'"(?<test>\w+)"'}), '"go", "a",\n"go2",\n', '"a",\n'),
    "two lines": (
        ("l.txt", "pattern", {"pattern": r"^\[(?<test>\w+)\]\n +expected: (?<expect>\w+)$"}),
        "[a]\n  expected: FAIL\n[go]\n  expected: FAIL\n",
        "[a]\n  expected: FAIL\n",
    ),
    "block": (YAML, "skip:\n  - a\n  - go  # own\n  - 'b'\n", "skip:\n  - a\n  - 'b'\n"),
    "emptied block": (YAML, "skip:  # all\n- go\n- go2\nversion: 1\n", "skip: []  # all\nversion: 1\n"),
    "emptied root": (("l.yaml", "data", {"items": "[]"}), "---\n- go\n", "---\n[]\n"),
    "emptied anchor": (YAML, "skip: &all\n  - go\n", "skip: &all []\n"),
    "flow": (YAML, "skip: [go, a, go2]\n", "skip: [a]\n"),
    "emptied group": (
        GROUPS,
        "- reason: x\n  tests:\n  - go\n- reason: y\n  tests: [a, go2]\n",
        "- reason: x\n  tests: []\n- reason: y\n  tests: [a]\n",
    ),
    "record": (RECORDS, "- test: go\n  why: |\n    long\n- {test: a, why: y}\n", "- {test: a, why: y}\n"),
    "key": (KEYS, "skip:\n  go: x\n  a: y\n", "skip:\n  a: y\n"),
    "emptied keys": (KEYS, "skip:\n  go: x\n", "skip: {}\n"),
    "json": (JSON, '{"skip": [\n  "a",\n  "go"\n]}\n', '{"skip": [\n  "a"\n]}\n'),
    "emptied json": (JSON, '{"skip": ["go", "go2"]}\n', '{"skip": []}\n'),
    "json record": (JSON_RECORDS, '[\n {"test": "a"},\n {"test": "go",\n  "why": "x"}\n]\n', '[\n {"test": "a"}\n]\n'),
    "jsonc": (JSONC, '{"skip": [\n  "a", // x\n  // y\n  "go"\n]}\n', '{"skip": [\n  "a" // x\n]}\n'),
    "emptied set": (PYTHON, 'SKIP = {\n    "go",\n}\n', "SKIP = set()\n"),
    "one-tuple": (PYTHON, 'SKIP = ("a", "go")\n', 'SKIP = ("a",)\n'),
    "one-tuple at the end": (PYTHON, 'SKIP = (\n    "go",\n    "a"\n)\n', 'SKIP = (\n    "a",\n)\n'),
    "emptied tuple": (PYTHON, 'SKIP = ("go",)\n', "SKIP = ()\n"),
    "emptied as told": (("l.py", "strings", {"within": "SKIP", "emptied": "None"}), 'SKIP = ["go"]\n', "SKIP = None\n"),
    "dict": (PYTHON, 'SKIP = {"go": "x", "a": "y"}\n', 'SKIP = {"a": "y"}\n'),
    "joined literals": (PYTHON, 'SKIP = [\n    "go"\n    "ne",\n    "a",\n]\n', 'SKIP = [\n    "a",\n]\n'),
    "parentheses": (PYTHON, 'SKIP = [("go"), ("a")]\n', 'SKIP = [("a")]\n'),
    "append": (PYTHON, 'SKIP = ["a"]\nif x:\n    SKIP.append("go")\n', 'SKIP = ["a"]\nif x:\n    pass\n'),
    "calls": (CALLS, 'def f():\n    t.exclude("go")\n    t.xfail(\n        "go2")\n', "def f():\n    pass\n"),
    "shared line": (CALLS, 'if x: t.exclude("go"); t.exclude("a")\n', 'if x: pass; t.exclude("a")\n'),
    "chain": (CALLS, 't.exclude("go").exclude("a").xfail("go2")\n', 't.exclude("a")\n'),
    "whole chain": (CALLS, 't.exclude("go").exclude("go2")\nx = 1\n', "x = 1\n"),
    "chain over lines": (
        CALLS,
        'u = (\n  T()\n  .exclude("go")\n  .exclude("a")\n)\n',
        'u = (\n  T()\n  .exclude("a")\n)\n',
    ),
    "comment in a chain": (
        CALLS,
        'u = (\n  T()\n  .exclude("a")  # of a\n  .exclude("go")  # own\n  .exclude("b")\n)\n',
        'u = (\n  T()\n  .exclude("a")  # of a\n  .exclude("b")\n)\n',
    ),
    "chain with backslashes": (CALLS, 't \\\n .exclude("a") \\\n .exclude("go")\n', 't \\\n .exclude("a")\n'),
    "array": (CPP, 'const char *skip[] = {"go", "a"};\n', 'const char *skip[] = {"a"};\n'),
    "chain that makes the tests": (CALLS, 'T().exclude("go").exclude("go2")\n', "T()\n"),
    "chain that goes on": (CALLS, 't.exclude("go").enable_report()\n', "t.enable_report()\n"),
    "loop": (CALLS, 'for x in ["go", "a"]:\n    t.exclude(x)\n', 'for x in ["a"]:\n    t.exclude(x)\n'),
    "braces": (CPP, 'V skip{\n  R"(a)",\n#if X\n  "go",\n#endif\n};\n', 'V skip{\n  R"(a)",\n#if X\n#endif\n};\n'),
    "last under #if": (
        CPP,
        'V skip{\n  "a",\n#if X\n  "b",\n#else\n  "go"\n#endif\n};\n',
        'V skip{\n  "a",\n#if X\n  "b"\n#else\n#endif\n};\n',
    ),
    "last without comma": (
        CPP,
        'V skip{\n#if X\n  "a",\n#endif\n  "b",\n  "go"\n};\n',
        'V skip{\n#if X\n  "a",\n#endif\n  "b"\n};\n',
    ),
    "one in each branch": (
        CPP,
        'void f() {\n  if (x)\n#if X\n  skip.push_back("a");\n#else\n  skip.push_back("go");\n#endif\n  g();\n}\n',
        'void f() {\n  if (x)\n#if X\n  skip.push_back("a");\n#else\n  {}\n#endif\n  g();\n}\n',
    ),
    "if without braces": (
        CPP,
        'void f() {\n  if (x)\n    skip.push_back("go");\n  else skip.push_back("go2");\n  skip.push_back("a");\n}\n',
        'void f() {\n  if (x)\n    {}\n  else {}\n  skip.push_back("a");\n}\n',
    ),
    "after a label": (
        CPP,
        'void f() {\n  switch (x) {\n  case E::A: skip.push_back("go");\n  default: skip.push_back("go2");\n  }\n}\n',
        "void f() {\n  switch (x) {\n  case E::A: {}\n  default: {}\n  }\n}\n",
    ),
    "do": (CPP, 'void f() {\n  do skip.push_back("go"); while (0);\n}\n', "void f() {\n  do {} while (0);\n}\n"),
}


def delete_goers(project):
    ids = [item["id"] for item in project.entries() if re.search(r"[=~]go", item["covers"])]
    project.unskip("prune", "--force", "--write", *ids)


@pytest.mark.parametrize("shape, before, after", DELETIONS.values(), ids=DELETIONS)
@pytest.mark.parametrize("mark, end", [("", "\n"), ("\ufeff", "\r\n")], ids=["lf", "bom-crlf"])
def test_deleting_keeps_every_other_byte(project, shape, before, after, mark, end):
    name = start(project, shape, mark + before.replace("\n", end))
    delete_goers(project)
    assert project.read(name) == mark + after.replace("\n", end)


@pytest.mark.parametrize(
    "shape, before, after",
    [
        (LINES, "a SKIP\ngo SKIP", "a SKIP"),
        (YAML, "skip:\n- go", "skip: []"),
        (CALLS, 'if x:\n  t.exclude("go")', "if x:\n  pass"),
    ],
)
def test_deleting_a_last_line_that_has_no_newline(project, shape, before, after):
    name = start(project, shape, before)
    delete_goers(project)
    assert project.read(name).removesuffix("\n") == after


@pytest.mark.sanitized_once
@pytest.mark.parametrize(
    "literals",
    [
        ['"(a1|"', '"b2|"', '"c3)"'],
        ['"(?:a1"', '"|b2"', '"|c3)"'],
        ['"("', '"a1"', '"|b2"', '"|c3"', '")"'],
        ['r"a1|"', '"b2"', '"|c3"'],
    ],
)
def test_any_alternatives_of_a_regex_can_go(project, literals):
    names = ["a1", "b2", "c3"]
    for going in [*itertools.combinations(range(3), 1), *itertools.combinations(range(3), 2), (0, 1, 2)]:
        name = start(project, CALLS, "exclude(\n" + "".join(f"    {literal}\n" for literal in literals) + ")\n")
        delete(project, *going)
        regexes = []
        exec(project.read(name), {"exclude": regexes.append})
        staying = [test for place, test in enumerate(names) if place not in going]
        assert [test for test in [*names, "other"] if any(re.search(regex, test) for regex in regexes)] == staying


@pytest.mark.parametrize(
    "shape, text",
    [
        (PYTHON, 'SKIP = "a", "b"\n'),
        (PYTHON, 'SKIP = "a"\n'),
        (CALLS, 'u = t.exclude("a")\n'),
        (("l.cpp", "strings", {"within": "skip()"}), 'bool f() { return skip("a"); }\n'),
        (CPP, 'const char *skip[] = {"a"};\n'),
        (CPP, 'V skip{"a"\n#if X\n, "b"\n#endif\n};\n'),
        (CPP, 'std::array<const char *, 2> skip{"a", "b"};\n'),
        (CPP, 'const char *skip[2] = {"a", "b"};\n'),
    ],
)
def test_a_string_that_cannot_go_alone_stays(project, shape, text):
    name = start(project, shape, text)
    done = project.unskip("prune", "--force", "--write", project.entries()[0]["id"], code=(0, 1, 2))
    assert "by hand" in done.stderr and project.read(name) == text


def test_two_includes_of_one_file_are_edited_together(project):
    project.write("l.py", 'if x:\n    skip("a")\n    xfail("b")\n')
    project.registry(
        include=[
            {"path": "l.py", "format": "strings", "within": f"{word}()", "expect": word} for word in ("skip", "xfail")
        ]
    )
    assert [item["expect"] for item in project.entries()] == ["skip", "xfail"]
    delete(project, 0, 1)
    assert project.read("l.py") == "if x:\n    pass\n"


def test_a_string_stays_while_another_include_needs_it(project):
    project.write("l.py", 'SKIP = ["a", "b"]\n')
    project.registry(
        include=[
            {"path": "l.py", "format": "strings", "within": "SKIP", "config": config} for config in ("cpu", "gpu")
        ],
        policy={"min_passes": 1},
    )
    project.ingest({"s::a": "pass", "s::b": "fail"}, "--tag", "config=cpu")
    project.ingest({"s::a": "fail", "s::b": "fail"}, "--tag", "config=gpu")
    project.unskip("prune", "--write", code=(0, 1))
    assert project.read("l.py") == 'SKIP = ["a", "b"]\n'


def test_two_formats_in_one_file(project):
    project.write("l.py", 'SKIP = ["a", "b"]\n# skip: c\n# skip: d\n')
    comments = {"format": "pattern", "pattern": "^# skip: (?<test>.+)", "comment": "none", "ignore": "^SKIP"}
    project.registry(include=[{"path": "l.py", "format": "strings", "within": "SKIP"}, {"path": "l.py", **comments}])
    delete(project, 0, 2)
    assert project.read("l.py") == 'SKIP = ["b"]\n# skip: d\n'


ADD = {"s::add_f16": "fail", "s::add_f32": "pass", "s::add_i8": "fail", "s::mul": "pass"}
BY_START = {"matches": "prefix", "against": "name", "expect": "xfail"}
NARROWINGS = {
    "lines": (LINES, "  add XFAIL (x)  # own\n", "  add_f16 XFAIL (x)\n  add_i8 XFAIL (x)  # own\n"),
    "block": (YAML, "skip:\n  - add\n", "skip:\n  - add_f16\n  - add_i8\n"),
    "flow": (YAML, "skip: ['add']\n", "skip: ['add_f16', 'add_i8']\n"),
    "record": (RECORDS, "- test: add\n  why: x\n", "- test: add_f16\n  why: x\n- test: add_i8\n  why: x\n"),
    "key": (KEYS, "skip:\n  add: x\n", "skip:\n  add_f16: x\n  add_i8: x\n"),
    "json": (JSON, '{"skip": [\n  "add"\n]}\n', '{"skip": [\n  "add_f16",\n  "add_i8"\n]}\n'),
    "python": (PYTHON, "SKIP = ('add',)\n", "SKIP = ('add_f16', 'add_i8',)\n"),
    "call": (
        ("l.py", "strings", {"within": "t()"}),
        'def f():\n  t("add")\n',
        'def f():\n  t("add_f16")\n  t("add_i8")\n',
    ),
    "c++": (CPP, 'V skip{R"(add)"};\n', 'V skip{R"(add_f16)", R"(add_i8)"};\n'),
}


@pytest.mark.parametrize("shape, before, after", NARROWINGS.values(), ids=NARROWINGS)
@pytest.mark.parametrize("end", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_narrowing_writes_the_tests_that_stay(project, shape, before, after, end):
    name = start(project, shape, before.replace("\n", end), **BY_START)
    project.ingest(
        {
            test: {"fail": "xfail", "pass": "xpass" if "add" in test else "pass"}[outcome]
            for test, outcome in ADD.items()
        },
        "--complete",
    )
    project.unskip("prune", "--narrow", "--write")
    assert project.read(name) == after.replace("\n", end)


@pytest.mark.parametrize("lookahead", [True, False])
@pytest.mark.parametrize(
    "matches, regex, harness",
    [("regex", "dd_", re.search), ("regex-prefix", "add", re.match), ("regex-whole", "add.*|x", re.fullmatch)],
)
def test_a_narrowed_regex_frees_just_the_proven_tests(project, matches, regex, harness, lookahead):
    name = start(project, PYTHON, f'SKIP = ["{regex}"]\n', matches=matches, against="name", lookahead=lookahead)
    project.ingest(ADD, "--complete")
    project.unskip("prune", "--narrow", "--write")
    (narrowed,) = eval(project.read(name).removeprefix("SKIP = "))
    assert [test for test in ADD if harness(narrowed, test[3:])] == ["s::add_f16", "s::add_i8"]
    assert lookahead or "(?!" not in narrowed


def test_narrowing_is_refused_where_a_kept_name_is_the_start_of_a_freed_one(project):
    name = start(project, PYTHON, 'SKIP = ["ad"]\n', matches="prefix", against="name")
    project.ingest({"s::add": "fail", "s::add_f32": "pass"}, "--complete")
    assert "no words that free s::add_f32" in project.unskip("prune", "--narrow", "--write", code=(0, 1)).stderr
    assert project.read(name) == 'SKIP = ["ad"]\n'


TWO_SETS = ("l.py", "strings", {"within": {"SKIP": "skip", "XFAIL": "xfail"}})
DEMOTIONS = {
    "word": (LINES, "a SKIP (x)  # own\n", "a XFAIL (x)  # own\n"),
    "chromium": (("l.txt", "chromium", {}), "crbug.com/1 a [ Skip ]\n", "crbug.com/1 a [ Failure ]\n"),
    "call": (CALLS, 't.exclude("^a$")  # own\n', 't.xfail("^a$")  # own\n'),
    "set": (TWO_SETS, 'SKIP = {"a"}\nXFAIL = {"b"}\n', 'SKIP = set()\nXFAIL = {"b", "a"}\n'),
    "empty set": (
        TWO_SETS,
        'SKIP = [\n    "a",  # why\n]\nXFAIL = set()\n',
        'SKIP = [\n]\nXFAIL = {\n    # why\n    "a",\n}\n',
    ),
    "yaml": (
        ("l.yaml", "data", {"items": {"skip": "skip", "xfail": "xfail"}}),
        "skip:\n- a\nxfail:\n- b\n",
        "skip: []\nxfail:\n- b\n- a\n",
    ),
    "no way": (PYTHON, 'SKIP = ["a"]\n', 'SKIP = ["a"]\n'),
}


@pytest.mark.parametrize("shape, before, after", DEMOTIONS.values(), ids=DEMOTIONS)
def test_demoting(project, shape, before, after):
    name = start(project, shape, before)
    project.ingest({"s::a": "fail"}, times=3)
    said = project.unskip("prune", "--demote", "--write", code=(0, 1)).stderr
    assert project.read(name) == after
    assert ("no way to expect" in said) == (before == after)


@pytest.mark.parametrize("rest", ["", '.exclude("c3")'])
def test_demoting_an_alternative_leaves_its_neighbours_skipped(project, rest):
    name = start(project, CALLS, f't.exclude(\n    "(a1|"\n    "b2)"\n){rest}\n')
    project.ingest({"s::a1": "fail"}, times=3)
    project.unskip("prune", "--demote", "--write", code=(0, 1))
    assert masked(project, ["s::b2"]) == {"s::b2": "skip"}, project.read(name)


ADDITIONS = {
    "lines": (LINES, "s::a SKIP (x)", "s::a SKIP (x)\ns::new XFAIL (why)"),
    "empty file": (LINES, "", "s::new XFAIL (why)\n"),
    "tensorrt-llm": (("l.txt", "tensorrt-llm", {}), "s.py::a SKIP\n", "s.py::a SKIP\ns.py::new XFAIL (why)\n"),
    "template": (
        ("l.txt", "pattern", {"pattern": r"^(?<name>\w+)\W+bad$", "write": "{name} -> bad"}),
        "a: bad\n",
        "a: bad\n# why\nnew -> bad\n",
    ),
    "block": (YAML, "skip:\n  - a\n", "skip:\n  - a\n  # why\n  - new\n"),
    "emptied block": (YAML, "skip: []\n", 'skip: [\n    # why\n    "s::new"\n]\n'),
    "group": (
        GROUPS,
        "- reason: x\n  tests:\n  - a\n",
        '- reason: x\n  tests:\n  - a\n- reason: "why"\n  tests:\n  - "new"\n',
    ),
    "record": (RECORDS, "- test: a\n  why: x\n", '- test: a\n  why: x\n- test: "new"\n  why: "why"\n'),
    "key": (KEYS, "skip:\n  a: x\n", "skip:\n  a: x\n  new: why\n"),
    "json": (JSON, '{"skip": [\n  "a"\n]}\n', '{"skip": [\n  "a",\n  "new"\n]}\n'),
    "json record": (JSON_RECORDS, '[{"test": "a"}]\n', '[{"test": "a"}, {"test": "new", "why": "why"}]\n'),
    "tuple": (PYTHON, "SKIP = ()\n", 'SKIP = (\n    # why\n    "s::new",\n)\n'),
    "set": (PYTHON, "SKIP = set()\n", 'SKIP = {\n    # why\n    "s::new",\n}\n'),
    "dict": (PYTHON, "SKIP = {\n    'a': 'x',\n}\n", "SKIP = {\n    'a': 'x',\n    'new': 'why',\n}\n"),
    "call": (CALLS, 't.exclude(r"^a$")\nrun(t)\n', 't.exclude(r"^a$")\n# why\nt.exclude(r"^new$")\nrun(t)\n'),
    "c++": (CPP, 'V skip{\n  "a",\n};\n', 'V skip{\n  "a",\n  // why\n  "new",\n};\n'),
}


@pytest.mark.parametrize("shape, before, after", ADDITIONS.values(), ids=ADDITIONS)
def test_adding(project, shape, before, after):
    name = start(project, shape, before)
    project.unskip(
        "add", "--into", name, "--reason", "why", "--write", project.write("r.xml", junit({"s::new": "fail"}))
    )
    assert project.read(name) == after
    assert list(masked(project, ["s::new", "s::newer"])) == ["s::new"]


@pytest.mark.parametrize("addition", ["lines", "block", "group", "key", "json", "dict", "call", "c++"])
def test_odd_names_and_reasons_stay_text(project, addition):
    shape, before, _ = ADDITIONS[addition]
    name = start(project, shape, before)
    test = 's::new["a\'\\d)"-é#:{x}]'
    reason = 'it\'s "odd" (#1)\n*/ \\'
    project.unskip("add", "--into", name, "--reason", reason, "--write", project.write("r.xml", junit({test: "fail"})))
    assert list(masked(project, [test, "s::new[1]"])) == [test]
    assert len(project.entries()) == 2


def test_a_folder_gains_and_loses_files(project):
    project.write("known/T.a", "")
    project.registry(
        policy={"min_passes": 1},
        include=[{"path": "known", "format": "folder", "against": "Class.method", "expect": "xfail"}],
    )
    project.ingest({"m.T::a": "xpass", "m.T::b": "fail"})
    project.unskip("add", "--into", "known", "--reason", "why", "--write")
    project.unskip("prune", "--write")
    assert [path.name for path in (project.path / "known").iterdir()] == ["T.b"]


CONFTEST = """
import json, os, pathlib, pytest, re, runpy

def pytest_collection_modifyitems(items):
    for item in items:
        if any(item.name.startswith(start) for start in {}):
            item.add_marker(pytest.mark.skip(reason="listed"))
"""
TESTS = """
def test_fixed(): pass
def test_add_f16(): assert 0
def test_add_f32(): pass
"""
HARNESSES = {
    "pattern": (LINES, "test_fixed SKIP\ntest_add SKIP\n", "open('l.txt').read().split()[::2]"),
    "data": (JSON, '{"skip": ["test_fixed", "test_add"]}\n', "json.load(open('l.json'))['skip']"),
    "strings": (PYTHON, 'SKIP = {"test_fixed", "test_add"}\n', "runpy.run_path('l.py')['SKIP']"),
}


@pytest.mark.sanitized_once
@pytest.mark.parametrize("shape, before, reader", HARNESSES.values(), ids=HARNESSES)
def test_verify_lifts_and_sweep_edits(project, shape, before, reader):
    name, format, keys = shape
    project.write("conftest.py", CONFTEST.format(reader))
    project.write("test_a.py", TESTS)
    include = {"path": project.write(name, before), "format": format, **keys, "matches": "prefix", "against": "name"}
    project.registry(policy={"min_passes": 1}, include=[include], verify={"runner": "pytest", "command": PYTEST})
    project.unskip("verify")
    assert project.read(name) == before
    assert sorted(project.verdicts()) == ["partial", "removable"]
    project.unskip("sweep", "--write")
    assert "test_fixed" not in project.read(name) and "test_add_f16" in project.read(name)


def test_the_hook_judges_the_staged_list(project):
    name = start(project, PYTHON, 'SKIP = [\n    "a",\n]\n')
    project.write(".gitignore", "run.out\n")
    commit_all(project)
    project.ingest({"s::a": "pass"})
    project.write(name, "SKIP = [\n")
    assert "l.py:2" in project.unskip("hook", "run").stdout
    project.git("add", name)
    assert "l.py:1" in project.refusal("hook", "run")


@pytest.mark.parametrize("on_gpu", [ADD, dict.fromkeys(ADD, "pass"), dict.fromkeys(ADD, "fail")])
def test_a_string_that_several_entries_share_is_not_narrowed(project, on_gpu):
    text = 'X_cpu = ["add"]\nX_gpu = X_cpu + []\n'
    keys = {"within": "X_*", "from": {"config": {"$variable": "_(.*)"}}, "matches": "prefix", "against": "name"}
    describe(project, "l.py", text, "strings", **keys)
    project.ingest(ADD, "--complete", "--tag", "config=cpu")
    project.ingest(on_gpu, "--complete", "--tag", "config=gpu")
    assert "cannot narrow" in project.unskip("prune", "--narrow", "--write", code=(0, 1)).stderr
    assert project.read("l.py") == text
