"""onnxscript's ops_test_data.py as a live list, and under prune."""
import math
from types import SimpleNamespace

import pytest
from harness import json_lines

LIST = "torch_lib/ops_test_data.py"


def include(project, text, **settings):
    project.write(LIST, text)
    project.registry(include=[{"path": LIST, "format": "onnxscript"}], policy={"min_passes": 1}, **settings)


def table(*infos):
    return "OPS = (\n" + "".join(f"    {info},\n" for info in infos) + ")\n"


def op(name, chain="", arguments=""):
    return f'TorchLibOpInfo("{name}", f{arguments}){chain}'


def named(test, suite="TestGraph"):
    device = "CUDA" if "_cuda_" in test else "CPU"
    return f"ops_test.{suite}{device}::test_output_match_opinfo__{test}"


def run(project, *flags, **outcomes):
    project.ingest({named(test): outcome for test, outcome in outcomes.items()}, "--lifted", *flags)


def ask(project, questions, *flags):
    return project.json_lines("match", *flags, stdin=json_lines(*questions))


def truth(answer):
    return True if answer["entries"] else None if answer["unknown"] else False


def applies(project, *tests, flags=()):
    questions = [{"test": test if "::" in test else named(test)} for test in tests]
    return [truth(answer) for answer in ask(project, questions, *flags)]


def covers(project):
    return [item["covers"] for item in project.entries()]


def warnings(project):
    return project.unskip("import", "onnxscript", LIST).stderr


@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff", "\r\n")])
def test_entries_have_their_lines_kinds_and_reasons(project, start, line_end):
    text = """\
class TorchLibOpInfo:
    def skip(self, **more):
        self.all.append(ops_test_common.skip(self.name, **more))
OPS = (
    TorchLibOpInfo(
        "nn.functional.glu", f, tolerance={torch.half: (1e-3, 2e-2)}
    ).skip(reason="one " "crash")
    .xfail("wide.form", dtypes=[torch.int32, torch.long], device_type="cuda", reason=WHY),
)
"""
    include(project, start + text.replace("\n", line_end))
    assert [(item["line"], item["expect"], item["reason"], item["covers"]) for item in project.entries()] == [
        (6, "relax", "loosened tolerance (1e-3, 2e-2)", "op=nn_functional_glu dtype=float16"),
        (7, "skip", "one crash", "op=nn_functional_glu variant="),
        (8, "xfail", "WHY", "op=nn_functional_glu variant=wide_form dtype=int32|int64 device=cuda"),
    ]
    [relaxed] = ask(project, [{"test": named("nn_functional_glu_any_cpu_float16")}])[0]["entries"]
    assert (relaxed["relax"]["rtol"], relaxed["relax"]["atol"]) == (1e-3, 2e-2)
    assert "not understood:" not in warnings(project)


def test_without_a_matcher_the_variant_and_the_class_count(project):
    include(project, table(op("log", '.skip(reason="r", test_class_name="TestGraph")'), op("log_softmax")))
    others = ["log_base_cpu_float32", "log_softmax_cpu_float32", named("log_cpu_float32", "TestGraphEager")]
    assert applies(project, "log_cpu_float32", "log_cuda_bool", *others) == [True, True, False, False, False]


def test_with_a_matcher_they_are_ignored(project):
    chain = '.skip("x", reason="r", test_class_name="Other", matcher=lambda sample: True)'
    include(project, table(op("log", chain), op("log_softmax")))
    tests = ["log_cpu_bool", "log_y_cpu_bool", "log_softmax_cpu_bool"]
    answers = ask(project, [{"test": named(test), "sample": 0} for test in tests])
    assert [truth(answer) for answer in answers] == [True, True, False]
    assert applies(project, "log_cpu_bool") == [None]


