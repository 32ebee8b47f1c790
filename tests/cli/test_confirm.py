"""Each way in which trying a patch refuses an edit, on real pytest."""
import sys

import pytest
from harness import entry, json_lines
from suites import CONFTEST, PYTEST, commit_all, edited_lines, logged, refusals, use_registry, write_suite

pytestmark = pytest.mark.sanitized_once


def confirm(project, tests, skips, *flags, **suite):
    """Every listed test is proven when it runs alone."""
    write_suite(project, tests, skips, **suite)
    use_registry(project)
    project.unskip("verify")
    assert set(project.verdicts()) == {"removable"}
    logged(project, "starts.log")
    return project.json("prune", "--confirm", *flags)


def test_a_patch_that_holds_is_tried_once_and_only_in_the_files_that_it_touches(project):
    project.write("test_b.py", "def test_far(): pass\n")
    answer = confirm(project, "def test_one(): pass\ndef test_two(): pass\n", ["test_one"], "--write")
    assert answer["tried"] == {"freed": 1, "neighbours": 1, "failing_before": 0}
    assert project.read("skips.txt") == ""
    assert len(logged(project, "starts.log")) == 2 and "test_far" not in logged(project, "ran.log")


def test_a_test_that_passes_only_alone(project):
    tests = """
        state = []
        def test_first(): state.append(1)
        def test_alone(): assert not state, "dirty"
        def test_good(): pass
    """
    answer = confirm(project, tests, ["test_alone", "test_good"])
    assert edited_lines(answer) == [("remove", 2)] and "-test_alone" not in answer["patch"]
    assert "test_alone fails when it runs the ordinary way" in refusals(answer)[1] and "dirty" in refusals(answer)[1]
    assert project.verdicts() == ["needed", "removable"]


@pytest.mark.parametrize("fault", ["assert not state", "state and os._exit(3)"])
@pytest.mark.parametrize("culprit, neighbours", [(0, 0), (3, 30), (4, 0)])
def test_a_test_that_breaks_the_next_is_found_by_halving(project, fault, culprit, neighbours):
    tests = "state = []\n"
    tests += "".join(f"def test_{n}(): {'state.append(1)' if n == culprit else 'pass'}\n" for n in range(5))
    tests += f"def test_next(): {fault}\n"
    tests += "".join(f"def test_other_{n}(): pass\n" for n in range(neighbours))
    answer = confirm(project, tests, [f"test_{n}" for n in range(5)], "--write")
    assert project.read("skips.txt") == f"test_{culprit}\n"
    assert refusals(answer)[culprit + 1].startswith("it breaks test_a::test_next")
    assert answer["tried"]["freed"] == 4 and project.verdicts() == ["needed"]


def test_of_two_tests_that_break_the_next_only_together_one_stays(project):
    tests = """
        state = []
        def test_one(): state.append(1)
        def test_two(): state.append(2)
        def test_next(): assert len(state) < 2
    """
    assert edited_lines(confirm(project, tests, ["test_one", "test_two"])) == [("remove", 1)]


@pytest.mark.parametrize(
    "mask, words",
    [
        ("@pytest.mark.skip(reason='see bug 12')", "a second mask still skips test_a::test_hidden: see bug 12"),
        ("@unittest.skip('see bug 12')", "a second mask still skips test_a::test_hidden: see bug 12"),
        ("@pytest.mark.xfail", "a second mask still expects test_a::test_hidden to fail"),
        ("@pytest.mark.xfail(strict=True)", "a second mask still expects test_a::test_hidden to fail"),
    ],
)
def test_a_second_mask_in_the_source(project, mask, words):
    answer = confirm(project, f"{mask}\ndef test_hidden(): pass\ndef test_good(): pass\n", ["test_hidden", "test_good"])
    assert (edited_lines(answer), refusals(answer)) == ([("remove", 2)], {1: words})


def test_a_second_mask_that_leaves_the_test_out(project):
    conftest = CONFTEST.replace(
        "    for item in items:",
        "    if 'UNSKIP_LIFT' not in __import__('os').environ:\n"
        "        items[:] = [item for item in items if item.name != 'test_hidden']\n"
        "    for item in items:",
    )
    tests = "def test_hidden(): pass\ndef test_good(): pass\n"
    answer = confirm(project, tests, ["test_hidden", "test_good"], conftest=conftest)
    assert refusals(answer) == {1: "test_a::test_hidden did not run; a second mask may leave it out"}


@pytest.mark.parametrize("expect", ["skip", "xfail"])
def test_a_second_entry_that_stays(project, expect):
    write_suite(project, "def test_hidden(): pass\ndef test_broken(): assert False\n", ["test_hidden"])
    use_registry(project, entry(expect, {"name": "test_*"}))
    project.unskip("verify")
    answer = project.json("prune", "--confirm")
    assert "a second mask still hides test_a::test_hidden: the entry at unskip.yaml:" in refusals(answer)[1]
    assert [edit["action"] for edit in project.json("prune", "--confirm", "--narrow")["edits"]] == ["remove", "narrow"]


@pytest.mark.parametrize("reader", ["conftest.py", "test_b.py"])
def test_an_edit_that_breaks_the_file_for_its_reader(project, reader):
    names = ["test_one", "test_two", "test_three"]
    write_suite(project, "".join(f"def {name}(): pass\n" for name in names), names)
    use_registry(project)
    project.unskip("verify")
    check = "\nassert 'test_two' in open('skips.txt').read(), 'the list is malformed'\n"
    project.write(reader, (CONFTEST if reader == "conftest.py" else "") + check)
    done = project.unskip("prune", "--confirm", "--write")
    assert project.read("skips.txt") == "test_two\n"
    assert "skips.txt:2: cannot remove" in done.stderr and "it breaks the run" in done.stderr
    assert "the list is malformed" in done.stderr


