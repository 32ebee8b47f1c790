"""What is particular to sharing runs over git."""
import base64
import http.server
import json
import os
import random
import signal
import socket
import subprocess
import threading
import time

import parcels
import pytest
from checkout import play, verdict
from harness import UNSKIP, entry, json_lines
from remotes import Team, contents

SECRET = "hunter2"


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def files_of_repository(project):
    return {path: path.read_bytes() for path in (project.path / ".git").rglob("*") if path.is_file()}


def over_ssh(team, project, before=":"):
    """Only the repository's own settings lead to the remote. Gives the log of connections."""
    log = team.folder / "connections"
    ssh = script(team.folder / "ssh", f'echo "$2" >>{log}\n{before}\nexec sh -c "$2"')
    project.git("config", "core.sshCommand", ssh)
    project.git("config", "ssh.variant", "simple")
    project.git("config", f"url.host:{team.folder}/.insteadOf", "team:")
    project.git("remote", "set-url", "origin", "team:origin.git")
    return log


@pytest.mark.parametrize("flags", [[], ["--depth=1"], ["--filter=blob:none"]], ids=["whole", "shallow", "partial"])
def test_nothing_in_the_users_repository_changes(team, flags):
    play(team.found(), "p", "--push")
    team.git("config", "uploadpack.allowFilter", "true")
    laptop = team.clone(*flags)
    laptop.git("config", "--add", "remote.origin.fetch", "+refs/*:refs/remotes/all/*")
    laptop.git("config", "remote.origin.mirror", "true")
    laptop.git("config", "--global", "push.followTags", "true")
    laptop.git("config", "--global", "core.hooksPath", laptop.path / ".git/hooks")
    script(laptop.path / ".git/hooks/pre-push", "exit 1")
    play(laptop, "p")
    before = files_of_repository(laptop)
    assert (laptop.json("pull")["added"], laptop.json("push")["pushed"]) == (1, 1)
    assert files_of_repository(laptop) == before
    assert team.git("branch", "--format=%(refname)").split() == [b"refs/heads/main"]
    assert team.git("fsck", "--strict") == b""


def test_an_ordinary_clone_does_not_fetch_the_runs(team):
    play(team.found(), "p", "--push")
    (ref,) = team.refs()
    with pytest.raises(subprocess.CalledProcessError):
        team.clone().git("cat-file", "-e", team.git("rev-parse", ref).decode().strip())


def test_the_repositorys_own_settings_reach_the_remote_and_nothing_new_costs_one_connection(team):
    ci = team.found()
    laptop = team.clone()
    over_ssh(team, ci)
    log = over_ssh(team, laptop)
    play(ci, "ppp", "--push")
    laptop.unskip("pull")
    log.unlink()
    for command in (["status"], ["hook", "run"], ["report"]):
        assert "unskip" in laptop.unskip(*command).stdout
    assert not log.exists()
    assert laptop.unskip("pull").stdout == "No new runs on origin.\n"
    assert len(log.read_text().splitlines()) == 1


LOGIN = "Basic " + base64.b64encode(f"me:{SECRET}".encode()).decode()


