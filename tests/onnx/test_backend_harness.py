"""`sweep` on a harness that is laid out like ONNX Runtime's, on a real ONNX Runtime 1.26."""
import os
import subprocess
from pathlib import Path

from suites import commit_all, drop_registry, edited_lines

PYTHON = str(Path(os.environ["ONNX_ENV"]) / "bin/python")
SCRIPT = "test/python/onnx_backend_test_series.py"
FILTERS = "test/testdata/onnx_backend_test_series_filters.jsonc"
CASES = ["abs", "add_uint8", "max_int8", "max_int16", "adagrad"]
COMMAND = [PYTHON, SCRIPT, "OnnxBackendNodeModelTest"]

HARNESS = rf"""
import json, pathlib, re, unittest
import onnx.backend.test, onnxruntime.backend

if __name__ == "__main__":
    filters = json.loads(re.sub("//.*", "", pathlib.Path("{FILTERS}").read_text()))
    runner = onnx.backend.test.BackendTest(onnxruntime.backend, __name__)
    runner.exclude("|".join(filters["current_failing_tests"]))
    OnnxBackendNodeModelTest = runner.test_cases["OnnxBackendNodeModelTest"]
    for name in dir(OnnxBackendNodeModelTest):
        if name.startswith("test_") and name[5:].rpartition("_")[0] not in {CASES}:
            delattr(OnnxBackendNodeModelTest, name)
    unittest.main()
"""
LIST = """{
    "current_failing_tests": [
        "^test_adagrad_cpu",  // a training op
        "^test_max_int",  // no kernels for small integers
        "^test_add_uint8_cpu"  // new in opset 14
    ]
}
"""


def run_harness(project):
    done = subprocess.run(COMMAND, cwd=project.path, capture_output=True, text=True)
    return done.stderr.splitlines()[-1]


def test_the_list_of_a_unittest_script_is_swept_without_a_registry(project):
    drop_registry(project)
    project.write(SCRIPT, HARNESS)
    project.write(FILTERS, LIST)
    commit_all(project)
    assert run_harness(project) == "OK (skipped=9)"

    answer = project.json("sweep", "--write", "--", *COMMAND)
    assert edited_lines(answer) == [("narrow", 4), ("remove", 5)]
    assert answer["tried"] == {"freed": 2, "neighbours": 1, "failing_before": 0}
    assert project.git("status", "--short").split() == ["M", FILTERS]
    # Two of the CPU's tests still fail, and none of CUDA's can run here.
    assert run_harness(project) == "OK (skipped=7)"
