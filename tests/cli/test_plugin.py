"""The pytest plugin, in real pytest runs. UNSKIP_TEST_PYTHON chooses the interpreter, and so the pytest."""
import json
import os
import shutil
import subprocess
import textwrap

import pytest
from harness import UNSKIP, entry
from plugin_harness import (
    ADAPTERS,
    PYTHON,
    bare_pytest,
    findings,
    outcomes,
    require,
    results,
    run,
    samples,
    write_tests,
    written,
)

pytestmark = pytest.mark.unsanitized


def test_the_registry_masks_and_the_results_keep_the_truth(project, workers):
    write_tests(
        project,
        """
        def test_skip(): os._exit(9)
        def test_xfail(): raise ValueError("no " + "kernel")
        def test_changed(): raise ValueError("other")
        def test_fixed(): pass
        def test_flaky_fails(): assert 0
        def test_flaky_passes(): pass
        def test_by_property(record_property):
            record_property("op", "Max")
            record_property("op", "Min")
            assert 0
        class TestCase(unittest.TestCase):
            def test_xfail(self): self.fail("no " + "kernel")
        """,
    )
    project.registry(
        entry("skip", {"name": "test_skip"}),
        entry("xfail", {"name": ["test_xfail", "test_changed"]}, id="kernel", fails_with="no kernel"),
        entry("xfail", {"name": ["test_fixed", "test_flaky_passes"]}, id="fixed"),
        entry("flaky", {"name": "test_flaky_*"}),
        entry("xfail", {"op": "Min"}),
    )
    assert "1 failed, 1 passed, 1 skipped, 4 xfailed, 1 xpassed" in run(project, *workers, code=1)
    assert outcomes(project) == {
        **dict.fromkeys(["test_xfail", "test_by_property"], "xfail"),
        "test_changed": "fail",
        **{"test_skip": "skip", "test_fixed": "pass", "test_flaky_fails": "fail", "test_flaky_passes": "pass"},
    }
    assert results(project)["test_by_property"]["facets"] == {"op": ["Max", "Min"]}
    assert findings(project) == [
        ("changed-failure", "test_changed", "kernel"),
        ("unexpected-pass", "test_fixed", "fixed"),
    ]
    assert (written(project, "lifted"), written(project, "partial"), written(project, "end")) == ([False], [], [True])


def test_unknown_entries_mask_nothing(project):
    write_tests(project, "def test_a(): assert 0")
    project.registry(*(entry(kind, {"name": "test_a"}, when="absent < 2") for kind in ("skip", "xfail", "flaky")))
    run(project, code=1)
    assert outcomes(project) == {"test_a": "fail"}


def test_outcomes_of_stages_and_of_marks_in_the_code(project):
    write_tests(
        project,
        """
        @pytest.fixture
        def bad_setup(): raise OSError("setup")
        @pytest.fixture
        def bad_teardown():
            yield
            raise OSError("teardown")
        def test_setup(bad_setup): pass
        def test_teardown(bad_teardown): pass
        def test_both(bad_teardown): raise KeyError("call")
        @pytest.mark.xfail
        def test_mark(): raise KeyError("real")
        @pytest.mark.xfail
        def test_xpass(): pass
        @pytest.mark.xfail(strict=True)
        def test_strict(): pass
        def test_imperative(): pytest.xfail("later")
        class TestCase(unittest.TestCase):
            @unittest.expectedFailure
            def test_expected(self): raise KeyError("real")
            @unittest.expectedFailure
            def test_unexpected(self): pass
        """,
    )
    run(project, code=1)
    assert {name: (line["outcome"], line["message"]) for name, line in results(project).items()} == {
        "test_setup": ("error", "OSError: setup"),
        "test_teardown": ("error", "OSError: teardown"),
        "test_both": ("error", "KeyError: 'call'"),
        **dict.fromkeys(["test_mark", "test_expected"], ("xfail", "KeyError: 'real'")),
        **dict.fromkeys(["test_xpass", "test_strict", "test_unexpected"], ("xpass", "")),
        "test_imperative": ("xfail", "later"),
    }
    assert results(project)["test_imperative"]["text_lost"]
    run(project, "--setup-only", "-k", "xpass")
    assert outcomes(project) == {"test_xpass": "skip"}


