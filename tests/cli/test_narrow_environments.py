"""Edits that free tests in some environments only, and edits on less than a whole suite."""
import pytest
import yaml
from checkout import play, tag_flags
from harness import entry, junit


def only_entry(project):
    (written,) = yaml.safe_load(project.read("unskip.yaml"))["entries"]
    return written


def is_covered(project, test, **tags):
    return not project.findings({test: "fail"}, *tag_flags(tags))


def run_legs(project, *legs):
    """Each leg is its tags and its results. They run by turns, three times."""
    for _ in range(3):
        for tags, cases in legs:
            project.ingest(cases, *tag_flags(tags))


def narrow(project, failing, passing):
    run_legs(project, *[(tags, {"a": "fail"}) for tags in failing], *[(tags, {"a": "pass"}) for tags in passing])
    project.unskip("prune", "--narrow", "--write")
    assert all(is_covered(project, "a", **tags) for tags in failing)
    assert not any(is_covered(project, "a", **tags) for tags in passing)
    return only_entry(project)


@pytest.mark.parametrize(
    "failing, passing, match, when",
    [
        ([{"os": "windows"}], [{"os": "linux"}], {"os": "windows"}, None),
        ([{"os": "windows"}, {"os": "macos"}], [{"os": "linux"}], {"os": ["macos", "windows"]}, None),
        ([{"ort": "1.22.2"}], [{"ort": "1.27.0"}, {"ort": "1.26.0"}], {}, "ort < 1.26"),
        ([{"lib": "2.0", "os": "linux"}], [{"lib": "1.0", "os": "macos"}], {"os": "linux"}, None),
        ([{"python": "3.12"}], [{"python": "3.9"}], {}, "python > 3.9"),
        (
            [{"os": "windows", "python": "3.9"}],
            [{"os": "windows", "python": "3.12"}, {"os": "linux", "python": "3.9"}],
            {"os": "windows"},
            "python < 3.12",
        ),
    ],
)
def test_narrow_writes_what_the_environments_teach(project, failing, passing, match, when):
    project.registry(entry())
    written = narrow(project, failing, passing)
    assert (written["match"], written.get("when")) == ({"name": "a", **match}, when)


def test_legs_that_no_tag_alone_tells_apart(project):
    project.registry(entry())
    failing = [{"os": "windows", "arch": "x86"}, {"os": "linux", "arch": "arm"}]
    passing = [{"os": "windows", "arch": "arm"}, {"os": "linux", "arch": "x86"}]
    assert len(narrow(project, failing, passing)["except"]) == 2


def test_a_listed_system_that_never_ran_stays(project):
    project.registry(entry(match={"name": "a", "os": ["linux", "windows", "solaris"]}))
    assert narrow(project, [{"os": "windows"}], [{"os": "linux"}])["match"]["os"] == ["windows", "solaris"]


def test_each_test_is_freed_only_where_it_is_proven(project):
    project.registry(entry(match={"suite": "s"}))
    linux = {"s::a": "pass", "s::b": "pass", "s::c": "fail", "s::d": "fail"}
    windows = {"s::a": "pass", "s::b": "fail", "s::c": "pass", "s::d": "fail"}
    run_legs(project, ({"os": "linux"}, linux), ({"os": "windows"}, windows))
    project.unskip("prune", "--narrow", "--write")
    assert project.findings(linux, "--tag", "os=linux") == project.findings(windows, "--tag", "os=windows") == []


def test_the_few_tests_that_still_fail_on_the_new_version_are_named(project):
    project.registry(entry(match={"suite": "s"}), policy={"supported": {"ort": ">=1.22"}})
    old = {f"s::t{number}": "fail" for number in range(9)}
    new = {**{test: "pass" for test in old}, "s::t0": "fail"}
    run_legs(project, ({"ort": "1.22"}, old), ({"ort": "1.26"}, new))
    project.unskip("prune", "--narrow", "--write")
    assert only_entry(project)["when"] == "ort < 1.26 or name in [t0]"


def test_a_list_without_conditions_says_so(project):
    project.registry(include=[{"path": project.write("x.txt", "a\n"), "format": "lines", "expect": "xfail"}])
    run_legs(project, ({"os": "linux"}, {"a": "pass"}), ({"os": "windows"}, {"a": "fail"}))
    done = project.unskip("prune", "--narrow", "--write")
    assert "a can be freed only in os=linux, which this list cannot say" in done.stdout + done.stderr
    assert project.read("x.txt") == "a\n"


@pytest.mark.parametrize("second", ["cpu.txt", "link.txt"])
@pytest.mark.parametrize("on_cuda, left", [("fail", "a\nb\n"), ("pass", "b\n")])
def test_a_file_that_is_included_twice_is_edited_only_if_both_uses_agree(project, second, on_cuda, left):
    project.write("cpu.txt", "a\nb\n")
    (project.path / "link.txt").symlink_to("cpu.txt")
    uses = {"cpu": "cpu.txt", "cuda": second}
    project.registry(
        include=[{"path": path, "format": "lines", "config": name, "expect": "xfail"} for name, path in uses.items()]
    )
    run_legs(
        project, ({"config": "cpu"}, {"a": "pass", "b": "fail"}), ({"config": "cuda"}, {"a": on_cuda, "b": "fail"})
    )
    project.unskip("prune", "--write")
    assert project.read("cpu.txt") == left
    assert (project.path / "link.txt").is_symlink()


def accept(project, cases, *flags):
    return project.unskip("prune", "--write", "--accept", *flags, project.write("r.xml", junit(cases)))


def test_accept_frees_only_the_runs_environment(project):
    project.registry(entry())
    play(project, "f", os="linux")
    play(project, "f", os="windows")
    assert "say which one ran with --tag" in project.refusal(
        "prune", "--accept", project.write("r.xml", junit({"s::a": "pass"}))
    )
    accept(project, {"s::a": "pass"}, "--tag", "os=linux")
    assert [is_covered(project, "s::a", os=name) for name in ("linux", "windows", "macos")] == [False, True, True]


@pytest.mark.parametrize("match", [{"name": "test_*"}, {"name": ["test_a*", "other"]}, {"suite": "s"}])
def test_accept_on_part_of_a_suite_keeps_what_a_pattern_may_cover(project, match):
    project.registry(entry(match=match))
    accept(project, {"s::test_a1": "pass"})
    assert not is_covered(project, "s::test_a1") and is_covered(project, "s::test_a2")


@pytest.mark.parametrize(
    "path, text, list_format",
    [
        ("x.txt", 'test_a[r"[12]"]@regexp\n', "lines"),
        ("x.txt", "test_a\n", "lines"),
        ("x.jsonc", '{"current_failing_tests": ["^test_a"]}', "onnxruntime"),
    ],
)
def test_accept_on_part_of_a_suite_keeps_a_lists_pattern(project, path, text, list_format):
    project.registry(include=[{"path": project.write(path, text), "format": list_format, "expect": "xfail"}])
    accept(project, {"test_a[1]": "pass"})
    assert is_covered(project, "test_a[2]")


def test_accept_of_a_whole_suite_removes_a_pattern(project):
    project.registry(entry(match={"name": "test_*"}))
    accept(project, {"s::test_a": "pass"}, "--complete")
    assert project.verdicts() == []
