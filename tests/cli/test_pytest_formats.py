"""pytest's two JSON formats."""
import json

import pytest
from harness import SHARED, entry, json_lines, needs_shared

NODE = "pkg/test_a.py::K::test_x[a::b]"
TEST = "pkg.test_a.K::test_x[a::b]"


def stage(when, outcome="passed", message=None, node_id=NODE, **more):
    entries = [{"data": {"lines": [f"E   {message}"], "reprfileloc": {"path": "t.py", "lineno": 3, "message": "E"}}}]
    long_form = message and {"reprcrash": {"message": message}, "reprtraceback": {"reprentries": entries}}
    return {
        "$report_type": "TestReport",
        "nodeid": node_id,
        "when": when,
        "outcome": outcome,
        "longrepr": long_form,
        **more,
    }


def subtest(outcome="passed", **parameters):
    context = {"msg": None, "kwargs": {name: repr(repr(value)) for name, value in parameters.items()}}
    message = "wrong" if outcome == "failed" else None
    return stage("call", outcome, message, **{"_subtest.context": context, "$report_type": "SubTestReport"})


def attempt(*calls):
    return [stage("setup"), *calls, stage("teardown")]


def log(reports, status=0):
    finish = [] if status is None else [{"$report_type": "SessionFinish", "exitstatus": status}]
    return json_lines({"$report_type": "SessionStart"}, *reports, *finish)


def report(*tests, status=1, **more):
    return json.dumps({"exitcode": status, "summary": {}, **more, "tests": list(tests)})


def reported(word, **stages):
    passed = {"outcome": "passed"}
    return {"nodeid": NODE, "outcome": word, "setup": passed, "call": passed, "teardown": passed, **stages}


@pytest.mark.parametrize(
    "reports, outcome, message",
    [
        (attempt(stage("call")), "pass", ""),
        (attempt(stage("call", "failed", "boom")), "fail", "boom"),
        (attempt(stage("call", "skipped", "real", wasxfail="")), "xfail", "real"),
        (attempt(stage("call", wasxfail="")), "xpass", ""),
        (attempt(stage("call", "failed", longrepr="[XPASS(strict)] bug")), "xpass", "[XPASS(strict)] bug"),
        (attempt(stage("call", "skipped", longrepr=["t.py", 1, "Skipped: later"])), "skip", "later"),
        ([stage("setup", "failed", "fixture"), stage("teardown")], "error", "fixture"),
        ([stage("setup"), stage("call"), stage("teardown", "failed", "late")], "error", "late"),
        ([stage("setup"), stage("call", "failed", "boom"), stage("teardown", "failed", "late")], "error", "boom"),
        ([stage("setup"), stage("???", "failed", longrepr="worker crashed")], "error", "worker crashed"),
        (attempt(stage("call", "postponed", "odd")), "error", "odd"),
        (attempt(subtest(), subtest("failed"), stage("call")), "fail", "wrong"),
        (attempt(subtest("skipped"), stage("call")), "skip", ""),
    ],
)
def test_stages_fold_into_one_outcome(project, reports, outcome, message):
    (line,) = project.read_results(log(reports))
    assert (line["test"], line["address"], line["outcome"], line["message"]) == (TEST, NODE, outcome, message)
    assert "broken" not in line


@pytest.mark.parametrize("between", [[], [stage("teardown")]])
def test_a_rerun_that_passes_proves_nothing(project, between):
    text = log([stage("setup"), stage("call", "rerun", "first"), *between, *attempt(stage("call"))])
    assert [(line["outcome"], line["retried"]) for line in project.read_results(text)] == [("pass", True)]
    project.registry(entry(match={"test": NODE}))
    project.ingest(text, times=3)
    assert project.verdicts() == ["flaky"]


def test_workers_interleave(project):
    first = [{**line, "node": "gw0"} for line in attempt(stage("call"))]
    second = [{**line, "node": "gw1"} for line in attempt(stage("call", "failed", "boom"))]
    lines = project.read_results(log([line for pair in zip(first, second) for line in pair]))
    assert [line["outcome"] for line in lines] == ["pass", "fail"]


@pytest.mark.parametrize(
    "text, outcomes",
    [
        (log([stage("setup")], None), ["error"]),
        (log([stage("setup"), stage("call")], None), ["error"]),
        (log(attempt(stage("call")), None), ["pass"]),
        (log(attempt(stage("call")), 2), ["pass"]),
        (log(attempt(stage("call")))[:-9], ["pass"]),
        (log(attempt(stage("call")), None) + log(attempt(stage("call"))), ["pass", "pass"]),
        (log([{"$report_type": "CollectReport", "nodeid": "t.py", "outcome": "failed", "longrepr": "no"}]), ["error"]),
        (report(reported("passed"), status=3), ["pass"]),
        (report({"nodeid": NODE, "outcome": "passed", "setup": {"outcome": "passed"}}), ["error"]),
        (report(collectors=[{"nodeid": "t.py", "outcome": "failed", "longrepr": "no"}]), ["error"]),
        (report(reported("subtests passed")), ["pass"]),
    ],
)
def test_a_dead_session_is_broken(project, text, outcomes):
    assert [line["outcome"] for line in project.read_results(text)] == outcomes
    assert ("broken-run", None) in project.findings(text)


