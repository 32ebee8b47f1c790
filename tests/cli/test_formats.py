"""The JSON formats of other runners, torch-mlir's log, and what all JSON readers share."""
import json
import os
import subprocess
import sys

import pytest
from harness import SHARED, UNSKIP, entry, json_lines, junit, needs_shared


def summary(lines):
    return [(line["test"], line["outcome"], *(key for key in ("retried", "crashed") if key in line)) for line in lines]


def gtest(*tests, **header):
    return json.dumps({"tests": 1, **header, "testsuites": [{"name": "S", "op": "Add", "testsuite": list(tests)}]})


def lit(*codes):
    tests = [
        {"code": code, "name": f"my.suite :: d.e/{code}.ll", "output": "Script:\nx: error: no\n"} for code in codes
    ]
    return json.dumps({"__version__": [14, 0, 6], "tests": tests})


def ctrf(*tests, **counts):
    return json.dumps({"results": {"tool": {"name": "x"}, "summary": counts, "tests": list(tests)}})


def jest(*tests, name="/home/ci/a.test.js", status="passed", **header):
    file = {"assertionResults": list(tests), "message": "cannot load", "name": name, "status": status}
    return json.dumps({"numTotalTests": 1, **header, "testResults": [file]})


def go(*events):
    keys = ("Action", "Test", "Output")
    return json_lines(*({"Package": "p", **dict(zip(keys, event.split(" ", 2)))} for event in events))


TORCH_MLIR = """PASS - "Add_basic"
XFAIL - "Mul_basic"
FAIL - "Div_basic"
XPASS - "Sub_basic"

Unexpected outcome summary: (linalg)

****** Failed tests - 1 tests
    FAIL - "Div_basic"
        Compilation error: no lowering

        for aten.div

****** Unexpectedly Passed tests - 1 tests
    XPASS - "Sub_basic"

Summary:
    Passed: 1
    Failed: 1
    Expectedly Failed: 1
    Unexpectedly Passed: 1
"""


def test_googletest(project):
    lines = project.read_results(
        gtest(
            {"name": "A", "status": "RUN", "result": "COMPLETED", "time": "0.5s", "classname": "S", "dtype": "half"},
            {"name": "B", "status": "RUN", "result": "SKIPPED", "failures": [{"failure": "one"}, {"failure": "two"}]},
            {"name": "C", "status": "RUN", "result": "SKIPPED"},
            {"name": "D", "status": "NOTRUN"},
        )
    )
    assert summary(lines) == [("S::A", "pass"), ("S::B", "fail"), ("S::C", "skip"), ("S::D", "skip")]
    assert (lines[0]["duration"], lines[0]["facets"], lines[1]["text"]) == (
        0.5,
        {"dtype": "float16", "op": "Add"},
        "one\ntwo",
    )


def test_lit(project):
    wanted = {"PASS": ("pass",), "FLAKYPASS": ("pass", "retried"), "TIMEOUT": ("fail", "crashed"), "XFAIL": ("xfail",)}
    wanted |= {
        "XPASS": ("xpass",),
        "UNSUPPORTED": ("skip",),
        "UNRESOLVED": ("error",),
        "NEW": ("error",),
        "FAIL": ("fail",),
    }
    lines = project.read_results(lit(*wanted))
    assert summary(lines) == [(f"my-suite.d_e::{code}.ll", *rest) for code, rest in wanted.items()]
    assert (lines[-1]["address"], lines[-1]["message"]) == ("my.suite :: d.e/FAIL.ll", "error: no")


def test_ctrf(project):
    lines = project.read_results(
        ctrf(
            {"name": "a", "status": "passed", "suite": ["x", "y"], "duration": 1500, "labels": {"op": "Add"}},
            {"name": "b", "status": "passed", "suite": "x", "retries": 1},
            {"name": "c", "status": "other", "rawStatus": "todo"},
            {"name": "d", "status": "other"},
            {"name": "t.py::e", "status": "pending", "suite": "t.py"},
        )
    )
    assert summary(lines) == [
        ("x > y::a", "pass"),
        ("x::b", "pass", "retried"),
        ("c", "skip"),
        ("d", "error"),
        ("t::e", "skip"),
    ]
    assert (lines[0]["duration"], lines[0]["facets"]) == (1.5, {"op": "Add"})


@pytest.mark.parametrize("path", ["/home/ci/a.test.js", "C:\\work\\a.test.js", "a.test.js"])
def test_jest_and_vitest(project, path):
    text = jest(
        {"fullName": "a", "status": "passed", "invocations": 2},
        {"fullName": "b", "status": "passed", "failureMessages": ["the first attempt"]},
        {"fullName": "c", "status": "failed", "failureMessages": ["Error: Expect test to fail"]},
        {"fullName": "d", "status": "todo"},
        name=path,
        status="failed",
    )
    wanted = [("a", "pass", "retried"), ("b", "pass", "retried"), ("c", "xpass"), ("d", "skip")]
    assert summary(project.read_results(text)) == [(f"a.test.js::{name}", *rest) for name, *rest in wanted]


