"""What the plugin gives to tests: entries for single samples, and relaxed checks."""
import pytest
from harness import entry
from plugin_harness import findings, outcomes, require, results, run, samples, write_tests

pytestmark = pytest.mark.unsanitized

SAMPLED = """
    def check(dim):
        skip_if_listed()
        assert dim != 1, "bad " + "dim"
    def test_api():
        for dim in range(3):
            with sample(dim=dim): check(dim)
    def test_fixture(subtests):
        for dim in range(3):
            with subtests.test(dim=dim): check(dim)
    class TestCase(unittest.TestCase):
        def test_unittest(self):
            for dim in range(3):
                with self.subTest(dim=dim): check(dim)
    """


@pytest.mark.parametrize(
    "kind, dim, code, expected, whole",
    [
        ("xfail", 9, 1, ["pass", "fail", "pass"], "fail"),
        ("xfail", 1, 0, ["pass", "xfail", "pass"], "xfail"),
        ("flaky", 1, 0, ["pass", "fail", "pass"], "fail"),
        ("skip", 1, 0, ["pass", "skip", "pass"], "pass"),
    ],
)
def test_entries_apply_sample_by_sample(project, workers, kind, dim, code, expected, whole):
    write_tests(project, SAMPLED)
    project.registry(entry(kind, {"name": "test_*"}, when=f"kwargs.dim == {dim}"))
    output = run(project, *workers, code=code)
    for name in ("test_api", "test_fixture", "test_unittest"):
        assert [line["outcome"] for line in samples(project, name)] == expected
        assert outcomes(project)[name] == whole
    assert len(findings(project)) == output.count("[1] (dim=1) AssertionError: bad dim") == 3 * code


def test_lifted_samples_prove_only_their_entries(project):
    write_tests(project, SAMPLED)
    project.registry(*(entry("skip", {"kwargs.dim": dim}) for dim in (1, 2)), policy={"min_passes": 1})
    run(project, "--unskip-lift", code=1)
    assert project.verdicts("r.jsonl") == ["needed", "removable"]


def test_samples_beside_skips_marks_and_nesting(project):
    write_tests(
        project,
        """
        @pytest.mark.xfail(strict=True)
        def test_marked():
            with sample(): assert 0
        def test_all_skipped():
            with sample(): pytest.skip("no")
        def test_cut_short():
            with sample(): pass
            pytest.skip("no")
        class TestCase(unittest.TestCase):
            def test_fails_then_skips(self):
                with self.subTest(): assert 0
                self.skipTest("no")
            @unittest.expectedFailure
            def test_expected(self):
                with self.subTest(): assert 0
            def test_nested(self):
                with self.subTest(a=1), self.subTest("inner", b=2): pass
        """,
    )
    assert "1 failed, 1 passed, 2 skipped, 2 xfailed" in run(project, code=1)
    assert outcomes(project) == {
        **dict.fromkeys(["test_marked", "test_expected"], "xfail"),
        **dict.fromkeys(["test_all_skipped", "test_cut_short"], "skip"),
        **{"test_fails_then_skips": "fail", "test_nested": "pass"},
    }
    assert samples(project, "test_cut_short") == []
    [nested] = samples(project, "test_nested")
    assert nested["facets"] == {"a": "1", "kwargs.a": "1", "b": "2", "kwargs.b": "2", "sample": "inner"}


def test_arrays_become_facets(project):
    require("numpy")
    write_tests(
        project,
        """
        import numpy as np
        class Odd:
            def __repr__(self): return "it's ], odd"
        def test_a():
            kwargs = {"odd": Odd(), "include_self": False, "alpha": np.float32(0.1), "to": np.dtype("int8")}
            with sample(input=np.zeros(()), args=(np.zeros((2, 3), np.float16), object()), kwargs=kwargs): assert 0
        """,
    )
    project.registry(entry("xfail", {"args.0.dtype": "float16"}, when="kwargs.include_self == false"))
    run(project)
    [line] = samples(project, "test_a")
    expected = {"input.rank": "0", "args.0.shape": "[2, 3]", "args.1": "<object>", "kwargs.alpha": "0.1"}
    assert line["facets"].items() >= {**expected, "kwargs.to": "int8", "kwargs.len": "4"}.items()


def test_a_relaxed_check_is_never_strict(project):
    write_tests(
        project,
        """
        def test_argument():
            with sample(strict=True): assert relaxation(atol=2)[2:4] == (0.5, 2)
        def test_property(record_property):
            record_property("strict", True)
            assert relaxation().rtol == 0.5
        """,
    )
    matches = [{"kwargs.strict": True}, {"name": "test_property"}]
    entries = [entry("relax", match, relax={"rtol": 0.5, "atol": 1}) for match in matches]
    project.registry(*entries, policy={"min_passes": 1})
    run(project)
    assert project.verdicts("r.jsonl") == ["untested", "untested"]


def test_relaxed_checks_are_strict_when_lifted(project):
    write_tests(
        project,
        """
        def test_whole():
            assert relaxation(atol=0) == ((True, True, 1e-3, 0, 0) if is_lifted() else (False, True, 0.5, 0, 0))
        def test_uncovered(): assert relaxation() == (True, True, 1e-3, 1e-7, 0)
        class TestCase(unittest.TestCase):
            def test_sampled(self):
                for dim in range(2):
                    with sample(dim=dim): assert relaxation().atol >= dim
        """,
    )
    project.registry(
        entry("relax", {"name": "test_whole"}, relax={"dtype": False, "rtol": 0.1}),
        entry("relax", {"name": "test_who*"}, relax={"rtol": 0.5}),
        entry("relax", {"name": "test_sampled", "kwargs.dim": 1}, relax={"atol": 1}),
        policy={"min_passes": 1},
    )
    run(project)
    assert "strict" not in project.read("r.jsonl")
    run(project, "--unskip-lift", code=1)
    assert [line["facets"].get("strict") for line in results(project).values()] == ["true", None, None]
    assert [line["facets"].get("strict") for line in samples(project, "test_sampled")] == [None, "true"]
    assert project.verdicts("r.jsonl") == ["removable", "removable", "needed"]
