"""Code and data around a described list's strings that change what they mean."""
import re

import pytest
from described import describe, masked

PYTHON = ("l.py", "strings", {"within": "X"})
CALLS = ("l.py", "strings", {"within": "skip()"})
BY_KEY = ("l.py", "strings", {"within": "X", "from": {"config": "$key"}})
CPP = ("l.cc", "strings", {"within": "X"})
YAML = ("l.yaml", "data", {"items": "skip[]"})
GPU = {"conditions": {"gpu": "config == gpu"}}
LINES = ("l.txt", "pattern", {"pattern": r"^(?<test>\w+)$"})

# In each, `a` may hold elsewhere or for more tests than it seems to, and `b` is as it seems.
DOUBTED = {
    "replaced": (PYTHON, 'X = ["a"]\nif odd:\n    X = []\nX += ["b"]\n'),
    "replaced after append": (PYTHON, 'X = []\nX.append("a")\nX = ["b"]\n'),
    "replaced by a function": (PYTHON, 'X = ["a"]\ndef f():\n    global X\n    X = ["b"]\n'),
    "replaced key": (BY_KEY, 'X = {"cpu": ["a"]}\nX["cpu"] = ["b"]\n'),
    "subtracted": (PYTHON, 'X = {"a"}\nX = X - odd\n'),
    "filtered": (PYTHON, 'X = ["a"]\nX = [x for x in X if odd(x)]\n'),
    "unpacked": (PYTHON, 'X = ["a"]\nX, Y = odd\n'),
    "deleted": (PYTHON, 'X = ["a"]\ndel X[odd]\n'),
    "source of more": (PYTHON, 'A = ["a"]\nX = A + ["b"] + [f"{x}_expanded" for x in A]\n'),
    "loop with more": (CALLS, 'for x in ["a"]:\n    skip(x)\n    skip(x + "_expanded")\nskip("b")\n'),
    "second loop": (CALLS, 'A = ["a"]\nfor x in A:\n    skip(x)\nfor y in A:\n    skip(f"{y}_x")\nskip("b")\n'),
    "start of a string": (PYTHON, 'X = "a"\nX += "_f16"\n'),
    "try": (CALLS, 'try:\n    import odd\n    skip("a")\nexcept ImportError:\n    pass\nskip("b")\n'),
    "suppress": (CALLS, 'with suppress(ImportError):\n    import odd\n    skip("a")\nwith x:\n    skip("b")\n'),
    "return in except": (
        CALLS,
        'def f():\n  skip("b")\n  try:\n    import odd\n  except E:\n    return\n  skip("a")\n',
    ),
    "return in a loop": (
        CALLS,
        'def f():\n  for x in y:\n    break\n  skip("b")\n  for x in y:\n    return\n  skip("a")\n',
    ),
    "erased": (CPP, 'void f() { V X{"a"}; if (odd) X.clear(); X.push_back("b"); }\n'),
    "assigned": (CPP, 'void f() { V X{"a"}; if (odd) X = {}; X.push_back("b"); }\n'),
    "return under #if": (CPP, 'V f() { V X{"b"};\n#if ODD\nreturn X;\n#endif\nX.push_back("a"); }\n'),
    "return in a C++ loop": (CPP, 'V f() { V X{"b"}; for (x : y) if (x) return X; X.push_back("a"); }\n'),
    "operand": (CPP, 'void f() { V X{"b"}; odd && (X.push_back("a"), true); }\n'),
    "helper": (CPP, 'void h(V &X) { X.push_back("a"); }\nvoid f() { V X{"b"}; if (odd) h(X); }\n'),
    "helper of a helper": (
        CPP,
        'void h() { X.push_back("a"); }\nvoid g() { h(); }\nvoid k() { X.push_back("b"); }\n'
        "void f() { k();\n#if ODD\ng();\n#endif\n}\n",
    ),
    "lambda": (CPP, 'void f() { V X{"b"}; auto h = [&] { X.push_back("a"); }; if (odd) h(); }\n'),
    "alias": (YAML, "skip: &all [a]\nother: *all\n"),
    "alias in a list": (("l.yaml", "data", {"items": "[][]"}), "- &all [a]\n- [*all, b]\n"),
    "list of platforms": (YAML, "only_on: [mac]\nskip: [a]\n"),
    "switched off": (("l.json", "data", {"items": "{}"}), '{"a": false, "b": true}'),
    "section": (LINES, "b\n[odd]\na\n"),
    "heading": (LINES, "b\nonly if odd:\n  a\n"),
    "#if in lines": (LINES, "#ifdef ODD\na\n#endif\nb\n"),
}
SURE = {
    "kept": (PYTHON, 'X = ["b"]\nif odd:\n    X = sorted([*X] + [])\n'),
    "never replaced": (PYTHON, 'X = ["b"]\nif False:\n    X = []\n'),
    "other function": (PYTHON, 'def f():\n    X = ["b"]\ndef g():\n    X = []\n'),
    "other class": (PYTHON, 'class A:\n    X = ["b"]\nclass B:\n    X = []\n'),
    "other key": (BY_KEY, 'X = {"cpu": ["b"]}\nX["gpu"] = []\n'),
    "used by the harness": (PYTHON, 'X = ["b"]\nmasked = any(x in name for x in X)\n'),
    "finally": (CALLS, 'try:\n    skip("b")\nfinally:\n    pass\n'),
    "reason first": (CALLS, 'skip(reason="a", test="b")\n'),
    "called at once": (CPP, 'const V X = [] { V X{"b"}; return X; }();\n'),
    "other list": (YAML, "xfail: [c]\nskip: [b]\n"),
    "ignored heading": (("l.txt", "pattern", {**LINES[2], "ignore": ":$"}), "skip:\nb\n"),
    "comment that starts with if": (LINES, "#if it hangs\nb\n"),
}


