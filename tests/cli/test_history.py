"""runs, diff, matrix, export and the SQL views."""
import csv
import io
import re
import subprocess

import pytest
from harness import ROOT, SHARED, case, entry, junit, needs_shared

RULES = {"rules": [r"(?<op>[a-z]+)_(?<dtype>f\d+)_(?<opset>\d+)"]}


def test_runs_are_listed_by_time(project):
    project.ingest({"a": "pass", "b": "fail"}, "--run", "late", "--complete", "--tag", "os=mac")
    project.unskip("ingest", "--at", "2020-01-01", "--lifted", "run.out")
    assert [
        (run["number"], run["name"], run["complete"], run["lifted"], run["tags"], run["outcomes"]["fail"])
        for run in project.json("runs")["runs"]
    ] == [(2, None, False, True, {}, 1), (1, "late", True, False, {"os": "mac"}, 1)]
    assert re.search(r"1  late .* 2 tests: 1 pass, 1 fail  complete, os=mac", project.unskip("runs").stdout)


def test_diff(project):
    project.ingest(
        {"fixed": "xfail", "broke": "pass", "gone": "pass", "hidden": "fail", "back": "skip", "same": "fail"},
        "--run",
        "old",
    )
    project.ingest(
        {"fixed": "xpass", "broke": "error", "new": "fail", "hidden": "skip", "back": "pass", "same": "error"}
    )
    diff = project.json("diff", "old", "2")
    del diff["causes"]
    assert diff == {
        "fixed": ["fixed"],
        "regressed": ["broke"],
        "added": ["new"],
        "removed": ["gone"],
        "skipped": ["hidden"],
        "unskipped": ["back"],
    }
    assert "1 regressed, 1 fixed, 1 added, 1 removed" in project.unskip("diff", "1", "2").stdout
    assert "did you mean 'old'" in project.refusal("diff", "odl", "2")
    assert "no run 9" in project.refusal("diff", "1", "9")


def test_a_name_that_two_configs_share_is_ambiguous(project):
    for config in ("cpu", "cuda"):
        project.ingest({"a": "pass"}, "--run", "night", "--tag", f"config={config}")
    assert "give a number" in project.refusal("diff", "night", "1")


def test_causes_leave_out_operators_and_signatures(project):
    messages = [
        "ort.capi.Fail: /s/a.cc:3 virtual ort::Status ort::Gru::Run(ort::Context*) const"
        " no Add(14) node with name 'n1'",
        "Fail: /s/b.h:9 ort::RNN<T>::RNN(const Info&) [with T = float] no ai.onnx:Adam(1) node with name ''",
    ]
    project.write("r.xml", junit([case(f"t{n}", "fail", message) for n, message in enumerate(messages)]))
    causes = {finding["cause"] for finding in project.json("check", "r.xml", code=1)["findings"]}
    assert causes == {"Fail: <path>:<n> no <op> node with name '<node>'"}


def test_causes_mask_numbers_addresses_and_paths(project):
    messages = {
        "a": "bad value -1.5e-3 in [1, 2] at 0x7f01 from /src/a/x.cc:12\nmore",
        "b": "bad value 7 in [3] at 0xdeadbeef from C:\\src\\y.cc:9",
        "c": "no kernel for float16",
        "d": "no kernel for float64",
        "e": "AssertionError:\n\nshapes differ",
    }
    project.ingest(dict.fromkeys(messages, "pass"))
    project.ingest([case(test, "fail", message) for test, message in messages.items()])
    assert [(group["cause"], group["tests"]) for group in project.json("diff", "1", "2")["causes"]] == [
        ("bad value <n> in [<n>] at <address> from <path>:<n>", ["a", "b"]),
        ("AssertionError: shapes differ", ["e"]),
        ("no kernel for float16", ["c"]),
        ("no kernel for float64", ["d"]),
    ]


@pytest.fixture
def filled(project):
    project.registry(entry("skip", {"op": "mul"}), facets=RULES)
    project.ingest({"add_f16_9": "fail", "add_f32_9": "fail", "sub_f16_9": "pass"}, "--tag", "v=1")
    project.ingest(
        {"add_f16_9": "pass", "add_f16_18": "fail", "add_f32_9": "skip", "mul_f32_9": "skip", "other": "pass"},
        "--complete",
        "--tag",
        "v=2",
    )
    return project


def squares(project, *flags):
    keys = ("passing", "failing", "skipped", "masked", "never_run")
    return [
        (cell["row"], cell["col"], *[cell[key] for key in keys]) for cell in project.json("matrix", *flags)["cells"]
    ]


