"""What unskip reads from each kind of repository, held against git's own answers."""
import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import repositories
from harness import UNSKIP, Project, entry
from repositories import KINDS, LEFT_OUT, PARTIAL, SHALLOW

PROBE = Path(UNSKIP).with_name("vcs-probe")
ODD_NAME = 'src/:a "b"\tü*\n.txt'
every_kind = pytest.mark.parametrize("kind", KINDS)
# libgit2 reads the first, and the git program the second.
both_readers = pytest.mark.parametrize("kind", ["plain", "sha256"])


def ask(project, *question, **environment):
    done = subprocess.run(
        [PROBE, *question], cwd=project.path, env={**os.environ, **environment}, capture_output=True, timeout=60
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout)


def commit(project, message, *flags):
    project.git("add", "--all")
    project.git("commit", "--allow-empty", "-m", message, *flags)
    return project.git("rev-parse", "HEAD")


def tree_of(project, revision):
    return project.git("rev-parse", revision + "^{tree}")


def git_diff(project, before, after):
    fields = project.git("diff-tree", "-r", "-z", "--ignore-submodules=none", before, after).split("\0")
    blobs = [summary.split()[3] for summary in fields[:-1:2]]
    return sorted([path, blob if blob.strip("0") else ""] for path, blob in zip(fields[1::2], blobs))


def stored_files(project):
    folder = project.path / project.git("rev-parse", "--git-common-dir")
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_foresees_the_commit(project):
    """Gives the paths that changed."""
    stored = stored_files(project)
    foreseen = ask(project, "work-tree")
    assert stored_files(project) == stored
    project.git("commit", "--all", "--allow-empty", "-m", "everything")
    assert foreseen == {"tree": tree_of(project, "HEAD"), "changes": git_diff(project, "HEAD~", "HEAD")}
    return [path for path, _ in foreseen["changes"]]


@pytest.fixture
def repo(project, kind):
    """It has two commits, whose ids are known even where a clone lacks them."""
    repositories.init(project, kind)
    for name in ["a.b", "a0", "a/inner", "becomes-folder", "becomes-file/inner", "gone/only", "script"]:
        project.write(f"src/{name}", name)
    project.write(ODD_NAME, "odd")
    (project.path / "src/link").symlink_to("a0")
    project.write("list", "old\nkept\n")
    project.first = commit(project, "first")
    project.first_tree = tree_of(project, "HEAD")
    project.write("list", "new\nkept\n")
    project.second = commit(project, f"second\n\nThis reverts commit\n{project.first}.\nThis reverts commit 1234567.")
    return repositories.convert(project, kind)


def change_every_way(repo):
    src = repo.path / "src"
    repo.write(ODD_NAME, "edited")
    repo.git("add", repo.write("src/a0", "staged"), repo.write("src/new/staged", "new"), repo.write("src/brief", "x"))
    repo.git("add", repo.write("src/a.b", "staged, then put back"))
    repo.git("add", "--intent-to-add", repo.write("src/intended", "text"), repo.write("src/empty", ""))
    repo.write("src/a0", "edited again")
    repo.write("src/a.b", "a.b")
    repo.write("src/untracked", "text")
    (src / "brief").unlink()
    (src / "script").chmod(0o755)
    (src / "link").unlink()
    (src / "link").symlink_to("nowhere")
    (src / "a/inner").unlink()
    (src / "a/inner").symlink_to("../a0")
    shutil.rmtree(src / "gone")
    shutil.rmtree(src / "becomes-file")
    (src / "becomes-folder").unlink()
    repo.git("add", repo.write("src/becomes-file", "file"), repo.write("src/becomes-folder/inner", "inner"))


