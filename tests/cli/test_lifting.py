"""Lifting by patch: each way in which a list's deletions reach the tests, and what happens where they do not."""
import os
import py_compile
import subprocess
import sys

import pytest
from harness import FIXTURES, json_lines
from plugin_harness import require
from suites import PYTEST, counts, edited_lines, refusals, use_registry, write_suite

# A harness that uses its table as onnxscript's does.
TABLE = """\
import types
torch = types.SimpleNamespace(float16="float16", float32="float32", int64="int64")

class TorchLibOpInfo:
    def __init__(self, name, function, tolerance=None):
        self.name, self.function, self.tolerance, self.masks = name, function, tolerance or {}, []
    def skip(self, *, reason, dtypes=None, matcher=None):
        self.masks.append((dtypes, matcher))
        return self

def exact(shape, dtype): return 0
def rough(shape, dtype): return 0.01
def no_scalars(shape, dtype): return 0 if shape else 1
def no_half(shape, dtype): return 1 if dtype == "float16" else 0

OPS = (
"""
HARNESS = """
import pathlib, types, unittest
LOAD

class TestOpsCPU(unittest.TestCase):
    def check(self, op, dtype):
        if dtype == "int64":
            self.skipTest(f"dtype {dtype} is not supported by {op.name}")
        matchers = [matcher for dtypes, matcher in op.masks if dtype in (dtypes or [dtype])]
        if None in matchers:
            self.skipTest("listed")
        for shape in [(), (2,)]:
            with self.subTest(inputs=repr([f"Tensor<torch.Size({list(shape)}), dtype=torch.{dtype}>"]), kwargs="{}"):
                sample = types.SimpleNamespace(input=types.SimpleNamespace(shape=shape))
                if any(matcher(sample) for matcher in matchers):
                    self.skipTest("listed")
                assert op.function(shape, dtype) <= op.tolerance.get(dtype, (0, 0))[1]

for op in OPS:
    for dtype in ("float16", "float32", "int64"):
        def test(self, op=op, dtype=dtype):
            self.check(op, dtype)
        setattr(TestOpsCPU, f"test_output_match_opinfo__{op.name}_cpu_{dtype}", test)
del test
"""
SCALARS = '.skip(matcher=lambda sample: len(sample.input.shape) == 0, reason="scalars")'
FIRST_LINE = TABLE.count("\n") + 1


def write_ops(project, *ops, load="from ops_test_data import OPS", **settings):
    project.write("ops_test_data.py", TABLE + "".join(f"    TorchLibOpInfo({op},\n" for op in ops) + ")\n")
    project.write("ops_test.py", HARNESS.replace("LOAD", load))
    use_registry(project, path="ops_test_data.py", format="onnxscript", **settings)


def ops(project):
    return [line.strip()[len("TorchLibOpInfo(") : -1] for line in project.read("ops_test_data.py").splitlines()[16:-1]]


@pytest.mark.parametrize("options", [[], ["-n", "2"]])
def test_python_source_is_served_and_nothing_on_disk_changes(project, options):
    require("xdist")
    load = "from ops_test_data import OPS\nassert 'fixed' in pathlib.Path('ops_test_data.py').read_text()"
    write_ops(project, '"add", exact).skip(reason="fixed")', load=load, command=[*PYTEST, *options])
    cached = project.path / py_compile.compile(project.path / "ops_test_data.py")
    before = [(path.stat().st_mtime_ns, path.read_bytes()) for path in (cached, project.path / "ops_test_data.py")]
    project.unskip("verify")
    assert project.verdicts() == ["removable"]
    assert before == [
        (path.stat().st_mtime_ns, path.read_bytes()) for path in (cached, project.path / "ops_test_data.py")
    ]


