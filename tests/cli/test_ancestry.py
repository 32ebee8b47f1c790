"""Which code a run tested, and how that orders its evidence."""
import shutil

import pytest
from checkout import commit, play, start, verdict, why
from harness import Project, entry

pytestmark = pytest.mark.sanitized_once


@pytest.fixture
def repo(project):
    return start(project)


def fix(repo):
    play(repo, "f")
    commit(repo, "fix")
    play(repo, "ppp")


def test_passes_on_an_older_commit_answer_nothing(repo):
    commit(repo, "bug")
    play(repo, "f")
    play(repo, "ppp", "--commit", "HEAD~")
    assert verdict(repo) == "needed"
    assert "passed only on older code" in why(repo)


def test_a_late_failure_of_older_code_undoes_no_fix(repo):
    fix(repo)
    play(repo, "f", "--commit", "HEAD~")
    assert verdict(repo) == "removable"


def test_a_failure_and_then_a_pass_on_one_tree_is_flaky(repo):
    play(repo, "f")
    repo.git("commit", "--allow-empty", "-m", "run it again")
    play(repo, "ppp")
    assert verdict(repo) == "flaky"
    assert "failed and then passed on the same code" in why(repo)


@pytest.mark.parametrize("later, expected", [("a" * 32, "flaky"), ("b" * 32, "removable")])
def test_other_packages_are_a_change(repo, later, expected):
    line = '{{"test": "s::a", "outcome": "{}", "packages": "{}"}}\n'
    repo.ingest(line.format("fail", "a" * 32))
    repo.ingest(line.format("pass", later), times=3)
    assert verdict(repo) == expected


@pytest.mark.parametrize("changes_code", [False, True])
def test_a_failure_survives_an_amend(repo, changes_code):
    play(repo, "ppp")
    commit(repo, "bug")
    play(repo, "f")
    if changes_code:
        repo.git("add", repo.write("code", "the same bug"))
    repo.git("commit", "--amend", "-m", "amended")
    assert verdict(repo) == "needed"


@pytest.mark.parametrize("story, expected", [("f", "needed"), ("ppp", "removable")])
@pytest.mark.parametrize("landing", ["squash", "rebase", "merge"])
def test_a_branch_counts_once_its_changes_are_in_head(repo, landing, story, expected):
    play(repo, "f" if story == "ppp" else "ppp")
    repo.git("switch", "-c", "topic")
    commit(repo, "change")
    play(repo, story)
    repo.git("switch", "main")
    commit(repo, "meanwhile", other="moved on")
    assert verdict(repo) != expected
    if landing == "squash":
        repo.git("merge", "--squash", "topic")
        repo.git("commit", "-m", "squashed")
    elif landing == "rebase":
        repo.git("cherry-pick", "topic")
    else:
        repo.git("merge", "-m", "merged", "topic")
    assert verdict(repo) == expected


def squash(repo, branch):
    repo.git("switch", "main")
    repo.git("merge", "--squash", branch)
    repo.git("commit", "-m", "squashed")


def test_a_failure_survives_a_squash_that_has_only_some_of_its_files(repo):
    repo.git("switch", "-c", "topic")
    commit(repo, "bug", code="bug", notes="draft")
    play(repo, "f")
    commit(repo, "polish", notes="final")
    repo.git("switch", "main")
    play(repo, "ppp")
    assert verdict(repo) == "removable"
    squash(repo, "topic")
    assert verdict(repo) == "needed"
    play(repo, "ppp")
    assert verdict(repo) == "removable"


@pytest.mark.parametrize("other_file", [{}, {"notes": "kept"}])
@pytest.mark.parametrize("story, expected", [("s", "needed"), ("ppp", "removable")])
def test_a_failure_survives_a_squash_until_later_code_passes(repo, other_file, story, expected):
    repo.git("switch", "-c", "topic")
    commit(repo, "bug", code="bug", **other_file)
    play(repo, "f", "--lifted")
    commit(repo, "second try")
    play(repo, story, "--lifted")
    repo.git("switch", "main")
    commit(repo, "meanwhile", other="moved on")
    play(repo, "ppp", "--lifted")
    squash(repo, "topic")
    assert verdict(repo) == expected


