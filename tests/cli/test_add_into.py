"""`add --into` and `add_into`: choosing the file, and what each format writes."""
import shutil
import subprocess
import sys

import pytest
import yaml
from harness import SHARED, json_lines, junit, needs_shared

COMPILER, RUNNER = "Error invoking iree-compile", "Error invoking iree-run-module"


def include(project, name, text, format, **options):
    project.registry(include=[{"path": project.write(name, text), "format": format, **options}], add_into=name)


def results(project, outcomes):
    """An outcome is a word, or the keys of a result. `crash` takes the runner down."""
    words = {"crash": {"outcome": "error", "crashed": True}}
    lines = [
        {"test": test, **(given if isinstance(given, dict) else words.get(given, {"outcome": given}))}
        for test, given in outcomes.items()
    ]
    return project.write("results.jsonl", json_lines(*lines))


def add(project, outcomes, *flags):
    """Gives the refusals by test. The gate must be red for just those."""
    file = results(project, outcomes)
    left = project.json("add", "--write", "--reason", "why", *flags, file)["left"]
    findings = project.json("check", *flags, file, code=(0, 1))["findings"]
    assert sorted(item["test"] for item in findings) == sorted(item["id"] for item in left)
    return {item["id"]: item["why"] for item in left}


def test_the_flag_wins_over_the_key_and_the_registry_is_the_default(project):
    lists = [{"path": project.write(name, ""), "format": "lines"} for name in ("a.txt", "sub/b.txt")]
    project.registry(include=lists)
    add(project, {"one": "fail"})
    assert "one" in project.read("unskip.yaml")
    project.registry(include=lists, add_into="a.txt")
    file = "../" + results(project, {"two": "fail", "three": "fail", "four": "fail"})
    for flags in (["name=two"], ["name=three", "--into", "b.txt"], ["name=four", "--into", "../unskip.yaml"]):
        project.unskip("-C", "sub", "add", "--write", "--reason", "why", file, "--where", *flags)
    assert (project.read("a.txt"), project.read("sub/b.txt")) == ("# why\ntwo\n", "# why\nthree\n")
    assert [item["match"] for item in yaml.safe_load(project.read("unskip.yaml"))["entries"]] == [{"test": "four"}]


def test_a_list_behind_a_link_and_the_ids_that_are_shown(project):
    include(project, "a.txt", "old\n", "lines")
    (project.path / "link").symlink_to("a.txt")
    file = results(project, {"new": "fail"})
    flags = ["--into", "link", "--reason", "why", "--issue", "https://example.org/1", "--owner", "Ann", file]
    assert "+new\n" in project.unskip("add", *flags).stdout and project.read("a.txt") == "old\n"
    (made,) = project.json("add", "--write", *flags)["edits"]
    assert made["reason"] == "why (https://example.org/1) (owner: Ann)"
    assert [(item["id"], item["line"]) for item in project.entries()][1:] == [(made["id"], made["line"])]


@pytest.mark.parametrize(
    "more, flags, message",
    [
        ("", ["--into", "other.txt"], "unskip.yaml:3: bad --into: the registry does not include 'other.txt'; name it"),
        ("", ["--into", "skip.txt"], "did you mean 'skips.txt'?"),
        ("add_into: other.txt", [], "unskip.yaml:4: bad 'add_into': the registry does not include 'other.txt'"),
        ("add_into: [skips.txt]", [], "unskip.yaml:4: 'add_into'"),
        ("  - more.yaml", [], "more.yaml:1: 'add_into' belongs in the main registry"),
    ],
)
def test_a_file_that_is_not_included(project, more, flags, message):
    project.write("unskip.yaml", f"version: 1\ninclude:\n  - {{path: skips.txt, format: lines}}\n{more}\n")
    project.write("more.yaml", "add_into: skips.txt\n")
    project.write("skips.txt", "")
    project.write("other.txt", "")
    assert message in project.refusal("add", "--write", "--reason", "why", *flags, results(project, {"a": "fail"}))
    assert project.read("skips.txt") == project.read("other.txt") == ""


OLD = "{expect: skip, match: {name: old}, reason: r}"