def test_no_bytecode_of_the_patched_text_is_left(project, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    write_ops(project, '"add", exact).skip(reason="fixed")')
    project.unskip("verify")
    assert [path.name.split(".")[0] for path in project.path.glob("__pycache__/*")] == ["ops_test"]


def test_a_subprocess_is_served_too_and_its_own_sitecustomize_still_runs(project):
    probe = "import ops_test_data, builtins; assert builtins.customized and not ops_test_data.OPS[0].masks"
    load = "from ops_test_data import OPS\nimport subprocess, sys\n"
    load += f"subprocess.run([sys.executable, '-c', {probe!r}], check=True)"
    project.write("site/sitecustomize.py", "import builtins\nbuiltins.customized = True\n")
    write_ops(project, '"add", exact).skip(reason="fixed")', load=load, env={"PYTHONPATH": "site"})
    project.unskip("verify")
    assert project.verdicts() == ["removable"]


def test_python_that_is_read_and_not_imported_is_patched_in_place(project):
    write_ops(project, '"add", exact).skip(reason="fixed")', load="exec(open('ops_test_data.py').read())")
    before = project.read("ops_test_data.py")
    assert counts(project.json("sweep")) == {"go": 1}
    assert project.read("ops_test_data.py") == before


def test_an_installed_copy_gives_a_message_and_no_verdict(project):
    load = "import sys; sys.path.insert(0, 'installed')\nfrom ops_test_data import OPS"
    write_ops(project, '"add", exact).skip(reason="fixed")', load=load)
    project.write("installed/ops_test_data.py", "# an older release\n" + project.read("ops_test_data.py"))
    assert "the tests loaded another copy of it, installed/ops_test_data.py" in project.refusal("sweep")
    assert project.verdicts() == ["untested"]


def test_matchers_are_lifted_and_nothing_is_narrowed_to_tests_that_skip_themselves(project):
    write_ops(project, '"add", exact)' + SCALARS, '"sum", no_scalars)' + SCALARS, '"mul", no_half).skip(reason="x")')
    project.unskip("sweep", "--write")
    assert ops(project) == [
        '"add", exact)',
        '"sum", no_scalars)' + SCALARS,
        '"mul", no_half).skip(reason="x", dtypes=(torch.float16,))',
    ]


def test_an_entry_whose_tests_all_skip_themselves_is_neither_dead_nor_proven(project):
    write_ops(project, '"add", exact).skip(reason="x", dtypes=(torch.int64,))')
    assert counts(project.json("sweep", "--complete")) == {"lack_proof": 1}
    assert "skip themselves" in project.unskip("status", "--all").stdout


def test_tolerances_are_lifted_in_rounds_of_their_own(project):
    loose = "tolerance={torch.float16: (0, 0.1), torch.float32: (0, 0.1)})"
    write_ops(project, f'"add", exact, {loose}', f'"exp", rough, {loose}{SCALARS}')
    project.unskip("sweep", "--write")
    assert ops(project) == ['"add", exact)', f'"exp", rough, {loose}']
    assert project.verdicts() == ["needed", "needed"]


def test_a_tolerance_stays_if_the_samples_that_are_freed_need_it(project):
    write_ops(project, '"sum", no_scalars, tolerance={torch.float16: (0, 1), torch.float32: (0, 1)})' + SCALARS)
    answer = project.json("sweep", "--write")
    assert [edit["expect"] for edit in answer["edits"]] == ["skip"] and len(answer["left"]) == 2
    assert project.verdicts() == ["needed", "needed"]


def test_a_list_that_is_a_test_module_keeps_pytests_asserts(project):
    source = """\
import unittest
def disableScriptTest():
    def decorate(test):
        test.is_scripted = False
        return test
    return decorate

class TestRuntime(unittest.TestCase):
    def script(self, result):
        if getattr(getattr(self, self._testMethodName), "is_scripted", True):
            assert result == [1, 2]
    @disableScriptTest()
    def test_fixed(self): self.script([1, 2])
    @disableScriptTest()
    def test_broken(self): self.script([1, 3])
"""
    project.write("test_export.py", source)
    use_registry(project, path="test_export.py", format="pytorch-onnx")
    assert edited_lines(project.json("sweep")) == [("remove", 12)]
    assert "assert [1, 3] == [1, 2]" in project.unskip("explain", "test_export.py:14").stdout


BODY_SKIPS = {
    "if dtype == 'int8': pytest.skip('not supported for integers')": True,
    "kind = dtype[:3]\nif kind == 'int': raise unittest.SkipTest('NaN is no integer')": True,
    "if dtype == 'int8': pytest.skip('needs a GPU')": False,
    "if dtype == 'int8': pytest.skip('not supported on this thing')": False,
    "if dtype == 'int8' and not FAST: pytest.skip('not supported')": False,
    "if dtype == 'int8' and sys.platform != 'plan9': pytest.skip('not supported')": False,
    "if dtype == 'int8': pytest.importorskip('no_such_module', reason='not supported')": False,
    "if dtype == 'int8': helper()": False,
    "ok = FAST or dtype != 'int8'\nif not ok: pytest.skip('not supported')": False,
    "if FAST or dtype != 'int8': return\npytest.skip('not supported')": False,
    "try: assert dtype != 'int8'\nexcept AssertionError: pytest.skip('not supported')": False,
    "if not has_kernel(dtype): pytest.skip('not supported')": False,
    "if dtype not in kernels: pytest.skip('not supported')": False,
    "ok = dtype in kernels\nif not ok: pytest.skip('not supported')": False,
    "skip_unless(FAST or dtype != 'int8')": False,
}


def test_only_a_skip_that_no_machine_could_change_lets_an_entry_go(project):
    tests = "FAST = False\ndef has_kernel(dtype): return dtype != 'int8'\n"
    tests += "def helper():\n    if not FAST: pytest.skip('not supported')\n"
    tests += "def skip_unless(ok):\n    if not ok: pytest.skip('not supported')\n"
    tests += "@pytest.fixture\ndef kernels(): return ['float32']\n"
    for number, body in enumerate(BODY_SKIPS):
        tests += f"@pytest.mark.parametrize('dtype', ['int8', 'float32'])\ndef test_{number}(dtype, kernels):\n"
        tests += "".join(f"    {line}\n" for line in body.splitlines())
    write_suite(project, tests, [f"test_{number}" for number in range(len(BODY_SKIPS))])
    use_registry(project)
    project.unskip("verify")
    assert dict(zip(BODY_SKIPS, (verdict == "removable" for verdict in project.verdicts()))) == BODY_SKIPS


def test_an_entry_without_which_the_harness_does_not_start_stays_in_place(project):
    write_suite(project, "def test_one(): pass\ndef test_two(): pass\n", ["test_one", "test_two"])
    project.write("conftest.py", project.read("conftest.py") + "assert (HERE / 'skips.txt').read_text()\n")
    use_registry(project)
    done = project.unskip("sweep", "--write")
    assert "skips.txt:2: this entry is not lifted, since without it the runner" in done.stderr
    assert project.read("skips.txt") == "test_two\n"


IREE_LIST = '{"config_name": "cpu", "skip_run_tests": ["onnx/test_fixed", "onnx/test_broken"]}\n'
IREE_HARNESS = """
import json, sys
skipped = json.load(open(sys.argv[1]))["skip_run_tests"]
for test in sys.argv[2:]:
    print(json.dumps({"test": test, "outcome": "fail" if "broken" in test and test not in skipped else "pass"}))
"""


def use_iree(project, read, **verify):
    project.write("cpu.json", IREE_LIST)
    project.write("harness.py", IREE_HARNESS)
    project.write(read, IREE_LIST)
    command = [sys.executable, "-S", "harness.py", read, "{tests}"]
    use_registry(project, path="cpu.json", format="iree", runner="command", command=command, **verify)
    passes = [{"test": f"onnx/{name}", "outcome": "pass"} for name in ("test_fixed", "test_broken")]
    project.ingest(json_lines(*passes), "--tag=config=cpu")


def test_a_skip_of_part_of_a_test_is_lifted_in_place(project):
    use_iree(project, "cpu.json")
    project.unskip("verify")
    assert project.verdicts() == ["removable", "needed"] and project.read("cpu.json") == IREE_LIST


def test_the_passes_of_a_harness_that_reads_a_copy_prove_nothing(project):
    use_iree(project, "build/cpu.json")
    assert "the tests loaded another copy of it, build/cpu.json" in project.refusal("verify")
    assert project.verdicts() == ["untested", "untested"]


def test_nor_do_they_if_the_copy_cannot_be_watched(project, tmp_path, monkeypatch):
    use_iree(project, "build/cpu.json")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", tmp_path / "shim.so", FIXTURES / "no_watch_shim.c"], check=True)
    monkeypatch.setenv("LD_PRELOAD", str(tmp_path / "shim.so"))
    monkeypatch.setenv("ASAN_OPTIONS", os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0")
    assert "build/cpu.json, which cannot be watched" in project.refusal("verify")
    assert project.verdicts() == ["untested", "untested"]


def test_nor_do_they_if_the_copy_has_another_name(project):
    use_iree(project, "build/settings.json")
    assert "cpu.json: the lift did not take, as the tests did not read this file" in project.unskip("verify").stderr
    assert project.verdicts() == ["untested", "untested"]
    answer = project.json("prune", "--confirm", "--force", project.entries()[1]["id"])
    assert "the tests did not read this list" in refusals(answer)[1]


def test_a_build_renews_the_copy_and_leaves_it_as_it_was(project):
    use_iree(project, "build/cpu.json", build=["cp", "cpu.json", "build"])
    assert counts(project.json("sweep")) == {"go": 1, "fail": 1}
    assert project.read("build/cpu.json") == IREE_LIST


def test_a_build_that_fails_gives_its_output_and_no_verdict(project):
    use_iree(project, "cpu.json", build=["sh", "-c", "echo no compiler; exit 3"])
    said = project.refusal("verify")
    assert "| no compiler" in said and "ended with exit status 3" in said
    assert project.verdicts() == ["untested", "untested"] and project.read("cpu.json") == IREE_LIST


def test_a_list_keeps_its_bytes_and_mode(project):
    write_suite(project, "def test_one(): pass\n", [])
    project.write("skips.txt", "# old\r\ntest_one\r\ntest_other")
    os.chmod(project.path / "skips.txt", 0o640)
    use_registry(project)
    assert counts(project.json("sweep")) == {"go": 1, "unmatched": 1}
    assert project.read("skips.txt") == "# old\r\ntest_one\r\ntest_other"
    assert (project.path / "skips.txt").stat().st_mode & 0o777 == 0o640
