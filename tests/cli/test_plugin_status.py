"""The plugin excuses only what an entry covers: any other red run stays red, in pytest and in `check`."""
import json
import textwrap

import pytest
from harness import entry
from plugin_harness import PYTHON, findings, outcomes, require, results, run, samples, write_tests, written

pytestmark = pytest.mark.unsanitized

# These raise as the harnesses of onnxscript, PyTorch's ONNX tests and PyTorch's Dynamo tests do.
HARNESSES = """
import contextlib
@contextlib.contextmanager
def expecting(error):
    try: yield
    except ValueError: pytest.xfail("known")
    else: raise error
def decorated(test):
    def wrapper(self):
        try: test(self)
        except ValueError: pytest.xfail("known")
        pytest.fail("Unexpected success!")
    return wrapper
ONNXSCRIPT = pytest.fail.Exception("Test unexpectedly passed")
DYNAMO = RuntimeError("Unexpected success, please remove `test/dynamo_expected_failures/a`")
"""


def write_with_harnesses(project, source):
    write_tests(project, HARNESSES + textwrap.dedent(source))


def test_a_harness_that_raises_on_a_pass(project, workers):
    write_with_harnesses(
        project,
        """
        class TestCase(unittest.TestCase):
            def test_onnxscript(self):
                with expecting(ONNXSCRIPT): pass
            def test_dynamo(self):
                with expecting(DYNAMO): pass
            @decorated
            def test_pytorch(self): pass
            @unittest.expectedFailure
            def test_unittest(self):
                with self.subTest(): pass
        @pytest.mark.xfail(strict=True)
        def test_strict(): pass
        """,
    )
    project.registry(entry("xfail", {"name": "test_*"}, id="all"))
    assert "5 failed" in run(project, *workers, code=1)
    assert list(outcomes(project).values()) == ["xpass"] * 5
    assert [(kind, entry_id) for kind, _, entry_id in findings(project)] == [("unexpected-pass", "all")] * 5


def test_the_same_words_from_a_test_are_a_failure(project):
    write_tests(
        project,
        """
        def must_raise(): pytest.fail("Unexpected success!")
        def test_helper(): must_raise()
        def test_own():
            if os.name == "other": pytest.xfail("elsewhere")
            pytest.fail("Unexpected success")
        def test_after_an_error():
            try: 1 / 0
            finally: pytest.fail("Test unexpectedly passed")
        """,
    )
    run(project, code=1)
    assert list(outcomes(project).values()) == ["fail"] * 3


@pytest.mark.parametrize("dim, verdict", [(1, "removable"), ([1, 2], "needed")])
def test_a_sample_that_passes_unexpectedly(project, workers, dim, verdict):
    write_with_harnesses(
        project,
        f"""
        class TestCase(unittest.TestCase):
            def test_a(self):
                with self.subTest(dim=0): pass
                with self.subTest(dim=1), expecting(ONNXSCRIPT): pass
                if {dim} != 1:
                    with self.subTest(dim=2), expecting(ONNXSCRIPT): raise ValueError
        """,
    )
    project.registry(entry("xfail", {"name": "test_a", "kwargs.dim": dim}, id="dim"), policy={"min_passes": 1})
    assert "[1] (dim=1) Failed: Test unexpectedly passed" in run(project, *workers, code=1)
    assert [line["outcome"] for line in samples(project, "test_a")][:2] == ["pass", "xpass"]
    assert outcomes(project) == {"test_a": "xpass" if dim == 1 else "xfail"}
    assert findings(project) == [("unexpected-pass", "test_a", "dim")]
    found = project.json("check", "r.jsonl", "--exit-status=1", code=1)["findings"]
    assert [finding["kind"] for finding in found] == ["unexpected-pass"]
    assert project.verdicts("r.jsonl") == [verdict]


def test_fails_with_decides_for_each_sample_and_stage(project):
    write_tests(
        project,
        """
        @pytest.fixture
        def bad_setup(): raise OSError("disk")
        def test_setup(bad_setup): pass
        def test_coloured(): raise ValueError("no \\x1b[31m" + "kernel")
        def test_samples():
            for words in ("no " + "kernel", "other"):
                with sample(): raise ValueError(words)
        """,
    )
    project.registry(entry("xfail", {"name": "test_*"}, id="kernel", fails_with="no kernel"))
    assert "1 failed, 1 xfailed, 1 error" in run(project, code=1)
    assert [line["outcome"] for line in samples(project, "test_samples")] == ["xfail", "fail"]
    assert findings(project) == [("changed-failure", name, "kernel") for name in ("test_samples", "test_setup")]