@pytest.mark.parametrize(
    "text",
    ["", "\ufeff", "# none yet", "[]\n", "{}\n", "entries:\n", "facets: {ops: [a]}\n", f"[{OLD}]", f"  - {OLD}\r\n"]
    + [f"entries:\n- {OLD}", "- expect: skip\n  match: {name: old}\n  reason: |\n    long\n\n# end\n"],
)
def test_an_included_yaml_file(project, text):
    project.registry(include=[project.write("more.yaml", text)], add_into="more.yaml")
    main = project.read("unskip.yaml")
    assert add(project, {"a": {"outcome": "fail", "message": "no kernel"}, "b": "pass"}) == {}
    assert project.read("unskip.yaml") == main
    loaded = yaml.safe_load(project.read("more.yaml"))
    entries = loaded if isinstance(loaded, list) else loaded["entries"]
    assert len(entries) == 1 + ("old" in text) and entries[-1]["fails_with"] == "no kernel"


FILTERS_NAME, OVERRIDES_NAME = (f"onnx_backend_test_series_{kind}.jsonc" for kind in ("filters", "overrides"))


@pytest.mark.parametrize(
    "files, wanted",
    [
        ([], None),
        ([f"a b/{FILTERS_NAME}"], f"a b/{FILTERS_NAME}"),
        ([FILTERS_NAME, OVERRIDES_NAME], FILTERS_NAME),
        ([OVERRIDES_NAME], None),
        ([FILTERS_NAME, "onnx_ops_cpu.json"], None),
    ],
)
def test_init_sets_the_key_for_a_sole_list(project, files, wanted):
    (project.path / "unskip.yaml").unlink()
    for name in files:
        project.write(name, "{}")
    assert ("add_into" in project.unskip("init").stdout) == bool(wanted)
    assert yaml.safe_load(project.read("unskip.yaml")).get("add_into") == wanted
    project.unskip("status")


@pytest.mark.parametrize(
    "old, test, line",
    [
        ("x/test_a.py::test_old", "x.test_a.K::test_new[1 #2]", "x/test_a.py::K::test_new[1 #2]"),
        ("x/test_a.py::test_old", "on.disk::test_new", "on/disk.py::test_new"),
        ("Suite.Old", "Suite::New", "Suite.New"),
        ("s::old", "s::new", "s::new"),
        ("test_old", "s::test_new", "test_new"),
        ("dEQP-VK.a.old,Crash\ndEQP-VK.a.flaky,Flake", "dEQP-VK.a.new", "dEQP-VK.a.new,Fail"),
        ("old,Skip", "new", "new,Skip"),
        ("# none yet\n", "on.disk.K::test_new", "on/disk.py::K::test_new"),
    ],
)
def test_a_line_is_spelt_like_the_others(project, old, test, line):
    project.write("on/disk.py", "")
    include(project, "lists/skips.txt", old + "\n", "lines")
    project.unskip("add", "--write", "--reason", "why", project.write("r.xml", junit({test: "fail"})))
    assert project.read("lists/skips.txt") == f"{old}\n# why\n{line}\n"


def test_a_last_comment_stays_apart(project):
    include(project, "skips.txt", "old\n# the end", "lines")
    add(project, {"new": "fail"})
    assert project.read("skips.txt") == "old\n# the end\n\n# why\nnew"


def test_what_a_line_cannot_say_is_left_out(project):
    include(project, "xfails.txt", "old\n", "lines", expect="xfail")
    failing = ["a::fine", "a::twin", "a::star*", "a::two\nlines", "a::x #1", "a::x,Pass", "a::stem"]
    outcomes = {**dict.fromkeys(failing, "fail"), "b::twin": "pass", "a::stem[1]": "skip", "a::dies": "crash"}
    left = add(project, outcomes)
    assert project.read("xfails.txt") == "old\n# why\nfine\n"
    assert "would also mask b::twin; add it to the registry with --into unskip.yaml" in left["a::twin"]
    assert "would also mask a::stem[1]" in left["a::stem"] and "takes its runner down" in left["a::dies"]
    assert "xfails.txt: cannot add a::star*: a line" in project.unskip("add", "--reason", "x", "results.jsonl").stderr


def test_a_node_id_is_not_guessed(project):
    include(project, "skips.txt", "a.py::test_old\n", "lines")
    assert "file is not found" in add(project, {"b.c::test_new": "fail"})["b.c::test_new"]


def test_a_failure_that_was_not_chosen_is_not_masked(project):
    include(project, "skips.txt", "old\n", "lines")
    file = results(project, {"a::twin": "fail", "b::twin": "fail"})
    assert "would also mask b::twin" in project.unskip("add", "--reason", "x", "--where", "suite=a", file).stderr


