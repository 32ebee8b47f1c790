"""Warnings take one line, and lint holds nothing against an entry whose tests have not run."""
import pytest
from harness import entry, json_lines

OPS = """\
OPS = (
    TorchLibOpInfo("a", f, nondeterministic=True).skip(reason="r", matcher=lambda s: odd(s)),
    TorchLibOpInfo("b", f, nondeterministic=True),
    TorchLibOpInfo("c", f).skip(reason="r", matcher=lambda s: s.kwargs.get("dim") is not None),
    TorchLibOpInfo("d", f).skip(reason="r", matcher=lambda s: s.args[0].dtype != torch.bool),
)
"""
SUMMARY = "ops.py: 2 items not understood, 1 entry kept with an unknown condition; `unskip lint --all` lists them"


def include_ops(project, *more):
    project.write("ops.py", OPS)
    project.registry(include=[{"path": "ops.py", "format": "onnxscript"}, *more])


def sampled(test, **parameters):
    line = {"test": test, "outcome": "pass"}
    return json_lines({**line, "sample": 0, "parameters": parameters}, line)


def lint_lines(project):
    report = project.json("lint", code=(0, 1))
    return [[item["line"] for item in report[key]] for key in ("findings", "unchecked")]


@pytest.mark.parametrize("command", ["status", "lint", "runs", "match", "report"])
def test_a_command_counts_the_exceptions_in_one_line(project, command):
    include_ops(project)
    project.ingest({"test_output_match_opinfo__a_cpu_bool": "pass"})
    assert project.unskip(command).stderr == f"unskip: {SUMMARY}\n"


def test_the_named_command_lists_them_and_finds_no_fault(project):
    include_ops(project)
    lines = project.unskip("lint", "--all").stderr.splitlines()
    assert sorted(lines) == [
        "unskip: ops.py:2: kept with an unknown condition: odd(s)",
        "unskip: ops.py:2: not understood: nondeterministic leaves values unchecked",
        "unskip: ops.py:3: not understood: nondeterministic leaves values unchecked",
    ]
    assert "`unskip -C . lint --all`" in project.unskip("-C", ".", "runs").stderr


def test_several_lists_share_the_line(project):
    project.write("list.txt", "a.*\n" * 12)
    include_ops(project, {"path": "list.txt", "format": "lines"})
    assert project.unskip("lint").stderr.startswith("unskip: 2 files: 14 items not understood, 1 entry kept")


def test_a_fault_of_the_registry_is_not_hidden_in_that_line(project):
    include_ops(project, "none/*.yaml", "gone/*.yaml")
    summary, fault = project.unskip("lint").stderr.splitlines()
    assert summary.endswith(SUMMARY)
    assert fault.endswith("no file matches 'none/*.yaml'; `unskip lint --all` lists 1 more warning")
    assert "no file matches 'gone/*.yaml'" in project.unskip("lint", "--all").stderr


@pytest.mark.parametrize(
    "facet", [{"match": {"name": "b", "dtpye": "int8"}}, {"match": {"name": "b"}, "when": "x > 1"}]
)
def test_an_unknown_facet_is_a_finding_once_the_tests_have_run(project, facet):
    project.registry(entry(**facet))
    for results in ({"a": "pass"}, {"a": "pass", "b": "skip"}):
        project.ingest(results)
        assert "The facets of 1 entry cannot be checked" in project.unskip("lint").stdout
        assert "no test has the facet" not in project.unskip("status").stderr
    assert "unskip.yaml:3: unchecked: no test has the facet" in project.unskip("lint", "--all").stdout
    project.ingest({"b": "pass"})
    assert lint_lines(project) == [[3], []]
    assert "no test has the facet" in project.unskip("status").stderr


def test_a_facet_of_samples_needs_a_run_that_keeps_them(project):
    project.registry(entry(match={"name": "a", "kwargs.dmi": 1}))
    project.ingest({"a": "pass"})
    assert lint_lines(project) == [[], [3]]
    project.ingest(sampled("a", dim="1"))
    assert lint_lines(project) == [[3], []]


def test_a_matcher_is_a_finding_only_if_its_samples_leave_it_undecided(project):
    include_ops(project)
    project.ingest({"test_output_match_opinfo__a_cpu_bool": "pass"})
    assert lint_lines(project) == [[], [4, 5]]
    tests = [f"test_output_match_opinfo__{op}_cpu_bool" for op in "cd"]
    project.ingest("".join(sampled(test, inputs="[1, <Odd>]", kwargs="{}") for test in tests))
    assert lint_lines(project) == [[5], []]


def test_status_names_one_missing_facet_and_counts_the_rest(project):
    project.registry(*(entry(when=f"{facet} > 1") for facet in "xyzz"))
    project.ingest({"a": "pass"})
    [note] = project.unskip("status").stderr.splitlines()
    assert "no test has the facet 'x'" in note and note.endswith("`unskip lint` lists 2 more")
