"""The JUnit reader, and the containers that result files come in."""
import gzip
import io
import lzma
import subprocess
import sys
import tarfile
import zipfile

import pytest
from harness import case, junit

GOOD = junit({"s::a": "pass", "s::café": "fail"})


def read(project, content):
    return project.json_lines("read", project.write("r.xml", content))


def outcomes(lines):
    return [(line["test"], line["outcome"]) for line in lines]


@pytest.mark.parametrize(
    "attributes, children, outcome",
    [
        ("", '<error type="UnexpectedSuccess"/>', "xpass"),
        ("", "<failure/><error/>", "error"),
        ("", '<skipped type="todo"/><failure/>', "xfail"),
        ("", '<failure/><skipped message="TEST_CASE tagged with !mayfail"/>', "xfail"),
        ("", "<failure>\nUnexpected success</failure>", "xpass"),
        ("", '<failure message="Failed: Unexpected success: it should have raised"/>', "fail"),
        ("", '<failure message="Failed: Test unexpectedly passed"/>', "xpass"),
        ("", '<failure message="Failed: Unexpected success!"/>', "xpass"),
        ("", '<failure message="RuntimeError: Unexpected success, please remove `test/a`"/>', "xpass"),
        ("", '<failure message="Expect test to fail"/>', "xpass"),
        ("", '<failure message="[XPASS(strict)]"/><failure message="a sample"/>', "fail"),
        ("", "<skipped/><failure/>", "fail"),
        ("", '<skipped type="XFAIL"/>', "xfail"),
        ("", '<skipped message="Required Files Missing"/>', "error"),
        ('status="fail"', "<skipped/>", "skip"),
        ('status="notrun"', "", "skip"),
        ('status="run" result="suppressed"', "", "skip"),
        ('status="FAILED"', "", "fail"),
        ('status="error"', "", "error"),
        ("", "<flakyFailure><stackTrace>x</stackTrace></flakyFailure>", "pass"),
        ("", "<system-out><failure/></system-out>", "pass"),
    ],
)
def test_outcome_rules(project, attributes, children, outcome):
    text = f'<testsuite><testcase name="a" {attributes}>{children}</testcase></testsuite>'
    assert outcomes(read(project, text)) == [("a", outcome)]


def test_identity_falls_back_on_the_path_of_suites(project):
    text = (
        '<testsuites name="all"><testsuite name="x"><testsuite name="y"><testcase name="a"/></testsuite>'
        '<testcase name="a"/><testcase classname="c" name="a &amp; &amp;#38;"/></testsuite></testsuites>'
    )
    assert [line["test"] for line in read(project, text)] == ["x/y::a", "x::a", "c::a & &#38;"]


def test_properties_become_facets(project):
    text = (
        '<testsuite><properties><property name="os" value="mac"/><property name="op" value="any"/></properties>'
        '<testcase name="a"><properties><property name="op">Abs</property><property name="dtype" value="half"/>'
        '<property name="dtype" value="long"/></properties></testcase></testsuite>'
    )
    assert read(project, text)[0]["facets"] == {"op": "Abs", "dtype": ["float16", "int64"], "os": "mac"}


def test_every_failure_of_a_case_is_kept_without_colour(project):
    [line] = read(
        project,
        '<testsuite><testcase name="a" time="0,5"><failure message="\x1b[31mone&#27;[0m">t1</failure>'
        '<failure message="two"><![CDATA[t<2>]]></failure></testcase></testsuite>',
    )
    assert (line["message"], line["text"], line["duration"]) == ("one", "t1\ntwo\nt<2>", 0.5)


