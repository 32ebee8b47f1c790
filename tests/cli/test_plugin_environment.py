"""What a pytest run records of where it ran: its tags, its packages, and whether it may have stopped early."""
import json
import platform
import re
import shutil
import subprocess
import sys

import pytest
from harness import entry, json_lines, junit, validated
from plugin_harness import ADAPTERS, PYTHON, bare_pytest, require, run, write_tests, written

pytestmark = pytest.mark.unsanitized

DIGEST = "0123456789abcdef" * 2
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the expected tags are those of Linux")


def install(project, name, version, folder="site", origin=None):
    """Replaces any other version."""
    for earlier in (project.path / folder).glob(f"{name}-*.dist-info"):
        shutil.rmtree(earlier)
    metadata = f"{folder}/{name}-{version}.dist-info"
    project.write(f"{folder}/{name}/__init__.py", "import os; os._exit(9)")
    project.write(f"{metadata}/METADATA", f"Name: {name}\nVersion: {version}")
    project.write(f"{metadata}/RECORD", f"{name}/__init__.py,,\n")
    if origin:
        project.write(f"{metadata}/direct_url.json", json.dumps(origin))


def run_with_packages(project, *flags, folders=("site",)):
    write_tests(project, "def test_a(): pass")
    run(project, *flags, path=[ADAPTERS, *(project.path / folder for folder in folders)])


def digest(project, *flags, **options):
    run_with_packages(project, *flags, **options)
    [read] = project.json_lines("read", "r.jsonl")
    assert written(project, "packages") == [read["packages"]]
    return read["packages"]


def tags(project, *flags):
    run_with_packages(project, *flags)
    [found] = written(project, "tags")
    return found


def short_python_version():
    script = "import sys; print('%d.%d' % sys.version_info[:2])"
    return subprocess.check_output([PYTHON, "-c", script], text=True).strip()


def remember(project, *pairs):
    project.ingest({"s::t": "pass"}, *(f"--tag={pair}" for pair in pairs))


def test_the_digest_follows_the_packages_and_not_the_way_pytest_starts(project):
    require("xdist")
    install(project, "runtime", "1.22.0")
    install(project, "imaging", "9.1", folder="other")
    before = digest(project, folders=["site", "other"])
    assert digest(project, "-n2", folders=["other", "site", "other"]) == before
    install(project, "runtime", "1.26.0")
    assert digest(project, folders=["site", "other"]) != before


@pytest.mark.parametrize(
    "origin, later, is_same",
    [
        ({"dir_info": {"editable": True}}, "1.2.dev4+gbbb.d20260102", True),
        ({"dir_info": {}}, "1.2.dev4+gbbb", True),
        ({"dir_info": {"editable": True}}, "1.3.dev1+gbbb", False),
        (None, "1.2.dev4+gbbb", False),
    ],
)
def test_of_a_checkouts_version_only_the_release_counts(project, origin, later, is_same):
    install(project, "own", "1.2.dev3+gaaa", origin=origin)
    before = digest(project)
    install(project, "own", later, origin=origin)
    assert (digest(project) == before) == is_same


def test_the_digest_is_optional_and_one_for_a_file(project):
    result = {"test": "a", "outcome": "pass"}
    own_uses = [{**result, "packages": "numpy"}, {**result, "packages": "scipy"}, {**result, "packages": ["numpy"]}]
    assert not any("packages" in line for line in project.read_results(json_lines(result, *own_uses)))
    [read] = project.read_results(json_lines({"unskip": 1, "packages": DIGEST}, result))
    assert [line["packages"] for line in project.read_results(json_lines(read))] == [DIGEST]
    project.write("two.jsonl", json_lines({"unskip": 1, "packages": DIGEST}, result, {"packages": DIGEST[::-1]}))
    assert "two.jsonl:3: the installed packages change here" in project.refusal("read", "two.jsonl")


@on_linux
def test_the_tags_of_the_history_are_filled_in_as_it_spells_them(project):
    install(project, "runtime", "1.26.3+cpu")
    install(project, "build", "1.2.1")
    install(project, "unused", "1.0")
    assert tags(project) == {"config": "default"}
    remember(project, "os=Windows", f"arch={platform.machine().upper()}", "python=3.6", "runtime=1.22", "build=814")
    found = tags(project)
    assert found.pop("python") == short_python_version()
    assert found == {"config": "default", "os": "Linux", "arch": platform.machine().upper(), "runtime": "1.26"}


def test_a_given_tag_wins_and_a_label_is_not_filled_in(project):
    project.registry(policy={"labels": ["arch"]})
    remember(project, "os=linux", "arch=x86_64", "python=3.6")
    assert tags(project, "--unskip-tag=os=plan9", "--unskip-tag=python=2") == {
        "config": "default",
        "os": "plan9",
        "python": "2",
    }