def test_a_failure_of_an_amended_commit_is_not_answered_by_its_parent(repo):
    commit(repo, "bug")
    play(repo, "f")
    repo.git("add", repo.write("code", "the same bug"))
    repo.git("commit", "--amend", "-m", "amended")
    play(repo, "ppp", "--commit", "HEAD~")
    assert verdict(repo) == "needed"
    play(repo, "ppp")
    assert verdict(repo) == "removable"


def test_a_failure_on_a_merged_branch_is_answered_only_after_the_merge(repo):
    play(repo, "f")
    repo.git("switch", "-c", "topic")
    commit(repo, "unrelated", other="text")
    play(repo, "f")
    repo.git("switch", "main")
    commit(repo, "fix")
    play(repo, "ppp")
    repo.git("merge", "-m", "merged", "topic")
    assert verdict(repo) == "needed"
    play(repo, "ppp")
    assert verdict(repo) == "removable"


@pytest.mark.parametrize("moved_on", [False, True])
@pytest.mark.parametrize("way", ["revert", "by hand", "uncommitted"])
def test_a_failure_returns_when_its_fix_is_undone(repo, way, moved_on):
    fix(repo)
    fixed = repo.git("rev-parse", "HEAD")
    if moved_on:
        commit(repo, "unrelated", other="text")
    assert verdict(repo) == "removable"
    if way == "revert":
        repo.git("revert", "--no-edit", fixed)
    elif way == "by hand":
        commit(repo, "go back", code="start")
    else:
        repo.write("code", "start")
    assert verdict(repo) == "needed"


def test_a_revert_voids_passes_that_had_no_failure_before_them(project):
    repo = start(project, entry("skip"))
    fixed = commit(repo, "fix")
    play(repo, "ppp", "--lifted")
    commit(repo, "unrelated", other="text")
    repo.git("revert", "--no-edit", fixed)
    assert "passed only before a change was reverted" in why(repo)
    play(repo, "p", "--lifted")
    assert verdict(repo) == "passing"
    play(repo, "pp", "--lifted")
    assert verdict(repo) == "removable"


def test_reverting_a_later_commit_costs_no_proof(repo):
    fix(repo)
    commit(repo, "unrelated", other="text")
    play(repo, "p")
    repo.git("revert", "--no-edit", "HEAD")
    assert verdict(repo) == "removable"


@pytest.mark.parametrize(
    "then, expected",
    [
        (lambda repo: repo.write("other", "edited too"), "removable"),
        (lambda repo: repo.git("commit", "-am", "fix"), "removable"),
        (lambda repo: [commit(repo, "fix", code="fixed", other="too"), commit(repo, "later")], "removable"),
        (lambda repo: repo.registry(entry(reason="reworded")), "removable"),
        (lambda repo: repo.git("stash"), "needed"),
        (lambda repo: repo.write("code", "another try"), "needed"),
    ],
)
def test_passes_on_uncommitted_changes(repo, then, expected):
    commit(repo, "more", other="text")
    play(repo, "f")
    repo.write("code", "fixed")
    play(repo, "ppp")
    then(repo)
    assert verdict(repo) == expected


def test_changes_on_top_of_failing_changes_answer_them(repo):
    commit(repo, "more", other="text", third="text")
    repo.write("code", "half a fix")
    play(repo, "f")
    repo.write("other", "the other half")
    play(repo, "ppp")
    repo.write("third", "unrelated")
    assert verdict(repo) == "removable"


def test_a_failure_on_changes_that_are_gone_stands_until_later_passes(repo):
    play(repo, "ppp")
    repo.write("code", "experiment")
    play(repo, "f")
    repo.git("checkout", "code")
    assert verdict(repo) == "needed"
    play(repo, "ppp")
    assert verdict(repo) == "removable"


