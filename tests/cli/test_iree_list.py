"""IREE's onnx_ops configs."""
import json

import pytest
from harness import case, junit

LIST = """{
  "config_name": "cpu",
  "iree_compile_flags": ["--a"],
  "iree_run_module_flags": [],
  "skip_compile_tests": [
    // hangs
    "onnx/node/test_a"
  ],
  "skip_run_tests": [
    "onnx/node/test_b"
  ],
  "expected_compile_failures": [
    "onnx/node/test_c",
    "onnx/node/test_d",
  ],
  "expected_run_failures": []
}
"""
FILE = "onnx_ops_cpu_O0.json"
CONFIG = ("--tag", "config=onnx_ops_cpu_O0")
COMPILER, RUNNER = "Error invoking iree-compile", "Error invoking iree-run-module"


def include(project, text=LIST, **options):
    listed = {"path": project.write(FILE, text), "format": "iree", **options}
    project.registry(policy={"min_passes": 1}, include=[listed])


def result(letter, *outcome):
    return case(f"suites.onnx_ops.onnx.node.test_{letter}.run_module_io_flags.txt.model.mlir::cpu", *outcome)


def test_entries(project):
    include(project, "\ufeff" + LIST.replace("\n", "\r\n"))
    assert [(item["line"], item["expect"], item["reason"]) for item in project.entries()] == [
        (7, "skip", "hangs"),
        (10, "skip", "skip_run_tests"),
        (13, "xfail", "expected_compile_failures"),
        (14, "xfail", "expected_compile_failures"),
    ]


def test_every_name_of_a_test(project):
    include(project)
    wanted = {
        "onnx/node/test_a": True,
        "onnx.node.test_a.run_module_io_flags.txt.model.mlir::cpu": True,
        "onnx_ops/onnx/node/test_a/run_module_io_flags.txt::model.mlir::cpu": True,
        "onnx/node/test_a_expanded": False,
        "onnx/simple/test_a": False,
        "onnx.node.test_a_2d.run_module_io_flags.txt.model.mlir::cpu": False,
    }
    answers = project.json_lines("match", *CONFIG, stdin="\n".join(wanted))
    assert dict(zip(wanted, (bool(answer["entries"]) for answer in answers))) == wanted


@pytest.mark.parametrize("options, config", [({}, "onnx_ops_cpu_O0"), ({"config": "mine"}, "mine")])
def test_the_config(project, options, config):
    include(project, **options)
    for name in ["onnx_ops_cpu_O0", "mine", "cpu"]:
        answer = project.json_lines("match", "--tag", f"config={name}", stdin="onnx/node/test_a")[0]
        assert bool(answer["entries"]) == (name == config)


def test_an_ordinary_run_says_nothing_about_skips(project):
    """The harness does not collect a test that it must not compile, and passes one that it must not run."""
    include(project)
    project.ingest([result("b"), result("c", "xpass"), result("d", "xfail")], "--complete", *CONFIG)
    assert project.verdicts() == ["untested", "untested", "removable", "needed"]
    project.ingest([result("b"), result("c"), result("d", "fail")], "--complete", "--lifted", *CONFIG)
    assert project.verdicts() == ["dead", "removable", "removable", "needed"]


def test_a_list_of_paths_finds_dead_entries(project):
    include(project)
    project.ingest("onnx/node/test_b\nonnx/node/test_c\n", "--list", "--complete", *CONFIG)
    assert project.verdicts() == ["dead", "untested", "untested", "dead"]


@pytest.mark.parametrize(
    "text, message",
    [
        ("[]", ":1: expected an object"),
        ('{"skip_run_tests": {}}', ":1: 'skip_run_tests' is not a list"),
        ('{"skip_run_tests": [\n3]}', ":2: an entry must be the path"),
    ],
)
def test_refusals(project, text, message):
    include(project, text)
    assert FILE + message in project.refusal("status")


def test_another_key_is_passed_over(project):
    include(project, '{"tests_and_expected_outcomes": {"default": "skip"}}')
    assert "not understood: the key 'tests_and_expected_outcomes'" in project.unskip("status").stderr


def test_init_finds_the_configs(project):
    (project.path / "unskip.yaml").unlink()
    for name in [f"onnx_ops/{FILE}", "onnx_ops/onnx_ops_gpu.json", "onnx_models/onnx_models_gpu.json"]:
        project.write(f"tests/external/{name}", LIST)
    project.unskip("init")
    assert len(project.entries()) == 8


def test_prune(project):
    include(project)
    project.ingest([result("a"), result("b", "fail"), result("c", "fail"), result("d")], "--lifted", *CONFIG)
    project.unskip("prune", "--write")
    gone = ['    // hangs\n    "onnx/node/test_a"\n', '    "onnx/node/test_d",\n']
    assert project.read(FILE) == LIST.replace(gone[0], "").replace(gone[1], "")


@pytest.mark.parametrize(
    "failure, lists", [(COMPILER, ["", "b", "a", ""]), (RUNNER, ["", "", "", "ab"]), ("boom", ["a", "b", "", ""])]
)
def test_demotion_follows_the_stage_that_failed(project, failure, lists):
    def config(*letters):
        keys = ["skip_compile_tests", "skip_run_tests", "expected_compile_failures", "expected_run_failures"]
        return {key: [f"onnx/node/test_{letter}" for letter in listed] for key, listed in zip(keys, letters)}

    include(project, json.dumps(config("a", "b", "", ""), indent=2))
    project.ingest([result("a", "fail", failure), result("b", "fail", failure)], "--lifted", *CONFIG)
    project.unskip("prune", "--write", "--demote", code=(0, 1))
    assert json.loads(project.read(FILE)) == config(*lists)


def test_accept(project):
    include(project)
    project.write("r.xml", junit([result("c", "xpass"), result("d", "xfail")]))
    project.unskip("prune", "--write", *CONFIG, "--accept", "r.xml")
    assert project.read(FILE) == LIST.replace('    "onnx/node/test_c",\n', "")


def test_a_test_in_two_lists_is_not_demoted(project):
    include(project, LIST.replace("test_b", "test_a"))
    project.ingest([result("a", "fail", RUNNER)], "--lifted", *CONFIG)
    done = project.unskip("prune", "--write", "--demote", code=(0, 1))
    assert "is also in" in done.stdout + done.stderr and project.read(FILE) == LIST.replace("test_b", "test_a")


def test_import_keeps_the_verdicts(project):
    include(project)
    project.ingest([result("b"), result("c", "xpass"), result("d", "xfail")], "--complete", *CONFIG)
    verdicts = project.verdicts()
    project.write("unskip.yaml", project.unskip("import", "iree", FILE).stdout + "policy: {min_passes: 1}\n")
    assert project.verdicts() == verdicts
