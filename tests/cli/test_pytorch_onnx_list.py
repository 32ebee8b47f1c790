"""The decorators of PyTorch's ONNX exporter tests."""
import pytest

FILE = "test_pytorch_onnx_onnxruntime.py"

LIST = """import unittest

@parameterized.parameterized_class(**values(), class_name_func=name_of)
class TestRuntime(Base):
    @skipIfUnsupportedMinOpsetVersion(11)  # needs Range
    def test_min(self):
        class Model:
            @torch.jit.script_method
            def forward(self): pass

    # changed in 14
    @common.skipIfUnsupportedMaxOpsetVersion(13)
    def test_max(self): pass

    @skipIfUnsupportedOpsetVersion([9, 12])
    @skipDtypeChecking
    def test_list(self): pass

    @skipScriptTest(
        skip_before_opset_version=12, reason="no lists"
    )
    def test_script(self): pass

    @skipTraceTest()
    @parametrize("x", [1, 2])
    def test_trace(self, x): pass

    def test_trace_more(self): pass

    @unittest.expectedFailure
    def test_broken(self): pass

    @skipIfNoLapack
    def test_det(self): pass

@unittest.skip("too slow")
class TestRuntime_slow(Base):
    def test_min(self): pass
"""

COPIES = """class _TestRuntime:
    @unittest.skip("no")
    def test_a(self): pass

class TestChild(_TestRuntime): pass
class TestOverride(_TestRuntime):
    def test_a(self): pass
class TestOther:
    def test_a(self): pass
TestCopy = type("TestCopy", (Base,), dict(_TestRuntime.__dict__, opset_version=7))

def make(opset):
    return type(f"TestRuntime_opset{opset}", (Base,), dict(_TestRuntime.__dict__))
TestMade = make(8)
"""


def include(project, text=LIST):
    project.registry(policy={"min_passes": 1}, include=[{"path": project.write(FILE, text), "format": "pytorch-onnx"}])


def at(opset, name="test_a", script=False):
    return f"onnx.{FILE[:-3]}.TestRuntime_opset_version_{opset}_is_script_{script}::{name}"


def decorated(*lines):
    above = "".join(f"    {line}\n" for line in lines)
    return f"@parameterized_class(x)\nclass TestRuntime:\n{above}    def test_a(self):\n        pass\n"


def assert_lines_apply(project, wanted):
    answers = project.json_lines("match", stdin="\n".join(wanted))
    assert dict(zip(wanted, ([item["line"] for item in answer["entries"]] for answer in answers))) == wanted


@pytest.mark.parametrize("start, end", [("", "\n"), ("\ufeff", "\r\n")])
def test_entries(project, start, end):
    include(project, start + LIST.replace("\n", end))
    assert [(item["line"], item["expect"], item["reason"]) for item in project.entries()] == [
        (5, "skip", "needs Range"),
        (12, "skip", "changed in 14"),
        (15, "skip", "skipIfUnsupportedOpsetVersion"),
        (16, "relax", "skipDtypeChecking"),
        (19, "skip", "no lists"),
        (24, "skip", "skipTraceTest"),
        (30, "xfail", "expectedFailure"),
        (33, "skip", "skipIfNoLapack"),
        (36, "skip", "too slow"),
    ]
    warnings = project.unskip("status").stderr
    assert ":33: kept with an unknown condition: skipIfNoLapack" in warnings and "not understood:" not in warnings


def test_what_applies(project):
    include(project)
    wanted = {
        at(10, "test_min"): [5],
        at(11, "test_min"): [],
        at(13, "test_max"): [],
        at(14, "test_max"): [12],
        at(12, "test_list"): [15, 16],
        at(11, "test_list"): [16],
        at(11, "test_script", True): [19],
        at(12, "test_script", True): [],
        at(11, "test_script"): [],
        at(9, "test_trace_x_1"): [24],
        at(9, "test_trace_x_1", True): [],
        at(9, "test_trace_more"): [],
        at(9, "test_det"): [],
        "TestRuntime_opset9_IRv4::test_min": [5],
        "__main__.TestRuntime_slow::test_min": [36],
        "TestRuntime_slow::test_broken": [36],
        "TestUtility_opset9::test_min": [],
        "onnx.test_other.TestRuntime_opset9::test_min": [],
    }
    assert_lines_apply(project, wanted)


def test_copies_and_subclasses(project):
    include(project, COPIES)
    covered = ["_TestRuntime", "TestChild", "TestCopy", "TestMade", "TestRuntime_opset9"]
    wanted = {f"{name}::test_a": [2] * (name in covered) for name in [*covered, "TestOverride", "TestOther"]}
    assert_lines_apply(project, wanted)


def test_a_class_without_an_opset_blocks_removal_until_it_is_tagged(project):
    include(project, decorated("@skipIfUnsupportedMinOpsetVersion(11)"))
    project.ingest({at(10): "pass", "TestRuntime::test_a": "pass"}, "--lifted")
    assert project.verdicts() == ["passing"]
    project.ingest({at(10): "pass", "TestRuntime::test_a": "pass"}, "--lifted", "--tag", "opset=9")
    assert project.verdicts() == ["removable"]


def test_a_pass_without_scripting_proves_nothing(project):
    include(project, decorated("@disableScriptTest()"))
    project.ingest({at(10): "pass"})
    assert project.verdicts() == ["untested"]


