"""Lists with a test on each line."""
import pytest
from harness import junit

LIST = """# Copyright someone

# about a group
a/b.py::test_whole
a/b.py::test_one[x #1]

a/b.py::test_dot[r".*-int8$"]@regexp  # about one line
a/b.py::Group
a/all.py
test_bare
Suite.Case
dEQP-GLES2.functional.clip,Fail
spec@arb@copy image,Crash
"""


def include(project, text, **options):
    listed = {"path": project.write("skip.txt", text), "format": "lines", **options}
    project.registry(policy={"min_passes": 1}, include=[listed])


def applying(project, test, *flags):
    return [(item["line"], item["expect"]) for item in project.json_lines("match", *flags, stdin=test)[0]["entries"]]


@pytest.mark.parametrize("start, end", [("", "\n"), ("\ufeff", "\r\n")])
def test_lines_and_reasons(project, start, end):
    include(project, start + LIST.replace("\n", end))
    assert [(item["line"], item["reason"]) for item in project.entries()][:4] == [
        (4, "about a group"),
        (5, "about a group"),
        (7, "about one line"),
        (8, "listed in skip.txt"),
    ]


def test_what_applies(project):
    include(project, LIST)
    wanted = {
        "a.b::test_whole": [4],
        "a/b.py::test_whole[1-2]": [4],
        "a.b::test_whole_more": [],
        "a.c::test_whole": [],
        "a.b::test_one[x #1]": [5],
        "a.b::test_one[x]": [],
        "a.b::test_dot[4-int8]": [7],
        "a.b::test_dot[4-int8-4]": [],
        "a.b.Group::test_x": [8],
        "a.b.Groups::test_x": [],
        "a.all::test_x": [9],
        "a.all.K::test_x": [9],
        "any::test_bare[1]": [10],
        "Suite::Case": [11],
        "deqp::dEQP-GLES2.functional.clip": [12],
        "spec@arb@copy image": [13],
    }
    answers = project.json_lines("match", stdin="\n".join(wanted))
    assert dict(zip(wanted, ([item["line"] for item in answer["entries"]] for answer in answers))) == wanted


@pytest.mark.parametrize(
    "regex, test, applies",
    [("^a|^b", "t[b1]", True), ("b", "t[ab]", False), ("[$^]", "t[$]", True), ("a.", "t[a]", False), (".*", "t", True)],
)
def test_a_regex_sees_only_the_parameters(project, regex, test, applies):
    include(project, f't[r"{regex}"]@regexp\n')
    assert bool(applying(project, test)) == applies


def test_expect_and_config(project):
    include(project, "a\nb,Crash\nc,Flake\n")
    assert [applying(project, test) for test in "abc"] == [[(1, "skip")], [(2, "xfail")], [(3, "flaky")]]
    include(project, "a\n", expect="xfail", config="arc")
    assert applying(project, "a", "--tag", "config=arc") == [(1, "xfail")] and not applying(project, "a")


@pytest.mark.parametrize("line", ["dEQP-VK.wsi.*", "^test", "a@regexp", '[r"]@regexp', "a,UnexpectedPass", ",Fail"])
def test_what_is_passed_over(project, line):
    include(project, f"\n{line}\n")
    assert "skip.txt:2: not understood" in project.unskip("status").stderr and not project.entries()


def test_a_bad_regex_is_refused(project):
    include(project, 'a\nt[r"("]@regexp')
    assert "skip.txt:2: bad regex" in project.refusal("status")


def test_prune_removes_lines_with_their_comments(project):
    include(project, "\ufeff# gone\r\na\r\n\r\n# shared\r\nb  # own\r\nc,Fail\r\nd")
    project.ingest({"a": "pass", "b": "pass", "c": "fail", "d": "pass"})
    project.unskip("prune", "--write")
    assert project.read("skip.txt") == "\ufeff# shared\r\nc,Fail\r\n"


@pytest.mark.parametrize("line", ["m.py::t", 'm.py::t[r".*"]@regexp'])
def test_narrowing_lists_the_parameters_that_fail(project, line):
    include(project, f"{line}  # why\n")
    project.ingest({"m::t[1]": "fail", "m::t[2]": "pass", "m::t[3]": "fail"})
    project.unskip("prune", "--write", "--narrow")
    assert project.read("skip.txt") == "m.py::t[1]  # why\nm.py::t[3]  # why\n"


def test_a_line_is_not_narrowed_to_a_config(project):
    include(project, "t\n")
    project.ingest({"t[1]": "fail"}, "--tag", "config=a")
    project.ingest({"t[1]": "pass"}, "--tag", "config=b")
    done = project.unskip("prune", "--write", "--narrow", code=(0, 1))
    assert "only some configs" in done.stdout + done.stderr and project.read("skip.txt") == "t\n"