@pytest.mark.parametrize("death, code", [("os._exit(0)", 0), ("os.kill(os.getpid(), signal.SIGSEGV)", -11)])
@pytest.mark.parametrize("body", ["{}", "request.addfinalizer(lambda: {})"])
def test_a_crash_is_blamed_on_its_test(project, workers, death, code, body):
    write_tests(project, f"def test_a(): pass\ndef test_b(request): {body.format(death)}\ndef test_c(): pass")
    run(project, *workers, code=1 if workers else code)
    assert outcomes(project) == {"test_a": "pass", "test_b": "error", **({"test_c": "pass"} if workers else {})}
    assert results(project)["test_b"]["crashed"]
    assert not workers or "crashed while running" in results(project)["test_b"]["message"]
    assert written(project, "start")[:2] == ["test_a.py::test_a", "test_a.py::test_b"]
    assert written(project, "end") == ([True] if workers else [])


@pytest.mark.parametrize(
    "source, flags, codes, kind, why",
    [
        ("import absent", ["--continue-on-collection-errors"], (1, 1), "broken", "No module named 'absent'"),
        ("def test_b(): raise KeyboardInterrupt", [], (2, 2), "broken", "interrupted"),
        ("pytest.skip('no', allow_module_level=True)", [], (0, 0), "partial", "test_b.py was skipped"),
        ("def test_b(): pass", ["-k", "not test_b"], (0, 0), "partial", "deselected"),
        ("def test_b(): assert 0\ndef test_c(): pass", ["-x"], (1, 2), "partial", "limit of failures"),
    ],
)
def test_broken_and_partial_runs(project, workers, source, flags, codes, kind, why):
    write_tests(project, "def test_a(): pass")
    write_tests(project, source, "test_b.py")
    run(project, *workers, *flags, code=codes[bool(workers)])
    assert why in written(project, kind)[0]
    assert bool(written(project, "broken")) == (kind == "broken")
    assert outcomes(project)["test_a"] == "pass"


def test_a_run_that_xdist_gave_up_on_is_broken(project):
    require("xdist")
    write_tests(project, "def test_a(): os._exit(1)\ndef test_b(): pass")
    project.registry(entry("xfail", {"name": "test_a"}))
    run(project, "-n1", "--max-worker-restart=0", code=1)
    assert written(project, "broken") == ["pytest ran only 1 of its 2 tests"]
    assert [kind for kind, _, _ in findings(project)] == ["broken-run"]


def test_an_internal_error_breaks_the_run(project):
    write_tests(project, "def test_a(): pass")
    project.write("conftest.py", "def pytest_runtest_logfinish(): raise OSError('bug')")
    run(project, code=3)
    assert written(project, "broken")[0] == "pytest had an internal error: OSError: bug"


def test_a_pass_after_a_rerun_is_retried(project, workers):
    require("pytest_rerunfailures")
    write_tests(
        project,
        """
        attempts = iter(range(9))
        def test_second(): assert next(attempts)
        def test_never(): assert 0
        def test_first(): pass
        """,
    )
    run(project, *workers, "--reruns=2", code=1)
    assert [(line["outcome"], line.get("retried", False)) for line in results(project).values()] == [
        ("pass", True),
        ("fail", False),
        ("pass", False),
    ]
    assert len(written(project, "start")) == len(written(project, "outcome")) == 3


