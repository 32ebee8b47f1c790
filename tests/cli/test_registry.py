"""Loading registries: what entries match, includes, and what is refused."""
import json

import jsonschema
import pytest
import yaml
from harness import REGISTRY_SCHEMA, ROOT, entry

HEAD = "version: 1\nentries:\n  - expect: xfail\n    reason: r\n"


def matched(project, *tests, flags=()):
    return [bool(line["entries"]) for line in project.json_lines("match", *flags, stdin="\n".join(tests))]


@pytest.mark.parametrize(
    "match, hits, misses",
    [
        ("{name: 'a[1]'}", ["s::a[1]"], ["s::a1", "s::a[1]x"]),
        ("{name: 'a?*z'}", ["a?z", "a?bz"], ["abz", "a?zb"]),
        ("{name: {exact: 'a*'}}", ["a*"], ["ab"]),
        ("{name: {regex: 'b\\d'}}", ["ab1c"], ["abc"]),
        ("{name: [a, {regex: ^z}]}", ["a", "zz"], ["b"]),
        ("{name: a, suite: s}", ["s::a"], ["t::a", "a"]),
        ("{name: 1.10}", ["1.10"], ["1.1"]),
        ("{name: {regex: '^a(b|c)d|z'}}", ["abd", "xz"], ["ad"]),
        ("{name: {regex: '^a[(]|z'}}", ["a(", "z"], ["a"]),
        ("{name: {regex: '^ab\\(|z'}}", ["ab(", "z"], ["ab"]),
        ("{name: {regex: '^ab(?#()|z'}}", ["ab", "z"], ["a"]),
        ("{name: [ab, 'abc*', abcd, 'b*']}", ["ab", "abc", "abcx", "b"], ["a", "abd", "cb"]),
        ("{name: no}", ["no"], ["false"]),
        ("{name: '>=9,<13'}", ["9", "12"], ["13", "x"]),
        ("{test: 'd/m.py::K::t[x::y]'}", ["d.m.K::t[x::y]", "d/m.py::K::t[x::y]"], ["d.m::t[x::y]"]),
        ("{test: 'd/m.py::*'}", ["d.m::t", "d.m.K::t"], ["d.m2::t"]),
        ("{op: '*'}", [], ["a"]),
    ],
)
def test_match_values(project, match, hits, misses):
    project.write("unskip.yaml", HEAD + f"    match: {match}\n")
    assert matched(project, *hits, *misses) == [True] * len(hits) + [False] * len(misses)


def test_except_and_tags(project):
    project.registry(entry(match={"name": "a*"}, **{"except": [{"name": "ab", "config": "cuda"}]}))
    assert matched(project, "aa", "ab") == [True, True]
    assert matched(project, "aa", "ab", flags=["--tag", "config=cuda"]) == [True, False]


def test_match_names_the_facet_that_makes_an_entry_unknown(project):
    project.registry(entry(id="old", when="onnxruntime < 1.17"))
    [line] = project.json_lines("match", stdin="a\r\n")
    assert (line["entries"], [(item["id"], item["missing"]) for item in line["unknown"]]) == (
        [],
        [("old", "onnxruntime")],
    )
    assert matched(project, "a", flags=["--tag", "onnxruntime=1.9"]) == [True]


def test_match_takes_samples(project):
    project.registry(entry(when="kwargs.dim == 0"))
    questions = [json.dumps({"test": "a", "sample": {"kwargs": {"dim": dim}}}) for dim in (0, 1)]
    assert matched(project, *questions, "a") == [True, False, False]


def test_anchors_and_merge_keys(project):
    project.write(
        "unskip.yaml",
        "version: 1\nentries:\n  - &base {expect: skip, reason: r, match: {name: a}}\n"
        "  - <<: *base\n    match: {name: b}\n",
    )
    assert [(item["expect"], item["covers"], item["line"]) for item in project.entries()] == [
        ("skip", "name=a", 3),
        ("skip", "name=b", 4),
    ]


@pytest.mark.parametrize(
    "text", ["version: 1", "\ufeffversion: 1\r\n", "---\nversion: '1'\nentries:\ninclude: []\n---\n"]
)
def test_ordinary_empty_registries(project, text):
    project.write("unskip.yaml", text)
    assert project.entries() == []


def test_bom_and_crlf_change_nothing(project):
    text = HEAD + "    match: {name: é}\n    when: >\n      os == linux\n"
    project.write("unskip.yaml", text)
    clean = project.entries()
    project.write("unskip.yaml", "\ufeff" + text.replace("\n", "\r\n"))
    assert project.entries() == clean