@pytest.mark.parametrize(
    "test, outcome, mark",
    [
        (reported("rerun"), "pass", "retried"),
        (reported("subtests passed"), "pass", "doubtful"),
        (reported("failed"), "fail", "text_lost"),
        (reported("xpassed"), "xpass", None),
        (reported("xfailed", call={"outcome": "skipped", "crash": {"message": "real"}}), "xfail", None),
        (reported("failed", call={"outcome": "failed", "longrepr": "[XPASS(strict)] bug"}), "xpass", None),
        (reported("failed", **{"???": {"outcome": "failed", "longrepr": "worker crashed"}}), "error", "crashed"),
    ],
)
def test_a_report_is_read_by_its_stages_and_its_word(project, test, outcome, mark):
    (line,) = project.read_results(report(test))
    assert (line["test"], line["outcome"]) == (TEST, outcome)
    assert [key for key in ("retried", "doubtful", "text_lost", "crashed") if key in line] == [mark][: bool(mark)]


@pytest.mark.parametrize(
    "more",
    [
        {"summary": {"collected": 2}},
        {"summary": {"deselected": 1}},
        {"collectors": [{"nodeid": "t.py", "outcome": "skipped", "longrepr": "('t.py', 2, 'Skipped: no torch')"}]},
    ],
)
def test_a_report_that_lacks_tests_makes_nothing_dead(project, more):
    project.registry(entry(match={"name": "other"}))
    project.ingest(report(reported("passed"), status=0, **more), "--complete")
    assert project.verdicts() == ["untested"]
    project.ingest(report(reported("passed"), status=0), "--complete")
    assert project.verdicts() == ["dead"]


def test_user_properties_become_facets(project):
    texts = [
        log(attempt(stage("call", user_properties=[["dtype", "half"], ["opset", 18], ["loss", float("nan")]]))),
        report(reported("passed", user_properties=[{"dtype": "half"}, {"opset": 18}, {"loss": float("nan")}])),
    ]
    for text in texts:
        assert project.read_results(text)[0]["facets"] == {"dtype": "float16", "opset": "18", "loss": "NaN"}


def sample_facets(project, line):
    return project.read_results(log(attempt(line, stage("call"))), "--samples")[1]["facets"]


def test_plain_parameters_become_facets(project):
    facets = sample_facets(project, subtest(keep=False, mode="it's", name="x"))
    assert facets == {
        **{"keep": "false", "kwargs.keep": "false", "mode": "it's", "kwargs.mode": "it's"},
        **{"kwargs.name": "x", "sample": "0"},
    }


def test_printed_arguments_become_facets(project):
    inputs = repr(["Tensor<torch.Size([5, 0]), dtype=torch.half>", (2, 1), "a, ]b", None])
    facets = sample_facets(project, subtest(sample_num=7, inputs=inputs, kwargs="{'dim': -1, 'dtype': torch.long}"))
    wanted = {"sample": "7", "input.dtype": "float16", "input.rank": "2", "input.shape.1": "0", "input.numel": "0"}
    wanted |= {"args.len": "3", "args.0.type": "tuple", "args.0.1": "1", "args.1": "a, ]b", "args.2": "none"}
    wanted |= {"kwargs.len": "2", "kwargs.dim": "-1", "kwargs.dim.type": "int", "kwargs.dtype": "int64"}
    assert {key: facets.get(key) for key in wanted} == wanted
    assert "unread" not in facets


@pytest.mark.parametrize(
    "printed, dtype, rank, shape",
    [
        ("tensor([0, 3])", "int64", "1", "[2]"),
        ("tensor(-3)", "int64", "0", "[]"),
        ("tensor([ True, False, False], device='cuda:0')", "bool", "1", "[3]"),
        ("tensor([[-8,  6,  1],\n        [ 9,  0,  2]], dtype=torch.int32)", "int32", "2", "[2, 3]"),
        ("tensor([1., 2.], requires_grad=True)", None, "1", "[2]"),
        ("tensor([nan, 1.0e+10], grad_fn=<AddBackward0>)", None, "1", "[2]"),
        ("tensor([-8.4-1.7j])", None, "1", "[1]"),
        ("tensor([])", None, "1", "[0]"),
        ("tensor([], size=(0, 3), dtype=torch.int64)", "int64", "2", "[0, 3]"),
        ("tensor([   0,    1,  ..., 1998, 1999])", "int64", "1", None),
        ("tensor([[0],\n        ...,\n        [9]])", "int64", "2", None),
        ("tensor(..., device='meta', size=(2,))", None, "1", "[2]"),
        ("tensor(indices=tensor([[0]], dtype=torch.int32),\n values=tensor([1.]), size=(4,), nnz=1)", None, "1", "[4]"),
    ],
)
def test_a_tensor_as_torch_prints_it_gives_what_its_text_tells(project, printed, dtype, rank, shape):
    facets = sample_facets(project, subtest(inputs=f"[1, ({printed},)]"))
    assert [facets.get(f"args.0.0.{part}") for part in ("dtype", "rank", "shape")] == [dtype, rank, shape]
    assert ("args.0.0.numel" in facets) == bool(shape)
    assert ("unread" in facets) == (not dtype or not shape)