@every_kind
def test_commits_and_branches(repo, kind):
    repo.git("switch", "-c", "topic/one")
    repo.git("tag", "-a", "-m", "release", "v1")
    assert ask(repo, "repository", "main", "topic/one", "other") == {
        "fault": None,
        "top": f"{repo.path}/",
        "shallow": kind in SHALLOW,
        "own": ["main", "topic/one"],
    }
    unknown = ["mian", "--all", "HEAD:list", "two\nlines", "@{upstream}", "1" * len(repo.first)]
    assert ask(repo, "revisions", *unknown, "HEAD", "main", "v1", repo.second[:9]) == {
        **{name: [None, None] for name in unknown},
        "HEAD": [repo.second, "topic/one"],
        "main": [repo.second, "main"],
        "v1": [repo.second, None],
        repo.second[:9]: [repo.second, None],
    }
    *lacking, first, second = ask(
        repo, "commits", unknown[-1], repo.second[:39], repo.first_tree, repo.first, repo.second
    )
    assert lacking == [None, None, None]
    assert (first is None) == (kind in SHALLOW)
    assert second == {
        "tree": tree_of(repo, "HEAD"),
        "at": int(repo.git("log", "-1", "--format=%ct")),
        "parents": [] if kind in SHALLOW else [repo.first],
        "reverted": [repo.first],
        "subject": "second",
    }


@every_kind
def test_the_work_tree_and_the_trees_before_and_after(repo):
    before = tree_of(repo, "HEAD")
    os.utime(repo.path / "list", (0, 0))
    assert ask(repo, "work-tree") == {"tree": before, "changes": []}
    change_every_way(repo)
    assert len(assert_foresees_the_commit(repo)) == 13
    after = tree_of(repo, "HEAD")
    assert ask(repo, "diff", before, after) == git_diff(repo, before, after)
    assert ask(repo, "diff", after, before) == git_diff(repo, after, before)
    assert ask(repo, "files", after, LEFT_OUT, "src", "src/gone/only", "list/inner") == [
        repo.git("rev-parse", f"HEAD:{LEFT_OUT}"),
        *["absent"] * 3,
    ]


@every_kind
def test_what_a_clone_lacks_is_unknown_and_is_not_fetched(repo, kind):
    stored = stored_files(repo)
    texts = ask(repo, "texts", repo.first_tree, "lis*")
    diff = ask(repo, "diff", repo.first_tree, tree_of(repo, "HEAD"))
    (absent,) = ask(repo, "files", repo.first_tree, "never")
    if kind in [*SHALLOW, "treeless"]:
        assert (texts, diff, absent) == (f"this clone lacks the tree {repo.first_tree}", None, "unknown")
    else:
        assert texts == {"list": "list: this clone lacks its text" if kind in PARTIAL else "old\nkept\n"}
        assert (diff, absent) == ([["list", repo.git("rev-parse", "HEAD:list")]], "absent")

    repo.write("list", "fresh\nnew\nkept\n")
    blamed = [ask(repo, "blame", "list", line) for line in "123"]
    if kind in SHALLOW:
        assert blamed == ["this is a shallow clone"] * 3
    elif kind in PARTIAL:
        assert blamed == ["it is not committed", *["this is a partial clone"] * 2]
    else:
        assert blamed == ["it is not committed", repo.second, repo.first]
    assert stored_files(repo) == stored


@pytest.mark.parametrize("kind", PARTIAL)
def test_a_partial_clone_blames_as_far_as_it_has_the_texts(repo):
    repo.write("list", "newer\nkept\n")
    third = commit(repo, "third")
    assert ask(repo, "blame", "list", "1") == third


@pytest.mark.parametrize("kind", ["blobless and sparse"])
def test_a_git_that_ignores_the_ban_on_lazy_fetches_cannot_fetch_either(repo, tmp_path):
    wrapper = tmp_path / "bin/git"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\nunset GIT_NO_LAZY_FETCH\nexec {shutil.which("git")} "$@"\n')
    wrapper.chmod(0o755)
    stored = stored_files(repo)
    texts = ask(repo, "texts", tree_of(repo, "HEAD"), "*/a*", PATH=f"{wrapper.parent}:{os.environ['PATH']}")
    lacking, *others = texts.values()
    assert lacking.endswith(f"{LEFT_OUT}: this clone lacks its text")
    assert others == ["a.b", "a0"]
    assert stored_files(repo) == stored


