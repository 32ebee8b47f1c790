"""The limits of docs/limits.md, each met under a cap on memory and on CPU time."""
import gzip
import io
import json
import os
import resource
import subprocess
import tarfile
import zipfile

import pytest
from harness import UNSKIP, case, entry, json_lines, junit

MIB = 1 << 20
SANITIZED = "UNSKIP_SANITIZED" in os.environ
ONE = junit({"a": "pass"}).encode()


def capped(project, *arguments, code):
    def set_caps():
        resource.setrlimit(resource.RLIMIT_CPU, (120 if SANITIZED else 30,) * 2)
        if not SANITIZED:  # ASan reserves terabytes
            resource.setrlimit(resource.RLIMIT_AS, (1024 * MIB,) * 2)

    done = subprocess.run([UNSKIP, *arguments], cwd=project.path, capture_output=True, text=True, preexec_fn=set_caps)
    assert done.returncode == code, done.stderr[-2000:]
    return done


def repeated(head, unit, mib):
    """A gzip file of `head` and then that much of `unit`; members may follow one another."""
    return gzip.compress(head) + gzip.compress(unit * (MIB // len(unit))) * mib


def zipped(*members, prefix=""):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, content in enumerate(members):
            archive.writestr(f"{prefix}{number}", content)
    return packed.getvalue()


def nested_zips(content, depth, copies=1):
    for _ in range(depth):
        content = zipped(*[content] * copies)
    return content


def tar_of_zeros(name):
    member = tarfile.TarInfo(name)
    member.size = 1024 * MIB
    return gzip.compress(repeated(member.tobuf(), b"\0", 1024))


LIT = b'{"__version__": [1], "tests": [{"code": "FAIL", "name": "s :: a", "output": '
LINE = b'{"test": "a", "outcome": "fail", "text": '
RESULTS = {
    "XML nesting": (lambda: b"<testsuite>" * 1_000_000, "limit of 256"),
    "XML entities": (lambda: b'<!DOCTYPE a [<!ENTITY b "c">]>' + ONE, "reads no DTD"),
    "XML attribute": (lambda: repeated(b'<testsuite name="', b"a>", 2000), "limit of 128 MiB"),
    "XML comment": (lambda: repeated(b"<testsuite><!--", b"<a>.", 2000), "limit of 128 MiB"),
    "JSON nesting": (lambda: LIT + b"[" * 1_000_000, "limit of 128"),
    "JSON line nesting": (lambda: LINE + b"[" * 100_000, "limit of 128"),
    "JSON text": (lambda: repeated(LIT + b'"', b"a", 2000), "limit of 128 MiB"),
    "JSON line": (lambda: repeated(LINE + b'"', b"a", 2000), "limit of 128 MiB"),
    "JSON values": (lambda: repeated(LIT + b"[", b"0,", 100), "limit of 1000000 values"),
    "JSON line values": (lambda: repeated(LINE + b"[", b"{},", 100), "limit of 1000000 values"),
    "XML name": (lambda: junit({"a" * 20 * MIB: "pass"}), "limit of 64 KiB"),
    "JSON name": (lambda: json_lines({"unskip": 1}, {"test": "a" * 20 * MIB, "outcome": "pass"}), "limit of 64 KiB"),
    "archive nesting": (lambda: nested_zips(ONE, 5), "limit of 4"),
    "compression": (lambda: gzip.compress(repeated(b"a log\n", b"." * 4095 + b"\n", 10_000)), "unpacks to more"),
    "members passed over": (lambda: tar_of_zeros("._core"), "unpacks to more"),
    "many members": (lambda: nested_zips(zipped(*[b""] * 1000, prefix="._"), 3, 100), "unpacks to more"),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_file_past_a_limit(project, name):
    make, message = RESULTS[name]
    refusal = capped(project, "ingest", project.write("r.out", make()), code=2).stderr
    assert "r.out" in refusal and message in refusal
    assert not (project.path / ".unskip").exists()


def doubling_aliases(form):
    return "a0: &a0 {x: y}\n" + "".join(f"a{i + 1}: &a{i + 1} {form.format(f'*a{i}')}\n" for i in range(60))


def mappings(count, size):
    return ", ".join("{" + ", ".join(f"k{i}_{key}: 1" for key in range(size)) + "}" for i in range(count))


REGISTRIES = {
    "nesting": (lambda: "entries: " + "[" * 1_000_000, "limit of 32"),
    "aliases": (lambda: doubling_aliases("[{0}, {0}]"), "aliases expanded"),
    "merges": (lambda: doubling_aliases("{{<<: [{0}, {0}]}}"), "aliases expanded"),
    "aliases of long text": (
        lambda: f"entries: [&e {{expect: skip, match: {{name: a}}, reason: {'x' * MIB}}}{', *e' * 10_000}]",
        "aliases expanded",
    ),
    "keys": (lambda: f"entries: [{mappings(1, 200_000)}]", "limit of 1000 keys"),
    "merged keys": (lambda: f"entries: [{{<<: [{mappings(2000, 100)}]}}]", "limit of 1000 keys"),
    "condition": (
        lambda: f"entries: [{json.dumps(entry(when='(' * 100_000 + 'a == 1' + ')' * 100_000))}]",
        "limit of 64",
    ),
    "own regex limit": (lambda: "facets: {rules: ['(*LIMIT_MATCH=4000000000)(?<op>a)']}", "limit on regex work"),
    "include cycle": (lambda: "include: [unskip.yaml]", "include cycle"),
    "endless file": (lambda: "include: [/dev/zero]", "limit of 256 MiB"),
}


@pytest.mark.parametrize("name", REGISTRIES)
def test_a_registry_past_a_limit(project, name):
    make, message = REGISTRIES[name]
    project.write("unskip.yaml", "version: 1\n" + make())
    assert message in capped(project, "status", code=2).stderr


@pytest.mark.parametrize(
    "format, text, message",
    [
        ("onnxruntime", '{"a": ' + "[" * 100_000, "limit of 32"),
        ("torch-mlir", "A_XFAIL_SET = " + "(" * 100_000, "limit of 200"),
        ("torch-mlir", "A_XFAIL_SET = " + "B | " * 100_000 + "B", "limit of 400"),
    ],
    ids=["JSONC", "brackets", "chain"],
)
def test_a_foreign_list_past_a_limit(project, format, text, message):
    assert message in capped(project, "import", format, project.write("list", text), code=2).stderr


@pytest.mark.parametrize("depth, code", [(30, 0), (40, 2)])
def test_includes_are_read_once_and_nest_to_a_limit(project, depth, code):
    project.registry(include=["0.yaml"])
    for i in range(depth):
        project.write(f"{i}.yaml", f"include: [{i + 1}.yaml, ./{i + 1}.yaml]")
    project.write(f"{depth}.yaml", "[]")
    assert ("limit of 32" in capped(project, "status", code=code).stderr) == bool(code)


RUNAWAY = "(a+)+$"
TRAPS = [f"{'a' * 60}!{i}" for i in range(5000)]
RUNAWAY_ENTRIES = {
    "match": entry(match={"name": {"regex": RUNAWAY}}),
    "except": entry(match={"name": "a*"}, **{"except": [{"name": {"regex": RUNAWAY}}]}),
    "when": entry(match={"name": "a*"}, when=f"name =~ '{RUNAWAY}'"),
    "fails_with": entry(match={"name": "a*"}, fails_with={"regex": RUNAWAY}),
}


def write_after_a_stale_entry(project, runaway):
    stale = entry(match={"name": "b"})
    lines = ["version: 1", "policy: {min_passes: 1}", "entries:", f"- {json.dumps(stale)}", f"- {json.dumps(runaway)}"]
    lines.append("verify: {runner: pytest, command: [python3, -m, pytest]}")
    project.write("unskip.yaml", "\n".join(lines) + "\n")


@pytest.mark.parametrize("place", RUNAWAY_ENTRIES)
def test_a_regex_that_gives_up_is_refused_with_its_line(project, place):
    write_after_a_stale_entry(project, RUNAWAY_ENTRIES[place])
    project.write("r.xml", "<testsuite>" + "".join(case(name, "fail", name) for name in TRAPS) + "</testsuite>")
    done = capped(project, "check", "r.xml", code=2)
    assert f"unskip.yaml:5: the regex '{RUNAWAY}' is over the limit" in done.stderr and not done.stdout


def test_each_command_refuses_a_regex_that_gives_up_and_changes_nothing(project):
    write_after_a_stale_entry(project, RUNAWAY_ENTRIES["match"])
    project.git("init")
    project.git("add", "unskip.yaml")
    project.ingest({"b": "pass", "c": "fail", **dict.fromkeys(TRAPS[:50], "pass")}, "--complete", times=2)
    before = project.read("unskip.yaml")
    commands = ["status", "check", "lint", "matrix --rows=name --cols=suite", "report"]
    commands += ["explain unskip.yaml:5", "gc --keep=1"]
    commands += ["prune --write", "add --reason=new --write", "match", "hook run", "verify"]
    for command in commands:
        done = project.unskip(*command.split(), code=2, stdin=TRAPS[0])
        assert (done.stdout + done.stderr).count("unskip.yaml:5: the regex") == 1, command + done.stderr
    assert project.read("unskip.yaml") == before
    project.registry()
    assert len(project.json("runs")["runs"]) == 2
    assert "limit on regex work" in project.refusal("export", "--where", f"name =~ '{RUNAWAY}'")


def test_a_chain_of_wildcards_works_on_long_names(project):
    """Backtracking would take millions of steps on the first two."""
    names = ["abcd7" + "abc" * 100, "abc" * 100 + "dx", "abc" * 100, "abc" * 100 + "d7"]
    project.registry(entry(match={"name": {"regex": "^(?:.*a.*b.*c.*d[0-9]+.*)$"}}, id="chain"))
    for order in (1, -1):
        answers = project.unskip("match", stdin="\n".join(names[::order])).stdout.splitlines()
        assert ["xfail" in answer for answer in answers[::order]] == [True, False, False, True]


def test_a_facet_rule_that_gives_up_proves_nothing(project):
    """Without its facet, the test would leave the entry looking dead."""
    project.ingest({"b": "pass", **dict.fromkeys(TRAPS, "fail")}, "--complete")
    project.registry(entry(match={"op": "a"}), facets={"rules": ["^(?:(a+)+$|(?<op>.))"]})
    status = capped(project, "status", "--format=json", code=0)
    assert json.loads(status.stdout)["entries"][0]["verdict"] == "untested" and "limit on regex work" in status.stderr
    for command in ("check", "prune --write"):
        assert "limit on regex work" in capped(project, *command.split(), code=2).stderr, command


def xml_failure(form):
    def make(text):
        return f'<testsuite><testcase name="a">{form.format(text)}</testcase></testsuite>'

    return make


def pytest_stage(text):
    return {"outcome": "failed", "longrepr": text}


FAILURES = {
    "JUnit text": xml_failure("<failure>{}</failure>"),
    "JUnit CDATA": xml_failure("<failure><![CDATA[{}]]></failure>"),
    "JUnit attribute": xml_failure('<failure message="{0}">{0}</failure>'),
    "unskip": lambda text: json_lines({"test": "a", "outcome": "fail", "message": text, "text": text}),
    "pytest-reportlog": lambda text: json_lines(
        {"$report_type": "TestReport", "nodeid": "t.py::a", "when": "call", **pytest_stage(text)},
        {"$report_type": "TestReport", "nodeid": "t.py::a", "when": "teardown", "outcome": "passed"},
        {"$report_type": "SessionFinish", "exitstatus": 1},
    ),
    "pytest-json-report": lambda text: json.dumps(
        {"exitcode": 1, "tests": [{"nodeid": "t.py::a", "outcome": "failed", "call": pytest_stage(text)}]}
    ),
    "googletest": lambda text: json.dumps(
        {"testsuites": [{"name": "S", "testsuite": [{"name": "a", "status": "RUN", "failures": [{"failure": text}]}]}]}
    ),
    "lit": lambda text: LIT.decode() + json.dumps(text) + "}]}",
    "CTRF": lambda text: json.dumps({"results": {"tests": [{"name": "a", "status": "failed", "trace": text}]}}),
    "jest": lambda text: json.dumps(
        {
            "testResults": [
                {"name": "f", "assertionResults": [{"fullName": "a", "status": "failed", "failureMessages": [text]}]}
            ]
        }
    ),
    "Go": lambda text: json_lines(
        *({"Action": action, "Package": "p", "Test": "a", **more} for action, more in go_events(text))
    ),
    "torch-mlir": lambda text: 'FAIL - "a"\n    FAIL - "a"\n        '
    + text.replace("\n", "\n        ")
    + "\nSummary:\n    Failed: 1\n",
}


def go_events(text):
    return [("run", {}), ("output", {"Output": text}), ("fail", {})]


@pytest.mark.parametrize("name, separator", [*((name, "\n") for name in FAILURES), ("Go", " "), ("torch-mlir", " ")])
def test_a_failure_text_of_20_mb_is_ordinary(project, name, separator):
    text = "first words " + f"E  assert [1, 2, 3] > [4, 5, 6] in é.py:7{separator}" * 480_000 + "last words"
    capped(project, "ingest", project.write("r.out", FAILURES[name](text)), code=0)
    capped(project, "check", code=1)
    assert (project.path / ".unskip/history.db").stat().st_size < MIB
    (result,) = map(json.loads, capped(project, "read", "--format=json", "r.out", code=0).stdout.splitlines())
    assert result["outcome"] == "fail" and result["text"].startswith("first words")
    assert "cut by unskip" in result["text"] and result["text"].endswith("last words")
    assert len(result["text"].encode()) <= 64 * 1024 and len(result["message"].encode()) <= 4 * 1024