def test_match_leaves_out_entries_that_do_not_accept_a_failure(project):
    project.registry(entry("xfail", {"name": "a"}, id="some", fails_with="x"), entry("flaky", {"name": "a"}, id="any"))
    questions = "\n".join(json.dumps({"test": "a", "failure": {"text": text}}) for text in "xy")
    answers = map(json.loads, project.unskip("match", "--format=json", stdin=questions).stdout.splitlines())
    assert [[found["id"] for found in answer["entries"]] for answer in answers] == [["some", "any"], ["any"]]
    assert "must be a JSON object" in project.refusal("match", stdin='{"test": "a", "failure": "x"}')


@pytest.mark.parametrize("kind", ["skip", "xfail", "flaky"])
def test_no_entry_excuses_the_teardown_of_a_shared_fixture(project, workers, kind):
    write_tests(
        project,
        """
        @pytest.fixture(scope="module", autouse=True)
        def server():
            yield
            raise OSError("leak")
        def test_a(): pass
        def test_last(): assert 0
        """,
    )
    project.registry(entry(kind, {"name": "test_last"}))
    assert "1 error" in run(project, *workers, code=1)
    assert written(project, "broken") == ["a fixture that tests share failed in its teardown, at test_a.py::test_last"]
    assert [kind for kind, _, _ in findings(project)] == ["broken-run"]


def test_a_test_that_spoils_a_shared_fixture_is_not_proven(project):
    write_tests(
        project,
        """
        leaks = []
        @pytest.fixture(scope="module", autouse=True)
        def server():
            yield
            assert not leaks
        def test_leaky(): leaks.append(1)
        def test_last(): pass
        """,
    )
    settings = {"runner": "pytest", "command": [PYTHON, "-m", "pytest"]}
    project.registry(
        *(entry("skip", {"name": name}) for name in ("test_leaky", "test_last")),
        verify=settings,
        policy={"min_passes": 1},
    )
    run(project, "--unskip-lift", code=1)
    project.write("copy.jsonl", project.unskip("read", "--format=json", "r.jsonl").stdout)
    assert project.verdicts("r.jsonl")[0] == project.verdicts("copy.jsonl")[0] == "untested"
    project.unskip("verify")
    assert project.verdicts()[0] == "needed"


def test_an_entry_excuses_the_fixtures_of_its_own_test(project):
    write_tests(
        project,
        """
        @pytest.fixture
        def bad_setup(): raise OSError
        def test_setup(bad_setup): pass
        def test_teardown(request): request.addfinalizer(lambda: 1 / 0)
        """,
    )
    project.registry(entry("xfail", {"name": "test_*"}))
    run(project)
    assert outcomes(project) == {"test_setup": "xfail", "test_teardown": "xfail"}
    assert findings(project) == []


@pytest.mark.parametrize(
    "source",
    [
        "def test_a():\n    with sample(): assert 0\n    pytest.xfail('the rest')",
        "@pytest.mark.xfail(raises=KeyError)\ndef test_a():\n"
        "    with sample(): raise KeyError\n    with sample(): assert 0",
        "def test_a():\n    if os.fork() == 0:\n        try:\n            with sample(): assert 0\n"
        "        except AssertionError: os._exit(1)\n        os._exit(0)\n    assert os.wait()[1] == 0",
    ],
    ids=["later xfail", "other error", "forked child"],
)
def test_a_failed_sample_is_not_lost(project, workers, source):
    write_tests(project, source)
    assert "1 failed" in run(project, *workers, code=1)
    assert findings(project) == [("unexpected-failure", "test_a", None)]