def test_an_old_workflow_that_runs_again_ends_no_test(repo):
    commit(repo, "add the test")
    repo.ingest({"s::a": "fail", "s::b": "pass"}, "--complete")
    repo.ingest({"s::b": "pass"}, "--complete", "--commit", "HEAD~")
    assert verdict(repo) == "needed"


def test_a_test_is_gone_only_while_its_deletion_stands(repo):
    repo.ingest({"s::a": "fail", "s::b": "pass"}, "--complete")
    repo.ingest({"s::b": "pass"}, "--complete")
    assert verdict(repo) == "needed"
    deletion = commit(repo, "delete it")
    repo.ingest({"s::b": "pass"}, "--complete")
    assert verdict(repo) == "dead"
    commit(repo, "unrelated", other="text")
    repo.git("revert", "--no-edit", deletion)
    assert verdict(repo) == "needed"


@pytest.mark.parametrize("test", ["s::a", "s::b"])
@pytest.mark.parametrize("commits", [False, True])
@pytest.mark.parametrize("added", [{}, {"added": "2026-01-01"}])
def test_a_run_from_before_the_entry_neither_proves_it_nor_makes_it_dead(project, test, commits, added):
    repo = start(project, entry(match={"name": "z"}))
    repo.ingest({test: "pass"}, "--complete", times=3)
    repo.registry(entry(**added))
    if commits:
        commit(repo, "a fails now")
    assert verdict(repo) == "untested"
    assert "the entry was added" in why(repo)
    repo.ingest({test: "pass"}, "--complete", times=3)
    assert verdict(repo) == ("removable" if test == "s::a" else "dead")


@pytest.mark.parametrize(
    "files, expected",
    [
        ({"unskip.yaml": "version: 1\nentries: [{expect: xfail, reason: new, match: {name: ['a']}}]"}, "removable"),
        ({"unskip.yaml": "version: 1\nentries: [{expect: xfail, reason: r, match: {test: 's::a'}}]"}, "removable"),
        (
            {"unskip.yaml": "version: 1\ninclude: [{path: x.txt, format: lines, expect: xfail}]", "x.txt": "a"},
            "removable",
        ),
        ({"unskip.yaml": "version: 1\nentries: [{expect: xfail, reason: r, match: {name: [a, b]}}]"}, "passing"),
    ],
)
def test_only_widening_an_entry_costs_proof(repo, files, expected):
    repo.ingest({"s::a": "pass", "s::b": "pass"}, times=3)
    commit(repo, "edit the registry", **files)
    assert verdict(repo) == expected


def test_an_entry_that_comes_back_starts_afresh(repo):
    play(repo, "ppp")
    repo.registry()
    commit(repo, "prune")
    repo.registry(entry())
    commit(repo, "it fails again")
    assert verdict(repo) == "untested"


def test_a_list_was_in_force_before_the_registry_included_it(project):
    project.git("init")
    project.git("add", project.write("xfails.txt", "a\n"))
    project.git("commit", "-m", "list")
    project.registry(include=[{"path": "xfails.txt", "format": "lines", "expect": "xfail"}])
    commit(project, "adopt unskip", **{"xfails.txt": "a\nb\n"})
    project.ingest({"s::a": "pass", "s::b": "pass"}, "--commit", "HEAD~", times=3)
    assert project.verdicts() == ["removable", "untested"]


def test_explain_lists_the_commits_that_may_have_fixed_it(repo):
    play(repo, "f")
    ids = [commit(repo, "tidy"), commit(repo, "fix the sign")]
    play(repo, "ppp")
    commit(repo, "later")
    (found,) = repo.json("explain", "a")["fixes"]
    assert [item["commit"] for item in found["commits"]] == ids[::-1]
    assert f"{ids[1][:10]}  fix the sign" in repo.unskip("explain", "unskip.yaml:3").stdout


def test_a_commit_that_git_lacks_is_named(repo):
    said = play(repo, "ppp", "--commit", "1234567" * 4 + "abcdefabcdef").stderr
    assert "git lacks commit 1234567" in said
    assert "`git fetch` may bring it" in repo.unskip("status").stderr
    assert verdict(repo) == "untested"


