"""Verdicts in each kind of repository."""
import shutil

import pytest
import repositories
from checkout import commit, play, verdict
from harness import entry

pytestmark = pytest.mark.sanitized_once


def convert_with_history(project, kind):
    saved = shutil.move(project.path / ".unskip", project.path.with_name("saved"))
    repositories.convert(project, kind)
    shutil.move(saved, project.path / ".unskip")


@pytest.mark.parametrize("kind", repositories.KINDS)
def test_a_fix_is_proven_and_its_revert_is_seen(project, kind):
    project.registry(entry())
    project.write("code", "start")
    repositories.make(project, kind)
    play(project, "f")
    commit(project, "fix")
    play(project, "ppp")
    (proven,) = project.entries()
    assert (proven["verdict"], proven["dirty"]) == ("removable", False)
    project.git("revert", "--no-edit", "HEAD")
    assert verdict(project) == "needed"


@pytest.mark.parametrize("kind", repositories.KINDS)
@pytest.mark.parametrize("is_merged", [False, True])
def test_a_fix_from_before_the_clone_counts_only_if_it_was_merged(project, kind, is_merged):
    project.registry(entry())
    repositories.init(project, kind)
    commit(project, "start")
    play(project, "f")
    if not is_merged:
        project.git("switch", "--detach")
    commit(project, "fix")
    play(project, "ppp")
    project.git("switch", "main")
    commit(project, "later", other="text")
    convert_with_history(project, kind)
    assert verdict(project) == ("removable" if is_merged else "needed")
