"""Edits of a registry that shares values through anchors, and has comments inside its values."""
import re

import pytest
import yaml

HEAD = "version: 1\npolicy: {min_passes: 1}\nentries:\n"
RESULTS = {"a1": "pass", "a2": "fail", "b": "fail", "gone": "pass"}
EDITS = pytest.mark.parametrize("flag", ["--narrow", "--accept"])
LINE_ENDS = pytest.mark.parametrize("line_end", ["\n", "\r\n"])


def edited(project, text, flag, line_end="\n"):
    project.write("unskip.yaml", (HEAD + text).replace("\n", line_end))
    project.ingest(RESULTS)
    assert project.json("prune", "--write", flag)["left"] == []
    project.unskip("check")
    after = project.read("unskip.yaml")
    assert after.count("\n") == after.count(line_end)
    return after


OTHERS = "- {expect: xfail, match: {name: [a2, b]}, reason: r}\n"
SHARING = [
    "- &base {expect: xfail, match: {name: gone}, reason: &why 'a, b'}\n- <<: *base\n  match: {name: b}\n"
    "- {expect: xfail, match: {name: a2}, reason: *why}\n- {<<: *base, match: {name: z}}\n",
    "- expect: xfail\n  match: {name: gone}\n  reason: &why |\n    two\n    lines\n"
    "- expect: xfail\n  match: {name: [a2, b]}\n  reason: *why  # the same\n",
    "- &base\n  expect: xfail\n  reason: r\n  match: {name: a*}\n- <<: *base\n  match: {name: b}\n",
    f"- {{expect: xfail, match: {{name: &names [a1, a2]}}, reason: r}}\n"
    f"- {{expect: xfail, match: {{name: *names, config: gpu}}, reason: r}}\n{OTHERS}",
    f"- expect: xfail\n  reason: r\n  match: &some\n    name:\n    - a1\n    - a2\n"
    f"- {{expect: xfail, match: {{<<: *some, config: gpu}}, reason: r}}\n{OTHERS}",
]


@EDITS
@LINE_ENDS
@pytest.mark.parametrize("text", SHARING)
def test_entries_that_share_a_value_keep_it(project, text, flag, line_end):
    others = yaml.safe_load(text)[1:]
    assert yaml.safe_load(edited(project, text, flag, line_end))["entries"][-len(others) :] == others


def test_an_anchor_stays_where_it_can(project):
    assert edited(project, SHARING[2], "--narrow") == HEAD + SHARING[2].replace("a*", "a2")


@EDITS
@LINE_ENDS
@pytest.mark.parametrize(
    "fields",
    [
        "  match:\n    name:  # one\n      # two\n      a*  # three\n",
        "  match:\n    name:\n    - a*  # one\n    # two\n    - 'z #text'\n",
        "  match: {name: [a*,  # one\n    z]}\n",
        "  match: {name: a*}\n  except:  # one\n    name: 'z #text'  # two\n    # three\n    suite: s  # four\n",
    ],
)
def test_a_rewritten_value_keeps_its_comments(project, fields, flag, line_end):
    after = edited(project, f"- expect: xfail\n{fields}  reason: r\n{OTHERS}", flag, line_end)
    assert re.findall(r"# \w+", after) == re.findall(r"# \w+", fields)
    assert after.count("#text") <= 1


def test_a_no_break_space_is_named(project):
    project.write("unskip.yaml", "# pasted\nversion:\xa01\nentries:\n")
    assert "line 2 has a no-break space" in project.refusal("lint")
