"""Trying a patch from `unskip tui`, on real pytest."""
import os

import pytest
from suites import use_registry, write_suite
from terminal import Terminal

TESTS = """
    state = []
    def test_first():
        state.append(1)
        pathlib.Path("pid").write_text(str(os.getpid()))
        while os.path.exists("hold"):
            time.sleep(0.02)
    def test_alone(): assert not state, "dirty"
    def test_good(): pass
    @pytest.mark.parametrize("n", [1, 2])
    def test_half(n): assert n == 1
"""
SKIPS = "test_alone\ntest_good\ntest_a.py::test_half\n"


@pytest.fixture
def terminal(project):
    write_suite(project, TESTS, SKIPS.splitlines())
    use_registry(project)
    project.unskip("verify")
    assert project.verdicts() == ["removable", "removable", "partial"]
    terminal = Terminal(project)
    yield terminal
    terminal.close()


def start_held(terminal, project, keys):
    (project.path / "pid").unlink(missing_ok=True)
    project.write("hold", "")
    terminal.type(keys)
    terminal.wait_until(lambda _: (project.path / "pid").exists() and project.read("pid"))
    return int(project.read("pid"))


def test_what_holds_is_written_and_can_be_undone(terminal, project):
    terminal.start()
    terminal.press("T")
    terminal.shows("tried")
    assert project.read("skips.txt") == SKIPS.replace("test_good\n", "")
    terminal.press("u", "y")
    terminal.wait_for("The edit is undone.")
    assert project.read("skips.txt") == SKIPS


def test_only_the_narrowing_that_is_shown_is_tried(terminal, project):
    terminal.start()
    terminal.type("g G n")
    terminal.wait_for("t try and write")
    terminal.press("t")
    terminal.wait_for("Narrowed 1 entry: the freed test ran and passed")
    assert project.read("skips.txt") == SKIPS.replace("test_half", "test_half[2]")


def test_nothing_is_written_after_a_stop_or_over_a_change(terminal, project):
    terminal.start()
    pid = start_held(terminal, project, "/good\nt")
    terminal.wait_for("Confirming  trying the patch")
    terminal.press("x")
    terminal.wait_for("Stopped; nothing is written.")
    assert project.read("skips.txt") == SKIPS and not os.path.exists(f"/proc/{pid}")

    start_held(terminal, project, "t")
    project.write("unskip.yaml", project.read("unskip.yaml") + "# changed\n")
    (project.path / "hold").unlink()
    terminal.wait_for("Nothing is written: a file changed while the patch was tried.")
    assert project.read("skips.txt") == SKIPS


def test_it_says_why_it_cannot_try(terminal, project):
    project.write("conftest.py", "raise SystemExit('no GPU here')")
    terminal.start()
    terminal.press("t")
    terminal.wait_for("no GPU here")
    project.registry(include=[{"path": "skips.txt", "format": "lines"}], policy={"min_passes": 1})
    terminal.type("qRpt")
    terminal.wait_for("The registry does not say how to run tests")
    assert project.read("skips.txt") == SKIPS


def test_the_details_show_a_doubt(terminal, project):
    project.write("skips.txt", "test_good  # fails on Windows\n")
    terminal.start()
    terminal.type("G")
    terminal.wait_for("platform, as it says 'Windows'")
