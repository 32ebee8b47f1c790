"""The runner that `init` finds."""
import json
import os
import sys

import pytest
import yaml

ONNXSCRIPT = "tests/torch_lib/ops_test_data.py"
EXPORTER = "test/onnx/test_pytorch_onnx_onnxruntime.py"
IREE = "tests/external/onnx_ops"
IREE_HARNESS = """
def pytest_addoption(parser):
    parser.addoption("--config-files", nargs="*")

def pytest_sessionstart(session):
    with open("read.log", "a") as log:
        print(*session.config.getoption("config_files"), file=log)
"""


def built(folder):
    return [f"{folder}/CMakeCache.txt", f"{folder}/CTestTestfile.cmake", f"{folder}/sub/CTestTestfile.cmake"]


def programs(project, folder, *names):
    for name in names:
        (project.path / project.write(f"{folder}/{name}", "")).chmod(0o755)
    return str(project.path / folder)


def init(project, files):
    (project.path / "unskip.yaml").unlink()
    for name in files:
        project.write(name, files[name] if isinstance(files, dict) else "")
    output = project.unskip("init").stdout
    return yaml.safe_load(project.read("unskip.yaml")).get("verify"), output


@pytest.mark.parametrize(
    "files, command",
    [
        (["pytest.ini"], "python3 -m pytest"),
        (["src/deep/down/test_a.py"], "python3 -m pytest"),
        (["pkg/a_test.py"], "python3 -m pytest"),
        ({"pyproject.toml": "\ufeff[tool.pytest.ini_options]\r\n"}, "python3 -m pytest"),
        ({"setup.cfg": "[flake8]\n[tool:pytest]"}, "python3 -m pytest"),
        ({"tox.ini": "[pytest]\n"}, "python3 -m pytest"),
        ({"pyproject.toml": "# [tool.pytest]\n", "setup.cfg": "[flake8]\n", "tox.ini": "[tox]\n"}, None),
        (["a_test.go"], None),
        (["env/pyvenv.cfg", "env/test_a.py", "vendor/.git", "vendor/conftest.py", ".tox/test_a.py"], None),
        (["test/lit.cfg.py", "test/python/basic_test.py"], None),
        (built("build"), "ctest --test-dir build"),
        (built("build/debug") + built("build/release"), "ctest --test-dir build/debug"),
        (built("on") + ["tools/smoke_test.py"], "ctest --test-dir on"),
        (built("."), "ctest --test-dir ."),
        (built("build") + ["pytest.ini"], "python3 -m pytest"),
        (["build/CMakeCache.txt"], None),
        ([ONNXSCRIPT, "tests/torch_lib/ops_test.py", "pytest.ini"], "python3 -m pytest tests/torch_lib/ops_test.py"),
        ([ONNXSCRIPT, "pytest.ini"], "python3 -m pytest"),
        ([EXPORTER], f"python3 -m pytest {EXPORTER}"),
        ([f"-x/{EXPORTER}"], f"python3 -m pytest ./-x/{EXPORTER}"),
    ],
)
def test_the_command(project, monkeypatch, files, command):
    monkeypatch.setenv("PATH", programs(project, ".bin", "python3"))
    verify, output = init(project, files)
    if command:
        assert verify == {"runner": "ctest" if "ctest" in command else "pytest", "command": command.split()}
        assert f"will run `{command}`" in output
    else:
        assert verify is None


def test_an_odd_path_stays_one_word(project):
    verify, _ = init(project, [f"a, #b: [c]/{EXPORTER}"])
    assert verify["command"][3:] == [f"a, #b: [c]/{EXPORTER}"]
    project.unskip("verify", "--dry-run")


@pytest.mark.parametrize(
    "first, marker, python",
    [
        (["python", "python3"], "pyvenv.cfg", "python"),
        (["python", "python3"], "conda-meta/history", "python"),
        (["python", "python3"], "README", "python3"),
        (["python"], "README", "python"),
        ([], "pyvenv.cfg", "python3"),
    ],
)
def test_the_active_python(project, monkeypatch, first, marker, python):
    project.write(f".env/{marker}", "")
    monkeypatch.setenv("PATH", f"{programs(project, '.env/bin', *first)}:{programs(project, '.bin', 'python3')}")
    assert init(project, ["pytest.ini"])[0]["command"][0] == python


@pytest.mark.parametrize(
    "files, why",
    [
        (["e2e_testing/xfail_sets.py", "e2e_testing/main.py"], "e2e_testing/main.py makes its tests only"),
        ([f"{IREE}/onnx_ops_cpu.json"], "iree-test-suites, which is not cloned"),
    ],
)
def test_a_harness_that_pytest_cannot_run_is_named(project, files, why):
    verify, output = init(project, [*files, "pytest.ini"])
    assert verify is None and why in output


@pytest.mark.parametrize("folder, suite", [(IREE, "iree-test-suites/onnx_ops"), ("onnx_ops/configs", "onnx_ops")])
def test_iree_runs_with_the_list_of_its_config(project, monkeypatch, folder, suite):
    monkeypatch.setenv("PATH", f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}")
    config = json.dumps({"config_name": "any", "expected_run_failures": ["onnx/node/generated/test_abs"]})
    files = {f"{folder}/onnx_ops_{name}.json": config for name in ("cpu", "gpu")}
    init(project, {**files, f"{suite}/conftest.py": IREE_HARNESS, f"{suite}/test_a.py": "def test_a(): pass\n"})
    assert "onnx_ops_cpu, onnx_ops_gpu" in project.refusal("verify")
    project.unskip("verify", "--tag", "config=onnx_ops_gpu")
    assert set(project.read("read.log").split()) == {f"{folder}/onnx_ops_gpu.json"}
