"""Lists that have entries lifted: what others see meanwhile, and how the lists come back."""
import json
import os
import re
import shutil
import subprocess

import pytest
import repositories
from harness import UNSKIP, Project
from lifts import (
    JOURNAL,
    LIFTED,
    LIST,
    PROBE,
    REAL,
    add_list,
    kill_while_lifted,
    lift,
    lifted,
    refused_commit,
    wait_for,
)


@pytest.fixture
def listed(project):
    return add_list(project)


@pytest.fixture
def checkout(listed):
    repositories.make(listed, "plain")
    listed.unskip("hook", "install")
    return listed


def follow_advice(project, said):
    subprocess.run(re.search("`(.*?)`", said)[1], shell=True, cwd=project.path, check=True)


def neighbour(project, name):
    other = Project(project.path.with_name(name))
    shutil.rmtree(other.path)
    return other


@pytest.mark.parametrize("command", ["status", "lint", "runs", "init", "hook run", "read /dev/null"])
def test_any_command_puts_the_list_back(checkout, command):
    kill_while_lifted(checkout)
    assert checkout.read(LIST) == LIFTED
    assert f"put back {LIST}" in checkout.unskip(*command.split(), code=(0, 1, 2)).stderr
    assert checkout.read(LIST) == REAL and checkout.git("status", "--porcelain") == ""


@pytest.mark.parametrize("is_killed", [False, True])
@pytest.mark.parametrize("kind", ["plain", "read-only", "crlf", "symlink", "hard link", "outside"])
def test_a_list_comes_back_as_it_was_and_newer_than_any_build(project, kind, is_killed):
    name = "../outside.txt" if kind == "outside" else LIST
    text = "\ufeff" + REAL.replace("\n", "\r\n") + "# é" if kind == "crlf" else REAL
    add_list(project, name, text)
    path, other = project.path / name, project.path / "other"
    path.chmod(0o444 if kind == "read-only" else 0o750)
    if kind == "symlink":
        path.symlink_to(path.rename(other).name)
    if kind == "hard link":
        os.link(path, other)
    mode = path.stat().st_mode
    with lifted(project, name, LIFTED) as process:
        assert (project.read(name), path.stat().st_mode) == (LIFTED, mode)
        assert len(project.entries()) == 8
        built = (project.path / project.write("built", "")).stat().st_mtime_ns
        if is_killed:
            process.kill()
    assert ("put back" in project.unskip("status").stderr) == is_killed
    assert (project.read(name), path.stat().st_mode) == (text, mode)
    assert path.stat().st_mtime_ns > built
    assert path.is_symlink() == (kind == "symlink")
    assert not other.exists() or path.samefile(other)
    assert sorted(os.listdir(project.path / JOURNAL)) == ["lifts", "lock"]


@pytest.mark.parametrize("is_killed", [False, True])
def test_an_edit_made_meanwhile_is_kept_and_can_be_merged(checkout, is_killed):
    with lifted(checkout) as process:
        checkout.write(LIST, LIFTED + "mine\n")
        assert "may lack entries" in checkout.refusal("status")
        if is_killed:
            process.kill()
    assert is_killed or (process.returncode == 2 and "git merge-file" in process.said)
    said = checkout.refusal("status")
    assert checkout.read(LIST) == LIFTED + "mine\n"
    assert "git merge-file" in refused_commit(checkout, "-a")
    follow_advice(checkout, said)
    assert checkout.read(LIST) == REAL + "mine\n" and len(checkout.entries()) == 9
    checkout.git("commit", "-am", "mine")


def test_a_list_deleted_meanwhile_can_be_got_back(listed):
    kill_while_lifted(listed)
    (listed.path / LIST).unlink()
    said = listed.refusal("status")
    assert not (listed.path / LIST).exists()
    follow_advice(listed, said)
    assert listed.read(LIST) == REAL and len(listed.entries()) == 8


def test_a_list_reset_meanwhile_voids_the_run(checkout):
    with lifted(checkout) as process:
        checkout.git("checkout", LIST)
    assert process.returncode == 2 and "this run proves nothing" in process.said


def test_others_see_the_real_list_and_children_the_lifted_one(listed, monkeypatch):
    listed.ingest({"test_b": "pass"})
    with lifted(listed) as process:
        assert len(listed.entries()) == 8
        assert f"process {process.pid}) has lifted entries" in listed.refusal("prune", "--write")
        monkeypatch.setenv("UNSKIP_PATCH", "1")
        assert len(listed.entries()) == 7
        assert listed.read(LIST) == LIFTED
    assert process.returncode == 0 and listed.read(LIST) == REAL