def test_go(project):
    text = "go: downloading x\n" + go(
        "run A", "run B", "output B === RUN B\n", "output B wrong\n", "pass A", "fail B", "run BenchmarkC", "fail"
    )
    lines = project.read_results(text)
    assert summary(lines) == [("p::A", "pass"), ("p::B", "fail")]
    assert lines[1]["text"] == "wrong" and "broken" not in lines[1]


@pytest.mark.parametrize("prefix", ["", "2026-03-07T10:00:00.1234567Z "])
def test_torch_mlir_log(project, prefix):
    noise = "[1/9] Building CXX object\n" * 20000
    lines = project.read_results("".join(f"{prefix}{line}\r\n" for line in (noise + TORCH_MLIR).splitlines()))
    assert summary(lines) == [
        ("Add_basic", "pass"),
        ("Mul_basic", "xfail"),
        ("Sub_basic", "xpass"),
        ("Div_basic", "fail"),
    ]
    assert lines[-1]["text"] == "Compilation error: no lowering\nfor aten.div" and "broken" not in lines[-1]


@pytest.mark.parametrize(
    "text, outcomes",
    [
        (gtest({"name": "", "status": "RUN", "failures": [{"failure": "set-up"}]}), ["fail"]),
        (gtest({"name": "A", "status": "RUN"}, failures=1), ["pass"]),
        (ctrf({"name": "a", "status": "passed"}, failed=1), ["pass"]),
        (jest(status="failed"), ["error"]),
        (jest({"fullName": "a", "status": "passed"}, wasInterrupted=True), ["pass"]),
        (jest({"fullName": "a", "status": "passed"}, success=False), ["pass"]),
        (go("run A", "fail"), ["error"]),
        (go("run A", "pass A"), ["pass"]),
        (go("run A", "pass A", "fail"), ["pass", "error"]),
        (go("run A", "pass A", "pass", "start")[:-5], ["pass"]),
        ("FAIL\tp [build failed]\n" + go("fail"), ["error"]),
        ('PASS - "a"\n', ["pass"]),
        ('PASS - "a"\n\nSummary:\n    Passed: 2\n', ["pass"]),
        ("*** RUNNING TEST: a ***\n", []),
        (json_lines({"unskip": 1}, {"test": "a", "outcome": "pass"}), ["pass"]),
        (json_lines({"unskip": 1}, {"test": "a", "outcome": "pass"}) + '{"test": "b", "out', ["pass"]),
        (json_lines({"unskip": 1}, {"start": "a"}, {"end": True}), ["error"]),
        (json_lines({"unskip": 1}, {"start": "a"}, {"test": "a", "sample": 0, "outcome": "pass"}), ["error"]),
    ],
)
def test_a_dead_run_is_broken(project, text, outcomes):
    assert [line["outcome"] for line in project.read_results(text)] == outcomes
    assert ("broken-run", None) in project.findings(text)


ONE = '{"test": "a", "outcome": "pass"}\n'


@pytest.mark.parametrize(
    "text, message",
    [
        (gtest({"name": "A"}), "r.out:1: this is a googletest listing"),
        (lit("PASS")[:-2], "r.out:1: truncated JSON"),
        (lit("PASS") + "\n" + lit("FAIL"), "r.out:2: there is more after the end"),
        ('{"__version__": [1],\n"tests": [\n"PASS"]}', "r.out:3: each of tests[] must be an object"),
        ('{"__version__": [1],\n"tests": [\n{"code": "PASS"}]}', "r.out:3: a test has no 'name'"),
        ('{"exitcode": 0, "summary": {"passed": 3}}', "without --json-report-summary"),
        (go("run A") + '{"Action": "pass" "Test": "A"}\n', "r.out:2: malformed JSON"),
        (TORCH_MLIR * 2, "r.out:22: a second run starts here"),
        (ONE + '{"test": "b", "outcome": "passed"}\n', "r.out:2: unknown outcome 'passed'; did you mean 'pass'?"),
        (ONE + '\n{"test": "b"}\n', "r.out:3: a result needs 'test' and 'outcome'"),
        (ONE + '{"test": "b", "outcome": "pass", "facets": "op=Add"}', "r.out:2: 'facets' must be a JSON object"),
        (ONE + ONE.strip() * 2, "r.out:2: each line must be one JSON object"),
        (ONE + ONE[:20], "r.out:2: malformed JSON"),
        ('{"unskip": 2}\n', "reads only version 1"),
        (ONE.encode("utf-16"), "UTF-16"),
        ('{"stats": {"passes": 1}}', "does not read mocha's JSON"),
        ('{"a": ' + "[" * 200, "deeper than the limit of 128"),
        ('{"tests": 1, "testsuites": [], "testsuites[].testsuite": [{"status": "RUN"}], }', "expected a key"),
    ],
)
def test_bad_files_are_refused_with_their_cause(project, text, message):
    assert message in project.refusal("ingest", project.write("r.out", text))
    assert not (project.path / ".unskip").exists()


