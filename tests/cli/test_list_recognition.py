"""The well-known lists that `init` and `sweep` find unasked, and the files that only look like them."""
import pytest
import yaml
from suites import drop_registry

BACKEND = """import unittest
import onnx.backend.test
runner = onnx.backend.test.BackendTest(backend, __name__)
runner.exclude("test_abs")
globals().update(runner.test_cases)
if __name__ == "__main__":
    unittest.main()
"""
SCRIPT = """import unittest
import onnx.backend.test
def make():
    runner = onnx.backend.test.BackendTest(backend, __name__)
    runner.exclude("test_abs")
    globals().update(runner.test_cases)
if __name__ == "__main__":
    make()
    unittest.main()
"""
MARKED = "import pytest\n@pytest.mark.skip\ndef test_a(): assert 1\n"
LISTS = {
    "chromium": ("cts/expectations.txt", "# results: [ Failure Skip ]\nsuite:a [ Failure ]\n"),
    "cudf": ("scripts/conftest-patch.py", 'NODEIDS_THAT_FAIL = {"tests/test_a.py::test_a"}\n'),
    "cuml": ("upstream/xfail-list.yaml", '- reason: slow\n  tests:\n  - "pkg.tests.test_a::test_a"\n'),
    "keras": ("backend/excluded_concrete_tests.txt", "ATest::test_a\n"),
    "mesa": (".gitlab-ci/all-skips.txt", "dEQP-VK.wsi.*\n"),
    "migraphx": ("py/onnx_backend_test.py", SCRIPT.replace("onnx.backend.test.Back", "MIGraphXBack")),
    "onnx-backend": ("tools/deep/conformance.py", BACKEND),
    "openvino": ("cpu/skip_tests_config.cpp", 'std::vector<std::string> retVector{R"(.*Conv.*)"};\n'),
    "tensorrt-llm": ("test_lists/waives.txt", "test_a.py::test_a SKIP (slow)\n"),
    "torch-xpu-ops": ("xpu/skip_list_common.py", 'skip_dict = {"test_a.py": ("test_a",)}\n'),
    "tvm": ("onnx/test_forward.py", 'unsupported_onnx_tests = ["test_abs"]\n'),
}


def init(project, files, *arguments):
    drop_registry(project)
    for name, text in files.items():
        project.write(name, text)
    done = project.unskip("init", *arguments)
    return yaml.safe_load(project.read("unskip.yaml")), done


@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff", "\r\n")])
def test_each_preset_is_found(project, start, line_end):
    files = {path: start + text.replace("\n", line_end) for path, text in LISTS.values()}
    registry, done = init(project, {**files, "test/dynamo_expected_failures/TestA.test_a": ""})
    found = {include["format"]: include["path"] for include in registry["include"]}
    expected = {name: path for name, (path, _) in LISTS.items()}
    assert found == {**expected, "pytorch-dynamo": "test/dynamo_expected_failures"}
    assert done.stderr == ""
    assert len(project.entries()) == len(found)


def test_mesas_lists_are_included_by_folder(project):
    files = {
        "src/amd/ci/radv-skips.txt": "dEQP-VK.a.*\n",
        "src/amd/ci/radeonsi-skips.txt": "glx@b\n",
        "src/amd/ci/vaapi-skips.txt": "h264.*\n",
        "src/amd/ci/radv-flakes.txt": "dEQP-VK.c\n",
    }
    registry, _ = init(project, files)
    assert [include["path"] for include in registry["include"]] == ["src/amd/ci/*-flakes.txt", "src/amd/ci/*-skips.txt"]
    assert sorted(item["file"] for item in project.entries()) == sorted(files)


@pytest.mark.parametrize(
    "path, text",
    [
        ("ci/gpu-skips.txt", "tests/test_a.py::test_a[1]\n"),
        ("xfail-list.yaml", "- tests:\n  - tests/test_a.py::test_a\n"),
        ("tests/test_auth.py", "class AuthBackendTest:\n    users = User.objects.exclude('root')\n"),
        ("tests/test_backend.py", "import onnx.backend.test\n# backend_test.exclude('test_abs')\n"),
        ("dynamo_expected_failures", "TestA.test_a\n"),
        ("excluded_concrete_tests.txt/a", ""),
    ],
)
def test_another_projects_file_of_that_name_is_not_taken(project, path, text):
    assert init(project, {path: text})[0]["include"] is None


@pytest.mark.parametrize(
    "path, text, why",
    [
        ("test_lists/waives.txt", "test_a waived\ntest_b waived\n", "most of it is not understood"),
        ("skip_tests_config.cpp", 'std::vector<std::string> other{"a"};\n', "has no variable"),
        ("test_backend.py", BACKEND + "(", "test_backend.py:"),
        ("third_party/onnx/test_backend.py", BACKEND, "part of another project"),
    ],
)
def test_a_doubtful_list_is_left_out_aloud(project, path, text, why):
    registry, done = init(project, {path: text})
    assert registry["include"] is None
    assert f"{path} looks like a list" in done.stderr and why in done.stderr
    drop_registry(project)
    assert why in project.refusal("sweep")


def test_a_list_that_was_left_out_can_be_named(project):
    path = "third_party/onnx/test_backend.py"
    registry, done = init(project, {path: BACKEND}, path)
    assert registry["include"] == [{"path": path, "format": "onnx-backend"}]
    assert done.stderr == ""


@pytest.mark.parametrize(
    "files, runner, words",
    [
        ({"a/check.py": BACKEND, "pytest.ini": ""}, "pytest", ["-m", "pytest", "a/check.py"]),
        ({"a.py": BACKEND, "b.py": BACKEND}, "pytest", ["-m", "pytest", "a.py", "b.py"]),
        ({"test_a.py": SCRIPT}, "unittest", ["test_a.py"]),
        ({"test_a.py": BACKEND, "test_b.py": MARKED}, "pytest", ["-m", "pytest"]),
        ({"check.py": BACKEND, "test_b.py": MARKED}, "pytest", ["-m", "pytest", "check.py"]),
    ],
)
def test_the_runner_of_an_onnx_backend(project, files, runner, words):
    registry, _ = init(project, files)
    assert (registry["verify"]["runner"], registry["verify"]["command"][1:]) == (runner, words)
    assert registry["facets"]["presets"] == ["onnx-backend"]
