"""A list that is a folder with a file for each test, on real git and pytest."""
import contextlib
import os
import resource
import shutil
import signal
import subprocess

import pytest
import yaml
from harness import UNSKIP, junit
from lifts import refused_commit, wait_for
from suites import PYTEST, commit_all, counts, logged

FOLDER = "test/expected"

# As PyTorch's harness, it lists the folder once. A file `hold` stops the tests until it goes.
CONFTEST = """
import os, pathlib, time, pytest

HERE = pathlib.Path(__file__).parent
LISTED = set(os.listdir(HERE / "test/expected"))
with open(HERE / "seen.log", "a") as log:
    log.write(" ".join(sorted(LISTED)) + "\\n")

def pytest_collection_modifyitems(items):
    for item in items:
        if item.name in LISTED:
            item.add_marker(pytest.mark.skip(reason="listed"))

def pytest_runtest_call(item):
    if (HERE / "hold.log").exists():
        (HERE / "held.log").touch()
    while (HERE / "hold.log").exists():
        time.sleep(0.02)
"""
TESTS = """
def test_plain(): pass
def test_fixed(): pass
def test_mended(): pass
def test_broken(): assert 1 == 2
"""
FILES = {"test_broken": "", "test_fixed": "", "test_mended": "crashed in the tracer\n  at line 3\n"}


def use_folder(project, files, expect=None, **settings):
    (project.path / FOLDER).mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        project.write(f"{FOLDER}/{name}", text)
    include = {"path": FOLDER, "format": "folder", **({"expect": expect} if expect else {})}
    project.registry(include=[include], policy={"min_passes": 1}, **settings)
    return project


def contents(project):
    return {path.name: path.read_bytes().decode() for path in (project.path / FOLDER).iterdir()}


def verdicts(project):
    return {os.path.basename(item["file"]): item["verdict"] for item in project.entries()}


def prove(project, *names):
    project.ingest({f"s::{name}": "pass" for name in names})


@pytest.fixture
def suite(project):
    project.write("conftest.py", CONFTEST)
    project.write("test_a.py", TESTS)
    project.write(".gitignore", "*.log\n__pycache__\n")
    use_folder(project, FILES, verify={"runner": "pytest", "command": PYTEST})
    commit_all(project)
    return project