@pytest.mark.parametrize(
    "decorator",
    ["skipIfUnsupportedMinOpsetVersion(N)", "skipIfUnsupportedOpsetVersion([9, N])", "skipScriptTest(**x)"]
    + ["skipIfUnsupportedMaxOpsetVersion", "unittest.skipIf(slow(), 'why')", "pytest.mark.xfail(slow())"],
)
def test_unknown_conditions(project, decorator):
    include(project, decorated(f"@{decorator}"))
    project.ingest({at(9, script=True): "pass"}, "--lifted")
    assert project.verdicts() == ["untested"] and "unknown condition" in project.unskip("status").stderr


@pytest.mark.parametrize(
    "text, line",
    [
        ("def make():\n    @skipScriptTest()\n    def f(self): pass\n", 2),
        ("class T:\n    def test_a(self):\n        self.skipTest('no')\n", 3),
        ("class T:\n    def test_a(self):\n        raise unittest.SkipTest('no')\n", 3),
        ("@skip('no')\nclass T: pass\ninstantiate_device_type_tests(T, globals())\n", 1),
        ("class T:\n    @onlyCUDA\n    def test_a(self): pass\n", 2),
        ("class T:\n    @skip('no')\n    def test_a(self): pass\n    def test_a(self): pass\n", 2),
        ("@parametrize('x', [\n    pytest.param(1, marks=pytest.mark.xfail)])\ndef test_a(x): pass\n", 2),
        ("@parametrize('x', [pytest.param(1, marks=xfail)])\ndef test_a(x): pass\n", 1),
        ("@parametrize('x', [pytest.param(1, marks=[mark.skip('no')])])\ndef test_a(x): pass\n", 1),
        ("@parametrize('x', [pytest.param(n, marks=BAD) for n in N])\ndef test_a(x): pass\n", 1),
        ("@parametrize('x', [subtest(1, decorators=[expectedFailure])])\ndef test_a(x): pass\n", 1),
        ("from unittest import expectedFailure\nWRAP = expectedFailure\n", 2),
        ("pytestmark = NEEDS_GPU\n", 1),
        ("class T:\n    __test__ = False\n", 2),
        ("onnx = pytest.importorskip('onnx')\n", 1),
        ("def test_a(request):\n    request.applymarker(pytest.mark.xfail)\n", 2),
        ("def wrap(f):\n    return unittest.skip('no')(f)\n", 2),
        ("for wrap in [skipScriptTest()]:\n    pass\n", 1),
        ("class T:\n    @onlyCUDA\n    def test_a(self): pass\ninstantiate_device_type_tests(T, globals())\n", 2),
    ],
)
def test_what_is_passed_over(project, text, line):
    include(project, text)
    assert project.json("status")["lists"][0]["not_understood"] == 1
    assert f"{FILE}:{line}: not understood" in project.unskip("status").stderr and not project.entries()


def test_init_finds_the_file(project):
    (project.path / "unskip.yaml").unlink()
    project.write(f"test/onnx/{FILE}", LIST)
    project.unskip("init")
    assert len(project.entries()) == 9


def test_prune_removes_the_lines_of_a_decorator(project):
    kept = ["# about the test", "@skipIfUnsupportedMinOpsetVersion(9)"]
    include(project, decorated(kept[0], "@skipTraceTest(", "    12,", ")  # why", kept[1]).replace("\n", "\r\n"))
    project.ingest({at(8, script=True): "fail", at(11): "pass"}, "--lifted")
    project.unskip("prune", "--write")
    assert project.read(FILE) == decorated(*kept).replace("\n", "\r\n")


@pytest.mark.parametrize(
    "name, before, failing, after",
    [
        ("skipIfUnsupportedMinOpsetVersion", "13", [9, 10], "11"),
        ("skipIfUnsupportedMinOpsetVersion", "13", [10], "13"),
        ("skipIfUnsupportedMinOpsetVersion", "11", [9], "10"),
        ("skipIfUnsupportedMaxOpsetVersion", "10", [12], "11"),
        ("skipIfUnsupportedMaxOpsetVersion", "8", [12], "11"),
        ("skipIfUnsupportedOpsetVersion", "[7, 9, 10, 11]", [10], "[7, 10]"),
        ("skipIfUnsupportedOpsetVersion", "(9, 10)", [9], "(9,)"),
        ("skipIfUnsupportedOpsetVersion", "(9, 10)", [10], "(10,)"),
        ("skipTraceTest", "skip_before_opset_version=12", [9], "skip_before_opset_version=10"),
        ("skipTraceTest", "", [9], ""),
    ],
)
def test_narrowing(project, name, before, failing, after):
    include(project, decorated(f"@{name}({before})  # why"))
    project.ingest({at(opset): "fail" if opset in failing else "pass" for opset in range(9, 13)}, "--lifted")
    project.unskip("prune", "--write", "--narrow", code=(0, 1))
    assert project.read(FILE) == decorated(f"@{name}({after})  # why")


def test_demotion_puts_the_mark_outside_other_wrappers(project):
    bound = "@skipIfUnsupportedMinOpsetVersion(9)"
    include(project, decorated(bound, '@unittest.skip("wrong\\nshape")'))
    project.ingest({at(9): "fail"}, "--lifted")
    project.unskip("prune", "--write", "--demote")
    assert project.read(FILE) == decorated("@unittest.expectedFailure  # wrong shape", bound)


def test_import_keeps_the_verdicts(project):
    include(project)
    results = {at(9, "test_min"): "pass", at(14, "test_max"): "fail", at(9, "test_trace_more"): "fail"}
    project.ingest(results, "--complete", "--lifted")
    verdicts = project.verdicts()
    project.write("unskip.yaml", project.unskip("import", "pytorch-onnx", FILE).stdout + "policy: {min_passes: 1}\n")
    assert project.verdicts() == verdicts and {"removable", "needed", "dead"} <= set(verdicts)