@pytest.mark.parametrize("case", [*DOUBTED, *SURE])
def test_a_pass_proves_only_a_string_that_is_as_it_seems(project, case):
    (name, format, keys), text = {**DOUBTED, **SURE}[case]
    describe(project, name, text, format, **keys)
    project.ingest({"s::a": "pass", "s::b": "pass"}, "--complete", "--tag", "config=cpu")
    found = {re.match(r"name=(\w)", item["covers"])[1]: item["verdict"] for item in project.entries()}
    wanted = {"a": "untested"} if case in DOUBTED else {}
    if re.search(r"\bb\b", text):
        wanted["b"] = "removable"
    assert found == wanted


def test_the_branches_of_one_if_do_not_replace_each_other(project):
    describe(project, "l.py", 'if gpu:\n  X = ["a"]\nelse:\n  X = ["b"]\n', "strings", within="X", **GPU)
    assert masked(project, ["a", "b"], "--tag", "config=gpu") == {"a": "skip"}
    text = 'V X() {\n#if gpu\nreturn {"a"};\n#else\nreturn {"b"};\n#endif\n}\n'
    describe(project, "l.cc", text, "strings", within="X", **GPU)
    assert masked(project, ["a", "b"], "--tag", "config=cpu") == {"b": "skip"}


@pytest.mark.parametrize(
    "shape, text",
    [
        (CALLS, 'A = "a"\nB = "b"\nskip(A + B)\n'),
        (CALLS, 'for x in "ab":\n    skip(x)\n'),
        (CALLS, 'for x in ["a"]:\n    x += "_f16"\n    skip(x)\n'),
        (CALLS, 'skip(reason="a")\n'),
        (PYTHON, 'X = set("ab")\n'),
        (PYTHON, 'X = []\nX.extend("ab")\n'),
        (PYTHON, 'X = {}\nX.update(test="a")\n'),
        (PYTHON, "X = []\n[X.append(x) for x in more]\n"),
        (PYTHON, 'X = []\nmatch odd:\n    case 1: X += ["a"]\n'),
        (CPP, 'V X = odd ? V{"a"} : V{"b"};\n'),
        (CPP, "void f() { std::copy(m.begin(), m.end(), std::back_inserter(X)); }\n"),
        (CPP, 'void f() { X << "a"; }\n'),
        (CPP, 'V X{\n#include "more.inc"\n};\n'),
        (CPP, '#define SKIP(x) X.push_back(x)\nvoid f() { V X; SKIP("a"); }\n'),
        (("l.yaml", "data", {"items": "cpu.skip[]"}), "cpu: {skip: []}\nskip: [a]\n"),
        (("l.json", "data", {"items": "[]", "matches": "glob"}), '["!a*"]'),
        (("l.json", "data", {"items": "[]", "matches": "regex"}), '["ab{,2}"]'),
    ],
)
def test_what_is_not_a_plain_entry_is_reported_and_not_read_as_one(project, shape, text):
    name, format, keys = shape
    describe(project, name, text, format, **keys)
    status = project.json("status")
    assert status["entries"] == [] and status["lists"][0]["not_understood"] > 0