def test_matrix_counts_the_newest_results_of_tests_that_exist(filled):
    wanted = [("add", "float16", 1, 1, 0, 0, 0), ("add", "float32", 0, 0, 1, 0, 1), ("mul", "float32", 0, 0, 1, 1, 0)]
    assert squares(filled) == wanted
    assert "1 of 5 tests lack 'op' or 'dtype'" in filled.unskip("matrix").stderr
    filled.unskip("ingest", "--list", "-", stdin="add_f16_9\ndiv_f16_9\n")
    assert squares(filled) == wanted[:2] + [("div", "float16", 0, 0, 0, 0, 1)] + wanted[2:]


def test_matrix_filters_and_other_axes(filled):
    assert squares(filled, "--cols", "opset", "--where", "dtype=half") == [
        ("add", "9", 1, 0, 0, 0, 0),
        ("add", "18", 0, 1, 0, 0, 0),
    ]
    assert squares(filled, "--where", "opset >= 10", "--where", "op=add,mul") == [("add", "float16", 0, 1, 0, 0, 0)]
    assert squares(filled, "--cols", "v", "--where", "name=add_f16_9") == [
        ("add", "1", 0, 1, 0, 0, 0),
        ("add", "2", 1, 0, 0, 0, 0),
    ]
    assert squares(filled, "--in-run", "1", "--where", "op=sub") == [("sub", "float16", 1, 0, 0, 0, 0)]
    assert "no test meets" in filled.unskip("matrix", "--where", "op=none").stderr
    assert "did you mean 'dtype'" in filled.refusal("matrix", "--cols", "dtpye")


@pytest.mark.parametrize(
    "form, lines",
    [
        ("text", ["op   float16  float32", "add  1✓ 1✗    1?", "mul  ·        1m"]),
        ("markdown", ["| op | float16 | float32 |", "|---|---|---|", "| add | 1✓ 1✗ | 1? |", "| mul |  | 1m |"]),
        ("csv", ["op,float16,float32", 'add,"1 passing, 1 failing","1 never run"', 'mul,,"1 masked"']),
    ],
)
def test_matrix_forms(filled, form, lines):
    output = filled.unskip("matrix", "--format", form).stdout
    assert [line.rstrip() for line in output.splitlines()[: len(lines)]] == lines


def test_users_text_stays_text_in_tables(project):
    project.ingest([case("=cmd|'/c calc'!A1", "fail", '@SUM(1,"2")\nnext', op="<b>|*x*", dtype="+1")])
    [row] = csv.DictReader(io.StringIO(project.unskip("export").stdout))
    assert (row["test"], row["message"], row["dtype"]) == ("'=cmd|'/c calc'!A1", '\'@SUM(1,"2")\\nnext', "'+1")
    [line] = project.json_lines("export")
    assert (list(line), line["message"]) == (list(row), '@SUM(1,"2")\nnext')
    assert "| &lt;b&gt;\\|\\*x\\* |" in project.unskip("matrix", "--format", "markdown").stdout
    assert project.unskip("matrix", "--format", "csv").stdout.startswith('op,"\'+1"')


def test_export_filters(filled):
    lines = filled.json_lines("export", "--where", "name=add_f16_9")
    assert [(line["run"], line["run_at"], line["outcome"], line["dtype"]) for line in lines] == [
        (1, "2026-01-01 01:00:00", "fail", "float16"),
        (2, "2026-01-01 02:00:00", "pass", "float16"),
    ]
    assert len(filled.json_lines("export", "--in-run", "1")) == 3


def query(project, statement, *flags):
    return subprocess.run(
        ["sqlite3", *flags, ".unskip/history.db", statement],
        cwd=project.path,
        check=True,
        text=True,
        capture_output=True,
    ).stdout.split()


def test_views_follow_the_registry(project):
    project.ingest([case("s::add_f16_9", "fail"), case("s::mul_f32_18", op="Mul")], "--tag", "opset=7")
    project.registry(facets=RULES)
    project.ingest({"cast_f16_1_x_f32_1": "skip"})
    assert query(project, "SELECT run, test, outcome, op, dtype, opset FROM results WHERE opset >= 9") == [
        "1|s::add_f16_9|fail|add|float16|9",
        "1|s::mul_f32_18|pass|Mul|float32|18",
    ]
    assert query(project, "SELECT value FROM result_facets WHERE run = 2 AND facet IN ('dtype', 'opset')") == [
        "float16",
        "float32",
        "1",
    ]


def test_views_have_the_documented_columns(filled):
    manual = (ROOT / "docs/history.md").read_text()
    for view in ("runs", "results", "result_facets"):
        documented = re.findall(r"`(\w+)`", re.search(rf"^\| `{view}` \|.*?\|(.*)", manual, re.M).group(1))
        assert query(filled, f"SELECT name FROM pragma_table_info('{view}')") == documented


@needs_shared
def test_real_diff(project):
    for name in ("ort-1.22", "ort-1.26-a"):
        project.unskip("ingest", SHARED / f"ort/{name}.xml.gz")
    diff = project.json("diff", "1", "2")
    assert [len(diff[key]) for key in ("fixed", "regressed", "added", "removed")] == [310, 0, 0, 0]
