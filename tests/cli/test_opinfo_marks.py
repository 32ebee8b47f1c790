"""PyTorch's DecorateInfo calls as entries, and under prune, add and sweep."""
import ast
import sys

import pytest
from harness import json_lines

TABLE = "internal/common_methods_invocations.py"
IMPORTS = "import unittest\nimport torch\nfrom core import DecorateInfo, OpInfo\n"
SKIP = "unittest.skip('Skipped!')"
XFAIL = "unittest.expectedFailure"


def include(project, text):
    project.write(TABLE, text)
    project.registry(include=[{"path": TABLE, "format": "opinfo"}], policy={"min_passes": 1})


def info(more="", decorator=XFAIL, test="test_out"):
    return f"DecorateInfo({decorator}, 'TestCommon', '{test}'{more})"


def op(name, *skips, more="", kind="OpInfo"):
    return f"{kind}('{name}'{more}, skips=[{', '.join(skips)}])\n"


def named(test):
    if "::" in test:
        return test
    return f"test_ops.TestCommon{'CUDA' if '_cuda' in test else 'CPU'}::test_{test}"


def assert_applies(project, wanted, *flags):
    """None stands for unknown."""
    answers = project.json_lines("match", *flags, stdin=json_lines(*({"test": named(test)} for test in wanted)))
    truths = [True if answer["entries"] else None if answer["unknown"] else False for answer in answers]
    assert dict(zip(wanted, truths)) == wanted


def run(project, outcomes, *flags):
    project.ingest({named(test): outcome for test, outcome in outcomes.items()}, "--lifted", *flags)


def remove(project, *lines):
    project.unskip("prune", "--force", "--write", *(f"{TABLE}:{line}" for line in lines))
    return project.read(TABLE)


def warnings(project):
    return project.unskip("import", "opinfo", TABLE).stderr


def test_entries_have_their_lines_kinds_and_reasons(project):
    text = f"""\
OpInfo('add',
       decorators=(precisionOverride({{torch.half: 0.1}}), skipCPUIfNoLapack),
       skips=(
           # wrong sign
           {info()},
           {info(decorator="unittest.skip('hangs')", test="test_b")},

           {info(decorator=SKIP, test="test_c")},
           {info(decorator="toleranceOverride({torch.float: tol(1e-3, rtol=2e-2)})", test="test_d")},
       ))
"""
    include(project, text)
    assert [(item["line"], item["expect"], item["reason"]) for item in project.entries()] == [
        (2, "relax", "loosened tolerance"),
        (5, "xfail", "wrong sign"),
        (6, "skip", "hangs"),
        (8, "skip", "no reason given"),
        (9, "relax", "loosened tolerance"),
    ]
    [answer] = project.json_lines("match", stdin=named("d_add_cpu_float32") + "\n")
    assert [(item["relax"]["atol"], item["relax"]["rtol"]) for item in answer["entries"]] == [(1e-3, 2e-2)]
    assert_applies(project, {"d_add_cpu_float64": False, "any_add_cpu_float16": True})
    assert "0 not understood" in warnings(project)


def test_an_op_is_told_from_those_with_similar_names(project):
    include(project, op("add", info()) + op("add", more=", variant_test_name='out'") + op("add_relu"))
    covered = ["out_add_cpu", "out_add_cuda_float32", "out_add_fastpath_cpu_bool", "out_SparseCSR_add_cpu_bool"]
    others = ["add_out", "add_relu", "addmm", "_refs_add", "index_add", "warning_add"]
    classes = ["TestCommonCSRCPU::test_out_add_cpu", "MyTestCommonCPU::test_out_add_cpu"]
    spared = [f"out_{name}_cpu_bool" for name in others] + classes
    assert_applies(project, {**dict.fromkeys(covered, True), **dict.fromkeys(spared, False)})


def test_without_a_test_name_it_covers_whatever_may_be_the_op(project):
    include(project, op("add", f"DecorateInfo({SKIP})") + op("add_relu"))
    wanted = {"x_add_cpu": True, "non_contig_index_add_cpu": True, "x__refs_add_cpu": False, "x_add_relu_cpu": False}
    assert_applies(project, wanted)


