"""The oldest supported Python, from pyproject.toml."""
import pytest
from harness import entry
from suites import commit_all

MARKS = """import sys, pytest
@pytest.mark.skipif(sys.version_info < (3, 9), reason="flaky")
def test_old(): assert 1
@pytest.mark.skipif(sys.version_info >= (3, 99), reason="r")
def test_new(): assert 1
"""
INCLUDE = [{"path": "test_a.py", "format": "pytest"}]


def requires(text):
    return f'[project]\nrequires-python = "{text}"\n'


def obsolete(project, *flags):
    return [verdict == "obsolete" for verdict in project.verdicts(*flags)]


@pytest.fixture
def marked(project):
    project.write("test_a.py", MARKS)
    project.registry(include=INCLUDE)
    return project


@pytest.mark.parametrize(
    "pyproject, is_obsolete",
    [
        (requires(">=3.11"), True),
        (requires(">= 3.9, <3.14, !=3.10.*"), True),
        (requires("~=3.11.2"), True),
        (requires("==3.11.*"), True),
        (requires(">3.8"), False),
        (requires("<4"), False),
        ("\ufeff[ project ]  # it\r\nname = 'x'\r\n'requires-python'='>=3.11'  # now\r\n", True),
        ('project.requires-python = ">=3.11"\n', True),
        ('[project]\n# requires-python = ">=3.11"\n[tool.x]\nrequires-python = ">=3.11"\n', False),
        ('[project]\n[[tool.x]]\nrequires-python = ">=3.11"\n', False),
        ('[project]\ntext = """\nrequires-python = ">=3.11"\n"""\nrequires-python = ">=3.8"\n', False),
    ],
)
def test_its_lower_bound_makes_marks_obsolete(marked, pyproject, is_obsolete):
    marked.write("pyproject.toml", pyproject)
    assert obsolete(marked) == [is_obsolete, False]


def test_one_that_cannot_be_read_is_reported(marked):
    marked.write("pyproject.toml", requires("^3.11"))
    assert obsolete(marked) == [False, False]
    assert "pyproject.toml:2: cannot read requires-python" in marked.unskip("lint").stderr


def test_the_registry_wins_and_one_without_marks_does_not_ask(marked):
    marked.write("pyproject.toml", requires(">=3.11"))
    marked.registry(include=INCLUDE, policy={"supported": {"python": ">=3.8"}})
    assert obsolete(marked) == [False, False]
    marked.registry(entry(when="python < 3.9"))
    assert obsolete(marked) == [False]


def test_it_is_looked_for_above_the_registry_but_not_outside_the_checkout(marked):
    marked.write("pyproject.toml", requires(">=3.11"))
    marked.write("inner/test_a.py", MARKS)
    marked.write("inner/unskip.yaml", marked.read("unskip.yaml"))
    assert obsolete(marked, "--registry", "inner/unskip.yaml") == [True, False]
    marked.git("init", "-q", "inner")
    assert obsolete(marked, "--registry", "inner/unskip.yaml") == [False, False]


def test_the_hook_reads_the_staged_file(marked):
    marked.write("pyproject.toml", requires(">=3.8"))
    commit_all(marked)
    marked.ingest({"other": "pass"})
    marked.write("pyproject.toml", requires(">=3.11"))
    marked.unskip("hook", "run", "--strict")
    marked.git("add", "pyproject.toml")
    marked.unskip("hook", "run", "--strict", code=1)
