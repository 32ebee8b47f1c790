"""`check` and `status` in the formats of CI systems, and users' text in a CI log."""
import csv
import io
import json
import re
import subprocess
import unicodedata
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
import yaml
from harness import case, entry, json_lines, junit

FORMATS = ["github", "gitlab", "sarif", "junit", "markdown"]
MIB = 1024 * 1024
AWKWARD = [
    "::error::x",
    " \u00a0\u3000::error::x",
    "\u200b:\u00ad:error::x",
    "a\n::error::x\r::error::y%0A::error::z",
    "a ###[error]x #\u200d#[error]y",
    "<b>&amp;\"']]>|`[x](y){0}\x1b[2J\x9b\ufffe\uffff",
]


@pytest.fixture
def summary(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    return tmp_path / "summary.md"


@pytest.fixture
def troubled(project):
    project.registry(
        entry(id="fixed", match={"name": "a*"}),
        entry(id="changed", match={"name": "b"}, fails_with="old"),
        entry(id="late", match={"name": "c"}, expires="2020-01-01"),
    )
    cases = [case("a1"), case("a2"), case("b", "fail", "new"), case("c", "fail"), case("d", "fail", "code 17")]
    project.ingest(cases, times=3)
    return project


def output(project, command, form, *flags):
    return project.unskip(command, "--format", form, *flags, code=(0, 1)).stdout


def annotations(text):
    return [
        (level, {key: unquote(value) for key, value in re.findall("([a-z]+)=([^,]*)", keys)}, unquote(message))
        for level, keys, message in re.findall("^::([a-z]+) (.*?)::(.*)", text, re.M)
    ]


def commands_in(text):
    visible = "".join(c for c in text if unicodedata.category(c) != "Cf")
    return [line for line in re.split("[\r\n]", visible) if line.lstrip().startswith("::") or "##[" in line]


def fingerprints(project, *flags):
    return [issue["fingerprint"] for issue in json.loads(output(project, "check", "gitlab", *flags))]


@pytest.mark.parametrize("form", FORMATS)
def test_exit_codes_are_those_of_the_text(troubled, form):
    for code, *words in [
        (1, "check"),
        (0, "check", "--fail-on=broken-run"),
        (0, "status"),
        (1, "status", "--fail-on=needed"),
        (2, "check", "missing.xml"),
    ]:
        troubled.unskip(*words, code=code)
        assert bool(troubled.unskip(*words, "--format", form, code=code).stdout) == (code != 2)


def test_github_annotates_each_entry_and_cause(troubled, summary):
    found = annotations(output(troubled, "check", "github", "--fail-on=unexpected-failure,expired"))
    assert [(level, keys["title"], keys.get("file"), keys.get("line")) for level, keys, _ in found] == [
        ("error", "unskip unexpected-failure", None, None),
        ("warning", "unskip changed-failure", "unskip.yaml", "8"),
        ("warning", "unskip unexpected-pass", "unskip.yaml", "3"),
        ("error", "unskip expired", "unskip.yaml", "14"),
    ]
    assert "code 17" in found[0][2] and "b (now: new)" in found[1][2]
    assert found[2][2] == "fixed: 2 unexpected passes (xfail: known)\na1\na2\nNext: unskip prune --write --accept"
    first = summary.read_text()
    assert first == output(troubled, "check", "markdown", "--fail-on=unexpected-failure,expired")
    output(troubled, "status", "github")
    assert summary.read_text() == first + "\n\n" + output(troubled, "status", "markdown")


@pytest.mark.parametrize(
    "flags, levels",
    [
        ([], ["warning"]),
        (["--all"], ["warning", "notice", "notice"]),
        (["--verdict=needed"], ["notice", "notice"]),
        (["--fail-on=needed"], ["warning", "error", "error"]),
    ],
)
def test_status_annotates_what_it_lists_or_fails_on(troubled, flags, levels):
    assert [level for level, _, _ in annotations(output(troubled, "status", "github", *flags))] == levels


def test_paths_start_at_the_top_of_the_checkout(project):
    project.git("init", "-q")
    folder = "a b,c:d%41"
    project.write(f"{folder}/unskip.yaml", yaml.safe_dump({"version": 1, "entries": [entry()]}))
    flags = ["-C", folder, "../" + project.write("r.xml", junit({"a": "pass"}))]
    [(_, keys, _)] = annotations(output(project, "check", "github", *flags))
    [issue] = json.loads(output(project, "check", "gitlab", *flags))
    [result] = json.loads(output(project, "check", "sarif", *flags))["runs"][0]["results"]
    assert keys["file"] == issue["location"]["path"] == f"{folder}/unskip.yaml"
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b%2Cc%3Ad%2541/unskip.yaml"


def test_github_limits(project, summary):
    project.registry(*(entry(match={"name": f"t{n}"}, reason="é<" * 100, expires="2020-01-01") for n in range(1000)))
    project.ingest({f"t{n}": "pass" for n in range(1000)})
    summary.write_text("earlier\n")
    text = output(project, "check", "github", "--fail-on=expired")
    assert [level for level, _, _ in annotations(text)] == ["warning"] * 10 + ["error"] * 10
    assert "and 990 more errors" in text and "and 990 more warnings" in text
    page = summary.read_text()
    assert page.startswith("earlier\n") and MIB - 2000 < summary.stat().st_size <= MIB
    assert page.count("| unskip.yaml:") + int(re.search(r"\|\n\n(\d+) more did not fit", page)[1]) == 2000


def test_a_summary_that_cannot_be_written_is_only_a_note(troubled, summary):
    summary.write_text("x" * (MIB - 10))
    assert "limit of 1 MiB" in troubled.unskip("status", "--format=github").stderr
    assert summary.stat().st_size == MIB - 10
    summary.unlink()
    summary.mkdir()
    assert "cannot add to the step summary" in troubled.unskip("check", "--format=github", code=1).stderr


def test_fingerprints_are_distinct_and_stable(project):
    twins = [entry(match={"name": "a*"}, expires="2020-01-01")] * 2
    project.registry(*twins)
    project.ingest([case("a1"), case("x", "fail", "at 0x12ab"), case("y", "fail", "other")])
    before = fingerprints(project)
    assert len(set(before)) == len(before) == 6
    project.registry(entry(match={"name": "z"}), *twins)
    project.ingest([case("y", "fail", "other"), case("a2"), case("a1"), case("x", "fail", "at 0x34cd")])
    assert set(fingerprints(project)) == set(before)
    assert not set(fingerprints(project, "--tag=config=cuda", "run.out")) & set(before)


def test_sarif_has_the_fingerprint_that_github_reads(troubled):
    results = json.loads(output(troubled, "check", "sarif"))["runs"][0]["results"]
    wanted = [{"unskip/v1": value, "primaryLocationLineHash": value} for value in fingerprints(troubled)]
    assert len(wanted) == 4 and [result["partialFingerprints"] for result in results] == wanted


def test_gitlab_and_sarif_have_a_place_for_everything(troubled):
    issues = json.loads(output(troubled, "check", "gitlab", "--fail-on=expired"))
    assert [(issue["severity"], issue["location"]["lines"]["begin"]) for issue in issues] == [
        ("minor", 1),
        ("minor", 8),
        ("minor", 3),
        ("major", 14),
    ]
    log = json.loads(output(troubled, "check", "sarif"))
    [run] = log["runs"]
    rules = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert log["version"] == "2.1.0"
    assert [result["ruleId"] for result in run["results"]] == rules == [issue["check_name"] for issue in issues]
    assert [item["locations"][0]["physicalLocation"]["region"]["startLine"] for item in run["results"]] == [1, 8, 3, 14]


def test_junit_fails_just_when_the_command_does(troubled):
    def outcomes(*words):
        return [result["outcome"] for result in troubled.read_results(output(troubled, *words))]

    assert outcomes("check", "junit", "--fail-on=expired") == ["skip", "skip", "skip", "fail"]
    assert outcomes("status", "junit") == ["pass", "skip"]


def test_nothing_to_report_and_a_broken_run(project):
    project.ingest({"a": "pass"})
    assert json.loads(output(project, "check", "gitlab")) == []
    assert json.loads(output(project, "check", "sarif"))["runs"][0]["results"] == []
    assert output(project, "check", "github").startswith("ok: nothing unexpected")
    project.ingest({"a": "skip"})
    assert annotations(output(project, "check", "github"))[0][2] == "the run: every test in it was skipped"


def set_up_with(project, text):
    project.registry(entry(id="e", match={"name": "*!"}, reason=text), policy={"min_passes": 1})
    results = json_lines(
        {"test": text + "!", "outcome": "pass", "facets": {"op": text, "dtype": text}},
        {"test": text, "outcome": "fail", "message": text, "text": text},
    )
    project.ingest(results, "--run", text)


@pytest.mark.parametrize("text", AWKWARD)
def test_no_text_becomes_a_workflow_command(project, summary, text):
    set_up_with(project, text)
    reports = [[name, "--all", "--format", form] for name in ("check", "status") for form in ["text", "json", *FORMATS]]
    others = [["explain", "e"], ["read", "run.out"], ["runs"], ["export"], ["match"], ["check", text], ["lint"]]
    others += [["matrix", "--rows=op", "--cols=dtype", "--format", form] for form in ("text", "csv", "markdown")]
    for words in reports + others + [["add", "--reason", text, "--write"], ["prune", "--write"]]:
        done = project.unskip(*words, code=(0, 1, 2), stdin=json_lines({"test": text}))
        assert done.returncode != 2 or words == ["check", text], done.stderr
        printed = done.stdout
        if "github" in words:
            assert len(annotations(printed)) == len(commands_in(printed)) == (2 if words[0] == "check" else 1)
            printed = re.sub("^::[a-z]+ .*?::(.*)", lambda found: unquote(found[1]), printed, flags=re.M)
        assert commands_in(printed + "\n" + done.stderr) == [], words
        assert not re.search("[\x1b\x9b]", printed + done.stderr), words
    assert commands_in(summary.read_text()) == []


@pytest.mark.parametrize("text", AWKWARD)
def test_text_stays_text_in_each_format(project, text):
    set_up_with(project, text)
    assert len(ElementTree.fromstring(output(project, "check", "junit")).findall(".//failure")) == 2
    assert project.entries()[0]["reason"] == text.lstrip(" ")
    for result in json.loads(output(project, "check", "sarif"))["runs"][0]["results"]:
        assert "](" not in result["message"]["text"] and result["message"]["text"].format()
    for row in output(project, "check", "markdown").splitlines()[-2:]:
        assert re.findall(r"[|<`\[]", re.sub(r"\\.|<br>", "", row)) == ["|"] * 6


@pytest.mark.parametrize(
    "text", [*AWKWARD[:-1], "\x9b\"'", "##[a]", "a\x85b", "##\x85[", "\x7f\t\\\u2028\u202e\u2066é", "=1;2"]
)
def test_exported_facets_are_json_with_exact_values(project, text):
    project.ingest(json_lines({"test": "a", "outcome": "pass", "facets": {"note": f"<{text}>"}}))
    printed = project.unskip("export").stdout
    [row] = csv.DictReader(io.StringIO(printed))
    assert json.loads(row["facets"])["note"] == f"<{text}>"
    assert row["facets"] == project.json_lines("export")[0]["facets"]
    assert commands_in(printed) == [] and len(printed.splitlines()) == 2


@pytest.mark.parametrize("value", ["a##[b]", "it's #\u200d#[b]", "a\tb\x85c\u202ed"])
def test_a_suggested_command_keeps_its_words(project, value):
    project.registry(entry(id="e"), policy={"min_passes": 2})
    project.ingest({"a": "fail"}, "--tag", f"os={value}")
    project.ingest({"a": "pass"}, "--tag", f"os={value}")
    printed = project.unskip("explain", "e").stdout
    [words] = re.findall(r"^  unskip (ingest .*)", printed, re.M)
    as_read = subprocess.run(["bash", "-c", f"printf '%s\\0' {words}"], capture_output=True, check=True).stdout
    assert f"os={value}" in as_read.decode().split("\0")
    assert commands_in(printed) == []


def test_junit_escapes_lose_nothing(project):
    project.ingest({"x ##[a] <&>": "fail"})
    assert "\nx ##[a] <&>\n" in ElementTree.fromstring(output(project, "check", "junit")).findtext(".//failure")


def test_a_patch_stays_exact_with_commands_switched_off(project):
    project.git("init", "-q")
    project.write("unskip.yaml", "version: 1\n##[error]kept\n\n" + yaml.safe_dump({"entries": [entry()]}))
    project.ingest({"a": "pass"}, times=3)
    first, *patch, last = project.unskip("prune").stdout.splitlines(keepends=True)
    token = re.fullmatch("::stop-commands::([0-9a-f]{64})\n", first)[1]
    assert last == f"::{token}::\n" and " ##[error]kept\n" in patch
    project.git("apply", project.write("p.patch", "".join([first, *patch, last])))
    assert "##[error]kept" in project.read("unskip.yaml") and project.entries() == []


def test_imported_yaml_holds_no_command(project):
    project.write("list.json", json.dumps({"current_failing_tests": ["^a##[bc]"]}))
    text = project.unskip("import", "onnxruntime", "list.json").stdout
    assert commands_in(text) == [] and "a##[bc]" in str(yaml.safe_load(text))