@every_kind
def test_the_hook(project, kind):
    entries = [entry(id="fixed"), entry(id="broken", match={"name": "test_scatter"})]
    project.write(".gitignore", "made.yaml\n")
    project.registry(*entries, include=["lists/*.yaml", "made.yaml"])
    project.write("lists/one.yaml", "[]")
    project.write("core.py", "")
    repositories.make(project, kind)
    project.write("made.yaml", "[]")
    project.ingest({"a": "pass", "test_scatter": "fail"}, times=3)
    project.unskip("hook", "install")
    project.write("core.py", "scatter(x)\n")
    project.git("add", "--intent-to-add", project.write("lists/two.yaml", "{"))
    said = project.git_process("commit", "-m", "change", "core.py").stderr
    assert "fixed" in said and said.endswith("unskip verify broken\n")
    assert "fixed" in project.git_process("commit", "--allow-empty", "-m", "nothing").stderr
    with pytest.raises(subprocess.CalledProcessError) as blocked:
        project.git("commit", "--all", "-m", "invalid")
    assert "lists/two.yaml" in blocked.value.stderr


@pytest.mark.parametrize("kind", ["blobless and sparse"])
def test_the_hook_does_not_blame_a_commit_for_what_the_clone_lacks(repo):
    repo.unskip("hook", "install")
    repo.registry(include=[LEFT_OUT])
    said = repo.git_process("commit", "--all", "-m", "include").stderr
    assert "not checked" in said and "this clone lacks its text" in said


@both_readers
def test_before_the_first_commit(project, kind):
    repositories.init(project, kind)
    blob = project.git("rev-parse", f":{LEFT_OUT}")
    assert ask(project, "work-tree") == {"tree": project.git("write-tree"), "changes": [[LEFT_OUT, blob]]}


@both_readers
@pytest.mark.parametrize("rule", ["core.autocrlf", "* text=auto", "*.txt text eol=crlf"])
def test_line_ends(repo, rule):
    repo.write("old.bat", "committed\r\nso\r\n")
    repo.write("touched.bat", "committed\r\nso\r\n")
    repo.write("same.txt", "one\n")
    commit(repo, "files")
    if rule == "core.autocrlf":
        repo.git("config", rule, "true")
    else:
        repo.git("add", repo.write(".gitattributes", rule))
        repo.git("commit", "-m", "attributes")
    os.utime(repo.path / "touched.bat", (0, 0))
    repo.write("old.bat", "edited\r\nso\r\n")
    repo.write("same.txt", "one\r\n")
    repo.write(LEFT_OUT, "two\r\n")
    assert assert_foresees_the_commit(repo) == [LEFT_OUT, "old.bat"]


@both_readers
def test_a_file_system_without_modes_or_links(repo):
    repo.git("config", "core.fileMode", "false")
    repo.git("config", "core.symlinks", "false")
    (repo.path / "src/link").unlink()
    repo.write("src/link", "a0")
    for name in ["src/script", repo.write("list", "edited")]:
        (repo.path / name).chmod(0o755)
    assert assert_foresees_the_commit(repo) == ["list"]


@both_readers
def test_a_merge_with_conflicts(repo):
    repo.git("switch", "-c", "other", "HEAD~")
    repo.write("list", "other\nkept\n")
    repo.write("src/a0", "other")
    commit(repo, "other")
    repo.git("switch", "main")
    repo.git("rm", "src/a0")
    commit(repo, "removed")
    with pytest.raises(subprocess.CalledProcessError):
        repo.git("merge", "other")
    assert assert_foresees_the_commit(repo) == ["list", "src/a0"]


@both_readers
@pytest.mark.parametrize("flag", ["assume-unchanged", "skip-worktree"])
def test_an_edit_that_git_was_told_to_overlook_is_a_change(repo, flag):
    repo.git("update-index", f"--{flag}", "list", "src/a0")
    repo.write("list", "edited")
    assert ask(repo, "work-tree")["changes"] == [["list", repo.git("hash-object", "list")]]


@pytest.mark.parametrize("kind", ["sparse", "sparse by hand", "sparse index"])
def test_a_file_written_outside_a_sparse_checkout_is_a_change(repo):
    repo.write(LEFT_OUT, "here after all")
    assert ask(repo, "work-tree")["changes"] == [[LEFT_OUT, repo.git("hash-object", LEFT_OUT)]]


@both_readers
def test_many_changed_files(repo):
    names = [f"src/{'long' * 50}{number:04}" for number in range(1500)]
    for name in names:
        repo.write(name, "old")
    commit(repo, "many")
    for name in names:
        repo.write(name, "newer")
    assert assert_foresees_the_commit(repo) == names