def test_subclasses_name_their_ops_and_references_inherit_only_the_variant(project):
    reference = ", torch_opinfo_name='div', torch_opinfo_variant_name='floor'"
    include(
        project,
        op("abs", info(), kind="ForeachFuncInfo")
        + op("div", info(test="test_a"), more=", variant_test_name='floor'", kind="BinaryUfuncInfo")
        + op("_refs.div", info(), more=reference, kind="ElementwiseBinaryPythonRefInfo"),
    )
    covered = ["out__foreach_abs_cpu", "a_div_floor_cpu", "out__refs_div_floor_cpu"]
    spared = ["out_abs_cpu", "a_div_cpu", "a__refs_div_floor_cpu", "out__refs_div_cpu"]
    assert_applies(project, {**dict.fromkeys(covered, True), **dict.fromkeys(spared, False)})


def test_devices_dtypes_and_conditions(project):
    arguments = {
        "bfloat16": ", device_type='cuda', dtypes=(torch.half,)",
        "b": ", dtypes=integral_types_and(torch.bool) + (*complex_types(), torch.float8_e5m2)",
        "c": ", dtypes=some_types()",
        "d": ", active_if=IS_MACOS or IS_WINDOWS",
        "e": ", active_if=lambda _: not TEST_WITH_ROCM",
        "f": ", active_if=lambda kwargs: kwargs['inplace']",
        "g": ", active_if=IS_S390X",
    }
    include(project, "".join(op(name, info(more, test="test_on_cpu")) for name, more in arguments.items()))
    wanted = {
        "on_cpu_bfloat16_cuda_float16": True,
        "on_cpu_bfloat16_cuda_float32": False,
        "on_cpu_bfloat16_cpu_float16": False,
        **{f"on_cpu_b_cpu_{dtype}": True for dtype in ("uint8", "bool", "complex128", "float8_e5m2")},
        "TestCommonNPU::test_on_cpu_b_npu_bool": True,
        "on_cpu_b_cpu_float32": False,
        "on_cpu_b_cpu": False,
        **{f"on_cpu_{name}_cpu_bool": None for name in "cdefg"},
    }
    assert_applies(project, wanted)
    tags = ["--tag", "os=Windows", "--tag", "test_with_rocm=true", "--tag", "arch=x86_64"]
    assert_applies(project, {"on_cpu_d_cpu": True, "on_cpu_e_cpu": False, "on_cpu_g_cpu": False}, *tags)


def test_a_shared_call_covers_every_op_that_gets_it(project):
    text = f"""\
COMMON = ({info(test="test_variable")},)
def usual(more=False):
    skips = ({info(test="test_helper")},)
    if more:
        skips = skips + ({info(test="test_guarded")},)
    return skips
def make(name: str, *, skips=()):
    return OpInfo(name=name, skips=({info(test="test_maker")}, *skips))
op_db = [
    OpInfo('a', skips=COMMON + usual()),
    make('b', skips=usual()),
    make(name='c', skips=({info(test="test_own")},)),
    *(OpInfo('d', variant_test_name=f'n_{{n}}', decorators=list(COMMON)) for n in (1, 2)),
]
"""
    include(project, text)
    ops = {"variable": ["a", "d_n_1", "d_n_2"], "helper": ["a", "b"], "maker": ["b", "c"], "own": ["c"]}
    every_op = ["a", "b", "c", "d_n_1", "d_n_2", "d_n_3"]
    wanted = {f"{test}_{name}_cpu": name in ops[test] for test in ops for name in every_op}
    assert_applies(project, {**wanted, "guarded_a_cpu": None, "guarded_c_cpu": False})
    assert "0 not understood" in warnings(project)