@pytest.mark.parametrize("device, wanted", [("cpu", [True, True, False]), ("cuda", [False, False, True])])
def test_beside_a_matcher_the_device_is_that_of_the_first_argument(project, device, wanted):
    include(project, table(op("a", f'.skip(reason="r", device_type="{device}", matcher=lambda s: True)')))
    cases = [("a_cpu_bool", Tensor(2)), ("a_cuda_bool", 1), ("a_cuda_bool", Tensor(2))]
    answers = ask(project, [question(test, sample(Tensor(), first)) for test, first in cases])
    assert [truth(answer) for answer in answers] == wanted


@pytest.mark.parametrize("infos, ops", [([op("max_dim")], []), ([], ["max_dim"])])
def test_a_variant_that_looks_like_a_longer_op_keeps_its_entries_alive(project, infos, ops):
    chain = '.xfail("dim_last", reason="r")\n.xfail(reason="r", matcher=lambda sample: True)'
    include(project, table(op("max", chain), *infos), facets={"ops": ops})
    lines = []
    for test, outcome in {"max_dim_last": "fail", "max": "pass", "max_dim": "pass"}.items():
        line = {"test": named(f"{test}_cpu_bool"), "outcome": outcome}
        lines += [{**line, "sample": 0}, line]
    project.ingest(json_lines(*lines), "--lifted", "--complete")
    assert [(item["verdict"], item["passing"]) for item in project.entries()] == [("needed", 0), ("partial", 1)]


@pytest.mark.parametrize(
    "argument, tags, wanted",
    [
        ('enabled_if=version_utils.torch_older_than("2.3")', ["torch=2.2.2"], True),
        ('enabled_if=version_utils.torch_older_than("2.3")', ["torch=2.3.0.dev20240101"], False),
        ('enabled_if=not version_utils.onnxruntime_older_than("1.9")', ["onnxruntime=1.17"], True),
        ('enabled_if=version_utils.onnx_older_than("1.14")', [], None),
        ("enabled_if=ops_test_common.IS_WINDOWS", ["os=darwin"], False),
        ("enabled_if=ops_test_common.IS_MACOS or FLAG", ["os=macos"], True),
        ("enabled_if=ops_test_common.IS_MACOS or FLAG", ["os=linux"], None),
        ("enabled_if=not torch.cuda.is_available()", ["cuda_available=false"], True),
        ("enabled_if=not _flags.EXPERIMENTAL_PREFER_TRACING", ["experimental_prefer_tracing=false"], True),
        ("enabled_if=not _flags.EXPERIMENTAL_PREFER_TRACING", ["experimental_prefer_tracing=true"], False),
        ("enabled_if=not _flags.EXPERIMENTAL_PREFER_TRACING", [], None),
        ("enabled_if=False", [], False),
        ('dtypes=(torch.float16 if sys.platform != "linux" else torch.complex64,)', ["os=linux"], False),
        ('dtypes=(torch.float16 if sys.platform != "linux" else torch.complex64,)', ["os=windows"], True),
        ("dtypes=()", [], False),
        ("dtypes=None, matcher=None", [], True),
        ("dtypes=dtypes_except(torch.bool)", [], None),
        ("variant_name=NAME", [], None),
        ("matcher=is_empty", [], None),
        ("**more", [], None),
        ("opset=18", [], None),
    ],
)
def test_conditions_on_the_run(project, argument, tags, wanted):
    include(project, table(op("a", f'.skip(reason="r", {argument})')))
    assert applies(project, "a_cpu_float16", flags=[f"--tag={tag}" for tag in tags]) == [wanted]


def test_an_old_version_condition_is_obsolete(project):
    project.write(LIST, table(op("a", '.skip(reason="r", enabled_if=version_utils.torch_older_than("2.1"))')))
    project.registry(include=[{"path": LIST, "format": "onnxscript"}], policy={"supported": {"torch": ">=2.1"}})
    assert project.verdicts() == ["obsolete"]


class Dtype(str):
    def __repr__(self):
        return f"torch.{self}"


class Tensor:
    def __init__(self, *shape, dtype="float32"):
        self.shape, self.dtype = shape, Dtype(dtype)

    def numel(self):
        return math.prod(self.shape)

    def __repr__(self):
        return f"Tensor<torch.Size({list(self.shape)}), dtype={self.dtype!r}>"