@pytest.mark.parametrize(
    "flag, message",
    [
        ("--unskip-program=absent", "cannot run absent"),
        ("--unskip-program=echo", "`unskip match` answered"),
        ("--unskip-registry=bad.yaml", "bad.yaml:2"),
        ("--unskip-tag=oops", "bad --tag 'oops'"),
        ("--unskip-tests=absent.txt", "absent.txt"),
        ("--runxfail", "use --unskip-lift"),
    ],
)
def test_a_bad_set_up_runs_nothing_and_leaves_no_earlier_results(project, flag, message):
    write_tests(project, "def test_a(): os._exit(9)")
    project.write("bad.yaml", "version: 1\nentrys: []\n")
    project.write("r.jsonl", "earlier")
    assert message in run(project, flag, code=4)
    assert not (project.path / "r.jsonl").exists()


def test_a_run_without_asserts_is_refused(project):
    write_tests(project, "def test_a(): assert 0")
    assert "no assert is checked" in run(project, "--assert=plain", code=4, PYTHONOPTIMIZE="1")


def test_what_only_looks_like_a_pass(project, workers):
    project.write(
        "conftest.py",
        textwrap.dedent(
            """
            import pytest
            @pytest.hookimpl(hookwrapper=True)
            def pytest_runtest_makereport(item):
                report = (yield).get_result()
                if "quarantined" in item.name: report.outcome = "passed"
            """
        ),
    )
    write_tests(
        project,
        """
        def test_quarantined(): assert 0
        def test_words(): pytest.fail("Unexpected success: it should have raised")
        def test_more_words(): pytest.fail("[XPASS(strict)] quoted", pytrace=False)
        class TestCase(unittest.TestCase):
            async def test_never_awaited(self): assert 0
            def test_generator(self): yield 1 / 0
        class TestAsync(unittest.IsolatedAsyncioTestCase):
            async def test_awaited(self): pass
        """,
    )
    run(project, *workers, code=1)
    assert outcomes(project) == {
        **dict.fromkeys(["test_quarantined", "test_words", "test_more_words"], "fail"),
        **{"test_never_awaited": "skip", "test_generator": "skip", "test_awaited": "pass"},
    }


def test_a_timeout_ends_the_samples(project):
    require("pytest_timeout")
    write_tests(project, "def test_a():\n    for dim in range(2):\n        with sample(dim=dim): signal.pause()")
    run(project, "--timeout=0.5", code=1)
    assert results(project)["test_a"]["crashed"] and len(samples(project, "test_a")) == 1


def test_an_installed_plugin_is_inert_until_asked(project, tmp_path, monkeypatch):
    for module in ("pip", "wheel"):
        require(module)
    source, site = shutil.copytree(ADAPTERS, tmp_path / "source"), tmp_path / "site"
    install = [PYTHON, "-m", "pip", "install", "--no-build-isolation", "--no-index", "--no-deps", "--target"]
    subprocess.run([*install, site, source], check=True, capture_output=True)
    write_tests(project, "def test_a():\n    with sample(dim=1): assert relaxation().rtol > 1")
    project.registry(entry("skip", {"name": "test_a"}))
    assert "1 failed" in bare_pytest(project, path=[site], code=1)
    assert "1 skipped" in run(project, path=[ADAPTERS, site])
    project.write("pytest.ini", "[pytest]\naddopts = --unskip\n")
    assert "1 skipped" in bare_pytest(project, path=[site], PATH=os.path.dirname(UNSKIP))

    # `verify` brings its own copy, which must not be registered beside the installed one.
    monkeypatch.setenv("PYTHONPATH", str(site))
    write_tests(project, "def test_a(): pass")
    settings = {"runner": "pytest", "command": [PYTHON, "-m", "pytest", "-W", "error"]}
    project.registry(entry("skip", {"name": "test_a"}), verify=settings, policy={"min_passes": 1})
    project.unskip("verify")
    assert project.verdicts() == ["removable"]


