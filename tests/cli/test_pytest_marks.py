"""Reading pytest's and unittest's marks: their forms, conditions and aliases. Nothing runs here."""
import textwrap

import pytest

HEAD = "import os, platform, sys, unittest, pytest\nimport numpy as np\n"
WINDOWS = "os =~ '(?i)^win'"


def include(project, files, **settings):
    for name, text in files.items():
        project.write(name, textwrap.dedent(text))
    project.registry(include=[{"path": "tests/**/*.py", "format": "pytest"}], **settings)


def condition(item):
    return item["covers"].partition(" when ")[2] or None


def conditions(project, source):
    include(project, {"tests/test_a.py": HEAD + source})
    return [condition(item) for item in project.entries()]


def warnings(project):
    return [line for line in project.unskip("lint", "--all").stderr.splitlines() if "not understood:" in line]


FORMS = """\
import unittest
import pytest as pt
from pytest import mark, param
from unittest import skip, SkipTest

pytestmark = [mark.slow, pt.mark.xfail(reason="module")]

@mark.skip("class")
class TestA(unittest.TestCase):
    @skip("twin")
    @unittest.expectedFailure  # commented
    def test_a(self):
        self.skipTest("method")
        raise SkipTest("raised")

@mark.parametrize("x", [1, param(2, marks=mark.xfail(reason="one")), param(3, marks=[mark.slow, mark.skip])])
@mark.parametrize("y", [param(y, marks=mark.skip(reason="each")) for y in range(2)])
@mark.xfail(run=False, reason="never run")
def test_b(x, y, request):
    pt.importorskip("numpy")
    why = "by variable"
    if x == 1:
        later = mark.xfail(reason=why)
        request.applymarker(later)
    request.node.add_marker(mark.skip("added"))
    pt.xfail("called")
    "pytest.skip('in a string')"  # pytest.skip("in a comment")
"""


@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff", "\r\n")])
def test_each_form_is_an_entry_at_its_line(project, start, line_end):
    include(project, {})
    project.write("tests/test_a.py", start + FORMS.replace("\n", line_end))
    assert sorted((item["line"], item["expect"], item["reason"]) for item in project.entries()) == [
        (6, "xfail", "module"),
        (8, "skip", "class"),
        (10, "skip", "twin"),
        (11, "xfail", "commented"),
        (13, "skip", "method"),
        (14, "skip", "raised"),
        (16, "skip", "the mark gives no reason"),
        (16, "xfail", "one"),
        (17, "skip", "each"),
        (18, "skip", "never run"),
        (24, "xfail", "by variable"),
        (25, "skip", "added"),
        (26, "xfail", "called"),
    ]
    assert warnings(project) == []


MACHINE_CONDITIONS = {
    "True": None,
    "": None,
    "sys.version_info < (3, 9)": "python < 3.9",
    "sys.version_info > (3, 9)": "python >= 3.9",
    "sys.version_info[:2] <= (3, 9)": "python < 3.10",
    "sys.version_info[:2] == (3, 9)": "python >= 3.9 and python < 3.10",
    "sys.version_info[0] < 3": "python < 3",
    "sys.version_info == (3, 9)": 'unknown("sys.version_info == (3, 9)")',
    "sys.platform == 'win32'": WINDOWS,
    "\"sys.platform == 'win32'\"": WINDOWS,
    "condition=os.name == 'nt'": WINDOWS,
    "not sys.platform.startswith('win')": f"not {WINDOWS}",
    "platform.system() in ('Windows', 'Plan 9')": "unknown(\"platform.system() in ('Windows', 'Plan 9')\")",
    "ON_WINDOWS and HAS_GPU": f'{WINDOWS} and unknown("HAS_GPU")',
    "Version(np.__version__) < Version('2.1')": "numpy < 2.1",
    "np.__version__ < '2.1'": "unknown(\"np.__version__ < '2.1'\")",
}


def test_conditions_on_the_machine(project):
    source = "ON_WINDOWS = sys.platform == 'win32'\nHAS_GPU = False\n"
    for number, written in enumerate(MACHINE_CONDITIONS):
        source += f"@pytest.mark.skipif({written})\ndef test_{number}(): run()\n"
    assert dict(zip(MACHINE_CONDITIONS, conditions(project, source))) == MACHINE_CONDITIONS


BODY_CONDITIONS = {
    "if dtype == 'int8' or n > 2: SKIP": None,
    "kind = np.dtype(dtype).kind\nif kind in 'iu': SKIP": None,
    "for size in (1, 2):\n    if size > n: SKIP": None,
    "if n > 2 and sys.platform == 'win32': SKIP": WINDOWS,
    "if n > 2 or sys.platform == 'win32': SKIP": "unknown(\"n > 2 or sys.platform == 'win32'\")",
    "if sys.platform != 'win32': return\nSKIP": WINDOWS,
    "if n > 2 and strict_mode: SKIP": 'unknown("strict_mode")',
    "fast = is_fast()\nif fast == n: SKIP": 'unknown("fast == n")',
    "if has_kernel(dtype): SKIP": 'unknown("has_kernel(dtype)")',
    "try: run()\nexcept OSError: SKIP": 'unknown("except OSError:")',
}


def test_only_a_condition_on_the_tests_own_parameters_is_left_to_the_run(project):
    source = ""
    for number, body in enumerate(BODY_CONDITIONS):
        source += f"@pytest.mark.parametrize('n', [1])\ndef test_{number}(n, dtype, strict_mode):\n"
        source += textwrap.indent(body.replace("SKIP", "pytest.skip('x')") + "\nrun()\n", "    ")
    assert dict(zip(BODY_CONDITIONS, conditions(project, source))) == BODY_CONDITIONS