@both_readers
def test_a_submodule(repo, kind):
    inner = repositories.make(Project(repo.path.with_name("inner")), kind)
    inner.path = inner.path.rename(repo.path / "inner")
    repo.write(".gitmodules", '[submodule "inner"]\npath = inner\nurl = ./inner\n')
    commit(repo, "submodule")
    clean = {"tree": tree_of(repo, "HEAD"), "changes": []}
    assert ask(repo, "work-tree") == clean
    assert ask(repo, "files", clean["tree"], "inner/unskip.yaml") == ["unknown"]
    commit(inner, "later")
    assert assert_foresees_the_commit(repo) == ["inner"]
    shutil.rmtree(inner.path)
    inner.path.mkdir()
    assert ask(repo, "work-tree")["changes"] == []


@both_readers
def test_no_configured_program_runs(repo, tmp_path):
    program = tmp_path / "hooks/post-index-change"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    program.chmod(0o755)
    repo.write(".gitattributes", "list filter=own diff=own\n")
    commit(repo, "attributes")
    for key in ["core.fsmonitor", "filter.own.clean", "filter.own.process", "diff.own.textconv", "diff.external"]:
        repo.git("config", key, program)
    repo.git("config", "filter.own.required", "true")
    repo.git("config", "core.hooksPath", program.parent)
    repo.write("list", "NEW\nkept\n")
    assert ask(repo, "work-tree") == {"tree": "", "changes": [["list", ""]]}
    assert ask(repo, "blame", "list", "2") == repo.first
    assert "no history" in repo.unskip("hook", "run").stderr
    assert not (tmp_path / "ran").exists()


@both_readers
def test_a_file_in_lfs_is_unchanged_while_its_pointer_fits(repo):
    repo.write(".gitattributes", "weights filter=lfs -text\n")
    repo.write("weights", f"version 1\noid sha256:{hashlib.sha256(b'large').hexdigest()}\nsize 5\n")
    commit(repo, "pointer")
    repo.write("weights", "large")
    assert ask(repo, "work-tree") == {"tree": tree_of(repo, "HEAD"), "changes": []}
    repo.write("weights", "other")
    assert ask(repo, "work-tree")["tree"] == ""


@both_readers
def test_the_variables_of_another_repositorys_hook_are_ignored(repo, tmp_path):
    elsewhere = {"GIT_DIR": str(tmp_path / "other"), "GIT_INDEX_FILE": str(tmp_path / "other/index")}
    assert ask(repo, "work-tree", **elsewhere) == {"tree": tree_of(repo, "HEAD"), "changes": []}


def test_no_repository(project):
    assert ask(project, "repository") is None
    (project.path / ".git").mkdir()
    assert ask(project, "repository") is None


@pytest.mark.parametrize("kind", ["sha256"])
@pytest.mark.parametrize(
    "trouble, words",
    [
        ("no git", "it is not installed"),
        ("another owner", "dubious ownership"),
        ("a future format", "future"),
        ("a damaged index", "index"),
        ("a lost main worktree", "repository: "),
    ],
)
def test_a_repository_that_nothing_can_read_says_why(repo, trouble, words):
    environment = {}
    tree = tree_of(repo, "HEAD")
    if trouble == "no git":
        environment = {"PATH": str(repo.path)}
    elif trouble == "another owner":
        environment = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    elif trouble == "a future format":
        repo.git("config", "extensions.future", "true")
    elif trouble == "a damaged index":
        repo.write(".git/index", "damaged" * 20)
    else:
        shutil.rmtree(repo.path / ".git")
        repo.write(".git", "gitdir: ../lost/.git/worktrees/project\n")
    answer = ask(repo, "repository", "main", **environment)
    assert words in answer.pop("fault").partition("the git program")[2]
    assert answer == {"top": None, "shallow": False, "own": []}
    assert ask(repo, "work-tree", **environment) is None
    assert ask(repo, "commits", repo.second, **environment) == [None]
    assert ask(repo, "files", tree, "list", **environment) == ["unknown"]
    assert ask(repo, "blame", "list", "1", **environment) == "the repository cannot be read"
