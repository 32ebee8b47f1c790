"""Makes each kind of git repository that a user may have.

    @pytest.fixture(params=repositories.KINDS)
    def repo(request, project):
        return repositories.make(project, request.param)
"""
import functools
import os
import re
import shutil
import subprocess

import pytest

# Every repository has this file in its commits. The sparse kinds leave it out of the checkout.
LEFT_OUT = "far/away.txt"


@functools.cache
def git_version():
    said = subprocess.run(["git", "--version"], check=True, text=True, capture_output=True).stdout
    return tuple(int(number) for number in re.findall(r"\d+", said)[:2])


def need_git(*version):
    """`make test-git` brings a new git, and then nothing may be skipped."""
    if git_version() < version:
        stop = pytest.fail if os.environ.get("UNSKIP_EVERY_REPOSITORY") else pytest.skip
        stop(f"this needs git {version[0]}.{version[1]}; `make test-git` runs it")


def move_aside(project):
    return project.path.rename(project.path.with_name(project.path.name + "-origin"))


def reclone(project, *flags):
    project.git("config", "uploadpack.allowFilter", "true")
    origin = move_aside(project)
    project.path.mkdir()
    project.git("clone", *flags, origin.as_uri(), ".")


def link(project, *flags):
    project.git("switch", "--detach")
    origin = move_aside(project)
    subprocess.run(["git", "worktree", "add", "-q", *flags, project.path, "main"], cwd=origin, check=True)


def leave_out(project, *flags):
    folders = project.git("ls-tree", "-d", "--name-only", "HEAD").splitlines()
    project.git("sparse-checkout", "set", *flags, *(folder for folder in folders if folder != "far"))


def make_sparse(project):
    project.git("sparse-checkout", "set", "--no-cone", "/*", "!/far/")


def make_sparse_by_hand(project):
    """This needs no extension, so libgit2 opens it."""
    project.git("config", "core.sparseCheckout", "true")
    project.write(".git/info/sparse-checkout", "/*\n!/far/\n")
    project.git("read-tree", "-mu", "HEAD")


def make_many_files(project):
    """From git 2.40 on, this index also lacks its checksum."""
    project.git("config", "feature.manyFiles", "true")
    project.git("update-index", "--index-version=4")


def make_split_index(project):
    project.git("config", "core.splitIndex", "true")
    project.git("update-index", "--split-index")


def make_partial_and_sparse(project):
    reclone(project, "--filter=blob:none", "--sparse")
    leave_out(project, "--cone")


def make_shallow_worktree(project):
    reclone(project, "--depth=1")
    shutil.rmtree(project.path.with_name(project.path.name + "-origin"))
    link(project)


INIT_FLAGS = {"sha256": ["--object-format=sha256"], "reftable": ["--ref-format=reftable"]}
OLDEST_GIT = {"reftable": (2, 45), "relative worktree": (2, 48)}
CONVERSIONS = {
    "worktree": link,
    "relative worktree": lambda project: link(project, "--relative-paths"),
    "index v4": lambda project: project.git("update-index", "--index-version=4"),
    "many files": make_many_files,
    "split index": make_split_index,
    "sparse": make_sparse,
    "sparse by hand": make_sparse_by_hand,
    "sparse index": lambda project: leave_out(project, "--cone", "--sparse-index"),
    "blobless": lambda project: reclone(project, "--filter=blob:none"),
    "treeless": lambda project: reclone(project, "--filter=tree:0"),
    "blobless and sparse": make_partial_and_sparse,
    "shallow": lambda project: reclone(project, "--depth=1"),
    "shallow worktree": make_shallow_worktree,
}
KINDS = ["plain", *INIT_FLAGS, *CONVERSIONS]
SHALLOW = ["shallow", "shallow worktree"]
PARTIAL = ["blobless", "treeless", "blobless and sparse"]


def init(project, kind):
    """Starts a repository on main. Make the commits that a clone is to start from, then call convert()."""
    need_git(*OLDEST_GIT.get(kind, (2, 35)))
    project.git("init", *INIT_FLAGS.get(kind, []))
    project.git("add", project.write(LEFT_OUT, "far away\n"))


def convert(project, kind):
    """The checkout keeps its path. A clone or a linked worktree has only the files that were committed."""
    if kind in CONVERSIONS:
        CONVERSIONS[kind](project)
    return project


def make(project, kind):
    """Commits what the project holds. The kinds with a sparse cone then refuse files in new folders."""
    init(project, kind)
    project.git("add", ".")
    project.git("commit", "-m", "start")
    return convert(project, kind)