@pytest.mark.parametrize("autocrlf", [False, True])
@pytest.mark.parametrize("kind", ["plain", "sha256"])
def test_proof_on_an_uncommitted_list_holds_during_a_lift(listed, kind, autocrlf):
    repositories.make(listed, kind)
    listed.git("config", "core.autocrlf", autocrlf)
    end = "\r\n" if autocrlf else "\n"
    listed.write(LIST, (REAL + "test_new\n").replace("\n", end))
    listed.ingest({"test_new": "pass"})
    before = listed.entries()
    assert before[-1]["verdict"] == "removable"
    for text in (REAL, "test_other\n"):
        with lifted(listed, LIST, text.replace("\n", end)):
            assert listed.entries() == before


@pytest.mark.parametrize("place", ["tracked", "untracked", "no git", "child"])
def test_a_run_stored_during_a_lift_proves_nothing(listed, monkeypatch, place):
    if place != "no git":
        listed.write(".gitignore", LIST * (place == "untracked"))
        repositories.make(listed, "plain")
    with lifted(listed, access="share" if place == "child" else "refuse"), monkeypatch.context() as inner:
        if place == "child":
            inner.setenv("UNSKIP_PATCH", "1")
        assert "passes prove nothing" in listed.ingest({"test_a": "pass"}).stderr
    assert listed.verdicts()[0] == "untested"
    listed.ingest({"test_a": "pass"})
    assert listed.verdicts()[0] == "removable"


def test_a_run_of_a_named_commit_counts_although_it_is_stored_during_a_lift(checkout):
    with lifted(checkout):
        checkout.ingest({"test_a": "pass"}, "--commit", "HEAD")
    assert checkout.verdicts()[0] == "removable"


@pytest.mark.parametrize("flags", [["-a"], [LIST], []], ids=["all", "named", "staged"])
def test_the_hook_refuses_a_lifted_list(checkout, flags):
    with lifted(checkout):
        if not flags:
            checkout.git("add", LIST)
        assert "has lifted entries in it" in refused_commit(checkout, *flags)


def test_the_hook_lets_other_files_and_the_real_list_through(checkout):
    checkout.git("add", checkout.write(LIST, REAL + "test_new\n"), checkout.write("code", "new"))
    with lifted(checkout):
        checkout.git("commit", "-m", "change")
    assert checkout.git("status", "--porcelain") == ""


def test_the_hook_knows_a_list_that_was_staged_during_a_lift(checkout):
    with lifted(checkout):
        checkout.git("add", LIST)
    follow_advice(checkout, refused_commit(checkout))
    assert checkout.git("status", "--porcelain") == ""
    checkout.write(LIST, LIFTED)
    checkout.git("commit", "-am", "the same deletion, by hand")


def test_the_hook_refuses_what_a_kill_left_lifted(checkout):
    kill_while_lifted(checkout)
    assert "staged while entries were lifted" in refused_commit(checkout, "-a")
    assert checkout.read(LIST) == REAL


@pytest.mark.parametrize("first", ["refuse", "share"])
def test_a_second_opener_is_refused_and_told_who_is_first(listed, first):
    with lifted(listed, access=first) as process:
        before = listed.read(LIST)
        assert f"another unskip (process {process.pid}) is running tests" in lift(listed, LIST, "", code=2)
        assert listed.read(LIST) == before
    assert process.returncode == 0
    lift(listed, LIST, "")


def test_of_many_openers_at_once_each_has_the_list_alone_or_is_refused(listed):
    def start(number, access):
        check = ["sh", "-c", f"sleep 0.05; cat {LIST} > seen{number}"]
        words = [PROBE, access, LIST, str(number), "--", *check]
        return subprocess.Popen(words, cwd=listed.path, stderr=subprocess.PIPE, text=True)

    accesses = ["refuse", "wait"] * 4
    processes = [start(number, access) for number, access in enumerate(accesses)]
    for number, process in enumerate(processes):
        said = process.communicate()[1]
        if accesses[number] == "refuse" and process.returncode:
            assert "is running tests in this checkout" in said
        else:
            assert (process.returncode, listed.read(f"seen{number}")) == (0, str(number))
    assert listed.read(LIST) == REAL


def test_the_list_comes_back_only_when_the_last_child_is_gone(listed):
    script = "echo $PPID > keeper.new; mv keeper.new keeper; exec sleep 600"
    with subprocess.Popen([PROBE, "refuse", LIST, LIFTED, "--", "sh", "-c", script], cwd=listed.path) as process:
        wait_for((listed.path / "keeper").exists, process)
        # A stopped keeper stands for children that are slow to die. Its group must not become an orphan, which
        # the kernel would wake.
        keeper = listed.read("keeper").strip()
        with subprocess.Popen(["sleep", "600"], preexec_fn=lambda: os.setpgid(0, int(keeper))) as companion:
            subprocess.run(["kill", "-STOP", keeper], check=True)
            process.kill()
            process.wait()
            with subprocess.Popen([UNSKIP, "runs"], cwd=listed.path) as next_command:
                with pytest.raises(subprocess.TimeoutExpired):
                    next_command.wait(0.5)
                text_meanwhile = listed.read(LIST)
                subprocess.run(["kill", "-CONT", keeper], check=True)
            companion.kill()
    assert (text_meanwhile, listed.read(LIST)) == (LIFTED, REAL)


