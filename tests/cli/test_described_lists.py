"""Reading lists that the registry describes."""
import re

import pytest
from described import describe, masked

EXAMPLES = r"""version: 1
include:
  - path: tests/waives.txt
    format: pattern                       # each match of the regex is an entry; named groups fill it
    pattern: '^(?<test>\S+) SKIP \((?<reason>.*)\)$'
    expect: skip
  - path: xfail-list.yaml
    format: data                          # YAML, JSON, JSONC
    items: "[].tests[]"                   # the strings that are entries
    reason: reason                        # a key of the nearest enclosing mapping
    expect: xfail
  - path: conftest.py
    format: strings                       # string literals in Python or C++
    within: KNOWN_FAILURES                # of this variable, or the first argument of this call
    matches: regex                        # how the harness uses them
    expect: skip
  - {path: test/expected_failures, format: folder, expect: xfail}   # one file for each test
"""
FILES = {
    "unskip.yaml": EXAMPLES,
    "tests/waives.txt": "# waived\n\nt/test_a.py::test_one[1] SKIP (it hangs)\n",
    "xfail-list.yaml": "- reason: it rounds\n  tests:\n  - t/test_a.py::test_two\n",
    "conftest.py": 'KNOWN_FAILURES = [\n    r"three_\\d+",  # it crashes\n]\n',
    "test/expected_failures/TestA.test_four": "it leaks\n",
}
SAVED = {
    "plain": lambda text: text,
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "no last newline": lambda text: text.rstrip("\n"),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_one_list_of_each_shape(project, save):
    for name, text in FILES.items():
        project.write(name, save(text))
    project.check_loaded_registry = lambda _: None  # PyYAML takes no tab at the end of a line
    assert [(item["line"], item["reason"]) for item in project.entries()] == [
        (2, "it crashes"),
        (1, "it leaks"),
        (3, "it hangs"),
        (3, "it rounds"),
    ]
    wanted = {
        "t.test_a::test_one[1]": "skip",
        "t.test_a::test_two[5]": "xfail",
        "t.test_a::test_three_1": "skip",
        "TestA::test_four": "xfail",
    }
    assert masked(project, [*wanted, "t.test_a::test_one[2]", "t.test_a::test_three_x"]) == wanted
    assert project.json("lint")["findings"] == []


NAMES = ["add", "add_f16", "my_add", "my_add_f16", "mul"]


@pytest.mark.parametrize(
    "matches, text, wanted",
    [
        ("exact", "add", ["add"]),
        ("prefix", "add", ["add", "add_f16"]),
        ("suffix", "add", ["add", "my_add"]),
        ("substring", "add", NAMES[:4]),
        ("substring", "a*d", []),
        ("glob", "*add_f1?", ["add_f16", "my_add_f16"]),
        ("stars", "*add_f1?", []),
        ("stars", "m*add*", ["my_add", "my_add_f16"]),
        ("regex", "d_f|mu", ["add_f16", "my_add_f16", "mul"]),
        ("regex-prefix", "x|ad+", ["add", "add_f16"]),
        ("regex-whole", "add|my", ["add"]),
    ],
)
def test_matches(project, matches, text, wanted):
    describe(project, "l.json", f'["{text}"]', "data", items="[]", matches=matches, against="name")
    assert list(masked(project, NAMES)) == wanted


@pytest.mark.parametrize(
    "against, text",
    [
        ("nodeid", "p/test_m.py::TestC::test_a[x-y]"),
        ("name", "test_a[x-y]"),
        ("Class.method", "TestC.test_a[x-y]"),
        ("module::name", "p.test_m::test_a[x-y]"),
        ("Suite.Case", "p.test_m.TestC.test_a[x-y]"),
        ("parameter", "y"),
        ("keyword", "TEST_A[x-y]"),
        ("any", "test_a[x-y]"),
    ],
)
@pytest.mark.parametrize("matches", ["exact", "suffix"])
def test_against(project, against, text, matches):
    describe(project, "l.json", f'["{text}"]', "data", items="[]", against=against, matches=matches)
    tests = ["p.test_m.TestC::test_a[x-y]", "p.test_m.TestC::test_a[x-z]"]
    assert list(masked(project, tests)) == tests[:1]


# Each list expects `a` to fail under the config gpu.
SOURCES = {
    "groups": (
        "l.txt",
        "gpu a BAD\n",
        "pattern",
        {"pattern": r"(?<config>\w+) (?<test>\w+) (?<expect>\w+)", "statuses": {"BAD": "xfail"}},
    ),
    "file name": (
        "gpu-fails.txt",
        "a\n",
        "pattern",
        {"pattern": "(?<test>.+)", "from": {"config": {"$file": "(.*)-"}, "expect": {"$file": r"-(\w+)"}}},
    ),
    "sibling keys": (
        "l.yaml",
        "- {on: [gpu, tpu], is: xfail, id: a}\n",
        "data",
        {"items": "[].id", "from": {"config": "on", "expect": "is"}},
    ),
    "keys and values": (
        "l.json",
        '{"gpu": {"a": "fail"}}',
        "data",
        {"items": "*{}", "from": {"config": "$key", "expect": "$value"}},
    ),
    "a pattern on items": (
        "l.jsonc",
        '["a@gpu", /* x */]',
        "data",
        {"items": "[]", "pattern": "(?<test>.+)@(?<config>.+)", "expect": "xfail"},
    ),
    "dict key": ("l.py", 'X = {"gpu": ["a"]}\n', "strings", {"within": {"X": "xfail"}, "from": {"config": "$key"}}),
    "variable": (
        "l.py",
        'X_gpu = ["a"]\n',
        "strings",
        {"within": "X_*", "expect": "xfail", "from": {"config": {"$variable": "_(.*)"}}},
    ),
    "if": (
        "l.py",
        'if has_gpu():\n    x("a")\n',
        "strings",
        {"within": "x", "expect": "xfail", "conditions": {"has_gpu()": "config == gpu"}},
    ),
    "#if": (
        "l.cc",
        '#ifdef GPU\nV x = {"a"};\n#endif\n',
        "strings",
        {"within": "x", "expect": "xfail", "conditions": {"GPU": "config == gpu"}},
    ),
    "config": (
        "l.txt",
        "; note\nHEAD\na ; why\n",
        "pattern",
        {"pattern": r"^(?<test>\w+)$", "comment": ";", "ignore": "^HEAD", "config": "gpu", "expect": "xfail"},
    ),
}


@pytest.mark.parametrize("name, text, format, keys", SOURCES.values(), ids=SOURCES)
def test_where_a_status_and_a_config_come_from(project, name, text, format, keys):
    describe(project, name, text, format, **keys)
    assert masked(project, ["a", "b", "HEAD"], "--tag", "config=gpu") == {"a": "xfail"}
    assert masked(project, ["a"], "--tag", "config=cpu") == {}


@pytest.mark.parametrize(
    "name, text, format, keys",
    [
        ("l.py", 'if odd():\n    X = ["a"]\n', "strings", {"within": "X"}),
        ("l.py", 'X = ["a"]\nX.remove("a")\n', "strings", {"within": "X"}),
        ("l.py", 'X = {"gpu": ["a"]}\n', "strings", {"within": "X"}),
        ("l.cc", 'void f() { if (odd()) X.push_back("a"); }\n', "strings", {"within": "X"}),
        ("l.cc", '#if ODD > 2\nV X{"a"};\n#endif\n', "strings", {"within": "X"}),
        ("l.yaml", "- {os: mac, tests: [a]}\n", "data", {"items": "[].tests[]"}),
        ("l.txt", "a SKIP on mac\n", "pattern", {"pattern": r"^(?<test>\w+) SKIP"}),
    ],
)
def test_an_unread_condition_keeps_a_pass_from_being_proof(project, name, text, format, keys):
    describe(project, name, text, format, **keys)
    project.ingest({"s::a": "pass"}, "--complete")
    assert project.verdicts() == ["untested"]


@pytest.mark.parametrize(
    "name, text, format, keys, lines",
    [
        ("l.txt", "a SKIP\n# note\nb SKP\n\nc\n", "pattern", {"pattern": r"^(?<test>\w+) SKIP$"}, [3, 5]),
        ("l.txt", "a SKIP\nb ODD\n", "pattern", {"pattern": r"^(?<test>\w+) (?<expect>\w+)$"}, [2]),
        ("l.yaml", "skip:\n- a\n- [b]\nmore:\n- c\n", "data", {"items": "skip[]"}, [3, 4]),
        ("l.json", '[\n"a",\n7,\n"b*"]', "data", {"items": "[]"}, [3, 4]),
        ("l.py", 'X = [\n"a",\nf"b{c}",\n]\nX += more()\n', "strings", {"within": "X"}, [3, 5]),
        ("l.cc", 'V X{\n#if A\n"a"\n#else\n"b"\n#endif\n};\n', "strings", {"within": "X"}, [3]),
        ("l.cc", 'V X{"a",\nPREFIX "b"};\nvoid f() { X.clear(); }\n', "strings", {"within": "X"}, [2, 3]),
    ],
)
def test_what_is_not_matched_is_reported_with_its_line(project, name, text, format, keys, lines):
    describe(project, name, text, format, **keys)
    said = project.unskip("lint", "--all", code=(0, 1)).stderr
    assert sorted(map(int, re.findall(r":(\d+): not understood", said))) == lines
    assert project.json("status")["lists"][0]["not_understood"] == len(lines)


def test_two_includes_of_one_file_account_for_it_together(project):
    project.write("l.txt", "skip a\nxfail b\nodd c\n")
    project.registry(
        include=[
            {"path": "l.txt", "format": "pattern", "pattern": f"^{word} (?<test>.+)", "expect": word}
            for word in ("skip", "xfail")
        ]
    )
    assert masked(project, ["a", "b", "c"]) == {"a": "skip", "b": "xfail"}
    assert sum(item["not_understood"] for item in project.json("status")["lists"]) == 1


@pytest.mark.parametrize(
    "name, keys, line, cause",
    [
        ("l.txt", ["format: pattern"], 3, "needs 'pattern'"),
        ("l.txt", ["format: pattern", "pattern: '(?<test>'"], 5, "missing terminating )"),
        ("l.txt", ["format: pattern", "pattern: '(.*)'"], 5, "no group that names a test"),
        ("l.txt", ["format: pattern", "pattern: '(?<test>.*)'", "items: a"], 6, "for the format data"),
        ("l.txt", ["format: keras", "matches: regexp"], 5, "regex"),
        ("l.txt", ["format: keras", "against: class"], 5, "Class.method"),
        ("l.txt", ["format: keras", "statuses: {A: bad}"], 5, "bad"),
        ("l.txt", ["format: keras", "shown_as: gone"], 5, "absent"),
        ("l.txt", ["format: keras", "from: {config: $fil}"], 5, "$file"),
        ("l.txt", ["format: keras", "from: {config: {$file: x}}"], 5, "needs one group"),
        ("l.txt", ["format: keras", "from: {config: $key}"], 3, "has no '$key'"),
        ("l.txt", ["format: keras", "wrapped: {a: b}"], 5, "{test}"),
        ("l.txt", ["format: kerass"], 4, "keras"),
        ("l.txt", ["format: lines", "matches: regex"], 5, "matches"),
        ("l.yaml", ["format: data", "items: []"], 5, "needs its quotes"),
        ("l.yaml", ["format: data", "items: 'skip['"], 5, "bad 'items' at '['"),
        ("l.yaml", ["format: data", "items: 'skips[]'"], 5, "l.yaml:1: this mapping has no key 'skips'"),
        ("l.py", ["format: strings", "within: SKIPS"], 5, "did you mean 'SKIP'"),
        ("l.py", ["format: strings", "within: {SKIP: skipp}"], 5, "skipp"),
        ("l.py", ["format: strings", "within: SKIP", "conditions: {x: 'a <'}"], 6, "a <"),
        ("l.py", ["format: tvm"], 3, "unsupported_onnx_tests"),
    ],
)
def test_a_wrong_description_is_refused_with_its_line(project, name, keys, line, cause):
    project.write(name, {"l.txt": "a\n", "l.yaml": "skip: [a]\n", "l.py": 'SKIP = ["a"]\n'}[name])
    project.write("unskip.yaml", f"version: 1\ninclude:\n- path: {name}\n" + "".join(f"  {key}\n" for key in keys))
    said = project.refusal("status")
    assert f"unskip.yaml:{line}:" in said and cause in said


ENDLESS = "^(a|aa|a?)+(?=b)\\1$"


def test_an_endless_pattern_is_refused(project):
    describe(project, "l.txt", ("a" * 80 + "!b\n") * 500, "pattern", pattern="^(?<test>(a|aa|a?)+(?=b))$")
    said = project.refusal("status")
    assert "unskip.yaml:" in said and "l.txt:1" in said


@pytest.mark.parametrize("format, keys", [("pattern", {"pattern": "(?<test>.+)"}), ("data", {"items": "*[]"})])
def test_an_endless_ignore_is_refused(project, format, keys):
    text = "".join(f"{'a' * 80}!b{number}: [c]\n" for number in range(500))
    describe(project, "l.txt", text, format, **keys, ignore=ENDLESS)
    said = project.refusal("status")
    assert "unskip.yaml:" in said and "l.txt:1" in said


def test_an_endless_regex_in_a_list_is_refused(project):
    describe(project, "l.txt", ENDLESS + "\n", "pattern", pattern="(?<test>.+)", matches="regex", against="name")
    said = project.refusal("match", stdin="".join(f"s::{'a' * 80}!b{number}\n" for number in range(500)))
    assert "l.txt:1" in said and "over the limit" in said
