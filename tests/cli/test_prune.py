"""Deleting entries from YAML, byte for byte, and what stands between an edit and the disk."""
import json
import os
import subprocess

import pytest
from harness import SHARED, UNSKIP, entry, junit, needs_shared

HEAD = "version: 1\npolicy: {min_passes: 1}\n"
GONE = "- {expect: xfail, match: {name: gone}, reason: r}"
KEPT = "- {expect: xfail, match: {name: kept}, reason: r}"
FLOW_GONE, FLOW_KEPT = GONE[2:], KEPT[2:]


def pruned(project, text, *flags):
    project.write("unskip.yaml", text)
    project.ingest({"gone": "pass", "kept": "fail"})
    project.unskip("prune", "--write", *flags)
    return project.read("unskip.yaml")


def marked(text):
    """The text with and without what stands between « and »."""
    parts = text.replace("»", "«").split("«")
    return "".join(parts), "".join(parts[::2])


LAYOUTS = [
    f"entries:\n{KEPT}\n\n«{GONE}\n\n# again\n{GONE}\n»\n{KEPT}\n",
    f"entries:\n«# about gone\n{GONE}  # beside\n»# about kept\n{KEPT}\n",
    f"entries:\n  # about both\n«  {GONE}\n»  {KEPT}\n",
    f"entries:\n  {KEPT}\n  # a heading\n\n«  {GONE}\n»\n# the end\n",
    f"entries:\n«  # é 日本\n  - expect: xfail\n    # inside\n    match:\n      name: gone\n    reason: |\n      😀\n»\n"
    f"  # next\n  {KEPT}\n",
    f"entries:\n«  -\n    expect: xfail\n    match: {{name: gone}}\n    reason: >\n      a\n      # text\n»  {KEPT}\n",
    f"entries:\n  # - expect: skip\n«  {GONE}\n»verify:\n",
    f"entries:\n{KEPT}\n«{GONE}»",
    f"entries: [«{FLOW_GONE}, »{FLOW_KEPT}]\n",
    f"entries: [{FLOW_KEPT}«, {FLOW_GONE}»]  # stays\n",
    f"entries: [\n  {FLOW_KEPT}«,»  # stays\n«  {FLOW_GONE}\n»]\n",
    f"entries: [«{FLOW_GONE}»]\n",
    f"entries:\n  - &base {FLOW_KEPT}\n«  - <<: *base\n    match: {{name: gone}}\n»",
    f"entries:\n«  - &twice {FLOW_GONE}\n  - *twice\n»  {KEPT}\n",
]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff", "\r\n")])
def test_only_the_entry_and_its_own_comments_go(project, layout, start, line_end):
    before, after = marked(start + (HEAD + layout).replace("\n", line_end))
    assert pruned(project, before) == after


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_git_applies_the_patch(project, in_git, line_end):
    before, after = marked(f"{KEPT}\n«{GONE}»".replace("\n", line_end))
    project.write("my lists/é.yaml", before)
    project.write("unskip.yaml", HEAD + "include: [my lists/*.yaml]\n")
    if in_git:
        project.git("init")
    project.ingest({"gone": "pass", "kept": "fail"})
    project.write("patch", project.unskip("-C", "my lists" if in_git else ".", "prune").stdout)
    assert project.read("my lists/é.yaml") == before
    project.git("apply", "patch")
    assert project.read("my lists/é.yaml") == after


def test_an_entry_that_is_not_stale_needs_force(project):
    text = pruned(project, f"{HEAD}entries:\n{KEPT}\n")
    assert "needed" in project.refusal("prune", "--write", "unskip.yaml:4")
    assert "needs the ids" in project.refusal("prune", "--write", "--force")
    assert project.read("unskip.yaml") == text
    project.unskip("prune", "--write", "--force", "unskip.yaml:4")
    assert project.verdicts() == []


def test_an_anchor_that_others_use_moves(project):
    text = f"{HEAD}entries:\n- &base {FLOW_GONE}\n- {{<<: *base, match: {{name: kept}}}}\n{GONE}\n"
    assert pruned(project, text) == f"{HEAD}entries:\n- {{<<: &base {FLOW_GONE}, match: {{name: kept}}}}\n"


