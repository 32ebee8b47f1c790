"""Which runs speak for HEAD."""
import pytest
from harness import Project, entry, junit

PASS = {"s::a": "pass"}
UNFETCHED = "1234567890" * 4


def commit(project, text):
    project.git("add", project.write("code", text), "unskip.yaml")
    project.git("commit", "-m", text)
    return project.git("rev-parse", "HEAD")


@pytest.fixture
def repo(project):
    """On main, with a branch `fix` one commit ahead."""
    project.registry(entry(), policy={"min_passes": 1})
    project.git("init")
    commit(project, "first")
    commit(project, "second")
    project.git("switch", "-c", "fix")
    commit(project, "fixed")
    project.git("switch", "main")
    return project


def clone(repo, *flags):
    copy = Project(repo.path.parent / "clone")
    (copy.path / "unskip.yaml").unlink()
    copy.git("clone", *flags, repo.path.as_uri(), ".")
    return copy


@pytest.mark.parametrize(
    "landing, expected",
    [
        ([], "needed"),
        ([("merge", "fix")], "removable"),
        ([("merge", "--no-ff", "-m", "merge", "fix"), ("branch", "-d", "fix")], "removable"),
        ([("merge", "--squash", "fix"), ("commit", "-m", "squashed")], "removable"),
        ([("switch", "--detach", "fix")], "removable"),
        ([("switch", "--detach", "main~")], "untested"),
    ],
)
def test_a_branch_counts_once_head_contains_it(repo, landing, expected):
    repo.ingest({"s::a": "fail"})
    repo.git("switch", "fix")
    repo.ingest(PASS)
    repo.git("switch", "main")
    for command in landing:
        repo.git(*command)
    assert repo.verdicts() == [expected]


def test_an_amended_commit_counts_while_its_code_stays(repo):
    repo.ingest(PASS)
    repo.git("commit", "--amend", "-m", "reworded")
    assert repo.verdicts() == ["removable"]
    repo.git("add", repo.write("code", "rewritten"))
    repo.git("commit", "--amend", "-m", "changed")
    assert repo.verdicts() == ["untested"]


def test_a_test_deleted_on_another_branch_is_not_dead(repo):
    repo.ingest({"s::a": "fail"}, "--complete")
    repo.ingest({"s::b": "pass"}, "--complete", "--commit", "fix")
    assert repo.verdicts() == ["needed"]
    repo.git("switch", "fix")
    assert repo.verdicts() == ["dead"]


def test_a_config_seen_only_on_another_branch_must_agree(repo):
    repo.ingest(PASS, "--tag", "config=cpu")
    repo.ingest(PASS, "--tag", "config=cuda", "--commit", "fix")
    assert repo.verdicts() == ["passing"]


@pytest.mark.parametrize(
    "flags, expected",
    [
        (["--commit", "HEAD~"], "removable"),
        (["--commit", "fix"], "untested"),
        (["--commit", "fix", "--branch", "main"], "untested"),
        (["--commit", "HEAD", "--branch", "other"], "removable"),
        (["--commit", UNFETCHED], "untested"),
        (["--commit", UNFETCHED, "--branch", "main"], "removable"),
        (["--commit", UNFETCHED, "--branch", "other"], "untested"),
    ],
)
def test_named_commits(repo, flags, expected):
    repo.ingest(PASS, *flags)
    assert repo.verdicts() == [expected]


def test_a_mistyped_revision_is_refused(repo):
    assert "mian" in repo.refusal("ingest", "--commit", "mian", repo.write("run.xml", junit(PASS)))
    assert repo.verdicts() == ["untested"]


@pytest.mark.parametrize("flags", [["--depth=1"], ["--depth=1", "--no-single-branch"], ["--single-branch"], []])
@pytest.mark.parametrize("branch, expected", [("main", "removable"), ("fix", "untested")])
def test_a_history_carried_to_a_clone(repo, flags, branch, expected):
    repo.ingest(PASS, "--commit", branch)
    commit(repo, "later")
    commit(repo, "latest")
    copy = clone(repo, *flags)
    copy.write(".unskip/history.db", (repo.path / ".unskip/history.db").read_bytes())
    assert copy.verdicts() == [expected]


def test_a_shallow_clone_knows_that_a_descendant_is_no_ancestor(repo):
    copy = clone(repo, "--depth=1")
    commit(copy, "undone")
    copy.ingest(PASS)
    copy.git("reset", "--hard", "HEAD~")
    assert copy.verdicts() == ["untested"]


@pytest.mark.parametrize("branch, expected", [("trunk", "removable"), ("topic", "removable"), ("main", "untested")])
def test_the_remote_names_the_default_branch(repo, branch, expected):
    repo.git("branch", "-m", "trunk")
    copy = clone(repo)
    copy.git("switch", "-c", "topic")
    copy.ingest(PASS, "--commit", UNFETCHED, "--branch", branch)
    assert copy.verdicts() == [expected]


@pytest.mark.parametrize("name, staged, dirty", [("code", False, True), ("new", True, True), ("new", False, False)])
def test_uncommitted_changes_count_and_are_named(repo, name, staged, dirty):
    repo.write(name, "changed")
    if staged:
        repo.git("add", name)
    repo.ingest(PASS)
    assert repo.verdicts() == ["removable"]
    assert ("uncommitted" in repo.unskip("status").stdout) == dirty


@pytest.mark.parametrize("stamp, expected", [("", "removable"), ('timestamp="2026-01-01T00:00:00"', "passing")])
def test_only_an_undated_file_is_new_on_a_new_commit(repo, stamp, expected):
    repo.registry(entry(), policy={"min_passes": 2})
    repo.write("run.xml", junit(PASS, stamp))
    for text in ["third", "fourth"]:
        commit(repo, text)
        repo.unskip("ingest", "run.xml")
    assert repo.verdicts() == [expected]


def test_a_repository_without_commits(project):
    project.registry(entry())
    project.git("init")
    project.ingest(PASS, times=3)
    assert project.verdicts() == ["removable"]
