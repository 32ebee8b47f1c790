"""`sweep` on an ONNX backend's tests that use `exclude`, on a real ONNX Runtime 1.26."""
import os
import re
import subprocess
from pathlib import Path

from suites import commit_all, drop_registry, edited_lines

PROGRAMS = Path(os.environ["ONNX_ENV"]) / "bin"
FILE = "checks/conformance.py"

SOURCE = """import onnx.backend.test, onnxruntime.backend

backend_test = onnx.backend.test.BackendTest(onnxruntime.backend, __name__)
backend_test.include("^test_(abs|adagrad|add_uint8|mul_uint8|max_int)")
backend_test.exclude("test_adagrad_cpu")
backend_test.exclude("test_add_uint8_cpu")
backend_test.exclude("test_max_int")
backend_test.exclude("test_neg_cpu")
backend_test.xfail("test_mul_uint8_cpu")

Test = backend_test.test_cases["OnnxBackendNodeModelTest"]
for name in dir(Test):
    if name.startswith("test_") and name[5:].rpartition("_")[0] not in {cases}:
        delattr(Test, name)
""".format(
    cases=["abs", "adagrad", "add_uint8", "mul_uint8", "max_int8", "max_int16", "neg"]
)


def run_tests(project):
    command = [PROGRAMS / "python", "-m", "pytest", "-v", "-p", "no:cacheprovider", FILE]
    done = subprocess.run(command, cwd=project.path, capture_output=True, text=True)
    outcomes = re.findall(r"::test_(\w+) ([A-Z]+) ", done.stdout)
    return {name: outcome for name, outcome in outcomes if outcome != "SKIPPED"}


def test_excludes_are_swept_without_any_set_up(project, monkeypatch):
    monkeypatch.setenv("PATH", f"{PROGRAMS}:{os.environ['PATH']}")
    drop_registry(project)
    project.write(FILE, SOURCE)
    project.write(".gitignore", "__pycache__\n")
    commit_all(project)

    answer = project.json("sweep", "--write")
    assert edited_lines(answer) == [("remove", 6), ("narrow", 7), ("remove", 9)]
    assert project.git("status", "--short").split() == ["M", FILE]
    assert run_tests(project) == dict.fromkeys(["abs_cpu", "add_uint8_cpu", "max_int8_cpu", "mul_uint8_cpu"], "PASSED")
    # Nothing is known of CUDA's twin, so it stays excluded.
    narrowed = re.findall(r'exclude\(r?"(.*)"\)', project.read(FILE))[1]
    assert re.search(narrowed, "test_max_int8_cuda") and re.search(narrowed, "test_max_int16_cpu")