def test_derived_ids_survive_other_edits(project):
    project.registry(entry(), entry())
    first, second = [item["id"] for item in project.entries()]
    assert second == first + "-2"
    project.registry(entry(match={"name": "new"}), {**entry(), "reason": "reworded", "except": [{"config": "x"}]})
    assert project.entries()[1]["id"] == first


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ("", 1, "empty"),
        ("entries: []\n", 1, "no 'version: 1'"),
        ("version: 2\nnovelty: 1\n", 1, "not version '2'"),
        ("version: 1\nentires: []\n", 2, "did you mean 'entries'"),
        ("version: 1\nversion: 1\n", 2, "repeated key 'version'"),
        ("version: 1\npolicy:\n\tmin_passes: 1\n", 3, "not tabs"),
        ("version: 1\npolicy: {min_passes: 0}\n", 2, "whole number"),
        ("version: 1\npolicy:\n  max_age: 0\n", 3, "whole number of days from 1 to 36500, not '0'"),
        ("version: 1\npolicy:\n  max_age: -7\n", 3, "whole number of days from 1 to 36500, not '-7'"),
        ("version: 1\npolicy:\n  max_age: 30d\n", 3, "whole number of days from 1 to 36500, not '30d'"),
        ("version: 1\npolicy:\n  max_age: 1.5\n", 3, "whole number of days"),
        ("version: 1\npolicy:\n  max_age: 36501\n", 3, "whole number of days"),
        ("version: 1\npolicy:\n  max_age: {days: 3}\n", 3, "not a list or a mapping"),
        ("version: 1\npolicy:\n  labels: {runner: x}\n", 3, "a tag's name or a list of them"),
        ("version: 1\npolicy:\n  labels: runner, job\n", 3, "write several as [runner, job]"),
        ("version: 1\npolicy:\n  labels: [[runner]]\n", 3, "must be text"),
        ("version: 1\npolicy:\n  labels: config\n", 3, "built-in facet"),
        ("version: 1\npolicy:\n  labels:\n  - job\n  - job\n", 5, "label 'job' is listed twice"),
        ("version: 1\npolicy:\n  labels: ort\n  supported: {ort: '>=1'}\n", 3, "'supported' gives it a range"),
        ("version: 1\npolicy: {supported: {ort: new}}\n", 2, "bad range"),
        ("version: 1\nfacets: {presets: [opinfos]}\n", 2, "did you mean 'opinfo'"),
        ("version: 1\nfacets: {rules: ['a(b)']}\n", 2, "gives no facet"),
        ("version: 1\nfacets: {catalogs: [none.tsv]}\n", 2, "none.tsv: cannot open"),
        ("version: 1\ninclude: [none.yaml]\n", 2, "does not exist"),
        ("version: 1\ninclude: [unskip.yaml]\n", 2, "cycle"),
        ("version: 1\ninclude: [{path: x, format: onnxrutime}]\n", 2, "did you mean 'onnxruntime'"),
        ("version: 1\nverify: {runner: pytest, command: python3 -m pytest}\n", 2, "list of words"),
        ("version: 1\n---\nentries: []\n", 3, "second YAML document"),
        ("version: 1\nentries: " + "[" * 100, 2, "limit of 32"),
        (HEAD, 3, "no 'match'"),
        (HEAD.replace("reason: r", "match: {name: a}"), 3, "no 'reason'"),
        (HEAD.replace("xfail", "xfial") + "    match: {name: a}\n", 3, "did you mean 'xfail'"),
        (HEAD + "    match: {}\n", 5, "at least one facet"),
        (HEAD + "    match: {name: }\n", 5, "no value"),
        (HEAD + "    match: {name: []}\n", 5, "empty list"),
        (HEAD + "    match: {name: *_cuda}\n", 5, "quote a value"),
        (HEAD + "    match: {name: {regex: 'a('}}\n", 5, "bad regex 'a('"),
        (HEAD + "    match: {opset: '<x'}\n", 5, "bad range"),
        (HEAD + "    match:\n      name: a\n      when: os == mac\n", 7, "belongs beside"),
        (HEAD + "    match: {name: a}\n    when: ort <\n", 6, "expected a value"),
        (HEAD + "    match: {name: a}\n    expires: 01/02/2027\n", 6, "YYYY-MM-DD"),
        (HEAD + "    match: {name: a}\n    added: 2026-02-30\n", 6, "YYYY-MM-DD"),
        (HEAD + "    match: {name: a}\n    by_design: yes\n", 6, "true or false"),
        (HEAD + "    match: {name: a}\n    relax: {rtol: 1}\n", 6, "expect: relax"),
        ("version: 1\nentries:\n" + "  - {id: x, expect: skip, reason: r, match: {name: a}}\n" * 2, 4, "duplicate id"),
    ],
)
def test_refusals_give_file_line_and_cause(project, text, line, cause):
    project.write("unskip.yaml", text)
    message = project.refusal("status")
    assert f"unskip.yaml:{line}: " in message and cause in message


