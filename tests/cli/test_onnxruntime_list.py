"""ONNX Runtime's list format: a fixture of our own, and the real list where it is at hand."""
import csv
import json
import re

import pytest
from harness import SHARED, case, needs_shared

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
OVERRIDES = """{
    "rtol_default": 1e-3,
    "atol_default": 1e-5,
    // Key: the name of the test.
    "atol_overrides": {
        "test_dft": 1e-3,  // sums drift
        "test_tight": 1e-9,
        "test_stft": 1e-4
    },
    "rtol_overrides": {"test_dft": 0.5}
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


def as_the_harness_reads(text):
    return json.loads("\n".join(line.split("//")[0] for line in text.split("\n")))


def test_overrides_are_relax_entries(project):
    include(project, project.write("o.jsonc", OVERRIDES))
    near, longer = project.json_lines("match", stdin="s::test_dft_cpu\ns::test_dft_axis_cpu")
    assert [(item["reason"], item["relax"]["atol"], item["relax"]["rtol"]) for item in near["entries"]] == [
        ("sums drift", 1e-3, None),
        ("rtol_overrides", None, 0.5),
    ]
    assert not longer["entries"] and "o.jsonc:7: not understood" in project.unskip("status").stderr


@pytest.mark.parametrize("old, new", [("1e-4", '"1e-4"'), ("1e-4", "-1"), ('{"test_dft": 0.5}', "[]")])
def test_bad_overrides(project, old, new):
    include(project, project.write("o.jsonc", OVERRIDES.replace(old, new)))
    assert "tolerance" in project.refusal("status")


def test_init_finds_the_overrides(project):
    (project.path / "unskip.yaml").unlink()
    project.write("testdata/onnx_backend_test_series_overrides.jsonc", OVERRIDES)
    project.unskip("init")
    assert len(project.entries()) == 3


def test_prune_removes_an_override_after_strict_passes(project):
    include(project, project.write("o.jsonc", OVERRIDES))
    project.ingest([case("test_dft_cpu"), case("test_stft_cpu", strict="true")], times=3)
    project.unskip("prune", "--write")
    assert project.read("o.jsonc") == OVERRIDES.replace(',\n        "test_stft": 1e-4', "")


@pytest.mark.parametrize(
    "regex, kept, freed, narrowed",
    [
        ("^test_a", "a1_cuda a2_cuda", "a1_cpu a2_cpu", "^test_a.*_cuda$"),
        ("a1|a2", "a1_x_cuda a2_y_cuda", "a1_x_cpu", "(?:a1|a2).*_cuda$"),
        ("^test_a", "a_x_cpu a_y_cpu", "a_long_cpu a_longer_cpu", "^test_a_(?:x|y)_cpu$"),
        ("^test_a", "a_long_cpu a_longer_cpu a_longest_cuda", "a1_cpu", "^(?!test_a1_cpu$)test_a"),
        ("(?i)^TEST_a", "a//b.c_cuda", "a_cpu", "^test_a//b\\.c_cuda$"),
    ],
)
def test_narrowing(project, regex, kept, freed, narrowed):
    include(project, project.write("f.jsonc", '{"failing_permanently": [\n  "%s"  // why\n]}' % regex))
    outcomes = {f"test_{name}": "fail" if name in kept.split() else "pass" for name in f"{kept} {freed}".split()}
    project.ingest(outcomes, times=3)
    project.unskip("prune", "--write", "--narrow")
    assert as_the_harness_reads(project.read("f.jsonc")) == {"failing_permanently": [narrowed]}
    assert all(bool(re.search(narrowed, name)) == (outcome == "fail") for name, outcome in outcomes.items())
    assert [item["reason"] for item in project.entries()] == ["why"]


def test_a_regex_is_not_narrowed_to_a_config(project):
    include(project, project.write("f.jsonc", LIST))
    project.ingest({"test_plain_cpu": "pass"}, "--tag", "config=a", times=3)
    project.ingest({"test_plain_cpu": "fail"}, "--tag", "config=b")
    done = project.unskip("prune", "--write", "--narrow", code=(0, 1))
    assert "only some configs" in done.stdout + done.stderr and project.read("f.jsonc") == LIST


@needs_shared
def test_narrowing_the_real_list_frees_only_passing_tests(project):
    def skipped():
        sections = as_the_harness_reads(project.read("f.jsonc"))
        general = [items for name, items in sections.items() if not name.startswith("current_failing_tests_")]
        regex = re.compile("(" + "|".join(item for items in general for item in items if isinstance(item, str)) + ")")
        return {name for name in outcomes if regex.search(name)}

    include(project, project.write("f.jsonc", (ORT / "filters.jsonc").read_bytes()))
    for run in "abc":
        project.unskip("ingest", "--complete", ORT / f"ort-1.26-{run}.xml.gz")
    results = project.json_lines("read", ORT / "ort-1.26-a.xml.gz")
    outcomes = {item["test"].split("::")[1]: item["outcome"] for item in results if "test" in item}
    before = skipped()
    project.unskip("prune", "--write", "--narrow")
    assert skipped() == {name for name in before if outcomes[name] != "pass"}
    assert not {"partial", "passing", "removable"} & set(project.verdicts())
