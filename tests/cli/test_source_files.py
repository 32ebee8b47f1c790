"""Files of marks in every form that Python accepts, files that it does not, and the cache of their scans."""
import os
import shutil
import subprocess

import pytest
from checkout import commit
from harness import UNSKIP, entry
from lifts import kill_while_lifted
from suites import use_registry

MARK = '@pytest.mark.skip(reason="{word}")\n'
SOURCE = f"""\
{{first}}
import pytest, unittest
{MARK}def test_a():
{{indent}}assert len("{{word}}") == {{length}}
{{gap}}def test_b():
{{indent}}raise unittest.SkipTest("{{word}} too")
"""

FORMS = {
    "bom": {"first": "\ufeff"},
    "crlf": {"line_end": "\r\n"},
    "cr": {"line_end": "\r"},
    "tabs": {"indent": "\t"},
    "feed": {"gap": "\f", "indent": "  \f "},
    "latin": {"first": "# -*- coding: latin-1 -*-", "encoding": "latin-1"},
    "japanese": {"first": "# coding=shift_jis", "encoding": "shift_jis", "word": "表"},
}


def write_form(project, name, first="", indent="    ", gap="", word="café", line_end="\n", encoding="utf-8"):
    """Gives the file's bytes, and those of its first mark's line."""
    fields = {"first": first, "indent": indent, "gap": gap, "word": word, "length": len(word)}
    source, mark = (text.format(**fields).replace("\n", line_end).encode(encoding) for text in [SOURCE, MARK])
    compile(source, name, "exec")
    project.write(f"tests/test_{name}.py", source)
    return source, mark


def include(project):
    project.registry(include=[{"path": "tests/**/*.py", "format": "pytest"}])


def reasons(project):
    return [item["reason"] for item in project.entries()]


def marked(reason):
    return f"import pytest\n\n@pytest.mark.skip(reason='{reason}')\ndef test_a():\n    assert 1\n"


def test_every_form_is_read_and_edited_without_damage(project):
    written = {name: write_form(project, name, **form) for name, form in FORMS.items()}
    include(project)
    entries = project.entries()
    for name, form in FORMS.items():
        word = form.get("word", "café")
        found = [(item["line"], item["reason"]) for item in entries if item["file"] == f"tests/test_{name}.py"]
        assert found == [(3, word), (7, f"{word} too")], name
    project.unskip("prune", "--force", "--write", *[item["id"] for item in entries if item["line"] == 3])
    for name, (source, mark) in written.items():
        expected = source.replace(mark, b"").replace(b"pytest, ", b"")
        assert (project.path / f"tests/test_{name}.py").read_bytes() == expected, name


def test_every_form_is_lifted_and_proven(project):
    for name, form in FORMS.items():
        write_form(project, name, **form)
    use_registry(project, path="tests/*.py", format="pytest")
    project.unskip("verify")
    assert [item["verdict"] for item in project.entries() if item["line"] == 3] == ["removable"] * len(FORMS)


def test_latin_1_comes_back_whole_after_a_kill(project):
    source, _ = write_form(project, "latin", **FORMS["latin"])
    include(project)
    kill_while_lifted(project, "tests/test_latin.py", "lifted = 1\n")
    assert reasons(project) == ["café", "café too"]
    assert (project.path / "tests/test_latin.py").read_bytes() == source


def test_a_patch_for_latin_1_applies(project):
    _, mark = write_form(project, "latin", **FORMS["latin"])
    include(project)
    command = [UNSKIP, "prune", "--force", project.entries()[0]["id"]]
    patch = subprocess.run(command, cwd=project.path, capture_output=True, check=True).stdout
    subprocess.run(["git", "apply"], cwd=project.path, input=patch, check=True)
    assert mark not in (project.path / "tests/test_latin.py").read_bytes()


def test_a_mark_in_a_comprehension_is_edited_in_any_encoding(project):
    source = (
        "# coding: shift_jis\nimport pytest\n"
        "@pytest.mark.parametrize('x', [pytest.param(x, id='表', marks=pytest.mark.skip) for x in [1]])\n"
        "def test_a(x): assert x\n"
    )
    path = project.path / project.write("tests/test_a.py", source.encode("shift_jis"))
    include(project)
    (only,) = project.entries()
    project.unskip("prune", "--force", "--write", only["id"])
    assert path.read_bytes().decode("shift_jis") == source.replace(", marks=pytest.mark.skip", "")


def test_a_bad_file_is_reported_and_the_others_load(project):
    project.write("tests/test_conflict.py", marked("lost").replace("def", "=======\ndef"))
    project.write("tests/test_good.py", marked("kept"))
    project.write("tests/test_indent.py", marked("lost") + "  assert 2\n")
    (project.path / "tests/test_link.py").symlink_to("nowhere")
    project.write("tests/test_undeclared.py", marked("café").encode("latin-1"))
    project.write("tests/test_wide.py", marked("lost").encode("utf-16"))
    include(project)
    assert reasons(project) == ["kept"]
    told = [line for line in project.unskip("lint", "--all").stderr.splitlines() if "marks cannot be read" in line]
    places = [line.partition("tests/test_")[2].split(": ")[0] for line in told]
    assert places == ["conflict.py:4", "indent.py:6", "link.py:1", "undeclared.py:3", "wide.py:1"]


def test_status_has_one_line_for_an_include(project):
    for name, text in {"a": marked("one"), "b": marked("two"), "c": ""}.items():
        project.write(f"tests/test_{name}.py", text)
    include(project)
    lines = [line for line in project.unskip("status").stdout.splitlines() if "not understood" in line]
    assert lines == ["tests/**/*.py (3 files): 2 entries: 2 exact, 0 kept with an unknown condition; 0 not understood"]
    assert [item["file"] for item in project.json("status")["lists"]] == ["tests/test_a.py", "tests/test_b.py"]