def test_a_registry_that_is_not_utf8(project):
    project.write("unskip.yaml", "version: 1\n# café\n".encode("cp1252"))
    assert "unskip.yaml:2: the text is not UTF-8" in project.refusal("status")


def test_aliases_cannot_expand_without_bound(project):
    levels = "".join(f"  - &a{i + 1} [{', '.join([f'*a{i}'] * 10)}]\n" for i in range(10))
    project.write("unskip.yaml", "version: 1\nentries:\n  - &a0 x\n" + levels)
    assert "over the limit" in project.refusal("status")


def test_includes_are_relative_to_the_file_that_names_them(project):
    project.registry(include=["lists/*.yaml", "lists/a.yaml"])
    project.write("lists/a.yaml", yaml.safe_dump({"include": ["deep/b.yaml"], "entries": [entry()]}))
    project.write("lists/deep/b.yaml", yaml.safe_dump([entry()]))
    assert [item["file"] for item in project.entries()] == ["lists/a.yaml", "lists/deep/b.yaml"]
    from_below = json.loads(project.unskip("-C", "lists/deep", "status", "--format", "json").stdout)
    assert sorted(item["file"] for item in from_below["entries"]) == ["../a.yaml", "b.yaml"]


@pytest.mark.parametrize("pattern", ["lists/*.yaml", "lists/**/*.yaml", "**/*.yaml"])
def test_a_wildcard_that_matches_nothing_is_said(project, pattern):
    project.registry(include=[pattern])
    assert f"unskip.yaml:3: no file matches '{pattern}'" in project.unskip("status").stderr


@pytest.mark.parametrize(
    "pattern, files",
    [
        ("l/**/*.yaml", ["l/a/[b]/x.yaml", "l/a/x.yaml", "l/x.yaml"]),
        ("**/**/x.yaml", ["l/a/[b]/x.yaml", "l/a/x.yaml", "l/x.yaml"]),
        ("l/**", ["l/a/[b]/x.yaml", "l/a/x.yaml", "l/x.yaml"]),
        ("**/*/**/x.yaml", ["l/a/[b]/x.yaml", "l/a/x.yaml", "l/x.yaml"]),
        ("l/**/[b]/*.yaml", ["l/a/[b]/x.yaml"]),
        ("l/.git/**/*.yaml", ["l/.git/x.yaml"]),
        ("l/*", ["l/x.yaml"]),
    ],
)
def test_two_stars_are_any_number_of_folders(project, pattern, files):
    for folder in ("l", "l/a", "l/a/[b]", "l/.git"):
        project.write(f"{folder}/x.yaml", yaml.safe_dump([entry()]))
    (project.path / "l/a/circle").symlink_to("..")
    project.registry(include=[pattern])
    assert [item["file"] for item in project.entries()] == files


def test_two_stars_inside_a_name_are_said(project):
    project.write("l/x.yaml", "[]")
    project.registry(include=["l/**.yaml"])
    assert "unskip.yaml:3: 'l/**.yaml' does not look into subfolders" in project.unskip("status").stderr


@pytest.mark.parametrize("name", ["starter.yaml", "onnxruntime-example.yaml"])
def test_shipped_registries_load_and_follow_the_schema(project, name):
    document = yaml.safe_load((ROOT / "registry" / name).read_text())
    jsonschema.validate(document, REGISTRY_SCHEMA)
    assert len(project.entries("--registry", ROOT / "registry" / name, "--db", "none.db")) == len(
        document["entries"] or []
    )


def test_the_schema_knows_the_keys_that_the_loader_knows(project):
    schema = REGISTRY_SCHEMA
    places = [({}, schema), (None, schema["definitions"]["entry"])]
    places += [(key, schema["properties"][key]) for key in ("policy", "facets", "verify")]
    for key, definition in places:
        stranger = {"qqqqqq": 1}
        settings = {key: stranger} if key else stranger if key == {} else {}
        project.registry(*([stranger] if key is None else []), **settings)
        assert set(project.refusal("status").strip().split("choose from ")[1].split(", ")) == set(
            definition["properties"]
        )


def test_the_schema_knows_the_formats_that_the_loader_knows(project):
    project.registry(include=[{"path": "x", "format": "qqqqqq"}])
    known = project.refusal("status").strip().split("choose from ")[1].split(", ")
    assert sorted(known) == sorted(
        REGISTRY_SCHEMA["definitions"]["include"]["anyOf"][1]["properties"]["format"]["enum"]
    )
