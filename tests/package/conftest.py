import os
import re
import shutil

import pytest
from harness import ROOT
from installing import run

STEERS_THE_BUILD = re.compile("MAKE|MFLAGS|GIT_|PYT|PIP_|UNSKIP|BUILD$|PREFIX$|DESTDIR$")


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path_factory):
    for name in [name for name in os.environ if STEERS_THE_BUILD.match(name)]:
        monkeypatch.delenv(name)
    # Each test builds its own copy of the source, and the first one compiles for all.
    monkeypatch.setenv("CCACHE_DIR", str(tmp_path_factory.getbasetemp() / "ccache"))
    monkeypatch.setenv("CCACHE_DEPEND", "1")
    monkeypatch.setenv("CC", "ccache cc")
    monkeypatch.setenv("CFLAGS", "-O0")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")


@pytest.fixture
def source(tmp_path):
    """A repository with the checkout's files as they are now, which a test may delete."""
    copy = tmp_path / "the source"
    for name in run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    run(copy, "git", "init", "-q")
    run(copy, "git", "add", "-A")
    run(copy, "git", "-c", "user.name=unskip", "-c", "user.email=unskip@example.org", "commit", "-qm", "Copy")
    return copy