TORCH = SimpleNamespace(Tensor=Tensor, numel=Tensor.numel, int64=Dtype("int64"), int32=Dtype("int32"))


def sample(first, *args, **kwargs):
    return SimpleNamespace(input=first, args=args, kwargs=kwargs)


def question(test, given):
    parameters = {"sample_num": 0, "inputs": repr([given.input, *given.args]), "kwargs": repr(given.kwargs)}
    return {"test": named(test), "parameters": parameters}


VALUES = [None, True, False, 0, 1, -1, 2, 0.0, 1.0, 0.25, "", "1", "0", "none", "None", "a.c", "abc", (), (0,), [1, 2]]
SAMPLES = [
    *(sample(Tensor(2), value, 5, k=value) for value in VALUES),
    sample(Tensor()),
    sample(Tensor(3, 0), Tensor(1, dtype="int64"), dtype=TORCH.int64),
    sample(Tensor(4, 1), 1, 2, False, 3, dtype=None),
    sample([Tensor(0), Tensor(2)], (Tensor(2, dtype="int64"),), dtype=Dtype("bool")),
]
TESTS_OF_A_VALUE = """\
@
not @
@ is None
@ is not None
@ is True
@ is False
@ == True
@ == 0
@ != 0.0
@ == 1
@ != -1
@ == "1"
@ == "none"
@ != "a.c"
@ in (2, None, "abc")
@ not in [0.25]
isinstance(@, int)
isinstance(@, (float, str))
not isinstance(@, (list, tuple))
isinstance(@, float) and @ > 0.1
isinstance(@, tuple) and len(@) > 0""".splitlines()
PLACES = ['s.kwargs.get("k")', 's.kwargs.get("k", 1)', 's.kwargs.get("k", "none")', 's.kwargs["k"]', "s.args[-2]"]
MATCHERS = [test.replace("@", place) for test in TESTS_OF_A_VALUE for place in PLACES] + [
    "len(s.args) > 2 and s.args[2] is False or len(s.kwargs) == 0",
    "0 < len(s.args) < 3",
    "s.args and not s.kwargs",
    '"k" in s.kwargs',
    "not s.input.shape",
    "len(s.input.shape) != 1",
    "s.input.shape[-1] <= 1",
    "s.input.shape[0] == 3",
    "0 in s.input.shape",
    "any(size == 0 for size in s.input.shape)",
    "s.input.numel() == 0 or torch.numel(s.input) > 3",
    "isinstance(s.args[0], torch.Tensor) and s.args[0].dtype != torch.int32",
    's.kwargs.get("dtype") in (torch.int64, torch.int32)',
    "isinstance(s.input, list) and s.args[0][0].dtype == torch.int64",
]


def test_a_matcher_agrees_with_python_wherever_python_has_an_answer(project):
    chains = [f'.skip(reason="r", matcher=lambda s: {matcher})' for matcher in MATCHERS]
    include(project, table(*(op("a", chain) for chain in chains)))
    assert "unknown(" not in "".join(covers(project))
    checked = set()
    for given, answer in zip(SAMPLES, ask(project, [question("a_cpu_bool", given) for given in SAMPLES])):
        found = {item["line"]: True for item in answer["entries"]} | {item["line"]: None for item in answer["unknown"]}
        for line, matcher in enumerate(MATCHERS, 2):
            try:
                wanted = bool(eval(matcher, {"s": given, "torch": TORCH}))
            except (AttributeError, LookupError):
                continue
            assert found.get(line, False) == wanted, (matcher, given)
            checked.add(matcher)
    assert checked == set(MATCHERS)


