import re

import pytest
from harness import SHARED, Project, case, entry, needs_shared
from page import MARKUP, fill_with, parse


def page_of(project):
    return parse(project.unskip("report", "--format", "html").stdout)


def trends_of(project):
    return {
        trend["config"]: [(point["masked"], point["passing"], point["by_runner"]) for point in trend["points"]]
        for trend in project.json("report")["trends"]
    }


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


def test_the_page_has_the_headline_the_heat_maps_and_every_entry(ops):
    page = page_of(ops)
    assert next(page.all("h1")).text == "1 of 3 entries can go"
    assert "1 of 5 tests lack 'op' or 'dtype'" in page.by_id("dtype").text
    assert page.by_id("dtype").rows() == [["op", "bool", "int8"], ["Abs", "", "1✓ 1✗"], ["Pow", "1m 1?", ""]]
    assert page.by_id("opset").rows() == [["op", "9", "13"], ["Abs", "1✗", "1✓"], ["Pow", "", "1m 1?"]]
    assert page.by_id("trend").rows()[1] == ["run 3", "2026-01-01", "5", "3", "1", "2"]
    listed = [(verdict, name.split()[0]) for verdict, name, *_ in page.by_id("entries").rows()[1:]]
    assert listed == [("removable", "goes"), ("untested", "idle"), ("needed", "stays")]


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
    page = page_of(project)
    assert next(page.all("h1")).text == "No entry is proven stale"
    assert why in page.by_id("dtype").text and why in project.unskip("report").stdout
    assert len(page.by_id("entries").rows()) == 2
    assert project.json("report")["matrices"] == []
    assert (project.path / ".unskip").exists() == bool(cases)


def test_an_empty_registry_has_a_page(project):
    assert "has no entries" in page_of(project).by_id("entries").text


def test_markup_in_names_stays_text(project, tmp_path):
    plain = Project(tmp_path / "<b>&'folder")
    fill_with(plain, "plain")
    fill_with(project, MARKUP)
    page = page_of(project)

    def skeleton(root):
        return [(element.tag, list(element.attributes)) for element in root.all()]

    assert skeleton(page) == skeleton(page_of(plain))
    assert page.by_id("opset").rows() == [["op", MARKUP], [MARKUP, "1✓ 1m"]]
    assert next(page.by_id("opset").all("td")).attributes["title"].startswith(MARKUP)
    assert page.by_id("trend").text.count(MARKUP) >= 2
    assert all(MARKUP in cell for cell in [page.by_id("entries").rows()[1][column] for column in (1, 2, 3)])
    assert [link.attributes["href"] for link in page.by_id("entries").all("a")] == ["https://example.org/" + MARKUP]
    assert "<img" not in project.unskip("report").stdout
    assert "##[" not in "".join(project.unskip("report", "--format", form).stdout for form in ("html", "markdown"))


def test_control_characters_are_spelt_out(project):
    project.registry(entry(reason="a\x1b[2J\x9b\u202e\x07b"))
    assert page_of(project).by_id("entries").rows()[1][2] == r"a\x1b[2J\x9b\u202e\x07b"


def test_the_page_fetches_nothing(ops):
    html = ops.unskip("report", "--format", "html").stdout
    assert re.findall(r"https?:|url\(|@import|\bsrc=|<link", html) == []
    page = parse(html)
    assert all(page.by_id(link.attributes["href"][1:]) for link in page.all("a"))


@needs_shared
def test_onnx_runtime(project):
    ort = SHARED / "ort"
    project.registry(
        include=[{"path": str(ort / "filters.jsonc"), "format": "onnxruntime"}],
        facets={"presets": ["onnx-backend"], "catalogs": [str(ort / "catalog.tsv")]},
    )
    project.unskip("ingest", "--complete", ort / "ort-1.26-a.xml.gz")
    assert [passing for _, passing, _ in trends_of(project)["default"]] == [269]
    assert len(page_of(project).by_id("dtype").rows()) > 150