@pytest.mark.parametrize(
    "keys",
    [
        {"within": "X_*", "from": {"config": {"$variable": "_(.*)"}}},
        {"within": {"X_cpu": {"config": "cpu"}, "X_gpu": {"config": "gpu"}}},
    ],
)
def test_a_string_that_another_config_inherits_needs_its_proof_too(project, keys):
    describe(project, "l.py", 'X_cpu = ["a", "b"]\nX_gpu = X_cpu + []\n', "strings", **keys)
    project.ingest({"s::a": "pass", "s::b": "pass"}, "--tag", "config=cpu")
    project.ingest({"s::a": "fail", "s::b": "pass"}, "--tag", "config=gpu")
    project.unskip("prune", "--write", code=(0, 1))
    assert project.read("l.py") == 'X_cpu = ["a"]\nX_gpu = X_cpu + []\n'


def test_a_variable_that_joins_others_repeats_no_entry(project):
    text = 'A = ["a"]\nALL = A + ["b"]\n'
    describe(project, "l.py", text, "strings", within=["A", "ALL"], **{"from": {"file": {"$file": r"(.*)\."}}})
    assert len(project.entries()) == 2


@pytest.mark.parametrize("unread, wanted", [("skip", {"b": "skip"}), ("only", {})])
def test_an_allow_list_that_is_read_in_part_skips_nothing_for_sure(project, unread, wanted):
    text = f'only("a")\n{unread}(f"{{odd}}")\n'
    describe(project, "l.py", text, "strings", within={"only()": "allow", "skip()": "skip"})
    assert masked(project, ["a", "b"]) == wanted


@pytest.mark.parametrize(
    "pattern, keys, line",
    [
        (r"(?<file>\S+) (?<test>\S+)", {"against": "Class.method"}, "m.py T.a[x]"),
        (r"(?<file>\S+) (?<name>\S+) (?<parameter>\S+)", {"matches": "prefix"}, "m.py a x"),
        (r"(?<suite>\S+) (?<parameter>\S+) (?<test>\S+)", {}, "m.T x a"),
    ],
)
def test_fields_about_one_part_of_a_name_must_all_hold(project, pattern, keys, line):
    describe(project, "l.txt", line, "pattern", pattern=pattern, **keys)
    assert list(masked(project, ["m.T::a[x]", "n.T::a[x]", "m.T::a[y]", "m.T::b[x]"])) == ["m.T::a[x]"]


def test_a_variable_that_a_function_of_the_file_fills_is_understood(project):
    text = 'V f() { auto make = [] { V X{"a"}; return X; }; static V X = make(); return X; }\n'
    describe(project, "l.cc", text, "strings", within="X")
    (account,) = project.json("status")["lists"]
    assert (account["exact"], account["not_understood"]) == (1, 0)


@pytest.mark.parametrize(
    "text, keys",
    [
        ("pool", {}),
        ("pool", {"against": "nodeid"}),
        ("pool", {"matches": "prefix"}),
        ("max_pool", {"matches": "suffix"}),
        ("test_max_pool_[23]d*", {"matches": "glob"}),
        ("Ops.test_max", {"matches": "substring", "against": "name"}),
    ],
)
@pytest.mark.parametrize("outcome, verdict", [("skip", "untested"), ("pass", "dead")])
def test_a_string_is_not_dead_while_a_looser_match_explains_a_skip(project, text, keys, outcome, verdict):
    describe(project, "l.json", f'["seen",\n"{text}"]', "data", items="[]", **keys)
    project.ingest({"seen": "skip", "m.Ops::test_max_pool_2d": outcome}, "--complete")
    assert project.verdicts()[1] == verdict