@pytest.mark.parametrize(
    "matcher, wanted",
    [
        ("s.args[0] == 2", None),
        ("s.args[0]", None),
        ("s.input.equal(torch.tensor([]))", True),
        ("s.args[0].equal(torch.tensor([]).to(s.args[0].device))", False),
        ("s.input.shape[s.args[0]] != 1", None),
        ("len(s.args) == 0 and s.input.shape[0] % 2", False),
        ("other.args", None),
    ],
)
def test_what_the_facets_cannot_tell_is_unknown(project, matcher, wanted):
    include(project, table(op("a", f'.skip(reason="r", matcher=lambda s: {matcher})')))
    assert truth(ask(project, [question("a_cpu_bool", sample(Tensor(0), Tensor(1), 0))])[0]) == wanted


def test_an_argument_can_choose_the_axis(project):
    include(project, table(op("a", '.skip(reason="r", matcher=lambda s: s.input.shape[s.args[0]] != 1)')))
    shape = (1, 2, 1, 1, 3, 1, 4)
    wanted = {axis: shape[axis] != 1 for axis in range(-3, 6)} | {-4: None, 6: None, "0": None}
    answers = ask(project, [question("a_cpu_bool", sample(Tensor(*shape), axis)) for axis in wanted])
    assert [truth(answer) for answer in answers] == list(wanted.values())


def test_a_matcher_on_a_tensor_inside_an_argument_can_be_proven(project):
    chain = '.skip(reason="r", matcher=lambda s: s.args[0][0].dtype != torch.{})'
    include(project, table(op("put", chain.format("bool")), op("put", chain.format("int64"))))
    line = {"test": named("put_cpu_float32")}
    samples = [
        {**line, "sample": number, "outcome": outcome, "parameters": {"inputs": f"[1, (tensor({index}),)]"}}
        for number, (index, outcome) in enumerate([("[0, 3]", "pass"), ("[True, False]", "fail")])
    ]
    project.ingest(json_lines(*samples, {**line, "outcome": "fail", "from_samples": True}), "--lifted")
    assert project.verdicts() == ["removable", "needed"]


def test_an_untranslated_matcher_is_reported_and_never_removable(project):
    include(project, table(op("a", '.skip(reason="r", matcher=lambda s: odd(s, "x"))')))
    run(project, a_cpu_bool="pass")
    assert project.verdicts() == ["untested"]
    assert f'{LIST}:2: kept with an unknown condition: odd(s, "x")' in warnings(project)


def test_a_tolerance_is_not_proven_by_a_run_that_used_it(project):
    include(project, table(op("a", arguments=", tolerance={torch.float16: (1, 1)}")))
    run(project, a_cpu_float16="pass")
    assert project.verdicts() == ["untested"]
    run(project, "--tag=strict=true", a_cpu_float16="pass")
    assert project.verdicts() == ["removable"]


@pytest.mark.parametrize(
    "code",
    [
        'TorchLibOpInfo(NAME, f).skip(reason="r")',
        'OPS[0].xfail(reason="r")',
        'skip("b", reason="r")',
        'MORE = [TorchLibOpInfo(name, f).skip(reason="r") for name in NAMES]',
        op("b", arguments=", tolerance=LOOSE"),
        op("b", arguments=", tolerance={**LOOSE}"),
        op("b", arguments=", nondeterministic=True"),
        op("b", arguments=", **more"),
        op("b", '.skip_on_cuda(reason="r")'),
        'for info in [TorchLibOpInfo("b", f).skip(reason="r")]: add(info)',
        "MORE = [DecorateInfo(unittest.expectedFailure)]",
    ],
)
def test_other_ways_to_mask_are_reported(project, code):
    include(project, f"{op('a')}\n{code}\n")
    assert f"{LIST}:2: not understood" in warnings(project)
    assert covers(project) == []


def test_an_entry_in_a_block_is_unknown(project):
    include(project, "if NIGHTLY:\n    OPS = " + op("a", '.skip(reason="r")') + "\n")
    assert applies(project, "a_cpu_bool") == [None]


@pytest.mark.parametrize("text", ["", "x = 1\n", "OPS = (", op("a", '.skip(reason="r")' * 5000)], ids=len)
def test_another_kind_of_file_is_refused(project, text):
    include(project, text)
    assert LIST in project.refusal("status")