@pytest.mark.parametrize("here, there", [("config=cpu", "config=cuda"), ("os=linux", "os=windows")])
def test_a_test_that_passes_elsewhere_is_left_out(project, here, there):
    include(project, "skips.txt", "", "lines")
    project.ingest({"a": "pass", "b": "pass", "c": "pass"}, "--tag", here)
    project.ingest({"a": "pass", "b": "pass"}, "--tag", there)
    project.ingest({"b": "fail"}, "--tag", there)
    left = add(project, {"a": "fail", "b": "fail", "c": "fail"}, "--tag", here)
    assert list(left) == ["a"] and there.removeprefix("config=") in left["a"]


def test_a_list_and_the_config_of_the_run(project):
    file = results(project, {"a": "fail"})
    include(project, "skips.txt", "", "lines", config="cuda")
    message = project.refusal("add", "--reason", "why", "--tag", "config=cpu", file)
    assert "skips.txt: this list is for config cuda, but the run is of config cpu" in message
    assert "every config" not in project.unskip("add", "--reason", "why", "--tag", "config=cuda", file).stderr
    include(project, "skips.txt", "", "lines")
    assert "every config, not only in cpu" in project.unskip("add", "--reason", "x", "--tag", "config=cpu", file).stderr


FILTERS = """{
    "current_failing_tests": [
        "^test_old" // slow
    ],
    "current_failing_tests_DNNL": []
}
"""


def test_onnxruntime_sections(project):
    include(project, "f.jsonc", FILTERS, "onnxruntime")
    add(project, {"T::test_a_cpu": "fail", "T::test_a_cpu_2": "pass", "T::test_b.c///d": "crash"})
    add(project, {"T::test_e_cpu": "fail"}, "--tag", "config=dnnl")
    general = '", // slow\n        // why\n        "^test_a_cpu$",\n        "^test_b\\\\.c\\/\\/\\/d$"'
    own = '[\n        // why\n        "^test_e_cpu$"\n    ]'
    assert project.read("f.jsonc") == FILTERS.replace('" // slow', general).replace("[]", own)


@pytest.mark.parametrize(
    "text, message",
    [
        ('{"atol_overrides": {}}', "only tolerances"),
        ('{"unsupported_usages": []}', "no section 'current_failing_tests'"),
    ],
)
def test_an_onnxruntime_file_without_a_place(project, text, message):
    include(project, "f.jsonc", text, "onnxruntime")
    said = project.refusal("add", "--reason", "why", results(project, {"a": "fail"}))
    assert "f.jsonc:1: " in said and message in said


@needs_shared
def test_the_real_onnxruntime_list(project):
    shutil.copyfile(SHARED / "ort/filters.jsonc", project.path / "f.jsonc")
    project.registry(include=[{"path": "f.jsonc", "format": "onnxruntime"}])
    run = SHARED / "ort/ort-1.22.xml.gz"
    failures = project.json("check", run, code=1)["findings"]
    assert len(project.json("add", "--into", "f.jsonc", "--write", "--reason", "why", run)["edits"]) == len(failures)
    project.unskip("check", run)


IREE = """{
  "skip_compile_tests": [],
  "expected_compile_failures": [
    "node/test_old",
  ],
  "expected_run_failures": ["node/test_older"]
}
"""


def iree_test(folder):
    return f"{folder}.run_module_io_flags.txt.model.mlir::cpu"


def test_iree_stages_and_folders(project):
    include(project, "cpu.json", IREE, "iree")
    recorded = {"facets": {"relative_test_directory_name": "more/test_c"}}
    left = add(
        project,
        {
            iree_test("suites.onnx_ops.more.test_a"): {"outcome": "fail", "message": COMPILER},
            iree_test("any.root.node.test_b"): {"outcome": "fail", "text": RUNNER},
            iree_test("root.more.test_c"): {"outcome": "fail", "message": RUNNER, **recorded},
            "node/test_d": "crash",
            "node/test_no_stage": "fail",
            "node/test_no_list": {"outcome": "error", "crashed": True, "message": RUNNER},
            iree_test("strange.test_e"): {"outcome": "fail", "message": RUNNER},
        },
        "--tag",
        "config=cpu",
    )
    assert project.read("cpu.json") == (
        IREE.replace("[]", '[\n    // why\n    "node/test_d"\n  ]')
        .replace('old",', 'old",\n    // why\n    "more/test_a",')
        .replace('older"', 'older",\n    // why\n    "node/test_b",\n    "more/test_c"\n  ')
    )
    assert "iree-compile or" in left["node/test_no_stage"] and "no 'skip_run_tests'" in left["node/test_no_list"]
    assert "its folder" in left[iree_test("strange.test_e")]


