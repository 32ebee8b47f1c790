"""Descriptions that `init` and `sweep` guess, and what `import` tells about a description."""
import pytest
import yaml
from harness import junit
from suites import PYTEST, commit_all, drop_registry, edited_lines

TESTS = {f"tests.test_a.TestA::{name}": "pass" for name in ["test_add", "test_mul[f16]", "test_mul[f32]", "test_sub"]}
ADD, MUL16, MUL32, SUB = TESTS
NODE = "tests/test_a.py::TestA::"

# Each list, and what it does to each test.
CASES = {
    "waived.txt": (
        f"# old\n{NODE}test_add SKIP (slow)\n{NODE}test_mul[f16] XFAIL (off)\n",
        {ADD: "skip", MUL16: "xfail"},
    ),
    "status.csv": ("test_add,skip,slow\ntest_sub,fail,off\n", {ADD: "skip", SUB: "xfail"}),
    "first.lst": ("SKIP: test_add\nXFAIL: test_sub off by one\n", {ADD: "skip", SUB: "xfail"}),
    "brackets.txt": ("crbug.com/1 test_add [ Skip ]\ntest_sub [ Failure ]\n", {ADD: "skip", SUB: "xfail"}),
    "reasons.txt": ("test_add too slow here\ntest_mul[f16] no kernel\n", {ADD: "skip", MUL16: "skip"}),
    "known_failures.txt": ("test_add\ntest_sub  # why\n", {ADD: "xfail", SUB: "xfail"}),
    "slashes.txt": ("// old\ntest_add\n", {ADD: "skip"}),
    "parts.txt": ("TestA::test_mul\n", {MUL16: "skip", MUL32: "skip"}),
    "regexes.txt": ("test_(add|sub)$\n", {ADD: "skip", SUB: "skip"}),
    "globs.txt": ("*_mul*\n", {MUL16: "skip", MUL32: "skip"}),
    "mesa.txt": ("test_add,Fail\ntest_sub,Skip\n", {ADD: "xfail", SUB: "skip"}),
    "xfails.yaml": ("- reason: off\n  tests: ['tests.test_a::test_add']\n", {ADD: "xfail"}),
    "records.yml": (
        "- {test: test_add, status: skip, why: slow}\n- {test: test_sub, status: xfail}\n",
        {ADD: "skip", SUB: "xfail"},
    ),
    "keys.json": ('{"test_add": "skip", "test_sub": "fail"}', {ADD: "skip", SUB: "xfail"}),
    "sections.json": ('{"skip": ["test_add"], "expected_failures": ["test_sub"]}', {ADD: "skip", SUB: "xfail"}),
    "lists.py": (
        'DTYPES = ["f16"]\nPASSING = ["test_mul"]\nSKIPPED = {"test_add"}\nFAILING = []\nFAILING.append("test_sub")\n',
        {ADD: "skip", SUB: "xfail"},
    ),
    "by_file.py": ('skips = {"tests/test_a.py": ("test_add",), "tests/test_b.py": ("test_sub",)}\n', {ADD: "skip"}),
    "calls.py": ('suite.disable(r"^test_add")\npytest.skip("test_sub")\n', {ADD: "skip"}),
    "config.cc": (
        'std::vector<std::string> disabled = {".*test_add"};\nvoid f() { disabled.push_back(".*test_sub"); }\n',
        {ADD: "skip", SUB: "skip"},
    ),
}


def masks(project):
    answers = project.json_lines("match", stdin="\n".join(TESTS))
    return {answer["test"]: entry["expect"] for answer in answers for entry in answer["entries"]}


@pytest.mark.parametrize("name", CASES)
def test_a_guess_masks_what_its_list_means(project, name):
    text, expected = CASES[name]
    drop_registry(project)
    project.write(name, "\ufeff" + text.replace("\n", "\r\n"))
    assert "; 0 not understood" in project.unskip("init", name).stdout
    assert masks(project) == expected


def test_a_folder_is_guessed(project):
    drop_registry(project)
    project.write("known_failures/TestA.test_add", "")
    project.unskip("init", "known_failures/")
    assert masks(project) == {ADD: "xfail"}


@pytest.mark.parametrize(
    "name, text", [("skips.py", 'SKIPS = {"cuda": ["test_add"]}\n'), ("skips.yaml", "cuda: {skip: [test_add]}\n")]
)
def test_a_key_that_may_be_a_condition_blocks_proof(project, name, text):
    drop_registry(project)
    assert "1 kept with an unknown condition" in project.unskip("init", project.write(name, text)).stdout
    project.ingest(TESTS, "--lifted", times=3)
    assert project.verdicts() == ["untested"]


def test_no_entry_is_dead_until_the_guess_is_checked(project):
    drop_registry(project)
    project.unskip("init", project.write("lists.py", 'SKIPPED = [\n"test_add",\n"test_removed_long_ago"]\n'))
    project.ingest(TESTS, "--complete")
    assert project.verdicts()[1] == "untested"
    assert "guess" in project.entries()[1]["why"]
    project.write("unskip.yaml", project.read("unskip.yaml").replace("guessed: true", ""))
    assert project.verdicts()[1] == "dead"


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("notes.md", "Some words on tests.\nAnd more of them.\n", "found no list"),
        ("test_a.py", "def test_a():\n    pytest.skip('test is slow')\n", "found no list"),
        ("settings.json", '{"size": 3}', "found no list"),
        ("broken.py", "SKIPS = [\n", "broken.py:1"),
        ("broken.yaml", "skip: [\n", "broken.yaml:"),
        ("binary.txt", "a\0b", "binary.txt"),
    ],
)
def test_what_is_no_list_writes_no_registry(project, name, text, message):
    drop_registry(project)
    assert message in project.refusal("init", project.write(name, text))
    assert not (project.path / "unskip.yaml").exists()