def test_a_sequence_that_pytest_cut_short_keeps_its_type_and_its_start(project):
    line = subtest(inputs=f"[(tensor([1]), tensor({[0] * 100})), 2]")
    whole = line["_subtest.context"]["kwargs"]["inputs"]
    line["_subtest.context"]["kwargs"]["inputs"] = whole[:118] + "..." + whole[-119:]
    facets = sample_facets(project, line)
    assert (facets["input.type"], facets["input.0.shape"]) == ("tuple", "[1]")
    assert not {"input.len", "input.1", "args.len"} & set(facets) and "input" in facets["unread"]


def test_an_argument_that_pytest_cut_out_is_unknown_and_not_absent(project):
    line = subtest("failed", kwargs=repr({"first": 1, "long": "x" * 150, "dim": 0, "last": "y" * 150}))
    whole = line["_subtest.context"]["kwargs"]["kwargs"]
    line["_subtest.context"]["kwargs"]["kwargs"] = whole[:118] + "..." + whole[-119:]
    assert sample_facets(project, line) == {
        "kwargs.first": "1",
        "kwargs.first.type": "int",
        "unread": "kwargs",
        "sample": "0",
    }
    project.registry(entry(match={"test": NODE}, when="not defined(kwargs.dim)"))
    assert project.findings(log(attempt(line, stage("call")))) == [("unexpected-failure", TEST)]
    assert project.findings(log(attempt(subtest("failed", kwargs="{}"), stage("call")))) == []


def test_an_entry_on_a_sample_is_judged_sample_by_sample(project):
    project.registry(
        *(entry(match={"test": NODE}, when=f"kwargs.dim == {dim}") for dim in (0, 1)),
        entry(match={"test": NODE}, expect="skip", when="kwargs.dim == 2"),
    )
    text = log(attempt(subtest(dim=0), subtest("failed", dim=1), subtest(dim=2), stage("call")))
    assert project.findings(text) == [("unexpected-pass", TEST)]
    project.ingest(text, times=3)
    assert project.verdicts() == ["removable", "needed", "untested"]
    project.ingest(text, "--lifted", times=3)
    assert project.verdicts() == ["removable", "needed", "removable"]
    assert ("unexpected-failure", TEST) in project.findings(log(attempt(subtest("failed", dim=3), stage("call"))))


def test_a_test_that_broke_off_proves_none_of_its_samples(project):
    project.registry(entry(match={"test": NODE}, when="kwargs.dim == 0"))
    project.ingest(log(attempt(subtest(dim=0), stage("call", "failed", "boom"))), times=3)
    assert project.verdicts() == ["untested"]


@needs_shared
def test_one_real_run_reads_the_same_in_three_formats(project):
    first, second, third = (
        sorted(
            (line["test"], line["outcome"]) for line in project.json_lines("read", SHARED / f"ort/ort-1.26-a.{kind}.gz")
        )
        for kind in ("xml", "report.json", "reportlog.jsonl")
    )
    assert len(first) == 3654 and first == second == third


@pytest.mark.parametrize(
    "content, expected",
    [
        (log(attempt(stage("call", "failed", "boom")), status=1), True),
        (log(attempt(stage("call"))), False),
        (report(reported("failed", call={"outcome": "failed"})), True),
        (report(reported("failed", call={"outcome": "failed"}), summary={"collected": 1}), False),
    ],
)
def test_a_last_failure_is_doubted_unless_the_report_counts_the_tests(project, content, expected):
    (line,) = project.read_results(content)
    assert line.get("may_have_stopped_early", False) == expected


def test_a_subtest_that_passes_unexpectedly_is_no_failure(project):
    unexpected = {
        **subtest("failed", dim=1),
        "longrepr": {"reprcrash": {"message": "Failed: Test unexpectedly passed"}},
    }
    parent = stage("call", "failed", longrepr="contains 1 failed subtest")
    project.write("r.jsonl", log(attempt(subtest(dim=0), unexpected, parent), status=1))
    assert [line["outcome"] for line in project.json_lines("read", "--samples", "r.jsonl")] == [
        "xpass",
        "pass",
        "xpass",
    ]