def test_files_that_share_names_keep_their_own_entries(project):
    for name in "ab":
        project.write(f"test_{name}.py", "class TestOps:\n    @skip('why')\n    def test_x(self): pass\n")
    crowd = [entry(match={"name": "y", "suite": f"s{number}"}, id=f"y{number}") for number in range(20)]
    project.registry(*crowd, include=[{"path": "test_*.py", "format": "pytorch-onnx"}])
    a, b = [item["id"] for item in project.entries() if item["file"] != "unskip.yaml"]
    expected = {
        "tests.test_a.TestOps::test_x": [a],
        "test_b.TestOps::test_x": [b],
        "test_c.TestOps::test_x": [],
        "test_folder.helpers.TestOps::test_x": [a, b],
        "TestOps::test_x": [a, b],
        "s7::y": ["y7"],
    }
    answers = project.json_lines("match", stdin="\n".join(expected))
    assert [[item["id"] for item in answer["entries"]] for answer in answers] == list(expected.values())


def test_a_fix_in_a_test_has_not_landed_just_because_its_file_changed(project):
    project.registry(entry(), include=[{"path": "test_*.py", "format": "pytest"}])
    project.git("init")
    commit(project, "start", **{"test_a.py": "broken = 1\n"})
    project.git("checkout", "-b", "fix")
    commit(project, "fix", **{"test_a.py": "broken = 0\n"})
    project.ingest({"s::a": "pass"}, times=3)
    assert project.verdicts() == ["removable"]
    project.git("checkout", "main")
    commit(project, "other", **{"test_a.py": "broken = 1\nother = 1\n"})
    assert project.verdicts() == ["untested"]


@pytest.fixture
def cache(project):
    project.write("tests/test_a.py", marked("one"))
    include(project)
    project.ingest({"s::a": "pass"})
    return project.path / ".unskip/scans"


def test_a_cached_scan_gives_the_same_entries_and_is_not_written_again(project, cache):
    project.write("tests/helpers.py", "import sys, pytest\nold = pytest.mark.xfail(sys.version_info < (3, 9))  # why\n")
    project.write("tests/test_b.py", "from helpers import *\n@old\ndef test_b(): pass\nprint(pytest.mark.skip)\n")
    cache.unlink()
    cold = project.unskip("status", "--format=json")
    os.utime(cache, (0, 0))
    warm = project.unskip("status", "--format=json")
    assert "python < 3.9" in cold.stdout
    assert (warm.stdout, warm.stderr) == (cold.stdout, cold.stderr)
    assert cache.stat().st_mtime == 0


def test_a_change_that_keeps_the_size_and_the_time_is_seen(project, cache):
    path = project.path / "tests/test_a.py"
    before = path.stat()
    path.write_text(marked("two"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert reasons(project) == ["two"]


def test_a_damaged_cache_is_ignored(project, cache):
    whole = cache.read_bytes()
    assert b"one" in whole
    for damaged in [whole.replace(b"one", b"two"), whole[:-1], whole[:10], whole + b"x", b""]:
        cache.write_bytes(damaged)
        assert reasons(project) == ["one"]
        assert cache.read_bytes() == whole


def test_a_cache_from_another_checkout_or_build_is_not_used(project, cache, tmp_path):
    copy = shutil.copytree(project.path, tmp_path / "copy")
    project.unskip("-C", copy, "status")
    assert (copy / ".unskip/scans").read_bytes() != cache.read_bytes()
    before = cache.read_bytes()
    subprocess.run([shutil.copy(UNSKIP, tmp_path), "status"], cwd=project.path, capture_output=True, check=True)
    assert cache.read_bytes() != before


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda path: path.symlink_to("../precious")])
def test_a_cache_that_cannot_be_written_is_no_fault(project, cache, make):
    project.write("precious", "mine")
    cache.unlink()
    make(cache)
    assert reasons(project) == ["one"]
    assert project.read("precious") == "mine"


def test_commands_may_write_the_cache_at_once(project, cache):
    for number in range(50):
        project.write(f"tests/test_b{number}.py", marked(number))
    command = [UNSKIP, "status", "--format=json"]
    children = [subprocess.Popen(command, cwd=project.path, stdout=subprocess.PIPE) for _ in range(4)]
    outputs = {child.communicate()[0].decode() for child in children}
    assert outputs == {project.unskip(*command[1:]).stdout}


def test_a_small_project_gets_no_folder_for_the_cache(project):
    project.write("tests/test_a.py", marked("one"))
    include(project)
    assert reasons(project) == ["one"]
    assert not (project.path / ".unskip").exists()


def test_the_hook_judges_the_staged_marks_whatever_is_cached(project):
    old = "import sys, pytest\n@pytest.mark.skipif(sys.version_info < (3, 9), reason='old')\ndef test_a(): assert 1\n"
    project.registry(include=[{"path": "tests/*.py", "format": "pytest"}], policy={"supported": {"python": ">=3.11"}})
    project.write("tests/test_a.py", old)
    project.git("init")
    project.git("add", ".")
    project.git("commit", "-m", "start")
    project.ingest({"s::a": "pass"})

    def objects():
        done = project.unskip("hook", "run", code=(0, 1))
        return "1 entry is stale" in done.stdout + done.stderr

    project.write("tests/test_a.py", old.replace("3, 9", "4, 9"))
    assert objects() and objects()
    project.git("add", "tests")
    project.write("tests/test_a.py", old)
    assert not objects()