class GitHost(http.server.BaseHTTPRequestHandler):
    """git's own server, behind a login that must be given exactly once."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path, _, query = self.path.partition("?")
        variables = {
            "GIT_PROJECT_ROOT": str(self.server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REMOTE_USER": "me",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        if self.headers.get_all("Authorization") != [LOGIN]:
            self.wfile.write(b"HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Basic\r\n\r\n")
            return
        done = subprocess.run(["git", "http-backend"], input=body, env={**os.environ, **variables}, capture_output=True)
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + done.stdout)

    do_POST = do_GET


@pytest.fixture
def host(team, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("GIT_TERMINAL_PROMPT", "0")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), GitHost) as server:
        server.root = team.folder
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.sanitized_once
@pytest.mark.parametrize("way", ["helper", "local header", "global header", "conditional include", "url"])
def test_each_way_to_log_in_works_over_http(team, host, way):
    ci = team.found()
    ci.git("remote", "set-url", "origin", f"http://me:wrong-{SECRET}@{host}/origin.git")
    play(ci, "p")
    said = ci.refusal("push")
    assert "Authentication failed" in said and SECRET not in said

    ci.git("remote", "set-url", "origin", f"http://{host}/origin.git")
    header = [f"http.http://{host}/.extraheader", f"Authorization: {LOGIN}"]
    ci.write(".git/logins", f"http://me:{SECRET}@{host}\n")
    ci.git("config", "--file", team.folder / "included", *header)
    settings = {
        "helper": ["credential.helper", "store --file .git/logins"],
        "local header": header,
        "global header": ["--global", *header],
        "conditional include": [f"includeIf.gitdir:{ci.path}/.git.path", team.folder / "included"],
        "url": ["remote.origin.url", f"http://me:{SECRET}@{host}/origin.git"],
    }
    ci.git("config", *settings[way])
    assert ci.json("push")["pushed"] == ci.json("pull", "--db=other.db")["added"] == 1
    assert SECRET.encode() not in (ci.path / "other.db").read_bytes()


def test_a_login_from_the_environment_outranks_the_repositorys(team, host, monkeypatch):
    ci = team.found()
    ci.git("remote", "set-url", "origin", f"http://{host}/origin.git")
    ci.git("config", "http.extraheader", "Authorization: expired")
    monkeypatch.setenv("GIT_CONFIG_COUNT", "2")
    for number, value in enumerate(["", f"Authorization: {LOGIN}"]):
        monkeypatch.setenv(f"GIT_CONFIG_KEY_{number}", "http.extraheader")
        monkeypatch.setenv(f"GIT_CONFIG_VALUE_{number}", value)
    play(ci, "p", "--push")
    assert team.run_count() == 1


def test_a_separate_repository_works_with_sha256_and_outside_a_checkout(team, project):
    project.git("init", "--bare", "--object-format=sha256", "../runs.git")
    project.git("init", "--object-format=sha256")
    project.registry(remote="git:../runs.git")
    play(project, "p", "--push")
    project.write("../other/unskip.yaml", "version: 1\n")
    assert project.json("pull", "-C", "../other", "--remote=git:../runs.git")["added"] == 1


@pytest.mark.parametrize(
    "remote", ["origin", "git:", "git:--upload-pack=x", f"https://me:{SECRET}@host/x", "mysql://h"]
)
def test_a_bad_address_is_refused_before_any_work(project, remote):
    project.write("r.xml", "<testsuite/>")
    said = project.refusal("ingest", "--push", "--remote", remote, "r.xml")
    assert "bad remote" in said and not (project.path / ".unskip").exists()
    project.registry(remote=remote)
    said += project.refusal("lint")
    assert "unskip.yaml:2: bad remote" in said and SECRET not in said


def test_a_missing_remote_or_flag_is_named(project):
    project.git("init")
    assert "there is no git remote 'origin'" in project.refusal("pull")
    assert "add --push" in project.refusal("ingest", "--remote=git", "r.xml")


def test_an_unreachable_remote_gives_the_cause_and_no_password(team):
    ci = team.found()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        ci.git("config", "http.proxy", "")
        ci.git("remote", "set-url", "origin", f"http://me:{SECRET}@127.0.0.1:{deaf.getsockname()[1]}/x.git")
        said = ci.refusal("ingest", "--push", ci.write("r.out", json_lines({"test": "a", "outcome": "pass"})))
        said += ci.refusal("pull", "--remote", "git:" + ci.git("remote", "get-url", "origin"))
    assert said.count("connect") >= 2 and "the results are stored here" in said and SECRET not in said
    assert len(ci.json("runs")["runs"]) == 1 and ci.json("status")["pulled_at"] is None


def test_a_refusal_gives_the_servers_words_and_the_next_push_sends_the_run(team):
    ci = team.found()
    play(ci, "p")
    hook = script(team.origin / "hooks/pre-receive", "echo 'read-only on Fridays' >&2; exit 1")
    assert "cannot push to origin: remote: read-only on Fridays" in ci.refusal("push")
    hook.unlink()
    assert ci.json("push")["pushed"] == 1


def test_a_push_that_finds_its_ref_locked_tries_again(team):
    ci = team.found()
    play(ci, "p")
    lock = 'mkdir -p "$(dirname "$1")" && touch "$1.lock"'
    script(team.origin / "hooks/update", f'if [ -e "$1.lock" ]; then rm "$1.lock"; else {lock}; fi')
    assert ci.json("push")["pushed"] == team.run_count() == 1


@pytest.mark.unsanitized
@pytest.mark.parametrize("moment", ["pre-receive", "post-receive"])
def test_a_push_that_is_killed_loses_nothing(team, moment):
    ci = team.found()
    play(ci, "ppp")
    hook = script(team.origin / "hooks" / moment, "kill -KILL 0")
    assert subprocess.run([UNSKIP, "push"], cwd=ci.path, start_new_session=True).returncode == -signal.SIGKILL
    hook.unlink()
    assert ci.json("push")["pushed"] == (3 if moment == "pre-receive" else 0)
    assert team.run_count() == 3 and contents(team.pulled()) == contents(ci)


@pytest.mark.unsanitized
@pytest.mark.parametrize("command", [["push"], ["pull"], ["gc", "--push"]], ids=" ".join)
def test_ctrl_c_leaves_no_temporary_folder(team, command):
    play(team.found(), "p", "--push")
    laptop = team.clone()
    play(laptop, "p")
    temporary = team.folder / "temporary"
    temporary.mkdir()
    over_ssh(team, laptop, f"if [ -e {temporary}/*/HEAD ]; then kill -INT 0; fi")
    environment = {**os.environ, "TMPDIR": str(temporary)}
    # A shell's background job ignores the signal.
    words = ["env", "--default-signal=INT", UNSKIP, *command]
    done = subprocess.run(words, cwd=laptop.path, env=environment, start_new_session=True)
    assert done.returncode == -signal.SIGINT
    deadline = time.monotonic() + 10
    while any(temporary.iterdir()):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_fetch_that_breaks_off_stores_nothing_and_calls_no_run_damaged(team):
    play(team.found(), "ppp", "--push")
    laptop = team.clone()
    log = over_ssh(team, laptop, f'[ "$(wc -l <{team.folder}/connections)" = 1 ] || {{ echo reset >&2; exit 1; }}')
    assert "cannot pull from origin: reset" in laptop.refusal("pull")
    assert len(log.read_text().splitlines()) == 2 and laptop.json("runs")["runs"] == []


def test_a_newer_remote_says_so_and_gives_its_older_runs(team):
    ci = team.found()
    team.git("update-ref", "refs/unskip/2/anything", "main")
    assert "newer unskip" in play(ci, "p", "--push").stderr
    laptop = team.clone()
    assert "newer unskip; upgrade unskip to pull them (1 older run was pulled)" in laptop.refusal("pull")
    assert laptop.json("status")["pulled_at"] is None


def replace_file(team, ref, parts, name, content):
    files = {part: parcels.compress(plain) for part, plain in parts.items()}
    parcels.write_files(team, ref, {part: packed for part, packed in {**files, name: content}.items() if packed})


def lose_object(team, ref, parts):
    blob = team.git("rev-parse", f"{ref}:run.json.zst").decode().strip()
    (team.origin / "objects" / blob[:2] / blob[2:]).unlink()


HUGE_FRAME = bytes.fromhex("28b52ffde0") + (1 << 40).to_bytes(8, "little")

DAMAGE = {
    "is not what was pushed": lambda *run: replace_file(*run, "tests", parcels.compress(b"\0s\0\0b\0\0\0")),
    "has no part 'results'": lambda *run: replace_file(*run, "results", None),
    "'facets' is garbled": lambda *run: replace_file(*run, "facets", b"not zstd"),
    "past the limit of 256 MiB": lambda *run: replace_file(*run, "failures", HUGE_FRAME),
    "has no part 'run.json'": lambda team, ref, parts: team.git("update-ref", ref, "main"),
    "remote:": lose_object,
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_run_does_not_block_the_good_ones(team, cause):
    ci = team.found()
    play(ci, "pppp")
    ci.unskip("push")
    ref = team.refs()[1]
    DAMAGE[cause](team, ref, parcels.read(team, ref))
    laptop = team.clone()
    said = laptop.unskip("pull", code=1).stderr
    assert cause in said and f"`git push origin :{ref}` deletes it" in said
    assert (len(laptop.json("runs")["runs"]), verdict(laptop)) == (3, "untested")
    assert "with 1 run unreadable" in laptop.unskip("status").stdout
    laptop.git("push", "origin", f":{ref}")
    laptop.unskip("pull")
    assert "unreadable" not in laptop.unskip("status").stdout
    assert verdict(laptop) == "removable"


@pytest.mark.parametrize("gap", ["damaged", "newer"])
def test_nothing_goes_while_a_run_that_may_hold_a_failure_cannot_be_read(team, gap):
    ci = team.found(entry(), entry(match={"name": "gone"}), entry(match={"name": "b*"}))
    ci.ingest({"s::a": "pass", "s::b1": "pass", "s::b2": "fail"}, "--complete", "--push", times=3)
    laptop = team.pulled()
    patch = laptop.unskip("prune", "--narrow").stdout
    assert laptop.verdicts() == ["removable", "dead", "partial"] and "b2" in patch
    ref = {"damaged": f"{parcels.RUNS}{1:016}-{0:032}", "newer": "refs/unskip/2/anything"}[gap]
    team.git("update-ref", ref, "main")
    laptop.unskip("pull", code=(1, 2))
    assert laptop.verdicts() == ["untested", "untested", "partial"]
    assert laptop.unskip("prune", "--narrow").stdout == ""
    laptop.unskip("merge", "--db=merged.db", ".unskip/history.db")
    assert "removable" not in [item["verdict"] for item in laptop.json("status", "--db=merged.db")["entries"]]
    assert "`unskip pull` says why" in laptop.unskip("status").stderr
    team.git("update-ref", "-d", ref)
    laptop.unskip("pull")
    assert laptop.unskip("prune", "--narrow").stdout == patch


def test_a_full_disk_calls_no_run_damaged(team):
    ci = team.found()
    noise = random.Random(1).randbytes(400_000).hex()
    ci.ingest(
        json_lines(*({"test": noise[at : at + 200], "outcome": "pass"} for at in range(0, len(noise), 200))), "--push"
    )
    laptop = team.clone()
    limited = ["sh", "-c", 'trap "" XFSZ; ulimit -f 500; exec "$0" pull', UNSKIP]
    done = subprocess.run(limited, cwd=laptop.path, capture_output=True, text=True)
    assert done.returncode == 2 and "cannot pull from origin" in done.stderr and "delete" not in done.stderr
    assert laptop.json("pull")["added"] == 1


WRONG_PARTS = [
    ({"results": bytes([4, 0, 0, 0])}, {}, "'results' is garbled"),  # no test starts
    ({"results": bytes([15, 0, 0, 0])}, {}, "'results' is garbled"),  # no such outcome
    ({"results": bytes([21, 0, 0, 0])}, {}, "'results' is garbled"),  # a sample without a result
    ({"results": bytes([5, 1, 0, 0])}, {}, "'results' is garbled"),
    ({"results": bytes([5, 0, 1, 0])}, {}, "'results' is garbled"),
    ({"results": bytes([5, 0, 0, 0, 0])}, {}, "'results' is garbled"),
    ({"tests": b"\5s\0\0a\0\0\0"}, {}, "'tests' is garbled"),
    ({"tests": b"\0s\0\0" + b"a" * 70000 + b"\0\0\0"}, {}, "past the limit of 64 KiB"),
    ({"facets": b'{"a": {"b": 1}}\0'}, {}, "'facets' is garbled"),
    ({"failures": b"message\0"}, {}, "'failures' is garbled"),
    ({"entries": b"123"}, {}, "'entries' is garbled"),
    ({}, {"results": 10_000_001}, "past the limit of 10000000 results"),
    ({}, {"results": 9_000_000}, "'results' is garbled"),
    ({}, {"kind": "other"}, "bad 'kind'"),
    ({}, {"shards": 2**31}, "bad 'shards'"),
    ({}, {"files": []}, "bad 'files'"),
    ({}, {"dirty": "no"}, "bad 'dirty'"),
    ({}, {"tree": "--all"}, "bad 'tree'"),
    ({}, {"last_at": 2**62}, "bad 'last_at'"),
    ({}, {"changes": [["a"]]}, "bad 'changes'"),
]


def test_what_is_pulled_is_checked_as_data(team):
    play(team.found(), "p", "--push")
    parts = parcels.read(team, team.refs()[0])
    causes = {parcels.write(team, {**parts, **wrong}, **header): cause for wrong, header, cause in WRONG_PARTS}
    team.git("update-ref", parcels.RUNS + "by-hand", "main")
    causes["by-hand"] = "no run such a name"
    pulled = team.clone().json("pull", code=1)
    assert pulled["added"] == 1 and len(pulled["unread"]) == len(causes)
    for run in pulled["unread"]:
        assert causes[run["name"]] in run["why"]


def test_a_run_that_names_its_commit_by_a_word_proves_nothing(team):
    play(team.found(policy={"min_passes": 1}), "p", "--push")
    parts = parcels.read(team, team.refs()[0])
    team.wipe()
    parcels.write(team, parts, commit="HEAD", tree="", branch=None)
    assert verdict(team.pulled()) == "untested"


def test_garbled_bytes_never_crash_a_pull_or_a_verdict(team):
    results = [{"test": f"s::a{n}", "outcome": "fail", "message": f"m{n}", "facets": {"k": str(n)}} for n in range(5)]
    team.found().ingest(json_lines(*results), "--push")
    parts = parcels.read(team, team.refs()[0])
    (file,) = json.loads(parts["run.json"])["files"]
    chance = random.Random(1)
    for number in range(24):
        part = parcels.PARTS[2 + number % 4]
        content = bytearray(parts[part])
        content[chance.randrange(len(content))] = chance.choice([0, 1, 2, 17, 128, 255])
        parcels.write(team, {**parts, part: bytes(content)}, files=[{**file, "fingerprint": f"{number:032x}"}])
    laptop = team.clone()
    pulled = laptop.json("pull", code=1)
    assert pulled["added"] > 1 and pulled["added"] + len(pulled["unread"]) == 25
    assert verdict(laptop) == "untested"