def test_a_huge_failure_keeps_its_start_and_its_end(project):
    [line] = read(
        project,
        f'<testsuite><testcase name="a"><failure>first {"é" * 10_000_000} last</failure></testcase></testsuite>',
    )
    assert (
        line["text"].startswith("first é") and line["text"].endswith("é last") and len(line["text"].encode()) <= 65536
    )


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + GOOD,
        '\n<?xml version="1.0"?>\r\n' + GOOD,
        ('<?xml version="1.0" encoding="UTF-16"?>' + GOOD).encode("utf-16"),
        ('<?xml version="1.0" encoding="ISO-8859-1"?>' + GOOD).encode("latin-1"),
        GOOD.encode().replace(b"boom", b"\0 \xff \xe2"),
    ],
)
def test_encodings(project, content):
    assert outcomes(read(project, content)) == [("s::a", "pass"), ("s::café", "fail")]


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "r.xml: the file is empty"),
        ("Killed\n", "r.xml: not a result file"),
        (GOOD[:-13], "truncated XML"),
        (GOOD + GOOD, "r.xml:5: there is more after the end"),
        ("<testsuite>\n<testcase name='a'><failure>at <x></failure>", "r.xml:2: malformed"),
        ("<assemblies/>", "r.xml:1: not JUnit XML: the root element is <assemblies>"),
        ('<testsuites name="AllTests"><testsuite name="A"><testcase name="x"/></testsuite></testsuites>', "listing"),
        ('<testsuite><group><testcase name="a"/></group></testsuite>', "inside <group>"),
        ('<!DOCTYPE x [<!ENTITY e "text">]><testsuite name="&e;"/>', "reads no DTD"),
        ("<testsuite>" * 1000, "limit of 256"),
        (junit({"a" * 70000: "pass"}), "limit of 64 KiB"),
        (gzip.compress(GOOD.encode(), mtime=0)[:-20], "damaged or truncated"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals(project, content, message):
    assert message in project.refusal("read", project.write("r.xml", content))


@pytest.mark.parametrize(
    "text",
    [
        junit([case("a"), "<error message='cannot load'/>"]),
        junit([case("a"), "<testcase time='0'/>"]),
        junit([case("a"), case("m", "error", "collection failure")]),
        junit([case("a")], 'failures="1"'),
        junit([]),
    ],
)
def test_what_breaks_a_run(project, text):
    assert ("broken-run", None) in project.findings(text)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(content):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        member = tarfile.TarInfo("out/r.xml")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        lzma.compress,
        tarred,
        lambda content: subprocess.run(["zstd", "-c"], input=content, capture_output=True, check=True).stdout,
        lambda content: zipped({"é/r.xml": content, "__MACOSX/._r.xml": b"\0\5"}),
        lambda content: zipped({"artifact.tar.gz": tarred(content)}),
    ],
)
def test_containers_are_told_by_content(project, pack):
    packed = pack(GOOD.encode())
    assert project.json_lines("read", project.write("artifact", packed)) == read(project, GOOD)
    assert project.json_lines("read", "-", stdin=packed) == read(project, GOOD)


def test_other_files_in_a_folder_are_passed_over_aloud(project):
    for name, content in {
        "a/r.xml": GOOD,
        "log.txt": "hello",
        "pom.xml": "<project/>",
        "x.png": b"\x89PNG\0",
        "empty": "",
    }.items():
        project.write(f"out/{name}", content)
    (project.path / "out/a/loop").symlink_to("..")
    done = project.unskip("ingest", "out")
    assert "2 tests" in done.stdout and "passed over 4 files" in done.stderr


@pytest.mark.parametrize("damaged", ["", GOOD[:60], "\0" * 2000, "<test-run/>"])
def test_a_damaged_file_fails_the_whole_ingest(project, damaged):
    project.write("out.zip", zipped({"a.xml": GOOD, "b.xml": damaged}))
    assert "out.zip/b.xml" in project.refusal("ingest", "out.zip")
    assert not (project.path / ".unskip").exists()


def test_real_pytest(project):
    project.write(
        "d/test_m.py",
        "import pytest\nclass TestK:\n    @pytest.mark.parametrize('x', ['a::b'])\n"
        "    def test_p(self, x): pass\n@pytest.mark.xfail\ndef test_x(): assert 0\n",
    )
    subprocess.run(
        [sys.executable, "-m", "pytest", "--junitxml=r.xml"], cwd=project.path, check=True, capture_output=True
    )
    assert outcomes(project.json_lines("read", "r.xml")) == [
        ("d.test_m.TestK::test_p[a::b]", "pass"),
        ("d.test_m::test_x", "xfail"),
    ]


@pytest.mark.parametrize(
    "text", ["d/m.py::a\nb\n", '\ufeff# tests\r\n\r\n d/m.py::a \r\n"b"\r\n\r\n2 tests collected in 0.1s']
)
def test_lists_as_people_save_them(project, text):
    project.unskip("ingest", "--list", project.write("tests.txt", text))
    assert [project.json("explain", name)["tests"][0]["test"] for name in "ab"] == ["d.m::a", "b"]
    assert project.json("ingest", "--list", "tests.txt")["run"]["tests"] == 2


@pytest.mark.parametrize(
    "text, message",
    [
        (GOOD, "tests.txt:1: this looks like a result file"),
        ("a\nb\tpass\n", "tests.txt:2: the line has several columns"),
        ("a\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_what_is_not_a_list_is_refused(project, text, message):
    assert message in project.refusal("ingest", "--list", project.write("tests.txt", text))
