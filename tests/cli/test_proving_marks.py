"""Proving marks on real pytest, which alone can tell which tests each covers."""
import textwrap

import pytest
from plugin_harness import bare_pytest, require, run
from suites import PYTEST, commit_all, use_registry

pytestmark = pytest.mark.sanitized_once

HEAD = "import sys, unittest, pytest\n"


def write_marks(project, files, **settings):
    for name, text in files.items():
        project.write(name, HEAD + textwrap.dedent(text))
    use_registry(project, path="*.py", format="pytest", **settings)


def verdicts(project):
    return {item["reason"]: item["verdict"] for item in project.entries()}


FORMS = """
    @pytest.mark.xfail(reason="removable 1", strict=True)
    def test_fixed(): assert 1
    @pytest.mark.skip(reason="needed 1")
    def test_broken(): assert 0

    class TestTwins(unittest.TestCase):
        @unittest.skip("removable 2")
        def test_fixed(self): assert 1
        @unittest.expectedFailure  # needed 2
        def test_broken(self): assert 0
        def test_body(self):
            self.skipTest("removable 3")
            assert 1

    @pytest.mark.parametrize("n", [
        0,
        pytest.param(1, marks=pytest.mark.skip(reason="removable 4")),
        pytest.param(2, marks=pytest.mark.xfail(reason="needed 3")),
    ])
    def test_parameters(n): assert n < 2

    @pytest.mark.parametrize("n", range(5))
    def test_body(n, request):
        if n == 1:
            pytest.xfail("removable 5")
        if n == 2:
            mark = pytest.mark.xfail(reason="needed 4")
            request.applymarker(mark)
        request.applymarker(pytest.mark.xfail(n == 3, reason="removable 6"))
        if n == 9:
            pytest.skip("untested 1")
        assert n != 2

    @pytest.mark.skipif(sys.version_info >= (3, 8), reason="removable 7")
    def test_version(): assert 1
    @pytest.mark.skipif(sys.platform == "win32", reason="inactive 1")
    def test_elsewhere(): assert 1
    @pytest.mark.skipif(not hasattr(sys, "gpu"), reason="untested 2")
    def test_unknown(): open("ran", "w")

    def helper(): pytest.skip("untested 3")
    def test_helped(): helper()

    @pytest.mark.parametrize("n", range(2))
    def test_fails_early(n):
        assert n == 0
        if n >= 0:
            pytest.skip("partial 1")
        assert 1
"""


@pytest.mark.parametrize("options", [["--strict-markers", "-Werror"], ["-n", "2"]])
def test_each_form_is_proven_on_just_its_own_tests(project, options):
    require("xdist")
    write_marks(project, {"test_a.py": FORMS}, command=[*PYTEST, *options])
    before = project.read("test_a.py")
    project.unskip("verify")
    found = verdicts(project)
    assert len(found) == 16 and found == {reason: reason.split()[0] for reason in found}
    assert project.read("test_a.py") == before and not (project.path / "ran").exists()


BASE = """
    class Base:
        works = True
        @pytest.mark.xfail(reason="inherited")
        def test_it(self): assert self.works
        def test_body(self):
            pytest.xfail("through super")
            assert self.works
    class TestOwn(Base): pass
"""
CHILD = """
    import test_a
    class TestChild(test_a.Base):
        works = False
        def test_body(self): super().test_body()
"""


@pytest.mark.parametrize("command", [[], ["test_a.py"], ["test_a.py::TestOwn"]])
def test_a_mark_covers_the_tests_that_inherit_it_in_other_files(project, command):
    write_marks(project, {"test_a.py": BASE, "test_b.py": CHILD})
    assert project.json("sweep", "--", *PYTEST, *command)["edits"] == []
    assert set(verdicts(project).values()) == {"passing" if command else "partial"}


CALLED = """
    class Base(unittest.TestCase):
        works = True
        @unittest.skip("overridden")
        def test_overridden(self): assert self.works
        @unittest.skipIf(True, "borrowed")
        def test_borrowed(self): assert self.works
        def test_body(self):
            self.skipTest("in a body")
            assert self.works
        @pytest.mark.skip(reason="a label")
        def test_labelled(self): assert 1
        @pytest.mark.skip(reason="cut short")
        def test_cut_short(self):
            return
            assert 0
"""
CALLER = """
    import test_a
    class TestCaller(unittest.TestCase):
        works = False
        def test_one(self): test_a.Base.test_borrowed(self)
        def test_two(self): test_a.Base.test_body(self)
        def test_three(self): test_a.Base.test_labelled(self)
    class TestOverride(test_a.Base):
        def test_overridden(self):
            self.works = False
            super().test_overridden()
"""


def test_a_mask_that_stops_the_callers_of_its_test_stays(project):
    write_marks(project, {"test_a.py": CALLED, "test_b.py": CALLER})
    answer = project.json("sweep", "--write", "--", *PYTEST)
    assert [edit["reason"] for edit in answer["edits"]] == ["a label"]
    assert answer["swept"]["lack_proof"] == 3
    assert project.unskip("status", "--all").stdout.count("other code calls its test") == 3
    assert "3 passed" in bare_pytest(project)


def test_nor_is_it_proven_while_such_a_file_does_not_load(project):
    write_marks(project, {"test_a.py": BASE, "test_b.py": "\n    pytest.importorskip('cupy')" + CHILD})
    project.unskip("verify")
    assert set(verdicts(project).values()) == {"untested"}


def test_a_subclass_that_ci_shows_later_takes_the_proof_away_until_it_is_listed(project):
    write_marks(project, {"test_a.py": BASE})
    project.unskip("verify")
    assert verdicts(project)["inherited"] == "removable"
    project.write("test_b.py", textwrap.dedent(CHILD))
    bare_pytest(project, "--junitxml=r.xml")
    project.unskip("ingest", "r.xml")
    assert verdicts(project)["inherited"] == "passing"
    assert "test_b.TestChild::test_it is new" in project.unskip("status", "--all").stdout
    project.unskip("verify")
    assert verdicts(project)["inherited"] == "partial"


def test_a_copied_pytestmark_covers_the_copy(project):
    marked = "pytestmark = pytest.mark.xfail(reason='copied')\ndef test_a(): assert 1\n"
    write_marks(project, {"test_a.py": marked, "test_b.py": "from test_a import pytestmark\ndef test_b(): assert 0\n"})
    project.unskip("verify")
    assert verdicts(project) == {"copied": "partial"}


def test_a_test_that_the_mark_stops_has_not_failed_in_ci(project):
    write_marks(project, {"test_a.py": "def test_a():\n    pytest.xfail('stopped')\n    assert 1\n"})
    commit_all(project)
    bare_pytest(project, "--junitxml=r.xml")
    project.unskip("ingest", "r.xml")
    project.unskip("verify")
    assert verdicts(project) == {"stopped": "removable"}


def test_what_is_known_of_a_mark_outlasts_gc_and_merge(project):
    write_marks(project, {"test_a.py": BASE})
    project.unskip("verify")
    project.ingest({"test_a::test_other": "pass"}, times=3)
    project.unskip("gc", "--keep=1")
    project.unskip("--db", "other.db", "merge", ".unskip/history.db")
    assert project.verdicts("--db", "other.db") == ["removable", "removable"]


def test_the_plugin_leaves_marks_to_pytest(project):
    source = "@pytest.mark.parametrize('n', [0, pytest.param(1, marks=pytest.mark.skip)])\ndef test_a(n): assert n\n"
    write_marks(project, {"test_a.py": source})
    assert "1 failed, 1 skipped" in run(project, code=1)
