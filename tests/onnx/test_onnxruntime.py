"""`verify` on a real ONNX Runtime 1.26, from entries written for 1.22. ONNX_ENV is the environment's folder."""
import json
import os
import shutil
from pathlib import Path

import pytest
import yaml
from harness import ROOT

ENVIRONMENT = Path(os.environ["ONNX_ENV"])
PYTHON = str(ENVIRONMENT / "bin/python")
(CASES,) = ENVIRONMENT.resolve().glob("lib/python3.11/site-packages/onnx/backend/test/data/node")
REFERENCE = {"runner": "reference", "cases": str(CASES), "subject": "onnxruntime", "python": PYTHON, "device": "cpu"}
PYTEST = {"runner": "pytest", "command": [PYTHON, "-m", "pytest", "-q", "--tb=short", "test_node_cases.py"]}

FIXED = {"deform-conv", "lp-norm-22", "rms-rotary", "min-max-8-bit"}


@pytest.mark.parametrize("verify", [PYTEST, REFERENCE], ids=["pytest", "reference"])
def test_the_fixed_entries_are_proven_and_the_rest_kept(project, verify):
    example = yaml.safe_load((ROOT / "registry/onnxruntime-example.yaml").read_text())
    project.write("catalog.tsv", project.unskip("catalog", CASES).stdout)
    shutil.copy(ROOT / "demo/test_node_cases.py", project.path)
    project.registry(*example["entries"], facets={**example["facets"], "catalogs": ["catalog.tsv"]}, verify=verify)
    project.unskip("ingest", "--tag", "onnxruntime=1.22.2", ROOT / "demo/results/onnxruntime-1.22.xml.xz")
    assert "removable" not in project.verdicts()

    report = project.json("verify", "-j", "2")
    verdicts = {item["id"]: item["verdict"] for item in report["entries"]}
    assert {name for name, verdict in verdicts.items() if verdict == "removable"} == FIXED
    assert (verdicts["attention"], verdicts["opset-24"], verdicts["missing-kernels"]) == (
        "partial",
        "partial",
        "needed",
    )
    assert report["rounds"] == 3
    assert project.json("runs")["runs"][-1]["tags"]["onnxruntime"] == "1.26.0"


@pytest.mark.parametrize(
    "drivers", [{}, {"subject": "onnx.reference"}, {"reference": "onnx.reference"}], ids=["ort", "reference", "both"]
)
def test_the_shipped_drivers_take_sequences_optionals_and_strings(project, drivers):
    names = ["test_sequence_insert_at_back", "test_identity_opt", "test_optional_has_element_empty_optional_input"]
    names += ["test_string_concat", "test_split_to_sequence_1", "test_cast_FLOAT_to_FLOAT16"]
    project.registry(verify={**REFERENCE, **drivers})
    output = project.unskip("reference", "--tests", project.write("tests.txt", "\n".join(names))).stdout
    results = [line for line in map(json.loads, output.splitlines()) if "test" in line]
    assert [(line["test"], line["outcome"], line["message"]) for line in results] == [(n, "pass", None) for n in names]