def test_the_use_of_an_alias_or_a_decorator_is_the_entry(project):
    helpers = """
        import functools, sys, unittest, pytest
        # since the rewrite
        broken = pytest.mark.xfail(reason="not ported")
        old = pytest.mark.skipif(sys.version_info < (3, 9), reason="old")
        sometimes = pytest.mark.skip if sys.platform == "win32" else (lambda test: test)
        xfail = pytest.mark.xfail
        plain = pytest.mark.slow
        def later(why):
            return pytest.mark.skip(reason=why)
        def needs_disk(test):
            @functools.wraps(test)
            def wrapper():
                if no_disk():
                    raise unittest.SkipTest("no disk")
            return wrapper
    """
    tests = """
        import sys
        from tests import helpers as h
        from .helpers import broken, later, xfail, plain
        from elsewhere import skipIfRocm, timed
        @broken
        @h.old
        @h.sometimes
        @xfail(sys.version_info >= (3, 13), reason="new")
        @later("soon")
        @h.needs_disk
        @skipIfRocm
        @plain
        @timed
        def test_a(): run()
    """
    include(project, {"tests/helpers.py": helpers, "tests/test_a.py": tests})
    entries = project.entries()
    assert {item["file"] for item in entries} == {"tests/test_a.py"} and warnings(project) == []
    assert [(item["expect"], condition(item)) for item in entries] == [
        ("xfail", None),
        ("skip", "python < 3.9"),
        ("skip", WINDOWS),
        ("xfail", "python >= 3.13"),
        ("skip", None),
        ("skip", 'unknown("needs_disk")'),
        ("skip", 'unknown("skipIfRocm")'),
    ]
    assert [entries[index]["reason"] for index in (0, 3, 4)] == ["not ported", "new", "soon"]
    assert entries[0]["defined_at"] == "tests/helpers.py:4"


def test_what_may_be_a_mask_and_is_no_entry_is_reported(project):
    source = """\
        import pytest
        unused = pytest.mark.xfail(reason="x")
        def test_a(request):
            request.applymarker(marks_for(request))
            run(pytest.mark.skip)
            [pytest.skip("x") for case in cases]
    """
    include(project, {"tests/test_a.py": source, "tests/test_b.py": "import pytest\n\ndef test_b(:\n"})
    project.write("tests/test_c.py", "import pytest\n@pytest.mark.skip\ndef test_c(): run()\n")
    places = sorted(line.split(": ")[1] for line in warnings(project))
    assert places == [f"tests/test_a.py:{line}" for line in (2, 5, 6)] + ["tests/test_b.py:3"]
    assert [item["file"] for item in project.entries()] == ["tests/test_c.py"]


def test_a_mark_for_versions_that_are_not_supported_is_obsolete_without_a_run(project):
    source = HEAD + "".join(
        f"@pytest.mark.skipif(sys.version_info < (3, {minor}), reason='x')\ndef test_{minor}(): run()\n"
        for minor in (9, 12)
    )
    include(project, {"tests/test_a.py": source}, policy={"supported": {"python": ">=3.11"}})
    assert project.verdicts() == ["obsolete", "untested"]


def test_without_pytests_collection_a_mark_is_never_stale(project):
    source = HEAD + "@pytest.mark.xfail\ndef test_a(): run()\n@pytest.mark.skip\ndef test_b(): run()\n"
    include(project, {"tests/test_a.py": source})
    project.ingest({"tests.test_a::test_a": "xpass"}, "--complete", "--lifted", times=3)
    assert project.verdicts() == ["passing", "untested"]
    assert project.unskip("prune", "--narrow").stdout == project.unskip("prune", "--accept").stdout == ""


def test_the_gate_names_the_mark_and_never_excuses_a_failure_by_it(project):
    source = HEAD + "@pytest.mark.xfail\ndef test_a(): run()\ndef test_b(n):\n    if n: pytest.xfail('x')\n    run()\n"
    include(project, {"tests/test_a.py": source})
    assert project.findings({"tests.test_a::test_a": "xfail", "tests.test_a::test_b[0]": "pass"}) == []
    assert project.findings({"tests.test_a::test_a": "pass", "tests.test_a::test_b[0]": "fail"}) == [
        ("unexpected-failure", "tests.test_a::test_b[0]"),
        ("unexpected-pass", "tests.test_a::test_a"),
    ]


def test_an_id_outlasts_moving_and_rewording(project):
    mark = "@pytest.mark.skip(reason='{}')\ndef test_a(): run()\n"
    include(project, {"tests/test_a.py": HEAD + mark.format("one")})
    before = project.entries()[0]["id"]
    project.write("tests/test_a.py", HEAD + "\n\n" + mark.format("two"))
    assert project.entries()[0]["id"] == before


def test_init_includes_only_suites_that_have_marks(project):
    (project.path / "unskip.yaml").unlink()
    project.write("lib/a/tests/test_a.py", HEAD + "@pytest.mark.skip\ndef test_a(): run()\n")
    project.write("tools/test_b.py", HEAD + "def test_b():\n    pytest.skip('x')\n")
    project.write("docs/test_c.py", HEAD + "def test_c(): run()\n")
    said = project.unskip("init").stdout
    assert "lib/**/tests/**/*.py, for its pytest marks" in said and "docs" not in said
    assert [item["file"] for item in project.entries()] == ["lib/a/tests/test_a.py", "tools/test_b.py"]