def test_tests_are_picked_by_identity(project, workers):
    write_tests(
        project,
        """
        class TestK:
            @pytest.mark.parametrize("x", ["a::b", "-k é", "other"])
            def test_t(self, x): pass
        """,
        "sub/test_a.py",
    )
    wanted = ["sub.test_a.TestK::test_t[a::b]", "sub.test_a.TestK::test_t[-k \\xe9]"]
    project.write("tests.txt", "\n".join([*wanted, "gone::test"]) + "\n")
    run(project, *workers, "--unskip-tests=tests.txt")
    assert [line["test"] for line in project.json_lines("read", "r.jsonl")] == wanted
    assert written(project, "partial") == ["some tests were deselected"]


def test_picked_tests_are_masked_by_name_and_by_what_they_record(project):
    write_tests(
        project,
        """
        def test_named(): assert False
        def test_half(record_property): record_property("dtype", "float16"); assert False
        def test_free(): pass
        """,
    )
    project.registry(entry("skip", {"name": "test_named"}), entry("xfail", {"dtype": "float16"}))
    project.write("tests.txt", "test_a::test_named\ntest_a::test_half\ntest_a::test_free\n")
    run(project, "--unskip-tests=tests.txt")
    assert outcomes(project) == {"test_named": "skip", "test_half": "xfail", "test_free": "pass"}


def test_more_tests_than_a_pipe_holds(project):
    write_tests(project, "@pytest.mark.parametrize('x', [f'{n:0400}' for n in range(2000)])\ndef test_a(x): pass")
    project.write("tests.txt", f"test_a::test_a[{1999:0400}]")
    assert "1 passed, 1999 deselected" in run(project, "--unskip-tests=tests.txt")


def test_listing(project):
    flags = ["--collect-only", "--continue-on-collection-errors", "--unskip-list=list.txt"]
    write_tests(project, "def test_a(): pass\ndef test_b(): pass")
    write_tests(project, "import absent", "test_b.py")
    run(project, *flags, code=1)
    assert project.read("list.txt") == "test_a.py::test_a\ntest_a.py::test_b\n"
    for path, code in [("test_b.py", 1), ("absent.py", 4)]:
        run(project, *flags, path, code=code)
        assert not (project.path / "list.txt").exists()
    project.write("list.txt", "earlier")
    project.write("conftest.py", "import absent")
    run(project, *flags, code=4)
    assert not (project.path / "list.txt").exists()


def test_tags(project):
    def install(distribution, version, module):
        project.write(f"site/{module}/__init__.py", "import os; os._exit(9)")
        project.write(f"site/{distribution}-{version}.dist-info/METADATA", f"Name: {distribution}\nVersion: {version}")
        project.write(f"site/{distribution}-{version}.dist-info/RECORD", f"{module}/__init__.py,,\n")

    install("runtime_gpu", "1.17.0", "runtime")
    install("imaging", "9.1", "IMG")
    install("built", "1.0", "built")
    install("given", "1.0", "given")
    project.write("built/__init__.py", "__version__ = '2.0.dev1'")
    write_tests(project, "def test_a(): assert 0")
    when = "runtime < 1.18 and imaging > 9 and built > 1 and given == 7 and python > 3 or absent > 1 or platform == x"
    project.registry(entry("xfail", {"os": ["linux", "macos"], "config": "cpu"}, when=when), configs=["cpu"])
    run(project, "--unskip-tag=given=7", path=[ADAPTERS, project.path / "site"])
    [tags] = written(project, "tags")
    assert tags.pop("python").startswith("3.") and tags.pop("os") in ("linux", "macos")
    assert tags == {"runtime": "1.17.0", "imaging": "9.1", "built": "2.0.dev1", "given": "7", "config": "cpu"}
    assert findings(project) == []