@on_linux
def test_an_entry_still_masks_where_the_history_spells_its_tag_in_another_way(project):
    install(project, "runtime", "1.26.3")
    project.registry(entry(match={"name": "test_a", "os": "linux"}, when="runtime < 2"))
    remember(project, "os=ubuntu-22.04", "runtime=nightly")
    write_tests(project, "def test_a(): assert 0")
    assert "1 xfailed" in run(project, path=[ADAPTERS, project.path / "site"])
    assert written(project, "tags") == [{"config": "default", "os": "linux", "runtime": "1.26.3"}]


def test_a_supported_package_is_tagged(project):
    install(project, "runtime", "1.26.3")
    project.registry(policy={"supported": {"runtime": ">= 1.22"}})
    assert tags(project)["runtime"] == "1.26.3"


@on_linux
def test_another_history_can_be_named(project):
    project.unskip("--db=other.db", "ingest", "--tag=os=Linux", project.write("r.xml", junit({"s::t": "pass"})))
    assert "os" not in tags(project)
    assert tags(project, "--unskip-db=other.db")["os"] == "Linux"


def test_a_damaged_history_does_not_stop_the_tests(project):
    project.registry(entry(match={"name": "other"}))
    project.write("other.db", "not a database, though long enough to have the header of one" * 20)
    assert tags(project, "--unskip-db=other.db") == {"config": "default"}


@pytest.mark.parametrize(
    "key, history, detected, expected",
    [
        ("python", [], "3.12.4", "3.12.4"),
        ("python", ["3.9"], "3.12.4", "3.12"),
        ("python", ["3.9.1"], "3.12.4", "3.12.4"),
        ("python", ["3.12", "3.9.1"], "3.12.4", "3.12"),
        ("python", ["py39"], "3.12.4", None),
        ("torch", ["v2.2.0"], "2.3.0+cpu", "v2.3.0"),
        ("torch", ["2.3.0+cu121"], "2.3.0+cpu", "2.3.0+cpu"),
        ("build", ["814"], "1.2.1", None),
        ("os", [], "Darwin", "macos"),
        ("os", ["osx", "linux"], "Darwin", "osx"),
        ("os", ["win32"], "Darwin", "darwin"),
        ("os", ["windows-2022"], "Linux", "linux"),
        ("os", ["windows-2022"], "Windows", None),
        ("os", ["ubuntu-22.04"], "Linux", None),
        ("arch", ["amd64"], "x86_64", "amd64"),
        ("arch", ["amd64"], "aarch64", "arm64"),
        ("arch", ["sm_80"], "x86_64", None),
    ],
)
def test_match_spells_what_was_detected(project, key, history, detected, expected):
    for value in history:
        remember(project, f"{key}={value}")
    question = json_lines({"tags": {}, "detected": {key: detected}})
    answer = validated("match-tags", json.loads(project.unskip("match", "--format=json", stdin=question).stdout))
    assert answer["history_tags"].get(key, []) == history[::-1]
    assert answer["tags"].get(key) == expected


@pytest.mark.parametrize("detected, words", [([], "must be a JSON object"), ({"name": "1.0"}, "built in")])
def test_match_refuses_what_cannot_be_detected(project, detected, words):
    assert words in project.refusal("match", stdin=json_lines({"tags": {}, "detected": detected}))


@pytest.mark.parametrize(
    "source, flags, expected",
    [
        ("def test_a(): assert 0\ndef test_b(): pass", ["-x"], True),
        ("def test_a(absent): pass\ndef test_b(): pass", ["-x"], True),
        ("@pytest.mark.xfail(strict=True)\ndef test_a(): pass\ndef test_b(): pass", ["-x"], True),
        ("def test_a(): assert 0\ndef test_b(): pass", [], False),
        ("def test_a(): assert 0\n@pytest.mark.xfail\ndef test_b(): assert 0", [], False),
    ],
)
def test_junit_that_ends_with_a_failure_may_have_stopped_early(project, source, flags, expected):
    write_tests(project, source)
    bare_pytest(project, "--junitxml=r.xml", *flags, code=1)
    # On a busy machine, the session's time would suggest xdist.
    project.write("r.xml", re.sub(r'time="[\d.]+"', 'time="0"', project.read("r.xml")))
    read = project.json_lines("read", "r.xml")
    assert read[-1].get("may_have_stopped_early", False) == expected
    assert project.read_results(json_lines(*read))[-1].get("may_have_stopped_early", False) == expected


def test_the_junit_of_other_runners_is_not_doubted(project):
    [read] = project.read_results(junit({"s::t": "fail"}))
    assert "may_have_stopped_early" not in read


@pytest.mark.parametrize("rest, is_partial", [("def test_b(): pass", True), ("", False)])
def test_the_plugin_knows_whether_it_stopped_early(project, rest, is_partial):
    write_tests(project, "def test_a(): assert 0\n" + rest)
    run(project, "-x", code=1)
    [read] = project.json_lines("read", "r.jsonl")
    assert ("partial" in read, "may_have_stopped_early" in read) == (is_partial, False)