def test_a_registry_that_exists_only_gets_an_offer(project):
    before = project.read("unskip.yaml")
    offer = project.unskip("init", project.write("lists.py", 'SKIPPED = ["test_add"]\n')).stdout.split("\n\n")[1]
    assert project.read("unskip.yaml") == before
    project.registry(include=yaml.safe_load(offer))
    assert masks(project) == {ADD: "skip"}


def describe(project, *strings, **keys):
    project.write("lists.py", "SKIPS = [\n" + "".join(f"    {string},\n" for string in strings) + "]\n")
    project.registry(include=[{"path": "lists.py", "format": "strings", "within": "SKIPS", **keys}])
    project.write("results.xml", junit(TESTS))


def test_import_shows_entries_and_what_it_passed_over(project):
    describe(project, "'test_add'", "'test_gone'", "made()")
    output = project.unskip("import").stdout
    assert "lists.py: 2 entries" in output and "lists.py:4: " in output and "No test is known" in output
    assert "1 of 2 entries matches" in project.unskip("import", "lists.py", "results.xml").stdout
    project.ingest(TESTS)
    unmatched = [line for line in project.unskip("import").stdout.splitlines() if "(no known test)" in line]
    assert len(unmatched) == 1 and "test_gone" in unmatched[0]


@pytest.mark.parametrize(
    "strings, matches, against",
    [
        (["f16", "f32"], "exact", "parameter"),
        (["test_ad", "test_mu"], "prefix", "any"),
        (["add", "mul"], "substring", "any"),
        (["test_(add)", "test_s.b"], "regex", "any"),
        (["test_a::test_add", "test_a::test_sub"], "exact", "module::name"),
    ],
)
def test_a_wrong_description_gets_a_hint_that_works(project, strings, matches, against):
    describe(project, *map(repr, strings), against="name")
    output = project.unskip("import", "lists.py", "results.xml", code=1).stdout
    assert "0 of 2 entries match" in output and "looks wrong" in output
    assert f"`matches: {matches}` and `against: {against}`, 2 would" in output
    project.ingest(TESTS, "--complete")
    assert "dead" not in project.verdicts()
    describe(project, *map(repr, strings), matches=matches, against=against)
    assert "2 of 2 entries match" in project.unskip("import", "lists.py").stdout


def test_import_only_counts_exceptions(project):
    project.write("expectations.txt", "a* [ Skip ]\nab [ Failure ]\nac [ Failure ]\n")
    assert "name=a* with 2 exceptions" in project.unskip("import", "expectations.txt").stdout


def test_a_list_of_other_tests_gets_no_hint(project):
    describe(project, "'test_conv'", "'test_pool'")
    assert "would" not in project.unskip("import", "lists.py", "results.xml", code=1).stdout


@pytest.mark.parametrize("has_registry", [True, False])
def test_import_guesses_a_list_that_is_not_included(project, has_registry):
    if not has_registry:
        drop_registry(project)
    project.write("results.xml", junit(TESTS))
    project.write("skips.txt", "add\nsub\n")
    before = sorted(project.path.iterdir())
    output = project.unskip("import", "skips.txt", "results.xml").stdout
    assert "format: lines" in output and "`matches: substring` and `against: any`, 2 would" in output
    assert sorted(project.path.iterdir()) == before


def test_import_refuses_unclear_arguments(project):
    describe(project, "'test_add'")
    assert "takes one file" in project.refusal("import", "lines")
    assert "no file or folder 'gone.txt'" in project.refusal("import", "gone.txt", "results.xml")
    assert "gone.xml" in project.refusal("import", "lists.py", "gone.xml")
    assert "FORMAT FILE" in project.refusal("import", "--expect", "xfail", "lists.py")


SUBSTRING_HARNESS = """import pytest
SKIPPED_TESTS = [
    "test_add",
    "test_sub",
    "test_removed_long_ago",
]
def pytest_collection_modifyitems(items):
    for item in items:
        if any(word in item.name for word in SKIPPED_TESTS):
            item.add_marker(pytest.mark.skip)
"""


def test_a_sweep_is_safe_from_a_wrong_guess(project):
    drop_registry(project)
    project.write("conftest.py", SUBSTRING_HARNESS)
    project.write("test_a.py", "def test_add(): assert 1\ndef test_sub(): assert 1\n")
    project.write("test_b.py", "def test_add_large(): assert 0\n")
    commit_all(project)
    assert "matches: exact" in project.unskip("import", "conftest.py").stdout
    answer = project.json("sweep", "--complete", "conftest.py", "--", *PYTEST)
    assert edited_lines(answer) == [("remove", 4)]


def test_a_sweep_takes_no_other_strings_for_a_list(project):
    drop_registry(project)
    project.write("test_a.py", 'CASES = ["test_add"]\nSKIPPED_DTYPES = ["f16"]\n')
    assert "no skip list" in project.refusal("sweep", "test_a.py")
    project.write("failures/first.test", "RUN: false\n")
    assert "no skip list" in project.refusal("sweep", "failures")


def test_a_sweep_shows_its_guess_and_how_to_check_it(project):
    drop_registry(project)
    project.write("conftest.py", 'SKIPPED_TESTS = ["add"]\n')
    project.write("test_a.py", "def test_add(): assert 1\n")
    output = project.unskip("sweep", "conftest.py", "--", *PYTEST).stderr
    assert "is a guess" in output and "'SKIPPED_TESTS'" in output and "`unskip import conftest.py`" in output
    assert "`matches: substring`" in project.unskip("import", "conftest.py", code=1).stdout