OLDER_FORM = """\
OPINFO_FUNCTION_MAPPING = {"a": f, "a_b": f}
EXPECTED = (
    # gone
    skip("a", "v", reason="r"),
    xfail("a", reason="r", dtypes=[torch.bool]),
)
"""


def test_the_older_form_with_plain_calls(project):
    include(project, OLDER_FORM)
    assert applies(project, "a_v_cpu_int32", "a_cpu_bool", "a_b_cpu_bool") == [True, True, False]
    run(project, a_v_cpu_int32="pass", a_cpu_bool="fail")
    project.unskip("prune", "--write")
    assert project.read(LIST) == OLDER_FORM.replace('    skip("a", "v", reason="r"),\n', "")


def test_init_finds_the_list(project):
    (project.path / "unskip.yaml").unlink()
    project.write(LIST, table(op("a", '.skip(reason="r")')))
    project.unskip("init")
    assert applies(project, "a_cpu_bool") == [True]


def test_import_gives_the_same_verdicts(project):
    chain = '.skip(reason="r").xfail("v", reason="r", test_class_name="TestGraph")'
    chain += '.skip(reason="r", matcher=lambda s: s.args[0] == "x" or odd(s))'
    include(project, table(op("a", chain, ", tolerance={torch.float16: (1, 0)}"), op("a_b"), op("c", chain)))
    run(project, "--complete", a_cpu_float16="pass", a_v_cpu_bool="fail", a_b_cpu_float16="fail")

    def judged():
        return sorted((item["covers"], item["verdict"], item["untested"]) for item in project.entries())

    live = judged()
    project.write("unskip.yaml", project.unskip("import", "onnxscript", LIST).stdout + "policy: {min_passes: 1}\n")
    assert judged() == live
    assert {"removable", "needed", "dead", "untested"} == {verdict for _, verdict, _ in live}


def written(text):
    """GO and STAY stand for the arguments of an entry whose test passes, and of one whose test fails."""
    body = text.replace("OP", op("a")).replace("GO", '"go", reason="r"').replace("STAY", 'reason="r"')
    return f"OPS = (\n{body}\n)\n"


@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize(
    "before, after",
    [
        ("  OP.skip(GO),  # on a", "  OP,  # on a"),
        ("  OP.skip(\n    # why\n    GO,\n  ).xfail(\n    STAY,\n  ),", "  OP.xfail(\n    STAY,\n  ),"),
        ("  OP.xfail(\n    STAY,\n  ).skip(\n    GO,\n  ),", "  OP.xfail(\n    STAY,\n  ),"),
        ("  OP  # a\n  # go\n  .skip(GO)  # go\n  # stay\n  .skip(STAY),", "  OP  # a\n  # stay\n  .skip(STAY),"),
        ("  OP\n  .skip(STAY)  # stay\n  .skip(GO)\n  .xfail(GO),  # go", "  OP\n  .skip(STAY),  # stay"),
        ("  OP  # a\n  .skip(GO).skip(STAY),", "  OP  # a\n  .skip(STAY),"),
        ("  OP\n  .skip(GO)\n  .skip(STAY)\n  .skip(GO), OP,", "  OP\n  .skip(STAY), OP,"),
        ("  (OP.skip(GO)).xfail(GO),", "  (OP),"),
        ("  OP \\\n  .skip(GO),", "  OP,"),
    ],
)
def test_prune_takes_a_call_out_of_its_chain(project, before, after, start, line_end):
    include(project, start + written(before).replace("\n", line_end))
    run(project, a_go_cpu_bool="pass", a_cpu_bool="fail")
    project.unskip("prune", "--write")
    assert project.read(LIST) == start + written(after).replace("\n", line_end)
    compile(project.read(LIST).encode(), LIST, "exec")