def test_names_are_spelt_in_json_as_in_xml(project):
    name = "a\0b\x1b\ud801😀\\u0000"
    raw = json_lines({"test": name, "outcome": "pass"}).encode() + b'{"test": "\xff", "outcome": "pass"}'
    assert [line["test"] for line in project.read_results(raw)] == ["a#x00b#x1B#xD801😀\\u0000", "#xFF"]


def test_values_may_straddle_blocks(project):
    tests = [{"name": f'😀\\"{n}' + "é" * (n % 97), "status": "passed", "duration": n} for n in range(9000)]
    lines = project.read_results("\ufeff" + json.dumps(json.loads(ctrf(*tests)), indent=1).replace("\n", "\r\n"))
    assert [(line["test"], round(line["duration"] * 1000)) for line in lines] == [
        (t["name"], t["duration"]) for t in tests
    ]


def test_own_lines_read_back_the_same(project):
    text = json_lines(
        {"unskip": 1, "tags": {"torch": "2.9"}, "lifted": True},
        {"test": "t.py::a", "outcome": "pass", "retried": True, "facets": {"op": ["Add", "Mul"]}},
        {"test": "t.py::b", "outcome": "fail", "sample": "first", "message": "no", "parameters": {"dim": "1"}},
        {"test": "t.py::b", "outcome": "pass", "duration": 2},
        {"test": "a::b::c", "suite": "a::b", "outcome": "error", "crashed": True, "text": "one\ntwo"},
        {"end": True},
    )
    lines = project.read_results(text, "--samples")
    assert summary(lines) == [
        ("t::a", "pass", "retried"),
        ("t::b", "fail"),
        ("t::b", "fail"),
        ("a::b::c", "error", "crashed"),
    ]
    assert lines[2]["facets"] == {"dim": "1", "kwargs.dim": "1", "sample": "first"}
    assert project.read_results(json_lines(*lines), "--samples") == lines


def test_a_file_can_describe_its_run(project):
    def described(config):
        header = {"unskip": 1, "tags": {"config": config, "torch": "2.9"}, "lifted": True, "timestamp": "2026-02-03"}
        return project.write(f"{config}.jsonl", json_lines(header) + ONE + '{"end": true}')

    project.registry(entry(when="torch < 3"))
    assert "differs from an earlier file's" in project.refusal("ingest", described("cpu"), described("cuda"))
    assert "some files are lifted" in project.refusal("ingest", described("cpu"), project.write("plain.jsonl", ONE))
    project.unskip("ingest", described("cpu"), "--tag", "torch=2.8")
    (run,) = project.json("runs")["runs"]
    assert (run["config"], run["tags"], run["lifted"], run["at"]) == (
        "cpu",
        {"torch": "2.8"},
        True,
        "2026-02-03T00:00:00Z",
    )


def test_a_folder_may_hold_other_files_but_no_damaged_results(project):
    others = {
        "package.json": '{"name": "x"}',
        "list.json": "[1, 2]",
        "events.jsonl": "{}\n{}\n",
        "build.log": "{ odd\n",
    }
    for name, text in {**others, "r.xml": junit({"a": "pass"}), "r.json": lit("PASS")}.items():
        project.write(f"out/{name}", text)
    assert "passed over 4 files" in project.unskip("read", "out").stderr
    for damaged in ('{"created": 17', "", "Killed\n", lit("PASS")[:-1]):
        project.write("out/shard.json", damaged)
        assert "out/shard.json" in project.refusal("ingest", "out")


@pytest.mark.skipif("UNSKIP_SANITIZED" in os.environ, reason="the sanitizer holds on to freed memory")
@pytest.mark.parametrize(
    "make",
    [
        lambda count: lit(*["PASS"] * count),
        lambda count: jest(*[{"fullName": "a", "status": "passed"}] * count),
        lambda count: json.dumps(
            {"collectors": [{"nodeid": "", "outcome": "passed", "result": [{"nodeid": "a"}] * count}], "tests": []}
        ),
        lambda count: go("run A", "pass A") * count,
        lambda count: ONE * count,
    ],
)
def test_memory_does_not_grow_with_the_file(project, make):
    def peak_kib(count):
        command = ["time", "-f", "%M", UNSKIP, "read", project.write("big.json", make(count))]
        done = subprocess.run(command, cwd=project.path, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
        return int(done.stderr.split()[-1])

    assert peak_kib(150_000) < peak_kib(30_000) + 2048


@needs_shared
def test_the_shared_result_files():
    done = subprocess.run([sys.executable, SHARED / "results/check", UNSKIP], text=True, capture_output=True)
    assert done.returncode == 0, done.stdout
