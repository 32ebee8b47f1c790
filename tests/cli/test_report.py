import base64
import gzip
import json
import re

import pytest
from harness import SHARED, Project, case, entry, needs_shared
from page import MARKUP, fill_with, parse


def page_of(project):
    return parse(project.unskip("report", "--format", "html").stdout)


def data_of(project):
    """What the page's script shows; tests/browser has the tests of that."""
    return json.loads(gzip.decompress(base64.b64decode(page_of(project).by_id("data").text)))


def plain_rows(page):
    (table,) = page.all("table")
    return table.rows()[1:]


@pytest.fixture
def ops(project):
    project.registry(entry(match={"name": "b"}, id="stays"), entry(id="goes"), entry("skip", {"name": "c"}, id="idle"))
    cases = [
        case("a", op="Abs", dtype="int8", opset=13),
        case("b", "fail", op="Abs", dtype="int8", opset=9),
        case("c", "skip", op="Pow", dtype="bool", opset=13),
        case("d", "skip", op="Pow", dtype="bool", opset=13),
        case("no_facets"),
    ]
    project.ingest(cases, times=3)
    return project


def test_the_page_has_the_headline_and_every_entry_without_its_script(ops):
    page = page_of(ops)
    assert next(page.all("h1")).text == "1 of 3 entries can go"
    listed = [(verdict, name.split()[0]) for verdict, name, *_ in plain_rows(page)]
    assert listed == [("removable", "goes"), ("untested", "idle"), ("needed", "stays")]


def test_a_square_has_its_counts_and_its_tests(ops):
    data = data_of(ops)
    by_dtype = data["maps"][0]
    assert "1 of 5 tests lack 'op' or 'dtype'" in by_dtype["note"]
    assert (by_dtype["columns"], [row["name"] for row in by_dtype["rows"]]) == (["bool", "int8"], ["Abs", "Pow"])
    idle, empty = by_dtype["rows"][1]["squares"]
    assert [data["tests"]["ids"][number] for number in idle.pop("tests")] == ["c", "d"]
    assert (idle, empty) == ({"passing": 0, "failing": 0, "skipped": 1, "unrun": 1}, None)


def test_runs_of_one_kind_do_not_crowd_out_the_others(project):
    project.ingest({"a": "fail"})
    project.ingest("a\n", "--list", times=11)
    assert data_of(project)["tests"]["outcomes"][1] == "f" + "f" + "l" * 10


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_entries_are_dated_by_git(project, monkeypatch, object_format):
    project.git("init", f"--object-format={object_format}")
    entries = [entry(id="dated", added="2020-01-02")]
    for day in ["2021-03-04", "2022-05-06"]:
        entries.insert(0, entry(match={"name": f"test of {day}"}, id=f"e{day}"))
        project.registry(*entries)
        monkeypatch.setenv("GIT_AUTHOR_DATE", f"{day}T12:00:00Z")
        project.git("add", ".")
        project.git("commit", "-m", day)
    project.registry(entry(match={"name": "new"}, id="new"), *entries)
    ages = [item["added"] or item["whyUndated"] for item in data_of(project)["entries"]]
    assert ages == ["it is not committed", "2022-05-06", "2021-03-04", "2020-01-02"]


def test_json_and_markdown_agree_with_status_and_matrix(ops):
    report, markdown = ops.json("report"), ops.unskip("report").stdout
    assert ops.json("status").items() <= report.items()
    assert report["matrices"] == [ops.json("matrix"), ops.json("matrix", "--cols", "opset")]
    assert ops.unskip("matrix", "--cols", "opset", "--format", "markdown").stdout in markdown
    assert ops.unskip("status", "--format", "markdown").stdout in markdown
    assert "| run 3 | 2026-01-01 | 5 | 3 | 1 | 2 |" in markdown


@pytest.mark.parametrize(
    "cases, why",
    [
        (None, "the history has no runs"),
        ([case("a")], "no test has the facet 'op'"),
        ([case("a", op="Abs"), case("b", dtype="bool")], "no test has both the facets 'op' and 'dtype'"),
    ],
)
def test_a_missing_heat_map_says_why(project, cases, why):
    project.registry(entry())
    if cases:
        project.ingest(cases)
    assert why in data_of(project)["maps"][0]["whyEmpty"] and why in project.unskip("report").stdout
    assert project.json("report")["matrices"] == []
    assert (project.path / ".unskip").exists() == bool(cases)


def test_markup_in_names_stays_text(project, tmp_path):
    plain = Project(tmp_path / "<b>&'folder")
    fill_with(plain, "plain")
    fill_with(project, MARKUP)
    page = page_of(project)

    def skeleton(root):
        return [(element.tag, list(element.attributes)) for element in root.all()]

    assert skeleton(page) == skeleton(page_of(plain))
    assert all(MARKUP in cell for cell in plain_rows(page)[0][1:])
    assert data_of(project)["entries"][0]["owner"] == MARKUP
    assert "<img" not in project.unskip("report").stdout
    assert "##[" not in "".join(project.unskip("report", "--format", form).stdout for form in ("html", "markdown"))


def test_control_characters_are_spelt_out(project):
    project.registry(entry(reason="a\x1b[2J\x9b\u202e\x07b"))
    spelt = r"a\x1b[2J\x9b\u202e\x07b"
    assert plain_rows(page_of(project))[0][2] == data_of(project)["entries"][0]["reason"] == spelt


def test_the_page_fetches_nothing(ops):
    html = ops.unskip("report", "--format", "html").stdout
    assert re.findall(r"https?://[^\"]*|url\(|@import|^import |\bsrc=|<link", html, re.M) == [
        "http://www.w3.org/2000/svg"
    ]
    assert "default-src 'none'" in html


@needs_shared
def test_onnx_runtime(project):
    ort = SHARED / "ort"
    project.registry(
        include=[{"path": str(ort / "filters.jsonc"), "format": "onnxruntime"}],
        facets={"presets": ["onnx-backend"], "catalogs": [str(ort / "catalog.tsv")]},
    )
    project.unskip("ingest", "--complete", ort / "ort-1.26-a.xml.gz")
    data = data_of(project)
    assert [run["counts"]["passing"] for run in data["runs"]] == [269]
    assert len(data["maps"][0]["rows"]) > 150