def test_match_takes_tags_and_names_the_facets(project):
    project.registry(entry(match={"name": "a", "os": "linux"}, when="ort < 2 and sample == 3"), configs=["x", "y"])
    questions = ['{"tags": {"os": "linux", "ort": "1.9"}}', '{"test": "a", "sample": 3, "number": 7}']
    output = project.unskip("match", "--format=json", "--tag=config=y", stdin="\n".join(questions)).stdout
    setting, answer = map(json.loads, output.splitlines())
    assert setting == {
        "tags": {"ort": "1.9", "os": "linux", "config": "y"},
        "configs": ["x", "y"],
        "facets": ["ort", "os"],
        "condition_facets": ["ort"],
        "history_tags": {},
    }
    assert (len(answer["entries"]), answer["number"]) == (1, 7)
    assert "built in" in project.refusal("match", stdin='{"tags": {"name": "a"}}')
    assert "without a" in project.refusal("match", stdin='{"tags": {}, "test": "a"}')


@pytest.mark.parametrize("flag, conditional", [("--unskip-lift", "skip"), ("--unskip-lift-skipif", "pass")])
def test_lifting(project, workers, flag, conditional):
    project.write("conftest.py", "import os\nassert os.environ['UNSKIP_LIFT'] == '1'")
    write_tests(project, "pytestmark = pytest.mark.skip\ndef test_module(): pass", "test_b.py")
    write_tests(
        project,
        """
        from unittest import skip
        assert is_lifted()
        def test_listed(): pass
        @pytest.mark.xfail(run=False)
        def test_fails(): assert 0
        @pytest.mark.parametrize("x", [pytest.param(1, marks=[pytest.mark.skip, pytest.mark.xfail(strict=True)])])
        def test_param(x): pass
        @pytest.mark.parametrize("x", [])
        def test_empty(x): pass
        @pytest.mark.skip
        class TestPlain:
            def test_class(self): pass
            @pytest.mark.skipif(True, reason="no CUDA")
            def test_skipif(self): pass
        def test_imperative(): pytest.skip("no")
        def test_hidden_failure():
            try: 1 / 0
            except Exception: pytest.xfail("known")
        @unittest.skip("class")
        class TestCase(unittest.TestCase):
            @classmethod
            def setUpClass(cls): cls.ready = True
            @skip
            def test_bare(self): assert self.ready
            @unittest.expectedFailure
            def test_expected(self): pass
            @skip("outer")
            @unittest.skipIf(True, "no CUDA")
            def test_if(self): pass
            @unittest.skipUnless(False, "no CUDA")
            def test_unless(self): pass
        """,
    )
    project.registry(entry("skip", {"name": "test_listed"}), entry("xfail", {"name": "test_fails"}))
    run(project, *workers, flag, code=1)
    assert {name[len("test_") :].partition("[")[0]: outcome for name, outcome in outcomes(project).items()} == {
        **dict.fromkeys(["listed", "param", "class", "bare", "expected", "module"], "pass"),
        **dict.fromkeys(["skipif", "if", "unless"], conditional),
        **{"fails": "fail", "empty": "skip", "imperative": "skip", "hidden_failure": "xfail"},
    }
    assert results(project)["test_hidden_failure"]["message"] == "ZeroDivisionError: division by zero"
    assert written(project, "lifted") == [True]


def test_lifting_onnx_backend_tests(project):
    require("onnxruntime.backend")
    write_tests(
        project,
        """
        import onnx.backend.test, onnxruntime.backend
        suite = onnx.backend.test.BackendTest(onnxruntime.backend, __name__).exclude("test_abs_").xfail("test_neg_")
        TestNode = suite.test_cases["OnnxBackendNodeModelTest"]
        """,
    )
    names = ["test_abs_cpu", "test_abs_cuda", "test_neg_cpu", "test_neg_cuda"]
    project.write("tests.txt", "".join(f"test_a.TestNode::{name}\n" for name in names))
    run(project, "--unskip-tests=tests.txt", code=1)
    assert outcomes(project) == dict(zip(names, ["skip", "skip", "xpass", "skip"]))
    run(project, "--unskip-tests=tests.txt", "--unskip-lift")
    assert outcomes(project) == dict(zip(names, ["pass", "skip", "pass", "skip"]))