def test_a_call_that_may_reach_other_ops_is_unknown_for_all(project):
    text = f"""\
LEAKS = ({info(test="test_leaks")},)
LOOPED = ({info(test="test_looped")},)
OpInfo('a', skips=LEAKS + LOOPED)
op_db[0].decorators += LEAKS
for item in LOOPED:
    use(item)
OpInfo(name_of(b), skips=[{info(test="test_unnamed")}])
OwnInfo('c', skips=[{info(test="test_subclass")}])
def make(name):
    return OpInfo(name, skips=[{info(test="test_mapped")}])
op_db += [make('d'), *map(make, names)]
"""
    include(project, text)
    tests = ["leaks", "looped", "unnamed", "subclass", "mapped"]
    assert_applies(project, {f"{test}_any_cpu": None for test in tests})


def test_what_has_no_entry_is_reported_with_its_line(project):
    lines = [
        op("a", info(decorator="slowTest")),
        op("b", "*imported_skips"),
        f"found = DecorateInfo({SKIP}, class_name, test_name)\n",
        f"found = [{info()} for a, b in pairs]\n",
        op("c", info(decorator="skipIfRocm")),
    ]
    include(project, "".join(lines))
    said = warnings(project)
    assert [line for line in range(1, 6) if f"{TABLE}:{line}: not understood" in said] == [1, 2, 3, 4]
    assert_applies(project, {"out_c_cpu": None})
    include(project, "\nOpInfo('a',\n")
    assert f"{TABLE}:2: not understood" in warnings(project)


def test_an_entry_is_not_dead_while_parameters_may_hide_its_test(project):
    include(project, op("a", info(decorator=SKIP)) + op("b", info(decorator=SKIP)))
    run(project, {"out_layout_strided_a_cpu": "fail", "out_warning_b_cpu": "pass"}, "--complete")
    hidden, gone = project.verdicts()
    assert (hidden != "dead", gone) == (True, "dead")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_removal_takes_the_leftovers_and_nothing_else(project, line_end):
    # A line that starts with "-" is to go.
    marked = f"""\
 import unittest
 from devices import \\
    (onlyCPU,
-    tol,
-    toleranceOverride,
 )
-from common import IS_WINDOWS
 from common import IS_MACOS  # noqa: F401
 OpInfo('a',
-       # about these
-       decorators=[
-           {info(", active_if=IS_MACOS", decorator="toleranceOverride({torch.half: tol(1, 1)})")},
-       ],
        skips=(
-           # about this one
-           {info(", active_if=IS_WINDOWS", test="test_b")},  # and this
            # about the next
            {info(test="test_c")},
        ))
"""
    rest = f"OpInfo('b', skips=({info()}, onlyCPU))\nSHARED = ({info(test='test_d')},)\n"
    lines = marked.splitlines(keepends=True)
    include(project, ("".join(line[1:] for line in lines) + rest).replace("\n", line_end))
    wanted = "".join(line[1:] for line in lines if line[0] == " ") + "OpInfo('b', skips=(onlyCPU,))\nSHARED = ()\n"
    assert remove(project, 12, 16, 20, 21) == wanted.replace("\n", line_end)


def test_narrowing_writes_dtypes_and_the_device(project):
    tolerance = "precisionOverride({torch.half: 1, torch.float: 2})"
    before = [info(), info(", dtypes=complex_types_and(torch.bool)"), info(), tolerance]
    after = [
        info(", dtypes=(torch.int8,)"),
        info(", dtypes=(torch.complex128, torch.bool)"),
        info(", device_type='cuda'"),
        "precisionOverride({torch.half: 1})",
    ]
    include(project, IMPORTS + "".join(map(op, "abcd", before)))
    failing = ["a_cpu_int8", "b_cpu_bool", "c_cuda_bool", "d_cpu_float16"]
    passing = ["a_cpu_bool", "b_cpu_complex64", "c_cpu_bool", "d_cpu_float32"]
    outcomes = {f"out_{test}": "fail" if test in failing else "pass" for test in failing + passing}
    run(project, outcomes, "--complete", "--tag", "strict=true")
    project.unskip("prune", "--narrow", "--write")
    assert project.read(TABLE) == IMPORTS + "".join(map(op, "abcd", after))