def test_a_moved_checkout_is_put_back_with_its_outside_list(listed):
    outside = (listed.path / listed.write("../outside.txt", REAL)).resolve()
    kill_while_lifted(listed, LIST, LIFTED, outside, LIFTED)
    listed.path = listed.path.rename(listed.path.with_name("moved"))
    listed.unskip("status")
    assert listed.read(LIST) == outside.read_text() == REAL


def test_a_copy_puts_back_only_its_own_files(listed):
    outside = (listed.path / listed.write("../outside.txt", REAL)).resolve()
    copy = neighbour(listed, "copy")
    with lifted(listed, LIST, LIFTED, outside, LIFTED) as process:
        shutil.copytree(listed.path, copy.path)
        said = copy.unskip("status").stderr
        assert (copy.read(LIST), listed.read(LIST), outside.read_text()) == (REAL, LIFTED, LIFTED)
        assert copy.read(re.search(r"outside.txt is left as it is.* is in (\S+)", said)[1]) == REAL
    assert process.returncode == 0 and outside.read_text() == REAL


def test_checkouts_that_share_their_state_folder_have_a_journal_each(checkout):
    shared = checkout.path.with_name("shared")
    shared.mkdir()
    (checkout.path / ".unskip").symlink_to(shared)
    other = neighbour(checkout, "other")
    shutil.copytree(checkout.path, other.path, symlinks=True)
    kill_while_lifted(checkout)
    other.unskip("status")
    assert "put back" in checkout.unskip("status").stderr and checkout.read(LIST) == REAL
    assert os.listdir(shared) == [] and checkout.git("status", "--porcelain") == "?? .unskip"


def clone_with(project, files):
    """The repository has these files of a journal in a commit."""
    project.write(f"{JOURNAL}/lock", "")
    for name, text in files.items():
        project.write(f"{JOURNAL}/{name}", text)
    repositories.make(project, "plain")
    repositories.reclone(project)


@pytest.mark.parametrize("record", ["lift.json", "write.json", "edited.json"])
def test_a_cloned_journal_writes_nothing_outside_the_work_tree(listed, record):
    victim = listed.path / listed.write("../victim", "mine\n")
    listed.write("../.victim.unskip-new", "mine\n")
    (listed.path / "link").symlink_to(victim)
    (listed.path / "up").symlink_to("..")
    paths = [str(victim), "../victim", "%2e%2e/victim", "link", "up/victim", "../made", ".git/mine", "\x1b[2J/../../x"]
    files = [{"path": path, "real": "theirs\n", "patched": "mine\n"} for path in paths]
    files += [{"path": path, "real": "theirs\n", "file": "deleted"} for path in ("../new", "up/new/file", ".git/new")]
    files += [{"path": path, "file": "created", "patched": "mine\n"} for path in paths]
    clone_with(listed, {record: json.dumps({"seal": "0:0:0", "files": files}), "lifts": "0 ../victim\n0 %\n\n"})
    listed.write(".git/mine", "mine\n")
    beside = set(listed.path.parent.iterdir())
    for command in ("status", "hook run"):
        assert "\x1b" not in listed.unskip(*command.split()).stderr
    lift(listed, LIST, LIFTED)
    assert victim.read_text() == listed.read(".git/mine") == "mine\n"
    assert set(listed.path.parent.iterdir()) == beside


@pytest.mark.parametrize(
    "link",
    [".unskip", ".unskip/.gitignore", JOURNAL, *(f"{JOURNAL}/{name}" for name in ("lock", "lift.json", "lifts"))],
)
@pytest.mark.parametrize("target", ["folder", "folder/file", "folder/absent"])
def test_a_symlink_in_a_journals_place_is_not_followed(listed, link, target):
    listed.write("../folder/file", "")
    (listed.path / link).parent.mkdir(parents=True, exist_ok=True)
    (listed.path / link).symlink_to(listed.path.parent / target)
    done = subprocess.run([PROBE, "refuse", LIST, LIFTED, "--"], cwd=listed.path, capture_output=True, text=True)
    assert done.returncode == 0 or "cannot keep a journal there" in done.stderr
    assert os.listdir(listed.path.parent / "folder") == ["file"] and listed.read("../folder/file") == ""
    assert listed.read(LIST) == REAL


@pytest.mark.parametrize(
    "text", ["", '{"files": [{"path": "skips.txt", "re', '{"files": [{"path": 1}]}', '{"files": 7}', "[" * 9999, "\0"]
)
def test_a_damaged_journal_stops_commands_until_it_is_deleted(listed, text):
    kill_while_lifted(listed)
    record = listed.write(f"{JOURNAL}/lift.json", text)
    for said in (listed.refusal("status"), lift(listed, LIST, "", code=2)):
        assert record in said and "check your lists with `git diff`, then delete it" in said
    assert listed.read(LIST) == LIFTED
    (listed.path / record).unlink()
    listed.unskip("status")