SETS = """A_XFAIL_SET = {
    'Old',
}
A_CRASHING_SET = set()
B_XFAIL_SET = A_XFAIL_SET | {'Own'}
SHARED = {'Both'}
C_PASS_SET = SHARED | {
    'Gone',
    'Stays',
}
D_PASS_SET = SHARED
"""


@pytest.mark.parametrize(
    "config, outcomes, wanted",
    [
        ("a", {"New": "fail"}, SETS + "\nA_XFAIL_SET = A_XFAIL_SET | {\n    # why\n    'New',\n}\n"),
        ("a", {"New": "crash"}, SETS.replace("set()", "{\n    # why\n    'New',\n}")),
        ("b", {"It's": "fail"}, SETS.replace("'Own'", "'Own',\n    # why\n    'It\\'s'\n")),
        ("c", {"Gone": "fail", "Stays": "pass", "Other": "fail"}, SETS.replace("    'Gone',\n", "")),
        ("c", {"Both": "fail"}, SETS + "\nC_PASS_SET = C_PASS_SET - {\n    # why\n    'Both',\n}\n"),
    ],
)
def test_torch_mlir_sets(project, config, outcomes, wanted):
    include(project, "sets.py", SETS, "torch-mlir")
    assert add(project, outcomes, "--tag", f"config={config}") == {}
    assert project.read("sets.py") == wanted


def test_torch_mlir_without_the_set(project):
    include(project, "sets.py", SETS, "torch-mlir")
    assert "config b has no crashing set" in add(project, {"New": "crash"}, "--tag", "config=b")["New"]
    assert "sets.py: it has no set for config default" in project.refusal("add", "--reason", "why", "results.jsonl")


OPS = """import torch
OPS = (
    TorchLibOpInfo("abs", f),  # cheap
    TorchLibOpInfo("abs", g, complex=True),
    TorchLibOpInfo("nn.pad", f)
    .skip(dtypes=(torch.bool,), reason="r")
    .skip("a.b", dtypes=(torch.bool,), reason="r"),
    TorchLibOpInfo("round", f),
    TorchLibOpInfo("round_decimals", f),
)
"""


def op_test(name, suite="TestGraph"):
    return f"ops_test.{suite}{'CUDA' if '_cuda_' in name else 'CPU'}::test_output_match_opinfo__{name}"


def call(method, *arguments):
    return f".{method}(\n" + "".join(f"        {argument},\n" for argument in arguments) + "    )"


def test_onnxscript_calls(project):
    include(project, "ops.py", OPS, "onnxscript")
    failing = ["abs_cpu_int32", "abs_cpu_int64", "abs_cpu_complex64", "nn_pad_a_b_cpu_float8_e5m2", "round_cpu_int8"]
    outcomes = {op_test(name): "fail" for name in failing}
    passing = [op_test("abs_cpu_float32"), op_test("round_cuda_int8"), op_test("round_cpu_int8", "TestEager")]
    assert add(project, {**outcomes, **dict.fromkeys(passing, "pass"), op_test("nn_pad_cpu_int8"): "crash"}) == {}
    why = 'reason="why"'
    on_pad = [
        call("xfail", 'variant_name="a.b"', "dtypes=(torch.float8_e5m2,)", why),
        call("skip", "dtypes=(torch.int8,)", why),
    ]
    on_round = call("xfail", "dtypes=(torch.int8,)", 'device_type="cpu"', why, 'test_class_name="TestGraph"')
    assert project.read("ops.py") == (
        OPS.replace('"abs", f)', '"abs", f)' + call("xfail", "dtypes=(torch.int32, torch.int64)", why))
        .replace("True)", "True)" + call("xfail", "dtypes=(torch.complex64,)", why))
        .replace('"r"),', '"r")\n    ' + "\n    ".join(on_pad) + ",")
        .replace('"round", f)', '"round", f)' + on_round)
    )