def test_a_list_that_two_configs_share_needs_proof_from_both(project):
    project.write("list.jsonc", '{"current_failing_tests": ["^a$"]}')
    lists = [{"path": "list.jsonc", "format": "onnxruntime", "config": config} for config in ["cpu", "cuda"]]
    project.registry(include=lists, policy={"min_passes": 1})
    project.ingest({"a": "pass"}, "--tag", "config=cpu")
    project.ingest({"a": "fail"}, "--tag", "config=cuda")
    assert project.json("prune", "--write")["edits"] == []
    project.ingest({"a": "pass"}, "--tag", "config=cuda")
    assert len(project.json("prune", "--write")["edits"]) == 2


def test_mode_and_symlink_are_kept(project):
    os.rename(project.path / "unskip.yaml", project.path / "real.yaml")
    (project.path / "unskip.yaml").symlink_to("real.yaml")
    (project.path / "real.yaml").chmod(0o750)
    assert pruned(project, f"{HEAD}entries:\n{GONE}\n") == f"{HEAD}entries:\n"
    assert (project.path / "unskip.yaml").is_symlink() and (project.path / "real.yaml").stat().st_mode & 0o777 == 0o750


def test_a_file_that_changes_meanwhile_is_not_written(project):
    project.registry(entry())
    os.mkfifo(project.path / "results")
    command = [UNSKIP, "prune", "--write", "--accept", "results"]
    with subprocess.Popen(command, cwd=project.path, stderr=subprocess.PIPE, text=True) as process:
        # It opens the results only once it has read the registry.
        with open(project.path / "results", "w") as results:
            changed = project.read("unskip.yaml") + "# mine\n"
            project.write("unskip.yaml", changed)
            results.write(junit({"a": "pass"}))
        assert "has changed since it was read" in process.stderr.read()
    assert process.returncode == 2 and project.read("unskip.yaml") == changed


def test_a_patch_stays_text_on_a_terminal(project):
    project.write("list.jsonc", '{"current_failing_tests": ["^a$" // \x1b]0;title\x07\n]}')
    project.registry(include=[{"path": "list.jsonc", "format": "onnxruntime"}], policy={"min_passes": 1})
    project.ingest({"a": "pass"})
    shown = project.on_terminal("prune")
    assert "title" in shown and "\x1b]" not in shown


@pytest.mark.parametrize(
    "outcomes, expect",
    [
        ([{"a": "fail", "b": "fail"}], "xfail"),
        ([{"a": "fail", "b": "skip"}], "skip"),
        ([{"a": "fail", "b": "pass"}], "skip"),
        ([{"a": "fail", "b": "error"}, {"a": "fail", "b": "fail"}], "skip"),
        ([{"a": "fail", "b": "error"}] + [{"a": "fail", "b": "fail"}] * 3, "xfail"),
    ],
)
def test_demote(project, outcomes, expect):
    project.registry(entry("skip", {"name": ["a", "b"]}))
    before = project.read("unskip.yaml")
    for cases in outcomes:
        project.ingest(cases, "--lifted")
    project.unskip("prune", "--demote", "--write")
    assert project.read("unskip.yaml") == before.replace("skip", expect)


@needs_shared
def test_onnx_runtimes_list(project):
    before = (SHARED / "ort/filters.jsonc").read_text()
    project.write("filters.jsonc", before)
    project.registry(include=[{"path": "filters.jsonc", "format": "onnxruntime"}])
    for run in "abc":
        project.unskip("ingest", "--complete", SHARED / f"ort/ort-1.26-{run}.xml.gz")
    findings = project.json("check", code=1)["findings"]
    assert len(project.json("prune", "--write")["edits"]) == 47
    sections = json.loads("\n".join(line.split("//")[0] for line in project.read("filters.jsonc").split("\n")))
    assert sum(map(len, sections.values())) == 830 - 47
    assert project.json("check", code=1)["findings"] == findings