def test_narrowing_to_a_system_writes_active_if(project):
    start = IMPORTS + "from common import IS_WINDOWS\n"
    include(project, start + op("a", info()))
    run(project, {"out_a_cpu": "fail"}, "--complete", "--tag", "os=windows")
    run(project, {"out_a_cpu": "pass"}, "--complete", "--tag", "os=linux")
    project.unskip("prune", "--narrow", "--write")
    assert "IS_WINDOWS)" in project.read(TABLE)
    assert_applies(project, {"out_a_cpu": True}, "--tag", "os=windows")
    assert_applies(project, {"out_a_cpu": False}, "--tag", "os=linux")


def test_demoting_keeps_the_reason_as_a_comment(project):
    skip = info(decorator="unittest.skip('wrong sign')")
    include(project, f"{IMPORTS}OpInfo('a', skips=(\n    {skip},\n))\n")
    run(project, {"out_a_cpu": "fail"}, "--complete")
    project.unskip("prune", "--demote", "--write")
    assert project.read(TABLE) == f"{IMPORTS}OpInfo('a', skips=(\n    # wrong sign\n    {info()},\n))\n"


def test_add_writes_on_the_op_or_says_why_not(project):
    start = f"{IMPORTS}OpInfo('add', skips=(\n    {info(', dtypes=[torch.bool]')},\n"
    include(project, start + "))\nOpInfo('norm',\n       op=f)\nOpInfo('index_add')\n")
    failing = ["out_add_cpu_int8", "out_add_cpu_int16", "out_norm_cuda", "out_index_add_cpu", "out_linalg_norm_cpu"]
    project.ingest({named(test): "fail" for test in failing})
    done = project.unskip("add", "--write", "--into", TABLE, "--reason", "no kernel", "run.out", code=(0, 1))
    on_add = info(", device_type='cpu', dtypes=(torch.int16, torch.int8)")
    on_norm = info(", device_type='cuda'")
    assert project.read(TABLE) == (
        f"{start}    # no kernel\n    {on_add},\n))\n"
        f"OpInfo('norm',\n       op=f,\n       skips=(\n           # no kernel\n           {on_norm},\n       ))\n"
        "OpInfo('index_add')\n"
    )
    assert "its op may be 'index_add' or 'add'" in done.stdout + done.stderr
    assert "not a test and an op that this file names" in done.stdout + done.stderr


CORE = """\
import unittest
def DecorateInfo(decorator, class_name=None, test_name=None):
    return decorator
def OpInfo(name, skips=()):
    return name, skips
def make_tests(op_db, class_name, broken):
    tests = {}
    for name, skips in op_db:
        def test(self, name=name):
            assert name not in broken
        for decorator in skips:
            test = decorator(test)
        tests[f"test_out_{name}_cpu_float32"] = test
    return type(class_name, (unittest.TestCase,), tests)
"""


def test_a_sweep_finds_the_table_and_minds_the_other_files_that_use_it(project):
    (project.path / "unskip.yaml").unlink()
    ops = [op("fixed", info(decorator=SKIP)), op("broken", info()), op("anywhere", f"DecorateInfo({SKIP})")]
    project.write("core.py", CORE)
    project.write(TABLE, f"import unittest\nfrom core import DecorateInfo, OpInfo\nop_db = [{','.join(ops)}]\n")
    start = "import core\nfrom internal.common_methods_invocations import op_db\n"
    project.write("test_ops.py", start + "TestCommonCPU = core.make_tests(op_db, 'TestCommonCPU', ['broken'])\n")
    project.write("test_jit.py", start + "TestJitCPU = core.make_tests(op_db[2:], 'TestJitCPU', ['anywhere'])\n")
    project.unskip("sweep", "--write", "--", sys.executable, "-m", "pytest", "test_ops.py")
    calls = ast.parse(project.read(TABLE)).body[-1].value.elts
    assert [len(call.keywords) for call in calls] == [0, 1, 1]