def test_passes_on_a_commit_that_a_whole_clone_has_not_fetched_do_not_count(repo):
    play(repo, "f")
    copy = Project(repo.path.parent / "clone")
    (copy.path / "unskip.yaml").unlink()
    copy.git("clone", repo.path.as_uri(), ".")
    commit(repo, "fix")
    play(repo, "ppp")
    shutil.copytree(repo.path / ".unskip", copy.path / ".unskip")
    assert verdict(copy) == "needed"
    copy.git("pull")
    assert verdict(copy) == "removable"


def test_a_repository_that_cannot_be_read_proves_nothing(repo):
    fix(repo)
    repo.git("config", "extensions.fromTheFuture", "true")
    repo.git("config", "core.repositoryFormatVersion", "1")
    assert verdict(repo) == "needed"
    assert "the repository cannot be read" in repo.unskip("status").stderr


def test_merge_keeps_what_each_run_tested(repo):
    play(repo, "f", "--db", "one.db")
    repo.write("code", "fixed")
    play(repo, "ppp", "--db", "two.db")
    repo.unskip("merge", "two.db", "one.db")
    assert verdict(repo) == "removable"
    repo.git("checkout", "code")
    assert verdict(repo) == "needed"


def lines(first, last):
    return "\n".join([first, *"bcdefgh", last, ""])


def land(repo, way):
    if way == "merge":
        repo.git("merge", "--no-ff", "-m", "landed", "topic")
    else:
        repo.git("merge", "--squash", "topic")
        repo.git("commit", "-m", "landed")
    return repo.git("rev-parse", "HEAD")


def branch_beside_an_edit(repo, on_main, on_branch):
    commit(repo, "base", code=lines("old", "old"))
    play(repo, on_main)
    repo.git("switch", "-c", "topic")
    commit(repo, "topic", code=lines("changed", "old"))
    play(repo, on_branch)
    repo.git("switch", "main")
    commit(repo, "meanwhile", code=lines("old", "edited"))


@pytest.mark.parametrize("on_main, on_branch, expected", [("ppp", "f", "needed"), ("f", "ppp", "removable")])
def test_a_squash_is_recognised_beside_other_edits_to_its_file(repo, on_main, on_branch, expected):
    branch_beside_an_edit(repo, on_main, on_branch)
    assert verdict(repo) != expected
    land(repo, "squash")
    assert verdict(repo) == expected


@pytest.mark.parametrize("way, flags", [("merge", ["-m", "1"]), ("squash", [])])
def test_reverting_the_commit_that_landed_a_fix_undoes_it(repo, way, flags):
    branch_beside_an_edit(repo, "f", "ppp")
    repo.git("revert", "--no-edit", *flags, land(repo, way))
    assert verdict(repo) == "needed"


def test_an_amended_failure_stands_whatever_the_branch_is_called(repo):
    play(repo, "ppp")
    commit(repo, "bug")
    play(repo, "f")
    repo.git("add", repo.write("code", "the same bug"))
    repo.git("commit", "--amend", "--no-edit")
    repo.git("switch", "--detach")
    assert verdict(repo) == "needed"
    assert "failed on code that may not be here" in repo.unskip("explain", "unskip.yaml:3").stdout


def test_rewording_the_registry_fixes_nothing(repo):
    play(repo, "f")
    repo.registry(entry(reason="reworded"))
    repo.git("commit", "-am", "reword")
    play(repo, "ppp")
    assert verdict(repo) == "flaky"


def test_reverting_a_prune_starts_the_entry_afresh(repo):
    play(repo, "ppp")
    repo.registry()
    repo.git("commit", "-am", "prune")
    repo.git("revert", "--no-edit", "HEAD")
    assert verdict(repo) == "untested"


def test_accept_leaves_a_test_that_fails_on_newer_code(repo):
    commit(repo, "bug")
    play(repo, "f")
    play(repo, "p", "--commit", "HEAD~")
    done = repo.unskip("prune", "--accept")
    assert done.stdout == "" and "have failed on newer code" in done.stderr