def test_accept_lists_parameters_only_after_a_complete_run(project):
    include(project, "a,Fail\nt,Fail\n")
    results = {"a": "pass", "t[1]": "pass", "t[2]": "fail"}
    project.write("r.xml", junit(results))
    project.unskip("prune", "--write", "--accept", "r.xml", code=(0, 1))
    assert project.read("skip.txt") == "t,Fail\n"
    project.ingest(results, "--complete")
    project.unskip("prune", "--write", "--accept", "r.xml")
    assert project.read("skip.txt") == "t[2],Fail\n"


def test_only_a_status_is_demoted(project):
    include(project, "a,Skip\nb\n")
    project.ingest({"a": "fail", "b": "fail"}, "--lifted")
    project.unskip("prune", "--write", "--demote", code=(0, 1))
    assert project.read("skip.txt") == "a,Fail\nb\n"


def test_import_keeps_the_verdicts(project):
    include(project, LIST)
    project.ingest({"a.b::test_whole[1]": "pass", "a.b::test_dot[4-int8]": "fail"}, "--complete")
    verdicts = project.verdicts()
    project.write("list.yaml", project.unskip("import", "lines", "skip.txt").stdout)
    project.write("unskip.yaml", project.read("list.yaml") + "policy: {min_passes: 1}\n")
    assert project.verdicts() == verdicts and {"removable", "needed", "dead"} == set(verdicts)


@pytest.mark.parametrize(
    "line",
    [
        '"a.py::t"',
        "FAILED a.py::t - boom",
        "--deselect a.py::t",
        "- a.py::t",
        "a/",
        "\x1b[31mt\x1b[0m",
        '"test_t"',
        "FAIL: LLVM :: a/b.ll",
        "t, Fail",
        "t,fail",
        "t\xa0",
        "\u200bt",
    ],
)
def test_a_line_that_is_more_than_a_name_is_never_dead(project, line):
    include(project, line + "\n")
    project.ingest("a.py::t\n", "--list", "--complete")
    assert project.json("status")["lists"][0]["not_understood"] == 1
    assert project.json("prune")["edits"] == []


@pytest.mark.parametrize("line", ["./a/b.py::t", ".\\a\\b.py::t", "./a/b.py"])
def test_a_path_may_start_with_a_dot(project, line):
    include(project, line + "\n")
    assert applying(project, "a.b::t") == [(1, "skip")]


@pytest.mark.parametrize(
    "name, tail",
    [
        ("t/a.py::test_r", " - AssertionError"),
        ("t/a.py::K::test_r", " SKIP (bug 12)"),
        ("t/a.py::test_r", ","),
        ("t/a.py::test_r", "#why"),
        ("t/a.py::test_r[a b]", " flaky on arm"),
        ("t/a.py::test_r[a b]", " - assert [1] == [2]"),
        ("t/a.py", " too slow"),
        ("test_r", " Fail"),
        ("test_r", " (module.Class)"),
        ("abs", " [ Failure ]"),
        ("abs", ",Fail,0.25"),
        ("Suite.Case", " fail"),
        ("Suite.Case", " // why"),
        ("Suite.Case", " https://example.org/12"),
        ("Suite.Case", ",Broken"),
        ("LLVM :: a/b.ll", " (1 of 2)"),
        ("cart adds an item", " SKIP (bug 12)"),
        ("cart adds an item", "\t12"),
        ("cart adds an item", ","),
    ],
)
def test_text_after_a_name_is_reported(project, name, tail):
    include(project, f"\n{name}{tail}\n")
    project.ingest("other\n", "--list", "--complete")
    assert project.json("status")["lists"][0]["not_understood"] == 1 and not project.entries()
    assert f"skip.txt:2: not understood: '{name}" in project.unskip("status").stderr


@pytest.mark.parametrize(
    "name",
    [
        "cart adds an item",
        "login should fail",
        "parse_args should Fail",
        "cart - adds a, b and c (twice)",
        "utils.js - rejects null",
        "parser Skip blank lines",
        "src/lib.rs - add (line 3)",
        "LLVM :: CodeGen/a b.ll",
        "LLVM-Unit :: ADT/./ADTTests/Set/Insert",
        "a.py::test_x[a - b, c]",
        "a.py::test_x[[1] - ValueError]",
        "a.py::test_x[a] b]",
        "test_x[x SKIP (y)]",
    ],
)
def test_a_name_may_hold_blanks(project, name):
    include(project, name + "\n")
    assert applying(project, name) == [(1, "skip")]


def test_a_status_tells_where_a_name_ends(project):
    include(project, "test_utils parses a list,Skip\nb ,Fail\n")
    assert applying(project, "test_utils parses a list") == [(1, "skip")]
    assert applying(project, "b") == [(2, "xfail")]