@contextlib.contextmanager
def lifted(suite):
    """Gives a sweep that is in the middle of a lifted test."""
    suite.write("hold.log", "")
    with subprocess.Popen([UNSKIP, "sweep"], cwd=suite.path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            wait_for((suite.path / "held.log").exists, process)
            yield process
        finally:
            (suite.path / "hold.log").unlink()
            process.kill()


@pytest.fixture
def held(suite):
    with lifted(suite) as process:
        yield process


def test_each_file_is_an_entry_and_its_first_line_the_reason(project):
    files = {"TestA.test_x": "", "TestA.test_y": b"\xef\xbb\xbfwrong shape \r\non cuda\r\n", "test_z": "# unskip: keep"}
    use_folder(project, {**files, ".gitkeep": ""}, expect="xfail")
    project.ingest({"TestA::test_x": "fail", "TestA::test_y": "pass", "TestB::test_x": "pass", "s::test_z": "pass"})
    assert [(item["file"], item["line"], item["reason"], item["verdict"]) for item in project.entries()] == [
        (f"{FOLDER}/TestA.test_x", 1, "listed in expected", "needed"),
        (f"{FOLDER}/TestA.test_y", 1, "wrong shape", "removable"),
        (f"{FOLDER}/test_z", 1, "unskip: keep", "by-design"),
    ]
    assert "not understood" not in project.unskip("lint", "--all").stderr


def test_what_is_no_entry_is_reported_and_left_alone(project):
    odd = {
        "README.md": "x",
        "test_a.orig": "",
        "test_*": "",
        "test_b  # slow": "",
        "test_zero": "\0",
        "inner/test_c": "",
    }
    use_folder(project, {"test_a": "", **odd, "test_\n": "", os.fsdecode(b"test_\xff"): ""})
    (project.path / FOLDER / "test_link").symlink_to("test_a")
    os.mkfifo(project.path / FOLDER / "test_pipe")
    before = set(os.listdir(project.path / FOLDER))
    done = project.unskip("import", "folder", FOLDER + "/")
    assert len(yaml.safe_load(done.stdout)["entries"]) == 1
    assert done.stderr.count(":1: not understood: ") == 10 and "10 not understood" in done.stderr
    for words in ["inner:1: not understood: it is a folder", "test_link:1: not understood: it is a link", "UTF-8"]:
        assert words in done.stderr
    prove(project, "test_a")
    project.unskip("prune", "--write")
    assert before - set(os.listdir(project.path / FOLDER)) == {"test_a"}


def test_a_path_of_the_wrong_kind_is_refused(project):
    project.registry(include=[{"path": project.write("skips.txt", "test_a\n"), "format": "folder"}])
    assert "skips.txt: cannot open it as a folder" in project.refusal("lint")
    project.registry(include=[{"path": "gone", "format": "folder"}])
    assert "'gone' does not exist" in project.refusal("lint")
    project.write("both/test_a", "")
    project.registry(
        include=[{"path": "both/", "format": "folder"}, {"path": "both", "format": "lines", "config": "a"}]
    )
    assert "both: it is a folder" in project.refusal("lint")


def test_lint_names_the_file_of_a_repeated_entry(project):
    project.write("skips.txt", "test_a\n")
    project.write("more/test_a", "")
    project.registry(include=[{"path": "skips.txt", "format": "lines"}, {"path": "more", "format": "folder"}])
    assert "more/test_a:1: " in project.unskip("lint", code=1).stdout


@pytest.mark.parametrize("tool", [["git", "apply"], ["git", "apply", "--index"], ["patch", "-p1", "--batch"], None])
def test_the_patch_deletes_every_kind_of_file_and_keeps_the_folder(project, tool):
    files = {"test_a": "", "test_b": "why\r\n-- more", "test_c[x y]": "", 'test_d["é"]': "why\n", "test_e": ""}
    use_folder(project, files)
    (project.path / FOLDER / "test_e").chmod(0o755)
    commit_all(project)
    prove(project, *files)
    patch = project.unskip("prune", *([] if tool else ["--write"])).stdout
    if tool:
        assert contents(project) == files
        binary = ["--binary"] * (tool[0] == "patch")
        done = subprocess.run(tool + binary, cwd=project.path, input=patch.encode(), capture_output=True)
        assert (done.returncode, done.stderr) == (0, b""), done.stdout
    assert contents(project) == {".gitkeep": ""}
    assert project.entries() == []


def test_commit_takes_the_deletions_alone_and_a_clone_has_the_folder(project):
    use_folder(project, {"test_a": "", "test_b": "why\n"})
    commit_all(project)
    project.unskip("hook", "install")
    project.write(f"{FOLDER}/test_untracked", "")
    project.git("add", project.write("staged.txt", "x"))
    project.write("test_s.py", "def test_a(): pass\ndef test_b(): pass\ndef test_untracked(): pass\n")
    project.unskip("sweep", "--commit", "--", *PYTEST)
    changes = project.git("show", "--no-renames", "--name-status", "--format=").split("\n")
    assert changes == [f"A\t{FOLDER}/.gitkeep", f"D\t{FOLDER}/test_a", f"D\t{FOLDER}/test_b"]
    assert project.git("status", "--porcelain", "-uno") == "A  staged.txt"
    project.git("clone", "-q", ".", "clone")
    assert os.listdir(project.path / "clone" / FOLDER) == [".gitkeep"]


def test_a_refused_commit_leaves_the_index_as_it_was(suite):
    suite.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
    (suite.path / ".git/hooks/pre-commit").chmod(0o755)
    assert "written, but not committed" in suite.refusal("sweep", "--commit")
    assert suite.git("diff", "--cached") == "" and contents(suite) == {"test_broken": ""}


def test_sweep_lifts_by_deleting_and_confirms_the_patch(suite):
    (suite.path / FOLDER / "test_broken").chmod(0o600)
    answer = suite.json("sweep")
    assert counts(answer) == {"go": 2, "fail": 1} and answer["tried"]["freed"] == 2
    seen = logged(suite, "seen.log")
    assert set(seen[:-1]) == {".gitkeep"} and seen[-1] == "test_broken"
    assert contents(suite) == FILES and suite.git("status", "--porcelain") == ""
    assert (suite.path / FOLDER / "test_broken").stat().st_mode & 0o777 == 0o600
    assert sorted(os.listdir(suite.path / ".unskip/journal")) == ["lifts", "lock"]
    subprocess.run(["git", "apply"], cwd=suite.path, input=answer["patch"].encode(), check=True)
    assert contents(suite) == {"test_broken": ""}


def test_a_copy_of_the_folder_proves_nothing(suite):
    shutil.copytree(suite.path / FOLDER, suite.path / "installed/expected")
    suite.write("conftest.py", CONFTEST.replace("test/expected", "installed/expected"))
    assert "the tests loaded another copy of it, installed/expected" in suite.refusal("sweep")
    assert contents(suite) == FILES


@pytest.mark.parametrize("read", [FOLDER, "build/expected"])
def test_any_runner_is_seen_to_read_the_folder_or_its_copy(project, read):
    script = f"""
import json, os, sys
for test in sys.argv[1:]:
    print(json.dumps({{"test": test, "outcome": "skip" if test in os.listdir({read!r}) else "pass"}}))
"""
    command = [PYTEST[0], project.write("run.py", script), "{tests}"]
    use_folder(project, {"test_a": ""}, verify={"runner": "command", "command": command})
    project.write("build/expected/test_a", "")
    project.ingest({"test_a": "skip"})
    if read == FOLDER:
        project.unskip("verify")
    else:
        assert "the tests loaded another copy of it, build/expected" in project.refusal("verify")
    assert verdicts(project) == {"test_a": "removable" if read == FOLDER else "untested"}
    assert contents(project) == {"test_a": ""}


def test_during_a_lift_others_see_the_real_folder_and_cannot_commit_it(suite, held):
    assert contents(suite) == {".gitkeep": ""}
    assert sorted(verdicts(suite)) == sorted(FILES)
    assert "has lifted entries" in suite.refusal("prune", "--force", "--write", f"{FOLDER}/test_fixed:1")
    assert "passes prove nothing" in suite.ingest({"s::test_other": "pass"}).stderr
    suite.unskip("hook", "install")
    suite.git("add", "-A")
    assert "its deletion was staged while entries were lifted" in refused_commit(suite)
    held.send_signal(signal.SIGINT)
    held.wait()
    assert contents(suite) == FILES
    assert f"git add -- {FOLDER}" in refused_commit(suite)
    suite.git("add", "--", FOLDER)
    suite.git("commit", "--allow-empty", "-m", "change")


def test_the_code_on_the_disk_counts_with_its_real_files_during_a_lift(suite):
    suite.write("test_a.py", TESTS + "# fixed\n")
    suite.write(f"{FOLDER}/test_staged", "")
    suite.git("add", FOLDER)
    suite.unskip("ingest", suite.write("run.log", junit({"test_a::test_fixed": "pass"})))
    with lifted(suite):
        assert verdicts(suite)["test_fixed"] == "removable"


@pytest.mark.parametrize("meanwhile", ["nothing", "remove", "rewrite"])
def test_the_files_come_back_after_a_kill(suite, held, meanwhile):
    held.kill()
    held.wait()
    assert contents(suite) == {".gitkeep": ""}
    if meanwhile == "remove":
        shutil.rmtree(suite.path / "test")
    if meanwhile == "rewrite":
        suite.write(f"{FOLDER}/test_mended", "my own words\n")
    said = suite.unskip("lint").stderr
    assert "which an interrupted run had left with entries lifted" in said
    assert contents(suite) == {**FILES, **({"test_mended": "my own words\n"} if meanwhile == "rewrite" else {})}
    assert ("test_mended was edited while" in said) == (meanwhile == "rewrite")


def test_add_creates_files_and_refuses_impossible_names(project):
    use_folder(project, {"TestA.test_old": ""}, expect="xfail")
    commit_all(project)
    impossible = ["TestA::test_a/b", "TestA::test_" + "x" * 250, ".TestA::test_c"]
    project.write("r.xml", junit(dict.fromkeys(["TestA::test_new", "TestB::test_new", *impossible], "fail")))
    words = ["add", "--into", FOLDER, "--reason", "no kernel", "r.xml"]
    done = project.unskip(*words)
    assert done.stderr.count("no file of the folder can have this name") == 3
    expected = {"TestA.test_old": "", "TestA.test_new": "no kernel\n", "TestB.test_new": "no kernel\n"}
    subprocess.run(["git", "apply"], cwd=project.path, input=done.stdout.encode(), check=True)
    assert contents(project) == expected
    project.git("clean", "-f", FOLDER)
    project.unskip(*words, "--write")
    assert contents(project) == expected
    assert len(project.json("check", "r.xml", code=1)["findings"]) == 3


def test_more_files_are_created_than_can_be_open(project):
    use_folder(project, {"test_old": ""}, expect="xfail")
    project.write("r.xml", junit({f"s::test_{number}": "fail" for number in range(100)}))
    subprocess.run(
        [UNSKIP, "add", "--into", FOLDER, "--reason", "new", "--write", "r.xml"],
        cwd=project.path,
        check=True,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (50, 50)),
    )
    assert len(contents(project)) == 101