CASTS = "@pytest.mark.parametrize('dtype', ['int8', 'float16'])\ndef test_cast(dtype): assert dtype == 'int8'\n"


@pytest.mark.parametrize("mark", ["skip", "xfail"])
def test_a_narrowed_line_that_the_harness_does_not_understand(project, mark):
    conftest = CONFTEST.replace("item.name, ", "").replace("mark.skip", f"mark.{mark}")
    write_suite(project, CASTS, ["test_cast"], conftest)
    include = {"path": "skips.txt", "format": "lines", "expect": mark}
    project.registry(include=[include], policy={"min_passes": 1}, verify={"runner": "pytest", "command": PYTEST})
    project.unskip("verify")
    answer = project.json("prune", "--confirm", "--narrow")
    assert answer["patch"] == "" and "test_cast[float16] too, as the harness does not" in refusals(answer)[1]


def test_a_list_that_the_harness_does_not_read_is_narrowed_without_running_what_it_keeps(project):
    write_suite(project, CASTS, ["test_cast"], CONFTEST.replace('(HERE / "skips.txt").read_text()', '""'))
    use_registry(project)
    assert edited_lines(project.json("sweep")) == [("narrow", 1)]
    assert logged(project, "ran.log").count("test_cast[float16]") == 1


def test_a_line_that_the_harness_takes_for_a_substring(project):
    conftest = CONFTEST.replace(
        "{item.name, item.originalname, item.nodeid}.intersection(listed)", "any(n in item.name for n in listed)"
    )
    write_suite(project, "def test_add(): pass\n", ["test_add", "conv"], conftest)
    project.write("test_b.py", "def test_add_big(): assert False\ndef test_big_conv(): assert False\n")
    use_registry(project)
    assert refusals(project.json("sweep", "--complete")) == {
        1: "it unmasks test_b::test_add_big too, which fails: assert False",
        2: "it unmasks test_b::test_big_conv too, which fails: assert False",
    }


def test_tests_that_hang_only_together_under_a_silent_harness(project):
    harness = """
import json, sys, time
time.sleep(600 * (len(sys.argv) > 2))
print(json.dumps({"test": sys.argv[1], "outcome": "pass"}))
"""
    project.write("harness.py", harness)
    project.write("skips.txt", "s::freed\n")
    use_registry(project, runner="command", command=[sys.executable, "-S", "harness.py", "{tests}"])
    project.ingest(json_lines({"test": "s::freed", "outcome": "skip"}, {"test": "s::next", "outcome": "pass"}))
    done = project.unskip("sweep", "--timeout=2")
    assert done.stdout == "" and "on a batch, and on no smaller one" in done.stderr


def test_a_test_that_was_already_failing_is_not_held_against_the_patch(project):
    project.write("test_b.py", "import no_such_module")
    answer = confirm(project, "def test_red(): assert False\ndef test_good(): pass\n", ["test_good"])
    assert edited_lines(answer) == [("remove", 1)]
    assert answer["tried"] == {"freed": 1, "neighbours": 1, "failing_before": 1}


def test_nor_is_a_neighbour_that_fails_once_by_chance(project):
    tests = "def test_good(): pass\ndef test_chance(): assert os.path.exists('seen') or not open('seen', 'w')\n"
    assert edited_lines(confirm(project, tests, ["test_good"])) == [("remove", 1)]


def test_an_edit_whose_tests_run_elsewhere_is_left_for_that_place(project):
    write_suite(project, "def test_gpu(): pass\n", [])
    use_registry(project, entry("skip", {"name": "test_gpu", "config": "cuda"}))
    project.ingest({"test_a::test_gpu": "pass"}, "--tag=config=cuda")
    project.ingest({"test_a::test_gpu": "pass"}, "--tag=config=cpu")
    answer = project.json("prune", "--confirm", "--tag=config=cpu")
    assert list(refusals(answer).values()) == ["it frees no test on this machine; try it where the tests run as cuda"]


def test_a_forced_edit_is_tried_too(project):
    write_suite(project, "def test_broken(): assert False\n", ["test_broken"])
    use_registry(project)
    answer = project.json("prune", "--confirm", "--force", "skips.txt:1")
    assert answer["patch"] == "" and "test_broken fails" in refusals(answer)[1]


def test_a_demoted_test_has_to_fail_as_expected(project):
    tests = "state = []\ndef test_first(): state.append(1)\ndef test_broken(): assert 0\ndef test_odd(): assert state\n"
    write_suite(project, tests, [])
    use_registry(project, entry("skip", {"name": "test_broken"}, id="broken"), entry("skip", {"name": "test_odd"}))
    project.unskip("verify")
    answer = project.json("prune", "--confirm", "--demote")
    assert [edit["id"] for edit in answer["edits"]] == ["broken"]
    assert list(refusals(answer).values()) == ["the outcome of test_a::test_odd is pass, and not an expected failure"]


def test_a_runner_that_cannot_start_is_an_error_and_no_refusal(project):
    write_suite(project, "def test_good(): pass\n", ["test_good"])
    use_registry(project)
    commit_all(project)
    project.ingest({"test_a::test_good": "pass"}, "--at=2100-01-01")
    project.write("conftest.py", "import no_such_module")
    said = project.refusal("prune", "--confirm", "--force", "--write", "skips.txt:1")
    assert "No module named 'no_such_module'" in said and project.read("skips.txt") == "test_good\n"


def test_with_nothing_to_try_nothing_runs(project):
    write_suite(project, "def test_good(): pass\n", ["test_good"])
    use_registry(project)
    assert "nothing is proven needless" in project.unskip("prune", "--confirm").stderr
    assert logged(project, "starts.log") == []