@pytest.mark.parametrize(
    "before, after",
    [
        (", tolerance={torch.half: (1, 1), torch.float32: (2, 2)}", ", tolerance={torch.float32: (2, 2)}"),
        (", tolerance={torch.half: (1, 1)}", ""),
        (",\n  # noisy\n  tolerance={\n    torch.half: (1, 1),\n  },\n", ",\n"),
        (", tolerance={torch.half: (1, 1)}, complex=True", ", complex=True"),
    ],
)
def test_prune_takes_out_a_tolerance(project, before, after):
    include(project, table(op("a", '.skip("go", reason="r")', before)))
    run(project, "--tag=strict=true", a_cpu_float16="pass", a_cpu_float32="fail", a_go_cpu_bool="pass")
    project.unskip("prune", "--write")
    assert project.read(LIST) == table(op("a", "", after))


@pytest.mark.parametrize(
    "before, failing, after",
    [
        ("", ["cpu_bool", "cuda_bool"], ", dtypes=(torch.bool,)"),
        ("", ["cuda_bool", "cuda_int32"], ', device_type="cuda"'),
        ("", ["cuda_bool"], ', dtypes=(torch.bool,), device_type="cuda"'),
        (", dtypes=None", ["cpu_bool", "cuda_bool"], ", dtypes=(torch.bool,)"),
        (", dtypes=(torch.int32, torch.bool)", ["cpu_bool", "cuda_bool"], ", dtypes=(torch.bool,)"),
        (", dtypes=(torch.bool, torch.int32)", ["cpu_bool", "cuda_bool"], ", dtypes=(torch.bool,)"),
        (
            ", dtypes=[torch.int, torch.half, torch.bool]",
            ["cpu_bool", "cuda_bool"],
            ", dtypes=[torch.half, torch.bool]",
        ),
    ],
)
def test_narrowing_rewrites_dtypes_and_device(project, before, failing, after):
    include(project, table(op("a", f'.xfail(reason="r"{before})')))
    cells = ["cpu_bool", "cpu_int32", "cuda_bool", "cuda_int32"]
    run(project, **{f"a_{cell}": "fail" if cell in failing else "pass" for cell in cells})
    project.unskip("prune", "--write", "--narrow")
    assert project.read(LIST) == table(op("a", f'.xfail(reason="r"{after})'))
    assert project.verdicts() == ["needed"]


def test_a_narrowing_that_the_list_cannot_say_is_refused(project):
    text = table(op("a", '.xfail(reason="r")'))
    include(project, text)
    run(project, a_cpu_bool="fail", a_cpu_int32="pass", a_cuda_bool="pass", a_cuda_int32="fail")
    done = project.unskip("prune", "--write", "--narrow", code=(0, 1))
    assert "cannot tell the tests to free" in done.stdout + done.stderr
    assert project.read(LIST) == text


def test_accept_frees_the_dtype_that_passed(project):
    include(project, table(op("a", '.xfail(reason="r", dtypes=(torch.bool, torch.int32))')))
    project.ingest({named("a_cpu_bool"): "xpass", named("a_cpu_int32"): "xfail"})
    project.unskip("prune", "--write", "--accept")
    assert project.read(LIST) == table(op("a", '.xfail(reason="r", dtypes=(torch.int32,))'))


def test_demoting_renames_the_call(project):
    include(project, table(op("skip", '\n    .skip(reason="skip")')))
    run(project, skip_cpu_bool="fail")
    project.unskip("prune", "--write", "--demote")
    assert project.read(LIST) == table(op("skip", '\n    .xfail(reason="skip")'))


def test_narrow_writes_the_failing_version_as_enabled_if(project):
    imports = "from onnxscript._internal import version_utils\n"
    include(project, imports + table(op("a", '.xfail(reason="r")')))
    for _ in range(2):
        run(project, "--tag", "onnxruntime=1.22.2", a_cpu_float32="fail")
        run(project, "--tag", "onnxruntime=1.26.0", a_cpu_float32="pass")
    project.unskip("prune", "--narrow", "--write")
    enabled_if = 'enabled_if=version_utils.onnxruntime_older_than("1.26")'
    assert project.read(LIST) == imports + table(op("a", f'.xfail(reason="r", {enabled_if})'))
