import os
import signal
import subprocess

import pytest
from ci_services import service  # noqa: F401
from harness import FIXTURES, Project
from plugin_harness import require
from postgres import Server


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and the programs that it starts would too.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    seen = set()
    for item in items:
        function = (item.parent, item.originalname)
        if function in seen and item.get_closest_marker("sanitized_once"):
            item.add_marker("unsanitized")
        seen.add(function)


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path):
    prefixes = ("GIT_", "GITHUB_", "CI_", "PYTEST_", "NO_COLOR", "PG")
    for name in [name for name in os.environ if name.startswith(prefixes)]:
        monkeypatch.delenv(name)
    # CMake and make would build the tests' own projects with the flags of the sanitized program.
    for name in ("CFLAGS", "LDFLAGS", "MAKEFLAGS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    # A sanitizer's report must not pass for "findings".
    # GCC 12's leak check misreads the thread storage of a library that was loaded late, as libpq is, and crashes.
    monkeypatch.setenv("ASAN_OPTIONS", "exitcode=99:intercept_tls_get_addr=0")
    monkeypatch.setenv("LSAN_OPTIONS", "")
    monkeypatch.setenv("UBSAN_OPTIONS", "exitcode=99:print_stacktrace=1")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture(params=["alone", "xdist"])
def workers(request):
    if request.param == "alone":
        return []
    require("xdist")
    return ["-n", "1"]


@pytest.fixture(scope="session")
def shim(tmp_path_factory):
    library = tmp_path_factory.mktemp("shim") / "fault_shim.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, FIXTURES / "fault_shim.c"], check=True)
    return library


@pytest.fixture(scope="session")
def postgres():
    server = Server(fsync="off", shared_buffers="16MB", autovacuum="off", timezone="UTC")
    yield server
    server.remove()
