"""ONNX Runtime's list format: a fixture of our own, and the real list where it is at hand."""
import csv

import pytest
from harness import SHARED, needs_shared

LIST = """{
    // about the section
    "current_failing_tests": [
        "^test_plain",
        // about a group
        "^test_first", "^test_second",
        "^test_digit\\\\d",  // about one line
        "^test_after"
    ],
    "current_failing_tests_DNNL": ["_dnnl"],
    "failing_permanently": [["opset1[01]", "^test_old"]]
}
"""
ORT = SHARED / "ort"


def include(project, path):
    project.registry(include=[{"path": str(path), "format": "onnxruntime"}])


def test_lines_and_reasons(project):
    include(project, project.write("f.jsonc", "\ufeff" + LIST.replace("\n", "\r\n")))
    assert [(item["line"], item["reason"]) for item in project.entries()] == [
        (4, "about the section"),
        (6, "about a group"),
        (6, "about a group"),
        (7, "about one line"),
        (8, "about the section"),
        (10, "current_failing_tests_DNNL"),
        (11, "failing_permanently"),
    ]


@pytest.mark.parametrize(
    "test, tag, applies",
    [
        ("s::test_digit1_cpu", "x=1", True),
        ("test_plain::other", "x=1", False),
        ("a_dnnl_b", "config=dnnl", True),
        ("a_dnnl_b", "config=cpu", False),
        ("test_old", "onnx_opset=11", True),
        ("test_old", "onnx_opset=21", False),
        ("test_old", "opset=11", False),
    ],
)
def test_what_applies(project, test, tag, applies):
    include(project, project.write("f.jsonc", LIST))
    assert bool(project.json_lines("match", "--tag", tag, stdin=test)[0]["entries"]) == applies


@pytest.mark.parametrize(
    "old, new, message",
    [
        ('"^test_plain",', '"^test_plain"', "f.jsonc:6: bad JSON"),
        ("^test_plain", "^test_(", "f.jsonc:4: bad regex"),
        ('"^test_plain"', "4", "f.jsonc:4: an entry must be a regex"),
        ("failing_permanently", "current_failing_tests", "f.jsonc:11: repeated key"),
    ],
)
def test_refusals(project, old, new, message):
    include(project, project.write("f.jsonc", LIST.replace(old, new)))
    assert message in project.refusal("status")


def test_init_finds_the_list(project):
    (project.path / "unskip.yaml").unlink()
    project.write("test/data/onnx_backend_test_series_filters.jsonc", LIST)
    project.write("build/onnx_backend_test_series_filters.jsonc", LIST)
    project.unskip("init")
    assert len(project.entries()) == 7 and "presets: [onnx-backend]" in project.read("unskip.yaml")
    assert "exists already" in project.refusal("init")


@needs_shared
def test_real_verdicts(project):
    include(project, ORT / "filters.jsonc")
    for run in "abc":
        project.unskip("ingest", "--complete", ORT / f"ort-1.26-{run}.xml.gz")
    status = project.json("status")
    columns = ["line", "verdict", "passing", "failing", "untested"]
    with open(ORT / "verdicts.tsv") as table:
        wanted = [[row[key] for key in columns] for row in csv.DictReader(table, delimiter="\t")]
    got = [[str(item[key]) for key in columns] for item in status["entries"] if item["verdict"] != "inactive"]
    assert sorted(got) == sorted(wanted) and len(wanted) == 421
    assert (len(status["entries"]), status["hidden"]) == (830, 269)
    findings = project.json("check", ORT / "ort-1.26-a.xml.gz", code=1)["findings"]
    assert [finding["kind"] for finding in findings] == ["unexpected-failure"] * 21


@needs_shared
def test_the_shipped_run_proves_nothing(project):
    project.registry(policy={"min_passes": 1}, include=[{"path": str(ORT / "filters.jsonc"), "format": "onnxruntime"}])
    assert set(project.verdicts("--complete", ORT / "ort-1.26-shipped.xml.xz")) == {"dead", "untested", "inactive"}