def test_onnxscript_leaves_out_what_it_cannot_place(project):
    include(project, "ops.py", OPS, "onnxscript")
    unlisted, unclear = op_test("neg_cpu_int8"), op_test("round_decimals_0_cpu_int8")
    sibling = op_test("round_decimals_decimals_0_cpu_int8")
    left = add(project, {"ops_test.TestValidity::test_abs": "fail", unlisted: "fail", unclear: "fail", sibling: "pass"})
    assert "only the output tests" in left["ops_test.TestValidity::test_abs"] and "'neg'" in left[unlisted]
    assert "variant 'decimals_0' of 'round', or '0' of 'round_decimals'" in left[unclear]
    assert project.read("ops.py") == OPS


def test_onnxscript_tells_of_a_guess_and_of_passing_samples(project):
    include(project, "ops.py", OPS, "onnxscript")
    test = {"test": op_test("round_decimals_x_cpu_int8"), "outcome": "fail"}
    file = project.write("r.jsonl", json_lines(test, {**test, "sample": 0}, {**test, "sample": 1, "outcome": "pass"}))
    said = project.unskip("add", "--reason", "why", file).stderr
    assert "if it is one of 'round', move the call" in said and "though some samples pass" in said


EXPORTER = """import unittest
from common import skipIfUnsupportedMinOpsetVersion, skipIfUnsupportedOpsetVersion, skipScriptTest

@parameterized_class(values)
class TestRuntime(Base):
    @skipIfUnsupportedMinOpsetVersion(10)
    def test_a(self): pass

    @parametrize("x", [1])
    def test_b(self, x): pass
"""
CELLS = [(opset, script) for opset in (9, 10, 11) for script in (False, True)]


def exporter_test(name, opset, script):
    return f"test_export.TestRuntime_opset_version_{opset}_is_script_{script}::{name}"


def exporter_run(name, failing, outcome="fail"):
    return {exporter_test(name, *cell): outcome if cell in failing else "pass" for cell in CELLS}


@pytest.mark.parametrize(
    "outcomes, before, lines",
    [
        (exporter_run("test_a", CELLS[2:]), "@skipIf", ["@unittest.expectedFailure  # why"]),
        (exporter_run("test_b_x_1", CELLS, "crash"), "def test_b", ['@unittest.skip("why")']),
        (exporter_run("test_b_x_1", CELLS[:4]), "def test_b", ["@skipIfUnsupportedOpsetVersion([9, 10])  # why"]),
        ({exporter_test("test_a", 12, True): "fail"}, "@skipIf", ["@skipIfUnsupportedOpsetVersion([12])  # why"]),
        (
            exporter_run("test_a", CELLS[3:]),
            "@skipIf",
            ["@skipIfUnsupportedOpsetVersion([11])  # why", "@skipScriptTest()  # why"],
        ),
    ],
)
def test_pytorch_decorators(project, outcomes, before, lines):
    include(project, "test_export.py", EXPORTER, "pytorch-onnx")
    if lines[0].startswith("@unittest.expectedFailure"):
        outcomes = {test: outcome.replace("pass", "skip") for test, outcome in outcomes.items()}
    assert add(project, outcomes) == {}
    assert project.read("test_export.py") == EXPORTER.replace(before, "\n    ".join([*lines, before]))


@pytest.mark.parametrize(
    "outcomes, why",
    [
        (exporter_run("test_b_x_1", CELLS[:1]), "no opset or mode tells it"),
        (exporter_run("test_b_x_1", CELLS[::2]), "does not import skipTraceTest"),
        (exporter_run("test_c", CELLS), "does not define it"),
    ],
)
def test_what_no_pytorch_decorator_says(project, outcomes, why):
    include(project, "test_export.py", EXPORTER, "pytorch-onnx")
    left = add(project, outcomes)
    assert left and all(why in reason for reason in left.values())
    assert project.read("test_export.py") == EXPORTER


def test_real_pytest_is_green_afterwards(project):
    suite = (
        "import unittest\nimport pytest\nclass TestA(unittest.TestCase):\n    def test_a(self): assert 0\n"
        "    def test_fine(self): pass\n@pytest.mark.parametrize('x', [1, 2])\ndef test_b(x): assert 0"
    )
    include(project, "test_real.py", suite, "pytorch-onnx")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--junitxml=r.xml"]
    assert subprocess.run(command, cwd=project.path, capture_output=True).returncode == 1
    project.unskip("add", "--write", "--reason", 'a "b"\nimport c \\', "r.xml")
    assert b"1 passed, 3 xfailed" in subprocess.run(command, cwd=project.path, capture_output=True, check=True).stdout
