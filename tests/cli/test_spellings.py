"""One value in several spellings: accents, whole numbers and truth values."""
import json

import pytest
from harness import case, entry

COMPOSED, DECOMPOSED = "caf\u00e9", "cafe\u0301"

either_way = pytest.mark.parametrize("written, reported", [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED)])


def applies(project, test, *flags):
    return bool(project.json_lines("match", *flags, stdin=test)[0]["entries"])


@either_way
@pytest.mark.parametrize(
    "fields",
    [
        "match: {name: test_WORD}",
        "match: {test: 'm.py::test_WORD'}",
        "match: {name: 'test_WORD*'}",
        "match: {name: {regex: '^test_WORD$'}}",
        "match: {property: WORD}",
        "match: {ruled: WORD}",
        "match: {listed: WORD}",
        "match: {suite: m}, when: 'property == \"WORD\"'",
        "match: {suite: m}, fails_with: no WORD",
    ],
)
def test_accents_match_in_either_form(project, fields, written, reported):
    project.write("c.tsv", f"name\tlisted\ntest_{written}\t{reported}\n")
    facets = r"facets: {catalogs: c.tsv, rules: '_(?<ruled>\w+)$'}"
    text = f"version: 1\n{facets}\nentries: [{{expect: xfail, reason: r, {fields}}}]\n"
    project.write("unskip.yaml", text.replace("WORD", written))
    results = [case(f"m::test_{reported}", "fail", f"no {reported}", property=reported)]
    project.ingest(results, "--complete")
    assert project.verdicts() == ["needed"]
    project.unskip("check", "run.out")


@either_way
def test_a_list_matches_in_either_form(project, written, reported):
    project.write("skip.txt", f"m.py::test_{written}\nSuite.{written}\n")
    project.registry(include=[{"path": "skip.txt", "format": "lines"}])
    assert applies(project, f"m::test_{reported}[1]") and applies(project, f"Suite::{reported}")
    assert not applies(project, "m::test_cafe")


@either_way
def test_a_test_keeps_the_name_that_its_runner_gave(project, written, reported):
    project.ingest({f"m::{reported}": "fail"})
    for asked in (written, f"m::{written}"):
        assert [item["test"] for item in project.json("explain", asked)["tests"]] == [f"m::{reported}"]


@pytest.mark.parametrize("source", ["catalog", "property", "tag", "json"])
@pytest.mark.parametrize(
    "written, reported, is_same",
    [
        ("18", "18.0", True),
        ("18.0", "18", True),
        ("-1", "-1.00", True),
        ("12000", "1.20E+04", True),
        ("0.00001", "1e-05", True),
        ("3.10", "3.10", True),
        ("3.10", "3.1", False),
        ("3.1", "3.10", False),
        ("18", "180", False),
        ("18", "18.01", False),
    ],
)
def test_numbers_match_as_programs_write_them(project, source, written, reported, is_same):
    project.write("c.tsv", f"name\tlevel\n{'a' if source == 'catalog' else 'b'}\t{reported}\n")
    project.registry(entry(match={"level": written}), entry(when=f"level == {written}"), facets={"catalogs": "c.tsv"})
    results = [case("a", "fail", **({"level": reported} if source == "property" else {}))]
    if source == "json":
        results = f'{{"test": "a", "outcome": "fail", "facets": {{"level": {reported}}}}}\n'
    project.ingest(results, *([f"--tag=level={reported}"] if source == "tag" else []))
    assert [found == "needed" for found in project.verdicts()] == [is_same] * 2


@pytest.mark.parametrize(
    "pattern, value", [({"regex": "^12$"}, "12.0"), ("12.*", "12.0"), ("true", "True"), ("FALSE", "false")]
)
def test_patterns_see_each_spelling(project, pattern, value):
    project.registry(entry(match={"level": pattern}))
    assert applies(project, json.dumps({"test": "a", "facets": {"level": value}}))


def test_a_catalog_joins_on_a_number_in_either_spelling(project):
    project.write("c.tsv", "opset\tera\n18.0\tnew\n")
    project.registry(entry(match={"era": "new"}), facets={"catalogs": "c.tsv"})
    assert applies(project, "a", "--tag=opset=18")


def test_the_names_of_tests_are_not_numbers(project):
    project.registry(entry(match={"name": ["1", "true"]}))
    assert [applies(project, name) for name in ("1", "1.0", "True")] == [True, False, False]
