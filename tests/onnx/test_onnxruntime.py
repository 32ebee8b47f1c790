"""`verify` on a real ONNX Runtime 1.26, from entries written for 1.22. ONNX_ENV is the environment's folder."""
import json
import os
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest
import yaml
from harness import ROOT, entry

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
    settings = {"facets": {**example["facets"], "catalogs": ["catalog.tsv"]}, "verify": verify}
    project.registry(*example["entries"], **settings)
    project.unskip("ingest", "--tag", "onnxruntime=1.22.2", ROOT / "demo/results/onnxruntime-1.22.xml.xz")
    assert "removable" not in project.verdicts()

    report = project.json("verify", "-j", "2")
    # They still fail on 1.22, which CI may go on using.
    assert {item["verdict"] for item in report["entries"] if item["id"] in FIXED} == {"partial"}

    project.registry(*example["entries"], **settings, policy={"supported": {"onnxruntime": ">=1.26"}})
    verdicts = {item["id"]: item["verdict"] for item in project.entries()}
    assert {name for name, verdict in verdicts.items() if verdict == "removable"} == FIXED
    assert (verdicts["attention"], verdicts["opset-24"], verdicts["missing-kernels"]) == (
        "partial",
        "partial",
        "needed",
    )
    assert report["rounds"] == 3
    assert project.json("runs")["runs"][-1]["tags"]["onnxruntime"] == "1.26.0"


def outcomes(project, names):
    done = project.unskip("reference", "--tests", project.write("tests.txt", "\n".join(names)))
    return {line["test"]: line for line in map(json.loads, done.stdout.splitlines()) if "test" in line}


@pytest.mark.parametrize("subject", ["onnxruntime", "onnx.reference"])
def test_the_shipped_drivers_take_the_types_that_numpy_lacks(project, subject):
    types = "BFLOAT16 FLOAT8E4M3FN FLOAT8E4M3FNUZ FLOAT8E5M2 FLOAT8E5M2FNUZ INT4 UINT4 INT2 UINT2".split()
    names = [f"test_cast_{pair}" for name in types for pair in (f"FLOAT_to_{name}", f"{name}_to_FLOAT")]
    names += ["test_quantizelinear_int4", "test_dequantizelinear_e4m3fn_zero_point"]
    project.registry(verify={**REFERENCE, "subject": subject})
    assert {name: line["outcome"] for name, line in outcomes(project, names).items()} == dict.fromkeys(names, "pass")


def test_a_type_that_the_runtime_lacks_fails_in_its_own_words(project):
    project.registry(verify=REFERENCE)
    (line,) = outcomes(project, ["test_cast_FLOAT_to_FLOAT4E2M1"]).values()
    assert line["outcome"] == "fail" and "Could not find an implementation for Cast" in line["message"]


@pytest.mark.parametrize(
    "source, target, words",
    [
        ("test_cast_no_saturate_FLOAT_to_FLOAT8E5M2/test_data_set_0/output_0.pb", "output_0.pb", "elements differ"),
        ("test_cast_FLOAT_to_FLOAT8E5M2FNUZ/test_data_set_0/output_0.pb", "output_0.pb", "the dtype is float8e5m2,"),
        ("test_abs/test_data_set_0/input_0.pb", "input_1.pb", "the model has no input for input_1.pb"),
    ],
)
def test_a_case_with_a_file_of_another_fails(project, source, target, words):
    shutil.copytree(CASES / "test_cast_FLOAT_to_FLOAT8E5M2", project.path / "cases/mixed")
    shutil.copy(CASES / source, project.path / "cases/mixed/test_data_set_0" / target)
    project.registry(verify={**REFERENCE, "cases": "cases"})
    line = outcomes(project, ["mixed"])["mixed"]
    assert line["outcome"] == "fail" and words in line["message"]


def test_an_optional_tensor_can_be_an_output(project):
    script = textwrap.dedent(
        """
        import numpy, onnx.parser
        text = '<ir_version: 8, opset_import: ["": 18]> g (float[2] x) => (optional(float[2]) y) {y = Optional(x)}'
        onnx.save(onnx.parser.parse_model(text), "model.onnx")
        numpy.save("test_data_set_0/input_0.npy", numpy.float32([1, 2]))
        onnx.save_tensor(onnx.numpy_helper.from_optional(numpy.float32([1, 2])), "test_data_set_0/output_0.pb")
    """
    )
    (project.path / "cases/wraps/test_data_set_0").mkdir(parents=True)
    subprocess.run([PYTHON, "-c", script], cwd=project.path / "cases/wraps", check=True)
    project.registry(verify={**REFERENCE, "cases": "cases"})
    assert outcomes(project, ["wraps"])["wraps"]["outcome"] == "pass"


def test_a_runtime_that_crashes_on_exit_has_not_passed(project):
    project.write("site/sitecustomize.py", "import atexit, os\natexit.register(os._exit, 23)")
    verify = {**REFERENCE, "env": {"PYTHONPATH": str(project.path / "site")}}
    project.registry(entry("skip", {"name": "test_abs_cpu"}), verify=verify)
    done = project.unskip("reference", "--lifted", "--tests", project.write("tests.txt", "test_abs"), code=2)
    assert "after its last case, the driver for onnxruntime crashed with exit status 23" in done.stderr
    assert [kind for kind, _ in project.findings(done.stdout)] == ["broken-run"]
    project.unskip("verify", code=(0, 1, 2))
    assert project.verdicts() in (["needed"], ["untested"])


def test_the_driver_records_what_the_plugin_does(project):
    project.registry(verify=REFERENCE)
    project.ingest({"test_abs_cpu": "pass"}, "--tag=python=3.9")
    done = project.unskip("reference", "--tests", project.write("tests.txt", "test_abs"))
    header = json.loads(done.stdout.splitlines()[0])
    assert header["tags"] == {"config": "default", "python": "3.11", "onnx": "1.21.0", "onnxruntime": "1.26.0"}
    script = "from pytest_unskip.packages import packages_digest; print(packages_digest())"
    digest = subprocess.check_output([PYTHON, "-B", "-c", script], cwd=ROOT / "src/adapters", text=True)
    assert header["packages"] == digest.strip()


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