@pytest.mark.parametrize(
    "source, code",
    [
        ("import absent", 2),
        ("def test_a(): raise KeyboardInterrupt", 2),
        ("def test_a():\n    with sample(): raise KeyboardInterrupt", 2),
        ("def test_a():\n    with sample(): pytest.exit('enough', returncode=0)", 0),
        ("def test_a(): os._exit(7)", 7),
    ],
)
def test_no_entry_excuses_a_run_that_ends_early(project, source, code):
    write_tests(project, source)
    write_tests(project, "def test_first(): pass", "test_0.py")
    project.registry(entry("xfail", {"name": "*a"}))
    run(project, code=code)
    assert "broken-run" in project.unskip("check", "--format=json", "r.jsonl", code=1).stdout


def test_another_plugin_can_fail_a_test_under_an_entry(project, workers):
    write_tests(project, "def test_a(): pass", "sub/test_a.py")
    project.write(
        "sub/conftest.py",
        "import pytest\n@pytest.hookimpl(hookwrapper=True, tryfirst=True)\ndef pytest_runtest_makereport(call):\n"
        "    report = (yield).get_result()\n"
        "    if call.when == 'call': report.outcome, report.longrepr = 'failed', 'leak'",
    )
    project.registry(entry("xfail", {"name": "test_a"}))
    run(project, *workers, code=1)
    assert outcomes(project) == {"test_a": "fail"}


def test_a_status_that_no_test_explains_breaks_the_run(project, workers):
    write_tests(project, "def test_a(): pass")
    project.write("conftest.py", "def pytest_sessionfinish(session): session.exitstatus = 1")
    run(project, *workers, code=1)
    assert written(project, "broken") == ["pytest ended with status 1, although no test failed"]


def test_a_warning_about_a_body_that_never_ran_can_be_an_error(project):
    require("tomllib")  # Python 3.11 brought the warning.
    write_tests(project, "class TestCase(unittest.TestCase):\n    def test_a(self): return (n for n in ())")
    run(project, "-Werror::DeprecationWarning", code=1)
    assert outcomes(project) == {"test_a": "fail"}


def test_a_program_that_dies_ends_the_run(project, workers):
    write_tests(
        project,
        """
        from pytest_unskip.attempt import Attempt
        def test_first(): pass
        def test_last():
            Attempt.current._lookup._process.kill()
            Attempt.current._lookup._process.wait()
            assert 0
        """,
    )
    project.registry(entry("xfail", {"name": "test_last"}))
    run(project, *workers, code=3 if workers else 4)
    assert [kind for kind, _, _ in findings(project)] == ["broken-run"]


def test_a_rerun_does_not_hide_an_unexpected_pass(project):
    require("pytest_rerunfailures")
    write_with_harnesses(
        project,
        """
        attempts = iter(range(9))
        def test_a():
            with expecting(ONNXSCRIPT): assert next(attempts)
        """,
    )
    run(project, "--reruns=1", code=1)
    assert (outcomes(project), results(project)["test_a"]["retried"]) == ({"test_a": "xpass"}, True)


GROUPED = """
    pytestmark = pytest.mark.xdist_group("db")
    @pytest.mark.parametrize("user", ["a@b", "a"])
    def test_write(user): assert is_lifted() or user == "a"
    class TestCase(unittest.TestCase):
        def test_read(self):
            with self.subTest(dim=1): assert 0
    """


def test_entries_apply_to_tests_in_xdist_groups(project):
    require("xdist")
    write_tests(project, GROUPED)
    project.registry(
        entry("skip", {"test": "test_a.py::test_write[a@b]"}), entry("xfail", {"name": "test_read", "kwargs.dim": 1})
    )
    assert "test_write[a@b]@db" in run(project, "-v", "-n2", "--dist=loadgroup")
    assert outcomes(project) == {"test_write[a@b]": "skip", "test_write[a]": "pass", "test_read": "xfail"}
    assert findings(project) == []


def test_verify_finds_tests_in_xdist_groups(project):
    require("xdist")
    write_tests(project, GROUPED + "def test_crash(): os._exit(9)")
    project.registry(
        *(entry("skip", {"name": name}) for name in ("test_write[a@b]", "test_read", "test_crash")),
        verify={"runner": "pytest", "command": [PYTHON, "-m", "pytest", "-n1", "--dist=loadgroup"]},
        policy={"min_passes": 1},
    )
    project.unskip("verify")
    assert project.verdicts() == ["removable", "needed", "needed"]