def test_git_tells_when_a_file_came(project):
    use_folder(project, {"test_old": ""}, expect="xfail")
    commit_all(project)
    first = project.git("rev-parse", "HEAD")
    project.git("add", project.write(f"{FOLDER}/test_new", ""))
    project.git("commit", "-m", "Expect another failure")
    second = project.git("rev-parse", "HEAD")
    project.git("commit", "--allow-empty", "-m", "Go on")
    project.ingest({"s::test_old": "pass", "s::test_new": "pass"}, "--commit", first)
    assert verdicts(project) == {"test_old": "removable", "test_new": "untested"}
    assert first[:7] in project.unskip("explain", f"{FOLDER}/test_old:1").stdout
    assert second[:7] in project.unskip("explain", f"{FOLDER}/test_new:1").stdout


def test_the_hook_judges_the_staged_folder(project):
    use_folder(project, {"test_a": "", "test_b": ""}, expect="xfail")
    commit_all(project)
    prove(project, "test_a", "test_b", "test_c")
    project.unskip("hook", "install")
    project.git("rm", "--cached", f"{FOLDER}/test_a")
    project.git("add", project.write(f"{FOLDER}/test_c", ""))
    (project.path / FOLDER / "test_b").unlink()
    said = project.git_process("commit", "-m", "change").stderr
    assert [name for name in ("test_a", "test_b", "test_c") if f"{FOLDER}/{name}:1" in said] == ["test_b"]
    project.git("rm", "-r", "--cached", FOLDER)
    assert "add an empty .gitkeep" in refused_commit(project)
